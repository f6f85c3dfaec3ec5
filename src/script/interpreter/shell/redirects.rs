//! Redirections.

use crate::script::domain::{Abstract, Shape};
use crate::script::facts::{FileChange, GapReason, Stream, Taint};
use crate::script::interpreter::io::{Sink, Stdin};
use crate::script::interpreter::machine::Machine;
use crate::shell::{Redirect, RedirectKind};

impl<'a> Machine<'a, '_> {
    /// `arguments` is where the command's words come from. What it is given to read is left in `stdin`.
    pub(super) fn redirect(&mut self, redirect: &Redirect<'a>, arguments: Taint, stdin: &mut Option<Abstract<'a>>) {
        let (target, place) = (self.expand(&redirect.target), self.place(&redirect.span));
        let name = target.as_str().unwrap_or_default();
        if name == "/dev/tty" && matches!(redirect.kind, RedirectKind::Read | RedirectKind::Duplicate) {
            self.facts.terminal_uses.push(place);
        }
        let sink = match (redirect.kind, &*name) {
            (RedirectKind::Read, "/dev/stdin") => return,
            (RedirectKind::Read | RedirectKind::Text, _) => {
                let is_text = redirect.kind == RedirectKind::Text || matches!(target.shape, Shape::Input(None));
                if !is_text && !matches!(&*name, "/dev/null" | "/dev/tty") {
                    self.record_read(&target, place);
                }
                let text = if is_text { target } else { target.derived(place).tainted(Taint::FILE) };
                *stdin = Some(text).filter(|_| redirect.descriptor == 0).or(stdin.take());
                return;
            }
            (RedirectKind::Duplicate, "1") | (_, "/dev/stdout" | "/dev/fd/1") => self.sinks[0],
            (RedirectKind::Duplicate, "2") | (_, "/dev/stderr" | "/dev/fd/2") => self.sinks[1],
            (RedirectKind::Duplicate, _) => {
                // Other descriptors are not followed.
                if name.parse::<u8>().is_ok() {
                    self.record_gap(GapReason::Unsupported, None, place);
                } else if name != "-" {
                    self.record_write(FileChange::Replace, &target, arguments, place);
                }
                Sink::Elsewhere
            }
            _ => {
                let change = if redirect.appends() { FileChange::Append } else { FileChange::Replace };
                let piped = if let Stdin::Piped(value) = self.stdin { value.taint } else { Taint::NONE };
                self.record_write(change, &target, arguments | piped, place);
                let stream = if redirect.descriptor == 2 { Stream::Stderr } else { Stream::Stdout };
                if self.frame.file.is_none() { Sink::Discarded(stream, place) } else { Sink::Elsewhere }
            }
        };
        match (redirect.kind, redirect.descriptor) {
            (RedirectKind::WriteBoth, _) => self.sinks = [sink; 2],
            (_, descriptor @ (1 | 2)) => self.sinks[descriptor as usize - 1] = sink,
            _ => {}
        }
    }
}
