//! A script file.

use std::path::PathBuf;
use std::sync::Arc;

use super::language::Language;
use crate::shell::MAX_SCRIPT_BYTES;
use crate::text::{Files, Presence, Text};

#[derive(Debug)]
pub struct File {
    pub path: PathBuf,
    pub presence: Presence,
    contents: Contents,
}

#[derive(Debug)]
enum Contents {
    Text(Arc<Text>),
    Binary,
    /// It is no file, is too large, or could not be read.
    Unread,
}

impl File {
    pub(in crate::script) fn read(path: PathBuf, files: &dyn Files) -> Self {
        let mut file = Self::unread(path, files);
        if file.is_file()
            && !file.is_too_large()
            && let Ok(text) = files.read(&file.path)
        {
            file.contents = if text.as_str().contains('\0') { Contents::Binary } else { Contents::Text(text.into()) };
        }
        file
    }

    pub(in crate::script) fn unread(path: PathBuf, files: &dyn Files) -> Self {
        Self { presence: files.presence(&path), path, contents: Contents::Unread }
    }

    pub fn is_file(&self) -> bool {
        matches!(self.presence, Presence::File { .. })
    }

    pub fn is_too_large(&self) -> bool {
        matches!(self.presence, Presence::File { bytes, .. } if bytes > MAX_SCRIPT_BYTES as u64)
    }

    pub fn is_binary(&self) -> bool {
        matches!(self.contents, Contents::Binary)
    }

    /// `None` unless it is a readable text file of a script's size.
    pub fn text(&self) -> Option<&Arc<Text>> {
        if let Contents::Text(text) = &self.contents { Some(text) } else { None }
    }

    pub fn code(&self) -> Option<&str> {
        self.text().map(|text| text.as_str())
    }

    /// The first line after its `#!`.
    pub fn shebang(&self) -> Option<&str> {
        self.code()?.strip_prefix("#!")?.split('\n').next()
    }

    /// Whether a bundler has put it together from many packages.
    pub fn is_bundle(&self) -> bool {
        const MIN_BYTES: usize = 50_000;
        const MARKS: [&str; 5] =
            ["__commonJS", "__toESM", "__webpack_require__", "__nccwpck_require__", "\n// node_modules/"];
        self.code().is_some_and(|code| code.len() >= MIN_BYTES && MARKS.iter().any(|mark| code.contains(mark)))
    }

    /// Whether only cmd.exe reads it. One that starts with `:;` or `: <<` is written for `sh` as well.
    pub fn is_batch(&self) -> bool {
        let is_for_sh = |code: &str| [":;", ": ", ":<<", "#!"].iter().any(|start| code.starts_with(start));
        self.has_batch_extension() && !self.code().is_some_and(is_for_sh)
    }

    pub fn has_batch_extension(&self) -> bool {
        self.has_extension("cmd") || self.has_extension("bat")
    }

    fn has_extension(&self, extension: &str) -> bool {
        self.path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
    }

    /// What runs the file when it is started by its path alone.
    pub(in crate::script) fn own_language(&self) -> Language {
        let Some(shebang) = self.shebang() else {
            let is_sh = self.code().is_some() && !self.is_batch() && !self.has_extension("ps1");
            return if is_sh { Language::Sh } else { Language::Other };
        };
        let mut programs = shebang.split_whitespace().filter_map(|word| word.rsplit('/').next());
        let language =
            |program| if program == "uv" { Some(Language::Python) } else { Language::of_interpreter(program) };
        programs.find_map(language).unwrap_or(Language::Other)
    }
}
