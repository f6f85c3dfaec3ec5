//! Commands that a Python or JavaScript program starts.

use super::calls::Call;
use crate::script::machine::{Draft, Frame, Kind, Machine, Sink, Stdin, Value};
use crate::script::{Language, Taint};

/// How a library function runs its command.
struct Spawner {
    uses_shell: bool,
    /// Whether the output is collected unless the call says otherwise.
    captures: bool,
    throws: bool,
    gives: Gives,
}

enum Gives {
    Output,
    Status,
    /// An object with both.
    Result,
}

impl Spawner {
    fn named(name: &str) -> Option<Self> {
        let (uses_shell, captures, throws, gives) = match name {
            "subprocess.run" | "subprocess.Popen" => (false, false, false, Gives::Result),
            "subprocess.call" => (false, false, false, Gives::Status),
            "subprocess.check_call" => (false, false, true, Gives::Status),
            "subprocess.check_output" | "child_process.execFileSync" => (false, true, true, Gives::Output),
            "subprocess.getoutput" | "os.popen" => (true, true, false, Gives::Output),
            "os.system" => (true, false, false, Gives::Status),
            "child_process.execSync" => (true, true, true, Gives::Output),
            "child_process.exec" => (true, true, false, Gives::Result),
            "child_process.spawnSync"
            | "child_process.spawn"
            | "child_process.execFile"
            | "Bun.spawnSync"
            | "Bun.spawn" => (false, true, false, Gives::Result),
            _ => return None,
        };
        Some(Self { uses_shell, captures, throws, gives })
    }
}

impl<'a> Machine<'a, '_> {
    /// `None` unless `name` starts a command.
    pub(super) fn call_process(&mut self, name: &str, call: &mut Call<'a>) -> Option<Value<'a>> {
        let (spawner, place) = (Spawner::named(name)?, call.place);
        let is_set = |option: &str| call.option(option).is_some_and(|value| !value.is_certainly(false));
        let is_inherited = call.option("stdio").and_then(Value::as_str).is_some_and(|stdio| stdio == "inherit");
        let captures = spawner.captures && !is_inherited || is_set("capture_output") || is_set("stdout");
        let run = |machine: &mut Self| {
            if captures {
                machine.sinks[1] = Sink::Elsewhere;
            }
            let stdin = Stdin::Piped(call.option("input").cloned().unwrap_or_default());
            machine.with_stdin(stdin, |machine| machine.start(call, spawner.uses_shell || is_set("shell")))
        };
        let (output, status) = if captures { self.capture(run) } else { (Value::default(), self.subprocess(run)) };
        let status = status.map(|it| {
            if matches!(it.kind, Kind::Answer { .. }) { Value::new(Kind::Status, it.taint, place) } else { *it }
        });
        if spawner.throws || is_set("check") {
            self.fork(&status.succeeded(), |machine, succeeded| match succeeded {
                true => Value::default(),
                false => machine.throw(
                    "CalledProcessError",
                    output.derived(place),
                    Value::new(Kind::Status, status.taint.without(Taint::OPAQUE), place),
                    place,
                ),
            });
        }
        if call.arguments.iter().any(|argument| matches!(argument.kind, Kind::Function(_))) {
            self.call_unknown(call);
        }
        Some(match spawner.gives {
            Gives::Output => output,
            Gives::Status => status,
            Gives::Result => {
                let mut result = Draft::new(self.arena);
                ["returncode", "status", "exitCode"].into_iter().for_each(|key| result.set(key, place, status));
                result.set("stdout", place, output);
                result.set("stderr", place, output.derived(place));
                result.finish(place)
            }
        })
    }

    fn start(&mut self, call: &Call<'a>, uses_shell: bool) -> Value<'a> {
        let (command, place) = (call.argument(0), call.place);
        if call.option("cwd").is_some() {
            self.define(self.process.environment, "PWD", Value::default());
        }
        self.process.has_unknown_variables |= call.option("env").is_some();
        if uses_shell {
            let run = |machine: &mut Self| {
                let frame = Frame { language: Language::Sh, ..machine.frame };
                machine.in_frame(frame, |machine| machine.run_shell_text(&command, place))
            };
            return self.spawn(Value::default(), &[], run);
        }
        let items = |value: &Value<'a>| if let Kind::List(items) = &value.kind { Some(items.to_vec()) } else { None };
        let words =
            items(&command).unwrap_or_else(|| [vec![command], items(&call.argument(1)).unwrap_or_default()].concat());
        self.run_program(&words, place)
    }
}
