//! What an analysis finds out, in the same terms for every language.

mod effect;
mod gap;
mod hazard;

use std::sync::Arc;

use compact_str::CompactString;
use smallvec::SmallVec;

pub use effect::{Effect, EffectKind, FileChange, Inflow};
pub use gap::{Gap, GapReason};
pub use hazard::Hazard;

use super::marks::{Mark, Marks};
use super::place::Sources;
use super::{Cause, Content, File, Language, Location, Nesting, Place, Taint};
use crate::shell::InDash;

#[derive(Debug, Default)]
pub struct Facts {
    /// What the hook does besides writing its output, each once.
    pub effects: Vec<Effect>,
    /// Where code was not followed.
    pub gaps: Vec<Gap>,
    /// The script files that are started or sourced, in order.
    pub launches: Vec<Launch>,
    /// The files that are imported.
    pub modules: Vec<Arc<File>>,
    /// Of each text that plain `sh` runs, the worst syntax that needs bash.
    pub bashisms: Vec<Bashism>,
    /// Whether the handler's own shell code has no simple command, or several, besides `cd`.
    pub is_compound: bool,
    /// The ways in which the hook as a whole can end.
    pub endings: Vec<Ending>,
    /// Each `exit` with a known status, those of inner processes included.
    pub exits: Vec<Exit>,
    pub writes: Vec<Write>,
    /// What a script writes and the handler's command sends elsewhere, each with that redirection.
    pub discarded: Vec<(Place, Write)>,
    pub syntax_errors: Vec<SyntaxError>,
    /// Runs of tests and linters.
    pub checks: Vec<Check>,
    /// Other programs that are run, by name.
    pub programs: Vec<Named>,
    /// Programs and paths whose presence is tested.
    pub probed: Vec<CompactString>,
    pub reads_event: bool,
    /// Whether the event is also searched as text or handed on, so that `fields` is not all that is read.
    pub reads_whole_event: bool,
    pub fields: Vec<Field>,
    pub empty_reads: Vec<EmptyRead>,
    /// Environment variables that are read and that the hook does not set.
    pub variables: Vec<Named>,
    /// Where an argument is read that is not passed.
    pub absent_arguments: Vec<Place>,
    /// Whether one of those is matched against a pattern or given to a program.
    pub uses_absent_argument: bool,
    /// Text from the event or from a download that is run as code.
    pub evaluations: Vec<Evaluation>,
    pub terminal_uses: Vec<Place>,
    /// Where the shell splits the project's or the plugin's path into words.
    pub unquoted_paths: Vec<Place>,
    /// Paths of scripts in which a variable or `~` stays as it is.
    pub unexpanded_paths: Vec<Place>,
    /// Whether a file is created, overwritten or removed.
    pub changes_files: bool,
    /// Whether a condition looks at a file.
    pub consults_files: bool,
    /// Some code could not be followed, so that nothing may be concluded from the absence of a fact.
    pub is_partial: bool,
    /// The last run of a program that does some work of its own.
    pub(super) last_work: Option<Mark>,
    pub(super) sources: Sources,
}

#[derive(Debug)]
pub struct Launch {
    /// The path with its variables replaced.
    pub path: String,
    /// `None` if the path is relative to a folder that is not known.
    pub file: Option<Arc<File>>,
    pub anchor: Anchor,
    pub runner: Runner,
    pub language: Language,
    /// The arguments after the path, `None` where not constant.
    pub arguments: Vec<Option<String>>,
    /// Whether the handler's own command names it, and not a script.
    pub is_in_command: bool,
    /// The word that names it.
    pub place: Place,
}

/// What a script's path starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// The project, the plugin or another script.
    Root,
    Home,
    /// The folder that Claude happens to be in.
    WorkingFolder,
    /// It is written out in full.
    Absolute,
    /// Something that the analysis could only guess.
    Guess,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Runner {
    /// By its path alone.
    Direct,
    Interpreter(String),
    Sourced,
}

#[derive(Debug)]
pub struct Bashism {
    pub syntax: &'static str,
    pub in_dash: InDash,
    pub place: Place,
}

/// A mistake that certainly keeps some code from running.
#[derive(Debug)]
pub struct SyntaxError {
    pub message: String,
    pub language: Language,
    pub place: Place,
}

#[derive(Debug)]
pub struct Ending {
    pub status: Status,
    /// The index in [`Facts::exits`] of the `exit` that set the status.
    pub(super) exit: Option<usize>,
    pub cause: Cause,
    pub(super) passed: Marks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Code(i64),
    /// That of a test or a linter, at this place.
    OfCheck(Place),
    /// 0 or 1, from matching the event against a pattern at this place.
    OfMatch(Place),
    /// 0 or 1, from another condition or an everyday program.
    Ordinary,
    Unknown,
}

#[derive(Debug)]
pub struct Exit {
    pub code: i64,
    /// The statement or call.
    pub place: Place,
    /// Where the number is written, if it is.
    pub code_place: Option<Place>,
    pub cause: Cause,
    pub(super) mark: Mark,
    /// The side of an earlier fork on which the status has this value.
    pub(super) side: Option<Mark>,
    pub(super) passed: Marks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

/// Output that reaches Claude Code.
#[derive(Debug)]
pub struct Write {
    pub stream: Stream,
    pub content: Content,
    pub taint: Taint,
    pub place: Place,
    pub cause: Cause,
    pub(super) mark: Mark,
    /// The side of an earlier fork on which the value written has this content.
    pub(super) side: Option<Mark>,
    pub(super) passed: Marks,
}

#[derive(Debug)]
pub struct Check {
    pub name: String,
    /// Whether it reports what it finds with status 2, as `make` and `tsc` do.
    pub fails_with_2: bool,
    /// Whether a condition looks at its status or its output.
    pub is_consulted: bool,
    pub place: Place,
}

#[derive(Debug)]
pub struct Named {
    pub name: CompactString,
    pub place: Place,
}

/// A read of one of the event's fields.
#[derive(Debug)]
pub struct Field {
    pub path: SmallVec<[CompactString; 2]>,
    pub place: Place,
    /// Indexes in [`Facts::fields`] of the reads that stand in for this one, as in `.a // .b`.
    pub fallbacks: SmallVec<[usize; 2]>,
}

/// A read of stdin that cannot get the event.
#[derive(Debug)]
pub struct EmptyRead {
    pub place: Place,
    /// The earlier read, or the here-document that took the event's place.
    pub culprit: Place,
    pub is_replaced: bool,
}

#[derive(Debug)]
pub struct Evaluation {
    pub taint: Taint,
    pub place: Place,
}

impl Facts {
    pub fn locate(&self, place: Place) -> Location {
        self.sources.locate(place)
    }

    /// The code at `place`, without the escapes of any string around it.
    pub fn excerpt(&self, place: Place) -> &str {
        self.sources.excerpt(place)
    }

    /// The code at `place` as it stands in the script or the handler's string.
    pub fn written(&self, place: Place) -> &str {
        self.sources.written(place)
    }

    pub fn nesting(&self, place: Place) -> Nesting {
        self.sources.nesting(place)
    }

    /// Whether `word` occurs in any of the code outside a comment line.
    pub fn mentions(&self, word: &str) -> bool {
        let is_code = |line: &str| !["#", "//", "*", "/*"].iter().any(|start| line.trim_start().starts_with(start));
        let mut texts = self.sources.texts().filter(|text| text.contains(word));
        texts.any(|text| text.lines().any(|line| line.contains(word) && is_code(line)))
    }

    pub fn reads_field(&self, name: &str) -> bool {
        self.fields.iter().any(|field| field.path.last().is_some_and(|last| &**last == name))
    }

    pub fn runs_program(&self, name: &str) -> bool {
        self.programs.iter().any(|program| program.name == name)
    }

    /// Whether no program does any work from the write's condition on, which the write might only be telling of.
    pub fn stands_alone(&self, write: &Write) -> bool {
        self.last_work < Some(write.cause.since)
    }

    pub fn exit_of(&self, ending: &Ending) -> Option<&Exit> {
        ending.exit.map(|index| &self.exits[index])
    }

    /// What may have been written when the hook ends in this way.
    pub fn writes_before<'a>(&'a self, ending: &'a Ending) -> impl DoubleEndedIterator<Item = &'a Write> {
        self.writes.iter().filter(|write| write.is_among(&ending.passed))
    }

    /// What is written between the condition that leads to `exit` and the exit itself.
    pub fn message_of<'a>(&'a self, exit: &'a Exit) -> impl Iterator<Item = &'a Write> {
        self.writes.iter().filter(|write| write.leads_to(exit))
    }

    /// The redirection that throws away what is written to stderr on the way to `exit`.
    pub fn discarded_message_of(&self, exit: &Exit) -> Option<Place> {
        let mut to_stderr =
            self.discarded.iter().filter(|(_, write)| write.stream == Stream::Stderr && write.text().is_some());
        to_stderr.find(|(_, write)| write.leads_to(exit)).map(|(redirect, _)| *redirect)
    }

    pub fn endings_after<'a>(&'a self, write: &'a Write) -> impl Iterator<Item = &'a Ending> {
        self.endings.iter().filter(|ending| write.is_among(&ending.passed))
    }
}

impl Launch {
    /// Whether the hook first tests that the script, or its folder, is there.
    pub fn is_probed(&self, facts: &Facts) -> bool {
        let folder = self.path.rsplit_once('/').map_or("", |(folder, _)| folder);
        facts.probed.iter().any(|probed| *probed == self.path || *probed == folder)
    }
}

impl Ending {
    pub fn follows(&self, exit: &Exit) -> bool {
        self.passed.contains(exit.mark) && exit.side.is_none_or(|side| self.passed.contains(side))
    }
}

impl Write {
    fn is_among(&self, passed: &Marks) -> bool {
        passed.contains(self.mark) && self.side.is_none_or(|side| passed.contains(side))
    }

    fn leads_to(&self, exit: &Exit) -> bool {
        self.mark >= exit.cause.since && self.is_among(&exit.passed)
    }

    /// Whether one run can make both writes.
    pub fn can_accompany(&self, other: &Self) -> bool {
        self.is_among(&other.passed) || other.is_among(&self.passed)
    }

    /// Whether this write comes after `other` on some path.
    pub fn follows(&self, other: &Self) -> bool {
        other.is_among(&self.passed)
    }
}
