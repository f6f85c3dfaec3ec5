//! JavaScript and TypeScript: expressions.

use oxc_ast::ast as js;
use oxc_ast::ast::{AssignmentOperator, BinaryOperator, Expression, MemberExpression, UnaryOperator};

use super::{Lowering, span};
use crate::script::ir::lower::Nested;

use crate::script::facts::GapReason;
use crate::script::ir::{Branch, Expr, ExprKind, Function, Handler, Operator};

impl<'a> Lowering<'a> {
    pub(super) fn optional(&mut self, expr: Option<&Expression>) -> Expr<'a> {
        expr.map(|expr| self.expr(expr)).unwrap_or_default()
    }

    pub(super) fn expr(&mut self, expr: &Expression) -> Expr<'a> {
        let expr = expr.get_inner_expression();
        self.nested(span(expr), |this| this.expr_kind(expr))
    }

    fn expr_kind(&mut self, expr: &Expression) -> ExprKind<'a> {
        match expr {
            Expression::Identifier(it) => ExprKind::Name(self.variable(&it.name)),
            Expression::ThisExpression(_) => ExprKind::Name("this"),
            Expression::ImportMeta(_) => ExprKind::Name("import.meta"),
            Expression::StringLiteral(it) => ExprKind::Str(self.arena.alloc_str(it.value.as_str())),
            Expression::RegExpLiteral(it) => ExprKind::Str(self.arena.alloc_str(&it.regex.pattern.text)),
            Expression::NumericLiteral(it) if it.value.fract() == 0.0 => ExprKind::Int(it.value as i64),
            Expression::BooleanLiteral(it) => ExprKind::Bool(it.value),
            Expression::NullLiteral(_) => ExprKind::Null,
            Expression::TemplateLiteral(it) => self.template(it),
            Expression::TaggedTemplateExpression(it) => {
                self.ir.call(self.expr(&it.tag), self.arena.alloc([self.template(&it.quasi).at(span(&it.quasi))]))
            }
            Expression::ArrayExpression(it) if it.elements.len() > 1 && it.elements.iter().any(|it| it.is_spread()) => {
                let item = |item: &js::ArrayExpressionElement| match item {
                    js::ArrayExpressionElement::SpreadElement(spread) => (self.expr(&spread.argument), true),
                    _ => (self.element(item), false),
                };
                let items = it.elements.iter().map(item).collect();
                self.ir.spread_list(items)
            }
            Expression::ArrayExpression(it) => {
                ExprKind::List(self.arena.alloc_slice(it.elements.iter().map(|element| self.element(element))))
            }
            Expression::ObjectExpression(it) => {
                ExprKind::Object(self.arena.alloc_slice(it.properties.iter().map(|it| self.property(it))))
            }
            Expression::FunctionExpression(it) => self.function(it),
            Expression::ArrowFunctionExpression(it) => {
                let body = match it.body.as_function_body() {
                    Some(body) => self.block(&body.statements),
                    None => self.ir.returned(self.optional(it.body.as_expression())),
                };
                self.ir.function(Function { parameters: self.parameters(&it.params), body, ..Function::default() })
            }
            Expression::ClassExpression(it) => self.class(it),
            Expression::CallExpression(it) => self.call(it),
            Expression::NewExpression(it) => self.ir.call(self.expr(&it.callee), self.arguments(&it.arguments)),
            Expression::ImportExpression(it) => self.import_call(&it.source),
            Expression::ChainExpression(it) => match &it.expression {
                js::ChainElement::CallExpression(call) => self.call(call),
                js::ChainElement::TSNonNullExpression(inner) => self.expr(&inner.expression).kind,
                other => other.as_member_expression().map_or(ExprKind::Absent, |member| self.member(member)),
            },
            Expression::AwaitExpression(it) => self.ir.block([self.expr(&it.argument)]),
            Expression::YieldExpression(it) => self.ir.derived([self.optional(it.argument.as_ref())]),
            Expression::SequenceExpression(it) => {
                ExprKind::Block(self.arena.alloc_slice(it.expressions.iter().map(|it| self.expr(it))))
            }
            Expression::ConditionalExpression(_) => self.conditional(expr),
            _ if let Some(link) = Link::of(expr) => self.chain(expr, link.operator),
            Expression::BinaryExpression(it) => self.binary(it),
            Expression::UnaryExpression(it) => match (it.operator, self.expr(&it.argument)) {
                (UnaryOperator::LogicalNot, operand) => self.ir.negation(operand),
                (UnaryOperator::UnaryNegation, Expr { kind: ExprKind::Int(number), .. }) => ExprKind::Int(-number),
                (UnaryOperator::Typeof, operand) => {
                    self.ir.call(self.ir.name("typeof", span(&**it)), self.arena.alloc([operand]))
                }
                (_, operand) => self.ir.derived([operand]),
            },
            Expression::AssignmentExpression(it) => self.assignment(it),
            Expression::UpdateExpression(it) => {
                self.ir.assign(self.simple_target(&it.argument), ExprKind::Derived(&[]).at(span(&**it)), false)
            }
            other => other.as_member_expression().map_or(ExprKind::Derived(&[]), |member| self.member(member)),
        }
    }

    /// `a ? b : c ? d : e`, which the parser nests to the right.
    fn conditional(&mut self, mut expr: &Expression) -> ExprKind<'a> {
        let mut branches = Vec::new();
        while let Expression::ConditionalExpression(it) = expr {
            branches.push(Branch { test: self.expr(&it.test), body: self.expr(&it.consequent) });
            expr = &it.alternate;
        }
        self.ir.branches(branches, self.expr(expr))
    }

    /// `a || b || c`, which the parser nests to the left.
    fn chain(&mut self, mut expr: &Expression, operator: Operator) -> ExprKind<'a> {
        let mut operands = Vec::new();
        while let Some(link) = Link::of(expr).filter(|link| link.operator == operator) {
            operands.push(self.expr(link.right));
            expr = link.left;
        }
        operands.push(self.expr(expr));
        operands.reverse();
        self.ir.chain(operands, operator).kind
    }

    fn template(&mut self, template: &js::TemplateLiteral) -> ExprKind<'a> {
        let mut parts = self.arena.vec(2 * template.quasis.len());
        for (index, quasi) in template.quasis.iter().enumerate() {
            parts.push(self.ir.string(quasi.value.cooked.as_deref().unwrap_or_default(), span(quasi)));
            parts.extend(template.expressions.get(index).map(|expr| self.expr(expr)));
        }
        ExprKind::Template(parts.into_bump_slice())
    }

    fn element(&mut self, element: &js::ArrayExpressionElement) -> Expr<'a> {
        match element {
            js::ArrayExpressionElement::SpreadElement(it) => {
                self.ir.derived([self.expr(&it.argument)]).at(span(element))
            }
            other => self.optional(other.as_expression()),
        }
    }

    fn property(&mut self, property: &js::ObjectPropertyKind) -> (Option<Expr<'a>>, Expr<'a>) {
        match property {
            js::ObjectPropertyKind::ObjectProperty(it) if it.kind != js::PropertyKind::Init => {
                (Some(self.key(&it.key)), self.ir.aside(self.expr(&it.value)))
            }
            js::ObjectPropertyKind::ObjectProperty(it) => (Some(self.key(&it.key)), self.expr(&it.value)),
            js::ObjectPropertyKind::SpreadProperty(it) => (None, self.expr(&it.argument)),
        }
    }

    pub(super) fn key(&mut self, key: &js::PropertyKey) -> Expr<'a> {
        match key.name() {
            Some(name) => self.ir.string(&name, span(key)),
            None => self.optional(key.as_expression()),
        }
    }

    fn member(&mut self, member: &MemberExpression) -> ExprKind<'a> {
        let object = self.expr(member.object());
        let (name, at) = match member {
            MemberExpression::ComputedMemberExpression(it) => {
                return self.ir.index(object, self.expr(&it.expression));
            }
            MemberExpression::StaticMemberExpression(it) => (it.property.name.as_str(), span(&it.property)),
            MemberExpression::PrivateFieldExpression(it) => (it.field.name.as_str(), span(&it.field)),
        };
        match (&object.kind, name) {
            (ExprKind::Name("module"), "exports") => ExprKind::Name("exports"),
            (ExprKind::Name("import.meta"), "main") => IS_MAIN_MODULE,
            _ => ExprKind::Attribute(self.arena.alloc(object), self.arena.alloc_str(name), at),
        }
    }

    fn arguments(&mut self, arguments: &[js::Argument]) -> &'a [Expr<'a>] {
        let arena = self.arena;
        let lower = |argument: &js::Argument| match argument {
            js::Argument::SpreadElement(it) => self.expr(&it.argument),
            other => self.optional(other.as_expression()),
        };
        arena.alloc_slice(arguments.iter().map(lower))
    }

    fn call(&mut self, call: &js::CallExpression) -> ExprKind<'a> {
        let first = call.arguments.first().and_then(|argument| argument.as_expression());
        match (&call.callee, first) {
            (Expression::Identifier(name), Some(module)) if name.name == "require" => self.import_call(module),
            // What bundlers and TypeScript put around a `require`.
            (Expression::Identifier(name), Some(module))
                if matches!(name.name.as_str(), "__toESM" | "__importDefault" | "__importStar")
                    && matches!(module, Expression::CallExpression(inner) if inner.is_require_call()) =>
            {
                self.expr(module).kind
            }
            (Expression::StaticMemberExpression(method), Some(callback)) if method.property.name == "catch" => {
                let error = self.ir.name("caught error", span(callback));
                let body = self.ir.call(self.expr(callback), self.arena.alloc([error])).at(span(callback));
                let handler = Handler { classes: &[], variable: Some("caught error"), body, catches_exit: false };
                ExprKind::Try {
                    body: self.arena.alloc(self.expr(&method.object)),
                    handlers: self.arena.alloc([handler]),
                }
            }
            (callee, _) => self.ir.call(self.expr(callee), self.arguments(&call.arguments)),
        }
    }

    fn import_call(&mut self, module: &Expression) -> ExprKind<'a> {
        match self.expr(module) {
            Expr { kind: ExprKind::Str(name), .. } => ExprKind::Import(name),
            computed => self.ir.call(self.ir.name("import", span(module)), self.arena.alloc([computed])),
        }
    }

    fn binary(&mut self, binary: &js::BinaryExpression) -> ExprKind<'a> {
        if binary.left.is_specific_member_access("require", "main") && binary.operator == BinaryOperator::StrictEquality
        {
            return IS_MAIN_MODULE;
        }
        self.ir.comparison(self.expr(&binary.left), binary.operator.as_str(), self.expr(&binary.right))
    }

    fn assignment(&mut self, assignment: &js::AssignmentExpression) -> ExprKind<'a> {
        let (at, right) = (span(assignment), self.expr(&assignment.right));
        let value = match assignment.operator {
            AssignmentOperator::Assign => right,
            AssignmentOperator::Addition => self.ir.binary(self.target(&assignment.left), Operator::Add, right).at(at),
            AssignmentOperator::LogicalOr | AssignmentOperator::LogicalNullish => {
                self.ir.binary(self.target(&assignment.left), Operator::Or, right).at(at)
            }
            _ => self.ir.derived([self.target(&assignment.left), right]).at(at),
        };
        self.ir.assign(self.target(&assignment.left), value, false)
    }

    pub(super) fn target(&mut self, target: &js::AssignmentTarget) -> Expr<'a> {
        let name = |property: &js::AssignmentTargetProperty| match property {
            js::AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => Some((
                Some(self.ir.string(&it.binding.name, span(&it.binding))),
                ExprKind::Name(self.variable(&it.binding.name)).at(span(&it.binding)),
            )),
            js::AssignmentTargetProperty::AssignmentTargetPropertyProperty(_) => None,
        };
        match target {
            js::AssignmentTarget::ObjectAssignmentTarget(it) => {
                ExprKind::Object(self.arena.collect(it.properties.iter().filter_map(name))).at(span(target))
            }
            other => other
                .as_simple_assignment_target()
                .map_or(ExprKind::Unfollowed(GapReason::Unsupported).at(span(target)), |it| self.simple_target(it)),
        }
    }

    fn simple_target(&mut self, target: &js::SimpleAssignmentTarget) -> Expr<'a> {
        match target {
            js::SimpleAssignmentTarget::AssignmentTargetIdentifier(it) => {
                ExprKind::Name(self.variable(&it.name)).at(span(target))
            }
            other => {
                other.as_member_expression().map_or(ExprKind::Absent, |member| self.member(member)).at(span(target))
            }
        }
    }
}

/// An operation with an associative operator.
struct Link<'e, 'js> {
    left: &'e Expression<'js>,
    operator: Operator,
    right: &'e Expression<'js>,
}

impl<'e, 'js> Link<'e, 'js> {
    fn of(expr: &'e Expression<'js>) -> Option<Self> {
        match expr {
            Expression::LogicalExpression(it) => {
                let operator = if it.operator.is_and() { Operator::And } else { Operator::Or };
                Some(Self { left: &it.left, operator, right: &it.right })
            }
            Expression::BinaryExpression(it) if it.operator == BinaryOperator::Addition => {
                Some(Self { left: &it.left, operator: Operator::Add, right: &it.right })
            }
            _ => None,
        }
    }
}

/// Python's way of asking, which the machine answers for both languages.
const IS_MAIN_MODULE: ExprKind = ExprKind::Binary(
    &Expr { kind: ExprKind::Name("__name__"), span: 0..0 },
    Operator::Equal,
    &Expr { kind: ExprKind::Str("__main__"), span: 0..0 },
);
