//! A review in words for Claude.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::review::Review;
use crate::lint::Finding;
use crate::lint::report::full_message;
use crate::settings::{Environment, Hook};
use crate::text::{printable, shorten};

/// With these limits the message stays below the 10,000 characters that Claude Code passes on.
const MAX_PROBLEMS: usize = 12;
const MAX_PROBLEM_WIDTH: usize = 600;
const MAX_HOOKS: usize = 10;
const MAX_HOOK_WIDTH: usize = 150;

pub fn render(mut review: Review, environment: &Environment) -> Option<String> {
    review.findings.sort_by_key(|finding| Reverse(finding.severity));
    let mut problems = Vec::new();
    for path in &review.skipped_files {
        problems.push(format!("Claude Code skips {}: none of its hooks run.", environment.display(path)));
    }
    for error in &review.toml_errors {
        let line = error.text.position(error.span.start).line;
        problems.push(format!("{}:{line}: error {}", environment.display(&error.path), printable(&error.message)));
    }
    problems.extend(review.findings.iter().map(|finding| problem(finding, environment)));
    let lost = review.lost_hooks.iter().map(|hook| lost_hook(hook, environment)).collect();

    let sections = [
        section(
            "hookctl checked the Claude Code hooks that you just changed. Fix what your change broke:",
            problems,
            MAX_PROBLEMS,
        ),
        section(
            "hookctl: these hooks ran before your change and no longer do. Restore them unless that was meant:",
            lost,
            MAX_HOOKS,
        ),
    ];
    let sections: Vec<String> = sections.into_iter().flatten().collect();
    (!sections.is_empty()).then(|| sections.join("\n\n"))
}

fn problem(finding: &Finding, environment: &Environment) -> String {
    let (file, start) = (environment.display(&finding.place.path), finding.place.start());
    let mut line = format!("{file}:{}:{}: {}[{}] ", start.line, start.column, finding.severity, finding.rule.name);
    line += &full_message(finding);
    if let Some(fix) = finding.fix.as_ref().filter(|_| finding.help.is_none()) {
        line += &format!("; {}", printable(&fix.title));
    }
    shorten(&line, MAX_PROBLEM_WIDTH).into_owned()
}

fn lost_hook(hook: &Hook, environment: &Environment) -> String {
    let line = format!("{} {}: {}", hook.event_name, hook.trigger(), hook.handler.summary());
    format!("{} (in {})", shorten(&printable(&line), MAX_HOOK_WIDTH), environment.display(&hook.file.path))
}

fn section(heading: &str, mut lines: Vec<String>, limit: usize) -> Option<String> {
    // A plugin inside a project is reviewed as part of both.
    let mut seen = FxHashSet::default();
    lines.retain(|line| seen.insert(line.clone()));
    if lines.len() > limit {
        let more = lines.len() - limit;
        lines.truncate(limit);
        lines.push(format!("and {more} more"));
    }
    (!lines.is_empty()).then(|| format!("{heading}\n- {}", lines.join("\n- ")))
}
