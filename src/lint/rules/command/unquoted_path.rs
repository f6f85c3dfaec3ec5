use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::rules::overlap::demote_merging_fixes;
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::Nesting;

pub static RULE: Rule = Rule {
    name: "unquoted-path",
    severity: Severity::Warning,
    summary: "A project or plugin path that the shell splits at spaces",
    explanation: "The shell splits an unquoted `$CLAUDE_PROJECT_DIR` or `$CLAUDE_PLUGIN_ROOT` into words. In a folder \
        with a space in its path the script is not found: a shell script is skipped, and `python3` exits 2, which \
        blocks every call. Put the variable in double quotes, or use `args`, where no shell is involved.",
    evidence: "Recorded with Claude Code in a folder named `my project`. Seen in 34 of 177 public repositories.",
    bad: &[hook!("PreToolUse", "Bash", r#""command": "$CLAUDE_PROJECT_DIR/.claude/hooks/guard.sh""#), GUARD_SCRIPT],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for run in context.runs() {
        for &place in &run.facts.unquoted_paths {
            let written = run.facts.written(place);
            let message = "in a folder with a space in its name this path is split into words, and the command fails";
            let finding = run.report(findings, place, message);
            // Inside a double-quoted string, the text differs and more quotes would end that string.
            if written == run.facts.excerpt(place) && run.facts.nesting(place) != Nesting::InProgram {
                let quoted = format!("\"{written}\"");
                finding.help("put it in double quotes");
                // Another variable may hold a path with its arguments, and be meant to be split.
                let end = place.span().end;
                let is_path = written.trim_start_matches(['$', '{']).starts_with("CLAUDE_")
                    || run.facts.excerpt(place.with_span(&(end..end + 1))) == "/";
                if is_path {
                    finding.safe_fix("add quotes", run.replace(place, &quoted));
                } else {
                    finding.unsafe_fix("add quotes", run.replace(place, &quoted));
                }
            } else {
                finding.help("quote it for the inner shell too, as in `bash -c '\"$CLAUDE_PROJECT_DIR\"/check.sh'`");
            }
        }
    }
    demote_merging_fixes(context, findings);
}
