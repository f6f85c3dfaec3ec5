//! What only PowerShell code has.

use super::Facts;
use crate::script::source::{Place, SourceId};

#[derive(Debug, Default)]
pub struct PowerShellFacts {
    pub misuses: Vec<Misuse>,
    /// The texts that were run as PowerShell.
    pub(in crate::script) sources: Vec<SourceId>,
}

/// Code that is valid, and does something else than it seems to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Misuse {
    pub kind: MisuseKind,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MisuseKind {
    /// The script has a variable of its own named `$input`, for which PowerShell has taken the event from stdin.
    InputAssigned,
    /// `$input` is read in a script to which nothing is piped.
    InputEmpty,
    /// One of Claude Code's variables is read without `env:`.
    MissingEnv,
    /// sh replaces a variable that is meant for PowerShell.
    ExpandedBySh,
    /// A script's path stands alone as a string, which prints it.
    ScriptNotCalled,
    /// `Write-Error` throws, so that the `exit 2` after it is not reached.
    ExitNotReached,
    /// A field is read of the event's text, which has not been parsed.
    EventNotParsed,
    /// `ConvertTo-Json` is given the hashtable at `object`, which needs a greater `-Depth`.
    JsonTooDeep { object: Place, needed: i64 },
}

impl Facts {
    pub fn is_powershell(&self, place: Place) -> bool {
        self.powershell.sources.contains(&place.source)
    }
}
