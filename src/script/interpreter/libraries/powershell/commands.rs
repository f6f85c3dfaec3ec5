//! From a command's name to a function, a cmdlet, a script or a program.

use super::arguments::as_text;
use super::scripts::{Given, Scope};
use super::{LAST_EXIT_CODE, STATUS, lower_text};
use crate::claude::condition::cmdlet;
use crate::script::domain::{Abstract, Shape};
use crate::script::facts::{FileChange, GapReason, Taint};
use crate::script::interpreter::eval::Call;
use crate::script::interpreter::io::{Sink, Stdin};
use crate::script::interpreter::machine::Machine;
use crate::script::source::{Language, Place};

/// A name that starts with one of these and a dash is a cmdlet's or a function's, and no program's.
const VERBS: &[&str] = &[
    "add",
    "clear",
    "convertfrom",
    "convertto",
    "export",
    "get",
    "import",
    "invoke",
    "new",
    "out",
    "read",
    "register",
    "remove",
    "send",
    "set",
    "show",
    "start",
    "stop",
    "test",
    "update",
    "write",
];

impl<'a> Machine<'a, '_> {
    pub(super) fn run_powershell_command(&mut self, scope: Scope, call: &Call<'a>) {
        let keyword = |names: &[&str]| call.keywords.iter().find(|keyword| names.contains(&keyword.0)).copied();
        let words = self.splat(call.arguments.get(1..).unwrap_or_default());
        let given = Given { words, input: keyword(&["|"]).map(|it| it.1), place: call.place };
        // A pipeline fails if any of its commands does.
        if given.input.is_none() {
            self.set_register(STATUS, Abstract::status(0));
        }
        let errors = match keyword(&["2>", "2>>", "2>&1", "*>", "*>>", "*>&1"]) {
            Some(("2>&1" | "*>&1", _)) if self.is_output_printed() && keyword(&[">", ">>"]).is_none() => self.sinks[0],
            Some((operator, path)) => {
                self.redirect_output(operator, &path, &Abstract::default(), call.place);
                Sink::Elsewhere
            }
            None => self.sinks[1],
        };
        let run = |machine: &mut Self| machine.run_by_name(&call.argument(0), scope, given, errors);
        match keyword(&[">", ">>", "1>", "1>>", "*>", "*>>"]) {
            Some((operator, path)) => {
                let output = self.collect_output(run);
                self.redirect_output(operator, &path, &output, call.place);
            }
            None => run(self),
        }
    }

    fn redirect_output(&mut self, operator: &str, path: &Abstract<'a>, output: &Abstract<'a>, place: Place) {
        if !matches!(path.shape, Shape::Null | Shape::Absent) {
            let change = if operator.ends_with(">>") { FileChange::Append } else { FileChange::Replace };
            self.write_to_file(change, path, output, place);
        }
    }

    /// `errors` is where the error stream leads. A function or a script can write past it, with `[Console]::Error`.
    fn run_by_name(&mut self, name: &Abstract<'a>, scope: Scope, given: Given<'a>, errors: Sink) {
        let lower = lower_text(name);
        let defined = self.variable(&format!("function:{lower}"), self.frame.scope).unwrap_or(*name);
        let mut functions = defined
            .alternatives()
            .filter_map(|(it, _)| if let Shape::Function(it) = it.shape { Some(it) } else { None });
        if let Some(function) = functions.next() {
            if functions.next().is_some() {
                self.record_gap(GapReason::DynamicCode, None, given.place);
            }
            return self.run_function(function, scope, given);
        }
        let path = self.command_path(name);
        let is_script = |end: &Abstract| Language::of_extension(&lower_text(end)) == Some(Language::PowerShell);
        if path.pieces().last().is_some_and(|end| end.alternatives().any(|(end, _)| is_script(end))) {
            return self.run_powershell_script(&path, scope, given);
        }
        let outer = std::mem::replace(&mut self.sinks[1], errors);
        let cmdlet = if lower.ends_with(".exe") { &lower } else { cmdlet(&lower) };
        match self.run_cmdlet(cmdlet, given) {
            Some(result) => self.output(&result, given.place),
            None if cmdlet.split_once('-').is_some_and(|(verb, _)| VERBS.contains(&verb)) => {
                self.record_gap(GapReason::UnknownCall, name.as_str().as_deref(), given.place);
                let result = self.compute(given).tainted(Taint::OPAQUE);
                self.output(&result, given.place);
            }
            None => self.run_native(&path, given),
        }
        self.sinks[1] = outer;
    }

    /// The path that a command's name stands for.
    pub(super) fn command_path(&mut self, name: &Abstract<'a>) -> Abstract<'a> {
        let Some(text) = name.as_str() else { return *name };
        if text.to_ascii_lowercase().starts_with("$env:") || text.starts_with("${env:") {
            self.facts.unexpanded_paths.push(name.place);
        }
        if let Some(rest) = text.strip_prefix('~').filter(|rest| rest.starts_with(['/', '\\'])) {
            let rest = Abstract::string(self.arena.alloc_str(rest), Taint::NONE, name.place);
            return Abstract::concat(self.arena, [self.inherited_variable("HOME", name.place), rest], name.place);
        }
        // In the text after `-Command`, a folder that was a variable has become plain text.
        let starts_from = |folder: &std::path::Path| text.starts_with(&*folder.to_string_lossy());
        match self.facts.sources.is_assembled(name.place.source) {
            true if starts_from(self.roots.project) || self.roots.plugin.is_some_and(starts_from) => {
                name.tainted(Taint::ANCHORED)
            }
            true if starts_from(self.roots.home) => name.tainted(Taint::HOME),
            _ => *name,
        }
    }

    fn run_native(&mut self, path: &Abstract<'a>, given: Given<'a>) {
        let mut program = self.with_slashes(path);
        if let Some(name) = lower_text(&program).strip_suffix(".exe").filter(|name| !name.contains('/')) {
            program = Abstract::string(self.arena.alloc_str(name), program.taint, program.place);
        }
        let mut words = vec![program];
        for word in given.words {
            match word.shape {
                Shape::List(items) | Shape::Arguments(items) => words.extend_from_slice(items),
                Shape::Library("@") => {}
                _ => words.push(as_text(word)),
            }
        }
        self.run_as_program(given, |machine| machine.run_program(&words, given.place));
    }

    /// Connects `program` to the pipeline, and keeps the status that it gives.
    pub(super) fn run_as_program(&mut self, given: Given<'a>, program: impl FnOnce(&mut Self) -> Abstract<'a>) {
        let run = |machine: &mut Self| match given.input {
            Some(input) => machine.with_stdin(Stdin::Piped(input), program),
            None => program(machine),
        };
        let status = if self.is_output_printed() {
            self.subprocess(run)
        } else {
            let (output, status) = self.capture(run);
            self.output(&output, given.place);
            status
        };
        self.set_register(STATUS, status);
        self.set_register(LAST_EXIT_CODE, status);
    }
}
