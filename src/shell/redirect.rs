//! Redirections and here-documents.

use super::ast::*;
use super::error::{Parsed, Stop};
use super::parse::Parser;
use super::words::Within;
use crate::text::Span;

/// Each with the descriptor that it is about by default. An operator comes before those that it starts with.
const OPERATORS: &[(&str, RedirectKind, i32)] = &[
    ("<<<", RedirectKind::Text, 0),
    ("<<-", RedirectKind::Text, 0),
    ("<<", RedirectKind::Text, 0),
    ("<&", RedirectKind::Duplicate, 0),
    ("<>", RedirectKind::Read, 0),
    ("<", RedirectKind::Read, 0),
    (">&", RedirectKind::Duplicate, 1),
    (">>", RedirectKind::Write, 1),
    (">|", RedirectKind::Write, 1),
    (">", RedirectKind::Write, 1),
    ("&>>", RedirectKind::WriteBoth, 1),
    ("&>", RedirectKind::WriteBoth, 1),
];

impl<'a> Parser<'a> {
    pub(super) fn redirect(&mut self) -> Parsed<Option<Redirect<'a>>> {
        let start = self.at;
        let descriptor = self.descriptor();
        let is_operator = match self.rest() {
            [b'<' | b'>', after @ ..] => !after.starts_with(b"("),
            rest => descriptor.is_none() && rest.starts_with(b"&>"),
        };
        let Some(&(operator, kind, usual)) =
            is_operator.then(|| OPERATORS.iter().find(|row| self.eat(row.0))).flatten()
        else {
            self.at = start;
            return Ok(None);
        };
        let written = self.at - operator.len()..self.at;
        self.skip_blanks();
        let word = self.word()?.ok_or(Stop::NoFileAfter(written))?;
        let span = start..self.at;
        match operator {
            "<<<" => self.bashism("<<<", InDash::Aborts, span.clone()),
            "&>" | "&>>" => self.bashism("&>", InDash::Differs, span.clone()),
            _ => {}
        }
        let target =
            if matches!(operator, "<<" | "<<-") { self.here_document(&word, operator == "<<-")? } else { word };
        Ok(Some(Redirect { descriptor: descriptor.unwrap_or(usual), kind, operator, target, span }))
    }

    /// A number, or the `{name}` of a variable in which bash stores the number that it picks.
    fn descriptor(&mut self) -> Option<i32> {
        const FIRST_PICKED: i32 = 10;
        let start = self.at;
        if self.eat("{") && !self.name().is_empty() && self.eat("}") {
            return Some(FIRST_PICKED);
        }
        self.at = start;
        self.take_while(|byte| byte.is_ascii_digit()).parse().ok()
    }

    /// Reads the text ahead of time. The cursor jumps over it on reaching the end of this line.
    fn here_document(&mut self, delimiter: &Word, strips_tabs: bool) -> Parsed<Word<'a>> {
        let written = &self.source[delimiter.span.clone()];
        let read = self.here_documents.take().unwrap_or_else(|| {
            let line_end = self.line_end();
            line_end..self.source.len().min(line_end + 1)
        });
        let (body, end) = self.find_body(read.end, &written.replace(['\'', '"', '\\'], ""), strips_tabs);
        let word = if written.contains(['\'', '"', '\\']) {
            let kind = PartKind::Literal(&self.source[body.clone()]);
            Word { parts: self.arena.alloc([Part { kind, quoting: Quoting::Double, span: body.clone() }]), span: body }
        } else {
            self.within(body, |parser| parser.word_within(Within::HereDocument))?
        };
        self.here_documents = Some(read.start..end);
        Ok(if strips_tabs { self.without_leading_tabs(word) } else { word })
    }

    fn without_leading_tabs(&self, word: Word<'a>) -> Word<'a> {
        let parts = word.parts.iter().enumerate().map(|(index, part)| {
            let Some(text) = part.literal() else { return part.clone() };
            let strip =
                |(number, line)| if number > 0 || index == 0 { str::trim_start_matches(line, '\t') } else { line };
            let text = self.arena.concat(text.split_inclusive('\n').enumerate().map(strip));
            Part { kind: PartKind::Literal(text), ..part.clone() }
        });
        Word { parts: self.arena.alloc_slice(parts), ..word }
    }

    /// The next line break that is neither escaped nor in quotes.
    fn line_end(&self) -> usize {
        let (bytes, mut at, mut quote) = (self.source.as_bytes(), self.at, None);
        while let Some(&byte) = bytes.get(at) {
            match (byte, quote) {
                (b'\n', None) => return at,
                (b'#', None) if bytes[at - 1].is_ascii_whitespace() => {
                    at += memchr::memchr(b'\n', &bytes[at..]).map_or(0, |length| length - 1)
                }
                (b'\\', None | Some(b'"')) => at += 1,
                (b'\'' | b'"', None) => quote = Some(byte),
                _ if quote == Some(byte) => quote = None,
                _ => {}
            }
            at += 1;
        }
        bytes.len()
    }

    /// The text from `start` to the delimiter's line, and where the commands go on.
    fn find_body(&self, start: usize, delimiter: &str, strips_tabs: bool) -> (Span, usize) {
        let mut at = start;
        for line in self.source[start..].split_inclusive('\n') {
            let bare = if strips_tabs { line.trim_start_matches('\t') } else { line };
            match bare.strip_prefix(delimiter) {
                Some("" | "\n") => return (start..at, at + line.len()),
                // Bash lets the `)` of a substitution follow on the same line.
                Some(after) if after.trim_end().trim_end_matches('"') == ")" => {
                    return (start..at, at + line.len() - after.len());
                }
                _ => at += line.len(),
            }
        }
        (start..at, at)
    }
}
