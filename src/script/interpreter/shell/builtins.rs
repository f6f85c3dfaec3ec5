//! Simple commands: assignments, functions and the shell's builtins.

use crate::script::domain::{Abstract, Frame, Key, Shape, taint_of};
use crate::script::facts::{Question, Runner, Stream, Taint};
use crate::script::interpreter::command_line::is_one_of;
use crate::script::interpreter::flow::JumpKind;
use crate::script::interpreter::machine::Machine;
use crate::script::source::{Language, Place};
use crate::shell::{Simple, Word};
use crate::text::is_rooted;

/// Holds the folder that the latest `pushd` has left.
const PUSHED_FOLDER: &str = "<pushed folder>";

impl<'a> Machine<'a, '_> {
    pub fn run_simple(&mut self, simple: &Simple<'a>, words: &'a [Abstract<'a>], place: Place) -> Abstract<'a> {
        if words.is_empty() {
            let has_substitution = simple.assignments.iter().flat_map(|it| it.values).any(Word::runs_command);
            for assignment in simple.assignments {
                let value = self.assigned_value(assignment, place);
                self.assign_variable(assignment.name, value);
            }
            return if has_substitution { self.process.last_status } else { Abstract::status(0) };
        }
        if simple.assignments.is_empty() {
            return self.run_named(simple, words, place);
        }
        let (scope, jumps) = (self.open_scope(Some(self.frame.scope)), self.jumps.len());
        for assignment in simple.assignments {
            let value = self.assigned_value(assignment, place);
            self.define(scope, assignment.name, value);
            self.note_export(assignment.name);
        }
        let status = self.in_frame(Frame { scope, ..self.frame }, |it| it.run_named(simple, words, place));
        self.close_scope(scope, jumps);
        status
    }

    fn run_named(&mut self, simple: &Simple<'a>, words: &'a [Abstract<'a>], place: Place) -> Abstract<'a> {
        let (name, arguments) = (words[0].as_str().unwrap_or_default(), &words[1..]);
        if let Some(function) = self.process.functions.get(Key::of(&name)) {
            for earlier in std::iter::successors(function.earlier, |it| it.earlier) {
                self.play_fallback(|machine| machine.step(place, |it| it.call_function(earlier, arguments, place)));
            }
            return self.call_function(function, arguments, place);
        }
        let first = arguments.first().and_then(Abstract::as_str).unwrap_or_default();
        let operand = *arguments.first().unwrap_or(&self.process.last_status);
        match &*name {
            "exit" => return self.exit(&operand, place),
            // This is how a script finds out that it is not being sourced.
            "return" if self.is_top_of_bash_script(place) => return Abstract::status(2),
            "return" => return self.jump(JumpKind::Return, operand),
            "break" | "continue" => return self.jump(JumpKind::Break, Abstract::status(0)),
            // A flag, as in `if $blocked`.
            "" if words[0].alternatives().all(|it| it.0.is("true") || it.0.is("false")) => {
                return words[0].equals(&Abstract::string("true", Taint::NONE, place), place);
            }
            "false" => return Abstract::of(Shape::Int(1), place),
            "test" => return self.single_bracket_test(arguments, place),
            "[" => return self.single_bracket_test(&arguments[..arguments.len().saturating_sub(1)], place),
            "command" if first == "-v" || first == "-V" => return self.find_program(arguments, place),
            "which" | "type" | "hash" => return self.find_program(arguments, place),
            "command" | "builtin" if !arguments.is_empty() => {
                return self.step(place, |it| it.run_named(simple, arguments, place));
            }
            "exec" => {
                let status = self.run_program(arguments, place);
                return self.exit(&status, Place::default());
            }
            "source" | "." if let [path, passed @ ..] = arguments => return self.source(path, passed),
            "eval" => return self.run_shell_text(&Abstract::joined(self.arena, arguments, " ", place), place),
            "read" | "mapfile" | "readarray" | "getopts" => return self.read_into(&name, arguments, place),
            "cd" if arguments.is_empty() => {
                let home = self.environment_variable("HOME", place);
                return self.change_folder(Some(&home), place);
            }
            "cd" => return self.change_folder(arguments.last(), place),
            "pushd" => {
                let folder = self.working_folder();
                self.assign_variable(PUSHED_FOLDER, folder);
                return self.change_folder(arguments.last(), place);
            }
            "popd" => {
                self.assign_variable("PWD", self.variable(PUSHED_FOLDER, self.frame.scope).unwrap_or_default());
                self.assign_variable(PUSHED_FOLDER, Abstract::default());
            }
            "let" => self.count(arguments, place),
            "echo" => self.echo(arguments, place),
            "printf" => self.printf(arguments, place),
            "pwd" => {
                let folder = self.working_folder();
                self.write(Stream::Stdout, &folder, place);
            }
            "printenv" if !first.is_empty() => {
                let value = self.environment_variable(&first, operand.place);
                self.write(Stream::Stdout, &value, place);
            }
            "local" | "declare" | "typeset" | "export" | "readonly" => self.declare(&name, simple, arguments, place),
            "unset" => {
                for name in arguments.iter().filter_map(Abstract::as_str) {
                    self.assign_variable(self.arena.alloc_cow(name), Abstract::of(Shape::Absent, place));
                }
            }
            "set" => self.set_options(arguments),
            "shift" => {
                let rest = self.process.arguments.take().filter(|_| arguments.is_empty());
                self.process.arguments = rest.map(|all| all.get(1..).unwrap_or_default());
            }
            "trap" if matches!(&*first, "-" | "-p" | "-l") || operand.is_empty() => {}
            "trap" => self.set_trap(arguments, place),
            "wait" if arguments.is_empty() => {}
            "wait" => return Abstract::new(Shape::Status, Taint::OPAQUE, place),
            "true" | ":" | "shopt" | "umask" | "disown" | "ulimit" => {}
            _ => return self.run_program(words, place),
        }
        Abstract::status(0)
    }

    /// Without arguments of its own, the file shares those of its caller.
    fn source(&mut self, path: &Abstract<'a>, arguments: &'a [Abstract<'a>]) -> Abstract<'a> {
        let outer = (!arguments.is_empty()).then(|| self.process.arguments.replace(arguments));
        let status = self.run_file(path, Runner::Sourced, Some(self.frame.language), &[]);
        self.process.arguments = outer.unwrap_or(self.process.arguments);
        status
    }

    /// `let`, of whose expressions each changes the variable that it starts with.
    fn count(&mut self, expressions: &[Abstract<'a>], place: Place) {
        let result = Abstract::unknown(taint_of(expressions), place).derived(place);
        for start in expressions.iter().filter_map(|expression| expression.pieces()[0].as_str()) {
            let mut words = start.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            if let Some(name) = words.find(|word| !word.is_empty()) {
                self.assign_variable(self.arena.alloc_str(name), result);
            }
        }
    }

    fn is_top_of_bash_script(&self, place: Place) -> bool {
        self.frame.language == Language::Bash
            && !self.frame.is_in_function
            && self.frame.is_condition
            && self.process.script.as_str().is_some_and(|script| self.script_path(place).is(&script))
    }

    fn declare(&mut self, builtin: &str, simple: &Simple<'a>, arguments: &[Abstract<'a>], place: Place) {
        let is_global = arguments.iter().filter_map(Abstract::as_str).any(|it| it.starts_with('-') && it.contains('g'));
        let is_local = self.frame.is_in_function && !is_global && !matches!(builtin, "export" | "readonly");
        let names = arguments.iter().filter_map(Abstract::as_str).filter(|name| is_local && !name.starts_with('-'));
        for name in names {
            self.define(self.frame.scope, self.arena.alloc_cow(name), Abstract::of(Shape::Absent, place));
        }
        if builtin == "export" || arguments.iter().any(|argument| is_one_of(argument, &["-x", "-gx", "-rx"])) {
            let declared = simple.declared.iter().map(|assignment| assignment.name.into());
            for name in arguments.iter().filter_map(Abstract::as_str).chain(declared) {
                self.note_export(&name);
            }
        }
        self.process.has_unknown_variables |= arguments.iter().any(|argument| argument.as_str().is_none());
        for assignment in simple.declared {
            let value = self.assigned_value(assignment, place);
            if is_local {
                self.define(self.frame.scope, assignment.name, value);
            } else {
                self.assign_variable(assignment.name, value);
            }
        }
    }

    pub fn set_options(&mut self, arguments: &[Abstract<'a>]) {
        let mut is_on = true;
        for argument in arguments {
            let text = argument.as_str().unwrap_or("--".into());
            is_on = if text.starts_with(['-', '+']) { text.starts_with('-') } else { is_on };
            match &*text {
                "--" => self.process.arguments = None,
                "pipefail" => self.process.has_pipefail = is_on,
                "errexit" => self.process.exits_on_error = is_on,
                _ if text.starts_with(['-', '+']) && !text.starts_with("--") && text.contains('e') => {
                    self.process.exits_on_error = is_on
                }
                _ => {}
            }
        }
    }

    fn find_program(&mut self, arguments: &[Abstract<'a>], place: Place) -> Abstract<'a> {
        let program = arguments.last().cloned().unwrap_or_default();
        self.facts.probed.extend(program.as_str().map(Into::into));
        let found = Abstract::answer(Question::Exists, Taint::NONE, place);
        // The status and the output come from one fork, so that `$(command -v a || command -v b)` is one or the other.
        self.fork(&found, |machine, exists| {
            if exists {
                machine.write(Stream::Stdout, &program, place);
            }
            Abstract::of(Shape::Bool(exists), place)
        })
    }

    fn change_folder(&mut self, target: Option<&Abstract<'a>>, place: Place) -> Abstract<'a> {
        let target = target.cloned().unwrap_or_default();
        self.note_if_unexpanded(&target.as_str().unwrap_or_default(), target.place);
        let folder = match target.likely_str() {
            Some((path, _)) if !is_rooted(&path) && path != "-" => Abstract::concat(
                self.arena,
                [self.working_folder(), Abstract::string("/", Taint::NONE, place), target],
                place,
            ),
            _ => target,
        };
        // The project's folder is there. That another is not would be the hook's own trouble.
        let is_certain = folder.taint.has(Taint::ANCHORED) && folder.pieces().len() == 1;
        self.assign_variable("PWD", folder);
        if is_certain { Abstract::status(0) } else { Abstract::new(Shape::Status, Taint::NONE, place) }
    }

    fn read_into(&mut self, builtin: &str, arguments: &[Abstract<'a>], place: Place) -> Abstract<'a> {
        let words: Vec<_> = arguments.iter().filter_map(Abstract::as_str).collect();
        let is_name = |word: &&std::borrow::Cow<str>| word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        let names: Vec<&str> = words.iter().filter(is_name).map(|word| &**word).collect();
        let is_limited = words.iter().any(|word| word.starts_with('-') && word.contains(['n', 'N', 't', 'u']));
        let line = match builtin {
            "getopts" => Abstract::default(),
            _ if is_limited => self.peek_stdin(place),
            _ => self.drain_stdin(place),
        };
        let is_whole = builtin == "read" && names.len() <= 1 && matches!(line.shape, Shape::Input(_));
        let value = if is_whole { line } else { Abstract::unknown(line.taint, place) };
        for name in if names.is_empty() { vec!["REPLY"] } else { names } {
            self.assign_variable(self.arena.alloc_str(name), value);
        }
        Abstract::answer(Question::Exists, Taint::NONE, place)
    }

    fn echo(&mut self, arguments: &[Abstract<'a>], place: Place) {
        let count = arguments.iter().take_while(|word| is_one_of(word, &["-n", "-e", "-ne", "-en", "-E"])).count();
        let (options, operands) = arguments.split_at(count);
        let mut text = Abstract::joined(self.arena, operands, " ", place);
        let has = |names: &[&str]| options.iter().any(|option| is_one_of(option, names));
        let interprets_escapes = has(&["-e", "-ne", "-en"]) || self.frame.language != Language::Bash && !has(&["-E"]);
        if interprets_escapes && self.has_fields(&text) {
            text = Abstract::new(text.shape, text.taint | Taint::ECHOED, place);
        }
        self.write(Stream::Stdout, &text, place);
    }

    fn printf(&mut self, arguments: &[Abstract<'a>], place: Place) {
        let has_separator = arguments.first().is_some_and(|first| first.is("--"));
        match &arguments[usize::from(has_separator)..] {
            [option, name, rest @ ..] if option.is("-v") => {
                self.assign_variable(
                    self.arena.alloc_cow(name.as_str().unwrap_or_default()),
                    Abstract::unknown(taint_of(rest), place).derived(place),
                );
            }
            [format, rest @ ..] => {
                let text = self.format(format, rest, place);
                self.write(Stream::Stdout, &text, place);
            }
            [] => {}
        }
    }
}
