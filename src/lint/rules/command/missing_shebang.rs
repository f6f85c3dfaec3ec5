use crate::lint::rules::portability::is_bare_powershell_script;
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{Language, Runner};

pub static RULE: Rule = Rule {
    name: "missing-shebang",
    severity: Severity::Error,
    summary: "A script that is run by its path does not say what runs it",
    explanation: "Without a `#!` line at its very start, a script is handed to `sh`, whatever its language. Python and \
        JavaScript then fail, mostly with a syntax error, which exits 2 and blocks. With `args` there is no shell to \
        fall back on, so even a shell script fails to start.",
    evidence: "Recorded with Claude Code: a script without `#!` works in shell form and fails in exec form.",
    bad: &[
        hook!("PostToolUse", "Bash", r#""command": "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/log.py""#),
        (".claude/hooks/log.py", "import sys\n"),
    ],
    good: &[
        hook!("PostToolUse", "Bash", r#""command": "python3 \"$CLAUDE_PROJECT_DIR\"/.claude/hooks/log.py""#),
        (".claude/hooks/log.py", "import sys\n"),
    ],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for run in context.runs() {
        for launch in run.facts.launches.iter().filter(|launch| launch.runner == Runner::Direct) {
            let Some(file) = &launch.file else { continue };
            if file.is_batch() || is_bare_powershell_script(launch, run) || run.hook.handler.uses_powershell() {
                continue;
            }
            let Some(text) = file.text().filter(|text| file.shebang().is_none() || text.bom_len() > 0) else {
                continue;
            };
            let is_shell = Language::of_extension(&launch.path).is_none_or(Language::is_shell);
            let effect = match (run.is_exec_form(), is_shell) {
                (true, _) => "it cannot be started without a shell",
                (false, false) => "`sh` tries to run it and fails",
                (false, true) => continue,
            };
            let help = if text.bom_len() > 0 {
                "save it without a byte order mark"
            } else {
                "start it with a line such as `#!/usr/bin/env python3`, or name the interpreter"
            };
            run.report(findings, launch.place, format!("this script does not start with `#!`, so {effect}")).help(help);
        }
    }
}
