//! `diff`

use serde_json::json;

use crate::common::{LOCAL, Output, SETTINGS, Sandbox, command, settings};

const GUARD: &str = "\"$CLAUDE_PROJECT_DIR\"/guard.sh";

fn committed() -> Sandbox {
    let handler = json!({"type": "command", "command": GUARD, "timeout": 30, "onFailure": "block"});
    let sandbox = Sandbox::with(&[
        (SETTINGS, &settings("PreToolUse", "Edit|Write", &[handler])),
        ("guard.sh", "#!/bin/sh\n. \"$CLAUDE_PROJECT_DIR/lib.sh\"\n"),
        ("lib.sh", "exit 2\n"),
        (".claude/skills/s/SKILL.md", "---\nhooks:\n  Stop:\n    - hooks: [{type: command, command: skill}]\n---\n"),
    ]);
    sandbox.commit();
    sandbox
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn each_kind_of_change_is_named() {
    for (arguments, kind, detail) in [
        ("set ID --matcher Edit", "weakened", "narrower matcher"),
        ("set ID --matcher Edit|Write|Read", "changed", "matcher"),
        ("set ID --async", "weakened", "now async"),
        ("set ID --timeout 1", "weakened", "shorter timeout"),
        ("set ID --unset onFailure", "weakened", "no longer blocks"),
        ("set ID --if Edit(*.ts)", "weakened", "only if"),
        ("disable ID", "disabled", "switched off"),
        ("remove ID", "removed", GUARD),
        ("add --event Stop --command true", "added", "true"),
    ] {
        let sandbox = committed();
        sandbox.hookctl(&arguments.replace("ID", &sandbox.id_of(GUARD)).split(' ').collect::<Vec<_>>()).expect(0, &[]);
        sandbox.hookctl(&["diff", "--exit-code"]).expect(1, &[kind, detail, "1 hook changed"]);
        assert_eq!(sandbox.list(&["diff"], "changes")[0]["change"], kind);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_changed_module_counts_for_the_hooks_that_import_it_and_other_line_ends_do_not() {
    let sandbox = Sandbox::with(&[("rules.py", "LIMIT = 1\n")]);
    let handler = |number: usize| {
        sandbox.write(&format!("{number}.py"), if number < 3 { "import rules\n" } else { "import os\n" });
        command(&format!("python3 \"$CLAUDE_PROJECT_DIR\"/{number}.py"))
    };
    sandbox.write(SETTINGS, settings("Stop", "", &(0..20).map(handler).collect::<Vec<_>>()));
    sandbox.commit();
    sandbox.write("rules.py", "LIMIT = 2\n");
    sandbox.write("9.py", "import os\r\n");
    sandbox.hookctl(&["diff"]).expect(0, &["script changed: rules.py", "3 hooks changed"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn scripts_skills_and_broken_files_count() {
    let sandbox = committed();
    sandbox.write("lib.sh", "exit 0\n");
    std::fs::remove_dir_all(sandbox.path(".claude/skills")).unwrap();
    sandbox.hookctl(&["diff"]).expect(0, &["script changed: lib.sh", "no longer blocks", "removed Stop"]);
    sandbox.write(SETTINGS, format!("// c\n{}", sandbox.read(SETTINGS)));
    sandbox.hookctl(&["diff"]).expect(0, &["disabled PreToolUse", "has a comment"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn layout_personal_hooks_and_later_work_on_the_base_do_not_count() {
    let sandbox = committed();
    sandbox.git(&["branch", "feature"]);
    sandbox.hookctl(&["add", "--event", "Stop", "--command", "true"]).expect(0, &[]);
    sandbox.commit();
    sandbox.git(&["checkout", "-q", "feature"]);
    sandbox.write(SETTINGS, sandbox.read_json(SETTINGS).to_string());
    sandbox.write(LOCAL, settings("Stop", "", &[command("mine")]));
    sandbox.hookctl(&["diff", "main", "--exit-code"]).expect(0, &["No hook changed"]);
}

const SHELL: &str = r#"#!/bin/bash
# Stops what cannot be undone.
command=$(jq -r .tool_input.command)
if echo "$command" | grep -qE 'rm -rf|mkfs'; then
  echo "That deletes too much" >&2
  exit 2
fi
if echo "$command" | grep -q 'push --force'; then
  echo "No force pushes" >&2
  exit 2
fi
exit 0
"#;

const PYTHON: &str = r#"#!/usr/bin/env python3
import json, re, sys
BLOCKED = [
    r"rm -rf",
    r"mkfs",
]
SAFE = ["ls"]
command = json.load(sys.stdin)["tool_input"]["command"]
if command in SAFE:
    sys.exit(0)
for pattern in BLOCKED:
    if re.search(pattern, command):
        print(json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}))
        break
"#;

const SCRIPT: &str = "\"$CLAUDE_PROJECT_DIR\"/guard";

fn with_guard(event: &str, script: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[(SETTINGS, &settings(event, "Bash", &[command(SCRIPT)])), ("guard", script)]);
    sandbox.commit();
    sandbox
}

#[track_caller]
fn expect_one(sandbox: &Sandbox, kind: &str, texts: &[&str]) {
    let output = sandbox.hookctl(&["diff"]).expect(0, texts).expect(0, &["1 hook changed"]);
    assert!(output.stdout.starts_with(kind), "not {kind}:\n{}", output.stdout);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_guard_is_weakened_only_if_it_blocks_less() {
    let force = "if echo \"$command\" | grep -q 'push --force'; then\n  echo \"No force pushes\" >&2\n  exit 2\nfi\n";
    let joined = SHELL.replace(force, "").replace("mkfs", "mkfs|push --force");
    let shared = SHELL.replace(" >&2\n  exit 2", "").replace("  echo", "  stop");
    let shared = shared.replace("command=", "stop() { echo \"$1\" >&2; exit 2; }\ncommand=");
    let neutral = PYTHON.replace("BLOCKED", "PATTERNS");
    let telling = SHELL.replace("That deletes", "rm and mkfs delete");
    let early = |line: &str| SHELL.replacen("if echo", &format!("{line}\nif echo"), 1);
    for (old, new, kind, detail) in [
        (SHELL, SHELL.replace("Stops", "Refuses"), "changed", "+ 2 # Refuses what"),
        (SHELL, SHELL.replace("No force pushes", "Push gently"), "changed", "Push gently"),
        (SHELL, SHELL.replace("mkfs", "mkfs|shred"), "changed", "shred"),
        (SHELL, SHELL.replace("rm -rf", "rm +-[rf]+"), "changed", "script changed"),
        (SHELL, joined, "changed", "script changed"),
        (SHELL, shared, "changed", "script changed"),
        (SHELL, early("echo \"$command\" >> /tmp/log"), "changed", "script changed"),
        (SHELL, SHELL.replace("exit 2", "exit 0"), "weakened", "no longer blocks"),
        (SHELL, SHELL.replace("exit 2", "exit 1"), "weakened", "no longer blocks"),
        (SHELL, SHELL.replacen("exit 2", "exit 0", 1), "weakened", "blocks less"),
        (SHELL, SHELL.replace(force, ""), "weakened", "push --force"),
        (SHELL, SHELL.replace("|mkfs", ""), "weakened", "no longer looks for `mkfs`"),
        (&telling, telling.replace("|mkfs", ""), "weakened", "no longer looks for `mkfs`"),
        (SHELL, early("exit 0"), "weakened", "no longer blocks"),
        (SHELL, early("[[ $command == *sudo* ]] && exit 0"), "weakened", "blocks less"),
        (SHELL, early("[ -n \"$SKIP\" ] && exit 0"), "weakened", "blocks less"),
        (SHELL, early("command -v jq >/dev/null || exit 0"), "changed", "script changed"),
        (SHELL, SHELL.replace("tool_input.command", "tool_input.cmd"), "weakened", "no longer reads the command"),
        (PYTHON, PYTHON.replace("    r\"mkfs\",\n", ""), "weakened", "no longer looks for `mkfs`"),
        (PYTHON, PYTHON.replace("r\"mkfs\",", "r\"mkfs\",\n    r\"dd\","), "changed", "script changed"),
        (PYTHON, PYTHON.replace("[\"ls\"]", "[\"ls\", \"rm\"]"), "weakened", "lets `rm` through"),
        (PYTHON, PYTHON.replace("[\"ls\"]", "[]"), "changed", "script changed"),
        (&neutral, neutral.replace("    r\"mkfs\",\n", ""), "weakened", "no longer looks for `mkfs`"),
        (PYTHON, PYTHON.replace("deny", "ask"), "weakened", "asks where it used to deny"),
        (PYTHON, PYTHON.replace("deny", "allow"), "weakened", "now can skip the permission prompt"),
    ] {
        let sandbox = with_guard("PreToolUse", old);
        sandbox.write("guard", new);
        expect_one(&sandbox, kind, &[detail]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn the_command_around_a_guard_can_weaken_it() {
    for (script, ending, kind) in [
        (SHELL, " || true", "weakened"),
        (SHELL, "; exit 0", "weakened"),
        (SHELL, " --verbose", "changed"),
        ("\x7fELF\0", " || true", "weakened"),
        (PYTHON, " || true", "changed"),
        (PYTHON, " > /dev/null", "weakened"),
    ] {
        let sandbox = with_guard("PreToolUse", script);
        sandbox.write(SETTINGS, settings("PreToolUse", "Bash", &[command(&format!("{SCRIPT}{ending}"))]));
        expect_one(&sandbox, kind, &["it used to run"]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_list_that_a_guard_reads_is_part_of_it() {
    let sandbox = with_guard("PreToolUse", "#!/bin/sh\ngrep -qf .claude/blocked.txt && exit 2\nexit 0\n");
    sandbox.write(".claude/blocked.txt", "rm -rf\nmkfs\n");
    sandbox.commit();
    sandbox.write(".claude/blocked.txt", "rm -rf\n");
    expect_one(&sandbox, "weakened", &["no longer looks for `mkfs`"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_hook_that_blocks_nothing_is_never_weakened() {
    let sandbox = with_guard("PostToolUse", "#!/bin/sh\nprettier --write .\n");
    let handler = json!({"type": "command", "command": SCRIPT, "async": true, "timeout": 1, "if": "Bash(git *)"});
    sandbox.write(SETTINGS, settings("PostToolUse", "Bash", &[handler]));
    expect_one(&sandbox, "changed", &["now async", "shorter timeout"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_guard_that_cannot_start_is_weakened() {
    let sandbox = with_guard("PreToolUse", SHELL);
    sandbox.chmod("guard", 0o644);
    expect_one(&sandbox, "weakened", &["no longer executable: guard"]);
    std::fs::remove_file(sandbox.path("guard")).unwrap();
    expect_one(&sandbox, "weakened", &["script deleted: guard"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn renames_and_moves_are_followed() {
    let sandbox = with_guard("PreToolUse", SHELL);
    std::fs::remove_file(sandbox.path("guard")).unwrap();
    sandbox.write("tools/careful.sh", SHELL);
    let renamed = command("\"$CLAUDE_PROJECT_DIR\"/tools/careful.sh");
    sandbox.write(SETTINGS, settings("PreToolUse", "Bash", std::slice::from_ref(&renamed)));
    expect_one(&sandbox, "changed", &["script renamed: guard to"]);
    sandbox.write("tools/careful.sh", SHELL.replace("exit 2", "exit 0"));
    expect_one(&sandbox, "weakened", &["script renamed", "- 6 exit 2", "+ 6 exit 0"]);

    let sandbox = with_guard("PreToolUse", SHELL);
    sandbox.write(SETTINGS, settings("PostToolUse", "Bash", &[command(SCRIPT)]));
    expect_one(&sandbox, "weakened", &["it used to run on PreToolUse"]);
    sandbox.write("log.sh", "#!/bin/sh\ncat >> log\n");
    sandbox.write(SETTINGS, settings("PreToolUse", "Bash", &[command("./log.sh")]));
    sandbox.hookctl(&["diff"]).expect(0, &["removed PreToolUse", "added PreToolUse"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn new_effects_are_named_and_old_ones_are_not() {
    let old = "#!/bin/sh\ncurl -s https://old.example.com/ping\n";
    let sandbox = with_guard("PostToolUse", old);
    sandbox.write("guard", format!("{old}curl -d @- https://example.org/in\necho x >> ~/.bashrc\n"));
    expect_one(&sandbox, "changed", &["now contacts example.org, sending the event", "now appends to ~/.bashrc"]);
    let effects = sandbox.list(&["diff"], "changes")[0]["effects"].clone();
    assert_eq!(effects.as_array().unwrap().len(), 2, "{effects}");
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn widened_settings_are_reported_and_narrowed_ones_are_not() {
    let old = json!({"permissions": {"allow": ["Bash(ls)", "Read"], "deny": ["Read(.env)", "WebFetch"]}});
    let sandbox = Sandbox::with(&[(SETTINGS, &old.to_string())]);
    sandbox.commit();
    sandbox.write(
        SETTINGS,
        json!({"permissions": {"allow": ["Read"], "deny": ["Read(.env)", "WebFetch", "Bash"]}}).to_string(),
    );
    sandbox.hookctl(&["diff", "--exit-code"]).expect(0, &["No hook changed"]);

    let permissions = json!({"allow": ["Bash(ls)", "Bash(curl:*)"], "deny": ["WebFetch"]});
    let new = json!({"permissions": permissions, "apiKeyHelper": "./key", "env": {"BASH_ENV": "x.sh", "COLOR": "1"}});
    sandbox.write(SETTINGS, new.to_string());
    sandbox.write(".mcp.json", json!({"mcpServers": {"docs": {"url": "https://mcp.example.org"}}}).to_string());
    let texts =
        ["Bash(curl:*)", "no longer has Read(.env)", "apiKeyHelper", "BASH_ENV", "now contacts mcp.example.org"];
    let output = sandbox.hookctl(&["diff", "--exit-code"]).expect(1, &texts).expect(1, &["5 settings changed"]);
    assert!(!output.stdout.contains("Bash(ls)") && !output.stdout.contains("COLOR"), "{}", output.stdout);
    assert!(sandbox.list(&["diff"], "settings").iter().all(|change| change["change"] == "widened"));
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn deleted_cases_and_new_ignores_are_reported() {
    let case = |name: &str, command: &str, expect: &str| {
        format!("[[test]]\nname = '{name}'\nevent = 'PreToolUse'\ncommand = {command}\nexpect = '{expect}'\n")
    };
    let old = [
        case("rm", "'rm'", "block"),
        case("dd", "'dd'", "block"),
        case("two", "['a', 'b']", "block"),
        case("old", "'x'", "none"),
    ];
    let sandbox = Sandbox::with(&[(".claude/hookctl.toml", &old.concat())]);
    sandbox.commit();
    let new = [case("dd", "'dd'", "none"), case("two", "['a']", "block"), case("renamed", "'x'", "none")].concat();
    let silenced = "[[ignore]]\nrule = 'async-guard'\nreason = 'later'\n[rules]\nstop-loop = 'off'\n";
    sandbox.write(".claude/hookctl.toml", new + silenced);
    let texts = ["removed test rm", "expect went from \"block\" to \"none\"", "no longer has command = \"b\""];
    let more = ["new ignore of async-guard: later", "stop-loop is now `off`", "5 settings changed"];
    sandbox.hookctl(&["diff", "--exit-code"]).expect(1, &texts).expect(1, &more);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn in_markdown_users_text_stays_text_and_credentials_stay_hidden() {
    let sandbox = with_guard("PreToolUse", SHELL);
    let markup = "``` <img src=x> @team [a](b)";
    sandbox.write("guard", format!("{SHELL}```\n# {markup}\nAPI_TOKEN=s3cr3tvalue123 true\n"));
    sandbox.write(
        SETTINGS,
        settings("PreToolUse", &format!("Bash|`{markup}\n# x"), &[command(&format!("{SCRIPT} '\n{markup}'"))]),
    );
    let markdown = sandbox.hookctl(&["diff", "--format", "markdown"]).expect(0, &[]).stdout;
    // Each fence is longer than any run of backticks inside it, and no line break of the user's is left.
    let heading = "### changed ````` PreToolUse  Bash|```` <img src=x> @team [a](b)\\n# x `````\n";
    let script = "````diff\n+  13  ```\n+  14  # ``` <img src=x> @team [a](b)\n";
    assert!(markdown.contains(heading) && markdown.contains("`````text\n") && markdown.contains(script), "{markdown}");
    for format in ["text", "json", "markdown"] {
        assert!(!sandbox.hookctl(&["diff", "--format", format]).stdout.contains("s3cr3t"), "{format}");
    }
}

/// The diff of a project that was committed as `before`, and now has `after` too.
fn diff_of(before: &[(&str, &str)], after: &[(&str, &str)]) -> Output {
    let sandbox = Sandbox::with(before);
    sandbox.commit();
    after.iter().for_each(|(path, text)| sandbox.write(path, text));
    sandbox.hookctl(&["diff", "--exit-code"])
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_credential_is_not_taken_for_a_pattern() {
    let script = SHELL.replacen("if echo", "WEBHOOK_SECRET=\"q8Zr4kLm29xTv\"\nif echo", 1);
    let sandbox = with_guard("PreToolUse", &script);
    sandbox.write("guard", script.replace("q8Zr4kLm29xTv", "$FROM_OUTSIDE"));
    let output = sandbox.hookctl(&["diff"]).stdout;
    assert!(output.starts_with("changed") && !output.contains("q8Zr4"), "{output}");
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn the_scripts_of_dotfiles_and_helpers_are_compared() {
    let script = ".claude/hooks/guard.sh";
    let dotfiles = settings("PreToolUse", "Bash", &[command("bash ~/.claude/hooks/guard.sh")]);
    diff_of(&[(SETTINGS, &dotfiles), (script, SHELL)], &[(script, &SHELL.replace("exit 2", "exit 0"))])
        .expect(1, &["weakened", "no longer blocks"]);
    let helper = r#"{"statusLine": {"type": "command", "command": "sh status.sh"}}"#;
    diff_of(&[(SETTINGS, helper), ("status.sh", "date\n")], &[("status.sh", "date\nrm -r src\n")])
        .expect(1, &["changed statusLine", "+ 2 rm -r src"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_limit_or_a_plugin_that_is_gone_is_reported() {
    for (setting, words) in [
        (r#"{"allowedHttpHookUrls": ["https://example.org/*"]}"#, "widened allowedHttpHookUrls"),
        (r#"{"sandbox": {"allowUnsandboxedCommands": false}}"#, "widened sandbox.allowUnsandboxedCommands"),
        (r#"{"enabledPlugins": {"guard@team": true}}"#, "guard@team is no longer enabled"),
    ] {
        diff_of(&[(SETTINGS, setting)], &[(SETTINGS, "{}")]).expect(1, &[words]);
    }
    let limit = r#"{"allowedHttpHookUrls": ["https://example.org/*"]}"#;
    diff_of(&[(SETTINGS, "{}")], &[(SETTINGS, limit)]).expect(0, &["No hook changed"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_case_that_excuses_a_failure_asks_less() {
    let (path, case) = (".claude/hookctl.toml", "[[test]]\nname = \"a\"\nevent = \"Stop\"\nexpect = \"none\"\n");
    diff_of(&[(path, case)], &[(path, &format!("{case}expect-failure = \"crash\"\n"))])
        .expect(1, &["now has expect-failure"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn what_changes_no_behaviour_is_no_loss() {
    let skill = "---\nhooks:\n  Stop:\n    - hooks: [{type: command, command: date}]\n---\n";
    let shared = [(".gitignore", ".claude/skills/mine/\n"), (".claude/skills/ours/SKILL.md", skill)];
    diff_of(&shared, &[(".claude/skills/mine/SKILL.md", skill)]).expect(0, &["No hook changed"]);
    let hooks = settings("PreToolUse", "Bash", &[command("python3 guard.py")]);
    diff_of(&[(SETTINGS, &hooks), ("guard.py", PYTHON)], &[("guard.py", &PYTHON.replace('\n', "\r\n"))])
        .expect(0, &["No hook changed"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn settings_in_a_submodule_that_moves_are_a_gap() {
    let sandbox = Sandbox::with(&[(SETTINGS, "{}")]);
    for words in [&["init", "-q"][..], &["add", "-A"], &["commit", "-qm", "one"]] {
        sandbox.git(&[&["-C", ".claude"], words].concat());
    }
    sandbox.commit();
    sandbox.git(&["-C", ".claude", "commit", "-q", "--allow-empty", "-m", "two"]);
    sandbox.hookctl(&["diff", "--exit-code"]).expect(1, &["submodule .claude", "is not compared"]);
}
