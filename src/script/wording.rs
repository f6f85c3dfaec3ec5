//! What a message sounds like. This only ever supports what the conditions around the message say.

/// The words of a message, in lower case.
#[derive(Debug)]
pub struct Wording {
    text: String,
    /// Which bytes occur in it. That rules out most phrases without a search.
    has_byte: [bool; 256],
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
        let mut has_byte = [false; 256];
        text.bytes().for_each(|byte| has_byte[usize::from(byte)] = true);
        Self { text, has_byte }
    }

    fn has(&self, phrases: &[&str]) -> bool {
        let is_possible = |phrase: &str| phrase.bytes().all(|byte| self.has_byte[usize::from(byte)]);
        let is_there = |phrase: &str| memchr::memmem::find(self.text.as_bytes(), phrase.as_bytes()).is_some();
        phrases.iter().any(|phrase| is_possible(phrase) && is_there(phrase))
    }

    /// "Blocked", "not allowed".
    pub fn refuses(&self) -> bool {
        self.has(REFUSAL) && !self.disclaims_blocking()
    }

    pub fn disclaims_blocking(&self) -> bool {
        self.has(&[
            "non-blocking",
            "nonblocking",
            "not blocking",
            "not block",
            "unblock",
            "continuing",
            "proceeding",
            "anyway",
        ])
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

    /// "Checking...", "Done".
    pub fn reports_progress(&self) -> bool {
        let is_word = |phrase: &str| self.text.split(|c: char| !c.is_alphanumeric()).any(|word| word == phrase);
        PROGRESS.iter().any(|phrase| if phrase.len() == 2 { is_word(phrase) } else { self.has(&[phrase]) })
    }
}
