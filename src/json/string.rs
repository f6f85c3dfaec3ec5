//! String literals, broken ones included: their value, and where each character of it was written.

use crate::text::Span;

/// `text` as a JSON string literal.
pub fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

pub(super) fn is_quote(character: char) -> bool {
    matches!(character, '"' | '\'' | '“' | '”' | '‘' | '’' | '„')
}

/// Whether `character` can end a string that starts with the quote `opener`.
pub(super) fn closes(opener: char, character: char) -> bool {
    match opener {
        '"' | '\'' => character == opener,
        '‘' | '’' => character == '’',
        _ => matches!(character, '"' | '”' | '“'),
    }
}

/// The part of a literal between its quotes; all of it if it has none.
pub(super) fn inside(literal: &str) -> Span {
    let mut characters = literal.chars();
    match (characters.next(), characters.next_back()) {
        (Some(first), Some(last)) if is_quote(first) => first.len_utf8()..literal.len() - last.len_utf8(),
        _ => 0..literal.len(),
    }
}

pub(super) fn decode(literal: &str) -> String {
    let mut rest = &literal[inside(literal)];
    let mut value = String::with_capacity(rest.len());
    while let Some(at) = rest.bytes().position(|byte| byte == b'\\') {
        let (character, length) = escape(&rest[at..]).unwrap_or(('\\', 1));
        value.push_str(&rest[..at]);
        value.push(character);
        rest = &rest[at + length..];
    }
    value + rest
}

/// Each character of the value, with its offset in the literal.
pub(super) fn characters(literal: &str) -> impl Iterator<Item = (usize, char)> {
    let Span { start: mut at, end } = inside(literal);
    std::iter::from_fn(move || {
        let rest = &literal[at..end];
        let first = rest.chars().next()?;
        let (character, length) = escape(rest).unwrap_or((first, first.len_utf8()));
        at += length;
        Some((at - length, character))
    })
}

/// Where the bytes `inner` of the value stand in the literal.
pub(super) fn locate(literal: &str, inner: Span) -> Span {
    let end = offset_in_literal(literal, inner.end);
    offset_in_literal(literal, inner.start).min(end)..end
}

/// Leaps from escape to escape, because one long command can have thousands of findings.
fn offset_in_literal(literal: &str, offset_in_value: usize) -> usize {
    let Span { start: mut at, end } = inside(literal);
    let mut left = offset_in_value;
    while let Some(plain) = memchr::memchr(b'\\', &literal.as_bytes()[at..end]).filter(|&plain| plain < left) {
        let (character, length) = escape(&literal[at + plain..end]).unwrap_or(('\\', 1));
        at += plain + length;
        left = left.saturating_sub(plain + character.len_utf8());
    }
    literal.ceil_char_boundary(at.saturating_add(left).min(end))
}

/// The valid escape at the start of `text` and its length. A lone surrogate reads as U+FFFD.
pub(super) fn escape(text: &str) -> Option<(char, usize)> {
    let simple = match text.strip_prefix('\\')?.chars().next()? {
        same @ ('"' | '\\' | '/') => same,
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        _ => {
            let units = [Some(code_unit(text)?), code_unit(&text[6..])];
            let character = char::decode_utf16(units.into_iter().flatten()).next()?.ok();
            return Some(character.map_or((char::REPLACEMENT_CHARACTER, 6), |found| (found, found.len_utf16() * 6)));
        }
    };
    Some((simple, 2))
}

fn code_unit(text: &str) -> Option<u16> {
    let digits = text.strip_prefix("\\u")?.get(..4).filter(|digits| !digits.starts_with('+'))?;
    u16::from_str_radix(digits, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_escapes_and_keeps_bad_ones() {
        assert_eq!(decode(r#""a\"\u00e9\ud83d\ude00\ud800 C:\Users""#), "a\"é😀\u{fffd} C:\\Users");
        assert_eq!(decode("“Bash”"), "Bash");
    }
}
