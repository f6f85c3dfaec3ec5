//! "Did you mean".

/// Longer than any name that could be meant; comparing is quadratic.
const MAX_NAME_BYTES: usize = 64;

/// The candidate that differs from `word` only in case, spaces, `_` and `-`.
pub fn same_but_for_case<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let first = letters(word).next();
    candidates.into_iter().find(|candidate| letters(candidate).next() == first && letters(candidate).eq(letters(word)))
}

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > MAX_NAME_BYTES {
        return None;
    }
    let word: String = letters(word).collect();
    let allowed = match word.len() {
        0..=2 => 0,
        3..=7 => 1,
        _ => 2,
    };
    candidates
        .into_iter()
        .filter(|candidate| letters(candidate).count().abs_diff(word.chars().count()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&word, &letters(candidate).collect::<String>()), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

fn letters(word: &str) -> impl Iterator<Item = char> {
    word.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).map(|c| c.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_near_names_only() {
        assert_eq!(same_but_for_case("pre_tool_use", ["Stop", "PreToolUse"]), Some("PreToolUse"));
        assert_eq!(closest("Bsah", ["Bash", "Edit"]), Some("Bash"));
        assert_eq!(closest("Deploy", ["Bash", "Edit"]), None);
    }
}
