//! Characters that make text read differently from how it runs.

use super::{Category, Effect, FileLine};
use crate::text::{count, is_control};

/// One effect for all that `text` has. `place_at` gives the place of an offset into it.
pub fn characters_in(text: &str, place_at: impl Fn(usize) -> FileLine) -> Option<Effect> {
    if text.is_ascii() {
        return None;
    }
    let mut found = Vec::new();
    let mut previous = ' ';
    for (offset, character) in text.char_indices() {
        // Joiners belong to emoji and to several alphabets, but have no business after a letter of ASCII.
        let is_stray_joiner = matches!(character, '\u{200c}' | '\u{200d}') && previous.is_ascii();
        if !character.is_ascii() && is_control(character) || is_stray_joiner {
            found.push((offset, character));
        }
        previous = character;
    }
    let &(offset, first) = found.first()?;
    let code = format!("U+{:04X}", u32::from(first));
    let text = match found.len() {
        1 => format!("has the invisible or direction-changing character {code}"),
        many => format!("has {}, the first {code}", count(many, "invisible or direction-changing character")),
    };
    Some(Effect::new(Category::HiddenText, Some(&code), text, place_at(offset)))
}
