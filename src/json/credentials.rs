//! Where the password of a URL, or a bearer token, lies in the text from an offset on.

use crate::text::Span;

/// Keeps the work linear on a long line without quotes.
const MAX_FIELD_BYTES: usize = 4096;

pub fn password(text: &str, start: usize) -> Option<Span> {
    let authority = &text[start..next_of(text, start, ['/', '"', ' ', '\n'])];
    let colon = start + authority.find(':')?;
    let at_sign = authority.rfind('@').map(|at| start + at).or_else(|| {
        // What follows the colon is a port, or else a password with a `/` that should have been escaped.
        let is_port = authority.starts_with('[')
            || text[colon + 1..start + authority.len()].chars().all(|c| c.is_ascii_digit() || c == '*')
            || text[colon + 1..].starts_with('$');
        Some(next_of(text, colon + 1, ['@', ':', '"', ' ', '\n'])).filter(|&at| !is_port && text[at..].starts_with('@'))
    })?;
    (colon < at_sign).then_some(colon + 1..at_sign)
}

/// In a `url` field, the password may hold a space, and the scheme may be missing or mistyped.
pub fn password_in_field(text: &str, start: usize) -> Option<Span> {
    let near = &text[..text.floor_char_boundary(start + MAX_FIELD_BYTES)];
    let url = &near[start..next_of(near, start, ['"', '\n'])];
    let after_scheme = url.split_once(':').map(|it| it.1).filter(|rest| rest.starts_with(['/', '\\'])).unwrap_or(url);
    let rest = after_scheme.trim_start_matches(['/', '\\']);
    let (start, authority) = (start + url.len() - rest.len(), rest.split('/').next()?);
    Some(start + authority.find(':')? + 1..start + authority.rfind('@')?).filter(|span| !span.is_empty())
}

pub fn token(text: &str, start: usize) -> Option<Span> {
    let token = text[start..].split(|c: char| !c.is_ascii_alphanumeric() && !"._-+/=~".contains(c)).next()?;
    (token.len() >= 8).then_some(start..start + token.len())
}

pub fn next_of<const N: usize>(text: &str, start: usize, characters: [char; N]) -> usize {
    text[start..].find(characters).map_or(text.len(), |length| start + length)
}
