use std::path::Path;

use super::consequence_when_missing;
use crate::arena::Arena;
use crate::lint::rules::example::{GUARD_HOOK, GUARD_SCRIPT};
use crate::lint::rules::overlap::demote_merging_fixes;
use crate::lint::{Context, Findings, Rule, Run, Severity};
use crate::script::{Anchor, Launch, Nesting};
use crate::shell::{self, Command, Test, Word};
use crate::text::{Span, Splice};

pub static RULE: Rule = Rule {
    name: "relative-path",
    severity: Severity::Warning,
    summary: "A script path that depends on the folder Claude is in",
    explanation: "Hooks run in the folder that Claude last changed to. After one `cd src` a relative path finds \
        nothing: a shell script is skipped, and `python3` exits 2, which blocks every call. Start the path from \
        `\"$CLAUDE_PROJECT_DIR\"`, or from `\"${CLAUDE_PLUGIN_ROOT}\"` in a plugin. On SessionStart and Setup this is \
        only advice, because Claude has seldom moved by then.",
    evidence: "Recorded with Claude Code after a `cd`. Seen in 45 of 177 public repositories.",
    bad: &[hook!("PreToolUse", "Bash", r#""command": ".claude/hooks/guard.sh""#), GUARD_SCRIPT],
    good: &[GUARD_HOOK, GUARD_SCRIPT],
    check,
};

fn check(context: &Context, findings: &mut Findings) {
    for run in context.runs() {
        for launch in run.facts.launches.iter().filter(|launch| launch.anchor == Anchor::WorkingFolder) {
            let consequence = match is_tested_first(launch, run) {
                true => "the test for it fails and the script is skipped without a word".into(),
                false => consequence_when_missing(launch, run, context),
            };
            let project = &context.config.environment.project;
            let is_in_project = context.fs.is_file(&project.join(&launch.path));
            if let Some(root) = run.hook.file.plugin_root().filter(|root| context.fs.is_file(&root.join(&launch.path)))
            {
                let message = format!(
                    "this path is looked up in the user's current folder and not beside the hook, so {consequence}"
                );
                let finding =
                    run.report(findings, launch.place, message).help("start it from `\"${CLAUDE_PLUGIN_ROOT}\"`");
                let (title, edit) = ("start from the plugin's folder", anchored(run, launch, "${CLAUDE_PLUGIN_ROOT}"));
                // A script of that name in the project may be the one that is meant.
                if is_in_project && root != project {
                    finding.unsafe_fix(title, edit);
                } else {
                    finding.safe_fix(title, edit);
                }
            } else if launch.file.as_ref().is_some_and(|file| file.is_file()) {
                let message =
                    format!("once Claude has changed to another folder this path finds nothing, so {consequence}");
                let finding =
                    run.report(findings, launch.place, message).help(match run.facts.is_powershell(launch.place) {
                        true => "start it from `$env:CLAUDE_PROJECT_DIR`",
                        false => "start it from `\"$CLAUDE_PROJECT_DIR\"`",
                    });
                if is_in_project {
                    let variable = if run.is_exec_form() { "${CLAUDE_PROJECT_DIR}" } else { "$CLAUDE_PROJECT_DIR" };
                    finding.safe_fix("start from the project's folder", anchored(run, launch, variable));
                }
                if run.hook.event.is_some_and(|event| event.is_startup()) {
                    finding.severity(Severity::Info);
                }
            }
        }
    }
    demote_merging_fixes(context, findings);
}

/// The edit that puts `variable` before the path, and before each test for it, if all are plainly written.
fn anchored(run: &Run, launch: &Launch, variable: &str) -> Vec<Splice> {
    let (facts, place) = (&run.facts, launch.place);
    let is_plain = facts.excerpt(place) == launch.path && facts.nesting(place) == Nesting::None;
    if !is_plain || launch.is_after_cd || !launch.is_in_command || run.hook.handler.uses_powershell() {
        return Vec::new();
    }
    let mut places = vec![place];
    if is_tested_first(launch, run) {
        let tests = tests_for(launch, run);
        if tests.is_empty() {
            return Vec::new();
        }
        places.extend(tests.iter().map(|span| place.with_span(span)));
        places.sort_by_key(|place| place.span().start);
    }
    let mut splices = Vec::new();
    for place in places {
        let (path, start) = (bare(facts.excerpt(place)), place.span().start);
        splices.extend(match facts.excerpt(place.with_span(&(start.saturating_sub(1)..start))) {
            "'" => return Vec::new(),
            before if before == "\"" || run.is_exec_form() => run.replace(place, &format!("{variable}/{path}")),
            _ => run.replace(place, &format!("\"{variable}\"/{path}")),
        });
    }
    splices
}

fn bare(path: &str) -> &str {
    path.trim_start_matches("./")
}

/// Whether `tested` is the script or a folder that it is in.
fn leads_to(tested: &str, launch: &Launch) -> bool {
    !bare(tested).is_empty() && Path::new(bare(&launch.path)).starts_with(bare(tested))
}

fn is_tested_first(launch: &Launch, run: &Run) -> bool {
    run.facts.probed.iter().any(|tested| leads_to(tested, launch))
}

/// Where the command names the script, or a folder that it is in, as the operand of a test.
fn tests_for(launch: &Launch, run: &Run) -> Vec<Span> {
    let arena = Arena::default();
    let command = run.command.as_str().filter(|_| !run.is_exec_form()).unwrap_or_default();
    let mut operands: Vec<&Word> = Vec::new();
    shell::parse(command, &arena).walk(&mut |statement| match statement.command {
        Command::Simple(simple) if matches!(simple.name().as_deref(), Some("[" | "test")) => {
            operands.extend(simple.words)
        }
        Command::Test(Test::Unary { operand, .. } | Test::Not(Test::Unary { operand, .. })) => operands.push(operand),
        _ => {}
    });
    let mut spans = Vec::new();
    for word in operands {
        if let [part] = word.parts
            && part.literal().is_some_and(|tested| leads_to(tested, launch))
        {
            spans.push(part.span.clone());
        }
    }
    spans
}
