//! The recipes themselves.

use anyhow::{Context, Result, ensure};

use super::plan::{Action, Plan, Target, Trigger};
use super::script;
use super::{Formatter, Options, Recipe};
use crate::claude::Event;
use crate::platform::Platform;
use crate::settings::Scope;

pub static RECIPES: &[Recipe] = &[
    Recipe {
        name: "notification",
        summary: "A desktop notification when Claude needs you",
        scope: Scope::User,
        options: &["platform", "matcher"],
        script: Some(&script::NOTIFICATION),
        event: Some("Notification"),
        plan: notification,
        read_arguments: no_arguments,
        read_line: read_notification,
    },
    Recipe {
        name: "format",
        summary: "Format each file that Claude changes",
        scope: Scope::Project,
        options: &["formatter", "command", "pattern", "matcher"],
        script: Some(&script::FORMAT),
        event: Some("PostToolUse"),
        plan: format,
        read_arguments: Options::from_format_arguments,
        read_line: no_line,
    },
    Recipe {
        name: "protect-files",
        summary: "Refuse edits to secrets, lock files and .git/",
        scope: Scope::Project,
        options: &["pattern", "allow", "ask", "secrets", "matcher"],
        script: Some(&script::PROTECT_FILES),
        event: Some("PreToolUse"),
        plan: protect_files,
        read_arguments: Options::from_guard_arguments,
        read_line: no_line,
    },
    Recipe {
        name: "block-rm",
        summary: "Deny recursive forced deletes",
        scope: Scope::Project,
        options: &["allow", "ask"],
        script: Some(&script::BLOCK_RM),
        event: Some("PreToolUse"),
        plan: block_rm,
        read_arguments: Options::from_guard_arguments,
        read_line: no_line,
    },
    Recipe {
        name: "guard-bash",
        summary: "Refuse commands that lose work, data or servers",
        scope: Scope::Project,
        options: &["pattern", "allow", "ask"],
        script: Some(&script::GUARD_BASH),
        event: Some("PreToolUse"),
        plan: guard_bash,
        read_arguments: Options::from_guard_arguments,
        read_line: no_line,
    },
    Recipe {
        name: "self-check",
        summary: "Tell Claude when it has just broken a hook",
        scope: Scope::User,
        options: &[],
        script: None,
        event: None,
        plan: self_check,
        read_arguments: no_arguments,
        read_line: |line| (line == SELF_CHECK).then(Options::default),
    },
    Recipe {
        name: "session-context",
        summary: "Tell Claude the git state at the start of a session",
        scope: Scope::Project,
        options: &["matcher"],
        script: Some(&script::SESSION_CONTEXT),
        event: Some("SessionStart"),
        plan: session_context,
        read_arguments: no_arguments,
        read_line: no_line,
    },
    Recipe {
        name: "stop-gate",
        summary: "Send Claude back to work if a command fails",
        scope: Scope::Project,
        options: &["command"],
        script: Some(&script::STOP_GATE),
        event: Some("Stop"),
        plan: stop_gate,
        read_arguments: |arguments| Some(Options { command: Some(arguments.first()?.clone()), ..Options::default() }),
        read_line: no_line,
    },
    Recipe {
        name: "dispatcher",
        summary: "Run each script in a folder on an event",
        scope: Scope::Project,
        options: &["event", "matcher"],
        script: Some(&script::DISPATCHER),
        event: None,
        plan: dispatcher,
        read_arguments: |arguments| {
            Some(Options { event: Some(Event::named(arguments.first()?)?), ..Options::default() })
        },
        read_line: no_line,
    },
];

const SHELLS: &str = "Bash|PowerShell";

/// An older hookctl exits 2 on a command that it does not know, which must not reach Claude.
const SELF_CHECK: &str = "command -v hookctl >/dev/null 2>&1 && hookctl self-check 2>/dev/null || true";

fn no_arguments(arguments: &[String]) -> Option<Options> {
    arguments.is_empty().then(Options::default)
}

fn no_line(_: &str) -> Option<Options> {
    None
}

struct Notifier {
    command: &'static str,
    /// What commonly keeps it from showing anything.
    obstacle: &'static str,
}

fn notifier(platform: Platform) -> Notifier {
    match platform {
        Platform::Linux => Notifier {
            command: "notify-send 'Claude Code' 'Claude Code needs your attention'",
            obstacle: "notify-send comes with libnotify-bin (libnotify on Fedora and Arch) and needs a desktop's \
                       notification daemon, which SSH sessions and containers lack",
        },
        Platform::Macos => Notifier {
            command: r#"osascript -e 'display notification "Claude Code needs your attention" with title "Claude Code"'"#,
            obstacle: "if nothing shows, allow notifications for Script Editor in System Settings > Notifications",
        },
        Platform::Windows => Notifier {
            command: "powershell.exe -NoProfile -Command \"Add-Type -AssemblyName System.Windows.Forms; \
                      [void][System.Windows.Forms.MessageBox]::Show('Claude Code needs your attention', 'Claude Code')\"",
            obstacle: "the message box can open behind your terminal; under WSL, powershell.exe must be on the PATH",
        },
    }
}

fn read_notification(line: &str) -> Option<Options> {
    let mut platforms = [Platform::Linux, Platform::Macos, Platform::Windows].into_iter();
    let platform = platforms.find(|platform| notifier(*platform).command == line)?;
    Some(Options { platform: Some(platform), ..Options::default() })
}

/// A team gets a script that finds out which system it runs on. One person needs only a command.
fn notification(options: &Options, target: &Target) -> Result<Plan> {
    let notifier = notifier(options.platform.unwrap_or_else(Platform::desktop));
    let action = match options.platform.is_none() && target.scope.source().is_shared() {
        true => Action::Script(Vec::new()),
        false => Action::Line(notifier.command),
    };
    let kind = options.matcher.as_deref().and_then(|matcher| matcher.split('|').next()).filter(|kind| !kind.is_empty());
    let trial = kind.map_or(String::new(), |kind| format!(" --match {}", crate::shell::quote(kind)));
    Ok(Plan {
        notes: vec![format!("try it with `hookctl run Notification{trial}`"), notifier.obstacle.into()],
        ..Plan::new("Notification", Some(""), action)
    })
}

fn format(options: &Options, target: &Target) -> Result<Plan> {
    ensure!(options.command.is_none() || options.formatters.is_empty(), "give --formatter or --command, not both");
    ensure!(options.command.is_some() || options.patterns.is_empty(), "format takes --pattern only with --command");
    let mut options = options.clone();
    if options.command.is_none() && options.formatters.is_empty() {
        options.formatters.push(projects_formatter(target));
    }
    let mut plan = Plan::new("PostToolUse", Some("Edit|Write"), Action::Script(options.format_arguments()));
    let programs: Vec<_> = options.formatters.iter().map(|formatter| formatter.program()).collect();
    let line = options.command.unwrap_or_else(|| programs.join("; "));
    let is_in_project = line.split_whitespace().next().is_some_and(|program| target.has_node_program(program));
    if !is_in_project {
        plan.notes = crate::edit::add::missing_programs(&line);
    }
    Ok(plan)
}

fn projects_formatter(target: &Target) -> Formatter {
    let is_configured = ["biome.json", "biome.jsonc"].iter().any(|name| target.environment.project.join(name).exists());
    let is_only_one = target.has_node_program("biome") && !target.has_node_program("prettier");
    if is_configured || is_only_one { Formatter::Biome } else { Formatter::Prettier }
}

fn guard(options: &Options, matcher: &str, trial: &str) -> Plan {
    Plan {
        notes: vec![format!("try it with `hookctl run PreToolUse {trial}`")],
        ..Plan::new("PreToolUse", Some(matcher), Action::Script(options.guard_arguments()))
    }
}

fn protect_files(options: &Options, _: &Target) -> Result<Plan> {
    let readers = if options.secrets == Some(true) { "Read|Grep|" } else { "" };
    let mut plan = guard(options, &format!("{readers}Edit|Write|NotebookEdit|{SHELLS}"), "--tool Write --file .env");
    if !options.patterns.is_empty() {
        plan.notes.clear();
    }
    plan.former_matchers = &["Edit|Write|NotebookEdit"];
    Ok(plan)
}

/// It has no `if`, which would not fire on `sudo rm`, `/bin/rm` or `sh -c`.
fn block_rm(options: &Options, _: &Target) -> Result<Plan> {
    Ok(guard(options, SHELLS, "--command 'rm -rf build'"))
}

fn guard_bash(options: &Options, _: &Target) -> Result<Plan> {
    let mut plan = guard(options, SHELLS, "--command 'git push --force'");
    if !options.patterns.is_empty() {
        plan.notes.extend(crate::edit::add::missing_programs("jq"));
        plan.notes.push("--pattern needs jq: on a machine without it, this guard refuses every command".into());
    }
    Ok(plan)
}

fn self_check(_: &Options, _: &Target) -> Result<Plan> {
    let mut plan = Plan::new("PostToolUse", Some("Write|Edit|Bash|PowerShell"), Action::Line(SELF_CHECK));
    // A command can fail after it has written a file.
    plan.triggers.push(Trigger { event: "PostToolUseFailure", matcher: Some(SHELLS.into()) });
    plan.timeout_seconds = Some(10);
    Ok(plan)
}

fn session_context(_: &Options, _: &Target) -> Result<Plan> {
    Ok(Plan {
        notes: crate::edit::add::missing_programs("git"),
        ..Plan::new("SessionStart", None, Action::Script(Vec::new()))
    })
}

fn stop_gate(options: &Options, _: &Target) -> Result<Plan> {
    let command = options.command.clone().context("stop-gate needs the command to run, as in --command 'npm test'")?;
    Ok(Plan {
        notes: crate::edit::add::missing_programs(&command),
        ..Plan::new("Stop", None, Action::Script(vec![command]))
    })
}

fn dispatcher(options: &Options, target: &Target) -> Result<Plan> {
    let event = options.event.context("dispatcher needs an event, as in --event PreToolUse")?;
    ensure!(!event.needs_path, "{} needs one hook that prints a path, so it cannot have a dispatcher", event.name);
    let folder = target.folder().join(format!("{}.d", event.name));
    Ok(Plan {
        notes: vec![format!("put executable scripts in {}", target.environment.display(&folder))],
        folder: Some(folder),
        ..Plan::new(event.name, None, Action::Script(vec![event.name.into()]))
    })
}
