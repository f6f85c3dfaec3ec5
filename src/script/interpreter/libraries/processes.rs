//! Commands that a Python or JavaScript program starts.

use crate::script::domain::{Abstract, Frame, ObjectBuilder, Shape};
use crate::script::facts::{GapReason, Taint};
use crate::script::interpreter::eval::Call;
use crate::script::interpreter::io::{Sink, Stdin};
use crate::script::interpreter::machine::Machine;
use crate::script::source::{Language, Place};

/// How a library function runs its command.
#[derive(Clone, Copy)]
pub struct Spawner {
    pub uses_shell: bool,
    /// Whether the output is collected unless the call says otherwise.
    pub captures: bool,
    pub throws: bool,
    pub gives: Gives,
}

#[derive(Clone, Copy)]
pub enum Gives {
    Output,
    Status,
    /// An object with both.
    Result,
}

impl Spawner {
    pub const PLAIN: Self = Self { uses_shell: false, captures: false, throws: false, gives: Gives::Result };
}

pub fn is_spawner(name: &str) -> bool {
    super::python::spawner(name).or(super::javascript::spawner(name)).is_some()
}

impl<'a> Machine<'a, '_> {
    pub fn call_process(&mut self, spawner: Spawner, call: &mut Call<'a>) -> Abstract<'a> {
        let place = call.place;
        let is_set = |option: &str| call.option(option).is_some_and(|value| !value.is_certainly(false));
        let is_inherited = call.option("stdio").and_then(Abstract::as_str).is_some_and(|stdio| stdio == "inherit");
        let captures = spawner.captures && !is_inherited || is_set("capture_output") || is_set("stdout");
        let run = |machine: &mut Self| {
            if captures {
                machine.sinks[1] = Sink::Elsewhere;
            }
            let stdin = Stdin::Piped(call.option("input").cloned().unwrap_or_default());
            machine.with_stdin(stdin, |machine| machine.start(call, spawner.uses_shell || is_set("shell")))
        };
        let (output, status) = if captures { self.capture(run) } else { (Abstract::default(), self.subprocess(run)) };
        let status = status.map(|it| {
            if matches!(it.shape, Shape::Answer { .. }) { Abstract::new(Shape::Status, it.taint, place) } else { *it }
        });
        if spawner.throws || is_set("check") {
            self.fork(&status.succeeded(), |machine, succeeded| match succeeded {
                true => Abstract::default(),
                false => machine.throw(
                    "CalledProcessError",
                    output.derived(place),
                    Abstract::new(Shape::Status, status.taint.without(Taint::OPAQUE), place),
                    place,
                ),
            });
        }
        if call.arguments.iter().any(|argument| matches!(argument.shape, Shape::Function(_))) {
            self.call_unknown(call);
        }
        match spawner.gives {
            Gives::Output => output,
            Gives::Status => status,
            Gives::Result => {
                let mut result = ObjectBuilder::new(self.arena);
                for key in ["returncode", "status", "exitCode"] {
                    result.set(key, place, status);
                }
                result.set("stdout", place, output);
                result.set("stderr", place, output.derived(place));
                result.finish(place)
            }
        }
    }

    fn start(&mut self, call: &Call<'a>, uses_shell: bool) -> Abstract<'a> {
        let command = call.named(&["cmd"]).or(call.arguments.first().copied()).or(call.named(&["args"]));
        let (command, place) = (command.unwrap_or_default(), call.place);
        if let Some(folder) = call.option("cwd") {
            self.change_to(folder.tainted(Taint::GUESSED));
        }
        self.process.has_unknown_variables |= call.option("env").is_some();
        let items = |value: &Abstract<'a>| if let Shape::List(items) = value.shape { Some(items) } else { None };
        if uses_shell {
            // Node.js joins the arguments to the command, without quotes.
            let words = [&[command], items(&call.argument(1)).unwrap_or_default()].concat();
            let command = if words.len() == 1 { command } else { Abstract::joined(self.arena, &words, " ", place) };
            let run = |machine: &mut Self| {
                let frame = Frame { language: Language::Sh, ..machine.frame };
                machine.in_frame(frame, |machine| machine.run_shell_text(&command, place))
            };
            return self.spawn(Abstract::default(), &[], run);
        }
        let arguments = items(&call.argument(1)).or_else(|| items(call.option("args")?));
        // What is neither a list nor options may be a list that is not known.
        let unknown = Some(call.argument(1)).filter(|it| matches!(it.shape, Shape::Unknown | Shape::Choice(_)));
        let mut lists = command.alternatives().filter_map(|(list, _)| items(list));
        let Some(words) = lists.next() else {
            return self.run_program(&[&[command], arguments.unwrap_or(unknown.as_slice())].concat(), place);
        };
        for other in lists {
            self.play_fallback(|machine| machine.run_program(other, place));
        }
        if command.alternatives().any(|(other, _)| matches!(other.shape, Shape::Unknown) && !other.place.is_empty()) {
            self.record_gap(GapReason::UnknownLibrary, None, place);
        }
        self.run_program(words, place)
    }

    /// Runs a command whose output and status are not followed.
    pub(super) fn start_aside(&mut self, words: &[Abstract<'a>], place: Place) -> Abstract<'a> {
        let words = if let [Abstract { shape: Shape::List(words), .. }] = words { words } else { words };
        let stdin = Stdin::Piped(Abstract::default());
        self.play_fallback(|machine| machine.with_stdin(stdin, |machine| machine.run_program(words, place)));
        Abstract::unknown(Taint::PROGRAM, place)
    }

    /// The words of a constant command line that has no quotes.
    pub(super) fn words_of(&self, line: &Abstract<'a>) -> Option<Abstract<'a>> {
        let text = self.arena.alloc_cow(line.as_str().filter(|text| !text.contains(['"', '\'', '\\']))?);
        let words = text.split_whitespace().map(|word| Abstract::string(word, line.taint, line.place));
        Some(Abstract::list(self.arena.collect(words), line.place))
    }
}
