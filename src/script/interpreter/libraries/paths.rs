//! Paths, which are texts in every language here. Python's `Path` is one too.

use crate::script::domain::{Abstract, Shape};
use crate::script::facts::{FileChange, Taint};
use crate::script::interpreter::eval::Call;
use crate::script::interpreter::machine::Machine;
use crate::script::source::Place;
use crate::text::is_rooted;

impl<'a> Machine<'a, '_> {
    /// The parts with slashes between them, from the last that is absolute.
    pub(super) fn resolve_path(&self, parts: &[Abstract<'a>], place: Place) -> Abstract<'a> {
        let is_absolute = |part: &Abstract| matches!(part.pieces()[0].shape, Shape::Str(text) if is_rooted(text));
        let start = parts.iter().rposition(is_absolute).unwrap_or(0);
        Abstract::joined(self.arena, &parts[start..], "/", place)
    }

    pub(super) fn expand_home(&mut self, path: &Abstract<'a>, place: Place) -> Abstract<'a> {
        path.map(|path| match path.pieces() {
            [first @ Abstract { shape: Shape::Str(text), .. }, rest @ ..] if let Some(end) = after_home(text) => {
                let start = [self.environment_variable("HOME", place), Abstract::string(end, first.taint, first.place)];
                Abstract::concat(self.arena, start.into_iter().chain(rest.iter().copied()), path.place)
            }
            _ => *path,
        })
    }

    /// What a search for `pattern` finds. Only in the home does it matter where those files lie.
    pub(super) fn glob(&mut self, pattern: Abstract<'a>, call: &Call<'a>) -> Option<Abstract<'a>> {
        let found = [Abstract::list(self.arena.alloc([pattern]), call.place), call.derived()];
        pattern.taint.has(Taint::HOME).then(|| self.with_one_of(&found, |_, found| *found))
    }

    /// Fills the `{}` of a path or a URL. `None` for any other text.
    pub(super) fn fill_path(&self, template: &'a str, call: &Call<'a>) -> Option<Abstract<'a>> {
        let is_path = template.contains('/') && !template.contains([' ', '"']);
        if !is_path || template.matches('{').count() != template.matches("{}").count() {
            return None;
        }
        let texts = template.split("{}").map(|text| Abstract::string(text, Taint::NONE, call.receiver.place));
        let values = std::iter::once(Abstract::of(Shape::Absent, call.place)).chain(call.arguments.iter().copied());
        let values = values.chain(std::iter::repeat(call.derived()));
        Some(Abstract::concat(self.arena, values.zip(texts).flat_map(|(value, text)| [value, text]), call.place))
    }

    /// It is the project's folder as a rule, which the script's author counts on.
    pub(super) fn current_folder(&mut self) -> Abstract<'a> {
        self.working_folder().tainted(Taint::GUESSED)
    }

    /// `None` unless `name` is a method of Python's `Path`.
    pub(super) fn call_path_method(&mut self, name: &str, call: &mut Call<'a>) -> Option<Abstract<'a>> {
        let (path, first, place) = (call.receiver, call.argument(0), call.place);
        let change = match name {
            "expanduser" => return Some(self.expand_home(&path, place)),
            "__truediv__" | "joinpath" => {
                let is_text =
                    |it: &Abstract| it.alternatives().any(|it| matches!(it.0.shape, Shape::Str(_) | Shape::Text(_)));
                let parts = [&[path], call.arguments].concat();
                return Some(if parts.iter().any(is_text) { self.resolve_path(&parts, place) } else { call.derived() });
            }
            "glob" | "rglob" | "iterdir" => return self.glob(self.path_below(&path), call),
            // A parser of configuration is given a path, and a file a size.
            "read" if matches!(first.shape, Shape::Str(_) | Shape::Text(_)) => {
                return Some(call.derived().tainted(self.record_read(&first, place)));
            }
            "with_name" => return Some(self.resolve_path(&[path.folder(self.arena, place), first], place)),
            "with_suffix" => return Some(Abstract::concat(self.arena, [path, first], place)),
            "read_text" | "read_bytes" => return Some(call.derived().tainted(self.record_read(&path, place))),
            "open" => return Some(self.open_path(&path, call.option("mode").unwrap_or(&first), place)),
            // A text's `replace` takes two arguments.
            "rename" | "replace" if call.arguments.len() == 1 && call.keywords.is_empty() => {
                self.record_copy(&path, &first, place);
                return Some(first);
            }
            "write_text" | "write_bytes" | "touch" => FileChange::Replace,
            "unlink" | "rmdir" => FileChange::Remove,
            "mkdir" | "chmod" | "lchmod" | "symlink_to" | "hardlink_to" => FileChange::Other,
            _ => return None,
        };
        self.record_write(change, &path, first.taint, place);
        Some(Abstract::default())
    }
}

fn after_home(path: &str) -> Option<&str> {
    ["~", "$HOME", "${HOME}"].iter().find_map(|home| path.strip_prefix(home))
}
