//! Input and output.

use smallvec::SmallVec;

use super::machine::Machine;
use crate::script::domain::{Abstract, Shape};
use crate::script::facts::{Content, EmptyRead, Field, GapReason, Stream, Taint, Write};
use crate::script::source::{HOLE, Place, Source, SourceId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sink {
    Stdout,
    Stderr,
    /// The innermost pipe or substitution.
    Captured,
    /// A file or nowhere.
    Elsewhere,
    /// The same, by a redirection of this stream in the handler's own command.
    Discarded(Stream, Place),
}

#[derive(Clone, Copy)]
pub enum Stdin<'a> {
    /// As Claude Code hands it over.
    Event,
    Piped(Abstract<'a>),
    /// The here-document at this place, which held the program itself.
    Program(Place),
}

/// A value's text as a source of its own.
pub struct Embedded<'a> {
    pub source: SourceId,
    pub text: &'a str,
    /// The pieces that [`HOLE`] stands for, each with its offset.
    pub holes: &'a [(usize, Abstract<'a>)],
}

impl<'a> Machine<'a, '_> {
    /// Writes `value` to the descriptor that is `stream` to the writer.
    pub fn write(&mut self, stream: Stream, value: &Abstract<'a>, place: Place) {
        if !self.state.is_live {
            return;
        }
        let sink = self.sinks[stream as usize];
        let stream = match sink {
            Sink::Stdout => Stream::Stdout,
            Sink::Stderr => Stream::Stderr,
            Sink::Discarded(stream, _) if self.frame.file.is_some() => stream,
            Sink::Elsewhere | Sink::Discarded(..) => return,
            Sink::Captured => {
                let earlier = self.state.narrow(&self.state.captured);
                let is_needed = !earlier.is_empty() && !value.is_empty();
                let separator = Abstract::string(if is_needed { "\n" } else { "" }, Taint::NONE, place);
                self.state.captured = Abstract::concat(self.arena, [earlier, separator, *value], place);
                return;
            }
        };
        let first = self.facts.writes.len();
        for (value, side) in self.state.narrow(value).alternatives() {
            let cause = self.cause_on(side);
            let Some(content) = self.content_of(value, cause) else { continue };
            if stream == Stream::Stdout && matches!(content, Content::Unknown) && value.taint.has(Taint::WIDENED) {
                self.give_up(GapReason::Limit, place);
            }
            if stream == Stream::Stdout && matches!((&content, value.shape), (Content::Json(_), Shape::Text(_))) {
                self.note_if_unescaped(value, place);
            }
            let (point, passed, side) = (self.new_point(), self.passed_on(side), side.map(|side| side.point));
            let (taint, language) = (value.taint, self.frame.language);
            self.facts.writes.push(Write { stream, content, taint, language, place, cause, point, side, passed });
        }
        for write in &self.facts.writes[first..] {
            self.state.passed.insert(write.point);
        }
        if let Sink::Discarded(_, redirect) = sink {
            self.facts.discarded.extend(self.facts.writes.drain(first..).map(|write| (redirect, write)));
        }
    }

    /// Plays `work` with its stdout collected. Gives what it wrote and its result.
    pub fn capture(&mut self, work: impl FnOnce(&mut Self) -> Abstract<'a>) -> (Abstract<'a>, Abstract<'a>) {
        let outer = std::mem::replace(&mut self.state.captured, Abstract::of(Shape::Absent, Place::default()));
        let sinks = self.sinks;
        self.sinks = [Sink::Captured, if sinks[1] == Sink::Captured { Sink::Elsewhere } else { sinks[1] }];
        let result = self.subprocess(work);
        self.sinks = sinks;
        (std::mem::replace(&mut self.state.captured, outer), result)
    }

    pub fn with_stdin(&mut self, stdin: Stdin<'a>, work: impl FnOnce(&mut Self) -> Abstract<'a>) -> Abstract<'a> {
        let (outer, drained) = (std::mem::replace(&mut self.stdin, stdin), self.state.drained.take());
        let jumps = self.jumps.len();
        let result = work(self);
        self.stdin = outer;
        for state in self.jumps[jumps..].iter_mut().map(|jump| &mut jump.state).chain([&mut self.state]) {
            state.drained = drained;
        }
        result
    }

    /// Reads stdin to its end.
    pub fn drain_stdin(&mut self, place: Place) -> Abstract<'a> {
        let value = self.peek_stdin(place);
        if !self.frame.language.is_shell() {
            self.note_json_input(&value);
        }
        if matches!(value.shape, Shape::Input(None))
            && let Some(culprit) = self.state.drained.replace(place)
        {
            // A second try after the first has failed does no harm.
            if !(self.state.cause.is_trouble() && self.state.cause.is_enclosing) {
                self.facts.empty_reads.push(EmptyRead { place, culprit, is_replaced: false });
            }
            self.state.drained = Some(culprit);
        }
        value
    }

    /// Reads some of stdin.
    pub fn peek_stdin(&mut self, place: Place) -> Abstract<'a> {
        match &self.stdin {
            Stdin::Piped(value) => return self.state.narrow(value),
            Stdin::Program(culprit) => {
                self.facts.empty_reads.push(EmptyRead { place, culprit: *culprit, is_replaced: true });
            }
            Stdin::Event => {}
        }
        self.facts.reads_event = true;
        Abstract::new(Shape::Input(None), Taint::of_field(&[]), place)
    }

    /// The field `key` of the event, or of its field `parent`.
    pub fn read_field(&mut self, parent: Option<usize>, key: &str, place: Place) -> Abstract<'a> {
        let above = parent.map_or(&[][..], |parent| &self.facts.fields[parent].path);
        if above.len() > 3 {
            return Abstract::unknown(Taint::INPUT | Taint::SUBJECT, place);
        }
        let path: SmallVec<[&str; 4]> = above.iter().map(|key| &**key).chain([key]).collect();
        let (taint, path) = (Taint::of_field(&path), path.into_iter().map(Into::into).collect());
        self.facts.fields.push(Field { path, place, fallbacks: SmallVec::new(), has_default: false });
        match self.event {
            // This is what lets one script serve several events and be judged for each.
            Some(event) if parent.is_none() && key == "hook_event_name" => Abstract::string(event.name, taint, place),
            _ => Abstract::new(Shape::Input(Some(self.facts.fields.len() - 1)), taint, place),
        }
    }

    /// Notes that `second` stands in for `first`. If `first` is certainly a field, gives the one that the event has.
    pub fn field_or(&mut self, first: &Abstract<'a>, second: &Abstract<'a>) -> Option<Abstract<'a>> {
        let fields = &mut self.facts.fields;
        let field = |(value, _): (&Abstract, _)| if let Shape::Input(field) = value.shape { field } else { None };
        let reads = first.alternatives().chain(second.alternatives()).filter_map(field);
        let group: SmallVec<[usize; 2]> =
            reads.flat_map(|it| fields[it].fallbacks.iter().copied().chain([it])).take(16).collect();
        if group.len() > 1 {
            for &member in &group {
                fields[member].fallbacks.clone_from(&group);
            }
        }
        if matches!(second.shape, Shape::Str(word) if !word.is_empty()) {
            for &member in &group {
                fields[member].has_default = true;
            }
        }
        match (&first.shape, &second.shape) {
            (Shape::Input(Some(it)), Shape::Input(_))
                if self.event.is_some_and(|event| !event.has_input(&fields[*it].path[0])) =>
            {
                Some(*second)
            }
            (Shape::Input(_), _) => Some(*first),
            _ => None,
        }
    }

    /// Notes that `values` are searched, or handed to code that is not followed.
    pub fn consume(&mut self, values: &[Abstract<'a>]) {
        for (value, _) in values.iter().flat_map(Abstract::alternatives) {
            self.facts.uses_absent_argument |= value.taint.has(Taint::ARGUMENT);
            self.facts.reads_whole_event |= self.has_fields(value);
        }
    }

    /// Whether it is the event or its `tool_input`, and no single text from those.
    pub fn has_fields(&self, value: &Abstract<'a>) -> bool {
        let is_tool_input =
            |field: usize| matches!(self.facts.fields[field].path.as_slice(), [only] if &**only == "tool_input");
        matches!(value.shape, Shape::Input(field) if field.is_none_or(is_tool_input))
    }

    pub fn embed(&mut self, value: &Abstract<'a>) -> Embedded<'a> {
        let arena = self.arena;
        let (mut length, mut pieces, mut holes) = (0, SmallVec::new(), arena.vec(0));
        let texts = arena.alloc_slice(value.pieces().iter().map(|piece| {
            let text = piece.as_str().map(|constant| arena.alloc_cow(constant)).unwrap_or_else(|| {
                holes.push((length, *piece));
                HOLE
            });
            pieces.push((length..length + text.len(), piece.place));
            length += text.len();
            text
        }));
        self.spend(length / 16);
        let text = if let [only] = *texts { only } else { arena.concat(texts.iter().copied()) };
        let is_in_shell = self.frame.language.is_shell();
        let source = self.facts.sources.add(Source::Embedded { text: text.into(), pieces, is_in_shell });
        Embedded { source, text, holes: holes.into_bump_slice() }
    }
}
