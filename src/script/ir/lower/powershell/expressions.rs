//! Expressions and assignments.

use tree_sitter::Node;

use super::{Lowerer, child, children};
use crate::script::facts::GapReason;
use crate::script::ir::lower::Nested;
use crate::script::ir::{Expr, ExprKind, Operator};

/// Setting one of these changes a file.
const FILE_PROPERTIES: &[&str] = &["attributes", "creationtime", "isreadonly", "lastaccesstime", "lastwritetime"];
/// Methods that change their receiver.
const MUTATORS: &[&str] =
    &["add", "addrange", "append", "appendformat", "appendline", "clear", "enqueue", "insert", "push", "remove"];

/// Skips the nodes that only stand for a level of precedence.
pub fn innermost(mut node: Node) -> Node {
    while node.child_count() == 1
        && let Some(only) = node.named_child(0)
        && !matches!(node.kind(), "variable" | "string_literal" | "integer_literal" | "command")
    {
        node = only;
    }
    node
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn value(&mut self, node: Node) -> Expr<'a> {
        let node = innermost(node);
        let span = self.span(node);
        match node.kind() {
            "variable" => self.variable(span),
            "string_literal" => self.word(span, &[node]),
            _ => self.nested(span, |this| this.compound_value(node)),
        }
    }

    fn compound_value(&mut self, node: Node) -> ExprKind<'a> {
        let (span, parts) = (self.span(node), children(node));
        match (node.kind(), parts.as_slice()) {
            ("integer_literal", _) if let Ok(number) = self.text(node).parse() => ExprKind::Int(number),
            ("integer_literal" | "real_literal", _) => ExprKind::Derived(&[]),
            ("simple_name", _) => self.build.string(self.text(node), span).kind,
            ("type_literal", _) => self.build.name(&format!("[{}]", self.type_name(node)), span).kind,
            ("parenthesized_expression", &[inner]) => self.value(inner).kind,
            ("sub_expression", _) => self.statements_value(node),
            ("array_expression", _) => {
                let items = self.statements_value(node).at(span);
                self.intrinsic("<array>", [items])
            }
            ("array_literal_expression", _) => ExprKind::List(self.values(&parts)),
            ("hash_literal_expression", _) => self.hashtable(node),
            ("script_block_expression", _) => {
                let function = self.function(node);
                self.build.function(function)
            }
            ("member_access", &[object, name]) => {
                let arguments = [self.value(object), self.member_name(name)];
                self.intrinsic("<member>", arguments)
            }
            ("element_access", &[object, key]) => {
                let (object, key) = (self.value(object), self.value(key));
                self.build.index(object, key)
            }
            ("invokation_expression", &[object, name, arguments]) => self.method_call(object, name, arguments),
            ("cast_expression", &[kind, operand]) => self.cast(kind, operand),
            ("expression_with_unary_operator", &[operand]) => {
                let operator = node.child(0).map_or("", |it| it.kind());
                let operand = self.value(operand);
                match (operator, &operand.kind) {
                    ("-not" | "!", _) => self.build.negation(operand),
                    ("-", &ExprKind::Int(number)) => ExprKind::Int(-number),
                    ("-join", _) => self.operation(operand, "join", Expr::default()),
                    (",", _) => operand.kind,
                    _ => self.build.derived([operand]),
                }
            }
            (kind, &[counter]) if kind.ends_with("crement_expression") => {
                let next = self.build.derived([self.value(counter)]).at(span);
                self.store(counter, next)
            }
            ("assignment_expression", &[target, operator, value]) => self.assignment(target, operator, value),
            ("logical_expression" | "logical_argument_expression", _) => self.logic(node),
            ("command" | "pipeline_chain", _) => {
                let output = self.stages(node).at(span);
                self.collected(output)
            }
            (kind, &[left, .., right]) if kind.ends_with("_expression") => {
                let operator = node.child(1).map_or("", |it| self.text(it)).to_ascii_lowercase();
                let (left, right) = (self.value(left), self.value(right));
                self.operation(left, &operator, right)
            }
            _ => {
                let statement = self.statement(node);
                self.collected(statement)
            }
        }
    }

    fn values(&mut self, nodes: &[Node]) -> &'a [Expr<'a>] {
        self.arena.alloc_slice(nodes.iter().map(|&node| self.value(node)))
    }

    /// That of `$(...)` or `@(...)`.
    fn statements_value(&mut self, node: Node) -> ExprKind<'a> {
        let statements = child(node, "statement_list").map(children).unwrap_or_default();
        match statements.as_slice() {
            &[only] => self.value(only).kind,
            _ => {
                let statements = self.block(Some(node));
                self.collected(statements)
            }
        }
    }

    fn hashtable(&mut self, node: Node) -> ExprKind<'a> {
        let mut entries = Vec::new();
        for entry in child(node, "hash_literal_body").into_iter().flat_map(children) {
            if let &[key, value, ..] = children(entry).as_slice() {
                entries.push((Some(self.value(key)), self.value(value)));
            }
        }
        ExprKind::Object(self.arena.alloc_slice(entries))
    }

    /// In lower case, and without brackets and `System.`.
    fn type_name(&self, node: Node) -> String {
        let text = self.text(node).to_ascii_lowercase();
        let name = text.get(1..text.len().saturating_sub(1)).unwrap_or_default();
        name.strip_prefix("system.").unwrap_or(name).to_owned()
    }

    fn cast(&mut self, kind: Node, operand: Node) -> ExprKind<'a> {
        let name = self.type_name(kind);
        if name == "ref" {
            return self.store(operand, ExprKind::Derived(&[]).at(self.span(operand)));
        }
        let arguments = [self.build.string(&name, self.span(kind)), self.value(operand)];
        self.intrinsic("<cast>", arguments)
    }

    fn member_name(&mut self, node: Node) -> Expr<'a> {
        match innermost(node).kind() {
            // After `?.`, the name starts at the dot.
            "simple_name" => self.build.string(self.text(node).trim_start_matches('.'), self.span(node)),
            _ => self.value(node),
        }
    }

    /// The arguments of `<method>` are the receiver, the name, and the method's own.
    pub(super) fn method_call(&mut self, object: Node, name: Node, arguments: Node) -> ExprKind<'a> {
        let is_changed = MUTATORS.iter().any(|it| it.eq_ignore_ascii_case(self.text(name)));
        let mut all = vec![if is_changed { self.target(object) } else { self.value(object) }, self.member_name(name)];
        all.extend(self.method_arguments(arguments));
        self.build.call(ExprKind::Name("<method>").at(0..0), self.arena.alloc_slice(all))
    }

    pub(super) fn method_arguments(&mut self, list: Node) -> Vec<Expr<'a>> {
        child(list, "argument_expression_list").into_iter().flat_map(children).map(|it| self.value(it)).collect()
    }

    /// `operator` is in lower case, with or without its dash.
    pub(super) fn operation(&self, left: Expr<'a>, operator: &str, right: Expr<'a>) -> ExprKind<'a> {
        let span = left.span.start..right.span.end.max(left.span.end);
        let name = operator.trim_start_matches('-');
        let name = match name {
            "contains" | "in" | "is" | "isnot" => name,
            _ => name.strip_prefix(['c', 'i']).unwrap_or(name),
        };
        let positive = match name {
            "ne" => "eq",
            "isnot" => "is",
            _ if let Some(positive) = name.strip_prefix("not") => positive,
            "gt" => return self.build.comparison(left, ">", right),
            "ge" => return self.build.comparison(left, ">=", right),
            "lt" => return self.build.comparison(left, "<", right),
            "le" => return self.build.comparison(left, "<=", right),
            // The stand-in's operator covers the first half of `??`.
            "?" | "??" => return self.build.binary(left, Operator::Or, right),
            _ => return self.intrinsic("<operator>", [left, self.build.string(name, span), right]),
        };
        self.build.negation(self.operation(left, positive, right).at(span))
    }

    /// A run of `-and`, `-or` and the two halves of `? :`, which the stand-in has at one level of precedence.
    fn logic(&mut self, mut node: Node) -> ExprKind<'a> {
        let mut rest = Vec::new();
        while let (Some(left), Some(operator), Some(right)) = (node.child(0), node.child(1), node.child(2)) {
            rest.push((self.text(operator).trim().to_ascii_lowercase(), right));
            node = left;
        }
        // Each part is a condition or a result of the ternaries.
        let (mut parts, mut current) = (Vec::new(), self.value(node));
        for (operator, right) in rest.into_iter().rev() {
            let right = self.value(right);
            let span = current.span.start..right.span.end;
            current = match operator.as_str() {
                "-and" => self.build.binary(current, Operator::And, right).at(span),
                "-or" => self.build.binary(current, Operator::Or, right).at(span),
                "?" | ":" => {
                    parts.push(current);
                    right
                }
                _ => self.build.derived([current, right]).at(span),
            };
        }
        while let (Some(then), Some(test)) = (parts.pop(), parts.pop()) {
            let span = test.span.start..current.span.end;
            current = self.build.condition(test, then, current).at(span);
        }
        current.kind
    }

    fn assignment(&mut self, target: Node, operator: Node, value: Node) -> ExprKind<'a> {
        let mut value = self.value(value);
        let operator = self.text(operator).trim_end_matches('=');
        if !operator.is_empty() {
            let (span, old) = (value.span.clone(), self.value(target));
            value = self.operation(old, operator, value).at(span);
        }
        self.store(target, value)
    }

    pub(super) fn store(&mut self, target: Node, value: Expr<'a>) -> ExprKind<'a> {
        let target = self.target(target);
        match target.kind {
            ExprKind::Name("$input") => {
                let place = ExprKind::Null.at(target.span.clone());
                self.intrinsic("<set input>", [place, value])
            }
            ExprKind::Name(name) if let Some(name) = name.strip_prefix("env:") => {
                self.intrinsic("<set environment>", [self.build.string(name, target.span), value])
            }
            ExprKind::Attribute(_, name, _) if FILE_PROPERTIES.iter().any(|it| name.to_lowercase().starts_with(it)) => {
                self.build.block([value, ExprKind::Unfollowed(GapReason::Unsupported).at(target.span)])
            }
            // Without a scope before its name, a variable is the current function's own.
            _ => {
                let declares = !self.bare_name(&target.span).contains(':');
                self.build.assign(target, value, declares)
            }
        }
    }

    fn target(&mut self, node: Node) -> Expr<'a> {
        let node = innermost(node);
        let (span, parts) = (self.span(node), children(node));
        match (node.kind(), parts.as_slice()) {
            ("variable", _) => self.variable_name(span),
            ("cast_expression", &[_, inner]) => self.nested(self.span(inner), |this| this.target(inner).kind),
            ("array_literal_expression", _) => {
                ExprKind::List(self.arena.alloc_slice(parts.iter().map(|&part| self.target(part)))).at(span)
            }
            ("member_access", &[object, name]) => self.nested(span, |this| {
                let (object, name) = (this.target(object), this.member_name(name));
                match name.kind {
                    ExprKind::Str(text) => ExprKind::Attribute(this.arena.alloc(object), text, name.span),
                    _ => this.build.index(object, name),
                }
            }),
            _ => self.value(node),
        }
    }
}
