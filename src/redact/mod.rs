//! Hides credentials in users' text on its way out.
//!
//! It works on text and not on a tree, because a credential must stay hidden in a command, a comment and a file that
//! cannot be parsed. The finders only propose places. [`literal::part_of`] has the last word, and passes nothing that
//! could be code, so a repository cannot use hiding to cover what it runs.

mod blocks;
mod formats;
mod json;
mod learned;
mod literal;
mod names;
mod pairs;
mod urls;

use std::borrow::Cow;

pub use json::json;
pub use learned::learn;

/// A range of byte offsets.
type Span = std::ops::Range<usize>;

/// `text` with a `*` for each byte of a credential, so that offsets into it stay valid.
pub fn text(text: &str) -> Cow<'_, str> {
    let spans = credentials(text);
    if spans.is_empty() {
        return text.into();
    }
    let mut bytes = text.as_bytes().to_vec();
    for span in spans {
        bytes[span].fill(b'*');
    }
    String::from_utf8_lossy(&bytes).into_owned().into()
}

/// Whether [`text`] would hide anything.
pub fn has_credential(text: &str) -> bool {
    !credentials(text).is_empty()
}

/// Whether a variable or a header with this name holds a credential, as `GITHUB_TOKEN` does.
pub fn names_credential(name: &str) -> bool {
    names::secrecy(name) == names::Secrecy::Certain
}

fn credentials(text: &str) -> Vec<Span> {
    let mut proposed = Vec::new();
    let mut block_end = 0;
    for word in words(text) {
        let is_in_block = word.start < block_end;
        if !is_in_block && let Some(end) = blocks::end_of_block_at(text, &word) {
            block_end = end;
        }
        proposed.extend(formats::token_at(text, &word));
        proposed.extend(pairs::value_after(text, &word, is_in_block));
        proposed.extend(urls::credentials_after(text, &word));
    }
    proposed.extend(formats::private_key_lines(text));
    let mut spans: Vec<Span> = proposed.into_iter().filter_map(|span| literal::part_of(text, span)).collect();
    spans.extend(learned::occurrences(text));
    spans
}

/// The runs of letters, digits, `_` and `-`. The letter of an escape such as `\n` belongs to none.
fn words(text: &str) -> impl Iterator<Item = Span> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    let bytes = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let mut start = end + bytes[end..].iter().position(is_word)?;
        end = start + bytes[start..].iter().take_while(|byte| is_word(byte)).count();
        if bytes[..start].ends_with(b"\\") && matches!(bytes[start], b'n' | b'r' | b't') {
            start += 1;
        }
        Some(start..end)
    })
}

/// The text from `start` on, as far as a credential can reach. The bound keeps the work linear on a long line.
fn ahead(text: &str, start: usize) -> &str {
    const LONGEST_CREDENTIAL: usize = 4096;
    &text[start..text.floor_char_boundary(start + LONGEST_CREDENTIAL)]
}

/// The text from `start` up to the first character that `ends` it.
fn span_until(text: &str, start: usize, ends: impl Fn(char) -> bool) -> Span {
    let rest = ahead(text, start);
    start..start + rest.find(ends).unwrap_or(rest.len())
}

#[cfg(test)]
mod tests;
