//! Reading the options of a program.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::script::domain::Abstract;
use crate::script::source::Language;

/// A command line split into its options and operands.
pub struct Line<'a, 'w> {
    /// Each with the values that follow it.
    pub options: SmallVec<[(Cow<'a, str>, &'w [Abstract<'a>]); 4]>,
    pub operands: SmallVec<[&'w Abstract<'a>; 4]>,
}

impl<'a, 'w> Line<'a, 'w> {
    pub fn split(mut words: &'w [Abstract<'a>], value_count: impl Fn(&str) -> usize) -> Self {
        let mut line = Self { options: SmallVec::new(), operands: SmallVec::new() };
        while let Some((word, rest)) = words.split_first() {
            words = rest;
            match word.as_str().filter(|text| text.starts_with('-')) {
                Some(text) if text == "--" => line.operands.extend(std::mem::take(&mut words)),
                Some(text) if text != "-" => {
                    let values;
                    (values, words) = words.split_at(value_count(&text).min(words.len()));
                    line.options.push((text, values));
                }
                _ => line.operands.push(word),
            }
        }
        line
    }

    pub fn has(&self, letters: &[char], long: &str) -> bool {
        self.options.iter().any(|(text, _)| text == long || !text.starts_with("--") && text.contains(letters))
    }
}

/// How an interpreter was told what to run.
#[derive(Clone, Copy)]
pub enum Code<'a, 'w> {
    File(&'w [Abstract<'a>]),
    Inline(&'w [Abstract<'a>]),
    Stdin(&'w [Abstract<'a>]),
    /// A module, a subcommand or the like.
    Other,
}

pub fn is_one_of(word: &Abstract, names: &[&str]) -> bool {
    word.as_str().is_some_and(|word| names.contains(&&*word))
}

pub fn language_by_name(script: &Abstract) -> Option<Language> {
    Language::of_extension(&script.pieces().last()?.as_str()?)
}

fn option<'a>(word: &Abstract<'a>) -> Option<Cow<'a, str>> {
    word.pieces().first()?.as_str().filter(|text| text.starts_with('-') && text.len() > 1)
}

pub fn skip_options<'a, 'w>(mut words: &'w [Abstract<'a>], valued: &[&str]) -> &'w [Abstract<'a>] {
    while let Some(option) = words.first().and_then(option) {
        words = words.get(1 + usize::from(valued.contains(&&*option))..).unwrap_or_default();
    }
    words
}

pub fn find_code<'a, 'w>(name: &str, language: Language, mut words: &'w [Abstract<'a>]) -> Code<'a, 'w> {
    let has_subcommands = matches!(name, "bun" | "deno");
    if has_subcommands && words.first().is_some_and(|word| is_one_of(word, &["run"])) {
        words = &words[1..];
    }
    while let Some(option) = words.first().and_then(option) {
        words = &words[1..];
        let is_short = !option.starts_with("--");
        let takes_value = match (language, &*option) {
            (Language::Sh | Language::Bash | Language::Zsh, _) if is_short && option.contains('c') => {
                return Code::Inline(words);
            }
            (Language::Sh | Language::Bash | Language::Zsh, "-s") => return Code::Stdin(words),
            (Language::Sh | Language::Bash | Language::Zsh, "-n") => return Code::Other,
            (Language::Sh | Language::Bash | Language::Zsh, _) => is_short && option.ends_with('o'),
            (Language::Python, _) if is_short && option.ends_with('c') => return Code::Inline(words),
            (Language::Python, "-m") => return Code::Other,
            (Language::Python, _) => matches!(&*option, "-W" | "-X"),
            (Language::Other, _) | (_, "-p" | "-pe" | "--print" | "--check" | "-c" | "--test" | "--cwd") => {
                return Code::Other;
            }
            (_, "-e" | "--eval") => return Code::Inline(words),
            (_, other) => matches!(other, "-r" | "--require" | "--import" | "--loader" | "--env-file" | "--tsconfig"),
        };
        words = words.get(usize::from(takes_value)..).unwrap_or_default();
    }
    match words.first() {
        None => Code::Stdin(words),
        Some(first) if is_one_of(first, &["-", "/dev/stdin"]) => Code::Stdin(&words[1..]),
        Some(first) if has_subcommands && language_by_name(first).is_none() => Code::Other,
        Some(_) => Code::File(words),
    }
}

pub fn asks_version(arguments: &[Abstract]) -> bool {
    matches!(arguments, [only] if is_one_of(only, &["--version", "-V"]))
}
