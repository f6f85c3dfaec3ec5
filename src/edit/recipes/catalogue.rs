//! The recipes themselves.

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::{Choices, Dish, Formatter, Recipe, Script};
use crate::platform::Platform;
use crate::settings::Scope;

pub static RECIPES: &[Recipe] = &[
    Recipe {
        name: "notification",
        summary: "A desktop notification when Claude needs you",
        scope: Scope::User,
        options: &["platform", "matcher"],
        script: None,
        build: notification,
    },
    Recipe {
        name: "format",
        summary: "Format each file that Claude changes",
        scope: Scope::Project,
        options: &["formatter", "matcher"],
        script: Some(include_str!("format.sh")),
        build: format,
    },
    Recipe {
        name: "protect-files",
        summary: "Refuse edits to .env files, lock files and .git/",
        scope: Scope::Project,
        options: &["pattern", "matcher"],
        script: Some(include_str!("protect-files.sh")),
        build: protect_files,
    },
    Recipe {
        name: "block-rm",
        summary: "Deny recursive forced deletes",
        scope: Scope::Project,
        options: &["platform"],
        script: Some(include_str!("block-rm.sh")),
        build: block_rm,
    },
    Recipe {
        name: "guard-bash",
        summary: "Refuse forced pushes and other dangerous commands",
        scope: Scope::Project,
        options: &["pattern"],
        script: Some(include_str!("guard-bash.sh")),
        build: guard_bash,
    },
    Recipe {
        name: "session-context",
        summary: "Tell Claude the git state at the start of a session",
        scope: Scope::Project,
        options: &["matcher"],
        script: Some(include_str!("session-context.sh")),
        build: session_context,
    },
    Recipe {
        name: "stop-gate",
        summary: "Send Claude back to work if a command fails",
        scope: Scope::Project,
        options: &["command"],
        script: Some(include_str!("stop-gate.sh")),
        build: stop_gate,
    },
    Recipe {
        name: "dispatcher",
        summary: "Run each script in a folder on an event",
        scope: Scope::Project,
        options: &["event", "matcher"],
        script: Some(include_str!("dispatcher.sh")),
        build: dispatcher,
    },
];

const NO_ARGUMENTS: &[&str] = &[];

/// The command, and what commonly keeps it from showing anything.
fn notifier(platform: Platform) -> (&'static str, &'static str) {
    match platform {
        Platform::Linux => (
            "notify-send 'Claude Code' 'Claude Code needs your attention'",
            "notify-send comes with libnotify-bin (libnotify on Fedora and Arch) and needs a desktop's notification \
             daemon, which SSH sessions and containers lack",
        ),
        Platform::Macos => (
            r#"osascript -e 'display notification "Claude Code needs your attention" with title "Claude Code"'"#,
            "if nothing shows, allow notifications for Script Editor in System Settings > Notifications",
        ),
        Platform::Windows => (
            "powershell.exe -NoProfile -Command \"Add-Type -AssemblyName System.Windows.Forms; \
             [void][System.Windows.Forms.MessageBox]::Show('Claude Code needs your attention', 'Claude Code')\"",
            "the message box can open behind your terminal; under WSL, powershell.exe must be on the PATH",
        ),
    }
}

pub fn is_notification(command: &str) -> bool {
    [Platform::Linux, Platform::Macos, Platform::Windows].into_iter().any(|platform| notifier(platform).0 == command)
}

fn notification(choices: &Choices, _: &Script) -> Result<Dish> {
    let (command, obstacle) = notifier(choices.platform.unwrap_or_else(Platform::desktop));
    let kind = choices.matcher.as_deref().and_then(|matcher| matcher.split('|').next()).filter(|kind| !kind.is_empty());
    let trial = kind.map_or(String::new(), |kind| format!(" --match {}", crate::shell::quote(kind)));
    Ok(Dish {
        hooks: vec![("Notification", Some(String::new()), json!({"type": "command", "command": command}))],
        notes: vec![format!("try it with `hookctl run Notification{trial}`"), obstacle.into()],
        ..Dish::default()
    })
}

fn format(choices: &Choices, script: &Script) -> Result<Dish> {
    let program = Formatter::PROGRAMS[choices.formatter.unwrap_or_default() as usize];
    Ok(Dish {
        hooks: vec![("PostToolUse", Some("Edit|Write".into()), script.shell_form(&[program]))],
        programs: vec!["jq", program],
        ..Dish::default()
    })
}

fn guard(hooks: Vec<(&str, serde_json::Value)>, trial: Option<&str>) -> Result<Dish> {
    Ok(Dish {
        hooks: hooks.into_iter().map(|(matcher, handler)| ("PreToolUse", Some(matcher.into()), handler)).collect(),
        programs: vec!["jq"],
        notes: trial.iter().map(|trial| format!("try it with `hookctl run PreToolUse {trial}`")).collect(),
        folder: None,
    })
}

fn protect_files(choices: &Choices, script: &Script) -> Result<Dish> {
    let trial = choices.patterns.is_empty().then_some("--tool Write --file .env");
    guard(vec![("Edit|Write|NotebookEdit", script.shell_form(&choices.patterns))], trial)
}

fn block_rm(choices: &Choices, script: &Script) -> Result<Dish> {
    let handler = script.exec_form(choices.platform.unwrap_or(script.environment.platform));
    let mut on_rm = handler.clone();
    on_rm["if"] = "Bash(rm *)".into();
    // Remove-Item has too many aliases for an `if`.
    guard(vec![("Bash", on_rm), ("PowerShell", handler)], Some("--command 'rm -rf build'"))
}

fn guard_bash(choices: &Choices, script: &Script) -> Result<Dish> {
    guard(vec![("Bash|PowerShell", script.shell_form(&choices.patterns))], Some("--command 'git push --force'"))
}

fn session_context(_: &Choices, script: &Script) -> Result<Dish> {
    Ok(Dish {
        hooks: vec![("SessionStart", None, script.shell_form(NO_ARGUMENTS))],
        programs: vec!["git"],
        ..Dish::default()
    })
}

fn stop_gate(choices: &Choices, script: &Script) -> Result<Dish> {
    let command =
        choices.command.as_deref().context("stop-gate needs the command to run, as in --command 'npm test'")?;
    Ok(Dish {
        hooks: vec![("Stop", None, script.shell_form(&[command]))],
        notes: super::add::missing_programs(command),
        ..Dish::default()
    })
}

fn dispatcher(choices: &Choices, script: &Script) -> Result<Dish> {
    let event = choices.event.context("dispatcher needs an event, as in --event PreToolUse")?;
    ensure!(
        event.name != "WorktreeCreate",
        "WorktreeCreate needs one hook that prints a path, so it cannot have a dispatcher"
    );
    let folder = format!("{}.d", event.name);
    Ok(Dish {
        hooks: vec![(event.name, None, script.shell_form(&[event.name]))],
        notes: vec![format!(
            "put executable scripts in {}",
            script.environment.display(&script.path.with_file_name(&folder))
        )],
        folder: Some(folder),
        programs: Vec::new(),
    })
}
