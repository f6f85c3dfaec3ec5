//! Marks the hooks that a later copy replaces on every firing.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Hook, State};
use crate::claude::{Event, Matcher, tool};

/// Keeps the work linear. A hook is compared with this many different patterns of its later copies.
const MAX_PATTERNS: usize = 32;

pub fn mark(hooks: &mut [Hook]) {
    let mut copies: FxHashMap<_, SmallVec<[usize; 2]>> =
        FxHashMap::with_capacity_and_hasher(hooks.len(), Default::default());
    for (index, hook) in hooks.iter().enumerate().filter(|(_, hook)| hook.state.is_live()) {
        copies.entry((hook.file.pool(), &hook.event_name, hook.handler.duplicate_key())).or_default().push(index);
    }
    let mut replaced = Vec::new();
    for mut set in copies.into_values().filter(|set| set.len() > 1) {
        set.sort_by_key(|&index| !hooks[index].yields_to_copies());
        replaced.extend(replaced_in(hooks, &set));
    }
    for (loser, winner) in replaced {
        hooks[loser].state = state_of_loser(&hooks[loser], &hooks[winner]);
    }
}

/// Each copy that never runs, with a copy that runs in its place.
fn replaced_in(hooks: &[Hook], copies: &[usize]) -> Vec<(usize, usize)> {
    let mut later = Later::default();
    let mut replaced = Vec::new();
    for &index in copies.iter().rev() {
        let Some((matcher, event)) = hooks[index].compile_matcher() else { continue };
        match later.covering(hooks[index].matcher_text(), &matcher, event) {
            Some(winner) => replaced.push((index, winner)),
            None => later.add(hooks[index].matcher_text(), matcher, index),
        }
    }
    replaced
}

/// The matchers of the copies that come after the one being looked at.
#[derive(Default)]
struct Later<'a> {
    by_text: FxHashMap<&'a str, usize>,
    by_name: FxHashMap<String, usize>,
    patterns: Vec<(Matcher, usize)>,
}

impl<'a> Later<'a> {
    fn add(&mut self, text: &'a str, matcher: Matcher, index: usize) {
        self.by_text.insert(text, index);
        if let Matcher::Names(names) = &matcher {
            for name in names {
                self.by_name.entry(tool::current_name(name).to_owned()).or_insert(index);
            }
        } else if self.patterns.len() < MAX_PATTERNS {
            self.patterns.push((matcher, index));
        }
    }

    fn covering(&self, text: &str, matcher: &Matcher, event: &Event) -> Option<usize> {
        let by_pattern =
            |narrow: &Matcher| self.patterns.iter().find(|(wide, _)| wide.covers(narrow, event)).map(|row| row.1);
        self.by_text.get(text).copied().or_else(|| match matcher {
            Matcher::Names(names) => {
                let winner = |name: &String| {
                    self.by_name
                        .get(tool::current_name(name))
                        .copied()
                        .or_else(|| by_pattern(&Matcher::Names(vec![name.clone()])))
                };
                names.iter().map(winner).collect::<Option<Vec<_>>>()?.into_iter().max()
            }
            _ => by_pattern(matcher),
        })
    }
}

fn state_of_loser(loser: &Hook, winner: &Hook) -> State {
    let which = match winner.file.path == loser.file.path {
        true => format!("the copy on line {}", winner.line()),
        false => format!("the {} copy", winner.file.source),
    };
    let differences: Vec<String> = ["timeout", "async", "asyncRewake", "onFailure"]
        .iter()
        .filter_map(|field| {
            let [lost, won] = [loser, winner].map(|hook| hook.handler.get(field).map(|node| node.to_value()));
            (lost != won).then(|| won.map_or_else(|| format!("no {field}"), |value| format!("{field} {value}")))
        })
        .collect();
    let with = if differences.is_empty() { String::new() } else { format!(", with {}", differences.join(" and ")) };
    State::Duplicate { why: format!("runs once: {which} wins{with}"), is_exact: differences.is_empty() }
}
