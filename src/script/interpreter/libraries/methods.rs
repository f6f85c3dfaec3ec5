//! Methods of values. Python's and JavaScript's names do not clash, so one table serves both.

use crate::script::domain::{Abstract, ObjectBuilder, Shape};
use crate::script::facts::{FileChange, Stream, Taint};
use crate::script::interpreter::eval::Call;
use crate::script::interpreter::machine::Machine;
use crate::script::source::Language;

impl<'a> Machine<'a, '_> {
    pub fn call_method(&mut self, name: &'a str, call: &mut Call<'a>) -> Abstract<'a> {
        let (receiver, place) = (call.receiver, call.place);
        let has_method = |value: &Abstract| match &value.shape {
            Shape::Object(object) => object.get(name).is_some(),
            kind => matches!(kind, Shape::Module(_) | Shape::Library(_)),
        };
        if let Some((owner, _)) = receiver.alternatives().find(|(value, _)| has_method(value)) {
            let method = self.member(owner, name, place);
            return self.call(&method, call);
        }
        let first = call.argument(0);
        match name {
            "get" => receiver.map(|receiver| self.get(receiver, call)),
            "strip" | "lstrip" | "rstrip" | "trim" | "trimEnd" | "trimStart" | "toString" | "decode" | "encode"
            | "text" | "copy" | "resolve" | "absolute" | "expanduser" | "as_posix" => receiver,
            "read" | "json" if matches!(receiver.shape, Shape::Input(None)) => receiver,
            "lower" | "toLowerCase" | "casefold" => receiver.map(|text| match (&text.shape, text.as_str()) {
                (_, Some(constant)) => {
                    Abstract::string(self.arena.alloc_str(&constant.to_lowercase()), text.taint, text.place)
                }
                (Shape::Input(Some(_)), _) => *text,
                _ => text.derived(place),
            }),
            "includes" | "has" | "hasOwnProperty" => self.contains(&receiver, &first, place),
            "startswith" | "endswith" | "startsWith" | "endsWith" | "test" | "match" | "fullmatch" | "search"
            | "exec" | "indexOf" | "contains" => self.search(&[receiver, first], place),
            "some" | "every" => {
                let results = self.call_harmless(call);
                self.search(&[results], place)
            }
            "exists" | "is_file" | "is_dir" => self.file_exists(&receiver, place),
            "read_text" | "read_bytes" => {
                self.record_read(&receiver, place);
                call.derived().tainted(Taint::FILE)
            }
            "write_text" | "write_bytes" | "touch" | "unlink" | "rmdir" | "mkdir" | "chmod" | "rename"
            | "symlink_to" => {
                let change = match name {
                    "write_text" | "write_bytes" | "touch" => FileChange::Replace,
                    "unlink" | "rmdir" => FileChange::Remove,
                    _ => FileChange::Other,
                };
                self.record_write(change, &receiver, first.taint, place);
                Abstract::default()
            }
            "open" if self.frame.language == Language::Python => {
                self.record_open(&receiver, call.option("mode").unwrap_or(&first), place);
                self.call_harmless(call)
            }
            "append" | "push" | "add" | "extend" | "insert" | "unshift" => {
                // One item stands for all, or each optional item would double the alternatives.
                let item = Abstract::unknown(call.taint(), place);
                let items = if name == "extend" { &[][..] } else { self.arena.alloc([item]) };
                let home = receiver.alternatives().next().map_or(place, |first| first.0.place);
                call.receiver = Abstract::list(items, home).tainted(item.taint);
                Abstract::default()
            }
            "update" | "setdefault" if let Shape::Object(object) = &receiver.shape => {
                call.receiver = updated(object.to_builder(self.arena), name, call).finish(receiver.place);
                Abstract::default()
            }
            "slice"
                if let (Shape::Arguments(items), Some(start), 1) =
                    (&receiver.shape, first.as_int(), call.arguments.len()) =>
            {
                Abstract::of(Shape::Arguments(items.get(start as usize..).unwrap_or_default()), place)
            }
            "join"
                if [&receiver, &first]
                    .iter()
                    .any(|it| matches!(&it.shape, Shape::Arguments(all) if all.is_empty())) =>
            {
                self.absent_argument(place)
            }
            "format" if matches!(receiver.shape, Shape::Str(_)) => {
                Abstract::concat(self.arena, [receiver, call.derived()], place)
            }
            "then" => self.call(&first, &mut Call::with(self.arena.alloc([receiver]), place)),
            "finally" => {
                self.call(&first, &mut Call::with(&[], place));
                receiver
            }
            // Presumably a logger's.
            "error" | "warn" | "warning" | "critical" | "exception" | "fatal" => {
                self.write(Stream::Stderr, &Abstract::unknown(Taint::OPAQUE, place), place);
                Abstract::default()
            }
            _ if receiver.taint.has(Taint::FOREIGN)
                || matches!(&receiver.shape, Shape::Object(object) if object.is_open) =>
            {
                self.call_unknown(call)
            }
            _ => {
                self.consume(std::slice::from_ref(&receiver));
                self.call_harmless(call)
            }
        }
    }

    /// Python's `dict.get`.
    fn get(&mut self, receiver: &Abstract<'a>, call: &Call<'a>) -> Abstract<'a> {
        let (key, default) = (call.argument(0), call.argument(1));
        let value = self.index(receiver, &key);
        self.field_or(&value, &default).unwrap_or_else(|| match value.shape {
            Shape::Unknown => value.tainted(default.taint),
            _ => value,
        })
    }
}

fn updated<'a>(mut object: ObjectBuilder<'a>, method: &str, call: &Call<'a>) -> ObjectBuilder<'a> {
    match (method, call.arguments.first()) {
        ("update", Some(other)) => object.merge(other),
        ("update", None) => {}
        // What `setdefault` returns is changed in place, which is not followed.
        _ => object.is_open = true,
    }
    for (key, value) in call.keywords {
        object.set(key, value.place, *value);
    }
    object
}
