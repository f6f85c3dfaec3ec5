//! The JSON that a hook gets on stdin.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value, json};

use crate::claude::{Event, tool};
use crate::settings::Environment;
use crate::text::absolute_with_tilde;

const SESSION_ID: &str = "00000000-0000-4000-8000-000000000000";
/// Input fields that Claude Code always gives as absolute paths.
const PATH_FIELDS: &[&str] = &["cwd", "file_path", "old_cwd", "new_cwd", "directory", "worktree_path"];

/// What the user has said about an event. The rest is filled in.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    pub event: Option<String>,
    pub tool: Option<String>,
    pub command: Option<String>,
    pub file: Option<String>,
    pub prompt: Option<String>,
    /// The value that matchers are tried on.
    pub matched: Option<String>,
    pub fields: Map<String, Value>,
}

#[derive(Clone, Debug)]
pub struct Payload {
    pub event: &'static Event,
    pub json: Value,
}

impl Sample {
    /// Sets the field at a dotted path. The text is read as JSON if it is JSON.
    pub fn set(&mut self, path: &str, text: &str) {
        let value = serde_json::from_str(text).unwrap_or_else(|_| Value::from(text));
        let nested = path.rsplit('.').fold(value, |inner, key| json!({key: inner}));
        let mut fields = Value::Object(std::mem::take(&mut self.fields));
        merge(&mut fields, nested);
        self.fields = if let Value::Object(fields) = fields { fields } else { Map::new() };
    }

    pub fn payload(&self, environment: &Environment) -> Result<Payload> {
        let given = |name| self.fields.get(name).and_then(Value::as_str);
        let event = Event::parse(
            self.event
                .as_deref()
                .or(given("hook_event_name"))
                .context("name an event, or give a payload with `hook_event_name`")?,
        )?;
        let mut json = common_fields(event, environment);
        for (name, sample) in event.input {
            json[name] = serde_json::from_str(sample)?;
        }
        let mut own = Value::Object(self.fields.clone());
        merge(&mut own, self.shorthands(event)?);
        if event.has_calls() {
            let guessed = if own["tool_input"].get("file_path").is_some() { "Write" } else { "Bash" };
            let name = own["tool_name"].as_str().map_or(guessed, tool::current_name).to_owned();
            let mut input = sample_input(&name);
            // Given input gains only the fields that the tool cannot do without.
            if let Some(input) =
                input.as_object_mut().filter(|_| self.fields.contains_key("tool_input") && name == "Bash")
            {
                input.shift_remove("description");
            }
            merge(&mut input, own["tool_input"].take());
            if let Some(field) = tool::subject_field(&name).filter(|field| field.ends_with("_path")) {
                make_absolute(&mut input, field, environment);
            }
            let call = json!({"tool_name": name, "tool_input": input, "tool_response": sample_response(&name, &input)});
            if let Some(own) = own.as_object_mut() {
                own.retain(|key, _| key != "tool_name" && key != "tool_input");
            }
            put_call(&mut json, call);
        }
        merge(&mut json, own);
        json["hook_event_name"] = event.name.into();
        PATH_FIELDS.iter().for_each(|field| make_absolute(&mut json, field, environment));
        Ok(Payload { event, json })
    }

    /// The fields that `--tool`, `--command`, `--file`, `--prompt` and `--match` stand for.
    fn shorthands(&self, event: &Event) -> Result<Value> {
        let mut fields = json!({});
        let has_call = event.has_calls();
        ensure!(
            has_call || self.tool.is_none() && self.command.is_none(),
            "{} is not about a tool call, so it has no tool or command",
            event.name
        );
        if let Some(value) = &self.matched {
            fields[event.matched.as_ref().with_context(|| format!("{} has no matchers", event.name))?.field] =
                value.as_str().into();
        }
        if let Some(name) = &self.tool {
            if let Some(right) =
                crate::text::same_but_for_case(name, tool::NAMES.iter().copied()).filter(|right| right != name)
            {
                bail!("there is no tool `{name}`; did you mean `{right}`?");
            }
            fields["tool_name"] = name.as_str().into();
        }
        let tool = self.tool.as_deref().or(self.matched.as_deref().filter(|_| event.has_tool()));
        let subject = tool.and_then(tool::subject_field);
        let check_field = |field: &str| match tool {
            Some(name) if tool::input_fields(name).is_some_and(|fields| !fields.contains(&field)) => {
                bail!("the tool {name} has no `{field}`")
            }
            _ => Ok(()),
        };
        if let Some(command) = &self.command {
            check_field("command")?;
            fields["tool_input"]["command"] = command.as_str().into();
        }
        let file_field = if subject == Some("pattern") {
            "path"
        } else {
            subject.filter(|field| field.ends_with("_path")).unwrap_or("file_path")
        };
        for (field, value) in [(file_field, &self.file), ("prompt", &self.prompt)] {
            match value {
                Some(value) if has_call => {
                    check_field(field)?;
                    fields["tool_input"][field] = value.as_str().into();
                }
                Some(value) if event.has_input(field) => fields[field] = value.as_str().into(),
                Some(_) => bail!("{} has no `{field}`", event.name),
                None => {}
            }
        }
        Ok(fields)
    }
}

impl Payload {
    pub fn text(&self, field: &str) -> &str {
        self.json[field].as_str().unwrap_or_default()
    }

    /// The value that matchers are tried on.
    pub fn matched(&self) -> &str {
        self.event.matched.as_ref().map_or("", |matched| self.text(matched.field))
    }

    /// What patterns in `if` are tried on.
    pub fn subject(&self) -> Option<&str> {
        self.json["tool_input"][tool::subject_field(self.text("tool_name"))?].as_str()
    }

    /// Where hooks run: Claude's current folder, or the project if that does not exist here.
    pub fn cwd<'a>(&'a self, environment: &'a Environment) -> &'a Path {
        Some(Path::new(self.text("cwd"))).filter(|cwd| cwd.is_dir()).unwrap_or(&environment.project)
    }

    /// Whether the transcript is the made-up one, and not one that the user has named.
    pub fn has_sample_transcript(&self) -> bool {
        self.text("transcript_path").contains(SESSION_ID)
    }
}

fn common_fields(event: &Event, environment: &Environment) -> Value {
    let folder = Environment::transcript_folder_name(&environment.project);
    let transcript: PathBuf = environment.config_dir.join("projects").join(folder).join(format!("{SESSION_ID}.jsonl"));
    let mut json = json!({"session_id": SESSION_ID, "transcript_path": transcript.to_string_lossy(), "cwd": environment.project.to_string_lossy()});
    if event.has_prompt_id() {
        json["prompt_id"] = "00000000-0000-4000-8000-000000000001".into();
    }
    let is_in_turn = event.has_calls() || event.is_stop();
    if is_in_turn || event.is_prompt() {
        json["permission_mode"] = "default".into();
    }
    if is_in_turn {
        merge(
            &mut json,
            json!({"effort": {"level": "medium"}, "model": "claude-opus-4-5", "context_window": {"context_window_size": 200_000}}),
        );
    }
    json["hook_event_name"] = event.name.into();
    json
}

/// Fills in those parts of a tool call that the event has.
fn put_call(json: &mut Value, mut call: Value) {
    if let Some(calls) = json.get_mut("tool_calls") {
        call["tool_use_id"] = "toolu_01".into();
        *calls = json!([call]);
        return;
    }
    for field in ["tool_name", "tool_input", "tool_response"] {
        if let Some(slot) = json.get_mut(field) {
            *slot = call[field].take();
        }
    }
}

fn sample_input(tool: &str) -> Value {
    match tool {
        "Bash" | "PowerShell" | "Monitor" => json!({"command": "echo hello", "description": "Run a command"}),
        "Write" => json!({"file_path": "example.txt", "content": "example\n"}),
        "Edit" => json!({"file_path": "example.txt", "old_string": "old", "new_string": "new", "replace_all": false}),
        "Read" => json!({"file_path": "example.txt"}),
        "NotebookEdit" => json!({"notebook_path": "example.ipynb", "new_source": "print(1)"}),
        "Glob" => json!({"pattern": "**/*.md"}),
        "Grep" => json!({"pattern": "TODO"}),
        "WebFetch" => json!({"url": "https://example.com/", "prompt": "Summarise the page"}),
        "WebSearch" => json!({"query": "example"}),
        "Agent" => {
            json!({"description": "Look around", "prompt": "Describe the project", "subagent_type": "general-purpose"})
        }
        "Skill" => json!({"skill": "example"}),
        _ => json!({}),
    }
}

fn sample_response(tool: &str, input: &Value) -> Value {
    let path = &input["file_path"];
    match tool {
        "Bash" | "PowerShell" => {
            json!({"stdout": "", "stderr": "", "interrupted": false, "isImage": false, "noOutputExpected": false})
        }
        "Write" => {
            json!({"type": "create", "filePath": path, "content": input["content"], "structuredPatch": [], "originalFile": null, "userModified": false})
        }
        "Edit" => {
            json!({"filePath": path, "oldString": input["old_string"], "newString": input["new_string"], "originalFile": input["old_string"], "structuredPatch": [], "userModified": false, "replaceAll": input["replace_all"]})
        }
        "Read" => {
            json!({"type": "text", "file": {"filePath": path, "content": "example\n", "numLines": 2, "startLine": 1, "totalLines": 2}})
        }
        _ => json!({}),
    }
}

/// Objects are merged key by key. Anything else replaces what was there, but `null` does not replace an object.
fn merge(target: &mut Value, source: Value) {
    match (target, source) {
        (Value::Object(target), Value::Object(source)) => {
            for (key, value) in source {
                merge(target.entry(key).or_insert(Value::Null), value);
            }
        }
        (Value::Object(_), Value::Null) => {}
        (target, source) => *target = source,
    }
}

fn make_absolute(object: &mut Value, field: &str, environment: &Environment) {
    // A path from another system, such as `C:\src`, stays as it is.
    let Some(path) = object.get(field).and_then(Value::as_str).filter(|path| !path.contains(":\\")) else { return };
    let full = absolute_with_tilde(&environment.project, &environment.home, path);
    object[field] = full.to_string_lossy().into();
}
