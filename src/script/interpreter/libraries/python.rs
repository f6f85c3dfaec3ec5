//! Python's standard library, and the packages that hooks commonly use.

use super::Library;
use super::files::OnStdin;
use super::processes::{Gives, Spawner};
use crate::script::domain::{Abstract, ObjectBuilder, Shape};
use crate::script::facts::{EffectKind, FileChange, GapReason, Stream, Taint};
use crate::script::interpreter::eval::Call;
use crate::script::interpreter::machine::Machine;
use crate::script::source::Place;

pub const LIBRARY: Library = Library {
    modules: &[
        "__future__",
        "abc",
        "argparse",
        "ast",
        "asyncio",
        "atexit",
        "base64",
        "collections",
        "concurrent",
        "configparser",
        "contextlib",
        "copy",
        "csv",
        "dataclasses",
        "datetime",
        "difflib",
        "dotenv",
        "enum",
        "fcntl",
        "fileinput",
        "fnmatch",
        "functools",
        "getpass",
        "glob",
        "hashlib",
        "http",
        "httpx",
        "io",
        "itertools",
        "json",
        "logging",
        "math",
        "orjson",
        "os",
        "pathlib",
        "platform",
        "random",
        "re",
        "readline",
        "requests",
        "select",
        "shlex",
        "shutil",
        "signal",
        "socket",
        "sqlite3",
        "stat",
        "string",
        "subprocess",
        "sys",
        "tempfile",
        "textwrap",
        "threading",
        "time",
        "tomllib",
        "traceback",
        "types",
        "typing",
        "unicodedata",
        "urllib",
        "uuid",
        "warnings",
        "yaml",
    ],
    environments: &["os.environ"],
    effects: &[
        (
            EffectKind::ContactsHost,
            &[
                "requests.*",
                "httpx.*",
                "urllib.request.*",
                "http.client.*",
                "socket.socket",
                "socket.create_*",
                "asyncio.open_*",
            ],
        ),
        (
            EffectKind::WritesFile(FileChange::Remove),
            &["os.remove", "os.unlink", "os.rmdir", "os.removedirs", "shutil.rmtree"],
        ),
        (EffectKind::WritesFile(FileChange::Append), &["logging.FileHandler", "logging.handlers.*"]),
        (
            EffectKind::WritesFile(FileChange::Other),
            &[
                "os.makedirs",
                "os.mkdir",
                "os.rename*",
                "os.replace",
                "os.chmod",
                "os.symlink",
                "os.link",
                "os.utime",
                "os.truncate",
                "os.open",
                "shutil.copy*",
                "shutil.move",
                "shutil.make_archive",
                "shutil.unpack_archive",
                "sqlite3.connect",
                "tempfile.mk*",
                "tempfile.Named*",
                "tempfile.Temporary*",
            ],
        ),
        (
            EffectKind::RunsProgram { is_known: false },
            &[
                "os.exec*",
                "os.spawn*",
                "os.posix_spawn*",
                "os.startfile",
                "os.kill*",
                "subprocess.getstatusoutput",
                "asyncio.create_subprocess_*",
            ],
        ),
    ],
};

fn spawner(name: &str) -> Option<Spawner> {
    let plain = Spawner::PLAIN;
    Some(match name {
        "subprocess.run" | "subprocess.Popen" => plain,
        "subprocess.call" => Spawner { gives: Gives::Status, ..plain },
        "subprocess.check_call" => Spawner { throws: true, gives: Gives::Status, ..plain },
        "subprocess.check_output" => Spawner { captures: true, throws: true, gives: Gives::Output, ..plain },
        "subprocess.getoutput" | "os.popen" => {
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
            "atexit.register" => self.give_up(GapReason::Unsupported, place),
            "input" | "fileinput.input" => self.peek_stdin(place),
            "open" | "io.open" | "os.fdopen" => self.open_file(OnStdin::Opens, call),
            "os.read" => self.open_file(OnStdin::ReadsSome, call),
            "json.load" if first.is_stdin() => self.drain_stdin(place),
            "json.load" | "json.loads" | "orjson.loads" => self.parse(&first, place),
            "json.dumps" => self.serialise(&first, place),
            "base64.b64decode" | "base64.urlsafe_b64decode" => self.call_harmless(call).tainted(Taint::DECODED),
            "os.getenv" | "os.environ.get" => return self.call_getenv(call),
            "str" if call.arguments.len() == 1 => {
                first.map(|value| if matches!(value.shape, Shape::Object(_)) { value.derived(place) } else { *value })
            }
            "int" | "pathlib.Path" | "asyncio.run" | "os.path.abspath" | "os.path.realpath" | "textwrap.dedent"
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
            "os.path.join" => Abstract::joined(self.arena, call.arguments, "/", place),
            "os.path.exists" | "os.path.isfile" | "os.path.isdir" => self.file_exists(&first, place),
            "isinstance" | "hasattr" | "shutil.which" => self.probe(&first, place),
            "any" | "all" | "re.search" | "re.match" | "re.fullmatch" | "fnmatch.fnmatch" => {
                self.search(call.arguments, place)
            }
            "os.chdir" => self.call_chdir(),
            "eval" | "exec" => self.call_eval(call),
            _ => self.call_process(spawner(name)?, call),
        })
    }
}
