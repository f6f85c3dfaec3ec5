//! The libraries of Node.js, Bun and Deno.

mod tables;

pub use tables::LIBRARY;

use super::EXIT_CODE;
use super::files::OnStdin;
use super::processes::{Gives, Spawner};
use crate::script::domain::{Abstract, Shape};
use crate::script::facts::{GapReason, Stream, Taint};
use crate::script::interpreter::command_line::is_one_of;
use crate::script::interpreter::eval::Call;
use crate::script::interpreter::machine::Machine;
use crate::script::source::Place;

/// The `resolve` that a promise's executor is given.
const RESOLVE: &str = "Promise.resolver";

pub fn spawner(name: &str) -> Option<Spawner> {
    let capturing = Spawner { captures: true, ..Spawner::PLAIN };
    Some(match name {
        "child_process.spawnSync"
        | "child_process.spawn"
        | "child_process.execFile"
        | "Bun.spawnSync"
        | "Bun.spawn"
        | "bun.spawn"
        | "bun.spawnSync"
        | "Deno.Command" => capturing,
        "child_process.exec" => Spawner { uses_shell: true, ..capturing },
        "child_process.execFileSync" => Spawner { throws: true, gives: Gives::Output, ..capturing },
        "child_process.execSync" => Spawner { uses_shell: true, throws: true, gives: Gives::Output, ..capturing },
        _ => return None,
    })
}

impl<'a> Machine<'a, '_> {
    pub(super) fn javascript_value(&mut self, name: &str, place: Place) -> Option<Abstract<'a>> {
        Some(match name {
            "undefined" => Abstract::of(Shape::Absent, place),
            "process.stdin.isTTY" | "process.stdout.isTTY" => Abstract::of(Shape::Bool(false), place),
            "process.stdin.fd" => Abstract::of(Shape::Int(0), place),
            "process.stdout.fd" => Abstract::of(Shape::Int(1), place),
            "process.stderr.fd" => Abstract::of(Shape::Int(2), place),
            "process.execPath" => Abstract::string("node", Taint::NONE, place),
            // `dotenv/config` reads the file as soon as it is imported.
            "dotenv" => {
                self.record_read(&Abstract::string(".env", Taint::NONE, place), place);
                return None;
            }
            "__filename" | "import.meta.url" | "import.meta.filename" | "import.meta.path" => self.script_path(place),
            "__dirname" | "import.meta.dirname" | "import.meta.dir" => {
                self.script_path(place).folder(self.arena, place)
            }
            EXIT_CODE => self.variable(EXIT_CODE, self.process.environment).unwrap_or_default(),
            "process.argv" | "Bun.argv" => {
                self.arguments_after(&[Abstract::string("node", Taint::NONE, place), self.process.script], place)?
            }
            "Deno.args" => self.arguments_after(&[], place)?,
            _ => return None,
        })
    }

    pub(super) fn call_javascript(&mut self, name: &str, call: &mut Call<'a>) -> Option<Abstract<'a>> {
        let (first, place) = (call.argument(0), call.place);
        Some(match name {
            "console.log" | "console.info" | "console.debug" => self.call_print_all(Some(Stream::Stdout), call),
            "console.error" | "console.warn" => self.call_print_all(Some(Stream::Stderr), call),
            "process.stdout.write" => self.call_print(Some(Stream::Stdout), &first, call),
            "process.stderr.write" => self.call_print(Some(Stream::Stderr), &first, call),
            "fs.writeSync" | "fs.writeFileSync" | "Bun.write" if let Some(stream) = first.stream() => {
                self.call_print(Some(stream), &call.argument(1), call)
            }
            "process.exit" | "Deno.exit" => self.exit_with(&first, place),
            "process.on" | "process.once" => {
                self.play_callbacks(&call.argument(1), call, 0);
                let is_at_exit = first.as_str().is_some_and(|event| event.ends_with("xit"));
                if is_at_exit { self.give_up(GapReason::Unsupported, place) } else { Abstract::default() }
            }
            "fs.readFileSync" | "fs.readFile" => self.open_file(OnStdin::ReadsAll, call),
            "fs.readSync" => self.open_file(OnStdin::ReadsSome, call),
            "fs.open" | "fs.openSync" | "fs.createReadStream" | "Bun.file" | "bun.file" => {
                self.open_file(OnStdin::Opens, call)
            }
            "JSON.parse" => self.parse(&first, place),
            "JSON.stringify" => self.serialise(&first, place),
            "Buffer.from" if is_one_of(&call.argument(1), &["base64", "base64url", "hex"]) => {
                self.call_harmless(call).tainted(Taint::DECODED)
            }
            "Deno.env.get" => return self.call_getenv(call),
            "readline.createInterface" => call.option("input").cloned().unwrap_or_default(),
            "Promise" => self.run_promise(&first, place),
            RESOLVE => {
                self.process.resolved |= first.taint;
                Abstract::default()
            }
            "setImmediate" | "process.nextTick" => self.call(&first, &mut Call::with(&[], place)),
            "String" | "Number" | "Promise.resolve" | "Object.freeze" | "Buffer.from" if call.arguments.len() == 1 => {
                first
            }
            "Boolean" => first.truthy(),
            "Object.assign" => {
                let arguments = self.arena.alloc_copy(call.arguments);
                if let Some(target) = arguments.first_mut() {
                    *target = Abstract::unknown(target.taint, place);
                }
                call.arguments = arguments;
                call.derived()
            }
            "path.dirname" => first.folder(self.arena, place),
            "path.join" => Abstract::joined(self.arena, call.arguments, "/", place),
            "path.resolve" if !call.arguments.is_empty() => self.resolve_path(call.arguments, place),
            "url.fileURLToPath" | "path.normalize" | "util.promisify" => first,
            "URL" | "Request" if call.arguments.len() == 1 || name == "Request" => first.tainted(call.taint()),
            // A path is resolved against the base, which has the host.
            "URL"
                if first.pieces()[0]
                    .as_str()
                    .is_some_and(|start| start.starts_with('/') && !start.starts_with("//")) =>
            {
                Abstract::concat(self.arena, [call.argument(1), first], place)
            }
            "process.cwd" | "Deno.cwd" => self.current_folder(),
            "os.homedir" => self.environment_variable("HOME", place),
            "os.tmpdir" => Abstract::string("/tmp", Taint::GUESSED, place),
            "child_process.fork" => self.start_aside(&[Abstract::string("node", Taint::NONE, place), first], place),
            // Bun's shell quotes what is put into its command.
            "Bun.$" | "bun.$" => {
                let quoted =
                    first.pieces().iter().map(|it| if it.as_str().is_some() { *it } else { it.derived(place) });
                let command = self.arena.alloc([Abstract::concat(self.arena, quoted, first.place)]);
                self.call_process(spawner("child_process.exec")?, &mut Call::with(command, place))
            }
            "import" => {
                self.record_if_fetched(&first);
                self.import(self.arena.alloc_cow(first.likely_str().unwrap_or_default().0), place)
            }
            "fs.existsSync" => self.file_exists(&first, place),
            "Array.isArray" | "typeof" => self.probe(&first, place),
            "process.chdir" => self.change_to(first),
            "eval" => self.call_eval(call),
            _ => self.call_process(spawner(name)?, call),
        })
    }

    fn run_promise(&mut self, executor: &Abstract<'a>, place: Place) -> Abstract<'a> {
        let outer = std::mem::take(&mut self.process.resolved);
        let callbacks = [RESOLVE, "reject"].map(|name| Abstract::of(Shape::Library(name), place));
        self.call(executor, &mut Call::with(self.arena.alloc(callbacks), place));
        let result = Abstract::unknown(std::mem::replace(&mut self.process.resolved, outer), place);
        self.parse(&result, place)
    }
}
