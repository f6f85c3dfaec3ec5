//! From source text to the small language of `ir`.

mod javascript;
mod jq;
mod powershell;
mod python;

pub use jq::lower_jq;

use super::{Expr, ExprKind};
use crate::arena::Arena;
use crate::script::facts::GapReason;
use crate::script::source::Language;

use crate::text::{Span, with_stack};

/// What is nested deeper than this is not followed.
const MAX_DEPTH: usize = 100;

/// A script as a whole.
pub type Program<'a> = Result<Expr<'a>, Unparsed<'a>>;

/// Why there is no tree of some code.
#[derive(Debug)]
pub enum Unparsed<'a> {
    /// The code certainly has a syntax error.
    Invalid { message: &'a str, span: Span },
    /// It may well run.
    Skipped(GapReason),
}

trait Nested<'a>: Sized {
    fn depth(&mut self) -> &mut usize;

    /// Lowers one level further down.
    fn nested(&mut self, at: Span, lower: impl FnOnce(&mut Self) -> ExprKind<'a>) -> Expr<'a> {
        *self.depth() += 1;
        let kind = if *self.depth() > MAX_DEPTH { ExprKind::Unfollowed(GapReason::Limit) } else { lower(self) };
        *self.depth() -= 1;
        kind.at(at)
    }
}

pub fn lower_program<'a>(code: &str, language: Language, arena: &'a Arena) -> &'a Program<'a> {
    // Each level of a parser's recursion takes a token.
    let parse = |lower: &dyn Fn() -> Program<'a>| {
        with_stack(code, count_tokens(code), lower).unwrap_or(Err(Unparsed::Skipped(GapReason::Limit)))
    };
    arena.alloc(match language {
        Language::Python => parse(&|| python::lower(code, arena)),
        Language::JavaScript | Language::TypeScript if is_minified(code) => Err(Unparsed::Skipped(GapReason::Minified)),
        Language::JavaScript => parse(&|| javascript::lower(code, false, arena)),
        Language::TypeScript => parse(&|| javascript::lower(code, true, arena)),
        Language::PowerShell => parse(&|| powershell::lower(code, arena)),
        _ => Err(Unparsed::Skipped(GapReason::UnknownLanguage)),
    })
}

/// A finding in a bundler's output could be neither read nor mended there, and following it takes long.
fn is_minified(code: &str) -> bool {
    const MIN_BYTES: usize = 50_000;
    const MIN_BYTES_PER_LINE: usize = 250;
    // One long comment or string makes a long line too, but one without statements.
    const MAX_BYTES_PER_BRACE: usize = 1000;
    code.len() >= MIN_BYTES
        && code.len() / code.lines().count() >= MIN_BYTES_PER_LINE
        && code.matches('{').nth(code.len() / MAX_BYTES_PER_BRACE).is_some()
}

/// Words, and other bytes than white space.
fn count_tokens(code: &str) -> usize {
    // Without branches and with a narrow sum, the compiler looks at many bytes at once.
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() | (byte == b'_') | !byte.is_ascii();
    let starts_token = |(&before, &byte)| u32::from((byte > b' ') & !(is_word(before) & is_word(byte)));
    let (bytes, next_bytes) = (code.as_bytes(), code.as_bytes().get(1..).unwrap_or_default());
    1 + bytes.iter().zip(next_bytes).map(starts_token).sum::<u32>() as usize
}
