//! JavaScript and TypeScript: expressions.

use std::sync::Arc;

use oxc_ast::ast as js;
use oxc_ast::ast::{AssignmentOperator, BinaryOperator, Expression, MemberExpression, UnaryOperator};

use super::{Lowering, span};
use crate::script::ir::{Expr, ExprKind, Function, Handler, Operator};
use crate::script::lower::Nested;

impl Lowering {
    pub(super) fn optional(&mut self, expr: Option<&Expression>) -> Expr {
        expr.map(|expr| self.expr(expr)).unwrap_or_default()
    }

    pub(super) fn expr(&mut self, expr: &Expression) -> Expr {
        let expr = expr.get_inner_expression();
        self.nested(span(expr), |this| this.expr_kind(expr))
    }

    fn expr_kind(&mut self, expr: &Expression) -> ExprKind {
        match expr {
            Expression::Identifier(it) => ExprKind::Name(it.name.as_str().into()),
            Expression::ThisExpression(_) => ExprKind::Name("this".into()),
            Expression::ImportMeta(_) => ExprKind::Name("import.meta".into()),
            Expression::StringLiteral(it) => ExprKind::Str(it.value.as_str().into()),
            Expression::NumericLiteral(it) if it.value.fract() == 0.0 => ExprKind::Int(it.value as i64),
            Expression::BooleanLiteral(it) => ExprKind::Bool(it.value),
            Expression::NullLiteral(_) => ExprKind::Null,
            Expression::TemplateLiteral(it) => self.template(it),
            Expression::TaggedTemplateExpression(it) => {
                ExprKind::call(self.expr(&it.tag), vec![self.template(&it.quasi).at(span(&it.quasi))])
            }
            Expression::ArrayExpression(it) => {
                ExprKind::List(it.elements.iter().map(|element| self.element(element)).collect())
            }
            Expression::ObjectExpression(it) => {
                ExprKind::Object(it.properties.iter().map(|it| self.property(it)).collect())
            }
            Expression::FunctionExpression(it) => self.function(it),
            Expression::ArrowFunctionExpression(it) => {
                let body = match it.body.as_function_body() {
                    Some(body) => self.block(&body.statements),
                    None => self.optional(it.body.as_expression()).returned(),
                };
                ExprKind::Function(Arc::new(Function {
                    parameters: self.parameters(&it.params),
                    body,
                    ..Function::default()
                }))
            }
            Expression::ClassExpression(it) => self.class(it),
            Expression::CallExpression(it) => self.call(it),
            Expression::NewExpression(it) => ExprKind::call(self.expr(&it.callee), self.arguments(&it.arguments)),
            Expression::ImportExpression(it) => self.import_call(&it.source),
            Expression::ChainExpression(it) => match &it.expression {
                js::ChainElement::CallExpression(call) => self.call(call),
                js::ChainElement::TSNonNullExpression(inner) => self.expr(&inner.expression).kind,
                other => other.as_member_expression().map_or(ExprKind::Absent, |member| self.member(member)),
            },
            Expression::AwaitExpression(it) => ExprKind::Block(vec![self.expr(&it.argument)]),
            Expression::SequenceExpression(it) => {
                ExprKind::Block(it.expressions.iter().map(|it| self.expr(it)).collect())
            }
            Expression::ConditionalExpression(it) => {
                ExprKind::condition(self.expr(&it.test), self.expr(&it.consequent), self.expr(&it.alternate))
            }
            Expression::LogicalExpression(it) => {
                let operator = if it.operator.is_and() { Operator::And } else { Operator::Or };
                ExprKind::binary(self.expr(&it.left), operator, self.expr(&it.right))
            }
            Expression::BinaryExpression(it) => self.binary(it),
            Expression::UnaryExpression(it) => match (it.operator, self.expr(&it.argument)) {
                (UnaryOperator::LogicalNot, operand) => ExprKind::Not(operand.into()),
                (UnaryOperator::UnaryNegation, Expr { kind: ExprKind::Int(number), .. }) => ExprKind::Int(-number),
                (UnaryOperator::Typeof, operand) => ExprKind::call(Expr::name("typeof", span(&**it)), vec![operand]),
                (_, operand) => ExprKind::Derived(vec![operand]),
            },
            Expression::AssignmentExpression(it) => self.assignment(it),
            Expression::UpdateExpression(it) => {
                let (target, value) =
                    (self.simple_target(&it.argument).into(), ExprKind::Derived(Vec::new()).at(span(&**it)).into());
                ExprKind::Assign { target, value, declares: false }
            }
            other => other.as_member_expression().map_or(ExprKind::Derived(Vec::new()), |member| self.member(member)),
        }
    }

    fn template(&mut self, template: &js::TemplateLiteral) -> ExprKind {
        let mut parts = Vec::new();
        for (index, quasi) in template.quasis.iter().enumerate() {
            parts.push(Expr::string(quasi.value.cooked.as_deref().unwrap_or_default(), span(quasi)));
            parts.extend(template.expressions.get(index).map(|expr| self.expr(expr)));
        }
        ExprKind::Template(parts)
    }

    fn element(&mut self, element: &js::ArrayExpressionElement) -> Expr {
        match element {
            js::ArrayExpressionElement::SpreadElement(it) => {
                ExprKind::Derived(vec![self.expr(&it.argument)]).at(span(element))
            }
            other => self.optional(other.as_expression()),
        }
    }

    fn property(&mut self, property: &js::ObjectPropertyKind) -> (Option<Expr>, Expr) {
        match property {
            js::ObjectPropertyKind::ObjectProperty(it) => (Some(self.key(&it.key)), self.expr(&it.value)),
            js::ObjectPropertyKind::SpreadProperty(it) => (None, self.expr(&it.argument)),
        }
    }

    pub(super) fn key(&mut self, key: &js::PropertyKey) -> Expr {
        match key.name() {
            Some(name) => Expr::string(&name, span(key)),
            None => self.optional(key.as_expression()),
        }
    }

    fn member(&mut self, member: &MemberExpression) -> ExprKind {
        let object = self.expr(member.object());
        let (name, at) = match member {
            MemberExpression::ComputedMemberExpression(it) => {
                return ExprKind::Index(object.into(), self.expr(&it.expression).into());
            }
            MemberExpression::StaticMemberExpression(it) => (it.property.name.as_str(), span(&it.property)),
            MemberExpression::PrivateFieldExpression(it) => (it.field.name.as_str(), span(&it.field)),
        };
        match (&object.kind, name) {
            (ExprKind::Name(owner), "exports") if &**owner == "module" => ExprKind::Name("exports".into()),
            (ExprKind::Name(owner), "main") if &**owner == "import.meta" => is_main_module(),
            _ => ExprKind::Attribute(object.into(), name.into(), at),
        }
    }

    fn arguments(&mut self, arguments: &[js::Argument]) -> Vec<Expr> {
        let lower = |argument: &js::Argument| match argument {
            js::Argument::SpreadElement(it) => self.expr(&it.argument),
            other => self.optional(other.as_expression()),
        };
        arguments.iter().map(lower).collect()
    }

    fn call(&mut self, call: &js::CallExpression) -> ExprKind {
        let first = call.arguments.first().and_then(|argument| argument.as_expression());
        match (&call.callee, first) {
            (Expression::Identifier(name), Some(module)) if name.name == "require" => self.import_call(module),
            (Expression::StaticMemberExpression(method), Some(callback)) if method.property.name == "catch" => {
                let error = Expr::name("caught error", span(callback));
                let body = ExprKind::call(self.expr(callback), vec![error]).at(span(callback));
                let handler =
                    Handler { classes: Vec::new(), variable: Some("caught error".into()), body, catches_exit: false };
                ExprKind::Try { body: self.expr(&method.object).into(), handlers: vec![handler] }
            }
            (callee, _) => ExprKind::call(self.expr(callee), self.arguments(&call.arguments)),
        }
    }

    fn import_call(&mut self, module: &Expression) -> ExprKind {
        match self.expr(module).kind {
            ExprKind::Str(name) => ExprKind::Import(name),
            _ => ExprKind::Import("".into()),
        }
    }

    fn binary(&mut self, binary: &js::BinaryExpression) -> ExprKind {
        if binary.left.is_specific_member_access("require", "main") && binary.operator == BinaryOperator::StrictEquality
        {
            return is_main_module();
        }
        let (left, right) = (self.expr(&binary.left), self.expr(&binary.right));
        match binary.operator {
            BinaryOperator::Addition => ExprKind::binary(left, Operator::Add, right),
            operator => ExprKind::comparison(left, operator.as_str(), right),
        }
    }

    fn assignment(&mut self, assignment: &js::AssignmentExpression) -> ExprKind {
        let (at, right) = (span(assignment), self.expr(&assignment.right));
        let value = match assignment.operator {
            AssignmentOperator::Assign => right,
            AssignmentOperator::Addition => {
                ExprKind::binary(self.target(&assignment.left), Operator::Add, right).at(at)
            }
            AssignmentOperator::LogicalOr | AssignmentOperator::LogicalNullish => {
                ExprKind::binary(self.target(&assignment.left), Operator::Or, right).at(at)
            }
            _ => ExprKind::Derived(vec![self.target(&assignment.left), right]).at(at),
        };
        ExprKind::Assign { target: self.target(&assignment.left).into(), value: value.into(), declares: false }
    }

    pub(super) fn target(&mut self, target: &js::AssignmentTarget) -> Expr {
        let name = |property: &js::AssignmentTargetProperty| match property {
            js::AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => Some((
                Some(Expr::string(&it.binding.name, span(&it.binding))),
                Expr::name(&it.binding.name, span(&it.binding)),
            )),
            js::AssignmentTargetProperty::AssignmentTargetPropertyProperty(_) => None,
        };
        match target {
            js::AssignmentTarget::ObjectAssignmentTarget(it) => {
                ExprKind::Object(it.properties.iter().filter_map(name).collect()).at(span(target))
            }
            other => other
                .as_simple_assignment_target()
                .map_or(ExprKind::unfollowed().at(span(target)), |it| self.simple_target(it)),
        }
    }

    fn simple_target(&mut self, target: &js::SimpleAssignmentTarget) -> Expr {
        match target {
            js::SimpleAssignmentTarget::AssignmentTargetIdentifier(it) => Expr::name(&it.name, span(target)),
            other => {
                other.as_member_expression().map_or(ExprKind::Absent, |member| self.member(member)).at(span(target))
            }
        }
    }
}

/// Python's way of asking, which the machine answers for both languages.
fn is_main_module() -> ExprKind {
    ExprKind::binary(Expr::name("__name__", 0..0), Operator::Equal, Expr::string("__main__", 0..0))
}
