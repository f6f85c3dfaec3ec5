use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::settings::Source;

pub static RULE: Rule = Rule {
    name: "local-settings-tracked",
    severity: Severity::Warning,
    summary: "settings.local.json is tracked by git",
    explanation: "The local file is meant for one person and takes precedence over the shared one. Once it is \
        committed, everybody runs its hooks and reads its secrets. Without hooks or `env` in it this is only \
        noted.",
    evidence: "Claude Code's documentation; it keeps the file out of git when it creates it.",
    bad: &[(
        ".claude/settings.local.json (committed)",
        r#"{"hooks": {"PreToolUse": [
  {"matcher": "Bash", "hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
    )],
    good: &[(
        ".claude/settings.json (committed)",
        r#"{"hooks": {"PreToolUse": [
  {"matcher": "Bash", "hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
    )],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for file in context.files().filter(|file| file.source == Source::Local) {
        let Some(root) = &file.document.root else { continue };
        if context.repository(&file.path).is_some_and(|repository| repository.is_tracked(&file.path)) {
            let telling = ["hooks", "env", "disableAllHooks"].iter().find_map(|key| root.member(key));
            let span = telling.map_or(root.span.start..root.span.start + 1, |member| member.key_span.clone());
            findings
                .add(
                    Place::new(file, &span),
                    "this personal file is tracked by git, so everybody who clones the repository gets it",
                )
                .severity(if telling.is_some() { Severity::Warning } else { Severity::Info })
                .help("run `git rm --cached` on it and ignore it; shared hooks belong in settings.json");
        }
    }
}
