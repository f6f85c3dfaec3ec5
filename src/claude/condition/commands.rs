//! The simple commands of a command line that Claude Code understands in full.
//!
//! Every function here gives `None` at the first thing that it would not understand.

use rustc_hash::FxHashMap;

use super::bash::collapse_blanks;
use super::wrappers;
use crate::shell::{self, *};
use crate::text::Span;

/// Variables that are taken to be set, to a value that is not known.
const ALWAYS_SET: &[&str] = &["PWD", "OLDPWD", "USER", "PATH", "SHELL", "TMPDIR", "RANDOM", "?"];

#[derive(Clone, PartialEq)]
enum Value {
    Known(String),
    Unknown,
    Unusable,
}

struct Reader<'a> {
    source: &'a str,
    variables: FxHashMap<String, Value>,
    spellings: Vec<String>,
}

/// Each text that a pattern is tried on.
pub fn spellings(script: &Script, source: &str, home: &str) -> Option<Vec<String>> {
    if source.contains("\\ ") {
        return None;
    }
    let always_set = ALWAYS_SET.iter().map(|name| (name.to_string(), Value::Unknown));
    let variables = always_set.chain([("HOME".to_owned(), Value::Known(home.to_owned()))]).collect();
    let mut reader = Reader { source, variables, spellings: Vec::new() };
    reader.list(&script.body)?;
    Some(reader.spellings)
}

impl<'a> Reader<'a> {
    fn text(&self, span: &Span) -> Option<&'a str> {
        self.source.get(span.clone())
    }

    fn list(&mut self, list: &[Statement]) -> Option<()> {
        list.iter().try_for_each(|statement| self.statement(statement))
    }

    /// Reads something whose assignments may or may not outlast it.
    fn apart(&mut self, read: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let before = self.variables.clone();
        read(self)?;
        self.variables.retain(|name, value| before.get(name) == Some(value));
        Some(())
    }

    fn statement(&mut self, statement: &Statement) -> Option<()> {
        if let Command::Simple(simple) = &statement.command {
            statement.redirects.iter().try_for_each(|redirect| self.redirect(redirect, simple))?;
            return self.simple(simple);
        }
        if !statement.redirects.is_empty() {
            return None;
        }
        match &statement.command {
            Command::Pipeline(parts) => parts.iter().try_for_each(|part| self.apart(|reader| reader.statement(part))),
            Command::Subshell(list) => self.apart(|reader| reader.list(list)),
            Command::Chain { first, rest } if rest.iter().all(|(connector, _)| *connector == Connector::And) => {
                self.statement(first)?;
                self.apart(|reader| rest.iter().try_for_each(|(_, next)| reader.statement(next)))
            }
            Command::Chain { first, rest } => {
                let mut all = std::iter::once(&**first).chain(rest.iter().map(|(_, next)| next));
                all.try_for_each(|next| self.apart(|reader| reader.statement(next)))
            }
            Command::If { branches, otherwise } => {
                let lists = branches.iter().flat_map(|(condition, body)| [condition, body]);
                lists.chain([otherwise]).try_for_each(|list| self.apart(|reader| reader.list(list)))
            }
            Command::While { condition, body } if !self.text(&statement.span)?.starts_with("for") => {
                self.apart(|reader| reader.list(condition).and_then(|()| reader.list(body)))
            }
            Command::For { variable, words, body } if !self.text(&statement.span)?.starts_with("select") => {
                words.iter().flatten().try_for_each(|word| self.word(word, true).map(drop))?;
                self.variables.insert(variable.clone(), Value::Unusable);
                self.apart(|reader| reader.list(body))
            }
            // The parser makes a group of the keyword `time`.
            Command::Group(list) if self.text(&statement.span)?.starts_with("time") => {
                self.spellings.push(self.text(&statement.span)?.to_owned());
                list.iter().all(|timed| !matches!(timed.command, Command::Subshell(_))).then(|| self.list(list))?
            }
            Command::Test(test) => {
                self.spellings.push(self.text(&statement.span)?.to_owned());
                self.test(test)
            }
            _ => None,
        }
    }

    fn test(&mut self, test: &Test) -> Option<()> {
        match test {
            Test::Word(word) | Test::Unary { operand: word, .. } => self.word(word, false).map(drop),
            Test::Not(inner) => self.test(inner),
            Test::Binary { left, right, .. } => self.word(left, false).and(self.word(right, false)).map(drop),
            Test::Joined(left, _, right) => self.test(left).and(self.test(right)),
        }
    }

    fn redirect(&mut self, redirect: &Redirect, simple: &Simple) -> Option<()> {
        let is_before = |word: &Word| word.span.start < redirect.span.start;
        if simple.words.iter().any(is_before) && !simple.words.iter().all(is_before) {
            return None;
        }
        let line = self.source.get(redirect.span.start..)?.lines().next()?;
        match line.strip_prefix("<<").filter(|rest| !rest.starts_with('<')) {
            Some(rest) => {
                let delimiter = rest.trim_start_matches('-').trim();
                (delimiter.starts_with(['\'', '"', '\\']) && !delimiter.contains([' ', '|', ';', '&', '>']))
                    .then_some(())
            }
            None => self.word(&redirect.target, false).filter(|target| target != "-").map(drop),
        }
    }

    fn simple(&mut self, simple: &Simple) -> Option<()> {
        let mut argv: Vec<String> = simple.words.iter().map(|word| self.word(word, false)).collect::<Option<_>>()?;
        for assignment in &simple.assignments {
            self.assign(assignment, argv.is_empty())?;
        }
        for assignment in &simple.declared {
            let value = self.assign(assignment, true)?;
            argv.push(format!("{}={value}", assignment.name));
        }
        let Some((name, arguments)) = argv.split_first() else { return Some(()) };
        match name.as_str() {
            "read" => self.variables.extend(arguments.iter().map(|name| (name.clone(), Value::Unknown))),
            "unset" => self.variables.extend(arguments.iter().map(|name| (name.clone(), Value::Unusable))),
            "declare" if arguments.iter().any(|flag| flag == "-a") => return None,
            _ => {}
        }
        let parts = || simple.words.iter().flat_map(|word| &word.parts);
        if parts().any(|part| matches!(part.kind, PartKind::Variable { .. })) {
            self.spellings.push(argv.iter().map(|word| shell::quote(word)).collect::<Vec<_>>().join(" "));
        } else {
            let (first, last) = (&simple.words.first()?.span, &simple.words.last()?.span);
            let end = if simple.declared.is_empty() { last.end } else { simple.span.end };
            let start = if simple.assignments.is_empty() { first.start } else { simple.span.start };
            self.spellings.push(self.text(&(start..end))?.to_owned());
            self.spellings.push(format!("{name}{}", self.text(&(first.end..end))?));
        }
        self.spellings.extend(wrappers::layers(argv).iter().map(|layer| collapse_blanks(&layer.join(" "))));
        Some(())
    }

    fn assign(&mut self, assignment: &Assignment, lasts: bool) -> Option<String> {
        if assignment.is_array || assignment.name == "IFS" {
            return None;
        }
        let empty = Word::default();
        let word = assignment.values.first().unwrap_or(&empty);
        let text = self.word(word, true)?;
        let value = match self.variables.get(&assignment.name) {
            Some(Value::Known(_)) => Value::Unusable,
            _ if word.parts.iter().any(|part| matches!(part.kind, PartKind::Substitution(_))) => Value::Unknown,
            _ => Value::Known(text.clone()),
        };
        if lasts {
            self.variables.insert(assignment.name.clone(), value);
        }
        Some(text)
    }

    /// The word's value, in which whatever is unknown stays as written.
    fn word(&mut self, word: &Word, may_be_output: bool) -> Option<String> {
        let written = self.text(&word.span)?;
        let is_quoted = |part: &Part| part.quoting != Quoting::None;
        let bare: String = word.parts.iter().filter(|part| !is_quoted(part)).filter_map(Part::literal).collect();
        let starts_oddly = written.len() > 2 && written.starts_with('=') || written.starts_with("~[");
        let expands_braces =
            bare.contains('{') && (bare.contains(',') || bare.contains("..") || written.contains("{\""));
        let is_dollar_quoted = !written.starts_with(['\'', '"']) && (written.contains("$'") || written.contains("$\""));
        let is_split = !word.parts.iter().any(is_quoted) && written.contains("\\\n");
        if starts_oddly || expands_braces || is_dollar_quoted || is_split || bare == "$" {
            return None;
        }
        let has_quoted_text = word
            .parts
            .iter()
            .any(|part| part.quoting == Quoting::Double && part.literal().is_some_and(|text| !text.trim().is_empty()));
        word.parts.iter().map(|part| self.part(part, has_quoted_text && is_quoted(part), may_be_output)).collect()
    }

    fn part(&mut self, part: &Part, is_inside_text: bool, may_be_output: bool) -> Option<String> {
        let written = self.text(&part.span).map(str::to_owned);
        match &part.kind {
            PartKind::Literal(text) => Some(text.clone()),
            PartKind::Arithmetic(arithmetic) if arithmetic.operands.is_empty() => written,
            PartKind::Substitution(list) => {
                if let Some(text) = self.quoted_here_document(list).filter(|_| part.quoting == Quoting::Double) {
                    return Some(text);
                }
                (is_inside_text || may_be_output).then(|| self.apart(|reader| reader.list(list)))??;
                written
            }
            PartKind::Variable { name, modifier: Modifier::None } if !written.as_ref()?.starts_with("${") => {
                match self.variables.get(name)? {
                    Value::Known(value) => {
                        let would_split = value.is_empty() || value.contains([' ', '\t', '\n', '*', '?', '[']);
                        (part.quoting == Quoting::Double || !would_split).then(|| value.clone())
                    }
                    Value::Unknown if is_inside_text => written,
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// `$(cat <<'EOF' ...)` counts as its text.
    fn quoted_here_document(&mut self, list: &[Statement]) -> Option<String> {
        let [Statement { command: Command::Simple(simple), redirects, .. }] = list else { return None };
        let [redirect @ Redirect { kind: RedirectKind::Text, .. }] = redirects.as_slice() else { return None };
        (simple.words.len() == 1 && simple.name()? == "cat").then(|| self.redirect(redirect, simple))??;
        Some(redirect.target.literal()?.trim_end_matches('\n').to_owned())
    }
}
