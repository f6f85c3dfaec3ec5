//! What a message sounds like. This only ever supports what the conditions around the message say.

/// The words of a message, in lower case.
#[derive(Debug)]
pub struct Wording {
    text: String,
}

const REFUSAL: &[&str] = &[
    "block",
    "deny",
    "denied",
    "refus",
    "reject",
    "forbid",
    "prohibit",
    "disallow",
    "not allowed",
    "not permitted",
    "protected",
    "dangerous",
    "destructive",
    "violat",
    "aborting",
    "prevent",
    "⛔",
    "🚫",
    "🛑",
    "禁止",
    "阻止",
    "拦截",
    "拒绝",
    "拒否",
    "ブロック",
    "차단",
    "금지",
    "bloque",
    "bloqué",
    "prohibid",
    "verboten",
    "verweigert",
    "interdit",
    "запрещ",
    "заблок",
];

const DEMAND: &[&str] = &[
    "must",
    "do not",
    "don't",
    "never",
    "cannot",
    "can't",
    "instead",
    " first",
    "before ",
    "please",
    "should",
    "need to",
    "needs ",
    "fix ",
    "forget",
    "remember",
    "make sure",
    "avoid",
];

const CAUTION: &[&str] = &[
    "warn",
    "⚠",
    "caution",
    "careful",
    "remind",
    "consider",
    "note:",
    "notice",
    "tip:",
    "hint",
    "suggest",
    "recommend",
    "advis",
    "heads up",
    "attention",
    "警告",
    "注意",
    "경고",
    "주의",
    "advertencia",
    "achtung",
];

const TROUBLE: &[&str] = &[
    "not found",
    "not installed",
    "no such",
    "is required",
    "are required",
    "requires ",
    "not set",
    "unavailable",
    "not available",
    "usage:",
    "invalid json",
    "invalid input",
    "malformed",
    "pars",
    "unexpected",
    "unsupported",
    "unknown",
    "could not",
    "couldn't",
    "unable to",
    "failed to",
    "cannot find",
    "does not exist",
    "no input",
    "internal error",
    "timed out",
    "misconfigur",
    "expected ",
];

const PROGRESS: &[&str] = &[
    "...", "…", "debug", "trace", "checking", "running", "formatt", "skip", "passed", "success", "complete", "done",
    "✅", "✓", "✔", "allowed", "allowing", "approved", "logged", "saved", "ok",
];

impl Wording {
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let text = texts.into_iter().flat_map(|text| [text, " "]).collect::<String>().to_lowercase();
        // Escapes that the shell prints are still written out here, and would run into the next word.
        let text = text.replace("\\n", " ").replace("\\t", " ");
        Self { text }
    }

    /// A phrase in Latin letters counts only at the start of a word: "sparse" says nothing of parsing.
    fn has(&self, phrases: &[&str]) -> bool {
        phrases.iter().filter(|phrase| self.text.contains(*phrase)).any(|phrase| {
            let mut starts = self.text.match_indices(phrase).map(|(start, _)| start);
            starts.any(|start| !phrase.starts_with(is_letter) || is_between_words(&self.text[..start]))
        })
    }

    /// "Blocked", "not allowed".
    pub fn refuses(&self) -> bool {
        self.has(REFUSAL) && !self.disclaims_blocking()
    }

    /// "This does not block".
    pub fn disclaims_blocking(&self) -> bool {
        self.has(&["non-blocking", "nonblocking", "not blocking", "not block", "continuing", "proceeding"])
    }

    /// "Run the tests first".
    pub fn demands(&self) -> bool {
        self.has(DEMAND)
    }

    /// "Warning: ...".
    pub fn cautions(&self) -> bool {
        self.has(CAUTION)
    }

    /// "jq is not installed".
    pub fn reports_trouble(&self) -> bool {
        self.has(TROUBLE)
    }

    /// "Checking...", "Done", but not "Not allowed".
    pub fn reports_progress(&self) -> bool {
        let is_word = |phrase: &str| self.text.split(|c: char| !c.is_alphanumeric()).any(|word| word == phrase);
        !self.refuses()
            && PROGRESS.iter().any(|phrase| if phrase.len() == 2 { is_word(phrase) } else { self.has(&[phrase]) })
    }
}

fn is_letter(character: char) -> bool {
    character.is_ascii_alphabetic()
}

/// Whether a word can start after `before`. The `m` that ends a colour code is no letter.
fn is_between_words(before: &str) -> bool {
    let is_after_colour = before.strip_suffix('m').is_some_and(|code| code.ends_with(|c: char| c.is_ascii_digit()));
    is_after_colour || !before.ends_with(is_letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_inside_a_word_does_not_count() {
        assert!(Wording::of(["Parse error"]).reports_trouble());
        assert!(!Wording::of(["a sparse checkout"]).reports_trouble());
        assert!(!Wording::of(["ask to unblock it"]).refuses());
        for refusal in ["Blocked. Ask to unblock it", "Denied anyway", r"\033[31mBLOCKED", r"Stop\nblocked", "已禁止"]
        {
            assert!(Wording::of([refusal]).refuses(), "{refusal}");
        }
    }
}
