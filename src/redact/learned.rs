//! Credentials that were handed to a hook, which may print them with no name beside them.

use std::sync::{PoisonError, RwLock};

use super::Span;
use super::literal::{is_literal, is_name, is_random};
use super::names::{Secrecy, secrecy};

/// Kept for the whole process, so that no way out has to be told of them.
static CREDENTIALS: RwLock<Vec<String>> = RwLock::new(Vec::new());

/// Hides `value` from now on, if under this name it is a credential.
pub fn learn(name: &str, value: &str) {
    // In `Bearer …` and its like, the credential is the last word.
    let value = value.rsplit(' ').next().filter(|last| is_random(last)).unwrap_or(value);
    if !is_credential(name, value) {
        return;
    }
    let mut credentials = CREDENTIALS.write().unwrap_or_else(PoisonError::into_inner);
    if !credentials.iter().any(|known| known == value) {
        credentials.push(value.to_owned());
    }
}

fn is_credential(name: &str, value: &str) -> bool {
    // A short word or number would be hidden wherever it happens to occur, as in "Verdict: block".
    let is_common = value.len() < 6 || is_name(value) && value.len() < 9;
    let is_telling = match secrecy(name) {
        Secrecy::Certain => true,
        Secrecy::Possible => is_random(value),
        Secrecy::None => is_random(value) && !value.contains(['.', '/']) && !name.contains("MODEL"),
    };
    is_telling && !is_common && is_literal(value)
}

pub fn occurrences(text: &str) -> Vec<Span> {
    let credentials = CREDENTIALS.read().unwrap_or_else(PoisonError::into_inner);
    let found = credentials.iter().flat_map(|credential| text.match_indices(credential.as_str()));
    found.map(|(at, credential)| at..at + credential.len()).collect()
}
