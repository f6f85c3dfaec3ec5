//! From PowerShell to the small language: statements.
//!
//! Variables are named in lower case with their `$`, functions `function:name` and types `[name]`. What the small
//! language has no form for is a call of an intrinsic, such as `<output>`, to which `interpreter/libraries/powershell`
//! gives its meaning.

mod commands;
mod expressions;
mod respell;
mod words;

use tree_sitter::{Node, Parser};

use super::{Nested, Program, Unparsed};
use crate::arena::Arena;
use crate::script::facts::GapReason;
use crate::script::ir::build::Builder;
use crate::script::ir::{Branch, Expr, ExprKind, Function, Handler};
use crate::text::Span;

/// The result is a call of `<script>` with the script as a function.
pub fn lower<'a>(code: &str, arena: &'a Arena) -> Program<'a> {
    let stand_in = respell::respell(code);
    if let Some((message, span)) = stand_in.fault {
        return Err(Unparsed::Invalid { message, span });
    }
    let mut lowerer = Lowerer { code, stand_in: &stand_in.text, arena, build: Builder(arena), depth: 0 };
    let mut script = Function::default();
    if !stand_in.text.trim_ascii().is_empty() {
        let mut parser = Parser::new();
        let tree = parser
            .set_language(&tree_sitter_powershell::LANGUAGE.into())
            .ok()
            .and_then(|()| parser.parse(&stand_in.text, None));
        let tree =
            tree.filter(|tree| lowerer.is_sound(tree.root_node())).ok_or(Unparsed::Skipped(GapReason::Unparsed))?;
        script = lowerer.function(tree.root_node());
    }
    let script = lowerer.build.function(script).at(0..0);
    Ok(lowerer.intrinsic("<script>", [script]).at(0..0))
}

struct Lowerer<'a, 'c> {
    code: &'c str,
    stand_in: &'c [u8],
    arena: &'a Arena,
    build: Builder<'a>,
    depth: usize,
}

impl<'a> Nested<'a> for Lowerer<'a, '_> {
    fn depth(&mut self) -> &mut usize {
        &mut self.depth
    }
}

fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

fn child<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    node.named_children(&mut node.walk()).find(|child| child.kind() == kind)
}

impl<'a, 'c> Lowerer<'a, 'c> {
    /// Whether each syntax error is shut up in one statement of the top level, so that the others can be trusted.
    fn is_sound(&self, program: Node) -> bool {
        let is_balanced = |node: &Node| {
            let count =
                |brackets: &[u8]| self.stand_in[node.byte_range()].iter().filter(|it| brackets.contains(it)).count();
            count(b"({") == count(b")}")
        };
        let is_sound_part = |part: Node| match part.kind() {
            "statement_list" => children(part).iter().filter(|it| it.has_error()).all(is_balanced),
            _ => !part.has_error(),
        };
        !program.is_error() && children(program).into_iter().all(is_sound_part)
    }

    /// Without the blanks that some nodes have around them.
    fn span(&self, node: Node) -> Span {
        let text = &self.stand_in[node.byte_range()];
        let start = (node.end_byte() - text.trim_ascii_start().len()).min(self.code.len());
        start..start + text.trim_ascii().len()
    }

    fn text(&self, node: Node) -> &'c str {
        self.code.get(self.span(node)).unwrap_or_default()
    }

    fn intrinsic<const N: usize>(&self, name: &'a str, arguments: [Expr<'a>; N]) -> ExprKind<'a> {
        self.build.call(ExprKind::Name(name).at(0..0), self.arena.alloc(arguments))
    }

    /// Code that an intrinsic runs where it stands, when it chooses to.
    fn deferred(&self, body: Expr<'a>) -> Expr<'a> {
        let span = body.span.clone();
        self.build.function(Function { body, ..Function::default() }).at(span)
    }

    /// What `statements` output, as a value.
    fn collected(&self, statements: Expr<'a>) -> ExprKind<'a> {
        self.intrinsic("<collect>", [self.deferred(statements)])
    }

    /// A script, a function or a script block.
    fn function(&mut self, node: Node) -> Function<'a> {
        let (mut parameters, mut body) = (Vec::new(), Expr::default());
        let mut pending = children(node);
        while let Some(part) = pending.pop() {
            match part.kind() {
                "statement_list" => body = self.statements(part),
                "parameter_list" => parameters = self.parameters(part),
                _ => pending.extend(children(part)),
            }
        }
        Function { parameters: self.arena.alloc_slice(parameters), body, ..Function::default() }
    }

    /// The default of a switch is the name `[switch]`.
    fn parameters(&mut self, list: Node) -> Vec<(Expr<'a>, Option<Expr<'a>>)> {
        let (mut parameters, mut done) = (Vec::new(), list.prev_sibling().map_or(0, |it| it.end_byte()));
        for parameter in children(list) {
            let Some(variable) = child(parameter, "variable") else { continue };
            let span = self.span(variable);
            let attributes = self.code.get(done..span.start).unwrap_or_default().to_ascii_lowercase();
            let default = match child(parameter, "script_parameter_default").and_then(|it| it.named_child(0)) {
                Some(default) => Some(self.value(default)),
                None if attributes.contains("[switch]") => Some(ExprKind::Name("[switch]").at(span.clone())),
                None if attributes.contains("valuefrompipeline") => {
                    Some(self.intrinsic("<input>", []).at(span.clone()))
                }
                None => None,
            };
            parameters.push((self.variable_name(span), default));
            done = parameter.end_byte();
        }
        parameters
    }

    /// The statements between the braces or parentheses of `node`.
    fn block(&mut self, node: Option<Node>) -> Expr<'a> {
        node.and_then(|node| child(node, "statement_list")).map(|list| self.statements(list)).unwrap_or_default()
    }

    fn block_of(&mut self, statement: Node) -> Expr<'a> {
        self.block(child(statement, "statement_block"))
    }

    fn statements(&mut self, list: Node) -> Expr<'a> {
        let (traps, others): (Vec<_>, Vec<_>) =
            children(list).into_iter().partition(|it| it.kind() == "trap_statement" && !it.has_error());
        let statements = self.arena.alloc_slice(others.into_iter().map(|it| self.statement(it)));
        let body = ExprKind::Block(statements).at(self.span(list));
        if traps.is_empty() {
            return body;
        }
        // A trap catches for its whole block, and `break` or `continue` only end the trap.
        let handlers = self.arena.alloc_slice(traps.into_iter().map(|trap| {
            let body = ExprKind::Switch(self.arena.alloc(self.block_of(trap))).at(self.span(trap));
            Handler { classes: &[], variable: Some("$_"), body, catches_exit: false }
        }));
        ExprKind::Try { body: self.arena.alloc(body), handlers }.at(self.span(list))
    }

    /// Whatever a statement gives is output.
    fn statement(&mut self, node: Node) -> Expr<'a> {
        self.nested(self.span(node), |this| match node.kind() {
            _ if node.has_error() => ExprKind::Unfollowed(GapReason::Unparsed),
            "pipeline" => this.pipeline_statement(node),
            "if_statement" => this.condition(node),
            "switch_statement" => this.switch(node),
            "foreach_statement" | "for_statement" | "while_statement" | "do_statement" => this.repetition(node),
            "try_statement" => this.attempt(node),
            "flow_control_statement" => this.jump(node),
            "function_statement" => {
                let name = child(node, "function_name").map_or("", |it| this.text(it));
                let name = format!("function:{}", name.rsplit(':').next().unwrap_or(name).to_lowercase());
                let function = this.function(node);
                let span = this.span(node);
                this.build.declare(this.build.name(&name, span.clone()), this.build.function(function).at(span))
            }
            // A use of a class is a call that is not found.
            "empty_statement" | "label" | "background_operator" | "class_statement" | "enum_statement" => {
                ExprKind::Absent
            }
            _ => ExprKind::Unfollowed(GapReason::Unsupported),
        })
    }

    /// The value of the pipeline that is part of `node`.
    fn operand(&mut self, node: Option<Node>) -> Expr<'a> {
        node.and_then(|node| child(node, "pipeline")).map(|it| self.value(it)).unwrap_or_default()
    }

    fn condition(&mut self, node: Node) -> ExprKind<'a> {
        let clauses = std::iter::once(node).chain(child(node, "elseif_clauses").into_iter().flat_map(children));
        let branches = clauses.map(|it| Branch { test: self.operand(Some(it)), body: self.block_of(it) }).collect();
        let otherwise = child(node, "else_clause").map(|it| self.block_of(it)).unwrap_or_default();
        self.build.branches(branches, otherwise)
    }

    /// PowerShell runs every clause that fits. Playing each as an alternative reaches the same code.
    fn switch(&mut self, node: Node) -> ExprKind<'a> {
        let Some(subject) = child(node, "switch_condition").and_then(|it| child(it, "pipeline")) else {
            return ExprKind::Unfollowed(GapReason::Unsupported);
        };
        let options = child(node, "switch_parameters").map_or("", |it| self.text(it)).to_ascii_lowercase();
        let operator = if options.contains("-regex") || options.contains("-wildcard") { "match" } else { "eq" };
        let item = |span: Span| ExprKind::Name("$_").at(span);
        let (mut branches, mut otherwise) = (Vec::new(), Expr::default());
        let clauses = child(node, "switch_body").and_then(|it| child(it, "switch_clauses"));
        for clause in clauses.into_iter().flat_map(children) {
            let Some(pattern) = child(clause, "switch_clause_condition") else { continue };
            let (span, body) = (self.span(pattern), self.block_of(clause));
            let test = match pattern.named_child(0) {
                _ if self.text(pattern).eq_ignore_ascii_case("default") => {
                    otherwise = body;
                    continue;
                }
                Some(block) if block.kind() == "script_block_expression" => {
                    let test = self.function(block).body;
                    self.collected(test)
                }
                inner => {
                    let pattern = inner.map(|it| self.value(it)).unwrap_or_else(|| self.word(span.clone(), &[]));
                    self.operation(item(span.clone()), operator, pattern)
                }
            };
            branches.push(Branch { test: test.at(span), body });
        }
        let (span, subject) = (self.span(subject), self.value(subject));
        let clauses = self.build.branches(branches, otherwise).at(span.clone());
        let start = self.build.declare(item(span.clone()), subject).at(span.clone());
        self.build.block([start, ExprKind::Switch(self.arena.alloc(clauses)).at(span)])
    }

    fn repetition(&mut self, node: Node) -> ExprKind<'a> {
        let (span, body) = (self.span(node), self.block_of(node));
        if let Some(variable) = child(node, "variable") {
            let items = self.operand(Some(node));
            return self.build.repetition(Some(self.variable_name(self.span(variable))), items, body);
        }
        let start = self.operand(child(node, "for_initializer"));
        let test = self.operand(child(node, "while_condition").or(child(node, "for_condition")));
        let step = self.operand(child(node, "for_iterator"));
        // A counter has other values than its first, so the step is played before the body too.
        let round = self.build.block([step, body]).at(span.clone());
        if node.kind() == "do_statement" {
            return self.build.block([ExprKind::Switch(self.arena.alloc(round)).at(span), test]);
        }
        self.build.block([start, self.build.repetition(None, test, round).at(span)])
    }

    fn attempt(&mut self, node: Node) -> ExprKind<'a> {
        let body = self.arena.alloc(self.block_of(node));
        let clauses = child(node, "catch_clauses").map(children).unwrap_or_default();
        let handlers = self.arena.alloc_slice(clauses.into_iter().map(|clause| {
            let types = child(clause, "catch_type_list").map(children).unwrap_or_default();
            let classes = self.arena.alloc_slice(types.into_iter().map(|it| self.exception_class(self.text(it))));
            Handler { classes, variable: Some("$_"), body: self.block_of(clause), catches_exit: false }
        }));
        let attempt = ExprKind::Try { body, handlers };
        let Some(cleanup) = child(node, "finally_clause").map(|it| self.block_of(it)) else { return attempt };
        self.intrinsic("<finally>", [self.deferred(attempt.at(self.span(node))), self.deferred(cleanup)])
    }

    /// The exception's type that `text` names. `Exception` takes all others.
    fn exception_class(&self, text: &str) -> &'a str {
        let text = text.to_ascii_lowercase();
        match text.split(|c: char| !c.is_ascii_alphanumeric()).find(|word| word.ends_with("exception")) {
            None | Some("exception" | "systemexception" | "runtimeexception") => "Exception",
            Some(class) => self.arena.alloc_str(class),
        }
    }

    fn jump(&mut self, node: Node) -> ExprKind<'a> {
        match node.child(0).map_or("", |keyword| keyword.kind()) {
            "exit" => {
                let status = self.operand(Some(node));
                self.intrinsic("<exit>", [status])
            }
            "throw" => {
                let message = self.operand(Some(node));
                self.build.throw(self.exception_class(self.text(node)), message)
            }
            "return" => {
                let output = child(node, "pipeline").map(|it| self.statement(it)).unwrap_or_default();
                self.build.block([output, self.build.returned(Expr::default())])
            }
            _ => ExprKind::Break,
        }
    }
}
