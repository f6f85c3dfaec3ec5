//! Spelling out the paths and addresses that effects are aimed at.

use compact_str::{CompactString, format_compact};
use smallvec::{SmallVec, smallvec};

use crate::script::domain::{Abstract, Shape};
use crate::script::facts::{EffectKind, Taint};
use crate::script::interpreter::machine::Machine;
use crate::script::source::{Language, Place};

/// A value that can be spelt in more ways is also taken to be anything.
const MAX_SPELLINGS: usize = 8;
/// Values share their parts, so that a walk over one needs a bound.
const MAX_VISITS: usize = 256;

/// Texts with `*` for each part that is only known at run time. There is at least one.
pub type Spellings = SmallVec<[CompactString; 1]>;

impl<'a> Machine<'a, '_> {
    /// Each text that `value` can be. One that starts with an inherited variable starts with `$NAME`.
    pub fn spellings_of(&mut self, value: &Abstract<'a>) -> Spellings {
        let mut visits = 0;
        let spellings = self.spell(value, true, &mut visits);
        self.spend(visits / 8);
        spellings
    }

    /// The same for a path. A relative one is from the project's folder, wherever the hook has gone since.
    pub fn paths_of(&mut self, path: &Abstract<'a>) -> Spellings {
        let (paths, folder) = (self.spellings_of(path), self.working_folder());
        if folder.is(".") {
            return paths;
        }
        let folders = self.spellings_of(&folder);
        let mut all = Spellings::new();
        for path in paths {
            if path.starts_with(['/', '\\', '~', '*', '$']) || path.get(1..2) == Some(":") {
                all.push(path);
            } else {
                all.extend(folders.iter().map(|folder| format_compact!("{folder}/{path}")));
            }
        }
        all
    }

    fn spell(&self, value: &Abstract<'a>, is_start: bool, visits: &mut usize) -> Spellings {
        *visits += 1;
        let mut spellings = match value.shape {
            _ if *visits > MAX_VISITS => smallvec!["*".into()],
            Shape::Text(pieces) => {
                let mut starts: Spellings = smallvec!["".into()];
                for (index, piece) in pieces.iter().enumerate() {
                    let ends = self.spell(piece, is_start && index == 0, visits);
                    append_each(&mut starts, &ends);
                }
                starts
            }
            Shape::Choice(_) => self.spell_choice(value, is_start, visits),
            _ if let Some(text) = value.as_str() => smallvec![text.into()],
            _ if is_start && let Some(name) = self.variable_behind(value) => smallvec![format_compact!("${name}")],
            _ => smallvec!["*".into()],
        };
        if spellings.len() > MAX_SPELLINGS {
            spellings.truncate(MAX_SPELLINGS);
            spellings.push("*".into());
        }
        spellings
    }

    /// An empty value is taken to be tested for, and a variable that has a default to be unset.
    fn spell_choice(&self, choice: &Abstract<'a>, is_start: bool, visits: &mut usize) -> Spellings {
        let is_variable = |it: &Abstract| matches!(it.shape, Shape::Unknown) && it.taint.is_only(Taint::ENVIRONMENT);
        let filled = || choice.alternatives().map(|it| it.0).filter(|it| !it.is_certainly(false));
        let has_default = filled().any(|it| matches!(it.shape, Shape::Str(_) | Shape::Text(_)));
        let mut spellings = Spellings::new();
        for alternative in filled().filter(|it| !(has_default && is_variable(it))) {
            if spellings.len() > MAX_SPELLINGS {
                break;
            }
            for spelling in self.spell(alternative, is_start, visits) {
                if !spellings.contains(&spelling) {
                    spellings.push(spelling);
                }
            }
        }
        if spellings.is_empty() { smallvec!["*".into()] } else { spellings }
    }

    /// The inherited variable whose value this is.
    fn variable_behind(&self, value: &Abstract) -> Option<&str> {
        // A variable that is mistaken for a field of the event has that field's taint.
        if !value.taint.has(Taint::ENVIRONMENT | Taint::TRANSCRIPT) && !self.process.has_unknown_variables {
            return None;
        }
        self.facts.effects_of(EffectKind::ReadsVariable).find(|it| it.place == value.place)?.target.as_deref()
    }

    /// A loop's item, if it goes through a short list of paths, addresses or interpreters.
    pub fn one_of_paths(&mut self, items: &[Abstract<'a>]) -> Option<Abstract<'a>> {
        let is_path = |item: &Abstract| {
            let is_plain = |text: &str| text.contains(['/', '.']) && !text.contains([' ', '\\', '^', '(', '[', '|']);
            item.taint.has(Taint::HOME | Taint::ANCHORED) && matches!(item.shape, Shape::Str(_) | Shape::Text(_))
                || pattern_of(item).is_some_and(|text| is_plain(&text) || Language::of_interpreter(&text).is_some())
        };
        if items.is_empty() || items.len() > MAX_SPELLINGS || !items.iter().all(is_path) {
            return None;
        }
        Some(self.with_one_of(items, |machine, item| {
            let path = item.as_str().unwrap_or_default();
            let Some((start, _)) = path.split_once(['*', '?', '{']) else { return item.tainted(Taint::GUESSED) };
            let start = Abstract::string(machine.arena.alloc_str(start), item.taint, item.place);
            Abstract::concat(machine.arena, [start, Abstract::unknown(Taint::NONE, item.place)], item.place)
        }))
    }

    /// A new name in the folder for temporary files.
    pub fn temporary_path(&self, place: Place) -> Abstract<'a> {
        let pieces = [Abstract::string("/tmp/", Taint::NONE, place), Abstract::unknown(Taint::NONE, place)];
        Abstract::concat(self.arena, pieces, place)
    }

    /// Some file in `folder`, or below it.
    pub fn path_below(&self, folder: &Abstract<'a>) -> Abstract<'a> {
        Abstract::joined(self.arena, &[*folder, Abstract::unknown(Taint::NONE, folder.place)], "/", folder.place)
    }
}

/// Makes `starts` each start followed by each of `ends`, up to one more than the limit.
fn append_each(starts: &mut Spellings, ends: &[CompactString]) {
    if let [end] = ends {
        starts.iter_mut().for_each(|start| append(start, end));
        return;
    }
    for start in std::mem::take(starts) {
        for end in ends.iter().take(MAX_SPELLINGS + 1 - starts.len()) {
            let mut longer = start.clone();
            append(&mut longer, end);
            starts.push(longer);
        }
    }
}

fn append(start: &mut CompactString, end: &str) {
    start.push_str(if start.ends_with('*') { end.trim_start_matches('*') } else { end });
}

/// The value's likeliest text, with `*` for each part that is only known at run time. `None` if no part is known.
pub fn pattern_of(value: &Abstract) -> Option<CompactString> {
    let mut pattern = CompactString::default();
    for piece in value.pieces() {
        match piece.likely_str() {
            Some((text, _)) => pattern.push_str(&text),
            None if pattern.ends_with('*') => {}
            None => pattern.push('*'),
        }
    }
    Some(pattern).filter(|pattern| known(pattern).is_some())
}

/// `None` for a spelling that says nothing.
pub fn known(spelling: &str) -> Option<&str> {
    Some(spelling).filter(|spelling| !matches!(*spelling, "" | "*"))
}

/// Without the scheme, the credentials, the port and the path. It also takes the `user@host:path` of ssh.
pub fn host_of(url: &str) -> Option<&str> {
    let after_scheme = url.split_once("://").map_or(url, |(_, rest)| rest);
    let address = after_scheme.split(['/', '?', '#']).next()?.rsplit('@').next()?;
    let host = address.rsplit_once(':').filter(|(_, port)| !port.contains(']')).map_or(address, |(host, _)| host);
    // A number alone is a port.
    known(host.trim_end_matches('*')).filter(|host| host.parse::<u16>().is_err())
}

#[cfg(test)]
mod tests {
    use super::host_of;

    #[test]
    fn finds_the_host_in_a_url_with_unknown_parts() {
        assert_eq!(host_of("https://user:*@example.org:*/a@b"), Some("example.org"));
        assert_eq!(host_of("http://[::1]/x"), Some("[::1]"));
        assert_eq!(host_of("git@example.org:team/tool.git"), Some("example.org"));
        assert_eq!(host_of("*/api"), None);
    }
}
