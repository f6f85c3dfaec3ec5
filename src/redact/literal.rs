//! Tells a literal value from code.

use super::Span;

/// Shorter values are counters and switches.
const SHORTEST: usize = 3;

const KEYWORDS: [&str; 9] = ["true", "false", "null", "none", "nil", "undefined", "yes", "off", "auto"];

/// The part of a proposed value that can be hidden without hiding anything that runs.
pub fn part_of(text: &str, span: Span) -> Option<Span> {
    let value = &text[span.clone()];
    let ends_in_substitution = value.ends_with('$') && text[span.end..].starts_with(['(', '{']);
    let value = if ends_in_substitution { &value[..value.len() - 1] } else { value };
    // After these a shell may start another command, if the quote before the value was really a closing one.
    let value = value.split([';', '|']).next().unwrap_or_default();
    // `:*` ends a permission rule.
    let value = value.strip_suffix(":*").unwrap_or(value).trim_end();
    is_literal(value).then_some(span.start..span.start + value.len())
}

pub fn is_literal(value: &str) -> bool {
    if value.contains(char::is_whitespace) {
        return is_phrase(value);
    }
    let is_keyword = KEYWORDS.iter().any(|keyword| value.eq_ignore_ascii_case(keyword));
    value.len() >= SHORTEST && !is_keyword && !is_code(value) && !is_location(value)
}

/// Plain words, as in a passphrase. With no option, path or host they make no useful command.
fn is_phrase(value: &str) -> bool {
    value.split(' ').all(|word| {
        word.starts_with(char::is_alphanumeric) && word.chars().all(|c| c.is_alphanumeric() || "-_!".contains(c))
    })
}

/// A variable, a call, a pattern, a placeholder, an option or a list of commands.
fn is_code(value: &str) -> bool {
    let is_windows_variable = value.starts_with('%') && value.ends_with('%');
    value.starts_with(['$', '&', '<', '>', '(', '{', '[', '\\', '*', '^', '.'])
        || value.starts_with("--")
        || is_windows_variable
        || ["$(", "${", "`", "&&", ".*", "\\s"].iter().any(|sign| value.contains(sign))
        || value.contains('(') && value.contains(')')
        || value.contains(['&', '<', '>']) && value.contains(['/', '\'', '"'])
}

/// A path or a URL says where something is, which a reader must see.
fn is_location(value: &str) -> bool {
    const SCRIPT_ENDINGS: [&str; 8] = [".sh", ".py", ".js", ".mjs", ".cjs", ".ts", ".ps1", ".exe"];
    // Base64 can start with a slash too.
    let is_absolute = value.starts_with('/') && !(is_random(value) && has_both_cases(value) && !value.contains('.'));
    is_absolute
        || value.starts_with("~/")
        || ["./", "://", ":\\"].iter().any(|sign| value.contains(sign))
        || SCRIPT_ENDINGS.iter().any(|ending| value.ends_with(ending))
}

/// Whether it looks generated, and not like a name that someone chose.
pub fn is_random(value: &str) -> bool {
    value.len() >= 8
        && !value.contains(char::is_whitespace)
        && value.contains(|c: char| c.is_ascii_digit())
        && value.contains(|c: char| c.is_ascii_alphabetic())
        || value.len() >= 24 && value.chars().all(|c| c.is_ascii_alphabetic()) && has_both_cases(value)
}

fn has_both_cases(value: &str) -> bool {
    value.contains(char::is_uppercase) && value.contains(char::is_lowercase)
}

/// A word of prose, or a name such as `args.api_key`.
pub fn is_name(value: &str) -> bool {
    value.chars().all(|c| c.is_alphabetic() || "_.".contains(c)) && !is_random(value)
}

/// What a setting usually holds: `production`, `4096`, `application/json`.
pub fn is_ordinary(value: &str) -> bool {
    let is_number = value.chars().all(|c| c.is_ascii_digit() || c == '.');
    let is_word = value.len() <= 12 && value.chars().all(|c| c.is_ascii_lowercase());
    is_number || is_word || value.starts_with("application/") || value.starts_with("text/")
}
