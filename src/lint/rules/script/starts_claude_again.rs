use crate::claude::Event;
use crate::lint::{Context, Findings, Rule, Run, Severity};
use crate::script::{Effect, EffectKind, Facts, FileChange, FileTest, Session, SessionSettings, Taint};
use crate::settings::Source;

pub static RULE: Rule = Rule {
    name: "starts-claude-again",
    severity: Severity::Warning,
    summary: "A hook starts a session of Claude that fires the same hook",
    explanation: "A session that a hook starts, with `claude` or through the Agent SDK, loads the same hooks. On Stop, \
        SessionEnd, SessionStart and UserPromptSubmit each session then starts another, without end and at your cost. \
        `stop_hook_active` does not help, nor does a marker that is named after the session, since each session is \
        new. Pass `--bare`, or `--setting-sources` without the hook's source; or take a lock; or set a variable for \
        the new session and exit when it is set. Where the start depends on the prompt or the transcript, which are \
        different in the new session, this is only advice.",
    evidence: "Recorded with Claude Code, on Stop and SessionEnd. The SDK's types say that it loads all settings by default.",
    bad: &[hook!("SessionEnd", "", r#""command": "claude -p 'Write a diary entry' >> ~/diary.md", "timeout": 60"#)],
    good: &[hook!(
        "SessionEnd",
        "",
        r#""command": "claude --bare -p 'Write a diary entry' >> ~/diary.md", "timeout": 60"#
    )],
    check,
};

/// The events that fire in every session of `claude -p`, each with the value that its matcher is held against.
const FIRINGS: &[(&str, &str)] =
    &[("SessionStart", "startup"), ("UserPromptSubmit", ""), ("Stop", ""), ("SessionEnd", "other")];

/// Ways to keep hooks out of a session, which may stand in an argument that is only put together at run time.
const SWITCHES: &[&str] = &["--bare", "--setting-sources", "disableAllHooks", "setting_sources", "settingSources"];
/// Variables that switch the hook off in the new session, or take its settings away.
const VARIABLES: &[&str] = &["CLAUDE_CODE_SIMPLE", "CLAUDE_CONFIG_DIR"];
/// Words of the ways to take a lock that need no test of a file.
const LOCKS: &[&str] = &[
    "flock",
    "lockf",
    "shlock",
    "pgrep",
    "noclobber",
    "set -C",
    "O_EXCL",
    "EEXIST",
    "FileExistsError",
    "FileLock",
    "'wx'",
    "\"wx\"",
];

fn check(context: &Context, findings: &mut Findings) {
    for (run, event) in context.script_runs_with_event().filter(|(run, _)| !run.facts.sessions.is_empty()) {
        let facts = &run.facts;
        if !fires_in_every_session(run, event, context) || has_marker_variable(facts) || has_lock(facts) {
            continue;
        }
        let Some(session) = facts.sessions.iter().find(|session| loads_the_hook(session, run)) else { continue };
        let message = format!(
            "this starts sessions without end, at your cost: each new one fires this {} hook again",
            event.name
        );
        let finding = run.report(findings, session.place, message);
        finding.help("set a variable for the new session and exit when it is set, or pass `--bare`");
        let may_differ = session.matched.has(Taint::SUBJECT)
            || session.matched.contains(Taint::TRANSCRIPT | Taint::FILE)
            || facts.comparisons_of("source").next().is_some();
        if may_differ || session.is_after_gap {
            finding.message =
                format!("this may start sessions without end: each new one fires this {} hook again", event.name);
            finding.severity(Severity::Info);
        }
    }
}

fn fires_in_every_session<'a>(run: &Run<'a>, event: &Event, context: &Context<'a>) -> bool {
    let is_always_loaded = !matches!(run.hook.file.source, Source::Skill | Source::Agent | Source::Flag);
    let firing = FIRINGS.iter().find(|(name, _)| *name == event.name);
    is_always_loaded && firing.is_some_and(|(_, value)| context.matcher(run.hook).matches(event, value) == Some(true))
}

fn loads_the_hook(session: &Session, run: &Run) -> bool {
    let source = run.hook.file.source;
    let is_loaded = match &session.settings {
        SessionSettings::All => true,
        SessionSettings::Only(sources) => {
            source == Source::Managed || sources.iter().any(|it| it.trim() == source.name())
        }
        SessionSettings::None => false,
    };
    let is_left_behind = session.is_elsewhere && matches!(source, Source::Project | Source::Local);
    let may_be_switched_off = session.has_unknown_arguments
        && session.settings == SessionSettings::All
        && SWITCHES.iter().any(|word| run.facts.mentions(word));
    is_loaded && !is_left_behind && !may_be_switched_off
}

/// Whether a variable tells the hook that it runs in a session of its own making.
fn has_marker_variable(facts: &Facts) -> bool {
    let is_marker = |name: &str| {
        // Claude Code sets this one to something else for `-p` and for the SDK.
        name == "CLAUDE_CODE_ENTRYPOINT" || facts.exported.contains(name) && !name.ends_with("PATH")
    };
    VARIABLES.iter().any(|name| facts.exported.contains(*name))
        || facts.effects_of(EffectKind::ReadsVariable).any(|read| read.target.as_deref().is_some_and(is_marker))
}

/// Whether the hook leaves something on the disk that a new session would find and heed.
fn has_lock(facts: &Facts) -> bool {
    let changes = |path: Option<&str>, wanted: &[FileChange]| {
        let is_wanted =
            |effect: &Effect| matches!(effect.kind, EffectKind::WritesFile(change) if wanted.contains(&change));
        facts.effects.iter().any(|effect| is_wanted(effect) && effect.target.as_deref() == path)
    };
    let tests_own_file = |test: &FileTest| {
        !test.taint.has(Taint::SESSION | Taint::PROCESS_ID)
            && changes(test.path.as_deref(), &[FileChange::Replace, FileChange::Append, FileChange::Remove])
    };
    // A counter holds the next session back even if each session has its own.
    let reads_own_file = |read: &Effect| {
        !read.taint.has(Taint::TRANSCRIPT)
            && changes(read.target.as_deref(), &[FileChange::Replace, FileChange::Append])
    };
    facts.file_tests.iter().any(tests_own_file)
        || facts.consults_files && facts.effects_of(EffectKind::ReadsFile).any(reads_own_file)
        || facts
            .effects_of(EffectKind::WritesFile(FileChange::Other))
            .any(|it| is_exclusive_mkdir(facts.excerpt(it.place)))
        || LOCKS.iter().any(|word| facts.mentions(word))
}

/// Whether `code` makes a folder, and fails if that is there.
fn is_exclusive_mkdir(code: &str) -> bool {
    code.contains("mkdir") && ![" -p", "exist_ok", "recursive"].iter().any(|word| code.contains(word))
}
