//! Visiting every statement of a tree.

use super::ast::*;

impl<'a> Script<'a> {
    /// Visits each statement before those inside it, the ones in substitutions and functions included.
    pub fn walk(&self, visit: &mut dyn FnMut(&'a Statement<'a>)) {
        Walk(visit).list(self.body);
    }

    pub fn simple_commands(&self) -> Vec<&'a Simple<'a>> {
        let mut found = Vec::new();
        self.walk(&mut |statement| {
            if let Command::Simple(simple) = statement.command {
                found.push(simple);
            }
        });
        found
    }
}

struct Walk<'a, 'visit>(&'visit mut dyn FnMut(&'a Statement<'a>));

impl<'a> Walk<'a, '_> {
    fn list(&mut self, list: &'a [Statement<'a>]) {
        list.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &'a Statement<'a>) {
        (self.0)(statement);
        match &statement.command {
            Command::Simple(simple) => {
                self.words(simple.assignments.iter().chain(simple.declared).flat_map(|set| set.values));
                self.words(simple.words);
            }
            Command::Pipeline(list) | Command::Group(list) | Command::Subshell(list) => self.list(list),
            Command::Chain { first, rest } => {
                self.statement(first);
                rest.iter().for_each(|(_, next)| self.statement(next));
            }
            Command::If { branches, otherwise } => {
                for (condition, body) in *branches {
                    self.list(condition);
                    self.list(body);
                }
                self.list(otherwise);
            }
            Command::While { condition, body } => {
                self.list(condition);
                self.list(body);
            }
            Command::For { words, body, .. } => {
                self.words(words.unwrap_or_default());
                self.list(body);
            }
            Command::Case { subject, arms } => {
                self.words([*subject]);
                for arm in *arms {
                    self.words(arm.patterns);
                    self.list(arm.body);
                }
            }
            Command::Test(test) => self.test(test),
            Command::Arithmetic(arithmetic) => self.words(arithmetic.operands),
            Command::Function { body, .. } => self.statement(body),
        }
        self.words(statement.redirects.iter().map(|redirect| &redirect.target));
    }

    fn test(&mut self, test: &'a Test<'a>) {
        match test {
            Test::Word(word) | Test::Unary { operand: word, .. } => self.words([word]),
            Test::Not(inner) => self.test(inner),
            Test::Binary { left, right, .. } => self.words([left, right]),
            Test::Joined(left, _, right) => {
                self.test(left);
                self.test(right);
            }
        }
    }

    fn words(&mut self, words: impl IntoIterator<Item = &'a Word<'a>>) {
        words.into_iter().flat_map(|word| word.parts).for_each(|part| self.part(part));
    }

    fn part(&mut self, part: &'a Part<'a>) {
        match &part.kind {
            PartKind::Substitution(list) | PartKind::Process(list) => self.list(list),
            PartKind::Arithmetic(arithmetic) => self.words(arithmetic.operands),
            PartKind::Variable {
                modifier: Modifier::Default(word) | Modifier::Alternative(word) | Modifier::Substituting(word),
                ..
            } => {
                self.words([*word]);
            }
            PartKind::Variable { .. } | PartKind::Literal(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_commands_in_lists_loops_and_substitutions() {
        let source = "A=$(a) b \"$(c | d)\" && for x in `e`; do f <(g); done; export B=${C:-$(h)}";
        let arena = crate::arena::Arena::default();
        let script = crate::shell::parse(source, &arena);
        let names: Vec<_> = script.simple_commands().iter().filter_map(|simple| simple.name()).collect();
        assert_eq!(names, ["b", "a", "c", "d", "e", "f", "g", "export", "h"]);
    }
}
