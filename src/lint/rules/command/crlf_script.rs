use std::path::Path;

use rustc_hash::FxHashSet;

use crate::git::LineEnds;
use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::rules::portability::Audience;
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::platform::Platform;
use crate::script::Runner;
use crate::text::Splice;

pub static RULE: Rule = Rule {
    name: "crlf-script",
    severity: Severity::Error,
    summary: "A script has Windows line ends",
    explanation: "The carriage return becomes part of the `#!` line, so the interpreter is not found and a guard is \
        skipped. A shell that is named in the command takes it for part of each line's last word. Convert the script \
        to LF, and keep it so with `*.sh text eol=lf` in .gitattributes. On Windows, where git converts a script \
        that is committed with LF, this is advice.",
    evidence: "Recorded with Claude Code.",
    bad: &[GUARD_HOOK, (".claude/hooks/guard.sh", "#!/bin/sh\r\nexit 0\r\n")],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    let mut seen = FxHashSet::default();
    for run in context.runs() {
        for launch in &run.facts.launches {
            let Some((file, code)) = launch.file.as_ref().and_then(|file| Some((file, file.code()?))) else { continue };
            let spoils_shebang = launch.runner == Runner::Direct && file.shebang().is_some_and(|it| it.ends_with('\r'));
            let is_harmed = spoils_shebang || launch.language.is_shell() && code.contains('\r');
            if !is_harmed || !seen.insert(&file.path) {
                continue;
            }
            let returns: Vec<_> = code.match_indices("\r\n").map(|(at, _)| Splice::delete(at..at + 1)).collect();
            let Some(first) = returns.first() else { continue };
            // Windows gives such a file to cmd.exe, which may need the CRLF.
            let is_for_cmd = file.has_batch_extension();
            let audience = Audience::of(run.hook, context);
            if is_for_cmd && audience.is_windows_alone() {
                continue;
            }
            let line = crate::text::line_start(code, first.span.start)..first.span.start;
            let place = Place::in_script(file, line);
            let effect = match spoils_shebang {
                true => format!("with CRLF line ends the interpreter is not found, so {}", run.consequence_of(127)),
                false => "the shell reads each CRLF's carriage return as part of a word, so the script fails".into(),
            };
            if is_for_cmd || !is_from_checkout(&file.path, context) {
                let finding = findings.about(run.hook, place, effect);
                finding.help("convert it to LF, and add `*.sh text eol=lf` to .gitattributes");
                if is_for_cmd {
                    finding.unsafe_fix("convert to LF", returns);
                } else {
                    finding.safe_fix("convert to LF", returns);
                }
                continue;
            }
            let help = "add `*.sh text eol=lf` to .gitattributes, and check the file out again";
            let is_for_windows =
                context.config.environment.platform == Platform::Windows || audience.is_windows_alone();
            if is_for_windows {
                let message =
                    "git has this script with LF and checked it out with CRLF, which fails under WSL or in a container";
                findings.about(run.hook, place, message).severity(Severity::Info).help(help);
            } else {
                let message = format!("git has this script with LF but checked it out with CRLF: {effect}");
                findings
                    .about(run.hook, place, message)
                    .severity(Severity::Warning)
                    .help(help)
                    .safe_fix("convert to LF", returns);
            }
        }
    }
}

/// Whether the commit has LF, and only this checkout's settings put the carriage returns in.
fn is_from_checkout(script: &Path, context: &Context) -> bool {
    let Some(git) = context.repository(script) else { return false };
    let is_stored_with_lf = git.staged_text(script).is_some_and(|text| !text.as_str().contains("\r\n"));
    is_stored_with_lf
        && match git.attributes(script).line_ends {
            LineEnds::Crlf | LineEnds::Untouched | LineEnds::Lf => false,
            LineEnds::Native => true,
            LineEnds::Unspecified => context.config.environment.platform == Platform::Windows || git.converts_to_crlf(),
        }
}
