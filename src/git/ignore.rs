//! Git's ignore rules. The files are read here and not by a library, because one may be a FIFO or a device.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gix::glob::pattern::Case;
use gix::ignore::Search;

use crate::text::{Text, with_slashes};

/// The ignore files that apply in a folder, the strongest last, each with the folder that its patterns start from.
#[derive(Clone, Default)]
pub struct IgnoreRules(Vec<Arc<(PathBuf, Search)>>);

impl IgnoreRules {
    /// These and the rules of `folder` itself.
    pub fn entering(self, folder: &Path) -> Self {
        self.with_file(&folder.join(".git/info/exclude"), folder).with_file(&folder.join(".gitignore"), folder)
    }

    pub fn with_file(mut self, file: &Path, folder: &Path) -> Self {
        let mut patterns = Search::default();
        let add = |text: Text| patterns.add_patterns_buffer(text.as_str().as_bytes(), file, None, Default::default());
        if Text::read(file).and_then(add).is_ok() {
            self.0.push(Arc::new((folder.to_owned(), patterns)));
        }
        self
    }

    /// Whether a rule matches `path` itself, whatever they say of the folders that it is in.
    pub fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        let verdict = |(folder, patterns): &(PathBuf, Search)| {
            let name = with_slashes(path.strip_prefix(folder).ok()?);
            let found = patterns.pattern_matching_relative_path(name.as_str().into(), Some(is_folder), Case::Sensitive);
            Some(!found?.pattern.is_negative())
        };
        self.0.iter().rev().find_map(|rules| verdict(rules)).unwrap_or(false)
    }
}
