//! What the machine computes with: abstract values, their logic, and the state at one point of a run.

mod frame;
mod join;
mod logic;
mod map;
mod object;
mod state;
mod value;

pub use frame::{Closure, Frame, ScopeId, ShellFunction};
pub use join::join_paths;
pub use logic::Truth;
pub use map::{Key, Map};
pub use object::ObjectBuilder;
pub use state::{Outcome, State, Variables};
pub use value::{Abstract, Member, Object, Shape, Side, taint_of};
