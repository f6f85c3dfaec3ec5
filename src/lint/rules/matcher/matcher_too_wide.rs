use super::{Subject, pattern, subjects};
use crate::claude::Matcher;
use crate::lint::{Context, Findings, Place, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "matcher-too-wide",
    severity: Severity::Warning,
    summary: "A matcher matches far more than it names",
    explanation: "In a regular expression `||`, or a `|` at either end, adds an empty alternative, which matches every \
        value. `[Edit|Write]` is a set of letters, and matches any name that has one of them.",
    evidence: "`matcher/on-Bash` shows that matchers are unanchored JavaScript regular expressions.",
    bad: &[(
        ".claude/settings.json",
        r#"{"hooks": {"PostToolUse": [
  {"matcher": "Edit.* || Write", "hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
    )],
    good: &[(
        ".claude/settings.json",
        r#"{"hooks": {"PostToolUse": [
  {"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "make check"}]}
]}}"#,
    )],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for Subject { hook, event, node, text, matcher, .. } in
        subjects(context).filter(|subject| matches!(subject.matcher, Matcher::Pattern(_)))
    {
        let empty = pattern::alternatives(text)
            .into_iter()
            .find(|part| part.is_empty())
            .filter(|_| !pattern::is_catch_all(text));
        let letters = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let names_a_value = |letters: &str| {
            letters.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| event.matcher_values().contains(&word))
        };
        if let Some(empty) = empty {
            let bars = empty.start.saturating_sub(1)..text.ceil_char_boundary(empty.end + 1);
            findings
                .about(
                    hook,
                    Place::in_string(&hook.file, node, bars),
                    "this hook runs on everything: the empty alternative here always matches",
                )
                .help("write names with one `|` between them; conditions go in the handler's `if`");
        } else if letters.is_some_and(names_a_value) {
            let message = format!(
                "brackets make a set of letters, so this matches {} of the known values",
                matcher.known_matches(event).count()
            );
            findings
                .about(hook, Place::new(&hook.file, &node.span), message)
                .help("leave out the brackets, and put `|` between the names");
        }
    }
}
