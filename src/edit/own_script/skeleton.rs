//! The start of a new script, and its first test case. Both follow from the event's row in the table.
//!
//! In a template, `@if PART` keeps the lines up to the next `@` only if the skeleton has that part, `@always` keeps
//! them in any case, and `{{name}}` is replaced.

use serde_json::Map;

use crate::claude::event::Exit2;
use crate::claude::outcome::Decision;
use crate::claude::{Event, Matcher, tool};
use crate::script::Language;
use crate::settings::hookctl_toml::TestCase;
use crate::text::join_words;

/// The fields that hooks most often decide by, the likeliest first, each with a text to look for. Where an event has
/// none of them, its first field is read.
const SUBJECTS: &[(&str, &str)] = &[
    ("command", "git push --force"),
    ("prompt", "password"),
    ("file_path", ".env"),
    ("notebook_path", "results"),
    ("message", "permission"),
    ("task_subject", "deploy"),
    ("error", "rate_limit"),
    ("last_assistant_message", "TODO"),
    ("agent_type", "Explore"),
    ("to_model", "opus"),
    ("new_cwd", "src"),
    ("delta", "TODO"),
];

/// How a hook has its say on an event.
#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Exit2,
    /// A PermissionRequest's JSON.
    Deny,
    Stdout,
    /// `additionalContext`
    Context,
    Worktree,
    Nothing,
}

impl Answer {
    fn on(event: &Event) -> Self {
        match event.exit_2 {
            _ if event.needs_path => Self::Worktree,
            Exit2::Blocks(_) | Exit2::TellsModel => Self::Exit2,
            _ if event.can_be_refused() => Self::Deny,
            _ if event.stdout_reaches_model => Self::Stdout,
            _ if event.has_output("additionalContext") && !event.is_notification => Self::Context,
            _ => Self::Nothing,
        }
    }
}

/// What the script reads from the event.
enum Subject {
    Field(&'static str),
    ToolInput(&'static str),
    /// The tools' names in a batch of calls.
    Batch,
}

pub struct Skeleton {
    event: &'static Event,
    /// A value on which the matcher fires, if it does not fire on all.
    matched: Option<String>,
    subject: Subject,
    answer: Answer,
}

impl Skeleton {
    pub fn new(event: &'static Event, matcher: &str) -> Self {
        let matched = matching_value(event, matcher);
        let has_own = |name: &&str| event.input.iter().any(|field| field.0 == *name);
        let subject = if event.has_tool() {
            tool::subject_field(matched.as_deref().unwrap_or("Bash"))
                .map_or(Subject::Field("tool_name"), Subject::ToolInput)
        } else if event.has_calls() {
            Subject::Batch
        } else {
            let mut fields = SUBJECTS.iter().map(|row| row.0).chain(event.input.iter().map(|field| field.0));
            Subject::Field(fields.find(has_own).unwrap_or("cwd"))
        };
        Self { event, matched, subject, answer: Answer::on(event) }
    }

    /// `None` if there is no template for the language.
    pub fn text(&self, language: Language) -> Option<String> {
        let template = match language {
            Language::Sh | Language::Bash => include_str!("skeletons/sh.template"),
            Language::Python => include_str!("skeletons/python.template"),
            Language::JavaScript | Language::TypeScript => include_str!("skeletons/javascript.template"),
            Language::PowerShell => include_str!("skeletons/powershell.template"),
            Language::Zsh | Language::Other => return None,
        };
        let (mut text, mut is_kept) = (String::new(), true);
        for line in template.split_inclusive('\n') {
            match line.strip_prefix('@').map(str::trim_end) {
                Some(rule) => is_kept = rule.strip_prefix("if ").is_none_or(|part| self.has_part(part, language)),
                None if is_kept => text.push_str(line),
                None => {}
            }
        }
        for (name, value) in self.values(language) {
            text = text.replace(&format!("{{{{{name}}}}}"), &value);
        }
        Some(text)
    }

    fn has_part(&self, part: &str, language: Language) -> bool {
        match part {
            "typed" => language == Language::TypeScript,
            "untyped" => language != Language::TypeScript,
            "field" => !matches!(self.subject, Subject::Batch),
            "top_field" => matches!(self.subject, Subject::Field(_)),
            "tool_field" => matches!(self.subject, Subject::ToolInput(_)),
            "batch" => matches!(self.subject, Subject::Batch),
            "stop" => self.event.is_stop(),
            "answers" => !matches!(self.answer, Answer::Nothing | Answer::Worktree),
            "exit_2" => self.answer == Answer::Exit2,
            "deny" => self.answer == Answer::Deny,
            "stdout" => self.answer == Answer::Stdout,
            "context" => self.answer == Answer::Context,
            "observes" => self.answer == Answer::Nothing,
            "worktree" => self.answer == Answer::Worktree,
            _ => unreachable!("a template has the unknown part `{part}`"),
        }
    }

    fn values(&self, language: Language) -> Vec<(&'static str, String)> {
        let event = self.event;
        let (key, field) = match self.subject {
            Subject::Field(key) => (key, key.to_owned()),
            Subject::ToolInput(key) => (key, format!("tool_input.{key}")),
            Subject::Batch => ("tool_names", "tool_calls".to_owned()),
        };
        // PowerShell has an `$error` of its own.
        let name = if key == "error" { "error_type" } else { key };
        let others = event.input.iter().map(|field| field.0).filter(|other| !field.starts_with(other)).take(3);
        let is_refusal = event.can_be_refused();
        vec![
            ("event", event.name.into()),
            ("other_fields", join_words(others.chain(["cwd", "session_id"]), "and")),
            ("snake_name", name.into()),
            ("camel_name", camel_case(name)),
            ("key", key.into()),
            ("field", field),
            ("advice", self.advice()),
            ("example", self.example(key)),
            (
                "example_feedback",
                if is_refusal { "Say why, and what to do instead." } else { "Tell Claude something." }.into(),
            ),
            ("string_type", if language == Language::TypeScript { ": string" } else { "" }.into()),
            // A guard that cannot check refuses. Elsewhere exit 2 would hold up the session.
            ("status_without_jq", if event.is_guard && event.can_block() { "2" } else { "1" }.into()),
        ]
    }

    fn advice(&self) -> String {
        match self.answer {
            Answer::Exit2 => format!("Decide here. Feedback leads to exit 2, which {}.", self.event.exit_2_effect()),
            Answer::Deny => "Decide here. Feedback denies the request; without it the user is asked as usual.".into(),
            Answer::Stdout | Answer::Context => "Decide here. Feedback is added to Claude's context.".into(),
            Answer::Worktree => {
                "This hook replaces Claude Code's own step: it must make the worktree and print its path.".into()
            }
            Answer::Nothing => "This event cannot be blocked. Act on it here.".into(),
        }
    }

    fn example(&self, key: &str) -> String {
        let listed = SUBJECTS.iter().find(|row| row.0 == key).map(|row| row.1);
        let sample = self.event.input.iter().find(|field| field.0 == key).map(|field| field.1.trim_matches('"'));
        listed.or(sample).unwrap_or(if matches!(self.subject, Subject::Batch) { "Bash" } else { "secret" }).into()
    }

    /// A case that the new script passes.
    pub fn first_case(&self, script_name: &str) -> TestCase {
        let event = self.event;
        let (tool, matched) =
            if event.has_tool() { (self.matched.clone(), None) } else { (None, self.matched.clone()) };
        // With an empty name the folder is there already, so the test makes no worktree.
        let payload = event.needs_path.then(|| Map::from_iter([("name".to_owned(), "".into())]));
        TestCase {
            name: format!("{script_name} lets an ordinary {} through", event.name),
            event: event.name.into(),
            tool,
            matched,
            payload,
            expect: Some(Decision::None),
            ..TestCase::default()
        }
    }
}

fn matching_value(event: &'static Event, text: &str) -> Option<String> {
    let matcher = Matcher::new(text, event);
    let fires = |value: &String| matcher.matches(event, value) == Some(true);
    if matches!(matcher, Matcher::Everything) {
        return None;
    }
    // Most patterns are a list of names, in which `.*` stands for the rest of a name.
    let spelt_out =
        text.split(['|', ',']).map(|name| name.trim().replace(".*", "example").replace(['^', '$', '(', ')', '\\'], ""));
    spelt_out.chain(event.matcher_values().iter().map(|value| (*value).to_owned())).find(fires)
}

fn camel_case(snake: &str) -> String {
    let mut words = snake.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}
