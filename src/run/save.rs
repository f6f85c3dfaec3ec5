//! Turns an event that was played into a `[[test]]`.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Map, Value};

use super::{Fate, Playback, Sample};
use crate::claude::outcome::Decision;
use crate::edit::{Access, Change, FileChange};
use crate::redact::has_credential;
use crate::settings::Environment;
use crate::settings::hookctl_toml::{Failure, HookctlToml, OneOrMany, TestCase};
use crate::text::{Disk, with_slashes};

/// These name one session on one machine.
pub const SESSION_FIELDS: &[&str] =
    &["session_id", "transcript_path", "agent_transcript_path", "prompt_id", "agent_id", "tool_use_id"];
const MAX_REASON_BYTES: usize = 120;

/// What the user says should happen.
#[derive(Clone, Copy, Default)]
pub struct Expected {
    /// `None`: whatever does.
    pub decision: Option<Decision>,
    pub failure: Option<Failure>,
}

/// A case that plays `sample` again, in any copy of the project.
pub fn case_from(
    name: &str,
    sample: &Sample,
    playback: &Playback,
    expected: Expected,
    environment: &Environment,
) -> TestCase {
    let mut fields = sample.fields.clone();
    fields.retain(|key, _| key != "hook_event_name" && !SESSION_FIELDS.contains(&key.as_str()));
    let mut payload = without_nulls(fields);
    make_relative(payload.get_mut("cwd"), environment);
    make_relative(payload.get_mut("tool_input").and_then(|input| input.get_mut("file_path")), environment);
    let decision = expected.decision.or(playback.verdict.as_ref().map(|verdict| verdict.decision));
    TestCase {
        name: name.to_owned(),
        event: playback.payload.event.name.to_owned(),
        tool: sample.tool.clone(),
        command: sample.command.clone().map(OneOrMany::One),
        file: sample.file.as_ref().map(|path| OneOrMany::One(relative(path, environment))),
        prompt: sample.prompt.clone().map(OneOrMany::One),
        matched: sample.matched.clone(),
        expect: decision,
        expect_failure: expected.failure,
        reason_contains: lasting_reason(playback, environment).filter(|_| decision == Some(Decision::Block)),
        payload: Some(payload).filter(|fields| !fields.is_empty()),
        ..TestCase::default()
    }
}

/// Appends `case` to the project's hookctl.toml, which the team shares.
pub fn save_case(environment: &Environment, case: &TestCase, allows_secrets: bool) -> Result<Change> {
    let file = HookctlToml::read(&Disk, &environment.project)?;
    let (name, place) = (&case.name, environment.display(&file.path));
    ensure!(!file.has_case(name), "{place} already has a test named \"{name}\"");
    ensure!(
        allows_secrets || !holds_credential(&serde_json::to_value(case)?),
        "the event holds a credential, and {place} is shared; leave it out, or give --allow-secrets if it is made up"
    );
    let (before, after) = (file.text.as_deref().cloned(), Some(file.with_case(case)?));
    let files = vec![FileChange { path: file.path, before, after, access: Access::Usual }];
    Ok(Change { summary: format!("saved the test \"{name}\" in {place}"), files, notes: Vec::new() })
}

/// Strings are looked at unescaped, and objects whole, because a key can be what shows that its value is secret.
fn holds_credential(value: &Value) -> bool {
    match value {
        Value::String(text) => has_credential(text),
        Value::Array(items) => items.iter().any(holds_credential),
        Value::Object(members) => has_credential(&value.to_string()) || members.values().any(holds_credential),
        _ => false,
    }
}

/// The part of a working guard's reason that is the same on every machine: its first line, without paths from here.
fn lasting_reason(playback: &Playback, environment: &Environment) -> Option<String> {
    let reason = playback.steps.iter().find_map(|step| match &step.fate {
        // For a hook that says nothing, the reason is Claude Code's.
        Fate::Ran { reply, .. } if reply.stdout.trim().is_empty() && reply.stderr.trim().is_empty() => None,
        Fate::Ran { outcome, breakdown: None, .. } if outcome.decision == Decision::Block => outcome.reason.as_ref(),
        _ => None,
    })?;
    let line = reason.lines().find(|line| line.contains(char::is_alphanumeric))?;
    let [project, home] = [&environment.project, &environment.home].map(|folder| folder.to_string_lossy());
    let longest = line.split(&*project).flat_map(|part| part.split(&*home)).max_by_key(|part| part.trim().len())?;
    let kept = longest[..longest.floor_char_boundary(MAX_REASON_BYTES)].trim();
    (!kept.is_empty() && !has_credential(line)).then(|| kept.to_owned())
}

fn make_relative(path: Option<&mut Value>, environment: &Environment) {
    if let Some(Value::String(path)) = path {
        *path = relative(path, environment);
    }
}

/// From the project or the home folder, if it is in one.
fn relative(path: &str, environment: &Environment) -> String {
    let within = |folder| Path::new(path).strip_prefix(folder).ok().map(with_slashes);
    match (within(&environment.project), within(&environment.home)) {
        (Some(inner), _) if inner.is_empty() => ".".into(),
        (Some(inner), _) => inner,
        (None, Some(inner)) => format!("~/{inner}"),
        (None, None) => path.to_owned(),
    }
}

/// TOML has no null.
fn without_nulls(fields: Map<String, Value>) -> Map<String, Value> {
    fn clean(value: Value) -> Option<Value> {
        match value {
            Value::Null => None,
            Value::Array(items) => Some(items.into_iter().filter_map(clean).collect()),
            Value::Object(fields) => Some(without_nulls(fields).into()),
            other => Some(other),
        }
    }
    fields.into_iter().filter_map(|(key, value)| Some((key, clean(value)?))).collect()
}
