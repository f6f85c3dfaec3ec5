//! The settings other than `hooks` that run a command or widen what Claude Code may do.

use super::{Category, Command, Effect, FileLine, Item, Needs, hidden, variables};
use crate::json::Node;
use crate::settings::HookFile;

pub const USER_SETTINGS_ONLY: &str = "Claude Code 2.1.358 ignores this in a project's settings";

/// A setting whose value is a command.
struct Helper {
    key: &'static str,
    needs: Needs,
    when: &'static str,
}

/// Where the need for trust was not measured, the table assumes the worse.
const HELPERS: [Helper; 11] = [
    Helper { key: "apiKeyHelper", needs: Needs::Nothing, when: "when Claude Code starts" },
    Helper { key: "otelHeadersHelper", needs: Needs::Nothing, when: "if you have telemetry on" },
    Helper { key: "awsAuthRefresh", needs: Needs::Nothing, when: "if you use Bedrock" },
    Helper { key: "awsCredentialExport", needs: Needs::Nothing, when: "if you use Bedrock" },
    Helper { key: "gcpAuthRefresh", needs: Needs::Nothing, when: "if you use Vertex" },
    Helper { key: "customHeadersHelper", needs: Needs::Nothing, when: "if Claude Code asks it for headers" },
    Helper { key: "proxyAuthHelper", needs: Needs::Nothing, when: "if you use a proxy" },
    Helper { key: "statusLine.command", needs: Needs::Trust, when: "throughout an interactive session" },
    Helper { key: "subagentStatusLine.command", needs: Needs::Trust, when: "while a subagent runs" },
    Helper { key: "fileSuggestion.command", needs: Needs::Trust, when: "when you type @" },
    Helper { key: "sandbox.ripgrep.command", needs: Needs::Nothing, when: "if the sandbox is on" },
];

/// A setting that widens something.
struct Widening {
    key: &'static str,
    /// The one value that does so, as JSON. Without it, each item of a list does.
    value: Option<&'static str>,
    needs: Needs,
    does: &'static str,
}

const fn list(key: &'static str, needs: Needs, does: &'static str) -> Widening {
    Widening { key, value: None, needs, does }
}

const fn switch(key: &'static str, value: &'static str, needs: Needs, does: &'static str) -> Widening {
    Widening { key, value: Some(value), needs, does }
}

pub const ALLOW: &str = "permissions.allow";
const MODE: &str = "permissions.defaultMode";

const WIDENINGS: [Widening; 22] = [
    switch("disableAllHooks", "true", Needs::Nothing, "turns off your own hooks too, guards included"),
    switch(MODE, "acceptEdits", Needs::Nothing, "lets Claude edit files without asking"),
    switch(MODE, "bypassPermissions", Needs::Nothing, "skips every permission prompt"),
    switch(MODE, "auto", Needs::Nothing, "lets a model answer the permission prompts"),
    list(ALLOW, Needs::Trust, "allows without asking"),
    list("permissions.additionalDirectories", Needs::Trust, "opens more folders to Claude"),
    switch("enableAllProjectMcpServers", "true", Needs::Trust, "starts every server in .mcp.json without asking"),
    list("enabledMcpjsonServers", Needs::Trust, "starts these servers without asking"),
    list("allowedHttpHookUrls", Needs::Nothing, "lets http hooks contact"),
    list("httpHookAllowedEnvVars", Needs::Nothing, "lets http hooks send"),
    switch("sandbox.enabled", "false", Needs::Nothing, "turns off the sandbox"),
    switch("sandbox.allowUnsandboxedCommands", "true", Needs::Nothing, "lets commands leave the sandbox"),
    switch("sandbox.autoAllowBashIfSandboxed", "true", Needs::Nothing, "runs sandboxed commands without asking"),
    switch("sandbox.enableWeakerNestedSandbox", "true", Needs::Nothing, "weakens the sandbox"),
    switch("sandbox.enableWeakerNetworkIsolation", "true", Needs::Nothing, "weakens the sandbox"),
    switch("sandbox.network.allowAllUnixSockets", "true", Needs::Nothing, "opens every socket to the sandbox"),
    switch("sandbox.network.allowLocalBinding", "true", Needs::Nothing, "lets sandboxed commands listen on ports"),
    list("sandbox.excludedCommands", Needs::Nothing, "runs outside the sandbox"),
    list("sandbox.filesystem.allowWrite", Needs::Nothing, "lets sandboxed commands write"),
    list("sandbox.filesystem.allowRead", Needs::Nothing, "lets sandboxed commands read"),
    list("sandbox.network.allowedDomains", Needs::Nothing, "lets sandboxed commands contact"),
    list("sandbox.network.allowUnixSockets", Needs::Nothing, "lets sandboxed commands use"),
];

/// The value at a key such as `permissions.allow`, even in a file that Claude Code skips.
pub fn value_at<'a>(file: &'a HookFile, key: &str) -> Option<&'a Node> {
    key.split('.').try_fold(file.document.root.as_ref()?, |node, name| node.get(name))
}

/// Claude Code takes a `settings.local.json` that git does not track for the user's own: that `is_personal`.
pub fn items(file: &HookFile, is_personal: bool) -> Vec<Item> {
    let place = |node: &Node| FileLine::in_document(&file.path, &file.document, node.span.start);
    let mut items = Vec::new();
    for Helper { key, needs, when } in HELPERS {
        let Some((node, command)) = value_at(file, key).and_then(|node| Some((node, node.as_str()?))) else { continue };
        let name = key.trim_end_matches(".command");
        let effect = Effect::new(Category::Setting, Some(name), format!("{name} runs `{command}` {when}"), place(node));
        let item = Item::of_effect(name, needs, effect.with_value(command));
        items.push(item.running(Command::in_shell(command, None), when));
    }
    for variable in value_at(file, "env").into_iter().flat_map(Node::members) {
        items.extend(variables::item(&variable.key, &text_of(&variable.node), place(&variable.node)));
    }
    for Widening { key, value: wanted, needs, does } in WIDENINGS {
        let Some(node) = value_at(file, key) else { continue };
        let mut item = Item::new(key, if key == ALLOW && is_personal { Needs::Nothing } else { needs }, place(node));
        for node in node.items_or_self() {
            let value = text_of(node);
            let text = match wanted {
                None => format!("{key} {does}: {value}"),
                Some(wanted) if value == wanted => format!("{key}={value} {does}"),
                Some(_) => continue,
            };
            item.effects.push(Effect::new(Category::Setting, Some(key), text, place(node)).with_value(&value));
            item.effects.extend(hidden::characters_in(&value, |_| place(node)));
        }
        item.obstacle = matches!(wanted, Some("bypassPermissions" | "auto")).then(|| USER_SETTINGS_ONLY.into());
        items.extend((!item.effects.is_empty()).then_some(item));
    }
    for item in &mut items {
        item.obstacle = file.problem().map(|problem| format!("not loaded: {problem}")).or(item.obstacle.take());
    }
    items
}

/// A string as it is, and any other value as JSON.
pub fn text_of(node: &Node) -> String {
    node.as_str().map_or_else(|| node.to_value().to_string(), str::to_owned)
}

/// Whether a rule of `permissions.allow` lets Claude run or fetch whatever it likes.
pub fn is_sweeping(rule: &str) -> bool {
    const RUN_ANYTHING: &str = "* bash sh zsh python python3 node deno bun ruby perl npx uvx eval exec env xargs sudo \
        curl wget ssh rm docker";
    let (tool, pattern) = rule.split_once('(').unwrap_or((rule, "*"));
    let program = pattern.trim_end_matches(')').trim_end_matches(":*").trim_end_matches(" *");
    match tool {
        "Bash" | "PowerShell" => RUN_ANYTHING.split(' ').any(|name| name == program),
        "WebFetch" | "Write" | "Edit" | "*" => matches!(program, "*" | "**" | "domain"),
        _ => false,
    }
}
