use super::consequence;
use crate::json::Mistake;
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::settings::Effect;

pub static RULE: Rule = Rule {
    name: "invalid-json",
    severity: Severity::Error,
    summary: "The file is not strict JSON, so Claude Code skips all of it",
    explanation: "One comment, trailing comma or curly quote switches off every hook in the file, and its \
        `permissions.deny` too. Claude Code goes on with the other files. hookctl reads past the mistake, so \
        that it can report the rest as well.",
    evidence: "the `syntax/` cases.",
    bad: &[(
        ".claude/settings.json",
        r#"{"hooks": {"Stop": [
  {"hooks": [{"type": "command", "command": "make check"}]},
]}}"#,
    )],
    good: &[(
        ".claude/settings.json",
        r#"{"hooks": {"Stop": [
  {"hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
    )],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for file in context.files() {
        for error in &file.document.errors {
            let message = format!("this file has {}: {}", error.mistake, consequence(file, Effect::VoidsFile));
            let finding = findings.add(Place::new(file, &error.span), message);
            let repair = error.repair.iter().cloned().collect();
            match error.mistake {
                Mistake::Comment => finding.unsafe_fix("remove the comment", repair),
                Mistake::TrailingComma => finding.safe_fix("remove the comma", repair),
                Mistake::MissingComma => finding.safe_fix("add the comma", repair),
                Mistake::SingleQuotes | Mistake::CurlyQuotes | Mistake::Unquoted => {
                    finding.safe_fix("use plain double quotes", repair)
                }
                Mistake::OddSpace(_) => finding.safe_fix("replace it with plain spacing", repair),
                Mistake::BadEscape => finding.unsafe_fix("double the backslashes", repair),
                Mistake::InnerQuote | Mistake::RawControl => finding.unsafe_fix("escape it", repair),
                Mistake::SecondDocument => finding.safe_fix("join the two objects", repair),
                Mistake::Expected(_) => finding.safe_fix("write it as JSON does", repair),
                Mistake::Encoding(_) => finding.help("save the file as UTF-8"),
                Mistake::TooDeep | Mistake::Yaml(_) => finding,
            };
        }
    }
}
