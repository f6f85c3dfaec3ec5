//! What a plugin's manifest must be like for the plugin to load.

use crate::json::Node;
use crate::settings::{Effect, Fault, FaultKind};

/// An optional key, whether it may hold a list of such values, what each must be, and that in words.
type Demand = (&'static str, bool, fn(&Node) -> bool, &'static str);

const PATH: &str = "a path must start with `./`";
const DEMANDS: &[Demand] = &[
    ("version", false, |node| node.as_str().is_some(), "`version` must be a string"),
    ("defaultEnabled", false, |node| node.as_bool().is_some(), "`defaultEnabled` must be true or false"),
    ("hooks", true, is_object_or_json_path, "a hooks path must start with `./` and end in `.json`"),
    ("commands", true, |node| node.is_object() || is_path(node, ""), PATH),
    ("skills", true, |node| is_path(node, "") || node.as_str() == Some("."), PATH),
    ("outputStyles", true, |node| is_path(node, ""), PATH),
    ("agents", true, |node| is_path(node, ".md"), "an agent's path must start with `./` and end in `.md`"),
    ("mcpServers", true, is_mcp_servers, "`mcpServers` must be a path that starts with `./`, or a map of servers"),
    ("lspServers", true, is_object_or_json_path, "`lspServers` must be an object, or a path that starts with `./`"),
    ("monitors", true, is_object_or_json_path, "`monitors` must be a list, or a path that starts with `./`"),
    ("channels", false, Node::is_array, "`channels` must be an array"),
    ("settings", false, Node::is_object, "`settings` must be an object"),
    ("dependencies", false, is_dependencies, "`dependencies` must be an array of plugin names"),
    ("userConfig", false, is_options, "each option needs a `type`, a `title` and a `description`"),
];

pub fn faults(root: Option<&Node>) -> Vec<Fault> {
    let get = |key| root.and_then(|root| root.get(key));
    let has_name = get("name").and_then(Node::as_str).is_some_and(|name| !name.is_empty() && !name.contains(' '));
    let of_name = (!has_name)
        .then(|| ("`name` must be a word without spaces", get("name").map_or(0..0, |name| name.span.clone())));
    let of_others = DEMANDS.iter().flat_map(|&(key, may_be_list, is_met, demand)| {
        let values = get(key).map(|node| if may_be_list { node.items_or_self() } else { std::slice::from_ref(node) });
        values.into_iter().flatten().filter(move |node| !is_met(node)).map(move |node| (demand, node.span.clone()))
    });
    let fault = |(demand, span)| Fault { kind: FaultKind::Manifest(demand), span, effect: Effect::VoidsFile };
    of_name.into_iter().chain(of_others).map(fault).collect()
}

fn is_path(node: &Node, ending: &str) -> bool {
    node.as_str().is_some_and(|path| path.starts_with("./") && path.ends_with(ending))
}

fn is_object_or_json_path(node: &Node) -> bool {
    node.is_object() || is_path(node, ".json")
}

fn is_mcp_servers(node: &Node) -> bool {
    let is_server = |server: &Node| ["command", "url", "type"].iter().any(|key| server.get(key).is_some());
    let is_bundle_url = node.as_str().is_some_and(|text| text.contains("://"));
    is_path(node, "") || is_bundle_url || node.is_object() && node.members().all(|member| is_server(&member.node))
}

fn is_dependencies(node: &Node) -> bool {
    node.is_array() && node.items().iter().all(|item| item.as_str().or(item.get_str("name")).is_some())
}

fn is_options(node: &Node) -> bool {
    let is_described = |option: &Node| ["type", "title", "description"].iter().all(|key| option.get(key).is_some());
    node.is_object() && node.members().all(|member| is_described(&member.node))
}
