//! What the name of a variable, header, option or field says about its value.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Secrecy {
    None,
    /// `CACHE_KEY`, `TOKEN_FILE`: only a value that looks generated is a credential.
    Possible,
    /// `GITHUB_TOKEN`, `X-API-Key`: any literal value is one.
    Certain,
}

/// A name that ends in one of these names a credential, even without a break, as in `PGPASSWORD`.
const ENDINGS: [&str; 10] = [
    "token",
    "secret",
    "password",
    "passwd",
    "passphrase",
    "apikey",
    "authorization",
    "credential",
    "credentials",
    "cookie",
];

/// These do so only after another word: `DB_PASS`, but not `PASS` or `PWD`.
const LAST_WORDS: [&str; 6] = ["pass", "pwd", "pw", "pat", "auth", "signature"];

/// The kinds of key that are credentials.
const KEY_KINDS: [&str; 12] = [
    "api",
    "access",
    "secret",
    "private",
    "auth",
    "license",
    "app",
    "master",
    "signing",
    "encryption",
    "subscription",
    "x",
];

/// Words that occur in the names of credentials and of other things.
const HINTS: [&str; 4] = ["key", "sig", "sid", "sessionid"];

/// A name with this ending says where a credential is, or what it looks like.
const DESCRIPTIONS: [&str; 9] = ["file", "path", "dir", "name", "pattern", "regex", "helper", "env", "var"];

pub fn secrecy(name: &str) -> Secrecy {
    let words = split(name);
    let Some((&last, before)) = words.split_last() else { return Secrecy::None };
    let is_key = is_one_of(last, &["key"]) && before.last().is_some_and(|kind| is_one_of(kind, &KEY_KINDS));
    if is_key || has_ending(last) || is_one_of(last, &LAST_WORDS) && !before.is_empty() {
        return Secrecy::Certain;
    }
    let hints = |word: &&str| has_ending(word) || is_one_of(word, &LAST_WORDS) || is_one_of(word, &HINTS);
    if words.iter().any(hints) && !is_one_of(last, &DESCRIPTIONS) { Secrecy::Possible } else { Secrecy::None }
}

pub fn is_one_of(word: &str, list: &[&str]) -> bool {
    list.iter().any(|listed| word.eq_ignore_ascii_case(listed))
}

fn has_ending(word: &str) -> bool {
    ENDINGS.iter().any(|ending| {
        let end = word.len().checked_sub(ending.len()).and_then(|start| word.get(start..));
        end.is_some_and(|end| end.eq_ignore_ascii_case(ending))
    })
}

/// The words of a name in snake, kebab or camel case, without digits.
fn split(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for part in name.split(|c: char| !c.is_ascii_alphabetic()).filter(|part| !part.is_empty()) {
        let mut start = 0;
        for (at, pair) in part.as_bytes().windows(2).enumerate() {
            if pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase() {
                words.push(&part[start..=at]);
                start = at + 1;
            }
        }
        words.push(&part[start..]);
    }
    words
}
