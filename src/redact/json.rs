//! Hides credentials in a JSON value, where the name of a string is its key or the argument before it.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::blocks;
use super::names::is_one_of;

/// Stands for the whole value of a header or variable.
const MASK: &str = "***";

/// Hides the credentials in every string of `value`.
pub fn json(value: &mut Value) {
    match value {
        Value::String(text) => hide_after("", text),
        Value::Array(items) => hide_in_items(items, ""),
        Value::Object(members) => hide_in_members(members),
        _ => {}
    }
}

/// An item may be an argument of `program`, and a password because of the option before it.
fn hide_in_items(items: &mut [Value], program: &str) {
    let mut context = String::new();
    for item in items {
        let Value::String(text) = item else {
            json(item);
            continue;
        };
        let next = if text.starts_with('-') { format!("{program} \"{text}\", \"") } else { format!("{program} ") };
        hide_after(&context, text);
        context = next;
    }
}

fn hide_in_members(members: &mut Map<String, Value>) {
    let is_block = |key: &str| is_one_of(key, &blocks::KEYS);
    // A YAML alias leaves a copy of a block under the key that has the anchor.
    let blocks: Vec<Value> = members.iter().filter(|(key, _)| is_block(key)).map(|(_, block)| block.clone()).collect();
    let program = members.get("command").and_then(Value::as_str).unwrap_or_default().to_owned();
    for (key, value) in members {
        let is_copy_of_block = blocks.contains(value);
        match value {
            Value::Object(block) if is_copy_of_block => hide_in_block(block),
            Value::Array(items) => hide_in_items(items, if key == "args" { &program } else { "" }),
            Value::String(text) => hide_after(&format!("\"{key}\": \""), text),
            _ => json(value),
        }
    }
}

fn hide_in_block(block: &mut Map<String, Value>) {
    for (name, value) in block {
        if super::has_credential(&format!("\"env\": {{\"{name}\": {value}}}")) {
            *value = MASK.into();
        }
    }
}

/// Hides what would be hidden in `text` if `context` stood before it.
fn hide_after(context: &str, text: &mut String) {
    if let Cow::Owned(hidden) = super::text(&format!("{context}{text}")) {
        *text = hidden[context.len()..].to_owned();
    }
}
