use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::settings::Hook;

pub static RULE: Rule = Rule {
    name: "secret-in-header",
    severity: Severity::Warning,
    summary: "A secret is written out in a header",
    explanation: "Settings and plugins get committed and shared, and the token with them. Write `$NAME` in the header, \
        list the name in `allowedEnvVars`, and set the variable in your environment. In your own user or local \
        settings this is only advice.",
    evidence: "Header variables are recorded with Claude Code.",
    bad: &[(
        ".claude/settings.json",
        r#"{"hooks": {"Stop": [{"hooks": [{
  "type": "http",
  "url": "https://example.com/done",
  "headers": {"Authorization": "Bearer 0123456789abcdef"}
}]}]}}
"#,
    )],
    good: &[(
        ".claude/settings.json",
        r#"{"hooks": {"Stop": [{"hooks": [{
  "type": "http",
  "url": "https://example.com/done",
  "headers": {"Authorization": "Bearer $TEAM_TOKEN"},
  "allowedEnvVars": ["TEAM_TOKEN"]
}]}]}}
"#,
    )],
    check,
};

const SECRET_NAMES: [&str; 7] = ["authorization", "token", "secret", "api-key", "apikey", "password", "cookie"];

fn check(context: &Context, findings: &mut Findings) {
    for hook in context.hooks() {
        for header in hook.handler.get("headers").into_iter().flat_map(|headers| headers.members()) {
            let name = header.key.to_ascii_lowercase().replace('_', "-");
            let value = header.node.as_str().and_then(|value| value.split_whitespace().next_back());
            if SECRET_NAMES.iter().any(|secret| name.contains(secret)) && value.is_some_and(is_literal_secret) {
                let help = "write `$NAME` here, and list the name in `allowedEnvVars`";
                report(hook, Place::new(&hook.file, &header.node.span), help, findings);
            }
        }
    }
    for run in context.script_runs() {
        for (node, text) in run.strings() {
            for start in text.match_indices("Bearer ").map(|(at, scheme)| at + scheme.len()) {
                let token = text[start..].split(['"', '\'', ' ', '\\']).next().unwrap_or_default();
                if is_literal_secret(token) && looks_generated(token) {
                    let place = Place::in_string(&run.hook.file, node, start..start + token.len());
                    report(run.hook, place, "take it from an environment variable", findings);
                }
            }
        }
    }
}

fn is_literal_secret(value: &str) -> bool {
    let is_placeholder = value.contains(['$', '<', '`', '%'])
        || ["your", "xxx", "example"].iter().any(|it| value.to_ascii_lowercase().contains(it));
    value.len() >= 8 && !is_placeholder
}

/// In a command, the word after `Bearer` may as well be prose or a pattern.
fn looks_generated(token: &str) -> bool {
    token.bytes().any(|byte| byte.is_ascii_digit())
        && token.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._~+/=".contains(&byte))
}

fn report(hook: &Hook, place: Place, help: &str, findings: &mut Findings) {
    let severity = if hook.file.source.is_shared() { Severity::Warning } else { Severity::Info };
    findings.about(hook, place, "whoever can read this file has this secret").help(help).severity(severity);
}
