//! Script files, each read once.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use crate::text::{Overlay, Text, read_regular};
use crate::{platform, shell};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    /// Run by `sh`, which is dash on Debian and Ubuntu.
    Sh,
    Bash,
    Zsh,
    Python,
    JavaScript,
    TypeScript,
    PowerShell,
    Other,
}

impl Language {
    /// The language that an interpreter, named without its folder, runs.
    pub(super) fn of_interpreter(program: &str) -> Option<Self> {
        if program.starts_with("python2") {
            return Some(Self::Other);
        }
        let program = program.strip_suffix(".exe").unwrap_or(program);
        Some(match program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
            "sh" | "dash" => Self::Sh,
            "bash" => Self::Bash,
            "zsh" => Self::Zsh,
            "python" | "pypy" | "py" => Self::Python,
            "node" | "nodejs" => Self::JavaScript,
            "tsx" | "ts-node" | "bun" | "deno" => Self::TypeScript,
            "pwsh" | "powershell" => Self::PowerShell,
            "ruby" | "perl" | "php" => Self::Other,
            _ => return None,
        })
    }

    pub fn of_extension(path: &str) -> Option<Self> {
        Some(match path.rsplit_once('.')?.1 {
            "sh" | "bash" => Self::Bash,
            "zsh" => Self::Zsh,
            "py" => Self::Python,
            "js" | "mjs" | "cjs" => Self::JavaScript,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "ps1" => Self::PowerShell,
            "rb" | "pl" | "php" => Self::Other,
            _ => return None,
        })
    }

    pub fn is_shell(self) -> bool {
        matches!(self, Self::Sh | Self::Bash | Self::Zsh)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Missing,
    Folder,
    /// A FIFO, a device, or a path that cannot be looked at.
    Special,
    File {
        is_executable: bool,
        bytes: u64,
    },
}

#[derive(Debug)]
pub struct File {
    pub path: PathBuf,
    pub presence: Presence,
    text: OnceLock<Option<Arc<Text>>>,
    was_used: AtomicBool,
}

impl File {
    pub(super) fn at(path: PathBuf, overlay: &Overlay) -> Self {
        let presence = match fs::metadata(&path) {
            Ok(metadata) if metadata.is_file() => Presence::File {
                is_executable: platform::is_executable(&metadata) || overlay.made_executable.contains(&path),
                bytes: metadata.len(),
            },
            Ok(metadata) if metadata.is_dir() => Presence::Folder,
            Err(error) if error.kind() != std::io::ErrorKind::PermissionDenied => Presence::Missing,
            _ => Presence::Special,
        };
        let text = overlay.texts.get(&path).map(|text| Some(Arc::new(text.clone())).into()).unwrap_or_default();
        Self { path, presence, text, was_used: AtomicBool::new(false) }
    }

    pub fn is_file(&self) -> bool {
        matches!(self.presence, Presence::File { .. })
    }

    /// `None` unless it is a readable text file of a script's size.
    pub fn text(&self) -> Option<&Arc<Text>> {
        let read = || match self.presence {
            Presence::File { bytes, .. } if bytes <= shell::MAX_SCRIPT_BYTES as u64 => read_regular(&self.path, bytes)
                .map(Text::decode)
                .ok()
                .filter(|text| memchr::memchr(0, text.as_str().as_bytes()).is_none())
                .map(Arc::new),
            _ => None,
        };
        self.text.get_or_init(read).as_ref()
    }

    pub(super) fn has_been_read(&self) -> bool {
        matches!(self.text.get(), Some(Some(_)))
    }

    pub fn code(&self) -> Option<&str> {
        self.text().map(|text| text.as_str())
    }

    /// The first line after its `#!`.
    pub fn shebang(&self) -> Option<&str> {
        let rest = self.code()?.strip_prefix("#!")?;
        Some(&rest[..memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())])
    }

    /// What runs the file when it is started by its path alone.
    pub(super) fn own_language(&self) -> Language {
        let Some(shebang) = self.shebang() else {
            return if self.code().is_some() { Language::Sh } else { Language::Other };
        };
        let mut programs = shebang.split_whitespace().filter_map(|word| word.rsplit('/').next());
        let language =
            |program| if program == "uv" { Some(Language::Python) } else { Language::of_interpreter(program) };
        programs.find_map(language).unwrap_or(Language::Other)
    }

    /// True the first time that it is asked.
    pub(super) fn is_first_use(&self) -> bool {
        !self.was_used.swap(true, Ordering::Relaxed)
    }
}
