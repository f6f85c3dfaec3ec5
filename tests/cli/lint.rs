//! `lint`: its options and formats, and the rules about files and matchers on more spellings than their examples.

use serde_json::json;

use crate::common::{LOCAL, SETTINGS, Sandbox, USER, command, in_parallel, settings};

fn miscased() -> String {
    settings("PreToolUse", "Edit|bash", &[command("true")])
}

#[test]
fn each_format_points_at_the_exact_characters() {
    let sandbox = Sandbox::with(&[(SETTINGS, &miscased())]);
    snapbox::assert_data_eq!(
        sandbox.hookctl(&["lint"]).expect(1, &[]).stdout,
        snapbox::file!["../../testdata/screens/lint.txt"].raw()
    );
    let finding = &sandbox.findings()[0];
    assert_eq!([&finding["line"], &finding["column"], &finding["end_column"]], [5, 26, 30]);
    sandbox.hookctl(&["lint", "--format", "github"]).expect(1, &["::error file=.claude/settings.json,line=5,col=26"]);
    let sarif = sandbox.hookctl(&["lint", "--format", "sarif"]).json();
    let location = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(
        (&location["artifactLocation"]["uri"], &location["region"]["startColumn"]),
        (&json!(SETTINGS), &json!(26))
    );
}

#[test]
fn one_run_reports_all_problems_of_a_skipped_file() {
    let sandbox = Sandbox::with(&[(
        SETTINGS,
        "{ // c\n\"model\": 4, \"hooks\": {\"stop\": [], \"PreToolUse\": [{\"matcher\": “bash”, \"hooks\": [{\"command\": \"true\"},]}]}}",
    )]);
    assert_eq!(
        sandbox.alarms(),
        [
            "invalid-json",
            "invalid-setting",
            "event-case",
            "invalid-json",
            "matcher-case",
            "invalid-handler",
            "invalid-json"
        ]
    );
}

#[test]
fn flags_choose_rules_scopes_and_the_failing_severity() {
    let sandbox = Sandbox::with(&[(USER, &miscased()), (SETTINGS, &settings("Stop", "Bash", &[command("true")]))]);
    for (flags, status, rules) in [
        ("--scope project", 1, "matcher-ignored"),
        ("--scope project --fail-on error", 0, "matcher-ignored"),
        ("--select matcher-case", 1, "matcher-case"),
        ("--ignore matcher-case,matcher-ignored", 0, ""),
    ] {
        let report = sandbox
            .hookctl(&["lint", "--format", "json"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>())
            .expect(status, &[])
            .json();
        assert_eq!(
            report["findings"]
                .as_array()
                .unwrap()
                .iter()
                .map(|finding| finding["rule"].as_str().unwrap())
                .collect::<String>(),
            rules
        );
    }
    sandbox.hookctl(&["lint", "--select", "matcher-cse"]).expect(2, &["did you mean `matcher-case`"]);
}

#[test]
fn hookctl_toml_sets_severities_and_ignores_unless_isolated() {
    let sandbox = Sandbox::with(&[(SETTINGS, &miscased())]);
    let by_hook = format!("[[ignore]]\nhook = '{}'\nreason = 'r'", sandbox.id_of("true"));
    for text in [
        "[rules]\nmatcher-case = 'info'",
        "version = 1\nrules.matcher-case = 'off'",
        "[[ignore]]\nfile = '.claude/*.json'\nreason = 'r'",
        &by_hook,
    ] {
        sandbox.write(".claude/hookctl.toml", text);
        sandbox.hookctl(&["lint"]).expect(0, &[]);
        sandbox.hookctl(&["lint", "--isolated"]).expect(1, &["matcher-case"]);
    }
    for (text, cause) in [
        ("\n[rules]\nnope = 'off'", "toml:3: there is no rule"),
        ("[[ignore]]\nrule = 'matcher-case'", "reason"),
        ("version = 2", "newer hookctl"),
    ] {
        sandbox.write(".claude/hookctl.toml", text);
        sandbox.hookctl(&["lint"]).expect(2, &[cause]);
    }
}

#[test]
fn a_comment_in_a_script_ignores_its_line_and_is_reported_when_unused() {
    let guard = |status| {
        format!(
            "#!/bin/sh\nif jq -r .tool_input.command | grep -q rm; then\n  echo no >&2\n  # hookctl: ignore\n  exit {status}\nfi\n"
        )
    };
    let sandbox = Sandbox::with(&[
        (SETTINGS, &settings("PreToolUse", "Bash", &[command("\"$CLAUDE_PROJECT_DIR\"/g.sh")])),
        ("g.sh", &guard(1)),
    ]);
    sandbox.hookctl(&["lint"]).expect(0, &[]);
    sandbox.hookctl(&["lint", "--isolated"]).expect(1, &["g.sh:5"]);
    sandbox.write("g.sh", guard(2));
    assert_eq!(sandbox.alarms(), ["unused-ignore"]);
}

#[test]
fn paths_name_files_folders_and_trees() {
    let sandbox = Sandbox::with(&[
        ("a/.claude/settings.json", &miscased()),
        ("b/c/.claude-plugin/plugin.json", r#"{"name": "c"}"#),
        ("b/c/hooks/hooks.json", &miscased()),
        ("build/.claude/settings.json", &miscased()),
        (".gitignore", "build\n"),
        ("loose.json", &miscased()),
        (USER, &miscased()),
    ]);
    for (arguments, found) in
        [("a", 1), ("a/.claude", 1), ("b/c/hooks/hooks.json loose.json", 2), ("--recursive", 2), ("-r b", 1), (USER, 1)]
    {
        assert_eq!(
            sandbox.list(&["lint"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>(), "findings").len(),
            found,
            "{arguments}"
        );
    }
    sandbox.hookctl(&["lint", "nowhere"]).expect(2, &["cannot read nowhere"]);
}

#[test]
fn a_hooks_file_without_a_manifest_counts_only_if_it_is_claude_codes() {
    let alarms =
        |line| Sandbox::with(&[("hooks/hooks.json", &settings("PreToolUse", "bash", &[command(line)]))]).alarms();
    assert_eq!(alarms("ls \"$CLAUDE_PLUGIN_ROOT\""), ["matcher-case"]);
    assert!(alarms("ls ${extensionPath}").is_empty());

    let hooks = settings("PreToolUse", "bash", &[command("ls \"$CLAUDE_PLUGIN_ROOT\"")]);
    let nested = Sandbox::with(&[(".git/HEAD", ""), ("plugins/one/hooks/hooks.json", &hooks)]);
    for words in [["lint", "--recursive"], ["lint", "plugins/one"]] {
        nested.hookctl(&words).expect(1, &["matcher-case"]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs file modes")]
fn a_script_is_judged_anew_once_it_is_fixed() {
    let guard = settings("PreToolUse", "bash", &[command("\"$CLAUDE_PROJECT_DIR\"/a.sh")]);
    let sandbox = Sandbox::with(&[(SETTINGS, &guard), ("a.sh", "#!/bin/sh\r\ncd $CLAUDE_PROJECT_DIR\r\n")]);
    sandbox.chmod("a.sh", 0o644);
    sandbox.hookctl(&["lint", "--fix"]).expect(0, &["Fixed 4 problems", "No problems found"]);
    assert_eq!(sandbox.read("a.sh"), "#!/bin/sh\ncd \"$CLAUDE_PROJECT_DIR\"\n");
}

#[test]
fn many_hooks_get_the_findings_that_each_gets_alone() {
    let scripts = [
        ("bash", "sh", "jq -r .tool_input.command | grep -q rm && { echo Blocked >&2; exit 1; }; exit 0"),
        ("python3", "py", "import json, sys\nif 'rm' in json.load(sys.stdin)['tool_input']['cmd']: sys.exit(2)"),
        ("node", "js", "console.log(JSON.stringify({decision: 'deny'}))"),
    ];
    let rules_of = |copies: usize| {
        let sandbox = Sandbox::new();
        let handler = |(number, (program, extension, code)): (usize, &(&str, &str, &str))| {
            sandbox.write(&format!("{number}.{extension}"), code);
            command(&format!("{program} \"$CLAUDE_PROJECT_DIR\"/{number}.{extension}"))
        };
        let handlers: Vec<_> = scripts.iter().cycle().take(3 * copies).enumerate().map(handler).collect();
        sandbox.write(SETTINGS, settings("PreToolUse", "Bash|PowerShell", &handlers));
        let mut rules = sandbox.alarms();
        rules.sort();
        rules
    };
    let alone = rules_of(1);
    assert_eq!(alone, ["exit-1-for-policy", "ignored-output", "wrong-input-field"]);
    assert_eq!(rules_of(40), alone.iter().flat_map(|rule| [rule; 40]).cloned().collect::<Vec<_>>());
}

#[test]
fn unsafe_fixes_need_their_flag() {
    let text = format!("// why\n{}", settings("PreToolUse", "Bash(git *)", &[command("true")]));
    let sandbox = Sandbox::with(&[(SETTINGS, &text)]);
    sandbox.hookctl(&["lint", "--fix"]).expect(1, &["--unsafe-fixes"]);
    assert_eq!(sandbox.read(SETTINGS), text);
    sandbox.hookctl(&["lint", "--fix", "--unsafe-fixes"]).expect(0, &[]);
    assert_eq!(
        sandbox.read(SETTINGS),
        settings("PreToolUse", "Bash", &[json!({"type": "command", "command": "true", "if": "Bash(git *)"})])
    );
}

#[test]
fn outside_git_the_baseline_is_what_hookctl_last_wrote() {
    let sandbox = Sandbox::new();
    sandbox.hookctl(&["add", "notification"]).expect(0, &[]);
    sandbox.write(USER, settings("Stop", "", &[command("true")]));
    sandbox.hookctl(&["lint"]).expect(1, &["hooks-replaced", "what hookctl last wrote"]);
    sandbox.hookctl(&["lint", "--base", "origin/main"]).expect(2, &["not in git"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn hooks_that_moved_to_another_file_are_not_replaced() {
    let old = settings("Stop", "", &[command("make check")]);
    let sandbox = Sandbox::with(&[(SETTINGS, &old)]);
    sandbox.commit();
    sandbox.write(LOCAL, old);
    sandbox.write(SETTINGS, settings("Setup", "", &[command("true")]));
    sandbox.hookctl(&["lint"]).expect(0, &[]);
}

#[test]
fn matchers_and_conditions_are_judged_in_many_spellings() {
    let (case, never, rule, wide, never_if) =
        ("matcher-case", "matcher-never-matches", "matcher-permission-rule", "matcher-too-wide", "if-never-matches");
    let on_tools = [
        ("^(edit|Write)$", case),
        ("web_fetch", case),
        ("mcp__.*|bash", case),
        ("Write(*.ts)", rule),
        ("Read|Bash(git commit:*)", rule),
        ("mcp__github", never),
        ("^mcp__github$", never),
        (r"\.py$", never),
        ("src/**", never),
        ("Bsh", never),
        ("write_file", never),
        ("Edit.*, Bash", never),
        ("Bash:git", never),
        ("Edit.*|", wide),
        ("[Edit|Write]", wide),
        ("Edit|MultiEdit|Write", ""),
        ("Task", ""),
        ("Bash|bash|Shell", ""),
        ("[Bb]ash", ""),
        ("(?i:bash)", ""),
        ("Bash(.*)", ""),
        ("Edit, Write", ""),
        ("mcp__.*__(read|write).*", ""),
        (".*write.*", ""),
        ("mcp__a__b", ""),
        ("^(?!Read).*", ""),
        ("BrandNewTool", ""),
        ("Bash|", ""),
    ];
    let on_others = [
        ("SessionStart", "Startup", case),
        ("SessionEnd", "exit", never),
        ("Notification", "idle", never),
        ("PreCompact", "Bash", never),
        ("FileChanged", "*.env", never),
        ("FileChanged", ".env|.envrc", ""),
        ("SubagentStop", "my-agent", ""),
        ("Stop", ".*", ""),
        ("Notification", "brand_new", ""),
    ];
    let conditions = [
        ("bash(git *)", never_if),
        ("Bash(a *)|Bash(b *)", never_if),
        ("Edit|Write", never_if),
        ("Bash (x)", never_if),
        ("Edit(*.{ts,js})", never_if),
        ("WebFetch(domain:x)", never_if),
        ("mcp__github", never_if),
        ("Bash(a && b)", never_if),
        ("Bash(git commit -m \"a|b\")", ""),
        ("Bash(echo Read Write)", ""),
        ("Edit(src/**)", ""),
        ("Task", ""),
        ("NewTool(x)", ""),
        ("Disabled(nonsense", never_if),
    ];
    let mut cases: Vec<_> = on_tools.map(|(matcher, rule)| ("PreToolUse", matcher, "", rule)).into();
    cases.extend(on_others.map(|(event, matcher, rule)| (event, matcher, "", rule)));
    cases.extend(conditions.map(|(condition, rule)| ("PreToolUse", "", condition, rule)));
    in_parallel(&cases, |&(event, matcher, condition, expected)| {
        let handler = json!({"type": "command", "command": "true", "if": condition});
        let mut found = Sandbox::with(&[(SETTINGS, &settings(event, matcher, &[handler]))]).alarms();
        found.dedup();
        (found.concat() == expected).then_some(()).ok_or_else(|| format!("{event} {matcher} {condition}: {found:?}"))
    });
}

#[test]
fn an_unfamiliar_event_may_be_newer_than_hookctl() {
    let severity = |event| {
        Sandbox::with(&[(SETTINGS, &settings(event, "", &[command("true")]))]).findings()[0]["severity"].clone()
    };
    assert_eq!(
        ["GoalReached", "BeforeBashRun", "on-save", "PreTolUse"].map(severity),
        ["info", "warning", "warning", "error"]
    );
}

#[test]
fn the_name_of_a_former_rule_is_still_accepted() {
    let hook = settings("Setup", "", &[command("pwsh -File \"$CLAUDE_PROJECT_DIR/a.ps1\"")]);
    let sandbox = Sandbox::with(&[(SETTINGS, &hook), ("a.ps1", "exit 0")]);
    for text in ["rules.powershell-unchecked = 'off'", "[[ignore]]\nrule = 'powershell-unchecked'\nreason = 'r'"] {
        sandbox.write(".claude/hookctl.toml", text);
        sandbox.hookctl(&["lint"]).expect(0, &[]);
        sandbox.hookctl(&["lint", "--ignore", "powershell-unchecked"]).expect(0, &[]);
    }
}

#[test]
fn write_may_have_a_guard_of_its_own() {
    let group = |tool: &str| {
        let guard = format!("jq -r .tool_input.file_path | grep -q env || exit 0; echo No {tool} >&2; exit 2");
        json!({"matcher": tool, "hooks": [command(&guard)]})
    };
    let alarms = |groups| Sandbox::with(&[(SETTINGS, &json!({"hooks": {"PreToolUse": groups}}).to_string())]).alarms();
    assert_eq!(alarms(vec![group("Edit")]), ["guard-misses-write"]);
    assert_eq!(alarms(vec![group("Edit"), group("Write")]), [""; 0]);
}

#[test]
fn an_ignore_for_the_users_hooks_does_not_fail_a_run_without_them() {
    let slow = json!({"type": "command", "command": "true", "timeout": 30000});
    let ignore = "[[ignore]]\nrule = \"timeout-in-milliseconds\"\nreason = \"mine\"\n";
    let sandbox = Sandbox::with(&[(USER, &settings("Stop", "", &[slow])), (".claude/hookctl.toml", ignore)]);
    sandbox.hookctl(&["lint", "."]).expect(0, &["unused-ignore"]);
}
