//! From source text to the small language of `ir`.

mod javascript;
mod jq;
mod python;

pub use jq::lower as jq;

use super::Language;
use super::ir::{Expr, ExprKind};
use crate::arena::Arena;
use crate::shell::SyntaxError;
use crate::text::{Span, with_stack};

/// What is nested deeper than this is not followed.
const MAX_DEPTH: usize = 100;

/// A script as a whole.
pub type Program<'a> = Result<Expr<'a>, SyntaxError<'a>>;

trait Nested<'a>: Sized {
    fn depth(&mut self) -> &mut usize;

    /// Lowers one level further down.
    fn nested(&mut self, at: Span, lower: impl FnOnce(&mut Self) -> ExprKind<'a>) -> Expr<'a> {
        *self.depth() += 1;
        let kind = if *self.depth() > MAX_DEPTH { ExprKind::UNFOLLOWED } else { lower(self) };
        *self.depth() -= 1;
        kind.at(at)
    }
}

pub fn program<'a>(code: &str, language: Language, arena: &'a Arena) -> &'a Program<'a> {
    let lower = || match language {
        Language::Python => Some(python::lower(code, arena)),
        Language::JavaScript | Language::TypeScript => {
            Some(javascript::lower(code, language == Language::TypeScript, arena))
        }
        _ => None,
    };
    // Each level of a parser's recursion takes a token.
    let program = with_stack(code, count_tokens(code.as_bytes()), lower).flatten();
    arena.alloc(program.unwrap_or(Err(SyntaxError::doubtful("it cannot be analysed"))))
}

/// Words, and other bytes than white space. It has no branches and counts in bytes, so that it is vectorised.
fn count_tokens(code: &[u8]) -> usize {
    let is_word =
        |byte: u8| ((byte | 32).wrapping_sub(b'a') < 26) | byte.is_ascii_digit() | (byte == b'_') | (byte > 127);
    let starts_token = |(&before, &byte): (&u8, &u8)| u8::from((byte > b' ') & !(is_word(before) & is_word(byte)));
    let chunks = code.chunks(128).zip(code.get(1..).unwrap_or_default().chunks(128));
    chunks.map(|(before, bytes)| usize::from(before.iter().zip(bytes).map(starts_token).sum::<u8>())).sum()
}
