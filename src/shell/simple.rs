//! Simple commands: assignments, words and redirections.

use super::ast::*;
use super::error::Parsed;
use super::parse::Parser;

fn takes_assignments(command: &str) -> bool {
    matches!(command, "export" | "local" | "declare" | "typeset" | "readonly")
}

impl<'a> Parser<'a> {
    pub(super) fn simple(&mut self) -> Parsed<Statement<'a>> {
        let (arena, mut span) = (self.arena, self.at..self.at);
        let (mut assignments, mut declared) = (arena.vec(0), arena.vec(0));
        let (mut words, mut redirects) = (arena.vec::<Word>(4), arena.vec(0));
        let mut is_declaration = false;
        loop {
            if let Some(redirect) = self.redirect()? {
                redirects.push(redirect);
            } else if (words.is_empty() || is_declaration)
                && let Some(assignment) = self.assignment()?
            {
                if is_declaration { &mut declared } else { &mut assignments }.push(assignment);
            } else if let Some(word) = self.word()? {
                is_declaration |= words.is_empty() && takes_assignments(&self.source[word.span.clone()]);
                words.push(word);
            } else {
                break;
            }
            span.end = self.at;
            self.skip_blanks();
        }
        if matches!(words.as_slice(), [name] if name.span == span) && self.eat_empty_parentheses() {
            let function = self.function_body(&self.source[span.clone()])?;
            return Ok(Statement::new(function, span.start..self.at));
        }
        if span.is_empty() {
            return Err(self.unexpected());
        }
        self.note_bash_builtins(&words);
        let simple = arena.alloc(Simple {
            assignments: assignments.into_bump_slice(),
            words: words.into_bump_slice(),
            declared: declared.into_bump_slice(),
            span: span.clone(),
        });
        Ok(Statement { redirects: redirects.into_bump_slice(), ..Statement::new(Command::Simple(simple), span) })
    }

    fn assignment(&mut self) -> Parsed<Option<Assignment<'a>>> {
        let start = self.at;
        let name = self.name();
        let has_subscript = self.eat("[");
        if has_subscript {
            self.take_while(|byte| !matches!(byte, b']' | b'\n' | b';' | b'['));
        }
        let is_closed = !has_subscript || self.eat("]");
        let keeps_old_value = self.eat("+") || has_subscript;
        if name.is_empty() || !is_closed || !self.eat("=") {
            self.at = start;
            return Ok(None);
        }
        let opener = self.token("(");
        let is_array = opener.is_some();
        let values = if let Some(opener) = opener {
            let items = self.words(Self::skip_lines)?;
            // A key such as `[a|b]=1` may hold what ends a word elsewhere.
            let is_in_key = items.last().is_some_and(|item| self.source[item.span.clone()].starts_with('['));
            self.close(opener, ")").map_err(|stop| if is_in_key { stop.doubted() } else { stop })?;
            self.bashism("=(...)", InDash::Aborts, start..self.at);
            items
        } else {
            self.arena.alloc([self.word()?.unwrap_or(Word { parts: &[], span: self.at..self.at })])
        };
        Ok(Some(Assignment { name, values, is_array, keeps_old_value }))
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
}
