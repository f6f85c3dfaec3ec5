//! Shell syntax: a compact tree with byte spans, which hides the parser behind it.

mod ast;
mod balance;
mod convert;
mod parse;
mod quote;
mod walk;
mod words;

pub use ast::*;
pub use parse::{MAX_SCRIPT_BYTES, parse};
pub use quote::quote;
