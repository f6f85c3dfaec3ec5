//! Names the mistakes in a text that jsonc-parser refuses, and papers over them so that it can read the rest.
//!
//! The library stops at its first error and does not say what was meant. This builds no tree.

use serde_json::value::RawValue;

use super::string::{self, is_quote, quote};
use super::{JsonError, MAX_DEPTH, Mistake};
use crate::text::{Span, Splice, line_start};

/// After this many, the text is not JSON with mistakes but something else.
const MAX_ERRORS: usize = 1000;
/// How far past a string's first closing quote a better one is looked for.
const MAX_LOOKAHEAD_BYTES: usize = 8 << 10;

pub(super) struct Mended {
    /// JSON but for its commas, with each value at its offset in the original. Its strings are blank.
    pub stand_in: String,
    /// Empty for valid JSON that the library refuses, such as a lone surrogate.
    pub errors: Vec<JsonError>,
    /// Where reading had to stop. The stand-in closes there what was open.
    pub cut: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Want {
    Value,
    Key,
    Colon,
    Separator,
    End,
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    stand_in: String,
    /// The bracket that closes each open object or array, the innermost last.
    closers: Vec<char>,
    want: Want,
    /// The end of the last whole value or opening bracket.
    settled: usize,
    comma: Option<usize>,
    errors: Vec<JsonError>,
}

pub(super) fn mend(text: &str) -> Mended {
    let mut scanner = Scanner {
        text,
        at: 0,
        stand_in: text.into(),
        closers: Vec::new(),
        want: Want::Value,
        settled: 0,
        comma: None,
        errors: Vec::new(),
    };
    let stopped = scanner.scan().err();
    let Scanner { mut stand_in, closers, mut errors, settled, at, .. } = scanner;
    let cut = stopped.map(|mistake| {
        let end_of_text = text.trim_end().len();
        let span = text[at..].chars().next().map_or(end_of_text..end_of_text, |next| at..at + next.len_utf8());
        errors.push(JsonError { mistake, span, repair: None });
        settled
    });
    errors.sort_by_key(|error| error.span.start);
    stand_in.truncate(settled);
    stand_in.extend(closers.iter().rev());
    Mended { stand_in, errors, cut }
}

/// A space or an invisible character that JSON does not allow between values.
pub(super) fn is_odd_space(character: char) -> bool {
    match character {
        ' ' | '\t' | '\r' | '\n' => false,
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => true,
        _ => character.is_whitespace(),
    }
}

impl Scanner<'_> {
    fn scan(&mut self) -> Result<(), Mistake> {
        loop {
            let next = self.skip_blanks();
            match (self.want, next) {
                (Want::End, None) => return Ok(()),
                (Want::End, Some('{')) if self.text[..self.settled].ends_with('}') => self.join_documents(),
                (Want::Colon, Some(':')) => self.punctuation(Want::Value),
                (Want::Separator, Some(',')) => {
                    self.comma = Some(self.at);
                    self.punctuation(self.next_item());
                }
                (_, Some(closer @ ('}' | ']'))) if self.may_close(closer) => self.close(),
                (Want::Separator, Some(next)) if is_quote(next) || (next == '{' && !self.in_object()) => {
                    let end = self.settled;
                    self.note(Mistake::MissingComma, end..end, Splice::insert(end, ","));
                    self.want = self.next_item();
                }
                (Want::Value, Some(opener @ ('{' | '['))) => self.open(opener)?,
                (Want::Value | Want::Key, Some(next)) if is_quote(next) => self.string(next)?,
                (Want::Value | Want::Key, Some(_)) => self.word()?,
                _ => return Err(self.unexpected()),
            }
        }
    }

    fn unexpected(&self) -> Mistake {
        Mistake::Expected(match self.want {
            Want::Value => "a value",
            Want::Key => "a key in double quotes",
            Want::Colon => "`:`",
            Want::Separator if self.in_object() => "`,` or `}`",
            Want::Separator => "`,` or `]`",
            Want::End => "the end of the file",
        })
    }

    fn note(&mut self, mistake: Mistake, span: Span, repair: Splice) {
        self.errors.push(JsonError { mistake, span, repair: Some(repair) });
    }

    fn in_object(&self) -> bool {
        self.closers.last() == Some(&'}')
    }

    fn next_item(&self) -> Want {
        if self.in_object() { Want::Key } else { Want::Value }
    }

    fn may_close(&self, closer: char) -> bool {
        self.closers.last() == Some(&closer) && [Want::Separator, self.next_item()].contains(&self.want)
    }

    fn punctuation(&mut self, then: Want) {
        self.at += 1;
        self.want = then;
    }

    fn open(&mut self, opener: char) -> Result<(), Mistake> {
        if self.closers.len() == MAX_DEPTH {
            return Err(Mistake::TooDeep);
        }
        self.closers.push(if opener == '{' { '}' } else { ']' });
        self.punctuation(self.next_item());
        (self.settled, self.comma) = (self.at, None);
        Ok(())
    }

    fn close(&mut self) {
        if let Some(comma) = self.comma {
            self.note(Mistake::TrailingComma, comma..comma + 1, Splice::delete(comma..comma + 1));
        }
        self.punctuation(Want::Separator);
        self.closers.pop();
        self.finish_value();
    }

    /// Moves on after a key or value that ends at `self.at`.
    fn finish_value(&mut self) {
        self.comma = None;
        if self.want == Want::Key {
            self.want = Want::Colon;
        } else {
            self.settled = self.at;
            self.want = if self.closers.is_empty() { Want::End } else { Want::Separator };
        }
    }

    /// Reads `{a} {b}`, a snippet pasted below the settings, as `{a, b}`.
    fn join_documents(&mut self) {
        let closer = self.settled - 1;
        let last_value_end = self.text[..closer].trim_end().len();
        let joint = if self.text[..last_value_end].ends_with(['{', ',']) { "" } else { "," };
        let repair = Splice::new(last_value_end..self.at + 1, joint);
        let is_plain = self.text[closer + 1..self.at].trim().is_empty()
            && self.errors.last().is_none_or(|error| error.span.end < last_value_end);
        let span = self.at..self.at + 1;
        self.errors.push(JsonError { mistake: Mistake::SecondDocument, span, repair: is_plain.then_some(repair) });
        self.blank(closer..self.at + 1);
        self.closers.push('}');
        (self.at, self.want) = (self.at + 1, Want::Key);
    }

    /// Gives the character after them, or `None` where reading ends.
    fn skip_blanks(&mut self) -> Option<char> {
        while self.errors.len() < MAX_ERRORS {
            let next = self.text[self.at..].chars().next()?;
            if matches!(next, ' ' | '\t' | '\r' | '\n') {
                self.at += 1;
            } else if !self.skip_odd_blank() {
                return Some(next);
            }
        }
        None
    }

    /// Skips a comment or a space that JSON does not allow, and says whether there was one.
    fn skip_odd_blank(&mut self) -> bool {
        let (start, rest) = (self.at, &self.text[self.at..]);
        if rest.starts_with("//") || rest.starts_with('#') {
            self.comment(rest.find(['\r', '\n']).unwrap_or(rest.len()));
        } else if let Some(body) = rest.strip_prefix("/*") {
            self.comment(body.find("*/").map_or(rest.len(), |end| end + 4));
        } else if let Some(space) = rest.chars().next().filter(|&next| is_odd_space(next)) {
            self.at += space.len_utf8();
            let plain = if space.is_whitespace() { " " } else { "" };
            self.note(Mistake::OddSpace(space), start..self.at, Splice::new(start..self.at, plain));
        }
        self.blank(start..self.at);
        self.at > start
    }

    /// Its repair takes the blanks before it, and its line if nothing else is on it.
    fn comment(&mut self, length: usize) {
        let span = self.at..self.at + length;
        self.at = span.end;
        let start = self.text[..span.start].trim_end_matches([' ', '\t']).len();
        let rest = &self.text[span.end..];
        let line_end = ["\r\n", "\n"].into_iter().find(|ending| rest.starts_with(ending));
        let extra = line_end.filter(|_| start == line_start(self.text, start)).map_or(0, str::len);
        self.note(Mistake::Comment, span.clone(), Splice::delete(start..span.end + extra));
    }

    fn word(&mut self) -> Result<(), Mistake> {
        let rest = &self.text[self.at..];
        let is_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '+' | '.' | '$');
        let word = &rest[..rest.find(|c| !is_word(c)).unwrap_or(rest.len())];
        let span = self.at..self.at + word.len();
        let is_value = self.want == Want::Value;
        if is_value && serde_json::from_str::<&RawValue>(word).is_ok() {
            // A number, `true`, `false` or `null`.
        } else if is_value && matches!(word, "True" | "False" | "None") {
            let meant = word.replace("None", "null").to_lowercase();
            self.stand_in.replace_range(span.clone(), &meant);
            self.note(Mistake::Expected("`true`, `false` or `null`"), span.clone(), Splice::new(span.clone(), meant));
        } else if word.len() > 1 && word.starts_with(|c: char| c.is_ascii_alphabetic()) && !self.closers.is_empty() {
            self.note(Mistake::Unquoted, span.clone(), Splice::new(span.clone(), quote(word)));
            self.blank_string(span.clone());
        } else {
            return Err(self.unexpected());
        }
        self.at = span.end;
        self.finish_value();
        Ok(())
    }

    fn blank(&mut self, span: Span) {
        self.stand_in.replace_range(span.clone(), &" ".repeat(span.len()));
    }

    fn blank_string(&mut self, span: Span) {
        self.stand_in.replace_range(span.clone(), &format!("\"{}\"", " ".repeat(span.len() - 2)));
    }

    fn string(&mut self, opener: char) -> Result<(), Mistake> {
        let span = self.at..self.string_end(opener).ok_or(Mistake::Expected("this string's closing quote"))?;
        let literal = &self.text[span.clone()];
        if let Some((mistake, inner)) = string_mistake(literal) {
            // Where one backslash is no escape none was meant as one: `C:\Users\new`.
            let value = match mistake {
                Mistake::BadEscape => literal[string::inside(literal)].replace("\\\"", "\"").replace("\\\\", "\\"),
                Mistake::SingleQuotes => string::decode(literal).replace("\\'", "'"),
                _ => string::decode(literal),
            };
            let at = span.start + inner.start..span.start + inner.end;
            self.note(mistake, at, Splice::new(span.clone(), quote(&value)));
        }
        self.at = span.end;
        self.blank_string(span);
        self.finish_value();
        Ok(())
    }

    /// The first closing quote that the JSON can go on from; failing that, the first of all.
    fn string_end(&self, opener: char) -> Option<usize> {
        let body = self.at + opener.len_utf8();
        let mut characters = self.text[body..].char_indices();
        let mut first = None;
        while let Some((offset, character)) = characters.next() {
            let end = body + offset + character.len_utf8();
            if character == '\\' {
                characters.next();
            } else if first.is_some_and(|first| character == '\n' || end - first > MAX_LOOKAHEAD_BYTES) {
                break;
            } else if string::closes(opener, character) {
                if self.want == Want::Key || can_follow_value(&self.text[end..]) {
                    return Some(end);
                }
                first.get_or_insert(end);
            }
        }
        first
    }
}

fn can_follow_value(rest: &str) -> bool {
    if let [b',' | b'\n', ..] = rest.as_bytes() {
        return true;
    }
    let rest = rest.trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
    let after_key = rest.strip_prefix('"').map(|key| key.trim_start_matches(|c: char| c.is_ascii_alphanumeric()));
    rest.is_empty()
        || rest.starts_with([',', '}', ']', '\n'])
        || rest.starts_with("//")
        || rest.starts_with("/* ")
        || after_key.is_some_and(|rest| rest.starts_with("\":"))
}

/// The first thing that keeps a literal from being a JSON string.
fn string_mistake(literal: &str) -> Option<(Mistake, Span)> {
    if !literal.starts_with('"') {
        let mistake = if literal.starts_with('\'') { Mistake::SingleQuotes } else { Mistake::CurlyQuotes };
        return Some((mistake, 0..literal.len()));
    }
    string::characters(literal).find_map(|(at, _)| {
        let mistake = match literal.as_bytes()[at] {
            b'\\' if string::escape(&literal[at..]).is_none() => Mistake::BadEscape,
            b'"' => Mistake::InnerQuote,
            0..0x20 => Mistake::RawControl,
            _ => return None,
        };
        Some((mistake, at..at + 1))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::json::tree::{Parsed, parse};

    proptest! {
        #![proptest_config(Config { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]
        #[test]
        fn agrees_with_another_parser_on_a_text_with_a_few_changes(
            changes in prop::collection::vec((0..60_usize, 0..3_usize, prop::sample::select(&[
                "", " ", "\n", "\r", "\t", "\"", "\\", ",", ":", "{", "}", "[", "]", "0", "-", ".", "e", "u", "/", "é", "\u{a0}",
                "\u{b}", "'", "“", "//", "/*", "ab", "True", "} {",
            ][..])), 0..3),
        ) {
            let mut text = String::from(r#"{"a": [1.5e2, -0, true, null, {}], "b\n": "\u00e9\"", "a": []}"#);
            for (at, length, new) in changes {
                let start = text.ceil_char_boundary(at);
                text.replace_range(start..text.ceil_char_boundary(start + length), new);
            }
            let Parsed { root, errors, .. } = parse(&text);
            prop_assert_eq!(errors.is_empty(), serde_json::from_str::<&RawValue>(&text).is_ok(), "{}", text);
            let stand_in = mend(&text).stand_in;
            prop_assert_eq!(root.is_some(), !stand_in.is_empty(), "{} became {}", text, stand_in);
            if let Ok(theirs) = serde_json::from_str::<serde_json::Value>(&text) {
                // Printed and read again, the numbers have one spelling.
                let theirs = parse(&theirs.to_string()).root.unwrap();
                prop_assert_eq!(root.unwrap().to_value(), theirs.to_value());
            }
        }
    }

    fn repaired(text: &str) -> (Vec<Mistake>, String) {
        let errors = parse(text).errors;
        let repairs: Vec<Splice> = errors.iter().filter_map(|error| error.repair.clone()).collect();
        (errors.into_iter().map(|error| error.mistake).collect(), crate::text::apply(text, &repairs))
    }

    #[test]
    fn names_and_repairs_each_mistake() {
        for (text, mistake, expected) in [
            ("{\n  // c\n  \"a\": 1\n}", Mistake::Comment, "{\n  \"a\": 1\n}"),
            ("{\"a\": [1,]}", Mistake::TrailingComma, "{\"a\": [1]}"),
            ("{\"a\": \"b\" \"c\": 2}", Mistake::MissingComma, "{\"a\": \"b\", \"c\": 2}"),
            ("{\"a\": 'b\"'}", Mistake::SingleQuotes, r#"{"a": "b\""}"#),
            ("{\"a\": “b”}", Mistake::CurlyQuotes, r#"{"a": "b"}"#),
            ("{ab: 1}", Mistake::Unquoted, r#"{"ab": 1}"#),
            (r#"{"a": ""$D"/x"}"#, Mistake::InnerQuote, r#"{"a": "\"$D\"/x"}"#),
            ("{\u{a0}\"a\": 1}", Mistake::OddSpace('\u{a0}'), "{ \"a\": 1}"),
            (r#"{"a": "C:\Users\new"}"#, Mistake::BadEscape, r#"{"a": "C:\\Users\\new"}"#),
            ("{\"a\": \"b\tc\"}", Mistake::RawControl, r#"{"a": "b\tc"}"#),
            ("{\"a\": 1}\n{\"b\": 2}", Mistake::SecondDocument, "{\"a\": 1,\"b\": 2}"),
            ("{\"a\": [1}", Mistake::Expected("`,` or `]`"), "{\"a\": [1}"),
        ] {
            assert_eq!(repaired(text), (vec![mistake], expected.to_owned()), "{text}");
            assert!(parse(text).root.unwrap().members().next().is_some(), "{text}");
        }
    }
}
