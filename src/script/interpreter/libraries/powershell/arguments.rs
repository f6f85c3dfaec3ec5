//! Matching a command's words with its parameters.

use super::nothing;
use super::scripts::{Given, Scope};
use crate::script::domain::{Abstract, Shape, taint_of};
use crate::script::facts::Taint;
use crate::script::interpreter::machine::Machine;
use crate::script::ir::{Expr, ExprKind, Function};
use crate::script::source::Place;

/// The parameters of the cmdlets here that take no value.
const SWITCHES: &[&str] = &[
    "allmatches",
    "append",
    "asarray",
    "ashashtable",
    "casesensitive",
    "compress",
    "confirm",
    "debug",
    "descending",
    "directory",
    "enumsasstrings",
    "force",
    "leaf",
    "noenumerate",
    "nonewline",
    "nonewwindow",
    "notmatch",
    "parent",
    "passthru",
    "quiet",
    "raw",
    "recurse",
    "resolve",
    "simplematch",
    "unique",
    "usebasicparsing",
    "verbose",
    "wait",
];
/// A script's parameter with one of these in its name is meant to get the event.
const EVENT_WORDS: &[&str] = &["command", "filepath", "input", "json", "payload", "prompt", "tool"];

/// A command's words, sorted.
#[derive(Default)]
pub struct Arguments<'a> {
    /// Each with its name in lower case, which may be cut short.
    named: Vec<(String, Abstract<'a>)>,
    pub positional: Vec<Abstract<'a>>,
    /// Whether something was splatted that is not known.
    pub is_open: bool,
}

impl<'a> Arguments<'a> {
    pub fn of_cmdlet(words: &[Abstract<'a>]) -> Self {
        Self::split(words, |name| Some(SWITCHES.contains(&name)))
    }

    /// `is_switch` gives `None` for a parameter that the command does not have.
    fn split(words: &[Abstract<'a>], is_switch: impl Fn(&str) -> Option<bool>) -> Self {
        let (mut arguments, mut words) = (Self::default(), words.iter().peekable());
        while let Some(word) = words.next() {
            let written = parameter_of(word).unwrap_or_default().to_lowercase();
            let name = written.trim_matches(['-', ':']);
            match is_switch(name).filter(|_| !name.is_empty()) {
                Some(is_switch) => {
                    let takes_value = !is_switch || written.ends_with(':');
                    let value = words.next_if(|next| takes_value && parameter_of(next).is_none());
                    arguments
                        .named
                        .push((name.into(), value.copied().unwrap_or(Abstract::of(Shape::Bool(true), word.place))));
                }
                None if matches!(word.shape, Shape::Library("@")) => arguments.is_open = true,
                None => arguments.positional.push(as_text(word)),
            }
        }
        arguments
    }

    pub fn named(&self, parameter: &str) -> Option<Abstract<'a>> {
        let whole = self.named.iter().find(|(name, _)| name == parameter);
        whole.or_else(|| self.named.iter().find(|(name, _)| parameter.starts_with(name))).map(|(_, value)| *value)
    }

    /// The value for one of `parameters`, or else the first that has no name.
    pub fn main(&self, parameters: &[&str]) -> Option<Abstract<'a>> {
        parameters.iter().find_map(|parameter| self.named(parameter)).or(self.positional.first().copied())
    }

    pub fn path(&self) -> Abstract<'a> {
        self.main(&["path", "literalpath", "filepath"]).unwrap_or_default()
    }

    pub fn has(&self, switch: &str) -> bool {
        self.named(switch).is_some_and(|value| !value.is_certainly(false))
    }
}

impl Given<'_> {
    pub fn taint(&self) -> Taint {
        taint_of(self.words) | self.input.unwrap_or_default().taint
    }
}

fn parameter_of<'a>(word: &Abstract<'a>) -> Option<&'a str> {
    if let Shape::Library(name) = word.shape { Some(name).filter(|name| name.starts_with('-')) } else { None }
}

/// A word as a program gets it.
pub fn as_text<'a>(word: &Abstract<'a>) -> Abstract<'a> {
    parameter_of(word).map_or(*word, |text| Abstract::string(text, Taint::NONE, word.place))
}

/// A word of the command line as a script gets it.
pub fn as_parameter<'a>(word: &Abstract<'a>) -> Abstract<'a> {
    match word.shape {
        Shape::Str(text) if text.strip_prefix('-').is_some_and(|name| name.starts_with(char::is_alphabetic)) => {
            // `-Name:value` in one word.
            Abstract::of(Shape::Library(if text.contains(':') { "@" } else { text }), word.place)
        }
        _ => *word,
    }
}

fn name_of<'a>(target: &Expr<'a>) -> &'a str {
    if let ExprKind::Name(name) = target.kind { name.trim_start_matches('$') } else { "" }
}

fn is_switch(default: Option<&Expr>) -> bool {
    default.is_some_and(|default| matches!(default.kind, ExprKind::Name("[switch]")))
}

impl<'a> Machine<'a, '_> {
    /// Puts the members or items of what is splatted in its place, where they are known.
    pub(super) fn splat(&self, words: &[Abstract<'a>]) -> &'a [Abstract<'a>] {
        let (mut all, mut words) = (self.arena.vec(words.len()), words.iter().peekable());
        while let Some(word) = words.next() {
            match (word.shape, words.peek().map(|next| next.shape)) {
                (Shape::Library("@"), Some(Shape::Object(object))) if !object.is_open => {
                    for member in object.members {
                        let name = self.arena.concat(["-", member.key, ":"]);
                        all.extend([Abstract::of(Shape::Library(name), member.place), member.value]);
                    }
                }
                (Shape::Library("@"), Some(Shape::List(items) | Shape::Arguments(items))) => {
                    all.extend_from_slice(items)
                }
                _ => {
                    all.push(*word);
                    continue;
                }
            }
            words.next();
        }
        all.into_bump_slice()
    }

    /// Defines the parameters and `$args`. Gives the places of a script's parameters that got nothing.
    pub(super) fn bind_arguments(&mut self, function: &Function<'a>, scope: Scope, given: Given<'a>) -> Vec<Place> {
        let find = |name: &str| {
            let mut parameters = function.parameters.iter();
            parameters
                .clone()
                .find(|it| name_of(&it.0) == name)
                .or(parameters.find(|it| name_of(&it.0).starts_with(name)))
        };
        let arguments = Arguments::split(given.words, |name| find(name).map(|it| is_switch(it.1.as_ref())));
        let (mut positional, mut unpassed) = (arguments.positional.iter().copied(), Vec::new());
        for (target, default) in function.parameters {
            let (name, place) = (name_of(target), self.place(&target.span));
            let is_its = |given: &&(String, Abstract)| find(&given.0).is_some_and(|it| name_of(&it.0) == name);
            let value = match (arguments.named.iter().find(is_its), default) {
                (Some((_, value)), _) => *value,
                _ if arguments.is_open => Abstract::unknown(given.taint(), place),
                _ if is_switch(default.as_ref()) => Abstract::of(Shape::Bool(false), place),
                _ if let Some(value) = positional.next() => value,
                (_, Some(default)) => self.eval(default),
                _ if self.frame.has_own_arguments => nothing(),
                _ if EVENT_WORDS.iter().any(|word| name.contains(word)) => self.absent_argument(place),
                _ => {
                    unpassed.push(place);
                    Abstract::new(Shape::Absent, Taint::ARGUMENT, place)
                }
            };
            self.assign(target, value, true);
        }
        let rest = self.arena.collect(positional);
        if scope == Scope::Own || !rest.is_empty() || self.variable("$args", self.frame.scope).is_none() {
            let shape = if self.frame.has_own_arguments { Shape::List(rest) } else { Shape::Arguments(rest) };
            self.define(self.frame.scope, "$args", Abstract::of(shape, given.place));
        }
        unpassed
    }
}
