//! The process that Claude Code starts for a command hook: its program, arguments and variables.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Payload;
use crate::script::Invocation;
use crate::settings::{Config, Hook, Source};
use crate::shell;

const PLUGIN_VARIABLES: [&str; 2] = ["CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"];
/// Names a program that is given each shell command as one argument.
pub const SHELL_PREFIX: &str = "CLAUDE_CODE_SHELL_PREFIX";
const GIT_BASH: &str = "CLAUDE_CODE_GIT_BASH_PATH";
const POWERSHELL_FLAGS: [&str; 5] = ["-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-Command"];
/// Claude Code's last line. Without it, PowerShell would turn a script's exit 2 into 1.
const PASS_ON_EXIT_2: &str = "; if (-not $?) { if ($LASTEXITCODE -eq 2) { exit 2 } }";

/// `scratch` is a folder for files that the hook may write to. The error says why it cannot start.
pub fn command(hook: &Hook, config: &Config, payload: &Payload, scratch: &Path) -> Result<Command, String> {
    let environment = &config.environment;
    let cwd = payload.cwd(environment);
    let Invocation { command: line, args, is_powershell } = Invocation::of(&hook.handler).ok_or("it has no command")?;
    let placeholders = placeholders(hook, config);
    let holds = |text: &str| args.iter().flatten().chain([&line]).any(|word| word.contains(text));
    if let Some(name) =
        PLUGIN_VARIABLES.iter().find(|name| holds(&format!("${{{name}}}")) && !placeholders.contains_key(**name))
    {
        return Err(format!("Claude Code refuses ${{{name}}} outside a plugin"));
    }
    let variables = variables(hook, config, payload, &placeholders, scratch);
    let variable = |name: &str| variables.get(name).cloned().or_else(|| std::env::var(name).ok());
    let find = |program: &str| which::which_in(program, variable("PATH"), cwd).ok();
    let replace = |word: &str| {
        placeholders.iter().fold(word.to_owned(), |word, (name, value)| word.replace(&format!("${{{name}}}"), value))
    };
    let exec_form: Option<Vec<String>> =
        args.map(|args| [line].iter().chain(&args).map(|word| replace(word)).collect());
    let lacks_option = |word: &str| hook.file.source == Source::Plugin && word.contains("${user_config.");
    if exec_form.as_ref().map_or(lacks_option(line), |words| words.iter().any(|word| lacks_option(word))) {
        return Err("${user_config.*} needs exec form and an option that is set".into());
    }
    let posix_shell = || environment.platform.posix_shell(variable(GIT_BASH).as_deref(), find);
    let mut command;
    if let Some(words) = exec_form {
        let program = find(&words[0]).ok_or_else(|| format!("there is no executable `{}`", words[0]))?;
        if environment.platform.has_executable_bit() && is_bare_script(&program) {
            return Err("a script without `#!` cannot be run in exec form".into());
        }
        command = Command::new(program);
        command.args(&words[1..]);
    } else if !is_powershell && let Some(shell) = posix_shell() {
        let prefix = variable(SHELL_PREFIX).filter(|prefix| !prefix.is_empty());
        command = Command::new(shell);
        command.arg("-c").arg(prefix.map_or(line.to_owned(), |prefix| format!("{prefix} {}", shell::quote(line))));
    } else {
        let program = find("pwsh").or_else(|| find("powershell")).ok_or("there is no `pwsh` or `powershell`")?;
        command = Command::new(program);
        command.args(POWERSHELL_FLAGS).arg(for_powershell(line));
    }
    command.current_dir(cwd).envs(variables);
    Ok(command)
}

/// In PowerShell `${NAME}` is no environment variable, so Claude Code rewrites its placeholders.
fn for_powershell(line: &str) -> String {
    let mut line = line.to_owned();
    for name in ["CLAUDE_PROJECT_DIR"].iter().chain(&PLUGIN_VARIABLES) {
        line = line.replace(&format!("${{{name}}}"), &format!("${{env:{name}}}"));
    }
    format!("{line}\n{PASS_ON_EXIT_2}")
}

/// The C library would hand such a file to `sh`; Claude Code does not.
fn is_bare_script(program: &Path) -> bool {
    let mut start = Vec::new();
    let is_read = std::fs::File::open(program).and_then(|file| file.take(128).read_to_end(&mut start)).is_ok();
    is_read && !start.starts_with(b"#!") && !start.contains(&0)
}

/// What `${NAME}` stands for in exec form.
fn placeholders(hook: &Hook, config: &Config) -> BTreeMap<String, String> {
    let text = |path: &Path| path.to_string_lossy().into_owned();
    let mut all = BTreeMap::from([("CLAUDE_PROJECT_DIR".to_owned(), text(&config.environment.project))]);
    all.extend(hook.file.plugin_root().map(|root| (PLUGIN_VARIABLES[0].into(), text(root))));
    if let Some(plugin) = hook.file.owner.as_ref().filter(|_| hook.file.source == Source::Plugin) {
        let folder = plugin.name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
        let data: PathBuf = config.environment.plugins_dir.join("data").join(folder);
        // Claude Code creates it too. If that fails, the hook will say so.
        let _ = std::fs::create_dir_all(&data);
        all.insert(PLUGIN_VARIABLES[1].into(), text(&data));
        all.extend(
            config
                .switches()
                .plugin_options(&plugin.name)
                .into_iter()
                .map(|(name, value)| (format!("user_config.{name}"), value)),
        );
    }
    all
}

fn variables(
    hook: &Hook,
    config: &Config,
    payload: &Payload,
    placeholders: &BTreeMap<String, String>,
    scratch: &Path,
) -> BTreeMap<String, String> {
    let mut all = config.switches().env();
    let mut set = |name: &str, value: &str| all.insert(name.to_owned(), value.to_owned());
    set("CLAUDECODE", "1");
    set("CLAUDE_CODE_CHILD_SESSION", "1");
    // hookctl is the hook's parent, as Claude Code would be.
    set("CLAUDE_PID", &std::process::id().to_string());
    set("CLAUDE_CODE_ENTRYPOINT", "cli");
    set("CLAUDE_CODE_SESSION_ID", payload.text("session_id"));
    set("PWD", &payload.cwd(&config.environment).to_string_lossy());
    if let Some(effort) = payload.json["effort"]["level"].as_str() {
        set("CLAUDE_EFFORT", effort);
    }
    if payload.event.has_env_file {
        set("CLAUDE_ENV_FILE", &scratch.join(format!("{}.sh", hook.id)).to_string_lossy());
    }
    for (name, value) in placeholders {
        match name.strip_prefix("user_config.") {
            Some(option) => set(&format!("CLAUDE_PLUGIN_OPTION_{}", option.to_uppercase()), value),
            None => set(name, value),
        };
    }
    all
}
