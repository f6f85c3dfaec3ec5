//! The skills, commands and agents whose frontmatter has hooks.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Format, HookFile, Owner, Source};
use crate::text::Files;

/// Commands and agents may sit in subfolders. The limit ends a loop of symlinks.
const MAX_FOLDERS: usize = 2000;

/// Those in a `.claude` folder.
pub fn in_claude_folder(files: &dyn Files, folder: &Path) -> Vec<HookFile> {
    markdown_files(files, folder).iter().filter_map(|(path, source)| read(files, path, *source)).collect()
}

/// Where a `.claude` folder or a plugin has its skills, commands and agents. A skill's file may be missing.
pub fn markdown_files(files: &dyn Files, folder: &Path) -> Vec<(PathBuf, Source)> {
    let mut found: Vec<_> = skill_files(files, &folder.join("skills")).map(|path| (path, Source::Skill)).collect();
    for (name, source) in [("commands", Source::Skill), ("agents", Source::Agent)] {
        let mut folders = vec![folder.join(name)];
        for index in 0..MAX_FOLDERS {
            let Some(next) = folders.get(index) else { break };
            for (path, is_folder) in files.list(next) {
                if is_folder && !is_link_to_parent(files, &path) {
                    folders.push(path);
                } else if path.extension().is_some_and(|extension| extension == "md") {
                    found.push((path, source));
                }
            }
        }
    }
    found
}

fn is_link_to_parent(files: &dyn Files, folder: &Path) -> bool {
    let real = |path: &Path| files.real_path(path).ok();
    files.is_link(folder)
        && folder.parent().and_then(real).zip(real(folder)).is_some_and(|(parent, target)| parent.starts_with(target))
}

fn skill_files(files: &dyn Files, folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let subfolders = files.list(folder).into_iter().filter(|(_, is_folder)| *is_folder);
    subfolders.map(|(subfolder, _)| subfolder.join("SKILL.md"))
}

/// The skills in the subfolders of `folder`.
pub fn skills(files: &dyn Files, folder: &Path) -> Vec<HookFile> {
    skill_files(files, folder).filter_map(|path| read(files, &path, Source::Skill)).collect()
}

pub fn skill(files: &dyn Files, folder: &Path) -> Option<HookFile> {
    read(files, &folder.join("SKILL.md"), Source::Skill)
}

/// `None` if the file has no `hooks`.
pub fn read(files: &dyn Files, path: &Path, source: Source) -> Option<HookFile> {
    let mut file = HookFile::read(files, path, source, Format::Frontmatter);
    if file.document.root.is_none() && file.document.errors.is_empty() {
        return None;
    }
    // Under `hooks:` in ordinary text there may be anything.
    if file.document.unread.is_some() && file.entries.iter().all(|entry| entry.event.is_none()) {
        return None;
    }
    let folder = path.parent().filter(|_| path.ends_with("SKILL.md"));
    let name = folder.map_or(path.file_stem(), Path::file_name)?.to_string_lossy().into_owned();
    file.owner = Some(Arc::new(Owner { name, root: folder.map(Path::to_owned), is_plugin: false, is_forced: false }));
    Some(file)
}
