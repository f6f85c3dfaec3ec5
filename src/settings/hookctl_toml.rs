//! `.claude/hookctl.toml`: what a team asks of `lint` and `test`.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::claude::Version;
use crate::claude::outcome::Decision;
use crate::text::{Files, Span, Text};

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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct TestCase {
    pub name: String,
    pub event: String,
    pub tool: Option<String>,
    pub command: Option<String>,
    pub file: Option<String>,
    pub prompt: Option<String>,
    #[serde(rename = "match")]
    pub matched: Option<String>,
    #[serde(alias = "decision")]
    pub expect: Option<Decision>,
    pub reason_contains: Option<String>,
    pub context_contains: Option<String>,
    /// Accept a verdict that leaves out handlers which need a model or a server.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub allow_not_run: bool,
    pub payload: Option<serde_json::Map<String, serde_json::Value>>,
}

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

    pub fn line_of(&self, span: Span) -> usize {
        self.text.as_ref().map_or(1, |text| text.position(span.start).line)
    }

    pub fn error_at(&self, span: Span, message: &str) -> anyhow::Error {
        anyhow!("{}:{}: {message}", self.path.display(), self.line_of(span))
    }
}
