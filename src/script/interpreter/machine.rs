//! The machine's registers, its limits and its processes.

use rustc_hash::FxHashSet;

use super::flow::Jump;
use super::io::{Sink, Stdin};
use super::job::{Budget, Job, Roots};
use super::notes::Searches;
use super::trees::Trees;
use crate::arena::{Arena, ArenaVec};
use crate::claude::Event;
use crate::script::domain::{Abstract, Frame, Map, Outcome, ScopeId, Shape, ShellFunction, State};
use crate::script::facts::{Effect, Facts, Gap, GapReason, Point, Taint};
use crate::script::source::{Language, Loader, Place};
use crate::text::Span;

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
    pub loader: Loader<'a>,
    /// Its steps count down.
    pub budget: Budget,
    /// The effects and gaps that `facts` has, so that each is recorded once.
    pub seen_effects: FxHashSet<Effect>,
    pub seen_gaps: FxHashSet<Gap>,
    /// The functions and files that are running, so that recursion is not followed.
    pub active: ArenaVec<'a, usize>,
    pub scope_parents: ArenaVec<'a, Option<ScopeId>>,
    pub next_point: Point,
    /// How many forks a constant has decided.
    pub decided_forks: usize,
    /// What conditions have held against a pattern or a limit so far, but for the event as a whole.
    pub matched: Taint,
    pub searches: Searches<'a>,
    nesting: usize,
}

/// What belongs to one operating system process.
#[derive(Clone, Copy, Default)]
pub struct Process<'a> {
    /// The scope of its environment, which is also that of a shell's variables.
    pub environment: ScopeId,
    pub script: Abstract<'a>,
    pub arguments: Option<&'a [Abstract<'a>]>,
    pub functions: Map<'a, ShellFunction<'a>>,
    pub last_status: Abstract<'a>,
    pub exits_on_error: bool,
    pub has_pipefail: bool,
    /// Whether the hook does not wait for it.
    pub is_detached: bool,
    /// Whether it is the shell of a `$(...)`.
    pub is_substitution: bool,
    /// Those on the command line of the shell that is about to start.
    pub options_for_child: &'a [Abstract<'a>],
    /// Whether a file that could not be read may have set any variable.
    pub has_unknown_variables: bool,
    /// By path.
    pub modules: Map<'a, ScopeId>,
    /// Callbacks that run once the main program has finished.
    pub deferred: &'a [(Abstract<'a>, &'a [Abstract<'a>])],
    /// What the values that the current promise was resolved with come from.
    pub resolved: Taint,
}

impl<'a, 'k> Machine<'a, 'k> {
    pub fn new(job: &Job<'a>, loader: Loader<'a>, trees: &'a Trees<'k>, arena: &'a Arena, budget: Budget) -> Self {
        let captured = Abstract::of(Shape::Absent, Place::default());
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
            event: job.event,
            roots: job.roots,
            loader,
            budget,
            seen_effects: FxHashSet::default(),
            seen_gaps: FxHashSet::default(),
            active: arena.vec(8),
            scope_parents,
            next_point: Point::default(),
            decided_forks: 0,
            matched: Taint::NONE,
            searches: Searches::default(),
            nesting: 0,
        }
    }

    pub fn place(&self, span: &Span) -> Place {
        Place::new(self.frame.source, span)
    }

    /// Takes one step, unless the path is dead or a limit has been reached.
    pub fn step(&mut self, place: Place, work: impl FnOnce(&mut Self) -> Abstract<'a>) -> Abstract<'a> {
        if !self.state.is_live {
            return Abstract::default();
        }
        if self.is_exhausted() || self.nesting == MAX_NESTING {
            return self.give_up(GapReason::Limit, place);
        }
        self.spend(1);
        self.nesting += 1;
        let value = work(self);
        self.nesting -= 1;
        value
    }

    pub fn is_exhausted(&self) -> bool {
        self.budget.steps == 0
            || self.next_point.0 >= self.budget.points
            || self.arena.allocated_bytes() > MAX_VALUE_BYTES
    }

    /// Charges for work that grows with the size of a text or of the state.
    pub fn spend(&mut self, steps: usize) {
        self.budget.steps = self.budget.steps.saturating_sub(steps);
    }

    /// Runs `work`, unless the function or file at `address` is already running.
    pub fn unless_recursive<T>(
        &mut self,
        address: *const T,
        work: impl FnOnce(&mut Self) -> Abstract<'a>,
    ) -> Abstract<'a> {
        if self.active.contains(&address.addr()) {
            return Abstract::unknown(Taint::OPAQUE, Place::default());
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

    pub fn new_point(&mut self) -> Point {
        self.next_point.0 += 1;
        Point(self.next_point.0 - 1)
    }

    /// Runs `work` as a process of its own: an exit ends only that, and its variables are lost. Gives its status.
    pub fn subprocess(&mut self, work: impl FnOnce(&mut Self) -> Abstract<'a>) -> Abstract<'a> {
        let (process, sinks, scopes) = (self.process, self.sinks, self.state.scopes);
        let (jumps, cause) = (self.jumps.len(), self.state.cause);
        let status = work(self);
        (self.process, self.sinks) = (process, sinks);
        if self.jumps.len() == jumps && self.state.is_live {
            self.state.scopes = scopes;
            return status;
        }
        let mut paths = vec![self.leave(status)];
        paths.extend(self.jumps.drain(jumps..).map(|jump| Outcome { state: jump.state, value: jump.value }));
        for path in &mut paths {
            path.state.scopes = scopes;
        }
        self.join(&mut paths, cause)
    }

    /// Runs `work` as a new program, which inherits only the environment.
    pub fn spawn(
        &mut self,
        script: Abstract<'a>,
        arguments: &[Abstract<'a>],
        work: impl FnOnce(&mut Self) -> Abstract<'a>,
    ) -> Abstract<'a> {
        let options = std::mem::take(&mut self.process.options_for_child);
        let is_for_output =
            self.sinks[0] == Sink::Captured && (self.process.is_substitution || !self.frame.language.is_shell());
        let exits = self.facts.exits.len();
        let status = self.subprocess(|machine| {
            let parent =
                if machine.frame.language.is_shell() { machine.frame.scope } else { machine.process.environment };
            let environment = machine.open_scope(Some(parent));
            machine.process = Process {
                environment,
                script,
                arguments: Some(machine.arena.alloc_copy(arguments)),
                has_unknown_variables: machine.process.has_unknown_variables,
                is_detached: machine.process.is_detached,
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
        });
        // One that prints nothing, or that judges the event, is a guard whose status matters.
        if is_for_output && !self.state.captured.is_empty() {
            for exit in &mut self.facts.exits[exits..] {
                exit.is_in_helper |= !(exit.cause.is_selected && exit.cause.taint.has(Taint::COMMAND | Taint::PROMPT));
            }
        }
        status
    }
}
