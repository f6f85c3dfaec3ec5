use crate::lint::{Context, Findings, Rule, Severity};
use crate::script::{Effect, EffectKind, Facts, FileChange, Place, Taint};

pub static RULE: Rule = Rule {
    name: "state-keyed-by-pid",
    severity: Severity::Warning,
    summary: "A hook keeps state in a file that is named after its process ID",
    explanation: "Each run of a hook is a new process, so `$$`, `os.getpid()` and `process.pid` differ every time. The \
        file of the last run is never found: a counter stays at 1, and what was to happen once happens always. Name \
        the file after the event's `session_id`. A temporary file that is written before it is read is not reported.",
    evidence: "Recorded with Claude Code.",
    bad: script!(
        "UserPromptSubmit",
        "",
        r#"#!/bin/sh
marker="/tmp/greeted-$$"
[ -f "$marker" ] && exit 0
touch "$marker"
echo "Read CONTRIBUTING.md first"
"#
    ),
    good: script!(
        "UserPromptSubmit",
        "",
        r#"#!/bin/sh
marker="/tmp/greeted-$(jq -r .session_id)"
[ -f "$marker" ] && exit 0
touch "$marker"
echo "Read CONTRIBUTING.md first"
"#
    ),
    check,
};

/// A test or a read of a file.
struct Look<'a> {
    path: Option<&'a str>,
    taint: Taint,
    place: Place,
    effects_before: usize,
}

fn check(context: &Context, findings: &mut Findings) {
    for run in context.script_runs() {
        let facts = &run.facts;
        let tests = facts.file_tests.iter().map(|test| Look {
            path: test.path.as_deref(),
            taint: test.taint,
            place: test.place,
            effects_before: test.effects_before,
        });
        let reads = facts.effects.iter().enumerate().filter(|(_, effect)| effect.kind == EffectKind::ReadsFile).map(
            |(index, read)| Look {
                path: read.target.as_deref(),
                taint: read.taint,
                place: read.place,
                effects_before: index,
            },
        );
        let mut looks =
            tests.chain(reads).filter(|it| it.taint.has(Taint::PROCESS_ID) && !it.taint.has(Taint::SESSION));
        if let Some(look) = looks.find(|look| expects_earlier_run(look, facts)) {
            let message =
                "this never finds the file of an earlier run: its name holds the process ID, which is new each time";
            run.report(findings, look.place, message).help("name the file after the event's `session_id`");
        }
    }
}

fn expects_earlier_run(look: &Look, facts: &Facts) -> bool {
    let (before, after) = facts.effects.split_at(look.effects_before);
    let has = |effects: &[Effect], change| {
        effects.iter().any(|it| it.kind == EffectKind::WritesFile(change) && it.target.as_deref() == look.path)
    };
    let may_have_made_it = |effect: &Effect| match effect.kind {
        EffectKind::RunsProgram { is_known: false } => effect.taint.has(Taint::PROCESS_ID),
        EffectKind::WritesFile(FileChange::Replace | FileChange::Other) => effect.target.as_deref() == look.path,
        _ => false,
    };
    if before.iter().any(may_have_made_it) {
        return false;
    }
    if has(before, FileChange::Append) {
        // A line is added on each run, and the lines are counted.
        let is_counted = facts.program("wc").is_some_and(|wc| wc.place.contains(look.place));
        return is_counted && !has(after, FileChange::Remove);
    }
    has(after, FileChange::Replace) || has(after, FileChange::Append)
}
