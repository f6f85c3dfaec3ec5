//! Which hooks and files each named set has installed. docs/sharing.md gives the format.
//!
//! Claude Code strips unknown keys from hooks, so this is kept in a file of its own beside the settings.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::claude::Event;
use crate::edit::change::read_if_there;
use crate::edit::{Access, Change, NewHook, git_exclude};
use crate::settings::{Environment, Scope};
use crate::text::{Text, with_slashes};

const FORMAT_VERSION: u32 = 1;
pub const FILE_NAME: &str = "hookctl-sets.json";

/// The sets of one scope.
pub struct Ownership {
    pub scope: Scope,
    path: PathBuf,
    /// What the paths of files start from.
    folder: PathBuf,
    pub sets: BTreeMap<String, OwnedSet>,
}

#[derive(Serialize, Deserialize)]
struct Stored<Sets> {
    version: u32,
    sets: Sets,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OwnedSet {
    pub hooks: Vec<OwnedHook>,
    /// The [`checksum`] of each file.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    /// The IDs of the other hooks that were on its events, so that none of them is taken for an edit of its own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub beside: Vec<String>,
    /// The set has been removed, and this is what had to stay.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub removed: bool,
}

/// A hook as it was installed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct OwnedHook {
    event: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    matcher: Option<String>,
    handler: Value,
}

impl OwnedHook {
    pub fn of(hook: &NewHook) -> Self {
        Self { event: hook.event.name.into(), matcher: hook.matcher.clone(), handler: hook.handler.node.to_value() }
    }

    pub fn to_hook(&self) -> Result<NewHook> {
        NewHook::from_json(Event::parse(&self.event)?, self.matcher.clone(), self.handler.to_string())
    }
}

impl Ownership {
    pub fn read(scope: Scope, environment: &Environment) -> Result<Self> {
        let name = if scope == Scope::Local { "hookctl-sets.local.json" } else { FILE_NAME };
        let path = scope.path(environment).with_file_name(name);
        let sets = read_if_there(&path)?.map(|text| parse(text.as_str())).transpose();
        let sets = sets.with_context(|| format!("cannot read {}", environment.display(&path)))?;
        Ok(Self { scope, path, folder: scope.folder(environment), sets: sets.unwrap_or_default() })
    }

    /// Of every scope that can be written to from here.
    pub fn read_all(environment: &Environment) -> Result<Vec<Self>> {
        let mut all: Vec<Self> = Scope::available(environment)
            .into_iter()
            .map(|scope| Self::read(scope, environment))
            .collect::<Result<_>>()?;
        // In the home folder the project's file is the user's.
        all.dedup_by(|later, earlier| later.path == earlier.path);
        Ok(all)
    }

    pub fn others(&self, name: &str) -> impl Iterator<Item = &OwnedSet> {
        self.sets.iter().filter(move |(other, _)| *other != name).map(|(_, set)| set)
    }

    pub fn path_of(&self, file: &str) -> PathBuf {
        self.folder.iter().chain(Path::new(file)).collect()
    }

    /// The inverse of [`Self::path_of`].
    pub fn name_of(&self, path: &Path) -> String {
        with_slashes(path.strip_prefix(&self.folder).unwrap_or(path))
    }

    /// Adds to `change` that the set `name` is now this, or is gone. The file goes with its last set.
    pub fn record(&self, change: &mut Change, name: &str, set: Option<OwnedSet>) -> Result<()> {
        let mut sets = self.sets.clone();
        match set {
            Some(set) => sets.insert(name.to_owned(), set),
            None => sets.remove(name),
        };
        if sets == self.sets {
            return Ok(());
        }
        if self.scope == Scope::Local && self.sets.is_empty() {
            git_exclude::keep_out_of_git(change, &self.path)?;
        }
        let json = serde_json::to_string_pretty(&Stored { version: FORMAT_VERSION, sets: &sets })? + "\n";
        let access = if self.scope.source().is_shared() { Access::Usual } else { Access::Private };
        change.put(&self.path, (!sets.is_empty()).then(|| json.into()), access)
    }
}

fn parse(json: &str) -> Result<BTreeMap<String, OwnedSet>> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let Versioned { version } = serde_json::from_str(json)?;
    ensure!(version == FORMAT_VERSION, "it has format version {version}, which needs a newer hookctl");
    let Stored::<BTreeMap<String, OwnedSet>> { sets, .. } = serde_json::from_str(json)?;
    // The file comes with a clone, and must not steer a deletion elsewhere.
    for file in sets.values().flat_map(|set| set.files.keys()) {
        let is_plain = Path::new(file).components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(is_plain && file.starts_with("hooks/"), "it names `{file}`, which is not in the hooks folder");
    }
    Ok(sets)
}

/// SHA-256 with CRLF read as LF, because git may convert a file on checkout.
pub fn checksum(text: &Text) -> String {
    let mut hasher = Sha256::new();
    for line in text.bytes().split_inclusive(|byte| *byte == b'\n') {
        match line.strip_suffix(b"\r\n") {
            Some(content) => hasher.update([content, b"\n"].concat()),
            None => hasher.update(line),
        }
    }
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}
