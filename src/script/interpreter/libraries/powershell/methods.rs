//! Properties and methods of values.

use super::scripts::{Given, Scope};
use super::{lower_text, nothing};
use crate::script::domain::{Abstract, Shape, taint_of};
use crate::script::facts::{GapReason, MisuseKind, Question, Taint};
use crate::script::interpreter::eval::Call;
use crate::script::interpreter::machine::Machine;
use crate::script::source::Place;

/// Methods of strings, dates, patterns and collections that change nothing. Many more start with `to` or `get`.
const COMPUTING: &[&str] = &[
    "clone",
    "compareto",
    "computehash",
    "item",
    "lastindexof",
    "match",
    "matches",
    "normalize",
    "padleft",
    "padright",
    "replace",
    "split",
    "substring",
    "subtract",
    "where",
];
const SILENT: &[&str] = &["close", "dispose", "flush"];

fn is_computing(method: &str) -> bool {
    // `GetResponse` and `GetRequestStream` are of a type whose making is a gap already.
    COMPUTING.contains(&method) || ["to", "get", "add", "trim"].iter().any(|start| method.starts_with(start))
}

impl<'a> Machine<'a, '_> {
    /// `object.name`, in which case does not count.
    pub(super) fn property(&mut self, object: &Abstract<'a>, name: &Abstract<'a>) -> Abstract<'a> {
        let (Shape::Str(written), place) = (name.shape, name.place) else { return self.index(object, name) };
        let lower = self.arena.alloc_str(&written.to_lowercase());
        object.map(|object| match (object.shape, lower) {
            (Shape::Object(members), _)
                if let Some(member) = members.members.iter().find(|it| it.key.eq_ignore_ascii_case(written)) =>
            {
                self.state.narrow(&member.value)
            }
            (Shape::Library(owner), _) => self.library_value(self.arena.concat([owner, ".", lower]), place),
            (_, "count" | "length") => self.length_of(object, place),
            (Shape::Input(_), "psobject" | "keys" | "values") => {
                self.consume(std::slice::from_ref(object));
                Abstract::unknown(object.taint.without(Taint::WHOLE | Taint::VERBATIM), place)
            }
            (Shape::Input(parent), _) => {
                // A value has the place of the call that made it.
                let made_by = self.facts.excerpt(object.place).to_ascii_lowercase();
                if parent.is_none() && made_by.ends_with(".readtoend()") && !made_by.contains("convertfrom-json") {
                    self.note_misuse(MisuseKind::EventNotParsed, place);
                }
                // A name that the event lacks keeps its spelling, for the finding. So does one in camel case.
                let is_lacking = parent.is_none() && self.event.is_some_and(|event| !event.has_input(lower));
                let is_camel_case = written.starts_with(char::is_lowercase) && !written.contains('_');
                self.read_field(parent, if is_lacking || is_camel_case { written } else { lower }, place)
            }
            // An error stands for its message, and a resolved path for its text.
            (Shape::Str(_) | Shape::Text(_), "exception" | "message" | "path" | "providerpath" | "fullname") => *object,
            (Shape::Absent | Shape::Null, _) => *object,
            (Shape::Object(_), _) => Abstract::unknown(object.taint & Taint::FILE, place),
            _ => self.unknown_member(object, lower, place),
        })
    }

    /// The arguments of `call` are the receiver, the name, and the method's own.
    pub(super) fn invoke_method(&mut self, call: &mut Call<'a>) -> Abstract<'a> {
        let (receiver, name, place) = (call.argument(0), lower_text(&call.argument(1)), call.place);
        let words = call.arguments.get(2..).unwrap_or_default();
        let library =
            |(value, _): (&Abstract<'a>, _)| if let Shape::Library(owner) = value.shape { Some(owner) } else { None };
        if let Some(owner) = receiver.alternatives().find_map(library)
            && let Some(result) = self.call_dotnet(owner, &name, words, place)
        {
            return result;
        }
        if let Some((changed, result)) = self.mutate(&receiver, &name, words, place) {
            let arguments = self.arena.alloc_copy(call.arguments);
            arguments[0] = changed;
            call.arguments = arguments;
            return result;
        }
        let (first, given) =
            (words.first().copied().unwrap_or_default(), Given { words, input: Some(receiver), place });
        match name.as_str() {
            "trim" | "trimend" | "trimstart" | "tostring" if words.is_empty() => receiver,
            "tolower" | "tolowerinvariant" | "toupper" | "toupperinvariant" => receiver
                .map(|text| if matches!(text.shape, Shape::Input(Some(_))) { *text } else { text.derived(place) }),
            "containskey" => {
                self.consume(&[receiver]);
                Abstract::answer(Question::Exists, receiver.taint | first.taint, place)
            }
            "contains" | "startswith" | "endswith" | "ismatch" | "equals" | "indexof" => {
                self.search(&[receiver, first], place)
            }
            "invoke" if let Shape::Function(block) = receiver.shape => {
                self.collect_output(|machine| machine.run_function(block, Scope::Own, Given { input: None, ..given }))
            }
            "foreach" => self.collect_output(|machine| {
                machine.for_each(&receiver, given);
            }),
            _ if SILENT.contains(&&*name) => nothing(),
            _ if is_computing(&name) && !matches!(receiver.shape, Shape::Library(_)) => self.compute(given),
            _ => self.call_unknown_method(given),
        }
    }

    pub(super) fn call_unknown_method(&mut self, given: Given<'a>) -> Abstract<'a> {
        self.record_gap(GapReason::UnknownCall, None, given.place);
        self.compute(given).tainted(Taint::OPAQUE)
    }

    /// Gives the changed collection, and the result. `None` for a method that changes none.
    fn mutate(
        &mut self,
        receiver: &Abstract<'a>,
        method: &str,
        words: &[Abstract<'a>],
        place: Place,
    ) -> Option<(Abstract<'a>, Abstract<'a>)> {
        let changed = match (method, words) {
            ("add", [key, value]) => receiver.map(|receiver| match (receiver.shape, key.shape) {
                (Shape::Object(object), Shape::Str(name)) => {
                    let mut object = object.to_builder(self.arena);
                    object.set(name, key.place, *value);
                    object.finish(receiver.place)
                }
                _ => Abstract::unknown(receiver.taint | value.taint, receiver.place),
            }),
            ("add" | "enqueue" | "push", [item]) => self.list_with(receiver, item, place),
            ("remove" | "insert", _) if !matches!(receiver.shape, Shape::Object(_) | Shape::List(_)) => {
                // A string's methods of these names give a new string.
                return Some((*receiver, receiver.derived(place)));
            }
            ("addrange" | "append" | "appendformat" | "appendline" | "clear" | "insert" | "remove", _) => {
                Abstract::unknown(receiver.taint | taint_of(words), receiver.place)
            }
            _ => return None,
        };
        // An `ArrayList` gives the index of what is added, and a `StringBuilder` gives itself.
        let is_array_list = self.facts.excerpt(changed.place).to_ascii_lowercase().contains("arraylist");
        let has_result = method == "add" && is_array_list || method.starts_with("append");
        Some((changed, if has_result { self.some_object(changed.taint, place) } else { nothing() }))
    }
}
