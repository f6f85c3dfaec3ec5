//! Editing a plugin's hooks.

use serde_json::json;

use crate::common::{SETTINGS, Sandbox, command, settings};

const MANIFEST: &str = ".claude-plugin/plugin.json";
const HOOKS: &str = "hooks/hooks.json";

fn plugin() -> Sandbox {
    Sandbox::with(&[(MANIFEST, r#"{"name": "team"}"#)])
}

#[test]
fn every_edit_works_on_the_plugins_hooks_file() {
    let sandbox = plugin();
    sandbox.hookctl(&["add", "--event", "Stop", "--command", "true", "--scope", "plugin"]).expect(0, &[HOOKS]);
    sandbox.hookctl(&["set", &sandbox.id_of("true"), "--timeout", "5", "--scope", "plugin"]).expect(0, &[]);
    let id = sandbox.id_of("true");
    sandbox.hookctl(&["disable", &id]).expect(0, &["part of the plugin"]);
    let handler = json!({"type": "command", "command": "true", "timeout": 5, "if": "Disabled"});
    assert_eq!(sandbox.read_json(HOOKS), json!({"hooks": {"Stop": [{"hooks": [handler]}]}}));
    sandbox.hookctl(&["enable", &id, "--scope", "plugin"]).expect(0, &["Enabled"]);
    sandbox.hookctl(&["remove", &id]).expect(0, &[]);
    assert_eq!(sandbox.read_json(HOOKS), json!({"hooks": {}}));
    assert!(!sandbox.path(".claude").exists());
}

#[test]
fn hooks_inside_the_manifest_are_edited_there() {
    let hooks = json!({"Stop": [{"hooks": [command("true")]}]});
    let sandbox = Sandbox::with(&[(MANIFEST, &json!({"name": "team", "hooks": hooks}).to_string())]);
    sandbox.hookctl(&["remove", &sandbox.id_of("true")]).expect(0, &[]);
    assert_eq!(sandbox.read_json(MANIFEST), json!({"name": "team"}));
}

#[test]
fn the_plugin_scope_needs_a_plugin_and_is_pointed_out_in_one() {
    Sandbox::new().hookctl(&["add", "guard-bash", "--scope", "plugin"]).expect(2, &["not a plugin's folder"]);
    plugin().hookctl(&["add", "guard-bash"]).expect(0, &["`--scope plugin`"]);
    plugin().hookctl(&["disable", "--all", "--scope", "plugin"]).expect(2, &["no switch"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a shell")]
fn recipes_and_new_scripts_start_from_the_plugins_root() {
    let sandbox = plugin();
    sandbox.hookctl(&["add", "guard-bash", "--scope", "plugin"]).expect(0, &[]);
    sandbox.hookctl(&["add", "--event", "Stop", "--script", "gate.sh", "--scope", "plugin"]).expect(0, &[]);
    assert_eq!(sandbox.read(HOOKS).matches(r#"\"${CLAUDE_PLUGIN_ROOT}\"/hooks/"#).count(), 2);
    sandbox.hookctl(&["run", "PreToolUse", "--command", "git push --force"]).expect(0, &["Verdict: block"]);
    sandbox.hookctl(&["test"]).expect(0, &["1 passed"]);
    assert_eq!(sandbox.alarms(), [""; 0]);
    sandbox.hookctl(&["remove", "guard-bash"]).expect(0, &[]);
    assert!(!sandbox.path("hooks/guard-bash.sh").exists());
}

#[test]
#[cfg_attr(windows, ignore = "needs a shell")]
fn a_hook_still_works_after_moving_in_and_out() {
    let sandbox = plugin();
    sandbox.hookctl(&["add", "guard-bash"]).expect(0, &[]);
    for (scope, start) in
        [("plugin", "\"${CLAUDE_PLUGIN_ROOT}\"/hooks/"), ("project", "\"$CLAUDE_PROJECT_DIR\"/hooks/")]
    {
        sandbox.hookctl(&["move", &sandbox.ids()[0], "--scope", scope]).expect(0, &[]);
        assert_eq!(sandbox.hooks()[0]["handler"]["command"], format!("{start}guard-bash.sh"));
        sandbox.hookctl(&["run", "PreToolUse", "--command", "git push --force"]).expect(0, &["forced push"]);
        assert!(!sandbox.path(".claude/hooks").exists());
    }
}

#[test]
fn a_move_that_would_break_the_hook_is_refused() {
    let sandbox = plugin();
    sandbox.write(HOOKS, settings("Stop", "", &[command("date > ${CLAUDE_PLUGIN_DATA}/last")]));
    sandbox.hookctl(&["move", &sandbox.ids()[0], "--scope", "project"]).expect(2, &["CLAUDE_PLUGIN_DATA"]);
    sandbox.write("../home/bin/x.sh", "#!/bin/sh\n");
    sandbox.write(SETTINGS, settings("Stop", "", &[command("~/bin/x.sh")]));
    sandbox.hookctl(&["move", &sandbox.id_of("~/bin/x.sh"), "--scope", "plugin"]).expect(2, &["outside the plugin"]);
}

#[test]
fn a_hook_that_would_break_is_not_moved_into_the_plugin() {
    let sandbox = plugin();
    sandbox.hookctl(&["add", "dispatcher", "--event", "Stop", "--scope", "project"]).expect(0, &[]);
    sandbox.hookctl(&["move", "dispatcher", "--scope", "plugin"]).expect(2, &["does not move with it"]);
    let line = "cd \"$CLAUDE_PROJECT_DIR/.claude/hooks\" && ./a.sh";
    sandbox.write(SETTINGS, settings("Stop", "", &[command(line)]));
    sandbox.write(".claude/hooks/a.sh", "#!/bin/sh\n");
    sandbox.hookctl(&["move", &sandbox.id_of(line), "--scope", "plugin"]).expect(2, &["cannot rewrite"]);
}
