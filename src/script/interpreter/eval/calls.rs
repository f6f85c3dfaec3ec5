//! Calling the script's own functions and classes.

use smallvec::SmallVec;

use crate::script::domain::{Abstract, Closure, Frame, Object, Shape, taint_of};
use crate::script::facts::{GapReason, Taint};
use crate::script::interpreter::flow::JumpKind;
use crate::script::interpreter::machine::Machine;
use crate::script::ir::{Expr, ExprKind, Function};
use crate::script::source::Place;

/// A name that stands for more functions than this is only known at run time.
const MAX_CALLEES: usize = 8;

/// What is passed in a call. A function that changes a list or an object leaves the new one here.
#[derive(Default)]
pub struct Call<'a> {
    pub receiver: Abstract<'a>,
    pub arguments: &'a [Abstract<'a>],
    pub keywords: &'a [(&'a str, Abstract<'a>)],
    pub place: Place,
}

impl<'a> Call<'a> {
    pub fn with(arguments: &'a [Abstract<'a>], place: Place) -> Self {
        Self { arguments, place, ..Self::default() }
    }

    pub fn argument(&self, index: usize) -> Abstract<'a> {
        self.arguments.get(index).cloned().unwrap_or_else(|| Abstract::of(Shape::Absent, self.place))
    }

    /// A keyword argument, or a member of an object of options.
    pub fn option(&self, name: &str) -> Option<&Abstract<'a>> {
        let keyword = self.keywords.iter().find(|keyword| keyword.0 == name).map(|keyword| &keyword.1);
        keyword.or_else(|| {
            let spread = self.keywords.iter().filter(|keyword| keyword.0 == "**").map(|keyword| &keyword.1);
            self.arguments
                .iter()
                .chain(spread)
                .find_map(|it| if let Shape::Object(it) = &it.shape { it.get(name) } else { None })
        })
    }

    pub fn taint(&self) -> Taint {
        self.keywords.iter().fold(self.receiver.taint | taint_of(self.arguments), |all, keyword| all | keyword.1.taint)
    }

    /// Some result of what was passed.
    pub fn derived(&self) -> Abstract<'a> {
        Abstract::unknown(self.taint(), self.place).derived(self.place)
    }
}

impl<'a> Machine<'a, '_> {
    pub fn eval_call(
        &mut self,
        callee: &Expr<'a>,
        arguments: &[Expr<'a>],
        keywords: &[(&'a str, Expr<'a>)],
        place: Place,
    ) -> Abstract<'a> {
        let (holder, method) = match &callee.kind {
            ExprKind::Attribute(object, name, _) => (&**object, Some(name)),
            _ => (callee, None),
        };
        let held = self.eval(holder);
        let passed = self.eval_all(arguments);
        let keywords = self.arena.alloc_slice(keywords.iter().map(|(name, value)| (*name, self.eval(value))));
        let mut call = Call { receiver: Abstract::default(), arguments: passed, keywords, place };
        if !self.state.is_live {
            return Abstract::default();
        }
        let result = match method {
            Some(name) => {
                call.receiver = held;
                self.call_method(name, &mut call)
            }
            None => self.call(&held, &mut call),
        };
        let result = self.note_call(method.copied(), &call, result);
        let mut copy_back = |expr, old: &Abstract<'a>, new: &Abstract<'a>| {
            if self.state.is_live && !new.is_same(old) {
                self.update(expr, *new);
            }
        };
        if !std::ptr::eq(passed, call.arguments) {
            for ((expr, old), new) in arguments.iter().zip(passed).zip(call.arguments) {
                copy_back(expr, old, new);
            }
        }
        if method.is_some() {
            copy_back(holder, &held, &call.receiver);
        }
        result
    }

    pub fn call(&mut self, callee: &Abstract<'a>, call: &mut Call<'a>) -> Abstract<'a> {
        let is_callable = |value: &&Abstract| {
            matches!(value.shape, Shape::Function(_) | Shape::Library(_) | Shape::Object(_) | Shape::Module(_))
        };
        let mut callable = SmallVec::<[Abstract; 2]>::new();
        for value in callee.alternatives().map(|(value, _)| value).filter(is_callable) {
            if callable.len() == MAX_CALLEES {
                self.record_gap(GapReason::DynamicCode, None, call.place);
            } else if !callable.iter().any(|earlier| earlier.is_same(value)) {
                callable.push(*value);
            }
        }
        if callable.len() > 1 {
            return self.with_one_of(&callable, |machine, callee| machine.call(callee, call));
        }
        match callable.first().map(|value| &value.shape) {
            Some(Shape::Function(closure)) => self.call_closure(closure, call),
            Some(Shape::Library(name)) => self.call_library_and_note(name, call),
            Some(Shape::Object(class)) => {
                let instance = self.instantiate(class, call);
                self.play_implicit_methods(class, instance, call.place);
                instance
            }
            Some(&Shape::Module(scope)) if let Some(main) = self.variable("exports", scope) => {
                self.step(call.place, |it| it.call(&main, call))
            }
            _ => self.call_unknown(call),
        }
    }

    /// Calls code that was not found, and that may read, write or exit.
    pub fn call_unknown(&mut self, call: &mut Call<'a>) -> Abstract<'a> {
        let result = self.call_harmless(call);
        result.tainted(self.give_up(GapReason::UnknownCall, call.place).taint)
    }

    /// Calls code that does nothing but compute, and perhaps call the functions that it is given.
    pub fn call_harmless(&mut self, call: &mut Call<'a>) -> Abstract<'a> {
        if call.arguments.iter().chain([&call.receiver]).any(Abstract::is_stdin) {
            return self.peek_stdin(call.place);
        }
        self.consume(call.arguments);
        let mut result = call.derived();
        for callback in call.arguments.iter().filter(|argument| matches!(argument.shape, Shape::Function(_))) {
            let path = if let Shape::List(items) = call.receiver.shape { self.one_of_paths(items) } else { None };
            let item = path.unwrap_or(Abstract::unknown(call.taint(), call.place));
            self.perhaps(|machine| {
                result.taint |=
                    machine.call(callback, &mut Call::with(machine.arena.alloc([item; 2]), call.place)).taint
            });
        }
        result.derived(call.place)
    }

    fn call_closure(&mut self, closure: &Closure<'a>, call: &mut Call<'a>) -> Abstract<'a> {
        let (function, drained) = (closure.function, self.state.drained);
        let result = self.unless_recursive(function, |machine| {
            let (scope, jumps) = (machine.open_scope(Some(closure.frame.scope)), machine.jumps.len());
            let frame = Frame { scope, is_in_function: true, ..closure.frame };
            let result = machine.in_frame(frame, |machine| {
                machine.bind_parameters(function, call);
                let result = machine.catching(JumpKind::Return, |machine| {
                    machine.eval(&function.body);
                    Abstract::of(Shape::Null, call.place)
                });
                machine.collect_changes(function, call);
                result
            });
            machine.close_scope(scope, jumps);
            result
        });
        if function.is_cached {
            self.state.drained = drained;
        }
        result
    }

    fn bind_parameters(&mut self, function: &Function<'a>, call: &Call<'a>) {
        if let Some(name) = function.receiver {
            self.define(self.frame.scope, name, call.receiver);
        }
        for (index, (target, default)) in function.parameters.iter().enumerate() {
            let is_named =
                |keyword: &&(&str, Abstract)| matches!(&target.kind, ExprKind::Name(name) if *name == keyword.0);
            let passed = call.arguments.get(index).or_else(|| Some(&call.keywords.iter().find(is_named)?.1));
            let value = match (passed, default) {
                (Some(value), _) => *value,
                (None, Some(default)) => self.eval(default),
                (None, None) => call.derived(),
            };
            self.assign(target, value, true);
        }
    }

    /// Values are copied, not shared, so a change to a list or object that was passed in is copied back.
    fn collect_changes(&mut self, function: &Function<'a>, call: &mut Call<'a>) {
        let names =
            function.parameters.iter().map(|it| if let ExprKind::Name(name) = &it.0.kind { Some(*name) } else { None });
        let (arguments, receiver) = (self.arena.alloc_copy(call.arguments), (function.receiver, &mut call.receiver));
        for (name, passed) in names.zip(&mut *arguments).chain([receiver]) {
            let is_same_container = |new: &Abstract| {
                new.alternatives()
                    .all(|(new, _)| new.is_container() && passed.alternatives().any(|old| old.0.place == new.place))
            };
            if let Some(new) = name.and_then(|name| self.variable(name, self.frame.scope)).filter(is_same_container) {
                *passed = new;
            }
        }
        call.arguments = arguments;
    }

    /// Plays the methods that run without being called by name, as for `with`, a property or a conversion.
    fn play_implicit_methods(&mut self, class: &Object<'a>, receiver: Abstract<'a>, place: Place) {
        for member in class.members.iter().filter(|member| matches!(member.value.shape, Shape::Function(_))) {
            let is_special = member.key.starts_with("__") && member.key.ends_with("__") && member.key != "__init__";
            if is_special || matches!(member.key, "toString" | "toJSON" | "valueOf") {
                let mut call = Call { receiver, ..Call::with(&[], place) };
                self.play_fallback(|machine| machine.step(place, |machine| machine.call(&member.value, &mut call)));
            }
        }
    }

    /// A class is an object of its methods and defaults, and an instance starts as a copy of it.
    fn instantiate(&mut self, class: &Object<'a>, call: &mut Call<'a>) -> Abstract<'a> {
        let mut instance = Object { is_open: true, ..*class }.to_builder(self.arena);
        if let Some(constructor) = class.get("__init__").or(class.get("constructor")) {
            call.receiver = instance.finish(call.place);
            self.step(call.place, |machine| machine.call(constructor, call));
            return std::mem::take(&mut call.receiver);
        }
        let fields = class.members.iter().filter(|member| !matches!(member.value.shape, Shape::Function(_)));
        let positional = fields.map(|member| &member.key).zip(call.arguments);
        for (key, value) in positional.chain(call.keywords.iter().map(|(key, value)| (key, value))) {
            instance.set(key, value.place, *value);
        }
        instance.finish(call.place)
    }
}

impl<'a> Abstract<'a> {
    fn is_container(&self) -> bool {
        matches!(self.shape, Shape::List(_) | Shape::Object(_))
    }
}
