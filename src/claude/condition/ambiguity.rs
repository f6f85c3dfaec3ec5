//! Text that shells disagree about. Claude Code gives up on it before parsing, even in quotes and here-documents.

pub fn is_ambiguous(source: &str) -> bool {
    let around = |mark: &'static str| {
        source.match_indices(mark).map(move |(at, _)| (source[..at].chars().next_back(), &source[at + mark.len()..]))
    };
    let is_odd_space = |c: char| !c.is_ascii() && c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}');
    let splits_word = around("\\\n").any(|(before, _)| before.is_some_and(|c| !" \t\n\\".contains(c)));
    // In zsh `=git` is the path of git, and `<1-9>` a glob.
    let names_a_path = around("=").any(|(before, after)| {
        before.is_none_or(|c| c.is_whitespace() || ";&|".contains(c))
            && after.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    });
    let has_range = around("<").any(|(_, after)| {
        let digits = |c: char| c.is_ascii_digit();
        let upper = after.trim_start_matches(digits).strip_prefix('-');
        upper.is_some_and(|upper| upper.trim_start_matches(digits).starts_with('>'))
    });
    source.contains(is_odd_space)
        || ["\\ ", "\\\t", "~["].iter().any(|text| source.contains(text))
        || source.ends_with('\\')
        || splits_word
        || names_a_path
        || has_range
        || has_quote_in_braces(source)
}

/// A quote after an unquoted `{` that is still open.
fn has_quote_in_braces(source: &str) -> bool {
    let (mut quote, mut is_open) = (None, false);
    let mut rest = source.chars();
    while let Some(character) = rest.next() {
        match (character, quote) {
            ('\\', None | Some('"')) => drop(rest.next()),
            ('\'' | '"', None) if is_open => return true,
            ('\'' | '"', None) => quote = Some(character),
            ('{' | '}', None) => is_open = character == '{',
            _ if quote == Some(character) => quote = None,
            _ => {}
        }
    }
    false
}
