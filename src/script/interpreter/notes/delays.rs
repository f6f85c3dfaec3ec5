//! What a hook waits for.

use crate::script::domain::{Abstract, Shape};
use crate::script::facts::{Delay, DelayKind, EffectKind};
use crate::script::interpreter::eval::Call;
use crate::script::interpreter::machine::Machine;
use crate::script::source::Place;

/// These return while their program is still running.
const STARTS_WITHOUT_WAITING: &[&str] =
    &["subprocess.Popen", "child_process.spawn", "child_process.exec", "child_process.execFile", "Bun.spawn"];
/// With one of these, a timer is a deadline that the script does not mean to reach.
const CANCELS_TIMER: &[&str] = &["clearTimeout", "unref(", "Promise.race"];

impl<'a> Machine<'a, '_> {
    pub fn note_delay(&mut self, kind: DelayKind, place: Place) {
        // A loop's body is played up to twice.
        let is_repeat = self.facts.delays.last().is_some_and(|last| last.place == place && last.kind == kind);
        if self.state.is_live && !self.process.is_detached && !is_repeat {
            self.facts.delays.push(Delay { kind, place, cause: self.state.cause });
        }
    }

    /// `duration` counts units of `unit` seconds, unless it names its own, as in `sleep 2m`.
    pub fn note_sleep(&mut self, duration: &Abstract<'a>, unit: f64, place: Place) {
        // Fractions and products have no abstract value, so they are read from the code.
        let text = duration.as_str().unwrap_or_else(|| self.facts.excerpt(duration.place).into());
        let (number, unit) = match text.strip_suffix('m') {
            Some(minutes) => (minutes, 60.0),
            None => (text.trim_end_matches('s'), unit),
        };
        let product: Result<f64, _> = number.split('*').map(|factor| factor.trim().parse::<f64>()).product();
        if let Some(number) = product.ok().filter(|number| number.is_finite()) {
            self.note_delay(DelayKind::Sleep(number * unit), place);
        }
    }

    /// Plays `work`, which is a call of the library's function `name`.
    pub(super) fn noting_delays(
        &mut self,
        name: &str,
        call: &mut Call<'a>,
        work: impl FnOnce(&mut Self, &mut Call<'a>) -> Abstract<'a>,
    ) -> Abstract<'a> {
        let (was_detached, effects, place) = (self.process.is_detached, self.facts.effects.len(), call.place);
        self.process.is_detached |= STARTS_WITHOUT_WAITING.contains(&name);
        let result = work(self, call);
        self.process.is_detached = was_detached;
        let new_effects = &self.facts.effects[effects..];
        match name {
            "time.sleep" | "asyncio.sleep" => self.note_sleep(&call.argument(0), 1.0, place),
            "Bun.sleep" | "Bun.sleepSync" => self.note_sleep(&call.argument(0), 0.001, place),
            "Atomics.wait" => self.note_sleep(&call.argument(3), 0.001, place),
            "setTimeout" => {
                let resolves_promise = matches!(call.argument(0).shape, Shape::Library(_));
                let does_work = new_effects.iter().any(|effect| !effect.is_read_only());
                let may_matter = self.event.is_some_and(|event| event.has_shared_time_limit || event.has_tool());
                if may_matter
                    && (resolves_promise || does_work)
                    && !CANCELS_TIMER.iter().any(|word| self.facts.mentions(word))
                {
                    self.note_sleep(&call.argument(1), 0.001, place);
                }
            }
            _ if new_effects.iter().any(|it| it.kind == EffectKind::ContactsHost && it.place == place)
                && !STARTS_WITHOUT_WAITING.contains(&name) =>
            {
                self.note_delay(DelayKind::Network, place);
            }
            _ => {}
        }
        result
    }
}
