//! Lints an edit before it is written.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::report::full_message;
use super::{Options, Severity, lint_config, rules};
use crate::edit::Change;
use crate::settings::Config;

const MAX_NOTES: usize = 10;

/// Adds the IDs of the hooks that the change adds or alters to its summary, and what is wrong with them to its notes.
pub fn annotate(config: &Config, change: &mut Change) -> Result<()> {
    if change.files.is_empty() {
        return Ok(());
    }
    let known: FxHashSet<&str> = config.hooks.iter().map(|hook| hook.id.as_str()).collect();
    let mut after = change.preview(config)?;
    after.hooks.retain(|hook| !known.contains(hook.id.as_str()));
    if (1..=MAX_NOTES).contains(&after.hooks.len()) {
        change.summary +=
            &format!(", as {}", after.hooks.iter().map(|hook| hook.id.as_str()).collect::<Vec<_>>().join(", "));
    }
    if after.hooks.is_empty() {
        return Ok(());
    }
    // The hooks that were there before have just been left out, and would seem to be gone.
    let options = Options { ignore: vec![rules::named("hooks-replaced")?], is_isolated: true, ..Options::default() };
    let report = lint_config(&after, &change.overlay(), &options)?;
    let grave = report.findings.iter().filter(|finding| finding.severity > Severity::Info && !finding.hooks.is_empty());
    change
        .notes
        .extend(grave.take(MAX_NOTES).map(|finding| format!("{} [{}]", full_message(finding), finding.rule.name)));
    Ok(())
}
