//! Hides the values of `env` and `headers`, and passwords in URLs.
//!
//! This works on text and not on the tree, because a secret must stay hidden in a file that cannot be
//! parsed and in a comment.

use memchr::memmem::find_iter;

use crate::text::{Span, line_start};

/// Stands for a hidden value where its length does not matter.
pub const MASK: &str = "***";

const SECRET_KEYS: [&str; 2] = ["env", "headers"];

/// `text` with a `*` for each byte of a secret, so that offsets stay valid.
pub fn mask_secrets(text: &str) -> String {
    let lower = text.to_ascii_lowercase();
    let mut masked = text.as_bytes().to_vec();
    let mut hide = |span: Span| {
        masked[span].iter_mut().filter(|byte| !matches!(byte, b'\r' | b'\n')).for_each(|byte| *byte = b'*');
    };
    for key in SECRET_KEYS {
        let mut done = 0;
        for at in find_iter(lower.as_bytes(), key) {
            if let Some(start) = value_start(text, at..at + key.len()).filter(|_| at >= done) {
                done = match text[start..].trim_start().starts_with(['{', '[']) {
                    true => hide_bracketed(text, start, &mut hide),
                    false => hide_indented(text, at, start, &mut hide),
                };
            }
        }
    }
    for separator in ["://", ":\\/\\/"] {
        find_iter(text.as_bytes(), separator).filter_map(|at| password(text, at + separator.len())).for_each(&mut hide);
    }
    find_iter(lower.as_bytes(), "bearer ").filter_map(|at| token(text, at + "bearer ".len())).for_each(&mut hide);
    String::from_utf8_lossy(&masked).into_owned()
}

/// `value` with its secrets hidden.
pub fn redact(value: serde_json::Value) -> serde_json::Value {
    use serde_json::Value::{Array, Object, String};
    let hide = |value| match value {
        Object(members) => members.into_iter().map(|(name, _)| (name, MASK)).collect(),
        _ => MASK.into(),
    };
    let is_secret = |key: &str| SECRET_KEYS.iter().any(|secret| key.eq_ignore_ascii_case(secret));
    match value {
        String(text) => String(mask_secrets(&text)),
        Array(items) => items.into_iter().map(redact).collect(),
        Object(members) => {
            let members = members.into_iter().map(|(key, value)| {
                let value = if is_secret(&key) { hide(value) } else { redact(value) };
                (key, value)
            });
            Object(members.collect())
        }
        other => other,
    }
}

/// The offset after the colon, if the word at `key` is a key.
fn value_start(text: &str, key: Span) -> Option<usize> {
    let is_quote = super::string::is_quote;
    let before = &text[..key.start];
    let unindented = before.trim_end_matches([' ', '\t']);
    let is_quoted = before.ends_with(is_quote) && text[key.end..].starts_with(is_quote);
    let is_bare = unindented.is_empty() || unindented.ends_with(['\n', '{', ',']) || before.ends_with("- ");
    let rest = text[key.end..].trim_start_matches(is_quote).trim_start().strip_prefix(':')?;
    (is_quoted || is_bare).then_some(text.len() - rest.len())
}

/// Hides all but the keys and punctuation of `{...}` or `[...]`, and returns its end.
fn hide_bracketed(text: &str, start: usize, hide: &mut impl FnMut(Span)) -> usize {
    let bytes = text.as_bytes();
    let (mut at, mut depth, mut after_colon) = (start, 0, false);
    while at < bytes.len() {
        let end = match bytes[at] {
            b'"' | b'\'' => quoted_end(bytes, at),
            b'{' | b'[' | b'}' | b']' | b',' | b':' | b' ' | b'\t' | b'\r' | b'\n' => {
                depth += i32::from(matches!(bytes[at], b'{' | b'[')) - i32::from(matches!(bytes[at], b'}' | b']'));
                if depth == 0 && matches!(bytes[at], b'}' | b']') {
                    return at;
                }
                after_colon = bytes[at] == b':' || after_colon && matches!(bytes[at], b' ' | b'\t');
                at += 1;
                continue;
            }
            _ => text[at..].find([',', '}', ']', '\n', ':', '"']).map_or(bytes.len(), |length| at + length),
        };
        if after_colon || !text[end..].trim_start().starts_with(':') {
            hide(without_quotes(text, at..end));
        }
        at = end;
    }
    at
}

/// Hides the rest of the key's line and, as YAML nests, the values on the deeper lines below it.
fn hide_indented(text: &str, key: usize, start: usize, hide: &mut impl FnMut(Span)) -> usize {
    let value = text.len() - text[start..].trim_start_matches([' ', '\t']).len();
    if text[value..].starts_with(['"', '\'']) {
        let end = quoted_end(text.as_bytes(), value);
        hide(without_quotes(text, value..end));
        return end;
    }
    let key_column = key - line_start(text, key);
    let mut at = value;
    for (index, line) in text[value..].split_inclusive('\n').enumerate() {
        let indent = line.len() - line.trim_start().len();
        if index > 0 && indent <= key_column && indent < line.len() {
            break;
        }
        let kept = if index == 0 { 0 } else { line.find(": ").map_or(indent, |colon| colon + 2) };
        hide(at + kept..at + line.len());
        at += line.len();
    }
    at
}

fn quoted_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while at < bytes.len() && bytes[at] != bytes[start] && bytes[at] != b'\n' {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    (at + 1).min(bytes.len())
}

fn without_quotes(text: &str, span: Span) -> Span {
    match text.as_bytes()[span.clone()] {
        [first @ (b'"' | b'\''), .., last] if first == last => span.start + 1..span.end - 1,
        _ => span,
    }
}

fn password(text: &str, start: usize) -> Option<Span> {
    let authority = text[start..].split(['/', '"', ' ', '\n']).next()?;
    let at_sign = authority.rfind('@')?;
    let colon = authority[..at_sign].find(':')?;
    Some(start + colon + 1..start + at_sign)
}

fn token(text: &str, start: usize) -> Option<Span> {
    let token = text[start..].split(|c: char| !c.is_ascii_alphanumeric() && !"._-+/=~".contains(c)).next()?;
    (token.len() >= 8).then_some(start..start + token.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hides_secrets_and_nothing_else() {
        for (text, expected) in [
            (r#"{"env":{"A":"s\"é}","B":12},"c":"x"}"#, r#"{"env":{"A":"******","B":**},"c":"x"}"#),
            ("// \"env\": {\"A\": “sec”,\n", "// \"env\": {\"A\": *********,\n"),
            (r#"{"env": "A=b", "x": "env: y", "envy": "z"}"#, r#"{"env": "***", "x": "env: y", "envy": "z"}"#),
            (r#"{"env": ["A=b"], "c": "cat .env"}"#, r#"{"env": ["***"], "c": "cat .env"}"#),
            ("  headers:\n    X-Key: abc\n  url: u\n", "  headers:\n    X-Key: ***\n  url: u\n"),
            ("https://me:p@ss@host:80/a@b", "https://me:****@host:80/a@b"),
            ("-H 'Authorization: Bearer abcd1234' Bearer $T", "-H 'Authorization: Bearer ********' Bearer $T"),
        ] {
            assert_eq!(mask_secrets(text), expected);
        }
    }
}
