//! The syntax trees of script files, each made once however many hooks run it.

use std::cell::RefCell;
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use crate::arena::Arena;
use crate::script::ir::{Program, lower_program};
use crate::script::source::{File, Language};
use crate::shell::{self, Script};

pub struct Trees<'t> {
    arena: &'t Arena,
    scripts: RefCell<FxHashMap<PathBuf, &'t Script<'t>>>,
    programs: RefCell<FxHashMap<(PathBuf, Language), &'t Program<'t>>>,
}

impl<'t> Trees<'t> {
    pub fn new(arena: &'t Arena) -> Self {
        Self { arena, scripts: RefCell::default(), programs: RefCell::default() }
    }

    pub(super) fn script(&self, file: &File) -> &Script<'_> {
        let parse = || shell::parse_with_lf(file.code().unwrap_or_default(), self.arena);
        self.scripts.borrow_mut().entry(file.path.clone()).or_insert_with(parse)
    }

    pub(super) fn program(&self, file: &File, language: Language) -> &Program<'_> {
        let lower = || lower_program(file.code().unwrap_or_default(), language, self.arena);
        self.programs.borrow_mut().entry((file.path.clone(), language)).or_insert_with(lower)
    }
}
