//! Python.

use std::sync::Arc;

use ruff_python_ast as py;
use ruff_python_ast::{CmpOp, Stmt};
use ruff_text_size::Ranged;

use super::Nested;
use crate::script::ir::{Expr, ExprKind, Function, Handler, Name, Operator};
use crate::shell::SyntaxError;
use crate::text::Span;

pub fn lower(code: &str) -> Result<Expr, SyntaxError> {
    match ruff_python_parser::parse_module(code) {
        Ok(module) => Ok(Lowering::default().block(module.suite())),
        Err(error) => {
            Err(SyntaxError { message: error.error.to_string(), span: error.location.into(), is_certain: true })
        }
    }
}

#[derive(Default)]
struct Lowering {
    depth: usize,
    /// The names that the current function has declared `global` or `nonlocal`.
    outer_names: Vec<Name>,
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

impl Nested for Lowering {
    fn depth(&mut self) -> &mut usize {
        &mut self.depth
    }
}

impl Lowering {
    fn block(&mut self, body: &[Stmt]) -> Expr {
        ExprKind::Block(body.iter().map(|it| self.nested(span(it), |this| this.statement(it))).collect()).at(0..0)
    }

    fn statement(&mut self, statement: &Stmt) -> ExprKind {
        let at = span(statement);
        match statement {
            Stmt::Expr(it) => self.expr(&it.value).kind,
            Stmt::Assign(it) => {
                let value = self.expr(&it.value);
                it.targets.iter().fold(value, |value, target| self.assign(target, value).at(at.clone())).kind
            }
            Stmt::AnnAssign(it) => {
                let value = it.value.as_ref().map_or(ExprKind::Derived(Vec::new()).at(at), |value| self.expr(value));
                self.assign(&it.target, value)
            }
            Stmt::AugAssign(it) => {
                let value = self.operation(&it.target, it.op, &it.value).at(at);
                self.assign(&it.target, value)
            }
            Stmt::FunctionDef(it) => {
                ExprKind::declare(Expr::name(&it.name, at.clone()), self.function(it, false).at(at))
            }
            Stmt::ClassDef(it) => ExprKind::declare(Expr::name(&it.name, at.clone()), self.class(it).at(at)),
            Stmt::Return(it) => self.optional(it.value.as_deref(), at).returned().kind,
            Stmt::If(it) => {
                let (test, then) = (self.expr(&it.test), self.block(&it.body));
                ExprKind::condition(test, then, self.otherwise(&it.elif_else_clauses))
            }
            Stmt::For(it) => {
                let (item, over) = (Some(self.expr(&it.target).into()), self.expr(&it.iter).into());
                let repeated = ExprKind::Loop { item, over, body: self.block(&it.body).into() };
                ExprKind::Block(vec![repeated.at(at), self.block(&it.orelse)])
            }
            Stmt::While(it) => {
                ExprKind::Loop { item: None, over: self.expr(&it.test).into(), body: self.block(&it.body).into() }
            }
            Stmt::With(it) => self.with(it),
            Stmt::Match(it) => {
                let subject = ExprKind::declare(Expr::name(SUBJECT, at.clone()), self.expr(&it.subject)).at(at);
                ExprKind::Block(vec![subject, self.cases(&it.cases)])
            }
            Stmt::Raise(it) => self.raise(it.exc.as_deref()),
            Stmt::Assert(it) => {
                let message = self.optional(it.msg.as_deref(), at.clone()).into();
                let failure = ExprKind::Throw { class: "AssertionError".into(), message }.at(at);
                ExprKind::condition(self.expr(&it.test), Expr::default(), failure)
            }
            Stmt::Try(it) => self.try_statement(it),
            Stmt::Import(it) => ExprKind::Block(it.names.iter().map(import).collect()),
            Stmt::ImportFrom(it) => ExprKind::Block(it.names.iter().map(|alias| import_from(it, alias)).collect()),
            Stmt::Global(py::StmtGlobal { names, .. }) | Stmt::Nonlocal(py::StmtNonlocal { names, .. }) => {
                self.outer_names.extend(names.iter().map(|name| name.as_str().into()));
                ExprKind::Absent
            }
            Stmt::Break(_) | Stmt::Continue(_) => ExprKind::Break,
            Stmt::Pass(_) | Stmt::Delete(_) | Stmt::TypeAlias(_) | Stmt::IpyEscapeCommand(_) => ExprKind::Absent,
        }
    }

    fn assign(&mut self, target: &py::Expr, value: Expr) -> ExprKind {
        let target = self.expr(target);
        let declares = !matches!(&target.kind, ExprKind::Name(name) if self.outer_names.contains(name));
        ExprKind::Assign { target: target.into(), value: value.into(), declares }
    }

    fn otherwise(&mut self, clauses: &[py::ElifElseClause]) -> Expr {
        let Some((clause, rest)) = clauses.split_first() else { return Expr::default() };
        self.nested(span(clause), |this| match &clause.test {
            Some(test) => ExprKind::condition(this.expr(test), this.block(&clause.body), this.otherwise(rest)),
            None => this.block(&clause.body).kind,
        })
    }

    fn cases(&mut self, cases: &[py::MatchCase]) -> Expr {
        let Some((case, rest)) = cases.split_first() else { return Expr::default() };
        self.nested(span(case), |this| {
            let subject = Expr::name(SUBJECT, span(case));
            let mut test = match &case.pattern {
                py::Pattern::MatchValue(it) => ExprKind::binary(subject, Operator::Equal, this.expr(&it.value)),
                py::Pattern::MatchAs(it) if it.pattern.is_none() => ExprKind::Bool(true),
                _ => ExprKind::method(subject, "match", Vec::new()),
            };
            if let Some(guard) = &case.guard {
                test = ExprKind::binary(test.at(span(case)), Operator::And, this.expr(guard));
            }
            ExprKind::condition(test.at(span(&case.pattern)), this.block(&case.body), this.cases(rest))
        })
    }

    fn with(&mut self, with: &py::StmtWith) -> ExprKind {
        let mut steps = Vec::new();
        for item in &with.items {
            let value = self.expr(&item.context_expr);
            steps.push(match &item.optional_vars {
                Some(target) => self.assign(target, value).at(span(item)),
                None => value,
            });
        }
        steps.push(self.block(&with.body));
        ExprKind::Block(steps)
    }

    fn raise(&mut self, exception: Option<&py::Expr>) -> ExprKind {
        let class = exception.map_or("", last_name);
        let argument = exception.and_then(|it| it.as_call_expr()?.arguments.args.first());
        let message = self.optional(argument, 0..0);
        match class {
            "SystemExit" => ExprKind::call(Expr::name("sys.exit", 0..0), vec![message]),
            _ => ExprKind::Throw { class: class.into(), message: message.into() },
        }
    }

    fn try_statement(&mut self, statement: &py::StmtTry) -> ExprKind {
        let body =
            ExprKind::Block(vec![self.block(&statement.body), self.block(&statement.orelse)]).at(span(statement));
        let mut handlers = Vec::new();
        let mut lets_exit_pass = !statement.orelse.is_empty();
        for py::ExceptHandler::ExceptHandler(handler) in &statement.handlers {
            let classes: Vec<Name> = match handler.type_.as_deref() {
                Some(py::Expr::Tuple(tuple)) => tuple.elts.iter().map(|it| last_name(it).into()).collect(),
                other => other.map(|it| last_name(it).into()).into_iter().collect(),
            };
            lets_exit_pass |=
                classes.iter().any(|class| &**class == "SystemExit") || handler.body.iter().any(Stmt::is_raise_stmt);
            handlers.push(Handler {
                catches_exit: !lets_exit_pass && classes.iter().all(|class| &**class == "BaseException"),
                classes,
                variable: handler.name.as_ref().map(|name| name.as_str().into()),
                body: self.block(&handler.body),
            });
        }
        ExprKind::Block(vec![
            ExprKind::Try { body: body.into(), handlers }.at(span(statement)),
            self.block(&statement.finalbody),
        ])
    }

    fn parameters(&mut self, parameters: &py::Parameters) -> Vec<(Expr, Option<Expr>)> {
        let mut lower =
            |it: &py::ParameterWithDefault| (Expr::name(it.name(), span(it)), it.default().map(|it| self.expr(it)));
        let mut lowered: Vec<_> = parameters.posonlyargs.iter().chain(&parameters.args).map(&mut lower).collect();
        // `*rest` is taken for the first of the arguments that it collects.
        lowered.extend(parameters.vararg.iter().map(|it| (Expr::name(it.name(), span(&**it)), None)));
        lowered.extend(parameters.kwonlyargs.iter().map(lower));
        lowered
    }

    fn function(&mut self, definition: &py::StmtFunctionDef, is_in_class: bool) -> ExprKind {
        let is_decorated =
            |with: &str| definition.decorator_list.iter().any(|it| last_name(&it.expression).contains(with));
        if is_decorated("property") {
            return ExprKind::Derived(Vec::new());
        }
        let mut parameters = self.parameters(&definition.parameters);
        let has_receiver = is_in_class && !is_decorated("staticmethod") && !parameters.is_empty();
        let receiver = has_receiver.then(|| parameters.remove(0).0.kind);
        let receiver = if let Some(ExprKind::Name(name)) = receiver { Some(name) } else { None };
        let outer_names = std::mem::take(&mut self.outer_names);
        let body = self.block(&definition.body);
        self.outer_names = outer_names;
        ExprKind::Function(Arc::new(Function { receiver, parameters, body, is_cached: is_decorated("cache") }))
    }

    fn class(&mut self, class: &py::StmtClassDef) -> ExprKind {
        let mut entries: Vec<_> = class.bases().iter().map(|base| (None, self.expr(base))).collect();
        for statement in &class.body {
            let (name, value) = match statement {
                Stmt::FunctionDef(it) => (it.name.as_str(), self.function(it, true)),
                Stmt::Assign(it) => (it.targets.first().map_or("", last_name), self.expr(&it.value).kind),
                Stmt::AnnAssign(it) => (last_name(&it.target), self.optional(it.value.as_deref(), 0..0).kind),
                _ => continue,
            };
            entries.push((Some(Expr::string(name, span(statement))), value.at(span(statement))));
        }
        ExprKind::Object(entries)
    }

    fn optional(&mut self, expr: Option<&py::Expr>, at: Span) -> Expr {
        expr.map_or(ExprKind::Null.at(at), |expr| self.expr(expr))
    }

    fn all<'a>(&mut self, exprs: impl IntoIterator<Item = &'a py::Expr>) -> Vec<Expr> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn expr(&mut self, expr: &py::Expr) -> Expr {
        self.nested(span(expr), |this| this.expr_kind(expr))
    }

    fn expr_kind(&mut self, expr: &py::Expr) -> ExprKind {
        use py::Expr::*;
        match expr {
            Name(it) => ExprKind::Name(it.id.as_str().into()),
            StringLiteral(it) => ExprKind::Str(it.value.to_str().into()),
            NumberLiteral(it) if let Some(number) = it.value.as_int().and_then(py::Int::as_i64) => {
                ExprKind::Int(number)
            }
            BooleanLiteral(it) => ExprKind::Bool(it.value),
            NoneLiteral(_) => ExprKind::Null,
            FString(it) => ExprKind::Template(it.value.iter().flat_map(|part| self.template_part(part)).collect()),
            List(py::ExprList { elts, .. }) | Tuple(py::ExprTuple { elts, .. }) | Set(py::ExprSet { elts, .. }) => {
                ExprKind::List(self.all(elts))
            }
            Dict(it) => ExprKind::Object(
                it.items.iter().map(|it| (it.key.as_ref().map(|key| self.expr(key)), self.expr(&it.value))).collect(),
            ),
            Attribute(it) => ExprKind::Attribute(self.expr(&it.value).into(), it.attr.as_str().into(), span(&it.attr)),
            Subscript(it) => match &*it.slice {
                Slice(slice) => {
                    let bounds = self.all(slice.lower.iter().chain(&slice.upper).map(|bound| &**bound));
                    ExprKind::method(
                        self.expr(&it.value),
                        if slice.lower.is_some() { "slice" } else { "prefix" },
                        bounds,
                    )
                }
                key => ExprKind::Index(self.expr(&it.value).into(), self.expr(key).into()),
            },
            Call(it) => {
                let keyword = |it: &py::Keyword| it.arg.as_ref().map_or("**", |name| name.as_str()).into();
                ExprKind::Call {
                    callee: self.expr(&it.func).into(),
                    arguments: self.all(&it.arguments.args),
                    keywords: it.arguments.keywords.iter().map(|it| (keyword(it), self.expr(&it.value))).collect(),
                }
            }
            BoolOp(it) => self.chain(&it.values, if it.op.is_and() { Operator::And } else { Operator::Or }).kind,
            BinOp(it) => self.operation(&it.left, it.op, &it.right),
            UnaryOp(it) => match (it.op, self.expr(&it.operand)) {
                (py::UnaryOp::Not, operand) => ExprKind::Not(operand.into()),
                (py::UnaryOp::USub, Expr { kind: ExprKind::Int(number), .. }) => ExprKind::Int(-number),
                (_, operand) => ExprKind::Derived(vec![operand]),
            },
            Compare(it) if let ([operator], [right]) = (&*it.ops, &*it.comparators) => {
                self.comparison(&it.left, *operator, right)
            }
            Compare(it) => ExprKind::Derived(self.all(std::iter::once(&*it.left).chain(&it.comparators))),
            If(it) => ExprKind::condition(self.expr(&it.test), self.expr(&it.body), self.expr(&it.orelse)),
            Named(it) => ExprKind::declare(self.expr(&it.target), self.expr(&it.value)),
            Lambda(it) => {
                let parameters = it.parameters.as_ref().map(|it| self.parameters(it)).unwrap_or_default();
                ExprKind::Function(Arc::new(Function {
                    parameters,
                    body: self.expr(&it.body).returned(),
                    ..Function::default()
                }))
            }
            ListComp(py::ExprListComp { elt: item, generators, .. })
            | SetComp(py::ExprSetComp { elt: item, generators, .. })
            | Generator(py::ExprGenerator { elt: item, generators, .. })
            | DictComp(py::ExprDictComp { value: item, generators, .. }) => self.comprehension(item, generators).kind,
            Await(it) => self.expr(&it.value).kind,
            Starred(py::ExprStarred { value, .. }) | YieldFrom(py::ExprYieldFrom { value, .. }) => {
                ExprKind::Derived(vec![self.expr(value)])
            }
            // A generator gives something that is made of what it yields.
            Yield(it) => {
                let yielded = ExprKind::List(self.all(it.value.as_deref())).at(span(it));
                ExprKind::condition(ExprKind::Derived(Vec::new()).at(span(it)), yielded.returned(), Expr::default())
            }
            _ => ExprKind::Derived(Vec::new()),
        }
    }

    fn template_part(&mut self, part: &py::FStringPart) -> Vec<Expr> {
        let element = |element: &py::InterpolatedStringElement| match element {
            py::InterpolatedStringElement::Literal(it) => Expr::string(&it.value, span(it)),
            py::InterpolatedStringElement::Interpolation(it) => self.expr(&it.expression),
        };
        match part {
            py::FStringPart::Literal(it) => vec![Expr::string(&it.value, span(it))],
            py::FStringPart::FString(it) => it.elements.iter().map(element).collect(),
        }
    }

    fn chain(&mut self, operands: &[py::Expr], operator: Operator) -> Expr {
        match operands {
            [] => Expr::default(),
            [only] => self.expr(only),
            [first, rest @ ..] => {
                self.nested(span(first), |it| ExprKind::binary(it.expr(first), operator, it.chain(rest, operator)))
            }
        }
    }

    fn operation(&mut self, left: &py::Expr, operator: py::Operator, right: &py::Expr) -> ExprKind {
        let (left, right) = (self.expr(left), self.expr(right));
        match operator {
            py::Operator::Add => ExprKind::binary(left, Operator::Add, right),
            py::Operator::Mod => ExprKind::binary(left, Operator::Format, right),
            _ => ExprKind::Derived(vec![left, right]),
        }
    }

    fn comparison(&mut self, left: &py::Expr, operator: CmpOp, right: &py::Expr) -> ExprKind {
        let written = match operator {
            CmpOp::Is => "==",
            CmpOp::IsNot => "!=",
            other => other.as_str(),
        };
        ExprKind::comparison(self.expr(left), written, self.expr(right))
    }

    fn comprehension(&mut self, item: &py::Expr, generators: &[py::Comprehension]) -> Expr {
        let Some((generator, rest)) = generators.split_first() else { return self.expr(item) };
        self.nested(span(generator), |this| {
            let mut results = this.all(&generator.ifs);
            results.push(this.comprehension(item, rest));
            let step = ExprKind::lambda(this.expr(&generator.target), ExprKind::Derived(results).at(span(item)));
            ExprKind::call(Expr::name("map", span(generator)), vec![this.expr(&generator.iter), step.at(span(item))])
        })
    }
}

/// Holds the subject of a `match`.
const SUBJECT: &str = "match subject";

fn import(alias: &py::Alias) -> Expr {
    let package = alias.name.split('.').next().unwrap_or_default();
    let (variable, module) = alias.asname.as_ref().map_or((package, package), |name| (name, &alias.name));
    ExprKind::declare(Expr::name(variable, span(alias)), ExprKind::Import(module.into()).at(span(alias)))
        .at(span(alias))
}

fn import_from(statement: &py::StmtImportFrom, alias: &py::Alias) -> Expr {
    if alias.name.as_str() == "*" {
        return ExprKind::unfollowed().at(span(alias));
    }
    let module = ".".repeat(statement.level as usize) + statement.module.as_deref().unwrap_or_default();
    let value = ExprKind::Import(module.into()).at(span(alias)).attribute(&alias.name);
    ExprKind::declare(Expr::name(alias.asname.as_ref().unwrap_or(&alias.name), span(alias)), value).at(span(alias))
}
