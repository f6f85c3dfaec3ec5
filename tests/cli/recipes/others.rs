//! The recipes that are no guards.

use super::{test_cases, with_recipe};
use crate::common::{Sandbox, USER};

#[test]
fn notification_has_a_command_for_each_system() {
    for (platform, program) in [("linux", "notify-send"), ("macos", "osascript"), ("windows", "powershell.exe")] {
        let sandbox = Sandbox::new();
        sandbox.hookctl(&["add", "notification", "--platform", platform]).expect(0, &["Added"]);
        // Two of the three programs are not on this machine.
        sandbox.hookctl(&["lint", "--ignore", "unportable-program"]).expect(0, &["No problems found"]);
        assert_eq!(sandbox.read_json(USER)["hooks"]["Notification"][0]["matcher"], "");
        sandbox.write(&format!("../bin/{program}"), "#!/bin/sh\nprintf '%s|' \"$@\"");
        sandbox.hookctl(&["run", "Notification"]).expect(0, &["exit 0", "Claude Code needs your attention"]);
        test_cases(&sandbox, "notification", 1);
        sandbox.hookctl(&["remove", "notification"]).expect(0, &[]);
        assert_eq!(sandbox.read(USER), "{}\n");
    }
}

#[test]
fn format_passes_only_its_own_files_however_they_are_named() {
    for (formatter, extension) in [
        ("prettier", "ts"),
        ("biome", "tsx"),
        ("ruff", "py"),
        ("gofmt", "go"),
        ("rustfmt", "rs"),
        ("swiftformat", "swift"),
    ] {
        let sandbox = with_recipe(&["format", "--formatter", formatter]);
        sandbox.write(&format!("../bin/{formatter}"), "#!/bin/sh\nfor file do :; done\ngrep -q broken \"$file\" && { echo 'syntax error'; exit 1; }\necho formatted > \"$file\"");
        for (file, expected) in [(format!("it's \"a\" $(b).{extension}"), "formatted\n"), ("notes.txt".into(), "raw")] {
            sandbox.write(&file, "raw");
            sandbox.hookctl(&["run", "PostToolUse", "--file", &file]).expect(0, &["exit 0"]);
            assert_eq!(sandbox.read(&file), expected);
        }
        if formatter == "prettier" {
            sandbox.write("broken.ts", "broken");
            test_cases(&sandbox, "format", 1);
        }
    }
}

#[test]
fn session_context_tells_the_git_state() {
    let sandbox = with_recipe(&["session-context"]);
    sandbox.commit();
    test_cases(&sandbox, "session-context", 2);
}

#[test]
fn stop_gate_blocks_once() {
    test_cases(&with_recipe(&["stop-gate", "--command", "echo \"it's broken\"; false"]), "stop-gate", 2);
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
            format!("#!/bin/sh\ngrep -q 'command\": *\"[^\"]*{}' || exit 0\n{reaction}\n", &name[2..]),
        );
    }
    test_cases(&sandbox, "dispatcher", 5);
}

#[test]
fn a_teams_notification_finds_out_where_it_runs() {
    let sandbox = with_recipe(&["notification", "--scope", "project"]);
    for (system, program) in [
        ("Linux 6.1.0", "notify-send"),
        ("Darwin 23.0.0", "osascript"),
        ("MINGW64_NT-10.0 3.4.10", "powershell.exe"),
        ("Linux 5.15.1-microsoft-standard-WSL2", "powershell.exe"),
    ] {
        sandbox.write("../bin/uname", format!("#!/bin/sh\necho {system}"));
        sandbox.write(&format!("../bin/{program}"), format!("#!/bin/sh\necho shown by {program}"));
        sandbox.hookctl(&["run", "Notification"]).expect(0, &[&format!("shown by {program}")]);
    }
}

#[test]
fn format_finds_the_projects_formatter_though_its_folder_has_a_colon() {
    let sandbox = Sandbox::in_folder("C:/app");
    sandbox.write("node_modules/.bin/biome", "#!/bin/sh\nfor file do :; done\necho \"$1\" > \"$file\"");
    let added = sandbox.hookctl(&["add", "format"]).expect(0, &["format.sh biome"]);
    assert!(!added.stdout.contains("not found"), "{}", added.stdout);
    sandbox.write("a.ts", "raw");
    sandbox.hookctl(&["run", "PostToolUse", "--file", "a.ts"]).expect(0, &["exit 0"]);
    assert_eq!(sandbox.read("a.ts"), "format\n");
}

#[test]
fn format_runs_any_command_on_the_files_that_it_is_for() {
    let sandbox = with_recipe(&["format", "--command", "echo \"it's done\" >", "--pattern", "*.py"]);
    for (file, expected) in [("a $(b).py", "it's done\n"), ("a.js", "raw")] {
        sandbox.write(file, "raw");
        sandbox.hookctl(&["run", "PostToolUse", "--file", file]).expect(0, &["exit 0"]);
        assert_eq!(sandbox.read(file), expected);
    }
}

#[test]
fn self_check_passes_on_what_hookctl_says_and_never_blocks() {
    let mut sandbox = Sandbox::new();
    sandbox.hookctl(&["add", "self-check"]).expect(0, &["Added 2 hooks"]);
    assert_eq!(sandbox.alarms(), [""; 0]);
    let line = sandbox.read_json(USER)["hooks"]["PostToolUse"][0]["hooks"][0]["command"].as_str().unwrap().to_owned();
    sandbox.env.insert("PATH".into(), sandbox.root.join("bin").to_str().unwrap().into());
    let older = "#!/bin/sh\necho 'unrecognized subcommand' >&2; exit 2";
    for (hookctl, expected) in [(None, ""), (Some(older), ""), (Some("#!/bin/sh\necho \"$1\""), "self-check\n")] {
        if let Some(script) = hookctl {
            sandbox.write("../bin/hookctl", script);
        }
        let output = sandbox.command("/bin/sh").args(["-c", &line]).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        assert_eq!(output.stdout, expected.as_bytes());
    }
    sandbox.hookctl(&["remove", "self-check"]).expect(0, &["Removed 2 hooks"]);
}
