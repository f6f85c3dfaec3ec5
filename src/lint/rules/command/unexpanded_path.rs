use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::rules::overlap::demote_merging_fixes;
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::Nesting;

pub static RULE: Rule = Rule {
    name: "unexpanded-path",
    severity: Severity::Error,
    summary: "A path variable that the shell leaves as it is",
    explanation: "In single quotes, or after a backslash, `$CLAUDE_PROJECT_DIR` is plain text, and so is a `~` in any \
        quotes. The shell looks for a file of that very name and the hook never runs. Use double quotes around the \
        variable, and `$HOME` for the `~`.",
    evidence: "Recorded with Claude Code: the guard is skipped.",
    bad: &[hook!("PreToolUse", "Bash", r#""command": "'$CLAUDE_PROJECT_DIR/.claude/hooks/guard.sh'""#), GUARD_SCRIPT],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for run in context.runs().iter().filter(|run| !run.is_exec_form()) {
        for &place in &run.facts.unexpanded_paths {
            let (facts, span) = (&run.facts, place.span());
            let path = facts.excerpt(place);
            let finding = run.report(
                findings,
                place,
                format!("the shell takes this path literally and finds no such file, so {}", run.consequence_of(127)),
            );
            finding.help("put a variable in double quotes with no backslash before it, and write `$HOME` for `~`");
            let with_quotes = place.with_span(&(span.start.saturating_sub(1)..span.end + 1));
            let is_quoted =
                ['\'', '"'].iter().any(|&quote| facts.excerpt(with_quotes) == format!("{quote}{path}{quote}"));
            // A later `$` may be part of a name.
            let has_one_variable = path.rfind('$').is_none_or(|at| at == 0);
            if is_quoted
                && has_one_variable
                && facts.nesting(place) == Nesting::None
                && !path.contains(['"', '\'', '`', '\\'])
            {
                let path = path.strip_prefix('~').map_or(path.to_owned(), |rest| format!("$HOME{rest}"));
                finding.safe_fix("let the shell expand it", run.replace(with_quotes, &format!("\"{path}\"")));
            }
        }
    }
    demote_merging_fixes(context, findings);
}
