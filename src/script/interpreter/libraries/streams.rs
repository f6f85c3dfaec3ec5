//! Stdin, stdout and stderr as the libraries offer them.

use crate::script::domain::{Abstract, Shape};
use crate::script::facts::Stream;
use crate::script::interpreter::eval::Call;
use crate::script::interpreter::machine::Machine;
use crate::script::source::Language;

pub const STDIN: [&str; 5] = ["sys.stdin", "sys.stdin.buffer", "process.stdin", "Bun.stdin", "Deno.stdin"];

/// `read`, for `sys.stdin.read`.
pub fn method_of_stdin(name: &str) -> Option<&str> {
    name.rsplit_once('.').filter(|(owner, _)| STDIN.contains(owner)).map(|(_, method)| method)
}

impl<'a> Abstract<'a> {
    pub fn is_stdin(&self) -> bool {
        matches!(&self.shape, Shape::Library(name) if STDIN.contains(name))
    }

    /// Whether it is how `open` and `readFileSync` are told to read stdin.
    pub fn names_stdin(&self) -> bool {
        self.is_stdin() || self.as_str().is_some_and(|name| name == "0" || name == "/dev/stdin")
    }

    pub fn stream(&self) -> Option<Stream> {
        match &*if let Shape::Library(name) = self.shape { name.into() } else { self.as_str()? } {
            "sys.stdout" | "process.stdout" | "Bun.stdout" | "/dev/stdout" | "1" => Some(Stream::Stdout),
            "sys.stderr" | "process.stderr" | "Bun.stderr" | "/dev/stderr" | "2" => Some(Stream::Stderr),
            _ => None,
        }
    }
}

impl<'a> Machine<'a, '_> {
    /// Writes `value` for a call. Without a `stream` it goes to a file.
    pub fn call_print(&mut self, stream: Option<Stream>, value: &Abstract<'a>, call: &Call<'a>) -> Abstract<'a> {
        if let Some(stream) = stream {
            self.write(stream, value, call.place);
            // Node.js calls back when the text is out, which is where a careful script exits.
            if let Some(callback @ Abstract { shape: Shape::Function(_), .. }) = call.arguments.last() {
                self.call(callback, &mut Call::with(&[], call.place));
            }
        } else {
            self.feed_handles(call);
        }
        Abstract::default()
    }

    /// The same, for all of the call's arguments with spaces between them.
    pub fn call_print_all(&mut self, stream: Option<Stream>, call: &Call<'a>) -> Abstract<'a> {
        self.call_print(stream, &Abstract::joined(self.arena, call.arguments, " ", call.place), call)
    }

    pub fn call_on_stdin(&mut self, method: &str, call: &mut Call<'a>) -> Abstract<'a> {
        let place = call.place;
        match method {
            "isatty" => Abstract::of(Shape::Bool(false), place),
            "fileno" => Abstract::of(Shape::Int(0), place),
            "read" | "readlines" if call.arguments.is_empty() && self.frame.language == Language::Python => {
                self.drain_stdin(place)
            }
            "text" | "json" | "toArray" => self.drain_stdin(place),
            "read" | "readline" | "readlines" | "stream" => self.peek_stdin(place),
            "pipe" => {
                let receiver = self.peek_stdin(place);
                self.feed_handles(&Call { receiver, ..*call });
                receiver
            }
            "on" | "once" => {
                let callback = call.argument(1);
                match &*call.argument(0).as_str().unwrap_or_default() {
                    "data" | "line" => {
                        let chunk = self.drain_stdin(place);
                        self.call_later(callback, self.arena.alloc([chunk]));
                    }
                    "readable" | "end" | "close" => self.call_later(callback, &[]),
                    _ => self.play_callbacks(&callback, call, 0),
                }
                call.receiver
            }
            _ => call.receiver,
        }
    }

    /// Inside a function the callback runs at once, because that is usually a promise whose result is awaited.
    fn call_later(&mut self, callback: Abstract<'a>, arguments: &'a [Abstract<'a>]) {
        if self.frame.is_in_function {
            self.call(&callback, &mut Call::with(arguments, callback.place));
        } else {
            self.process.deferred =
                self.arena.collect(self.process.deferred.iter().copied().chain([(callback, arguments)]));
        }
    }
}
