//! Users' text as it may appear in a terminal or a sentence.

use std::borrow::Cow;

use unicode_width::UnicodeWidthChar;

use crate::redact;

/// Users' text as it may be shown: credentials are hidden, and what could steer a terminal or mislead a reader is
/// escaped. Call it before wrapping or shortening, which could part a credential from what gives it away.
pub fn printable(text: &str) -> Cow<'_, str> {
    let text = redact::text(text);
    if !text.contains(is_control) {
        return text;
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        if is_control(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

/// Whether the character can move the cursor, change colours, reorder a line or hide in it.
pub fn is_control(character: char) -> bool {
    let changes_direction = matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}');
    let is_invisible = matches!(
        character,
        '\u{ad}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{200b}' | '\u{2060}'
            ..='\u{206f}' | '\u{3164}' | '\u{feff}'
    );
    let is_tag = matches!(character, '\u{e0000}'..='\u{e01ef}');
    character.is_control() || changes_direction || is_invisible || is_tag
}

/// Cuts `text` to `width` terminal cells, ending in an ellipsis if anything was cut.
pub fn shorten(text: &str, width: usize) -> Cow<'_, str> {
    if fitting_length(text, width) == text.len() {
        return text.into();
    }
    format!("{}…", &text[..fitting_length(text, width.saturating_sub(1))]).into()
}

/// As [`shorten`], but it is the start that is cut.
pub fn shorten_start(text: &str, width: usize) -> String {
    shorten(&text.chars().rev().collect::<String>(), width).chars().rev().collect()
}

/// Breaks a line at its spaces. A word that is too long, such as a path, stays whole so that it can be copied.
pub fn wrap(text: &str, width: usize, first_indent: &str, next_indent: &str) -> String {
    let options = textwrap::Options::new(width)
        .initial_indent(first_indent)
        .subsequent_indent(next_indent)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(text, options)
}

/// How many bytes of `text` fit into `width` cells.
fn fitting_length(text: &str, width: usize) -> usize {
    let mut used = 0;
    let beyond = text.char_indices().find(|(_, character)| {
        used += character.width().unwrap_or(0);
        used > width
    });
    beyond.map_or(text.len(), |(at, _)| at)
}

/// With a capital and a full stop.
pub fn sentence(text: &str) -> String {
    let mut characters = text.chars();
    format!("{}{}.", characters.next().unwrap_or_default().to_ascii_uppercase(), characters.as_str())
}

/// "1 hook", "2 hooks".
pub fn count(number: usize, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with('x') => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// "a, b or c", given "or".
pub fn join_words<Word: AsRef<str>>(words: impl IntoIterator<Item = Word>, conjunction: &str) -> String {
    let mut words: Vec<String> = words.into_iter().map(|word| word.as_ref().to_owned()).collect();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} {conjunction} {last}", words.join(", ")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_controls_and_direction_marks_only() {
        assert_eq!(printable("é\x1b[2J\n\u{202e}\"\\"), r#"é\u{1b}[2J\n\u{202e}"\"#);
    }

    #[test]
    fn wraps_at_spaces_and_keeps_long_words_whole() {
        assert_eq!(wrap("ab cd  a/long/path 日本 語", 7, "> ", " "), "> ab cd\n a/long/path\n 日本\n 語");
    }

    #[test]
    fn shortens_by_cells() {
        assert_eq!(shorten("日本語の", 6), "日本…");
        assert_eq!(shorten("abc", 3), "abc");
    }
}
