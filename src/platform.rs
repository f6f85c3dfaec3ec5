//! Everything that differs between operating systems.
//!
//! Decisions take a [`Platform`] as a value, so that all of them can be tested anywhere.

use std::fs::{File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use signal_hook::consts::{SIGINT, SIGTERM};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Platform {
    Macos,
    Linux,
    Windows,
}

impl Platform {
    pub const CURRENT: Self = if cfg!(windows) {
        Self::Windows
    } else if cfg!(target_os = "macos") {
        Self::Macos
    } else {
        Self::Linux
    };

    /// The system that shows the user's windows: under WSL that is Windows.
    pub fn desktop() -> Self {
        let release = std::fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
        Self::CURRENT.desktop_given(&release, std::env::var_os("WSL_DISTRO_NAME").is_some())
    }

    fn desktop_given(self, kernel_release: &str, has_wsl_variable: bool) -> Self {
        let is_wsl = has_wsl_variable || kernel_release.to_lowercase().contains("microsoft");
        if self == Self::Linux && is_wsl { Self::Windows } else { self }
    }

    pub fn managed_dir(self) -> &'static Path {
        Path::new(match self {
            Self::Macos => "/Library/Application Support/ClaudeCode",
            Self::Linux => "/etc/claude-code",
            Self::Windows => r"C:\Program Files\ClaudeCode",
        })
    }

    /// The POSIX shell that gets a command in shell form. `None` on a Windows without Git, where PowerShell gets it.
    pub fn posix_shell(self, git_bash_path: Option<&str>, find: impl Fn(&str) -> Option<PathBuf>) -> Option<PathBuf> {
        if self == Self::Windows { git_bash(git_bash_path, find) } else { Some("/bin/sh".into()) }
    }

    pub fn has_executable_bit(self) -> bool {
        self != Self::Windows
    }

    pub fn default_editor(self) -> &'static str {
        if self == Self::Windows { "notepad" } else { "vi" }
    }
}

/// Git Bash, where Claude Code looks for it on Windows. `configured` is `CLAUDE_CODE_GIT_BASH_PATH`, and `find`
/// gives a program that exists, from its name or its full path.
fn git_bash(configured: Option<&str>, find: impl Fn(&str) -> Option<PathBuf>) -> Option<PathBuf> {
    const USUAL: [&str; 2] = [r"C:\Program Files\Git\bin\bash.exe", r"C:\Program Files (x86)\Git\bin\bash.exe"];
    // The `bash` on the PATH is usually WSL's, so the last resort starts from git.
    let beside_git = || find(find("git")?.parent()?.parent()?.join("bin").join("bash.exe").to_str()?);
    configured.filter(|path| !path.is_empty()).into_iter().chain(USUAL).find_map(&find).or_else(beside_git)
}

/// With links and junctions resolved. On Windows it has no `\\?\` prefix, which shells do not understand.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

pub use native::*;

pub fn is_executable(metadata: &Metadata) -> bool {
    mode(metadata) & 0o111 != 0
}

#[cfg(unix)]
mod native {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};

    use super::*;

    /// The signals that ask a program to end.
    pub const ENDING_SIGNALS: &[i32] = &[SIGINT, SIGTERM, signal_hook::consts::SIGHUP];

    pub fn mode(metadata: &Metadata) -> u32 {
        metadata.mode() & 0o7777
    }

    /// When the file last changed in any way, its mode and its name included.
    pub fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
        let since_epoch =
            std::time::Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?);
        SystemTime::UNIX_EPOCH.checked_add(since_epoch)
    }

    /// How many names the file has: above 1 with hard links.
    pub fn link_count(path: &Path) -> io::Result<u64> {
        Ok(path.metadata()?.nlink())
    }

    pub fn set_mode(file: &File, mode: u32) -> io::Result<()> {
        file.set_permissions(PermissionsExt::from_mode(mode))
    }

    /// Makes temporary files with `mode` less the umask, as any other new file would have.
    pub fn create_with_mode(builder: &mut tempfile::Builder, mode: u32) {
        builder.permissions(PermissionsExt::from_mode(mode));
    }

    pub fn copy_owner(from: &Metadata, to: &File) -> io::Result<()> {
        let now = to.metadata()?;
        if (now.uid(), now.gid()) == (from.uid(), from.gid()) {
            return Ok(());
        }
        std::os::unix::fs::fchown(to, Some(from.uid()), Some(from.gid()))
    }

    /// A rename replaces a file whatever its permissions, so they are checked first.
    pub fn is_writable(path: &Path, metadata: &Metadata) -> bool {
        !metadata.permissions().readonly() && rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_ok()
    }

    pub fn create_private_dir(path: &Path) -> io::Result<()> {
        std::fs::DirBuilder::new().recursive(true).mode(0o700).create(path)
    }

    /// Makes a command start without a terminal, in a group that can be ended as one.
    pub fn detach(command: &mut process_wrap::std::CommandWrap) {
        command.wrap(process_wrap::std::ProcessSession);
    }
}

#[cfg(windows)]
mod native {
    use super::*;

    pub const ENDING_SIGNALS: &[i32] = &[SIGINT, SIGTERM];

    /// Any file can be run.
    pub fn mode(_: &Metadata) -> u32 {
        0o755
    }

    pub fn link_count(path: &Path) -> io::Result<u64> {
        Ok(winapi_util::file::information(File::open(path)?)?.number_of_links())
    }

    pub fn changed_at(metadata: &Metadata) -> Option<SystemTime> {
        metadata.modified().ok()
    }

    pub fn set_mode(_: &File, _: u32) -> io::Result<()> {
        Ok(())
    }

    pub fn create_with_mode(_: &mut tempfile::Builder, _: u32) {}

    /// A new file inherits its folder's access list.
    pub fn copy_owner(_: &Metadata, _: &File) -> io::Result<()> {
        Ok(())
    }

    pub fn is_writable(_: &Path, metadata: &Metadata) -> bool {
        metadata.is_dir() || !metadata.permissions().readonly()
    }

    /// The user's profile folder is private already.
    pub fn create_private_dir(path: &Path) -> io::Result<()> {
        std::fs::create_dir_all(path)
    }

    pub fn detach(command: &mut process_wrap::std::CommandWrap) {
        command.wrap(process_wrap::std::JobObject);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wsl_shows_windows_notifications() {
        assert_eq!(Platform::Linux.desktop_given("5.15.1-microsoft-standard-WSL2", false), Platform::Windows);
        assert_eq!(Platform::Linux.desktop_given("6.1.0", true), Platform::Windows);
        assert_eq!(Platform::Linux.desktop_given("6.1.0", false), Platform::Linux);
    }

    #[test]
    fn git_bash_is_the_configured_one_then_the_usual_one_then_that_beside_git() {
        let beside_git = Path::new("/Git").join("bin").join("bash.exe");
        let all = ["D:/bash.exe", r"C:\Program Files (x86)\Git\bin\bash.exe", beside_git.to_str().unwrap()];
        for missing in 0..=all.len() {
            let find = |name: &str| match name {
                "git" => Some("/Git/cmd/git.exe".into()),
                _ => all[missing..].contains(&name).then(|| name.into()),
            };
            assert_eq!(Platform::Windows.posix_shell(Some(all[0]), find), all.get(missing).map(PathBuf::from));
            assert_eq!(Platform::Macos.posix_shell(Some(all[0]), find), Some("/bin/sh".into()));
        }
    }
}
