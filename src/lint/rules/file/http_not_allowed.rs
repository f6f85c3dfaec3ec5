use crate::claude::allowlist;
use crate::lint::{Context, Findings, Place, Rule, Severity};
use crate::settings::URL_REFUSED;

pub static RULE: Rule = Rule {
    name: "http-not-allowed",
    severity: Severity::Warning,
    summary: "An allowlist stops an http hook, or empties a variable in its header",
    explanation: "A variable in a header is replaced only if the handler's `allowedEnvVars` lists it, and \
        `httpHookAllowedEnvVars` too where that is set. Otherwise it is sent as nothing. A URL is never \
        expanded, and must fit `allowedHttpHookUrls` where that is set.",
    evidence: "the `http/` cases.",
    bad: &[(
        ".claude/settings.json",
        r#"{"hooks": {"Stop": [
  {"hooks": [{"type": "http", "url": "https://example.com/hook",
    "headers": {"Authorization": "Bearer $TOKEN"}}]}
]}}"#,
    )],
    good: &[(
        ".claude/settings.json",
        r#"{"hooks": {"Stop": [
  {"hooks": [{"type": "http", "url": "https://example.com/hook",
    "headers": {"Authorization": "Bearer $TOKEN"}, "allowedEnvVars": ["TOKEN"]}]}
]}}"#,
    )],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for hook in context.hooks().filter(|hook| hook.handler.node.get_str("type") == Some("http")) {
        let Some(url) = hook.handler.get("url") else { continue };
        if hook.state.why() == Some(URL_REFUSED) {
            findings.about(
                hook,
                Place::new(&hook.file, &url.span),
                "this hook is never called: its URL is not in `allowedHttpHookUrls`",
            );
        }
        if let Some((span, _)) = allowlist::variables(url.as_str().unwrap_or_default()).next() {
            findings.about(
                hook,
                Place::in_string(&hook.file, url, span),
                "this is sent as it stands: variables are replaced only in `headers`",
            );
        }
        let allowed = context.config.switches().header_variables(hook);
        for header in hook.handler.get("headers").into_iter().flat_map(|headers| headers.members()) {
            if allowlist::variables(header.node.as_str().unwrap_or_default()).any(|(_, name)| !allowed.contains(&name))
            {
                findings
                    .about(
                        hook,
                        Place::new(&hook.file, &header.key_span),
                        format!("a variable in the header `{}` is sent as nothing", header.key),
                    )
                    .help("list it in the handler's `allowedEnvVars`, and in `httpHookAllowedEnvVars` if that is set");
            }
        }
    }
}
