//! Where a value came from.

bitflags::bitflags! {
    /// A set of origins, which a value passes on to whatever is computed from it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Taint: u32 {
        /// Any part of the event.
        const INPUT = 1;
        /// The part of the event that a policy judges, such as the command or the prompt, not the session's ID.
        const SUBJECT = 1 << 1;
        /// The event's shell command.
        const COMMAND = 1 << 2;
        /// The event's file path.
        const PATH = 1 << 3;
        /// Text of the event as it came, with nothing escaped.
        const VERBATIM = 1 << 4;
        /// The verdict of a test, a linter or a look at the repository.
        const CHECK = 1 << 5;
        const FILE = 1 << 6;
        const ENVIRONMENT = 1 << 7;
        /// An argument that was not passed.
        const ARGUMENT = 1 << 8;
        const DOWNLOAD = 1 << 9;
        /// A path that starts from the project, the plugin or the running script.
        const ANCHORED = 1 << 10;
        const HOME = 1 << 11;
        /// Right in the usual case only, such as a variable's default.
        const GUESSED = 1 << 12;
        /// Made by code that was not followed, so that it may be any status or decision.
        const OPAQUE = 1 << 13;
        /// Made from the event's whole text, so that parsing it gives the event.
        const WHOLE = 1 << 14;
        /// From a module that could not be read.
        const FOREIGN = 1 << 15;
        /// What a program that the analysis knows nothing about may print.
        const PROGRAM = 1 << 16;
        const PROMPT = 1 << 17;
        /// The transcript's path, or with [`Self::FILE`] its text.
        const TRANSCRIPT = 1 << 18;
        /// Decoded at run time, as from base64.
        const DECODED = 1 << 19;
        /// It stands for more alternatives than a value may have, and a status or a decision was among them.
        const WIDENED = 1 << 20;
        /// It differs from one session to the next, as the session's ID does.
        const SESSION = 1 << 21;
        /// The hook's own process ID, which differs from one run to the next.
        const PROCESS_ID = 1 << 22;
        /// A member of a line of the transcript, and no longer the line itself.
        const NESTED = 1 << 23;
        /// A field in lower case.
        const CASE_FOLDED = 1 << 24;
        /// A field as jq prints it without `-r`, which is with the quotes of a string.
        const QUOTED = 1 << 25;
        /// JSON that has passed through an `echo` that interprets backslashes.
        const ECHOED = 1 << 26;
    }
}

impl Taint {
    pub const NONE: Self = Self::empty();
    /// These only say more about another origin.
    const DETAILS: Self = Self::PROMPT
        .union(Self::TRANSCRIPT)
        .union(Self::DECODED)
        .union(Self::WIDENED)
        .union(Self::SESSION)
        .union(Self::PROCESS_ID)
        .union(Self::NESTED)
        .union(Self::CASE_FOLDED)
        .union(Self::QUOTED)
        .union(Self::ECHOED);

    /// Whether any of `origins` is among these.
    pub fn has(self, origins: Self) -> bool {
        self.intersects(origins)
    }

    /// Whether there is no other origin.
    pub fn is_only(self, origin: Self) -> bool {
        self.without(Self::DETAILS) == origin
    }

    pub fn without(self, origins: Self) -> Self {
        self.difference(origins)
    }

    /// The origins of the event's field at `path`. The empty path is the whole event.
    pub(in crate::script) fn of_field(path: &[&str]) -> Self {
        let subject = Self::INPUT | Self::SUBJECT | Self::VERBATIM;
        match path {
            ["session_id"] => Self::INPUT | Self::SESSION,
            ["cwd" | "hook_event_name" | "tool_name" | "stop_hook_active"]
            | ["permission_mode" | "tool_use_id" | "source" | "trigger" | "agent_id" | "agent_type"] => Self::INPUT,
            ["transcript_path"] => Self::INPUT | Self::TRANSCRIPT | Self::SESSION,
            ["agent_transcript_path"] => subject | Self::TRANSCRIPT,
            [] => subject | Self::WHOLE,
            ["prompt"] => subject | Self::PROMPT,
            [.., "command"] => subject | Self::COMMAND,
            [.., "file_path" | "filePath" | "path" | "notebook_path"] => subject | Self::PATH,
            _ => subject,
        }
    }
}
