//! Checking a hook's JSON output against what Claude Code reads on an event.

use crate::claude::Event;
use crate::claude::event::COMMON_OUTPUT;
use crate::claude::schema::Type;
use crate::script::{Json, JsonKind, JsonMember, Place};
use crate::text::closest;

pub const SPECIFIC: &str = "hookSpecificOutput";
/// Fields that people invent to say something or to decide something.
const INVENTED: &[&str] = &[
    "message",
    "feedback",
    "context",
    "output",
    "warning",
    "error",
    "result",
    "block",
    "blocked",
    "allow",
    "allowed",
    "deny",
    "approve",
    "approved",
    "action",
    "permission",
    "behavior",
    "user_message",
    "prompt",
];
/// Fields whose text reaches somebody.
const CARRIERS: &[&str] = &["reason", "systemMessage", "stopReason", SPECIFIC];

pub struct Flaw {
    pub place: Place,
    pub message: String,
    pub help: String,
    pub cure: Option<Cure>,
}

/// A change to the output that removes a flaw.
#[derive(Clone, Copy)]
pub enum Cure {
    /// The key or the string at the flaw's place is to be this one.
    Write(&'static str),
    AddEventName,
    /// The fields of `hookSpecificOutput` are to move into it.
    Nest,
}

impl Flaw {
    pub fn new(place: Place, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { place, message: message.into(), help: help.into(), cure: None }
    }

    fn cured_by(self, cure: Option<Cure>) -> Self {
        Self { cure, ..self }
    }
}

/// The most serious flaw of one output.
pub fn flaws(output: &Json, event: &Event) -> Option<Flaw> {
    let specific = output.find(&[SPECIFIC]);
    wrong_value(output, COMMON_OUTPUT, event)
        .or_else(|| specific.iter().find_map(|specific| in_specific(specific, output, event)))
        .or_else(|| output.members().iter().find_map(|member| at_top_level(member, output, event)))
}

fn how_to_block(event: &Event) -> String {
    match event.reads_decision {
        _ if event.has_output("permissionDecision") => {
            format!("to block, print {}", nested(event, r#""permissionDecision": "deny""#))
        }
        _ if event.has_output("decision") => super::PERMISSION_REQUEST_HELP.into(),
        true => r#"to block, print `{"decision": "block", "reason": "..."}`; to go on, print no decision"#.into(),
        false if event.can_block() => "to block, write the reason to stderr and exit 2".into(),
        false => format!("{} cannot be blocked; `systemMessage` shows the user a message", event.name),
    }
}

fn nested(event: &Event, fields: &str) -> String {
    format!(r#"`{{"{SPECIFIC}": {{"hookEventName": "{}", {fields}}}}}`"#, event.name)
}

fn wrong_value(object: &Json, fields: &[(&str, Type)], event: &Event) -> Option<Flaw> {
    fields.iter().find_map(|(name, wanted)| {
        let values = &object.member(name)?.values;
        // A null among several values is mostly a start value that the script never prints.
        let is_wrong = |value: &&Json| {
            !accepts(wanted, value) && (values.len() == 1 || value.as_str().is_some_and(|it| !it.is_empty()))
        };
        let wrong = values.iter().find(is_wrong)?;
        let refusal = match (*name, wrong.as_str()) {
            ("decision", Some("deny" | "reject" | "blocked")) if event.reads_decision => Some("block"),
            ("permissionDecision", Some("block" | "reject" | "denied")) => Some("deny"),
            _ => None,
        };
        let message = format!("Claude Code rejects this whole output: `{name}` must be {wanted}");
        let help = if name.ends_with("ecision") {
            how_to_block(event)
        } else {
            "correct the value, or leave the field out".into()
        };
        Some(Flaw::new(wrong.place, message, help).cured_by(refusal.map(Cure::Write)))
    })
}

fn accepts(wanted: &Type, value: &Json) -> bool {
    match (wanted, &value.kind) {
        (Type::OneOf(allowed), JsonKind::String(Some(text))) => allowed.contains(&text.as_str()),
        (Type::Any, _)
        | (_, JsonKind::Unknown)
        | (Type::Boolean, JsonKind::Bool(_))
        | (Type::String | Type::OneOf(_), JsonKind::String(_))
        | (Type::Strings, JsonKind::Array)
        | (Type::Object, JsonKind::Object { .. }) => true,
        _ => false,
    }
}

fn in_specific(specific: &Json, output: &Json, event: &Event) -> Option<Flaw> {
    let add_name = || format!(r#"write `"hookEventName": "{}"` in it"#, event.name);
    let names = specific.find(&["hookEventName"]);
    if names.is_empty() && specific.is_closed_object() {
        let message = format!("Claude Code rejects this whole output: `{SPECIFIC}` has no `hookEventName`");
        return Some(Flaw::new(output.member(SPECIFIC)?.place, message, add_name()).cured_by(Some(Cure::AddEventName)));
    }
    if names.iter().all(|name| name.as_str().is_some_and(|name| name != event.name))
        && let Some(name) = names.first()
    {
        return Some(
            Flaw::new(
                name.place,
                format!("this output is dropped: it names another event than {}", event.name),
                add_name(),
            )
            .cured_by(Some(Cure::Write(event.name))),
        );
    }
    let behaviors = specific.find(&["decision", "behavior"]);
    let wrong_behavior = behaviors.iter().find(|it| !accepts(&Type::OneOf(&["allow", "deny"]), it)).map(|it| {
        Flaw::new(
            it.place,
            r#"Claude Code rejects this whole output: `behavior` must be "allow" or "deny""#,
            how_to_block(event),
        )
    });
    wrong_value(specific, event.output, event).or(wrong_behavior).or_else(|| {
        let has_effect = specific.members().iter().any(|member| event.has_output(&member.key))
            || output.member("decision").is_some();
        specific.members().iter().filter(|it| &*it.key != "hookEventName" && !event.has_output(&it.key)).find_map(
            |member| {
                let key = &*member.key;
                let meant = closest(key, event.output.iter().map(|field| field.0));
                let help = match meant {
                    Some(meant) => format!("write `{meant}`"),
                    None if key.ends_with("ecision") && output.refusal(event).is_none() => how_to_block(event),
                    None if has_effect || output.member("systemMessage").is_some() => return None,
                    None => how_to_speak(event),
                };
                Some(
                    Flaw::new(
                        member.place,
                        format!("this has no effect: {} does not read `{key}` here", event.name),
                        help,
                    )
                    .cured_by(meant.filter(|meant| specific.member(meant).is_none()).map(Cure::Write)),
                )
            },
        )
    })
}

fn how_to_speak(event: &Event) -> String {
    match event.has_output("additionalContext") {
        true => format!(
            "print `systemMessage` for the user, or {} for Claude",
            nested(event, r#""additionalContext": "...""#)
        ),
        false => "print a top-level `systemMessage` for the user".into(),
    }
}

fn at_top_level(member: &JsonMember, output: &Json, event: &Event) -> Option<Flaw> {
    let key = &*member.key;
    let is_any = |wanted: fn(&Json) -> bool| member.values.iter().any(wanted);
    let ignored = |why: &str, help| Some(Flaw::new(member.place, format!("this has no effect: {why}"), help));
    let is_refused = output.refusal(event).is_some();
    let common = || COMMON_OUTPUT.iter().map(|field| field.0);
    match key {
        "decision" if !event.reads_decision && !is_refused && is_any(|it| it.as_str() == Some("block")) => {
            ignored(&format!("{} does not read `decision`", event.name), how_to_block(event))
        }
        "continue"
            if event.continue_lets_call_run()
                && !is_refused
                && is_any(|it| matches!(it.kind, JsonKind::Bool(false))) =>
        {
            Some(Flaw::new(
                member.place,
                "the tool still runs: `continue: false` only ends the turn afterwards",
                how_to_block(event),
            ))
        }
        _ if common().any(|known| known == key) || matches!(key, "async" | "asyncTimeout" | "hookEventName") => None,
        _ if member.values.iter().all(|value| value.as_str() == Some("")) => None,
        // Some scripts print both forms, for other agents' sake.
        _ if output
            .find(&[SPECIFIC])
            .iter()
            .any(|it| closest(key, it.members().iter().map(|it| &*it.key)).is_some()) =>
        {
            None
        }
        _ if let Some(meant) = closest(key, event.output.iter().map(|field| field.0)) => {
            let is_redundant = is_refused && meant.starts_with("permission");
            ignored(
                &format!("`{meant}` is read only inside `{SPECIFIC}`"),
                format!("print {}", nested(event, &format!(r#""{meant}": ..."#))),
            )
            .filter(|_| !is_redundant)
            .map(|flaw| flaw.cured_by((key == meant).then_some(Cure::Nest)))
        }
        _ if let Some(meant) = closest(key, common()) => {
            ignored(&format!("there is no field `{key}`"), format!("write `{meant}`"))
                .map(|flaw| flaw.cured_by(output.member(meant).is_none().then_some(Cure::Write(meant))))
        }
        "permissionDecision" if !is_refused => {
            ignored(&format!("{} does not read `{key}`", event.name), how_to_block(event))
        }
        _ if key == "additionalContext" || INVENTED.contains(&key) => {
            let is_text =
                matches!(key, "message" | "feedback" | "context" | "output" | "warning" | "additionalContext");
            let is_covered = if is_text {
                CARRIERS.iter().any(|it| output.member(it).is_some())
            } else {
                is_refused || output.member(SPECIFIC).is_some()
            };
            let help = match is_text {
                true if is_refused => "write `reason`".into(),
                true => how_to_speak(event),
                false => how_to_block(event),
            };
            ignored(&format!("Claude Code reads no `{key}` field"), help)
                .filter(|_| !is_covered && output.is_closed_object())
        }
        _ => None,
    }
}
