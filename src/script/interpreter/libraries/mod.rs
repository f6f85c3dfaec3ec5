//! The libraries of each language, as far as hooks use them.
//!
//! A name that a script has not defined is a dotted name in its language's library, such as `sys.stdin.read`. Each
//! language has a folder with a [`Library`] of tables, and with the values and calls that need code. The other files
//! hold what the languages have in common.

mod behaviour;
mod files;
mod handles;
mod javascript;
mod methods;
mod paths;
mod powershell;
mod processes;
mod python;
mod streams;
mod values;

use super::effects::Table;
use super::eval::Call;
use super::machine::Machine;
use crate::script::domain::{Abstract, Shape};
use crate::script::facts::{GapReason, Taint};
use crate::script::source::{Language, Place};
use crate::text::is_rooted;
use behaviour::Behaviour;

/// Where `process.exitCode` is kept among the process's variables.
pub const EXIT_CODE: &str = "process.exitCode";
/// Where the folders that a script has added to `sys.path` are kept.
pub const MODULE_PATH: &str = "sys.path";
/// Longer than any name that is known, and a bound on chains of attributes.
const MAX_NAME_BYTES: usize = 80;

/// What tables can say about a language's library.
pub struct Library {
    /// Modules that never read the event, write a decision or exit, except through the functions that are modelled.
    pub modules: &'static Table<()>,
    /// The objects whose members are the environment's variables.
    environments: &'static [&'static str],
    functions: &'static Table<Behaviour>,
}

static NO_MODULES: Table<()> = Table::new(&[]);
static NO_FUNCTIONS: Table<Behaviour> = Table::new(&[]);
static NO_LIBRARY: Library = Library { modules: &NO_MODULES, environments: &[], functions: &NO_FUNCTIONS };

impl<'a> Machine<'a, '_> {
    pub fn library(&self) -> &'static Library {
        match self.frame.language {
            Language::Python => &python::LIBRARY,
            Language::JavaScript | Language::TypeScript => &javascript::LIBRARY,
            _ => &NO_LIBRARY,
        }
    }

    /// The value of a dotted name that the script has not defined.
    pub fn library_value(&mut self, name: &'a str, place: Place) -> Abstract<'a> {
        let value = match self.frame.language {
            Language::Python => self.python_value(name, place),
            Language::PowerShell => self.powershell_value(name, place),
            Language::JavaScript | Language::TypeScript => self.javascript_value(name, place),
            _ => None,
        };
        let kind = if name.len() > MAX_NAME_BYTES { Shape::Unknown } else { Shape::Library(name) };
        let taint = if self.library().environments.contains(&name) { Taint::ENVIRONMENT } else { Taint::NONE };
        value.unwrap_or(Abstract::new(kind, taint, place))
    }

    pub fn library_member(&mut self, owner: &'a str, name: &str, place: Place) -> Abstract<'a> {
        if let Some(index) = handles::effect_behind(owner) {
            return self.handle_member(owner, index, name, place);
        }
        let is_method =
            matches!(name, "get" | "copy" | "items" | "keys" | "values" | "setdefault" | "pop" | "update" | "toObject");
        if self.library().environments.contains(&owner) && !is_method {
            return self.environment_variable(name, place);
        }
        // A default import and `fs.promises` have the same functions as their module.
        let is_alias = matches!(name, "default" | "promises");
        self.library_value(if is_alias { owner } else { self.arena.concat([owner, ".", name]) }, place)
    }

    pub fn set_library_value(&mut self, owner: &str, name: &'a str, value: Abstract<'a>, place: Place) {
        match (owner, name) {
            ("process", "exitCode") => {
                let status = self.record_exits(&value, place);
                self.define(self.process.environment, EXIT_CODE, status);
            }
            _ if self.library().environments.contains(&owner) => self.define(self.process.environment, name, value),
            ("sys", "stdout" | "stderr") | ("console", _) => self.record_gap(GapReason::Unsupported, None, place),
            // As for `sys.excepthook` and a socket's `onopen`.
            _ if matches!(value.shape, Shape::Function(_)) => self.play_callbacks(&value, &Call::with(&[], place), 0),
            _ => {}
        }
    }

    pub fn call_library(&mut self, name: &str, call: &mut Call<'a>) -> Abstract<'a> {
        if let Some(index) = handles::effect_behind(name) {
            return self.call_handle(index, call);
        }
        if let Some(method) = streams::method_of_stdin(name) {
            return self.call_on_stdin(method, call);
        }
        let result = match self.frame.language {
            Language::Python => self.call_python(name, call),
            Language::PowerShell => Some(self.call_powershell(name, call)),
            Language::JavaScript | Language::TypeScript => self.call_javascript(name, call),
            _ => None,
        };
        result.unwrap_or_else(|| self.call_by_table(name, call))
    }

    /// The program's arguments, after those that its language puts `before` them.
    fn arguments_after(&self, before: &[Abstract<'a>], place: Place) -> Option<Abstract<'a>> {
        let all = before.iter().chain(self.process.arguments?).copied();
        Some(Abstract::of(Shape::Arguments(self.arena.collect(all)), place))
    }

    /// `os.getenv` and its like, whose second argument is a default.
    fn call_getenv(&mut self, call: &Call<'a>) -> Option<Abstract<'a>> {
        let name = call.argument(0);
        let value = self.environment_variable(&name.as_str()?, name.place);
        Some(if call.arguments.len() > 1 { self.or_else(&value, |_| call.argument(1)) } else { value })
    }

    fn call_eval(&mut self, call: &mut Call<'a>) -> Abstract<'a> {
        self.record_evaluation(&call.argument(0), call.place);
        let result = self.call_harmless(call);
        result.tainted(self.give_up(GapReason::DynamicCode, call.place).taint)
    }

    /// Changes to a folder, which is only followed if its path is absolute.
    fn change_to(&mut self, folder: Abstract<'a>) -> Abstract<'a> {
        if !folder.likely_str().is_some_and(|(path, _)| is_rooted(&path)) {
            return self.call_chdir();
        }
        self.define(self.process.environment, "PWD", folder);
        Abstract::default()
    }

    fn call_chdir(&mut self) -> Abstract<'a> {
        self.define(self.process.environment, "PWD", Abstract::default());
        Abstract::default()
    }
}
