//! The parser's commands as our statements, noting bash-only syntax on the way.

use shuck_ast as theirs;
use shuck_ast::{BinaryOp, BuiltinCommand, CompoundCommand, ConditionalBinaryOp, ConditionalExpr, DeclOperand};

use super::ast::*;
use crate::text::Span;

/// Beyond what the parser accepts, except for a chain such as `time time ...`. It bounds every walk of the tree.
const MAX_DEPTH: usize = 100;

pub(super) struct Converter<'a> {
    pub source: &'a str,
    pub bashisms: Vec<Bashism>,
    /// The parser accepts `echo a (b)` as two commands, which no shell does.
    pub lacks_separator: bool,
    pub depth: usize,
}

impl<'a> Converter<'a> {
    /// Always a valid range of the source, which the parser's spans are not inside backquotes.
    pub fn span(&self, span: theirs::Span) -> Span {
        let start = self.source.floor_char_boundary(span.start.offset());
        start..self.source.floor_char_boundary(span.end.offset()).max(start)
    }

    pub fn text(&self, span: theirs::Span) -> &'a str {
        &self.source[self.span(span)]
    }

    pub fn bashism(&mut self, syntax: &'static str, in_dash: InDash, span: Span) {
        self.bashisms.push(Bashism { syntax, in_dash, span });
    }

    pub fn list(&mut self, list: &theirs::StmtSeq) -> List {
        let statements: List = list.stmts.iter().map(|statement| self.statement(statement)).collect();
        let between = |pair: &[Statement]| self.source.get(pair[0].span.end..pair[1].span.start);
        self.lacks_separator |= statements.windows(2).filter_map(between).any(|gap| !gap.contains([';', '&', '\n']));
        statements
    }

    /// The parser's own span takes in the token that follows.
    fn statement_span(&self, statement: &theirs::Stmt) -> Span {
        let span = self.span(statement.span);
        let last_word = match &statement.command {
            theirs::Command::Simple(simple) => {
                let assigned = simple.assignments.iter().map(|assignment| assignment.span);
                let words = simple.args.iter().chain([&simple.name]).map(|word| word.span);
                let parts = assigned.chain(words).chain(statement.redirects.iter().map(|redirect| redirect.span));
                parts.map(|part| self.span(part)).filter(|part| !part.is_empty()).map(|part| part.end).max()
            }
            _ => None,
        };
        let trimmed = self.source[span.clone()].trim_end_matches([' ', '\t', '\r', '\n', ';', '&', '|']);
        span.start..last_word.map_or(span.start + trimmed.len(), |end| end.clamp(span.start, span.end))
    }

    fn statement(&mut self, statement: &theirs::Stmt) -> Statement {
        self.depth += 1;
        let converted = self.statement_within_depth(statement);
        self.depth -= 1;
        converted
    }

    fn statement_within_depth(&mut self, statement: &theirs::Stmt) -> Statement {
        let is_background = matches!(statement.terminator, Some(theirs::StmtTerminator::Background(_)));
        let terminator = statement.terminator_span.map(|span| self.span(span));
        let span = self.statement_span(statement);
        Statement {
            command: if self.depth > MAX_DEPTH {
                Command::Group(Vec::new())
            } else {
                self.command(&statement.command, &span)
            },
            redirects: statement.redirects.iter().map(|redirect| self.redirect(redirect)).collect(),
            is_negated: statement.negated,
            background: terminator.filter(|_| is_background),
            span,
        }
    }

    fn command(&mut self, command: &theirs::Command, span: &Span) -> Command {
        match command {
            theirs::Command::Simple(simple) => {
                let words = std::iter::once(&simple.name).filter(|name| !self.span(name.span).is_empty());
                let words: Vec<_> = words.chain(&simple.args).collect();
                let words = words.into_iter().map(|word| self.word(word)).collect();
                self.simple(&simple.assignments, words, Vec::new(), span)
            }
            theirs::Command::Builtin(builtin) => self.builtin(builtin, span),
            theirs::Command::Decl(declaration) => self.declaration(declaration, span),
            theirs::Command::Binary(binary) => self.binary(binary),
            theirs::Command::Compound(compound) => self.compound(compound),
            theirs::Command::Function(function) => {
                if let Some(keyword) = function.header.function_keyword_span {
                    self.bashism("function", InDash::Aborts, self.span(keyword));
                }
                let name = function.header.entries.first().map_or("", |entry| self.text(entry.word.span));
                Command::Function { name: name.to_owned(), body: self.statement(&function.body).into() }
            }
            theirs::Command::AnonymousFunction(function) => Command::Group(vec![self.statement(&function.body)]),
        }
    }

    fn simple(
        &mut self,
        set: &[theirs::Assignment],
        words: Vec<Word>,
        declared: Vec<Assignment>,
        at: &Span,
    ) -> Command {
        let assignments = set.iter().map(|assignment| self.assignment(assignment)).collect();
        self.note_bash_builtins(&words);
        Command::Simple(Simple { assignments, words, declared, span: at.clone() })
    }

    fn note_bash_builtins(&mut self, words: &[Word]) {
        let plain = |word: &'_ Word| &self.source[word.span.clone()];
        let Some(name) = words.first() else { return };
        let argument = |text: &str| words.iter().find(|word| plain(word) == text);
        let found = match plain(name) {
            "[" | "test" => argument("==").map(|word| ("==", InDash::Fails, word)),
            "read" => {
                let is_bash_option =
                    |word: &&Word| plain(word).starts_with('-') && plain(word).contains(['a', 'd', 'n', 't']);
                words.iter().find(is_bash_option).map(|word| ("read -a/-d/-n/-t", InDash::Fails, word))
            }
            "set" => argument("pipefail").map(|word| ("pipefail", InDash::Aborts, word)),
            other => ["source", "declare", "shopt", "mapfile", "readarray", "let", "pushd"]
                .into_iter()
                .find(|&builtin| builtin == other)
                .map(|builtin| (builtin, InDash::Fails, name)),
        };
        if let Some((syntax, in_dash, word)) = found {
            self.bashism(syntax, in_dash, word.span.clone());
        }
    }

    fn builtin(&mut self, builtin: &BuiltinCommand, span: &Span) -> Command {
        let (name, operand, assignments) = match builtin {
            BuiltinCommand::Break(command) => ("break", &command.depth, &command.assignments),
            BuiltinCommand::Continue(command) => ("continue", &command.depth, &command.assignments),
            BuiltinCommand::Return(command) => ("return", &command.code, &command.assignments),
            BuiltinCommand::Exit(command) => ("exit", &command.code, &command.assignments),
        };
        let start = span.start + self.source[span.clone()].find(name).unwrap_or(0);
        let mut words = vec![literal_word(name, start..span.end.min(start + name.len()))];
        words.extend(operand.as_ref().map(|word| self.word(word)));
        self.simple(assignments, words, Vec::new(), span)
    }

    fn declaration(&mut self, declaration: &theirs::DeclClause, span: &Span) -> Command {
        let mut words = vec![literal_word(&declaration.variant, self.span(declaration.variant_span))];
        let mut declared = Vec::new();
        for operand in &declaration.operands {
            match operand {
                DeclOperand::Flag(word) | DeclOperand::Dynamic(word) => words.push(self.word(word)),
                DeclOperand::Name(variable) => words.push(literal_word(&variable.name, self.span(variable.span))),
                DeclOperand::Assignment(assignment) => declared.push(self.assignment(assignment)),
            }
        }
        self.simple(&declaration.assignments, words, declared, span)
    }

    fn assignment(&mut self, assignment: &theirs::Assignment) -> Assignment {
        let (values, is_array) = match &assignment.value {
            theirs::AssignmentValue::Scalar(word) => (vec![self.word(word)], false),
            theirs::AssignmentValue::Compound(array) => {
                self.bashism("=(...)", InDash::Aborts, self.span(assignment.span));
                (array.elements.iter().map(|element| self.word(&element.value().word)).collect(), true)
            }
        };
        let keeps_old_value = assignment.append || assignment.target.subscript.is_some();
        Assignment { name: assignment.target.name.to_string(), values, is_array, keeps_old_value }
    }

    /// The parser nests operators to the left; a loop flattens them without recursing.
    fn binary(&mut self, binary: &theirs::BinaryCommand) -> Command {
        let is_pipe = |binary: &theirs::BinaryCommand| matches!(binary.op, BinaryOp::Pipe | BinaryOp::PipeAll);
        let mut links = vec![binary];
        let mut first = &binary.left;
        while let theirs::Command::Binary(inner) = &first.command
            && is_pipe(inner) == is_pipe(binary)
            && !first.negated
        {
            links.push(inner);
            first = &inner.left;
        }
        let first = self.statement(first);
        let mut rest = Vec::with_capacity(links.len());
        for link in links.into_iter().rev() {
            if link.op == BinaryOp::PipeAll {
                self.bashism("|&", InDash::Aborts, self.span(link.op_span));
            }
            let connector = if link.op == BinaryOp::Or { Connector::Or } else { Connector::And };
            rest.push((connector, self.statement(&link.right)));
        }
        if is_pipe(binary) {
            Command::Pipeline(std::iter::once(first).chain(rest.into_iter().map(|link| link.1)).collect())
        } else {
            Command::Chain { first: Box::new(first), rest }
        }
    }

    fn compound(&mut self, compound: &CompoundCommand) -> Command {
        match compound {
            CompoundCommand::If(command) => {
                let mut branches = vec![(self.list(&command.condition), self.list(&command.then_branch))];
                branches.extend(command.elif_branches.iter().map(|(test, body)| (self.list(test), self.list(body))));
                let otherwise = command.else_branch.as_ref().map(|body| self.list(body)).unwrap_or_default();
                Command::If { branches, otherwise }
            }
            CompoundCommand::For(command) => Command::For {
                variable: command.targets.first().map_or("", |target| self.text(target.span)).to_owned(),
                words: command.words.as_ref().map(|words| words.iter().map(|word| self.word(word)).collect()),
                body: self.list(&command.body),
            },
            CompoundCommand::ArithmeticFor(command) => {
                self.bashism("for ((", InDash::Aborts, self.span(command.left_paren_span));
                Command::While { condition: Vec::new(), body: self.list(&command.body) }
            }
            CompoundCommand::While(command) => {
                Command::While { condition: self.list(&command.condition), body: self.list(&command.body) }
            }
            CompoundCommand::Until(command) => {
                let mut condition = self.list(&command.condition);
                if let Some(last) = condition.last_mut() {
                    last.is_negated ^= true;
                }
                Command::While { condition, body: self.list(&command.body) }
            }
            CompoundCommand::Case(command) => Command::Case {
                subject: self.word(&command.word),
                arms: command.cases.iter().map(|arm| self.arm(arm)).collect(),
            },
            CompoundCommand::Subshell(body) => Command::Subshell(self.list(body)),
            CompoundCommand::BraceGroup(body) => Command::Group(self.list(body)),
            CompoundCommand::Arithmetic(command) => {
                self.bashism("((", InDash::Fails, self.span(command.left_paren_span));
                Command::Arithmetic(self.arithmetic(command.expr_ast.as_ref()))
            }
            CompoundCommand::Conditional(command) => {
                self.bashism("[[", InDash::Fails, self.span(command.left_bracket_span));
                Command::Test(self.test(&command.expression))
            }
            CompoundCommand::Time(time) => Command::Group(time.command.iter().map(|it| self.statement(it)).collect()),
            CompoundCommand::Coproc(command) => Command::Subshell(vec![self.statement(&command.body)]),
            CompoundCommand::Select(command) => Command::Group(self.list(&command.body)),
            // Only zsh has these.
            CompoundCommand::Repeat(_) | CompoundCommand::Foreach(_) | CompoundCommand::Always(_) => {
                Command::Group(Vec::new())
            }
        }
    }

    fn arm(&mut self, arm: &theirs::CaseItem) -> Arm {
        Arm { patterns: arm.patterns.iter().map(|pattern| self.pattern(pattern)).collect(), body: self.list(&arm.body) }
    }

    fn test(&mut self, test: &ConditionalExpr) -> Test {
        match test {
            ConditionalExpr::Parenthesized(inner) => self.test(&inner.expr),
            ConditionalExpr::Unary(unary) if unary.op == theirs::ConditionalUnaryOp::Not => {
                Test::Not(Box::new(self.test(&unary.expr)))
            }
            ConditionalExpr::Unary(unary) => {
                Test::Unary { operator: self.text(unary.op_span).to_owned(), operand: self.operand(&unary.expr) }
            }
            ConditionalExpr::Binary(binary) => {
                let connector = match binary.op {
                    ConditionalBinaryOp::And => Connector::And,
                    ConditionalBinaryOp::Or => Connector::Or,
                    _ => {
                        let (left, right) = (self.operand(&binary.left), self.operand(&binary.right));
                        return Test::Binary { left, operator: self.text(binary.op_span).to_owned(), right };
                    }
                };
                Test::Joined(Box::new(self.test(&binary.left)), connector, Box::new(self.test(&binary.right)))
            }
            operand => Test::Word(self.operand(operand)),
        }
    }

    fn operand(&mut self, operand: &ConditionalExpr) -> Word {
        match operand {
            ConditionalExpr::Word(word) | ConditionalExpr::Regex(word) => self.word(word),
            ConditionalExpr::Pattern(pattern) => self.pattern(pattern),
            other => literal_word(self.text(other.span()), self.span(other.span())),
        }
    }

    fn redirect(&mut self, redirect: &theirs::Redirect) -> Redirect {
        use theirs::RedirectKind as Theirs;
        let span = self.span(redirect.span);
        let (kind, descriptor) = match redirect.kind {
            Theirs::Output | Theirs::Clobber | Theirs::Append => (RedirectKind::Write, 1),
            Theirs::Input | Theirs::ReadWrite => (RedirectKind::Read, 0),
            Theirs::HereDoc | Theirs::HereDocStrip | Theirs::HereString => (RedirectKind::Text, 0),
            Theirs::DupOutput => (RedirectKind::Duplicate, 1),
            Theirs::DupInput => (RedirectKind::Duplicate, 0),
            Theirs::OutputBoth => (RedirectKind::WriteBoth, 1),
        };
        match redirect.kind {
            Theirs::HereString => self.bashism("<<<", InDash::Aborts, span.clone()),
            Theirs::OutputBoth => self.bashism("&>", InDash::Differs, span.clone()),
            _ => {}
        }
        let target = match &redirect.target {
            theirs::RedirectTarget::Word(word) => self.word(word),
            theirs::RedirectTarget::Heredoc(heredoc) => self.heredoc(&heredoc.body, heredoc.delimiter.strip_tabs),
        };
        Redirect { descriptor: redirect.fd.unwrap_or(descriptor), kind, target, span }
    }
}

fn literal_word(text: &str, span: Span) -> Word {
    let part = Part { kind: PartKind::Literal(text.to_owned()), quoting: Quoting::None, span: span.clone() };
    Word { parts: vec![part], span }
}
