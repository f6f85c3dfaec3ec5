//! What a hook or another command does, in one line.

use super::{Category, Item, Needs, hooks};
use crate::script;
use crate::settings::{Environment, Hook};
use crate::text::{Files, count, join_words};

/// What these do is told by their effects, so naming them would say nothing.
const EVERYDAY_PROGRAMS: &str = "awk basename bash cat cd cp cut date dirname echo egrep env false find grep head jq \
    ls mkdir mktemp mv node printf pwd python python3 readlink realpath rm sed seq sh sleep sort stat tail tee test touch tr \
    true uname uniq wc which xargs";

/// How many names of one sort are given before the rest are counted.
const MAX_NAMED: usize = 3;

/// For each hook, a line such as "can block; contacts example.org, sending the prompt; starts git".
pub fn summaries(hooks: &[&Hook], environment: &Environment, files: &dyn Files) -> Vec<String> {
    let facts = script::analyse(hooks, environment, files);
    let summary = |(hook, facts): (&&Hook, _)| hooks::item(hook, facts, Needs::Nothing, environment, files).summary();
    hooks.iter().zip(facts).map(summary).collect()
}

impl Item {
    /// The notable comes first, so that it survives when the line is cut.
    pub fn summary(&self) -> String {
        let mut clauses = Vec::new();
        for same_kind in self.effects.chunk_by(|one, other| one.kind == other.kind) {
            let (first, more) = (&same_kind[0], same_kind.len() - 1);
            let is_own_setting = first.kind == Category::Setting && self.hook.is_none();
            match first.kind {
                Category::RunsProgram => {}
                _ if is_own_setting => {}
                Category::NotFollowed => clauses.push(format!("not followed in {}", count(more + 1, "place"))),
                _ if more > 0 => clauses.push(format!("{} (and {more} more)", first.text)),
                _ => clauses.push(first.text.clone()),
            }
        }
        clauses.extend(self.ordinary_clauses());
        if clauses.is_empty() { "only reads and prints".into() } else { clauses.join("; ") }
    }

    /// What it does that is not notable.
    fn ordinary_clauses(&self) -> Vec<String> {
        let is_unknown = |name: &str| {
            self.effects
                .iter()
                .any(|effect| effect.kind == Category::RunsProgram && effect.target.as_deref() == Some(name))
        };
        let is_everyday = |name: &&str| EVERYDAY_PROGRAMS.split(' ').any(|it| it == *name) && !is_unknown(name);
        let programs: Vec<&str> = self.programs.iter().map(String::as_str).filter(|name| !is_everyday(name)).collect();
        let starts = (!programs.is_empty()).then(|| format!("starts {}", some_of(&programs, MAX_NAMED)));
        self.remarks.iter().cloned().chain(starts).collect()
    }
}

/// "a, b and 5 more".
pub fn some_of(names: &[&str], most: usize) -> String {
    if names.len() <= most + 1 {
        return join_words(names, "and");
    }
    format!("{} and {} more", names[..most].join(", "), names.len() - most)
}
