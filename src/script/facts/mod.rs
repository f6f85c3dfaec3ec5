//! What an analysis finds out, in the same terms for every language.

mod cause;
mod effect;
mod gap;
mod hazard;
mod input;
mod launch;
mod output;
mod points;
mod powershell;
mod slip;
mod taint;
mod trace;
pub mod variables;
mod verdict;
mod wording;
mod work;

use std::sync::Arc;

pub(in crate::script) use cause::Question;
pub use cause::{Cause, Reason};
use compact_str::CompactString;
pub use effect::{Effect, EffectKind, FileChange, Inflow};
pub use gap::{Gap, GapReason};
pub use hazard::Hazard;
pub use input::{Comparison, Constant, EmptyRead, Field, TranscriptUse, TranscriptUseKind};
pub use launch::{Anchor, Launch, Runner};
pub use output::{Content, Json, JsonKind, JsonMember};
pub(in crate::script) use points::{Point, PointBlocks, PointSet};
pub use powershell::{Misuse, MisuseKind, PowerShellFacts};
use rustc_hash::FxHashSet;
pub use slip::{Slip, SlipKind};
pub use taint::Taint;
pub use trace::{Ending, Exit, Status, Stream, Write};
pub use verdict::{PERMISSION_BEHAVIOR, PERMISSION_DECISION};
pub use wording::Wording;
pub use work::{Delay, DelayKind, FileTest, Session, SessionSettings};

use crate::script::source::{File, Language, Location, Nesting, Place, Sources};
use crate::shell::InDash;

#[derive(Debug, Default)]
pub struct Facts {
    /// What the hook does besides writing its output, each once.
    pub effects: Vec<Effect>,
    /// Where code was not followed.
    pub gaps: Vec<Gap>,
    /// The script files that are started or sourced, in order.
    pub launches: Vec<Launch>,
    /// Each text that is run: the command, scripts, modules and quoted code.
    pub texts: Vec<CodeText>,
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
    pub syntax_errors: Vec<InvalidSyntax>,
    /// Runs of tests and linters.
    pub checks: Vec<Check>,
    /// Programs and paths whose presence is tested.
    pub probed: Vec<CompactString>,
    pub reads_event: bool,
    /// Whether the event is also searched as text or handed on, so that `fields` is not all that is read.
    pub reads_whole_event: bool,
    pub fields: Vec<Field>,
    pub comparisons: Vec<Comparison>,
    /// The patterns, and the programs of sed and awk, that are applied to the event's JSON as text.
    pub raw_patterns: Vec<Constant>,
    pub transcript_uses: Vec<TranscriptUse>,
    pub slips: Vec<Slip>,
    pub delays: Vec<Delay>,
    pub sessions: Vec<Session>,
    pub file_tests: Vec<FileTest>,
    /// The variables that may be set for the programs that the hook starts.
    pub exported: FxHashSet<CompactString>,
    pub empty_reads: Vec<EmptyRead>,
    /// Where an argument is read that is not passed.
    pub absent_arguments: Vec<Place>,
    /// Whether one of those is matched against a pattern or given to a program.
    pub uses_absent_argument: bool,
    pub terminal_uses: Vec<Place>,
    /// Where the shell splits the project's or the plugin's path into words.
    pub unquoted_paths: Vec<Place>,
    /// Paths of scripts in which a variable or `~` stays as it is.
    pub unexpanded_paths: Vec<Place>,
    /// Whether a condition looks at a file.
    pub consults_files: bool,
    pub powershell: PowerShellFacts,
    /// The last run of a program that does some work of its own.
    pub(in crate::script) last_work: Option<Point>,
    pub(in crate::script) sources: Sources,
}

#[derive(Clone, Copy, Debug)]
pub struct CodeText {
    /// All of the text.
    pub place: Place,
    pub language: Language,
}

#[derive(Debug)]
pub struct Bashism {
    pub syntax: &'static str,
    pub in_dash: InDash,
    pub place: Place,
}

/// A mistake that certainly keeps some code from running.
#[derive(Debug)]
pub struct InvalidSyntax {
    pub message: String,
    pub language: Language,
    pub place: Place,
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
        self.lines_with(word).next().is_some()
    }

    /// The lines of code that hold `word`, without comment lines.
    pub fn lines_with<'a>(&'a self, word: &'a str) -> impl Iterator<Item = &'a str> {
        let is_code = |line: &str| !["#", "//", "*", "/*"].iter().any(|start| line.trim_start().starts_with(start));
        let texts = self.sources.texts().filter(move |text| text.contains(word));
        texts.flat_map(str::lines).filter(move |line| line.contains(word) && is_code(line))
    }

    /// The code before and after `place`, in the text that [`Self::excerpt`] takes it from.
    pub fn around(&self, place: Place) -> (&str, &str) {
        let (text, span) = (self.sources.text(place.source), place.span());
        (text.get(..span.start).unwrap_or_default(), text.get(span.end..).unwrap_or_default())
    }

    /// The comparisons of the field whose path ends in `name`.
    pub fn comparisons_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Comparison> {
        self.comparisons.iter().filter(move |it| self.fields[it.field].path.last().is_some_and(|last| last == name))
    }

    pub fn slips_of(&self, kind: SlipKind) -> impl Iterator<Item = &Slip> {
        self.slips.iter().filter(move |slip| slip.kind == kind)
    }

    pub fn reads_field(&self, name: &str) -> bool {
        self.fields.iter().any(|field| field.path.last().is_some_and(|last| &**last == name))
    }

    /// Some code was not followed, so that nothing may be concluded from the absence of a read, a write or an exit.
    pub fn is_partial(&self) -> bool {
        self.gaps.iter().any(|gap| gap.reason.may_decide())
    }

    /// Every script and module that is reached, each once, by path.
    pub fn files(&self) -> Vec<Arc<File>> {
        let launched = self.launches.iter().filter_map(|launch| launch.file.as_ref());
        let mut files: Vec<_> = launched.chain(&self.modules).cloned().collect();
        files.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        files.dedup_by(|a, b| a.path.as_os_str() == b.path.as_os_str());
        files
    }

    pub fn effects_of(&self, kind: EffectKind) -> impl Iterator<Item = &Effect> {
        self.effects.iter().filter(move |effect| effect.kind == kind)
    }

    /// The runs of programs that are no scripts of the hook's.
    pub fn programs(&self) -> impl Iterator<Item = &Effect> {
        self.effects.iter().filter(|effect| matches!(effect.kind, EffectKind::RunsProgram { .. }))
    }

    /// The first run of the program.
    pub fn program(&self, name: &str) -> Option<&Effect> {
        self.programs().find(|effect| effect.target.as_deref() == Some(name))
    }

    /// Whether a file is created, overwritten or removed, which a log that only grows is not.
    pub fn changes_files(&self) -> bool {
        let mut kinds = self.effects.iter().map(|effect| effect.kind);
        kinds.any(|kind| matches!(kind, EffectKind::WritesFile(FileChange::Replace | FileChange::Remove)))
    }

    /// Whether the hook tests that the program or path is there.
    pub fn probes(&self, name: &str) -> bool {
        self.probed.iter().any(|probed| probed == name)
    }

    /// Whether the hook first tests that the script, or its folder, is there.
    pub fn probes_script(&self, launch: &Launch) -> bool {
        self.probes(&launch.path) || self.probes(launch.path.rsplit_once('/').map_or("", |(folder, _)| folder))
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
