//! What `.gitattributes` says about how a file is checked out.

use std::path::{Path, PathBuf};

use gix::glob::pattern::Case;
use gix_attributes::search::{MetadataCollection, Outcome};
use gix_attributes::{Search, StateRef};

use super::Repository;
use crate::text::Text;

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
    pub fn attributes(&self, path: &Path) -> Attributes {
        self.find_attributes(path).unwrap_or_default()
    }

    /// Whether git converts the file's line ends, so that those on the disk say nothing about those in a commit.
    pub fn converts_line_ends(&self, path: &Path) -> bool {
        match self.attributes(path).line_ends {
            LineEnds::Untouched => false,
            LineEnds::Unspecified => self.converts_to_crlf(),
            LineEnds::Native | LineEnds::Lf | LineEnds::Crlf => true,
        }
    }

    fn find_attributes(&self, path: &Path) -> Option<Attributes> {
        let name = self.name_of(path)?;
        let mut known = MetadataCollection::default();
        let mut search = Search::new_globals(Vec::<PathBuf>::new(), &mut Vec::new(), &mut known).ok()?;
        // The strongest comes last. The library does not read them itself, because one may be a FIFO or a device.
        let folders: Vec<&Path> =
            path.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.root)).collect();
        for folder in folders.into_iter().rev() {
            let file = folder.join(".gitattributes");
            if let Ok(text) = Text::read(&file) {
                let allows_macros = folder == self.root;
                let bytes = text.as_str().as_bytes();
                search.add_patterns_buffer(bytes, file, Some(&self.root), &mut known, allows_macros).ok()?;
            }
        }
        let private = self.private_file("attributes");
        if let Ok(text) = Text::read(&private) {
            search.add_patterns_buffer(text.as_str().as_bytes(), private, None, &mut known, true).ok()?;
        }

        let mut outcome = Outcome::default();
        outcome.initialize(&known);
        search.pattern_matching_relative_path(name.as_ref(), Case::Sensitive, Some(false), &mut outcome);
        let state = |wanted: &str| {
            let found = outcome.iter().find(|found| found.assignment.name.as_str() == wanted);
            found.map_or(StateRef::Unspecified, |found| found.assignment.state)
        };
        let line_ends = match (state("text"), state("eol")) {
            (StateRef::Unset, _) => LineEnds::Untouched,
            (_, StateRef::Value(eol)) if eol.as_bstr() == "lf" => LineEnds::Lf,
            (_, StateRef::Value(eol)) if eol.as_bstr() == "crlf" => LineEnds::Crlf,
            (StateRef::Unspecified, _) => LineEnds::Unspecified,
            _ => LineEnds::Native,
        };
        let is_on = |name| matches!(state(name), StateRef::Set | StateRef::Value(_));
        Some(Attributes { line_ends, is_filtered: ["filter", "ident", "working-tree-encoding"].into_iter().any(is_on) })
    }
}
