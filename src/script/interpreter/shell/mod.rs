//! Shell on the abstract machine: statements and redirections. A statement's value is its status.

mod builtins;
mod conditions;
mod redirects;
mod traps;
mod words;

use super::flow::JumpKind;
use super::fork::Ladder;
use super::io::Stdin;
use super::machine::Machine;
use crate::script::domain::{Abstract, Frame, Key, Shape, ShellFunction, taint_of};
use crate::script::facts::{Bashism, GapReason, Question, Taint};
use crate::script::ir::Unparsed;
use crate::script::source::{Language, Place};
use crate::shell::{self, Command, Connector, List, Statement};

impl<'a> Machine<'a, '_> {
    /// Runs a parsed text, which is all of `place`, in the current shell.
    pub fn run_shell(&mut self, script: &shell::Script<'a>, place: Place) -> Abstract<'a> {
        self.record_text();
        if let Some(error) = &script.error {
            self.process.has_unknown_variables = true;
            let failure = if error.is_certain {
                Unparsed::Invalid { message: error.message, span: error.span.clone() }
            } else {
                Unparsed::Skipped(GapReason::Unparsed)
            };
            return self.run_unparsed(&failure, &[], place);
        }
        if self.frame.language == Language::Sh
            && let Some(worst) = script.bashisms.iter().min_by_key(|it| (it.in_dash, it.span.start))
        {
            let place = place.with_span(&worst.span);
            self.facts.bashisms.push(Bashism { syntax: worst.syntax, in_dash: worst.in_dash, place });
        }
        self.catching(JumpKind::Return, |machine| machine.run_list(script.body))
    }

    /// Runs a string in the current shell, as `eval` does.
    pub fn run_shell_text(&mut self, code: &Abstract<'a>, place: Place) -> Abstract<'a> {
        // A branch's name or a number in a command line is an argument, and the rest of the line is followed.
        let foreign = Taint::SUBJECT | Taint::FILE | Taint::ENVIRONMENT | Taint::DOWNLOAD | Taint::DECODED;
        if code.taint.has(foreign | Taint::VERBATIM | Taint::FOREIGN) || code.pieces()[0].as_str().is_none() {
            self.record_evaluation(code, place);
        }
        let (frame, text) = self.embedded_frame(code, self.frame.language);
        self.process.has_unknown_variables |= code.pieces()[0].as_str().is_none();
        let (script, whole) = (shell::parse(text, self.arena), Place::new(frame.source, &(0..text.len())));
        self.in_frame(frame, |machine| machine.run_shell(&script, whole))
    }

    fn run_list(&mut self, list: &[Statement<'a>]) -> Abstract<'a> {
        let mut status = Abstract::status(0);
        for statement in list {
            status = self.run_statement(statement);
        }
        status
    }

    fn run_statement(&mut self, statement: &Statement<'a>) -> Abstract<'a> {
        self.step(self.place(&statement.span), |machine| {
            let run = |machine: &mut Self| machine.run_redirected(statement);
            let status = if statement.background.is_some() {
                let detached = |machine: &mut Self| {
                    machine.process.is_detached = true;
                    run(machine)
                };
                machine.with_stdin(Stdin::Piped(Abstract::default()), |machine| machine.subprocess(detached));
                Abstract::status(0)
            } else if statement.is_negated {
                machine.as_condition(run).succeeded().not()
            } else {
                let status = run(machine);
                let is_compound = !matches!(
                    statement.command,
                    Command::Simple(_) | Command::Pipeline(_) | Command::Subshell(_) | Command::Test(_)
                );
                if is_compound { status } else { machine.exit_on_error(status) }
            };
            machine.process.last_status = status;
            status
        })
    }

    /// `set -e`. An everyday program is taken to succeed.
    fn exit_on_error(&mut self, status: Abstract<'a>) -> Abstract<'a> {
        if !self.process.exits_on_error || self.frame.is_condition || !can_fail(&status) {
            return status;
        }
        self.note_fatal_status(&status);
        let consulted = self.facts.checks.last().is_some_and(|check| check.is_consulted);
        let status =
            self.fork_on_status(
                &status,
                |machine, status, succeeded| {
                    if succeeded { status } else { machine.exit(&status, Place::default()) }
                },
            );
        if let Some(check) = self.facts.checks.last_mut() {
            check.is_consulted = consulted;
        }
        status
    }

    fn as_condition(&mut self, work: impl FnOnce(&mut Self) -> Abstract<'a>) -> Abstract<'a> {
        let outer = std::mem::replace(&mut self.frame.is_condition, true);
        let status = work(self);
        self.frame.is_condition = outer;
        status
    }

    /// Forks on success, handing each side what the status is there.
    fn fork_on_status(
        &mut self,
        status: &Abstract<'a>,
        mut arm: impl FnMut(&mut Self, Abstract<'a>, bool) -> Abstract<'a>,
    ) -> Abstract<'a> {
        self.fork(&status.succeeded(), |machine, succeeded| {
            let status = machine.assume_status(status, succeeded);
            arm(machine, status, succeeded)
        })
    }

    /// Sets `$?` to what `status` is on one side of a fork on it, and gives that.
    fn assume_status(&mut self, status: &Abstract<'a>, succeeded: bool) -> Abstract<'a> {
        let failure = |status: &Abstract<'a>| match status.shape {
            Shape::Answer { .. } | Shape::Bool(_) => Abstract::status(1),
            _ => *status,
        };
        self.process.last_status = if succeeded { Abstract::status(0) } else { self.state.narrow(status).map(failure) };
        self.process.last_status
    }

    fn run_redirected(&mut self, statement: &Statement<'a>) -> Abstract<'a> {
        // A simple command's words are expanded before its redirections apply.
        let words = match &statement.command {
            Command::Simple(simple) => self.expand_words(simple.words),
            _ => &[],
        };
        let (outer, mut stdin) = (self.sinks, None);
        let first_effect = self.facts.effects.len();
        for redirect in statement.redirects {
            self.redirect(redirect, taint_of(words), &mut stdin);
        }
        if matches!(words, [only] if only.is("exec")) {
            return Abstract::status(0);
        }
        let of_redirects = first_effect..self.facts.effects.len();
        let run = |machine: &mut Self| machine.run_command(statement, words);
        let status = match stdin {
            Some(value) => self.with_stdin(Stdin::Piped(value), run),
            None => run(self),
        };
        if !statement.redirects.is_empty() {
            self.sinks = outer;
            self.note_redirected_download(of_redirects);
        }
        status
    }

    fn run_command(&mut self, statement: &Statement<'a>, words: &'a [Abstract<'a>]) -> Abstract<'a> {
        let place = self.place(&statement.span);
        match &statement.command {
            Command::Simple(simple) => self.run_simple(simple, words, place),
            Command::Pipeline(stages) => self.run_pipeline(stages),
            Command::Chain { first, rest } => self.run_chain(first, rest),
            Command::Group(body) => self.run_list(body),
            Command::Subshell(body) => self.subprocess(|machine| machine.run_list(body)),
            Command::If { branches, otherwise } => self.run_if(branches, otherwise),
            Command::While { condition, body } => {
                let status = self.as_condition(|machine| machine.run_list(condition));
                let is_entered =
                    if status.succeeded().is_certainly(false) { status.succeeded() } else { Abstract::either() };
                self.repeat(&is_entered, |machine| _ = machine.run_list(body));
                Abstract::status(0)
            }
            Command::For { variable, words, body } => {
                let items = match words {
                    Some(words) => self.expand_words(words),
                    None => self.process.arguments.unwrap_or_default(),
                };
                let item = self.one_of_paths(items).unwrap_or(Abstract::unknown(taint_of(items), place));
                self.searches.loops.push((place, items));
                self.repeat(&Abstract::either(), |machine| {
                    machine.assign_variable(variable, item);
                    machine.run_list(body);
                });
                self.searches.loops.pop();
                Abstract::status(0)
            }
            Command::Case { subject, arms } => {
                let subject = self.expand(subject);
                self.run_case(&subject, arms)
            }
            Command::Test(test) => self.double_bracket_test(test, place),
            Command::Arithmetic(arithmetic) => {
                self.note_if_fatal_increment(arithmetic, place);
                self.arithmetic(arithmetic, place).truthy()
            }
            Command::Function { name, body } => {
                let earlier = self.process.functions.get(Key::of(name)).filter(|it| !std::ptr::eq(it.body, *body));
                let function = ShellFunction { body, frame: self.frame, earlier };
                self.process.functions = self.process.functions.with(Key::of(name), function, self.arena);
                self.play_trap_on(name);
                Abstract::status(0)
            }
        }
    }

    fn run_pipeline(&mut self, stages: &[Statement<'a>]) -> Abstract<'a> {
        let (mut piped, mut statuses) = (None, self.arena.vec(stages.len()));
        for (index, stage) in stages.iter().enumerate() {
            let input = piped.take();
            let run = |machine: &mut Self| match input {
                Some(input) => machine.with_stdin(Stdin::Piped(input), |machine| machine.run_stage(stage)),
                None => machine.run_stage(stage),
            };
            if index + 1 == stages.len() {
                statuses.push(self.subprocess(run));
            } else {
                let (output, status) = self.capture(run);
                piped = Some(output);
                statuses.push(status);
            }
        }
        let last = statuses.last().cloned().unwrap_or_default();
        let failure = statuses.iter().rfind(|status| self.process.has_pipefail && can_fail(status)).cloned();
        self.define(
            self.process.environment,
            "PIPESTATUS",
            Abstract::list(statuses.into_bump_slice(), Place::default()),
        );
        failure.unwrap_or(last)
    }

    /// `set -e` looks at the status of the whole pipeline, and not at that of a simple command in it.
    fn run_stage(&mut self, stage: &Statement<'a>) -> Abstract<'a> {
        match stage.command {
            Command::Simple(_) => self.step(self.place(&stage.span), |machine| machine.run_redirected(stage)),
            _ => self.run_statement(stage),
        }
    }

    fn run_chain(&mut self, first: &Statement<'a>, rest: &[(Connector, Statement<'a>)]) -> Abstract<'a> {
        let launches = self.facts.launches.len();
        let mut status = self.as_condition(|machine| machine.run_statement(first));
        for (index, (connector, next)) in rest.iter().enumerate() {
            let mut is_reached = false;
            status = self.fork_on_status(&status, |machine, status, succeeded| {
                if succeeded != (*connector == Connector::And) {
                    return status;
                }
                is_reached = true;
                if index + 1 == rest.len() {
                    machine.run_statement(next)
                } else {
                    machine.as_condition(|machine| machine.run_statement(next))
                }
            });
            if !is_reached && *connector == Connector::Or && self.facts.launches.len() > launches {
                self.play_fallback(|machine| machine.run_statement(next));
            }
        }
        status
    }

    fn run_if(&mut self, branches: &[(List<'a>, List<'a>)], otherwise: List<'a>) -> Abstract<'a> {
        let mut ladder = Ladder::default();
        for (condition, body) in branches {
            let status = self.as_condition(|machine| machine.run_list(condition));
            self.branch(&mut ladder, &status.succeeded(), |machine| {
                machine.assume_status(&status, true);
                machine.run_list(body)
            });
            if ladder.is_decided() {
                break;
            }
            self.assume_status(&status, false);
        }
        self.otherwise(ladder, |machine| machine.run_list(otherwise))
    }

    fn run_case(&mut self, subject: &Abstract<'a>, arms: &[shell::Arm<'a>]) -> Abstract<'a> {
        let mut ladder = Ladder::default();
        for arm in arms {
            let matches = self.matches_any(subject, arm.patterns);
            self.branch(&mut ladder, &matches, |machine| machine.run_list(arm.body));
            if ladder.is_decided() {
                break;
            }
        }
        self.otherwise(ladder, |_| Abstract::status(0))
    }

    fn call_function(
        &mut self,
        function: &ShellFunction<'a>,
        arguments: &'a [Abstract<'a>],
        place: Place,
    ) -> Abstract<'a> {
        let has_own_arguments = self.frame.has_own_arguments || !self.facts.excerpt(place).contains("$@");
        self.unless_recursive(function.body, |machine| {
            // A function sees its caller's variables.
            let (scope, jumps) = (machine.open_scope(Some(machine.frame.scope)), machine.jumps.len());
            let frame = Frame {
                scope,
                is_in_function: true,
                has_own_arguments,
                is_condition: machine.frame.is_condition,
                ..function.frame
            };
            let outer = machine.process.arguments.replace(arguments);
            let status = machine.catching(JumpKind::Return, |machine| {
                let status = machine.in_frame(frame, |machine| machine.run_statement(function.body));
                machine.close_scope(scope, jumps);
                status
            });
            machine.process.arguments = outer;
            status
        })
    }
}

/// Whether a status can be a failure that means something.
fn can_fail(status: &Abstract) -> bool {
    status.alternatives().any(|(status, _)| match status.shape {
        Shape::Status => status.taint.has(Taint::CHECK | Taint::OPAQUE),
        Shape::Unknown => true,
        Shape::Answer { question, .. } => question == Question::Matches,
        _ => status.as_int().is_some_and(|code| code != 0),
    })
}
