//! Safe fixes lose no hook and no setting, and start nothing that the file marks as off.
//!
//! Each generated hook runs `echo on-N`, or `echo off-N` if something about it is marked as off.

use hookctl::lint::{self, Options};
use hookctl::settings::{Config, Request};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::common::{SETTINGS, Sandbox};

/// A piece of JSON in which `@` stands for what it holds.
#[derive(Clone, Copy, Debug)]
enum Form {
    On(&'static str),
    Off(&'static str),
}
use Form::{Off, On};

const EVENTS: &[Form] = &[
    On(r#""hooks": {"Stop": [@]}"#),
    On(r#""hooks": {"PreToolUse": [@]}"#),
    On(r#""hooks": {"PostToolUse": [@,]}"#),
    On(r#""hooks": {"PostToolUse": @}"#),
    On(r#""hooks": {"pre_tool_use": [@]}"#),
    On(r#""hooks": {"PostTolUse": [@]}"#),
    On(r#""hooks": {"hooks": {"Stop": [@]}}"#),
    On(r#""Hooks": {"Stop": [@]}"#),
    On(r#""PreToolUse": [@]"#),
    Off(r#""_hooks": {"Stop": [@]}"#),
    Off(r#""hooks": {"xStop": [@]}"#),
    Off(r#""hooks": {"PostToolUse_": [@]}"#),
];
const GROUPS: &[Form] = &[
    On(r#"{"hooks": [@]}"#),
    On(r#"{"matcher": "Bash", "hooks": [@]}"#),
    On(r#"{"matcher": 'bash', hooks: [@]}"#),
    On(r#"{"matcher": ["Edit", "Write"], "hooks": @}"#),
    On("@"),
    Off(r#"{"disabled": true, "hooks": [@]}"#),
];
const HANDLERS: &[Form] = &[
    On(r#"{"type": "command", "command": @}"#),
    On(r#"{"type": "command", "command": @, "timeout": 18000}"#),
    On(r#"{"type": "command" "command": @, "async": "true"}"#),
    On(r#"{"command": @}"#),
    On(r#"{"type": "Command", "cmd": @}"#),
    Off(r#"{"type": "command", "command": @, "enabled": false}"#),
    Off(r#"{"type": "disabled", "command": @}"#),
    Off(r#"{"type": "command", "_command": @}"#),
    Off(r#"{"command": @, "if": "Disabled"}"#),
];
const OTHER_SETTINGS: &str = r#""permissions": {"deny": ["Read(.env)"]}, "env": {"MODE": "strict"}"#;
const ENDINGS: &[&str] = &["", "", "", "", r#" {"permissions": {"allow": ["Bash"]}}"#];

fn text_of(hooks: &[[Form; 3]], ending: &str) -> String {
    let mut members = vec![OTHER_SETTINGS.to_owned()];
    for (number, forms) in hooks.iter().enumerate() {
        let state = if forms.iter().any(|form| matches!(form, Off(_))) { "off" } else { "on" };
        let mut json = format!(r#""echo {state}-{number}""#);
        for On(template) | Off(template) in forms {
            json = template.replace('@', &json);
        }
        members.push(json);
    }
    format!("{{\n{}\n}}{ending}", members.join(",\n"))
}

fn running(config: &Config) -> Vec<String> {
    let live = config.hooks.iter().filter(|hook| hook.state.is_live());
    live.map(|hook| hook.handler.summary()).collect()
}

fn safely_fixed(config: &Config) -> hookctl::edit::Change {
    let targets = lint::targets(&config.environment, Request::repository(), &[], false).unwrap();
    lint::fix_all(&targets, &Options::default(), false).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]
    #[test]
    #[cfg_attr(windows, ignore = "slow")]
    fn safe_fixes_lose_nothing_and_start_nothing_parked(
        hooks in prop::collection::vec([select(HANDLERS), select(GROUPS), select(EVENTS)], 1..4),
        ending in select(ENDINGS),
    ) {
        let text = text_of(&hooks, ending);
        let sandbox = Sandbox::with(&[(SETTINGS, &text)]);
        let before = sandbox.config();
        let change = safely_fixed(&before);
        let fixed = change.files.first().map_or(text.as_str(), |file| file.after.as_ref().unwrap().as_str());
        sandbox.write(SETTINGS, fixed);
        let after = sandbox.config();

        for kept in ["echo ", "18000", "Read(.env)", "strict"] {
            prop_assert_eq!(fixed.matches(kept).count(), text.matches(kept).count(), "{}", fixed);
        }
        let (ran, runs) = (running(&before), running(&after));
        prop_assert!(ran.iter().all(|line| runs.contains(line)), "a hook is lost:\n{}", fixed);
        prop_assert!(runs.iter().all(|line| ran.contains(line) || !line.contains("off")), "one is started:\n{}", fixed);
        let permissions = |config: &Config| config.files.iter().find_map(|file| Some(file.setting("permissions")?.to_value()));
        let denied = serde_json::json!({"deny": ["Read(.env)"]});
        prop_assert!(permissions(&after).map_or(permissions(&before).is_none(), |it| it == denied), "{}", fixed);
        prop_assert!(safely_fixed(&after).files.is_empty(), "a second run changes it:\n{}", fixed);
    }
}
