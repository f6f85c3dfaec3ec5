//! Library functions of which no more is known than a row of a table.

use super::processes::is_spawner;
use crate::script::domain::{Abstract, Shape};
use crate::script::facts::{EffectKind, FileChange, GapReason, Taint};
use crate::script::interpreter::effects::pattern_of;
use crate::script::interpreter::eval::Call;
use crate::script::interpreter::machine::Machine;
use crate::script::source::Language;

/// What a function does, besides calling the functions that it is given.
#[derive(Clone, Copy)]
pub enum Behaviour {
    Harmless,
    /// It reads the file that its first argument names.
    Reads,
    /// It reads credentials from the file that it is given, or else from this one.
    Loads(&'static str),
    /// It reads credentials from this file.
    Reveals(&'static str),
    /// It changes the file that its first argument names, and gives it for further writing.
    Writes(FileChange),
    /// From its first argument to its second.
    Copies,
    Moves,
    /// It gives a new temporary file or folder.
    MakesTemporary,
    /// It gives the response from an address.
    Requests,
    /// It gives an object whose methods send to an address.
    Connects,
    /// The same for a service, unless it is given another address. It finds its `key` in the environment.
    Client {
        host: &'static str,
        key: Option<&'static str>,
    },
    Decodes,
    /// It runs its first argument as code.
    Evaluates,
    /// It starts or signals a program that is not followed.
    Starts,
}

pub const fn client(host: &'static str, key: &'static str) -> Behaviour {
    Behaviour::Client { host, key: Some(key) }
}

/// How far functions are looked for inside lists and objects that are passed.
const CALLBACK_DEPTH: usize = 2;

impl<'a> Machine<'a, '_> {
    pub(super) fn call_by_table(&mut self, name: &str, call: &mut Call<'a>) -> Abstract<'a> {
        let (first, place) = (call.argument(0), call.place);
        let file = |path| Abstract::string(path, Taint::NONE, place);
        let mut origins = Taint::NONE;
        match self.library().functions.get(name).copied() {
            None if self.frame.language == Language::Other => {}
            None => self.record_gap(GapReason::UnknownLibrary, Some(name), place),
            Some(Behaviour::Harmless) => {}
            Some(Behaviour::Reads) => origins = self.record_read(&call.path(), place),
            Some(Behaviour::Loads(default)) => {
                let given = call.named(&["dotenv_path", "path"]).or(call.arguments.first().copied());
                origins =
                    self.record_read(&given.filter(|it| pattern_of(it).is_some()).unwrap_or(file(default)), place);
            }
            Some(Behaviour::Reveals(path)) => origins = self.record_read(&file(path), place),
            Some(Behaviour::Writes(_)) if first.is(":memory:") => {}
            Some(Behaviour::Writes(change)) => {
                self.call_plainly(call);
                return self.open_for_writing(change, &call.path(), call.taint(), place);
            }
            Some(Behaviour::Copies) => self.record_copy(&first, &call.destination(), place),
            Some(Behaviour::Moves) => {
                self.record_copy(&first, &call.destination(), place);
                self.record_write(FileChange::Other, &first, Taint::NONE, place);
            }
            Some(Behaviour::MakesTemporary) => return self.make_temporary(name, call),
            Some(Behaviour::Requests) => {
                self.record_request(&call.address().unwrap_or(first), call.taint(), place);
                return self.receive(call);
            }
            Some(Behaviour::Connects) => return self.connect(call.address().unwrap_or(first), call),
            Some(Behaviour::Client { host, key }) => {
                if let Some(key) = key.filter(|_| call.named(&["api_key", "apiKey"]).is_none()) {
                    self.environment_variable(key, place);
                }
                let address = call.named(&["base_url", "baseURL", "baseUrl", "host", "endpoint_url", "url", "dsn"]);
                return self.connect(address.filter(|it| pattern_of(it).is_some()).unwrap_or(file(host)), call);
            }
            Some(Behaviour::Decodes) => origins = Taint::DECODED,
            Some(Behaviour::Evaluates) => {
                self.record_evaluation(&call.derived(), place);
                self.record_gap(GapReason::UnreadCode, Some(name), place);
            }
            Some(Behaviour::Starts) => {
                let kind = EffectKind::RunsProgram { is_known: false };
                self.record_effect(kind, Some(name), call.taint(), place);
            }
        }
        self.call_plainly(call).tainted(origins)
    }

    /// A call with no effect of its own. It may still call what it is given, and write to an open file.
    pub(super) fn call_plainly(&mut self, call: &mut Call<'a>) -> Abstract<'a> {
        self.feed_handles(call);
        for argument in call.arguments.iter().filter(|it| !matches!(it.shape, Shape::Function(_))) {
            self.play_callbacks(argument, call, CALLBACK_DEPTH);
        }
        for (_, value) in call.keywords {
            self.play_callbacks(value, call, CALLBACK_DEPTH);
        }
        self.call_harmless(call)
    }

    /// Plays the functions in `value`, which `call` hands to code that may run them at any time.
    pub(super) fn play_callbacks(&mut self, value: &Abstract<'a>, call: &Call<'a>, depth: usize) {
        for (value, _) in value.alternatives() {
            match value.shape {
                Shape::Function(_) => self.play_callback(value, call),
                Shape::Library(name) if self.has_effects(name) => self.play_callback(value, call),
                Shape::List(items) if depth > 0 => {
                    self.spend(items.len() / 16);
                    for item in items {
                        self.play_callbacks(item, call, depth - 1);
                    }
                }
                // An instance is open, and its methods are no callbacks.
                Shape::Object(object) if depth > 0 && !object.is_open && self.frame.language != Language::Python => {
                    self.spend(object.members.len() / 16);
                    for member in object.members {
                        self.play_callbacks(&member.value, call, depth - 1);
                    }
                }
                _ => {}
            }
        }
    }

    fn play_callback(&mut self, callback: &Abstract<'a>, call: &Call<'a>) {
        let is_callback = |argument: &Abstract| argument.is_same(callback);
        let arguments: &[Abstract] = match (call.option("args"), call.arguments.iter().position(is_callback)) {
            (Some(Abstract { shape: Shape::List(items), .. }), _) => items,
            (_, Some(index)) if index + 1 < call.arguments.len() => &call.arguments[index + 1..],
            _ => self.arena.alloc([Abstract::unknown(call.taint(), call.place)]),
        };
        self.play_fallback(|machine| {
            machine.step(call.place, |machine| machine.call(callback, &mut Call::with(arguments, call.place)))
        });
    }

    /// Whether the library's function is more than harmless. Classes and constants are passed for other reasons.
    fn has_effects(&self, name: &str) -> bool {
        let is_function = name.rsplit('.').next().is_some_and(|last| last.starts_with(char::is_lowercase));
        is_function
            && (is_spawner(name)
                || matches!(name, "eval" | "exec" | "open")
                || self.library().functions.get(name).is_some_and(|it| !matches!(it, Behaviour::Harmless)))
    }

    fn make_temporary(&mut self, name: &str, call: &Call<'a>) -> Abstract<'a> {
        let prefix = call.arguments.first().filter(|_| name.starts_with("fs."));
        let path = match (call.option("dir"), prefix) {
            (Some(folder), _) => self.path_below(folder),
            (_, Some(prefix)) => Abstract::concat(self.arena, [*prefix, Abstract::default()], call.place),
            _ => self.temporary_path(call.place),
        };
        let file = self.open_for_writing(FileChange::Other, &path, Taint::NONE, call.place);
        match name {
            "tempfile.mkstemp" => Abstract::list(self.arena.alloc([file, path]), call.place),
            _ if name.starts_with("tempfile.") && name.ends_with("File") => file,
            _ => path,
        }
    }
}

impl<'a> Call<'a> {
    /// The first of these options that is given.
    pub(super) fn named(&self, names: &[&str]) -> Option<Abstract<'a>> {
        names.iter().find_map(|name| self.option(name)).copied()
    }

    pub(super) fn path(&self) -> Abstract<'a> {
        let named = || self.named(&["path", "file", "filename", "name", "database"]);
        self.arguments.first().copied().or_else(named).unwrap_or_default()
    }

    fn destination(&self) -> Abstract<'a> {
        self.arguments.get(1).copied().or_else(|| self.named(&["dst", "extract_dir"])).unwrap_or_default()
    }

    /// The URL or the host among the arguments, if one is marked as such.
    pub(super) fn address(&self) -> Option<Abstract<'a>> {
        let is_url = |it: &&Abstract| pattern_of(it).is_some_and(|text| text.contains("://") && !text.contains(' '));
        if let Some(url) = self.arguments.iter().take(2).find(is_url) {
            return Some(*url);
        }
        match self.arguments {
            // A socket's host and port, in the order of Python and in that of Node.js.
            [Abstract { shape: Shape::List([host, _]), .. }, ..] => Some(*host),
            [Abstract { shape: Shape::Int(_), .. }, host, ..] if host.as_str().is_some() => Some(*host),
            // What is sent may have such members too, but comes later.
            [Abstract { shape: Shape::Object(_), .. }, ..] | [] => {
                self.named(&["url", "uri", "base_url", "baseURL", "hostname", "host"])
            }
            _ => None,
        }
    }
}
