//! Tables that say something about each of many names.

use std::sync::OnceLock;

use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashMap;

/// Each row has a value and the names that it holds for, with spaces between them. Braces are expanded as in the
/// shell, so `os.{remove,unlink}` is two names. `os.path.*` stands for all below `os.path` that have no row of their own.
pub struct Table<T: 'static> {
    rows: &'static [(T, &'static str)],
    index: OnceLock<FxHashMap<CompactString, &'static T>>,
}

impl<T> Table<T> {
    pub const fn new(rows: &'static [(T, &'static str)]) -> Self {
        Self { rows, index: OnceLock::new() }
    }

    pub fn get(&self, name: &str) -> Option<&'static T> {
        let index = self.index.get_or_init(|| self.build_index());
        let for_all_below = |(dot, _)| index.get(&format_compact!("{}.*", &name[..dot]));
        index.get(name).or_else(|| name.rmatch_indices('.').find_map(for_all_below)).copied()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    fn build_index(&self) -> FxHashMap<CompactString, &'static T> {
        let mut index = FxHashMap::default();
        for (value, names) in self.rows {
            for name in names.split_ascii_whitespace() {
                expand("", name, &mut |name| {
                    debug_assert!(!index.contains_key(&name), "{name} has two rows");
                    index.insert(name, value);
                });
            }
        }
        index
    }
}

fn expand(done: &str, rest: &str, found: &mut dyn FnMut(CompactString)) {
    let after = |text: &str| {
        let mut name = CompactString::new(done);
        name.push_str(text);
        name
    };
    let Some((before, group)) = rest.split_once('{') else { return found(after(rest)) };
    let (choices, rest) = group.split_once('}').unwrap_or((group, ""));
    for choice in choices.split(',') {
        expand(&(after(before) + choice), rest, found);
    }
}

#[cfg(test)]
mod tests {
    use super::Table;

    #[test]
    fn the_most_exact_row_decides() {
        static TABLE: Table<u8> = Table::new(&[(1, "a.* {b,c}.read{,Sync}"), (2, "a.b.*"), (3, "a.b.c")]);
        let found = ["a.x.y", "c.readSync", "b.read", "a.b.d", "a.b.c", "a", "b.write"].map(|name| TABLE.get(name));
        assert_eq!(found, [Some(&1), Some(&1), Some(&1), Some(&2), Some(&3), None, None]);
    }
}
