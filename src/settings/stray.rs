//! Hooks in a place where Claude Code expects none. It would rather skip the file than lose a guard unnoticed.

use crate::claude::Event;
use crate::json::{Member, Node};

/// How far below a key Claude Code looks.
const DEPTH: usize = 3;

/// Settings whose keys are the user's own, and so are not looked into.
const OPAQUE: &[&str] = &[
    "env",
    "mcpServers",
    "managedMcpServers",
    "enabledPlugins",
    "pluginConfigs",
    "extraKnownMarketplaces",
    "skillOverrides",
];

/// Whether a top-level member other than `hooks` voids the file.
pub fn beside_hooks(member: &Member) -> bool {
    is_guard(member)
        || !OPAQUE.contains(&member.key.as_str()) && scan(&member.node, DEPTH, Event::named(&member.key).is_none())
}

/// Whether a member of `hooks` voids the file by what is nested in it.
pub fn inside_event(member: &Member) -> bool {
    scan(&member.node, DEPTH, Event::named(&member.key).is_none() && !member.node.is_array())
}

/// Whether `hooks` is itself one group, not a map of events.
pub fn is_bare_group(hooks: &Node) -> bool {
    let has_event = hooks.members().any(|member| Event::named(&member.key).is_some());
    is_group(hooks) && (hooks.get("matcher").is_some() || !has_event)
}

/// Neither null nor `[]`.
pub fn is_declared(node: &Node) -> bool {
    !node.is_null() && (!node.is_array() || !node.items().is_empty())
}

pub fn is_guard(member: &Member) -> bool {
    Event::named(&member.key).is_some_and(|event| event.is_guard) && is_declared(&member.node)
}

fn is_group(node: &Node) -> bool {
    node.get("hooks").is_some_and(|hooks| {
        !hooks.items().is_empty() || hooks.is_object() && (node.get("matcher").is_some() || hooks.get("type").is_some())
    })
}

fn scan(node: &Node, depth: usize, groups_count: bool) -> bool {
    let below = |child, groups_count| depth > 0 && scan(child, depth - 1, groups_count);
    node.members().any(is_guard)
        || groups_count && is_group(node)
        || node.items().iter().any(|item| below(item, groups_count))
        || node.members().any(|m| m.key != "env" && below(&m.node, groups_count && Event::named(&m.key).is_none()))
}
