//! Hooks that work on one system only, or on one machine.

mod files;
mod fixes;
mod systems;

use serde_json::{Value, json};

use crate::common::{SETTINGS, Sandbox, command, settings};

const HOOKS: &str = "\"$CLAUDE_PROJECT_DIR\"/.claude/hooks";

/// A project with one SessionStart hook. In its command, `HOOKS` stands for the folder of the scripts.
fn project(line: &str, scripts: &[(&str, &str)]) -> Sandbox {
    project_with(&command(&line.replace("HOOKS", HOOKS)), scripts)
}

fn project_with(handler: &Value, scripts: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(SETTINGS, settings("SessionStart", "", std::slice::from_ref(handler)));
    for (name, text) in scripts {
        sandbox.write(&format!(".claude/hooks/{name}"), text);
    }
    sandbox
}

fn for_team(sandbox: Sandbox, platforms: &[&str]) -> Sandbox {
    sandbox.write(".claude/hookctl.toml", format!("platforms = {}\n", json!(platforms)));
    sandbox
}

#[track_caller]
fn finding(sandbox: &Sandbox, rule: &str) -> Value {
    let findings = sandbox.findings();
    findings.iter().find(|it| it["rule"] == rule).unwrap_or_else(|| panic!("no {rule} in {findings:#?}")).clone()
}

/// The first hook's command after `lint --fix`.
fn fixed(sandbox: &Sandbox) -> String {
    sandbox.hookctl(&["lint", "--fix"]);
    sandbox.hooks()[0]["handler"]["command"].as_str().unwrap().replace(HOOKS, "HOOKS")
}
