//! What differs between the systems, as they come: macOS with its own tools, Debian or Ubuntu, and Git for Windows.

use self::Spelling::{Before, Letter, Within, Word};
use crate::platform::Platform::{self, Linux, Macos, Windows};

/// Git for Windows brings GNU's tools.
const GNU: &[Platform] = &[Linux, Windows];
const BSD: &[Platform] = &[Macos];

pub struct MissingProgram {
    pub names: &'static [&'static str],
    pub missing_on: &'static [Platform],
    /// Whether those systems have it often enough that this is only advice.
    pub is_often_there: bool,
    /// A hook that mentions one of these has thought of the other systems.
    pub stand_ins: &'static [&'static str],
    pub help: &'static str,
}

const fn missing(
    names: &'static [&'static str],
    missing_on: &'static [Platform],
    stand_ins: &'static [&'static str],
    help: &'static str,
) -> MissingProgram {
    MissingProgram { names, missing_on, is_often_there: false, stand_ins, help }
}

const fn sometimes(program: MissingProgram) -> MissingProgram {
    MissingProgram { is_often_there: true, ..program }
}

const TRY_EACH_PYTHON: &str = "use `uv run`, or try each name: `for py in python3 python py; do \"$py\" -c '' \
    2>/dev/null && exec \"$py\" SCRIPT; done`";
const TEST_FIRST: &str = "test for it with `command -v`, and do something else without it";

pub const MISSING_PROGRAMS: &[MissingProgram] = &[
    missing(&["python3"], &[Windows], &[], TRY_EACH_PYTHON),
    missing(&["python"], &[Macos, Linux], &["activate"], TRY_EACH_PYTHON),
    missing(&["py", "python.exe"], &[Macos, Linux], &[], TRY_EACH_PYTHON),
    missing(&["timeout"], BSD, &["gtimeout"], "use the handler's `timeout` field"),
    missing(&["tac"], BSD, &["tail -r"], "use `sed '1!G;h;$!d'`"),
    missing(&["nproc"], BSD, &["sysctl"], "use `getconf _NPROCESSORS_ONLN`"),
    missing(&["shuf"], BSD, &["gshuf"], "use `sort -R`"),
    missing(&["flock"], &[Macos, Windows], &["lockf"], "take the lock with `mkdir`"),
    missing(&["setsid"], &[Macos, Windows], &[], "use `nohup`, or make the hook `async`"),
    missing(&["free", "pidof", "systemctl"], &[Macos, Windows], &[], TEST_FIRST),
    missing(&["notify-send", "paplay", "aplay", "xdg-open", "xclip", "wl-copy"], &[Macos, Windows], &[], TEST_FIRST),
    missing(&["osascript", "afplay", "say", "pbcopy", "pbpaste", "terminal-notifier"], GNU, &[], TEST_FIRST),
    missing(&["md5"], GNU, &["md5sum"], "use `cksum`, or `git hash-object --stdin`"),
    missing(&["pgrep", "pkill", "lsof", "bc"], &[Windows], &[], TEST_FIRST),
    missing(&["cmd", "cmd.exe"], &[Macos, Linux], &[], "run a shell script, which Git Bash can run too"),
    // Recent versions of macOS have these.
    sometimes(missing(&["md5sum", "sha1sum", "sha256sum"], BSD, &["shasum", "md5 "], "use `git hash-object --stdin`")),
    // WSL reaches the one of Windows, and some packages of PowerShell 7 add the name.
    sometimes(missing(&["powershell", "powershell.exe"], &[Macos, Linux], &[], "use `pwsh`, which all three can have")),
];

/// Folders that one system alone has.
pub const OWN_FOLDERS: &[(&str, &[Platform])] =
    &[("/opt/homebrew/", GNU), ("/Applications/", GNU), ("/System/", GNU), ("/home/linuxbrew/", &[Macos, Windows])];

/// Without a shell, Windows starts only an .exe. These are scripts there, and `bash` is missing or is WSL's.
pub const NEED_A_SHELL_ON_WINDOWS: &[&str] = &["bash", "sh", "npm", "npx", "pnpm", "yarn"];

/// Python's standard modules that Windows lacks.
pub const UNIX_MODULES: &[&str] = &["fcntl", "grp", "pty", "pwd", "resource", "syslog", "termios", "tty"];

pub struct MissingOption {
    pub program: &'static str,
    /// Any of these counts.
    pub spellings: &'static [Spelling],
    pub missing_on: &'static [Platform],
    pub help: &'static str,
}

#[derive(Clone, Copy)]
pub enum Spelling {
    /// Alone or among other letters, as in `-oP`.
    Letter(char),
    /// A whole argument, or one with `=` and a value.
    Word(&'static str),
    /// The letter, last in its argument, if the next argument passes the test. The text shows that in messages.
    Before(char, fn(Option<&str>) -> bool, &'static str),
    /// A part of a pattern or a format.
    Within(&'static str),
}

const fn option(
    program: &'static str,
    spellings: &'static [Spelling],
    missing_on: &'static [Platform],
    help: &'static str,
) -> MissingOption {
    MissingOption { program, spellings, missing_on, help }
}

const WITH_SUFFIX: &str = "write `sed -i.bak` and remove the copy, or use `perl -pi -e`";
const IN_SECONDS: &str = "compute with the seconds of `date +%s`, or try one spelling and then the other with `||`";
const BOTH_STATS: &str = "try `stat -c` and then `stat -f` with `||`, or use `wc -c` and `date -r FILE +%s`";

pub const MISSING_OPTIONS: &[MissingOption] = &[
    option("grep", &[Letter('P'), Word("--perl-regexp")], BSD, "use `grep -E`, `sed -nE` or `perl -ne`"),
    option("grep", &[Within("\\d")], GNU, "write `[0-9]`"),
    option("sed", &[Within("\\s"), Within("\\w")], BSD, "write `[[:space:]]` or `[[:alnum:]_]`"),
    option("date", &[Within("%N"), Within("%3N"), Within("%6N")], BSD, "use whole seconds"),
    option("sed", &[Before('i', is_no_suffix, "-i"), Word("--in-place")], BSD, WITH_SUFFIX),
    option("sed", &[Before('i', is_empty, "-i ''")], GNU, WITH_SUFFIX),
    option("date", &[Letter('d'), Word("--date"), Word("--iso-8601"), Word("--rfc-3339")], BSD, IN_SECONDS),
    option("date", &[Letter('v'), Letter('j')], GNU, IN_SECONDS),
    option("stat", &[Letter('c'), Word("--format"), Word("--printf")], BSD, BOTH_STATS),
    option("stat", &[Before('f', is_format, "-f FORMAT"), Word("-f%m"), Word("-f%z")], GNU, BOTH_STATS),
    option("find", &[Word("-printf"), Word("-regextype"), Word("-executable")], BSD, "use `-exec` or `-perm`"),
    option("head", &[Before('n', is_negative, "-n -N")], BSD, "drop the last line with `sed '$d'`"),
    option("tail", &[Word("-r")], GNU, "use `sed '1!G;h;$!d'`"),
    option("xargs", &[Word("-d"), Word("--delimiter")], BSD, "use `tr '\\n' '\\0' | xargs -0`"),
    option(
        "realpath",
        &[Letter('m'), Word("--relative-to"), Word("--canonicalize-missing")],
        BSD,
        "use `cd` and `pwd -P`",
    ),
    option("readlink", &[Letter('m'), Letter('e')], BSD, "use `readlink -f`"),
    option("mktemp", &[Word("--suffix")], BSD, "make a folder with `mktemp -d`, and name the file in it"),
    option("cp", &[Word("--parents")], BSD, "make the folder with `mkdir -p` first"),
    option("du", &[Letter('b'), Word("--max-depth")], BSD, "use `du -k` and `-d`"),
    option("base64", &[Word("-D")], GNU, "use `base64 -d`"),
];

/// The letters of these programs' options that take the rest of their argument as a value, as in `date -Iseconds`.
pub const LETTERS_WITH_VALUES: &[(&str, &str)] = &[("grep", "ef"), ("sed", "efi"), ("date", "Ifrv"), ("stat", "f")];

/// BSD's sed takes the next argument for the suffix of a backup, whatever it is.
fn is_no_suffix(next: Option<&str>) -> bool {
    !next.is_some_and(|next| next.is_empty() || next.starts_with('.'))
}

fn is_empty(next: Option<&str>) -> bool {
    next == Some("")
}

fn is_format(next: Option<&str>) -> bool {
    next.is_some_and(|next| next.contains('%'))
}

fn is_negative(next: Option<&str>) -> bool {
    next.is_some_and(|next| next.starts_with('-'))
}

/// Builtins that came after bash 3.2, each with the letters of the options that did, if not all of it.
pub const BASH_4_BUILTINS: &[(&str, Option<&str>)] = &[
    ("mapfile", None),
    ("readarray", None),
    ("declare", Some("Aglnu")),
    ("typeset", Some("Aglnu")),
    ("local", Some("Alnu")),
    ("readonly", Some("A")),
    ("read", Some("Ni")),
    ("wait", Some("n")),
];

pub const BASH_4_SHELL_OPTIONS: &[&str] = &["globstar", "inherit_errexit", "lastpipe"];
pub const BASH_4_VARIABLES: &[&str] = &["BASHPID", "EPOCHREALTIME", "EPOCHSECONDS", "SRANDOM"];

/// Whether Windows-1252, the code page of Windows in western Europe and the Americas, has the character.
pub fn is_in_ansi_code_page(character: char) -> bool {
    character.is_ascii()
        || ('\u{a0}'..='\u{ff}').contains(&character)
        || "€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ".contains(character)
}
