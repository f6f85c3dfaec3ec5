//! The abstract machine that every language runs on: its limits and its processes.

mod effects;
mod flow;
mod logic;
mod map;
mod object;
mod operations;
mod scopes;
mod state;
mod value;

pub use effects::{Embedded, HOLE, Sink, Stdin};
pub use flow::{Jump, JumpKind};
pub use logic::Truth;
pub use map::{Key, Map};
pub use object::{Draft, Member, Object};
pub use state::ScopeId;
use state::State;
pub use value::{Kind, Side, Value, taint_of};

use super::marks::Mark;
use super::place::SourceId;
use super::sh::ShellFunction;
use super::trees::Trees;
use super::{Facts, Language, Place, Roots, Scripts, Taint};
use crate::arena::{Arena, ArenaVec};
use crate::claude::Event;
use crate::text::Span;

/// Steps of one analysis. The largest public hook that was tried takes a fraction of this.
const FUEL: usize = 200_000;
/// Writes, exits and sides of forks. Each keeps a set of the others, so memory is quadratic in this.
const MAX_MARKS: Mark = Mark(8192);
/// Values are only freed at the end of an analysis.
const MAX_VALUE_BYTES: usize = 64 << 20;
/// Statements, expressions and calls inside one another, which bounds the stack.
const MAX_NESTING: usize = 120;

pub struct Machine<'a, 'k> {
    pub arena: &'a Arena,
    pub trees: &'a Trees<'k>,
    pub facts: Facts,
    pub state: State<'a>,
    pub process: Process<'a>,
    pub frame: Frame,
    pub stdin: Stdin<'a>,
    /// Where descriptors 1 and 2 lead.
    pub sinks: [Sink; 2],
    /// Paths that have left by an exit, a return or the like, until the place that they go to takes them.
    pub jumps: Vec<Jump<'a>>,
    pub event: Option<&'static Event>,
    pub roots: Roots<'a>,
    pub files: Scripts<'a>,
    /// False when only the names of the scripts are wanted.
    pub follows_files: bool,
    /// The functions and files that are running, so that recursion is not followed.
    pub active: ArenaVec<'a, usize>,
    scope_parents: ArenaVec<'a, Option<ScopeId>>,
    next_mark: Mark,
    /// How many forks a constant has decided.
    decided_forks: usize,
    fuel: usize,
    nesting: usize,
}

/// What belongs to one operating system process.
#[derive(Clone, Copy, Default)]
pub struct Process<'a> {
    /// The scope of its environment, which is also that of a shell's variables.
    pub environment: ScopeId,
    pub script: Value<'a>,
    pub arguments: Option<&'a [Value<'a>]>,
    pub functions: Map<'a, ShellFunction<'a>>,
    pub last_status: Value<'a>,
    pub exits_on_error: bool,
    pub has_pipefail: bool,
    /// Those on the command line of the shell that is about to start.
    pub options_for_child: &'a [Value<'a>],
    /// Whether a file that could not be read may have set any variable.
    pub has_unknown_variables: bool,
    /// By path.
    pub modules: Map<'a, ScopeId>,
    /// Callbacks that run once the main program has finished.
    pub deferred: &'a [(Value<'a>, &'a [Value<'a>])],
    /// What the values that the current promise was resolved with come from.
    pub resolved: Taint,
}

/// What belongs to the code that is running now.
#[derive(Clone, Copy)]
pub struct Frame {
    pub source: SourceId,
    pub language: Language,
    pub scope: ScopeId,
    /// The script, which is `None` in the handler's own command.
    pub file: Option<SourceId>,
    /// What the parts of embedded code that are only known at run time come from.
    pub hole_taint: Option<Taint>,
    pub is_in_function: bool,
    /// Whether `$1` is a shell function's own, and not the script's.
    pub has_own_arguments: bool,
    /// Whether a shell is testing the status, so that `set -e` lets a failure pass.
    pub is_condition: bool,
}

impl<'a, 'k> Machine<'a, 'k> {
    pub fn new(
        event: Option<&'static Event>,
        roots: Roots<'a>,
        files: Scripts<'a>,
        trees: &'a Trees<'k>,
        arena: &'a Arena,
    ) -> Self {
        let captured = Value::of(Kind::Absent, Place::default());
        let mut scope_parents = arena.vec(32);
        scope_parents.push(None);
        Self {
            arena,
            trees,
            facts: Facts::default(),
            state: State { is_live: true, scopes: arena.alloc([(0, Map::default())]), captured, ..State::default() },
            process: Process { arguments: Some(&[]), ..Process::default() },
            frame: Frame {
                source: 0,
                language: Language::Sh,
                scope: 0,
                file: None,
                hole_taint: None,
                is_in_function: false,
                has_own_arguments: false,
                is_condition: false,
            },
            stdin: Stdin::Event,
            sinks: [Sink::Stdout, Sink::Stderr],
            jumps: Vec::with_capacity(8),
            event,
            roots,
            files,
            follows_files: true,
            active: arena.vec(8),
            scope_parents,
            next_mark: Mark::default(),
            decided_forks: 0,
            fuel: FUEL,
            nesting: 0,
        }
    }

    pub fn place(&self, span: &Span) -> Place {
        Place::new(self.frame.source, span)
    }

    /// Takes one step, unless the path is dead or a limit has been reached.
    #[inline(always)]
    pub fn step(&mut self, work: impl FnOnce(&mut Self) -> Value<'a>) -> Value<'a> {
        if !self.state.is_live {
            return Value::default();
        }
        if self.is_exhausted() || self.nesting == MAX_NESTING {
            return self.give_up(Place::default());
        }
        self.fuel -= 1;
        self.nesting += 1;
        let value = work(self);
        self.nesting -= 1;
        value
    }

    pub fn is_exhausted(&self) -> bool {
        self.fuel == 0 || self.next_mark >= MAX_MARKS || self.arena.allocated_bytes() > MAX_VALUE_BYTES
    }

    /// Charges for work that grows with the size of a text or of the state.
    pub fn spend(&mut self, steps: usize) {
        self.fuel = self.fuel.saturating_sub(steps);
    }

    /// The result of code that is not followed.
    pub fn give_up(&mut self, place: Place) -> Value<'a> {
        self.facts.is_partial = true;
        if self.facts.gaps.is_empty() {
            self.facts.gaps.push(super::Gap { reason: super::GapReason::Unsupported, target: None, place });
        }
        Value::unknown(Taint::OPAQUE, place)
    }

    /// Runs `work`, unless the function or file at `address` is already running.
    pub fn unless_recursive<T>(&mut self, address: *const T, work: impl FnOnce(&mut Self) -> Value<'a>) -> Value<'a> {
        if self.active.contains(&address.addr()) {
            return Value::unknown(Taint::OPAQUE, Place::default());
        }
        self.active.push(address.addr());
        let value = work(self);
        self.active.pop();
        value
    }

    pub fn in_frame<T>(&mut self, frame: Frame, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = work(self);
        self.frame = outer;
        result
    }

    pub fn mark(&mut self) -> Mark {
        self.next_mark.0 += 1;
        Mark(self.next_mark.0 - 1)
    }

    /// Runs `work` as a process of its own: an exit ends only that, and its variables are lost. Gives its status.
    pub fn subprocess(&mut self, work: impl FnOnce(&mut Self) -> Value<'a>) -> Value<'a> {
        let (process, sinks, scopes) = (self.process, self.sinks, self.state.scopes);
        let (jumps, cause) = (self.jumps.len(), self.state.cause);
        let status = work(self);
        (self.process, self.sinks) = (process, sinks);
        if self.jumps.len() == jumps && self.state.is_live {
            self.state.scopes = scopes;
            return status;
        }
        let ends = self.jumps.drain(jumps..).map(|jump| (jump.state, jump.value));
        let mut paths: Vec<_> = std::iter::once((std::mem::take(&mut self.state), status)).chain(ends).collect();
        paths.iter_mut().for_each(|path| path.0.scopes = scopes);
        self.join(&mut paths, cause)
    }

    /// Runs `work` as a new program, which inherits only the environment.
    pub fn spawn(
        &mut self,
        script: Value<'a>,
        arguments: &[Value<'a>],
        work: impl FnOnce(&mut Self) -> Value<'a>,
    ) -> Value<'a> {
        let options = std::mem::take(&mut self.process.options_for_child);
        self.subprocess(|machine| {
            let parent =
                if machine.frame.language.is_shell() { machine.frame.scope } else { machine.process.environment };
            let environment = machine.open_scope(Some(parent));
            machine.process = Process {
                environment,
                script,
                arguments: Some(machine.arena.alloc_copy(arguments)),
                has_unknown_variables: machine.process.has_unknown_variables,
                ..Process::default()
            };
            machine.set_options(options);
            let frame = Frame {
                scope: environment,
                is_in_function: false,
                has_own_arguments: false,
                is_condition: false,
                ..machine.frame
            };
            machine.in_frame(frame, work)
        })
    }
}
