//! Shell syntax: a compact tree with byte spans, and a parser for the bash that hooks are written in.
//!
//! The parser is our own because the analysis needs parsed words with exact spans, which no library gave.
//! tests/shell.rs holds it to `bash -n`.

mod ast;
mod compound;
mod error;
mod expansion;
mod parse;
mod quote;
mod redirect;
mod simple;
mod walk;
mod words;

pub use ast::*;
pub use parse::{MAX_SCRIPT_BYTES, parse, parse_with_lf};
pub use quote::quote;
