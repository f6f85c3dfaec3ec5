//! Members and methods of values. Python's and JavaScript's names do not clash, so one table serves both.

use super::calls::Call;
use crate::script::machine::{Draft, Kind, Machine, Value};
use crate::script::{Language, Place, Stream, Taint};

impl<'a> Machine<'a, '_> {
    pub(super) fn attribute(&mut self, object: &Value<'a>, name: &'a str, place: Place) -> Value<'a> {
        let is_python = self.frame.language == Language::Python;
        object.map(|object| match (&object.kind, name) {
            (Kind::Object(_) | Kind::Module(_) | Kind::Library(_), _) => self.member(object, name, place),
            (_, "length") => self.length_of(object, place),
            // An enumeration's member stands for its value, and an exception for its message.
            (Kind::Int(_) | Kind::Str(_) | Kind::Text(_), "value" | "message") => *object,
            (Kind::Str(_) | Kind::Text(_), "parent") => object.folder(self.arena, place),
            (Kind::Input(_), _) if is_python => object.derived(place),
            _ => self.member(object, name, place),
        })
    }

    pub(super) fn index(&mut self, object: &Value<'a>, key: &Value<'a>) -> Value<'a> {
        object.map(|object| match (&object.kind, &key.kind) {
            (Kind::List(items), &Kind::Int(index)) if let Some(item) = items.get(index as usize) => {
                self.state.narrow(item)
            }
            (Kind::Arguments(items), &Kind::Int(index @ 0..)) => {
                items.get(index as usize).cloned().unwrap_or_else(|| self.absent_argument(key.place))
            }
            (_, Kind::Str(name)) => self.member(object, name, key.place),
            _ => {
                self.consume(std::slice::from_ref(object));
                object.derived(key.place).tainted(key.derived(key.place).taint)
            }
        })
    }

    fn member(&mut self, object: &Value<'a>, name: &'a str, place: Place) -> Value<'a> {
        match &object.kind {
            Kind::Input(parent) => self.read_field(*parent, name, place),
            Kind::Object(members) => {
                members.get(name).map_or(Value::unknown(Taint::NONE, place), |it| self.state.narrow(it))
            }
            Kind::Module(scope) => self.exported(*scope, name, place),
            Kind::Library(owner) => self.library_member(owner, name, place),
            Kind::Absent | Kind::Null => *object,
            _ => object.derived(place),
        }
    }

    pub(super) fn length_of(&mut self, value: &Value<'a>, place: Place) -> Value<'a> {
        value.map(|value| match &value.kind {
            Kind::Arguments(items) => {
                if self.process.arguments.as_ref().is_some_and(|passed| passed.is_empty()) {
                    self.facts.absent_arguments.push(place);
                }
                Value::of(Kind::Int(items.len() as i64), place)
            }
            _ => value.derived(place),
        })
    }

    pub(super) fn call_method(&mut self, name: &'a str, call: &mut Call<'a>) -> Value<'a> {
        let (receiver, place) = (call.receiver, call.place);
        let has_method = |value: &Value| match &value.kind {
            Kind::Object(object) => object.get(name).is_some(),
            kind => matches!(kind, Kind::Module(_) | Kind::Library(_)),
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
            "read" | "json" if matches!(receiver.kind, Kind::Input(None)) => receiver,
            "lower" | "toLowerCase" | "casefold" => receiver.map(|text| match (&text.kind, text.as_str()) {
                (_, Some(constant)) => {
                    Value::string(self.arena.alloc_str(&constant.to_lowercase()), text.taint, text.place)
                }
                (Kind::Input(Some(_)), _) => *text,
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
            "read_text" | "read_bytes" => call.derived().tainted(Taint::FILE),
            "write_text" | "touch" | "unlink" => {
                self.facts.changes_files = true;
                Value::default()
            }
            "append" | "push" | "add" | "extend" | "insert" | "unshift" => {
                // One item stands for all, or each optional item would double the alternatives.
                let item = Value::unknown(call.taint(), place);
                let items = if name == "extend" { &[][..] } else { self.arena.alloc([item]) };
                let home = receiver.alternatives().next().map_or(place, |first| first.0.place);
                call.receiver = Value::list(items, home).tainted(item.taint);
                Value::default()
            }
            "update" | "setdefault" if let Kind::Object(object) = &receiver.kind => {
                call.receiver = updated(object.draft(self.arena), name, call).finish(receiver.place);
                Value::default()
            }
            "slice"
                if let (Kind::Arguments(items), Some(start), 1) =
                    (&receiver.kind, first.as_int(), call.arguments.len()) =>
            {
                Value::of(Kind::Arguments(items.get(start as usize..).unwrap_or_default()), place)
            }
            "join"
                if [&receiver, &first].iter().any(|it| matches!(&it.kind, Kind::Arguments(all) if all.is_empty())) =>
            {
                self.absent_argument(place)
            }
            "format" if matches!(receiver.kind, Kind::Str(_)) => {
                Value::concat(self.arena, [receiver, call.derived()], place)
            }
            "then" => self.call(&first, &mut Call::with(self.arena.alloc([receiver]), place)),
            "finally" => {
                self.call(&first, &mut Call::with(&[], place));
                receiver
            }
            // Presumably a logger's.
            "error" | "warn" | "warning" | "critical" | "exception" | "fatal" => {
                self.write(Stream::Stderr, &Value::unknown(Taint::OPAQUE, place), place);
                Value::default()
            }
            _ if receiver.taint.has(Taint::FOREIGN)
                || matches!(&receiver.kind, Kind::Object(object) if object.is_open) =>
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
    fn get(&mut self, receiver: &Value<'a>, call: &Call<'a>) -> Value<'a> {
        let (key, default) = (call.argument(0), call.argument(1));
        let value = self.index(receiver, &key);
        self.field_or(&value, &default).unwrap_or_else(|| match value.kind {
            Kind::Unknown => value.tainted(default.taint),
            _ => value,
        })
    }
}

fn updated<'a>(mut object: Draft<'a>, method: &str, call: &Call<'a>) -> Draft<'a> {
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
