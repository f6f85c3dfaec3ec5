//! The types of .NET, each named `[name]` in lower case and without `System.`.

use super::arguments::Arguments;
use super::scripts::Given;
use super::{lower_text, nothing};
use crate::script::domain::{Abstract, ObjectBuilder, Shape, taint_of};
use crate::script::facts::{EffectKind, FileChange, Stream, Taint};
use crate::script::interpreter::machine::Machine;
use crate::script::source::Place;

const STDIN: &str = "[console].in";
const STDOUT: &str = "[console].out";
const STDERR: &str = "[console].error";
const WEB_CLIENT: &str = "[net.webclient]";

/// The starts of the types whose methods only compute.
const COMPUTING_TYPES: &[&str] = &[
    "[array]",
    "[bitconverter]",
    "[bool]",
    "[char]",
    "[convert]",
    "[datetime",
    "[double]",
    "[guid]",
    "[int",
    "[long]",
    "[math]",
    "[regex]",
    "[security.cryptography.md5",
    "[security.cryptography.sha",
    "[string",
    "[text.",
    "[timespan]",
    "[uri]",
    "[version]",
    "[runtime.interopservices.runtimeinformation]",
];

impl<'a> Machine<'a, '_> {
    /// Calls `method` of the type or the object that is named `owner`. `None` if it is not known.
    pub(super) fn call_dotnet(
        &mut self,
        owner: &str,
        method: &str,
        words: &'a [Abstract<'a>],
        place: Place,
    ) -> Option<Abstract<'a>> {
        let first = words.first().copied().unwrap_or_else(nothing);
        let named = |name| Abstract::of(Shape::Library(name), place);
        let given = Given { words, input: None, place };
        Some(match (owner, method) {
            (_, "new") => return self.construct(owner, words, place),
            ("[console]" | STDOUT | "$host.ui", "writeline" | "write") | ("$host.ui", "writewarningline") => {
                self.write_line(Stream::Stdout, words, place)
            }
            (STDERR, "writeline" | "write") | ("$host.ui", "writeerrorline") => {
                self.write_line(Stream::Stderr, words, place)
            }
            (STDIN, "readtoend" | "readtoendasync") => self.drain_stdin(place),
            ("[console]" | STDIN, "readline") => self.peek_stdin(place),
            (STDIN, "peek") => Abstract::unknown(Taint::NONE, place),
            ("[console]", "openstandardinput") => named(STDIN),
            ("[console]", "openstandardoutput") => named(STDOUT),
            ("[console]", "openstandarderror") => named(STDERR),
            ("[console]", "beep") => nothing(),
            ("[windows.forms.messagebox]", "show") => {
                // Like notify-send, it is nothing to repeat hundreds of times in a replay.
                self.record_effect(EffectKind::RunsProgram { is_known: false }, Some("MessageBox"), Taint::NONE, place);
                Abstract::unknown(Taint::NONE, place)
            }
            ("[environment]", "exit") => {
                self.halt(&first, place);
                nothing()
            }
            ("$host", "setshouldexit") => {
                self.set_library_value("process", "exitCode", first, place);
                nothing()
            }
            ("[environment]", "getenvironmentvariable") => self.read_environment_variable(&first.as_str()?, place),
            ("[environment]", "getfolderpath") | ("[io.path]", "gettemppath") => Abstract::unknown(Taint::NONE, place),
            ("[string]", "isnullorempty" | "isnullorwhitespace") => first.not(),
            ("[string]", "join") => self.join_items(words.get(1)?, place),
            ("[string]", "format") => self.fill_format(&first, words, place),
            ("[string]", "equals") | ("[regex]", "ismatch") => self.search(words, place),
            ("[convert]", "frombase64string") => self.compute(given).tainted(Taint::DECODED),
            ("[scriptblock]", "create") => self.evaluate(&first, place),
            ("[io.path]", "combine") => Abstract::joined(self.arena, words, "/", place),
            ("[io.path]", "getfullpath") => first,
            ("[io.path]", "getdirectoryname") => self.folder_of(&first, place),
            ("[io.path]", _) if method != "gettempfilename" => self.compute(given),
            ("[io.file]" | "[io.directory]", _) => return self.call_on_file(method, &first, words, place),
            (WEB_CLIENT, _) if method.starts_with("download") || method.starts_with("upload") => {
                self.record_request(&first, taint_of(words), place);
                if method == "downloadfile" {
                    self.record_write(FileChange::Replace, words.get(1)?, Taint::DOWNLOAD, place);
                }
                Abstract::unknown(Taint::DOWNLOAD, place)
            }
            _ if COMPUTING_TYPES.iter().any(|start| owner.starts_with(start)) => self.compute(given),
            _ => return None,
        })
    }

    fn write_line(&mut self, stream: Stream, words: &[Abstract<'a>], place: Place) -> Abstract<'a> {
        match words {
            [] => {}
            [text] => self.print(stream, text, place),
            [format, rest @ ..] => self.print(stream, &self.fill_format(format, rest, place), place),
        }
        nothing()
    }

    fn call_on_file(
        &mut self,
        method: &str,
        path: &Abstract<'a>,
        words: &[Abstract<'a>],
        place: Place,
    ) -> Option<Abstract<'a>> {
        let change = match method {
            "exists" => return Some(self.file_exists(path, place)),
            _ if method.starts_with("read") && path.names_stdin() => return Some(self.drain_stdin(place)),
            _ if method.starts_with("read") || method.starts_with("get") => return Some(self.read_file(path, place)),
            _ if method.starts_with("writeall") => FileChange::Replace,
            _ if method.starts_with("appendall") => FileChange::Append,
            "delete" => FileChange::Remove,
            "createdirectory" => FileChange::Other,
            _ => return None,
        };
        self.write_to_file(change, path, &words.get(1).copied().unwrap_or_default(), place);
        Some(if change == FileChange::Other { self.some_object(Taint::FILE, place) } else { nothing() })
    }

    /// `New-Object`
    pub(super) fn new_object(&mut self, arguments: &Arguments<'a>, place: Place) -> Abstract<'a> {
        let mut words = self.arena.vec(4);
        let given = arguments.named("typename").into_iter().chain(arguments.positional.iter().copied());
        for word in given.chain(arguments.named("argumentlist")) {
            words.extend_from_slice(if let Shape::List(items) = word.shape {
                items
            } else {
                std::slice::from_ref(&word)
            });
        }
        let (name, words) =
            words.into_bump_slice().split_first().map(|(name, rest)| (lower_text(name), rest)).unwrap_or_default();
        let kind = format!("[{}]", name.strip_prefix("system.").unwrap_or(&name));
        match (self.construct(&kind, words, place), arguments.named("property")) {
            (Some(_), Some(properties)) => properties,
            (Some(object), None) => object,
            (None, _) => self.call_unknown_method(Given { words, input: None, place }),
        }
    }

    fn construct(&mut self, kind: &str, words: &'a [Abstract<'a>], place: Place) -> Option<Abstract<'a>> {
        let first = words.first().copied().unwrap_or_default();
        Some(match kind {
            "[io.streamreader]" | "[io.streamwriter]"
                if matches!(first.shape, Shape::Library(STDIN | STDOUT | STDERR)) =>
            {
                first
            }
            WEB_CLIENT => Abstract::of(Shape::Library(WEB_CLIENT), place),
            "[psobject]" | "[pscustomobject]" | "[hashtable]" => ObjectBuilder::new(self.arena).finish(place),
            _ if kind.starts_with("[collections.") && kind.contains("list") => Abstract::list(&[], place),
            _ if kind.ends_with("exception]") => first,
            _ if kind.starts_with("[collections.") || COMPUTING_TYPES.iter().any(|start| kind.starts_with(start)) => {
                self.compute(Given { words, input: None, place })
            }
            _ => return None,
        })
    }
}
