use super::consequence_when_missing;
use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::rules::portability::{is_in_windows_folder, is_misread};
use crate::lint::{Context, Findings, Rule, Run, Severity};
use crate::script::{Anchor, Launch};

pub static RULE: Rule = Rule {
    name: "machine-path",
    severity: Severity::Warning,
    summary: "A shared hook with a path from one person's machine",
    explanation: "A path such as `/Users/ada/shop/.claude/hooks/guard.sh` exists only where it was written. For \
        everyone else the script is missing, so the hook is skipped or blocks every call. Keep the script in the \
        repository and start from `\"$CLAUDE_PROJECT_DIR\"`, or move the hook to your own settings.",
    evidence: "Seen in public repositories. What a missing script does is recorded with Claude Code.",
    bad: &[hook!("PreToolUse", "Bash", r#""command": "/Users/ada/shop/.claude/hooks/guard.sh""#), GUARD_SCRIPT],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for run in context.runs() {
        for launch in run.facts.launches.iter().filter(|launch| is_personal(launch, run, context)) {
            let consequence = consequence_when_missing(launch, run, context);
            let root =
                if run.hook.file.plugin_root().is_some() { "${CLAUDE_PLUGIN_ROOT}" } else { "$CLAUDE_PROJECT_DIR" };
            run.report(
                findings,
                launch.place,
                format!("this path exists on one person's machine only, so for others {consequence}"),
            )
            .help(format!(
                "keep scripts in the repository and start from `\"{root}\"`; name a program without its folder"
            ));
        }
    }
}

pub(super) fn is_personal(launch: &Launch, run: &Run, context: &Context) -> bool {
    let environment = &context.config.environment;
    let may_be_personal = matches!(launch.anchor, Anchor::Absolute | Anchor::Home) && run.is_shared();
    if !may_be_personal || run.hook.file.path.starts_with(&environment.config_dir) || run.facts.probes_script(launch) {
        return false;
    }
    if is_in_windows_folder(&launch.path) || is_misread(launch, run) {
        return false;
    }
    let path = launch.path.replace('\\', "/");
    let without_drive = path.split_once(':').map_or(&*path, |(_, rest)| rest);
    match launch.anchor {
        // An outer shell may have made a variable into a path that only looks written out.
        Anchor::Absolute if ["$", "CLAUDE_P"].iter().any(|mark| run.facts.written(launch.place).contains(mark)) => {
            false
        }
        Anchor::Absolute => {
            ["/Users/", "/home/", "/root/", "/c/Users/"].iter().any(|home| without_drive.starts_with(home))
                || path != without_drive
                || std::path::Path::new(&path).starts_with(&environment.project)
        }
        Anchor::Home => {
            path.contains("/.claude/") && !std::path::Path::new(&path).starts_with(environment.home.join(".claude"))
        }
        _ => false,
    }
}
