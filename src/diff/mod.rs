//! What has changed in a repository's hooks since a commit, in a reviewer's words.

mod compare;
mod scripts;

use std::collections::VecDeque;
use std::hash::Hash;

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::settings::git::Repository;
use crate::settings::{Config, Environment, Hook, Request, Scope, Selection, Source};
use crate::text::Overlay;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Changed,
    Enabled,
    Added,
    Weakened,
    Disabled,
    Removed,
}

impl Kind {
    pub fn name(self) -> &'static str {
        ["changed", "enabled", "added", "weakened", "disabled", "removed"][self as usize]
    }
}

pub struct Difference {
    pub kind: Kind,
    /// As it is now; if it was removed, as it was.
    pub hook: Hook,
    pub details: Vec<String>,
}

/// The gravest first. Without `base`, the comparison is with HEAD.
pub fn differences(environment: &Environment, base: Option<&str>) -> Result<Vec<Difference>> {
    let repository = Repository::containing(&environment.project).context("the project is not in a git repository")?;
    let revision = base.map(|base| repository.base(base)).transpose()?.or_else(|| repository.head());
    let mut request = Request::repository();
    // Personal settings are no part of what is reviewed, unless they have been committed.
    let local = Scope::Local.path(environment);
    let is_local_shared = local.exists() && repository.is_tracked(&local)
        || revision.as_ref().is_some_and(|revision| revision.has(&local));
    request.sources.retain(|source| is_local_shared || *source != Source::Local);
    let now = Config::load(&Overlay::default(), environment, &request)?;
    let then = revision.as_ref().map(|revision| Config::load(revision, environment, &request)).transpose()?;
    let mut old: Vec<&Hook> = then.iter().flat_map(|config| &config.hooks).collect();
    let mut new: Vec<&Hook> = now.select(&Selection::default());
    let mut pairs = pair(&mut old, &mut new, |hook| (hook.file.path.as_os_str(), hook.content()));
    pairs.extend(pair(&mut old, &mut new, |hook| (&hook.event_name, hook.matcher_text(), hook.handler.action())));
    pairs.extend(pair(&mut old, &mut new, |hook| (&hook.event_name, hook.handler.action())));
    pairs.extend(pair(&mut old, &mut new, |hook| (&hook.event_name, compare::subject(hook, environment))));
    let kept: Vec<&Hook> = pairs.iter().map(|pair| pair.1).collect();
    let scripts = revision.iter().flat_map(|revision| scripts::changes(&kept, environment, revision));
    let compare = |((old, new), scripts)| compare::compare(old, new, scripts, environment);
    let mut all: Vec<Difference> = pairs.into_iter().zip(scripts).filter_map(compare).collect();
    all.extend(old.into_iter().map(|hook| Difference { kind: Kind::Removed, hook: hook.clone(), details: Vec::new() }));
    all.extend(new.into_iter().map(|hook| {
        let details = hook.state.why().map(str::to_owned).into_iter().collect();
        Difference { kind: Kind::Added, hook: hook.clone(), details }
    }));
    all.sort_by_key(|difference| std::cmp::Reverse(difference.kind));
    Ok(all)
}

/// Takes the hooks with equal keys out of both lists, two by two.
fn pair<'a, Key: Hash + Eq>(
    old: &mut Vec<&'a Hook>,
    new: &mut Vec<&'a Hook>,
    key: impl Fn(&'a Hook) -> Key,
) -> Vec<(&'a Hook, &'a Hook)> {
    if old.is_empty() || new.is_empty() {
        return Vec::new();
    }
    let mut waiting: FxHashMap<Key, VecDeque<&Hook>> = FxHashMap::default();
    old.iter().for_each(|hook| waiting.entry(key(hook)).or_default().push_back(hook));
    let mut pairs = Vec::new();
    new.retain(|hook| {
        waiting.get_mut(&key(hook)).and_then(VecDeque::pop_front).map(|earlier| pairs.push((earlier, *hook))).is_none()
    });
    *old = waiting.into_values().flatten().collect();
    old.sort_by_key(|hook| (&hook.file.path, hook.index));
    pairs
}
