//! The managed settings that say where plugins may come from. They also stop those that are installed already.

use serde_json::{Value, json};

use crate::claude::wildcard;
use crate::settings::Switches;

/// `source` is as in `known_marketplaces.json`.
pub fn allows(switches: Switches, source: &Value) -> bool {
    let list = |key| switches.managed_list(key).map(|rules| rules.into_iter().map(|rule| rule.to_value()));
    let allowed = list("strictKnownMarketplaces").or_else(|| list("allowedMarketplaces"));
    let is_same = |rule: &Value, key| rule[key] == source[key];
    // A rule that blocks covers every ref and subfolder unless it names one.
    let blocks = |rule: Value| {
        covers(&rule, source) && ["ref", "path"].iter().all(|key| rule[key].is_null() || is_same(&rule, *key))
    };
    let admits = |rule: Value| {
        let is_pattern = text(&rule, "source").ends_with("Pattern");
        covers(&rule, source) && (is_pattern || ["source", "ref", "path"].iter().all(|key| is_same(&rule, *key)))
    };
    !list("blockedMarketplaces").into_iter().flatten().any(blocks) && allowed.is_none_or(|mut rules| rules.any(admits))
}

pub fn allows_skills_folder(switches: Switches) -> bool {
    allows(switches, &json!({"source": "skills-dir"}))
        && !["hooks", "skills"].iter().any(|part| switches.reserves_for_plugins(part))
}

fn covers(rule: &Value, source: &Value) -> bool {
    let finds = |key, text: &str| {
        let regex = regex::bytes::RegexBuilder::new(self::text(rule, key)).unicode(false).build();
        !text.is_empty() && regex.is_ok_and(|regex| regex.is_match(text.as_bytes()))
    };
    match (text(rule, "source"), address(source)) {
        ("hostPattern", address) => finds("hostPattern", address.split('/').next().unwrap_or_default()),
        ("pathPattern", address) => address.is_empty() && finds("pathPattern", text(source, "path")),
        (_, address) if address.is_empty() => ["source", "package"].iter().all(|key| rule[key] == source[key]),
        (_, address) => wildcard::matches(&self::address(rule), &address),
    }
}

/// `host/path`, however the repository or URL is spelt. Empty for a source that has none.
fn address(source: &Value) -> String {
    if let Some(repository) = source["repo"].as_str() {
        return format!("github.com/{repository}");
    }
    let url = text(source, "url").trim_end_matches(".git");
    let rest = url.split_once("://").map_or_else(|| url.replacen(':', "/", 1), |(_, rest)| rest.to_owned());
    rest.split_once('@').map_or(&*rest, |(_, after_user)| after_user).to_owned()
}

fn text<'a>(object: &'a Value, key: &str) -> &'a str {
    object[key].as_str().unwrap_or_default()
}
