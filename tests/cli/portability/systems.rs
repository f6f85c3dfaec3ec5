//! `platforms`, and what differs between the systems.

use std::collections::BTreeSet;

use serde_json::json;

use super::{finding, fixed, for_team, project, project_with};
use crate::common::{Case, SETTINGS, Sandbox, USER, command, in_parallel, settings};

const ALL: &[&str] = &["linux", "macos", "windows"];

/// Each row has the rule that must be the only alarm, or nothing, and the body of a script.
fn check_scripts(line: &str, name: &str, start: &str, rows: &[(&str, &str)]) {
    in_parallel(rows, |(rule, code)| {
        let sandbox = for_team(project(line, &[(name, &format!("{start}{code}\n"))]), ALL);
        let found = sandbox.alarms().join(" ");
        (found == *rule).then_some(()).ok_or_else(|| format!("{code}\n  found `{found}`, expected `{rule}`"))
    });
}

#[test]
fn the_pairs_that_differ_on_another_system_are_told_apart() {
    let rows = [
        ("windows-backslash-script", "windows", "windows-path"),
        ("windows-backslash-interpreter", "windows", "windows-path"),
        ("windows-no-python3", "windows", "unportable-program"),
        ("powershell-command-loses-status", "windows", "swallowed-block"),
        ("bash-4-builtin", "macos", "needs-bash-4"),
        ("gnu-only-grep", "macos", "unportable-option"),
        ("python-emoji-on-windows", "windows", "python-encoding"),
    ];
    let cases = Case::all_in("portability.jsonl");
    for (pair, platform, rule) in rows {
        let alarms = |twin: &str, platforms: &[&str]| {
            let case = cases.iter().find(|case| case.name == format!("{pair}/{twin}")).unwrap();
            for_team(case.lay_out(), platforms).alarms()
        };
        assert_eq!(BTreeSet::from_iter(alarms("bad", &[platform])), BTreeSet::from([rule.to_owned()]), "{pair}");
        assert_eq!(alarms("good", ALL), [""; 0], "{pair}");
    }
}

#[test]
fn shell_that_one_system_cannot_run() {
    let (bash, option, program) = ("needs-bash-4", "unportable-option", "unportable-program");
    let rows = [
        (bash, "mapfile -t lines < list"),
        (bash, "declare -A seen"),
        (bash, "f() { local -n out=$1; }; f x"),
        (bash, "[[ ${USER,,} == root ]] && echo root"),
        (bash, "date &>> log"),
        (bash, "date |& cat"),
        (bash, "[[ -v CI ]] && echo \"$USER\""),
        (bash, "echo \"${USER@Q}\""),
        ("windows-path", r"cd C:\work\shop"),
        (bash, "shopt -s nullglob globstar"),
        (bash, "a=(x y); echo \"${a[-1]}\""),
        (bash, "case $USER in a) echo a ;;& *) echo b ;; esac"),
        ("", "declare -a list; read -r -a list < names; echo \"${list[@]} ${USER/a/b}\" # mapfile"),
        ("", "((BASH_VERSINFO[0] >= 4)) || exit 0; declare -A seen"),
        (option, "grep -oP '\\d+' notes"),
        (option, "ls | xargs grep --perl-regexp x"),
        (option, "sed -i 's/a/b/' notes"),
        (option, "sed -E -i '' 's/a/b/' notes"),
        (option, "then=$(date -d yesterday +%s 2>/dev/null || echo 0)"),
        (option, "date -v-1d"),
        (option, "stat -c %Y notes"),
        (option, "stat -f %m notes"),
        (option, "head -n -1 notes"),
        (option, "grep -E 'v\\d+' notes"),
        (option, "sed 's/^\\s*//' notes"),
        (option, "date +%s%3N"),
        ("", "grep -ePfoo notes; grep -E P notes; sed -i.bak s/a/b/ notes; date -Iseconds; date -Idate"),
        ("", "stat -c %Y notes 2>/dev/null || stat -f %m notes"),
        ("", "if stat -c %Y . >/dev/null; then stat -c %Y notes; else stat -f %m notes; fi"),
        ("", "if [[ $OSTYPE == darwin* ]]; then date -v-1d; fi"),
        ("", "ls | xargs cut -d : -f 1"),
        (program, "timeout 5 make"),
        (program, "[ -f notes ] || exit 0; tac notes"),
        (program, "osascript -e beep"),
        (program, "/opt/homebrew/bin/gh pr list"),
        ("", "command -v osascript >/dev/null && osascript -e beep"),
        ("", "osascript -e beep || notify-send done"),
        ("", "timeout() { shift; \"$@\"; }; timeout 5 make"),
    ];
    check_scripts("HOOKS/a.sh", "a.sh", "#!/usr/bin/env bash\n", &rows);
}

#[test]
fn python_that_one_system_cannot_run() {
    let encoding = "python-encoding";
    let context = "out = {'hookSpecificOutput': {'hookEventName': 'SessionStart', 'additionalContext': '📌 Sprint'}}\n";
    let rows = [
        (encoding, "print('✅ ready')"),
        (encoding, "sys.stdout.write(f'{sys.version} → ready')"),
        (encoding, "print('\\u2705 ready')"),
        (encoding, &format!("{context}print(json.dumps(out, ensure_ascii=False))")),
        (encoding, &format!("{context}json.dump(out, sys.stdout, ensure_ascii=False)")),
        (encoding, &format!("{context}text = json.dumps(out, ensure_ascii=False)\nprint(text)")),
        ("", &format!("{context}print(json.dumps(out))")),
        ("", "print('café – ready')  # ✅"),
        ("", "print('✅ ready', file=sys.stderr)"),
        ("", "sys.stdout.reconfigure(encoding='utf-8')\nprint('✅ ready')"),
        ("unportable-program", "import os, fcntl"),
        ("unportable-program", "import subprocess\nsubprocess.run(['npx', 'prettier', '-w', '.'])"),
        ("unportable-option", "import subprocess\nsubprocess.run(['grep', '-P', 'x', 'notes'])"),
        ("unportable-option", "import os\nos.system('date -d yesterday')"),
        ("", "import subprocess\nif sys.platform == 'darwin':\n    subprocess.run(['say', 'hello'])"),
        ("", "try:\n    import fcntl\nexcept ImportError:\n    pass"),
    ];
    check_scripts("uv run HOOKS/a.py", "a.py", "import json, sys\n", &rows);
    check_scripts("PYTHONUTF8=1 uv run HOOKS/a.py", "a.py", "", &[("", "print('✅ ready')")]);
}

#[test]
fn platforms_turns_advice_into_a_warning_or_into_nothing() {
    let python3 = || project("python3 HOOKS/a.py", &[("a.py", "")]);
    assert_eq!(finding(&python3(), "unportable-program")["severity"], "info");
    assert_eq!(finding(&for_team(python3(), &["windows"]), "unportable-program")["severity"], "warning");
    assert_eq!(for_team(python3(), &["linux", "macos"]).findings().len(), 0);
    for line in [
        "python3 HOOKS/a.py || python HOOKS/a.py",
        "for py in python3 python py; do \"$py\" -c '' && exec \"$py\" HOOKS/a.py; done",
        "uv run python HOOKS/a.py",
    ] {
        assert_eq!(for_team(project(line, &[("a.py", "")]), ALL).alarms(), [""; 0], "{line}");
    }
}

#[test]
fn a_personal_hook_is_judged_for_this_machine_alone() {
    let (own, foreign) =
        if cfg!(target_os = "macos") { ("date -v-1d", "date -d now") } else { ("date -d now", "date -v-1d") };
    let sandbox = for_team(Sandbox::new(), ALL);
    sandbox.write(USER, settings("SessionStart", "", &[command(own)]));
    assert_eq!(sandbox.findings().len(), 0);
    sandbox.write(USER, settings("SessionStart", "", &[command(foreign)]));
    assert_eq!(sandbox.alarms(), ["unportable-option"]);
}

#[test]
fn exec_form_starts_no_script_on_windows() {
    let script = "${CLAUDE_PROJECT_DIR}/.claude/hooks/a.sh";
    for (program, args) in [("bash", json!([script])), (script, json!([]))] {
        let sandbox =
            project_with(&json!({"type": "command", "command": program, "args": args}), &[("a.sh", "#!/bin/sh\n")]);
        assert_eq!(for_team(sandbox, ALL).alarms(), ["unportable-program"]);
    }
}

#[test]
fn backslashes_outside_quotes_are_an_error_everywhere_and_are_fixed() {
    let rows = [
        (r"C:\Users\ada\guard.sh", "C:/Users/ada/guard.sh"),
        (r"C:\py\python.exe C:\hooks\a.py", "C:/py/python.exe C:/hooks/a.py"),
        (r"C:\Program Files\nodejs\node.exe HOOKS/a.js", r#""C:/Program Files/nodejs/node.exe" HOOKS/a.js"#),
        (r"node $CLAUDE_PROJECT_DIR\.claude\hooks\a.js", "node HOOKS/a.js"),
        (r"node .claude\hooks\a.js", "node HOOKS/a.js"),
        (r"node %CLAUDE_PROJECT_DIR%\.claude\hooks\a.js", "node HOOKS/a.js"),
        (r"C:\Program Files (x86)\Tool\a.exe -q", r#""C:/Program Files (x86)/Tool/a.exe" -q"#),
        (r"\\server\tools\a.exe", "//server/tools/a.exe"),
        (r"tools\check", "tools/check"),
        (r"LOGS=C:\logs make", "LOGS=C:/logs make"),
        (r"node ~\.claude\a.js", "node ~/.claude/a.js"),
        (r"pwsh -File D:\hooks\a.ps1", "pwsh -File D:/hooks/a.ps1"),
        (r"date >> C:\logs\start.txt", "date >> C:/logs/start.txt"),
    ];
    for (line, corrected) in rows {
        let sandbox = for_team(project(line, &[("a.js", "")]), &["windows"]);
        assert_eq!(finding(&sandbox, "windows-path")["severity"], "error", "{line}");
        assert!(!sandbox.alarms().contains(&"missing-script".into()), "{line}");
        assert_eq!(fixed(&sandbox), corrected);
    }
    for line in
        [r"\ls HOOKS/my\ notes", r"git ls-files | grep \.py", r"find . -name \*.js -exec wc {} \;", r"ls 'C:\a' C:\\b"]
    {
        assert_eq!(project(line, &[]).alarms(), [""; 0], "{line}");
    }
}

#[test]
fn quoted_backslashes_are_fine_for_a_windows_team_and_the_script_is_still_checked() {
    let with = |code| project(r#"node "$CLAUDE_PROJECT_DIR\.claude\hooks\a.js""#, &[("a.js", code)]);
    assert_eq!(for_team(with(""), &["windows"]).findings().len(), 0);
    assert_eq!(for_team(with("if ("), &["windows"]).alarms(), ["syntax-error"]);
    assert_eq!(with("").alarms(), [""; 0]);
    let mixed = for_team(with(""), ALL);
    assert_eq!(mixed.alarms(), ["windows-path"]);
    assert_eq!(fixed(&mixed), r#"node "$CLAUDE_PROJECT_DIR/.claude/hooks/a.js""#);
}

#[test]
#[cfg_attr(windows, ignore = "needs another system")]
fn a_program_on_a_windows_drive_is_not_looked_for_on_another_system() {
    let git_bash = project(r#""C:\Program Files\Git\bin\bash.exe" HOOKS/a.sh"#, &[("a.sh", "")]);
    assert_eq!(for_team(git_bash, &["windows"]).alarms(), [""; 0]);
}

#[test]
fn a_path_in_the_wrong_case_is_named_and_fixed() {
    let wrong = || for_team(project("node HOOKS/Lib/a.js", &[("lib/A.js", "")]), ALL);
    assert_eq!(wrong().alarms(), ["path-case"]);
    assert_eq!(fixed(&wrong()), "node HOOKS/lib/A.js");
    assert_eq!(for_team(wrong(), &["macos", "windows"]).alarms(), [""; 0]);
}

#[test]
fn a_batch_file_is_not_read_as_sh_and_keeps_its_line_ends() {
    let batch = "@echo off\r\nif exist notes (\r\n  type notes\r\n)\r\n";
    for name in ["a.cmd", "a.BAT"] {
        let sandbox = project(&format!("HOOKS/{name}"), &[(name, batch)]);
        assert_eq!(sandbox.alarms(), [""; 0]);
        sandbox.hookctl(&["lint", "--fix", "--unsafe-fixes"]);
        assert_eq!(sandbox.read(&format!(".claude/hooks/{name}")), batch);
        assert_eq!(for_team(sandbox, ALL).alarms(), ["unportable-program"]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn crlf_from_the_checkout_is_told_from_crlf_in_the_commit() {
    let sandbox = project("HOOKS/a.sh", &[("a.sh", "#!/bin/sh\ndate\n")]);
    sandbox.commit();
    sandbox.write(".claude/hooks/a.sh", "#!/bin/sh\r\ndate\r\n");
    assert_eq!(finding(&sandbox, "crlf-script")["severity"], "error");
    sandbox.git(&["config", "core.autocrlf", "true"]);
    // Here it does fail.
    assert_eq!(finding(&sandbox, "crlf-script")["severity"], "warning");
    let sandbox = for_team(sandbox, &["windows"]);
    assert_eq!(finding(&sandbox, "crlf-script")["severity"], "info");
    sandbox.git(&["config", "core.autocrlf", "false"]);
    sandbox.commit();
    assert_eq!(finding(&sandbox, "crlf-script")["severity"], "error");
}

#[test]
fn powershell_without_shell_gets_a_hint_and_no_syntax_error() {
    for line in [
        r#"& "$env:CLAUDE_PROJECT_DIR\.claude\hooks\a.ps1""#,
        "if (Test-Path notes) { Get-Content notes }",
        "$e = [Console]::In.ReadToEnd() | ConvertFrom-Json",
        "Write-Output ready",
        "if ($true) { exit 0 }",
        r#"node "$env:CLAUDE_PROJECT_DIR/a.js""#,
    ] {
        let sandbox = project(line, &[("a.ps1", "exit 0\n")]);
        assert_eq!(sandbox.alarms(), ["powershell-in-sh"], "{line}");
        sandbox.hookctl(&["lint", "--fix", "--unsafe-fixes"]);
        assert_eq!(sandbox.hooks()[0]["handler"]["shell"], "powershell");
    }
    assert_eq!(project("HOOKS/a.ps1", &[("a.ps1", "if ($true) { exit 0 }\r\n")]).alarms(), ["powershell-in-sh"]);
    for line in ["pwsh -Command 'Get-Date'", "echo Set-Cookie"] {
        assert_eq!(project(line, &[]).alarms(), [""; 0], "{line}");
    }
}

#[test]
fn what_sh_does_depends_on_the_system() {
    let missing = |platforms| {
        let sandbox = for_team(Sandbox::new(), platforms);
        sandbox.write(SETTINGS, settings("PreToolUse", "Bash", &[command("sh \"$CLAUDE_PROJECT_DIR\"/a.sh")]));
        let message = finding(&sandbox, "missing-script")["message"].as_str().unwrap().to_owned();
        (message.contains("every time"), message.contains("the call goes ahead"))
    };
    assert_eq!([missing(&["linux"]), missing(&["macos"]), missing(ALL)], [(true, false), (false, true), (true, true)]);
    let bashism = |platforms| for_team(project("[[ -f notes ]] && cat notes; true", &[]), platforms).alarms();
    assert_eq!(bashism(ALL), ["bash-syntax-in-sh"]);
    assert_eq!(bashism(&["macos", "windows"]), [""; 0]);
    let lower_case = |platforms| for_team(project("echo \"${USER,,}\"", &[]), platforms).alarms();
    assert_eq!([lower_case(ALL), lower_case(&["macos"])], [["bash-syntax-in-sh"], ["needs-bash-4"]]);
}
