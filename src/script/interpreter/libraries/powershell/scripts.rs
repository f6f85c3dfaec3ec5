//! Running scripts, functions and script blocks, and how they end.

use super::arguments::as_parameter;
use super::variables::INPUT_READ;
use super::{LAST_EXIT_CODE, STATUS, nothing};
use crate::script::domain::{Abstract, Closure, Frame, Key, Shape};
use crate::script::facts::{GapReason, Runner, Taint};
use crate::script::interpreter::flow::JumpKind;
use crate::script::interpreter::libraries::EXIT_CODE;
use crate::script::interpreter::machine::Machine;
use crate::script::ir::{Expr, ExprKind, Function};
use crate::script::source::{Language, Place};

/// True on a path that ends the whole process. A plain `exit` ends only the script that it is in.
const IS_HALTING: &str = "<is halting>";

/// Where called code keeps its variables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Own,
    /// As after a `.`.
    Callers,
}

/// What a command is given.
#[derive(Clone, Copy, Default)]
pub struct Given<'a> {
    pub words: &'a [Abstract<'a>],
    pub input: Option<Abstract<'a>>,
    pub place: Place,
}

/// The function in a lowered program.
fn script_of<'a>(program: &Expr<'a>) -> Option<&'a Function<'a>> {
    match program.kind {
        ExprKind::Call { arguments: [Expr { kind: ExprKind::Function(script), .. }], .. } => Some(script),
        _ => None,
    }
}

impl<'a> Machine<'a, '_> {
    /// Runs what the process was started for, with `-File` or `-Command`.
    pub(super) fn run_first_script(&mut self, script: &Abstract<'a>) {
        let Shape::Function(script) = script.shape else { return };
        let place = self.place(&(0..0));
        self.facts.powershell.sources.push(place.source);
        self.set_register(STATUS, Abstract::status(0));
        self.set_register(LAST_EXIT_CODE, Abstract::status(0));
        self.set_register(IS_HALTING, Abstract::of(Shape::Bool(false), place));
        self.set_register(INPUT_READ, Abstract::of(Shape::Bool(false), place));
        self.connect_host();
        let words = self.arena.alloc_slice(self.process.arguments.unwrap_or_default().iter().map(as_parameter));
        self.run_block(script, Scope::Callers, Given { words, input: None, place });
        let is_command = self.facts.sources.file(place.source).is_none();
        if !is_command || self.variable(EXIT_CODE, self.process.environment).is_some() {
            return;
        }
        // `-Command` ends with 1 if its last command failed, whatever that one's status was.
        let keeps_2 = self.is_handlers_own_code();
        let status =
            self.register(STATUS).map(|it| if it.as_int() == Some(2) && !keeps_2 { Abstract::status(1) } else { *it });
        self.exit(&status, Place::default());
    }

    /// Runs the script at `path` in this process.
    pub(super) fn run_powershell_script(&mut self, path: &Abstract<'a>, scope: Scope, given: Given<'a>) {
        let runner = if scope == Scope::Own { Runner::Interpreter("PowerShell".into()) } else { Runner::Sourced };
        let launch = self.record_launch(path, runner, Some(Language::PowerShell), given.words);
        let Some((file, language)) = launch else {
            self.record_gap(GapReason::DynamicCode, None, path.place);
            return self.run_unread_script(given);
        };
        if file.code().is_none() {
            self.record_unread_file(&file, path.place);
            return self.run_unread_script(given);
        }
        let frame = Frame { is_in_function: false, has_own_arguments: false, ..self.file_frame(&file, language) };
        self.facts.powershell.sources.push(frame.source);
        match self.trees.program(&file, language).as_ref().map(script_of) {
            Ok(Some(function)) => {
                self.until_exit(|machine| machine.run_block(&Closure { function, frame }, scope, given))
            }
            Ok(None) => {}
            Err(failure) => {
                self.in_frame(frame, |machine| machine.record_unparsed(failure, path.place));
                self.run_unread_script(given);
            }
        }
    }

    fn run_unread_script(&mut self, given: Given<'a>) {
        self.run_as_program(given, |machine| machine.run_unknown_script(given.words, given.place));
    }

    /// Plays a script, whose `exit` only sets `$LASTEXITCODE`.
    fn until_exit(&mut self, script: impl FnOnce(&mut Self)) {
        let (jumps, cause, environment) = (self.jumps.len(), self.state.cause, self.process.environment);
        script(self);
        self.set_register(STATUS, Abstract::status(0));
        let mut paths = vec![self.leave(nothing())];
        for exit in self.take_jumps(JumpKind::Exit, jumps) {
            let is_halting = exit.state.scope(environment).and_then(|variables| variables.get(Key::of(IS_HALTING)));
            self.state = exit.state;
            if is_halting.is_some_and(|it| it.is_certainly(true)) {
                self.jump(JumpKind::Exit, exit.value);
                continue;
            }
            self.set_register(STATUS, exit.value);
            self.set_register(LAST_EXIT_CODE, exit.value);
            paths.push(self.leave(nothing()));
        }
        self.join(&mut paths, cause);
    }

    /// Code sees the variables of its caller, not those of the place where it is written.
    pub(super) fn run_block(&mut self, block: &Closure<'a>, scope: Scope, given: Given<'a>) {
        self.unless_recursive(block.function, |machine| {
            let (callers, jumps) = (machine.frame.scope, machine.jumps.len());
            let id = if scope == Scope::Own { machine.open_scope(Some(callers)) } else { callers };
            machine.in_frame(Frame { scope: id, ..block.frame }, |machine| {
                if scope == Scope::Own || given.input.is_some() {
                    machine.define(id, "$input", given.input.unwrap_or_else(nothing));
                }
                let unpassed = machine.bind_arguments(block.function, scope, given);
                machine.catching(JumpKind::Return, |machine| machine.eval(&block.function.body));
                if machine.facts.uses_absent_argument {
                    machine.facts.absent_arguments.extend(unpassed);
                }
            });
            if scope == Scope::Own {
                machine.close_scope(id, jumps);
            }
            nothing()
        });
    }

    /// Runs a function or a script block, which is no script.
    pub(super) fn run_function(&mut self, function: &Closure<'a>, scope: Scope, given: Given<'a>) {
        let frame = Frame { is_in_function: true, has_own_arguments: true, ..function.frame };
        self.run_block(&Closure { function: function.function, frame }, scope, given);
    }

    /// Runs statements that the lowering has put off.
    pub(super) fn run_in_place(&mut self, statements: &Abstract<'a>) {
        if let Shape::Function(closure) = statements.shape {
            self.eval(&closure.function.body);
        }
    }

    pub(super) fn run_with_cleanup(&mut self, body: &Abstract<'a>, cleanup: &Abstract<'a>) {
        let before = self.state.clone();
        self.run_in_place(body);
        if self.state.is_live {
            return self.run_in_place(cleanup);
        }
        // Every path has left, each through the cleanup.
        self.play_fallback_from(before, |machine| {
            machine.run_in_place(cleanup);
            nothing()
        });
    }

    /// A status that is no number, such as a message, is 0.
    pub(super) fn exit_script(&mut self, status: &Abstract<'a>, place: Place) {
        let status = status.map(|value| match value.shape {
            Shape::Bool(truth) => Abstract::status(truth.into()),
            Shape::Absent | Shape::Null => Abstract::status(0),
            Shape::Str(_) | Shape::Text(_) if value.as_int().is_none() => Abstract::status(0),
            Shape::Unknown => value.tainted(Taint::OPAQUE),
            _ => *value,
        });
        self.exit_with(&status, place);
    }

    pub(super) fn halt(&mut self, status: &Abstract<'a>, place: Place) {
        self.set_register(IS_HALTING, Abstract::of(Shape::Bool(true), place));
        self.exit_script(status, place);
    }
}
