//! `server`, as an editor sees it.

mod editor;

use serde_json::{Value, json};

use self::editor::{Editor, edited};
use crate::common::{SETTINGS, Sandbox, USER, command, settings};

const SCRIPT: &str = "tools/guard.sh";
const GUARD: &str = "#!/bin/sh\nif jq -r .tool_input.command | grep -q rm; then\n  echo Blocked >&2\n  exit 1\nfi\n";
const TOML: &str = ".claude/hookctl.toml";
const SKILL: &str = ".claude/skills/a/SKILL.md";
const NONE: [&str; 0] = [];

fn guard_hook(matcher: &str) -> String {
    settings("PreToolUse", matcher, &[command(&format!("\"$CLAUDE_PROJECT_DIR\"/{SCRIPT}"))])
}

fn miscased() -> String {
    settings("PostToolUse", "edit", &[command("true")])
}

#[test]
fn a_change_in_one_unsaved_file_updates_the_others() {
    let sandbox = Sandbox::with(&[(SETTINGS, "{}"), (SCRIPT, GUARD)]);
    let mut editor = Editor::start(&sandbox);
    editor.set(SCRIPT, GUARD);
    assert_eq!(editor.rules(SCRIPT), NONE);
    editor.set(SETTINGS, &guard_hook("Bash"));
    assert_eq!(editor.rules(SCRIPT), ["exit-1-for-policy"]);
    editor.set(TOML, "rules.exit-1-for-policy = 'off'");
    assert_eq!(editor.rules(SCRIPT), NONE);
    editor.close(TOML);
    assert_eq!(editor.rules(SCRIPT), ["exit-1-for-policy"]);
    editor.set(SCRIPT, &GUARD.replace("exit 1", "exit 2"));
    assert_eq!(editor.rules(SCRIPT), NONE);
    editor.close(SCRIPT);
    assert_eq!(editor.rules(SCRIPT), ["exit-1-for-policy"]);
    editor.close(SETTINGS);
    assert_eq!(editor.rules(SCRIPT), NONE);
}

#[test]
fn every_kind_of_hook_file_gets_diagnostics() {
    let sandbox = Sandbox::with(&[("plugins/one/.claude-plugin/plugin.json", r#"{"name": "one"}"#)]);
    let mut editor = Editor::start(&sandbox);
    let skill =
        "---\nhooks:\n  PostToolUse:\n    - matcher: edit\n      hooks: [{type: command, command: 'true'}]\n---\n";
    editor.set(SKILL, "No frontmatter yet");
    editor.set(TOML, "\n[rules]\nnope = 'off'");
    assert_eq!(editor.alarms(TOML)[0]["range"]["start"], json!({"line": 2, "character": 7}));
    for (path, text) in [
        (SKILL, skill),
        (USER, &miscased()),
        ("plugins/one/hooks/hooks.json", &miscased()),
        ("../other/.claude/settings.json", &miscased()),
        ("../managed/managed-settings.json", &miscased()),
    ] {
        editor.set(path, text);
        assert_eq!(editor.rules(path), ["matcher-case"], "{path}");
    }
}

#[test]
fn unrelated_files_get_nothing_and_no_hook_is_run() {
    let hook = settings("SessionStart", "Startup", &[command("touch ran")]);
    let sandbox = Sandbox::with(&[(SETTINGS, &hook), (USER, &miscased())]);
    let (files, mut editor) = (sandbox.snapshot(), Editor::start(&sandbox));
    for path in ["package.json", ".vscode/settings.json", "README.md", "other.sh", "Cargo.toml"] {
        editor.set(path, &format!("{},", miscased()));
        assert!(editor.alarms(path).is_empty() && editor.diagnostics.is_empty(), "{path}");
        assert_eq!(editor.ask("completion", path, r#"{"hooks": {‸"#), Value::Null);
    }
    editor.set(SETTINGS, &hook);
    editor.actions(SETTINGS);
    editor.ask("hover", SETTINGS, &hook.replace("touch", "to‸uch"));
    assert_eq!((editor.diagnostics.len(), sandbox.snapshot() == files), (1, true));
}

#[test]
fn positions_count_utf16_units_with_crlf_and_a_bom() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    let line = r#""model": "😀é", "hooks": {"PostToolUse": [{"matcher": "edit", "hooks": []}]}}"#;
    for (start, line_number, shift) in [("{\r\n", 1, 0), ("\u{feff}{", 0, 2)] {
        editor.set(
            SETTINGS,
            &format!("{start}{}\r\n", line.replace("[]", r#"[{"type": "command", "command": "true"}]"#)),
        );
        let range = editor.alarms(SETTINGS)[0]["range"].clone();
        assert_eq!(range["start"], json!({"line": line_number, "character": 55 + shift}));
        let change = json!({"range": range, "text": "Edit"});
        let document = json!({"uri": editor.uri(SETTINGS), "version": 99});
        editor.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": [change]}));
        assert_eq!(editor.rules(SETTINGS), NONE);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn a_file_that_is_open_under_another_name_is_found() {
    let sandbox = Sandbox::with(&[("../dotfiles/claude.json", "{}")]);
    sandbox.symlink(USER, "../../dotfiles/claude.json");
    let mut editor = Editor::start(&sandbox);
    editor.set("../dotfiles/claude.json", &miscased());
    assert_eq!(editor.rules("../dotfiles/claude.json"), ["matcher-case"]);
}

#[test]
fn fixes_are_code_actions_and_unsafe_ones_say_so() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    editor.set(SETTINGS, &miscased());
    editor.apply(SETTINGS, "Fix: write `Edit`");
    assert_eq!(editor.texts[&editor.uri(SETTINGS)], miscased().replace("edit", "Edit"));
    editor.set(SETTINGS, "// why\n{}");
    assert_eq!(editor.actions(SETTINGS)[0]["isPreferred"], false);
    editor.apply(SETTINGS, "Fix (unsafe): ");
    assert_eq!(editor.rules(SETTINGS), NONE);
}

#[test]
#[cfg_attr(windows, ignore = "needs file modes")]
fn a_script_is_made_executable_by_a_command() {
    let sandbox = Sandbox::with(&[(SETTINGS, &guard_hook("Bash")), (SCRIPT, GUARD)]);
    sandbox.chmod(SCRIPT, 0o644);
    let mut editor = Editor::start(&sandbox);
    editor.set(SETTINGS, &guard_hook("Bash"));
    editor.apply(SETTINGS, "Fix: make it executable");
    assert_eq!((editor.rules(SETTINGS).len(), sandbox.mode(SCRIPT) & 0o100), (0, 0o100));
}

#[test]
fn a_finding_is_ignored_by_a_comment_where_that_is_harmless_and_else_in_hookctl_toml() {
    let sandbox = Sandbox::with(&[(SETTINGS, &guard_hook("Bash")), (SCRIPT, GUARD)]);
    let mut editor = Editor::start(&sandbox);
    editor.set(SCRIPT, GUARD);
    editor.apply(SCRIPT, "Ignore exit-1-for-policy on this line");
    let expected = GUARD.replace("  exit", "  # hookctl: ignore[exit-1-for-policy]\n  exit");
    assert_eq!((editor.rules(SCRIPT).len(), &editor.texts[&editor.uri(SCRIPT)]), (0, &expected));

    editor.set(SCRIPT, &GUARD.replace(">&2", ">&2; \\"));
    editor.apply(SCRIPT, "Ignore exit-1-for-policy for this hook");
    editor.set(".claude/settings.local.json", &miscased());
    editor.apply(".claude/settings.local.json", "Ignore matcher-case");
    for path in [SCRIPT, TOML, ".claude/settings.local.json"] {
        assert_eq!(editor.rules(path), NONE, "{path}");
    }
    assert_eq!(editor.texts[&editor.uri(TOML)].matches("[[ignore]]").count(), 2);
}

#[test]
fn hover_says_what_things_do_and_definition_opens_the_script() {
    let sandbox =
        Sandbox::with(&[(SCRIPT, &format!("{}curl https://example.com\n", GUARD.replace("exit 1", "exit 2")))]);
    let mut editor = Editor::start(&sandbox);
    let marked = |word: &str| guard_hook("^Web.*").replacen(word, &format!("‸{word}"), 1);
    for (word, expected) in [
        ("ToolUse", &["before a tool call runs", "Exit 2 blocks"][..]),
        ("Web.*", &["`tool_name`", "`WebFetch` and `WebSearch`"]),
        ("type", &["`command`, `http`"]),
        ("command\":", &["on stdin"]),
        ("tools/", &["guard.sh", "`tool_input.command`", "It can block", "example.com"]),
    ] {
        let hover = editor.ask("hover", SETTINGS, &marked(word));
        let text = hover["contents"]["value"].as_str().unwrap_or_default();
        assert!(expected.iter().all(|part| text.contains(part)), "{word}: {text}");
    }
    assert_eq!(editor.ask("hover", SETTINGS, r#"{"env": {"St‸op": "1"}}"#), Value::Null);
    assert_eq!(editor.ask("definition", SETTINGS, &marked("tools/"))[0]["uri"], editor.uri(SCRIPT));
    assert_eq!(editor.ask("definition", SETTINGS, &marked("ToolUse")), Value::Null);
}

#[test]
fn completion_inserts_what_fits_into_half_typed_text() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    for (path, before, typed, completed, label, absent) in [
        (SETTINGS, r#"{"hooks": {"Stop": [], "#, "‸", r#""PreToolUse""#, "PreToolUse", "Stop"),
        (SETTINGS, r#"{"hooks": {"#, "\"Pre‸\n}}", "\"PreToolUse\"\n}}", "PreToolUse", "Bash"),
        (SETTINGS, r#"{"hooks": {"PreToolUse": [{"matcher": "#, r#""Edit|W‸""#, r#""Edit|Write""#, "Write", "startup"),
        (SETTINGS, r#"{"hooks": {"SessionStart": [{"matcher": "#, r#""‸""#, r#""resume""#, "resume", "Bash"),
        (SETTINGS, r#"{"hooks": {"Stop": [{"hooks": [{"type": "http", "#, r#""‸"}"#, r#""url"}"#, "url", "command"),
        (SETTINGS, r#"{"hooks": {"Setup": [{"hooks": [{"type": "#, "‸}", r#""command"}"#, "command", "prompt"),
        (
            SKILL,
            "---\nhooks:\n  Stop:\n    - hooks:\n      - type: command\n        ",
            "ti‸\n---\n",
            "timeout\n---\n",
            "timeout",
            "url",
        ),
        (SKILL, "---\nhooks:\n  ", "‸\n---\n", "Stop\n---\n", "Stop", "matcher"),
        (SKILL, "---\nhooks:\n  PreToolUse:\n    - matcher:", "‸\n---\n", " Bash\n---\n", "Bash", "startup"),
    ] {
        let items = editor.ask("completion", path, &format!("{before}{typed}"));
        let item = |label: &str| items.as_array()?.iter().find(|item| item["label"] == label);
        let edit = item(label).unwrap_or_else(|| panic!("{before}{typed}: {items}"))["textEdit"].clone();
        assert_eq!(edited(&editor.texts[&editor.uri(path)], &[edit]), format!("{before}{completed}"));
        assert_eq!(item(absent), None);
    }
}

#[test]
fn every_prefix_of_a_file_can_be_asked_about() {
    let sandbox = Sandbox::with(&[(SCRIPT, GUARD)]);
    let mut editor = Editor::start(&sandbox);
    let json = r#"{"hooks":{"Stop":[{"matcher":"é|\"","hooks":[{"command":"ls 😀"}]}]}}"#;
    for (path, text) in [(SETTINGS, json), (SKILL, "---\r\nhooks:\r\n  é:\r\n  - matcher: 'é' # x\r\n---\r\n")] {
        for (at, _) in text.char_indices() {
            for marked in [format!("{}‸", &text[..at]), format!("{}‸{}", &text[..at], &text[at..])] {
                editor.ask("completion", path, &marked);
                editor.ask("hover", path, &marked);
            }
        }
    }
    assert_eq!(editor.rules(SETTINGS).first().map(String::as_str), Some("matcher-ignored"));
}

#[test]
fn bad_messages_are_refused_and_the_exit_status_tells_of_the_shutdown() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::start(&sandbox);
    editor.notify("textDocument/didOpen", json!({"textDocument": 3}));
    let code = |editor: &mut Editor, method| editor.exchange(method, json!({})).response_result.unwrap_err().code;
    assert_eq!([code(&mut editor, "textDocument/hover"), code(&mut editor, "nothing")], [-32602, -32601]);
    editor.request("shutdown", Value::Null);
    assert_eq!(editor.exit(), Some(0));
    assert_eq!(Editor::start(&sandbox).exit(), Some(1));
}
