//! Traps. Their effects are followed, and what they do to the hook's status and output is a gap.

use crate::script::domain::{Abstract, Key};
use crate::script::facts::GapReason;
use crate::script::interpreter::command_line::is_one_of;
use crate::script::interpreter::machine::Machine;
use crate::script::source::Place;

/// A trap on one of these only runs when the hook is being stopped.
const SIGNALS: &[&str] = &["INT", "TERM", "HUP", "QUIT", "SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
/// Holds the code of the latest trap, among the shell's variables.
const LATEST_TRAP: &str = "latest trap";

impl<'a> Machine<'a, '_> {
    pub(super) fn set_trap(&mut self, arguments: &[Abstract<'a>], place: Place) {
        let Some((code, signals)) = arguments.split_first() else { return };
        self.assign_variable(LATEST_TRAP, *code);
        if self.play_trap(code, place) && !signals.iter().all(|signal| is_one_of(signal, SIGNALS)) {
            self.record_gap(GapReason::Unsupported, None, place);
        }
    }

    /// A trap may name a function that is only defined after it.
    pub(super) fn play_trap_on(&mut self, function: &str) {
        if let Some(code) = self.variable(LATEST_TRAP, self.frame.scope).filter(|code| code.is(function)) {
            self.play_trap(&code, code.place);
        }
    }

    /// Says whether it exits, or is a function that prints.
    fn play_trap(&mut self, code: &Abstract<'a>, place: Place) -> bool {
        let (jumps, writes) = (self.jumps.len(), self.facts.writes.len());
        let is_function = self.process.functions.get(Key::of(&code.as_str().unwrap_or_default())).is_some();
        let mut decides = false;
        self.play_fallback(|machine| {
            machine.process.exits_on_error = false;
            let status = machine.run_shell_text(code, place);
            decides = machine.jumps.len() > jumps || is_function && machine.facts.writes.len() > writes;
            status
        });
        decides
    }
}
