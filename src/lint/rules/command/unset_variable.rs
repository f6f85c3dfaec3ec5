use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{EffectKind, Facts, Taint, variables};
use rustc_hash::FxHashSet;

pub static RULE: Rule = Rule {
    name: "unset-variable",
    severity: Severity::Warning,
    summary: "The event is read from a variable that Claude Code never sets",
    explanation: "The event arrives as JSON on stdin and nowhere else. No variable holds the tool's name, its input, a \
        file's path or the prompt, so a guard that looks at `$CLAUDE_TOOL_INPUT` never finds anything and a formatter \
        gets no file. A variable that the hook or the `env` setting assigns is not reported, nor is one that only \
        backs up what is read from stdin.",
    evidence: "Recorded with Claude Code. Seen in 13 of 177 public repositories, with input from arguments.",
    bad: &[hook!("PostToolUse", "Edit|Write", r#""command": "prettier --write \"$CLAUDE_FILE_PATHS\"""#)],
    good: &[hook!("PostToolUse", "Edit|Write", r#""command": "prettier --write \"$(jq -r .tool_input.file_path)\"""#)],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for run in context.runs() {
        let mut seen = FxHashSet::default();
        for variable in run.facts.effects_of(EffectKind::ReadsVariable).filter(|it| !it.taint.has(Taint::GUESSED)) {
            let Some(name) = variable.target.as_deref().filter(|name| seen.insert(*name)) else { continue };
            let Some(field) = variables::field_meant_by(name) else { continue };
            if is_also_read(field, &run.facts) || context.sets_variable(name) {
                continue;
            }
            let help = match field {
                "" => "read the event from stdin".into(),
                "cwd" => "use `CLAUDE_PROJECT_DIR`".into(),
                _ if run.facts.is_powershell(variable.place) => {
                    format!("read `{field}` from `[Console]::In.ReadToEnd() | ConvertFrom-Json`")
                }
                _ => format!("read `{field}` from the JSON on stdin, as in `jq -r .{field}`"),
            };
            let message = format!("Claude Code never sets `{name}`, so it is always empty");
            run.report(findings, variable.place, message).help(help);
        }
    }
}

/// Whether the hook gets the same from stdin, which makes the variable a fallback.
fn is_also_read(field: &str, facts: &Facts) -> bool {
    let name = field.rsplit('.').next().unwrap_or_default();
    facts.reads_event && (name.is_empty() || facts.reads_field(name) || facts.reads_whole_event || facts.is_partial())
}
