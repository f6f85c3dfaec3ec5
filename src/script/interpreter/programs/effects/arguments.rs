//! A command line as `getopt` reads it, with bundled letters and attached values.

use compact_str::{CompactString, format_compact};
use smallvec::SmallVec;

use crate::arena::Arena;
use crate::script::domain::{Abstract, Shape};

#[derive(Default)]
pub struct Arguments<'a> {
    /// Each by its name with the dashes, and with its value if it has one.
    options: SmallVec<[(CompactString, Option<Abstract<'a>>); 4]>,
    pub operands: SmallVec<[Abstract<'a>; 4]>,
}

impl<'a> Arguments<'a> {
    /// `valued` names the options that take a value. Here and below, names have spaces between them.
    pub fn parse(words: &[Abstract<'a>], valued: &str, arena: &'a Arena) -> Self {
        let (mut parsed, mut words) = (Self::default(), words.iter().copied());
        while let Some(word) = words.next() {
            let Some((word, text)) = as_option(&word) else {
                parsed.operands.push(word);
                continue;
            };
            if text == "--" {
                parsed.operands.extend(words.by_ref());
            } else if !text.starts_with("--") {
                for (at, letter) in text.char_indices().skip(1) {
                    let name = format_compact!("-{letter}");
                    if is_among(&name, valued) {
                        let attached = Some(after(&word, at + letter.len_utf8(), arena)).filter(|it| !it.is_empty());
                        parsed.options.push((name, attached.or_else(|| words.next())));
                        break;
                    }
                    parsed.options.push((name, None));
                }
            } else if let Some((name, _)) = text.split_once('=') {
                parsed.options.push((name.into(), Some(after(&word, name.len() + 1, arena))));
            } else {
                parsed.options.push((text.into(), if is_among(text, valued) { words.next() } else { None }));
            }
        }
        parsed
    }

    pub fn has(&self, names: &str) -> bool {
        self.options.iter().any(|(name, _)| is_among(name, names))
    }

    pub fn values(&self, names: &str) -> impl Iterator<Item = Abstract<'a>> {
        self.options.iter().filter(move |(name, _)| is_among(name, names)).filter_map(|(_, value)| *value)
    }

    pub fn value(&self, names: &str) -> Option<Abstract<'a>> {
        self.values(names).last()
    }

    pub fn operands_from(&self, index: usize) -> &[Abstract<'a>] {
        self.operands.get(index..).unwrap_or_default()
    }
}

fn is_among(name: &str, names: &str) -> bool {
    names.split_ascii_whitespace().any(|it| it == name)
}

/// The option that `word` may be, with the constant text that it starts with.
fn as_option<'a>(word: &Abstract<'a>) -> Option<(Abstract<'a>, &'a str)> {
    word.alternatives().find_map(|(word, _)| {
        start_of(word).filter(|text| text.len() > 1 && text.starts_with('-')).map(|text| (*word, text))
    })
}

pub fn start_of<'a>(word: &Abstract<'a>) -> Option<&'a str> {
    if let Shape::Str(text) = word.pieces().first()?.shape { Some(text) } else { None }
}

/// `word` without the first `length` bytes of [`start_of`].
pub fn after<'a>(word: &Abstract<'a>, length: usize, arena: &'a Arena) -> Abstract<'a> {
    let start = start_of(word).and_then(|text| text.get(length..)).unwrap_or_default();
    let rest = word.pieces().iter().skip(1).copied();
    Abstract::concat(arena, [Abstract::string(start, word.taint, word.place)].into_iter().chain(rest), word.place)
}
