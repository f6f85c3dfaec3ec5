//! Shell on the abstract machine: statements and redirections. A statement's value is its status.

mod builtins;
mod conditions;
mod words;

use super::cause::Question;
use super::machine::{Frame, JumpKind, Key, Kind, Machine, Sink, Stdin, Value, taint_of};
use super::{Bashism, Language, Place, Stream, Taint};
use crate::shell::{self, Command, Connector, List, Redirect, RedirectKind, Statement};

pub struct ShellFunction<'a> {
    body: &'a Statement<'a>,
    /// That of its definition.
    frame: Frame,
}

impl<'a> Machine<'a, '_> {
    /// Runs a parsed text, which is all of `place`, in the current shell.
    pub fn run_shell(&mut self, script: &shell::Script<'a>, place: Place) -> Value<'a> {
        if let Some(error) = &script.error {
            self.process.has_unknown_variables = true;
            return self.run_unparsed(error, &[], place);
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
    pub fn run_shell_text(&mut self, code: &Value<'a>, place: Place) -> Value<'a> {
        self.evaluate(code, place);
        let (frame, text) = self.embedded_frame(code, self.frame.language);
        self.process.has_unknown_variables |= code.pieces()[0].as_str().is_none();
        let (script, whole) = (shell::parse(text, self.arena), Place::new(frame.source, &(0..text.len())));
        self.in_frame(frame, |machine| machine.run_shell(&script, whole))
    }

    fn run_list(&mut self, list: &[Statement<'a>]) -> Value<'a> {
        list.iter().fold(Value::status(0), |_, statement| self.run_statement(statement))
    }

    fn run_statement(&mut self, statement: &Statement<'a>) -> Value<'a> {
        self.step(|machine| {
            let run = |machine: &mut Self| machine.run_redirected(statement);
            let status = if statement.background.is_some() {
                machine.with_stdin(Stdin::Piped(Value::default()), |machine| machine.subprocess(run));
                Value::status(0)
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
    fn exit_on_error(&mut self, status: Value<'a>) -> Value<'a> {
        if !self.process.exits_on_error || self.frame.is_condition || !can_fail(&status) {
            return status;
        }
        let consulted = self.facts.checks.last().is_some_and(|check| check.is_consulted);
        let status =
            self.fork_on_status(
                &status,
                |machine, status, succeeded| {
                    if succeeded { status } else { machine.exit(&status, Place::default()) }
                },
            );
        self.facts.checks.last_mut().into_iter().for_each(|check| check.is_consulted = consulted);
        status
    }

    fn as_condition(&mut self, work: impl FnOnce(&mut Self) -> Value<'a>) -> Value<'a> {
        let outer = std::mem::replace(&mut self.frame.is_condition, true);
        let status = work(self);
        self.frame.is_condition = outer;
        status
    }

    /// Forks on success, handing each side what the status is there.
    fn fork_on_status(
        &mut self,
        status: &Value<'a>,
        mut arm: impl FnMut(&mut Self, Value<'a>, bool) -> Value<'a>,
    ) -> Value<'a> {
        self.fork(&status.succeeded(), |machine, succeeded| {
            let failure = |status: &Value<'a>| match status.kind {
                Kind::Answer { .. } | Kind::Bool(_) => Value::status(1),
                _ => *status,
            };
            let status = if succeeded { Value::status(0) } else { machine.state.narrow(status).map(failure) };
            machine.process.last_status = status;
            arm(machine, status, succeeded)
        })
    }

    fn run_redirected(&mut self, statement: &Statement<'a>) -> Value<'a> {
        // A simple command's words are expanded before its redirections apply.
        let words = match &statement.command {
            Command::Simple(simple) => self.expand_words(simple.words),
            _ => &[],
        };
        let (outer, mut stdin) = (self.sinks, None);
        statement.redirects.iter().for_each(|redirect| self.redirect(redirect, &mut stdin));
        if matches!(words, [only] if only.is("exec")) {
            return Value::status(0);
        }
        let run = |machine: &mut Self| machine.run_command(statement, words);
        let status = match stdin {
            Some(value) => self.with_stdin(Stdin::Piped(value), run),
            None => run(self),
        };
        if !statement.redirects.is_empty() {
            self.sinks = outer;
        }
        status
    }

    fn redirect(&mut self, redirect: &Redirect<'a>, stdin: &mut Option<Value<'a>>) {
        let (target, place) = (self.expand(&redirect.target), self.place(&redirect.span));
        let name = target.as_str().unwrap_or_default();
        if name == "/dev/tty" && redirect.kind != RedirectKind::Text {
            self.facts.terminal_uses.push(place);
        }
        let sink = match (redirect.kind, &*name) {
            (RedirectKind::Read, "/dev/stdin") => return,
            (RedirectKind::Read | RedirectKind::Text, _) => {
                let is_text = redirect.kind == RedirectKind::Text || matches!(target.kind, Kind::Input(None));
                let text = if is_text { target } else { target.derived(place).tainted(Taint::FILE) };
                *stdin = Some(text).filter(|_| redirect.descriptor == 0).or(stdin.take());
                return;
            }
            (RedirectKind::Duplicate, "1") | (_, "/dev/stdout" | "/dev/fd/1") => self.sinks[0],
            (RedirectKind::Duplicate, "2") | (_, "/dev/stderr" | "/dev/fd/2") => self.sinks[1],
            (RedirectKind::Duplicate, _) => {
                // Other descriptors are not followed.
                self.facts.is_partial |= name.parse::<u8>().is_ok();
                Sink::Elsewhere
            }
            _ => {
                self.facts.changes_files |= !name.starts_with("/dev/") && !self.facts.excerpt(place).contains(">>");
                let stream = if redirect.descriptor == 2 { Stream::Stderr } else { Stream::Stdout };
                if self.frame.file.is_none() { Sink::Discarded(stream, place) } else { Sink::Elsewhere }
            }
        };
        match (redirect.kind, redirect.descriptor) {
            (RedirectKind::WriteBoth, _) => self.sinks = [sink; 2],
            (_, descriptor @ (1 | 2)) => self.sinks[descriptor as usize - 1] = sink,
            _ => {}
        }
    }

    fn run_command(&mut self, statement: &Statement<'a>, words: &'a [Value<'a>]) -> Value<'a> {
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
                    if status.succeeded().is_certainly(false) { status.succeeded() } else { Value::either() };
                self.repeat(&is_entered, |machine| _ = machine.run_list(body));
                Value::status(0)
            }
            Command::For { variable, words, body } => {
                let items = match words {
                    Some(words) => self.expand_words(words),
                    None => self.process.arguments.unwrap_or_default(),
                };
                let item = Value::unknown(taint_of(items), place);
                self.repeat(&Value::either(), |machine| {
                    machine.assign_variable(variable, item);
                    machine.run_list(body);
                });
                Value::status(0)
            }
            Command::Case { subject, arms } => {
                let subject = self.expand(subject);
                self.run_case(&subject, arms)
            }
            Command::Test(test) => self.double_bracket_test(test, place),
            Command::Arithmetic(arithmetic) => self.arithmetic(arithmetic, place).truthy(),
            Command::Function { name, body } => {
                let function = ShellFunction { body, frame: self.frame };
                self.process.functions = self.process.functions.with(Key::of(name), function, self.arena);
                Value::status(0)
            }
        }
    }

    fn run_pipeline(&mut self, stages: &[Statement<'a>]) -> Value<'a> {
        let (mut piped, mut statuses) = (None, self.arena.vec(stages.len()));
        for (index, stage) in stages.iter().enumerate() {
            let input = piped.take();
            let run = |machine: &mut Self| match input {
                Some(input) => machine.with_stdin(Stdin::Piped(input), |machine| machine.run_statement(stage)),
                None => machine.run_statement(stage),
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
        self.define(self.process.environment, "PIPESTATUS", statuses[0]);
        failure.unwrap_or(last)
    }

    fn run_chain(&mut self, first: &Statement<'a>, rest: &[(Connector, Statement<'a>)]) -> Value<'a> {
        let mut status = self.as_condition(|machine| machine.run_statement(first));
        for (index, (connector, next)) in rest.iter().enumerate() {
            status = self.fork_on_status(&status, |machine, status, succeeded| match (connector, succeeded) {
                (Connector::And, false) | (Connector::Or, true) => status,
                _ if index + 1 == rest.len() => machine.run_statement(next),
                _ => machine.as_condition(|machine| machine.run_statement(next)),
            });
        }
        status
    }

    fn run_if(&mut self, branches: &[(List<'a>, List<'a>)], otherwise: List<'a>) -> Value<'a> {
        let Some(((condition, body), rest)) = branches.split_first() else { return self.run_list(otherwise) };
        let status = self.as_condition(|machine| machine.run_list(condition));
        self.fork_on_status(&status, |machine, _, succeeded| {
            if succeeded { machine.run_list(body) } else { machine.step(|machine| machine.run_if(rest, otherwise)) }
        })
    }

    fn run_case(&mut self, subject: &Value<'a>, arms: &[shell::Arm<'a>]) -> Value<'a> {
        let Some((arm, rest)) = arms.split_first() else { return Value::status(0) };
        let matches = self.matches_any(subject, arm.patterns);
        self.fork(&matches, |machine, is_match| {
            if is_match { machine.run_list(arm.body) } else { machine.step(|machine| machine.run_case(subject, rest)) }
        })
    }

    fn call_function(&mut self, function: &ShellFunction<'a>, arguments: &'a [Value<'a>], place: Place) -> Value<'a> {
        let has_own_arguments =
            self.frame.has_own_arguments || memchr::memmem::find(self.facts.excerpt(place).as_bytes(), b"$@").is_none();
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
fn can_fail(status: &Value) -> bool {
    status.alternatives().any(|(status, _)| match status.kind {
        Kind::Status => status.taint.has(Taint::CHECK | Taint::OPAQUE),
        Kind::Unknown => true,
        Kind::Answer { question, .. } => question == Question::Matches,
        _ => status.as_int().is_some_and(|code| code != 0),
    })
}
