//! `add`, `remove` and `undo`

mod scripts;

use serde_json::json;

use crate::common::{LOCAL, SETTINGS, Sandbox, USER, command, settings};

const ADD_STOP: &[&str] = &["add", "--event", "Stop", "--command", "true"];

#[test]
fn add_creates_the_file_and_undo_leaves_no_trace() {
    let sandbox = Sandbox::new();
    let before = sandbox.snapshot();
    sandbox.hookctl(ADD_STOP).expect(0, &["+++ .claude/settings.json", "Added 1 hook"]);
    assert_eq!(sandbox.read_json(SETTINGS), json!({"hooks": {"Stop": [{"hooks": [command("true")]}]}}));
    sandbox.hookctl(ADD_STOP).expect(0, &["nothing changed"]);
    sandbox.hookctl(&["undo"]).expect(0, &["Undid: added 1 hook"]);
    assert_eq!(sandbox.snapshot(), before);
    sandbox.hookctl(&["undo"]).expect(2, &["nothing to undo"]);
}

#[test]
fn add_joins_the_group_that_has_its_matcher_and_remove_restores_the_bytes() {
    let original = settings("PreToolUse", "Bash", &[command("first")]).replace("  ", "\t").replace('\n', "\r\n");
    let sandbox = Sandbox::with(&[(SETTINGS, &original)]);
    sandbox.hookctl(&["add", "--event", "PreToolUse", "--matcher", "Bash", "--command", "true"]).expect(0, &[]);
    let expected = settings("PreToolUse", "Bash", &[command("first"), command("true")]);
    assert_eq!(sandbox.read(SETTINGS), expected.replace("  ", "\t").replace('\n', "\r\n"));
    sandbox.hookctl(&["remove", &sandbox.id_of("true")]).expect(0, &[]);
    assert_eq!(sandbox.read(SETTINGS), original);
}

#[test]
fn remove_takes_the_containers_that_it_leaves_empty() {
    let sandbox = Sandbox::with(&[(SETTINGS, r#"{"model":"opus"}"#)]);
    sandbox.hookctl(ADD_STOP).expect(0, &[]);
    assert_eq!(
        sandbox.read(SETTINGS),
        r#"{"model":"opus","hooks":{"Stop":[{"hooks":[{"type":"command","command":"true"}]}]}}"#
    );
    sandbox.hookctl(&["remove", &sandbox.id_of("true")[..4]]).expect(0, &[]);
    assert_eq!(sandbox.read(SETTINGS), r#"{"model":"opus"}"#);
}

#[test]
fn flags_make_every_type_of_handler() {
    for (flags, handler) in [
        (
            "--command ls --arg -l --async --timeout 2.5",
            json!({"type": "command", "command": "ls", "args": ["-l"], "timeout": 2.5, "async": true}),
        ),
        (
            "--url http://localhost/x --header A:b --on-failure block",
            json!({"type": "http", "url": "http://localhost/x", "headers": {"A": "b"}, "onFailure": "block"}),
        ),
        (
            r#"--server s --tool t --input {"a":1}"#,
            json!({"type": "mcp_tool", "server": "s", "tool": "t", "input": {"a": 1}}),
        ),
        ("--prompt 42 --model m", json!({"type": "prompt", "prompt": "42", "model": "m"})),
        (
            "--type agent --prompt p --field status-message=7",
            json!({"type": "agent", "prompt": "p", "statusMessage": "7"}),
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox
            .hookctl(&["add", "--event", "Stop"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>())
            .expect(0, &[]);
        assert_eq!(sandbox.read_json(SETTINGS)["hooks"]["Stop"][0]["hooks"][0], handler);
    }
}

#[test]
fn what_would_not_load_is_refused_with_a_suggestion() {
    let sandbox = Sandbox::new();
    for (flags, hint) in [
        ("--event preToolUse --command x", "did you mean `PreToolUse`"),
        ("--event Stop --command x --timeout 0", "above 0"),
        ("--event Stop --url nowhere", "whole URL"),
        ("--event SessionStart --prompt p", "use command"),
        ("--event Stop --prompt p --async", "no field `async`"),
        ("--event Stop --command x --field timout=3", "did you mean `timeout`"),
        ("notifcation", "did you mean `notification`"),
    ] {
        sandbox.hookctl(&["add"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>()).expect(2, &[hint]);
    }
    assert!(!sandbox.path(".claude").exists());
}

#[test]
fn add_warns_of_a_copy_elsewhere_a_missing_program_and_a_dead_matcher() {
    let sandbox = Sandbox::with(&[(USER, &settings("Stop", "", &[command("true")]))]);
    sandbox.hookctl(ADD_STOP).expect(0, &["already comes from the user scope"]);
    let added = sandbox.hookctl(&["add", "--event", "PreToolUse", "--matcher", "bash", "--command", "no-such-program"]);
    added.expect(0, &["`no-such-program` was not found", "the name is `Bash`"]);
}

#[test]
fn a_snippet_is_merged_in_any_of_its_forms() {
    let events = r#""Stop": [{"description": "d", "hooks": [{"type": "command", "command": "true", "x": 1.50}]}]"#;
    for snippet in [
        format!(r#"{{"hooks": {{{events}}}}}"#),
        format!("{{{events}}}"),
        format!("{events},"),
        format!("```json\n\"hooks\": {{{events}}}\n```"),
    ] {
        let sandbox = Sandbox::with(&[(SETTINGS, &settings("Stop", "", &[command("old")]))]);
        sandbox.hookctl_with_input(&["add", "--from", "-"], &snippet).expect(0, &["Added 1 hook"]);
        let groups = &sandbox.read_json(SETTINGS)["hooks"]["Stop"];
        assert_eq!((&groups[0]["hooks"][0]["command"], &groups[1]["description"]), (&json!("old"), &json!("d")));
        assert!(sandbox.read(SETTINGS).contains("1.50"));
        sandbox.hookctl_with_input(&["add", "--from", "-"], &snippet).expect(0, &["nothing changed"]);
    }
}

#[test]
fn a_snippet_that_would_not_load_is_refused_whole() {
    let sandbox = Sandbox::new();
    for (snippet, cause) in [
        ("{\n// c\n}", "line 2 has a comment"),
        (r#"{"stop": []}"#, "did you mean `Stop`"),
        (r#"{"Stop": [{"hooks": [{"command": "x"}]}]}"#, "no `type`"),
        ("", "no hook"),
    ] {
        sandbox.hookctl_with_input(&["add", "--from", "-"], snippet).expect(2, &[cause]);
    }
    assert!(!sandbox.path(SETTINGS).exists());
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_new_local_file_is_private_and_kept_out_of_git() {
    let sandbox = Sandbox::new();
    sandbox.commit();
    sandbox.hookctl(&[ADD_STOP, &["--scope", "local"]].concat()).expect(0, &[]);
    assert_eq!(sandbox.command("git").args(["status", "--porcelain"]).output().unwrap().stdout, b"");
    assert_eq!(sandbox.mode(LOCAL), 0o600);
}

#[test]
fn a_dry_run_writes_nothing_at_all() {
    let sandbox = Sandbox::new();
    sandbox.hookctl(&["add", "block-rm", "--dry-run"]).expect(0, &["Dry run", "+++ .claude/hooks/block-rm.sh"]);
    assert_eq!(
        std::fs::read_dir(&sandbox.project).unwrap().count()
            + std::fs::read_dir(sandbox.path("../home")).unwrap().count(),
        0
    );
}

#[test]
fn undo_refuses_to_overwrite_a_later_edit() {
    let sandbox = Sandbox::new();
    sandbox.hookctl(ADD_STOP).expect(0, &[]);
    let edited = sandbox.read(SETTINGS).replace("true", "mine");
    sandbox.write(SETTINGS, &edited);
    sandbox.hookctl(&["undo"]).expect(2, &["has been changed since"]);
    sandbox.hookctl(&["undo", "--forget"]).expect(0, &[]);
    assert_eq!(sandbox.read(SETTINGS), edited);
}

#[test]
fn undo_leaves_other_projects_alone() {
    let sandbox = Sandbox::with(&[("../other/x", "")]);
    sandbox.hookctl(ADD_STOP).expect(0, &[]);
    sandbox.hookctl(&["undo", "-C", "../other"]).expect(2, &["nothing to undo"]);
}

#[test]
fn several_recipes_are_one_step_and_their_scripts_are_only_named() {
    let sandbox = Sandbox::new();
    let before = sandbox.snapshot();
    let added = sandbox.hookctl(&["add", "guard-bash", "protect-files", "session-context"]);
    assert!(!added.expect(0, &["created .claude/hooks/guard-bash.sh"]).stdout.contains("#!/bin/sh"));
    sandbox.hookctl(&["remove", "guard-bash", "protect-files"]).expect(0, &[]);
    assert_eq!(std::fs::read_dir(sandbox.path(".claude/hooks")).unwrap().count(), 1);
    sandbox.hookctl(&["undo"]).expect(0, &[]);
    sandbox.hookctl(&["undo"]).expect(0, &[]);
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
fn a_recipes_script_stays_while_anything_else_runs_it() {
    const SCRIPT: &str = ".claude/hooks/guard-bash.sh";
    let skill = format!(
        "---\nname: s\nhooks:\n  PreToolUse:\n    - hooks:\n        - type: command\n          command: ./{SCRIPT}\n---\n"
    );
    let status_line = json!({"statusLine": command(&format!("\"$CLAUDE_PROJECT_DIR\"/{SCRIPT}"))}).to_string();
    let runs_wrapper = settings("PreToolUse", "Bash", &[command("sh tools/run.sh guard-bash")]);
    let cases: [(&[(&str, &str)], bool); 12] = [
        (&[(".claude/skills/s/SKILL.md", &skill)], true),
        (&[(".claude/agents/a.md", &skill)], true),
        (&[(".claude/hooks/all.sh", "#!/bin/sh\nexec \"$(dirname \"$0\")/guard-bash.sh\"\n")], true),
        (&[(".claude/hooks/all.py", "run([str(Path(__file__).parent / 'guard-bash.sh')])\n")], true),
        (&[(LOCAL, &runs_wrapper), ("tools/run.sh", "\"$CLAUDE_PROJECT_DIR/.claude/hooks/$1.sh\"\n")], true),
        (&[(LOCAL, &status_line)], true),
        (&[("check.sh", &format!("sh {SCRIPT}\n"))], true),
        (&[("package.json", &json!({"scripts": {"guard": SCRIPT}}).to_string())], true),
        (&[(LOCAL, &format!("// broken\n{status_line}"))], true),
        (&[(".claude/hooks/other.sh", "#!/bin/sh\n# Unlike guard-bash.sh, this allows all.\n")], false),
        (&[(LOCAL, &json!({"permissions": {"allow": [format!("Bash({SCRIPT})")]}}).to_string())], false),
        (&[(USER, &settings("Stop", "", &[command("~/.claude/hooks/guard-bash.sh")]))], false),
    ];
    for (files, stays) in cases {
        let sandbox = Sandbox::new();
        sandbox.hookctl(&["add", "guard-bash"]).expect(0, &[]);
        files.iter().for_each(|(path, text)| sandbox.write(path, text));
        sandbox.hookctl(&["remove", "guard-bash", "--scope", "project"]).expect(0, &[]);
        let present = [SCRIPT, ".claude/hooks/hook-lib.sh"].map(|path| sandbox.path(path).exists());
        assert_eq!(present, [stays; 2], "{files:?}");
    }
}

#[test]
fn every_writing_command_can_be_quiet_or_speak_json() {
    let sandbox = Sandbox::new();
    let steps: [&[&str]; 7] = [
        &["add", "session-context"],
        &["disable", "session-context"],
        &["enable", "session-context"],
        &["set", "session-context", "--timeout", "5"],
        &["move", "session-context", "--scope", "local"],
        &["remove", "session-context"],
        &["undo"],
    ];
    for step in steps {
        let before = sandbox.ids();
        let planned = sandbox.hookctl(&[step, &["--dry-run", "--format", "json"]].concat()).json();
        let quiet = sandbox.hookctl(&[step, &["--quiet"]].concat());
        assert_eq!((quiet.status, quiet.stdout + &quiet.stderr), (0, String::new()), "{step:?}");
        let new: Vec<_> = sandbox.ids().into_iter().filter(|id| !before.contains(id)).collect();
        assert_eq!(
            [&planned["changed"], &planned["dry_run"], &planned["added"]],
            [&json!(true), &json!(true), &json!(new)]
        );
    }
}

#[test]
fn a_script_added_in_the_home_folder_is_found_from_every_project() {
    let sandbox = Sandbox::new();
    sandbox.hookctl(&["add", "session-context", "-C", "../home"]).expect(0, &[]);
    assert_eq!(sandbox.hooks()[0]["handler"]["command"], "\"$HOME\"/.claude/hooks/session-context.sh");
}
