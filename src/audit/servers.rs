//! The servers that a repository or a plugin starts or connects to.

use std::path::Path;

use super::settings::text_of;
use super::{Category, Command, Effect, FileLine, Item, Needs, variables};
use crate::json::{Document, Node};
use crate::redact;
use crate::text::Files;

pub const MCP_FILE: &str = ".mcp.json";

/// A file that declares servers, and what holds for all of them.
#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub path: &'a Path,
    /// "MCP server", "language server" or "monitor".
    pub noun: &'a str,
    pub needs: Needs,
    pub when: &'a str,
    pub plugin_root: Option<&'a Path>,
}

impl Declaration<'_> {
    /// Those in a JSON file of their own, with or without `key` around them.
    pub fn read(self, files: &dyn Files, key: &str) -> Vec<Item> {
        if !files.exists(self.path) {
            return Vec::new();
        }
        let document = match files.read(self.path) {
            Ok(text) => Document::json(text),
            Err(error) => return vec![super::unread(self.path, &error.to_string(), self.needs)],
        };
        let servers = document.get(key).or(document.root.as_ref());
        let mut items = servers.map(|servers| self.items(&document, servers)).unwrap_or_default();
        let mistake = document.errors.first().map(|error| format!("it has {}", error.mistake));
        items.extend(mistake.map(|mistake| super::unread(self.path, &mistake, self.needs)));
        items
    }

    /// `servers` maps names to servers, or is a list of such maps or of servers that have a `name`.
    pub fn items(self, document: &Document, servers: &Node) -> Vec<Item> {
        let mut items = Vec::new();
        for node in servers.items_or_self() {
            match node.get_str("name").filter(|_| node.get("command").is_some()) {
                Some(name) => items.extend(self.server(document, name, node)),
                None => items.extend(node.members().flat_map(|it| self.server(document, &it.key, &it.node))),
            }
        }
        items
    }

    fn server(self, document: &Document, name: &str, server: &Node) -> Vec<Item> {
        let place = |node: &Node| FileLine::in_document(self.path, document, node.span.start);
        let name = format!("{} {name}", self.noun);
        let setting = |name: &str, needs, node: &Node, verb: &str, value: &str| {
            let effect = Effect::new(Category::Setting, Some(name), format!("{name} {verb} `{value}`"), place(node));
            Item::of_effect(name, needs, effect.with_value(value))
        };
        let mut items = Vec::new();
        if let Some(node) = server.get("command") {
            let mut command = Command::in_shell(&text_of(node), self.plugin_root);
            // A whole line without `args`, as a monitor has, goes to a shell.
            let args = server.get("args").map(|args| args.items().iter().map(text_of).collect());
            command.args = args.or_else(|| (!command.line.contains(' ')).then(Vec::new));
            items.push(setting(&name, self.needs, node, "runs", &command.text()).running(command, self.when));
        }
        if let Some(node) = server.get("url") {
            let (url, host) = (text_of(node), host_of(&text_of(node)));
            let mut item = setting(&name, self.needs, node, "connects to", &url);
            item.add(Category::Network, Some(&host), format!("contacts {host}"));
            items.push(item);
        }
        if let Some(item) = items.first_mut() {
            for variable in credentials_in(&server.to_value().to_string()) {
                item.add_credential(variable);
            }
            for variable in server.get("env").into_iter().flat_map(Node::members) {
                let injection = variables::item(&variable.key, &text_of(&variable.node), place(&variable.node));
                item.effects.extend(injection.into_iter().filter_map(|injection| {
                    let effect = injection.effects.into_iter().next()?;
                    Some(Effect { text: format!("{name} gets {}={}", variable.key, effect.value.as_ref()?), ..effect })
                }));
            }
        }
        if let Some(node) = server.get("headersHelper") {
            let (name, line) = (format!("headersHelper of the {name}"), text_of(node));
            let item = setting(&name, self.needs.max(Needs::Trust), node, "runs", &line);
            items.push(item.running(Command::in_shell(&line, self.plugin_root), "on connecting"));
        }
        items
    }
}

/// The credentials among the `${NAME}`s that Claude Code fills in from the user's environment.
fn credentials_in(text: &str) -> impl Iterator<Item = &str> {
    let names = text.split("${").skip(1).filter_map(|rest| rest.split(['}', ':']).next());
    names.filter(|name| redact::names_credential(name))
}

/// The host of a URL, or the whole text if it has none, as `${SERVER}/mcp` does not.
pub fn host_of(url: &str) -> String {
    let host_in = |url: &str| url::Url::parse(url).ok()?.host_str().map(str::to_owned);
    // A proxy may be written `user:password@host`.
    let host = host_in(url).or_else(|| host_in(&format!("http://{}", url.rsplit_once('@')?.1)));
    host.unwrap_or_else(|| url.to_owned())
}
