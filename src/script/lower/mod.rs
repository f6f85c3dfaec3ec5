//! From source text to the small language of `ir`.

mod javascript;
mod jq;
mod python;

pub use jq::lower as jq;

use super::Language;
use super::ir::{Expr, ExprKind};
use crate::shell::SyntaxError;
use crate::text::{Span, with_stack};

/// What is nested deeper than this is not followed.
const MAX_DEPTH: usize = 100;

trait Nested: Sized {
    fn depth(&mut self) -> &mut usize;

    /// Lowers one level further down.
    fn nested(&mut self, at: Span, lower: impl FnOnce(&mut Self) -> ExprKind) -> Expr {
        *self.depth() += 1;
        let kind = if *self.depth() > MAX_DEPTH { ExprKind::unfollowed() } else { lower(self) };
        *self.depth() -= 1;
        kind.at(at)
    }
}

pub fn program(code: &str, language: Language) -> Result<Expr, SyntaxError> {
    let lower = || match language {
        Language::Python => Some(python::lower(code)),
        Language::JavaScript | Language::TypeScript => Some(javascript::lower(code, language == Language::TypeScript)),
        _ => None,
    };
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
    let starts_token = |pair: &&[u8]| !(pair[1].is_ascii_whitespace() || is_word(pair[0]) && is_word(pair[1]));
    // Each level of a parser's recursion takes a token.
    with_stack(code, code.as_bytes().windows(2).filter(starts_token).count(), lower)
        .flatten()
        .unwrap_or_else(|| Err(SyntaxError::doubtful("it cannot be analysed".into())))
}
