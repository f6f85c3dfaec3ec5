//! The process that Claude Code starts for a command hook: its program, arguments and variables.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Payload;
use crate::script::Invocation;
use crate::settings::{Config, Hook, Source};
use crate::shell;

const PLUGIN_VARIABLES: [&str; 2] = ["CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"];
/// Names a program that is given each shell command as one argument.
const SHELL_PREFIX: &str = "CLAUDE_CODE_SHELL_PREFIX";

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
    let path = variables.get("PATH").map(OsString::from).or_else(|| std::env::var_os("PATH"));
    let find = |program: &str| which::which_in(program, path.as_ref(), cwd).ok();
    let replace = |word: &str| {
        placeholders.iter().fold(word.to_owned(), |word, (name, value)| word.replace(&format!("${{{name}}}"), value))
    };
    let lacks_option = |word: &str| hook.file.source == Source::Plugin && word.contains("${user_config.");
    let words: Vec<String> = match &args {
        Some(args) => [line].iter().chain(args).map(|word| replace(word)).collect(),
        None => match variables.get(SHELL_PREFIX).cloned().or_else(|| std::env::var(SHELL_PREFIX).ok()) {
            Some(prefix) if !prefix.is_empty() => vec![format!("{prefix} {}", shell::quote(line))],
            _ => vec![line.to_owned()],
        },
    };
    if words.iter().any(|word| lacks_option(word)) {
        return Err("${user_config.*} needs exec form and an option that is set".into());
    }
    let mut command;
    if args.is_some() {
        let program = find(&words[0]).ok_or_else(|| format!("there is no executable `{}`", words[0]))?;
        if environment.platform.has_executable_bit() && is_bare_script(&program) {
            return Err("a script without `#!` cannot be run in exec form".into());
        }
        command = Command::new(program);
        command.args(&words[1..]);
    } else {
        let (shell, flags) = environment.platform.shell(is_powershell, find);
        command = Command::new(shell);
        command.args(flags).args(words);
    }
    command.current_dir(cwd).envs(variables);
    Ok(command)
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
    set("CLAUDE_CODE_ENTRYPOINT", "cli");
    set("CLAUDE_CODE_SESSION_ID", payload.text("session_id"));
    set("PWD", &payload.cwd(&config.environment).to_string_lossy());
    if let Some(effort) = payload.json["effort"]["level"].as_str() {
        set("CLAUDE_EFFORT", effort);
    }
    if matches!(payload.event.name, "SessionStart" | "Setup" | "CwdChanged" | "FileChanged") {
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
