//! What goes with installing and deleting a script.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::script_users::ScriptUsers;
use super::{Access, Change, line_file};
use crate::git::{LineEnds, Repository};
use crate::script::Language;
use crate::settings::{Config, Scope};
use crate::text::{Disk, Encoding, Files, Presence, Splice, Text};

/// Makes a script of a shared scope arrive in every clone with LF line ends and, if it has to be, executable.
pub fn prepare_for_clones(change: &mut Change, scope: Scope, script: &Path, is_executable: bool) -> Result<()> {
    let is_committable = |repository: &Repository| repository.is_tracked(script) || !repository.is_ignored(script);
    let repository = scope.source().is_shared().then(|| Repository::containing(script)).flatten();
    let Some(repository) = repository.filter(is_committable) else { return Ok(()) };
    let is_at_risk = change.text_after(script)?.is_some_and(|text| needs_lf(script, &text));
    // Git does not read a `.gitattributes` that is a link, and a clone's link could lead anywhere.
    let is_at_risk = is_at_risk && !attributes_file(script).is_symlink();
    if is_at_risk && !matches!(repository.attributes(script).line_ends, LineEnds::Lf | LineEnds::Untouched) {
        line_file::add_line(change, &attributes_file(script), &line_end_rule(script))?;
    }
    if is_executable && !repository.tracks_file_modes() && repository.is_executable_in_index(script) != Some(true) {
        change.put(script, change.text_after(script)?, Access::ExecutableInGit)?;
        change.note("scripts are staged as executable, because here git does not take that from the disk".into());
    }
    Ok(())
}

pub fn is_executable(path: &Path) -> bool {
    matches!(Disk.presence(path), Presence::File { is_executable: true, .. })
}

/// A carriage return breaks a shell script, and any `#!` line.
pub fn needs_lf(path: &Path, text: &Text) -> bool {
    text.as_str().starts_with("#!") || Language::of_extension(&path.to_string_lossy()).is_some_and(Language::is_shell)
}

/// Also without a byte order mark, which would hide the `#!`.
pub fn with_lf(text: &Text) -> Text {
    let returns: Vec<_> = text.as_str().match_indices("\r\n").map(|(at, _)| Splice::delete(at..at + 1)).collect();
    let converted = text.spliced(&returns);
    match converted.encoding() {
        Encoding::Utf8 => Text::decode(converted.bytes()[converted.bom_len()..].to_vec()),
        _ => converted.as_str().into(),
    }
}

fn attributes_file(script: &Path) -> PathBuf {
    script.with_file_name(".gitattributes")
}

fn line_end_rule(script: &Path) -> String {
    let name = script.file_name().unwrap_or_default().to_string_lossy();
    let is_special =
        |character: char| character.is_ascii() && !character.is_alphanumeric() && !"._-".contains(character);
    format!("/{} text eol=lf", name.replace(is_special, "?"))
}

/// Deletes those of the scripts that nothing uses after the change, and notes who uses the others.
pub fn delete_unused(config: &Config, change: &mut Change, scripts: &[PathBuf]) -> Result<()> {
    if scripts.is_empty() {
        return Ok(());
    }
    let (environment, users) = (&config.environment, ScriptUsers::after(change, config)?);
    let mut going = scripts.to_vec();
    // A script that stays may need another one.
    while let Some((index, user)) =
        going.iter().enumerate().find_map(|(index, script)| Some((index, users.find(script, &going)?)))
    {
        let script = going.remove(index);
        change.note(format!("{} stays, because {} uses it", environment.display(&script), environment.display(user)));
    }
    for script in going {
        change.put(&script, None, Access::Usual)?;
        if !attributes_file(&script).is_symlink() {
            line_file::remove_line(change, &attributes_file(&script), &line_end_rule(&script))?;
        }
    }
    Ok(())
}
