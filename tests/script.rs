//! The rules about commands and scripts, on many spellings of each fault and on correct code that looks alike.
//!
//! The cases are in testdata/script, whose README gives the format.

mod common;
#[path = "script/facts.rs"]
mod facts;

use std::collections::BTreeSet;
use std::fs;

use common::{LOCAL, SETTINGS, Sandbox, command, in_parallel, settings};
use serde_json::{Value, json};

struct Variant {
    /// Its file and line.
    name: String,
    /// Each event with its matcher.
    uses: Vec<(String, String)>,
    handler: Value,
    files: Vec<(String, String)>,
    expected: BTreeSet<String>,
    /// The text that the first finding points at.
    pointed_at: Option<String>,
    /// The command, or the first file, after all fixes.
    fixed: Option<String>,
}

impl Variant {
    fn all_in(file: &str) -> Vec<Self> {
        let text = fs::read_to_string(format!("{}/testdata/script/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let mut variants: Vec<Self> = Vec::new();
        for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.starts_with("###")) {
            match (line.strip_prefix("=== "), variants.last_mut()) {
                (Some(header), _) => variants.push(Self::new(format!("{file}:{}", index + 1), header)),
                (None, Some(variant)) => variant.add_line(line),
                (None, None) => {}
            }
        }
        variants
    }

    fn new(name: String, header: &str) -> Self {
        let (uses, rules) = header.split_once(" =>").unwrap();
        let uses = uses.split(", ").map(|it| it.split_once(' ').unwrap_or((it, "")));
        Self {
            name,
            uses: uses.map(|(event, matcher)| (event.into(), matcher.into())).collect(),
            handler: command(""),
            files: Vec::new(),
            expected: rules.split_whitespace().map(Into::into).collect(),
            pointed_at: None,
            fixed: None,
        }
    }

    fn add_line(&mut self, line: &str) {
        let expand = |text: &str| text.replace("HOOKS/", "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/");
        match (line.split_once(' '), self.files.last_mut()) {
            (Some(("---", name)), _) => {
                if self.handler["command"] == "" {
                    let runner = [
                        ("py", "python3"),
                        ("js", "node"),
                        ("ts", "npx tsx"),
                        ("sh", "bash"),
                        ("ps1", "pwsh -NoProfile -File"),
                    ];
                    let runner = runner.iter().find(|it| name.ends_with(it.0)).unwrap().1;
                    self.handler["command"] = expand(&format!("{runner} HOOKS/{name}")).into();
                }
                self.files.push((format!(".claude/hooks/{name}"), String::new()));
            }
            (_, Some((_, text))) => *text += &format!("{line}\n"),
            (Some(("$", text)), _) => self.handler["command"] = expand(text).into(),
            (Some(("+", fields)), _) => {
                self.handler
                    .as_object_mut()
                    .unwrap()
                    .extend(serde_json::from_str::<serde_json::Map<_, _>>(fields).unwrap());
            }
            (Some(("at", text)), _) => self.pointed_at = Some(text.into()),
            (Some(("fixed", text)), _) => self.fixed = Some(expand(text)),
            _ => assert!(line.is_empty(), "{}: what is `{line}`?", self.name),
        }
    }

    fn check(&self) -> Result<(), String> {
        let sandbox = Sandbox::new();
        let mut all = json!({"hooks": {}});
        for (event, matcher) in &self.uses {
            let one: Value =
                serde_json::from_str(&settings(event, matcher, std::slice::from_ref(&self.handler))).unwrap();
            all["hooks"][event] = one["hooks"][event].clone();
        }
        sandbox.write(SETTINGS, format!("{all:#}"));
        self.files.iter().for_each(|(path, text)| sandbox.write(path, text));
        let alarms: Vec<Value> = sandbox.findings().into_iter().filter(|it| it["severity"] != "info").collect();
        let found: BTreeSet<String> = alarms.iter().map(|it| it["rule"].as_str().unwrap().into()).collect();
        if found != self.expected {
            return Err(format!("{}: found {found:?}, expected {:?}", self.name, self.expected));
        }
        if let Some(wanted) = self.pointed_at.as_ref().filter(|wanted| **wanted != excerpt(&alarms[0])) {
            return Err(format!("{}: points at `{}`, not `{wanted}`", self.name, excerpt(&alarms[0])));
        }
        self.fixed.as_ref().map_or(Ok(()), |wanted| self.check_fix(&sandbox, wanted))
    }

    fn check_fix(&self, sandbox: &Sandbox, wanted: &str) -> Result<(), String> {
        sandbox.hookctl(&["lint", "--fix", "--unsafe-fixes"]);
        let command = sandbox.read_json(SETTINGS)["hooks"][&self.uses[0].0][0]["hooks"][0]["command"]
            .as_str()
            .unwrap()
            .to_owned();
        let script = self.files.first().map(|(path, _)| sandbox.read(path)).unwrap_or_default();
        let is_right =
            (command == wanted || script.lines().any(|line| line.trim() == wanted)) && sandbox.alarms().is_empty();
        is_right.then_some(()).ok_or_else(|| format!("{}: fixed to `{command}`\n{script}", self.name))
    }
}

/// The first line of what a finding points at.
fn excerpt(finding: &Value) -> String {
    let number = |key: &str| finding[key].as_u64().unwrap() as usize - 1;
    let text = fs::read_to_string(finding["file"].as_str().unwrap()).unwrap();
    let end = if number("line") == number("end_line") { number("end_column") } else { usize::MAX };
    text.lines().nth(number("line")).unwrap().chars().take(end).skip(number("column")).collect()
}

fn check_all(file: &str) {
    in_parallel(&Variant::all_in(file), Variant::check);
}

#[test]
#[cfg_attr(windows, ignore = "needs file modes")]
fn commands() {
    check_all("commands.txt");
}

#[test]
fn powershell() {
    check_all("powershell.txt");
}

#[test]
fn exits() {
    check_all("exits.txt");
}

#[test]
fn input() {
    check_all("input.txt");
}

#[test]
fn output() {
    check_all("output.txt");
}

#[test]
fn sessions() {
    check_all("sessions.txt");
}

#[test]
fn slips() {
    check_all("slips.txt");
}

#[test]
fn contract() {
    check_all("contract.txt");
}

#[test]
fn judgement() {
    check_all("judgement.txt");
}

#[test]
fn fixes() {
    check_all("fixes.txt");
}

#[test]
fn safety() {
    check_all("safety.txt");
}

const GUARD: &str = "#!/bin/sh\nif grep -q rm; then echo no >&2; exit 2; fi\n";
const RUNS_GUARD: &str = r#""$CLAUDE_PROJECT_DIR"/guard.sh"#;

#[test]
fn slow_work_that_decides_nothing_could_be_async() {
    let cases = [
        ("curl -s https://example.com >/dev/null", true),
        ("sleep 2; date >> /tmp/log", true),
        ("(sleep 2; date >> /tmp/log) &", false),
        ("pytest >&2 || exit 2", false),
        ("date >> /tmp/log", false),
    ];
    for (code, is_advised) in cases {
        let sandbox = Sandbox::with(&[(SETTINGS, &settings("PostToolUse", "", &[command(code)]))]);
        assert_eq!(sandbox.findings().iter().any(|it| it["rule"] == "could-be-async"), is_advised, "{code}");
    }
}

#[test]
fn a_shared_module_may_read_the_fields_of_any_of_its_hooks() {
    let script = "import json, sys\nfrom shared import tool\ntool(json.load(sys.stdin))\n";
    let group = |name: &str| json!([{"hooks": [command(&format!(r#"python3 "$CLAUDE_PROJECT_DIR"/{name}"#))]}]);
    let hooks = json!({"hooks": {"Stop": group("stop.py"), "PreToolUse": group("tool.py")}}).to_string();
    let shared = "def tool(event):\n    return event.get('tool_name')\n";
    let sandbox = Sandbox::with(&[(SETTINGS, &hooks), ("stop.py", script), ("tool.py", script), ("shared.py", shared)]);
    assert_eq!(sandbox.alarms(), [""; 0]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a shell")]
fn copies_across_files() {
    let with = |fields: Value| {
        let mut handler = command(RUNS_GUARD);
        handler.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        handler
    };
    let cases: [(Value, &str, Value, &[&str]); 9] = [
        (json!({}), "Bash|Read", json!({"async": true}), &["async-guard", "weakened-duplicate"]),
        (json!({"onFailure": "block"}), "*", json!({}), &["weakened-duplicate"]),
        (json!({"timeout": 60}), "Bash", json!({"timeout": 20}), &["weakened-duplicate"]),
        (json!({"timeout": 5}), "Bash", json!({"timeout": 60}), &[]),
        (json!({}), "Read", json!({"timeout": 1}), &[]),
        (json!({}), "B.*", json!({"command": "sh", "args": ["${CLAUDE_PROJECT_DIR}/guard.sh"]}), &["runs-twice"]),
        (json!({}), "Bash", json!({"command": r#"cd "$CLAUDE_PROJECT_DIR" && ./guard.sh"#}), &["runs-twice"]),
        (json!({}), "Bash", json!({"command": format!("{RUNS_GUARD} --strict")}), &[]),
        (json!({}), "Bash", json!({"command": format!("MODE=strict {RUNS_GUARD}")}), &[]),
    ];
    in_parallel(&cases, |(shared, matcher, local, expected)| {
        let sandbox = Sandbox::with(&[("guard.sh", GUARD)]);
        sandbox.write(SETTINGS, settings("PreToolUse", "Bash", &[with(shared.clone())]));
        sandbox.write(LOCAL, settings("PreToolUse", matcher, &[with(local.clone())]));
        let found = sandbox.alarms();
        (found == *expected).then_some(()).ok_or_else(|| format!("{shared} and {local}: {found:?}"))
    });
}

#[test]
fn a_missing_script_is_said_to_fail_the_way_its_interpreter_does() {
    for (event, runner, effect) in [
        ("PreToolUse", "bash", "is skipped"),
        ("PreToolUse", "node", "is skipped"),
        ("PreToolUse", "sh", "blocks the tool call every time"),
        ("PreToolUse", "uv run python", "blocks the tool call every time"),
        ("Stop", "python3", "does nothing"),
    ] {
        let sandbox = Sandbox::with(&[(SETTINGS, &settings(event, "", &[command(&format!("{runner} {RUNS_GUARD}"))]))]);
        sandbox.hookctl(&["lint"]).expect(1, &["missing-script", effect]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs git")]
fn a_script_that_git_has_as_not_executable_is_reported() {
    let sandbox =
        Sandbox::with(&[("guard.sh", GUARD), (SETTINGS, &settings("PreToolUse", "Bash", &[command(RUNS_GUARD)]))]);
    sandbox.commit();
    assert_eq!(sandbox.alarms(), [""; 0]);
    sandbox.git(&["update-index", "--chmod=-x", "guard.sh"]);
    sandbox.hookctl(&["lint"]).expect(1, &["git update-index --chmod=+x guard.sh"]);
}

#[test]
fn a_variable_from_the_env_setting_is_set() {
    let sandbox = Sandbox::with(&[(SETTINGS, &settings("Stop", "", &[command(r#"touch "$FILE_PATH""#)]))]);
    assert_eq!(sandbox.alarms(), ["unset-variable"]);
    sandbox.write(LOCAL, r#"{"env": {"FILE_PATH": "stamp"}}"#);
    assert_eq!(sandbox.alarms(), [""; 0]);
}

#[test]
fn code_that_is_deep_endless_or_no_text_is_passed_over() {
    let nest = |open: &str, close: &str, depth| open.repeat(depth) + "a" + &close.repeat(depth);
    let doubling =
        (0..40).map(|n| format!("f{n}() {{ f{0}; f{0}; }}\n", n + 1)).collect::<String>() + "f40() { :; }; f0";
    let scripts = [
        ("bash", nest("$((", "))", 20_000)),
        ("bash", nest("\"${a#", "}\"", 20_000)),
        ("bash", nest("time ", "", 2_000)),
        ("bash", nest("eval ", "", 2_000)),
        ("bash", doubling),
        ("bash", "a=x\n".to_owned() + &"a=$a$a\n".repeat(200)),
        ("bash", format!(". {RUNS_GUARD}; bash {RUNS_GUARD}")),
        ("bash", "\0\u{1}ELF".into()),
        ("python3", nest("not ", "", 20_000)),
        ("python3", nest("[", "]", 190)),
        ("node", nest("a=>", "", 20_000)),
        ("bun", nest("a<", "", 20_000)),
    ];
    in_parallel(&scripts, |(runner, code)| {
        let name = if *runner == "bun" { "guard.ts" } else { "guard.sh" };
        let hooks = settings("PreToolUse", "Bash", &[command(&format!(r#"{runner} "$CLAUDE_PROJECT_DIR"/{name}"#))]);
        let output = Sandbox::with(&[(name, code), (SETTINGS, &hooks)]).hookctl(&["lint"]);
        (output.status == 0)
            .then_some(())
            .ok_or_else(|| format!("{:.20}: {:.200}{}", code, output.stdout, output.stderr))
    });
}

#[test]
#[cfg(unix)]
fn a_fifo_a_folder_or_a_loop_of_links_is_no_script() {
    let handlers = ["fifo", "folder", "loop"].map(|name| command(&format!(r#"bash "$CLAUDE_PROJECT_DIR"/{name}"#)));
    let sandbox = Sandbox::with(&[("folder/a", ""), (SETTINGS, &settings("Stop", "", &handlers))]);
    sandbox.symlink("loop", "loop");
    assert!(sandbox.command("mkfifo").arg("fifo").status().unwrap().success());
    assert_eq!(sandbox.alarms(), ["missing-script"; 3]);
}
