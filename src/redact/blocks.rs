//! The `env` and `headers` blocks of settings and frontmatter, where a credential can have any name.

use super::Span;
use super::names::is_one_of;

/// A credential under the misspelt `header` is still a credential.
pub const KEYS: [&str; 3] = ["env", "headers", "header"];

/// Where the block ends, if `word` is the key of one.
pub fn end_of_block_at(text: &str, word: &Span) -> Option<usize> {
    let (before, after) = (&text[..word.start], &text[word.end..]);
    // A YAML anchor's value may be used as headers elsewhere.
    if !is_one_of(&text[word.clone()], &KEYS) && !after.starts_with(": &") {
        return None;
    }
    // With escaped quotes the key would be part of a command.
    if before.ends_with('"') && !before.ends_with("\\\"") {
        let value = after.trim_start_matches(['"', ':', '=', ' ', '\t', '\r', '\n']);
        return value.starts_with(['{', '[']).then(|| end_of_brackets(text, text.len() - value.len() + 1));
    }
    let unindented = before.trim_end_matches([' ', '\t', '-']);
    let starts_line = unindented.is_empty() || unindented.ends_with('\n');
    (starts_line && after.starts_with(':')).then(|| end_of_indented(text, word.end, before.len() - unindented.len()))
}

/// The first closing bracket outside strings and comments. A mistake in a string reaches only to the end of its line.
fn end_of_brackets(text: &str, start: usize) -> usize {
    let bytes = text.as_bytes();
    let find = |from: usize, end: &str| text[from..].find(end).map_or(text.len(), |length| from + length);
    let (mut at, mut is_in_string) = (start, false);
    while at < bytes.len() {
        match (&bytes[at..], is_in_string) {
            ([b'"', ..], _) => is_in_string = !is_in_string,
            ([b'\n', ..], true) => is_in_string = false,
            ([b'\\', ..], true) => at += 1,
            ([b'}' | b']', ..], false) => return at,
            ([b'/', b'*', ..], false) => at = find(at, "*/") + 1,
            // A comment that holds a member or the closing bracket is a block that has been commented out.
            ([b'/', b'/', ..], false) if !text[at + 2..].trim_start().starts_with(['"', '}']) => at = find(at, "\n"),
            _ => {}
        }
        at += 1;
    }
    text.len()
}

/// The end of the key's line and of the deeper lines below it.
fn end_of_indented(text: &str, key_end: usize, key_column: usize) -> usize {
    let mut end = key_end;
    for (index, line) in text[key_end..].split_inclusive('\n').enumerate() {
        let content = line.trim_start();
        let is_inside = line.len() - content.len() > key_column || content.is_empty() || content.starts_with('#');
        if index > 0 && !is_inside {
            break;
        }
        end += line.len();
    }
    end
}
