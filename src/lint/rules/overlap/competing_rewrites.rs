use crate::lint::Place;
use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::Facts;
use crate::settings::{Hook, State};

pub static RULE: Rule = Rule {
    name: "competing-rewrites",
    severity: Severity::Warning,
    summary: "Several hooks rewrite the same tool input",
    explanation: "Matching hooks run in parallel on the original input, and `updatedInput` replaces all of it. When \
        two hooks print one, the hook that finishes last wins and the other's change is lost. Make both changes in one \
        hook.",
    evidence: "Recorded with Claude Code.",
    bad: &[
        hook!("PreToolUse", "Bash", r#""command": "sh \"$CLAUDE_PROJECT_DIR\"/set.sh '{timeout: 9000}'""#),
        (
            ".claude/settings.local.json",
            hook!("PreToolUse", "Bash", r#""command": "sh \"$CLAUDE_PROJECT_DIR\"/set.sh '{description: .cwd}'""#).1,
        ),
        SETTER,
    ],
    good: &[
        hook!(
            "PreToolUse",
            "Bash",
            r#""command": "sh \"$CLAUDE_PROJECT_DIR\"/set.sh '{timeout: 9000, description: .cwd}'""#
        ),
        SETTER,
    ],
    check,
};

const SETTER: (&str, &str) =
    ("set.sh", r#"jq "{hookSpecificOutput: {hookEventName: .hook_event_name, updatedInput: (.tool_input + $1)}}""#);

fn check(context: &Context, findings: &mut Findings) {
    let rewriters = || {
        context
            .runs_with_event()
            .filter(|(run, event)| event.is_guard && run.hook.state == State::Active && rewrites(&run.facts).is_some())
    };
    if rewriters().nth(1).is_none() {
        return;
    }
    let can_compete = |a: &Hook, b: &Hook| {
        a.handler.action() != b.handler.action()
            && a.handler.condition().zip(b.handler.condition()).is_none_or(|(a, b)| a == b)
    };
    // Hooks that each pick out certain calls may never pick the same one.
    let rewrites_all = rewriters().any(|(run, _)| rewrites(&run.facts) == Some(Scope::Every));
    for (first, second, _) in
        super::overlapping(rewriters().map(|(run, event)| ((), run.hook, event)), context, can_compete)
    {
        findings
            .about(
                second,
                Place::new(&second.file, &second.span()),
                "when both hooks rewrite a call, the slower one wins and the other's change is lost",
            )
            .related(Place::new(&first.file, &first.span()), "this hook prints `updatedInput` too")
            .help("make both changes in one hook")
            .severity(if rewrites_all { Severity::Warning } else { Severity::Info });
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    Selected,
    Every,
}

/// Which of the calls that it matches the hook rewrites, if any.
fn rewrites(facts: &Facts) -> Option<Scope> {
    let outputs = facts.writes.iter().filter_map(|write| write.output());
    let inputs = outputs.flat_map(|json| json.find(&["hookSpecificOutput", "updatedInput"]));
    let scope = |is_selected| if is_selected { Scope::Selected } else { Scope::Every };
    let mut widest = inputs.map(|input| scope(input.cause.is_selected)).max();
    // Output that could not be read, as from an elaborate jq filter, still shows the key in its code.
    for write in facts.writes.iter().filter(|write| write.may_be_output()) {
        let code = facts.excerpt(write.place);
        if code.contains("updatedInput") {
            let has_condition = code.contains("select(") || code.contains(" then");
            widest = widest.max(Some(scope(write.cause.is_selected || has_condition)));
        }
    }
    widest
}
