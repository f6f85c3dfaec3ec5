use crate::lint::rules::portability::{Audience, is_powershell_in_sh};
use crate::lint::{Context, Findings, Rule, Severity};
use crate::platform::Platform;
use crate::script::Origin;
use crate::shell::InDash;

pub static RULE: Rule = Rule {
    name: "bash-syntax-in-sh",
    severity: Severity::Warning,
    summary: "Bash syntax in code that `sh` runs",
    explanation: "Claude Code gives a command to `/bin/sh`, even with `\"shell\": \"bash\"`. On Debian and Ubuntu that \
        is dash: `[[` is an unknown command, so the test is always false, and `<<<` or an array is a syntax error, \
        which exits 2 and blocks. The same goes for a script that is run by `sh` or starts with `#!/bin/sh`. Use POSIX \
        syntax, or run the code with `bash`. On macOS and Windows `sh` is bash, so for a hook that runs only there \
        this is advice.",
    evidence: "Recorded with Claude Code on Debian.",
    bad: &[hook!(
        "PostToolUse",
        "Write",
        r#""command": "[[ $(jq -r .tool_input.file_path) == *.rs ]] && cargo fmt; exit 0""#
    )],
    good: &[hook!(
        "PostToolUse",
        "Write",
        r#""command": "case $(jq -r .tool_input.file_path) in *.rs) cargo fmt;; esac""#
    )],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for run in context.runs() {
        if run.facts.bashisms.is_empty() || run.facts.mentions("BASH_VERSION") || is_powershell_in_sh(run) {
            continue;
        }
        let audience = Audience::of(run.hook, context);
        for worst in &run.facts.bashisms {
            let effect = match worst.in_dash {
                InDash::Aborts => match run.hook.event.filter(|event| event.can_block()) {
                    Some(event) => format!("stops with exit 2, which {}", event.exit_2_effect()),
                    None => "stops with an error".into(),
                },
                InDash::Fails => "fails this command and goes on, so the hook misses what it is for".into(),
                InDash::Differs => "runs the command in the background and takes it for a success".into(),
            };
            let help = match run.facts.locate(worst.place).origin {
                Origin::File(_) => "start the script with `#!/usr/bin/env bash`, and do not run it with `sh`",
                _ => "use POSIX syntax, or run the code with `bash -c` or from a bash script",
            };
            let message =
                format!("`{}` needs bash, but `sh` runs this, and on Debian and Ubuntu that {effect}", worst.syntax);
            // Elsewhere `sh` is bash, though on macOS one that refuses `<(...)` under that name.
            let fails_on_macos = worst.syntax == "<(...)" && audience.includes(Platform::Macos);
            let is_met = audience.includes(Platform::Linux) || fails_on_macos;
            run.report(findings, worst.place, message).help(help).severity(if is_met {
                Severity::Warning
            } else {
                Severity::Info
            });
        }
    }
}
