//! Strings, unquoted arguments and variables, read from the real code.

use tree_sitter::Node;

use super::respell::variable_length;
use super::{Lowerer, children};
use crate::script::facts::GapReason;
use crate::script::ir::{Expr, ExprKind};
use crate::text::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Quoting {
    None,
    Single,
    Double,
    HereString,
}

/// The `$(...)` in `nodes`, without those inside another.
fn substitutions<'t>(nodes: &[Node<'t>]) -> Vec<Node<'t>> {
    let (mut found, mut pending) = (Vec::new(), nodes.to_vec());
    while let Some(node) = pending.pop() {
        match node.kind() {
            "sub_expression" => found.push(node),
            _ => pending.extend(children(node)),
        }
    }
    found
}

impl<'a> Lowerer<'a, '_> {
    /// The text at `span`, which the grammar has as `nodes`. The result's span is without quotes.
    pub(super) fn word(&mut self, span: Span, nodes: &[Node]) -> Expr<'a> {
        let text = self.code.get(span.clone()).unwrap_or_default();
        let between = |start: usize, end: usize| span.start + start..span.start + end.max(start);
        let lines = || between(text.find('\n').map_or(0, |at| at + 1), text.rfind('\n').unwrap_or_default());
        let (span, quoting) = match text.as_bytes() {
            [b'@', b'\'', ..] => return self.build.string(&self.code[lines()], lines()),
            [b'@', b'"', ..] => (lines(), Quoting::HereString),
            [b'\'', .., b'\''] => (between(1, text.len() - 1), Quoting::Single),
            [b'"', .., b'"'] => (between(1, text.len() - 1), Quoting::Double),
            _ => (between(0, text.len()), Quoting::None),
        };
        let pieces = self.pieces(span.clone(), quoting, &substitutions(nodes));
        ExprKind::Template(self.arena.alloc_slice(pieces)).at(span)
    }

    fn pieces(&mut self, span: Span, mut quoting: Quoting, substitutions: &[Node]) -> Vec<Expr<'a>> {
        let (mut pieces, mut literal) = (Vec::new(), String::new());
        let (mut at, mut literal_start) = (span.start, span.start);
        while let Some(rest) = self.code.get(at..span.end)
            && let Some(first) = rest.chars().next()
        {
            if quoting != Quoting::Single
                && let Some(expansion) = self.expansion(at..span.end, substitutions)
            {
                pieces.push(self.build.string(&std::mem::take(&mut literal), literal_start..at));
                at = expansion.span.end;
                literal_start = at;
                pieces.push(expansion);
                continue;
            }
            at += first.len_utf8();
            match (quoting, first, rest.chars().nth(1)) {
                (Quoting::Single, '\'', Some('\'')) | (Quoting::Double, '"', Some('"')) => {
                    literal.push(first);
                    at += 1;
                }
                (Quoting::Single, '\'', _) | (Quoting::Double, '"', _) => quoting = Quoting::None,
                (Quoting::None, '\'', _) => quoting = Quoting::Single,
                (Quoting::None, '"', _) => quoting = Quoting::Double,
                (_, '`', Some(escaped)) if quoting != Quoting::Single => {
                    literal.push(match escaped {
                        'n' => '\n',
                        'r' | 't' | 'a' | 'e' | '0' => ' ',
                        other => other,
                    });
                    at += escaped.len_utf8();
                }
                _ => literal.push(first),
            }
        }
        pieces.push(self.build.string(&literal, literal_start..span.end));
        pieces
    }

    /// The variable or `$(...)` at the start of `span`.
    fn expansion(&mut self, span: Span, substitutions: &[Node]) -> Option<Expr<'a>> {
        let text = &self.code[span.clone()];
        if !text.starts_with("$(") {
            return Some(self.variable(span.start..span.start + variable_length(text.as_bytes())?));
        }
        let node = substitutions.iter().find(|node| node.start_byte() == span.start);
        Some(node.map_or(ExprKind::Unfollowed(GapReason::Unparsed).at(span), |&node| self.value(node)))
    }

    /// As it is written, without `$` and braces.
    pub(super) fn bare_name(&self, variable: &Span) -> &str {
        self.code.get(variable.start + 1..variable.end).unwrap_or_default().trim_matches(['{', '}'])
    }

    /// `$script:a` and `$a` have one name. That of `$env:A` is `env:A`.
    pub(super) fn variable_name(&self, span: Span) -> Expr<'a> {
        let name = match self.bare_name(&span).split_once(':') {
            Some((drive, name)) if drive.eq_ignore_ascii_case("env") => format!("env:{name}"),
            Some((_, name)) => format!("${}", name.to_lowercase()),
            None => format!("${}", self.bare_name(&span).to_lowercase()),
        };
        self.build.name(&name, span)
    }

    pub(super) fn variable(&self, span: Span) -> Expr<'a> {
        match self.variable_name(span.clone()).kind {
            ExprKind::Name("$true") => ExprKind::Bool(true),
            ExprKind::Name("$false") => ExprKind::Bool(false),
            ExprKind::Name("$null") => ExprKind::Null,
            ExprKind::Name("$input") => self.intrinsic("<input>", []),
            name => name,
        }
        .at(span)
    }
}
