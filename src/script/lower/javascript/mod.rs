//! JavaScript and TypeScript: statements and declarations.

mod expressions;

use std::sync::Arc;

use oxc_allocator::Allocator;
use oxc_ast::ast as js;
use oxc_ast::ast::{BindingPattern, Declaration, ImportDeclarationSpecifier, Statement};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType};

use super::Nested;
use crate::script::ir::{Expr, ExprKind, Function, Handler, Operator};
use crate::shell::SyntaxError;
use crate::text::Span;

/// Holds the subject of a `switch`.
const SUBJECT: &str = "switch subject";

pub fn lower(code: &str, is_typescript: bool) -> Result<Expr, SyntaxError> {
    let allocator = Allocator::default();
    let options =
        ParseOptions { allow_return_outside_function: true, preserve_parens: false, ..ParseOptions::default() };
    let source_type = SourceType::mjs().with_typescript(is_typescript);
    let parsed = Parser::new(&allocator, code, source_type).with_options(options).parse();
    if !parsed.panicked {
        return Ok(Lowering { depth: 0 }.block(&parsed.program.body));
    }
    // JSX, and types in a `.js` file, are valid for some runners.
    let is_dialect =
        || !Parser::new(&allocator, code, SourceType::tsx().with_script(true)).with_options(options).parse().panicked;
    let error = parsed.diagnostics.iter().next().filter(|_| !is_dialect());
    let certain = error.and_then(|error| {
        let label = error.labels.iter().next()?;
        let start = label.offset() as usize;
        Some(SyntaxError {
            message: error.message.to_string(),
            span: start..start + label.len() as usize,
            is_certain: true,
        })
    });
    Err(certain.unwrap_or_else(|| SyntaxError::doubtful("it is not plain JavaScript".into())))
}

struct Lowering {
    depth: usize,
}

fn span(node: &impl GetSpan) -> Span {
    node.span().start as usize..node.span().end as usize
}

impl Nested for Lowering {
    fn depth(&mut self) -> &mut usize {
        &mut self.depth
    }
}

impl Lowering {
    /// Functions are declared first, as they are hoisted.
    fn block(&mut self, body: &[Statement]) -> Expr {
        let is_hoisted = |statement: &&Statement| match statement {
            Statement::ExportDeclaration(export) => matches!(export.declaration, Declaration::FunctionDeclaration(_)),
            other => matches!(other, Statement::FunctionDeclaration(_)),
        };
        let ordered = body.iter().filter(is_hoisted).chain(body.iter().filter(|statement| !is_hoisted(statement)));
        ExprKind::Block(ordered.map(|statement| self.statement(statement)).collect()).at(0..0)
    }

    fn statement(&mut self, statement: &Statement) -> Expr {
        self.nested(span(statement), |this| this.statement_kind(statement))
    }

    fn statement_kind(&mut self, statement: &Statement) -> ExprKind {
        match statement {
            Statement::ExpressionStatement(it) => ExprKind::Block(vec![self.expr(&it.expression)]),
            Statement::BlockStatement(it) => self.block(&it.body).kind,
            Statement::IfStatement(it) => {
                let otherwise = it.alternate.as_ref().map(|it| self.statement(it)).unwrap_or_default();
                ExprKind::condition(self.expr(&it.test), self.statement(&it.consequent), otherwise)
            }
            Statement::ReturnStatement(it) => self.optional(it.argument.as_ref()).returned().kind,
            Statement::ThrowStatement(it) => {
                let message = match &it.argument {
                    js::Expression::NewExpression(error) => {
                        self.optional(error.arguments.first().and_then(|it| it.as_expression()))
                    }
                    other => self.expr(other),
                };
                ExprKind::Throw { class: "Error".into(), message: message.into() }
            }
            Statement::TryStatement(it) => self.try_statement(it),
            Statement::ForOfStatement(it) => self.for_each(&it.left, &it.right, &it.body),
            Statement::ForInStatement(it) => self.for_each(&it.left, &it.right, &it.body),
            Statement::ForStatement(it) => {
                let start = match &it.init {
                    Some(js::ForStatementInit::VariableDeclaration(variables)) => {
                        self.variables(variables).at(span(&**it))
                    }
                    other => self.optional(other.as_ref().and_then(|init| init.as_expression())),
                };
                // The counter is stepped first, so that it is no constant in the body.
                let steps = vec![
                    start,
                    self.optional(it.update.as_ref()),
                    self.while_loop(it.test.as_ref(), &it.body).at(span(&**it)),
                ];
                ExprKind::Block(steps)
            }
            Statement::WhileStatement(it) => self.while_loop(Some(&it.test), &it.body),
            Statement::DoWhileStatement(it) => self.while_loop(Some(&it.test), &it.body),
            Statement::SwitchStatement(it) => self.switch(it),
            Statement::BreakStatement(_) | Statement::ContinueStatement(_) => ExprKind::Break,
            Statement::LabeledStatement(it) => ExprKind::Switch(self.statement(&it.body).into()),
            Statement::ImportDeclaration(it) if !it.import_kind.is_type() => import(it),
            Statement::ExportDeclaration(it) => self.declaration(&it.declaration),
            Statement::ExportDefaultDeclaration(it) => {
                let value = match &it.declaration {
                    js::ExportDefaultDeclarationKind::FunctionDeclaration(it) => {
                        self.function_declaration(it).at(span(&**it))
                    }
                    other => self.optional(other.as_expression()),
                };
                ExprKind::declare(Expr::name("default", span(&**it)), value)
            }
            other => other.as_declaration().map_or(ExprKind::Absent, |it| self.declaration(it)),
        }
    }

    fn declaration(&mut self, declaration: &Declaration) -> ExprKind {
        let at = span(declaration);
        match declaration {
            Declaration::VariableDeclaration(it) => self.variables(it),
            Declaration::FunctionDeclaration(it) => self.function_declaration(it),
            Declaration::ClassDeclaration(it) if let Some(id) = &it.id => {
                ExprKind::declare(Expr::name(&id.name, span(id)), self.class(it).at(at))
            }
            Declaration::TSEnumDeclaration(it) => {
                let entry = |(index, member): (usize, &js::TSEnumMember)| {
                    let value = member
                        .initializer
                        .as_ref()
                        .map_or(ExprKind::Int(index as i64).at(span(member)), |it| self.expr(it));
                    (Some(Expr::string(&member.id.static_name(), span(member))), value)
                };
                let members = ExprKind::Object(it.body.members.iter().enumerate().map(entry).collect());
                ExprKind::declare(Expr::name(&it.id.name, span(&it.id)), members.at(at))
            }
            _ => ExprKind::Absent,
        }
    }

    fn variables(&mut self, declaration: &js::VariableDeclaration) -> ExprKind {
        let declare = |it: &js::VariableDeclarator| {
            ExprKind::declare(self.pattern(&it.id), self.optional(it.init.as_ref())).at(span(it))
        };
        ExprKind::Block(declaration.declarations.iter().map(declare).collect())
    }

    fn pattern(&mut self, pattern: &BindingPattern) -> Expr {
        self.nested(span(pattern), |this| match pattern {
            BindingPattern::BindingIdentifier(it) => ExprKind::Name(it.name.as_str().into()),
            BindingPattern::ObjectPattern(it) => {
                let mut entries: Vec<_> =
                    it.properties.iter().map(|it| (Some(this.key(&it.key)), this.pattern(&it.value))).collect();
                entries.extend(it.rest.iter().map(|rest| (None, this.pattern(&rest.argument))));
                ExprKind::Object(entries)
            }
            BindingPattern::ArrayPattern(it) => ExprKind::List(
                it.elements.iter().map(|it| it.as_ref().map(|it| this.pattern(it)).unwrap_or_default()).collect(),
            ),
            BindingPattern::AssignmentPattern(it) => {
                ExprKind::binary(this.pattern(&it.left), Operator::Or, this.expr(&it.right))
            }
        })
    }

    fn parameters(&mut self, parameters: &js::FormalParameters) -> Vec<(Expr, Option<Expr>)> {
        let lower = |it: &js::FormalParameter| {
            let default = it.initializer.as_ref().map(|default| self.expr(default));
            (self.pattern(&it.pattern), default)
        };
        let mut lowered: Vec<_> = parameters.items.iter().map(lower).collect();
        // `...rest` is taken for the first of the arguments that it collects.
        lowered.extend(parameters.rest.iter().map(|it| (self.pattern(&it.rest.argument), None)));
        lowered
    }

    fn function(&mut self, function: &js::Function) -> ExprKind {
        let parameters = self.parameters(&function.params);
        let body = function.body.as_ref().map(|body| self.block(&body.statements)).unwrap_or_default();
        ExprKind::Function(Arc::new(Function { receiver: Some("this".into()), parameters, body, is_cached: false }))
    }

    fn function_declaration(&mut self, function: &js::Function) -> ExprKind {
        let name = function.id.as_ref().map_or("default", |id| id.name.as_str());
        ExprKind::declare(Expr::name(name, span(function)), self.function(function).at(span(function)))
    }

    fn class(&mut self, class: &js::Class) -> ExprKind {
        let mut entries: Vec<_> = class.heritage.iter().map(|base| (None, self.expr(&base.expression))).collect();
        for element in &class.body.body {
            match element {
                js::ClassElement::MethodDefinition(it) if !it.kind.is_accessor() => {
                    entries.push((Some(self.key(&it.key)), self.function(&it.value).at(span(&**it))));
                }
                js::ClassElement::PropertyDefinition(it) if let Some(value) = &it.value => {
                    entries.push((Some(self.key(&it.key)), self.expr(value)))
                }
                _ => {}
            }
        }
        ExprKind::Object(entries)
    }

    fn for_each(&mut self, left: &js::ForStatementLeft, over: &js::Expression, body: &Statement) -> ExprKind {
        let item = match left {
            js::ForStatementLeft::VariableDeclaration(it) => it.declarations.first().map(|it| self.pattern(&it.id)),
            other => other.as_assignment_target().map(|target| self.target(target)),
        };
        ExprKind::Loop {
            item: Some(item.unwrap_or_default().into()),
            over: self.expr(over).into(),
            body: self.statement(body).into(),
        }
    }

    fn while_loop(&mut self, test: Option<&js::Expression>, body: &Statement) -> ExprKind {
        ExprKind::Loop { item: None, over: self.optional(test).into(), body: self.statement(body).into() }
    }

    fn try_statement(&mut self, statement: &js::TryStatement) -> ExprKind {
        let handlers = statement.handler.iter().map(|handler| Handler {
            classes: Vec::new(),
            variable: handler
                .param
                .as_ref()
                .and_then(|it| it.pattern.get_identifier_name())
                .map(|it| it.as_str().into()),
            body: self.block(&handler.body.body),
            catches_exit: false,
        });
        let handlers = handlers.collect();
        let attempt = ExprKind::Try { body: self.block(&statement.block.body).into(), handlers }.at(span(statement));
        ExprKind::Block(
            std::iter::once(attempt).chain(statement.finalizer.iter().map(|it| self.block(&it.body))).collect(),
        )
    }

    fn switch(&mut self, switch: &js::SwitchStatement) -> ExprKind {
        let subject =
            ExprKind::declare(Expr::name(SUBJECT, span(switch)), self.expr(&switch.discriminant)).at(span(switch));
        let groups: Vec<_> = switch.cases.split_inclusive(|case| !case.consequent.is_empty()).collect();
        let (default, others): (Vec<_>, Vec<_>) =
            groups.into_iter().partition(|group| group.iter().any(|it| it.test.is_none()));
        let mut steps = vec![subject];
        // Each group of labels runs its own statements only: falling through into the next is rare.
        for group in others.into_iter().chain(default) {
            let body = group.last().map(|case| self.block(&case.consequent)).unwrap_or_default();
            let (at, body) = (span(&group[0]), ExprKind::Block(vec![body, ExprKind::Break.at(0..0)]).at(0..0));
            let labels: Option<Vec<Expr>> = group.iter().map(|case| Some(self.expr(case.test.as_ref()?))).collect();
            let test = match labels {
                Some(mut labels) if labels.len() == 1 => {
                    ExprKind::binary(Expr::name(SUBJECT, at.clone()), Operator::Equal, labels.remove(0))
                }
                Some(labels) => ExprKind::binary(
                    Expr::name(SUBJECT, at.clone()),
                    Operator::In,
                    ExprKind::List(labels).at(at.clone()),
                ),
                None => ExprKind::Bool(true),
            };
            steps.push(ExprKind::condition(test.at(at.clone()), body, Expr::default()).at(at));
        }
        ExprKind::Switch(ExprKind::Block(steps).at(span(switch)).into())
    }
}

fn import(declaration: &js::ImportDeclaration) -> ExprKind {
    let module = || ExprKind::Import(declaration.source.value.as_str().into()).at(span(declaration));
    let bind = |specifier: &ImportDeclarationSpecifier| {
        let value = match specifier {
            ImportDeclarationSpecifier::ImportSpecifier(it) => module().attribute(&it.imported.name()),
            ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => module().attribute("default"),
            ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => module(),
        };
        ExprKind::declare(Expr::name(&specifier.local().name, span(specifier)), value).at(span(specifier))
    };
    ExprKind::Block(std::iter::once(module()).chain(declaration.specifiers.iter().flatten().map(bind)).collect())
}
