//! Moves a hook to another scope.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::draft::{Draft, check_editable};
use super::paths::{self, Anchor, WrittenPath};
use super::recipes::Recipe;
use super::remove::take_out;
use super::update::well_placed;
use super::{Access, Change, NewHook, add, describe, fields, scripts};
use crate::settings::{Config, Environment, Hook, Scope, Source};
use crate::text::{Disk, Text, absolute};
use crate::{redact, script};

/// Refuses to put a credential in a shared file.
pub fn move_to(config: &Config, hook: &Hook, scope: Scope) -> Result<Change> {
    let change = move_with_secrets(config, hook, scope)?;
    if !scope.source().is_shared() || change.files.is_empty() {
        return Ok(change);
    }
    let destination = scope.path(&config.environment);
    let mut copies = change.files.iter().filter(|file| file.before.is_none() && file.path != destination);
    let has_secret = holds_credential(hook)
        || copies.any(|file| file.after.as_ref().is_some_and(|text| redact::has_credential(text.as_str())));
    ensure!(
        !has_secret,
        "{} holds a credential, and {} is shared. Read the credential from an environment variable instead, or use \
         `hookctl move --allow-secrets`",
        hook.id,
        config.environment.display(&destination)
    );
    Ok(change)
}

/// Looks at all that moves with the hook: its handler, and what else its group has but the other handlers.
fn holds_credential(hook: &Hook) -> bool {
    let document = &hook.file.document;
    let route = document.path_to(hook.span().start);
    let of_group = route.iter().rev().nth(2).into_iter().flat_map(|group| group.members());
    let mut spans = of_group.filter(|member| member.key != "hooks").map(|member| member.span()).chain([hook.span()]);
    spans.any(|span| redact::has_credential(&document.source()[span]))
        || redact::has_credential(&hook.handler.summary())
}

pub fn move_with_secrets(config: &Config, hook: &Hook, scope: Scope) -> Result<Change> {
    check_editable(config, hook)?;
    let event = well_placed(hook)?;
    fields::check(&hook.handler, event)?;
    let environment = &config.environment;
    let mut draft = Draft::new(config);
    let destination = draft.destination(scope)?;
    let name = environment.display(&destination.path);
    if destination.path == hook.file.path {
        return Ok(Change::nothing(format!("it is already in {name}; nothing changed")));
    }
    // The destination is opened first and so written first: a failure in between leaves two copies, never none.
    draft.edit(destination, |_| Ok(()))?;
    let mut moved = draft.edit(&hook.file, |editor| {
        let route = editor.route_to(hook.span().start);
        let moved = NewHook::copy_of(editor, &route, event)?;
        take_out(editor, route, &hook.file).map(|()| moved)
    })?;
    let mut copies = Vec::new();
    match (hook.file.source, scope) {
        (Source::Plugin, Scope::Plugin) => {}
        (Source::Plugin, _) => moved = out_of_plugin(hook, &moved, scope, environment)?,
        (_, Scope::Plugin) => (moved, copies) = into_plugin(hook, &moved, config)?,
        _ => draft.notes.extend(scripts_out_of_reach(hook, scope, environment)),
    }
    let is_there = |other: &Hook| {
        other.file.path == destination.path
            && moved.is_same(other)
            && other.handler.condition() == hook.handler.condition()
    };
    if !config.hooks.iter().any(is_there) {
        draft.edit(destination, |editor| add::insert(editor, &[moved]))?;
    }
    draft.note_if_shared(destination);
    draft.note_if_shared(&hook.file);
    let mut change = draft.finish(format!("moved {} to {name}", describe(config, &[hook])))?;
    for copy in &copies {
        copy.add_to(&mut change, environment)?;
    }
    if scope == Scope::Project {
        let folder = paths::scripts_folder(scope, environment);
        for file in scripts_run_by(hook, environment).iter().filter(|file| file.path.starts_with(&folder)) {
            let is_executable = file.shebang().is_some() && scripts::is_executable(&file.path);
            scripts::prepare_for_clones(&mut change, scope, &file.path, is_executable)?;
        }
    }
    // Other projects may run a script in the user's folder.
    let originals = copies.into_iter().map(|copy| copy.from).filter(|path| !path.starts_with(&environment.config_dir));
    scripts::delete_unused(config, &mut change, &originals.collect::<Vec<_>>())?;
    Ok(change)
}

/// With those that they source, import or start.
fn scripts_run_by(hook: &Hook, environment: &Environment) -> Vec<Arc<script::File>> {
    script::analyse(&[hook], environment, &Disk).iter().flatten().flat_map(|facts| facts.files()).collect()
}

/// The scripts stay in the plugin's folder, and are named in a way that works without the plugin.
fn out_of_plugin(hook: &Hook, moved: &NewHook, scope: Scope, environment: &Environment) -> Result<NewHook> {
    let root = Scope::Plugin.folder(environment);
    let in_plugin = |path: &WrittenPath| (path.anchor == Some(Anchor::Plugin)).then(|| absolute(&root, &path.rest));
    let moved = paths::rewrite(moved, scope, environment, in_plugin)?;
    let files = scripts_run_by(hook, environment);
    let reads_root = files.iter().filter_map(|file| file.code()).any(|code| code.contains(Anchor::Plugin.variable()));
    paths::without_plugin(&moved, reads_root, &root, scope, environment)
}

/// A plugin is installed by copying its folder, so its scripts must be in there.
fn into_plugin(hook: &Hook, moved: &NewHook, config: &Config) -> Result<(NewHook, Vec<ScriptCopy>)> {
    let environment = &config.environment;
    let root = Scope::Plugin.folder(environment);
    let old_folder = paths::scripts_folder(hook.file.source.scope().unwrap_or(Scope::Project), environment);
    let mut copies = Vec::new();
    let mut in_place = Vec::new();
    for file in scripts_run_by(hook, environment).iter().filter(|file| file.is_file()) {
        if let Ok(inner) = file.path.strip_prefix(&old_folder) {
            let to = paths::scripts_folder(Scope::Plugin, environment).join(inner);
            copies.push(ScriptCopy { from: file.path.clone(), to });
        } else if file.path.starts_with(&root) {
            in_place.push(file.path.clone());
        } else {
            bail!(
                "{} runs {}, which is outside the plugin; move that in first",
                hook.id,
                environment.display(&file.path)
            );
        }
    }
    if Recipe::find("dispatcher").is_some_and(|recipe| recipe.hooks(config).iter().any(|own| own.id == hook.id)) {
        bail!("a dispatcher's folder does not move with it; add one with `--scope plugin`, and move the scripts there");
    }
    let moved = paths::rewrite(moved, Scope::Plugin, environment, |written| {
        let folder = if written.anchor == Some(Anchor::Home) { &environment.home } else { &environment.project };
        let path = absolute(folder, &written.rest);
        let copy = copies.iter().find(|copy| copy.from == path).map(|copy| copy.to.clone());
        copy.or_else(|| in_place.contains(&path).then_some(path))
    })?;
    ensure!(
        !moved.json.contains(".claude/hooks"),
        "{} names .claude/hooks in a way that hookctl cannot rewrite; first name each script by its whole path",
        hook.id
    );
    Ok((moved, copies))
}

struct ScriptCopy {
    from: PathBuf,
    to: PathBuf,
}

impl ScriptCopy {
    fn add_to(&self, change: &mut Change, environment: &Environment) -> Result<()> {
        let text = Text::read(&self.from)?;
        let is_executable = scripts::is_executable(&self.from);
        match change.text_after(&self.to)? {
            Some(present) if present.bytes() == text.bytes() => {}
            Some(_) => bail!("{} exists and is another script; rename one of them", environment.display(&self.to)),
            None => change.put(&self.to, Some(text), if is_executable { Access::Executable } else { Access::Usual })?,
        }
        scripts::prepare_for_clones(change, Scope::Plugin, &self.to, is_executable)
    }
}

fn scripts_out_of_reach(hook: &Hook, scope: Scope, environment: &Environment) -> Vec<String> {
    let is_projects =
        |path: &Path| path.starts_with(&environment.project) && !path.starts_with(&environment.config_dir);
    let is_absolute = hook.handler.summary().contains(&*environment.project.to_string_lossy());
    let mut notes = Vec::new();
    for script in script::files_of(hook, environment) {
        let name = environment.display(&script.path);
        if scope == Scope::User && is_projects(&script.path) {
            notes.push(format!("user hooks run in every project, but the script {name} is only in this one"));
        } else if scope == Scope::Project && (is_absolute || !is_projects(&script.path)) {
            notes.push(format!(
                "your team will not have the script {name} at that path; keep it in .claude/hooks/ and start from \
                 \"$CLAUDE_PROJECT_DIR\""
            ));
        }
    }
    notes
}
