//! Throwing and catching.

use crate::script::domain::{Abstract, Outcome, Shape, State};
use crate::script::facts::Taint;
use crate::script::interpreter::flow::{Jump, JumpKind};
use crate::script::interpreter::machine::Machine;
use crate::script::ir::{Expr, Handler};
use crate::script::source::{Language, Place};

impl<'a> Machine<'a, '_> {
    /// `status` is that of the process if nothing catches the exception.
    pub fn throw(&mut self, class: &'a str, message: Abstract<'a>, status: Abstract<'a>, place: Place) -> Abstract<'a> {
        let exception =
            Abstract::list(self.arena.alloc([Abstract::string(class, Taint::NONE, place), message, status]), place);
        self.jump(JumpKind::Throw, exception)
    }

    pub fn eval_try(&mut self, body: &Expr<'a>, handlers: &[Handler<'a>]) -> Abstract<'a> {
        let (before, jumps) = (self.state.clone(), self.jumps.len());
        let value = self.eval(body);
        if !self.loader.is_for_findings {
            self.play_late_failure(handlers, &before, jumps);
        }
        let mut paths = vec![self.leave(value)];
        let mut thrown = self.take_jumps(JumpKind::Throw, jumps);
        if handlers.iter().any(|handler| handler.catches_exit) {
            thrown.extend(self.take_jumps(JumpKind::Exit, jumps));
        }
        for handler in handlers {
            let mut caught: Vec<_> = thrown.extract_if(.., |thrown| handler.takes(&thrown.value)).collect();
            if !caught.is_empty() {
                let exception = self.join(&mut caught, before.cause);
                let causes = exception.alternatives().map(|(_, side)| self.cause_on(side));
                self.state.cause = causes.max_by_key(|cause| cause.reason).unwrap_or_default();
                let message = self.index(&exception, &Abstract::status(1));
                self.run_handler_of(handler, message);
                paths.push(self.leave(Abstract::default()));
            }
            self.state = before.clone();
            // The script's own exceptions come only from its own `raise`.
            let is_own = |class: &&str| {
                self.variable(class, self.frame.scope).is_some_and(|it| matches!(it.shape, Shape::Object(_)))
            };
            if handler.classes.is_empty() || !handler.classes.iter().all(is_own) {
                self.assume_failure();
                let value = self.run_handler_of(handler, Abstract::default());
                paths.push(self.leave(value));
            }
        }
        self.jumps.extend(thrown.into_iter().map(|Outcome { state, value }| Jump {
            kind: JumpKind::Throw,
            state,
            value,
        }));
        self.join(&mut paths, before.cause)
    }

    /// How a handler ends is judged for a failure at the body's start. For a later one, it also has the effects that
    /// need what the body has assigned, as in `if copy: os.remove(copy)`. The body's own jumps start at `first_jump`.
    fn play_late_failure(&mut self, handlers: &[Handler<'a>], before: &State<'a>, first_jump: usize) {
        let late =
            if self.state.is_live { Some(&self.state) } else { self.jumps[first_jump..].last().map(|it| &it.state) };
        let Some(late) = late.filter(|late| late.has_filled(self.frame.scope, before)).cloned() else { return };
        for handler in handlers {
            self.play_fallback_from(late.clone(), |machine| machine.run_handler_of(handler, Abstract::default()));
        }
    }

    pub fn eval_finally(&mut self, body: &Expr<'a>, cleanup: &Expr<'a>) -> Abstract<'a> {
        let jumps = self.jumps.len();
        let cause = self.state.cause;
        self.eval(body);
        // On the paths that have returned or exited, the cleanup still has its effects.
        let mut always_leaves = false;
        if let Some(jump) = self.jumps.get(jumps) {
            self.play_fallback_from(jump.state.clone(), |machine| {
                let value = machine.eval(cleanup);
                always_leaves = !machine.state.is_live;
                value
            });
        }
        // Python's exit is an exception, so a cleanup that exits has the last word.
        if always_leaves && self.frame.language == Language::Python {
            let mut paths = self.take_jumps(JumpKind::Exit, jumps);
            paths.push(self.leave(Abstract::default()));
            self.join(&mut paths, cause);
        }
        self.eval(cleanup)
    }

    fn run_handler_of(&mut self, handler: &Handler<'a>, exception: Abstract<'a>) -> Abstract<'a> {
        if let Some(name) = handler.variable {
            self.define(self.frame.scope, name, exception);
        }
        self.eval(&handler.body)
    }
}

impl Handler<'_> {
    fn takes(&self, exception: &Abstract) -> bool {
        let class = if let Shape::List(parts) = &exception.shape { parts[0].as_str() } else { None };
        let is_named = |name: &&str| matches!(*name, "Exception" | "BaseException") || class.as_deref() == Some(name);
        class.as_ref().map_or(self.catches_exit, |_| self.classes.is_empty() || self.classes.iter().any(is_named))
    }
}
