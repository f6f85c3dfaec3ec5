//! Starting an analysis from a handler's fields.

use std::path::{Path, PathBuf};

use super::machine::{Machine, Value};
use super::place::{Source, SourceId};
use super::trees::Trees;
use super::{Facts, Known, Language, Origin, Place, Runner, Scripts, Taint};
use crate::arena::Arena;
use crate::claude::{Event, Handler};
use crate::json::Node;
use crate::shell::{self, Command};
use crate::text::Overlay;

/// What a command handler runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Invocation<'a> {
    pub command: &'a str,
    /// With `args` there is no shell.
    pub args: Option<Vec<&'a str>>,
    pub is_powershell: bool,
}

impl<'a> Invocation<'a> {
    /// `None` unless it is a command handler.
    pub fn of(handler: &'a Handler) -> Option<Self> {
        let args = handler.args().map(|args| args.iter().filter_map(Node::as_str).collect());
        Some(Self { command: handler.command()?.as_str()?, args, is_powershell: handler.uses_powershell() })
    }
}

/// The folders that variables stand for.
#[derive(Clone, Copy, Debug)]
pub struct Roots<'a> {
    pub project: &'a Path,
    pub plugin: Option<&'a Path>,
    pub home: &'a Path,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptFile {
    pub path: PathBuf,
    pub exists: bool,
}

/// A handler on its event.
#[derive(Clone, Debug)]
pub struct Job<'a> {
    pub invocation: Invocation<'a>,
    pub event: Option<&'static Event>,
    pub roots: Roots<'a>,
}

impl<'a> Job<'a> {
    /// Within one project, jobs with the same key have the same facts.
    pub fn key(&self) -> (Invocation<'a>, Option<&'static str>, Option<&'a Path>) {
        (self.invocation.clone(), self.event.map(|event| event.name), self.roots.plugin)
    }
}

/// Analyses one handler after another in the same memory.
pub struct Analyser<'k> {
    files: Scripts<'k>,
    trees: Trees<'k>,
    values: Arena,
    /// False when only the names of the scripts are wanted.
    follows_files: bool,
}

/// Enough for the tree, and for the values, of a script of a few hundred lines.
const USUAL_BYTES: usize = 60 << 10;

impl<'k> Analyser<'k> {
    pub fn new(files: Scripts<'k>, for_keeps: &'k Arena) -> Self {
        let trees = Trees::new(for_keeps, Arena::with_capacity(USUAL_BYTES));
        Self { files, trees, values: Arena::with_capacity(USUAL_BYTES), follows_files: true }
    }

    /// Finds out what the handler does.
    pub fn analyse(&mut self, job: &Job) -> Facts {
        let mut machine = Machine::new(job.event, job.roots, self.files, &self.trees, &self.values);
        machine.follows_files = self.follows_files;
        let facts = machine.run_handler(&job.invocation);
        self.trees.scratch.clear();
        // Each analysis starts with the same room, so that none depends on another for reaching its limit.
        if self.values.bytes() > 2 * USUAL_BYTES {
            self.values = Arena::with_capacity(USUAL_BYTES);
        }
        self.values.clear();
        facts
    }
}

/// The script files that the handler's command names. None of them is read.
pub fn script_files(job: &Job) -> Vec<ScriptFile> {
    let (overlay, for_keeps) = (Overlay::default(), Arena::default());
    let files = Scripts { overlay: &overlay, known: &Known::default() };
    let facts = Analyser { follows_files: false, ..Analyser::new(files, &for_keeps) }.analyse(job);
    let mut found = Vec::new();
    for file in facts.launches.into_iter().filter_map(|launch| launch.file) {
        let file = ScriptFile { path: file.path.clone(), exists: file.is_file() };
        if !found.contains(&file) {
            found.push(file);
        }
    }
    found
}

impl<'a> Machine<'a, '_> {
    fn run_handler(mut self, invocation: &Invocation<'a>) -> Facts {
        let command = self.facts.sources.add(Source::Handler(Origin::Command, invocation.command.into()));
        let whole = Place::new(command, &(0..invocation.command.len()));
        let status = self.subprocess(|machine| match &invocation.args {
            Some(args) => {
                let mut words = vec![machine.replace_placeholders(whole, &BRACED)];
                for (index, &arg) in args.iter().enumerate() {
                    let source = machine.facts.sources.add(Source::Handler(Origin::Argument(index), arg.into()));
                    words.push(machine.replace_placeholders(Place::new(source, &(0..arg.len())), &BRACED));
                }
                machine.run_program(&words, whole)
            }
            None if invocation.is_powershell => machine.find_powershell_script(invocation.command, command),
            None => {
                let script = shell::parse(invocation.command, machine.arena);
                machine.facts.is_compound = is_compound(&script);
                let status = machine.run_shell(&script, whole);
                machine.exit(&status, Place::default())
            }
        });
        self.finish(&status);
        self.facts
    }

    /// The text at `place`, with the variables replaced that are written between a pair of `delimiters`.
    fn replace_placeholders(&mut self, place: Place, delimiters: &[(&str, &str)]) -> Value<'a> {
        let text = self.arena.text(self.facts.excerpt(place));
        let part = |start: usize, end: usize| place.with_span(&(place.span().start + start..place.span().start + end));
        let (mut pieces, mut done) = (Vec::new(), 0);
        for (start, _) in text.match_indices('$') {
            let spellings = ["CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT"]
                .into_iter()
                .flat_map(|name| delimiters.iter().map(move |(open, close)| (name, format!("{open}{name}{close}"))));
            if let Some((name, written)) = spellings.into_iter().find(|it| text[start..].starts_with(&it.1)) {
                pieces.push(Value::string(&text[done..start], Taint::NONE, part(done, start)));
                done = start + written.len();
                pieces.push(self.inherited_variable(name, part(start, done)));
            }
        }
        pieces.push(Value::string(&text[done..], Taint::NONE, part(done, text.len())));
        Value::concat(self.arena, pieces, place)
    }

    /// PowerShell is not parsed: this only finds the script that a command names.
    fn find_powershell_script(&mut self, command: &str, source: SourceId) -> Value<'a> {
        if let Some(end) = command.find(".ps1").map(|at| at + ".ps1".len()) {
            let quote = command[end..].chars().next().filter(|next| matches!(next, '"' | '\''));
            let start = command[..end].rfind(quote.unwrap_or(' ')).map_or(0, |at| at + 1);
            let path = self.replace_placeholders(Place::new(source, &(start..end)), &POWERSHELL);
            self.run_file(&path, Runner::Interpreter("PowerShell".into()), Some(Language::PowerShell), &[]);
        }
        self.give_up(Place::default())
    }
}

fn is_compound(script: &shell::Script) -> bool {
    let is_setup = |word: &shell::Word| word.plain() == Some("cd");
    let mut count = 0;
    script.walk(&mut |statement| {
        count +=
            usize::from(matches!(statement.command, Command::Simple(it) if !it.words.first().is_some_and(is_setup)));
    });
    count != 1
}

const BRACED: [(&str, &str); 1] = [("${", "}")];
const POWERSHELL: [(&str, &str); 3] = [("${", "}"), ("$env:", ""), ("${env:", "}")];
