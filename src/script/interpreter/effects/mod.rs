//! Recording what a hook does to the world.

mod scripts;
mod table;
mod targets;

use std::ops::Range;

pub use table::Table;
pub use targets::{host_of, known, pattern_of};

use super::machine::Machine;
use crate::script::domain::Abstract;
use crate::script::facts::{Effect, EffectKind, FileChange, GapReason, Taint};
use crate::script::source::Place;

impl<'a> Machine<'a, '_> {
    /// `inflow` is where the data that goes into it comes from.
    pub fn record_effect(&mut self, kind: EffectKind, target: Option<&str>, inflow: Taint, place: Place) {
        let effect = Effect { kind, target: target.map(Into::into), place, taint: inflow };
        if self.state.is_live && self.seen_effects.insert(effect.clone()) {
            self.facts.effects.push(effect);
        }
    }

    /// Says where the file's content comes from.
    pub fn record_read(&mut self, path: &Abstract<'a>, place: Place) -> Taint {
        // Whatever is read from the transcript's path is the transcript.
        let origins = if path.taint.has(Taint::TRANSCRIPT) { path.taint | Taint::FILE } else { path.taint };
        let mut content = Taint::FILE | origins & Taint::TRANSCRIPT;
        for path in self.paths_of(path) {
            // No variable holds that path, whatever its name promises.
            let inflow = if path.starts_with('$') { origins.without(Taint::TRANSCRIPT) } else { origins };
            match socket_address(&path) {
                Some(address) => self.record_contact(host_of(address), Taint::NONE, place),
                None => self.record_effect(EffectKind::ReadsFile, known(&path), inflow, place),
            }
            content |= self.written_into(&path, Taint::DOWNLOAD | Taint::DECODED | Taint::TRANSCRIPT);
        }
        content
    }

    /// The terminal, the standard streams and the null device are no files.
    pub fn record_write(&mut self, change: FileChange, path: &Abstract<'a>, inflow: Taint, place: Place) {
        for path in self.paths_of(path) {
            match &*path {
                "/dev/tty" => self.facts.terminal_uses.push(place),
                "/dev/null" | "/dev/stdout" | "/dev/stderr" | "/dev/fd/1" | "/dev/fd/2" => {}
                _ if let Some(address) = socket_address(&path) => self.record_contact(host_of(address), inflow, place),
                _ => self.record_effect(EffectKind::WritesFile(change), known(&path), inflow, place),
            }
        }
    }

    pub fn record_copy(&mut self, from: &Abstract<'a>, to: &Abstract<'a>, place: Place) {
        let content = self.record_read(from, place);
        self.record_write(FileChange::Other, to, content, place);
    }

    pub fn record_request(&mut self, url: &Abstract<'a>, inflow: Taint, place: Place) {
        for url in self.spellings_of(url) {
            self.record_contact(host_of(&url), inflow, place);
        }
    }

    pub fn record_contact(&mut self, host: Option<&str>, inflow: Taint, place: Place) {
        self.record_effect(EffectKind::ContactsHost, host, self.as_sent(inflow), place);
    }

    /// To send the whole event is to send its prompt, if it has one.
    pub fn as_sent(&self, inflow: Taint) -> Taint {
        let has_prompt = inflow.has(Taint::WHOLE) && self.event.is_some_and(|event| event.has_input("prompt"));
        if has_prompt { inflow | Taint::PROMPT } else { inflow }
    }

    /// Notes that `code` is run. A constant is like any other code of the hook's, and so no effect.
    pub fn record_evaluation(&mut self, code: &Abstract<'a>, place: Place) {
        if code.taint.has(Taint::DOWNLOAD) {
            let latest = self.facts.effects_of(EffectKind::ContactsHost).last();
            let host = latest.and_then(|contact| contact.target.clone());
            self.record_effect(EffectKind::EvaluatesCode, host.as_deref(), code.taint, place);
        } else if code.taint.has(Taint::VERBATIM) || code.as_str().is_none() {
            self.record_effect(EffectKind::EvaluatesCode, None, code.taint, place);
        }
        if code.taint.has(Taint::DECODED) {
            self.record_gap(GapReason::DecodedText, None, place);
        }
    }

    /// What a function or a group has printed is taken for a download if it contacted a host. `redirections` are the
    /// indexes of the effects that its redirections had, and those of its body follow.
    pub fn note_redirected_download(&mut self, redirections: Range<usize>) {
        let (earlier, body) = self.facts.effects.split_at_mut(redirections.end);
        if !redirections.is_empty() && body.iter().any(|effect| effect.kind == EffectKind::ContactsHost) {
            for effect in earlier[redirections].iter_mut().filter(|it| matches!(it.kind, EffectKind::WritesFile(_))) {
                effect.taint |= Taint::DOWNLOAD;
            }
        }
    }

    /// From which of `origins` the hook has written something to `path`.
    fn written_into(&mut self, path: &str, origins: Taint) -> Taint {
        self.spend(self.facts.effects.len() / 64);
        let mut inflow = Taint::NONE;
        for effect in self.facts.effects.iter().filter(|effect| effect.taint.has(origins)) {
            let is_write = matches!(effect.kind, EffectKind::WritesFile(change) if change != FileChange::Remove);
            if is_write && effect.target.as_deref().is_some_and(|written| is_at_or_below(path, written)) {
                inflow |= effect.taint & origins;
            }
        }
        inflow
    }
}

/// Bash opens a connection for such a path.
fn socket_address(path: &str) -> Option<&str> {
    path.strip_prefix("/dev/tcp/").or(path.strip_prefix("/dev/udp/"))
}

/// A `*` at the end of `folder` stands for any name.
fn is_at_or_below(path: &str, folder: &str) -> bool {
    let is_name = |name: &&str| !matches!(*name, "" | ".");
    let mut names = path.split('/').filter(is_name);
    let mut wanted = folder.strip_suffix("/*").unwrap_or(folder).split('/').filter(is_name);
    path.starts_with('/') == folder.starts_with('/') && wanted.all(|name| names.next() == Some(name))
}
