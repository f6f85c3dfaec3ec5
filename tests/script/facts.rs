//! The facts themselves: snapshots of a few scripts, long chains, and gaps.

use std::path::Path;
use std::sync::Arc;

use hookctl::script::{self, Content, Facts, GapReason, Place};
use hookctl::text::{Disk, with_slashes};

use crate::common::{SETTINGS, Sandbox, command, settings};

fn project(name: &str, code: &str) -> Sandbox {
    let runner = match name.rsplit('.').next() {
        Some("py") => "python3",
        Some("js") => "node",
        Some("rb") => "ruby",
        _ => "bash",
    };
    let hook = command(&format!(r#"{runner} "$CLAUDE_PROJECT_DIR"/{name}"#));
    Sandbox::with(&[(name, code), (SETTINGS, &settings("PreToolUse", "Bash", &[hook]))])
}

fn facts_of(sandbox: &Sandbox) -> Arc<Facts> {
    let config = sandbox.config();
    script::analyse(&[&config.hooks[0]], &config.environment, &Disk).remove(0).unwrap()
}

fn describe(facts: &Facts) -> String {
    let at = |place: Place| facts.written(place).lines().next().unwrap_or_default();
    let mut lines = Vec::new();
    for field in &facts.fields {
        lines.push(format!("field: {}", field.path.join(".")));
    }
    for write in &facts.writes {
        let content = match &write.content {
            Content::Json(json) => format!("Json{:?}", json.members().iter().map(|it| &it.key).collect::<Vec<_>>()),
            other => format!("{other:?}"),
        };
        lines.push(format!(
            "write: {content} to {:?} when {:?}, at `{}`",
            write.stream,
            write.cause.reason,
            at(write.place)
        ));
    }
    for ending in &facts.endings {
        let writes = facts.writes_before(ending).count();
        lines.push(format!("ending: {:?} when {:?}, after {writes} of the writes", ending.status, ending.cause.reason));
    }
    for effect in &facts.effects {
        let hazard = if effect.is_read_only() { "" } else { " (hazard)" };
        lines.push(format!("effect: {effect}{hazard}, given {:?}", effect.inflows()));
    }
    for gap in &facts.gaps {
        lines.push(format!("gap: {gap}, at `{}`", at(gap.place)));
    }
    lines.join("\n") + "\n"
}

#[test]
fn snapshots() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/script/facts");
    for name in ["guard.sh", "upload.sh", "notify.py", "deny.js"] {
        let sandbox = project(name, &std::fs::read_to_string(folder.join(name)).unwrap());
        let actual = describe(&facts_of(&sandbox)).replace(&with_slashes(&sandbox.project), "PROJECT");
        snapbox::assert_data_eq!(actual, snapbox::Data::read_from(&folder.join(format!("{name}.txt")), None).raw());
    }
}

#[test]
fn every_exit_of_a_long_chain_is_seen() {
    const BRANCHES: usize = 300;
    let shell = "c=$(jq -r .tool_input.command)\n";
    let python = "import json, sys\nc = json.load(sys.stdin)['tool_input']['command']\n";
    let node = "const c = JSON.parse(require('fs').readFileSync(0)).tool_input.command;\n";
    let chains = [
        ("a.sh", shell, "if false; then :\n", "elif [[ $c == *rmN* ]]; then echo no >&2; exit 1\n", "fi"),
        ("a.sh", shell, "case $c in\n", "*rmN*) echo no >&2; exit 1;;\n", "esac"),
        ("a.sh", shell, "", "[[ $c == *rmN* ]] && exit 1\n", "exit 0"),
        ("a.py", python, "if False: pass\n", "elif 'rmN' in c: sys.exit(1)\n", ""),
        ("a.py", python, "def main():\n", "    if 'rmN' in c: return 1\n", "sys.exit(main())"),
        ("a.js", node, "", "if (c.includes('rmN')) process.exit(1); else ", "{}"),
    ];
    for (name, read, start, branch, end) in chains {
        let branches: String = (0..BRANCHES).map(|number| branch.replace('N', &number.to_string())).collect();
        let facts = facts_of(&project(name, &[read, start, &branches, end].concat()));
        let refusals = facts.final_exits().filter(|(_, exit)| exit.code == 1 && exit.cause.is_verdict());
        assert_eq!((refusals.count(), facts.gaps.len()), (BRANCHES, 0), "{branch}");
    }
}

#[test]
fn a_bundle_is_followed_except_by_lint() {
    let code =
        "var __toESM = 1;\n".repeat(4000) + "if (require('fs').readFileSync(0).includes('a b')) process.exit(1);";
    let sandbox = project("a.js", &code);
    assert!(facts_of(&sandbox).gaps.is_empty());
    assert_eq!(sandbox.findings().iter().map(|finding| &finding["rule"]).collect::<Vec<_>>(), ["partly-checked"]);
}

#[test]
fn lint_says_where_and_why_it_stopped() {
    let doubling: String = (0..40).map(|n| format!("f{n}() {{ f{0}; f{0}; }}\n", n + 1)).collect();
    let scripts = [
        ("a.sh", "# padding\n".repeat(250_000), GapReason::TooLarge),
        ("a.sh", "\0ELF".into(), GapReason::Binary),
        ("a.js", "if(a){b()};".repeat(5000), GapReason::Minified),
        ("a.rb", "exit 0".into(), GapReason::UnknownLanguage),
        ("a.sh", "$CHECKER".into(), GapReason::DynamicCode),
        ("a.sh", doubling + "f40() { :; }; f0", GapReason::Limit),
    ];
    for (name, code, reason) in scripts {
        let sandbox = project(name, &code);
        assert_eq!(facts_of(&sandbox).gaps.first().map(|gap| gap.reason), Some(reason));
        assert!(sandbox.findings().iter().any(|finding| finding["rule"] == "partly-checked"), "{reason:?}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn a_script_finds_its_library_through_its_own_link() {
    let sandbox = project("link.sh", "");
    sandbox.write("tools/real.sh", "source \"$(dirname \"$(readlink -f \"$0\")\")/lib.sh\"\n");
    sandbox.write("tools/lib.sh", "exit 0\n");
    std::fs::remove_file(sandbox.path("link.sh")).unwrap();
    sandbox.symlink("link.sh", "tools/real.sh");
    assert_eq!(facts_of(&sandbox).gaps, []);
}
