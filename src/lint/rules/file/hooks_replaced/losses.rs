//! What has become of each earlier hook, and how likely that was an accident.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::baseline::Baseline;
use crate::json::Node;
use crate::lint::Context;
use crate::script::{self, Blocking, Facts};
use crate::settings::successor::{self, Link, Pair, Words};
use crate::settings::{Hook, HookFile};
use crate::text::Files;

/// How many hooks of one event are searched for the work of a hook that is gone.
const MAX_HEIRS: usize = 300;
/// And how much of their scripts' code.
const MAX_SEARCHED_BYTES: usize = 2 << 20;

pub struct Loss<'a> {
    pub hook: &'a Hook,
    pub fate: Fate<'a>,
    /// Whether it looks like an accident, or leaves something unguarded.
    pub is_alarming: bool,
    /// Bringing back a hook without its script would make it fail, and with Python block every call.
    pub has_its_scripts: bool,
}

#[derive(Clone, Copy)]
pub enum Fate<'a> {
    Gone,
    /// An unrelated hook stands in its place.
    Displaced,
    /// It could block, and this successor cannot.
    Disarmed(&'a Hook),
}

pub fn find<'a>(old: &'a [Hook], baseline: &Baseline, file: &HookFile, context: &'a Context) -> Vec<Loss<'a>> {
    let new: Vec<&Hook> = context.config.hooks.iter().filter(|hook| hook.file.path == file.path).collect();
    let succession = successor::pair(&old.iter().collect::<Vec<_>>(), &new);
    let changed_pairs: FxHashMap<usize, _> = succession
        .pairs
        .iter()
        .filter(|pair| pair.link > Link::SameAction)
        .map(|pair| (pair.old.index, pair))
        .collect();
    let mut changed: Vec<&Hook> = changed_pairs.values().map(|pair| pair.old).chain(succession.gone).collect();
    if changed.is_empty() {
        return Vec::new();
    }
    changed.sort_by_key(|hook| hook.index);
    baseline.drop_own_changes(&mut changed, context);
    let in_place = changed_pairs.values().filter(|pair| pair.link == Link::SamePlace).map(|pair| pair.new);
    let today = Today::new(succession.added.iter().copied().chain(in_place).collect(), context);

    let then: &dyn Files = baseline.commit.map_or(context.fs, |commit| commit);
    let mut suspects = Vec::new();
    for (hook, facts) in changed.iter().zip(script::analyse(&changed, &context.config.environment, then)) {
        let blocking = Blocking::of(hook, facts.as_deref());
        let Some(fate) = today.fate_of(hook, blocking, changed_pairs.get(&hook.index).copied()) else { continue };
        let scripts = facts.as_deref().map(own_scripts).unwrap_or_default();
        let reached = facts.as_deref().map(Facts::files).unwrap_or_default();
        let is_deleted = |path: &Path| then.is_file(path) && !context.fs.exists(path);
        suspects.push(Suspect {
            hook,
            fate,
            refused: blocking == Blocking::Refuses,
            has_its_scripts: scripts.iter().all(|path| context.fs.is_file(path))
                && !reached.iter().any(|file| is_deleted(&file.path)),
            was_script_deleted: scripts.iter().any(|path| is_deleted(path)),
        });
    }
    judge(&suspects, old, &today.newcomers, &baseline.file, file)
}

/// The scripts that the hook's own command names.
fn own_scripts(facts: &Facts) -> Vec<&Path> {
    let launches = facts.launches.iter().filter(|launch| launch.is_in_command);
    launches.filter_map(|launch| Some(launch.file.as_ref()?.path.as_path())).collect()
}

/// A hook that nothing carries on for.
struct Suspect<'a> {
    hook: &'a Hook,
    fate: Fate<'a>,
    refused: bool,
    has_its_scripts: bool,
    /// Pasting over settings deletes no script, so this was meant.
    was_script_deleted: bool,
}

/// Pasting replaces the whole file, its `hooks` or an event's array: it leaves none of the hooks that were there.
fn judge<'a>(
    suspects: &[Suspect<'a>],
    old: &[Hook],
    newcomers: &[&Hook],
    before: &HookFile,
    after: &HookFile,
) -> Vec<Loss<'a>> {
    let lost: FxHashSet<usize> = suspects.iter().map(|suspect| suspect.hook.index).collect();
    let kept = old.iter().filter(|hook| !lost.contains(&hook.index));
    let kept_events: FxHashSet<&str> = kept.map(|hook| hook.event_name.as_str()).collect();
    let new_events: FxHashSet<&str> = newcomers.iter().map(|hook| hook.event_name.as_str()).collect();
    let has_hooks_key = after.document.get("hooks").is_some();
    let is_file_overwritten = kept_events.is_empty() && (!newcomers.is_empty() || !has_hooks_key);
    let plugins = |file: &HookFile| file.document.get("enabledPlugins").map(Node::to_value);
    let may_be_in_plugin = plugins(after).is_some() && plugins(after) != plugins(before);

    let mut losses = Vec::new();
    for suspect in suspects {
        let event = suspect.hook.event_name.as_str();
        let is_overwritten = is_file_overwritten || !kept_events.contains(event) && new_events.contains(event);
        let is_alarming = match suspect.fate {
            Fate::Disarmed(_) => true,
            _ if suspect.was_script_deleted || may_be_in_plugin => false,
            Fate::Gone => is_overwritten || suspect.refused && suspect.hook.event.is_some_and(|event| event.is_guard),
            Fate::Displaced => false,
        };
        // A new script in the place of a deleted one is the same hook under another name.
        if !(matches!(suspect.fate, Fate::Displaced) && suspect.was_script_deleted) {
            let Suspect { hook, fate, has_its_scripts, .. } = *suspect;
            losses.push(Loss { hook, fate, is_alarming, has_its_scripts });
        }
    }
    // Where a paste has taken some hooks, it has taken the one whose place it happens to fill too.
    let pasted_over = losses.iter().filter(|loss| loss.is_alarming && matches!(loss.fate, Fate::Gone));
    let pasted_over: FxHashSet<&str> = pasted_over.map(|loss| loss.hook.event_name.as_str()).collect();
    for loss in losses.iter_mut().filter(|loss| matches!(loss.fate, Fate::Displaced)) {
        let event = loss.hook.event_name.as_str();
        loss.is_alarming = pasted_over.contains(event) || is_file_overwritten && !pasted_over.is_empty();
    }
    losses
}

/// The hooks as they are now.
struct Today<'a> {
    hooks: &'a [Hook],
    /// Those of the file that resemble no earlier hook.
    newcomers: Vec<&'a Hook>,
    /// For each of them, the words of its command and its scripts.
    words: Vec<Words>,
    /// By ID.
    facts: FxHashMap<&'a str, &'a Facts>,
}

impl<'a> Today<'a> {
    fn new(newcomers: Vec<&'a Hook>, context: &'a Context) -> Self {
        let facts: FxHashMap<_, _> = context.runs().iter().map(|run| (run.hook.id.as_str(), &*run.facts)).collect();
        let (mut words, mut searched_bytes) = (Vec::new(), 0);
        for hook in newcomers.iter().take(MAX_HEIRS) {
            let mut text = hook.handler.summary();
            for launch in facts.get(hook.id.as_str()).into_iter().flat_map(|facts| &facts.launches) {
                let code = launch.file.as_ref().and_then(|file| file.code()).unwrap_or_default();
                if searched_bytes + code.len() <= MAX_SEARCHED_BYTES {
                    searched_bytes += code.len();
                    text.push('\n');
                    text.push_str(code);
                }
            }
            words.push(Words::of_text(&text));
        }
        Self { hooks: &context.config.hooks, newcomers, words, facts }
    }

    /// `None` if another hook carries on for `old`.
    fn fate_of(&self, old: &Hook, blocking: Blocking, pair: Option<&Pair<'a>>) -> Option<Fate<'a>> {
        let related = pair.filter(|pair| pair.link != Link::SamePlace).map(|pair| pair.new);
        let heir = related.or_else(|| self.heir_of(old));
        // An unreadable program that decides on tool calls is taken for a guard, unless its heir shows otherwise.
        let is_guard = blocking == Blocking::Refuses
            || blocking == Blocking::Unknown && heir.is_none() && old.event.is_some_and(|event| event.is_guard);
        match heir.or(pair.map(|pair| pair.new)) {
            Some(successor) if is_guard && !self.still_guards(successor, old) => Some(Fate::Disarmed(successor)),
            Some(_) if heir.is_some() => None,
            Some(_) => Some(Fate::Displaced),
            None => Some(Fate::Gone),
        }
    }

    /// The hook that now does the work of `old`: a copy in any file, or a script that took it in.
    fn heir_of(&self, old: &Hook) -> Option<&'a Hook> {
        let own_words = Words::of(&old.handler);
        let on_event = self.hooks.iter().filter(|hook| hook.event_name == old.event_name);
        for hook in on_event.take(MAX_HEIRS) {
            let runs_its_script = own_words.script().is_some_and(|script| {
                let launches = self.facts.get(hook.id.as_str()).into_iter().flat_map(|facts| &facts.launches);
                launches.map(|launch| Words::of_text(&launch.path)).any(|path| path.script() == Some(script))
            });
            if runs_its_script || hook.handler.action() == old.handler.action() {
                return Some(hook);
            }
        }
        let mut newcomers = self.newcomers.iter().zip(&self.words);
        let heir = newcomers.find(|(hook, words)| hook.event_name == old.event_name && own_words.recur_in(words));
        heir.map(|(hook, _)| *hook)
    }

    /// Whether `successor`, or another new hook on the event of `old`, may block.
    fn still_guards(&self, successor: &Hook, old: &Hook) -> bool {
        let may_block = |hook: &Hook| Blocking::of(hook, self.facts.get(hook.id.as_str()).copied()) != Blocking::Never;
        may_block(successor) || self.newcomers.iter().any(|hook| hook.event_name == old.event_name && may_block(hook))
    }
}
