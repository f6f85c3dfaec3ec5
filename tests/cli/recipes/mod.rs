//! Each recipe is added, linted, and tested as a team would test it.

#[cfg(unix)]
mod guards;
#[cfg(unix)]
mod others;
mod upgrades;

use crate::common::Sandbox;

fn test_data(name: &str) -> String {
    std::fs::read_to_string(format!("{}/testdata/recipes/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn with_recipe(arguments: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.hookctl(&[&["add"], arguments].concat()).expect(0, &["Added"]);
    // What a dispatcher runs is not known beforehand. All other recipes can be analysed in full.
    let verdict = if arguments[0] == "dispatcher" { "No errors or warnings" } else { "No problems found" };
    sandbox.hookctl(&["lint"]).expect(0, &[verdict]);
    sandbox
}

/// Runs the cases of testdata/recipes/NAME.toml, of which there must be `count`.
#[cfg(unix)]
fn test_cases(sandbox: &Sandbox, name: &str, count: usize) {
    sandbox.write(".claude/hookctl.toml", test_data(&format!("{name}.toml")));
    sandbox.hookctl(&["test", "--scope", "user,project"]).expect(0, &[&format!(" {count} passed"), " 0 failed"]);
}
