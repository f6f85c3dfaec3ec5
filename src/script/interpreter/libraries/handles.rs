//! Open files and connections.
//!
//! Opening one records its effect at once, so that the effect is not lost if the object is. The object is a library's
//! name that holds the effect's index, and what is later given to it is added to what flows into that effect.

use crate::script::domain::{Abstract, Shape};
use crate::script::facts::{EffectKind, FileChange, Taint};
use crate::script::interpreter::effects::host_of;
use crate::script::interpreter::eval::Call;
use crate::script::interpreter::machine::Machine;
use crate::script::source::Place;

/// No name of any language starts so.
const PREFIX: &str = "open ";

/// The index in `Facts::effects` of the effect that the library's `name` stands for.
pub fn effect_behind(name: &str) -> Option<usize> {
    name.strip_prefix(PREFIX)?.parse().ok()
}

impl Abstract<'_> {
    pub(super) fn as_handle(&self) -> Option<usize> {
        if let Shape::Library(name) = self.shape { effect_behind(name) } else { None }
    }
}

impl<'a> Machine<'a, '_> {
    pub(super) fn open_for_writing(
        &mut self,
        change: FileChange,
        path: &Abstract<'a>,
        inflow: Taint,
        place: Place,
    ) -> Abstract<'a> {
        if let Some(index) = path.as_handle() {
            self.feed(index, inflow);
            return *path;
        }
        self.record_write(change, path, inflow, place);
        self.handle_of(EffectKind::WritesFile(change), place).tainted(Taint::FILE)
    }

    pub(super) fn connect(&mut self, address: Abstract<'a>, call: &Call<'a>) -> Abstract<'a> {
        self.record_request(&address, call.taint(), call.place);
        self.receive(call);
        self.handle_of(EffectKind::ContactsHost, call.place).tainted(Taint::DOWNLOAD)
    }

    /// The response to `call`, which its callbacks are given too.
    pub(super) fn receive(&mut self, call: &Call<'a>) -> Abstract<'a> {
        self.call_plainly(&mut Call { receiver: Abstract::unknown(Taint::DOWNLOAD, call.place), ..*call })
    }

    fn handle_of(&mut self, kind: EffectKind, place: Place) -> Abstract<'a> {
        self.spend(self.facts.effects.len() / 64);
        match self.facts.effects.iter().rposition(|effect| effect.place == place && effect.kind == kind) {
            Some(index) => Abstract::of(Shape::Library(self.arena.concat([PREFIX, &index.to_string()])), place),
            None => Abstract::unknown(Taint::NONE, place),
        }
    }

    /// Every member of a handle is the handle again, as `client.messages` is, except for a file's name.
    pub(super) fn handle_member(&mut self, handle: &'a str, index: usize, name: &str, place: Place) -> Abstract<'a> {
        let effect = &self.facts.effects[index];
        match effect.target.as_deref().filter(|_| name == "name" && effect.kind != EffectKind::ContactsHost) {
            Some(path) if let Some(folder) = path.strip_suffix("/*") => {
                self.path_below(&Abstract::string(self.arena.alloc_str(folder), Taint::NONE, place))
            }
            Some(path) => Abstract::string(self.arena.alloc_str(path), Taint::NONE, place),
            None => Abstract::of(Shape::Library(handle), place),
        }
    }

    pub(super) fn call_handle(&mut self, index: usize, call: &Call<'a>) -> Abstract<'a> {
        let mut call = Call { receiver: Abstract::default(), ..*call };
        if self.facts.effects[index].kind != EffectKind::ContactsHost {
            self.feed(index, call.taint());
            return self.call_plainly(&mut call).tainted(Taint::FILE);
        }
        // A session or a socket learns its host from a later call.
        if let Some(address) = call.address().filter(|_| self.facts.effects[index].target.is_none()) {
            let url = self.spellings_of(&address).remove(0);
            self.facts.effects[index].target = host_of(&url).map(Into::into);
        }
        let other_url = call.address().filter(|address| {
            let url = self.spellings_of(address).remove(0);
            url.contains("://") && host_of(&url) != self.facts.effects[index].target.as_deref()
        });
        match other_url {
            Some(url) => self.record_request(&url, call.taint(), call.place),
            None => self.feed(index, call.taint()),
        }
        self.receive(&call)
    }

    /// A handle among the arguments is given the others, as by `json.dump(data, file)` or `response.pipe(file)`.
    pub(super) fn feed_handles(&mut self, call: &Call<'a>) {
        let passed = || call.arguments.iter().chain(call.keywords.iter().map(|keyword| &keyword.1));
        for index in passed().filter_map(Abstract::as_handle) {
            let others = passed().filter(|it| it.as_handle() != Some(index));
            self.feed(index, others.fold(call.receiver.taint, |inflow, it| inflow | it.taint));
        }
    }

    fn feed(&mut self, index: usize, inflow: Taint) {
        let inflow = self.as_sent(inflow);
        self.facts.effects[index].taint |= inflow;
    }
}
