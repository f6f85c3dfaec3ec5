//! Operators and casts.

use super::{lower_text, nothing};
use crate::script::domain::{Abstract, Shape, taint_of};
use crate::script::facts::Question;
use crate::script::interpreter::machine::Machine;
use crate::script::source::Place;

fn is_text(value: &Abstract) -> bool {
    value.alternatives().any(|(it, _)| matches!(it.shape, Shape::Str(_) | Shape::Text(_) | Shape::Json(_)))
}

fn is_list(value: &Abstract) -> bool {
    value.alternatives().any(|(it, _)| matches!(it.shape, Shape::List(_)))
}

impl<'a> Machine<'a, '_> {
    /// `operator` is without its dash, its `c` or `i`, and its `not`.
    pub(super) fn operate(
        &mut self,
        left: &Abstract<'a>,
        operator: &str,
        right: &Abstract<'a>,
        place: Place,
    ) -> Abstract<'a> {
        let derived = Abstract::unknown(left.taint | right.taint, place).derived(place);
        match operator {
            "eq" => self.is_equal(left, right, place),
            "in" => self.is_item(left, right, place),
            "contains" => self.is_item(right, left, place),
            "match" | "like" => {
                if operator == "match" {
                    self.define(self.frame.scope, "$matches", derived);
                }
                self.search(&[*left, *right], place)
            }
            "is" => Abstract::answer(Question::Exists, left.taint, place),
            "as" => *left,
            "+" if is_list(left) => self.list_with(left, right, place),
            "+" if let Shape::Object(object) = left.shape => {
                let mut merged = object.to_builder(self.arena);
                merged.merge(right);
                merged.finish(place)
            }
            "+" if is_text(left) || is_text(right) => Abstract::concat(self.arena, [*left, *right], place),
            "f" => self.fill_format(left, std::slice::from_ref(right), place),
            "join" => self.join_items(left, place),
            _ => {
                self.consume(&[*left, *right]);
                derived
            }
        }
    }

    /// Case does not count.
    pub(super) fn is_equal(&mut self, left: &Abstract<'a>, right: &Abstract<'a>, place: Place) -> Abstract<'a> {
        self.note_comparison(left, std::slice::from_ref(right));
        left.map(|left| match (left.shape, right.shape) {
            (Shape::Str(a), Shape::Str(b)) if a.eq_ignore_ascii_case(b) => left.equals(left, place),
            _ => left.equals(right, place),
        })
    }

    pub(super) fn is_item(&mut self, item: &Abstract<'a>, list: &Abstract<'a>, place: Place) -> Abstract<'a> {
        let is_same = |other: &Abstract| item.as_str().is_some() && lower_text(item) == lower_text(other);
        match list.shape {
            Shape::List(items) | Shape::Arguments(items) if items.iter().any(is_same) => {
                Abstract::new(Shape::Bool(true), item.taint, place)
            }
            _ => self.contains(list, item, place),
        }
    }

    /// One item stands for all, or each optional item would double the alternatives.
    pub(super) fn list_with(&self, list: &Abstract<'a>, item: &Abstract<'a>, place: Place) -> Abstract<'a> {
        let home = list.alternatives().next().map_or(place, |(first, _)| first.place);
        Abstract::list(self.arena.alloc([Abstract::unknown(list.taint | item.taint, place)]), home)
    }

    pub(super) fn join_items(&mut self, items: &Abstract<'a>, place: Place) -> Abstract<'a> {
        items.map(|items| match items.shape {
            Shape::Arguments([]) => self.absent_argument(place),
            Shape::List(_) | Shape::Arguments(_) => Abstract::unknown(items.taint, place),
            _ => *items,
        })
    }

    /// The words of the format are what is known of the result.
    pub(super) fn fill_format(&self, format: &Abstract<'a>, arguments: &[Abstract<'a>], place: Place) -> Abstract<'a> {
        Abstract::concat(self.arena, [*format, Abstract::unknown(taint_of(arguments), place)], place)
    }

    /// `@(value)`
    pub(super) fn as_array(&self, value: &Abstract<'a>, place: Place) -> Abstract<'a> {
        value.map(|value| match value.shape {
            Shape::Absent => Abstract::list(&[], place).tainted(value.taint),
            Shape::Str(_) | Shape::Text(_) | Shape::Int(_) | Shape::Object(_) => {
                Abstract::list(self.arena.alloc([*value]), place)
            }
            _ => *value,
        })
    }

    pub(super) fn cast(&mut self, kind: &str, value: &Abstract<'a>, place: Place) -> Abstract<'a> {
        match (kind, value.shape) {
            ("void", _) => nothing(),
            ("bool" | "boolean", _) => value.truthy(),
            // The place of a list says of which type it is.
            (_, Shape::List(items)) => Abstract::list(items, place),
            ("string", Shape::Object(_)) => value.derived(place),
            _ => *value,
        }
    }
}
