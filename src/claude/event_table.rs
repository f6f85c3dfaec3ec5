//! Every event, one row each, in the order of a session's life.

use super::Version;
use super::event::{Event, Exit2, Matched, Values};
use super::handler::Kind;
use super::schema::Type;

const ALL_KINDS: &[Kind] = &Kind::ALL;
const TOOL_NAME: Matched = Matched { field: "tool_name", values: Values::Tools };
const CONTEXT: (&str, Type) = ("additionalContext", Type::String);

/// What a row has unless it says otherwise.
const USUAL: Event = Event {
    name: "",
    since: Version(1, 0, 38),
    matched: None,
    exit_2: Exit2::TellsUser,
    handlers: &[Kind::Command, Kind::Http, Kind::McpTool],
    timeout_seconds: 600.0,
    stdout_reaches_model: false,
    is_guard: false,
    reads_decision: false,
    reads_continue: false,
    input: &[],
    rare_input: &[],
    output: &[],
};

pub static EVENTS: &[Event] = &[
    Event {
        name: "Setup",
        since: Version(2, 1, 10),
        matched: Some(Matched { field: "trigger", values: Values::Only(&["init", "maintenance"]) }),
        handlers: &[Kind::Command],
        input: &[("trigger", r#""init""#)],
        output: &[CONTEXT],
        ..USUAL
    },
    Event {
        name: "SessionStart",
        since: Version(1, 0, 62),
        matched: Some(Matched {
            field: "source",
            values: Values::Only(&["startup", "resume", "clear", "compact", "fork"]),
        }),
        handlers: &[Kind::Command],
        stdout_reaches_model: true,
        input: &[("source", r#""startup""#)],
        rare_input: &[
            "agent_type",
            "model",
            "session_title",
            "seconds_since_last_response",
            "context_tokens",
            "prompt_cache_likely_expired",
            "estimated_cache_write_usd",
        ],
        output: &[
            CONTEXT,
            ("initialUserMessage", Type::String),
            ("sessionTitle", Type::String),
            ("watchPaths", Type::Strings),
            ("reloadSkills", Type::Boolean),
        ],
        ..USUAL
    },
    Event {
        name: "InstructionsLoaded",
        since: Version(2, 1, 69),
        matched: Some(Matched {
            field: "load_reason",
            values: Values::Only(&["session_start", "nested_traversal", "path_glob_match", "include", "compact"]),
        }),
        exit_2: Exit2::Ignored,
        input: &[
            ("file_path", r#""CLAUDE.md""#),
            ("memory_type", r#""Project""#),
            ("load_reason", r#""session_start""#),
        ],
        rare_input: &["globs", "trigger_file_path", "parent_file_path"],
        ..USUAL
    },
    Event {
        name: "UserPromptSubmit",
        since: Version(1, 0, 54),
        exit_2: Exit2::Blocks("blocks the prompt"),
        handlers: ALL_KINDS,
        timeout_seconds: 30.0,
        stdout_reaches_model: true,
        reads_decision: true,
        reads_continue: true,
        input: &[("prompt", r#""Fix the failing test""#)],
        rare_input: &["source", "session_title", "attachments"],
        output: &[CONTEXT, ("sessionTitle", Type::String), ("suppressOriginalPrompt", Type::Boolean)],
        ..USUAL
    },
    Event {
        name: "UserPromptExpansion",
        since: Version(2, 1, 116),
        matched: Some(Matched { field: "command_name", values: Values::Any }),
        exit_2: Exit2::Blocks("blocks the command"),
        handlers: ALL_KINDS,
        stdout_reaches_model: true,
        reads_decision: true,
        reads_continue: true,
        input: &[
            ("expansion_type", r#""slash_command""#),
            ("command_name", r#""review""#),
            ("command_args", r#""""#),
            ("command_source", r#""projectSettings""#),
            ("prompt", r#""/review""#),
        ],
        output: &[CONTEXT, ("suppressOriginalPrompt", Type::Boolean)],
        ..USUAL
    },
    Event {
        name: "PreSkillShellCommand",
        since: Version(2, 1, 332),
        matched: Some(Matched { field: "tool_name", values: Values::Only(&["Bash", "PowerShell"]) }),
        exit_2: Exit2::Blocks("skips the command"),
        reads_decision: true,
        reads_continue: true,
        input: &[
            ("tool_name", r#""Bash""#),
            ("tool_input", "{}"),
            ("tool_use_id", r#""toolu_01ABCDEFGHIJKLMNOPQRSTUV""#),
            ("command_name", r#""review""#),
            ("command_source", r#""projectSettings""#),
            ("invoked_by", r#""user""#),
        ],
        output: &[
            ("permissionDecision", Type::OneOf(&["allow", "deny", "ask", "defer"])),
            ("permissionDecisionReason", Type::String),
            ("updatedInput", Type::Object),
        ],
        ..USUAL
    },
    Event {
        name: "PreToolUse",
        matched: Some(TOOL_NAME),
        exit_2: Exit2::Blocks("blocks the tool call"),
        handlers: ALL_KINDS,
        is_guard: true,
        reads_decision: true,
        reads_continue: true,
        input: &[
            ("tool_name", r#""Bash""#),
            ("tool_input", "{}"),
            ("tool_use_id", r#""toolu_01ABCDEFGHIJKLMNOPQRSTUV""#),
        ],
        rare_input: &["mcp_server"],
        output: &[
            ("permissionDecision", Type::OneOf(&["allow", "deny", "ask", "defer"])),
            ("permissionDecisionReason", Type::String),
            ("updatedInput", Type::Object),
            CONTEXT,
        ],
        ..USUAL
    },
    Event {
        name: "PermissionRequest",
        since: Version(2, 0, 45),
        matched: Some(TOOL_NAME),
        exit_2: Exit2::Ignored,
        handlers: &[Kind::Command, Kind::Http, Kind::McpTool, Kind::Prompt],
        is_guard: true,
        input: &[("tool_name", r#""Bash""#), ("tool_input", "{}"), ("permission_suggestions", "[]")],
        rare_input: &["mcp_server"],
        output: &[("decision", Type::Object)],
        ..USUAL
    },
    Event {
        name: "PermissionDenied",
        since: Version(2, 1, 89),
        matched: Some(TOOL_NAME),
        exit_2: Exit2::Ignored,
        handlers: ALL_KINDS,
        input: &[
            ("tool_name", r#""Bash""#),
            ("tool_input", "{}"),
            ("tool_use_id", r#""toolu_01ABCDEFGHIJKLMNOPQRSTUV""#),
            ("reason", r#""The call was denied""#),
        ],
        rare_input: &["mcp_server"],
        output: &[("retry", Type::Boolean)],
        ..USUAL
    },
    Event {
        name: "Elicitation",
        since: Version(2, 1, 76),
        matched: Some(Matched { field: "mcp_server_name", values: Values::Any }),
        exit_2: Exit2::Blocks("declines the request"),
        input: &[("mcp_server_name", r#""example""#), ("message", r#""Which account should be used?""#)],
        rare_input: &["mode", "url", "elicitation_id", "requested_schema"],
        output: &[("action", Type::OneOf(&["accept", "decline", "cancel"])), ("content", Type::Object)],
        ..USUAL
    },
    Event {
        name: "ElicitationResult",
        since: Version(2, 1, 76),
        matched: Some(Matched { field: "mcp_server_name", values: Values::Any }),
        exit_2: Exit2::Blocks("declines the answer"),
        input: &[("mcp_server_name", r#""example""#), ("action", r#""accept""#)],
        rare_input: &["elicitation_id", "mode", "content"],
        output: &[("action", Type::OneOf(&["accept", "decline", "cancel"])), ("content", Type::Object)],
        ..USUAL
    },
    Event {
        name: "PostToolUse",
        matched: Some(TOOL_NAME),
        exit_2: Exit2::TellsModel,
        handlers: ALL_KINDS,
        reads_decision: true,
        reads_continue: true,
        input: &[
            ("tool_name", r#""Bash""#),
            ("tool_input", "{}"),
            ("tool_response", "{}"),
            ("tool_use_id", r#""toolu_01ABCDEFGHIJKLMNOPQRSTUV""#),
            ("duration_ms", "12"),
        ],
        rare_input: &["mcp_server"],
        output: &[
            CONTEXT,
            ("classifierContext", Type::String),
            ("updatedToolOutput", Type::Any),
            ("updatedMCPToolOutput", Type::Any),
        ],
        ..USUAL
    },
    Event {
        name: "PostToolUseFailure",
        matched: Some(TOOL_NAME),
        exit_2: Exit2::TellsModel,
        handlers: ALL_KINDS,
        reads_decision: true,
        input: &[
            ("tool_name", r#""Bash""#),
            ("tool_input", "{}"),
            ("tool_use_id", r#""toolu_01ABCDEFGHIJKLMNOPQRSTUV""#),
            ("error", r#""Exit code 1""#),
            ("is_interrupt", "false"),
            ("duration_ms", "12"),
        ],
        rare_input: &["mcp_server"],
        output: &[CONTEXT],
        ..USUAL
    },
    Event {
        name: "PostToolBatch",
        since: Version(2, 1, 118),
        exit_2: Exit2::Blocks("stops the turn before the next model call"),
        handlers: ALL_KINDS,
        reads_decision: true,
        reads_continue: true,
        input: &[("tool_calls", "[]")],
        output: &[CONTEXT],
        ..USUAL
    },
    Event {
        name: "SubagentStart",
        since: Version(2, 0, 43),
        matched: Some(Matched { field: "agent_type", values: Values::Any }),
        input: &[("agent_id", r#""a1b2c3d4e5f607182""#), ("agent_type", r#""general-purpose""#)],
        output: &[CONTEXT],
        ..USUAL
    },
    Event {
        name: "TaskCreated",
        since: Version(2, 1, 84),
        exit_2: Exit2::Blocks("rolls back the task"),
        handlers: ALL_KINDS,
        reads_decision: true,
        input: &[("task_id", r#""1""#), ("task_subject", r#""Write the tests""#)],
        rare_input: &["task_description", "teammate_name", "team_name"],
        ..USUAL
    },
    Event {
        name: "TaskCompleted",
        since: Version(2, 1, 33),
        exit_2: Exit2::Blocks("keeps the task open"),
        handlers: ALL_KINDS,
        reads_decision: true,
        input: &[("task_id", r#""1""#), ("task_subject", r#""Write the tests""#)],
        rare_input: &["task_description", "teammate_name", "team_name"],
        ..USUAL
    },
    Event {
        name: "SubagentStop",
        since: Version(1, 0, 41),
        matched: Some(Matched { field: "agent_type", values: Values::Any }),
        exit_2: Exit2::Blocks("keeps the subagent working"),
        handlers: ALL_KINDS,
        reads_decision: true,
        reads_continue: true,
        input: &[
            ("stop_hook_active", "false"),
            ("agent_id", r#""a1b2c3d4e5f607182""#),
            ("agent_transcript_path", r#""/dev/null""#),
            ("agent_type", r#""general-purpose""#),
            ("last_assistant_message", r#""Done.""#),
            ("background_tasks", "[]"),
            ("session_crons", "[]"),
        ],
        output: &[CONTEXT],
        ..USUAL
    },
    Event {
        name: "MessageDisplay",
        since: Version(2, 1, 152),
        exit_2: Exit2::Ignored,
        timeout_seconds: 10.0,
        input: &[
            ("turn_id", r#""turn_1""#),
            ("message_id", r#""msg_1""#),
            ("index", "0"),
            ("final", "true"),
            ("delta", r#""Done.""#),
        ],
        output: &[("displayContent", Type::String)],
        ..USUAL
    },
    Event {
        name: "Notification",
        matched: Some(Matched {
            field: "notification_type",
            values: Values::Usually(&[
                "permission_prompt",
                "idle_prompt",
                "auth_success",
                "elicitation_dialog",
                "elicitation_url_dialog",
                "elicitation_complete",
                "elicitation_response",
                "agent_needs_input",
                "agent_completed",
                "quota_auto_resume_fired",
                "quota_auto_resume_stale",
                "quota_auto_resume_disabled",
            ]),
        }),
        input: &[
            ("message", r#""Claude needs your permission to use Bash""#),
            ("notification_type", r#""permission_prompt""#),
        ],
        rare_input: &["title"],
        output: &[CONTEXT],
        ..USUAL
    },
    Event {
        name: "Stop",
        exit_2: Exit2::Blocks("keeps Claude working"),
        handlers: ALL_KINDS,
        reads_decision: true,
        reads_continue: true,
        input: &[
            ("stop_hook_active", "false"),
            ("last_assistant_message", r#""Done.""#),
            ("background_tasks", "[]"),
            ("session_crons", "[]"),
        ],
        output: &[CONTEXT],
        ..USUAL
    },
    Event {
        name: "StopFailure",
        since: Version(2, 1, 78),
        matched: Some(Matched {
            field: "error",
            values: Values::Only(&[
                "authentication_failed",
                "oauth_org_not_allowed",
                "account_on_hold",
                "verification_required",
                "billing_error",
                "rate_limit",
                "overloaded",
                "invalid_request",
                "model_not_found",
                "server_error",
                "unknown",
                "max_output_tokens",
                "cloud_credential_error",
            ]),
        }),
        exit_2: Exit2::Ignored,
        input: &[("error", r#""rate_limit""#), ("last_assistant_message", r#""Done.""#)],
        rare_input: &["error_details"],
        ..USUAL
    },
    Event {
        name: "Interrupt",
        since: Version(2, 1, 335),
        matched: Some(Matched { field: "source", values: Values::Only(&["user", "session", "system"]) }),
        exit_2: Exit2::Ignored,
        input: &[("source", r#""user""#), ("reason", r#""stop""#)],
        rare_input: &["via"],
        ..USUAL
    },
    Event {
        name: "TeammateIdle",
        since: Version(2, 1, 33),
        exit_2: Exit2::Blocks("keeps the teammate working"),
        handlers: ALL_KINDS,
        reads_continue: true,
        input: &[("teammate_name", r#""researcher""#), ("team_name", r#""team""#)],
        ..USUAL
    },
    Event {
        name: "PreCompact",
        since: Version(1, 0, 48),
        matched: Some(Matched { field: "trigger", values: Values::Only(&["manual", "auto"]) }),
        exit_2: Exit2::Blocks("blocks the compaction"),
        reads_decision: true,
        input: &[("trigger", r#""manual""#), ("custom_instructions", "null")],
        ..USUAL
    },
    Event {
        name: "PostCompact",
        since: Version(2, 1, 76),
        matched: Some(Matched { field: "trigger", values: Values::Only(&["manual", "auto"]) }),
        input: &[("trigger", r#""manual""#), ("compact_summary", r#""The conversation so far, in short.""#)],
        ..USUAL
    },
    Event {
        name: "PreModelSwitch",
        since: Version(2, 1, 251),
        matched: Some(Matched { field: "to_model", values: Values::Any }),
        exit_2: Exit2::Blocks("cancels the switch"),
        timeout_seconds: 30.0,
        reads_decision: true,
        input: &[
            ("from_model", r#""claude-sonnet-4-5""#),
            ("to_model", r#""claude-opus-4-5""#),
            ("requested_model", r#""opus""#),
            ("source", r#""command""#),
            ("context_tokens", "20000"),
            ("prompt_cache_warm", "true"),
            ("cache_ttl", r#""5m""#),
            ("estimated_cache_write_usd", "0.12"),
            ("pricing", r#""configured""#),
        ],
        output: &[
            ("permissionDecision", Type::OneOf(&["allow", "deny", "ask"])),
            ("permissionDecisionReason", Type::String),
        ],
        ..USUAL
    },
    Event {
        name: "PostModelSwitch",
        since: Version(2, 1, 251),
        matched: Some(Matched { field: "to_model", values: Values::Any }),
        input: &[
            ("from_model", r#""claude-sonnet-4-5""#),
            ("to_model", r#""claude-opus-4-5""#),
            ("requested_model", r#""opus""#),
            ("source", r#""command""#),
            ("context_tokens", "20000"),
            ("prompt_cache_warm", "true"),
            ("cache_ttl", r#""5m""#),
            ("estimated_cache_write_usd", "0.12"),
            ("pricing", r#""configured""#),
        ],
        output: &[CONTEXT],
        ..USUAL
    },
    Event {
        name: "ConfigChange",
        since: Version(2, 1, 49),
        matched: Some(Matched {
            field: "source",
            values: Values::Only(&["user_settings", "project_settings", "local_settings", "policy_settings", "skills"]),
        }),
        exit_2: Exit2::Blocks("blocks the change"),
        reads_decision: true,
        input: &[("source", r#""project_settings""#), ("file_path", r#"".claude/settings.json""#)],
        ..USUAL
    },
    Event {
        name: "CwdChanged",
        since: Version(2, 1, 83),
        input: &[("old_cwd", r#"".""#), ("new_cwd", r#""src""#)],
        output: &[("watchPaths", Type::Strings)],
        ..USUAL
    },
    Event {
        name: "DirectoryAdded",
        since: Version(2, 1, 219),
        matched: Some(Matched { field: "source", values: Values::Only(&["slash_command", "register_repo_root"]) }),
        input: &[("directory", r#""..""#), ("source", r#""slash_command""#)],
        ..USUAL
    },
    Event {
        name: "FileChanged",
        since: Version(2, 1, 83),
        matched: Some(Matched { field: "file_path", values: Values::FileNames }),
        input: &[("file_path", r#"".env""#), ("event", r#""change""#)],
        output: &[("watchPaths", Type::Strings)],
        ..USUAL
    },
    Event {
        name: "WorktreeCreate",
        since: Version(2, 1, 50),
        exit_2: Exit2::Blocks("fails the creation"),
        input: &[("name", r#""feature""#)],
        output: &[("worktreePath", Type::String)],
        ..USUAL
    },
    Event {
        name: "WorktreeRemove",
        since: Version(2, 1, 50),
        exit_2: Exit2::Ignored,
        input: &[("worktree_path", r#"".claude/worktrees/feature""#)],
        ..USUAL
    },
    Event {
        name: "SessionEnd",
        since: Version(1, 0, 85),
        matched: Some(Matched {
            field: "reason",
            values: Values::Only(&["clear", "resume", "logout", "prompt_input_exit", "other"]),
        }),
        timeout_seconds: 1.5,
        input: &[("reason", r#""other""#)],
        ..USUAL
    },
];
