//! From source text to the small language of `ir`.

mod javascript;
mod jq;
mod python;

pub use jq::lower as jq;

use super::Language;
use super::ir::Expr;

/// What is nested deeper than this becomes an unknown value.
const MAX_DEPTH: usize = 100;

/// Both parsers recurse without a limit, but each level takes a token. Above this many, a file is a bundle.
const MAX_TOKENS: usize = 400_000;
const STACK_BYTES_PER_TOKEN: usize = if cfg!(debug_assertions) { 4096 } else { 1024 };
/// So few tokens fit on any stack, which saves asking the system for its size.
const FEW_TOKENS: usize = (512 << 10) / STACK_BYTES_PER_TOKEN;

/// `None` if the code has a syntax error or is in a language that is not analysed.
pub fn program(code: &str, language: Language) -> Option<Expr> {
    let lower = || match language {
        Language::Python => python::lower(code),
        Language::JavaScript | Language::TypeScript => javascript::lower(code, language == Language::TypeScript),
        _ => None,
    };
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
    let starts_token = |pair: &&[u8]| !(pair[1].is_ascii_whitespace() || is_word(pair[0]) && is_word(pair[1]));
    match code.as_bytes().windows(2).filter(starts_token).count() {
        0..FEW_TOKENS => lower(),
        // The stack is only reserved: pages that the parser does not reach cost nothing.
        tokens @ FEW_TOKENS..MAX_TOKENS => {
            stacker::maybe_grow(tokens * STACK_BYTES_PER_TOKEN, 2 * tokens * STACK_BYTES_PER_TOKEN, lower)
        }
        _ => None,
    }
}
