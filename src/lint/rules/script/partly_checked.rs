use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{Facts, Gap, GapReason};

pub static RULE: Rule = Rule {
    name: "partly-checked",
    severity: Severity::Info,
    summary: "Some of a hook's code could not be followed",
    explanation: "hookctl reads a hook's code without running it. It stops at a binary, a minified bundle, another \
        language, code that is made at run time, and at its own limits. What it saw up to there is checked, but the \
        hook may have faults that it cannot see. Try the hook with `hookctl run`, and keep the case for `hookctl test`.",
    evidence: "A limit of hookctl, and no fault of the hook.",
    bad: &[
        hook!("PreToolUse", "Bash", r#""command": "ruby \"$CLAUDE_PROJECT_DIR\"/guard.rb""#),
        ("guard.rb", "exit 0\n"),
    ],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for run in context.runs() {
        // The first gap is enough to say it: later ones often follow from that one.
        let Some(gap) = run.facts.gaps.iter().find(|gap| is_news(gap, &run.facts)) else { continue };
        run.report(findings, gap.place, format!("this hook was only partly checked: {gap}"))
            .help("try it with `hookctl run`");
    }
}

/// A missing script and a syntax error have rules of their own.
fn is_news(gap: &Gap, facts: &Facts) -> bool {
    match gap.reason {
        GapReason::Missing => false,
        GapReason::Unparsed => facts.syntax_errors.is_empty(),
        reason => reason.may_decide(),
    }
}
