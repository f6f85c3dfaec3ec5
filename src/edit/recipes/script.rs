//! The recipes' scripts, and telling ours from ones that somebody has edited.

use std::path::Path;

use anyhow::Result;
use sha2::{Digest, Sha256};

use crate::edit::change::read_if_there;

pub(super) struct Script {
    pub file_name: &'static str,
    text: &'static str,
}

macro_rules! script {
    ($file_name:literal) => {
        Script { file_name: $file_name, text: include_str!(concat!("scripts/", $file_name)) }
    };
}

pub(super) static BLOCK_RM: Script = script!("block-rm.sh");
pub(super) static DISPATCHER: Script = script!("dispatcher.sh");
pub(super) static FORMAT: Script = script!("format.sh");
pub(super) static GUARD_BASH: Script = script!("guard-bash.sh");
pub(super) static LIBRARY: Script = script!("hook-lib.sh");
pub(super) static NOTIFICATION: Script = script!("notification.sh");
pub(super) static PROTECT_FILES: Script = script!("protect-files.sh");
pub(super) static SESSION_CONTEXT: Script = script!("session-context.sh");
pub(super) static STOP_GATE: Script = script!("stop-gate.sh");

/// Every text that a release has written, as `sha256sum` lists it. Lines are added, and never taken out once released.
const RELEASED: &str = include_str!("released.sha256");

/// What is at the place of a script.
#[derive(PartialEq)]
pub(super) enum Found {
    Nothing,
    Current,
    /// Written by an earlier release, or given CRLF line ends by git.
    Outdated,
    /// Edited, or never ours. It holds the text.
    Other(String),
}

impl Script {
    pub fn found_in(&self, folder: &Path) -> Result<Found> {
        let Some(text) = read_if_there(&folder.join(self.file_name))? else { return Ok(Found::Nothing) };
        let with_lf = text.as_str().replace("\r\n", "\n");
        Ok(if text.bytes() == self.text().as_bytes() {
            Found::Current
        } else if with_lf == self.text() || self.was_released_as(&with_lf) {
            Found::Outdated
        } else {
            Found::Other(with_lf)
        })
    }

    /// With LF, also where hookctl was built from a checkout with CRLF.
    pub fn text(&self) -> String {
        self.text.replace("\r\n", "\n")
    }

    /// The script, and the library if it loads that.
    pub fn with_library(&'static self) -> Vec<&'static Self> {
        if self.text.contains(LIBRARY.file_name) { vec![self, &LIBRARY] } else { vec![self] }
    }

    /// Whether an edited copy still says that it takes the arguments which this one takes.
    pub fn has_usage_of(&self, edited: &str) -> bool {
        self.text.lines().filter(|line| line.starts_with("# Usage:")).all(|line| edited.contains(line))
    }

    fn was_released_as(&self, text: &str) -> bool {
        let hash: String = Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect();
        RELEASED.lines().any(|line| line.split_once("  ") == Some((&hash, self.file_name)))
    }
}

#[cfg(test)]
mod tests {
    use crate::edit::recipes::RECIPES;

    #[test]
    fn the_next_release_will_know_these_scripts() {
        for script in RECIPES.iter().filter_map(|recipe| recipe.script).flat_map(|script| script.with_library()) {
            let name = script.file_name;
            assert!(script.was_released_as(&script.text()), "in scripts/, run: sha256sum {name} >> ../released.sha256");
        }
    }
}
