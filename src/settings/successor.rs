//! Which of today's hooks carries on for each hook of an earlier state. It judges by their text alone.

use std::collections::{BTreeSet, VecDeque};
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::Hook;
use crate::claude::Handler;
use crate::json::Node;

/// Comparing each old hook with each new one is quadratic. Past this many on a side, only equal keys make a pair.
const MAX_COMPARED: usize = 300;

/// What two hooks have in common, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Link {
    /// The file, the event, the matcher and every field.
    Unchanged,
    /// The event, and exactly what they run.
    SameAction,
    /// The event, and the script's name or most words: a path was made absolute, or a launcher put in front.
    Alike,
    /// What they run, but not the event.
    OtherEvent,
    /// Only the file, the event and something that both matchers match.
    SamePlace,
}

#[derive(Clone, Copy, Debug)]
pub struct Pair<'a> {
    pub old: &'a Hook,
    pub new: &'a Hook,
    pub link: Link,
}

/// Each hook is in exactly one of the three lists.
#[derive(Debug)]
pub struct Succession<'a> {
    pub pairs: Vec<Pair<'a>>,
    pub gone: Vec<&'a Hook>,
    pub added: Vec<&'a Hook>,
}

/// Pairs the hooks one to one, the closest first.
pub fn pair<'a>(old: &[&'a Hook], new: &[&'a Hook]) -> Succession<'a> {
    let mut all = Succession { pairs: Vec::new(), gone: old.to_vec(), added: new.to_vec() };
    all.pair_equal(Link::Unchanged, |hook| (&hook.file.path, hook.content()));
    all.pair_equal(Link::SameAction, |hook| (&hook.event_name, hook.matcher_text(), hook.handler.action()));
    all.pair_equal(Link::SameAction, |hook| (&hook.event_name, hook.handler.action()));
    all.pair_equal(Link::Alike, |hook| (&hook.event_name, hook.matcher_text(), Words::of(&hook.handler).all));
    all.pair_alike();
    all.pair_equal(Link::OtherEvent, |hook| hook.handler.action());
    all.pair_equal(Link::SamePlace, |hook| (&hook.file.path, &hook.event_name, hook.matcher_text()));
    all.pair_overlapping();
    all
}

/// Two hooks that could be paired, by their indexes in `gone` and `added`.
struct Candidate {
    old: usize,
    new: usize,
}

impl<'a> Succession<'a> {
    fn pair_equal<Key: Hash + Eq>(&mut self, link: Link, key: impl Fn(&'a Hook) -> Key) {
        if self.gone.is_empty() {
            return;
        }
        let mut waiting: FxHashMap<Key, VecDeque<usize>> = FxHashMap::default();
        for (new, hook) in self.added.iter().enumerate() {
            waiting.entry(key(hook)).or_default().push_back(new);
        }
        let mut candidates = Vec::new();
        for (old, hook) in self.gone.iter().enumerate() {
            if let Some(new) = waiting.get_mut(&key(hook)).and_then(VecDeque::pop_front) {
                candidates.push(Candidate { old, new });
            }
        }
        self.take(link, candidates);
    }

    fn pair_alike(&mut self) {
        let mut candidates = self.on_same_event();
        if candidates.is_empty() {
            return;
        }
        let words = |hooks: &[&Hook]| hooks.iter().map(|hook| Words::of(&hook.handler)).collect::<Vec<_>>();
        let (old, new) = (words(&self.gone), words(&self.added));
        candidates.retain(|it| old[it.old].resemble(&new[it.new]));
        candidates.sort_by_cached_key(|it| std::cmp::Reverse(old[it.old].percent_shared(&new[it.new])));
        self.take(Link::Alike, candidates);
    }

    fn pair_overlapping(&mut self) {
        let mut candidates = self.on_same_event();
        if candidates.is_empty() {
            return;
        }
        let matchers = |hooks: &[&Hook]| hooks.iter().map(|hook| hook.compile_matcher()).collect::<Vec<_>>();
        let (old, new) = (matchers(&self.gone), matchers(&self.added));
        candidates.retain(|it| {
            let (Some((before, event)), Some((after, _))) = (&old[it.old], &new[it.new]) else { return false };
            let overlap = || {
                after.covers(before, event)
                    || before.known_matches(event).any(|value| after.matches(event, value) == Some(true))
            };
            self.gone[it.old].file.path == self.added[it.new].file.path && overlap()
        });
        self.take(Link::SamePlace, candidates);
    }

    fn on_same_event(&self) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        if self.gone.len().max(self.added.len()) > MAX_COMPARED {
            return candidates;
        }
        for (old, before) in self.gone.iter().enumerate() {
            for (new, after) in self.added.iter().enumerate() {
                if before.event_name == after.event_name {
                    candidates.push(Candidate { old, new });
                }
            }
        }
        candidates
    }

    /// Makes a pair of each candidate, in order, whose hooks are both still free.
    fn take(&mut self, link: Link, candidates: Vec<Candidate>) {
        let mut gone: Vec<Option<&Hook>> = self.gone.iter().copied().map(Some).collect();
        let mut added: Vec<Option<&Hook>> = self.added.iter().copied().map(Some).collect();
        for candidate in candidates {
            if let (Some(old), Some(new)) = (gone[candidate.old], added[candidate.new]) {
                self.pairs.push(Pair { old, new, link });
                gone[candidate.old] = None;
                added[candidate.new] = None;
            }
        }
        self.gone = gone.into_iter().flatten().collect();
        self.added = added.into_iter().flatten().collect();
    }
}

/// Words that most hooks share, and that therefore say nothing about one.
const COMMON_WORDS: &str = "claude-project-dir claude-plugin-root home env claude hook hooks script scripts bin usr \
    dev null bash zsh python python3 node npx bun deno tsx run pwsh powershell exec echo exit true mjs cjs ps1 \
    command tool-input file-path http https com localhost";

const SCRIPT_EXTENSIONS: &[&str] = &["sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "mts", "ps1", "rb", "pl"];

/// The words that tell a handler from others, in lower case and with `-` for `_`.
pub struct Words {
    all: BTreeSet<String>,
    /// The last script that it names, without folder and extension. A launcher would come before it.
    script: Option<String>,
}

impl Words {
    pub fn of(handler: &Handler) -> Self {
        let fields = ["url", "server", "tool", "prompt"].into_iter().filter_map(|field| handler.get(field));
        let strings = handler.command().into_iter().chain(handler.args().unwrap_or_default()).chain(fields);
        Self::of_text(&strings.filter_map(Node::as_str).collect::<Vec<_>>().join(" "))
    }

    pub fn of_text(text: &str) -> Self {
        let text = text.to_lowercase().replace('_', "-");
        let mut words = Self { all: BTreeSet::new(), script: None };
        for name in text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '.')) {
            match name.rsplit_once('.') {
                Some((stem, extension)) if !stem.is_empty() && SCRIPT_EXTENSIONS.contains(&extension) => {
                    words.all.insert(stem.to_owned());
                    words.script = Some(stem.to_owned());
                }
                _ => words.all.extend(name.split('.').filter(|word| is_telling(word)).map(str::to_owned)),
            }
        }
        words
    }

    pub fn script(&self) -> Option<&str> {
        self.script.as_deref()
    }

    /// Whether `other` names this one's script or, if there is no script, has most of its words.
    pub fn recur_in(&self, other: &Self) -> bool {
        match &self.script {
            Some(script) => other.all.contains(script),
            None => 3 * self.all.intersection(&other.all).count() > 2 * self.all.len(),
        }
    }

    fn resemble(&self, other: &Self) -> bool {
        self.recur_in(other) || other.recur_in(self) || self.percent_shared(other) >= 50
    }

    fn percent_shared(&self, other: &Self) -> usize {
        100 * self.all.intersection(&other.all).count() / self.all.union(&other.all).count().max(1)
    }
}

fn is_telling(word: &str) -> bool {
    word.len() > 2 && !COMMON_WORDS.split(' ').any(|common| common == word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_respelt_command_resembles_its_former_self() {
        let resemble = |old, new| Words::of_text(old).resemble(&Words::of_text(new));
        assert!(resemble("python3 .claude/hooks/hooks.py", "python3 \"$CLAUDE_PROJECT_DIR\"/.claude/hooks/hooks.py"));
        assert!(resemble("python3 tools/check_edit.py", "sh bin/launch.sh --quiet --cached check-edit"));
        assert!(resemble("prettier --write .", "npx --no-install prettier --write . || true"));
        assert!(!resemble("bash .claude/hooks/guard.sh", "bash .claude/hooks/log.sh"));
        assert!(!resemble("true", "echo"));
    }
}
