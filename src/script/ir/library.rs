//! The standard libraries of Python, Node.js, Bun and Deno, as far as hooks use them for input and output.

use super::calls::Call;
use crate::script::cause::Question;
use crate::script::machine::{Draft, Kind, Machine, Value};
use crate::script::{Language, Place, Stream, Taint};

/// Where `process.exitCode` is kept among the process's variables.
pub const EXIT_CODE: &str = "process.exitCode";
/// The `resolve` that a promise's executor is given.
const RESOLVE: &str = "Promise.resolver";
const STDIN: [&str; 5] = ["sys.stdin", "sys.stdin.buffer", "process.stdin", "Bun.stdin", "Deno.stdin"];
const ENVIRONMENTS: [&str; 4] = ["os.environ", "process.env", "Bun.env", "Deno.env"];
/// Longer than any name that is known, and a bound on chains of attributes.
const MAX_NAME_BYTES: usize = 80;

impl<'a> Value<'a> {
    pub(super) fn is_stdin(&self) -> bool {
        matches!(&self.kind, Kind::Library(name) if STDIN.contains(name))
    }

    /// Whether it is how `open` and `readFileSync` are told to read stdin.
    fn names_stdin(&self) -> bool {
        self.is_stdin() || self.as_str().is_some_and(|name| name == "0" || name == "/dev/stdin")
    }

    fn stream(&self) -> Option<Stream> {
        match &*if let Kind::Library(name) = self.kind { name.into() } else { self.as_str()? } {
            "sys.stdout" | "process.stdout" | "Bun.stdout" | "/dev/stdout" | "1" => Some(Stream::Stdout),
            "sys.stderr" | "process.stderr" | "Bun.stderr" | "/dev/stderr" | "2" => Some(Stream::Stderr),
            _ => None,
        }
    }
}

impl<'a> Machine<'a, '_> {
    /// The value of a dotted name that the script has not defined.
    pub(super) fn library_value(&mut self, name: &'a str, place: Place) -> Value<'a> {
        let kind = match name {
            "undefined" => Kind::Absent,
            "process.stdin.isTTY" | "process.stdout.isTTY" => Kind::Bool(false),
            "process.stdin.fd" => Kind::Int(0),
            "process.stdout.fd" => Kind::Int(1),
            "process.stderr.fd" => Kind::Int(2),
            "__file__" | "__filename" => return self.script_path(place),
            "__dirname" => return self.script_path(place).folder(self.arena, place),
            EXIT_CODE => return self.variable(EXIT_CODE, self.process.environment).unwrap_or_default(),
            "sys.argv" | "process.argv" | "Bun.argv" | "Deno.args" if let Some(passed) = &self.process.arguments => {
                let before = [Value::string("node", Taint::NONE, place), self.process.script];
                let skipped = match name {
                    "Deno.args" => 2,
                    "sys.argv" => 1,
                    _ => 0,
                };
                Kind::Arguments(self.arena.collect(before[skipped..].iter().chain(passed.iter()).copied()))
            }
            _ if name.len() > MAX_NAME_BYTES => Kind::Unknown,
            _ => Kind::Library(name),
        };
        Value::of(kind, place)
    }

    pub(super) fn library_member(&mut self, owner: &'a str, name: &str, place: Place) -> Value<'a> {
        let is_method =
            matches!(name, "get" | "copy" | "items" | "keys" | "setdefault" | "pop" | "update" | "toObject");
        if ENVIRONMENTS.contains(&owner) && !is_method {
            return self.environment_variable(name, place);
        }
        // A default import and `fs.promises` have the same functions as their module.
        let is_alias = matches!(name, "default" | "promises");
        self.library_value(if is_alias { owner } else { self.arena.concat([owner, ".", name]) }, place)
    }

    pub(super) fn set_library_value(&mut self, owner: &str, name: &'a str, value: Value<'a>, place: Place) {
        match (owner, name) {
            ("process", "exitCode") => {
                let status = self.record_exits(&value, place);
                self.define(self.process.environment, EXIT_CODE, status);
            }
            _ if ENVIRONMENTS.contains(&owner) => self.define(self.process.environment, name, value),
            ("sys", "stdout" | "stderr") | ("console", _) => self.facts.is_partial = true,
            _ => {}
        }
    }

    pub(super) fn call_library(&mut self, name: &str, call: &mut Call<'a>) -> Value<'a> {
        let (first, place) = (call.argument(0), call.place);
        if let Some((_, method)) = name.rsplit_once('.').filter(|(owner, _)| STDIN.contains(owner)) {
            return self.call_on_stdin(method, call);
        }
        if self.call_output(name, call) {
            return Value::default();
        }
        match name {
            "sys.exit" | "exit" | "quit" | "os._exit" | "process.exit" | "Deno.exit" => self.exit_with(&first, place),
            "input" | "fileinput.input" => self.peek_stdin(place),
            "open"
            | "io.open"
            | "os.fdopen"
            | "os.read"
            | "fs.readFileSync"
            | "fs.readFile"
            | "fs.readSync"
            | "fs.openSync"
            | "fs.createReadStream"
            | "fs.createWriteStream"
            | "Bun.file" => self.open_file(name, call),
            "fs.writeFileSync" | "fs.writeFile" | "fs.unlinkSync" | "fs.rmSync" | "os.remove" | "os.unlink"
            | "Bun.write" => {
                self.note_terminal(&first, place);
                self.facts.changes_files = true;
                Value::default()
            }
            "json.load" if first.is_stdin() => self.drain_stdin(place),
            "json.load" | "json.loads" | "JSON.parse" | "orjson.loads" => self.parse(&first, place),
            "json.dumps" | "JSON.stringify" => self.serialise(&first, place),
            "os.getenv" | "os.environ.get" | "Deno.env.get" if let Some(variable) = first.as_str() => {
                let value = self.environment_variable(&variable, first.place);
                if call.arguments.len() > 1 { self.or_else(&value, |_| call.argument(1)) } else { value }
            }
            "readline.createInterface" => call.option("input").cloned().unwrap_or_default(),
            "Promise" => self.run_promise(&first, place),
            RESOLVE => {
                self.process.resolved |= first.taint;
                Value::default()
            }
            "setImmediate" | "process.nextTick" => self.call(&first, &mut Call::with(&[], place)),
            "atexit.register" | "process.on" | "process.once" => {
                self.facts.is_partial |=
                    name == "atexit.register" || first.as_str().is_some_and(|event| event.ends_with("xit"));
                Value::default()
            }
            "str" | "String" | "Number" | "int" | "pathlib.Path" | "asyncio.run" | "Promise.resolve"
            | "Object.freeze" | "os.path.abspath" | "os.path.realpath" | "textwrap.dedent" | "Buffer.from"
                if call.arguments.len() == 1 =>
            {
                first.map(|value| {
                    if matches!(value.kind, Kind::Object(_)) && name == "str" { value.derived(place) } else { *value }
                })
            }
            "typing.cast" => call.argument(1),
            "bool" | "Boolean" => first.truthy(),
            "len" => self.length_of(&first, place),
            "dict" if call.arguments.is_empty() => {
                let mut object = Draft::new(self.arena);
                call.keywords.iter().for_each(|(key, value)| object.set(key, value.place, *value));
                object.finish(place)
            }
            "Object.assign" => {
                let arguments = self.arena.alloc_copy(call.arguments);
                arguments.iter_mut().take(1).for_each(|target| *target = Value::unknown(target.taint, place));
                call.arguments = arguments;
                call.derived()
            }
            "os.path.dirname" | "path.dirname" => first.folder(self.arena, place),
            "os.path.join" | "path.join" => Value::joined(self.arena, call.arguments, "/", place),
            "os.path.exists" | "os.path.isfile" | "os.path.isdir" | "fs.existsSync" => self.file_exists(&first, place),
            "isinstance" | "hasattr" | "Array.isArray" | "shutil.which" | "typeof" => {
                self.facts.probed.extend(first.as_str().map(Into::into));
                Value::answer(Question::Exists, first.taint, place)
            }
            "any" | "all" | "re.search" | "re.match" | "re.fullmatch" | "fnmatch.fnmatch" => {
                self.search(call.arguments, place)
            }
            "os.chdir" | "process.chdir" => {
                self.define(self.process.environment, "PWD", Value::default());
                Value::default()
            }
            "eval" | "exec" => {
                self.evaluate(&first, place);
                self.call_unknown(call)
            }
            _ => self.call_process(name, call).unwrap_or_else(|| self.call_harmless(call)),
        }
    }

    /// Says whether `name` is one of the ways to write to stdout or stderr.
    fn call_output(&mut self, name: &str, call: &Call<'a>) -> bool {
        let all = || Value::joined(self.arena, call.arguments, " ", call.place);
        let to = |target: Option<&Value>| target.map_or(Some(Stream::Stdout), Value::stream);
        let (stream, value) = match name {
            "print" => (to(call.option("file").filter(|_| !call.keywords.is_empty())), all()),
            "console.log" | "console.info" | "console.debug" => (Some(Stream::Stdout), all()),
            "console.error" | "console.warn" => (Some(Stream::Stderr), all()),
            "sys.stdout.write" | "sys.stdout.buffer.write" | "process.stdout.write" => {
                (Some(Stream::Stdout), call.argument(0))
            }
            "sys.stderr.write" | "sys.stderr.buffer.write" | "process.stderr.write" => {
                (Some(Stream::Stderr), call.argument(0))
            }
            "json.dump" => (call.argument(1).stream(), self.serialise(&call.argument(0), call.place)),
            "os.write" | "fs.writeSync" | "fs.writeFileSync" | "Bun.write"
                if let Some(stream) = call.argument(0).stream() =>
            {
                (Some(stream), call.argument(1))
            }
            "logging.error" | "logging.warning" | "logging.critical" | "traceback.print_exc" => {
                (Some(Stream::Stderr), Value::unknown(Taint::OPAQUE, call.place))
            }
            _ => return false,
        };
        if let Some(stream) = stream {
            self.write(stream, &value, call.place);
            // Node.js calls back when the text is out, which is where a careful script exits.
            if let Some(callback @ Value { kind: Kind::Function(_), .. }) = call.arguments.last() {
                self.call(callback, &mut Call::with(&[], call.place));
            }
        }
        true
    }

    fn call_on_stdin(&mut self, method: &str, call: &mut Call<'a>) -> Value<'a> {
        let place = call.place;
        match method {
            "isatty" => Value::of(Kind::Bool(false), place),
            "fileno" => Value::of(Kind::Int(0), place),
            "read" | "readlines" if call.arguments.is_empty() && self.frame.language == Language::Python => {
                self.drain_stdin(place)
            }
            "text" | "json" | "toArray" => self.drain_stdin(place),
            "read" | "readline" | "readlines" | "stream" | "pipe" => self.peek_stdin(place),
            "on" | "once" => {
                let callback = call.argument(1);
                match &*call.argument(0).as_str().unwrap_or_default() {
                    "data" | "line" => {
                        let chunk = self.drain_stdin(place);
                        self.call_later(callback, self.arena.alloc([chunk]));
                    }
                    "readable" | "end" | "close" => self.call_later(callback, &[]),
                    _ => {}
                }
                call.receiver
            }
            _ => call.receiver,
        }
    }

    /// Inside a function the callback runs at once, because that is usually a promise whose result is awaited.
    fn call_later(&mut self, callback: Value<'a>, arguments: &'a [Value<'a>]) {
        if self.frame.is_in_function {
            self.call(&callback, &mut Call::with(arguments, callback.place));
        } else {
            self.process.deferred =
                self.arena.collect(self.process.deferred.iter().copied().chain([(callback, arguments)]));
        }
    }

    fn run_promise(&mut self, executor: &Value<'a>, place: Place) -> Value<'a> {
        let outer = std::mem::take(&mut self.process.resolved);
        let callbacks = [RESOLVE, "reject"].map(|name| Value::of(Kind::Library(name), place));
        self.call(executor, &mut Call::with(self.arena.alloc(callbacks), place));
        let result = Value::unknown(std::mem::replace(&mut self.process.resolved, outer), place);
        self.parse(&result, place)
    }

    fn open_file(&mut self, name: &str, call: &Call<'a>) -> Value<'a> {
        let (path, place) = (call.argument(0), call.place);
        self.note_terminal(&path, place);
        let content = match name {
            _ if !path.names_stdin() => {
                self.consume(std::slice::from_ref(&path));
                self.facts.changes_files |= call.argument(1).as_str().is_some_and(|mode| mode.starts_with(['w', 'x']));
                path.derived(place).tainted(Taint::FILE)
            }
            "fs.readFileSync" | "fs.readFile" => self.drain_stdin(place),
            "os.read" | "fs.readSync" => self.peek_stdin(place),
            _ => Value::of(Kind::Library(STDIN[0]), place),
        };
        if let Some(callback @ Value { kind: Kind::Function(_), .. }) = call.arguments.last() {
            self.call(callback, &mut Call::with(self.arena.alloc([Value::of(Kind::Null, place), content]), place));
        }
        content
    }

    fn note_terminal(&mut self, path: &Value<'a>, place: Place) {
        if path.is("/dev/tty") {
            self.facts.terminal_uses.push(place);
        }
    }

    fn parse(&mut self, text: &Value<'a>, place: Place) -> Value<'a> {
        if text.taint.has(Taint::WHOLE) && !text.taint.has(Taint::FILE | Taint::OPAQUE | Taint::CHECK) {
            return Value::new(Kind::Input(None), Taint::of_field(&[]), place);
        }
        text.map(|text| match &text.kind {
            Kind::Json(inner) => **inner,
            Kind::Input(_) => *text,
            _ => text.derived(place),
        })
    }

    fn serialise(&mut self, value: &Value<'a>, place: Place) -> Value<'a> {
        value.map(|value| match value.kind {
            Kind::Object(_) => Value::of(Kind::Json(self.arena.alloc(*value)), place),
            Kind::Input(None) => *value,
            _ => {
                self.consume(std::slice::from_ref(value));
                // It may be any decision.
                value.derived(place).tainted(Taint::OPAQUE)
            }
        })
    }

    /// Python prints anything but a number and exits with 1.
    fn exit_with(&mut self, argument: &Value<'a>, place: Place) -> Value<'a> {
        if argument.alternatives().any(|(value, _)| matches!(value.kind, Kind::Answer { .. })) {
            return self.fork(argument, |machine, is_true| machine.exit(&Value::status(is_true.into()), place));
        }
        let is_message = |value: &Value| matches!(value.kind, Kind::Str(_) | Kind::Text(_)) && value.as_int().is_none();
        let message = argument.map(|value| if is_message(value) { *value } else { Value::of(Kind::Absent, place) });
        self.write(Stream::Stderr, &message, place);
        let unset = self.variable(EXIT_CODE, self.process.environment).unwrap_or(Value::status(0));
        let status = argument.map(|value| match value.kind {
            Kind::Absent | Kind::Null => unset,
            Kind::Bool(truth) => Value::status(truth.into()),
            _ if is_message(value) => Value::status(1),
            _ => *value,
        });
        self.exit(&status, place)
    }
}
