//! Looking into the text of a regular expression.

use crate::text::Span;

/// The parts between the `|` that are outside any group or class.
pub fn alternatives(text: &str) -> Vec<Span> {
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    while at < text.len() {
        if text[at..].starts_with('|') {
            parts.push(start..at);
            start = at + 1;
        }
        at += atom(&text[at..]).len();
    }
    parts.push(start..text.len());
    parts
}

/// The character, escape, class or group at the start of `text`.
fn atom(text: &str) -> &str {
    let (mut depth, mut in_class) = (0_usize, false);
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            '[' => in_class = true,
            ']' => in_class = false,
            '(' if !in_class => depth += 1,
            ')' if !in_class => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && !in_class {
            break;
        }
    }
    &text[..text.len() - characters.as_str().len()]
}

/// False if every match needs a character other than letters, digits, `_` and `-`. The pattern must be valid.
pub fn can_match_a_name(text: &str) -> bool {
    alternatives(text).into_iter().any(|part| {
        let mut rest = &text[part];
        while !rest.is_empty() {
            let next =
                if rest.starts_with('{') { rest.split_inclusive('}').next().unwrap_or(rest) } else { atom(rest) };
            rest = &rest[next.len()..];
            if !rest.starts_with(['*', '?']) && !rest.starts_with("{0") && !atom_can_match(next) {
                return false;
            }
        }
        true
    })
}

fn atom_can_match(atom: &str) -> bool {
    match atom.as_bytes() {
        [b'(', b'?', b':', .., b')'] => can_match_a_name(&atom[3..atom.len() - 1]),
        [b'(', b'?', ..] | [b'[' | b'{', ..] => true,
        [b'(', .., b')'] => can_match_a_name(&atom[1..atom.len() - 1]),
        [b'\\', escaped] => escaped.is_ascii_alphanumeric() && *escaped != b's' || b"_-".contains(escaped),
        [single] => single.is_ascii_alphanumeric() || b"_-.^$*+?".contains(single),
        _ => false,
    }
}

/// `^mcp__github$`
pub fn is_anchored_server(text: &str) -> bool {
    let server = text.trim_start_matches('^').strip_prefix("mcp__").and_then(|rest| rest.strip_suffix('$'));
    server.is_some_and(|server| {
        !server.contains("__") && server.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    })
}

/// Whether it is nothing but a way of writing "everything".
pub fn is_catch_all(text: &str) -> bool {
    text.chars().all(|c| ".*+^$()| ".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_what_no_name_can_match() {
        for dead in [r"\.ts$", "src/.*", "git (push|commit)", r#"tool == "Bash""#, r"Bash\s+rm", "(a b|c:d)"] {
            assert!(!can_match_a_name(dead), "{dead}");
        }
        for live in ["mcp__.*", "Bash:*", "(a b|c)", r"^(?!a b)\w{1,9}$", "[ a]"] {
            assert!(can_match_a_name(live), "{live}");
        }
    }
}
