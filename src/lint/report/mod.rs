//! Findings in each output format.

pub mod github;
pub mod json;
pub mod sarif;
pub mod text;

use std::path::Path;

use super::Finding;
use crate::json::mask_secrets;
use crate::settings::{Environment, project};
use crate::text::with_slashes;

/// The message and the help as one text, without secrets.
pub fn full_message(finding: &Finding) -> String {
    mask_secrets(&finding.help.as_ref().map_or(finding.message.clone(), |help| format!("{}; {help}", finding.message)))
}

/// A path as a code host wants it: from the root of the checkout that hookctl runs in, with `/`.
pub fn repository_path(path: &Path, environment: &Environment) -> String {
    let root = project::checkout_root(&environment.cwd).unwrap_or(&environment.cwd);
    with_slashes(path.strip_prefix(root).unwrap_or(path))
}
