//! `diff`

use serde_json::json;

use crate::common::{LOCAL, SETTINGS, Sandbox, command, settings};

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
fn scripts_skills_and_broken_files_count() {
    let sandbox = committed();
    sandbox.write("lib.sh", "exit 0\n");
    sandbox.chmod("guard.sh", 0o644);
    std::fs::remove_dir_all(sandbox.path(".claude/skills")).unwrap();
    sandbox.hookctl(&["diff"]).expect(0, &["script changed: lib.sh", "no longer executable: guard.sh", "removed Stop"]);
    sandbox.write(SETTINGS, format!("// c\n{}", sandbox.read(SETTINGS)));
    sandbox.hookctl(&["diff"]).expect(0, &["disabled PreToolUse", "has a comment"]);
}

#[test]
fn layout_personal_hooks_and_later_work_on_the_base_do_not_count() {
    let sandbox = committed();
    sandbox.git(&["branch", "feature"]);
    sandbox.hookctl(&["add", "--event", "Stop", "--command", "true"]).expect(0, &[]);
    sandbox.commit();
    sandbox.git(&["checkout", "-q", "feature"]);
    sandbox.write(SETTINGS, sandbox.read_json(SETTINGS).to_string());
    sandbox.write(LOCAL, settings("Stop", "", &[command("mine")]));
    sandbox.hookctl(&["diff", "main", "--exit-code"]).expect(0, &["No hook changed"]);
    sandbox.hookctl(&["diff", "nowhere"]).expect(2, &["no branch, tag or commit `nowhere`"]);
}
