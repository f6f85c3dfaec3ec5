//! Lists the files below a folder.

use std::path::{Path, PathBuf};

use crate::text::{Disk, Files};

/// Sorted, without the files and folders whose name is in `skipped`. A link is listed and not followed.
/// `None` if there are more than `max_entries` files and folders.
pub fn files_in(folder: &Path, skipped: &[&str], max_entries: usize) -> Option<Vec<PathBuf>> {
    let (mut files, mut unread, mut entries) = (Vec::new(), vec![folder.to_owned()], 0);
    while let Some(folder) = unread.pop() {
        for (path, is_folder) in Disk.list(&folder) {
            if skipped.iter().any(|name| path.ends_with(name)) {
                continue;
            }
            entries += 1;
            if entries > max_entries {
                return None;
            }
            if is_folder && !path.is_symlink() { unread.push(path) } else { files.push(path) }
        }
    }
    files.sort();
    Some(files)
}
