//! Work that takes time or outlasts the hook.

use compact_str::CompactString;

use super::cause::Cause;
use super::taint::Taint;
use crate::script::source::Place;

/// Something slow that the hook waits for.
#[derive(Debug)]
pub struct Delay {
    pub kind: DelayKind,
    pub place: Place,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DelayKind {
    /// For this many seconds.
    Sleep(f64),
    /// A session of Claude Code.
    Session,
    /// Tests, a build or a type check.
    Check,
    Network,
    /// A sound is played to its end.
    Sound,
}

/// The hook starts a session of Claude Code, by its command or through the Agent SDK.
#[derive(Debug)]
pub struct Session {
    pub place: Place,
    pub settings: SessionSettings,
    /// Whether it may start in another folder than the project's.
    pub is_elsewhere: bool,
    /// Whether some of its arguments are only known at run time.
    pub has_unknown_arguments: bool,
    /// Whether code that was not followed has run before it.
    pub is_after_gap: bool,
    /// What has been held against a pattern or a limit before it.
    pub matched: Taint,
}

/// Which settings a new session takes its hooks from.
#[derive(Debug, PartialEq, Eq)]
pub enum SessionSettings {
    All,
    /// These sources, such as `user`.
    Only(Vec<CompactString>),
    /// Hooks are switched off, or may be.
    None,
}

/// A test of whether a file is there.
#[derive(Debug)]
pub struct FileTest {
    /// Written like the target of an effect.
    pub path: Option<CompactString>,
    /// What the path is made from.
    pub taint: Taint,
    pub place: Place,
    /// How many of `Facts::effects` come before it.
    pub effects_before: usize,
}
