//! The parser's words, patterns and here-documents as flat lists of parts.

use shuck_ast as theirs;
use shuck_ast::{ArithmeticExpr, BourneParameterExpansion as Bourne, HeredocBodyPart, ParameterOp, WordPart};

use super::ast::*;
use super::balance::expansions_in;
use super::convert::Converter;
use crate::text::Span;

/// The characters that a backslash escapes there.
const IN_DOUBLE_QUOTES: &str = "$`\\\"\n";

impl Converter<'_> {
    pub(super) fn word(&mut self, word: &theirs::Word) -> Word {
        self.quoted_word(word, Quoting::None)
    }

    fn quoted_word(&mut self, word: &theirs::Word, quoting: Quoting) -> Word {
        let mut parts = Vec::with_capacity(word.parts.len());
        self.parts(&word.parts, quoting, &mut parts);
        Word { parts, span: self.span(word.span) }
    }

    fn parts(&mut self, nodes: &[theirs::WordPartNode], quoting: Quoting, parts: &mut Vec<Part>) {
        for node in nodes {
            let span = self.span(node.span);
            match &node.kind {
                WordPart::DoubleQuoted { parts: inner, .. } => self.double_quoted(inner, span, parts),
                WordPart::SingleQuoted { value, dollar } => {
                    let text = if value.is_source_backed() { self.text(value.span()) } else { value.slice("") };
                    let text = if *dollar {
                        unescape(&text.replace("\\n", "\n").replace("\\t", "\t"), Some("'\"\\"))
                    } else {
                        text.to_owned()
                    };
                    let span = self.span(value.span());
                    parts.push(Part { kind: PartKind::Literal(text), quoting: Quoting::Single, span });
                }
                other => parts.push(Part { kind: self.part(other, node.span, quoting), quoting, span }),
            }
        }
    }

    /// The parser's spans drift after an escape in double quotes, so there the parts are found again in the source.
    fn double_quoted(&mut self, nodes: &[theirs::WordPartNode], whole: Span, parts: &mut Vec<Part>) {
        let expansions = || nodes.iter().filter(|node| !matches!(node.kind, WordPart::Literal(_)));
        let source = self.source;
        let inside = source[whole.clone()].strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let found = inside.filter(|inside| inside.contains('\\')).and_then(expansions_in);
        let Some(found) = found.filter(|found| found.len() == expansions().count()) else {
            return self.parts(nodes, Quoting::Double, parts);
        };
        let literal = |span: Span| {
            let kind = PartKind::Literal(unescape(&source[span.clone()], Some(IN_DOUBLE_QUOTES)));
            (!span.is_empty()).then_some(Part { kind, quoting: Quoting::Double, span })
        };
        let (start, mut done) = (whole.start + 1, whole.start + 1);
        for (node, span) in expansions().zip(found) {
            let span = start + span.start..start + span.end;
            parts.extend(literal(done..span.start));
            done = span.end;
            parts.push(Part {
                kind: self.part(&node.kind, node.span, Quoting::Double),
                quoting: Quoting::Double,
                span,
            });
        }
        parts.extend(literal(done..whole.end - 1));
    }

    fn part(&mut self, part: &WordPart, at: theirs::Span, quoting: Quoting) -> PartKind {
        let span = self.span(at);
        match part {
            WordPart::Literal(text) => self.literal(text, at, (quoting == Quoting::Double).then_some(IN_DOUBLE_QUOTES)),
            WordPart::Variable(name) => variable(name, Modifier::None),
            WordPart::CommandSubstitution { body, .. } => PartKind::Substitution(self.list(body)),
            WordPart::ProcessSubstitution { body, .. } => {
                self.bashism("<(...)", InDash::Aborts, span);
                PartKind::Process(self.list(body))
            }
            WordPart::ArithmeticExpansion { expression_ast, .. } => {
                PartKind::Arithmetic(self.arithmetic(expression_ast.as_deref()))
            }
            WordPart::Parameter(parameter) => self.parameter(parameter, span, quoting),
            WordPart::ParameterExpansion { reference, operator, operand_word_ast, .. } => {
                variable(&reference.name, self.modifier(operator, operand_word_ast.as_deref(), span, quoting))
            }
            WordPart::ArrayAccess(reference) => variable(&reference.name, Modifier::None),
            WordPart::Length(reference)
            | WordPart::ArrayLength(reference)
            | WordPart::ArrayIndices(reference)
            | WordPart::Substring { reference, .. }
            | WordPart::ArraySlice { reference, .. }
            | WordPart::IndirectExpansion { reference, .. }
            | WordPart::Transformation { reference, .. } => variable(&reference.name, Modifier::Other),
            WordPart::PrefixMatch { prefix, .. } => variable(prefix, Modifier::Other),
            WordPart::ZshQualifiedGlob(_) | WordPart::SingleQuoted { .. } | WordPart::DoubleQuoted { .. } => {
                PartKind::Literal(self.text(at).to_owned())
            }
        }
    }

    /// Resolves the escapes from the source, because the parser resolves only some of them.
    fn literal(&self, text: &theirs::LiteralText, at: theirs::Span, escapable: Option<&str>) -> PartKind {
        let written = match text {
            theirs::LiteralText::Owned(text) if self.span(at).is_empty() => text,
            _ => self.text(at),
        };
        PartKind::Literal(unescape(written, escapable))
    }

    fn parameter(&mut self, parameter: &theirs::ParameterExpansion, span: Span, quoting: Quoting) -> PartKind {
        let theirs::ParameterExpansionSyntax::Bourne(expansion) = &parameter.syntax else {
            return variable("", Modifier::Other);
        };
        match expansion {
            Bourne::Access { reference } => {
                if reference.subscript.is_some() {
                    self.bashism("${name[...]}", InDash::Aborts, span);
                }
                variable(&reference.name, Modifier::None)
            }
            Bourne::Operation { reference, operator, operand_word_ast, .. } => {
                variable(&reference.name, self.modifier(operator, operand_word_ast.as_deref(), span, quoting))
            }
            Bourne::Slice { reference, .. } => {
                self.bashism("${name:offset}", InDash::Aborts, span);
                variable(&reference.name, Modifier::Other)
            }
            Bourne::Length { reference }
            | Bourne::Indices { reference }
            | Bourne::Indirect { reference, .. }
            | Bourne::Transformation { reference, .. } => variable(&reference.name, Modifier::Other),
            Bourne::PrefixMatch { prefix, .. } => variable(prefix, Modifier::Other),
        }
    }

    fn modifier(
        &mut self,
        operator: &ParameterOp,
        word: Option<&theirs::Word>,
        at: Span,
        quoting: Quoting,
    ) -> Modifier {
        let mut operand = || word.map(|word| self.quoted_word(word, quoting)).unwrap_or_default();
        match operator {
            ParameterOp::UseDefault | ParameterOp::AssignDefault => Modifier::Default(operand()),
            ParameterOp::UseReplacement => Modifier::Alternative(operand()),
            ParameterOp::Error => Modifier::None,
            ParameterOp::RemoveSuffixShort { pattern } if self.text(pattern.span) == "/*" => Modifier::Folder,
            ParameterOp::RemovePrefixShort { .. }
            | ParameterOp::RemovePrefixLong { .. }
            | ParameterOp::RemoveSuffixShort { .. }
            | ParameterOp::RemoveSuffixLong { .. } => Modifier::Other,
            ParameterOp::ReplaceFirst { .. } | ParameterOp::ReplaceAll { .. } => {
                self.bashism("${name/old/new}", InDash::Aborts, at);
                Modifier::Other
            }
            ParameterOp::UpperFirst | ParameterOp::UpperAll | ParameterOp::LowerFirst | ParameterOp::LowerAll => {
                self.bashism("${name,,}", InDash::Aborts, at);
                Modifier::Other
            }
        }
    }

    pub(super) fn pattern(&mut self, pattern: &theirs::Pattern) -> Word {
        let mut parts = Vec::with_capacity(pattern.parts.len());
        for node in &pattern.parts {
            let kind = match &node.kind {
                theirs::PatternPart::Word(word) => {
                    self.parts(&word.parts, Quoting::None, &mut parts);
                    continue;
                }
                theirs::PatternPart::Literal(text) => self.literal(text, node.span, None),
                _ => PartKind::Literal(self.text(node.span).to_owned()),
            };
            parts.push(Part { kind, quoting: Quoting::None, span: self.span(node.span) });
        }
        Word { parts, span: self.span(pattern.span) }
    }

    pub(super) fn heredoc(&mut self, body: &theirs::HeredocBody, strips_tabs: bool) -> Word {
        let escapable = if body.mode == theirs::HeredocBodyMode::Literal { "" } else { "$`\\\n" };
        let mut parts = Vec::with_capacity(body.parts.len());
        for node in &body.parts {
            let span = self.span(node.span);
            let kind = match &node.kind {
                HeredocBodyPart::Literal(text) => match self.literal(text, node.span, Some(escapable)) {
                    PartKind::Literal(text) if strips_tabs => {
                        let strip = |(index, line)| {
                            if index > 0 || parts.is_empty() { str::trim_start_matches(line, '\t') } else { line }
                        };
                        PartKind::Literal(text.split_inclusive('\n').enumerate().map(strip).collect())
                    }
                    other => other,
                },
                HeredocBodyPart::Variable(name) => variable(name, Modifier::None),
                HeredocBodyPart::CommandSubstitution { body, .. } => PartKind::Substitution(self.list(body)),
                HeredocBodyPart::ArithmeticExpansion { expression_ast, .. } => {
                    PartKind::Arithmetic(self.arithmetic(expression_ast.as_deref()))
                }
                HeredocBodyPart::Parameter(parameter) => self.parameter(parameter, span.clone(), Quoting::Double),
            };
            parts.push(Part { kind, quoting: Quoting::Double, span });
        }
        Word { parts, span: self.span(body.span) }
    }

    pub(super) fn arithmetic(&mut self, expression: Option<&theirs::ArithmeticExprNode>) -> Arithmetic {
        let mut found = Arithmetic::default();
        let mut pending: Vec<_> = expression.into_iter().collect();
        while let Some(node) = pending.pop() {
            match &node.kind {
                ArithmeticExpr::Number(_) => {}
                ArithmeticExpr::Variable(name) | ArithmeticExpr::Indexed { name, .. } => {
                    let span = self.span(node.span);
                    let part = Part { kind: variable(name, Modifier::Other), quoting: Quoting::Double, span };
                    found.operands.push(Word { span: part.span.clone(), parts: vec![part] });
                }
                ArithmeticExpr::ShellWord(word) => found.operands.push(self.quoted_word(word, Quoting::Double)),
                ArithmeticExpr::Parenthesized { expression: inner } | ArithmeticExpr::Unary { expr: inner, .. } => {
                    pending.push(inner);
                }
                ArithmeticExpr::Postfix { expr, .. } => {
                    found.assigned.push(self.text(expr.span).to_owned());
                    pending.push(expr);
                }
                ArithmeticExpr::Binary { left, right, .. } => pending.extend([&**left, right]),
                ArithmeticExpr::Conditional { condition, then_expr, else_expr } => {
                    pending.extend([&**condition, then_expr, else_expr]);
                }
                ArithmeticExpr::Assignment { target, value, .. } => {
                    let (theirs::ArithmeticLvalue::Variable(name) | theirs::ArithmeticLvalue::Indexed { name, .. }) =
                        target;
                    found.assigned.push(name.to_string());
                    pending.push(value);
                }
            }
        }
        found
    }
}

fn variable(name: &str, modifier: Modifier) -> PartKind {
    PartKind::Variable { name: name.to_owned(), modifier }
}

/// Drops each backslash before an `escapable` character, which by default is any.
fn unescape(written: &str, escapable: Option<&str>) -> String {
    let mut text = String::with_capacity(written.len());
    let mut rest = written;
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        rest = after;
        match after.chars().next().filter(|&next| escapable.is_none_or(|set| set.contains(next))) {
            Some(escaped) => {
                text.extend(Some(escaped).filter(|&escaped| escaped != '\n'));
                rest = &after[escaped.len_utf8()..];
            }
            None => text.push('\\'),
        }
    }
    text + rest
}

#[cfg(test)]
mod tests {
    #[test]
    fn parts_keep_their_places_after_an_escape() {
        let source = r#"echo "{\"a\": \"$(b "c")\", $D\"}""#;
        let script = crate::shell::parse(source);
        let written: Vec<_> =
            script.simple_commands()[0].words[1].parts.iter().map(|it| &source[it.span.clone()]).collect();
        assert_eq!(written, [r#"{\"a\": \""#, r#"$(b "c")"#, r#"\", "#, "$D", r#"\"}"#]);
    }

    #[test]
    fn resolves_escapes_as_the_shell_does() {
        for (written, value) in [
            (r#"a\ b\$c"#, "a b$c"),
            (r#""x\"y\$z\n""#, r#"x"y$z\n"#),
            (r#""\$(a \"\$b\") = \$'x' ]""#, r#"$(a "$b") = $'x' ]"#),
            (r"$'a\n\'b'", "a\n'b"),
        ] {
            let script = crate::shell::parse(&format!("echo {written}"));
            assert_eq!(script.simple_commands()[0].words[1].literal().as_deref(), Some(value));
        }
    }
}
