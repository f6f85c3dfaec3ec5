//! Commands that start with a keyword or a bracket.

use super::ast::*;
use super::error::{Parsed, Stop};
use super::parse::{Parser, ends_word};
use crate::text::Span;

impl<'a> Parser<'a> {
    pub(super) fn compound(&mut self) -> Parsed<Option<Command<'a>>> {
        let start = self.at;
        if let Some(arithmetic) = self.arithmetic()? {
            self.bashism("((", InDash::Fails, start..start + 2);
            return Ok(Some(Command::Arithmetic(arithmetic)));
        }
        if let Some(opener) = self.token("(") {
            let list = self.commands(opener.clone())?;
            self.close(opener, ")")?;
            return Ok(Some(Command::Subshell(list)));
        }
        let keyword = self.peek_word();
        let parse: fn(&mut Self, Span) -> Parsed<Command<'a>> = match keyword {
            "{" => |parser, opener| parser.body(opener, "}").map(Command::Group),
            "if" => Self::conditional,
            "while" | "until" => Self::repetition,
            "for" | "select" => Self::iteration,
            "case" => Self::selection,
            "[[" => Self::bracketed_test,
            "function" => Self::function,
            "coproc" => Self::coprocess,
            _ => return Ok(None),
        };
        self.at += keyword.len();
        let opener = start..self.at;
        match keyword {
            "[[" => self.bashism("[[", InDash::Fails, opener.clone()),
            "function" => self.bashism("function", InDash::Aborts, opener.clone()),
            _ => {}
        }
        self.skip_blanks();
        parse(self, opener).map(Some)
    }

    /// One command or more, after `opener`.
    fn commands(&mut self, opener: Span) -> Parsed<List<'a>> {
        self.skip_to_command(opener)?;
        self.list()
    }

    fn body(&mut self, opener: Span, closer: &'static str) -> Parsed<List<'a>> {
        let list = self.commands(opener.clone())?;
        self.close_word(opener, closer)?;
        Ok(list)
    }

    fn conditional(&mut self, mut opener: Span) -> Parsed<Command<'a>> {
        let mut branches = self.arena.vec(1);
        let then = loop {
            let condition = self.commands(opener.clone())?;
            let then = self.close_word(opener, "then")?;
            branches.push((condition, self.commands(then.clone())?));
            match self.keyword("elif") {
                Some(elif) => opener = elif,
                None => break then,
            }
        };
        let otherwise = match self.keyword("else") {
            Some(opener) => self.body(opener, "fi")?,
            None => self.close_word(then, "fi").map(|_| List::default())?,
        };
        Ok(Command::If { branches: branches.into_bump_slice(), otherwise })
    }

    fn repetition(&mut self, opener: Span) -> Parsed<Command<'a>> {
        let condition = self.arena.alloc_slice(self.commands(opener.clone())?.iter().cloned());
        if let Some(last) = condition.last_mut() {
            last.is_negated ^= &self.source[opener.clone()] == "until";
        }
        let opener = self.close_word(opener, "do")?;
        Ok(Command::While { condition, body: self.body(opener, "done")? })
    }

    fn iteration(&mut self, opener: Span) -> Parsed<Command<'a>> {
        let start = self.at;
        if self.arithmetic()?.is_some() {
            self.bashism("for ((", InDash::Aborts, start..start + 2);
            return Ok(Command::While { condition: &[], body: self.loop_body(opener)? });
        }
        let variable = self.take_while(|byte| !ends_word(byte));
        self.skip_lines();
        let words = self.eat_word("in").then(|| self.words(Self::skip_blanks)).transpose()?;
        Ok(Command::For { variable, words, body: self.loop_body(opener)? })
    }

    fn loop_body(&mut self, keyword: Span) -> Parsed<List<'a>> {
        self.skip_blanks();
        self.eat(";");
        self.skip_lines();
        if let Some(brace) = self.keyword("{") {
            return self.body(brace, "}");
        }
        let opener = self.close_word(keyword, "do")?;
        self.body(opener, "done")
    }

    fn selection(&mut self, opener: Span) -> Parsed<Command<'a>> {
        let subject = self.arena.alloc(self.required_word()?);
        self.skip_lines();
        self.close_word(opener.clone(), "in")?;
        let mut arms = self.arena.vec(4);
        loop {
            self.skip_lines();
            if self.is_at_word("esac") || self.peek().is_none() {
                break;
            }
            self.eat("(");
            let mut patterns = self.arena.vec(2);
            while patterns.is_empty() || self.eat("|") {
                patterns.push(self.required_word()?);
            }
            if !self.eat(")") {
                // What follows the last arm is read as a pattern where `esac` is missing.
                let is_closed_later = self.source[self.at..].contains("esac");
                return Err(if is_closed_later {
                    self.unexpected()
                } else {
                    Stop::Unclosed { opener, closer: "esac" }
                });
            }
            arms.push(Arm { patterns: patterns.into_bump_slice(), body: self.list()? });
            if self.peek() == Some(b')') {
                return Err(self.unexpected());
            }
            if !(self.eat(";;&") || self.eat(";;") || self.eat(";&")) {
                break;
            }
        }
        self.close_word(opener, "esac")?;
        Ok(Command::Case { subject, arms: arms.into_bump_slice() })
    }

    /// A compound command may have a name before it.
    fn coprocess(&mut self, _: Span) -> Parsed<Command<'a>> {
        let start = self.at;
        self.name();
        self.skip_blanks();
        if self.peek() != Some(b'(') && !matches!(self.peek_word(), "{" | "while" | "until" | "for" | "if" | "case") {
            self.at = start;
        }
        let command = self.nested(Self::command).map_err(Stop::doubted)?;
        Ok(Command::Subshell(self.arena.alloc([command])))
    }

    fn function(&mut self, _: Span) -> Parsed<Command<'a>> {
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
        Ok(Command::Function { name, body: self.arena.alloc(self.nested(Self::command)?) })
    }

    fn bracketed_test(&mut self, opener: Span) -> Parsed<Command<'a>> {
        let stop = match self.joined_tests(Connector::Or) {
            Ok(test) if self.eat_word("]]") => return Ok(Command::Test(test)),
            Err(stop @ (Stop::Limit(_) | Stop::Unknown(_) | Stop::Unclosed { closer: "\"" | "'", .. })) => {
                return Err(stop);
            }
            Err(stop) => stop,
            Ok(_) => self.unexpected(),
        };
        // The grammar of tests is known only roughly, so only a missing `]]` is certain.
        let rest_of_line = self.source[self.at..].lines().next().unwrap_or_default();
        let is_closed = self.source[opener.end..self.at].contains(" ]]")
            || rest_of_line.contains("]]")
            || rest_of_line.ends_with(['\\', '&', '|']);
        Err(if is_closed { stop.doubted() } else { Stop::Unclosed { opener, closer: "]]" } })
    }

    /// `&&` binds more tightly than `||`.
    fn joined_tests(&mut self, connector: Connector) -> Parsed<&'a Test<'a>> {
        let mut tests = self.arena.vec(2);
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
            return Ok(self.arena.alloc(Test::Not(self.nested(Self::test)?)));
        }
        if let Some(opener) = self.token("(") {
            let inner = self.nested(|parser| parser.joined_tests(Connector::Or))?;
            return self.close(opener, ")").map(|_| inner);
        }
        let left = self.required_word()?;
        let written = &self.source[left.span.clone()];
        let operator = match (self.rest(), self.peek_word()) {
            ([b'<' | b'>', ..], _) => &self.source[self.at..=self.at],
            ([b'&' | b'|' | b')' | b'\n', ..], _) | (_, "]]") => return Ok(self.arena.alloc(Test::Word(left))),
            (_, word @ ("=" | "==" | "!=" | "=~")) => word,
            _ if matches!(written.as_bytes(), [b'-', _]) => {
                return Ok(self.arena.alloc(Test::Unary { operator: written, operand: self.required_word()? }));
            }
            (_, word) if word.starts_with('-') => word,
            _ => return Err(self.unexpected()),
        };
        self.at += operator.len();
        let right = if operator == "=~" { self.regex_word()? } else { self.required_word()? };
        Ok(self.arena.alloc(Test::Binary { left, operator, right }))
    }

    /// As a balanced tree, so that a long chain is not a deep one. There must be at least one test.
    fn join(&self, tests: &[&'a Test<'a>], connector: Connector) -> &'a Test<'a> {
        if let [only] = tests {
            return only;
        }
        let (earlier, later) = tests.split_at(tests.len().div_ceil(2));
        self.arena.alloc(Test::Joined(self.join(earlier, connector), connector, self.join(later, connector)))
    }
}
