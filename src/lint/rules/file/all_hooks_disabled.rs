use crate::lint::rules::example::CHECK_SETTINGS;
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::settings::State;
use crate::text::count;

pub static RULE: Rule = Rule {
    name: "all-hooks-disabled",
    severity: Severity::Warning,
    summary: "`disableAllHooks` switches off hooks from every file",
    explanation: "It is not limited to the file that sets it: a forgotten one in your local settings switches off the \
        team's guards.",
    evidence: "the `switch/` cases.",
    bad: &[CHECK_SETTINGS, (".claude/settings.local.json", r#"{"disableAllHooks": true}"#)],
    good: &[CHECK_SETTINGS],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    let Some((file, true)) = context.config.switches().disable_all() else { return };
    let Some(setting) = file.document.root.as_ref().and_then(|root| root.member("disableAllHooks")) else { return };
    let switched_off = context.hooks().filter(|hook| matches!(hook.state, State::Disabled(_))).count();
    if switched_off > 0 {
        let finding = findings.add(
            Place::new(file, &setting.span()),
            format!("this switches off {}, whichever file they are in", count(switched_off, "hook")),
        );
        if let Some(scope) = file.source.scope() {
            finding.help(format!(
                "`hookctl enable --all --scope {scope}` undoes it; `hookctl disable ID` switches off just one"
            ));
        }
    }
}
