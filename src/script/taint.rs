//! Where a value came from.

use std::ops::{BitOr, BitOrAssign};

/// A set of origins, which a value passes on to whatever is computed from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Taint(u32);

impl Taint {
    pub const NONE: Self = Self(0);
    /// Any part of the event.
    pub const INPUT: Self = Self(1);
    /// The part of the event that a policy judges, such as the command or the prompt, not the session's ID.
    pub const SUBJECT: Self = Self(1 << 1);
    /// The event's shell command.
    pub const COMMAND: Self = Self(1 << 2);
    /// The event's file path.
    pub const PATH: Self = Self(1 << 3);
    /// Text of the event as it came, with nothing escaped.
    pub const VERBATIM: Self = Self(1 << 4);
    /// The verdict of a test, a linter or a look at the repository.
    pub const CHECK: Self = Self(1 << 5);
    pub const FILE: Self = Self(1 << 6);
    pub const ENVIRONMENT: Self = Self(1 << 7);
    /// An argument that was not passed.
    pub const ARGUMENT: Self = Self(1 << 8);
    pub const DOWNLOAD: Self = Self(1 << 9);
    /// A path that starts from the project, the plugin or the running script.
    pub const ANCHORED: Self = Self(1 << 10);
    pub const HOME: Self = Self(1 << 11);
    /// Right in the usual case only, such as a variable's default.
    pub const GUESSED: Self = Self(1 << 12);
    /// Made by code that was not followed, so that it may be any status or decision.
    pub const OPAQUE: Self = Self(1 << 13);
    /// Made from the event's whole text, so that parsing it gives the event.
    pub const WHOLE: Self = Self(1 << 14);
    /// From a module that could not be read.
    pub const FOREIGN: Self = Self(1 << 15);
    /// What a program that the analysis knows nothing about may print.
    pub const PROGRAM: Self = Self(1 << 16);
    pub const PROMPT: Self = Self(1 << 17);
    /// The transcript's path, or with [`Self::FILE`] its text.
    pub const TRANSCRIPT: Self = Self(1 << 18);

    /// Whether any of `origins` is among these.
    pub fn has(self, origins: Self) -> bool {
        self.0 & origins.0 != 0
    }

    pub fn without(self, origins: Self) -> Self {
        Self(self.0 & !origins.0)
    }

    /// The origins of the event's field at `path`. The empty path is the whole event.
    pub(super) fn of_field(path: &[&str]) -> Self {
        let subject = Self::INPUT | Self::SUBJECT | Self::VERBATIM;
        match path {
            ["session_id" | "cwd" | "transcript_path" | "hook_event_name" | "tool_name" | "stop_hook_active"]
            | ["permission_mode" | "tool_use_id" | "source" | "trigger" | "agent_id" | "agent_type"] => Self::INPUT,
            [] => subject | Self::WHOLE,
            [.., "command"] => subject | Self::COMMAND,
            [.., "file_path" | "filePath" | "path" | "notebook_path"] => subject | Self::PATH,
            _ => subject,
        }
    }
}

impl BitOr for Taint {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Taint {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
