//! Claude Code's built-in tools.

use super::tool_input::{INPUTS, Input, NOT_TEXT};
use crate::text;

pub const NAMES: &[&str] = &[
    "Agent",
    "Artifact",
    "AskUserQuestion",
    "Bash",
    "CronCreate",
    "CronDelete",
    "CronList",
    "Edit",
    "EndConversation",
    "EnterPlanMode",
    "EnterWorktree",
    "ExitPlanMode",
    "ExitWorktree",
    "Glob",
    "Grep",
    "LSP",
    "ListAgents",
    "ListMcpResourcesTool",
    "Monitor",
    "NotebookEdit",
    "OfferChromeSetup",
    "PowerShell",
    "Projects",
    "ProposeGoal",
    "ProposeSkills",
    "PushNotification",
    "Read",
    "ReadMcpResourceDirTool",
    "ReadMcpResourceTool",
    "ReadNotifications",
    "RefreshMcpTools",
    "RemoteTrigger",
    "ReportFindings",
    "ScheduleWakeup",
    "SendMessage",
    "SendUserFile",
    "ShareOnboardingGuide",
    "ShowOnboardingRolePicker",
    "Skill",
    "StructuredOutput",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskOutput",
    "TaskStop",
    "TaskUpdate",
    "TodoWrite",
    "ToolSearch",
    "WaitForMcpServers",
    "WebFetch",
    "WebSearch",
    "Workflow",
    "Write",
];

/// Former names that still match, each with the tool's name today.
pub const ALIASES: &[(&str, &str)] = &[("Task", "Agent"), ("KillShell", "TaskStop"), ("ListPeers", "ListAgents")];

/// Tools of earlier versions. Naming one beside a current tool is harmless.
pub const RETIRED: &[&str] = &["MultiEdit", "NotebookRead", "LS", "TodoRead", "BashOutput", "KillBash", "SlashCommand"];

/// Names from other agents and from guesswork, in lower case, with the tool that they stand for.
const FOREIGN_NAMES: &[(&str, &[&str])] = &[
    (
        "Bash",
        &[
            "shell",
            "sh",
            "zsh",
            "terminal",
            "command",
            "exec",
            "execute",
            "run",
            "runcommand",
            "runshellcommand",
            "runterminalcmd",
            "runinterminal",
            "executecommand",
            "executebash",
            "shellcommand",
            "bashcommand",
            "localshell",
            "git",
        ],
    ),
    ("Write", &["writefile", "filewrite", "create", "createfile", "writetofile", "fswrite"]),
    (
        "Edit",
        &[
            "editfile",
            "fileedit",
            "update",
            "replace",
            "strreplace",
            "strreplaceeditor",
            "strreplacebasededit",
            "applypatch",
            "searchreplace",
            "patch",
        ],
    ),
    ("Read", &["readfile", "fileread", "view", "viewfile", "fsread", "cat"]),
    ("Grep", &["search", "grepsearch", "searchfiles", "ripgrep"]),
    ("WebFetch", &["fetch", "fetchurl", "curl"]),
    ("Agent", &["subagent", "dispatchagent"]),
];

/// The name that hooks receive for the tool that a setting calls `name`.
pub fn current_name(name: &str) -> &str {
    ALIASES.iter().find(|alias| alias.0 == name).map_or(name, |alias| alias.1)
}

/// Every name that a matcher or an `if` can call this tool by.
pub fn names_of(name: &str) -> impl Iterator<Item = &str> {
    let former = ALIASES.iter().filter(move |alias| alias.1 == name).map(|alias| alias.0);
    // Monitor runs shell commands, so hooks for Bash see it too.
    std::iter::once(name).chain(former).chain((name == "Monitor").then_some("Bash"))
}

pub fn is_known(name: &str) -> bool {
    NAMES.contains(&current_name(name))
}

/// The tool that an unknown name was probably meant to be.
pub fn resembling(name: &str) -> Option<&'static str> {
    let name = name.strip_suffix("Tool").or_else(|| name.strip_suffix("_tool")).unwrap_or(name);
    let foreign =
        FOREIGN_NAMES.iter().find(|(_, names)| text::same_but_for_case(name, names.iter().copied()).is_some());
    foreign.map(|row| row.0).or_else(|| text::closest(name, NAMES.iter().copied()))
}

fn input_of(name: &str) -> Option<&'static Input> {
    INPUTS.iter().find(|input| input.tool == current_name(name))
}

/// Every field of the tool's `tool_input`, for the tools whose input is known in full.
pub fn input_fields(name: &str) -> Option<&'static [&'static str]> {
    input_of(name).map(|input| input.fields)
}

/// The fields without which the tool refuses a call. None for a tool whose input is not known.
pub fn required_fields(name: &str) -> impl Iterator<Item = &'static str> + use<> {
    input_of(name).into_iter().flat_map(|input| input.required).copied()
}

/// The first required field for which `input` has no usable value.
pub fn lacking_field(name: &str, input: &serde_json::Value) -> Option<&'static str> {
    required_fields(name)
        .find(|field| if NOT_TEXT.contains(field) { input[field].is_null() } else { !input[field].is_string() })
}

/// The input field that a pattern in `if` is tried on. With other tools no pattern ever matches.
pub fn subject_field(name: &str) -> Option<&'static str> {
    Some(match name {
        "Bash" | "PowerShell" | "Monitor" => "command",
        "Read" | "Write" | "Edit" => "file_path",
        "NotebookEdit" => "notebook_path",
        "Glob" | "Grep" => "pattern",
        _ => return None,
    })
}
