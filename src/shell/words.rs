//! Words, as flat lists of parts.

use super::ast::*;
use super::error::{Parsed, Stop};
use super::parse::{Parser, ends_word};
use crate::arena::{Arena, ArenaVec};
use crate::text::Span;

/// Where the parts stand, which decides what ends them and what a backslash escapes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Within {
    Word,
    /// After `=~`.
    Regex,
    DoubleQuotes,
    /// After the operator of `${name...}`.
    Braces(Quoting),
    HereDocument,
}

/// Whether the byte starts or ends a quotation, an escape or an expansion.
fn is_quoting(byte: u8) -> bool {
    matches!(byte, b'\\' | b'`' | b'$' | b'"' | b'\'' | b'}')
}

impl Within {
    fn quoting(self) -> Quoting {
        match self {
            Self::Word | Self::Regex => Quoting::None,
            Self::Braces(quoting) => quoting,
            Self::DoubleQuotes | Self::HereDocument => Quoting::Double,
        }
    }

    /// How many bytes at the start of `text` certainly stand for themselves.
    fn plain_length(self, text: &[u8]) -> usize {
        let is_bare = matches!(self, Self::Word | Self::Regex);
        text.iter().position(|&byte| is_quoting(byte) || is_bare && ends_word(byte)).unwrap_or(text.len())
    }

    /// `None` stands for any character.
    fn escapable(self) -> Option<&'static str> {
        match self {
            Self::HereDocument => Some("$`\\\n"),
            _ => (self.quoting() == Quoting::Double).then_some("$`\\\"\n"),
        }
    }
}

impl<'a> Parser<'a> {
    /// `None` at an operator or the end.
    pub(super) fn word(&mut self) -> Parsed<Option<Word<'a>>> {
        Ok(Some(self.word_within(Within::Word)?).filter(|word| !word.span.is_empty()))
    }

    /// Skips the blanks on both sides.
    pub(super) fn required_word(&mut self) -> Parsed<Word<'a>> {
        self.skip_blanks();
        let word = self.word()?.ok_or_else(|| self.unexpected())?;
        self.skip_blanks();
        Ok(word)
    }

    pub(super) fn regex_word(&mut self) -> Parsed<Word<'a>> {
        self.skip_blanks();
        self.word_within(Within::Regex)
    }

    pub(super) fn words(&mut self, skip: fn(&mut Self)) -> Parsed<&'a [Word<'a>]> {
        let mut words = self.arena.vec(4);
        skip(self);
        while let Some(word) = self.word()? {
            words.push(word);
            skip(self);
        }
        Ok(words.into_bump_slice())
    }

    pub(super) fn word_within(&mut self, within: Within) -> Parsed<Word<'a>> {
        let (start, mut parts) = (self.at, self.arena.vec(2));
        self.parts(within, &mut parts)?;
        Ok(Word { parts: parts.into_bump_slice(), span: start..self.at })
    }

    fn parts(&mut self, within: Within, parts: &mut ArenaVec<'a, Part<'a>>) -> Parsed<()> {
        let quoting = within.quoting();
        let (mut literal, mut parentheses, mut has_escapes) = (self.at, 0_usize, false);
        loop {
            self.at += within.plain_length(self.rest());
            let start = self.at;
            let is_special = match self.rest() {
                [] => true,
                [b'\\', _, ..] => {
                    (self.at, has_escapes) = (self.at + 1, true);
                    false
                }
                [b'`', ..] => true,
                [b'$', rest @ ..] => super::expansion::follows_dollar(rest, quoting),
                [b'"', ..] => within != Within::HereDocument,
                [b'\'', ..] => quoting == Quoting::None,
                [b'}', ..] => matches!(within, Within::Braces(_)),
                _ if !matches!(within, Within::Word | Within::Regex) => false,
                // In `@(a|b)` and in a regular expression, parentheses and all between them are text.
                [b'(', ..]
                    if parentheses > 0
                        || within == Within::Regex
                        || self.source[literal..start].ends_with(['?', '*', '+', '@', '!']) =>
                {
                    parentheses += 1;
                    false
                }
                [b')', ..] if parentheses > 0 => {
                    parentheses -= 1;
                    false
                }
                [b'|', ..] if within == Within::Regex => false,
                [byte, ..] => parentheses == 0 && ends_word(*byte),
            };
            if !is_special {
                self.skip_character();
                continue;
            }
            if literal < start {
                let written = &self.source[literal..start];
                let text = if has_escapes { unescape(written, within.escapable(), self.arena) } else { written };
                parts.push(Part { kind: PartKind::Literal(text), quoting, span: literal..start });
            }
            match self.rest() {
                [b'"', ..] if within == Within::DoubleQuotes => return Ok(()),
                [b'"', ..] | [b'$', b'"', ..] => {
                    self.eat("$");
                    let opener = self.at..self.at + 1;
                    self.at = opener.end;
                    self.parts(Within::DoubleQuotes, parts)?;
                    self.close(opener, "\"")?;
                }
                [b'\'', ..] | [b'$', b'\'', ..] => parts.push(self.single_quoted()?),
                [b'$' | b'`', ..] | [b'<' | b'>', b'(', ..] => {
                    let kind = self.expansion(quoting)?;
                    parts.push(Part { kind, quoting, span: start..self.at });
                }
                _ => return Ok(()),
            }
            (literal, has_escapes) = (self.at, false);
        }
    }

    fn single_quoted(&mut self) -> Parsed<Part<'a>> {
        let has_escapes = self.eat("$");
        self.at += 1;
        let span = self.up_to("'", has_escapes)?;
        let written = &self.source[span.clone()];
        let text = match has_escapes {
            true => unescape(&written.replace("\\n", "\n").replace("\\t", "\t"), Some("'\"\\"), self.arena),
            false => written,
        };
        Ok(Part { kind: PartKind::Literal(text), quoting: Quoting::Single, span })
    }

    /// The text from the `quote` before the cursor to the next one, which is taken too.
    pub(super) fn up_to(&mut self, quote: &'static str, has_escapes: bool) -> Parsed<Span> {
        let start = self.at;
        while let Some(length) = memchr::memchr2(quote.as_bytes()[0], b'\\', self.rest()) {
            self.at += length;
            if let Some(closer) = self.token(quote) {
                return Ok(start..closer.start);
            }
            self.at = self.source.len().min(self.at + 1 + usize::from(has_escapes));
        }
        self.at = start;
        Err(Stop::Unclosed { opener: start - 1..start, closer: quote })
    }
}

/// Drops each backslash before an `escapable` character, which by default is any.
fn unescape<'a>(written: &str, escapable: Option<&str>, arena: &'a Arena) -> &'a str {
    let mut text = String::with_capacity(written.len());
    let mut rest = written;
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        rest = after;
        match after.chars().next().filter(|&next| escapable.is_none_or(|set| set.contains(next))) {
            Some(escaped) => {
                text.extend(Some(escaped).filter(|&escaped| escaped != '\n'));
                rest = &after[escaped.len_utf8()..];
            }
            None => text.push('\\'),
        }
    }
    arena.concat([&*text, rest])
}

#[cfg(test)]
mod tests {
    #[test]
    fn parts_keep_their_places_after_an_escape() {
        let source = r#"echo "{\"a\": \"$(b "c")\", $D\"}""#;
        let arena = super::Arena::default();
        let script = crate::shell::parse(source, &arena);
        let written: Vec<_> =
            script.simple_commands()[0].words[1].parts.iter().map(|it| &source[it.span.clone()]).collect();
        assert_eq!(written, [r#"{\"a\": \""#, r#"$(b "c")"#, r#"\", "#, "$D", r#"\"}"#]);
    }

    #[test]
    fn resolves_escapes_as_the_shell_does() {
        for (written, value) in [
            (r#"a\ b\$c"#, "a b$c"),
            (r#""x\"y\$z\n""#, r#"x"y$z\n"#),
            (r#""\$(a \"\$b\") = \$'x' ]""#, r#"$(a "$b") = $'x' ]"#),
            (r"$'a\n\'b'", "a\n'b"),
        ] {
            let (source, arena) = (format!("echo {written}"), super::Arena::default());
            let script = crate::shell::parse(&source, &arena);
            assert_eq!(script.simple_commands()[0].words[1].literal().as_deref(), Some(value));
        }
    }
}
