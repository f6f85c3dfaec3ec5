//! `test` and `run --save`.

use serde_json::json;

use super::with_hooks;
use crate::common::{SETTINGS, Sandbox, USER, command, settings};

const CASES: &str = ".claude/hookctl.toml";
const GUARD: &str = "grep -q force && echo 'no forced push' >&2 && exit 2; exit 0";

fn case(fields: &str) -> String {
    format!("[[test]]\nname = 't'\nevent = 'PreToolUse'\n{fields}\n")
}

#[test]
fn a_saved_case_passes_until_the_guard_breaks() {
    let sandbox = with_hooks("PreToolUse", &[command("grep -q force && echo no >&2 && exit 2; exit 0")]);
    sandbox.write(".claude/hookctl.toml", "# ours\r\nversion = 1");
    sandbox
        .hookctl(&[
            "run",
            "PreToolUse",
            "--command",
            "git push --force \"x\"",
            "--set",
            "permission_mode=plan",
            "--save",
            "push",
        ])
        .expect(0, &["Saved"]);
    sandbox.hookctl(&["run", "PreToolUse", "--save", "push"]).expect(2, &["already has a test"]);
    sandbox.hookctl(&["run", "PreToolUse", "--save", "echo"]).expect(0, &[]);
    assert!(sandbox.read(".claude/hookctl.toml").starts_with("# ours\r\nversion = 1\r\n\r\n[[test]]\r\n"));
    sandbox.write(USER, settings("PreToolUse", "", &[command("exit 2")]));
    sandbox.hookctl(&["test"]).expect(0, &["2 passed, 0 failed"]);
    sandbox.write(SETTINGS, sandbox.read(SETTINGS).replace("exit 2", "exit 1"));
    sandbox
        .hookctl(&["test"])
        .expect(1, &["FAIL push", "expected the decision block, but it is none", "exit 1: does not block"]);
    sandbox.hookctl(&["test", "--format", "github"]).expect(1, &["::error file=.claude/hookctl.toml,line=4"]);
    assert_eq!(sandbox.hookctl(&["test", "echo", "--format", "json"]).json()["passed"], 1);
}

#[test]
fn a_case_that_rests_on_a_hook_that_was_not_run_fails() {
    let sandbox = with_hooks("Stop", &[json!({"type": "prompt", "prompt": "Done?"})]);
    sandbox.hookctl(&["test"]).expect(2, &["there is no [[test]]"]);
    for (fields, status, text) in [
        ("expect = 'none'", 1, "was not run"),
        ("expect = 'none'\nallow-not-run = true", 0, "1 passed"),
        ("", 2, "toml:1: a test needs"),
    ] {
        sandbox.write(".claude/hookctl.toml", format!("[[test]]\nname = 't'\nevent = 'Stop'\n{fields}"));
        sandbox.hookctl(&["test"]).expect(status, &[text]);
    }
}

#[test]
fn a_broken_hook_fails_a_case_that_does_not_expect_it() {
    for (line, decision, failure) in [
        ("python3 missing.py", "block", "cannot-start"),
        ("python3 missing.py || true", "none", "cannot-start"),
        ("./missing.sh", "none", "cannot-start"),
        ("./missing.sh || exit 2", "block", "cannot-start"),
        ("python3 crash.py", "none", "crash"),
        ("python3 crash.py || exit 2", "block", "crash"),
        ("sh unclosed.sh", "block", "crash"),
        ("sh needs-tool.sh", "none", "cannot-start"),
        ("kill -9 $$", "none", "crash"),
        ("echo '{not json}'", "none", "crash"),
    ] {
        let sandbox = with_hooks("PreToolUse", &[command(line)]);
        sandbox.write("crash.py", "raise KeyError('a')\n");
        sandbox.write("needs-tool.sh", "no-such-tool && exit 2\nexit 0\n");
        sandbox.write("unclosed.sh", "if true; then\n");
        sandbox.write(CASES, case(&format!("expect = '{decision}'")));
        sandbox.hookctl(&["test"]).expect(1, &[&format!("expect-failure = \"{failure}\"")]);
        sandbox.write(CASES, case(&format!("expect = '{decision}'\nexpect-failure = '{failure}'")));
        sandbox.hookctl(&["test"]).expect(0, &["1 passed"]);
    }
}

#[test]
fn a_timeout_is_a_failure_even_where_it_blocks() {
    let handler = json!({"type": "command", "command": "sleep 30", "timeout": 0.2, "onFailure": "block"});
    let sandbox = with_hooks("PreToolUse", &[handler]);
    sandbox.write(CASES, case("expect = 'block'"));
    sandbox.hookctl(&["test"]).expect(1, &["timed out"]);
    sandbox.write(CASES, case("expect = 'block'\nexpect-failure = 'crash'"));
    sandbox.hookctl(&["test"]).expect(1, &["expected the failure crash"]);
}

#[test]
fn a_guard_in_a_file_that_is_skipped_fails_a_case_that_expects_nothing() {
    let sandbox = with_hooks("PreToolUse", &[command(GUARD)]);
    sandbox.write(SETTINGS, format!("// ours\n{}", sandbox.read(SETTINGS)));
    sandbox.write(CASES, case("expect = 'none'"));
    sandbox.hookctl(&["test"]).expect(1, &["could not start (Claude Code skips its file"]);
}

#[test]
fn a_deny_with_exit_1_is_a_decision() {
    let deny = json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}});
    let sandbox = with_hooks("PreToolUse", &[command(&format!("echo '{deny}'; exit 1"))]);
    sandbox.write(CASES, case("expect = 'block'"));
    sandbox.hookctl(&["test"]).expect(0, &["1 passed"]);
}

#[test]
fn save_keeps_what_is_expected_and_the_reason_of_a_block() {
    let sandbox = with_hooks("PreToolUse", &[command(GUARD)]);
    let save =
        |line, name| sandbox.hookctl(&["run", "PreToolUse", "--command", line, "--expect", "block", "--save", name]);
    save("git push --force", "long").expect(0, &["Saved"]);
    assert!(sandbox.read(CASES).ends_with("expect = \"block\"\nreason-contains = \"no forced push\"\n"));
    save("git push -f", "short").expect(1, &["expected the decision block, but it is none", "Saved"]);
    assert!(sandbox.read(CASES).ends_with("command = \"git push -f\"\nexpect = \"block\"\n"));
    sandbox.hookctl(&["test"]).expect(1, &["ok long", "FAIL short"]);
    sandbox.hookctl(&["run", "PreToolUse", "--expect", "deny"]).expect(1, &["expected the decision block"]);
}

#[test]
fn a_saved_case_holds_no_path_of_this_machine() {
    let sandbox = with_hooks("PreToolUse", &[command("echo \"$PWD/.env is protected\" >&2; exit 2")]);
    let file = sandbox.path(".env");
    sandbox.hookctl(&["run", "PreToolUse", "--file", file.to_str().unwrap(), "--save", "env"]).expect(0, &[]);
    let expected = "file = \".env\"\nexpect = \"block\"\nreason-contains = \"/.env is protected\"\n";
    assert!(sandbox.read(CASES).ends_with(expected), "{}", sandbox.read(CASES));
}

#[test]
fn save_refuses_an_accident_and_a_credential() {
    let sandbox = with_hooks("PreToolUse", &[command("python3 missing.py")]);
    sandbox.hookctl(&["run", "PreToolUse", "--save", "t"]).expect(1, &["could not start", "Nothing was saved"]);
    sandbox.write(SETTINGS, settings("PreToolUse", "", &[command(GUARD)]));
    let leak = ["run", "PreToolUse", "--command", "API_KEY=\"hunter2hunter2\" deploy", "--save", "t"];
    sandbox.hookctl(&leak).expect(2, &["--allow-secrets"]);
    let in_field = ["run", "PreToolUse", "--set", "tool_input.password=hunter2hunter2", "--save", "t"];
    sandbox.hookctl(&in_field).expect(2, &["--allow-secrets"]);
    assert!(!sandbox.path(CASES).exists());
    sandbox.hookctl(&[&leak[..], &["--allow-secrets"]].concat()).expect(0, &["Saved"]);
    assert!(sandbox.read(CASES).contains("hunter2hunter2"));
}

#[test]
fn a_case_is_played_for_each_item_of_its_list() {
    let sandbox = with_hooks("PreToolUse", &[command(GUARD)]);
    for (fields, status, text) in [
        ("command = ['a --force', 'b --force']", 0, "ok t (2 events)"),
        ("commands = ['a --force', 'b -f', 'c -f']", 1, "`b -f`: expected the decision block, but it is none `c -f`"),
        ("file = ['force', 'other']", 1, "`other`: expected"),
        ("command = []", 2, "its list is empty"),
        ("command = ['a']\nfile = ['b']", 2, "only one of"),
        ("command = 1", 2, "a string or a list of strings"),
    ] {
        sandbox.write(CASES, case(&format!("{fields}\nexpect = 'block'")));
        sandbox.hookctl(&["test"]).expect(status, &[text]);
    }
}

#[test]
fn a_case_asserts_on_rewritten_input_and_bounds_the_time() {
    let output = json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": {"command": "pnpm i"}}});
    let sandbox = with_hooks("PreToolUse", &[command(&format!("sleep 0.1; grep -q npm && echo '{output}'; exit 0"))]);
    for (fields, status, text) in [
        ("command = 'npm i'\nupdated-input = { command = 'pnpm i' }\nmax-ms = 600000", 0, "1 passed"),
        ("command = 'npm i'\nupdated-input-contains = 'pnpm'", 0, "1 passed"),
        ("command = 'npm i'\nupdated-input.command = 'yarn'", 1, "to be \"yarn\", but it is \"pnpm i\""),
        ("command = 'npm i'\nupdated-input-contains = 'yarn'", 1, "expected \"yarn\" in the rewritten input"),
        ("updated-input-contains = 'pnpm'", 1, "to be rewritten, but it is not"),
        ("max-ms = 50", 1, "at most 50 ms"),
    ] {
        sandbox.write(CASES, case(fields));
        sandbox.hookctl(&["test"]).expect(status, &[text]);
    }
}

#[test]
fn a_companys_cases_name_each_repository_without_the_guard() {
    let [guarded, broken] = [GUARD, "python3 missing.py"].map(|line| settings("PreToolUse", "", &[command(line)]));
    let sandbox = Sandbox::with(&[
        ("company.toml", &case("command = 'git push --force'\nexpect = 'block'")),
        ("good/.claude/settings.json", &guarded),
        ("good/docs/.claude/skills/s/SKILL.md", "A skill"),
        ("team/broken/.claude/settings.json", &broken),
    ]);
    sandbox.git(&["init", "-q", "good"]);
    sandbox.git(&["init", "-q", "bare"]);
    let arguments = ["test", "--cases", "company.toml", "--recursive"];
    sandbox.hookctl(&arguments).expect(1, &["FAIL bare", "ok good FAIL team/broken", "2 of 3 projects failed"]);
    let passed: Vec<_> = sandbox.list(&arguments, "projects").iter().map(|it| it["passed"] == true).collect();
    assert_eq!(passed, [false, true, false]);
    sandbox.hookctl(&["test", "--recursive"]).expect(2, &["there is no project with such a [[test]]"]);
    sandbox.write("good/.claude/hookctl.toml", case("expect = 'none'"));
    sandbox.write("team/broken/.claude/hookctl.toml", "[[test");
    sandbox.hookctl(&["test", "--recursive"]).expect(2, &["ok good", "FAIL team/broken"]);
}

#[test]
fn a_file_that_the_first_release_wrote_still_opens_whole() {
    let sandbox = with_hooks("PreToolUse", &[command(GUARD)]);
    sandbox.write(CASES, include_str!("../../../testdata/hookctl-1.toml"));
    sandbox.hookctl(&["test"]).expect(0, &["4 passed, 0 failed"]);
}

#[test]
fn a_hook_that_is_not_loaded_fails_a_case() {
    let dropped = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "exit 2", "timeout": "30"}]}]}}"#;
    for text in [dropped, "{\"hooks\": {\"Stop\": [\n<<<<<<< HEAD\n"] {
        let case = "[[test]]\nname = 't'\nevent = 'Stop'\nexpect = 'none'\n";
        let sandbox = Sandbox::with(&[(SETTINGS, text), (CASES, case)]);
        sandbox.hookctl(&["test"]).expect(1, &["1 failed"]);
    }
}
