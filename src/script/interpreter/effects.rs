//! Recording what a hook does to the world.

use compact_str::CompactString;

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

    pub fn record_read(&mut self, path: &Abstract<'a>, place: Place) {
        // Whatever is read from the transcript's path is the transcript.
        let inflow = if path.taint.has(Taint::TRANSCRIPT) { path.taint | Taint::FILE } else { path.taint };
        self.record_effect(EffectKind::ReadsFile, pattern_of(path).as_deref(), inflow, place);
    }

    /// The terminal, the standard streams and the null device are no files.
    pub fn record_write(&mut self, change: FileChange, path: &Abstract<'a>, inflow: Taint, place: Place) {
        let target = pattern_of(path);
        match target.as_deref() {
            Some("/dev/tty") => self.facts.terminal_uses.push(place),
            Some("/dev/null" | "/dev/stdout" | "/dev/stderr" | "/dev/fd/1" | "/dev/fd/2") => {}
            Some(socket)
                if let Some(address) = socket.strip_prefix("/dev/tcp/").or(socket.strip_prefix("/dev/udp/")) =>
            {
                self.record_effect(EffectKind::ContactsHost, host_of(address), inflow, place);
            }
            target => self.record_effect(EffectKind::WritesFile(change), target, inflow, place),
        }
    }

    pub fn record_request(&mut self, url: &Abstract<'a>, inflow: Taint, place: Place) {
        self.record_effect(EffectKind::ContactsHost, pattern_of(url).as_deref().and_then(host_of), inflow, place);
    }

    /// Notes that `code` is run. A constant is like any other code of the hook's, and so no effect.
    pub fn record_evaluation(&mut self, code: &Abstract<'a>, place: Place) {
        if code.as_str().is_none() || code.taint.has(Taint::VERBATIM | Taint::DOWNLOAD) {
            self.record_effect(EffectKind::EvaluatesCode, None, code.taint, place);
        }
        if code.taint.has(Taint::DECODED) {
            self.record_gap(GapReason::DecodedText, None, place);
        }
    }
}

/// The value's text with `*` for each part that is only known at run time. `None` if no part is known.
pub fn pattern_of(value: &Abstract) -> Option<CompactString> {
    let mut pattern = CompactString::default();
    for piece in value.pieces() {
        match piece.likely_str() {
            Some((text, _)) => pattern.push_str(&text),
            None if pattern.ends_with('*') => {}
            None => pattern.push('*'),
        }
    }
    Some(pattern).filter(|pattern| !pattern.is_empty() && pattern != "*")
}

/// Without the scheme, the credentials, the port and the path.
fn host_of(url: &str) -> Option<&str> {
    let after_scheme = url.split_once("://").map_or(url, |(_, rest)| rest);
    let address = after_scheme.split(['/', '?', '#']).next()?.rsplit('@').next()?;
    let host = address.rsplit_once(':').filter(|(_, port)| !port.contains(']')).map_or(address, |(host, _)| host);
    Some(host).filter(|host| !host.is_empty() && *host != "*")
}

#[cfg(test)]
mod tests {
    use super::host_of;

    #[test]
    fn finds_the_host_in_a_url_with_unknown_parts() {
        assert_eq!(host_of("https://user:*@example.org:*/a@b"), Some("example.org"));
        assert_eq!(host_of("http://[::1]/x"), Some("[::1]"));
        assert_eq!(host_of("*/api"), None);
    }
}
