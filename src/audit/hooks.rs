//! Hooks as items of an inventory.

use std::sync::Arc;

use super::classify;
use super::paths::Surroundings;
use super::{Category, Effect, FileLine, Item, Needs, hidden, servers};
use crate::claude::handler::HandlerKind;
use crate::script::{Facts, Inflow};
use crate::settings::{Environment, Hook};
use crate::text::Files;

/// `facts` are those of a command hook.
pub fn item(
    hook: &Hook,
    facts: Option<Arc<Facts>>,
    needs: Needs,
    environment: &Environment,
    files: &dyn Files,
) -> Item {
    let place = FileLine { file: hook.file.path.clone(), line: hook.line() };
    let mut item = Item::new(hook.event_name.as_str(), needs, place);
    item.hook = Some(hook.clone());
    item.when = hook.event.map_or("never", |event| event.fires).to_owned();
    item.obstacle = hook.state.why().filter(|_| !hook.state.is_live()).map(str::to_owned);
    item.effects.extend(hidden::characters_in(&hook.content(), |_| item.place.clone()));
    let field = |name| hook.handler.node.get_str(name).unwrap_or_default();
    match (hook.handler.kind(), facts) {
        (_, Some(facts)) => {
            let surroundings = Surroundings { files, environment, plugin_root: hook.file.plugin_root() };
            classify::describe(&mut item, facts, surroundings);
        }
        (Some(HandlerKind::Http), _) => describe_http(&mut item, hook, field("url")),
        (Some(HandlerKind::McpTool), _) => {
            item.remarks.push(format!("calls {} on the MCP server {}", field("tool"), field("server")));
        }
        (Some(HandlerKind::Prompt), _) => item.remarks.push("asks a model".into()),
        (Some(HandlerKind::Agent), _) => item.remarks.push("starts an agent".into()),
        _ => item.remarks.push("is malformed".into()),
    }
    item
}

fn describe_http(item: &mut Item, hook: &Hook, url: &str) {
    let host = servers::host_of(url);
    let has_prompt = hook.event.is_some_and(|event| event.input.iter().any(|(field, _)| *field == "prompt"));
    let mut sends = vec![if has_prompt { Inflow::Prompt } else { Inflow::Event }];
    let mut text = format!("contacts {host}, sending {}", sends[0]);
    let variables: Vec<&str> = hook.handler.get("allowedEnvVars").into_iter().flat_map(|list| list.strings()).collect();
    if !variables.is_empty() {
        sends.push(Inflow::Variable);
        text += &format!(" and {}", variables.join(", "));
    }
    item.effects.push(Effect { sends, ..Effect::new(Category::Network, Some(&host), text, item.place.clone()) });
    for name in variables.into_iter().filter(|name| crate::redact::names_credential(name)) {
        item.add_credential(name);
    }
    if hook.event.is_some_and(|event| event.is_guard) {
        item.remarks.push("lets that host allow or block the call".into());
    }
}
