use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::script::Runner;
use crate::text::Splice;
use rustc_hash::FxHashSet;

pub static RULE: Rule = Rule {
    name: "crlf-script",
    severity: Severity::Error,
    summary: "A script has Windows line ends",
    explanation: "The carriage return becomes part of the `#!` line, so the interpreter is not found and a guard is \
        skipped. A shell that is named in the command takes it for part of each line's last word. Convert the script \
        to LF, and keep it so with `*.sh text eol=lf` in .gitattributes.",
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
            let message = match spoils_shebang {
                true => format!("with CRLF line ends the interpreter is not found, so {}", run.consequence_of(127)),
                false => "the shell reads each CRLF's carriage return as part of a word, so the script fails".into(),
            };
            let line = crate::text::line_start(code, first.span.start)..first.span.start;
            findings
                .about(run.hook, Place::in_script(file, line), message)
                .help("convert it to LF, and add `*.sh text eol=lf` to .gitattributes")
                .safe_fix("convert to LF", returns);
        }
    }
}
