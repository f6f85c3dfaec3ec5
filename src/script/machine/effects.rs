//! Input and output.

use smallvec::SmallVec;

use super::{Kind, Machine, Value};
use crate::script::output::Content;
use crate::script::place::{Source, SourceId};
use crate::script::{EmptyRead, Evaluation, Field, Place, Stream, Taint, Write};

/// Stands in embedded code for a part that is only known at run time. It is a name in every language.
pub const HOLE: &str = "__hole__";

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
    Piped(Value<'a>),
    /// The here-document at this place, which held the program itself.
    Program(Place),
}

/// A value's text as a source of its own.
pub struct Embedded<'a> {
    pub source: SourceId,
    pub text: &'a str,
    /// The pieces that [`HOLE`] stands for, each with its offset.
    pub holes: &'a [(usize, Value<'a>)],
}

impl<'a> Machine<'a, '_> {
    /// Writes `value` to the descriptor that is `stream` to the writer.
    pub fn write(&mut self, stream: Stream, value: &Value<'a>, place: Place) {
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
                let separator = Value::string(if is_needed { "\n" } else { "" }, Taint::NONE, place);
                self.state.captured = Value::concat(self.arena, [earlier, separator, *value], place);
                return;
            }
        };
        let first = self.facts.writes.len();
        for (value, side) in self.state.narrow(value).alternatives() {
            let cause = self.cause_on(side);
            let Some(content) = Content::of(value, cause, self) else { continue };
            let (mark, passed, side) = (self.mark(), self.passed_on(side), side.map(|side| side.mark));
            self.facts.writes.push(Write { stream, content, taint: value.taint, place, cause, mark, side, passed });
        }
        self.facts.writes[first..].iter().for_each(|write| self.state.passed.insert(write.mark));
        if let Sink::Discarded(_, redirect) = sink {
            self.facts.discarded.extend(self.facts.writes.drain(first..).map(|write| (redirect, write)));
        }
    }

    /// Plays `work` with its stdout collected. Gives what it wrote and its result.
    pub fn capture(&mut self, work: impl FnOnce(&mut Self) -> Value<'a>) -> (Value<'a>, Value<'a>) {
        let outer = std::mem::replace(&mut self.state.captured, Value::of(Kind::Absent, Place::default()));
        let sinks = self.sinks;
        self.sinks = [Sink::Captured, if sinks[1] == Sink::Captured { Sink::Elsewhere } else { sinks[1] }];
        let result = self.subprocess(work);
        self.sinks = sinks;
        (std::mem::replace(&mut self.state.captured, outer), result)
    }

    pub fn with_stdin(&mut self, stdin: Stdin<'a>, work: impl FnOnce(&mut Self) -> Value<'a>) -> Value<'a> {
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
    pub fn drain_stdin(&mut self, place: Place) -> Value<'a> {
        let value = self.peek_stdin(place);
        if matches!(value.kind, Kind::Input(None))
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
    pub fn peek_stdin(&mut self, place: Place) -> Value<'a> {
        match &self.stdin {
            Stdin::Piped(value) => return self.state.narrow(value),
            Stdin::Program(culprit) => {
                self.facts.empty_reads.push(EmptyRead { place, culprit: *culprit, is_replaced: true });
            }
            Stdin::Event => {}
        }
        self.facts.reads_event = true;
        Value::new(Kind::Input(None), Taint::of_field(&[]), place)
    }

    /// The field `key` of the event, or of its field `parent`.
    pub fn read_field(&mut self, parent: Option<usize>, key: &str, place: Place) -> Value<'a> {
        let above = parent.map_or(&[][..], |parent| &self.facts.fields[parent].path);
        if above.len() > 3 {
            return Value::unknown(Taint::INPUT | Taint::SUBJECT, place);
        }
        let path: SmallVec<[&str; 4]> = above.iter().map(|key| &**key).chain([key]).collect();
        let (taint, path) = (Taint::of_field(&path), path.into_iter().map(Into::into).collect());
        self.facts.fields.push(Field { path, place, fallbacks: SmallVec::new() });
        match self.event {
            // This is what lets one script serve several events and be judged for each.
            Some(event) if parent.is_none() && key == "hook_event_name" => Value::string(event.name, taint, place),
            _ => Value::new(Kind::Input(Some(self.facts.fields.len() - 1)), taint, place),
        }
    }

    /// Notes that `second` stands in for `first`. If `first` is certainly a field, gives the one that the event has.
    pub fn field_or(&mut self, first: &Value<'a>, second: &Value<'a>) -> Option<Value<'a>> {
        let fields = &mut self.facts.fields;
        let field = |(value, _): (&Value, _)| if let Kind::Input(field) = value.kind { field } else { None };
        let reads = first.alternatives().chain(second.alternatives()).filter_map(field);
        let group: SmallVec<[usize; 2]> =
            reads.flat_map(|it| fields[it].fallbacks.iter().copied().chain([it])).take(16).collect();
        if group.len() > 1 {
            group.iter().for_each(|&member| fields[member].fallbacks.clone_from(&group));
        }
        match (&first.kind, &second.kind) {
            (Kind::Input(Some(it)), Kind::Input(_))
                if self.event.is_some_and(|event| !event.has_input(&fields[*it].path[0])) =>
            {
                Some(*second)
            }
            (Kind::Input(_), _) => Some(*first),
            _ => None,
        }
    }

    /// Notes that `values` are searched, or handed to code that is not followed.
    pub fn consume(&mut self, values: &[Value<'a>]) {
        for (value, _) in values.iter().flat_map(Value::alternatives) {
            self.facts.uses_absent_argument |= value.taint.has(Taint::ARGUMENT);
            self.facts.reads_whole_event |= self.has_fields(value);
        }
    }

    /// Whether it is the event or its `tool_input`, and no single text from those.
    pub fn has_fields(&self, value: &Value<'a>) -> bool {
        let is_tool_input =
            |field: usize| matches!(self.facts.fields[field].path.as_slice(), [only] if &**only == "tool_input");
        matches!(value.kind, Kind::Input(field) if field.is_none_or(is_tool_input))
    }

    /// Notes that `code` is run.
    pub fn evaluate(&mut self, code: &Value<'a>, place: Place) {
        if code.taint.has(Taint::VERBATIM | Taint::DOWNLOAD) {
            self.facts.evaluations.push(Evaluation { taint: code.taint, place });
        }
    }

    pub fn embed(&mut self, value: &Value<'a>) -> Embedded<'a> {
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
