//! Why the parser stopped, and how sure that makes us that bash would refuse the script too.

use super::ast::ParseError;
use super::parse::{Parser, ends_word};
use crate::arena::Arena;
use crate::text::{Span, line_start};

pub(super) type Parsed<T> = Result<T, Stop>;

/// The spans are of the token at fault.
pub(super) enum Stop {
    Unclosed {
        opener: Span,
        closer: &'static str,
    },
    Unexpected(Span),
    NoCommandAfter(Span),
    NoFileAfter(Span),
    /// The parser knows this construct only roughly, so bash may well accept it.
    Unknown(Span),
    Limit(Span),
}

impl Stop {
    /// The same stop, where it does not show that the script is wrong.
    pub fn doubted(self) -> Self {
        match self {
            Self::Unclosed { opener: span, .. }
            | Self::Unexpected(span)
            | Self::NoCommandAfter(span)
            | Self::NoFileAfter(span) => Self::Unknown(span),
            Self::Unknown(_) | Self::Limit(_) => self,
        }
    }

    pub fn into_error<'a>(self, source: &str, arena: &'a Arena) -> ParseError<'a> {
        let is_certain = !matches!(self, Self::Unknown(_) | Self::Limit(_));
        let token = |span: &Span| &source[span.clone()];
        let (message, span) = match self {
            Self::Unclosed { opener, closer: "\"" | "'" | "`" } => ("this quote is never closed".into(), opener),
            Self::Unclosed { opener, closer } => (format!("this `{}` has no `{closer}`", token(&opener)), opener),
            Self::Unexpected(span) if token(&span).trim().is_empty() => ("this line ends too early".into(), span),
            Self::Unexpected(span) => (format!("`{}` is not expected here", token(&span)), span),
            Self::NoCommandAfter(span) => (format!("no command follows `{}`", token(&span)), span),
            Self::NoFileAfter(span) => (format!("no file follows `{}`", token(&span)), span),
            Self::Unknown(span) => ("it has syntax that hookctl does not know".into(), span),
            Self::Limit(span) => ("it is too long or nested too deeply".into(), span),
        };
        ParseError { message: arena.alloc_str(&message), span, is_certain }
    }
}

impl Parser<'_> {
    /// The token at the cursor cannot stand there.
    pub(super) fn unexpected(&self) -> Stop {
        let rest = self.rest();
        let length = match rest {
            [b'&', b'&', ..] | [b'|', b'|', ..] | [b';', b';', ..] => 2,
            [byte, ..] if ends_word(*byte) => 1,
            _ => rest.iter().take_while(|&&byte| !ends_word(byte)).count(),
        };
        let span = self.at..self.at + length;
        // `eval a=(1)`, `a[(1)]=2` and `$[ (1) ]` are valid.
        let before = &self.source[line_start(self.source, self.at)..self.at];
        if rest.starts_with(b"(") && (before.ends_with(['=', '[']) || before.contains("$[")) {
            return Stop::Unknown(span);
        }
        Stop::Unexpected(span)
    }
}

#[cfg(test)]
mod tests {
    use crate::arena::Arena;
    use crate::shell::parse;

    #[test]
    fn names_the_mistake_and_its_token() {
        for (source, message, token) in [
            ("if a; then b", "this `then` has no `fi`", "then"),
            ("if a; b; fi", "this `if` has no `then`", "if"),
            ("a && { b; exit 2 }", "this `{` has no `}`", "{"),
            ("echo \"a $(b 'c)\"", "this quote is never closed", "'"),
            ("for a in b; do c", "this `do` has no `done`", "do"),
            ("if [[ -f a ]; then b; fi", "this `[[` has no `]]`", "[["),
            ("case a in b) c;;", "this `case` has no `esac`", "case"),
            ("a; fi", "`fi` is not expected here", "fi"),
            ("| a", "`|` is not expected here", "|"),
            ("date >", "no file follows `>`", ">"),
            ("a &&", "no command follows `&&`", "&&"),
            ("if a; then fi", "no command follows `then`", "then"),
            ("echo Blocked (by policy)", "`(` is not expected here", "("),
        ] {
            let arena = Arena::default();
            let error = parse(source, &arena).error.unwrap_or_else(|| panic!("{source}"));
            assert_eq!((error.message, &source[error.span], error.is_certain), (message, token, true), "{source}");
        }
    }

    #[test]
    fn a_limit_or_a_rough_spot_is_no_certain_error() {
        let deep = format!("{}a{}", "$(".repeat(99), ")".repeat(99));
        for source in [&deep, "eval a=(1)", "cat <<E\n$(\nE", "if a; then\r\nb\r\nfi\r\n"] {
            assert!(!parse(source, &Arena::default()).error.unwrap().is_certain, "{source}");
        }
    }
}
