//! No output holds a value of `env` or of a header, a URL's password, or a raw control character.

use serde_json::json;

use crate::common::{SETTINGS, Sandbox};

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn no_command_prints_a_secret_or_a_control_character() {
    let http = json!({"type": "http", "url": "http://me:SECRET-1@localhost/", "headers": {"X-Key": "SECRET-2"}, "if": "Read", "timeout": 5000});
    let leak =
        json!({"type": "command", "command": "echo \"$TOKEN\" >&2; printf '\u{1b}[2J\u{9b}'; exit 2", "\u{1b}]0;": 1});
    let content = json!({"env": {"TOKEN": "SECRET-3"}, "hooks": {"PreToolUse": [{"matcher": "Bash|edit", "hooks": [http, leak]}]}});
    for text in
        [content.to_string(), format!("{content:#}"), content.to_string().replace("\"},\"hooks", "\",},\"hooks")]
    {
        let sandbox = Sandbox::with(&[
            (SETTINGS, "{}"),
            (".claude/hookctl.toml", "[[test]]\nname = 't'\nevent = 'PreToolUse'\nexpect = 'allow'"),
        ]);
        sandbox.commit();
        sandbox.write(SETTINGS, text);
        let id = sandbox.ids().remove(0);
        let lines = [
            "show",
            "show --format json",
            "lint",
            "lint --format json",
            "lint --format github",
            "lint --format sarif",
            "lint --diff",
            "diff",
            "diff --format json",
            "run PreToolUse",
            "run PreToolUse --format json",
            "test",
            "test --format json",
            "test --format github",
            "add block-rm",
            "disable ID",
            "move ID --scope local",
            "undo",
            "set ID --header X-Key:SECRET-4",
            "undo",
            "remove ID",
            "undo",
            "lint --fix",
        ];
        for line in lines {
            let output = sandbox.hookctl(&line.replace("ID", &id).split(' ').collect::<Vec<_>>());
            let all = output.stdout + &output.stderr;
            assert!(
                !all.is_empty() && !all.contains("SECRET") && !all.contains(['\u{1b}', '\u{9b}']),
                "{line}:\n{all}"
            );
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_cloned_repository_can_neither_run_anything_nor_steer_a_fix_outside() {
    let hook = crate::common::command("\"$CLAUDE_PROJECT_DIR\"/guard.sh \"$(touch ran)\"");
    let sandbox = Sandbox::with(&[
        (SETTINGS, &crate::common::settings("PreToolUse", "Bash", &[hook])),
        ("../outside.sh", "#!/bin/sh\r\ntouch ran\r\n"),
    ]);
    sandbox.chmod("../outside.sh", 0o644);
    sandbox.symlink("guard.sh", "../outside.sh");
    sandbox.write(".gitattributes", "* filter=x diff=x");
    sandbox.commit();
    for key in ["core.fsmonitor", "core.pager", "filter.x.clean", "filter.x.smudge", "diff.x.textconv"] {
        sandbox.git(&["config", key, "touch ran"]);
    }
    let before = sandbox.snapshot();
    sandbox.hookctl(&["show"]).expect(0, &[]);
    sandbox.hookctl(&["diff"]).expect(0, &[]);
    sandbox.hookctl(&["lint", "--fix", "--unsafe-fixes"]).expect(1, &["lies outside the project"]);
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn credentials_in_commands_and_diff_context_are_hidden_but_code_is_not() {
    let leak = "API_KEY=SECRET1 $CLAUDE_PROJECT_DIR/x.sh -H 'Authorization: token SECRET2' -u me:SECRET3 \
                https://hooks.slack.com/services/T0/B0/SECRET4 https://SECRET5@example.org/?token=SECRET6";
    let code = r#"node -e "run({env:process.env});more()""#;
    let handlers = [leak, code].map(crate::common::command);
    let content =
        json!({"hooks": {"Stop": [{"hooks": handlers}]}, "permissions": {"allow": ["Bash(mysql -pSECRET7:*)"]}});
    let sandbox = Sandbox::with(&[(SETTINGS, "{}")]);
    sandbox.commit();
    sandbox.write(SETTINGS, content.to_string());
    let lines = [
        "show",
        "show --format json",
        "audit",
        "audit --format json",
        "diff",
        "diff --format json",
        "diff --format markdown",
        "lint",
        "lint --diff",
        "lint --format concise",
        "lint --format json",
        "lint --format github",
        "lint --format sarif",
        "add --event Stop --command true",
        "undo --list",
        "undo",
    ];
    for line in lines {
        let output = sandbox.hookctl(&line.split(' ').collect::<Vec<_>>());
        assert!(output.status < 2 && !output.stdout.is_empty(), "{line}:\n{}", output.stderr);
        assert!(!output.stdout.contains("SECRET") && !output.stderr.contains("SECRET"), "{line}:\n{}", output.stdout);
    }
    sandbox.hookctl(&["show"]).expect(0, &[code]);
}
