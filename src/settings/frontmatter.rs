//! The skills, commands and agents whose frontmatter has hooks.

use std::path::Path;
use std::sync::Arc;

use super::{Format, HookFile, Owner, Source};
use crate::text::Files;

/// Commands and agents may sit in subfolders. The limit ends a loop of symlinks.
const MAX_FOLDERS: usize = 2000;

/// Those in a `.claude` folder.
pub fn in_claude_folder(files: &dyn Files, folder: &Path) -> Vec<HookFile> {
    let mut found = skills(files, &folder.join("skills"));
    for (name, source) in [("commands", Source::Skill), ("agents", Source::Agent)] {
        let mut folders = vec![folder.join(name)];
        for index in 0..MAX_FOLDERS {
            let Some(next) = folders.get(index) else { break };
            for (path, is_folder) in files.list(next) {
                if is_folder && !is_link_to_parent(&path) {
                    folders.push(path);
                } else if path.extension().is_some_and(|extension| extension == "md") {
                    found.extend(read(files, &path, source));
                }
            }
        }
    }
    found
}

fn is_link_to_parent(folder: &Path) -> bool {
    let real = |path: &Path| crate::platform::real_path(path).ok();
    folder.is_symlink()
        && folder.parent().and_then(real).zip(real(folder)).is_some_and(|(parent, target)| parent.starts_with(target))
}

/// The skills in the subfolders of `folder`.
pub fn skills(files: &dyn Files, folder: &Path) -> Vec<HookFile> {
    let subfolders = files.list(folder).into_iter().filter(|(_, is_folder)| *is_folder);
    subfolders.filter_map(|(subfolder, _)| skill(files, &subfolder)).collect()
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
