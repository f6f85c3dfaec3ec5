//! Simple commands: assignments, functions and the shell's builtins.

use crate::script::cause::Question;
use crate::script::machine::{Frame, JumpKind, Key, Kind, Machine, Value, taint_of};
use crate::script::{Place, Runner, Stream, Taint};
use crate::shell::Simple;

impl<'a> Machine<'a, '_> {
    pub(super) fn run_simple(&mut self, simple: &Simple<'a>, words: &'a [Value<'a>], place: Place) -> Value<'a> {
        if words.is_empty() {
            let has_substitution = memchr::memchr2(b'(', b'`', self.facts.excerpt(place).as_bytes()).is_some();
            for assignment in simple.assignments {
                let value = self.assigned_value(assignment, place);
                self.assign_variable(assignment.name, value);
            }
            return if has_substitution { self.process.last_status } else { Value::status(0) };
        }
        if simple.assignments.is_empty() {
            return self.run_named(simple, words, place);
        }
        let (scope, jumps) = (self.open_scope(Some(self.frame.scope)), self.jumps.len());
        for assignment in simple.assignments {
            let value = self.assigned_value(assignment, place);
            self.define(scope, assignment.name, value);
        }
        let status = self.in_frame(Frame { scope, ..self.frame }, |it| it.run_named(simple, words, place));
        self.close_scope(scope, jumps);
        status
    }

    fn run_named(&mut self, simple: &Simple<'a>, words: &'a [Value<'a>], place: Place) -> Value<'a> {
        let (name, arguments) = (words[0].as_str().unwrap_or_default(), &words[1..]);
        if let Some(function) = self.process.functions.get(Key::of(&name)) {
            return self.call_function(function, arguments, place);
        }
        let first = arguments.first().and_then(Value::as_str).unwrap_or_default();
        let operand = *arguments.first().unwrap_or(&self.process.last_status);
        match &*name {
            "exit" => return self.exit(&operand, place),
            "return" => return self.jump(JumpKind::Return, operand),
            "break" | "continue" => return self.jump(JumpKind::Break, Value::status(0)),
            // A flag, as in `if $blocked`.
            "" if words[0].alternatives().all(|it| it.0.is("true") || it.0.is("false")) => {
                return words[0].equals(&Value::string("true", Taint::NONE, place), place);
            }
            "false" => return Value::of(Kind::Int(1), place),
            "test" => return self.single_bracket_test(arguments, place),
            "[" => return self.single_bracket_test(&arguments[..arguments.len().saturating_sub(1)], place),
            "command" if first == "-v" || first == "-V" => return self.find_program(arguments, place),
            "which" | "type" | "hash" => return self.find_program(arguments, place),
            "command" | "builtin" if !arguments.is_empty() => {
                return self.step(|it| it.run_named(simple, arguments, place));
            }
            "exec" => {
                let status = self.run_program(arguments, place);
                return self.exit(&status, Place::default());
            }
            "source" | "." if !arguments.is_empty() => {
                self.evaluate(&Value::unknown(operand.taint.without(Taint::VERBATIM), place), place);
                return self.run_file(&operand, Runner::Sourced, Some(self.frame.language), &[]);
            }
            "eval" => return self.run_shell_text(&Value::joined(self.arena, arguments, " ", place), place),
            "read" | "mapfile" | "readarray" | "getopts" => return self.read_into(&name, arguments, place),
            "cd" | "pushd" => return self.change_folder(arguments.last(), place),
            "echo" => {
                let is_option =
                    |word: &&Value| word.as_str().is_some_and(|it| matches!(&*it, "-n" | "-e" | "-ne" | "-en" | "-E"));
                let text =
                    Value::joined(self.arena, &arguments[arguments.iter().take_while(is_option).count()..], " ", place);
                self.write(Stream::Stdout, &text, place);
            }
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
            "unset" => arguments
                .iter()
                .filter_map(Value::as_str)
                .for_each(|it| self.assign_variable(self.arena.alloc_cow(it), Value::of(Kind::Absent, place))),
            "set" => self.set_options(arguments),
            "shift" => {
                let rest = self.process.arguments.take().filter(|_| arguments.is_empty());
                self.process.arguments = rest.map(|all| all.get(1..).unwrap_or_default());
            }
            // A trap can change the status and write anything.
            "trap" => {
                self.facts.is_partial |= first.contains("exit") || self.process.functions.get(Key::of(&first)).is_some()
            }
            "wait" => return self.give_up(place),
            "true" | ":" | "shopt" | "umask" | "popd" | "disown" | "let" | "ulimit" => {}
            _ => return self.run_program(words, place),
        }
        Value::status(0)
    }

    fn declare(&mut self, builtin: &str, simple: &Simple<'a>, arguments: &[Value<'a>], place: Place) {
        let is_local = self.frame.is_in_function && !matches!(builtin, "export" | "readonly");
        let names = arguments.iter().filter_map(Value::as_str).filter(|name| is_local && !name.starts_with('-'));
        names
            .for_each(|name| self.define(self.frame.scope, self.arena.alloc_cow(name), Value::of(Kind::Absent, place)));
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

    pub(in crate::script) fn set_options(&mut self, arguments: &[Value<'a>]) {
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

    fn find_program(&mut self, arguments: &[Value<'a>], place: Place) -> Value<'a> {
        let program = arguments.last().cloned().unwrap_or_default();
        self.facts.probed.extend(program.as_str().map(Into::into));
        let found = Value::answer(Question::Exists, Taint::NONE, place);
        let path = self.fork(&found, |_, exists| if exists { program } else { Value::of(Kind::Absent, place) });
        self.write(Stream::Stdout, &path, place);
        found
    }

    fn change_folder(&mut self, target: Option<&Value<'a>>, place: Place) -> Value<'a> {
        let target = target.cloned().unwrap_or_default();
        self.note_if_unexpanded(&target.as_str().unwrap_or_default(), target.place);
        let folder = match target.likely_str() {
            Some((path, _)) if !path.starts_with('/') && path != "-" => Value::concat(
                self.arena,
                [self.working_folder(), Value::string("/", Taint::NONE, place), target],
                place,
            ),
            _ => target,
        };
        // The project's folder is there. That another is not would be the hook's own trouble.
        let is_certain = folder.taint.has(Taint::ANCHORED) && folder.pieces().len() == 1;
        self.assign_variable("PWD", folder);
        if is_certain { Value::status(0) } else { Value::new(Kind::Status, Taint::NONE, place) }
    }

    fn read_into(&mut self, builtin: &str, arguments: &[Value<'a>], place: Place) -> Value<'a> {
        let words: Vec<_> = arguments.iter().filter_map(Value::as_str).collect();
        let is_name = |word: &&std::borrow::Cow<str>| word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        let names: Vec<&str> = words.iter().filter(is_name).map(|word| &**word).collect();
        let is_limited = words.iter().any(|word| word.starts_with('-') && word.contains(['n', 'N', 't', 'u']));
        let line = match builtin {
            "getopts" => Value::default(),
            _ if is_limited => self.peek_stdin(place),
            _ => self.drain_stdin(place),
        };
        let is_whole = builtin == "read" && names.len() <= 1 && matches!(line.kind, Kind::Input(_));
        let value = if is_whole { line } else { Value::unknown(line.taint, place) };
        for name in if names.is_empty() { vec!["REPLY"] } else { names } {
            self.assign_variable(self.arena.alloc_str(name), value);
        }
        Value::answer(Question::Exists, Taint::NONE, place)
    }

    fn printf(&mut self, arguments: &[Value<'a>], place: Place) {
        let has_separator = arguments.first().is_some_and(|first| first.is("--"));
        match &arguments[usize::from(has_separator)..] {
            [option, name, rest @ ..] if option.is("-v") => {
                self.assign_variable(
                    self.arena.alloc_cow(name.as_str().unwrap_or_default()),
                    Value::unknown(taint_of(rest), place).derived(place),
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
