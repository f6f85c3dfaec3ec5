//! Commands that start with a keyword or a bracket.

use super::ast::*;
use super::parse::{Parsed, Parser, Stop, ends_word};

impl<'a> Parser<'a> {
    pub(super) fn compound(&mut self) -> Parsed<Option<Command<'a>>> {
        let start = self.at;
        if let Some(arithmetic) = self.arithmetic()? {
            self.bashism("((", InDash::Fails, start..start + 2);
            return Ok(Some(Command::Arithmetic(arithmetic)));
        }
        if self.eat("(") {
            return self.body(")").map(|list| Some(Command::Subshell(list)));
        }
        let keyword = self.peek_word();
        let parse: fn(&mut Self) -> Parsed<Command<'a>> = match keyword {
            "{" => |parser| parser.body("}").map(Command::Group),
            "if" => Self::conditional,
            "while" => |parser| parser.repetition(false),
            "until" => |parser| parser.repetition(true),
            "for" | "select" => Self::iteration,
            "case" => Self::selection,
            "[[" => Self::bracketed_test,
            "function" => Self::function,
            "coproc" => |parser| Ok(Command::Subshell(parser.arena.one([parser.nested(Self::command)?]))),
            _ => return Ok(None),
        };
        self.at += keyword.len();
        match keyword {
            "[[" => self.bashism("[[", InDash::Fails, start..self.at),
            "function" => self.bashism("function", InDash::Aborts, start..self.at),
            _ => {}
        }
        self.skip_blanks();
        parse(self).map(Some)
    }

    fn commands(&mut self) -> Parsed<List<'a>> {
        Some(self.list()?).filter(|list| !list.is_empty()).ok_or(Stop::Syntax)
    }

    fn body(&mut self, closer: &str) -> Parsed<List<'a>> {
        let list = self.commands()?;
        if closer == ")" { self.expect(closer) } else { self.expect_word(closer) }.map(|()| list)
    }

    fn conditional(&mut self) -> Parsed<Command<'a>> {
        let mut branches = self.arena.growing(1);
        while branches.is_empty() || self.eat_word("elif") {
            branches.push((self.body("then")?, self.commands()?));
        }
        let otherwise = if self.eat_word("else") { self.commands()? } else { &[] };
        self.expect_word("fi").map(|()| Command::If { branches: branches.into_bump_slice(), otherwise })
    }

    fn repetition(&mut self, is_until: bool) -> Parsed<Command<'a>> {
        let condition = self.arena.each(self.body("do")?.iter().cloned());
        if let Some(last) = condition.last_mut() {
            last.is_negated ^= is_until;
        }
        Ok(Command::While { condition, body: self.body("done")? })
    }

    fn iteration(&mut self) -> Parsed<Command<'a>> {
        let start = self.at;
        if self.arithmetic()?.is_some() {
            self.bashism("for ((", InDash::Aborts, start..start + 2);
            return Ok(Command::While { condition: &[], body: self.loop_body()? });
        }
        let variable = self.take_while(|byte| !ends_word(byte));
        self.skip_lines();
        let words = self.eat_word("in").then(|| self.words(Self::skip_blanks)).transpose()?;
        Ok(Command::For { variable, words, body: self.loop_body()? })
    }

    fn loop_body(&mut self) -> Parsed<List<'a>> {
        self.skip_blanks();
        self.eat(";");
        self.skip_lines();
        if self.eat_word("{") { self.body("}") } else { self.expect_word("do").and_then(|()| self.body("done")) }
    }

    fn selection(&mut self) -> Parsed<Command<'a>> {
        let subject = self.arena.one(self.required_word()?);
        self.skip_lines();
        self.expect_word("in")?;
        let mut arms = self.arena.growing(4);
        loop {
            self.skip_lines();
            if self.eat_word("esac") {
                return Ok(Command::Case { subject, arms: arms.into_bump_slice() });
            }
            self.eat("(");
            let mut patterns = self.arena.growing(2);
            while patterns.is_empty() || self.eat("|") {
                patterns.push(self.required_word()?);
            }
            self.expect(")")?;
            arms.push(Arm { patterns: patterns.into_bump_slice(), body: self.list()? });
            if ![";;&", ";;", ";&"].iter().any(|end| self.eat(end)) && !self.is_at_word("esac") {
                return Err(Stop::Syntax);
            }
        }
    }

    fn function(&mut self) -> Parsed<Command<'a>> {
        let name = self.take_while(|byte| !ends_word(byte));
        self.skip_blanks();
        self.eat_empty_parentheses();
        self.function_body(name)
    }

    pub(super) fn eat_empty_parentheses(&mut self) -> bool {
        let after = self.rest().strip_prefix(b"(").and_then(|rest| rest.trim_ascii_start().strip_prefix(b")"));
        after.map(|after| self.at = self.source.len() - after.len()).is_some()
    }

    pub(super) fn function_body(&mut self, name: &'a str) -> Parsed<Command<'a>> {
        self.skip_lines();
        Ok(Command::Function { name, body: self.arena.one(self.nested(Self::command)?) })
    }

    fn bracketed_test(&mut self) -> Parsed<Command<'a>> {
        let test = self.joined_tests(Connector::Or)?;
        self.expect_word("]]").map(|()| Command::Test(test))
    }

    /// `&&` binds more tightly than `||`.
    fn joined_tests(&mut self, connector: Connector) -> Parsed<&'a Test<'a>> {
        let mut tests = self.arena.growing(2);
        loop {
            tests.push(if connector == Connector::Or { self.joined_tests(Connector::And)? } else { self.test()? });
            self.skip_lines();
            if !self.eat(if connector == Connector::Or { "||" } else { "&&" }) {
                return Ok(self.join(&tests, connector));
            }
        }
    }

    fn test(&mut self) -> Parsed<&'a Test<'a>> {
        self.skip_lines();
        if self.eat_word("!") {
            return Ok(self.arena.one(Test::Not(self.nested(Self::test)?)));
        }
        if self.eat("(") {
            let inner = self.nested(|parser| parser.joined_tests(Connector::Or))?;
            return self.expect(")").map(|()| inner);
        }
        let left = self.required_word()?;
        let written = &self.source[left.span.clone()];
        let operator = match (self.rest(), self.peek_word()) {
            ([b'<' | b'>', ..], _) => &self.source[self.at..=self.at],
            ([b'&' | b'|' | b')' | b'\n', ..], _) | (_, "]]") => return Ok(self.arena.one(Test::Word(left))),
            (_, word @ ("=" | "==" | "!=" | "=~")) => word,
            _ if matches!(written.as_bytes(), [b'-', _]) => {
                return Ok(self.arena.one(Test::Unary { operator: written, operand: self.required_word()? }));
            }
            (_, word) if word.starts_with('-') => word,
            _ => return Err(Stop::Syntax),
        };
        self.at += operator.len();
        let right = if operator == "=~" { self.regex_word()? } else { self.required_word()? };
        Ok(self.arena.one(Test::Binary { left, operator, right }))
    }

    /// As a balanced tree, so that a long chain is not a deep one. There must be at least one test.
    fn join(&self, tests: &[&'a Test<'a>], connector: Connector) -> &'a Test<'a> {
        if let [only] = tests {
            return only;
        }
        let (earlier, later) = tests.split_at(tests.len().div_ceil(2));
        self.arena.one(Test::Joined(self.join(earlier, connector), connector, self.join(later, connector)))
    }
}
