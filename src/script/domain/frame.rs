//! Where code runs, and functions with the place of their definition.

use crate::script::facts::Taint;
use crate::script::ir::Function;
use crate::script::source::{Language, SourceId};
use crate::shell::Statement;

pub type ScopeId = usize;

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

pub struct Closure<'a> {
    pub function: &'a Function<'a>,
    /// That of its definition.
    pub frame: Frame,
}

pub struct ShellFunction<'a> {
    pub body: &'a Statement<'a>,
    /// The definition that it replaced, which may have been made on another path and still hold there.
    pub earlier: Option<&'a ShellFunction<'a>>,
    /// That of its definition.
    pub frame: Frame,
}
