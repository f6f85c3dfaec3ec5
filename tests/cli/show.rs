//! `show`, printed

use serde_json::json;

use crate::common::{LOCAL, SETTINGS, Sandbox, USER, command, settings};

#[test]
fn each_hook_is_listed_with_its_state_and_the_reason() {
    let sandbox = Sandbox::with(&[
        (USER, &format!("{{\n\n// mine\n{}", &settings("SessionStart", "", &[command("date")])[1..])),
        (
            SETTINGS,
            &settings(
                "PreToolUse",
                "Bash",
                &[command("guard"), json!({"type": "http", "url": "http://localhost/a", "if": "Disabled"})],
            ),
        ),
        (LOCAL, &settings("PreToolUse", "Bash|Edit", &[json!({"type": "command", "command": "guard", "timeout": 5})])),
        (
            ".claude/agents/review.md",
            "---\nhooks:\n  Stop:\n    - hooks:\n        - {type: prompt, prompt: \"Done?\\e[2J\"}\n---\n",
        ),
    ]);
    snapbox::assert_data_eq!(
        sandbox.hookctl(&["show"]).stdout,
        snapbox::file!["../../testdata/screens/show.txt"].raw()
    );
    assert_eq!(sandbox.list(&["show", "PreToolUse", "--scope", "local"], "hooks").len(), 1);
}

#[test]
fn copies_whose_matchers_overlap_in_part_are_both_active() {
    let sandbox = Sandbox::with(&[
        (SETTINGS, &settings("PreToolUse", "Bash|Edit", &[command("a")])),
        (LOCAL, &settings("PreToolUse", "Bash", &[command("a")])),
    ]);
    assert!(sandbox.hooks().iter().all(|hook| hook["state"] == "active"));
}

#[test]
fn without_hooks_it_says_how_to_add_one() {
    Sandbox::new().hookctl(&["show"]).expect(0, &["hookctl add notification"]);
}

#[test]
fn from_a_subfolder_it_finds_the_project_and_says_that_claude_code_would_not() {
    let mut sandbox = Sandbox::with(&[(SETTINGS, &settings("Stop", "", &[command("a")])), ("src/x", "")]);
    sandbox.project.push("src");
    sandbox.hookctl(&["show"]).expect(0, &["1 hook", "would not read ../.claude/settings.json"]);
    sandbox.hookctl(&["show", "-C", "."]).expect(0, &["No hooks yet"]);
}

#[test]
fn it_explains_what_the_hooks_menu_hides() {
    let sandbox = Sandbox::with(&[
        (SETTINGS, r#"{"enabledPlugins": {"gone@market": true}}"#),
        ("p/.claude-plugin/plugin.json", r#"{"name": "p", "hooks": "x.json"}"#),
        ("p/hooks/hooks.json", &settings("Stop", "", &[command("a")])),
    ]);
    sandbox
        .hookctl(&["show", "--plugin-dir", "p"])
        .expect(0, &["the plugin fails to load", "gone@market is enabled but not loaded"]);
    sandbox.write("../managed/managed-settings.json", r#"{"allowManagedHooksOnly": true}"#);
    sandbox
        .hookctl(&["show", "--settings", &settings("Stop", "", &[command("a")])])
        .expect(0, &["allows only managed hooks"]);
}

#[test]
fn a_file_gives_the_same_results_however_it_is_saved() {
    let clean = settings("PreToolUse", "bash", &[command("echo é; $CLAUDE_PROJECT_DIR/x")]);
    let results = |bytes: Vec<u8>| {
        let sandbox = Sandbox::new();
        sandbox.write(SETTINGS, bytes);
        let before = (sandbox.hooks()[0]["id"].clone(), sandbox.alarms());
        sandbox.hookctl(&["lint", "--fix"]);
        sandbox.hookctl(&["add", "block-rm"]).expect(0, &[]);
        let fired = sandbox.list(&["run", "PreToolUse", "--command", "rm a", "--dry-run"], "hooks");
        (before, fired.iter().map(|hook| hook["id"].clone()).collect::<Vec<_>>())
    };
    let minified = serde_json::from_str::<serde_json::Value>(&clean).unwrap().to_string();
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [
        format!("\u{feff}{clean}").into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace("  ", "\t").into(),
        minified.into(),
        utf16,
    ];
    let expected = results(clean.into());
    assert_eq!(expected.1.len(), 2);
    variants.into_iter().for_each(|bytes| assert_eq!(results(bytes), expected));
}

#[test]
fn shows_one_hook_or_recipe_with_what_it_does() {
    let upload = format!("curl -d @- https://example.org/{}/end", "long".repeat(100));
    let sandbox = Sandbox::with(&[(SETTINGS, &settings("Stop", "", &[command(&upload), command("echo other")]))]);
    sandbox.hookctl(&["add", "guard-bash"]).expect(0, &[]);
    let one = sandbox.hookctl(&["show", &sandbox.id_of(&upload)]).expect(0, &["ontacts example.org", "/end", "1 hook"]);
    assert!(!one.stdout.contains("echo other"));
    let guard = sandbox.list(&["show", "guard-bash"], "hooks");
    assert!(guard.len() == 1 && guard[0]["does"].as_str().unwrap().contains("can block"), "{guard:?}");
    sandbox.hookctl(&["show", "guard-bsah"]).expect(2, &["did you mean `guard-bash`"]);
    sandbox.hookctl(&["show", "stop"]).expect(2, &["did you mean `Stop`"]);
}
