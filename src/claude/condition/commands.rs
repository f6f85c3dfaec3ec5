//! The simple commands of a command line that Claude Code understands in full.
//!
//! Every function here gives `None` at the first thing that it would not understand.

use rustc_hash::FxHashMap;

use super::bash::collapse_blanks;
use super::wrappers;
use crate::shell::{self, *};
use crate::text::Span;

/// Variables that are taken to be set, to a value that is not known.
const ALWAYS_SET: &str = "PWD OLDPWD USER LOGNAME PATH SHELL TMPDIR RANDOM HOSTNAME UID EUID PPID SECONDS LINENO \
    BASH_VERSION BASHPID SHLVL HISTFILE IFS ? $ ! # -";
/// Stands for text that is known only when the command runs.
const UNKNOWN: &str = "__";

#[derive(Clone, PartialEq)]
enum Variable {
    Known(String),
    Unknown,
    Unusable,
}

/// Where a word stands, which decides whether a bare expansion of unknown value may be all of it.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Argument,
    LoopItem,
    Assigned,
}

struct Reader<'a> {
    source: &'a str,
    variables: FxHashMap<String, Variable>,
    spellings: Vec<String>,
    /// Once a command has run, Claude Code no longer trusts the value of a new assignment.
    has_run_command: bool,
}

/// Each text that a pattern is tried on.
pub fn spellings(script: &Script, source: &str, home: &str) -> Option<Vec<String>> {
    let always_set = ALWAYS_SET.split(' ').map(|name| (name.to_string(), Variable::Unknown));
    let variables = always_set.chain([("HOME".to_owned(), Variable::Known(home.to_owned()))]).collect();
    let mut reader = Reader { source, variables, spellings: Vec::new(), has_run_command: false };
    reader.list(script.body)?;
    Some(reader.spellings)
}

impl<'a> Reader<'a> {
    fn text(&self, span: &Span) -> Option<&'a str> {
        self.source.get(span.clone())
    }

    fn list(&mut self, list: &[Statement]) -> Option<()> {
        list.iter().try_for_each(|statement| match statement.background {
            Some(_) => self.apart(|reader| reader.statement(statement)),
            None => self.statement(statement),
        })
    }

    /// Reads something that may not run. What it assigns cannot be used afterwards.
    fn apart(&mut self, read: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        let before = self.variables.clone();
        read(self)?;
        self.variables.retain(|name, value| before.get(name) == Some(value));
        Some(())
    }

    /// Reads what is in `( )` or `$( )`, where only newlines may separate statements.
    fn subshell(&mut self, list: &[Statement]) -> Option<()> {
        let is_joined = |pair: &[Statement]| {
            let between = self.source.get(pair[0].span.end..pair[1].span.start).unwrap_or_default();
            let ending = self.text(&pair[0].span).unwrap_or_default();
            pair[0].background.is_some() || ending.ends_with(';') || between.trim_start().starts_with(';')
        };
        let before = self.variables.clone();
        (!list.windows(2).any(is_joined)).then(|| self.list(list))??;
        self.variables = before;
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
            Command::Subshell(list) => self.subshell(list),
            Command::Chain { first, rest } => {
                let certain = rest.iter().take_while(|(connector, _)| *connector == Connector::And).count();
                if certain == 0 {
                    self.apart(|reader| reader.statement(first))?;
                } else {
                    self.statement(first)?;
                }
                rest[..certain].iter().try_for_each(|(_, next)| self.statement(next))?;
                rest[certain..].iter().try_for_each(|(_, next)| self.apart(|reader| reader.statement(next)))
            }
            Command::If { branches, otherwise } => {
                let lists = branches.iter().flat_map(|(condition, body)| [*condition, *body]);
                lists.chain([*otherwise]).flatten().try_for_each(|inner| self.apart(|reader| reader.statement(inner)))
            }
            Command::While { condition, body } if statement.keyword != Some(Keyword::ArithmeticFor) => {
                self.apart(|reader| reader.list(condition).and_then(|()| reader.list(body)))
            }
            Command::For { variable, .. } if matches!(*variable, "PATH" | "HOME" | "IFS") => None,
            Command::For { variable, words, body } if statement.keyword != Some(Keyword::Select) => {
                words.unwrap_or_default().iter().try_for_each(|word| self.word(word, Role::LoopItem).map(drop))?;
                self.variables.insert(variable.to_string(), Variable::Unusable);
                self.apart(|reader| reader.list(body))
            }
            Command::Group(list) if statement.keyword == Some(Keyword::Time) => {
                self.spellings.push(self.text(&statement.span)?.to_owned());
                list.iter().all(|timed| !matches!(timed.command, Command::Subshell(_))).then(|| self.list(list))?
            }
            Command::Test(test) => {
                let (written, words) = (self.text(&statement.span)?, self.test(test)?);
                self.spellings.extend([written.to_owned(), format!("[[ {words}")]);
                Some(())
            }
            _ => None,
        }
    }

    /// The words between the brackets.
    fn test(&mut self, test: &Test) -> Option<String> {
        Some(match test {
            Test::Word(word) => self.word(word, Role::Argument)?,
            Test::Unary { operator, operand } => format!("{operator} {}", self.word(operand, Role::Argument)?),
            Test::Not(inner) => format!("! {}", self.test(inner)?),
            Test::Binary { left, operator, right } => {
                format!("{} {operator} {}", self.word(left, Role::Argument)?, self.word(right, Role::Argument)?)
            }
            Test::Joined(left, connector, right) => {
                let operator = if *connector == Connector::And { "&&" } else { "||" };
                format!("{} {operator} {}", self.test(left)?, self.test(right)?)
            }
        })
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
            None if redirect.kind == RedirectKind::Text => self.word(&redirect.target, Role::Argument).map(drop),
            None => {
                let is_bare_expansion = |part: &Part| part.quoting == Quoting::None && part.literal().is_none();
                let target = &redirect.target;
                let (value, literal) = (self.word(target, Role::Argument)?, target.literal());
                let is_known =
                    literal.is_some() || !value.contains(UNKNOWN) && !target.parts.iter().any(is_bare_expansion);
                (is_known && value != "-" && redirect.operator != "<>").then_some(())
            }
        }
    }

    fn simple(&mut self, simple: &Simple) -> Option<()> {
        let mut argv: Vec<String> =
            simple.words.iter().map(|word| self.word(word, Role::Argument)).collect::<Option<_>>()?;
        for assignment in simple.assignments {
            self.assign(assignment, argv.is_empty())?;
        }
        for assignment in simple.declared {
            let value = self.assign(assignment, true)?;
            argv.push(format!("{}={value}", assignment.name));
        }
        let Some((name, arguments)) = argv.split_first() else { return Some(()) };
        self.has_run_command = true;
        let has_any = |words: &[&str]| arguments.iter().any(|argument| words.contains(&argument.as_str()));
        match name.as_str() {
            "read" => self.variables.extend(arguments.iter().map(|name| (name.clone(), Variable::Unknown))),
            "unset" => self.variables.extend(arguments.iter().map(|name| (name.clone(), Variable::Unusable))),
            "declare" | "typeset" | "local" if has_any(&["-a", "-A", "-g", "-i", "-n"]) => return None,
            "[" if arguments.len() > 5 && has_any(&["-a", "-o"]) => return None,
            "[" => {
                let inside = &arguments[..arguments.len().saturating_sub(1)];
                self.spellings.push(format!("[[ {}", inside.join(" ")));
            }
            _ if simple.words.iter().any(|word| self.text(&word.span) == Some("=")) => return None,
            _ => {}
        }
        self.spell(simple, argv)
    }

    /// Adds the command as written, without its assignments and its name's quotes, and without any quotes.
    fn spell(&mut self, simple: &Simple, argv: Vec<String>) -> Option<()> {
        let (first, last) = (&simple.words.first()?.span, &simple.words.last()?.span);
        let end = if simple.declared.is_empty() { last.end } else { simple.span.end };
        let start = if simple.assignments.is_empty() { first.start } else { simple.span.start };
        let written = self.text(&(start..end))?;
        let has_variable =
            written.split('$').skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_'));
        if has_variable || written.contains('\n') {
            let requoted = argv.iter().map(|word| shell::quote(word)).collect::<Vec<_>>().join(" ");
            self.spellings.extend([format!("{}{requoted}", self.text(&(start..first.start))?), requoted]);
        } else {
            self.spellings.extend([written.to_owned(), format!("{}{}", argv[0], self.text(&(first.end..end))?)]);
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
        let text = self.word(word, Role::Assigned).filter(|text| !text.contains('~'))?;
        let value = match self.variables.get(assignment.name) {
            _ if self.has_run_command || text.contains(UNKNOWN) && word.literal().is_none() => Variable::Unknown,
            Some(Variable::Known(old)) if assignment.keeps_old_value => Variable::Known(format!("{old}{text}")),
            Some(Variable::Known(old)) if *old != text => Variable::Unknown,
            _ => Variable::Known(text.clone()),
        };
        if lasts {
            self.variables.insert(assignment.name.to_owned(), value);
        }
        Some(text)
    }

    /// The word's value, with [`UNKNOWN`] for what is not known.
    fn word(&mut self, word: &Word, role: Role) -> Option<String> {
        if self.may_expand_oddly(word)? {
            return None;
        }
        let values: Vec<Option<String>> = word.parts.iter().map(|part| self.part(part)).collect::<Option<_>>()?;
        let parts = || word.parts.iter().zip(&values);
        let quoted = parts().filter(|(part, _)| part.quoting == Quoting::Double);
        // A single character beside something unknown could make it a flag or a root path.
        let has_text = quoted.flat_map(|(_, value)| value).map(|value| value.chars().count()).sum::<usize>() > 1;
        let text: String = values.iter().map(|value| value.as_deref().unwrap_or(UNKNOWN)).collect();
        let is_allowed = |part: &Part| match (&part.kind, part.quoting) {
            (PartKind::Substitution(_), Quoting::Double) => {
                has_text && (role != Role::Argument || !text.starts_with('-'))
            }
            (_, Quoting::Double) => has_text,
            (PartKind::Arithmetic(_), _) => true,
            (PartKind::Substitution(_), _) => role != Role::Argument && values.len() == 1,
            _ => role == Role::Assigned && values.len() == 1,
        };
        parts().all(|(part, value)| value.is_some() || is_allowed(part)).then_some(text)
    }

    /// Brace expansion, or a `$` that starts none of the forms that Claude Code knows.
    fn may_expand_oddly(&self, word: &Word) -> Option<bool> {
        let bare = || word.parts.iter().filter(|part| part.quoting == Quoting::None && part.literal().is_some());
        let bare_text: String = bare().filter_map(Part::literal).collect();
        let has_list = |text: &str| text.contains(',') || text.contains("..");
        let written = self.text(&word.span)?;
        let in_braces = written.split_once('{').and_then(|(_, rest)| rest.rsplit_once('}'));
        let is_joined = !bare_text.is_empty() || word.parts.windows(2).any(|pair| pair[0].quoting != pair[1].quoting);
        let is_dollar_quoted = !written.starts_with(['\'', '"']) && (written.contains("$'") || written.contains("$\""));
        Some(
            bare_text.contains('{') && has_list(&bare_text)
                || is_joined && in_braces.is_some_and(|(inside, _)| has_list(inside))
                || is_dollar_quoted
                || bare()
                    .filter_map(|part| self.text(&part.span))
                    .any(|text| text.ends_with('$') && !text.ends_with("\\$")),
        )
    }

    /// The inner `None` is a value that is known only when the command runs.
    fn part(&mut self, part: &Part) -> Option<Option<String>> {
        let written = self.text(&part.span)?;
        match &part.kind {
            PartKind::Literal(text) => Some(Some(text.to_string())),
            PartKind::Arithmetic(arithmetic) if arithmetic.operands.is_empty() && !written.starts_with("$[") => {
                Some(None)
            }
            PartKind::Substitution(list) => match self.quoted_here_document(list) {
                Some(text) if part.quoting == Quoting::Double => Some(Some(text)),
                _ => self.subshell(list).map(|()| None),
            },
            PartKind::Variable { name, modifier: Modifier::None } if !written.starts_with("${") => {
                match self.variables.get(*name)? {
                    Variable::Known(value) => {
                        let would_split = value.is_empty() || value.contains([' ', '\t', '\n', '*', '?', '[']);
                        (part.quoting == Quoting::Double || !would_split).then(|| Some(value.clone()))
                    }
                    Variable::Unknown => Some(None),
                    Variable::Unusable => None,
                }
            }
            _ => None,
        }
    }

    /// `$(cat <<'EOF' ...)` counts as its text, if that is one line.
    fn quoted_here_document(&mut self, list: &[Statement]) -> Option<String> {
        let [Statement { command: Command::Simple(simple), redirects, .. }] = list else { return None };
        let [redirect @ Redirect { kind: RedirectKind::Text, .. }] = redirects else { return None };
        (simple.words.len() == 1 && simple.name()? == "cat").then(|| self.redirect(redirect, simple))??;
        let text = redirect.target.literal()?.trim_end_matches('\n').to_owned();
        Some(if text.contains('\n') { format!("{UNKNOWN}\n") } else { text })
    }
}
