//! Shell syntax: a compact tree with byte spans, and a parser for the bash that hooks are written in.
//!
//! Parsing is most of the work of `lint`, so the parser builds this tree directly and nothing else.

mod ast;
mod balance;
mod compound;
mod expansion;
mod parse;
mod quote;
mod redirect;
mod simple;
mod walk;
mod words;

pub use ParseError as SyntaxError;
pub use ast::*;
pub use parse::{MAX_SCRIPT_BYTES, parse};
pub use quote::quote;
