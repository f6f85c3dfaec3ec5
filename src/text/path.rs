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

/// As [`absolute`], but a path that starts with `~/` is from `home`.
pub fn absolute_with_tilde(base: &Path, home: &Path, path: &str) -> PathBuf {
    path.strip_prefix("~/").map_or_else(|| absolute(base, path), |rest| absolute(home, rest))
}

/// Whether a path in a script starts at the root or at a drive. The script may be meant for another system.
pub fn is_rooted(path: &str) -> bool {
    path.starts_with('/') || has_drive(path)
}

pub fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic())
}

/// What follows the last slash of either kind, on every system.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

/// As shells, git and code hosts write a path on every system.
pub fn with_slashes(path: &Path) -> String {
    let text = path.to_string_lossy();
    if std::path::MAIN_SEPARATOR == '/' { text.into() } else { text.replace(std::path::MAIN_SEPARATOR, "/") }
}
