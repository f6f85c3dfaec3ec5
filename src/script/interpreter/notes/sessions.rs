//! Sessions of Claude Code that a hook starts.

use crate::script::domain::{Abstract, ObjectBuilder, Shape};
use crate::script::facts::{DelayKind, Session, SessionSettings, Taint};
use crate::script::interpreter::command_line::{Line, is_one_of};
use crate::script::interpreter::effects::pattern_of;
use crate::script::interpreter::eval::Call;
use crate::script::interpreter::machine::Machine;
use crate::script::source::Place;
use crate::text::with_slashes;

/// Stands for the Agent SDK among the library's names, in either language.
pub const AGENT_SDK: &str = "agent sdk";

pub fn is_agent_sdk(module: &str) -> bool {
    matches!(
        module,
        "claude_agent_sdk" | "claude_code_sdk" | "@anthropic-ai/claude-agent-sdk" | "@anthropic-ai/claude-code"
    )
}

impl<'a> Machine<'a, '_> {
    /// Notes a new session if the program at `path`, whose last part is `name`, starts one.
    pub fn note_if_session(&mut self, path: &str, name: &str, arguments: &[Abstract<'a>], place: Place) {
        if !matches!(name, "claude" | "claude.exe" | "claude.cmd") && !path.starts_with("@anthropic-ai/claude-code") {
            return;
        }
        let line = Line::split(arguments, |option| usize::from(matches!(option, "--settings" | "--setting-sources")));
        let has = |names: &[&str]| arguments.iter().any(|argument| is_one_of(argument, names));
        let is_word = |text: &str| text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
        let has_subcommand = arguments
            .first()
            .and_then(Abstract::as_str)
            .is_some_and(|first| is_word(&first) && !first.starts_with('-'));
        if has_subcommand || has(&["--version", "-v", "--help", "-h"]) {
            return;
        }
        let value_of = |name: &str| {
            line.options.iter().find_map(|(option, values)| match option.strip_prefix(name)? {
                "" => Some(values.first().and_then(Abstract::as_str).map(String::from)),
                rest => Some(Some(rest.strip_prefix('=')?.to_owned())),
            })
        };
        let keeps_hooks = |json: &str| json.trim_start().starts_with('{') && !json.contains("disableAllHooks");
        let settings = match (value_of("--settings"), value_of("--setting-sources")) {
            _ if has(&["--bare", "--safe-mode"]) => SessionSettings::None,
            (Some(settings), _) if !settings.as_deref().is_some_and(keeps_hooks) => SessionSettings::None,
            (_, Some(sources)) => {
                SessionSettings::Only(sources.iter().flat_map(|it| it.split(',')).map(Into::into).collect())
            }
            (_, None) => SessionSettings::All,
        };
        let has_unknown_arguments = arguments.iter().any(|argument| argument.as_str().is_none());
        let folder = self.working_folder();
        let is_elsewhere = !self.is_project_folder(&folder);
        self.record_session(settings, is_elsewhere, has_unknown_arguments, place);
    }

    /// `function` is a name in the SDK with its leading dot.
    pub(super) fn call_agent_sdk(&mut self, function: &str, call: &mut Call<'a>) -> Abstract<'a> {
        match function {
            ".ClaudeAgentOptions" | ".ClaudeCodeOptions" => {
                let mut options = ObjectBuilder::new(self.arena);
                for (key, value) in call.keywords {
                    options.is_open |= *key == "**";
                    options.set(key, value.place, *value);
                }
                return options.finish(call.place);
            }
            ".query" => self.note_sdk_session(call.option("options").copied(), call.place),
            ".ClaudeSDKClient" => {
                self.note_sdk_session(call.option("options").or(call.arguments.first()).copied(), call.place);
            }
            _ => {}
        }
        self.call_unknown(call).tainted(Taint::FOREIGN)
    }

    fn note_sdk_session(&mut self, options: Option<Abstract<'a>>, place: Place) {
        let options = match options.map(|options| options.shape) {
            None => Default::default(),
            Some(Shape::Object(options)) if !options.is_open => *options,
            Some(_) => return self.record_session(SessionSettings::None, false, true, place),
        };
        let get = |names: &[&str]| names.iter().find_map(|name| options.get(name));
        let settings = match get(&["setting_sources", "settingSources"]).map(|sources| sources.shape) {
            _ if get(&["settings", "extra_args", "extraArgs"]).is_some() => SessionSettings::None,
            None => SessionSettings::All,
            Some(Shape::List(sources)) => SessionSettings::Only(sources.iter().filter_map(pattern_of).collect()),
            Some(_) => SessionSettings::None,
        };
        let folder = get(&["cwd"]).copied().unwrap_or_else(|| self.working_folder());
        let is_elsewhere = !self.is_project_folder(&folder);
        self.record_session(settings, is_elsewhere, false, place);
    }

    fn is_project_folder(&self, folder: &Abstract<'a>) -> bool {
        let is_named =
            |(path, _): (std::borrow::Cow<str>, bool)| path == "." || with_slashes(self.roots.project) == path;
        // The event's `cwd`.
        matches!(folder.shape, Shape::Input(_)) || folder.likely_str().is_some_and(is_named)
    }

    fn record_session(
        &mut self,
        settings: SessionSettings,
        is_elsewhere: bool,
        has_unknown_arguments: bool,
        place: Place,
    ) {
        self.note_delay(DelayKind::Session, place);
        let (is_after_gap, matched) = (self.facts.is_partial(), self.matched);
        self.facts.sessions.push(Session {
            place,
            settings,
            is_elsewhere,
            has_unknown_arguments,
            is_after_gap,
            matched,
        });
    }
}
