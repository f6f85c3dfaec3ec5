use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::settings::FileState;

pub static RULE: Rule = Rule {
    name: "unreadable-file",
    severity: Severity::Error,
    summary: "A settings file exists but cannot be read",
    explanation: "It is a folder, a device, not readable by you, or larger than hookctl's limit. Whatever hooks it \
        holds are not checked.",
    evidence: "`managed/unreadable` and `syntax/utf16le-without-bom-folder-dangling-link`.",
    bad: &[(".claude/settings.json/settings.json", "{}")],
    good: &[(".claude/settings.json", "{}")],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for file in context.files() {
        if let FileState::Unreadable(reason) = &file.state {
            findings.add(Place::new(file, &(0..0)), reason);
        }
    }
}
