use super::rewriter::rename_key;
use super::{Intent, consequence};
use crate::claude::{Event, Version};
use crate::lint::rules::example::CHECK_SETTINGS;
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::settings::{Effect, FaultKind};
use crate::text::{closest, same_but_for_case};

pub static RULE: Rule = Rule {
    name: "unknown-event",
    severity: Severity::Error,
    summary: "Claude Code has no such event",
    explanation: "Hooks under an unknown event never run. A name that resembles no known event could come from a \
        Claude Code that is newer than hookctl, so it is only noted.",
    evidence: "`shape/unknown-event`.",
    bad: &[(
        ".claude/settings.json",
        r#"{"hooks": {"PreToolCall": [
  {"matcher": "Bash", "hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
    )],
    good: &[CHECK_SETTINGS],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for (file, fault) in context.faults() {
        let FaultKind::UnknownEvent(name) = &fault.kind else { continue };
        if same_but_for_case(name, Event::names()).is_some() {
            continue;
        }
        let place = Place::new(file, &fault.span);
        let effect = if fault.effect == Effect::VoidsFile {
            consequence(file, fault.effect)
        } else {
            "these hooks never run".into()
        };
        let message = format!("`{name}` is not an event: {effect}");
        let could_be_new =
            name.starts_with(|c: char| c.is_ascii_uppercase()) && name.chars().all(|c| c.is_ascii_alphanumeric());
        match Event::resembling(name) {
            Some(event) if closest(name, [event.name]).is_some() => {
                let rename = rename_key(file, &fault.span, event.name);
                let title = format!("write `{}`", event.name);
                Intent::of_spelling(name, event.name).offer(findings.add(place, message), title, rename)
            }
            Some(event) => findings.add(place, message).help(format!("use `{}`", event.name)),
            None if fault.effect == Effect::VoidsFile => findings.add(place, message),
            None if could_be_new && !Event::is_patterned_on_one(name) => findings
                .add(
                    place,
                    format!(
                        "`{name}` is not an event of Claude Code {}: unless it is newer, these hooks never run",
                        Version::MEASURED
                    ),
                )
                .severity(Severity::Info),
            None => {
                findings.add(place, message).severity(Severity::Warning).help("`hookctl run --help` lists the events")
            }
        };
    }
}
