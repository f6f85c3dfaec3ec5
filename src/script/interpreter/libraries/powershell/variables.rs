//! The variables that PowerShell itself provides.

use super::{LAST_EXIT_CODE, STATUS, lower_text, nothing};
use crate::script::domain::{Abstract, Shape};
use crate::script::facts::variables::field_meant_by;
use crate::script::facts::{MisuseKind, Taint};
use crate::script::interpreter::machine::Machine;
use crate::script::source::Place;

/// Whether `$input` has been read as the process's stdin. Its place is in the script for which it is that.
pub const INPUT_READ: &str = "<input read>";
const PLACEHOLDERS: [&str; 3] = ["CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"];

impl<'a> Machine<'a, '_> {
    /// The value of a name that the script has not defined. `None` leaves it a name of the library.
    pub(in crate::script::interpreter::libraries) fn powershell_value(
        &mut self,
        name: &str,
        place: Place,
    ) -> Option<Abstract<'a>> {
        if let Some(name) = name.strip_prefix("env:") {
            return Some(self.read_environment_variable(name, place));
        }
        Some(match name {
            "$?" => self.register(STATUS).succeeded(),
            "$lastexitcode" => self.register(LAST_EXIT_CODE),
            "$home" => self.inherited_variable("HOME", place),
            "$pwd" => self.working_folder(),
            "$pid" => Abstract::unknown(Taint::PROCESS_ID, place),
            "$pscommandpath" | "$myinvocation.mycommand.path" | "$myinvocation.mycommand.definition" => {
                self.script_path(place)
            }
            "$psscriptroot" => self.folder_of(&self.script_path(place), place),
            "[console].isinputredirected" => Abstract::of(Shape::Bool(true), place),
            "[environment].newline" => Abstract::string("\n", Taint::NONE, place),
            _ if matches!(name.split('.').next(), Some("$host" | "$myinvocation")) => return None,
            _ => self.unset_variable(&name.strip_prefix('$')?.to_uppercase(), place),
        })
    }

    /// It is `$null`, unless code that was not followed has set it.
    fn unset_variable(&mut self, name: &str, place: Place) -> Abstract<'a> {
        if !PLACEHOLDERS.contains(&name) {
            // As `$CLAUDE_TOOL_INPUT`, which `env:` would not mend.
            let is_stand_in = name.starts_with("CLAUDE_") && field_meant_by(name).is_some();
            return if is_stand_in {
                self.inherited_variable(name, place)
            } else {
                Abstract::unknown(Taint::NONE, place)
            };
        }
        let is_rewritten = self.is_handlers_own_code() && self.facts.excerpt(place).contains(&format!("${{{name}}}"));
        if !is_rewritten && !self.facts.is_partial() {
            self.note_misuse(MisuseKind::MissingEnv, place);
        }
        // It counts as what was meant, so that the script's other faults are found as well.
        self.inherited_variable(name, place)
    }

    /// Windows ignores the case of these names.
    pub(super) fn read_environment_variable(&mut self, name: &str, place: Place) -> Abstract<'a> {
        match name.to_uppercase().as_str() {
            "USERPROFILE" => self.environment_variable("HOME", place),
            upper if PLACEHOLDERS.contains(&upper) => self.environment_variable(upper, place),
            _ => self.environment_variable(name, place),
        }
    }

    pub(super) fn set_environment_variable(&mut self, name: &Abstract<'a>, value: Abstract<'a>) {
        if let Shape::Str(name) = name.shape {
            self.note_export(name);
            self.set_register(name, value);
        }
    }

    /// What `$ErrorActionPreference` or its like says, in lower case. `given` overrides it.
    pub(super) fn preference(&self, variable: &str, given: Option<Abstract<'a>>) -> String {
        let value = given.or_else(|| self.variable(variable, self.frame.scope)).unwrap_or_default();
        match value.shape {
            Shape::Library(name) => name.rsplit('.').next().unwrap_or_default().to_owned(),
            _ => lower_text(&value),
        }
    }

    /// Whether `$input` is the process's stdin here, as it is only in the code that the process was started for.
    fn is_input_stdin(&self) -> bool {
        self.variable("$input", self.frame.scope).is_none()
            && self.register(INPUT_READ).alternatives().all(|(it, _)| it.place.source == self.frame.source)
    }

    fn is_input_unread(&self) -> bool {
        self.register(INPUT_READ).is_certainly(false)
    }

    /// `$input`
    pub(super) fn pipeline_input(&mut self, place: Place) -> Abstract<'a> {
        if self.is_input_stdin() {
            let event = if self.is_input_unread() { self.drain_stdin(place) } else { self.peek_stdin(place) };
            self.set_register(INPUT_READ, Abstract::of(Shape::Bool(true), self.place(&(0..0))));
            return event;
        }
        let input = self.variable("$input", self.frame.scope).unwrap_or_else(nothing);
        if matches!(input.shape, Shape::Absent) && !self.frame.has_own_arguments {
            self.note_misuse(MisuseKind::InputEmpty, place);
        }
        input
    }

    /// PowerShell reads all of stdin before it starts a script that names `$input`, even only to assign it.
    pub(super) fn assign_input(&mut self, value: Abstract<'a>, place: Place) {
        if self.is_input_stdin()
            && self.is_input_unread()
            && (value.taint.has(Taint::INPUT) || self.state.drained.is_some())
        {
            self.note_misuse(MisuseKind::InputAssigned, place);
        }
        self.define(self.frame.scope, "$input", value);
    }

    pub(super) fn set_location(&mut self, folder: &Abstract<'a>) {
        self.set_register("PWD", if folder.taint.has(Taint::ANCHORED) { *folder } else { Abstract::default() });
    }

    pub(super) fn folder_of(&self, path: &Abstract<'a>, place: Place) -> Abstract<'a> {
        self.with_slashes(path).folder(self.arena, place)
    }

    /// PowerShell takes either slash on every system.
    pub(super) fn with_slashes(&self, path: &Abstract<'a>) -> Abstract<'a> {
        match path.as_str().filter(|text| text.contains('\\')) {
            Some(text) => Abstract::string(self.arena.alloc_str(&text.replace('\\', "/")), path.taint, path.place),
            None => *path,
        }
    }
}
