//! What starting a script does, besides running its code.

use toml_edit::DocumentMut;

use super::pattern_of;
use crate::script::domain::Abstract;
use crate::script::facts::{EffectKind, GapReason, Taint};
use crate::script::interpreter::command_line::is_one_of;
use crate::script::interpreter::machine::Machine;
use crate::script::source::{File, Language, Place};

impl<'a> Machine<'a, '_> {
    /// Notes that the file at `path` is run, in case it is a URL or the hook has itself downloaded or decoded it.
    pub fn record_if_fetched(&mut self, path: &Abstract<'a>) {
        let mut content = Taint::NONE;
        if pattern_of(path).is_some_and(|path| path.starts_with("http") && path.contains("://")) {
            self.record_request(path, Taint::NONE, path.place);
            content |= Taint::DOWNLOAD;
        }
        for path in self.paths_of(path) {
            let written = self.written_into(&path, Taint::DOWNLOAD | Taint::DECODED);
            // A script of the project's may lie in the folder that an archive is unpacked in.
            if !written.is_empty() && !self.loader.files.exists(&self.roots.project.join(&*path)) {
                content |= written;
            }
        }
        if !content.is_empty() {
            self.record_evaluation(&Abstract::unknown(content, path.place), path.place);
        }
    }

    /// Notes the code that an interpreter's `options` or its environment make it run before its script.
    pub fn record_preloads(&mut self, language: Language, options: &[Abstract<'a>]) {
        let preloads = ["-r", "--require", "--import", "--loader", "--preload", "--rcfile"];
        for pair in options.windows(2).filter(|pair| is_one_of(&pair[0], &preloads)) {
            self.record_gap(GapReason::Package, pattern_of(&pair[1]).as_deref(), pair[1].place);
        }
        let name = if language.is_shell() { "BASH_ENV" } else { "NODE_OPTIONS" };
        let Some(value) = self.variable(name, self.frame.scope) else { return };
        let names_code =
            |text: &str| language.is_shell() || text.split([' ', '=']).any(|word| preloads.contains(&word));
        if value.as_str().is_none_or(|text| names_code(&text)) {
            self.record_gap(GapReason::UnreadCode, Some(name), value.place);
        }
    }

    /// Notes what uv installs for a Python script. Says whether the script names its own dependencies.
    pub fn record_inline_dependencies(&mut self, script: &File, place: Place) -> bool {
        let Some(metadata) = script.code().and_then(inline_metadata) else { return false };
        let Ok(document) = metadata.parse::<DocumentMut>() else { return false };
        let dependencies = document.get("dependencies").and_then(|it| it.as_array());
        for package in dependencies.into_iter().flatten().filter_map(|it| it.as_str()) {
            self.record_effect(EffectKind::InstallsPackage, Some(package), Taint::NONE, place);
        }
        true
    }
}

/// The TOML in a script's `# /// script` comment, as PEP 723 has it.
fn inline_metadata(code: &str) -> Option<String> {
    let (_, block) = code.split_once("# /// script")?;
    let lines = block.lines().skip(1).take_while(|line| line.trim_end() != "# ///");
    Some(lines.map_while(|line| line.strip_prefix('#')).collect::<Vec<_>>().join("\n"))
}
