//! JavaScript and TypeScript: statements and declarations.

mod expressions;
mod scopes;

use oxc_allocator::Allocator;
use oxc_ast::ast as js;
use oxc_ast::ast::{BindingPattern, Declaration, ImportDeclarationSpecifier, Statement};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType};
use rustc_hash::FxHashMap;

use super::{Nested, Program, Unparsed};
use crate::arena::Arena;
use crate::script::facts::GapReason;
use crate::script::ir::build::Builder;
use crate::script::ir::{Branch, Expr, ExprKind, Function, Handler, Operator};
use crate::text::Span;

/// Holds the subject of a `switch`.
const SUBJECT: &str = "switch subject";

pub fn lower<'a>(code: &str, is_typescript: bool, arena: &'a Arena) -> Program<'a> {
    let allocator = Allocator::default();
    let options =
        ParseOptions { allow_return_outside_function: true, preserve_parens: false, ..ParseOptions::default() };
    let source_type = SourceType::mjs().with_typescript(is_typescript);
    let parsed = Parser::new(&allocator, code, source_type).with_options(options).parse();
    if !parsed.panicked {
        let mut lowering = Lowering { arena, ir: Builder(arena), depth: 0, renamed: FxHashMap::default() };
        return Ok(lowering.block(&parsed.program.body));
    }
    // JSX, and types in a `.js` file, are valid for some runners.
    let is_dialect =
        || !Parser::new(&allocator, code, SourceType::tsx().with_script(true)).with_options(options).parse().panicked;
    let error = parsed.diagnostics.iter().next().filter(|_| !is_dialect());
    let certain = error.and_then(|error| {
        let label = error.labels.iter().next()?;
        let start = label.offset() as usize;
        Some(Unparsed::Invalid { message: arena.alloc_str(&error.message), span: start..start + label.len() as usize })
    });
    Err(certain.unwrap_or(Unparsed::Skipped(GapReason::Unparsed)))
}

struct Lowering<'a> {
    arena: &'a Arena,
    ir: Builder<'a>,
    depth: usize,
    /// The variables of the enclosing blocks, each with the name that it is given.
    renamed: FxHashMap<&'a str, &'a str>,
}

fn span(node: &impl GetSpan) -> Span {
    node.span().start as usize..node.span().end as usize
}

impl<'a> Nested<'a> for Lowering<'a> {
    fn depth(&mut self) -> &mut usize {
        &mut self.depth
    }
}

impl<'a> Lowering<'a> {
    /// Functions are declared first, as they are hoisted.
    fn block(&mut self, body: &[Statement]) -> Expr<'a> {
        let is_hoisted = |statement: &&Statement| match statement {
            Statement::ExportDeclaration(export) => matches!(export.declaration, Declaration::FunctionDeclaration(_)),
            other => matches!(other, Statement::FunctionDeclaration(_)),
        };
        let ordered = body.iter().filter(is_hoisted).chain(body.iter().filter(|statement| !is_hoisted(statement)));
        let mut steps = self.arena.vec(body.len());
        steps.extend(ordered.map(|statement| self.statement(statement)));
        ExprKind::Block(steps.into_bump_slice()).at(0..0)
    }

    fn statement(&mut self, statement: &Statement) -> Expr<'a> {
        self.nested(span(statement), |this| this.statement_kind(statement))
    }

    fn statement_kind(&mut self, statement: &Statement) -> ExprKind<'a> {
        match statement {
            Statement::ExpressionStatement(it) => self.ir.block([self.expr(&it.expression)]),
            Statement::BlockStatement(it) => self.inner_block(&it.body).kind,
            Statement::IfStatement(_) => self.if_statement(statement),
            Statement::ReturnStatement(it) => self.ir.returned(self.optional(it.argument.as_ref())).kind,
            Statement::ThrowStatement(it) => {
                let message = match &it.argument {
                    js::Expression::NewExpression(error) => {
                        self.optional(error.arguments.first().and_then(|it| it.as_expression()))
                    }
                    other => self.expr(other),
                };
                self.ir.throw("Error", message)
            }
            Statement::TryStatement(it) => self.try_statement(it),
            Statement::ForOfStatement(it) => self.for_each(&it.left, &it.right, &it.body),
            Statement::ForInStatement(it) => self.for_each(&it.left, &it.right, &it.body),
            Statement::ForStatement(it) => self.for_loop(it),
            Statement::WhileStatement(it) => self.while_loop(Some(&it.test), &it.body),
            Statement::DoWhileStatement(it) => self.while_loop(Some(&it.test), &it.body),
            Statement::SwitchStatement(it) => self.switch(it),
            Statement::BreakStatement(_) | Statement::ContinueStatement(_) => ExprKind::Break,
            Statement::LabeledStatement(it) => ExprKind::Switch(self.arena.alloc(self.statement(&it.body))),
            Statement::ImportDeclaration(it) if !it.import_kind.is_type() => self.import(it),
            Statement::ExportAllDeclaration(it) if !it.export_kind.is_type() => {
                ExprKind::Import(self.arena.alloc_str(&it.source.value))
            }
            Statement::ExportFromDeclaration(it) if !it.export_kind.is_type() => {
                let module = || ExprKind::Import(self.arena.alloc_str(&it.source.value)).at(span(&**it));
                let bind = |specifier: &js::ExportSpecifier| {
                    let name = self.ir.name(&specifier.exported.name(), span(specifier));
                    self.ir.declare(name, self.ir.attribute(module(), &specifier.local.name())).at(span(specifier))
                };
                ExprKind::Block(self.arena.collect(it.specifiers.iter().map(bind)))
            }
            Statement::ExportDeclaration(it) => self.declaration(&it.declaration),
            Statement::ExportDefaultDeclaration(it) => {
                let value = match &it.declaration {
                    js::ExportDefaultDeclarationKind::FunctionDeclaration(it) => {
                        self.function_declaration(it).at(span(&**it))
                    }
                    other => self.optional(other.as_expression()),
                };
                self.ir.declare(self.ir.name("default", span(&**it)), value)
            }
            other => other.as_declaration().map_or(ExprKind::Absent, |it| self.declaration(it)),
        }
    }

    /// With its `else if`s, which the parser nests.
    fn if_statement(&mut self, statement: &Statement) -> ExprKind<'a> {
        let (mut branches, mut rest) = (Vec::new(), Some(statement));
        while let Some(Statement::IfStatement(it)) = rest {
            branches.push(Branch { test: self.expr(&it.test), body: self.statement(&it.consequent) });
            rest = it.alternate.as_ref();
        }
        self.ir.branches(branches, rest.map(|it| self.statement(it)).unwrap_or_default())
    }

    fn declaration(&mut self, declaration: &Declaration) -> ExprKind<'a> {
        let at = span(declaration);
        match declaration {
            Declaration::VariableDeclaration(it) => self.variables(it),
            Declaration::FunctionDeclaration(it) => self.function_declaration(it),
            Declaration::ClassDeclaration(it) if let Some(id) = &it.id => {
                self.ir.declare(ExprKind::Name(self.variable(&id.name)).at(span(id)), self.class(it).at(at))
            }
            Declaration::TSEnumDeclaration(it) => {
                let arena = self.arena;
                let entry = |(index, member): (usize, &js::TSEnumMember)| {
                    let value = member
                        .initializer
                        .as_ref()
                        .map_or(ExprKind::Int(index as i64).at(span(member)), |it| self.expr(it));
                    (Some(self.ir.string(&member.id.static_name(), span(member))), value)
                };
                let members = ExprKind::Object(arena.alloc_slice(it.body.members.iter().enumerate().map(entry)));
                self.ir.declare(ExprKind::Name(self.variable(&it.id.name)).at(span(&it.id)), members.at(at))
            }
            _ => ExprKind::Absent,
        }
    }

    fn variables(&mut self, declaration: &js::VariableDeclaration) -> ExprKind<'a> {
        let arena = self.arena;
        let declare = |it: &js::VariableDeclarator| {
            self.ir.declare(self.pattern(&it.id), self.optional(it.init.as_ref())).at(span(it))
        };
        ExprKind::Block(arena.alloc_slice(declaration.declarations.iter().map(declare)))
    }

    fn pattern(&mut self, pattern: &BindingPattern) -> Expr<'a> {
        self.nested(span(pattern), |this| match pattern {
            BindingPattern::BindingIdentifier(it) => ExprKind::Name(this.variable(&it.name)),
            BindingPattern::ObjectPattern(it) => {
                let mut entries: Vec<_> =
                    it.properties.iter().map(|it| (Some(this.key(&it.key)), this.pattern(&it.value))).collect();
                entries.extend(it.rest.iter().map(|rest| (None, this.pattern(&rest.argument))));
                ExprKind::Object(this.arena.alloc_slice(entries))
            }
            BindingPattern::ArrayPattern(it) => {
                ExprKind::List(this.arena.alloc_slice(
                    it.elements.iter().map(|it| it.as_ref().map(|it| this.pattern(it)).unwrap_or_default()),
                ))
            }
            BindingPattern::AssignmentPattern(it) => {
                this.ir.binary(this.pattern(&it.left), Operator::Or, this.expr(&it.right))
            }
        })
    }

    fn parameters(&mut self, parameters: &js::FormalParameters) -> &'a [(Expr<'a>, Option<Expr<'a>>)] {
        let mut lowered = self.arena.vec(parameters.parameters_count());
        let lower = |it: &js::FormalParameter| {
            let default = it.initializer.as_ref().map(|default| self.expr(default));
            (self.pattern(&it.pattern), default)
        };
        lowered.extend(parameters.items.iter().map(lower));
        // `...rest` is taken for the first of the arguments that it collects.
        lowered.extend(parameters.rest.iter().map(|it| (self.pattern(&it.rest.argument), None)));
        lowered.into_bump_slice()
    }

    fn function(&mut self, function: &js::Function) -> ExprKind<'a> {
        let parameters = self.parameters(&function.params);
        let body = function.body.as_ref().map(|body| self.block(&body.statements)).unwrap_or_default();
        self.ir.function(Function { receiver: Some("this"), parameters, body, is_cached: false })
    }

    fn function_declaration(&mut self, function: &js::Function) -> ExprKind<'a> {
        let name = function.id.as_ref().map_or("default", |id| self.variable(&id.name));
        self.ir.declare(ExprKind::Name(name).at(span(function)), self.function(function).at(span(function)))
    }

    fn class(&mut self, class: &js::Class) -> ExprKind<'a> {
        let mut entries: Vec<_> = class.heritage.iter().map(|base| (None, self.expr(&base.expression))).collect();
        for element in &class.body.body {
            match element {
                js::ClassElement::MethodDefinition(it) if !it.kind.is_accessor() => {
                    entries.push((Some(self.key(&it.key)), self.function(&it.value).at(span(&**it))));
                }
                js::ClassElement::MethodDefinition(it) => {
                    entries.push((Some(self.ir.implicit_key(span(&**it))), self.function(&it.value).at(span(&**it))));
                }
                js::ClassElement::StaticBlock(it) => {
                    entries.push((Some(self.ir.implicit_key(span(&**it))), self.ir.aside(self.block(&it.body))));
                }
                js::ClassElement::PropertyDefinition(it) if let Some(value) = &it.value => {
                    entries.push((Some(self.key(&it.key)), self.expr(value)))
                }
                _ => {}
            }
        }
        ExprKind::Object(self.arena.alloc_slice(entries))
    }

    fn for_loop(&mut self, statement: &js::ForStatement) -> ExprKind<'a> {
        let variables = match &statement.init {
            Some(js::ForStatementInit::VariableDeclaration(variables)) => Some(&**variables),
            _ => None,
        };
        self.in_scope(variables, |this| {
            let start = match variables {
                Some(variables) => this.variables(variables).at(span(statement)),
                None => this.optional(statement.init.as_ref().and_then(|init| init.as_expression())),
            };
            // The counter is stepped first, so that it is no constant in the body.
            let step = this.optional(statement.update.as_ref());
            let rounds = this.while_loop(statement.test.as_ref(), &statement.body).at(span(statement));
            this.ir.block([start, step, rounds])
        })
    }

    fn for_each(&mut self, left: &js::ForStatementLeft, over: &js::Expression, body: &Statement) -> ExprKind<'a> {
        let over = self.expr(over);
        let variables = match left {
            js::ForStatementLeft::VariableDeclaration(variables) => Some(&**variables),
            _ => None,
        };
        self.in_scope(variables, |this| {
            let item = match variables {
                Some(variables) => variables.declarations.first().map(|it| this.pattern(&it.id)),
                None => left.as_assignment_target().map(|target| this.target(target)),
            };
            this.ir.repetition(Some(item.unwrap_or_default()), over, this.statement(body))
        })
    }

    fn while_loop(&mut self, test: Option<&js::Expression>, body: &Statement) -> ExprKind<'a> {
        self.ir.repetition(None, self.optional(test), self.statement(body))
    }

    fn try_statement(&mut self, statement: &js::TryStatement) -> ExprKind<'a> {
        let arena = self.arena;
        let handlers = statement.handler.iter().map(|handler| Handler {
            classes: &[],
            variable: handler
                .param
                .as_ref()
                .and_then(|it| it.pattern.get_identifier_name())
                .map(|it| self.variable(&it)),
            body: self.inner_block(&handler.body.body),
            catches_exit: false,
        });
        let handlers = arena.alloc_slice(handlers);
        let attempt =
            ExprKind::Try { body: arena.alloc(self.inner_block(&statement.block.body)), handlers }.at(span(statement));
        match &statement.finalizer {
            Some(cleanup) => self.ir.finally(attempt, self.inner_block(&cleanup.body)),
            None => attempt.kind,
        }
    }

    fn switch(&mut self, switch: &js::SwitchStatement) -> ExprKind<'a> {
        let subject =
            self.ir.declare(self.ir.name(SUBJECT, span(switch)), self.expr(&switch.discriminant)).at(span(switch));
        let groups: Vec<_> = switch.cases.split_inclusive(|case| !case.consequent.is_empty()).collect();
        let (default, others): (Vec<_>, Vec<_>) =
            groups.into_iter().partition(|group| group.iter().any(|it| it.test.is_none()));
        let mut steps = vec![subject];
        // Each group of labels runs its own statements only: falling through into the next is rare.
        for group in others.into_iter().chain(default) {
            let body = group.last().map(|case| self.block(&case.consequent)).unwrap_or_default();
            let (at, body) = (span(&group[0]), self.ir.block([body, ExprKind::Break.at(0..0)]).at(0..0));
            let labels: Option<Vec<Expr>> = group.iter().map(|case| Some(self.expr(case.test.as_ref()?))).collect();
            let test = match labels {
                Some(mut labels) if labels.len() == 1 => {
                    self.ir.binary(self.ir.name(SUBJECT, at.clone()), Operator::Equal, labels.remove(0))
                }
                Some(labels) => self.ir.binary(
                    self.ir.name(SUBJECT, at.clone()),
                    Operator::In,
                    ExprKind::List(self.arena.alloc_slice(labels)).at(at.clone()),
                ),
                None => ExprKind::Bool(true),
            };
            steps.push(self.ir.condition(test.at(at.clone()), body, Expr::default()).at(at));
        }
        ExprKind::Switch(self.arena.alloc(ExprKind::Block(self.arena.alloc_slice(steps)).at(span(switch))))
    }

    fn import(&self, declaration: &js::ImportDeclaration) -> ExprKind<'a> {
        let module = || ExprKind::Import(self.arena.alloc_str(&declaration.source.value)).at(span(declaration));
        let bind = |specifier: &ImportDeclarationSpecifier| {
            let value = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(it) => self.ir.attribute(module(), &it.imported.name()),
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => self.ir.attribute(module(), "default"),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => module(),
            };
            self.ir.declare(self.ir.name(&specifier.local().name, span(specifier)), value).at(span(specifier))
        };
        let bindings = declaration.specifiers.iter().flatten().map(bind);
        ExprKind::Block(self.arena.collect(std::iter::once(module()).chain(bindings)))
    }
}
