//! Adds one recipe, or changes the hooks and scripts that it has made before.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::plan::{Action, Plan, Target, Trigger};
use super::script::{Found, LIBRARY, Script};
use super::{Options, Recipe};
use crate::arena::Arena;
use crate::edit::paths::shell_word;
use crate::edit::{self, Access, Change, NewHook, editable_scope};
use crate::settings::{Config, Hook, Scope};
use crate::shell;
use crate::text::{Disk, Files, Presence};

pub(super) fn install(
    config: &Config,
    recipe: &Recipe,
    target: &Target,
    options: &Options,
    fields: &[(String, Value)],
) -> Result<Change> {
    let found = recipe.script.map(|script| script.found_in(&target.folder())).transpose()?;
    let edited_script = if let Some(Found::Other(text)) = found { Some(text) } else { None };
    let installation = Installation { config, recipe, target, options, fields, edited_script };
    let mut present = recipe.hooks(config);
    present.retain(|hook| editable_scope(config, hook) == Some(target.scope));
    // A dispatcher for another event is another hook.
    present.retain(|hook| options.event.is_none_or(|event| hook.event_name == event.name));
    // Of hooks that become one, the first stays.
    present.sort_by_key(|hook| hook.handler.is_switched_off());
    if present.is_empty() { installation.add() } else { installation.update(&present) }
}

struct Installation<'a> {
    config: &'a Config,
    recipe: &'a Recipe,
    target: &'a Target<'a>,
    options: &'a Options,
    fields: &'a [(String, Value)],
    /// The text at the place of the recipe's script, if no release wrote it.
    edited_script: Option<String>,
}

#[derive(Default)]
struct Rewrite<'a> {
    old: Vec<&'a Hook>,
    new: Vec<NewHook>,
    /// One for each hook whose options could be read.
    plans: Vec<Plan>,
}

impl Installation<'_> {
    fn add(&self) -> Result<Change> {
        let plan = self.plan(self.options)?;
        if let (Action::Script(_), Some(text), Some(script)) = (&plan.action, &self.edited_script, self.recipe.script) {
            // The team's adapted script may also serve a local hook, or a dispatcher for one more event.
            let is_in_use = self.recipe.hooks(self.config).iter().any(|hook| self.shares_folder(hook));
            let name = self.display(script);
            ensure!(
                is_in_use && script.has_usage_of(text),
                "{name} exists and is not this recipe's script; rename or remove it first"
            );
        }
        let hooks = plan.triggers.iter().map(|trigger| self.new_hook(&plan, trigger)).collect::<Result<Vec<_>>>()?;
        let mut change = edit::add(self.config, self.target.scope, &hooks)?;
        self.put_files(&mut change, &plan)?;
        change.notes.extend(plan.notes);
        Ok(change)
    }

    fn update(&self, present: &[&Hook]) -> Result<Change> {
        let Rewrite { old, new, plans } = self.rewrite(present)?;
        let mut change = edit::replace(self.config, self.target.scope, &old, &new)?;
        let changes_hooks = !change.files.is_empty();
        if plans.is_empty() {
            self.put_scripts(&mut change)?;
        }
        for plan in plans {
            self.put_files(&mut change, &plan)?;
            if changes_hooks {
                plan.notes.into_iter().for_each(|note| change.note(note));
            }
        }
        let name = self.recipe.name;
        if changes_hooks {
            change.summary = format!("updated {name} in {}", self.target.environment.display(&present[0].file.path));
        } else if !change.files.is_empty() {
            let is_upgrade = change.files.iter().any(|file| file.before.is_some() && !file.is_idle());
            change.summary = format!("{} the files of {name}", if is_upgrade { "upgraded" } else { "restored" });
        }
        if present.iter().all(|hook| hook.handler.is_switched_off()) {
            change.note(format!("it is disabled; `hookctl enable {name}` switches it on"));
        }
        Ok(change)
    }

    /// Each hook gets the given options on top of its own. Hooks that then do the same become one.
    fn rewrite<'a>(&self, present: &[&'a Hook]) -> Result<Rewrite<'a>> {
        let has_new_options = self.options.reset || !self.options.given().is_empty() || !self.fields.is_empty();
        let mut rewrite = Rewrite::default();
        // A script that has been adapted may depend on the hook as it is.
        if self.edited_script.is_some() && !has_new_options {
            return Ok(rewrite);
        }
        for &hook in present {
            let Some(stored) = self.stored_options(hook) else {
                let (id, name) = (&hook.id, self.recipe.name);
                ensure!(!has_new_options, "{id} runs {name} in a way of its own; change it with `hookctl set {id}`");
                continue;
            };
            let before = self.plan(&stored)?;
            let plan = self.plan(&self.options.over(stored))?;
            self.check_script_takes(&before, &plan)?;
            if let Some(trigger) = plan.trigger_on(&hook.event_name) {
                let updated = self.updated_hook(hook, &before, &plan, trigger)?;
                rewrite.old.push(hook);
                if !rewrite.new.iter().any(|other| is_twin(other, &updated)) {
                    rewrite.new.push(updated);
                }
            }
            rewrite.plans.push(plan);
        }
        if let Some(plan) = rewrite.plans.first() {
            for trigger in &plan.triggers {
                if present.iter().all(|hook| hook.event_name != trigger.event) {
                    rewrite.new.push(self.new_hook(plan, trigger)?);
                }
            }
        }
        Ok(rewrite)
    }

    fn plan(&self, options: &Options) -> Result<Plan> {
        (self.recipe.plan)(options, self.target)
    }

    fn display(&self, script: &Script) -> String {
        self.target.environment.display(&self.target.folder().join(script.file_name))
    }

    fn shares_folder(&self, hook: &Hook) -> bool {
        let environment = self.target.environment;
        editable_scope(self.config, hook)
            .is_some_and(|scope| Target { scope, environment }.folder() == self.target.folder())
    }

    /// `None` if the hook does more than a recipe's does, or passes something that is only known when it runs.
    fn stored_options(&self, hook: &Hook) -> Option<Options> {
        let command = hook.handler.command()?.as_str()?;
        if let Some(options) = (self.recipe.read_line)(command) {
            return Some(options);
        }
        let script = self.recipe.script?;
        if let Some(arguments) = hook.handler.args() {
            return is_released_exec_form(command, arguments.len())
                .then(|| (self.recipe.read_arguments)(&[]))
                .flatten();
        }
        let arguments = self.script_words(script).iter().find_map(|word| command.strip_prefix(word))?;
        (self.recipe.read_arguments)(&literal_words(arguments)?)
    }

    fn check_script_takes(&self, before: &Plan, plan: &Plan) -> Result<()> {
        match self.recipe.script.zip(self.edited_script.as_ref()) {
            Some((script, text)) if before.action != plan.action && !script.has_usage_of(text) => bail!(
                "{} has been edited and may not know these options; rename or remove it to get the current script",
                self.display(script)
            ),
            _ => Ok(()),
        }
    }

    fn script_word(&self, script: &Script) -> String {
        shell_word(self.target.scope, self.target.environment, &self.target.folder().join(script.file_name))
    }

    /// Also the ways in which a hook that was moved here names the unedited script that it has left behind.
    fn script_words(&self, script: &Script) -> Vec<String> {
        let environment = self.target.environment;
        let mut words = vec![self.script_word(script)];
        for scope in Scope::available(environment) {
            let folder = Target { scope, environment }.folder();
            if matches!(script.found_in(&folder), Ok(Found::Current | Found::Outdated)) {
                let path = folder.join(script.file_name);
                words.extend([scope, self.target.scope].map(|spelt_for| shell_word(spelt_for, environment, &path)));
            }
        }
        words
    }

    /// In shell form, the only one that starts a script on Windows too.
    fn command(&self, plan: &Plan) -> Result<String> {
        match &plan.action {
            Action::Line(line) => Ok((*line).to_owned()),
            Action::Script(arguments) => {
                let mut words = vec![self.script_word(self.recipe.script.context("the recipe has no script")?)];
                words.extend(arguments.iter().map(|argument| shell::quote(argument).into_owned()));
                Ok(words.join(" "))
            }
        }
    }

    fn new_hook(&self, plan: &Plan, trigger: &Trigger) -> Result<NewHook> {
        let mut handler = json!({"type": "command", "command": self.command(plan)?});
        if let Some(seconds) = plan.timeout_seconds {
            handler["timeout"] = seconds.into();
        }
        self.with_given_fields(trigger.event, trigger.matcher.clone(), handler)
    }

    /// What the user has set on the hook stays: its other fields, and a matcher that is not the recipe's.
    fn updated_hook(&self, hook: &Hook, before: &Plan, plan: &Plan, trigger: &Trigger) -> Result<NewHook> {
        let mut handler = hook.handler.node.to_value().as_object().cloned().context("a handler must be an object")?;
        handler.insert("command".into(), self.command(plan)?.into());
        let was_exec_form = handler.shift_remove("args").is_some();
        // Switching it off again is left to `edit::replace`.
        match hook.handler.own_condition() {
            "" => handler.shift_remove("if"),
            RELEASED_CONDITION if was_exec_form => handler.shift_remove("if"),
            condition => handler.insert("if".into(), condition.into()),
        };
        let present = hook.matcher_text();
        let default = before.trigger_on(trigger.event).and_then(|trigger| trigger.matcher.as_deref());
        let is_default =
            was_exec_form || present == default.unwrap_or_default() || plan.former_matchers.contains(&present);
        let matcher = if is_default || self.options.reset { trigger.matcher.clone() } else { Some(present.to_owned()) };
        self.with_given_fields(trigger.event, matcher, handler.into())
    }

    fn with_given_fields(&self, event: &str, matcher: Option<String>, mut handler: Value) -> Result<NewHook> {
        for (name, value) in self.fields {
            handler[name] = value.clone();
        }
        NewHook::new(event, self.options.matcher.clone().or(matcher), &handler)
    }

    fn put_files(&self, change: &mut Change, plan: &Plan) -> Result<()> {
        if let Some(folder) = plan.folder.as_ref().filter(|folder| !folder.exists()) {
            change.put(&folder.join(".gitkeep"), Some("".into()), Access::Usual)?;
        }
        match plan.action {
            Action::Script(_) => self.put_scripts(change),
            Action::Line(_) => Ok(()),
        }
    }

    fn put_scripts(&self, change: &mut Change) -> Result<()> {
        let Some(main) = self.recipe.script else { return Ok(()) };
        for script in main.with_library() {
            let is_main = script.file_name == main.file_name;
            let path = self.target.folder().join(script.file_name);
            let access = if is_main { Access::Executable } else { Access::Usual };
            let cannot_run = is_main && matches!(Disk.presence(&path), Presence::File { is_executable: false, .. });
            match script.found_in(&self.target.folder())? {
                Found::Other(text) => {
                    change.note(format!("{} has been edited, so it stays as it is", self.display(script)));
                    if !text.contains(LIBRARY.file_name) {
                        break;
                    }
                }
                Found::Current if !cannot_run => {}
                _ => change.put(&path, Some(script.text().as_str().into()), access)?,
            }
        }
        Ok(())
    }
}

/// The first release wrote block-rm in exec form, as `bash SCRIPT` on Windows, and with this `if`.
const RELEASED_CONDITION: &str = "Bash(rm *)";

fn is_released_exec_form(program: &str, argument_count: usize) -> bool {
    argument_count == usize::from(program == "bash")
}

/// Two hooks that were told apart only by an option which they now share.
fn is_twin(one: &NewHook, other: &NewHook) -> bool {
    one.event == other.event
        && one.matcher == other.matcher
        && one.handler.duplicate_key() == other.handler.duplicate_key()
}

/// The words of a text that holds nothing but arguments whose values are plain to see.
fn literal_words(arguments: &str) -> Option<Vec<String>> {
    let (line, arena) = (format!("script{arguments}"), Arena::default());
    let parsed = shell::parse(&line, &arena);
    let simple = *parsed.simple_commands().first()?;
    let words: Vec<String> = simple.words.iter().map(shell::Word::literal).collect::<Option<_>>()?;
    let is_all = parsed.error.is_none() && simple.words.last()?.span.end == line.trim_end().len();
    (is_all && words[0] == "script").then(|| words[1..].to_vec())
}
