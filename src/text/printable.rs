//! Users' text as it may appear in a terminal or a sentence.

use std::borrow::Cow;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Escapes whatever could move the cursor, change colours or reorder a line.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || !text.contains(is_control) {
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
    let mut wrapped = String::with_capacity(first_indent.len() + text.len() + next_indent.len() + 1) + first_indent;
    let (mut rest, mut room) = (text, width.saturating_sub(first_indent.width()));
    while let Some(at) = line_break(rest, room) {
        wrapped.extend([rest[..at].trim_end_matches(' '), "\n", next_indent]);
        (rest, room) = (rest[at..].trim_start_matches(' '), width.saturating_sub(next_indent.width()));
    }
    wrapped + rest
}

/// The last space that leaves a line within `room`, or else the first of all. `None` if none is needed.
fn line_break(text: &str, room: usize) -> Option<usize> {
    let fitting = fitting_length(text, room);
    let start = text.len() - text.trim_start_matches(' ').len();
    let last = || text.as_bytes().get(start..=fitting)?.iter().rposition(|&byte| byte == b' ');
    (fitting < text.len()).then(|| last().or_else(|| text[start..].find(' ')))?.map(|at| start + at)
}

/// How many bytes of `text` fit into `width` cells.
fn fitting_length(text: &str, width: usize) -> usize {
    if text.as_bytes()[..width.saturating_add(1).min(text.len())].is_ascii() {
        return width.min(text.len());
    }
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
