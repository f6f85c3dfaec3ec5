//! The small language on the abstract machine: expressions and statements.

mod calls;
mod exceptions;
mod members;
mod modules;

pub use calls::Call;

use super::flow::JumpKind;
use super::fork::Ladder;
use super::machine::Machine;
use crate::arena::Arena;
use crate::script::domain::{Abstract, Closure, Object, ObjectBuilder, Shape, taint_of};
use crate::script::facts::{Question, Taint};
use crate::script::ir::{Branch, Expr, ExprKind, Operator};
use crate::script::source::{HOLE, Place};

impl<'a> Machine<'a, '_> {
    pub fn eval(&mut self, expr: &Expr<'a>) -> Abstract<'a> {
        let place = self.place(&expr.span);
        self.step(place, |machine| machine.eval_kind(&expr.kind, place))
    }

    pub fn eval_all(&mut self, exprs: &[Expr<'a>]) -> &'a [Abstract<'a>] {
        self.arena.alloc_slice(exprs.iter().map(|expr| self.eval(expr)))
    }

    fn eval_kind(&mut self, kind: &ExprKind<'a>, place: Place) -> Abstract<'a> {
        match kind {
            ExprKind::Absent => Abstract::of(Shape::Absent, place),
            ExprKind::Null => Abstract::of(Shape::Null, place),
            ExprKind::Bool(truth) => Abstract::of(Shape::Bool(*truth), place),
            ExprKind::Int(number) => Abstract::of(Shape::Int(*number), place),
            ExprKind::Str(text) | ExprKind::Name(text)
                if let Some(taint) = self.frame.hole_taint
                    && text.contains(HOLE) =>
            {
                Abstract::unknown(taint, place)
            }
            ExprKind::Str(text) => Abstract::of(Shape::Str(text), place),
            ExprKind::Template(parts) => Abstract::concat(self.arena, self.eval_all(parts).iter().copied(), place),
            ExprKind::List(items) => Abstract::list(self.eval_all(items), place),
            ExprKind::Object(entries) => self.eval_object(entries, place),
            ExprKind::Function(function) => {
                let closure = Closure { function, frame: self.frame };
                Abstract::of(Shape::Function(self.arena.alloc(closure)), place)
            }
            ExprKind::Derived(operands) => Abstract::unknown(taint_of(self.eval_all(operands)), place).derived(place),
            ExprKind::Name(name) => {
                self.variable(name, self.frame.scope).unwrap_or_else(|| self.library_value(name, place))
            }
            ExprKind::Attribute(object, name, span) => {
                let (object, place) = (self.eval(object), self.place(span));
                self.attribute(&object, name, place)
            }
            ExprKind::Index(object, key) => {
                let (object, key) = (self.eval(object), self.eval(key));
                self.index(&object, &key)
            }
            ExprKind::Call { callee, arguments, keywords } => self.eval_call(callee, arguments, keywords, place),
            ExprKind::Not(operand) => self.eval(operand).not(),
            ExprKind::Binary(left, operator, right) => self.eval_binary(left, *operator, right, place),
            ExprKind::If { branches, otherwise } => self.eval_if(branches, otherwise),
            ExprKind::Block(statements) => {
                let mut value = Abstract::default();
                for statement in *statements {
                    value = self.eval(statement);
                }
                value
            }
            ExprKind::Assign { target, value, declares } => {
                let value = self.eval(value);
                self.assign(target, value, *declares);
                value
            }
            ExprKind::Loop { item, over, body } => self.eval_loop(*item, over, body),
            ExprKind::Switch(body) => self.catching(JumpKind::Break, |machine| machine.eval(body)),
            ExprKind::Break => self.jump(JumpKind::Break, Abstract::default()),
            ExprKind::Return(value) => {
                let value = self.eval(value);
                self.jump(JumpKind::Return, value)
            }
            ExprKind::Throw { class, message } => {
                let message = self.eval(message);
                self.throw(class, message, Abstract::status(1), place)
            }
            ExprKind::Try { body, handlers } => self.eval_try(body, handlers),
            ExprKind::Finally { body, cleanup } => self.eval_finally(body, cleanup),
            ExprKind::Aside(code) => {
                self.play_fallback(|machine| match machine.eval(code) {
                    function @ Abstract { shape: Shape::Function(_), .. } => {
                        machine.call(&function, &mut Call::with(&[], place))
                    }
                    other => other,
                });
                Abstract::default()
            }
            ExprKind::Import(name) => self.import(name, place),
            ExprKind::ImportFrom { module, name } => self.import_from(module, name, place),
            ExprKind::Unfollowed(reason) => self.give_up(*reason, place),
        }
    }

    fn eval_if(&mut self, branches: &[Branch<'a>], otherwise: &Expr<'a>) -> Abstract<'a> {
        let mut ladder = Ladder::default();
        for branch in branches {
            let test = self.eval(&branch.test);
            self.branch(&mut ladder, &test, |machine| machine.eval(&branch.body));
            if ladder.is_decided() {
                break;
            }
        }
        self.otherwise(ladder, |machine| machine.eval(otherwise))
    }

    fn eval_object(&mut self, entries: &[(Option<Expr<'a>>, Expr<'a>)], place: Place) -> Abstract<'a> {
        let mut object = ObjectBuilder::new(self.arena);
        for (key, expr) in entries {
            let (key, mut value) = (key.as_ref().map(|key| self.eval(key)), self.eval(expr));
            // An empty object with a name of its own is there to be filled through that name.
            if let (ExprKind::Name(_), Shape::Object(Object { members: [], .. }), Some(_)) =
                (&expr.kind, value.shape, key)
            {
                value.shape = Shape::Object(&Object { members: &[], is_open: true });
            }
            match key.map(|key| (key.shape, key.place)) {
                Some((Shape::Str(key), place)) => {
                    self.note_key(key);
                    object.set(key, place, value);
                }
                Some(_) => object.is_open = true,
                None => object.merge(&value),
            }
        }
        object.finish(place)
    }

    fn eval_binary(&mut self, left: &Expr<'a>, operator: Operator, right: &Expr<'a>, place: Place) -> Abstract<'a> {
        let left = self.eval(left);
        let combine: fn(&mut Self, &Abstract<'a>, &Abstract<'a>, Place) -> Abstract<'a> = match operator {
            Operator::Or => return self.or_else(&left, |machine| machine.eval(right)),
            Operator::And => return self.and_then(&left, |machine| machine.eval(right)),
            Operator::Add => |machine, left, right, place| add(machine.arena, left, right, place),
            Operator::Equal => Self::compare,
            Operator::Greater => |_, left, right, place| left.exceeds(right, place),
            Operator::In => |machine, item, container, place| machine.contains(container, item, place),
            Operator::Format => |machine, format, arguments, place| match (&format.shape, &arguments.shape) {
                (Shape::Str(_), Shape::List(arguments)) => machine.format(format, arguments, place),
                (Shape::Str(_), _) => machine.format(format, std::slice::from_ref(arguments), place),
                _ => format.derived(place),
            },
        };
        let right = self.eval(right);
        combine(self, &left, &right, place)
    }

    pub fn contains(&mut self, container: &Abstract<'a>, item: &Abstract<'a>, place: Place) -> Abstract<'a> {
        let candidates = match container.shape {
            Shape::List(items) => items,
            Shape::Object(object) if !object.is_open && item.taint.has(Taint::INPUT) => {
                self.arena.alloc_slice(object.members.iter().map(|it| Abstract::string(it.key, Taint::NONE, it.place)))
            }
            _ => &[],
        };
        let item = &self.compared(item, candidates);
        match &container.shape {
            Shape::Arguments(arguments) if item.as_str().is_some() => item.is_among(arguments, place),
            // Only a list that is written out can be relied on for the event's name.
            Shape::List(items) if item.taint.is_only(Taint::INPUT) && !items.is_empty() => item.is_among(items, place),
            Shape::Object(_) if !candidates.is_empty() && self.is_event_name(item) => item.is_among(candidates, place),
            Shape::Library("os.environ" | "process.env") if let Some(name) = item.as_str() => {
                let value = self.environment_variable(&name, item.place);
                Abstract::answer(Question::Found, value.taint, place)
            }
            Shape::Input(_) if self.has_fields(container) && item.as_str().is_some_and(|key| is_identifier(&key)) => {
                self.consume(std::slice::from_ref(container));
                Abstract::answer(Question::Exists, container.taint, place)
            }
            _ => self.search(&[*container, *item], place),
        }
    }

    fn eval_loop(&mut self, target: Option<&Expr<'a>>, over: &Expr<'a>, body: &Expr<'a>) -> Abstract<'a> {
        let place = self.place(&over.span);
        let over = self.eval(over);
        let items = match &over.shape {
            // A list of checks is worth playing one by one.
            Shape::List(items) if items.iter().any(has_code) => *items,
            _ => self.arena.alloc([self.item_of(&over, place)]),
        };
        let condition = match over.shape {
            Shape::Choice(_) if target.is_some() => over,
            Shape::Arguments([]) => over,
            _ => Abstract::either(),
        };
        for item in items {
            self.repeat(&condition, |machine| {
                if let Some(target) = target {
                    machine.assign(target, *item, true);
                }
                machine.eval(body);
            });
        }
        Abstract::default()
    }

    pub fn item_of(&mut self, collection: &Abstract<'a>, place: Place) -> Abstract<'a> {
        if collection.is_stdin() {
            return self.drain_stdin(place);
        }
        self.consume(std::slice::from_ref(collection));
        self.note_transcript_loop(collection);
        let mut lists = collection
            .alternatives()
            .filter_map(|it| if let Shape::List(items) = it.0.shape { Some(items) } else { None });
        let path = lists.next().filter(|_| lists.next().is_none()).and_then(|items| self.one_of_paths(items));
        path.unwrap_or(Abstract::unknown(collection.taint, place))
    }

    pub fn assign(&mut self, target: &Expr<'a>, value: Abstract<'a>, declares: bool) {
        let place = self.place(&target.span);
        match &target.kind {
            ExprKind::Name(name) => {
                let existing = if declares { None } else { self.scope_of(name, self.frame.scope) };
                self.define(existing.unwrap_or(self.frame.scope), name, value);
            }
            ExprKind::List(targets) => {
                for (index, target) in targets.iter().enumerate() {
                    let item = self.index(&value, &Abstract::of(Shape::Int(index as i64), self.place(&target.span)));
                    self.assign(target, item, declares);
                }
            }
            ExprKind::Object(entries) => {
                for (key, target) in *entries {
                    let key = key.as_ref().map(|key| self.eval(key)).unwrap_or_default();
                    let member = self.index(&value, &key);
                    self.assign(target, member, declares);
                }
            }
            ExprKind::Binary(target, Operator::Or, default) => {
                let value = self.or_else(&value, |machine| machine.eval(default));
                self.assign(target, value, declares);
            }
            ExprKind::Attribute(object, name, span) => {
                self.assign_member(object, &Abstract::of(Shape::Str(name), self.place(span)), value, place);
            }
            ExprKind::Index(object, key) => {
                let key = self.eval(key);
                self.assign_member(object, &key, value, place);
            }
            _ => {}
        }
    }

    pub fn assign_member(&mut self, object: &Expr<'a>, key: &Abstract<'a>, value: Abstract<'a>, place: Place) {
        let old = self.eval(object);
        if let Shape::Str(key) = key.shape {
            self.note_key(key);
        }
        if let (Shape::Library(owner), Shape::Str(key)) = (&old.shape, &key.shape) {
            return self.set_library_value(owner, key, value, place);
        }
        let new = old.map(|old| match (&old.shape, &key.shape) {
            (Shape::Object(object), _) => {
                let mut object = object.to_builder(self.arena);
                match &key.shape {
                    Shape::Str(name) => object.set(name, key.place, value),
                    _ => object.set_unknown_members(value.taint),
                }
                object.finish(old.place)
            }
            // The script may now find fields in the event that it has put there itself.
            (Shape::Input(None), _) => Abstract::unknown(old.taint.without(Taint::WHOLE), old.place),
            (Shape::Input(_), _) => *old,
            _ => Abstract::unknown(old.taint | value.taint, old.place),
        });
        self.update(object, new);
    }

    /// Stores a changed object or list where it came from.
    pub fn update(&mut self, holder: &Expr<'a>, value: Abstract<'a>) {
        if matches!(holder.kind, ExprKind::Name(_) | ExprKind::Attribute(..) | ExprKind::Index(..)) {
            self.assign(holder, value, false);
        }
    }
}

/// Whether it is a function, or an object with one.
fn has_code(value: &Abstract) -> bool {
    let is_function = |value: &Abstract| matches!(value.shape, Shape::Function(_));
    is_function(value)
        || matches!(value.shape, Shape::Object(object) if object.members.iter().any(|it| is_function(&it.value)))
}

fn is_identifier(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn add<'a>(arena: &'a Arena, left: &Abstract<'a>, right: &Abstract<'a>, place: Place) -> Abstract<'a> {
    let is_text = |value: &Abstract| {
        value.alternatives().any(|it| matches!(it.0.shape, Shape::Str(_) | Shape::Text(_) | Shape::Json(_)))
    };
    match &left.shape {
        Shape::Object(object) => {
            let mut merged = object.to_builder(arena);
            merged.merge(right);
            merged.finish(place)
        }
        // A command line that is put together.
        Shape::List(start @ [_, ..]) => {
            let unknown = Abstract::unknown(right.taint, place);
            let end = if let Shape::List(end) = right.shape { end } else { std::slice::from_ref(&unknown) };
            Abstract::list(arena.collect(start.iter().chain(end).copied()), place)
        }
        Shape::Unknown if let Shape::List(end @ [_, ..]) = right.shape => {
            Abstract::list(arena.collect(std::iter::once(left).chain(end).copied()), place)
        }
        _ if is_text(left) || is_text(right) => Abstract::concat(arena, [*left, *right], place),
        _ => Abstract::unknown(left.taint | right.taint, place),
    }
}
