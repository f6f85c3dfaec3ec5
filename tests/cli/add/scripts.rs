//! `add --script`, and what git is told about scripts.

use hookctl::claude::Event;

use crate::common::{SETTINGS, Sandbox};

const TOML: &str = ".claude/hookctl.toml";
const ALL_PLATFORMS: &str = "platforms = [\"linux\", \"macos\", \"windows\"]\n";

/// A skeleton with its example switched on.
fn uncommented(text: &str) -> String {
    text.replace("# if ", "if ").replace("#     ", "    ").replace("// if ", "if ").replace("# *", "*")
}

fn has_program(sandbox: &Sandbox, name: &str) -> bool {
    which::which_in(name, sandbox.env.get("PATH"), &sandbox.project).is_ok()
}

/// The extensions whose scripts can be run here.
fn runnable(sandbox: &Sandbox) -> Vec<&'static str> {
    let optional = [("js", "node"), ("ps1", "pwsh")].into_iter().filter(|(_, program)| has_program(sandbox, program));
    ["sh", "py"].into_iter().chain(optional.map(|(extension, _)| extension)).collect()
}

#[test]
#[cfg_attr(windows, ignore = "slow")]
fn each_skeleton_lints_clean_and_passes_its_first_case() {
    for extension in ["sh", "py", "js", "ts", "ps1"] {
        let sandbox = Sandbox::with(&[(TOML, ALL_PLATFORMS)]);
        for event in Event::names() {
            let script = format!("{event}.{extension}");
            sandbox.hookctl(&["add", "--event", event, "--script", &script, "--quiet"]).expect(0, &[]);
        }
        let findings = sandbox.findings();
        assert!(findings.is_empty(), "{findings:#?}");
        if cfg!(unix) && runnable(&sandbox).contains(&extension) {
            sandbox.hookctl(&["test"]).expect(0, &[&format!("{} passed", Event::all().len())]);
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a shell")]
fn the_example_in_a_skeleton_works_once_it_is_uncommented() {
    let cases: [(&str, &str, &[&str], &str); 6] = [
        ("PreToolUse", "Bash", &["--command", "git push --force"], "Verdict: block"),
        ("PreToolUse", "Edit|Write", &["--file", ".env"], "Verdict: block"),
        ("PermissionRequest", "", &["--command", "git push --force"], "Verdict: block"),
        ("Stop", "", &["--set", "last_assistant_message=TODO"], "Verdict: block"),
        ("SessionStart", "", &[], "Tell Claude something."),
        ("SubagentStart", "", &["--match", "Explore"], "Tell Claude something."),
    ];
    for extension in runnable(&Sandbox::new()) {
        for (event, matcher, flags, outcome) in cases {
            let (sandbox, script) = (Sandbox::new(), format!(".claude/hooks/hook.{extension}"));
            sandbox.hookctl(&["add", "--event", event, "--matcher", matcher, "--script", &script]).expect(0, &[]);
            sandbox.write(&script, uncommented(&sandbox.read(&script)));
            sandbox.hookctl(&[&["run", event], flags].concat()).expect(0, &[outcome]);
            assert_eq!(sandbox.alarms(), [""; 0], "{event} in {extension}");
        }
    }
}

#[test]
fn lint_finds_a_fault_in_each_skeleton_whatever_starts_it() {
    let faults = [
        ("sh", "  exit 2", "  exit 1"),
        ("py", "exit(2)", "exit(1)"),
        ("js", "exit(2)", "exit(1)"),
        ("ts", "exit(2)", "exit(1)"),
    ];
    for toml in ["", ALL_PLATFORMS] {
        for (extension, right, wrong) in faults {
            let (sandbox, script) = (Sandbox::with(&[(TOML, toml)]), format!(".claude/hooks/guard.{extension}"));
            sandbox.hookctl(&["add", "--event", "PreToolUse", "--script", &script]).expect(0, &[]);
            let text = uncommented(&sandbox.read(&script)).replace("Say why", "Blocked: say why");
            sandbox.write(&script, text.replace(right, wrong));
            assert_eq!(sandbox.alarms(), ["exit-1-for-policy"], "{extension} {toml}");
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a shell")]
fn an_existing_script_gets_its_quoting_interpreter_and_mode() {
    for (name, text) in [
        ("it's $odd.sh", "\u{feff}#!/bin/sh\r\necho \"got $1\" >&2\r\nexit 2\r\n"),
        ("plain.sh", "[[ -n $1 ]] && echo \"got $1\" >&2\nexit 2\n"),
        ("my guard.py", "import sys\nprint('got', sys.argv[1], file=sys.stderr)\nsys.exit(2)\n"),
    ] {
        let (sandbox, path) = (Sandbox::new(), format!("tools/{name}"));
        sandbox.write(&path, text);
        let add = ["add", "--event", "PreToolUse", "--script", &path, "--arg", "a; b"];
        sandbox.hookctl(&add).expect(0, &["Added 1 hook"]);
        sandbox.hookctl(&add).expect(0, &["nothing changed"]);
        sandbox.hookctl(&["run", "PreToolUse"]).expect(0, &["Claude sees: got a; b"]);
        sandbox.hookctl(&["undo"]).expect(0, &[]);
        assert_eq!((sandbox.read(&path), sandbox.mode(&path) & 0o111), (text.to_owned(), 0));
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs another system")]
fn python_is_started_plainly_unless_windows_is_named() {
    let sandbox = Sandbox::new();
    sandbox.hookctl(&["add", "--event", "Stop", "--script", "gate.py"]).expect(0, &["Windows often has no `python3`"]);
    assert_eq!(sandbox.hooks()[0]["handler"]["command"], "python3 \"$CLAUDE_PROJECT_DIR\"/.claude/hooks/gate.py");
}

#[test]
fn a_script_that_cannot_be_started_is_refused() {
    let sandbox = Sandbox::with(&[("notes.txt", "text")]);
    for (script, cause) in [("new.rb", "must end in .sh"), ("notes.txt", "give it a `#!` line"), (".", "cannot read")] {
        sandbox.hookctl(&["add", "--event", "Stop", "--script", script]).expect(2, &[cause]);
    }
    assert!(!sandbox.path(SETTINGS).exists());
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_clone_gets_scripts_executable_and_with_lf_whatever_git_is_set_to() {
    let sandbox = Sandbox::with(&[("../acme/set.sh", "#!/bin/sh\r\ntrue\r\n")]);
    sandbox.write("../acme/hooks.json", crate::common::settings("Stop", "", &[crate::common::command("./set.sh")]));
    sandbox.commit();
    sandbox.git(&["config", "core.fileMode", "false"]);
    sandbox.git(&["config", "core.autocrlf", "true"]);
    sandbox.hookctl(&["add", "guard-bash"]).expect(0, &["staged as executable"]);
    sandbox.hookctl(&["add", "--event", "Stop", "--script", "my gate.sh"]).expect(0, &[]);
    sandbox.hookctl(&["add", "--from", "../acme", "--name", "acme"]).expect(0, &[]);
    sandbox.git(&["add", "-A"]);
    sandbox.git(&["commit", "-qm", "hooks"]);
    sandbox.git(&["clone", "-q", "-c", "core.autocrlf=true", ".", "../clone"]);
    for script in ["guard-bash.sh", "my gate.sh", "acme/set.sh"].map(|name| format!(".claude/hooks/{name}")) {
        let listed = sandbox.command("git").args(["ls-tree", "HEAD", &script]).output().unwrap().stdout;
        assert!(
            listed.starts_with(b"100755") && !sandbox.read(&format!("../clone/{script}")).contains('\r'),
            "{script}"
        );
    }
    sandbox.hookctl(&["add", "--from", "../acme", "--name", "acme", "--check", "-C", "../clone"]).expect(0, &[]);
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_script_that_was_staged_leaves_the_index_when_it_goes() {
    let sandbox = Sandbox::new();
    sandbox.commit();
    sandbox.git(&["config", "core.fileMode", "false"]);
    let staged =
        || String::from_utf8(sandbox.command("git").args(["ls-files", "-s"]).output().unwrap().stdout).unwrap();
    sandbox.hookctl(&["add", "session-context"]).expect(0, &[]);
    let with_script = staged();
    assert!(with_script.starts_with("100755"));
    sandbox.hookctl(&["remove", "session-context"]).expect(0, &[]);
    assert_eq!(staged(), "");
    sandbox.hookctl(&["undo"]).expect(0, &[]);
    assert_eq!(staged(), with_script);
    sandbox.hookctl(&["undo"]).expect(0, &[]);
    sandbox.hookctl(&["add", "session-context", "--scope", "local"]).expect(0, &[]);
    assert_eq!(staged(), "");
    sandbox.hookctl(&["move", "session-context", "--scope", "project"]).expect(0, &[]);
    assert_eq!(staged(), with_script);
}
