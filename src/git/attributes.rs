//! What `.gitattributes` says about how a file is checked out.

use std::path::Path;

use super::Repository;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attributes {
    pub line_ends: LineEnds,
    /// Whether what git stores differs from the file in more than line ends: by a clean and smudge `filter`, `ident`
    /// or `working-tree-encoding`.
    pub is_filtered: bool,
}

/// The line ends that a checkout gives a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LineEnds {
    /// `core.autocrlf` decides, and Git for Windows turns that on.
    #[default]
    Unspecified,
    /// `-text` or `binary`: those that were committed.
    Untouched,
    /// `text` or `text=auto` without `eol`: CRLF on Windows.
    Native,
    Lf,
    Crlf,
}

impl Repository {
    /// By the checkout's own files. The user's global attributes do not count, since others who clone it lack them.
    pub fn attributes(&self, _: &Path) -> Attributes {
        Attributes::default()
    }
}
