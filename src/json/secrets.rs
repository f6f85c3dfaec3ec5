//! Hides the values of `env` and `headers`, and passwords in URLs.
//!
//! This works on text and not on the tree, because a secret must stay hidden in a file that cannot be
//! parsed and in a comment.

use memchr::memmem::find_iter;
use rustc_hash::FxHashSet;

use super::credentials::{next_of, password, password_in_field, token};
use super::string::{self, is_quote};
use super::syntax::can_follow_value;
use super::yaml::lines_with_offsets;
use crate::text::{Span, line_start};

/// Stands for a hidden value where its length does not matter.
pub const MASK: &str = "***";

/// A secret under the misspelt `header` is still a secret.
const SECRET_KEYS: [&str; 3] = ["env", "headers", "header"];

/// `text` with a `*` for each byte of a secret, so that offsets stay valid.
pub fn mask_secrets(text: &str) -> String {
    let lower = text.to_ascii_lowercase();
    if !["env", "header", ":/", ":\\", "bearer ", "url", "\\u00"].iter().any(|sign| lower.contains(sign)) {
        return text.to_owned();
    }
    let mut masked = text.as_bytes().to_vec();
    let mut hide = |span: Span| {
        masked[span].iter_mut().filter(|byte| !matches!(byte, b'\r' | b'\n')).for_each(|byte| *byte = b'*');
    };
    let plain = SECRET_KEYS.into_iter().flat_map(|key| find_iter(lower.as_bytes(), key).map(|at| at..at + key.len()));
    let escaped = find_iter(text.as_bytes(), "\\u00").filter_map(|at| escaped_secret_key(text, at));
    let mut keys: Vec<Span> = plain.chain(escaped).collect();
    keys.sort_by_key(|key| key.start);
    let (mut done, mut aliases) = (0, FxHashSet::default());
    for key in keys {
        if let Some(start) = value_start(text, key.clone()).filter(|_| key.start >= done) {
            done = hide_value(text, key.start, start, &mut hide);
            aliases.extend(text[start..done].split('*').skip(1).map(anchor_name).filter(|name| !name.is_empty()));
        }
    }
    if !aliases.is_empty() {
        hide_anchored(text, &aliases, &mut hide);
    }
    for start in find_iter(lower.as_bytes(), "url").filter_map(|at| value_start(text, at..at + "url".len())) {
        let start = text.len() - text[start..].trim_start_matches([' ', '"']).len();
        password_in_field(text, start).into_iter().for_each(&mut hide);
    }
    for separator in ["://", ":\\/\\/"] {
        find_iter(text.as_bytes(), separator).filter_map(|at| password(text, at + separator.len())).for_each(&mut hide);
    }
    find_iter(lower.as_bytes(), "bearer ").filter_map(|at| token(text, at + "bearer ".len())).for_each(&mut hide);
    String::from_utf8_lossy(&masked).into_owned()
}

/// A text that is meant as a URL, with its password hidden even if it is malformed.
pub fn mask_url(url: &str) -> String {
    let mut masked = url.to_owned();
    if let Some(span) = password_in_field(url, 0) {
        masked.replace_range(span.clone(), &"*".repeat(span.len()));
    }
    mask_secrets(&masked)
}

/// `value` with its secrets hidden.
pub fn redact(value: serde_json::Value) -> serde_json::Value {
    use serde_json::Value::{Array, Object, String};
    let hide = |value| match value {
        Object(members) => members.into_iter().map(|(name, _)| (name, MASK)).collect(),
        _ => MASK.into(),
    };
    match value {
        String(text) => String(mask_secrets(&text)),
        Array(items) => items.into_iter().map(redact).collect(),
        Object(members) => {
            // A YAML alias leaves a copy under the key that has the anchor.
            let secrets: Vec<_> = members.iter().filter(|(key, _)| is_secret_key(key)).map(|it| it.1.clone()).collect();
            let members = members.into_iter().map(|(key, value)| {
                let value = match value {
                    _ if secrets.contains(&value) => hide(value),
                    String(url) if key == "url" => String(mask_url(&url)),
                    _ => redact(value),
                };
                (key, value)
            });
            Object(members.collect())
        }
        other => other,
    }
}

fn is_secret_key(key: &str) -> bool {
    SECRET_KEYS.iter().any(|secret| key.eq_ignore_ascii_case(secret))
}

/// The inside of the string around the escape at `at`, if it spells one of the keys.
fn escaped_secret_key(text: &str, at: usize) -> Option<Span> {
    const LONGEST: usize = "headers".len() * "\\u0000".len() + 1;
    let is_delimiter = |byte: &u8| *byte == b'"';
    let start = at - text.as_bytes()[..at].iter().rev().take(LONGEST).position(is_delimiter)?;
    let end = at + text.as_bytes()[at..].iter().take(LONGEST).position(is_delimiter)?;
    let key: String = serde_json::from_str(&text[start - 1..=end]).ok()?;
    is_secret_key(&key).then_some(start..end)
}

fn anchor_name(text: &str) -> &str {
    text.split(|c: char| c.is_whitespace() || ",[]{}".contains(c)).next().unwrap_or_default()
}

/// Hides the YAML values that `aliases` stand for.
fn hide_anchored(text: &str, aliases: &FxHashSet<&str>, hide: &mut impl FnMut(Span)) {
    let mut done = 0;
    for (line_at, line) in lines_with_offsets(text, 0..text.len()) {
        let key = line_at + line.len() - line.trim_start().len();
        let mut at = line_at;
        for (index, piece) in line.split('&').enumerate() {
            let name = anchor_name(piece);
            if index > 0 && at >= done && aliases.contains(name) {
                done = hide_value(text, key, at + name.len(), hide);
            }
            at += piece.len() + 1;
        }
    }
}

/// The offset after the colon, if the word at `key` is a key. Before a `{`, even a mistyped one counts.
fn value_start(text: &str, key: Span) -> Option<usize> {
    let (before, after) = (&text[..key.start], &text[key.end..]);
    let unindented = before.trim_end_matches([' ', '\t']);
    let is_quoted = before.ends_with(is_quote) && after.starts_with(is_quote);
    let is_bare = unindented.is_empty() || unindented.ends_with(['\n', '{', ',']) || before.ends_with("- ");
    let is_word = !before.ends_with(|c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '-'));
    let after = after.trim_start_matches(is_quote).trim_start();
    let rest = after.strip_prefix(':').unwrap_or(after.strip_prefix('=').unwrap_or(after));
    let opens = rest.trim_start().starts_with('{');
    let is_key = if after.starts_with(':') { is_quoted || is_bare || is_word && opens } else { is_quoted && opens };
    is_key.then_some(text.len() - rest.len())
}

/// Hides the value that follows the key at `key` from `start` on, and returns its end.
fn hide_value(text: &str, key: usize, start: usize, hide: &mut impl FnMut(Span)) -> usize {
    let value = text.len() - text[start..].trim_start().len();
    if text[value..].starts_with(['{', '[']) {
        return hide_members(text, value + 1, hide);
    }
    if !text[value..].starts_with(is_quote) || text[start..value].contains('\n') {
        return hide_indented(text, key, start, hide);
    }
    let end = quoted_end(text, value);
    let lacks_opener = text[end..].starts_with(':');
    if lacks_opener {
        return hide_members(text, value, hide);
    }
    hide(without_quotes(text, value..end));
    end
}

/// Hides all but the keys and punctuation up to the end of an open `{` or `[`, and returns that end.
fn hide_members(text: &str, start: usize, hide: &mut impl FnMut(Span)) -> usize {
    let (mut at, mut depth, mut after_colon) = (start, 0_usize, false);
    while let Some(next) = text[at..].chars().next() {
        if let Some(comment) = comment_at(text, at) {
            at = comment.end;
            hide(comment);
            continue;
        }
        match next {
            '}' | ']' if depth == 0 => break,
            '}' | ']' => depth -= 1,
            '{' | '[' => depth += 1,
            ',' | ':' | ' ' | '\t' | '\r' | '\n' => {}
            _ => {
                let end = if is_quote(next) {
                    quoted_end(text, at)
                } else {
                    next_of(text, at, [',', '}', ']', '\n', ':', '"'])
                };
                if after_colon || !text[end..].trim_start().starts_with(':') {
                    hide(without_quotes(text, at..end));
                }
                at = end;
                continue;
            }
        }
        after_colon = next == ':' || after_colon && matches!(next, ' ' | '\t');
        at += 1;
    }
    at
}

/// The inside of a comment that starts at `at`. Its brackets close nothing, unless one comes first, as at the end
/// of a block that is commented out.
fn comment_at(text: &str, at: usize) -> Option<Span> {
    let marker = ["//", "#", "/*"].into_iter().find(|marker| text[at..].starts_with(marker))?;
    let start = Some(at + marker.len()).filter(|_| !text[..at].ends_with(':'))?;
    let inside = &text[start..];
    let length = match marker {
        _ if inside.trim_start_matches([' ', '\t']).starts_with(['}', ']']) && marker != "/*" => Some(0),
        "/*" => inside.find("*/"),
        _ => inside.find('\n'),
    };
    Some(start..start + length.unwrap_or(inside.len()))
}

/// Hides the rest of the key's line and, as YAML nests, the values on the deeper lines below it.
fn hide_indented(text: &str, key: usize, start: usize, hide: &mut impl FnMut(Span)) -> usize {
    let key_column = key - line_start(text, key);
    let mut at = text.len() - text[start..].trim_start_matches([' ', '\t']).len();
    for (index, line) in text[at..].split_inclusive('\n').enumerate() {
        let content = line.trim_start();
        let indent = line.len() - content.len();
        let is_inside = indent > key_column || indent == key_column && content.starts_with("- ");
        if index > 0 && !is_inside && !content.is_empty() && !content.starts_with('#') && !is_stray(line, key_column) {
            break;
        }
        let kept = if index == 0 { 0 } else { line.find(": ").map_or(indent, |colon| colon + 2) };
        hide(at + kept..at + line.len());
        at += line.len();
    }
    at
}

/// Whether the line after a block of secrets is one of them that has lost its indentation.
fn is_stray(line: &str, key_column: usize) -> bool {
    let Some((key, value)) = line.trim_start().split_once(": ") else { return false };
    let indent = line.len() - line.trim_start().len();
    let is_name = key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    // What can rightly follow is a field of the handler, of its group or of the frontmatter.
    let is_field = match indent {
        _ if key.starts_with(char::is_uppercase) || key.starts_with("x-") || key == "authorization" => false,
        0 => true,
        _ if indent == key_column => !key.contains(['-', '_']),
        _ => key == "matcher",
    };
    is_name && !is_field && !value.trim_start().starts_with(['[', '{'])
}

/// After the first closing quote that the text can go on from, or else at the end of the line.
fn quoted_end(text: &str, start: usize) -> usize {
    let mut characters = text[start..].chars();
    let opener = characters.next().unwrap_or_default();
    while let Some(character) = characters.next().filter(|&character| character != '\n') {
        let rest = characters.as_str();
        if character == '\\' {
            characters.next();
        } else if string::closes(opener, character) && (can_follow_value(rest) || rest.trim_start().starts_with(':')) {
            break;
        }
    }
    text.len() - characters.as_str().len()
}

fn without_quotes(text: &str, span: Span) -> Span {
    match text.as_bytes()[span.clone()] {
        [first @ (b'"' | b'\''), .., last] if first == last => span.start + 1..span.end - 1,
        _ => span,
    }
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
            ("    headers:\n     A: a\n  matcher: m\nname: n", "    headers:\n     A: *\n  matcher: m\nname: n"),
            ("https://me:p@ss@host:80/a@b", "https://me:****@host:80/a@b"),
            ("-H 'Authorization: Bearer abcd1234' Bearer $T", "-H 'Authorization: Bearer ********' Bearer $T"),
        ] {
            assert_eq!(mask_secrets(text), expected);
        }
    }

    #[test]
    fn a_value_is_redacted_with_its_copies() {
        let handler = serde_json::json!({"x": {"A": "s"}, "headers": {"A": "s"}, "url": "me:pw@host", "timeout": 5});
        let expected = r#"{"x":{"A":"***"},"headers":{"A":"***"},"url":"me:**@host","timeout":5}"#;
        assert_eq!(redact(handler).to_string(), expected);
    }

    #[test]
    fn a_mistake_does_not_uncover_a_secret() {
        for text in [
            r#""env" {"A": "SECRET"}"#,
            r#""env" = {"A": "SECRET"}"#,
            r#""env: {"A": "SECRET"}"#,
            r#""env": "A": "SECRET"}"#,
            r#"/* env: {A: "SECRET"} */"#,
            r#""env": { /* } */ "A": "SECRET"}"#,
            "\"env\": { // it's {a}}\n\"A\": \"SECRET\"}",
            "// \"env\": {\n//   \"A\": \"SECRET\"\n// }",
            r#""env": {"A": "a"b}SECRET"}"#,
            r#""env": {"A": "C:\", "B": "a}SECRET"}"#,
            r#""env": {"A": “a,SECRET:}”}"#,
            r#""header": {"A": "SECRET"}"#,
            "headers:\n- SECRET",
            " headers:\n# comment\n  A: SECRET",
            "    headers:\n      A: a\n   token: SECRET\n    X-Key: SECRET",
            "    headers:\n\tapi_key: SECRET\nAuthorization: SECRET",
            "headers: {A: http://SECRET}",
            "https://me:SECRET/x@host",
            r#""\u0065nv": {"A": "SECRET"}"#,
            r#""h\u0065aders": {"A": "SECRET"}"#,
            "x: &h {A: SECRET}\nheaders: *h",
            "x: &h\n  A: SECRET\nheaders:\n  <<: *h",
            "x: &h SECRET\nheaders: {A: *h}",
            r#""url": "http://me:SECRET x@host/""#,
            r#""url": "htp:/me:SECRET@host/""#,
            "url: me:SECRET@host/",
        ] {
            let masked = mask_secrets(&format!("{text}\n\"next\": \"http://host:80/@shown\""));
            assert!(!masked.contains("SECRET") && masked.ends_with("80/@shown\""), "{masked}");
        }
    }
}
