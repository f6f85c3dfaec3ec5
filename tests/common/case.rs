//! The recorded cases in testdata/conformance, whose README gives the format.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use super::Sandbox;

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Case {
    pub name: String,
    pub files: BTreeMap<String, Value>,
    modes: BTreeMap<String, String>,
    encodings: BTreeMap<String, String>,
    symlinks: BTreeMap<String, String>,
    git: Vec<String>,
    cwd: Option<String>,
    pub env: BTreeMap<String, String>,
    pub flags: Vec<String>,
    pub prompt: Option<String>,
    pub setup: Option<String>,
    pub call: Option<Value>,
    pub observed: Value,
}

impl Case {
    pub fn all_in(file: &str) -> Vec<Self> {
        let text =
            std::fs::read_to_string(format!("{}/testdata/conformance/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The mock server was on port 8765, which tests that run side by side cannot share.
    pub fn with_port(&self, port: u16) -> Self {
        let files = serde_json::to_string(&self.files).unwrap().replace("8765", &port.to_string());
        Self { files: serde_json::from_str(&files).unwrap(), ..self.clone() }
    }

    pub fn lay_out(&self) -> Sandbox {
        let mut sandbox = Sandbox::in_folder(self.cwd.as_deref().unwrap_or("project"));
        let at = |name: &str| sandbox.root.join(name).to_str().unwrap().to_owned();
        sandbox.write(&at("bin/mark"), sandbox.relocate("#!/bin/sh\necho \"$*\" >> /case/marks\n"));
        for (name, content) in &self.files {
            let text = sandbox.relocate(&content.as_str().map_or_else(|| format!("{content:#}\n"), str::to_owned));
            let bytes: Vec<u8> = match self.encodings.get(name).map(String::as_str) {
                Some("utf-16-le") => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                Some("utf-16-be") => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                Some("latin-1") => text.chars().map(|character| character as u8).collect(),
                _ => text.into(),
            };
            sandbox.write(&at(name), bytes);
        }
        for (name, mode) in &self.modes {
            sandbox.chmod(&at(name), u32::from_str_radix(mode, 8).unwrap());
        }
        self.symlinks.iter().for_each(|(name, target)| sandbox.symlink(&at(name), &sandbox.relocate(target)));
        self.git.iter().for_each(|name| sandbox.git(&["init", "-q", &at(name)]));
        let env: Vec<_> = self.env.iter().map(|(name, value)| (name.clone(), sandbox.relocate(value))).collect();
        sandbox.env.extend(env);
        sandbox
    }
}

impl Sandbox {
    /// Cases were recorded in `/case`.
    pub fn relocate(&self, text: &str) -> String {
        text.replace("/etc/claude-code", "/case/managed").replace("/case", &hookctl::text::with_slashes(&self.root))
    }
}

/// Runs `check` on every item and fails with all of the complaints.
#[track_caller]
pub fn in_parallel<Item: Sync>(items: &[Item], check: impl Fn(&Item) -> Result<(), String> + Sync) {
    assert!(!items.is_empty());
    let complaints: Vec<String> = items.par_iter().filter_map(|item| check(item).err()).collect();
    assert!(complaints.is_empty(), "{} of {} failed:\n{}", complaints.len(), items.len(), complaints.join("\n"));
}
