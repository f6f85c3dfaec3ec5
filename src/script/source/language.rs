//! Telling a script's language from its interpreter or its name.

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
    pub fn of_interpreter(program: &str) -> Option<Self> {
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
            "ps1" | "psm1" | "PS1" => Self::PowerShell,
            "rb" | "pl" | "php" => Self::Other,
            _ => return None,
        })
    }

    pub fn is_shell(self) -> bool {
        matches!(self, Self::Sh | Self::Bash | Self::Zsh)
    }
}
