//! Registers a script of the user's own, and starts it from a skeleton if it is not there.

mod launcher;
mod skeleton;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use self::launcher::{Launcher, Setting};
use self::skeleton::Skeleton;
use super::change::read_if_there;
use super::{Access, Change, NewHook, add, fields, paths, scripts};
use crate::claude::Event;
use crate::script::{self, Language};
use crate::settings::hookctl_toml::HookctlToml;
use crate::settings::{Config, Environment, Hook, Scope};
use crate::text::{Disk, Text, absolute_with_tilde};

pub struct ScriptHook<'a> {
    pub event: &'static Event,
    pub matcher: Option<String>,
    /// As the user has typed it.
    pub path: &'a Path,
    pub arguments: &'a [String],
    /// Set on the handler.
    pub fields: &'a [(String, Value)],
}

pub fn add_script(config: &Config, scope: Scope, request: &ScriptHook) -> Result<Change> {
    let environment = &config.environment;
    let path = locate(request.path, scope, environment)?;
    let toml = HookctlToml::read(&Disk, &environment.project)?;
    let skeleton = Skeleton::new(request.event, request.matcher.as_deref().unwrap_or_default());
    let present = read_if_there(&path)?;
    let text = match &present {
        Some(text) => text.clone(),
        None => new_text(&skeleton, &path, environment)?,
    };
    let setting = Setting { scope, environment, platforms: &toml.platforms };
    let launcher = Launcher::choose(&path, text.as_str(), &setting)?;
    let mut handler = launcher.handler(&path, request.arguments, &setting);
    for (name, value) in request.fields {
        ensure!(!fields::decides_action(name), "with --script, `{name}` follows from the script");
        handler[name] = value.clone();
    }
    let hook = NewHook::new(request.event.name, request.matcher.clone(), &handler)?;
    let is_plain = request.arguments.is_empty() && request.fields.is_empty();
    let mut change = match registration(config, scope, &hook, &path).filter(|other| is_plain && !hook.is_same(other)) {
        Some(other) => Change::nothing(format!("{} already runs it; nothing changed", other.id)),
        None => add::add(config, scope, &[hook])?,
    };
    let is_registered = change.files.is_empty();
    make_runnable(&mut change, scope, &path, &text, &launcher)?;
    if is_registered && !change.files.is_empty() {
        change.summary = format!("restored {}, whose hook was there already", environment.display(&path));
    }
    let is_missing = |program: &str| which::which(program).is_err();
    if matches!(launcher, Launcher::PowerShell) && is_missing("pwsh") && is_missing("powershell") {
        change.note(add::missing_program("pwsh"));
    }
    let is_python3 = matches!(&launcher, Launcher::Interpreter(words) if words == "python3");
    if is_python3 && !is_registered && scope.source().is_shared() && toml.platforms.is_empty() {
        change.note(
            "Windows often has no `python3`. If your team uses it, undo this, list \"windows\" in `platforms` in \
             .claude/hookctl.toml, and add it again"
                .into(),
        );
    }
    if present.is_none() {
        // Of the skeletons only that in sh is started directly.
        if matches!(launcher, Launcher::Direct) && is_missing("jq") {
            change.note(add::missing_program("jq"));
        }
        add_first_case(&mut change, &skeleton, &toml, scope, &path)?;
    }
    Ok(change)
}

/// A bare name is in the scope's hooks folder, unless the current folder has such a file.
fn locate(given: &Path, scope: Scope, environment: &Environment) -> Result<PathBuf> {
    let from_here = absolute_with_tilde(&environment.cwd, &environment.home, &given.to_string_lossy());
    let is_bare = given.file_name() == Some(given.as_os_str());
    let path =
        if is_bare && !from_here.exists() { paths::scripts_folder(scope, environment).join(given) } else { from_here };
    ensure!(
        scope != Scope::Plugin || path.starts_with(scope.folder(environment)),
        "{} is outside the plugin, so its users would not get it",
        environment.display(&path)
    );
    Ok(path)
}

fn new_text(skeleton: &Skeleton, path: &Path, environment: &Environment) -> Result<Text> {
    let language = match path.extension() {
        Some(_) => Language::of_extension(&path.to_string_lossy()),
        None => Some(Language::Sh),
    };
    let text = language.and_then(|language| skeleton.text(language)).with_context(|| {
        format!("there is no {}, and a new script must end in .sh, .py, .js, .ts or .ps1", environment.display(path))
    })?;
    Ok(text.into())
}

/// A hook of the scope that runs the script on the same occasions, however it is spelt.
fn registration<'a>(config: &'a Config, scope: Scope, new: &NewHook, path: &Path) -> Option<&'a Hook> {
    let file = scope.path(&config.environment);
    config.hooks.iter().find(|hook| {
        hook.file.path == file
            && hook.state.is_live()
            && hook.event_name == new.event.name
            && add::matcher_key(Some(hook.matcher_text())) == new.matcher_key()
            && hook.handler.condition().is_none()
            && script::files_of(hook, &config.environment).iter().any(|script| script.path == path)
    })
}

/// Gives the script the line ends and the mode that it needs, here and in clones.
fn make_runnable(change: &mut Change, scope: Scope, path: &Path, text: &Text, launcher: &Launcher) -> Result<()> {
    let has_shebang = text.as_str().starts_with("#!");
    let needs_bit = matches!(launcher, Launcher::Direct) || has_shebang;
    let lacks_bit = needs_bit && !scripts::is_executable(path);
    let wanted = if scripts::needs_lf(path, text) { scripts::with_lf(text) } else { text.clone() };
    if !path.exists() || lacks_bit || wanted.bytes() != text.bytes() {
        change.put(path, Some(wanted), if needs_bit { Access::Executable } else { Access::Usual })?;
    }
    scripts::prepare_for_clones(change, scope, path, needs_bit)
}

/// `hookctl test` loads only shared hooks, so a case for a personal one would pass without running it.
fn add_first_case(
    change: &mut Change,
    skeleton: &Skeleton,
    toml: &HookctlToml,
    scope: Scope,
    path: &Path,
) -> Result<()> {
    let case = skeleton.first_case(&path.file_name().unwrap_or_default().to_string_lossy());
    if !scope.source().is_shared() {
        change.note(format!(
            "the new script lets everything through; edit it, and try it with `hookctl run {}`",
            case.event
        ));
        return Ok(());
    }
    if !toml.has_case(&case.name) {
        change.put(&toml.path, Some(toml.with_case(&case)?), Access::Usual)?;
    }
    change.note("the new script lets everything through; edit it, and `hookctl test` runs its first case".into());
    Ok(())
}
