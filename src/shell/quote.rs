//! Writing a shell word.

use std::borrow::Cow;

/// A word that any POSIX shell reads as exactly `text`.
pub fn quote(text: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./:,+@%".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.into();
    }
    format!("'{}'", text.replace('\'', r"'\''")).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_word_parses_back_to_its_text() {
        for text in ["", "plain/a.sh", "two words", "it's $HOME `x` \\ \"", "a=b", "~", "é\n*"] {
            let (source, arena) = (format!("echo {}", quote(text)), crate::arena::Arena::default());
            let script = crate::shell::parse(&source, &arena);
            assert_eq!(script.simple_commands()[0].words[1].literal().as_deref(), Some(text));
        }
    }
}
