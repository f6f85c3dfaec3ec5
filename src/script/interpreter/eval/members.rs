//! Members and items of values.

use crate::script::domain::{Abstract, Shape};
use crate::script::facts::Taint;
use crate::script::interpreter::machine::Machine;
use crate::script::source::{Language, Place};

impl<'a> Machine<'a, '_> {
    pub fn attribute(&mut self, object: &Abstract<'a>, name: &'a str, place: Place) -> Abstract<'a> {
        let is_python = self.frame.language == Language::Python;
        object.map(|object| match (&object.shape, name) {
            (Shape::Object(_) | Shape::Module(_) | Shape::Library(_), _) => self.member(object, name, place),
            (_, "length") => self.length_of(object, place),
            // An enumeration's member stands for its value, and an exception for its message.
            (Shape::Int(_) | Shape::Str(_) | Shape::Text(_), "value" | "message") => *object,
            // A parsed URL is its text, in which the host is found again.
            (Shape::Str(_) | Shape::Text(_), "hostname" | "host" | "netloc" | "href") => *object,
            (Shape::Str(_) | Shape::Text(_), "parent") => object.folder(self.arena, place),
            (Shape::Str(_) | Shape::Text(_), "parents") => {
                let folders = std::iter::successors(Some(*object), |path| Some(path.folder(self.arena, place)));
                Abstract::list(self.arena.collect(folders.skip(1).take(6)), place)
            }
            (Shape::Input(_), _) if is_python => object.derived(place),
            _ => self.member(object, name, place),
        })
    }

    pub fn index(&mut self, object: &Abstract<'a>, key: &Abstract<'a>) -> Abstract<'a> {
        object.map(|object| match (&object.shape, &key.shape) {
            (Shape::List(items), &Shape::Int(index)) if let Some(item) = items.get(index as usize) => {
                self.state.narrow(item)
            }
            (Shape::Arguments(items), &Shape::Int(index @ 0..)) => {
                items.get(index as usize).cloned().unwrap_or_else(|| self.absent_argument(key.place))
            }
            (_, Shape::Str(name)) => self.member(object, name, key.place),
            _ => {
                self.consume(std::slice::from_ref(object));
                object.derived(key.place).tainted(key.derived(key.place).taint)
            }
        })
    }

    pub fn member(&mut self, object: &Abstract<'a>, name: &'a str, place: Place) -> Abstract<'a> {
        match &object.shape {
            Shape::Input(parent) => self.read_field(*parent, name, place),
            Shape::Object(members) => {
                members.get(name).map_or(Abstract::unknown(Taint::NONE, place), |it| self.state.narrow(it))
            }
            Shape::Module(scope) => self.exported(*scope, name, place),
            Shape::Library("process" | "Deno") if name == "pid" => Abstract::unknown(Taint::PROCESS_ID, place),
            Shape::Library(owner) => self.library_member(owner, name, place),
            Shape::Absent | Shape::Null => *object,
            _ => self.unknown_member(object, name, place),
        }
    }

    pub fn length_of(&mut self, value: &Abstract<'a>, place: Place) -> Abstract<'a> {
        value.map(|value| match &value.shape {
            Shape::Arguments(items) => {
                if self.process.arguments.as_ref().is_some_and(|passed| passed.is_empty()) {
                    self.facts.absent_arguments.push(place);
                }
                Abstract::of(Shape::Int(items.len() as i64), place)
            }
            _ => value.derived(place),
        })
    }
}
