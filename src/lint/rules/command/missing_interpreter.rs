use std::path::Path;

use crate::lint::rules::portability::{Audience, Code, has_version, scan};
use crate::lint::{Context, Findings, Place, Rule, Run, Severity};
use crate::platform::Platform;
use crate::script::{Language, Nesting, Runner};
use crate::text::{Span, file_name, with_slashes};

pub static RULE: Rule = Rule {
    name: "missing-interpreter",
    severity: Severity::Error,
    summary: "An interpreter is named by a path that is gone, or will be after an upgrade",
    explanation: "Installers often write the full path of the running interpreter into a hook, such as \
        `/opt/homebrew/Cellar/node/22.3.0/bin/node`. The next upgrade removes that folder, the hook exits 127, and a \
        guard is skipped without a word. The same goes for a script's `#!` line. Name the program without its folder, \
        or by a link that upgrades keep. While the path is still there, this is advice.",
    evidence: "Recorded with Claude Code, and seen in public bug reports.",
    bad: &[hook!("SessionStart", "", r#""command": "/opt/homebrew/Cellar/node/22.3.0/bin/node --version""#)],
    good: &[hook!("SessionStart", "", r#""command": "node --version""#)],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    scan(context, find_programs, |run, place, program| {
        let environment = &context.config.environment;
        let program = match program.strip_prefix("~/") {
            Some(_) if !Audience::of(run.hook, context).is_this_machine() => return,
            Some(rest) => &with_slashes(&environment.home.join(rest)),
            None => program,
        };
        // One outside the system's folders counts as a script, which other rules look for.
        let is_missing_script = || {
            let mut launches = run.facts.launches.iter().filter(|launch| launch.path == *program);
            launches.any(|launch| launch.is_in_command && !launch.file.as_ref().is_some_and(|file| file.is_file()))
        };
        let Some((message, severity)) = judge(program, run, context).filter(|_| !is_missing_script()) else { return };
        let name = lasting_name(program);
        let finding = run.report(findings, place, message);
        finding.severity(severity).help(format!("write `{name}`, which is looked up on the PATH"));
        if run.facts.nesting(place) == Nesting::None {
            finding.unsafe_fix(format!("write `{name}`"), run.replace(place, name));
        }
    });
    for run in context.runs() {
        for launch in run.facts.launches.iter().filter(|launch| launch.runner == Runner::Direct) {
            let Some((file, line)) = launch.file.as_ref().and_then(|file| Some((file, file.shebang()?))) else {
                continue;
            };
            let program = line.split_whitespace().next().filter(|program| program.starts_with('/'));
            let Some((program, (message, severity))) = program.and_then(|it| Some((it, judge(it, run, context)?)))
            else {
                continue;
            };
            let finding = run.report_at(findings, Place::in_script(file, 0..line.trim_end().len() + 2), message);
            finding.severity(severity).help(format!("write `#!/usr/bin/env {}`", lasting_name(program)));
        }
    }
}

fn find_programs(code: &Code) -> Vec<(Span, String)> {
    let is_code = |line: &&str| !line.starts_with("#!");
    if !code.text.lines().filter(is_code).any(|line| line.contains("bin/")) {
        return Vec::new();
    }
    let calls =
        code.calls(|program| program.starts_with(['/', '~']) && (is_interpreter(program) || has_version(program)));
    calls.into_iter().filter(|call| !call.has_fallback()).map(|call| (call.span, call.program)).collect()
}

fn judge(program: &str, run: &Run, context: &Context) -> Option<(String, Severity)> {
    // Git Bash has a root of its own, which this process does not see.
    if run.facts.probes(program) || context.config.environment.platform == Platform::Windows {
        return None;
    }
    let is_personal = Audience::of(run.hook, context).is_this_machine();
    if !is_personal && !has_version(program) {
        return None;
    }
    if context.fs.exists(Path::new(program)) {
        let folder = program.rsplit_once('/').map_or("", |(folder, _)| folder);
        let message = "this path holds a version, and an upgrade will remove it";
        return has_version(folder).then(|| (message.into(), Severity::Info));
    }
    let consequence = run.consequence_of(127);
    Some(match is_personal {
        true => (format!("{program} does not exist, so {consequence}"), Severity::Error),
        false => {
            (format!("{program} is missing wherever another version is installed, so {consequence}"), Severity::Warning)
        }
    })
}

/// Without a version, so that it holds after an upgrade.
fn lasting_name(program: &str) -> &str {
    let name = file_name(program);
    if name.starts_with("python3.") { "python3" } else { name }
}

fn is_interpreter(program: &str) -> bool {
    let name = lasting_name(program);
    Language::of_interpreter(name).is_some() || matches!(name, "npx" | "uv" | "uvx")
}
