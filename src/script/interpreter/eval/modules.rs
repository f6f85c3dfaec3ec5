//! Whole programs, and the modules that they import.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::calls::Call;
use crate::script::domain::{Abstract, Frame, Key, Outcome, ScopeId, Shape};
use crate::script::facts::{GapReason, Stream, Taint};
use crate::script::interpreter::flow::JumpKind;
use crate::script::interpreter::libraries::{EXIT_CODE, MODULE_PATH};
use crate::script::interpreter::machine::Machine;
use crate::script::interpreter::notes::{AGENT_SDK, is_agent_sdk};
use crate::script::ir::Expr;
use crate::script::source::{File, Language, Place};

impl<'a> Machine<'a, '_> {
    /// Runs a program to the end of its process.
    pub fn run_main(&mut self, program: &Expr<'a>) -> Abstract<'a> {
        self.record_text();
        let (scope, jumps) = (self.open_scope(None), self.jumps.len());
        self.define(scope, "__name__", Abstract::string("__main__", Taint::NONE, Place::default()));
        self.in_frame(Frame { scope, ..self.frame }, |machine| {
            machine.catching(JumpKind::Return, |machine| machine.eval(program));
            for &(callback, arguments) in std::mem::take(&mut machine.process.deferred) {
                machine.call(&callback, &mut Call::with(arguments, callback.place));
            }
        });
        let status = self.variable(EXIT_CODE, self.process.environment).unwrap_or(Abstract::status(0));
        // It is unset on the paths that never assign it.
        let status = status.map(|it| if it.place.is_empty() { Abstract::status(0) } else { *it });
        self.exit(&status, Place::default());
        for Outcome { state, value: exception } in self.take_jumps(JumpKind::Throw, jumps) {
            self.state = state;
            let [message, status] = [1, 2].map(|index| self.index(&exception, &Abstract::status(index)));
            self.write(Stream::Stderr, &message, exception.place);
            self.exit(&status, exception.place);
        }
        Abstract::default()
    }

    pub fn import(&mut self, name: &'a str, place: Place) -> Abstract<'a> {
        let name = name.strip_prefix("node:").unwrap_or(name);
        if is_agent_sdk(name) {
            self.record_gap(GapReason::Package, Some(name), place);
            return Abstract::of(Shape::Library(AGENT_SDK), place);
        }
        if self.is_library(name) {
            return self.library_value(name.split('/').next().unwrap_or_default(), place);
        }
        let Some((file, language)) = self.find_module(name) else {
            self.record_if_fetched(&Abstract::string(name, Taint::NONE, place));
            self.record_gap(GapReason::Package, Some(name).filter(|name| !name.is_empty()), place);
            return Abstract::unknown(Taint::FOREIGN, place);
        };
        let key = Key::of(self.arena.alloc_str(&file.path.to_string_lossy()));
        if let Some(scope) = self.process.modules.get(key) {
            return Abstract::of(Shape::Module(*scope), place);
        }
        self.facts.modules.push(file.clone());
        let (Some(_), Ok(program)) = (file.code(), self.program_of(&file, language)) else {
            self.record_file_gap(GapReason::Package, &file, place);
            return Abstract::unknown(Taint::FOREIGN, place);
        };
        let scope = self.open_scope(None);
        self.process.modules = self.process.modules.with(key, scope, self.arena);
        self.define(scope, "__name__", Abstract::string(name, Taint::NONE, place));
        let frame = Frame { scope, is_in_function: false, ..self.file_frame(&file, language) };
        self.in_frame(frame, |machine| {
            machine.record_text();
            machine.catching(JumpKind::Return, |machine| machine.eval(program))
        });
        Abstract::of(Shape::Module(scope), place)
    }

    /// Python's `from module import name`, where the name may be a module too.
    pub fn import_from(&mut self, module: &'a str, name: &'a str, place: Place) -> Abstract<'a> {
        let inner = self.arena.concat([module, if module.ends_with('.') { "" } else { "." }, name]);
        let is_own = !self.is_library(module);
        // A folder without `__init__.py`.
        if is_own && self.find_module(module).is_none() && self.find_module(inner).is_some() {
            return self.import(inner, place);
        }
        let package = self.import(module, place);
        let member = self.attribute(&package, name, place);
        let is_module = is_own && member.taint.has(Taint::FOREIGN) && self.find_module(inner).is_some();
        if is_module { self.import(inner, place) } else { member }
    }

    /// Python prefers a file beside the main script to a library of that name.
    fn is_library(&mut self, module: &str) -> bool {
        let root = module.split(['.', '/']).next().unwrap_or_default();
        if !self.library().modules.contains(root) || is_agent_sdk(module) {
            return false;
        }
        let can_be_shadowed = self.frame.language == Language::Python && !matches!(root, "sys" | "os" | "time");
        let folder = self.main_folder().filter(|_| can_be_shadowed);
        !folder.is_some_and(|folder| self.loader.load(&folder.join(format!("{root}.py"))).is_file())
    }

    fn main_folder(&self) -> Option<PathBuf> {
        Some(Path::new(&*self.process.script.as_str()?).parent()?.to_owned())
    }

    fn find_module(&mut self, name: &str) -> Option<(Arc<File>, Language)> {
        let own_folder = self.script().and_then(|script| script.path.parent()).map(Path::to_owned);
        match self.frame.language {
            Language::Python => Some((self.find_python_module(name, own_folder.as_deref())?, Language::Python)),
            _ => self.find_javascript_module(name, own_folder.as_deref().unwrap_or(self.roots.project)),
        }
    }

    fn find_python_module(&mut self, name: &str, own_folder: Option<&Path>) -> Option<Arc<File>> {
        let bare = name.trim_start_matches('.');
        let path = "../".repeat((name.len() - bare.len()).saturating_sub(1)) + &bare.replace('.', "/");
        let file_name = [&path, ".py"].concat();
        let mut folders = if bare.len() == name.len() { self.python_path() } else { Vec::new() };
        folders.extend(own_folder.map(Path::to_owned));
        folders.dedup();
        let mut load = |path: PathBuf| Some(self.loader.load(&path)).filter(|file| file.is_file());
        for folder in folders {
            let found = load(folder.join(&file_name)).or_else(|| load(folder.join(&path).join("__init__.py")));
            if found.is_some() {
                return found;
            }
        }
        // Where scripts commonly point `sys.path`, in case that was not followed.
        ["lib", ".."].into_iter().find_map(|guess| load(own_folder?.join(guess).join(&file_name)))
    }

    /// What the script has added to `sys.path`, and the main script's folder.
    fn python_path(&self) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        let added = self.variable(MODULE_PATH, self.process.environment).unwrap_or_default();
        for (list, _) in added.alternatives() {
            let Shape::List(items) = list.shape else { continue };
            folders.extend(items.iter().filter_map(|it| Some(self.roots.project.join(&*it.likely_str()?.0))));
        }
        folders.extend(self.main_folder());
        folders
    }

    fn find_javascript_module(&mut self, name: &str, folder: &Path) -> Option<(Arc<File>, Language)> {
        if !name.starts_with(['.', '/']) {
            return None;
        }
        let stem = name.strip_suffix(".js").unwrap_or(name);
        let completed = [".ts", ".js", "/index.ts", "/index.js"].into_iter().map(|end| [stem, end].concat());
        std::iter::once(name.to_owned()).chain(completed).find_map(|candidate| {
            let language = Language::of_extension(&candidate)?;
            Some((self.loader.load(&folder.join(candidate)), language)).filter(|(file, _)| file.is_file())
        })
    }

    /// A name of a module, be it a variable there or a member of CommonJS's `exports`.
    pub fn exported(&mut self, module: ScopeId, name: &str, place: Place) -> Abstract<'a> {
        let member = |exports: Abstract<'a>| {
            if let Shape::Object(object) = &exports.shape { object.get(name).cloned() } else { None }
        };
        let found = self.variable("exports", module).and_then(member).or_else(|| self.variable(name, module));
        found.unwrap_or(Abstract::unknown(Taint::FOREIGN, place))
    }
}
