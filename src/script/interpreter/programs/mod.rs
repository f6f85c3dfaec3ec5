//! What the programs that hooks commonly run do with their input, output and status.

mod effects;
mod filters;
mod package_scripts;
mod roles;
mod wrappers;

pub use wrappers::is_wrapper;

use super::io::Stdin;
use super::machine::Machine;
use crate::script::domain::{Abstract, Shape, taint_of};
use crate::script::facts::{Check, Stream, Taint};
use crate::script::source::Place;
use roles::Role;

impl<'a> Machine<'a, '_> {
    /// Runs a program that is found on the `PATH`, and gives its status.
    pub fn run_external(&mut self, name: &str, arguments: &[Abstract<'a>], place: Place) -> Abstract<'a> {
        let read = self.record_program(name, arguments, place);
        if let Some(status) = self.run_filter(name, arguments, place) {
            return status;
        }
        self.facts.last_work = Some(self.new_point());
        if name == "mktemp" {
            self.write(Stream::Stdout, &self.temporary_path(place), place);
            return Abstract::new(Shape::Status, Taint::NONE, place);
        }
        let words =
            &*self.arena.alloc_slice(arguments.iter().map(|it| self.arena.alloc_cow(it.as_str().unwrap_or_default())));
        let given = self.hand_over(arguments, place);
        self.play_package_script(name, words, place);
        let role = roles::role(name, words);
        match roles::delay(name, words, &role) {
            Some(kind) => self.note_delay(kind, place),
            None if name == "sleep"
                && let [duration] = arguments =>
            {
                self.note_sleep(duration, 1.0, place)
            }
            None => {}
        }
        let (output, status) = match role {
            Role::Checker { fails_with_2, reports_on_stdout } => {
                let reports_on_stdout = reports_on_stdout || self.package_script_reports_on_stdout(name, words);
                let name =
                    std::iter::once(name).chain(words.iter().copied().take_while(|it| roles::is_plain(it)).take(2));
                let name = name.collect::<Vec<_>>().join(" ");
                self.facts.checks.push(Check { name, fails_with_2, is_consulted: false, place });
                if !reports_on_stdout {
                    self.write(Stream::Stderr, &Abstract::unknown(Taint::CHECK, place), place);
                }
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
            Role::Quiet => (None, Taint::NONE),
            Role::Everyday => (Some(Taint::NONE), Taint::NONE),
            Role::Unknown => {
                self.write(Stream::Stderr, &Abstract::unknown(Taint::PROGRAM, place), place);
                // One that is handed the event may well answer it.
                (Some(if given.has(Taint::WHOLE) { Taint::OPAQUE } else { Taint::PROGRAM }), Taint::OPAQUE)
            }
        };
        if let Some(taint) = output {
            self.write(Stream::Stdout, &Abstract::unknown(given | read | taint, place), place);
        }
        Abstract::new(Shape::Status, status, place)
    }

    /// Runs a script that cannot be read or parsed, and so may do anything. The caller records the gap.
    pub fn run_unknown_script(&mut self, arguments: &[Abstract<'a>], place: Place) -> Abstract<'a> {
        let output = Abstract::unknown(self.hand_over(arguments, place) | Taint::OPAQUE, place);
        self.write(Stream::Stdout, &output, place);
        self.write(Stream::Stderr, &output, place);
        Abstract::unknown(Taint::OPAQUE, place)
    }

    /// Gives a program its arguments and whatever is piped to it, and says what those come from.
    fn hand_over(&mut self, arguments: &[Abstract<'a>], place: Place) -> Taint {
        let piped = if let Stdin::Piped(value) = &self.stdin { *value } else { Abstract::default() };
        self.consume(arguments);
        self.consume(std::slice::from_ref(&piped));
        piped.derived(place).taint.without(Taint::DOWNLOAD)
            | taint_of(arguments).without(Taint::VERBATIM | Taint::DOWNLOAD)
    }
}
