//! Pipelines, commands and their arguments.
//!
//! A command is a call of `<command>`, or of `<dot>` after a `.`, with its name and its words. A parameter is a name
//! such as `-Path`, which ends in `:` if its value is attached. The name `@` stands before what is splatted. The
//! keyword `|` has the input, and each redirection is a keyword such as `2>`.

use tree_sitter::Node;

use super::expressions::innermost;
use super::{Lowerer, child, children};
use crate::script::ir::{Expr, ExprKind};
use crate::text::Span;

type Keywords<'a> = Vec<(&'a str, Expr<'a>)>;

/// Nodes with nothing between them.
struct Word<'t> {
    span: Span,
    nodes: Vec<Node<'t>>,
}

/// The length of the redirection that `text` starts with, without its file.
fn redirection_length(text: &str) -> Option<usize> {
    let operator = text.strip_prefix(['*', '1', '2', '3', '4', '5', '6']).unwrap_or(text);
    let known = [">&1", ">&2", ">>", ">"].into_iter().find(|it| operator.starts_with(it))?;
    Some(text.len() - operator.len() + known.len())
}

fn is_parameter(text: &str) -> bool {
    let name = text.strip_prefix('-').unwrap_or_default();
    name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn pipeline_statement(&mut self, node: Node) -> ExprKind<'a> {
        let (mut steps, mut connector) = (Vec::new(), "");
        for part in children(node) {
            let span = self.span(part);
            let step = match part.kind() {
                "pipeline_chain_tail" => {
                    connector = self.text(part);
                    continue;
                }
                "pipeline_chain" => self.stages(part).at(span.clone()),
                _ => self.value(part),
            };
            let succeeded = ExprKind::Name("$?").at(span.clone());
            steps.push(match connector {
                "&&" => self.build.condition(succeeded, step, Expr::default()).at(span),
                "||" => self.build.condition(succeeded, Expr::default(), step).at(span),
                _ => step,
            });
        }
        ExprKind::Block(self.arena.alloc_slice(steps))
    }

    /// A command, or a pipeline without `&&` and `||`. What its last stage gives is output.
    pub(super) fn stages(&mut self, node: Node) -> ExprKind<'a> {
        let stages = if node.kind() == "command" { vec![node] } else { children(node) };
        let (mut input, mut output): (Option<Expr>, Option<Expr>) = (None, None);
        for &stage in &stages {
            if let Some(earlier) = output.take() {
                let span = earlier.span.clone();
                input = Some(self.collected(earlier).at(span));
            }
            let span = self.span(node).start..self.span(stage).end;
            let piped: Keywords = input.take().map(|input| ("|", input)).into_iter().collect();
            match stage.kind() {
                "command" => output = Some(self.command(stage, piped, stages[0]).at(span)),
                "redirections" => {
                    let name = self.build.string("write-output", span.clone());
                    output = Some(self.invocation("<command>", name, &self.words(stage), piped).at(span));
                }
                _ => input = Some(self.value(stage)),
            }
        }
        match (output, input) {
            (Some(output), _) => output.kind,
            (None, Some(step)) if innermost(node).kind().ends_with("crement_expression") => step.kind,
            (None, value) => self.intrinsic("<output>", [value.unwrap_or_default()]),
        }
    }

    /// `head` is the first stage of its pipeline.
    fn command(&mut self, node: Node, keywords: Keywords<'a>, head: Node) -> ExprKind<'a> {
        let Some(name) = node.child_by_field_name("command_name") else { return ExprKind::Absent };
        let words = node.child_by_field_name("command_elements").map(|it| self.words(it)).unwrap_or_default();
        let lower_name = self.text(name).to_ascii_lowercase();
        if matches!(lower_name.as_str(), "begin" | "process" | "end") {
            return self.named_blocks(&lower_name, &words);
        }
        let is_dotted = child(node, "command_invokation_operator").is_some_and(|it| self.text(it) == ".");
        let name = self.argument(&Word { span: self.span(name), nodes: vec![name] });
        let call = self.invocation(if is_dotted { "<dot>" } else { "<command>" }, name, &words, keywords);
        if lower_name != "add-member" {
            return call;
        }
        // It changes the object in a variable, which is then no longer known.
        let mut given = std::iter::once(head).chain(words.iter().map(|word| word.nodes[0])).map(innermost);
        let Some(variable) = given.find(|it| it.kind() == "variable") else { return call };
        let span = self.span(variable);
        let changed = self.build.derived([self.variable(span.clone())]).at(span.clone());
        let change = self.store(variable, changed).at(span);
        self.build.block([call.at(self.span(node)), change])
    }

    /// `begin {...} process {...}` runs its blocks in order, with `$_` for the input.
    fn named_blocks(&mut self, first_name: &str, words: &[Word]) -> ExprKind<'a> {
        let (mut steps, mut is_process) = (Vec::new(), first_name == "process");
        for word in words {
            let (node, span) = (innermost(word.nodes[0]), word.span.clone());
            if node.kind() != "script_block_expression" {
                is_process = self.text(node).eq_ignore_ascii_case("process");
                continue;
            }
            if is_process && self.text(node).contains("$_") {
                let input = self.intrinsic("<input>", []).at(span.start..span.start + 1);
                steps.push(self.build.declare(ExprKind::Name("$_").at(span.clone()), input).at(span));
            }
            steps.push(self.function(node).body);
        }
        ExprKind::Block(self.arena.alloc_slice(steps))
    }

    fn words<'t>(&self, elements: Node<'t>) -> Vec<Word<'t>> {
        let (mut words, mut pending) = (Vec::<Word>::new(), vec![elements]);
        while let Some(node) = pending.pop() {
            let span = self.span(node);
            match (node.kind(), words.last_mut()) {
                ("command_elements" | "redirections" | "redirection" | "redirected_file_name", _) => {
                    pending.extend(children(node).into_iter().rev());
                }
                ("command_argument_sep", _) => {}
                (_, Some(word)) if word.span.end == span.start && self.continues(word, node) => {
                    word.span.end = span.end;
                    word.nodes.push(node);
                }
                _ => words.push(Word { span, nodes: vec![node] }),
            }
        }
        words
    }

    /// Whether `next`, which follows without a blank, is part of `word`.
    fn continues(&self, word: &Word, next: Node) -> bool {
        !word.nodes[0].kind().ends_with("redirection_operator")
            && !matches!(next.kind(), "script_block_expression" | "parenthesized_expression")
            && !next.kind().ends_with("redirection_operator")
    }

    fn invocation(
        &mut self,
        intrinsic: &'a str,
        name: Expr<'a>,
        words: &[Word],
        mut keywords: Keywords<'a>,
    ) -> ExprKind<'a> {
        let (mut arguments, mut words) = (vec![name], words.iter());
        while let Some(word) = words.next() {
            let (span, text) = (word.span.clone(), self.code.get(word.span.clone()).unwrap_or_default());
            if let Some(length) = redirection_length(text) {
                let target = match &text[length..] {
                    _ if text.contains(">&") => Expr::default(),
                    "" => words.next().map(|word| self.argument(word)).unwrap_or_default(),
                    _ => self.word(span.start + length..span.end, &word.nodes),
                };
                keywords.push((self.arena.alloc_str(&text[..length]), target));
            } else if is_parameter(text) {
                let colon = if self.code[span.end..].starts_with(':') { ":" } else { "" };
                arguments.push(self.build.name(&format!("{text}{colon}"), span));
            } else {
                if text.starts_with('@') && innermost(word.nodes[0]).kind() == "variable" {
                    arguments.push(ExprKind::Name("@").at(span));
                }
                arguments.push(self.argument(word));
            }
        }
        ExprKind::Call {
            callee: self.arena.alloc(ExprKind::Name(intrinsic).at(0..0)),
            arguments: self.arena.alloc_slice(arguments),
            keywords: self.arena.alloc_slice(keywords),
        }
    }

    fn argument(&mut self, word: &Word) -> Expr<'a> {
        let first = innermost(word.nodes[0]);
        let is_expression =
            matches!(self.stand_in[word.span.start], b'$' | b'@' | b'(' | b'{' | b'"' | b'\'' | b'0'..=b'9')
                && !matches!(first.kind(), "generic_token" | "command_name" | "path_command_name");
        match (&word.nodes[1..], children(first).as_slice()) {
            ([], _) if is_expression => self.value(first),
            // In an argument, the grammar parts a method from its parentheses.
            (&[arguments], &[object, name])
                if first.kind() == "member_access" && arguments.kind() == "argument_list" =>
            {
                self.method_call(object, name, arguments).at(word.span.clone())
            }
            // As in `New-Object Type(a, b)`.
            (&[arguments], _) if arguments.kind() == "argument_list" => {
                let mut items = vec![self.word(self.span(first), &[first])];
                items.extend(self.method_arguments(arguments));
                ExprKind::List(self.arena.alloc_slice(items)).at(word.span.clone())
            }
            _ => self.word(word.span.clone(), &word.nodes),
        }
    }
}
