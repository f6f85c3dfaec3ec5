//! The syntax trees of script files, for the analyses of one thread.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::lower::{self, Program};
use super::{File, Language};
use crate::arena::Arena;
use crate::shell::{self, Script};

/// A tree is kept from its second use on. Most scripts serve one hook, and their memory is best reused while warm.
pub struct Trees<'k> {
    for_keeps: &'k Arena,
    /// For first uses. It is cleared after each analysis.
    pub scratch: Arena,
    /// By the file's address.
    scripts: RefCell<FxHashMap<usize, &'k Script<'k>>>,
    programs: RefCell<FxHashMap<(usize, Language), &'k Program<'k>>>,
}

impl<'k> Trees<'k> {
    pub fn new(for_keeps: &'k Arena, scratch: Arena) -> Self {
        Self { for_keeps, scratch, scripts: RefCell::default(), programs: RefCell::default() }
    }

    pub fn script(&self, file: &File) -> &Script<'_> {
        if file.is_first_use() {
            return parse_script(file, &self.scratch);
        }
        let key = std::ptr::from_ref(file).addr();
        self.scripts.borrow_mut().entry(key).or_insert_with(|| parse_script(file, self.for_keeps))
    }

    pub fn program(&self, file: &File, language: Language) -> &Program<'_> {
        let code = file.code().unwrap_or_default();
        if file.is_first_use() {
            return lower::program(code, language, &self.scratch);
        }
        let key = (std::ptr::from_ref(file).addr(), language);
        self.programs.borrow_mut().entry(key).or_insert_with(|| lower::program(code, language, self.for_keeps))
    }
}

fn parse_script<'a>(file: &File, arena: &'a Arena) -> &'a Script<'a> {
    let code = file.code().unwrap_or_default();
    // Carriage returns have a rule of their own. Replacing them keeps every offset.
    let code = match memchr::memchr(b'\r', code.as_bytes()) {
        Some(_) => arena.alloc_str(&code.replace("\\\r\n", " \\\n").replace('\r', "\n")),
        None => arena.alloc_str(code),
    };
    arena.alloc(shell::parse(code, arena))
}
