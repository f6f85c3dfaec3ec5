//! `.claude/hookctl.toml`: what a team asks of `lint` and `test`.

use std::collections::BTreeMap;
use std::fmt;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};
use toml::Spanned;

use crate::claude::Version;
use crate::claude::outcome::Decision;
use crate::platform::Platform;
use crate::text::{Files, Span, Splice, Text};

const FORMAT_VERSION: u32 = 1;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", default)]
pub struct HookctlToml {
    #[serde(skip)]
    pub path: PathBuf,
    /// `None` if there is no such file.
    #[serde(skip)]
    pub text: Option<Arc<Text>>,
    version: Option<Spanned<u32>>,
    pub min_claude_version: Option<Version>,
    /// The systems that the team works on. Empty if the file does not say.
    #[serde(deserialize_with = "platforms")]
    pub platforms: Vec<Platform>,
    /// A severity or "off" for each rule named.
    pub rules: BTreeMap<String, Spanned<String>>,
    pub ignore: Vec<Spanned<Ignore>>,
    pub test: Vec<Spanned<TestCase>>,
}

/// Silences the findings that fit all of the fields given.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ignore {
    pub rule: Option<String>,
    /// A gitignore-style pattern, from the project's folder.
    pub file: Option<String>,
    pub hook: Option<String>,
    pub reason: String,
}

/// A `[[test]]`: an event, and what the hooks must make of it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct TestCase {
    pub name: String,
    pub event: String,
    pub tool: Option<String>,
    #[serde(alias = "commands")]
    pub command: Option<OneOrMany>,
    #[serde(alias = "files")]
    pub file: Option<OneOrMany>,
    #[serde(alias = "prompts")]
    pub prompt: Option<OneOrMany>,
    #[serde(rename = "match")]
    pub matched: Option<String>,
    #[serde(alias = "decision")]
    pub expect: Option<Decision>,
    /// A hook must fail in this way. Any other failure fails the case.
    pub expect_failure: Option<Failure>,
    pub reason_contains: Option<String>,
    pub context_contains: Option<String>,
    pub updated_input_contains: Option<String>,
    /// The longest that Claude Code may have to wait for the hooks.
    pub max_ms: Option<u64>,
    /// Accept a verdict that leaves out handlers which need a model or a server.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub allow_not_run: bool,
    /// Fields that the rewritten input must have, with these values.
    pub updated_input: Option<Map<String, Value>>,
    pub payload: Option<Map<String, Value>>,
}

impl TestCase {
    pub fn has_expectation(&self) -> bool {
        let texts = [&self.reason_contains, &self.context_contains, &self.updated_input_contains];
        texts.into_iter().any(Option::is_some)
            || self.expect.is_some()
            || self.expect_failure.is_some()
            || self.updated_input.is_some()
            || self.max_ms.is_some()
    }
}

/// A case is played once for each text of a list.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
pub enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

/// How a hook can break, as opposed to deciding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Failure {
    CannotStart,
    Crash,
    Timeout,
}

impl Failure {
    /// As it is written in a case.
    pub fn name(self) -> &'static str {
        match self {
            Self::CannotStart => "cannot-start",
            Self::Crash => "crash",
            Self::Timeout => "timeout",
        }
    }
}

/// A mistake in the file, with its place.
#[derive(Debug)]
pub struct TomlError {
    pub path: PathBuf,
    pub text: Arc<Text>,
    pub span: Span,
    pub message: String,
}

impl fmt::Display for TomlError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}: {}", self.path.display(), self.text.position(self.span.start).line, self.message)
    }
}

impl std::error::Error for TomlError {}

impl HookctlToml {
    pub fn path_in(project: &Path) -> PathBuf {
        project.join(".claude").join("hookctl.toml")
    }

    pub fn read(files: &dyn Files, project: &Path) -> Result<Self> {
        let path = Self::path_in(project);
        match files.read(&path) {
            Ok(text) => Self::parse(text, path),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                Ok(Self { path, ..Self::default() })
            }
            Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
        }
    }

    pub fn parse(text: Text, path: PathBuf) -> Result<Self> {
        let parsed = toml::from_str::<Self>(text.as_str());
        let unparsed = Self { path, text: Some(Arc::new(text)), ..Self::default() };
        let parsed = parsed.map_err(|error| unparsed.error_at(error.span().unwrap_or_default(), error.message()))?;
        if let Some(version) = parsed.version.as_ref().filter(|version| *version.get_ref() != FORMAT_VERSION) {
            return Err(unparsed.error_at(version.span(), "this format version needs a newer hookctl"));
        }
        Ok(Self { path: unparsed.path, text: unparsed.text, ..parsed })
    }

    pub fn has_case(&self, name: &str) -> bool {
        self.test.iter().any(|case| case.get_ref().name == name)
    }

    /// The file's text with one more `[[test]]` at its end. Nothing else in it changes.
    pub fn with_case(&self, case: &TestCase) -> Result<Text> {
        #[derive(Serialize)]
        struct Addition<'a> {
            test: [&'a TestCase; 1],
        }
        let old = self.text.as_deref().cloned().unwrap_or_default();
        let gap = match old.as_str() {
            "" => "",
            text if text.ends_with('\n') => "\n",
            _ => "\n\n",
        };
        let mut addition = format!("{gap}{}", toml::to_string(&Addition { test: [case] })?);
        if old.as_str().contains("\r\n") {
            addition = addition.replace('\n', "\r\n");
        }
        let new = old.spliced(&[Splice::insert(old.as_str().len(), addition)]);
        Self::parse(new.clone(), self.path.clone()).context("a [[test]] cannot be appended to this file")?;
        Ok(new)
    }

    pub fn line_of(&self, span: Span) -> usize {
        self.text.as_ref().map_or(1, |text| text.position(span.start).line)
    }

    pub fn error_at(&self, span: Span, message: &str) -> anyhow::Error {
        let text = self.text.clone().unwrap_or_default();
        TomlError { path: self.path.clone(), text, span, message: message.to_owned() }.into()
    }
}

fn platforms<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Platform>, D::Error> {
    let platform = |name: &String| {
        let unknown =
            |_| D::Error::custom(format!("unknown platform `{name}`, expected `linux`, `macos` or `windows`"));
        Platform::from_str(name, true).map_err(unknown)
    };
    Vec::<String>::deserialize(deserializer)?.iter().map(platform).collect()
}
