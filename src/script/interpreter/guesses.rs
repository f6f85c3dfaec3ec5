//! Programs and scripts that a hook may run instead of the likeliest. They count for their effects alone.

use super::command_line::{is_one_of, language_by_name};
use super::machine::Machine;
use crate::script::domain::{Abstract, Shape};
use crate::script::facts::{GapReason, Runner, Taint};
use crate::script::source::{Language, Place};

impl<'a> Machine<'a, '_> {
    /// `language` is that of the likeliest program. Another interpreter of it would run the same code.
    pub fn play_other_programs(&mut self, words: &[Abstract<'a>], language: Option<Language>, place: Place) {
        for other in self.other_choices(&words[0]) {
            let path = other.as_str().unwrap_or_default();
            if language.is_none() || Language::of_interpreter(path.rsplit('/').next().unwrap_or_default()) != language {
                self.play_fallback(|machine| machine.run_program(&[&[other], &words[1..]].concat(), place));
            }
        }
    }

    pub fn play_other_scripts(
        &mut self,
        path: &Abstract<'a>,
        runner: &Runner,
        language: Option<Language>,
        arguments: &[Abstract<'a>],
    ) {
        for other in self.other_choices(path) {
            if self.is_there(&other) {
                self.play_fallback(|machine| machine.run_file(&other, runner.clone(), language, arguments));
            } else if *runner == Runner::Direct && !other.as_str().is_some_and(|name| name.contains('/')) {
                self.play_fallback(|machine| machine.run_program(&[&[other], arguments].concat(), path.place));
            }
        }
    }

    /// The arguments of a program that is not known can show that it is an interpreter, as in `"$PYTHON" hook.py`.
    pub fn guess_interpreter(&mut self, arguments: &[Abstract<'a>], place: Place) {
        match arguments {
            [option, module, ..] if option.is("-m") && is_one_of(module, &["pip", "venv"]) => {
                self.record_program("python", arguments, place);
            }
            // A guess gives no finding.
            _ if self.loader.is_for_findings => {}
            [script, rest @ ..] if script.taint.has(Taint::ANCHORED) && self.is_there(script) => {
                let Some(language) = language_by_name(script) else { return };
                let (script, runner) = (script.tainted(Taint::GUESSED), Runner::Interpreter("an interpreter".into()));
                self.play_fallback(|machine| machine.run_file(&script, runner, Some(language), rest));
            }
            _ => {}
        }
    }

    fn is_there(&self, path: &Abstract<'a>) -> bool {
        path.likely_str().is_some_and(|(path, _)| self.loader.files.exists(&self.roots.project.join(&*path)))
    }

    /// The texts that `word` can be besides its likeliest. One that comes from outside the hook is a gap.
    fn other_choices(&mut self, word: &Abstract<'a>) -> Vec<Abstract<'a>> {
        let Shape::Choice(alternatives) = word.shape else { return Vec::new() };
        let mut seen: Vec<_> = word.likely_str().map(|(text, _)| text).into_iter().collect();
        let mut others = Vec::new();
        for value in alternatives.iter().map(|it| it.value).filter(|it| !it.is_certainly(false)) {
            match value.likely_str() {
                Some((text, _)) if seen.contains(&text) => {}
                Some((text, _)) => {
                    let taint = value.taint | Taint::GUESSED;
                    others.push(Abstract::string(self.arena.alloc_str(&text), taint, value.place));
                    seen.push(text);
                }
                None if value.taint.has(Taint::INPUT | Taint::FILE | Taint::DOWNLOAD | Taint::DECODED) => {
                    self.record_gap(GapReason::UnknownLibrary, None, word.place);
                }
                None => {}
            }
        }
        others
    }
}
