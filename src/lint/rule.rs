//! A rule with its documentation.

use super::{Context, Findings, Severity};

pub struct Rule {
    pub name: &'static str,
    /// A finding may lower it, and hookctl.toml may replace it.
    pub severity: Severity,
    /// One line, without a full stop.
    pub summary: &'static str,
    /// What happens, and what to do instead.
    pub explanation: &'static str,
    /// How we know: recorded cases, Claude Code's documentation or public repositories.
    pub evidence: &'static str,
    /// A test checks that this has a finding of the rule, and that its fixes converge.
    pub bad: Example,
    /// A test checks that this has none of the rule, and no warning or error at all.
    pub good: Example,
    pub check: fn(&Context, &mut Findings),
}

/// The files of a project, by path. Text that starts with `#!` is executable.
///
/// A path may end in a remark: ` (committed)` for its text in git's HEAD, which is also its text now
/// unless that is given too, and ` (not executable)`.
pub type Example = &'static [(&'static str, &'static str)];

impl std::fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.name)
    }
}
