//! What a form can be for: the fields of each purpose, and what it asks of `edit` or `run`.

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde_json::Value;

use super::form::{Field, Form};
use crate::claude::condition::Rule;
use crate::claude::handler::HandlerKind;
use crate::claude::{Event, tool};
use crate::edit::recipes::{self, Formatter, Options, Recipe};
use crate::edit::{self, Change, NewHook};
use crate::lint;
use crate::run::{Payload, Sample};
use crate::settings::{Config, Environment, Hook, Scope};

pub enum Purpose {
    Add,
    Recipe(&'static Recipe),
    /// These two hold a hook's ID.
    Edit(String),
    Run(String, &'static Event),
}

const MATCHER_HINT: &str = "Empty matches everything. Join names with |; → completes one of these:";
/// Empty leaves a setting as it is.
const SWITCH: [&str; 3] = ["", "true", "false"];
/// Offered first, because nearly every hook is about one of them.
const COMMON_TOOLS: &[&str] = &["Bash", "Edit", "Write", "Read", "Glob", "Grep", "WebFetch", "WebSearch", "Agent"];

/// The fields of a handler that the forms have. Each is shown only for the kinds that know it.
fn handler_fields(initial: impl Fn(&str) -> String) -> Vec<Field> {
    let text = |name, hint| Field::text(name, &initial(name), hint);
    let choice = |name, offers: [&'static str; 3], hint| Field::choice(name, &initial(name), offers, hint);
    vec![
        text("command", "A shell command. The event comes as JSON on stdin"),
        text("args", "For exec form, a JSON array of arguments; empty runs the command in a shell"),
        text("url", "The event is posted here"),
        text("server", "A connected MCP server"),
        text("tool", "One of its tools"),
        text("prompt", "What the model is asked; $ARGUMENTS stands for the event"),
        text("if", "One permission rule, such as Bash(git push *) or Edit(*.ts)"),
        text("timeout", "In seconds; empty is the default"),
        choice("async", SWITCH, "An async hook is not waited for, and cannot block"),
        choice("onFailure", ["", "block", "continue"], "Whether a crash or timeout of the hook blocks the action"),
    ]
}

fn scope_field(initial: Scope, environment: &Environment) -> Field {
    Field::choice(
        "scope",
        initial.source().name(),
        Scope::available(environment).into_iter().map(|scope| scope.source().name()),
        "user: all your projects. project: shared with the team. local: only you, here",
    )
}

fn event_field(initial: &Event) -> Field {
    Field::choice("event", initial.name, Event::names(), "Type the start of a name to jump to it:")
}

fn offers_of(event: &Event) -> Vec<&'static str> {
    let mut offers = event.matcher_values().to_vec();
    offers.sort_by_key(|offer| COMMON_TOOLS.iter().position(|common| common == offer).unwrap_or(usize::MAX));
    offers
}

impl Form {
    pub fn add(event: &Event, environment: &Environment) -> Self {
        let mut fields = vec![
            event_field(event),
            Field::text("matcher", "", MATCHER_HINT),
            Field::choice("type", "command", HandlerKind::NAMES, "What kind of handler it is"),
        ];
        fields.extend(handler_fields(|_| String::new()).into_iter().filter(|field| field.name != "args"));
        fields.push(scope_field(Scope::Project, environment));
        Self::new("Add a hook", Purpose::Add, fields)
    }

    pub fn recipe(recipe: &'static Recipe, event: &Event, environment: &Environment) -> Self {
        let options = recipe.options.iter().filter_map(|&option| match option {
            "platform" => Some(Field::choice(
                option,
                "",
                ["", "macos", "linux", "windows"],
                "The system to write it for. Empty is this one, or in a shared file all",
            )),
            "formatter" => Some(Field::choice(
                option,
                "",
                [""].into_iter().chain(Formatter::PROGRAMS),
                "It is run only on the files that it handles. Empty is the project's biome, else prettier",
            )),
            "pattern" => Some(Field::text(option, "", "Your own patterns, separated by spaces; may be empty")),
            "allow" => Some(Field::text(option, "", "Commands or paths to let through, separated by commas")),
            "ask" => Some(Field::choice(option, "", SWITCH, "Whether to ask you instead of refusing")),
            "secrets" => Some(Field::choice(option, "", SWITCH, "Whether to refuse to read secrets too")),
            "command" if recipe.options.contains(&"formatter") => {
                Some(Field::text(option, "", "Any other formatter; the file is added as its last argument"))
            }
            "command" => Some(Field::text(option, "", "Such as: npm test")),
            "event" => Some(event_field(event)),
            _ => None,
        });
        Self::new(
            format!("Add {}", recipe.name),
            Purpose::Recipe(recipe),
            options.chain([scope_field(recipe.scope, environment)]).collect(),
        )
    }

    pub fn edit(hook: &Hook) -> Self {
        let initial = |name: &str| match (name, hook.handler.get(name)) {
            ("if", _) => hook.handler.own_condition().to_owned(),
            (_, node) => node
                .map_or(String::new(), |node| node.as_str().map_or_else(|| node.to_value().to_string(), str::to_owned)),
        };
        let mut matcher = Field::text("matcher", hook.matcher_text(), MATCHER_HINT);
        matcher.offers = hook.event.map(offers_of).unwrap_or_default();
        let kind = hook.handler.kind().unwrap_or(HandlerKind::Command);
        let mut fields: Vec<Field> = [matcher].into_iter().chain(handler_fields(initial)).collect();
        fields.retain(|field| !field.initial.is_empty() || applies(field.name, kind, hook.event));
        Self::new(format!("Edit {} ({})", hook.id, hook.event_name), Purpose::Edit(hook.id.clone()), fields)
    }

    /// It starts from an event on which the hook fires, as far as one can be made up.
    pub fn run(hook: &Hook, event: &'static Event) -> Self {
        let offers = offers_of(event);
        let matcher = crate::claude::Matcher::new(hook.matcher_text(), event);
        let condition = hook.handler.condition().map(Rule::parse);
        let fitting = offers.iter().copied().find(|offer| matcher.matches(event, offer) == Some(true));
        let value = condition
            .as_ref()
            .map(|rule| rule.tool)
            .or(fitting)
            .or(hook.matcher_text().split('|').next())
            .unwrap_or_default();
        let example = |filler: &str, usual: &str| {
            condition
                .as_ref()
                .and_then(|rule| rule.pattern.as_ref())
                .map_or(usual.into(), |pattern| pattern.replace(":*", "").replace("**", "*").replace('*', filler))
        };
        let mut fields = Vec::new();
        fields.extend(event.matched.as_ref().map(|matched| Field {
            offers,
            ..Field::text(matched.field, value, "The value that the matcher is tried on")
        }));
        if event.has_tool() {
            fields.push(Field::text(
                "command",
                example("", "echo hello").trim(),
                "The tool call itself is never carried out",
            ));
            fields.push(Field::text(
                "file",
                &example("example", "example.txt"),
                "From the project's folder; the file is not touched",
            ));
        }
        fields.extend(
            event.has_input("prompt").then(|| Field::text("prompt", "Fix the failing test", "What the user has typed")),
        );
        fields.push(Field::text("more", "", r#"Any other fields as JSON, such as {"stop_hook_active": true}"#));
        let title = format!("Run {} on a sample {}", hook.id, event.name);
        let mut form = Self::new(title, Purpose::Run(hook.id.clone(), event), fields);
        // The tool already fits the hook. What is left to try is the command or the file.
        let is_subject = |field: &Field| !field.is_hidden && matches!(field.name, "command" | "file");
        form.focus = form.fields.iter().position(is_subject).unwrap_or(form.focus);
        form
    }

    /// Shows the fields, and offers the values, that go with what has been chosen.
    pub(super) fn adapt(&mut self) {
        let event = self.value("event").and_then(Event::named);
        let kind = self.value("type").and_then(HandlerKind::named).unwrap_or(HandlerKind::Command);
        let subject = self.value("tool_name").and_then(tool::subject_field).unwrap_or_default();
        for field in &mut self.fields {
            field.is_hidden = match (&self.purpose, field.name) {
                (Purpose::Add, name) => !applies(name, kind, event),
                (Purpose::Run(..), "command") => subject != "command",
                (Purpose::Run(..), "file") => !subject.ends_with("_path"),
                _ => false,
            };
            if let Some(event) = event.filter(|_| field.name == "matcher") {
                field.offers = offers_of(event);
            }
        }
    }

    fn choice<T: ValueEnum>(&self, name: &str) -> Option<T> {
        T::from_str(self.value(name)?, false).ok()
    }

    fn recipe_options(&self) -> Options {
        let list = |name, separator| {
            let items = self.value(name).unwrap_or_default().split(separator).map(str::trim);
            items.filter(|item| !item.is_empty()).map(str::to_owned).collect()
        };
        let switch = |name| self.value(name).map(|value| value == "true");
        Options {
            platform: self.choice("platform"),
            event: self.value("event").and_then(Event::named),
            formatters: self.choice("formatter").into_iter().collect(),
            command: self.value("command").map(str::to_owned),
            patterns: list("pattern", ' '),
            allowed: list("allow", ','),
            ask: switch("ask"),
            secrets: switch("secrets"),
            ..Options::default()
        }
    }

    pub fn plan(&self, config: &Config) -> Result<Change> {
        let scope = self.choice("scope").unwrap_or(Scope::Project);
        let owned = |name| self.value(name).map(str::to_owned);
        let entry = |field: &Field| {
            (field.name.to_owned(), self.value(field.name).map(|text| edit::field_value(field.name, text)))
        };
        let mut change = match &self.purpose {
            Purpose::Add => {
                let own = self.shown().filter(|field| !matches!(field.name, "event" | "matcher" | "scope")).map(entry);
                let fields: Vec<(String, Value)> = own.filter_map(|(name, value)| Some((name, value?))).collect();
                if let Some(empty) = self
                    .shown()
                    .find(|field| HandlerKind::requiring(field.name).is_some() && self.value(field.name).is_none())
                {
                    anyhow::bail!("fill in the {}", empty.name);
                }
                edit::add(
                    config,
                    scope,
                    &[NewHook::new(
                        self.value("event").unwrap_or_default(),
                        owned("matcher"),
                        &edit::new_handler(&fields)?,
                    )?],
                )
            }
            Purpose::Recipe(recipe) => recipes::add(config, &[recipe], Some(scope), &self.recipe_options(), &[]),
            Purpose::Edit(id) => {
                let changes: Vec<_> =
                    self.shown().filter(|field| field.input.text() != field.initial).map(entry).collect();
                let hook = config.find(id).ok().context("the hook has been changed by another program; press Esc")?;
                if changes.is_empty() {
                    Ok(Change::nothing("nothing changed"))
                } else {
                    edit::set(config, hook, &changes)
                }
            }
            Purpose::Run(..) => self.payload(config).map(|_| Change::default()),
        }?;
        lint::annotate(config, &mut change)?;
        Ok(change)
    }

    pub fn payload(&self, config: &Config) -> Result<Payload> {
        let Purpose::Run(_, event) = self.purpose else { anyhow::bail!("this form runs nothing") };
        let owned = |name| self.value(name).map(str::to_owned);
        let fields =
            serde_json::from_str(self.value("more").unwrap_or("{}")).ok().context("`more` must be a JSON object")?;
        let matched = event.matched.as_ref().and_then(|matched| owned(matched.field));
        let (tool, matched) = if event.has_tool() { (matched, None) } else { (None, matched) };
        let sample = Sample {
            event: Some(event.name.into()),
            tool,
            command: owned("command"),
            file: owned("file"),
            prompt: owned("prompt"),
            matched,
            fields,
        };
        sample.payload(&config.environment)
    }
}

fn applies(field: &str, kind: HandlerKind, event: Option<&Event>) -> bool {
    match field {
        "event" | "type" | "scope" => true,
        "matcher" => event.is_none_or(|event| event.matched.is_some()),
        "if" => event.is_none_or(Event::has_tool),
        _ => kind.field(field).is_some(),
    }
}
