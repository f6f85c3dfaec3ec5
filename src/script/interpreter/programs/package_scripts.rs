//! The scripts of package.json, which `npm run` and its like start.

use super::roles::{Role, role};
use crate::json::{Document, Node};
use crate::script::domain::Abstract;
use crate::script::facts::Taint;
use crate::script::interpreter::machine::Machine;
use crate::script::source::Place;

impl Machine<'_, '_> {
    /// Plays the script that the command names, if it names one, for its effects. They get the command's place.
    pub(super) fn play_package_script(&mut self, program: &str, arguments: &[&str], place: Place) {
        if self.loader.is_for_findings {
            return;
        }
        for code in self.package_scripts(program, arguments) {
            let words =
                ["sh", "-c", self.arena.alloc_str(&code)].map(|word| Abstract::string(word, Taint::NONE, place));
            self.play_fallback(|machine| machine.run_program(&words, place));
        }
    }

    /// Whether the command names a script that consists of checkers which report on stdout.
    pub(super) fn package_script_reports_on_stdout(&mut self, program: &str, arguments: &[&str]) -> bool {
        // Yarn and Bun add a line of their own to stderr.
        if !matches!(program, "npm" | "pnpm") {
            return false;
        }
        let scripts = self.package_scripts(program, arguments);
        let is_plain = |code: &String| !code.contains(['|', ';', '>', '$', '`']);
        !scripts.is_empty() && scripts.iter().all(|code| is_plain(code) && code.split("&&").all(reports_on_stdout))
    }

    /// The code of the script that the command names, with that of its `pre` and `post` scripts.
    fn package_scripts(&mut self, program: &str, arguments: &[&str]) -> Vec<String> {
        let Some(name) = script_name(program, arguments) else { return Vec::new() };
        let Some(package) = self.read_package() else { return Vec::new() };
        let Some(scripts) = package.get("scripts").filter(|scripts| scripts.get(name).is_some()) else {
            return Vec::new();
        };
        let code = |prefix| scripts.get(&format!("{prefix}{name}")).and_then(Node::as_str).map(str::to_owned);
        ["pre", "", "post"].into_iter().filter_map(code).collect()
    }

    fn read_package(&mut self) -> Option<Document> {
        if !self.loader.reads_text {
            return None;
        }
        let folder = self.roots.project.join(&*self.working_folder().likely_str()?.0);
        let text = self.loader.files.read(&folder.join("package.json")).ok()?;
        self.spend(text.as_str().len() / 16);
        Some(Document::json(text))
    }
}

/// `None` too with an option that may choose another package.
fn script_name<'w>(program: &str, arguments: &[&'w str]) -> Option<&'w str> {
    let own = arguments.iter().copied().take_while(|word| *word != "--");
    let words: Vec<&str> = own.filter(|word| !matches!(*word, "--silent" | "-s" | "--if-present")).collect();
    match (program, words.as_slice()) {
        ("npm" | "pnpm" | "yarn" | "bun", ["run" | "run-script", name]) => Some(name),
        ("npm", [name @ ("test" | "start")]) | ("pnpm" | "yarn", [name]) => Some(name),
        _ => None,
    }
}

fn reports_on_stdout(command: &str) -> bool {
    let words: Vec<&str> = command.split_whitespace().collect();
    let Some((program, arguments)) = words.split_first() else { return false };
    matches!(role(program, arguments), Role::Checker { reports_on_stdout: true, .. })
}
