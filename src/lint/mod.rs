//! Finds what will not work, says why, and offers fixes. It never runs a hook.

mod analysis;
mod cache;
mod context;
mod explain;
mod finding;
mod fingerprint;
mod fixer;
pub mod novelty;
mod options;
mod preview;
pub mod projects;
pub mod report;
mod rule;
pub mod rules;
mod session;
mod suppression;
mod target;
mod targets;

use analysis::Run;
use cache::Cache;
pub use context::Context;
pub use explain::{explain, reference_page, rule_list};
pub use finding::{Edit, Finding, Findings, Fix, Place, Severity};
pub use fixer::{fix_all, fix_one};
pub use options::Options;
pub use preview::annotate;
pub use report::{CheckedHook, Report};
pub use rule::{Example, Rule};
pub use session::lint_config;
pub use target::{Checked, Target, lint, real_or_same};
pub use targets::{targets, targets_around};
