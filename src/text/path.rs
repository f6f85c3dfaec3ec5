//! Paths as text, without asking the file system.

use std::path::{Component, Path, PathBuf};

/// `path` from `base`, with `.` and `..` folded away.
pub fn absolute(base: &Path, path: impl AsRef<Path>) -> PathBuf {
    let mut folded = PathBuf::new();
    for component in base.join(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(folded.pop()),
            other => folded.push(other),
        }
    }
    folded
}
