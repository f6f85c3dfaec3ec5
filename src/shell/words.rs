//! Words, as flat lists of parts.

use super::ast::*;
use super::parse::{Parsed, Parser, Stop, ends_word};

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

impl Within {
    fn quoting(self) -> Quoting {
        match self {
            Self::Word | Self::Regex => Quoting::None,
            Self::Braces(quoting) => quoting,
            Self::DoubleQuotes | Self::HereDocument => Quoting::Double,
        }
    }

    /// `None` stands for any character.
    fn escapable(self) -> Option<&'static str> {
        match self {
            Self::HereDocument => Some("$`\\\n"),
            _ => (self.quoting() == Quoting::Double).then_some("$`\\\"\n"),
        }
    }
}

impl Parser<'_> {
    /// `None` at an operator or the end.
    pub(super) fn word(&mut self) -> Parsed<Option<Word>> {
        Ok(Some(self.word_within(Within::Word)?).filter(|word| !word.span.is_empty()))
    }

    /// Skips the blanks on both sides.
    pub(super) fn required_word(&mut self) -> Parsed<Word> {
        self.skip_blanks();
        let word = self.word()?.ok_or(Stop::Syntax);
        self.skip_blanks();
        word
    }

    pub(super) fn regex_word(&mut self) -> Parsed<Word> {
        self.skip_blanks();
        self.word_within(Within::Regex)
    }

    pub(super) fn words(&mut self, skip: fn(&mut Self)) -> Parsed<Vec<Word>> {
        let next = || {
            skip(self);
            self.word().transpose()
        };
        std::iter::from_fn(next).collect()
    }

    pub(super) fn word_within(&mut self, within: Within) -> Parsed<Word> {
        let (start, mut parts) = (self.at, Vec::new());
        self.parts(within, &mut parts)?;
        Ok(Word { parts, span: start..self.at })
    }

    fn parts(&mut self, within: Within, parts: &mut Vec<Part>) -> Parsed<()> {
        let quoting = within.quoting();
        let (mut literal, mut parentheses) = (self.at, 0_usize);
        loop {
            let start = self.at;
            let is_special = match self.rest() {
                [] => true,
                [b'\\', _, ..] => {
                    self.at += 1;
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
                self.take_while(|byte| {
                    byte.is_ascii_alphanumeric() || !byte.is_ascii() || matches!(byte, b'-' | b'_' | b'.' | b'/')
                });
                continue;
            }
            if literal < start {
                let kind = PartKind::Literal(unescape(&self.source[literal..start], within.escapable()));
                parts.push(Part { kind, quoting, span: literal..start });
            }
            match self.rest() {
                [b'"', ..] if within == Within::DoubleQuotes => return Ok(()),
                [b'"', ..] | [b'$', b'"', ..] => {
                    self.eat("$");
                    self.at += 1;
                    self.parts(Within::DoubleQuotes, parts)?;
                    self.expect("\"")?;
                }
                [b'\'', ..] | [b'$', b'\'', ..] => parts.push(self.single_quoted()?),
                [b'$' | b'`', ..] | [b'<' | b'>', b'(', ..] => {
                    let kind = self.expansion(quoting)?;
                    parts.push(Part { kind, quoting, span: start..self.at });
                }
                _ => return Ok(()),
            }
            literal = self.at;
        }
    }

    fn single_quoted(&mut self) -> Parsed<Part> {
        let has_escapes = self.eat("$");
        self.at += 1;
        let span = self.up_to(b'\'', has_escapes)?;
        let written = &self.source[span.clone()];
        let text = match has_escapes {
            true => unescape(&written.replace("\\n", "\n").replace("\\t", "\t"), Some("'\"\\")),
            false => written.to_owned(),
        };
        Ok(Part { kind: PartKind::Literal(text), quoting: Quoting::Single, span })
    }

    /// The text before the next `closer`, which is taken too.
    pub(super) fn up_to(&mut self, closer: u8, has_escapes: bool) -> Parsed<crate::text::Span> {
        let (start, bytes) = (self.at, self.source.as_bytes());
        let mut end = start;
        loop {
            end += bytes.get(end..).and_then(|rest| memchr::memchr2(closer, b'\\', rest)).ok_or(Stop::Syntax)?;
            if bytes[end] == closer {
                self.at = end + 1;
                return Ok(start..end);
            }
            end += 1 + usize::from(has_escapes);
        }
    }
}

/// Drops each backslash before an `escapable` character, which by default is any.
fn unescape(written: &str, escapable: Option<&str>) -> String {
    if !written.as_bytes().contains(&b'\\') {
        return written.to_owned();
    }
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
    text + rest
}

#[cfg(test)]
mod tests {
    #[test]
    fn parts_keep_their_places_after_an_escape() {
        let source = r#"echo "{\"a\": \"$(b "c")\", $D\"}""#;
        let script = crate::shell::parse(source);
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
            let script = crate::shell::parse(&format!("echo {written}"));
            assert_eq!(script.simple_commands()[0].words[1].literal().as_deref(), Some(value));
        }
    }
}
