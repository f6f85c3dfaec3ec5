//! A corrected path can make two commands equal. Claude Code then runs only the last, which may be the weaker one.

use rustc_hash::FxHashSet;

use super::weakened_duplicate::weakening;
use crate::lint::{Context, Findings};
use crate::settings::Hook;

/// Makes unsafe the fixes that might let a weaker copy replace a guard.
pub fn demote_merging_fixes(context: &Context, findings: &mut Findings) {
    if !findings.found.iter().any(|finding| finding.fix.is_some()) {
        return;
    }
    let guards: Vec<_> = context.hooks_with_event().filter(|(_, event)| event.can_be_refused()).collect();
    // The last copy comes first here, since it is the one that would run.
    let keyed = guards.into_iter().rev().map(|(hook, event)| ((hook.file.pool(), gist(hook)), hook, event));
    let would_weaken = |winner: &Hook, loser: &Hook| {
        winner.handler.action() != loser.handler.action()
            && winner.event.is_some_and(|event| weakening(winner, loser, event).is_some())
    };
    let pairs = super::overlapping(keyed, context, would_weaken);
    let at_risk: FxHashSet<_> = pairs.iter().map(|(hook, _, event)| (event.name, gist(hook))).collect();
    if at_risk.is_empty() {
        return;
    }
    for finding in &mut findings.found {
        let is_at_risk = |hook: &Hook| hook.event.is_some_and(|event| at_risk.contains(&(event.name, gist(hook))));
        if let Some(fix) = finding.fix.as_mut().filter(|fix| fix.is_safe)
            && finding.hooks.iter().any(is_at_risk)
        {
            fix.is_safe = false;
            fix.title = format!("{}, after which a weaker copy of the hook may replace it", fix.title);
        }
    }
}

/// The command without all that a fix of a path can change.
fn gist(hook: &Hook) -> String {
    let mut gist = hook.handler.summary().to_lowercase();
    gist.retain(char::is_alphanumeric);
    for variable in ["claudeprojectdir", "claudepluginroot", "userprofile", "home"] {
        gist = gist.replace(variable, "");
    }
    gist
}
