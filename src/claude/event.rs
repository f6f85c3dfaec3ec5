//! What Claude Code does on an event.

use super::event_table::EVENTS;
use super::handler::HandlerKind;
use super::schema::Type;
use super::{Version, tool};
use crate::text;

#[derive(Debug)]
pub struct Event {
    pub name: &'static str,
    /// Worded to follow "Fires".
    pub fires: &'static str,
    pub since: Version,
    /// What a matcher is compared with. `None`: the matcher is ignored.
    pub matched: Option<Matched>,
    pub exit_2: Exit2,
    pub handlers: &'static [HandlerKind],
    /// For command, http and mcp_tool handlers that set none.
    pub timeout_seconds: f64,
    /// Whether plain stdout at exit 0 becomes context.
    pub stdout_reaches_model: bool,
    /// A malformed entry under a guard event voids its whole file.
    pub is_guard: bool,
    /// Whether a top-level `"decision": "block"` has an effect.
    pub reads_decision: bool,
    /// Whether `"continue": false` has an effect.
    pub reads_continue: bool,
    /// Input fields besides [`COMMON_INPUT`], each with a sample value in JSON.
    pub input: &'static [(&'static str, &'static str)],
    /// Input fields that only some firings have.
    pub rare_input: &'static [&'static str],
    /// Fields of `hookSpecificOutput` besides `hookEventName`.
    pub output: &'static [(&'static str, Type)],
    /// The version from which the matcher counts, if that is later than the event itself.
    pub matcher_since: Option<Version>,
    /// The version from which http handlers work here, if that is later than elsewhere.
    pub http_since: Option<Version>,
    /// Whether a matcher with `-`, `,` or a space is still a list of names, and not a regular expression.
    pub has_loose_name_lists: bool,
    /// Kinds that are skipped while Claude Code starts, and run on a later firing such as `/clear`.
    pub handlers_after_startup: &'static [HandlerKind],
    /// Whether one limit ends all of its hooks together: see [`super::time_limit`].
    pub has_shared_time_limit: bool,
    pub moment: Moment,
    /// The event that this one is read as in an agent's frontmatter.
    pub in_agent: Option<&'static str>,
    /// Whether its hooks get `CLAUDE_ENV_FILE`.
    pub has_env_file: bool,
    /// A hook must give a path, on stdout. Any failure, and a hook that does not run, makes the action fail.
    pub needs_path: bool,
    /// Whether managed hooks run to their end before any other starts.
    pub policy_runs_first: bool,
    /// Whether the other hooks get the input as managed hooks have rewritten it.
    pub passes_on_rewrite: bool,
    /// The first hook to decide settles it. Elsewhere the strongest decision does.
    pub first_answer_wins: bool,
    /// Whether a top-level `"decision": "approve"` allows the call.
    pub reads_approve: bool,
    /// Whether the model is told the reason of a block. If not, only the user is.
    pub reason_reaches_model: bool,
    /// Whether `"continue": false` also stops the action itself.
    pub continue_blocks: bool,
    /// Whether `"continue": false` from a managed hook keeps the others from starting.
    pub continue_stops_other_hooks: bool,
    /// Whether a plugin's hook that exits 2 because its script is missing does not block.
    pub forgives_missing_plugin_script: bool,
    /// Whether it fires when Claude Code wants the user's attention.
    pub is_notification: bool,
}

/// When in a session an event fires, as far as anything depends on that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// Before Claude can have changed the working folder.
    Startup,
    /// Instruction files are loaded, which belongs to no prompt.
    Instructions,
    /// The user has sent a prompt, and the model has not seen it yet.
    Prompt,
    /// A batch of tool calls has ended.
    ToolBatch,
    /// Claude or a subagent wants to stop.
    Stop,
    Other,
}

#[derive(Debug)]
pub struct Matched {
    pub field: &'static str,
    pub values: Values,
}

#[derive(Debug, PartialEq)]
pub enum Values {
    Tools,
    Only(&'static [&'static str]),
    /// The known values of a set that may have more.
    Usually(&'static [&'static str]),
    FileNames,
    Any,
}

/// What exit status 2 does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit2 {
    /// With the effect in words, such as "blocks the tool call".
    Blocks(&'static str),
    TellsModel,
    TellsUser,
    Ignored,
}

/// Input fields that any event may have.
pub const COMMON_INPUT: &[&str] = &[
    "hook_event_name",
    "session_id",
    "transcript_path",
    "cwd",
    "prompt_id",
    "permission_mode",
    "agent_id",
    "agent_type",
    "effort",
    "model",
    "context_window",
];

/// Top-level fields of a hook's JSON output on any event.
pub const COMMON_OUTPUT: &[(&str, Type)] = &[
    ("continue", Type::Boolean),
    ("suppressOutput", Type::Boolean),
    ("stopReason", Type::String),
    ("decision", Type::OneOf(&["approve", "block"])),
    ("systemMessage", Type::String),
    ("terminalSequence", Type::String),
    ("reason", Type::String),
    ("hookSpecificOutput", Type::Object),
];

/// Names from other agents and from guesswork, in lower case, with the event that they stand for.
const FOREIGN_NAMES: &[(&str, &[&str])] = &[
    (
        "PreToolUse",
        &[
            "pretool",
            "pretoolcall",
            "beforetool",
            "beforetooluse",
            "beforetoolcall",
            "prebash",
            "preedit",
            "prewrite",
            "beforeedit",
            "beforecommand",
            "precommand",
            "beforeshellexecution",
            "precommit",
            "prepush",
            "beforecommit",
        ],
    ),
    (
        "PostToolUse",
        &[
            "posttool",
            "posttoolcall",
            "aftertool",
            "aftertooluse",
            "aftertoolcall",
            "postbash",
            "postedit",
            "postwrite",
            "afteredit",
            "afterwrite",
            "afterfileedit",
            "aftercommand",
            "postcommand",
            "postcommit",
            "aftercommit",
        ],
    ),
    ("PostToolUseFailure", &["toolerror", "ontoolerror", "posttoolerror", "posttoolfailure"]),
    ("UserPromptSubmit", &["promptsubmit", "userprompt", "preprompt", "beforesubmitprompt", "beforeagent", "onprompt"]),
    ("SessionStart", &["start", "startup", "onstart", "sessionbegin", "presession", "onsessionstart"]),
    ("SessionEnd", &["sessionstop", "sessionexit", "postsession", "onsessionend", "onexit", "exit"]),
    ("Stop", &["onstop", "agentstop", "afteragent", "postresponse", "oncomplete", "stophook"]),
    ("Notification", &["notify", "onnotification"]),
    ("PreCompact", &["compact", "precompress"]),
];

impl Event {
    pub fn all() -> &'static [Event] {
        EVENTS
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        EVENTS.iter().map(|event| event.name)
    }

    pub fn named(name: &str) -> Option<&'static Event> {
        EVENTS.iter().find(|event| event.name == name)
    }

    /// As [`Self::named`], with an error that suggests a name.
    pub fn parse(name: &str) -> anyhow::Result<&'static Event> {
        Self::named(name).ok_or_else(|| match Self::resembling(name) {
            Some(similar) => anyhow::anyhow!("there is no event `{name}`; did you mean `{}`?", similar.name),
            None => anyhow::anyhow!("there is no event `{name}`; there are {}", text::join_words(Self::names(), "and")),
        })
    }

    /// The event that an unknown name was probably meant to be.
    pub fn resembling(name: &str) -> Option<&'static Event> {
        let foreign = || {
            let mut known = FOREIGN_NAMES.iter();
            known.find(|(_, names)| text::same_but_for_case(name, names.iter().copied()).is_some()).map(|row| row.0)
        };
        Self::named(name).or_else(|| Self::named(foreign().or_else(|| text::closest(name, Self::names()))?))
    }

    /// Whether an unknown name, such as `BeforeBashRun`, is a guess at what the tool or prompt events already do.
    pub fn is_patterned_on_one(name: &str) -> bool {
        let rest = ["Pre", "Post", "Before", "After", "On"].iter().find_map(|prefix| name.strip_prefix(prefix));
        let subjects = ["Tool", "Bash", "Edit", "Write", "Read", "File", "Commit", "Prompt", "Stop", "Session"];
        name.starts_with("Tool") || rest.is_some_and(|rest| subjects.iter().any(|subject| rest.starts_with(subject)))
    }

    /// The place in a session's life.
    pub fn order(&self) -> usize {
        EVENTS.iter().position(|event| event == self).unwrap_or(EVENTS.len())
    }

    pub fn can_block(&self) -> bool {
        matches!(self.exit_2, Exit2::Blocks(_))
    }

    /// Whether a hook can stop the action in any way: PermissionRequest takes JSON but not exit 2.
    pub fn can_be_refused(&self) -> bool {
        self.can_block() || self.is_guard
    }

    /// Whether it reads this field of `hookSpecificOutput`.
    pub fn has_output(&self, name: &str) -> bool {
        self.output.iter().any(|field| field.0 == name)
    }

    pub fn is_stop(&self) -> bool {
        self.moment == Moment::Stop
    }

    pub fn is_prompt(&self) -> bool {
        self.moment == Moment::Prompt
    }

    pub fn is_startup(&self) -> bool {
        self.moment == Moment::Startup
    }

    pub fn has_prompt_id(&self) -> bool {
        !matches!(self.moment, Moment::Startup | Moment::Instructions)
    }

    /// Whether its input describes one tool call or a batch of them.
    pub fn has_calls(&self) -> bool {
        self.has_tool() || self.moment == Moment::ToolBatch
    }

    /// Whether `"continue": false` ends the turn and yet lets the guarded call run.
    pub fn continue_lets_call_run(&self) -> bool {
        self.is_guard && self.reads_continue
    }

    /// The first version that runs a handler of this kind on it.
    pub fn handler_since(&self, kind: HandlerKind) -> Version {
        match kind {
            HandlerKind::Http => self.http_since.unwrap_or(kind.since()),
            HandlerKind::Agent if !self.is_stop() => Version(2, 1, 118),
            _ => kind.since(),
        }
    }

    /// Whether it runs a handler of this kind. `matched` is the value that its matcher is compared with.
    pub fn runs(&self, kind: HandlerKind, matched: &str) -> bool {
        // No MCP server is connected yet when a session is started, resumed or forked from the command line.
        let is_running = matches!(matched, "clear" | "compact");
        self.handlers.contains(&kind) || is_running && self.handlers_after_startup.contains(&kind)
    }

    /// Those that run on at least some of its firings.
    pub fn handler_kinds(&self) -> Vec<HandlerKind> {
        [self.handlers, self.handlers_after_startup].concat()
    }

    /// Whether the event is about one tool call, and so can satisfy an `if`.
    pub fn has_tool(&self) -> bool {
        self.matched.as_ref().is_some_and(|matched| matched.field == "tool_name")
    }

    pub fn has_input(&self, field: &str) -> bool {
        COMMON_INPUT.contains(&field) || self.rare_input.contains(&field) || self.input.iter().any(|row| row.0 == field)
    }

    /// The values that a matcher can usefully name, as far as they are known.
    pub fn matcher_values(&self) -> &'static [&'static str] {
        match self.matched.as_ref().map(|matched| &matched.values) {
            Some(Values::Tools) => tool::NAMES,
            Some(Values::Only(values) | Values::Usually(values)) => values,
            _ => &[],
        }
    }

    /// What exit 2 does here, to follow the words "exit 2".
    pub fn exit_2_effect(&self) -> &'static str {
        match self.exit_2 {
            Exit2::Blocks(effect) => effect,
            Exit2::TellsModel => "shows stderr to Claude, after the tool has run",
            Exit2::TellsUser => "only shows stderr to the user",
            Exit2::Ignored => "has no effect",
        }
    }
}

impl PartialEq for Event {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
