//! Evaluating expressions and statements.

use super::{Closure, Expr, ExprKind, Handler, Operator};
use crate::arena::Arena;
use crate::script::cause::Question;
use crate::script::machine::{Draft, HOLE, Jump, JumpKind, Kind, Machine, Value, taint_of};
use crate::script::{Place, Taint};

impl<'a> Machine<'a, '_> {
    pub fn eval(&mut self, expr: &Expr<'a>) -> Value<'a> {
        self.step(|machine| machine.eval_kind(&expr.kind, machine.place(&expr.span)))
    }

    pub(super) fn eval_all(&mut self, exprs: &[Expr<'a>]) -> &'a [Value<'a>] {
        self.arena.alloc_slice(exprs.iter().map(|expr| self.eval(expr)))
    }

    fn eval_kind(&mut self, kind: &ExprKind<'a>, place: Place) -> Value<'a> {
        match kind {
            ExprKind::Absent => Value::of(Kind::Absent, place),
            ExprKind::Null => Value::of(Kind::Null, place),
            ExprKind::Bool(truth) => Value::of(Kind::Bool(*truth), place),
            ExprKind::Int(number) => Value::of(Kind::Int(*number), place),
            ExprKind::Str(text) | ExprKind::Name(text)
                if let Some(taint) = self.frame.hole_taint
                    && text.contains(HOLE) =>
            {
                Value::unknown(taint, place)
            }
            ExprKind::Str(text) => Value::of(Kind::Str(text), place),
            ExprKind::Template(parts) => Value::concat(self.arena, self.eval_all(parts).iter().copied(), place),
            ExprKind::List(items) => Value::list(self.eval_all(items), place),
            ExprKind::Object(entries) => self.eval_object(entries, place),
            ExprKind::Function(function) => {
                let closure = Closure { function, frame: self.frame };
                Value::of(Kind::Function(self.arena.alloc(closure)), place)
            }
            ExprKind::Derived(operands) => Value::unknown(taint_of(self.eval_all(operands)), place).derived(place),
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
            ExprKind::If(test, then, otherwise) => {
                let test = self.eval(test);
                self.fork(&test, |machine, answer| machine.eval(if answer { then } else { otherwise }))
            }
            ExprKind::Block(statements) => {
                statements.iter().fold(Value::default(), |_, statement| self.eval(statement))
            }
            ExprKind::Assign { target, value, declares } => {
                let value = self.eval(value);
                self.assign(target, value, *declares);
                value
            }
            ExprKind::Loop { item, over, body } => self.eval_loop(*item, over, body),
            ExprKind::Switch(body) => self.catching(JumpKind::Break, |machine| machine.eval(body)),
            ExprKind::Break => self.jump(JumpKind::Break, Value::default()),
            ExprKind::Return(value) => {
                let value = self.eval(value);
                self.jump(JumpKind::Return, value)
            }
            ExprKind::Throw { class, message } => {
                let message = self.eval(message);
                self.throw(class, message, Value::status(1), place)
            }
            ExprKind::Try { body, handlers } => self.eval_try(body, handlers),
            ExprKind::Import(name) => self.import(name, place),
        }
    }

    fn eval_object(&mut self, entries: &[(Option<Expr<'a>>, Expr<'a>)], place: Place) -> Value<'a> {
        let mut object = Draft::new(self.arena);
        for (key, value) in entries {
            let (key, value) = (key.as_ref().map(|key| self.eval(key)), self.eval(value));
            match key.map(|key| (key.kind, key.place)) {
                Some((Kind::Str(key), place)) => object.set(key, place, value),
                Some(_) => object.is_open = true,
                None => object.merge(&value),
            }
        }
        object.finish(place)
    }

    fn eval_binary(&mut self, left: &Expr<'a>, operator: Operator, right: &Expr<'a>, place: Place) -> Value<'a> {
        let left = self.eval(left);
        let combine: fn(&mut Self, &Value<'a>, &Value<'a>, Place) -> Value<'a> = match operator {
            Operator::Or => return self.or_else(&left, |machine| machine.eval(right)),
            Operator::And => return self.and_then(&left, |machine| machine.eval(right)),
            Operator::Add => |machine, left, right, place| add(machine.arena, left, right, place),
            Operator::Equal => |_, left, right, place| left.equals(right, place),
            Operator::Greater => |_, left, right, place| left.exceeds(right, place),
            Operator::In => |machine, item, container, place| machine.contains(container, item, place),
            Operator::Format => |machine, format, arguments, place| match (&format.kind, &arguments.kind) {
                (Kind::Str(_), Kind::List(arguments)) => machine.format(format, arguments, place),
                (Kind::Str(_), _) => machine.format(format, std::slice::from_ref(arguments), place),
                _ => format.derived(place),
            },
        };
        let right = self.eval(right);
        combine(self, &left, &right, place)
    }

    pub(super) fn contains(&mut self, container: &Value<'a>, item: &Value<'a>, place: Place) -> Value<'a> {
        match &container.kind {
            Kind::Arguments(arguments) if item.as_str().is_some() => item.is_among(arguments, place),
            // Only a list that is written out can be relied on for the event's name.
            Kind::List(items) if item.taint == Taint::INPUT && !items.is_empty() => item.is_among(items, place),
            Kind::Input(_) if self.has_fields(container) && item.as_str().is_some_and(|key| is_identifier(&key)) => {
                self.consume(std::slice::from_ref(container));
                Value::answer(Question::Exists, container.taint, place)
            }
            _ => self.search(&[*container, *item], place),
        }
    }

    fn eval_loop(&mut self, target: Option<&Expr<'a>>, over: &Expr<'a>, body: &Expr<'a>) -> Value<'a> {
        let place = self.place(&over.span);
        let over = self.eval(over);
        let items = match &over.kind {
            // A list of checks is worth playing one by one.
            Kind::List(items) if items.iter().any(|item| matches!(item.kind, Kind::Function(_))) => *items,
            _ => self.arena.alloc([self.item_of(&over, place)]),
        };
        let condition = match over.kind {
            Kind::Choice(_) if target.is_some() => over,
            Kind::Arguments([]) => over,
            _ => Value::either(),
        };
        for item in items {
            self.repeat(&condition, |machine| {
                target.inspect(|target| machine.assign(target, *item, true));
                machine.eval(body);
            });
        }
        Value::default()
    }

    pub(super) fn item_of(&mut self, collection: &Value<'a>, place: Place) -> Value<'a> {
        if collection.is_stdin() {
            return self.drain_stdin(place);
        }
        self.consume(std::slice::from_ref(collection));
        Value::unknown(collection.taint, place)
    }

    pub(super) fn assign(&mut self, target: &Expr<'a>, value: Value<'a>, declares: bool) {
        let place = self.place(&target.span);
        match &target.kind {
            ExprKind::Name(name) => {
                let existing = if declares { None } else { self.scope_of(name, self.frame.scope) };
                self.define(existing.unwrap_or(self.frame.scope), name, value);
            }
            ExprKind::List(targets) => {
                for (index, target) in targets.iter().enumerate() {
                    let item = self.index(&value, &Value::of(Kind::Int(index as i64), self.place(&target.span)));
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
                self.assign_member(object, &Value::of(Kind::Str(name), self.place(span)), value, place);
            }
            ExprKind::Index(object, key) => {
                let key = self.eval(key);
                self.assign_member(object, &key, value, place);
            }
            _ => {}
        }
    }

    pub(super) fn assign_member(&mut self, object: &Expr<'a>, key: &Value<'a>, value: Value<'a>, place: Place) {
        let old = self.eval(object);
        if let (Kind::Library(owner), Kind::Str(key)) = (&old.kind, &key.kind) {
            return self.set_library_value(owner, key, value, place);
        }
        let new = old.map(|old| match (&old.kind, &key.kind) {
            (Kind::Object(object), _) => {
                let mut object = object.draft(self.arena);
                match &key.kind {
                    Kind::Str(name) => object.set(name, key.place, value),
                    _ => object.is_open = true,
                }
                object.finish(old.place)
            }
            // The script may now find fields in the event that it has put there itself.
            (Kind::Input(None), _) => Value::unknown(old.taint.without(Taint::WHOLE), old.place),
            (Kind::Input(_), _) => *old,
            _ => Value::unknown(old.taint | value.taint, old.place),
        });
        self.update(object, new);
    }

    /// Stores a changed object or list where it came from.
    pub(super) fn update(&mut self, holder: &Expr<'a>, value: Value<'a>) {
        if matches!(holder.kind, ExprKind::Name(_) | ExprKind::Attribute(..) | ExprKind::Index(..)) {
            self.assign(holder, value, false);
        }
    }

    /// `status` is that of the process if nothing catches the exception.
    pub(super) fn throw(&mut self, class: &'a str, message: Value<'a>, status: Value<'a>, place: Place) -> Value<'a> {
        let exception =
            Value::list(self.arena.alloc([Value::string(class, Taint::NONE, place), message, status]), place);
        self.jump(JumpKind::Throw, exception)
    }

    fn eval_try(&mut self, body: &Expr<'a>, handlers: &[Handler<'a>]) -> Value<'a> {
        let (before, jumps) = (self.state.clone(), self.jumps.len());
        let value = self.eval(body);
        let mut paths = vec![(std::mem::take(&mut self.state), value)];
        let mut thrown = self.take_jumps(JumpKind::Throw, jumps);
        if handlers.iter().any(|handler| handler.catches_exit) {
            thrown.extend(self.take_jumps(JumpKind::Exit, jumps));
        }
        for handler in handlers {
            let mut caught: Vec<_> = thrown.extract_if(.., |(_, exception)| handler.takes(exception)).collect();
            if !caught.is_empty() {
                let exception = self.join(&mut caught, before.cause);
                let causes = exception.alternatives().map(|(_, side)| self.cause_on(side));
                self.state.cause = causes.max_by_key(|cause| cause.reason).unwrap_or_default();
                let message = self.index(&exception, &Value::status(1));
                self.run_handler_of(handler, message);
                paths.push((std::mem::take(&mut self.state), Value::default()));
            }
            self.state = before.clone();
            // The script's own exceptions come only from its own `raise`.
            let is_own = |class: &&str| {
                self.variable(class, self.frame.scope).is_some_and(|it| matches!(it.kind, Kind::Object(_)))
            };
            if handler.classes.is_empty() || !handler.classes.iter().all(is_own) {
                self.assume_failure();
                let value = self.run_handler_of(handler, Value::default());
                paths.push((std::mem::take(&mut self.state), value));
            }
        }
        self.jumps.extend(thrown.into_iter().map(|(state, value)| Jump { kind: JumpKind::Throw, state, value }));
        self.join(&mut paths, before.cause)
    }

    fn run_handler_of(&mut self, handler: &Handler<'a>, exception: Value<'a>) -> Value<'a> {
        handler.variable.iter().for_each(|name| self.define(self.frame.scope, name, exception));
        self.eval(&handler.body)
    }
}

impl Handler<'_> {
    fn takes(&self, exception: &Value) -> bool {
        let class = if let Kind::List(parts) = &exception.kind { parts[0].as_str() } else { None };
        let is_named = |name: &&str| matches!(*name, "Exception" | "BaseException") || class.as_deref() == Some(name);
        class.as_ref().map_or(self.catches_exit, |_| self.classes.is_empty() || self.classes.iter().any(is_named))
    }
}

fn is_identifier(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn add<'a>(arena: &'a Arena, left: &Value<'a>, right: &Value<'a>, place: Place) -> Value<'a> {
    let is_text = |value: &Value| {
        value.alternatives().any(|it| matches!(it.0.kind, Kind::Str(_) | Kind::Text(_) | Kind::Json(_)))
    };
    match &left.kind {
        Kind::Object(object) => {
            let mut merged = object.draft(arena);
            merged.merge(right);
            merged.finish(place)
        }
        _ if is_text(left) || is_text(right) => Value::concat(arena, [*left, *right], place),
        _ => Value::unknown(left.taint | right.taint, place),
    }
}
