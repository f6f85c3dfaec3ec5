//! Seeded properties of editing, over the layouts in which people save settings.

use hookctl::edit::{self, Change, NewHook, Store, Undo};
use hookctl::settings::{Config, Scope};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use serde::Serialize;
use serde_json::{Value, json};

use crate::common::{SETTINGS, Sandbox, command};

const EVENTS: [&str; 3] = ["PreToolUse", "PostToolUse", "SessionStart"];
const MATCHERS: [Option<&str>; 3] = [None, Some(""), Some("Bash")];

fn check<Input: std::fmt::Debug>(cases: u32, inputs: impl Strategy<Value = Input>, property: impl Fn(Input)) {
    let config =
        ProptestConfig { cases, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..Default::default() };
    let holds = |input| {
        property(input);
        Ok(())
    };
    TestRunner::new(config).run(&inputs, holds).unwrap();
}

fn contents() -> impl Strategy<Value = Value> {
    let group = (0..MATCHERS.len(), prop::collection::vec("[a-z\"\\\\é{,]{1,6}", 0..3));
    let events = prop::collection::vec((0..EVENTS.len(), prop::collection::vec(group, 0..3)), 0..3);
    (prop::option::of(events), any::<[bool; 2]>()).prop_map(|(events, [has_before, has_after])| {
        let group = |(matcher, lines): (usize, Vec<String>)| {
            let mut group = MATCHERS[matcher].map_or(json!({}), |matcher| json!({"matcher": matcher}));
            group["hooks"] = lines.iter().map(|line| command(line)).collect();
            group
        };
        let hooks = events.map(|events| {
            events
                .into_iter()
                .map(|(event, groups)| (EVENTS[event], groups.into_iter().map(group).collect::<Value>()))
                .collect::<Value>()
        });
        let members = [
            ("model", has_before.then(|| json!("opus"))),
            ("hooks", hooks),
            ("x", has_after.then(|| json!({"hooks": [], "é": 1.5}))),
        ];
        members.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    })
}

fn files() -> impl Strategy<Value = Vec<u8>> {
    let indents = prop::sample::select(vec![None, Some("  "), Some("    "), Some("\t"), Some("")]);
    (contents(), indents, any::<[bool; 3]>(), 0..4).prop_map(
        |(content, indent, [is_crlf, has_newline, is_airy], encoding)| {
            let mut pretty = Vec::new();
            let formatter = serde_json::ser::PrettyFormatter::with_indent(indent.unwrap_or_default().as_bytes());
            content.serialize(&mut serde_json::Serializer::with_formatter(&mut pretty, formatter)).unwrap();
            let text = if indent.is_some() { String::from_utf8(pretty).unwrap() } else { content.to_string() };
            let text =
                if is_airy { text.replace("\":", "\" : ").replace("[]", "[\n]").replace("{}", "{ }") } else { text };
            let text = (text + if has_newline { "\n" } else { "" }).replace('\n', if is_crlf { "\r\n" } else { "\n" });
            match encoding {
                0 => text.into_bytes(),
                1 => format!("\u{feff}{text}").into_bytes(),
                2 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
                _ => text.chars().map(|latin| latin as u8).collect(),
            }
        },
    )
}

fn add(config: &Config, event: usize, matcher: usize, line: &str) -> anyhow::Result<Change> {
    edit::add(
        config,
        Scope::Project,
        &[NewHook::new(EVENTS[event % 3], MATCHERS[matcher % 3].map(str::to_owned), &command(line))?],
    )
}

fn undo(config: &Config) {
    Store::lock(&config.environment).unwrap().undo(&Undo::plan(&config.environment, false).unwrap()).unwrap();
}

#[test]
#[cfg_attr(windows, ignore = "slow")]
fn add_only_inserts_and_undo_restores() {
    check(200, (files(), 0..3_usize, 0..3_usize), |(before, event, matcher)| {
        let sandbox = Sandbox::new();
        sandbox.write(SETTINGS, &before);
        let config = sandbox.config();
        Store::lock(&config.environment).unwrap().commit(&add(&config, event, matcher, "NEW").unwrap()).unwrap();
        let after = std::fs::read(sandbox.path(SETTINGS)).unwrap();
        let kept = before.iter().zip(&after).take_while(|(old, new)| old == new).count();
        assert!(after.ends_with(&before[kept..]), "more than one insertion");
        assert_eq!(sandbox.config().hooks.iter().filter(|hook| hook.state.is_live()).count(), config.hooks.len() + 1);
        undo(&config);
        assert_eq!(std::fs::read(sandbox.path(SETTINGS)).unwrap(), before);
    });
}

/// Every setting but the hooks, and every hook but the one at `skipped`.
fn bystanders(config: &Config, skipped: Option<usize>) -> (Vec<Option<Value>>, Vec<String>) {
    let project = config
        .files
        .iter()
        .find(|file| file.path.ends_with(SETTINGS) && file.source == Scope::Project.source())
        .unwrap();
    let hooks = config.hooks.iter().enumerate().filter(|(index, _)| Some(*index) != skipped);
    let hooks =
        hooks.map(|(_, hook)| format!("{} {} {}", hook.file.source, hook.content(), hook.handler.is_switched_off()));
    (["model", "x"].map(|key| project.document.get(key).map(|node| node.to_value())).into(), hooks.collect())
}

#[test]
#[cfg_attr(windows, ignore = "slow")]
fn any_edits_keep_all_else_and_undoing_them_restores_the_bytes() {
    check(60, (files(), prop::collection::vec((0..7, 0..12_usize), 1..10)), |(original, edits)| {
        let sandbox = Sandbox::new();
        sandbox.write(SETTINGS, original);
        let (before, mut written) = (sandbox.snapshot(), 0);
        for (kind, number) in edits {
            let config = sandbox.config();
            let target = (kind > 0 && !config.hooks.is_empty()).then(|| number % config.hooks.len());
            let planned = match (kind, target.map(|index| &config.hooks[index])) {
                (_, None) => add(&config, number, number / 3, &format!("echo {number}")),
                (1, Some(hook)) => edit::remove(&config, &[hook]),
                (2 | 3, Some(hook)) => edit::set_enabled(&config, &[hook], kind == 3),
                (4, Some(hook)) => edit::set(&config, hook, &[("timeout".into(), (number > 0).then(|| json!(number)))]),
                (5, Some(hook)) => {
                    edit::set(&config, hook, &[("matcher".into(), MATCHERS[number % 3].map(Value::from))])
                }
                (_, Some(hook)) => edit::move_to(&config, hook, Scope::ALL[number % 3]),
            };
            let change = planned
                .or_else(|error| error.to_string().contains("not valid text").then(Change::default).ok_or(error))
                .unwrap();
            Store::lock(&config.environment).unwrap().commit(&change).unwrap();
            written += usize::from(!change.files.is_empty());
            let ((settings, hooks), (settings_now, hooks_now)) =
                (bystanders(&config, target), bystanders(&sandbox.config(), None));
            assert!(settings == settings_now && hooks.iter().all(|hook| hooks_now.contains(hook)));
        }
        (0..written).for_each(|_| undo(&sandbox.config()));
        assert_eq!(sandbox.snapshot(), before);
    });
}
