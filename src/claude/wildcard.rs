//! Patterns in which `*` stands for any text and `\*` for a star.

pub fn matches(pattern: &str, text: &str) -> bool {
    let pieces = pieces(pattern);
    let [first, middle @ .., last] = pieces.as_slice() else { return pieces[0] == text };
    let between = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    between.and_then(|rest| middle.iter().try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}

pub fn stars(pattern: &str) -> usize {
    pieces(pattern).len() - 1
}

/// The literal text between the stars.
fn pieces(pattern: &str) -> Vec<String> {
    let mut pieces: Vec<String> = Vec::new();
    for piece in pattern.split('*') {
        match pieces.last_mut().filter(|last| last.ends_with('\\')) {
            Some(last) => last.replace_range(last.len() - 1.., &format!("*{piece}")),
            None => pieces.push(piece.to_owned()),
        }
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stars_match_anything_unless_escaped() {
        assert!(matches("a*c*e", "abcde") && matches("*", "") && matches(r"a\*", "a*"));
        assert!(!matches("a*a", "a") && !matches(r"a\*", "ab") && !matches("a", "ab"));
    }
}
