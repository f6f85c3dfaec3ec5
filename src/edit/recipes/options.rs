//! What can be chosen for a recipe, and how that is written as a script's arguments and read back.

use clap::ValueEnum;

use crate::claude::Event;
use crate::platform::Platform;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub platform: Option<Platform>,
    pub matcher: Option<String>,
    pub event: Option<&'static Event>,
    pub formatters: Vec<Formatter>,
    pub command: Option<String>,
    pub patterns: Vec<String>,
    pub allowed: Vec<String>,
    pub ask: Option<bool>,
    pub secrets: Option<bool>,
    /// Start from the defaults, and not from the options that the recipe has now.
    pub reset: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Formatter {
    Prettier,
    Biome,
    Ruff,
    Gofmt,
    Rustfmt,
    Swiftformat,
}

impl Formatter {
    pub const PROGRAMS: [&str; 6] = ["prettier", "biome", "ruff", "gofmt", "rustfmt", "swiftformat"];

    pub fn program(self) -> &'static str {
        Self::PROGRAMS[self as usize]
    }
}

/// What `read_options` in hook-lib.sh takes for an option and not for a pattern.
const GUARD_FLAGS: [&str; 4] = ["--ask", "--secrets", "--allow", "--"];

impl Options {
    /// The flags of those that are set.
    pub(super) fn given(&self) -> Vec<&'static str> {
        let all = [
            ("platform", self.platform.is_some()),
            ("matcher", self.matcher.is_some()),
            ("event", self.event.is_some()),
            ("formatter", !self.formatters.is_empty()),
            ("command", self.command.is_some()),
            ("pattern", !self.patterns.is_empty()),
            ("allow", !self.allowed.is_empty()),
            ("ask", self.ask.is_some()),
            ("secrets", self.secrets.is_some()),
        ];
        all.into_iter().filter(|(_, is_set)| *is_set).map(|(name, _)| name).collect()
    }

    /// Without the options whose flags are not among `names`.
    pub(super) fn only(&self, names: &[&str]) -> Self {
        fn kept<T: Clone + Default>(value: &T, is_kept: bool) -> T {
            if is_kept { value.clone() } else { T::default() }
        }
        let has = |name| names.contains(&name);
        Self {
            platform: kept(&self.platform, has("platform")),
            matcher: kept(&self.matcher, has("matcher")),
            event: kept(&self.event, has("event")),
            formatters: kept(&self.formatters, has("formatter")),
            command: kept(&self.command, has("command")),
            patterns: kept(&self.patterns, has("pattern")),
            allowed: kept(&self.allowed, has("allow")),
            ask: kept(&self.ask, has("ask")),
            secrets: kept(&self.secrets, has("secrets")),
            reset: self.reset,
        }
    }

    /// These options, and where one is not set, the one that the hook has now.
    pub(super) fn over(&self, stored: Self) -> Self {
        fn or<T: Clone>(given: &[T], stored: Vec<T>) -> Vec<T> {
            if given.is_empty() { stored } else { given.to_vec() }
        }
        // A formatter takes the place of a command and of its patterns.
        let starts_anew = self.reset || !self.formatters.is_empty();
        let stored = if starts_anew { stored.only(&["event"]) } else { stored };
        Self {
            platform: self.platform.or(stored.platform),
            matcher: self.matcher.clone(),
            event: self.event.or(stored.event),
            formatters: if self.command.is_some() {
                self.formatters.clone()
            } else {
                or(&self.formatters, stored.formatters)
            },
            command: self.command.clone().or(stored.command),
            patterns: or(&self.patterns, stored.patterns),
            allowed: or(&self.allowed, stored.allowed),
            ask: self.ask.or(stored.ask),
            secrets: self.secrets.or(stored.secrets),
            reset: self.reset,
        }
    }

    pub(super) fn guard_arguments(&self) -> Vec<String> {
        let mut arguments = Vec::new();
        if self.ask == Some(true) {
            arguments.push("--ask".into());
        }
        if self.secrets == Some(true) {
            arguments.push("--secrets".into());
        }
        for glob in &self.allowed {
            arguments.extend(["--allow".into(), glob.clone()]);
        }
        if self.patterns.first().is_some_and(|pattern| GUARD_FLAGS.contains(&pattern.as_str())) {
            arguments.push("--".into());
        }
        arguments.extend(self.patterns.iter().cloned());
        arguments
    }

    pub(super) fn from_guard_arguments(arguments: &[String]) -> Option<Self> {
        let mut options = Self::default();
        let mut rest = arguments.iter().cloned().peekable();
        while let Some(flag) = rest.next_if(|word| GUARD_FLAGS.contains(&word.as_str())) {
            match flag.as_str() {
                "--ask" => options.ask = Some(true),
                "--secrets" => options.secrets = Some(true),
                "--allow" => options.allowed.push(rest.next()?),
                _ => break,
            }
        }
        options.patterns = rest.collect();
        Some(options)
    }

    pub(super) fn format_arguments(&self) -> Vec<String> {
        match &self.command {
            Some(command) => [&["--command".into(), command.clone()], self.patterns.as_slice()].concat(),
            None => self.formatters.iter().map(|formatter| formatter.program().into()).collect(),
        }
    }

    pub(super) fn from_format_arguments(arguments: &[String]) -> Option<Self> {
        match arguments {
            [flag, command, patterns @ ..] if flag == "--command" => {
                Some(Self { command: Some(command.clone()), patterns: patterns.to_vec(), ..Self::default() })
            }
            names => {
                let formatters =
                    names.iter().map(|name| Formatter::from_str(name, false).ok()).collect::<Option<_>>()?;
                Some(Self { formatters, ..Self::default() })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guards_arguments_read_back_whatever_they_look_like() {
        let words = |words: &[&str]| words.iter().map(|word| word.to_string()).collect::<Vec<_>>();
        let options =
            Options { allowed: words(&["--", "a b"]), patterns: words(&["--ask", "--allow"]), ..Options::default() };
        let read = Options::from_guard_arguments(&options.guard_arguments()).unwrap();
        assert_eq!((read.allowed, read.patterns, read.ask), (options.allowed, options.patterns, None));
    }
}
