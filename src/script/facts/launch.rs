//! A script file that is started.

use std::sync::Arc;

use crate::script::source::{File, Language, Place};

#[derive(Debug)]
pub struct Launch {
    /// The path with its variables replaced.
    pub path: String,
    /// `None` if the path is relative to a folder that is not known.
    pub file: Option<Arc<File>>,
    pub anchor: Anchor,
    pub runner: Runner,
    pub language: Language,
    /// The arguments after the path, `None` where not constant.
    pub arguments: Vec<Option<String>>,
    /// Whether the handler's own command names it, and not a script.
    pub is_in_command: bool,
    /// Whether the hook has changed its folder by then.
    pub is_after_cd: bool,
    /// The word that names it.
    pub place: Place,
}

impl Launch {
    /// Whether the handler's own command names it, and it is known not to be there.
    pub fn is_missing_for_command(&self) -> bool {
        self.is_in_command && self.file.as_ref().is_some_and(|file| !file.is_file())
    }
}

/// What a script's path starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// The project, the plugin or another script.
    Root,
    Home,
    /// The folder that Claude happens to be in.
    WorkingFolder,
    /// It is written out in full.
    Absolute,
    /// Something that the analysis could only guess.
    Guess,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Runner {
    /// By its path alone.
    Direct,
    Interpreter(String),
    Sourced,
}
