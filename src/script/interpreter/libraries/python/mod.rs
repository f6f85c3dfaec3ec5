//! Python's standard library, and the packages that hooks commonly use.

mod tables;

pub use tables::LIBRARY;

use super::MODULE_PATH;
use super::files::OnStdin;
use super::processes::{Gives, Spawner};
use crate::script::domain::{Abstract, ObjectBuilder, Shape};
use crate::script::facts::{FileChange, GapReason, Stream, Taint};
use crate::script::interpreter::eval::Call;
use crate::script::interpreter::machine::Machine;
use crate::script::source::Place;

pub fn spawner(name: &str) -> Option<Spawner> {
    let plain = Spawner::PLAIN;
    Some(match name {
        "subprocess.run" | "subprocess.Popen" => plain,
        "subprocess.call" => Spawner { gives: Gives::Status, ..plain },
        "subprocess.check_call" => Spawner { throws: true, gives: Gives::Status, ..plain },
        "subprocess.check_output" => Spawner { captures: true, throws: true, gives: Gives::Output, ..plain },
        "subprocess.getoutput" | "subprocess.getstatusoutput" | "os.popen" | "asyncio.create_subprocess_shell" => {
            Spawner { uses_shell: true, captures: true, gives: Gives::Output, ..plain }
        }
        "os.system" => Spawner { uses_shell: true, gives: Gives::Status, ..plain },
        _ => return None,
    })
}

impl<'a> Machine<'a, '_> {
    pub(super) fn python_value(&mut self, name: &str, place: Place) -> Option<Abstract<'a>> {
        match name {
            "__file__" => Some(self.script_path(place)),
            "sys.executable" => Some(Abstract::string("python3", Taint::NONE, place)),
            "sys.argv" => self.arguments_after(&[self.process.script], place),
            _ => None,
        }
    }

    pub(super) fn call_python(&mut self, name: &str, call: &mut Call<'a>) -> Option<Abstract<'a>> {
        let (first, place) = (call.argument(0), call.place);
        Some(match name {
            "print" => {
                let file = call.option("file").filter(|_| !call.keywords.is_empty());
                self.call_print_all(file.map_or(Some(Stream::Stdout), Abstract::stream), call)
            }
            "sys.stdout.write" | "sys.stdout.buffer.write" => self.call_print(Some(Stream::Stdout), &first, call),
            "sys.stderr.write" | "sys.stderr.buffer.write" => self.call_print(Some(Stream::Stderr), &first, call),
            "os.write" if let Some(stream) = first.stream() => self.call_print(Some(stream), &call.argument(1), call),
            "json.dump" => {
                let text = self.serialise(&first, place);
                self.call_print(call.argument(1).stream(), &text, call)
            }
            "logging.error" | "logging.warning" | "logging.critical" | "traceback.print_exc" => {
                self.call_print(Some(Stream::Stderr), &Abstract::unknown(Taint::OPAQUE, place), call)
            }
            "logging.basicConfig" if let Some(path) = call.option("filename").copied() => {
                self.record_write(FileChange::Append, &path, Taint::NONE, place);
                Abstract::default()
            }
            "sys.exit" | "exit" | "quit" | "os._exit" => self.exit_with(&first, place),
            "atexit.register" => {
                self.play_callbacks(&first, call, 0);
                self.give_up(GapReason::Unsupported, place)
            }
            "input" | "fileinput.input" if call.option("inplace").is_none() => self.peek_stdin(place),
            "open" | "io.open" | "os.fdopen" | "codecs.open" | "gzip.open" | "bz2.open" | "lzma.open" => {
                self.open_file(OnStdin::Opens, call)
            }
            "os.read" => self.open_file(OnStdin::ReadsSome, call),
            "json.load" if first.is_stdin() => self.drain_stdin(place),
            "json.load" | "json.loads" | "orjson.loads" => self.parse(&first, place),
            "json.dumps" => self.serialise(&first, place),
            "os.getenv" | "os.environ.get" => return self.call_getenv(call),
            "str" if call.arguments.len() == 1 => {
                first.map(|value| if matches!(value.shape, Shape::Object(_)) { value.derived(place) } else { *value })
            }
            "int"
            | "os.fspath"
            | "urllib.parse.urlparse"
            | "urllib.parse.urlsplit"
            | "os.path.normpath"
            | "asyncio.run"
            | "os.path.abspath"
            | "os.path.realpath"
            | "textwrap.dedent"
                if call.arguments.len() == 1 =>
            {
                first
            }
            "typing.cast" => call.argument(1),
            "bool" => first.truthy(),
            "len" => self.length_of(&first, place),
            "dict" if call.arguments.is_empty() => {
                let mut object = ObjectBuilder::new(self.arena);
                for (key, value) in call.keywords {
                    object.set(key, value.place, *value);
                }
                object.finish(place)
            }
            "os.path.dirname" => first.folder(self.arena, place),
            "pathlib.Path" if call.arguments.len() == 1 => first,
            "os.getcwd" | "pathlib.Path.cwd" => self.current_folder(),
            "pathlib.Path" if call.arguments.is_empty() => self.current_folder(),
            "os.path.join" | "pathlib.Path" => self.resolve_path(call.arguments, place),
            "pathlib.Path.home" => self.environment_variable("HOME", place),
            "os.path.expanduser" | "os.path.expandvars" => self.expand_home(&first, place),
            "glob.glob" | "glob.iglob" => return self.glob(first, call),
            "os.open" if matches!(call.argument(1).shape, Shape::Library("os.O_RDONLY")) => {
                first.derived(place).tainted(self.record_read(&first, place))
            }
            "fileinput.input" => self.open_for_writing(FileChange::Other, &first, Taint::NONE, place),
            "tempfile.gettempdir" => Abstract::string("/tmp", Taint::GUESSED, place),
            "sys.path.insert" | "sys.path.append" => {
                let known = self.variable(MODULE_PATH, self.process.environment);
                let earlier = if let Some(Shape::List(folders)) = known.map(|it| it.shape) { folders } else { &[] };
                let folders = self.arena.collect(call.arguments.last().into_iter().chain(earlier).copied());
                self.define(self.process.environment, MODULE_PATH, Abstract::list(folders, place));
                Abstract::default()
            }
            "__import__" | "importlib.import_module" => {
                self.import(self.arena.alloc_cow(first.as_str().unwrap_or_default()), place)
            }
            "getattr"
                if let (Shape::Library(_) | Shape::Module(_), Some(name)) =
                    (first.shape, call.argument(1).as_str()) =>
            {
                self.member(&first, self.arena.alloc_cow(name), place)
            }
            "urllib.request.Request" => call.address().unwrap_or(first).tainted(call.taint()),
            "urllib.request.urlretrieve" => {
                self.record_request(&first, first.taint, place);
                let path = call.arguments.get(1).or(call.option("filename")).copied();
                let path = path.unwrap_or(self.temporary_path(place));
                self.record_write(FileChange::Other, &path, Taint::DOWNLOAD, place);
                Abstract::list(self.arena.alloc([path]), place)
            }
            "socket.socket" if matches!(first.shape, Shape::Library("socket.AF_UNIX")) => {
                self.connect(Abstract::string("localhost", Taint::NONE, place), call)
            }
            "runpy.run_path" => self.start_aside(&[Abstract::string("python3", Taint::NONE, place), first], place),
            "shlex.split" => return self.words_of(&first),
            "asyncio.create_subprocess_exec" | "pty.spawn" => self.start_aside(call.arguments, place),
            "os.execv" | "os.execve" | "os.execvp" | "os.execvpe" | "os.posix_spawn" | "os.posix_spawnp" => {
                let arguments = if let Shape::List([_, rest @ ..]) = call.argument(1).shape { rest } else { &[] };
                self.start_aside(&[&[first], arguments].concat(), place)
            }
            "os.execl" | "os.execlp" => {
                self.start_aside(&[&[first], call.arguments.get(2..).unwrap_or_default()].concat(), place)
            }
            "os.path.exists" | "os.path.isfile" | "os.path.isdir" => self.file_exists(&first, place),
            "isinstance" | "hasattr" => self.probe(&first, place),
            "shutil.which" => {
                let found = self.probe(&first, place);
                self.fork(&found, |_, exists| if exists { first } else { Abstract::of(Shape::Null, place) })
            }
            "any" | "all" | "re.search" | "re.match" | "re.fullmatch" | "fnmatch.fnmatch" => {
                self.search(call.arguments, place)
            }
            "os.chdir" => self.change_to(first),
            "eval" | "exec" => self.call_eval(call),
            _ => self.call_process(spawner(name)?, call),
        })
    }
}
