//! What the programs that hooks commonly run do with their input, output and status.

mod filters;
mod roles;

use roles::Role;

use super::machine::{Kind, Machine, Stdin, Value, taint_of};
use super::{Check, Named, Place, Stream, Taint};

impl<'a> Machine<'a, '_> {
    /// Runs a program that is found on the `PATH`, and gives its status.
    pub fn run_external(&mut self, name: &str, arguments: &[Value<'a>], place: Place) -> Value<'a> {
        self.facts.programs.push(Named { name: name.into(), place });
        if let Some(status) = self.run_filter(name, arguments, place) {
            return status;
        }
        self.facts.last_work = Some(self.mark());
        let words =
            &*self.arena.alloc_slice(arguments.iter().map(|it| self.arena.alloc_cow(it.as_str().unwrap_or_default())));
        let given = self.hand_over(arguments, place);
        let (output, status) = match roles::role(name, words) {
            Role::Checker { fails_with_2 } => {
                let name =
                    std::iter::once(name).chain(words.iter().copied().take_while(|it| roles::is_plain(it)).take(2));
                let name = name.collect::<Vec<_>>().join(" ");
                self.facts.checks.push(Check { name, fails_with_2, is_consulted: false, place });
                self.write(Stream::Stderr, &Value::unknown(Taint::CHECK, place), place);
                (Some(Taint::CHECK), Taint::CHECK)
            }
            Role::ProjectFolder => {
                let folder = self.inherited_variable("CLAUDE_PROJECT_DIR", place).tainted(Taint::GUESSED);
                self.write(Stream::Stdout, &folder, place);
                (None, Taint::NONE)
            }
            Role::Inspector { is_verdict: true } => (None, Taint::CHECK),
            Role::Inspector { is_verdict: false } => (Some(Taint::CHECK), Taint::NONE),
            Role::Download => (Some(Taint::DOWNLOAD), Taint::NONE),
            Role::Quiet { changes_files } => {
                self.facts.changes_files |= changes_files;
                (None, Taint::NONE)
            }
            Role::Everyday => (Some(Taint::NONE), Taint::NONE),
            Role::Unknown => {
                self.write(Stream::Stderr, &Value::unknown(Taint::PROGRAM, place), place);
                // One that is handed the event may well answer it.
                (Some(if given.has(Taint::WHOLE) { Taint::OPAQUE } else { Taint::PROGRAM }), Taint::OPAQUE)
            }
        };
        if let Some(taint) = output {
            self.write(Stream::Stdout, &Value::unknown(given | taint, place), place);
        }
        Value::new(Kind::Status, status, place)
    }

    /// Runs a script that cannot be read or parsed, and so may do anything.
    pub fn run_unknown_script(&mut self, arguments: &[Value<'a>], place: Place) -> Value<'a> {
        let output = Value::unknown(self.hand_over(arguments, place) | Taint::OPAQUE, place);
        self.write(Stream::Stdout, &output, place);
        self.write(Stream::Stderr, &output, place);
        self.give_up(place)
    }

    /// Gives a program its arguments and whatever is piped to it, and says what those come from.
    fn hand_over(&mut self, arguments: &[Value<'a>], place: Place) -> Taint {
        let piped = if let Stdin::Piped(value) = &self.stdin { *value } else { Value::default() };
        self.consume(arguments);
        self.consume(std::slice::from_ref(&piped));
        piped.derived(place).taint.without(Taint::DOWNLOAD)
            | taint_of(arguments).without(Taint::VERBATIM | Taint::DOWNLOAD)
    }
}
