//! What a hook does to the world outside its own output.

use std::fmt;

use compact_str::CompactString;

use super::taint::Taint;
use crate::script::source::Place;

/// Something that a hook does on at least one path.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Effect {
    pub kind: EffectKind,
    /// The program, host, path, variable or package. A part that is only known at run time is written `*`, or
    /// `$NAME` if a path or an address starts with an inherited variable. Downloaded code has its host.
    pub target: Option<CompactString>,
    pub place: Place,
    /// Where the data that flows into it comes from. [`Self::inflows`] says so in plain terms.
    pub taint: Taint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EffectKind {
    /// A program is started. If it `is_known`, whatever it writes or contacts is an effect of its own.
    RunsProgram {
        is_known: bool,
    },
    ContactsHost,
    ReadsFile,
    WritesFile(FileChange),
    /// Text that is made at run time is run as code.
    EvaluatesCode,
    /// An environment variable that the hook has not set itself is read. The taint is `GUESSED` if code that was
    /// not followed may have set it.
    ReadsVariable,
    InstallsPackage,
    /// A package is fetched if need be, and run, as by `npx`.
    RunsPackage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FileChange {
    /// The file is created or overwritten.
    Replace,
    Append,
    Remove,
    /// A folder, a link or a copy is made, or a mode is changed.
    Other,
}

/// Data that flows into an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Inflow {
    Prompt,
    /// The whole event, or another part of it than the prompt and the transcript.
    Event,
    Transcript,
    File,
    Variable,
    Download,
}

impl Effect {
    pub fn inflows(&self) -> Vec<Inflow> {
        let has = |origins| self.taint.has(origins);
        let is_transcript = has(Taint::TRANSCRIPT) && has(Taint::FILE);
        let all = [
            (Inflow::Prompt, has(Taint::PROMPT)),
            (Inflow::Event, has(Taint::WHOLE) || has(Taint::INPUT) && !has(Taint::PROMPT) && !is_transcript),
            (Inflow::Transcript, is_transcript),
            (Inflow::File, has(Taint::FILE) && !is_transcript),
            (Inflow::Variable, has(Taint::ENVIRONMENT)),
            (Inflow::Download, has(Taint::DOWNLOAD)),
        ];
        all.into_iter().filter_map(|(inflow, is_there)| is_there.then_some(inflow)).collect()
    }

    /// Whether it certainly leaves everything as it was.
    pub fn is_read_only(&self) -> bool {
        matches!(
            self.kind,
            EffectKind::RunsProgram { is_known: true } | EffectKind::ReadsFile | EffectKind::ReadsVariable
        )
    }
}

/// As in "contacts example.org". The target is the user's text.
impl fmt::Display for Effect {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (verb, unknown_target) = match self.kind {
            EffectKind::RunsProgram { .. } => ("runs", "a program"),
            EffectKind::ContactsHost => ("contacts", "a host"),
            EffectKind::ReadsFile => ("reads", "a file"),
            EffectKind::WritesFile(FileChange::Append) => ("appends to", "a file"),
            EffectKind::WritesFile(FileChange::Remove) => ("removes", "a file"),
            EffectKind::WritesFile(FileChange::Replace | FileChange::Other) => ("writes", "a file"),
            EffectKind::EvaluatesCode => ("evaluates", "code that is made at run time"),
            EffectKind::ReadsVariable => ("reads the variable", "that is named at run time"),
            EffectKind::InstallsPackage => ("installs", "packages"),
            EffectKind::RunsPackage => ("fetches and runs", "a package"),
        };
        write!(formatter, "{verb} {}", self.target.as_deref().unwrap_or(unknown_target))
    }
}

impl fmt::Display for Inflow {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Prompt => "the prompt",
            Self::Event => "the event",
            Self::Transcript => "the transcript",
            Self::File => "a file",
            Self::Variable => "variables",
            Self::Download => "a download",
        })
    }
}
