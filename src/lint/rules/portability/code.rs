//! Shell code as it is written, for faults that lie in its spelling and that the facts do not keep.

use rustc_hash::FxHashMap;

use crate::lint::{Context, Run};
use crate::script::{CodeText, EffectKind, Language, Origin, Place, Runner};
use crate::shell::{Command, Connector, Part, PartKind, Script, Statement, Word};
use crate::text::{Span, file_name};

/// A command, a script or a quoted piece of shell code. For a program that is started without a shell, its name.
pub struct Code<'a> {
    pub text: &'a str,
    pub language: Language,
    /// The arguments, if there is no shell.
    args: Option<Vec<&'a str>>,
    /// Empty if there is no shell.
    pub tree: &'a Script<'a>,
}

/// A program that is named in the code.
pub struct Call {
    /// As written, with any folder. `$HOME` is `~`.
    pub program: String,
    pub span: Span,
    /// `None` where not constant.
    pub arguments: Vec<Option<String>>,
    pub on_failure: OnFailure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OnFailure {
    Unprepared,
    /// `a || true`
    Ignored,
    /// Either side of `a || b`.
    TriesAnother,
}

/// Programs that run the one after their options.
const WRAPPERS: &[&str] = &["env", "exec", "nohup", "sudo", "timeout", "xargs"];
/// How Python and JavaScript ask for the system, or allow for a program that it lacks.
const SYSTEM_TESTS: &[&str] = &["platform", "os.name", "which", "FileNotFoundError", "ENOENT"];
/// Commands that do none of a program's work.
const TRIVIAL: &[&str] =
    &[":", "[", "break", "cd", "continue", "echo", "exit", "false", "printf", "return", "test", "true"];

/// Calls `report` for all that `find` gives in the shell code of each hook. A shared script is searched once.
pub fn scan<T>(context: &Context, find: impl Fn(&Code) -> Vec<(Span, T)>, mut report: impl FnMut(&Run, Place, &T)) {
    let mut searched = FxHashMap::default();
    for run in context.runs() {
        if run.is_exec_form() {
            let (text, args) = (run.command.as_str().unwrap_or_default(), run.strings().skip(1).map(|it| it.1));
            let code = Code::without_shell(text, args.collect());
            for (span, found) in find(&code) {
                report(run, Place::default().with_span(&span), &found);
            }
        }
        for (place, code) in spawned_programs(run) {
            for (_, found) in find(&code) {
                report(run, place, &found);
            }
        }
        for &CodeText { place, language } in run.facts.texts.iter().filter(|it| it.language.is_shell()) {
            let text = run.facts.excerpt(place);
            let (found, functions) = searched.entry((text, language)).or_insert_with(|| {
                let code = Code { text, language, args: None, tree: context.shell_tree(text) };
                let found = find(&code);
                let functions = if found.is_empty() { Vec::new() } else { code.functions() };
                (found, functions)
            });
            for (span, found) in &*found {
                let function = functions.iter().find(|function| function.contains(&span.start));
                if !function.is_some_and(|function| is_unused_library_code(place.with_span(function), run)) {
                    report(run, place.with_span(span), found);
                }
            }
        }
    }
}

/// The programs that Python and JavaScript start with a list of strings, each with the place of its name.
fn spawned_programs<'a>(run: &'a Run) -> Vec<(Place, Code<'a>)> {
    let facts = &run.facts;
    let mut spawned = Vec::new();
    for text in facts.texts.iter().filter(|text| !text.language.is_shell() && text.language != Language::PowerShell) {
        let before = spawned.len();
        let starts = facts.programs().chain(facts.effects_of(EffectKind::RunsPackage));
        for effect in starts.filter(|effect| text.place.contains(effect.place)) {
            // As in `run(["grep", "-P", ...])` and `spawn("grep", ["-P", ...])`.
            let call = facts.excerpt(effect.place);
            let Some((_, inside)) = call.split_once('(').filter(|_| !call.contains("shell")) else { continue };
            let list = inside.trim_start_matches(|c: char| c == '[' || c.is_whitespace());
            let Some(quote) = list.chars().next().filter(|first| matches!(first, '"' | '\'')) else { continue };
            let mut strings = list.split(quote).skip(1).step_by(2);
            let Some(program) = strings.next().filter(|program| !program.contains(' ')) else { continue };
            let start = effect.place.span().end - list.len() + 1;
            let code = Code::without_shell(program, strings.collect());
            spawned.push((effect.place.with_span(&(start..start + program.len())), code));
        }
        if spawned.len() > before && SYSTEM_TESTS.iter().any(|test| facts.excerpt(text.place).contains(test)) {
            spawned.truncate(before);
        }
    }
    spawned
}

/// Whether the function is in a sourced file, and nothing shows that this hook calls it.
fn is_unused_library_code(function: Place, run: &Run) -> bool {
    let facts = &run.facts;
    let Origin::File(file) = facts.locate(function).origin else { return false };
    let mut sourced = facts.launches.iter().filter(|launch| launch.runner == Runner::Sourced);
    sourced.any(|launch| launch.file.as_ref().is_some_and(|it| it.path == file.path))
        && !facts.effects.iter().any(|effect| function.contains(effect.place))
        && !facts.writes.iter().any(|write| function.contains(write.place))
}

impl<'a> Code<'a> {
    fn without_shell(program: &'a str, args: Vec<&'a str>) -> Self {
        let tree = &Script { body: &[], error: None, bashisms: &[] };
        Self { text: program, language: Language::Other, args: Some(args), tree }
    }

    pub fn has_no_shell(&self) -> bool {
        self.args.is_some()
    }

    /// Whether it asks which system it is on, and so can be trusted to use the right spelling on each.
    pub fn tells_systems_apart(&self) -> bool {
        let lines = self.text.lines().filter(|line| !line.trim_start().starts_with('#'));
        let mut words = lines.flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'));
        words.any(|word| {
            let names_system = |system: &str| word.split('_').any(|part| part.eq_ignore_ascii_case(system));
            matches!(word, "uname" | "OSTYPE" | "MSYSTEM" | "OS") || names_system("darwin") || word == "is_macos"
        })
    }

    /// The calls of the programs that are wanted, also behind `xargs` and the like.
    pub fn calls(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Call> {
        let mut calls = Vec::new();
        if let Some(args) = self.args.as_ref().filter(|_| is_wanted(self.text)) {
            let arguments = args.iter().map(|arg| Some((*arg).to_owned())).collect();
            let (program, span) = (self.text.to_owned(), 0..self.text.len());
            calls.push(Call { program, span, arguments, on_failure: OnFailure::Unprepared });
        }
        // The chains around the statement, each with its end.
        let mut chains: Vec<(usize, OnFailure)> = Vec::new();
        let mut own_functions = Vec::new();
        self.tree.walk(&mut |statement| {
            chains.retain(|(end, _)| statement.span.start < *end);
            match &statement.command {
                Command::Chain { first, rest } => chains.push((statement.span.end, self.on_failure(first, rest))),
                Command::Function { name, .. } => own_functions.push(*name),
                Command::Simple(simple) => {
                    let on_failure = chains.iter().map(|chain| chain.1).max().unwrap_or(OnFailure::Unprepared);
                    let mut words = simple.words;
                    while let Some((first, rest)) = words.split_first()
                        && let Some(program) = first.literal().or_else(|| below_home(first))
                    {
                        let is_wrapper = WRAPPERS.contains(&file_name(&program));
                        if is_wanted(&program) {
                            let arguments = rest.iter().map(Word::literal).collect();
                            calls.push(Call { program, span: first.span.clone(), arguments, on_failure });
                        }
                        words = if is_wrapper { self.wrapped(rest) } else { &[] };
                    }
                }
                _ => {}
            }
        });
        calls.retain(|call| !own_functions.contains(&call.program.as_str()));
        calls
    }

    /// A wrapper's arguments from the program on: without options, variables and durations.
    fn wrapped(&self, arguments: &'a [Word<'a>]) -> &'a [Word<'a>] {
        let is_own = |word: &&Word| {
            let written = &self.text[word.span.clone()];
            written.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '{') || written.contains('=')
        };
        &arguments[arguments.iter().take_while(is_own).count()..]
    }

    fn on_failure(&self, first: &Statement, rest: &[(Connector, Statement)]) -> OnFailure {
        let (mut found, mut has_worked) = (OnFailure::Unprepared, !self.is_trivial(first));
        for (connector, next) in rest {
            let works = !self.is_trivial(next);
            if *connector == Connector::Or && has_worked && works {
                return OnFailure::TriesAnother;
            }
            if *connector == Connector::Or && matches!(&self.text[next.span.clone()], "true" | ":") {
                found = OnFailure::Ignored;
            }
            has_worked |= works;
        }
        found
    }

    fn is_trivial(&self, statement: &Statement) -> bool {
        match &statement.command {
            Command::Simple(simple) => match simple.words.first() {
                Some(name) => name.plain().is_some_and(|name| TRIVIAL.contains(&name)),
                None => !self.text[statement.span.clone()].contains("$("),
            },
            Command::Group(list) => list.iter().all(|inner| self.is_trivial(inner)),
            Command::Test(_) | Command::Arithmetic(_) => true,
            _ => false,
        }
    }

    fn functions(&self) -> Vec<Span> {
        let mut spans = Vec::new();
        self.tree.walk(&mut |statement| {
            if matches!(statement.command, Command::Function { .. }) {
                spans.push(statement.span.clone());
            }
        });
        spans
    }
}

impl Call {
    pub fn has_fallback(&self) -> bool {
        self.on_failure == OnFailure::TriesAnother
    }

    pub fn name(&self) -> &str {
        file_name(&self.program)
    }
}

fn below_home(word: &Word) -> Option<String> {
    let [Part { kind: PartKind::Variable { name: "HOME", .. }, .. }, rest] = word.parts else { return None };
    Some(format!("~{}", rest.literal()?))
}

/// As in `22.3.0`, `python3.11` and `node@20`.
pub fn has_version(path: &str) -> bool {
    let is_dotted = |bytes: &[u8]| bytes[0].is_ascii_digit() && bytes[1] == b'.' && bytes[2].is_ascii_digit();
    let is_tagged = |bytes: &[u8]| bytes[0] == b'@' && bytes[1].is_ascii_digit();
    path.as_bytes().windows(3).any(|bytes| is_dotted(bytes) || is_tagged(bytes))
}
