//! The five kinds of handler and their fields.

use std::fmt;

use super::schema::Type;
use super::{Event, Version, condition};
use crate::json::{Node, Sorted};
use crate::shell;
use crate::text::{Span, join_words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HandlerKind {
    Command,
    Http,
    McpTool,
    Prompt,
    Agent,
}

#[derive(Debug)]
pub struct Field {
    pub name: &'static str,
    pub wanted: Type,
    pub kinds: &'static [HandlerKind],
    pub is_required: bool,
    pub since: Version,
    /// What it is for, as a sentence without its full stop.
    pub purpose: &'static str,
}

impl Field {
    const fn about(self, purpose: &'static str) -> Self {
        Self { purpose, ..self }
    }
}

const FIRST: Version = Version(1, 0, 38);
const COMMAND: &[HandlerKind] = &[HandlerKind::Command];
const HTTP: &[HandlerKind] = &[HandlerKind::Http];
const MCP: &[HandlerKind] = &[HandlerKind::McpTool];
const MODEL: &[HandlerKind] = &[HandlerKind::Prompt, HandlerKind::Agent];

const ON_FAILURE: &str = "Whether the action goes ahead or is blocked when the handler fails or times out";

const fn required(name: &'static str, wanted: Type, kinds: &'static [HandlerKind]) -> Field {
    Field { name, wanted, kinds, is_required: true, since: FIRST, purpose: "" }
}

const fn optional(name: &'static str, wanted: Type, kinds: &'static [HandlerKind], since: Version) -> Field {
    Field { name, wanted, kinds, is_required: false, since, purpose: "" }
}

/// Every field but `type`. A field on a kind that it is not listed for is ignored, whatever its value.
pub static FIELDS: &[Field] = &[
    required("command", Type::String, COMMAND)
        .about("The shell command to run; with `args`, the program. It gets the event as JSON on stdin"),
    required("url", Type::Url, HTTP).about("Where the event is sent, as JSON in a POST request"),
    required("server", Type::String, MCP).about("The MCP server whose tool is called"),
    required("tool", Type::String, MCP).about("The MCP tool to call"),
    required("prompt", Type::String, MODEL).about("What the model is asked to decide; $ARGUMENTS stands for the event"),
    optional("args", Type::Strings, COMMAND, Version(2, 1, 139))
        .about("The program's arguments. With them, no shell is used"),
    optional("if", Type::String, &HandlerKind::ALL, Version(2, 1, 85))
        .about("One permission rule, such as `Bash(git *)`. The handler runs only on tool calls that match it"),
    optional("timeout", Type::Seconds, &HandlerKind::ALL, Version(1, 0, 41))
        .about("How many seconds the handler may take"),
    optional("async", Type::Boolean, COMMAND, FIRST).about("Run in the background. Such a handler cannot block"),
    optional(
        "onFailure",
        Type::OneOf(&["continue", "block"]),
        &[HandlerKind::Command, HandlerKind::Http],
        Version(2, 1, 295),
    )
    .about(ON_FAILURE),
    optional("onFailure", Type::Any, MCP, Version(2, 1, 328)).about(ON_FAILURE),
    optional("statusMessage", Type::String, &HandlerKind::ALL, FIRST)
        .about("What the spinner shows while the handler runs"),
    optional("once", Type::Boolean, &HandlerKind::ALL, Version(2, 1, 0))
        .about("Run only once in a session. It works only in a skill"),
    optional("shell", Type::OneOf(&["bash", "powershell"]), COMMAND, FIRST).about("The shell that runs the command"),
    optional("asyncRewake", Type::Boolean, COMMAND, FIRST).about("Run in the background, and wake Claude on exit 2"),
    optional("rewakeMessage", Type::NonEmptyString, COMMAND, FIRST)
        .about("The text put before the output when `asyncRewake` wakes Claude"),
    optional("rewakeSummary", Type::NonEmptyString, COMMAND, FIRST)
        .about("The line that the user sees when `asyncRewake` wakes Claude"),
    optional("headers", Type::MapOf(&Type::String), HTTP, FIRST)
        .about("The request's headers. They may use the variables in `allowedEnvVars`"),
    optional("allowedEnvVars", Type::Strings, HTTP, FIRST).about("The environment variables that `headers` may use"),
    optional("input", Type::Object, MCP, FIRST).about("The MCP tool's arguments"),
    optional("model", Type::String, MODEL, Version(2, 0, 41)).about("The model that decides"),
    optional("continueOnBlock", Type::Boolean, &[HandlerKind::Prompt], Version(2, 1, 139))
        .about("Tell Claude the reason for a block and go on, in place of ending the turn"),
];

impl HandlerKind {
    pub const ALL: [Self; 5] = [Self::Command, Self::Http, Self::McpTool, Self::Prompt, Self::Agent];
    pub const NAMES: [&str; 5] = ["command", "http", "mcp_tool", "prompt", "agent"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    pub fn since(self) -> Version {
        match self {
            Self::Command => FIRST,
            Self::Http => Version(2, 1, 63),
            Self::McpTool => Version(2, 1, 118),
            Self::Prompt | Self::Agent => Version(2, 0, 30),
        }
    }

    pub fn fields(self) -> impl Iterator<Item = &'static Field> {
        FIELDS.iter().filter(move |field| field.kinds.contains(&self))
    }

    pub fn field(self, name: &str) -> Option<&'static Field> {
        self.fields().find(|field| field.name == name)
    }

    /// Whether `name` is a field of other kinds only.
    pub fn ignores(self, name: &str) -> bool {
        self.field(name).is_none() && FIELDS.iter().any(|field| field.name == name)
    }

    /// The kind that has a required field of this name.
    pub fn requiring(name: &str) -> Option<Self> {
        FIELDS.iter().find(|field| field.is_required && field.name == name).map(|field| field.kinds[0])
    }
}

/// Why Claude Code rejects a handler.
#[derive(Clone, Debug)]
pub enum Flaw {
    NotAnObject,
    NoType,
    UnknownType,
    Missing(&'static Field),
    Invalid(&'static Field),
}

impl fmt::Display for Flaw {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAnObject => write!(formatter, "a handler must be an object"),
            Self::NoType => write!(formatter, "a handler has no `type`"),
            Self::UnknownType => write!(formatter, "`type` must be {}", join_words(HandlerKind::NAMES, "or")),
            Self::Missing(field) => write!(formatter, "a handler has no `{}`", field.name),
            Self::Invalid(field) => write!(formatter, "`{}` must be {}", field.name, field.wanted),
        }
    }
}

/// A handler as written. Its methods make the best of a malformed one, so that it can still be linted.
#[derive(Clone, Debug)]
pub struct Handler {
    pub node: Node,
    // Most rules ask for these.
    kind: Option<HandlerKind>,
    is_async: bool,
    is_switched_off: bool,
}

/// What a handler runs. Two are equal exactly when Claude Code takes them to be the same.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action<'a> {
    Command { command: &'a str, uses_powershell: bool, args: Option<String> },
    Http(&'a str),
    McpTool { server: &'a str, tool: &'a str, input: String },
    Model(HandlerKind, &'a str),
    Malformed(String),
}

impl Handler {
    pub fn new(node: Node) -> Self {
        let declared = node.get_str("type").and_then(HandlerKind::named);
        let kind = declared
            .or_else(|| node.members().find_map(|member| HandlerKind::requiring(&member.key)))
            .or_else(|| node.as_str().map(|_| HandlerKind::Command));
        let is_set = |field| node.get_bool(field) == Some(true);
        let is_async = kind == Some(HandlerKind::Command) && (is_set("async") || is_set("asyncRewake"));
        let is_switched_off = node.get_str("if").is_some_and(|condition| condition::switched_on(condition).is_some());
        Self { node, kind, is_async, is_switched_off }
    }

    #[inline]
    pub fn get(&self, field: &str) -> Option<&Node> {
        self.node.get(field)
    }

    /// The kind that `type` names, or else the one that the other fields suggest.
    pub fn kind(&self) -> Option<HandlerKind> {
        self.kind
    }

    /// The string that holds a command handler's command.
    pub fn command(&self) -> Option<&Node> {
        let node = if self.node.is_object() { self.get("command")? } else { &self.node };
        (self.kind() == Some(HandlerKind::Command) && node.as_str().is_some()).then_some(node)
    }

    /// Present in exec form, where no shell is involved.
    pub fn args(&self) -> Option<&[Node]> {
        self.get("args").filter(|args| args.is_array()).map(Node::items)
    }

    pub fn uses_powershell(&self) -> bool {
        self.node.get_str("shell") == Some("powershell")
    }

    /// The `if`, unless it is absent or empty.
    pub fn condition(&self) -> Option<&str> {
        self.node.get_str("if").filter(|condition| !condition.is_empty())
    }

    pub fn is_switched_off(&self) -> bool {
        self.is_switched_off
    }

    /// The `if` that the handler has when it is switched on.
    pub fn own_condition(&self) -> &str {
        self.condition().map_or("", |condition| condition::switched_on(condition).unwrap_or(condition))
    }

    pub fn timeout(&self) -> Option<f64> {
        self.get("timeout")?.as_number()
    }

    pub fn timeout_on(&self, event: &Event) -> f64 {
        self.timeout().unwrap_or(match self.kind() {
            Some(HandlerKind::Prompt) => 30.0,
            Some(HandlerKind::Agent) => 60.0,
            _ => event.timeout_seconds,
        })
    }

    /// Whether Claude Code goes on without waiting for it.
    pub fn is_async(&self) -> bool {
        self.is_async
    }

    pub fn blocks_on_failure(&self) -> bool {
        self.node.get_str("onFailure") == Some("block")
    }

    /// Why Claude Code rejects it, each with the text at fault.
    pub fn flaws(&self) -> Vec<(Flaw, Span)> {
        let whole = || self.node.span.clone();
        if !self.node.is_object() {
            return vec![(Flaw::NotAnObject, whole())];
        }
        let of_type = match self.get("type") {
            None => Some((Flaw::NoType, whole())),
            Some(node) => {
                node.as_str().and_then(HandlerKind::named).is_none().then(|| (Flaw::UnknownType, node.span.clone()))
            }
        };
        let of_fields =
            self.kind().into_iter().flat_map(HandlerKind::fields).filter_map(|field| match self.get(field.name) {
                None => field.is_required.then(|| (Flaw::Missing(field), whole())),
                Some(node) => (!field.wanted.accepts(node)).then(|| (Flaw::Invalid(field), node.span.clone())),
            });
        of_type.into_iter().chain(of_fields).collect()
    }

    pub fn action(&self) -> Action<'_> {
        let json = |node: &Node| serde_json::to_string(node).unwrap_or_default();
        let text = |field| self.node.get_str(field).unwrap_or_default();
        match self.kind() {
            Some(HandlerKind::Command) => Action::Command {
                command: self.command().and_then(Node::as_str).unwrap_or_default(),
                uses_powershell: self.uses_powershell(),
                args: self.get("args").map(json),
            },
            Some(HandlerKind::Http) => Action::Http(text("url")),
            Some(HandlerKind::McpTool) => {
                let input = self.get("input").map_or("{}".into(), json);
                Action::McpTool { server: text("server"), tool: text("tool"), input }
            }
            Some(kind) => Action::Model(kind, text("prompt")),
            None => Action::Malformed(json(&self.node)),
        }
    }

    /// All of its fields, as a text that is the same however it is laid out and whether or not it is switched off.
    pub fn content(&self) -> String {
        let fields = serde_json::to_string(&Sorted { node: &self.node, without: Some("if") }).unwrap_or_default();
        [self.own_condition(), &fields].join("\0")
    }

    /// Of the handlers with the same key that match one firing, only the last runs.
    pub fn duplicate_key(&self) -> (Action<'_>, &str) {
        (self.action(), self.condition().unwrap_or_default())
    }

    /// What it runs, for people.
    pub fn summary(&self) -> String {
        let text = |field| self.node.get_str(field).unwrap_or_default();
        match (self.kind(), self.command().and_then(Node::as_str)) {
            (_, Some(command)) => {
                let args = self.args().unwrap_or_default().iter().filter_map(Node::as_str);
                args.fold(command.to_owned(), |line, arg| match arg.is_empty() || arg.contains(' ') {
                    true => format!("{line} {}", shell::quote(arg)),
                    false => format!("{line} {arg}"),
                })
            }
            (Some(HandlerKind::Http), _) => format!("POST {}", text("url")),
            (Some(HandlerKind::McpTool), _) => format!("mcp_tool: {} on {}", text("tool"), text("server")),
            (Some(kind @ (HandlerKind::Prompt | HandlerKind::Agent)), _) => {
                format!("{}: {}", kind.name(), text("prompt"))
            }
            _ => self.node.to_value().to_string(),
        }
    }
}
