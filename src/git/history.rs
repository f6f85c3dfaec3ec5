//! From the names that users give commits to the commits that are compared.

use anyhow::{Context, Result, anyhow, bail};
use gix::ObjectId;

use super::{Repository, Revision};

const DEEPEN: &str = "run `git fetch --unshallow`, or set `fetch-depth: 0` on actions/checkout";

/// The two sides of `REF`, `A..B` or `A...B`.
#[derive(Debug)]
pub struct Comparison<'a> {
    /// `None` before the first commit.
    pub old: Option<Revision<'a>>,
    /// `None` stands for the work tree.
    pub new: Option<Revision<'a>>,
}

impl Repository {
    /// HEAD, or `None` before the first commit.
    pub fn last_commit(&self) -> Result<Option<Revision<'_>>> {
        self.head_id()?.map(|id| Revision::of_commit(self, id, "HEAD")).transpose()
    }

    /// Where HEAD branched off from `name`, so that what has happened there since is not taken for a change here.
    pub fn base(&self, name: &str) -> Result<Revision<'_>> {
        if split_range(name).is_some() {
            bail!("`{name}` is a range of commits; give one branch, tag or commit");
        }
        let named = self.resolve(name)?;
        let fork = match self.head_id()? {
            Some(head) => self.fork_point(named, head).with_context(|| format!("cannot compare with `{name}`"))?,
            None => named,
        };
        Revision::of_commit(self, fork, name)
    }

    /// What `names` asks to compare. Without it, that is HEAD and the work tree.
    pub fn comparison(&self, names: Option<&str>) -> Result<Comparison<'_>> {
        let Some(names) = names else { return Ok(Comparison { old: self.last_commit()?, new: None }) };
        let Some((old_name, new_name)) = split_range(names) else {
            return Ok(Comparison { old: Some(self.base(names)?), new: None });
        };
        let (old, new) = (self.resolve(old_name)?, self.resolve(new_name)?);
        let fork = self.fork_point(old, new).with_context(|| format!("cannot compare `{names}`"))?;
        // `v2..v1` asks what going back would change. From their fork, nothing would.
        let old = if fork == new && !names.contains("...") { old } else { fork };
        Ok(Comparison {
            old: Some(Revision::of_commit(self, old, old_name)?),
            new: Some(Revision::of_commit(self, new, new_name)?),
        })
    }

    /// `gix` reads references only from files.
    pub(super) fn has_reftable(&self) -> bool {
        self.git().config_snapshot().string("extensions.refStorage").is_some_and(|format| format != b"files")
    }

    pub(super) fn head_id(&self) -> Result<Option<ObjectId>> {
        if self.has_reftable() {
            return self.resolve_with_git("HEAD");
        }
        let git = self.git();
        let head = git.head().map_err(|error| anyhow!("cannot read HEAD from git: {error}"))?;
        Ok(head.id().map(gix::Id::detach))
    }

    fn resolve(&self, name: &str) -> Result<ObjectId> {
        let resolve_here = || Some(self.git().rev_parse_single(name).ok()?.object().ok()?.peel_to_commit().ok()?.id);
        let found =
            if self.has_reftable() { self.resolve_with_git(&format!("{name}^{{commit}}"))? } else { resolve_here() };
        found.ok_or_else(|| match self.shallow_commits().is_empty() {
            true => anyhow!("git has no branch, tag or commit `{name}` here"),
            false => anyhow!("git has no `{name}` here. A shallow clone lacks other commits and branches: {DEEPEN}"),
        })
    }

    fn resolve_with_git(&self, name: &str) -> Result<Option<ObjectId>> {
        let printed = self.run_git(&["rev-parse", "--verify", "--quiet", "--end-of-options", name])?;
        Ok(printed.and_then(|hex| ObjectId::from_hex(hex.as_bytes()).ok()))
    }

    /// The commits whose parents a shallow clone lacks.
    fn shallow_commits(&self) -> Vec<ObjectId> {
        let commits = self.git().shallow_commits().ok().flatten();
        commits.map(|commits| commits.iter().copied().collect()).unwrap_or_default()
    }

    /// The merge base. Histories that have nothing in common are compared as they are, so that is `base`.
    fn fork_point(&self, base: ObjectId, tip: ObjectId) -> Result<ObjectId> {
        let fork = self.merge_base(base, tip)?;
        if let Some(fork) = fork.filter(|fork| [base, tip].contains(fork)) {
            return Ok(fork);
        }
        // Where either history is cut off after the fork that was found, a later one may lie beyond the cut.
        for cut in self.shallow_commits() {
            let is_after_fork = match fork {
                Some(fork) => self.time_of(cut) >= self.time_of(fork) && !self.is_ancestor(cut, fork)?,
                None => true,
            };
            if is_after_fork && (self.is_ancestor(cut, base)? || self.is_ancestor(cut, tip)?) {
                bail!("this shallow clone lacks the commit where the branches parted: {DEEPEN}");
            }
        }
        Ok(fork.unwrap_or(base))
    }

    fn merge_base(&self, one: ObjectId, other: ObjectId) -> Result<Option<ObjectId>> {
        let found = self.git().merge_base(one, other).map(|found| found.map(gix::Id::detach));
        found.map_err(|error| self.unreadable("the history", &error))
    }

    fn is_ancestor(&self, ancestor: ObjectId, of: ObjectId) -> Result<bool> {
        Ok(self.merge_base(ancestor, of)? == Some(ancestor))
    }

    fn time_of(&self, commit: ObjectId) -> Option<i64> {
        Some(self.git().find_commit(commit).ok()?.time().ok()?.seconds)
    }
}

/// The ends of `A..B` or `A...B`. As in git, one that is left out is HEAD.
fn split_range(names: &str) -> Option<(&str, &str)> {
    let (old, new) = names.split_once("...").or_else(|| names.split_once(".."))?;
    let or_head = |name| if str::is_empty(name) { "HEAD" } else { name };
    Some((or_head(old), or_head(new)))
}
