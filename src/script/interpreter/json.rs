//! Reading JSON of which some parts are only known at run time.

use super::io::Embedded;
use super::machine::Machine;
use crate::arena::Arena;
use crate::script::domain::{Abstract, ObjectBuilder, Shape};
use crate::script::facts::Taint;
use crate::script::source::{HOLE, Place};

/// Reads a text as one JSON object, in which a part that is only known at run time may be a value or be in a string.
pub fn parse_json<'a>(text: &Abstract<'a>, machine: &mut Machine<'a, '_>) -> Option<Abstract<'a>> {
    let embedded = machine.embed(text);
    let mut reader = Reader { embedded, arena: machine.arena, at: 0 };
    let value = reader.value(0)?;
    (reader.rest().is_empty() && matches!(value.shape, Shape::Object(_))).then_some(value)
}

struct Reader<'a> {
    embedded: Embedded<'a>,
    arena: &'a Arena,
    at: usize,
}

impl<'a> Reader<'a> {
    fn rest(&mut self) -> &'a str {
        let rest = self.embedded.text[self.at..].trim_start();
        self.at = self.embedded.text.len() - rest.len();
        rest
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token);
        self.at += if is_next { token.len() } else { 0 };
        is_next
    }

    fn place_from(&self, start: usize) -> Place {
        Place::new(self.embedded.source, &(start..self.at))
    }

    fn hole_at(&self, offset: usize) -> Option<&'a Abstract<'a>> {
        self.embedded.holes.iter().find(|hole| hole.0 == offset).map(|hole| &hole.1)
    }

    fn value(&mut self, depth: usize) -> Option<Abstract<'a>> {
        let (rest, start) = (self.rest(), self.at);
        let kind = match rest.chars().next().filter(|_| depth < 16)? {
            '"' => return self.string(),
            '{' => return Some(self.object(depth)?.finish(self.place_from(start))),
            '[' => {
                self.sequence("]", |reader| reader.value(depth + 1).map(drop))?;
                Shape::List(&[])
            }
            _ => {
                let length =
                    rest.find(|c: char| !c.is_ascii_alphanumeric() && !"_.+-".contains(c)).unwrap_or(rest.len());
                self.at += length;
                match &rest[..length] {
                    "null" => Shape::Null,
                    word @ ("true" | "false") => Shape::Bool(word == "true"),
                    word if word.contains(HOLE) => Shape::Unknown,
                    word => Shape::Int(word.parse::<f64>().ok()? as i64),
                }
            }
        };
        Some(Abstract::of(kind, self.place_from(start)))
    }

    fn sequence(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        self.at += 1;
        if self.eat(close) {
            return Some(());
        }
        loop {
            item(self)?;
            if !self.eat(",") {
                return self.eat(close).then_some(());
            }
        }
    }

    fn object(&mut self, depth: usize) -> Option<ObjectBuilder<'a>> {
        let mut object = ObjectBuilder::new(self.arena);
        self.sequence("}", |reader| {
            let key = reader.rest().starts_with('"').then(|| reader.string())??;
            let value = reader.eat(":").then(|| reader.value(depth + 1))??;
            match key.as_str() {
                Some(name) => object.set(reader.arena.alloc_cow(name), key.place, value),
                None => object.is_open = true,
            }
            Some(())
        })?;
        Some(object)
    }

    fn string(&mut self) -> Option<Abstract<'a>> {
        let (rest, start) = (&self.rest()[1..], self.at);
        let mut is_escaped = false;
        let length = rest.find(|c| {
            let is_end = c == '"' && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            is_end
        })?;
        self.at += length + 2;
        let (text, place) = (&rest[..length], self.place_from(start));
        let unknown =
            || Abstract::concat(self.arena, [Abstract::string(" ", Taint::NONE, place), Abstract::default()], place);
        Some(match self.hole_at(start + 1) {
            Some(hole) if text == HOLE => hole.map(|value| {
                value
                    .as_str()
                    .map_or_else(unknown, |text| Abstract::string(self.arena.alloc_cow(text), value.taint, value.place))
            }),
            _ if text.contains(HOLE) => unknown(),
            _ => Abstract::string(text, Taint::NONE, place),
        })
    }
}
