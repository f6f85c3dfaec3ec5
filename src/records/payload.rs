//! Rebuilds what a hook got on stdin.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::EventKind;
use super::record::{Record, Str};
use crate::claude::tool;
use crate::text::absolute_with_tilde;

/// What tells one call from another, for the tools that `if` has no patterns for.
const TELLING_FIELDS: [&str; 5] = ["file_path", "url", "query", "skill", "description"];

/// The state of a session as of the last record read: the fields that all payloads have.
#[derive(Clone, Default)]
pub struct Context {
    pub session_id: String,
    pub transcript_path: PathBuf,
    /// The file being read, which for a subagent is not the session's.
    pub own_path: PathBuf,
    pub agent_type: String,
    pub home: PathBuf,
    pub cwd: PathBuf,
    /// A subagent's records lack the mode, so it is taken from the prompt that it works for.
    pub modes_by_prompt: FxHashMap<String, String>,
    pub agent_id: String,
    pub prompt_id: String,
    pub permission_mode: String,
    pub effort: String,
    pub model: String,
}

impl Context {
    pub fn update(&mut self, record: &Record) {
        let set = |field: &mut String, value: Option<&str>| value.inspect(|value| (*value).clone_into(field)).is_some();
        if let Some(cwd) = record.cwd.given() {
            Path::new(cwd).clone_into(&mut self.cwd);
        }
        (*record.agent_id).clone_into(&mut self.agent_id);
        set(&mut self.model, record.requested_model.given().or(record.message.model.given()));
        set(&mut self.effort, record.effort.and_then(|raw| serde_json::from_str(raw.get()).ok()));
        set(&mut self.permission_mode, record.permission_mode.given());
        if set(&mut self.prompt_id, record.prompt_id.given()) {
            if record.is_in_subagent() {
                set(&mut self.permission_mode, self.modes_by_prompt.get(&self.prompt_id).map(String::as_str));
            } else if !self.modes_by_prompt.contains_key(&self.prompt_id) {
                self.modes_by_prompt.insert(self.prompt_id.clone(), self.permission_mode.clone());
            }
        }
    }

    /// The common fields that are known, followed by the event's `own`, an object.
    pub fn payload(&self, kind: EventKind, own: Value) -> Map<String, Value> {
        let mut fields = Map::new();
        for (name, value) in [
            ("session_id", self.session_id.as_str()),
            ("transcript_path", &self.transcript_path.to_string_lossy()),
            ("cwd", &self.cwd.to_string_lossy()),
            ("prompt_id", &self.prompt_id),
            ("permission_mode", if self.permission_mode.is_empty() { "default" } else { &self.permission_mode }),
            ("agent_id", &self.agent_id),
            ("agent_type", &self.agent_type),
        ] {
            if !value.is_empty() {
                fields.insert(name.into(), value.into());
            }
        }
        if kind != EventKind::UserPromptSubmit && !self.effort.is_empty() {
            fields.insert("effort".into(), json!({"level": self.effort}));
        }
        if kind != EventKind::UserPromptSubmit && !self.model.is_empty() {
            fields.insert("model".into(), self.model.as_str().into());
            fields.insert("context_window".into(), json!({"context_window_size": context_window(&self.model)}));
        }
        fields.insert("hook_event_name".into(), kind.name().into());
        if let Value::Object(own) = own {
            fields.extend(own);
        }
        fields
    }

    /// The command, file or the like that a call is about.
    pub fn subject(&self, tool: &str, input: &RawValue) -> Option<String> {
        let fields: FxHashMap<&str, &RawValue> = serde_json::from_str(input.get()).ok()?;
        let mut names = tool::subject_field(tool).into_iter().chain(TELLING_FIELDS);
        let (name, value) = names.find_map(|name| Some((name, fields.get(name)?)))?;
        let text: Str = serde_json::from_str(value.get()).ok()?;
        Some(if path_field(tool) == Some(name) { self.absolute(&text) } else { text.given()?.to_owned() })
    }

    /// The input as Claude wrote it, but for a file's path, which hooks get resolved.
    pub fn tool_input(&self, tool: &str, input: &RawValue) -> Option<Value> {
        let mut input: Value = serde_json::from_str(input.get()).ok()?;
        if let Some(Value::String(path)) = path_field(tool).and_then(|field| input.get_mut(field)) {
            *path = self.absolute(path);
        }
        Some(input)
    }

    fn absolute(&self, path: &str) -> String {
        absolute_with_tilde(&self.cwd, &self.home, path).to_string_lossy().into_owned()
    }
}

fn path_field(tool: &str) -> Option<&'static str> {
    tool::subject_field(tool).filter(|field| field.ends_with("_path"))
}

/// It is not recorded, but follows from the model: a million tokens from version 4.7 on, or with `[1m]`.
fn context_window(model: &str) -> u32 {
    // A longer number is a date.
    let mut numbers = model.split('-').filter(|part| part.len() <= 2).filter_map(|part| part.parse::<u8>().ok());
    let version = (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0));
    if version >= (4, 7) || model.ends_with("[1m]") { 1_000_000 } else { 200_000 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_context_window_follows_from_the_model() {
        let small = ["claude-opus-4-6", "claude-sonnet-4-20250514", "claude-3-7-sonnet"];
        assert_eq!(small.map(context_window), [200_000; 3]);
        assert_eq!(
            ["claude-opus-4-7", "claude-haiku-5-5", "claude-sonnet-4-5[1m]"].map(context_window),
            [1_000_000; 3]
        );
    }
}
