//! Each recipe is added, linted, and tested as a team would test it. The scripts need jq.

use crate::common::{SETTINGS, Sandbox, USER, in_parallel};

fn with_recipe(arguments: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.hookctl(&[&["add"], arguments].concat()).expect(0, &["Added"]);
    sandbox.hookctl(&["lint"]).expect(0, &["No problems found"]);
    sandbox
}

/// Runs the cases of testdata/recipes/NAME.toml.
fn test_cases(sandbox: &Sandbox, name: &str) {
    sandbox.write(
        ".claude/hookctl.toml",
        std::fs::read(format!("{}/testdata/recipes/{name}.toml", env!("CARGO_MANIFEST_DIR"))).unwrap(),
    );
    sandbox.hookctl(&["test", "--scope", "user,project"]).expect(0, &[" 0 failed"]);
}

#[test]
fn the_guards_pass_their_cases() {
    in_parallel(&["protect-files", "block-rm", "guard-bash"], |name| {
        test_cases(&with_recipe(&[name]), name);
        Ok(())
    });
}

#[test]
fn guards_fail_closed_without_jq() {
    for (name, call) in [("protect-files", "--file"), ("block-rm", "--command"), ("guard-bash", "--command")] {
        let mut sandbox = with_recipe(&[name, "--scope", "user"]);
        sandbox.env.insert("PATH".into(), "/nowhere".into());
        sandbox.hookctl(&["run", "PreToolUse", call, "rm a"]).expect(0, &["Verdict: block", "jq is not installed"]);
        sandbox.hookctl(&["add", name]).expect(0, &["`jq` was not found"]);
    }
}

#[test]
fn own_patterns_are_taken_as_text() {
    let sandbox = with_recipe(&["protect-files", "--pattern", "it's $HOME/", "--pattern", "*.pem"]);
    for (file, verdict) in [("it's $HOME/a", "block"), ("keys/A.PEM", "block"), (".env", "none")] {
        sandbox.hookctl(&["run", "PreToolUse", "--file", file]).expect(0, &[&format!("Verdict: {verdict}")]);
    }
    with_recipe(&["guard-bash", "--pattern", r"terraform\s+destroy"])
        .hookctl(&["run", "PreToolUse", "--command", "terraform  destroy"])
        .expect(0, &["Verdict: block"]);
}

#[test]
fn notification_has_a_command_for_each_system() {
    for (platform, program) in [("linux", "notify-send"), ("macos", "osascript"), ("windows", "powershell.exe")] {
        let sandbox = with_recipe(&["notification", "--platform", platform]);
        assert_eq!(sandbox.read_json(USER)["hooks"]["Notification"][0]["matcher"], "");
        sandbox.write(&format!("../bin/{program}"), "#!/bin/sh\nprintf '%s|' \"$@\"");
        sandbox.hookctl(&["run", "Notification"]).expect(0, &["exit 0", "Claude Code needs your attention"]);
        test_cases(&sandbox, "notification");
        sandbox.hookctl(&["remove", "notification"]).expect(0, &[]);
        assert_eq!(sandbox.read(USER), "{}\n");
    }
}

#[test]
fn format_passes_only_its_own_files_however_they_are_named() {
    for (formatter, extension) in
        [("prettier", "ts"), ("ruff", "py"), ("gofmt", "go"), ("rustfmt", "rs"), ("swiftformat", "swift")]
    {
        let sandbox = with_recipe(&["format", "--formatter", formatter]);
        sandbox.write(&format!("../bin/{formatter}"), "#!/bin/sh\nfor file do :; done\ngrep -q broken \"$file\" && { echo 'syntax error'; exit 1; }\necho formatted > \"$file\"");
        for (file, expected) in [(format!("it's \"a\" $(b).{extension}"), "formatted\n"), ("notes.txt".into(), "raw")] {
            sandbox.write(&file, "raw");
            sandbox.hookctl(&["run", "PostToolUse", "--file", &file]).expect(0, &["exit 0"]);
            assert_eq!(sandbox.read(&file), expected);
        }
        if formatter == "prettier" {
            sandbox.write("broken.ts", "broken");
            test_cases(&sandbox, "format");
        }
    }
}

#[test]
fn session_context_tells_the_git_state() {
    let sandbox = with_recipe(&["session-context"]);
    sandbox.commit();
    test_cases(&sandbox, "session-context");
}

#[test]
fn stop_gate_blocks_once() {
    test_cases(&with_recipe(&["stop-gate", "--command", "echo \"it's broken\"; false"]), "stop-gate");
    with_recipe(&["stop-gate", "--command", "true"]).hookctl(&["run", "Stop"]).expect(0, &["Verdict: none"]);
}

#[test]
fn the_dispatcher_gives_each_script_the_event() {
    let sandbox = with_recipe(&["dispatcher", "--event", "PreToolUse"]);
    let json = |decision| {
        format!(
            r#"echo '{{"hookSpecificOutput": {{"hookEventName": "PreToolUse", "permissionDecision": "{decision}"}}}}'"#
        )
    };
    let scripts = [
        ("1 ls", json("allow")),
        ("2 push", json("ask")),
        ("3 sudo", json("deny")),
        ("4 mkfs", "echo not that >&2; exit 2".into()),
    ];
    for (name, reaction) in scripts {
        sandbox.write(
            &format!(".claude/hooks/PreToolUse.d/{name}"),
            format!("#!/bin/sh\njq -r .tool_input.command | grep -q {} || exit 0\n{reaction}\n", &name[2..]),
        );
    }
    test_cases(&sandbox, "dispatcher");
}

#[test]
fn a_script_never_replaces_a_different_file() {
    let sandbox = Sandbox::with(&[(".claude/hooks/block-rm.sh", "mine")]);
    sandbox.hookctl(&["add", "block-rm"]).expect(2, &["is not this recipe's script"]);
    assert!(sandbox.read(".claude/hooks/block-rm.sh") == "mine" && !sandbox.path(SETTINGS).exists());
}

#[test]
fn removing_a_recipe_takes_its_script_unless_it_was_edited() {
    const SCRIPT: &str = ".claude/hooks/block-rm.sh";
    let sandbox = with_recipe(&["block-rm"]);
    let added = sandbox.snapshot();
    sandbox.hookctl(&["remove", "block-rm"]).expect(0, &["Removed 2 hooks"]);
    assert!(!sandbox.path(SCRIPT).exists());
    sandbox.hookctl(&["undo"]).expect(0, &[]);
    assert_eq!(sandbox.snapshot(), added);
    sandbox.write(SCRIPT, "#!/bin/sh\n");
    sandbox.hookctl(&["remove", "block-rm"]).expect(0, &["has been edited, so it stays"]);
}
