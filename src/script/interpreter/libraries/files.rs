//! Opening files.

use super::streams::STDIN;
use crate::script::domain::{Abstract, Shape};
use crate::script::facts::{FileChange, Taint};
use crate::script::interpreter::eval::Call;
use crate::script::interpreter::machine::Machine;
use crate::script::source::Place;

/// What a function does when its path names stdin.
#[derive(Clone, Copy)]
pub enum OnStdin {
    ReadsAll,
    ReadsSome,
    Opens,
}

impl<'a> Machine<'a, '_> {
    /// A function that takes a path and perhaps a mode, and gives the file or its content.
    pub fn open_file(&mut self, on_stdin: OnStdin, call: &Call<'a>) -> Abstract<'a> {
        let (path, place) = (call.path(), call.place);
        let content = match on_stdin {
            _ if !path.names_stdin() => {
                self.consume(std::slice::from_ref(&path));
                let mode = call.arguments.get(1).filter(|_| call.option("mode").is_none());
                self.open_path(&path, &mode.copied().or(call.named(&["mode", "**"])).unwrap_or(call.argument(1)), place)
            }
            OnStdin::ReadsAll => self.drain_stdin(place),
            OnStdin::ReadsSome => self.peek_stdin(place),
            OnStdin::Opens => Abstract::of(Shape::Library(STDIN[0]), place),
        };
        if let Some(callback @ Abstract { shape: Shape::Function(_), .. }) = call.arguments.last() {
            self.call(callback, &mut Call::with(self.arena.alloc([Abstract::of(Shape::Null, place), content]), place));
        }
        content
    }

    /// `mode` is as for C's `fopen`. Anything else that is constant, such as an encoding, means reading.
    pub(super) fn open_path(&mut self, path: &Abstract<'a>, mode: &Abstract<'a>, place: Place) -> Abstract<'a> {
        let change = match mode.as_str().filter(|mode| mode.len() <= 4) {
            Some(mode) if mode.starts_with(['w', 'x']) => FileChange::Replace,
            Some(mode) if mode.starts_with('a') => FileChange::Append,
            Some(mode) if mode.contains('+') => FileChange::Other,
            None if matches!(mode.shape, Shape::Unknown | Shape::Choice(_) | Shape::Library(_)) => FileChange::Other,
            _ if path.is("/dev/tty") => {
                self.facts.terminal_uses.push(place);
                return Abstract::unknown(Taint::FILE, place);
            }
            _ => return path.derived(place).tainted(self.record_read(path, place)),
        };
        self.open_for_writing(change, path, Taint::NONE, place)
    }
}
