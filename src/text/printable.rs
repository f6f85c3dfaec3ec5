//! Users' text as it may appear in a terminal or a sentence.

use std::borrow::Cow;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Escapes whatever could move the cursor, change colours or reorder a line.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return text.into();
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

pub fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Cuts `text` to `width` terminal cells, ending in an ellipsis if anything was cut.
pub fn shorten(text: &str, width: usize) -> Cow<'_, str> {
    if text.width() <= width {
        return text.into();
    }
    let mut used = 0;
    let kept = text.chars().take_while(|character| {
        used += character.width().unwrap_or(0);
        used < width
    });
    kept.chain(['…']).collect::<String>().into()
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
        .break_words(false)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
    textwrap::fill(text, options)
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
    fn shortens_by_cells() {
        assert_eq!(shorten("日本語の", 6), "日本…");
        assert_eq!(shorten("abc", 3), "abc");
    }
}
