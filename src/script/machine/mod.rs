//! The abstract machine that every language runs on: its limits, variables and processes.

mod effects;
mod flow;
mod logic;
mod operations;
mod state;
mod value;

use std::rc::Rc;
use std::sync::Arc;

pub use effects::{Embedded, HOLE, Sink, Stdin};
pub use flow::{Jump, JumpKind};
pub use logic::Truth;
use rustc_hash::FxHashMap;
pub use state::ScopeId;
use state::State;
pub use value::{Kind, Member, Object, Side, Value, taint_of};

use super::marks::Mark;
use super::place::SourceId;
use super::sh::ShellFunction;
use super::{Facts, File, Language, Named, Place, Roots, Scripts, Taint, variables};
use crate::claude::Event;
use crate::text::Span;

/// Steps of one analysis. The largest public hook that was tried takes a fraction of this.
const FUEL: usize = 200_000;
/// Writes, exits and sides of forks. Each keeps a set of the others, so memory is quadratic in this.
const MAX_MARKS: Mark = Mark(8192);
/// Statements, expressions and calls inside one another, which bounds the stack.
const MAX_NESTING: usize = 120;

pub struct Machine<'a> {
    pub facts: Facts,
    pub state: State,
    pub process: Process,
    pub frame: Frame,
    pub stdin: Stdin,
    /// Where descriptors 1 and 2 lead.
    pub sinks: [Sink; 2],
    /// Paths that have left by an exit, a return or the like, until the place that they go to takes them.
    pub jumps: Vec<Jump>,
    pub event: Option<&'static Event>,
    pub roots: Roots<'a>,
    pub files: &'a Scripts<'a>,
    /// False when only the names of the scripts are wanted.
    pub follows_files: bool,
    /// The functions and files that are running, so that recursion is not followed.
    pub active: Vec<usize>,
    scope_parents: Vec<Option<ScopeId>>,
    next_mark: Mark,
    /// How many forks a constant has decided.
    decided_forks: usize,
    fuel: usize,
    nesting: usize,
}

/// What belongs to one operating system process.
#[derive(Clone, Default)]
pub struct Process {
    /// The scope of its environment, which is also that of a shell's variables.
    pub environment: ScopeId,
    pub script: Value,
    pub arguments: Option<Rc<[Value]>>,
    pub functions: Rc<FxHashMap<String, ShellFunction>>,
    pub last_status: Value,
    pub exits_on_error: bool,
    pub has_pipefail: bool,
    /// Those on the command line of the shell that is about to start.
    pub options_for_child: Vec<Value>,
    /// Whether a file that could not be read may have set any variable.
    pub has_unknown_variables: bool,
    pub modules: Vec<(Arc<File>, ScopeId)>,
    /// Callbacks that run once the main program has finished.
    pub deferred: Vec<(Value, Vec<Value>)>,
    /// What the values that the current promise was resolved with come from.
    pub resolved: Taint,
}

/// What belongs to the code that is running now.
#[derive(Clone)]
pub struct Frame {
    pub source: SourceId,
    pub language: Language,
    pub scope: ScopeId,
    /// The script, which is `None` in the handler's own command.
    pub file: Option<Arc<File>>,
    /// What the parts of embedded code that are only known at run time come from.
    pub hole_taint: Option<Taint>,
    pub is_in_function: bool,
    /// Whether `$1` is a shell function's own, and not the script's.
    pub has_own_arguments: bool,
    /// Whether a shell is testing the status, so that `set -e` lets a failure pass.
    pub is_condition: bool,
}

impl<'a> Machine<'a> {
    pub fn new(event: Option<&'static Event>, roots: Roots<'a>, files: &'a Scripts<'a>) -> Self {
        let captured = Value::of(Kind::Absent, Place::default());
        Self {
            facts: Facts::default(),
            state: State { is_live: true, scopes: vec![(0, Rc::default())], captured, ..State::default() },
            process: Process { arguments: Some(Rc::default()), ..Process::default() },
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
            jumps: Vec::new(),
            event,
            roots,
            files,
            follows_files: true,
            active: Vec::new(),
            scope_parents: vec![None],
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
    pub fn step(&mut self, work: impl FnOnce(&mut Self) -> Value) -> Value {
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
        self.fuel == 0 || self.next_mark >= MAX_MARKS
    }

    /// Charges for work that grows with the size of a text or of the state.
    pub fn spend(&mut self, steps: usize) {
        self.fuel = self.fuel.saturating_sub(steps);
    }

    /// The result of code that is not followed.
    pub fn give_up(&mut self, place: Place) -> Value {
        self.facts.is_partial = true;
        Value::unknown(Taint::OPAQUE, place)
    }

    /// Runs `work`, unless the function or file at `address` is already running.
    pub fn unless_recursive<T>(&mut self, address: *const T, work: impl FnOnce(&mut Self) -> Value) -> Value {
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

    pub fn open_scope(&mut self, parent: Option<ScopeId>) -> ScopeId {
        self.scope_parents.push(parent);
        self.state.scopes.push((self.scope_parents.len() - 1, Rc::default()));
        self.scope_parents.len() - 1
    }

    /// Forgets a scope on this path and on those that have jumped since there were `jumps`.
    pub fn close_scope(&mut self, id: ScopeId, jumps: usize) {
        for state in self.jumps[jumps..].iter_mut().map(|jump| &mut jump.state).chain([&mut self.state]) {
            state.scopes.retain(|scope| scope.0 != id);
        }
    }

    /// The scope at or above `from` that has the variable.
    pub fn scope_of(&self, name: &str, from: ScopeId) -> Option<ScopeId> {
        let mut outward = std::iter::successors(Some(from), |&scope| self.scope_parents[scope]);
        outward.find(|&scope| self.state.scope(scope).is_some_and(|variables| variables.contains_key(name)))
    }

    pub fn variable(&self, name: &str, from: ScopeId) -> Option<Value> {
        let mut outward = std::iter::successors(Some(from), |&scope| self.scope_parents[scope]);
        outward.find_map(|scope| self.state.scope(scope)?.get(name)).map(|value| self.state.narrow(value))
    }

    pub fn define(&mut self, scope: ScopeId, name: Arc<str>, value: Value) {
        let Some((_, variables)) = self.state.scopes.iter_mut().rev().find(|it| it.0 == scope) else { return };
        let copied = if Rc::strong_count(variables) > 1 { variables.len() } else { 0 };
        Rc::make_mut(variables).insert(name, value);
        self.spend(copied / 4);
    }

    /// A variable that the hook has not set itself.
    pub fn inherited_variable(&mut self, name: &str, place: Place) -> Value {
        let folder = |path: Option<&std::path::Path>, taint| match path {
            Some(path) => Value::string(&path.to_string_lossy(), taint, place),
            None => Value::unknown(taint, place),
        };
        match name {
            "CLAUDE_PROJECT_DIR" => return folder(Some(self.roots.project), Taint::ANCHORED),
            "CLAUDE_PLUGIN_ROOT" => return folder(self.roots.plugin, Taint::ANCHORED),
            "CLAUDE_PLUGIN_DATA" => return folder(None, Taint::ANCHORED),
            "HOME" => return folder(Some(self.roots.home), Taint::HOME),
            "PWD" => return Value::string(".", Taint::NONE, place),
            _ if self.process.has_unknown_variables => return Value::unknown(Taint::NONE, place),
            _ => self.facts.variables.push(Named { name: name.to_owned(), place }),
        }
        // A stand-in counts as what it was meant to hold, so that the script's other faults are found as well.
        let meant = variables::field_meant_by(name).map(|field| Taint::of_field(&field.split('.').collect::<Vec<_>>()));
        Value::unknown(meant.map_or(Taint::ENVIRONMENT, |taint| taint.without(Taint::VERBATIM | Taint::WHOLE)), place)
    }

    pub fn environment_variable(&mut self, name: &str, place: Place) -> Value {
        self.variable(name, self.process.environment).unwrap_or_else(|| self.inherited_variable(name, place))
    }

    /// The argument at `index`, from 0.
    pub fn argument(&mut self, index: usize, place: Place) -> Value {
        match self.process.arguments.as_ref().map(|arguments| arguments.get(index)) {
            None => Value::unknown(Taint::NONE, place),
            Some(Some(argument)) => self.state.narrow(argument),
            Some(None) if self.frame.has_own_arguments => Value::of(Kind::Absent, place),
            Some(None) => self.absent_argument(place),
        }
    }

    pub fn absent_argument(&mut self, place: Place) -> Value {
        self.facts.absent_arguments.push(place);
        Value::new(Kind::Absent, Taint::ARGUMENT, place)
    }

    /// Runs `work` as a process of its own: an exit ends only that, and its variables are lost. Gives its status.
    pub fn subprocess(&mut self, work: impl FnOnce(&mut Self) -> Value) -> Value {
        let (process, sinks, scopes) = (self.process.clone(), self.sinks, self.state.scopes.clone());
        let (jumps, cause) = (self.jumps.len(), self.state.cause);
        let status = work(self);
        let mut paths = vec![(std::mem::take(&mut self.state), status)];
        paths.extend(self.jumps.drain(jumps..).map(|jump| (jump.state, jump.value)));
        paths.iter_mut().for_each(|path| path.0.scopes.clone_from(&scopes));
        (self.process, self.sinks) = (process, sinks);
        self.join(paths, cause)
    }

    /// Runs `work` as a new program, which inherits only the environment.
    pub fn spawn(&mut self, script: Value, arguments: &[Value], work: impl FnOnce(&mut Self) -> Value) -> Value {
        let options = std::mem::take(&mut self.process.options_for_child);
        self.subprocess(|machine| {
            let parent =
                if machine.frame.language.is_shell() { machine.frame.scope } else { machine.process.environment };
            let environment = machine.open_scope(Some(parent));
            machine.process = Process {
                environment,
                script,
                arguments: Some(arguments.into()),
                has_unknown_variables: machine.process.has_unknown_variables,
                ..Process::default()
            };
            machine.set_options(&options);
            let frame = Frame {
                scope: environment,
                is_in_function: false,
                has_own_arguments: false,
                is_condition: false,
                ..machine.frame.clone()
            };
            machine.in_frame(frame, work)
        })
    }
}
