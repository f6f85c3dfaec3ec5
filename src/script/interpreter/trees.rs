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
        self.scripts.borrow_mut().entry(file.path.clone()).or_insert_with(|| {
            // Carriage returns have a rule of their own. Replacing them keeps every offset.
            let code = file.code().unwrap_or_default().replace("\\\r\n", " \\\n").replace('\r', "\n");
            self.arena.alloc(shell::parse(self.arena.alloc_str(&code), self.arena))
        })
    }

    pub(super) fn program(&self, file: &File, language: Language) -> &Program<'_> {
        let lower = || lower_program(file.code().unwrap_or_default(), language, self.arena);
        self.programs.borrow_mut().entry((file.path.clone(), language)).or_insert_with(lower)
    }
}
