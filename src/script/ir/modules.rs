//! Whole programs, and the modules that they import.

use std::sync::Arc;

use super::Expr;
use super::calls::Call;
use super::library::EXIT_CODE;
use crate::script::machine::{Frame, JumpKind, Key, Kind, Machine, ScopeId, Value};
use crate::script::{File, Language, Place, Stream, Taint};

/// Modules that never read the event, write a decision or exit, except through the functions that are modelled.
/// Sorted.
const KNOWN_MODULES: &[&str] = &[
    "__future__",
    "abc",
    "argparse",
    "ast",
    "asyncio",
    "atexit",
    "base64",
    "buffer",
    "bun",
    "child_process",
    "collections",
    "concurrent",
    "configparser",
    "contextlib",
    "copy",
    "crypto",
    "csv",
    "dataclasses",
    "datetime",
    "difflib",
    "dotenv",
    "enum",
    "fcntl",
    "fileinput",
    "fnmatch",
    "fs",
    "functools",
    "getpass",
    "glob",
    "hashlib",
    "http",
    "https",
    "httpx",
    "io",
    "itertools",
    "json",
    "logging",
    "math",
    "net",
    "orjson",
    "os",
    "path",
    "pathlib",
    "platform",
    "process",
    "random",
    "re",
    "readline",
    "requests",
    "select",
    "shlex",
    "shutil",
    "signal",
    "socket",
    "sqlite3",
    "stat",
    "stream",
    "string",
    "subprocess",
    "sys",
    "tempfile",
    "textwrap",
    "threading",
    "time",
    "tomllib",
    "traceback",
    "types",
    "typing",
    "unicodedata",
    "url",
    "urllib",
    "util",
    "uuid",
    "warnings",
    "yaml",
];

impl<'a> Machine<'a, '_> {
    /// Runs a program to the end of its process.
    pub fn run_main(&mut self, program: &Expr<'a>) -> Value<'a> {
        let (scope, jumps) = (self.open_scope(None), self.jumps.len());
        self.define(scope, "__name__", Value::string("__main__", Taint::NONE, Place::default()));
        self.in_frame(Frame { scope, ..self.frame }, |machine| {
            machine.catching(JumpKind::Return, |machine| machine.eval(program));
            for &(callback, arguments) in std::mem::take(&mut machine.process.deferred) {
                machine.call(&callback, &mut Call::with(arguments, callback.place));
            }
        });
        let status = self.variable(EXIT_CODE, self.process.environment).unwrap_or(Value::status(0));
        // It is unset on the paths that never assign it.
        let status = status.map(|it| if it.place.is_empty() { Value::status(0) } else { *it });
        self.exit(&status, Place::default());
        for (state, exception) in self.take_jumps(JumpKind::Throw, jumps) {
            self.state = state;
            let [message, status] = [1, 2].map(|index| self.index(&exception, &Value::status(index)));
            self.write(Stream::Stderr, &message, exception.place);
            self.exit(&status, exception.place);
        }
        Value::default()
    }

    pub(super) fn import(&mut self, name: &'a str, place: Place) -> Value<'a> {
        let name = name.strip_prefix("node:").unwrap_or(name);
        let root = name.split(['.', '/']).next().unwrap_or_default();
        if KNOWN_MODULES.binary_search(&root).is_ok() {
            return self.library_value(name.split('/').next().unwrap_or_default(), place);
        }
        let Some((file, language)) = self.find_module(name) else { return Value::unknown(Taint::FOREIGN, place) };
        let key = Key::of(self.arena.alloc_str(&file.path.to_string_lossy()));
        if let Some(scope) = self.process.modules.get(key) {
            return Value::of(Kind::Module(*scope), place);
        }
        self.facts.modules.push(file.clone());
        let (Some(_), Ok(program)) = (file.code(), self.trees.program(&file, language)) else {
            return Value::unknown(Taint::FOREIGN, place);
        };
        let scope = self.open_scope(None);
        self.process.modules = self.process.modules.with(key, scope, self.arena);
        self.define(scope, "__name__", Value::string(name, Taint::NONE, place));
        let frame = Frame { scope, is_in_function: false, ..self.file_frame(&file, language) };
        self.in_frame(frame, |machine| machine.catching(JumpKind::Return, |machine| machine.eval(program)));
        Value::of(Kind::Module(scope), place)
    }

    fn find_module(&mut self, name: &str) -> Option<(Arc<File>, Language)> {
        let folder = self.script()?.path.parent()?;
        let candidates: Vec<String> = if self.frame.language == Language::Python {
            let bare = name.trim_start_matches('.');
            let path = "../".repeat((name.len() - bare.len()).saturating_sub(1)) + &bare.replace('.', "/");
            // The last two are where scripts commonly point `sys.path`.
            vec![format!("{path}.py"), format!("{path}/__init__.py"), format!("lib/{path}.py"), format!("../{path}.py")]
        } else if name.starts_with('.') {
            let stem = name.strip_suffix(".js").unwrap_or(name);
            std::iter::once(name.to_owned())
                .chain([".ts", ".js", "/index.ts", "/index.js"].map(|end| format!("{stem}{end}")))
                .collect()
        } else {
            Vec::new()
        };
        candidates.iter().find_map(|candidate| {
            let language = Language::of_extension(candidate)?;
            Some((self.files.get(&folder.join(candidate)), language)).filter(|(file, _)| file.is_file())
        })
    }

    /// A name of a module, be it a variable there or a member of CommonJS's `exports`.
    pub(super) fn exported(&mut self, module: ScopeId, name: &str, place: Place) -> Value<'a> {
        let member = |exports: Value<'a>| {
            if let Kind::Object(object) = &exports.kind { object.get(name).cloned() } else { None }
        };
        let found = self.variable("exports", module).and_then(member).or_else(|| self.variable(name, module));
        found.unwrap_or(Value::unknown(Taint::FOREIGN, place))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_known_modules_are_sorted() {
        assert!(super::KNOWN_MODULES.is_sorted());
    }
}
