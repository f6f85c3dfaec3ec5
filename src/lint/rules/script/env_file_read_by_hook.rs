use crate::lint::{Context, Findings, Rule, Run, Severity};
use crate::script::{EffectKind, Facts, Taint};

pub static RULE: Rule = Rule {
    name: "env-file-read-by-hook",
    severity: Severity::Warning,
    summary: "A hook reads a variable that another writes to `CLAUDE_ENV_FILE`",
    explanation: "What a hook writes to `CLAUDE_ENV_FILE` reaches the commands of the Bash tool, and no later hook. \
        There the variable is unset, so a guard that it is to switch on stays off. Put the variable in the `env` \
        setting, or hand the value over in a file of your own.",
    evidence: "Recorded with Claude Code.",
    bad: &[(
        ".claude/settings.json",
        r#"{"hooks": {
  "SessionStart": [{"hooks": [{"type": "command", "command": "echo 'export LOG=/tmp/log' >> \"$CLAUDE_ENV_FILE\""}]}],
  "Stop": [{"hooks": [{"type": "command", "command": "date >> \"$LOG\""}]}]
}}"#,
    )],
    good: &[(
        ".claude/settings.json",
        r#"{"env": {"LOG": "/tmp/log"}, "hooks": {
  "Stop": [{"hooks": [{"type": "command", "command": "date >> \"$LOG\""}]}]
}}"#,
    )],
    check,
};

const ENV_FILE: &str = "CLAUDE_ENV_FILE";

fn check(context: &Context, findings: &mut Findings) {
    let writers =
        context.script_runs_with_event().filter(|(run, event)| event.has_env_file && run.facts.mentions(ENV_FILE));
    for (writer, _) in writers.take(8) {
        let names = written_names(&writer.facts);
        for reader in context.script_runs() {
            for read in reader.facts.effects_of(EffectKind::ReadsVariable) {
                let Some(name) = read.target.as_deref().filter(|name| names.contains(name)) else { continue };
                // A file that the hook has sourced may set it.
                if read.taint.has(Taint::GUESSED) || reads(writer, name) || context.sets_variable(name) {
                    continue;
                }
                let message =
                    format!("`{name}` is unset here: what is written to `{ENV_FILE}` reaches only the Bash tool");
                reader
                    .report(findings, read.place, message)
                    .related(writer.command_place(), "this hook writes it")
                    .help("put it in the `env` setting, or hand it over in a file");
                break;
            }
        }
    }
}

/// A hook that reads a variable before it writes it, as with `PATH`, expects it to be set already.
fn reads(run: &Run, name: &str) -> bool {
    run.facts.effects_of(EffectKind::ReadsVariable).any(|read| read.target.as_deref() == Some(name))
}

/// The names after `export` in the text that the hook writes, as opposed to the code that it runs.
fn written_names(facts: &Facts) -> Vec<&str> {
    let mut names = Vec::new();
    for line in facts.lines_with("export ") {
        for (name, _) in line.split("export ").skip(1).filter_map(|rest| rest.split_once('=')) {
            let is_run = line.trim_start().starts_with("export ") && facts.exported.contains(name);
            if !is_run && !name.ends_with("PATH") {
                names.push(name);
            }
        }
    }
    // As in `echo "NAME=value" >> "$CLAUDE_ENV_FILE"`.
    for line in facts.lines_with(ENV_FILE) {
        let assignment =
            line.split_once("echo ").and_then(|(_, text)| text.trim_start_matches(['"', '\'']).split_once('='));
        names.extend(assignment.map(|(name, _)| name).filter(|name| !name.ends_with("PATH")));
    }
    names
}
