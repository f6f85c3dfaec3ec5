use crate::lint::{Context, Findings, Rule, Run, Severity};
use crate::script::{Content, Stream};

pub static RULE: Rule = Rule {
    name: "worktree-without-path",
    severity: Severity::Error,
    summary: "A WorktreeCreate hook prints no path",
    explanation: "A WorktreeCreate hook replaces Claude Code's own `git worktree add`. It must create the worktree and \
        print its path. One that only logs or notifies makes every worktree creation fail.",
    evidence: "Recorded with Claude Code.",
    bad: &[hook!("WorktreeCreate", "", r#""command": "date >> /tmp/worktrees.log""#)],
    good: script!(
        "WorktreeCreate",
        "",
        r#"#!/bin/sh
folder="$HOME/worktrees/$(jq -r .name)"
git worktree add "$folder" >&2 && echo "$folder"
"#
    ),
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    let runs = || context.runs().iter().filter(|run| run.hook.event.is_some_and(|event| event.needs_path));
    // One hook's path is enough, and hooks of other types may give one.
    let hooks = context.hooks().filter(|hook| hook.event.is_some_and(|event| event.needs_path)).count();
    if runs().count() < hooks || runs().any(may_print_path) {
        return;
    }
    for run in runs() {
        findings
            .about(
                run.hook,
                run.command_place(),
                "creating a worktree fails: this hook takes the job over and prints no path",
            )
            .help("create the worktree and print its path, or move the hook to SessionStart");
    }
}

fn may_print_path(run: &Run) -> bool {
    let mut stdout = run.facts.writes.iter().filter(|write| write.stream == Stream::Stdout);
    run.facts.is_partial()
        || stdout.any(|write| match &write.content {
            Content::Text(text) => text.split_whitespace().next().is_none_or(|first| {
                first.contains('/') || first == text.trim() && !first.ends_with(char::is_alphabetic)
            }),
            Content::Json(json) => {
                !json.find(&["hookSpecificOutput", "worktreePath"]).is_empty() || !json.is_closed_object()
            }
            Content::BrokenJson => false,
            Content::JsonPiece | Content::Unknown => true,
        })
}
