//! `disable`, `enable`, `set` and `move`

use serde_json::json;

use crate::common::{LOCAL, SETTINGS, Sandbox, USER, command, settings};

fn two_guards() -> Sandbox {
    let second = json!({"type": "command", "if": "Bash(git *)", "command": "echo two", "note": [1.0]});
    Sandbox::with(&[(SETTINGS, &settings("PreToolUse", "Bash", &[command("echo one"), second]))])
}

#[test]
fn disable_keeps_the_id_and_enable_restores_the_bytes() {
    let sandbox = two_guards();
    let original = sandbox.read(SETTINGS).replace("git *", r"\u0067it *");
    sandbox.write(SETTINGS, &original);
    let ids = ["echo one", "echo two"].map(|line| sandbox.id_of(line));
    sandbox.hookctl(&["disable", &ids[0], &ids[1]]).expect(0, &["Disabled 2 hooks", "shared with your team"]);
    let hooks = sandbox.hooks();
    assert_eq!([&hooks[0]["handler"]["if"], &hooks[1]["handler"]["if"]], ["Disabled", "Disabled(Bash(git *))"]);
    assert!(hooks.iter().zip(&ids).all(|(hook, id)| hook["state"] == "disabled" && hook["id"] == *id));
    assert_eq!(sandbox.findings(), [] as [serde_json::Value; 0]);
    sandbox.hookctl(&["disable", &ids[0]]).expect(0, &["nothing changed"]);
    sandbox.hookctl(&["enable", &ids[1], &ids[0]]).expect(0, &[]);
    assert_eq!(sandbox.read(SETTINGS), original);
}

#[test]
fn enable_restores_the_blanks_of_an_empty_handler() {
    for handler in ["{}", "{ }", "{\n  }"] {
        let original = format!("{{\"hooks\": {{\"Stop\": [{{\"hooks\": [\n  {handler}\n]}}]}}}}");
        let sandbox = Sandbox::with(&[(SETTINGS, &original)]);
        let id = sandbox.ids().remove(0);
        sandbox.hookctl(&["disable", &id]).expect(0, &["Disabled"]);
        sandbox.hookctl(&["enable", &id]).expect(0, &["Enabled"]);
        assert_eq!(sandbox.read(SETTINGS), original);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn local_settings_are_excluded_from_git_unless_it_ignores_them_already() {
    for (outer, inner, is_ignored) in [
        ("", "", false),
        (".claude/\n", "!*.json\n", true),
        ("*.local.json\n", "", true),
        ("*.local.json\n", "!settings.*\n", false),
        ("", "/settings.local.json\r\n", true),
        ("/settings.local.json\n", "", false),
    ] {
        let sandbox = Sandbox::with(&[(".gitignore", outer), (".claude/.gitignore", inner)]);
        sandbox.git(&["init", "-q"]);
        sandbox.write(".git/info/exclude", "");
        sandbox.hookctl(&["add", "--event", "Stop", "--command", "true", "--scope", "local"]).expect(0, &["Added"]);
        assert_eq!(sandbox.read(".git/info/exclude").is_empty(), is_ignored, "{outer:?} {inner:?}");
    }
}

#[test]
fn disable_names_a_copy_that_still_runs() {
    let text = settings("Stop", "", &[command("true")]);
    let sandbox = Sandbox::with(&[(USER, &text), (LOCAL, &text)]);
    let ids = sandbox.ids();
    sandbox.hookctl(&["disable", &ids[1]]).expect(0, &[&format!("a copy still runs: {} in the user scope", ids[0])]);
}

#[test]
fn worktree_create_cannot_be_disabled() {
    let sandbox = Sandbox::with(&[(SETTINGS, &settings("WorktreeCreate", "", &[command("pwd")]))]);
    sandbox.hookctl(&["disable", &sandbox.id_of("pwd")]).expect(2, &["hookctl remove"]);
}

#[test]
fn all_hooks_are_switched_in_a_scope_and_overrides_are_named() {
    let sandbox = two_guards();
    let original = sandbox.read(SETTINGS);
    sandbox.hookctl(&["disable", "--all", "--scope", "project"]).expect(0, &[]);
    assert!(sandbox.hooks().iter().all(|hook| hook["state"] == "disabled"));
    sandbox.hookctl(&["enable", "--all"]).expect(0, &[]);
    assert_eq!(sandbox.read(SETTINGS), original);
    sandbox.hookctl(&["disable", "--all", "--scope", "user"]).expect(0, &[]);
    sandbox.hookctl(&["enable", "--all", "--scope", "project"]).expect(0, &["the user settings override it"]);
    sandbox.hookctl(&["enable", "--all", "--scope", "local"]).expect(0, &[]);
    assert_eq!(sandbox.read_json(LOCAL), json!({"disableAllHooks": false}));
    sandbox.hookctl(&["disable", "--all", "--scope", "project"]).expect(0, &["the local settings override it"]);
}

#[test]
fn set_changes_and_unsets_fields() {
    let sandbox = two_guards();
    sandbox
        .hookctl(&["set", &sandbox.id_of("echo two"), "--timeout", "30", "--on-failure", "block", "--unset", "if,note"])
        .expect(0, &[]);
    assert_eq!(
        sandbox.hooks()[1]["handler"],
        json!({"type": "command", "command": "echo two", "timeout": 30, "onFailure": "block"})
    );
    let before = sandbox.read(SETTINGS);
    sandbox.hookctl(&["set", &sandbox.id_of("echo two"), "--unset", "command"]).expect(2, &["no `command`"]);
    assert_eq!(sandbox.read(SETTINGS), before);
}

#[test]
fn a_new_matcher_leaves_the_siblings_alone() {
    let sandbox = two_guards();
    let sibling = sandbox.id_of("echo two");
    sandbox.hookctl(&["set", &sandbox.id_of("echo one"), "--matcher", "Read"]).expect(0, &[]);
    let hooks = sandbox.hooks();
    assert_eq!([&hooks[0]["id"], &hooks[0]["matcher"], &hooks[1]["matcher"]], [&sibling, "Bash", "Read"]);
}

#[test]
fn a_new_condition_keeps_a_hook_disabled() {
    let sandbox = two_guards();
    sandbox.hookctl(&["disable", &sandbox.id_of("echo one")]).expect(0, &[]);
    sandbox.hookctl(&["set", &sandbox.id_of("echo one"), "--if", "Bash(rm *)"]).expect(0, &[]);
    assert_eq!(sandbox.hooks()[0]["handler"]["if"], "Disabled(Bash(rm *))");
}

#[test]
fn move_keeps_unknown_fields_and_is_undone_in_one_step() {
    let sandbox = two_guards();
    let before = sandbox.snapshot();
    sandbox.hookctl(&["move", &sandbox.id_of("echo two"), "--scope", "local"]).expect(0, &[]);
    assert!(sandbox.read(LOCAL).contains("1.0") && !sandbox.read(SETTINGS).contains("two"));
    sandbox.hookctl(&["undo"]).expect(0, &[]);
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
fn move_warns_of_a_script_that_will_be_out_of_reach() {
    let sandbox = Sandbox::new();
    sandbox.hookctl(&["add", "session-context"]).expect(0, &[]);
    let id = sandbox.ids().remove(0);
    sandbox.hookctl(&["move", &id, "--scope", "user"]).expect(0, &["is only in this one"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs file modes")]
fn a_move_that_cannot_finish_loses_nothing() {
    for read_only in [SETTINGS, LOCAL] {
        let sandbox = two_guards();
        sandbox.write(LOCAL, "{}");
        sandbox.chmod(read_only, 0o444);
        let before = sandbox.snapshot();
        sandbox.hookctl(&["move", &sandbox.id_of("echo one"), "--scope", "local"]).expect(2, &["read-only"]);
        assert_eq!(sandbox.snapshot(), before);
    }
}

#[test]
fn managed_and_plugin_hooks_are_read_only() {
    let sandbox = Sandbox::with(&[
        ("../managed/managed-settings.json", &settings("Stop", "", &[command("policy")])),
        ("../home/.claude/skills/p/.claude-plugin/plugin.json", r#"{"name": "p"}"#),
        ("../home/.claude/skills/p/hooks/hooks.json", &settings("Stop", "", &[command("plugin")])),
    ]);
    sandbox.hookctl(&["disable", &sandbox.id_of("policy")]).expect(2, &["your administrator", "managed-settings.json"]);
    sandbox.hookctl(&["remove", &sandbox.id_of("plugin")]).expect(2, &["/plugin", "hooks.json"]);
}

#[test]
fn an_ambiguous_id_lists_its_candidates_and_changes_nothing() {
    let handlers: Vec<_> = (0..40).map(|number| command(&format!("echo {number}"))).collect();
    let sandbox = Sandbox::with(&[(SETTINGS, &settings("Stop", "", &handlers))]);
    let mut ids = sandbox.ids();
    ids.sort();
    let pair = ids.windows(2).find(|pair| pair[0][..1] == pair[1][..1]).unwrap();
    sandbox.hookctl(&["remove", &pair[0][..1]]).expect(2, &[&pair[0], &pair[1]]);
    assert_eq!(sandbox.hooks().len(), 40);
}

#[test]
fn a_credential_is_moved_to_a_shared_file_only_on_request() {
    const SECRET: &str = "s3cr3tValue9f8e7d6c";
    for handler in [
        command(&format!("API_KEY={SECRET} notify")),
        command(&format!("curl -H \"Authorization: token {SECRET}\" https://example.com")),
        json!({"type": "command", "command": "curl", "args": ["-u", format!("me:{SECRET}")]}),
        json!({"type": "http", "url": format!("https://example.com/?token={SECRET}")}),
        json!({"type": "http", "url": "https://example.com/", "headers": {"X-Team": SECRET}}),
    ] {
        for scope in ["project", "plugin"] {
            let sandbox = Sandbox::with(&[(".claude-plugin/plugin.json", r#"{"name": "p"}"#)]);
            sandbox.write(LOCAL, settings("Stop", "", std::slice::from_ref(&handler)));
            let (before, id) = (sandbox.snapshot(), sandbox.ids().remove(0));
            sandbox.hookctl(&["move", &id, "--scope", scope]).expect(2, &["holds a credential", "--allow-secrets"]);
            assert_eq!(sandbox.snapshot(), before);
            let moved = sandbox.hookctl(&["move", &id, "--scope", scope, "--allow-secrets"]).expect(0, &["Moved"]);
            assert!(!moved.stdout.contains(SECRET), "{}", moved.stdout);
        }
    }
}

#[test]
fn a_variable_in_a_header_is_no_credential() {
    let handler = json!({"type": "http", "url": "https://example.com/", "headers": {"Authorization": "Bearer $TOKEN"}});
    let sandbox = Sandbox::with(&[(LOCAL, &settings("Stop", "", &[handler]))]);
    sandbox.hookctl(&["move", &sandbox.ids()[0], "--scope", "project"]).expect(0, &["Bearer $TOKEN"]);
}

#[test]
fn a_name_in_two_scopes_needs_one_to_be_chosen() {
    let sandbox = Sandbox::new();
    for scope in ["user", "project"] {
        sandbox.hookctl(&["add", "guard-bash", "--scope", scope]).expect(0, &[]);
    }
    sandbox.hookctl(&["disable", "guard-bash"]).expect(2, &["user and project scopes"]);
    sandbox.hookctl(&["disable", "guard-bash", "--scope", "project"]).expect(0, &["shared with your team"]);
    assert_eq!(sandbox.hooks().iter().map(|hook| hook["state"].clone()).collect::<Vec<_>>(), ["active", "disabled"]);
    sandbox.hookctl(&["disable", "gaurd-bash"]).expect(2, &["did you mean `guard-bash`"]);
}
