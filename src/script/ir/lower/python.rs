//! Python.

use ruff_python_ast as py;
use ruff_python_ast::helpers::any_over_expr;
use ruff_python_ast::{CmpOp, Stmt};
use ruff_text_size::Ranged;

use super::{Nested, Program, Unparsed};
use crate::arena::Arena;
use crate::script::facts::GapReason;
use crate::script::ir::build::Builder;
use crate::script::ir::{Branch, Expr, ExprKind, Function, Handler, Operator};
use crate::text::Span;

pub fn lower<'a>(code: &str, arena: &'a Arena) -> Program<'a> {
    match ruff_python_parser::parse_module(code) {
        Ok(module) => {
            Ok(Lowering { arena, ir: Builder(arena), depth: 0, outer_names: Vec::new() }.block(module.suite()))
        }
        Err(error) => {
            let message = arena.alloc_str(&error.error.to_string());
            Err(Unparsed::Invalid { message, span: error.location.into() })
        }
    }
}

struct Lowering<'a> {
    arena: &'a Arena,
    ir: Builder<'a>,
    depth: usize,
    /// The names that the current function has declared `global` or `nonlocal`.
    outer_names: Vec<&'a str>,
}

fn span(node: &impl Ranged) -> Span {
    node.range().into()
}

fn last_name(expr: &py::Expr) -> &str {
    match expr {
        py::Expr::Name(name) => &name.id,
        py::Expr::Attribute(attribute) => &attribute.attr,
        py::Expr::Call(call) if !call.func.is_call_expr() => last_name(&call.func),
        _ => "",
    }
}

impl<'a> Nested<'a> for Lowering<'a> {
    fn depth(&mut self) -> &mut usize {
        &mut self.depth
    }
}

impl<'a> Lowering<'a> {
    fn block(&mut self, body: &[Stmt]) -> Expr<'a> {
        ExprKind::Block(self.arena.alloc_slice(body.iter().map(|it| self.nested(span(it), |this| this.statement(it)))))
            .at(0..0)
    }

    fn statement(&mut self, statement: &Stmt) -> ExprKind<'a> {
        let at = span(statement);
        match statement {
            Stmt::Expr(it) => self.expr(&it.value).kind,
            Stmt::Assign(it) => {
                let value = self.expr(&it.value);
                it.targets.iter().fold(value, |value, target| self.assign(target, value).at(at.clone())).kind
            }
            Stmt::AnnAssign(it) => {
                let value = it.value.as_ref().map_or(ExprKind::Derived(&[]).at(at), |value| self.expr(value));
                self.assign(&it.target, value)
            }
            Stmt::AugAssign(it) => {
                let value = self.operation(&it.target, it.op, &it.value).at(at);
                self.assign(&it.target, value)
            }
            Stmt::FunctionDef(it) => {
                let definition =
                    self.ir.declare(self.ir.name(&it.name, at.clone()), self.function(it, false).at(at.clone()));
                self.ir.block([definition.at(at), self.decorators(&it.decorator_list, Some(&it.name))])
            }
            Stmt::ClassDef(it) => {
                let definition = self.ir.declare(self.ir.name(&it.name, at.clone()), self.class(it).at(at.clone()));
                self.ir.block([definition.at(at), self.decorators(&it.decorator_list, Some(&it.name))])
            }
            Stmt::Return(it) => self.ir.returned(self.optional(it.value.as_deref(), at)).kind,
            Stmt::If(it) => self.if_statement(it),
            Stmt::For(it) => {
                let repeated =
                    self.ir.repetition(Some(self.expr(&it.target)), self.expr(&it.iter), self.block(&it.body));
                self.ir.block([repeated.at(at), self.block(&it.orelse)])
            }
            Stmt::While(it) => {
                let repeated = self.ir.repetition(None, self.expr(&it.test), self.block(&it.body));
                self.ir.block([repeated.at(at), self.block(&it.orelse)])
            }
            Stmt::With(it) => self.with(it),
            Stmt::Match(it) => {
                let subject = self.ir.declare(self.ir.name(SUBJECT, at.clone()), self.expr(&it.subject)).at(at);
                self.ir.block([subject, self.cases(&it.cases)])
            }
            Stmt::Raise(it) => self.raise(it.exc.as_deref()),
            Stmt::Assert(it) => {
                let message = self.optional(it.msg.as_deref(), at.clone());
                let failure = self.ir.throw("AssertionError", message).at(at);
                self.ir.condition(self.expr(&it.test), Expr::default(), failure)
            }
            Stmt::Try(it) => self.try_statement(it),
            Stmt::Import(it) => {
                ExprKind::Block(self.arena.alloc_slice(it.names.iter().map(|alias| self.import(alias))))
            }
            Stmt::ImportFrom(it) => {
                ExprKind::Block(self.arena.alloc_slice(it.names.iter().map(|alias| self.import_from(it, alias))))
            }
            Stmt::Global(py::StmtGlobal { names, .. }) | Stmt::Nonlocal(py::StmtNonlocal { names, .. }) => {
                self.outer_names.extend(names.iter().map(|name| self.arena.alloc_str(name)));
                ExprKind::Absent
            }
            Stmt::Break(_) | Stmt::Continue(_) => ExprKind::Break,
            Stmt::Delete(it) => {
                let members = it.targets.iter().filter(|target| target.is_subscript_expr());
                let remove = |target| self.assign(target, ExprKind::Absent.at(at.clone())).at(at.clone());
                let removals: Vec<_> = members.map(remove).collect();
                ExprKind::Block(self.arena.alloc_slice(removals))
            }
            Stmt::Pass(_) | Stmt::TypeAlias(_) | Stmt::IpyEscapeCommand(_) => ExprKind::Absent,
        }
    }

    fn assign(&mut self, target: &py::Expr, value: Expr<'a>) -> ExprKind<'a> {
        let target = self.expr(target);
        let declares = !matches!(&target.kind, ExprKind::Name(name) if self.outer_names.contains(name));
        self.ir.assign(target, value, declares)
    }

    fn if_statement(&mut self, statement: &py::StmtIf) -> ExprKind<'a> {
        let mut branches = vec![Branch { test: self.expr(&statement.test), body: self.block(&statement.body) }];
        let mut otherwise = Expr::default();
        for clause in &statement.elif_else_clauses {
            match &clause.test {
                Some(test) => branches.push(Branch { test: self.expr(test), body: self.block(&clause.body) }),
                None => otherwise = self.block(&clause.body),
            }
        }
        self.ir.branches(branches, otherwise)
    }

    fn cases(&mut self, cases: &[py::MatchCase]) -> Expr<'a> {
        let mut branches = Vec::new();
        for case in cases {
            let subject = self.ir.name(SUBJECT, span(case));
            let mut test = match &case.pattern {
                py::Pattern::MatchValue(it) => self.ir.binary(subject, Operator::Equal, self.expr(&it.value)),
                py::Pattern::MatchOr(it) if it.patterns.iter().all(py::Pattern::is_match_value) => {
                    let values = self.all(it.patterns.iter().filter_map(|it| Some(&*it.as_match_value()?.value)));
                    self.ir.binary(subject, Operator::In, ExprKind::List(values).at(span(it)))
                }
                py::Pattern::MatchAs(it) if it.pattern.is_none() => ExprKind::Bool(true),
                _ => self.ir.method(subject, "match", &[]),
            };
            if let Some(guard) = &case.guard {
                test = self.ir.binary(test.at(span(case)), Operator::And, self.expr(guard));
            }
            branches.push(Branch { test: test.at(span(&case.pattern)), body: self.block(&case.body) });
        }
        self.ir.branches(branches, Expr::default()).at(0..0)
    }

    fn with(&mut self, with: &py::StmtWith) -> ExprKind<'a> {
        let mut steps = self.arena.vec(with.items.len() + 1);
        for item in &with.items {
            let value = self.expr(&item.context_expr);
            steps.push(match &item.optional_vars {
                Some(target) => self.assign(target, value).at(span(item)),
                None => value,
            });
        }
        steps.push(self.block(&with.body));
        ExprKind::Block(steps.into_bump_slice())
    }

    fn raise(&mut self, exception: Option<&py::Expr>) -> ExprKind<'a> {
        let class = exception.map_or("", last_name);
        let argument = exception.and_then(|it| it.as_call_expr()?.arguments.args.first());
        let message = self.optional(argument, 0..0);
        match class {
            "SystemExit" => self.ir.call(self.ir.name("sys.exit", 0..0), self.arena.alloc([message])),
            _ => {
                let arguments = exception.and_then(py::Expr::as_call_expr).map(|call| &call.arguments);
                let others = arguments
                    .into_iter()
                    .flat_map(|it| it.args.iter().skip(1).chain(it.keywords.iter().map(|it| &it.value)));
                let message = self.ir.block([ExprKind::Derived(self.all(others)).at(0..0), message]);
                self.ir.throw(class, message.at(argument.map_or(0..0, span)))
            }
        }
    }

    fn try_statement(&mut self, statement: &py::StmtTry) -> ExprKind<'a> {
        let body = self.ir.block([self.block(&statement.body), self.block(&statement.orelse)]).at(span(statement));
        let mut handlers = self.arena.vec(statement.handlers.len());
        let mut lets_exit_pass = !statement.orelse.is_empty();
        for py::ExceptHandler::ExceptHandler(handler) in &statement.handlers {
            let class = |it| self.arena.alloc_str(last_name(it));
            let classes = match handler.type_.as_deref() {
                Some(py::Expr::Tuple(tuple)) => self.arena.collect(tuple.elts.iter().map(class)),
                other => self.arena.collect(other.map(class)),
            };
            lets_exit_pass |= classes.contains(&"SystemExit") || handler.body.iter().any(Stmt::is_raise_stmt);
            handlers.push(Handler {
                catches_exit: !lets_exit_pass && classes.iter().all(|class| *class == "BaseException"),
                classes,
                variable: handler.name.as_ref().map(|name| self.arena.alloc_str(name)),
                body: self.block(&handler.body),
            });
        }
        let attempt = ExprKind::Try { body: self.arena.alloc(body), handlers: handlers.into_bump_slice() };
        self.ir.finally(attempt.at(span(statement)), self.block(&statement.finalbody))
    }

    /// Calls each decorator with what has the name `decorated`, for its effects.
    fn decorators(&mut self, decorators: &[py::Decorator], decorated: Option<&str>) -> Expr<'a> {
        let mut calls = Vec::new();
        for decorator in decorators.iter().filter(|it| !PLAIN_DECORATORS.contains(&last_name(&it.expression))) {
            let at = span(decorator);
            let argument = decorated.map(|name| self.ir.name(name, at.clone())).unwrap_or_default();
            let call = self.ir.call(self.expr(&decorator.expression), self.arena.alloc([argument]));
            calls.push(self.ir.aside(call.at(at)));
        }
        ExprKind::Block(self.arena.alloc_slice(calls)).at(0..0)
    }

    fn parameters(&mut self, parameters: &py::Parameters) -> &'a [(Expr<'a>, Option<Expr<'a>>)] {
        let (ir, mut lowered) = (self.ir, self.arena.vec(parameters.len()));
        let mut lower =
            |it: &py::ParameterWithDefault| (self.ir.name(it.name(), span(it)), it.default().map(|it| self.expr(it)));
        lowered.extend(parameters.posonlyargs.iter().chain(&parameters.args).map(&mut lower));
        // `*rest` is taken for the first of the arguments that it collects.
        lowered.extend(parameters.vararg.iter().map(|it| (ir.name(it.name(), span(&**it)), None)));
        lowered.extend(parameters.kwonlyargs.iter().map(lower));
        lowered.into_bump_slice()
    }

    fn function(&mut self, definition: &py::StmtFunctionDef, is_in_class: bool) -> ExprKind<'a> {
        let is_decorated =
            |with: &str| definition.decorator_list.iter().any(|it| last_name(&it.expression).contains(with));
        let (receiver, parameters) = match self.parameters(&definition.parameters) {
            [(Expr { kind: ExprKind::Name(name), .. }, _), rest @ ..]
                if is_in_class && !is_decorated("staticmethod") =>
            {
                (Some(*name), rest)
            }
            all => (None, all),
        };
        let outer_names = std::mem::take(&mut self.outer_names);
        let body = self.block(&definition.body);
        self.outer_names = outer_names;
        let function = self.ir.function(Function { receiver, parameters, body, is_cached: is_decorated("cache") });
        // Defaults are computed where the function is defined, whether or not it is ever called.
        let defaults = definition.parameters.iter_non_variadic_params().filter_map(|it| it.default());
        match self.all(defaults.filter(|default| any_over_expr(default, &py::Expr::is_call_expr))) {
            [] => function,
            defaults => {
                let at = span(definition);
                self.ir.block([self.ir.aside(ExprKind::Derived(defaults).at(at.clone())), function.at(at)])
            }
        }
    }

    fn class(&mut self, class: &py::StmtClassDef) -> ExprKind<'a> {
        let mut entries: Vec<_> = class.bases().iter().map(|base| (None, self.expr(base))).collect();
        let is_accessor = |it: &py::Decorator| {
            matches!(last_name(&it.expression), "property" | "cached_property" | "setter" | "deleter")
        };
        let mut steps = Vec::new();
        for statement in &class.body {
            let (name, value) = match statement {
                Stmt::FunctionDef(it) if it.decorator_list.iter().any(is_accessor) => {
                    let at = span(statement);
                    entries.push((Some(self.ir.implicit_key(at.clone())), self.function(it, true).at(at)));
                    (it.name.as_str(), ExprKind::Derived(&[]))
                }
                Stmt::FunctionDef(it) => {
                    steps.push(self.decorators(&it.decorator_list, None));
                    (it.name.as_str(), self.function(it, true))
                }
                Stmt::Assign(it) => (it.targets.first().map_or("", last_name), self.expr(&it.value).kind),
                Stmt::AnnAssign(it) => (last_name(&it.target), self.optional(it.value.as_deref(), 0..0).kind),
                Stmt::Expr(it) if it.value.is_string_literal_expr() => continue,
                other => {
                    steps.push(self.ir.aside(self.block(std::slice::from_ref(other))));
                    continue;
                }
            };
            entries.push((Some(self.ir.string(name, span(statement))), value.at(span(statement))));
        }
        steps.push(ExprKind::Object(self.arena.alloc_slice(entries)).at(span(class)));
        ExprKind::Block(self.arena.alloc_slice(steps))
    }

    fn optional(&mut self, expr: Option<&py::Expr>, at: Span) -> Expr<'a> {
        expr.map_or(ExprKind::Null.at(at), |expr| self.expr(expr))
    }

    fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e py::Expr>) -> &'a [Expr<'a>] {
        self.arena.collect(exprs.into_iter().map(|expr| self.expr(expr)))
    }

    fn expr(&mut self, expr: &py::Expr) -> Expr<'a> {
        self.nested(span(expr), |this| this.expr_kind(expr))
    }

    fn expr_kind(&mut self, expr: &py::Expr) -> ExprKind<'a> {
        use py::Expr::*;
        match expr {
            Name(it) => ExprKind::Name(self.arena.alloc_str(it.id.as_str())),
            StringLiteral(it) => ExprKind::Str(self.arena.alloc_str(it.value.to_str())),
            NumberLiteral(it) if let Some(number) = it.value.as_int().and_then(py::Int::as_i64) => {
                ExprKind::Int(number)
            }
            BooleanLiteral(it) => ExprKind::Bool(it.value),
            NoneLiteral(_) => ExprKind::Null,
            FString(it) => self.template(&it.value),
            List(it) if it.ctx.is_load() && it.elts.len() > 1 && it.elts.iter().any(py::Expr::is_starred_expr) => {
                let item = |item: &py::Expr| match item {
                    Starred(spread) => (self.expr(&spread.value), true),
                    _ => (self.expr(item), false),
                };
                let items = it.elts.iter().map(item).collect();
                self.ir.spread_list(items)
            }
            List(py::ExprList { elts, .. }) | Tuple(py::ExprTuple { elts, .. }) | Set(py::ExprSet { elts, .. }) => {
                ExprKind::List(self.all(elts))
            }
            Dict(it) => ExprKind::Object(self.arena.alloc_slice(
                it.items.iter().map(|it| (it.key.as_ref().map(|key| self.expr(key)), self.expr(&it.value))),
            )),
            Attribute(it) => ExprKind::Attribute(
                self.arena.alloc(self.expr(&it.value)),
                self.arena.alloc_str(&it.attr),
                span(&it.attr),
            ),
            Subscript(it) => match &*it.slice {
                Slice(slice) => {
                    let bounds = self.all(slice.lower.iter().chain(&slice.upper).map(|bound| &**bound));
                    self.ir.method(self.expr(&it.value), if slice.lower.is_some() { "slice" } else { "prefix" }, bounds)
                }
                key => self.ir.index(self.expr(&it.value), self.expr(key)),
            },
            Call(it) => {
                let arena = self.arena;
                let keyword = |it: &py::Keyword| it.arg.as_ref().map_or("**", |name| arena.alloc_str(name));
                ExprKind::Call {
                    callee: arena.alloc(self.expr(&it.func)),
                    arguments: self.arguments(&it.arguments.args),
                    keywords: arena
                        .alloc_slice(it.arguments.keywords.iter().map(|it| (keyword(it), self.expr(&it.value)))),
                }
            }
            BoolOp(it) => {
                let operands = it.values.iter().map(|operand| self.expr(operand)).collect();
                self.ir.chain(operands, if it.op.is_and() { Operator::And } else { Operator::Or }).kind
            }
            BinOp(it) if it.op.is_add() => self.sum(expr),
            BinOp(it) => self.operation(&it.left, it.op, &it.right),
            UnaryOp(it) => match (it.op, self.expr(&it.operand)) {
                (py::UnaryOp::Not, operand) => self.ir.negation(operand),
                (py::UnaryOp::USub, Expr { kind: ExprKind::Int(number), .. }) => ExprKind::Int(-number),
                (_, operand) => self.ir.derived([operand]),
            },
            Compare(it) if let ([operator], [right]) = (&*it.ops, &*it.comparators) => {
                self.comparison(&it.left, *operator, right)
            }
            Compare(it) => ExprKind::Derived(self.all(std::iter::once(&*it.left).chain(&it.comparators))),
            If(it) => self.ir.condition(self.expr(&it.test), self.expr(&it.body), self.expr(&it.orelse)),
            Named(it) => self.ir.declare(self.expr(&it.target), self.expr(&it.value)),
            Lambda(it) => {
                let parameters = it.parameters.as_ref().map(|it| self.parameters(it)).unwrap_or_default();
                self.ir.function(Function {
                    parameters,
                    body: self.ir.returned(self.expr(&it.body)),
                    ..Function::default()
                })
            }
            ListComp(py::ExprListComp { elt: item, generators, .. })
            | SetComp(py::ExprSetComp { elt: item, generators, .. })
            | Generator(py::ExprGenerator { elt: item, generators, .. })
            | DictComp(py::ExprDictComp { value: item, generators, .. }) => self.comprehension(item, generators).kind,
            Await(it) => self.expr(&it.value).kind,
            Starred(py::ExprStarred { value, .. }) | YieldFrom(py::ExprYieldFrom { value, .. }) => {
                self.ir.derived([self.expr(value)])
            }
            // A generator gives something that is made of what it yields.
            Yield(it) => {
                let yielded = ExprKind::List(self.all(it.value.as_deref())).at(span(it));
                self.ir.condition(ExprKind::Derived(&[]).at(span(it)), self.ir.returned(yielded), Expr::default())
            }
            _ => ExprKind::Derived(&[]),
        }
    }

    /// A final `*rest` may fill the next parameter too, such as the mode of `open`.
    fn arguments(&mut self, arguments: &[py::Expr]) -> &'a [Expr<'a>] {
        let mut lowered = self.arena.vec(arguments.len());
        lowered.extend(arguments.iter().map(|argument| self.expr(argument)));
        if let Some(py::Expr::Starred(rest)) = arguments.last() {
            lowered.push(ExprKind::Derived(&[]).at(span(rest)));
        }
        lowered.into_bump_slice()
    }

    fn template(&mut self, template: &py::FStringValue) -> ExprKind<'a> {
        let mut parts = self.arena.vec(4);
        for part in template {
            match part {
                py::FStringPart::Literal(it) => parts.push(self.ir.string(&it.value, span(it))),
                py::FStringPart::FString(it) => parts.extend(it.elements.iter().map(|element| match element {
                    py::InterpolatedStringElement::Literal(it) => self.ir.string(&it.value, span(it)),
                    py::InterpolatedStringElement::Interpolation(it) => self.expr(&it.expression),
                })),
            }
        }
        ExprKind::Template(parts.into_bump_slice())
    }

    /// `a + b + c`, which the parser nests to the left.
    fn sum(&mut self, mut expr: &py::Expr) -> ExprKind<'a> {
        let mut operands = Vec::new();
        while let Some(sum) = expr.as_bin_op_expr().filter(|it| it.op.is_add()) {
            operands.push(self.expr(&sum.right));
            expr = &sum.left;
        }
        operands.push(self.expr(expr));
        operands.reverse();
        self.ir.chain(operands, Operator::Add).kind
    }

    fn operation(&mut self, left: &py::Expr, operator: py::Operator, right: &py::Expr) -> ExprKind<'a> {
        let (left, right) = (self.expr(left), self.expr(right));
        match operator {
            py::Operator::Add => self.ir.binary(left, Operator::Add, right),
            // It joins paths more often than it divides.
            py::Operator::Div => self.ir.method(left, "__truediv__", self.arena.alloc([right])),
            py::Operator::Mod => self.ir.binary(left, Operator::Format, right),
            _ => self.ir.derived([left, right]),
        }
    }

    fn comparison(&mut self, left: &py::Expr, operator: CmpOp, right: &py::Expr) -> ExprKind<'a> {
        let written = match operator {
            CmpOp::Is => "==",
            CmpOp::IsNot => "!=",
            other => other.as_str(),
        };
        self.ir.comparison(self.expr(left), written, self.expr(right))
    }

    fn comprehension(&mut self, item: &py::Expr, generators: &[py::Comprehension]) -> Expr<'a> {
        let Some((generator, rest)) = generators.split_first() else { return self.expr(item) };
        self.nested(span(generator), |this| {
            let mut results = this.arena.vec(generator.ifs.len() + 1);
            results.extend(generator.ifs.iter().map(|test| this.expr(test)));
            results.push(this.comprehension(item, rest));
            let step = this
                .ir
                .lambda(this.expr(&generator.target), ExprKind::Derived(results.into_bump_slice()).at(span(item)));
            this.ir.call(
                this.ir.name("map", span(generator)),
                this.arena.alloc([this.expr(&generator.iter), step.at(span(item))]),
            )
        })
    }

    fn import(&self, alias: &py::Alias) -> Expr<'a> {
        let package = alias.name.split('.').next().unwrap_or_default();
        let (variable, module) = alias.asname.as_ref().map_or((package, package), |name| (name, &alias.name));
        let module = ExprKind::Import(self.arena.alloc_str(module)).at(span(alias));
        self.ir.declare(self.ir.name(variable, span(alias)), module).at(span(alias))
    }

    fn import_from(&self, statement: &py::StmtImportFrom, alias: &py::Alias) -> Expr<'a> {
        if alias.name.as_str() == "*" {
            return ExprKind::Unfollowed(GapReason::Unsupported).at(span(alias));
        }
        let module = self.arena.concat((0..statement.level).map(|_| ".").chain(statement.module.as_deref()));
        let value = ExprKind::ImportFrom { module, name: self.arena.alloc_str(&alias.name) }.at(span(alias));
        self.ir.declare(self.ir.name(alias.asname.as_ref().unwrap_or(&alias.name), span(alias)), value).at(span(alias))
    }
}

/// They neither call the function nor add effects to it.
const PLAIN_DECORATORS: [&str; 11] = [
    "staticmethod",
    "classmethod",
    "abstractmethod",
    "dataclass",
    "cache",
    "lru_cache",
    "wraps",
    "overload",
    "override",
    "contextmanager",
    "unique",
];

/// Holds the subject of a `match`.
const SUBJECT: &str = "match subject";
