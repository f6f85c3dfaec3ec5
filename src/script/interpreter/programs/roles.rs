//! Telling a program's role from its name and arguments.

use crate::script::facts::DelayKind;

pub enum Role {
    /// A test, linter or build, whose status is a verdict on the project.
    Checker {
        fails_with_2: bool,
        /// Whether it is known to leave stderr empty when it finds something.
        reports_on_stdout: bool,
    },
    /// It reports on the repository, by its status alone if `is_verdict`.
    Inspector {
        is_verdict: bool,
    },
    /// It prints the repository's top folder.
    ProjectFolder,
    Download,
    /// It prints nothing.
    Quiet,
    /// It prints something, and never a hook's decision.
    Everyday,
    Unknown,
}

const CHECKERS: &[&str] = &[
    "pytest",
    "unittest",
    "tox",
    "nox",
    "mypy",
    "pyright",
    "pylint",
    "flake8",
    "bandit",
    "py_compile",
    "eslint",
    "tsc",
    "vue-tsc",
    "oxlint",
    "jest",
    "vitest",
    "mocha",
    "stylelint",
    "shellcheck",
    "hadolint",
    "yamllint",
    "actionlint",
    "markdownlint",
    "golangci-lint",
    "staticcheck",
    "rspec",
    "rubocop",
    "phpunit",
    "phpstan",
    "swiftlint",
    "ktlint",
    "gitleaks",
    "trufflehog",
    "semgrep",
    "bats",
    "ctest",
];

/// Programs that check or not, depending on the task that they are given.
const TASK_RUNNERS: &[&str] = &[
    "npm",
    "pnpm",
    "yarn",
    "bun",
    "deno",
    "turbo",
    "nx",
    "cargo",
    "go",
    "make",
    "just",
    "task",
    "mise",
    "rake",
    "rails",
    "mix",
    "mvn",
    "gradle",
    "gradlew",
    "mvnw",
    "dotnet",
    "swift",
    "flutter",
    "dart",
    "ruff",
    "biome",
    "terraform",
    "composer",
    "playwright",
];

const CHECKING_TASKS: &[&str] = &[
    "test",
    "tests",
    "lint",
    "check",
    "typecheck",
    "type",
    "tsc",
    "build",
    "verify",
    "validate",
    "vet",
    "clippy",
    "analyze",
    "ci",
    "nextest",
];

const REPORTS_ON_STDOUT: &str = "actionlint bats eslint flake8 golangci-lint hadolint mocha mypy oxlint phpunit pylint \
    pyright pytest rspec rubocop ruff shellcheck staticcheck tsc vue-tsc yamllint";

/// The checkers that are usually done within a second.
const QUICK_CHECKERS: &str =
    "actionlint biome flake8 gitleaks hadolint markdownlint oxlint py_compile ruff shellcheck yamllint";

const FORMATTERS: &[&str] = &["prettier", "black", "isort", "gofmt", "goimports", "rustfmt", "swiftformat", "shfmt"];

const QUIET: &[&str] = &[
    "touch",
    "rm",
    "mv",
    "rmdir",
    "mkdir",
    "chmod",
    "chown",
    "ln",
    "cp",
    "sleep",
    "kill",
    "notify-send",
    "osascript",
    "terminal-notifier",
    "afplay",
    "paplay",
    "aplay",
    "say",
    "logger",
    "open",
    "xdg-open",
    "flock",
];

const EVERYDAY: &[&str] = &[
    "date", "git", "gh", "ls", "find", "stat", "uname", "whoami", "hostname", "id", "mktemp", "du", "df", "ps",
    "pgrep", "diff", "expr", "seq", "bc", "tmux", "docker", "tput",
];

pub fn role(name: &str, arguments: &[&str]) -> Role {
    let has = |options: &[&str]| arguments.iter().any(|argument| options.contains(argument));
    let tasks = || arguments.iter().filter(|word| is_plain(word)).take(3).flat_map(|word| word.split([':', '-', '_']));
    let rewrites =
        has(&["--fix", "--write", "-w", "--apply", "-a", "-A"]) || tasks().any(|it| matches!(it, "fix" | "install"));
    match (name, arguments) {
        (_, ["-m", module, rest @ ..]) if name.starts_with("python") => role(module, rest),
        ("git", _) if has(&["--show-toplevel"]) => Role::ProjectFolder,
        ("git", _) if has(&["diff", "diff-index"]) && has(&["--quiet", "--exit-code", "--check"]) => {
            Role::Inspector { is_verdict: true }
        }
        ("git", _) if has(&["status", "diff", "branch", "symbolic-ref", "--abbrev-ref", "ls-files"]) => {
            Role::Inspector { is_verdict: false }
        }
        ("curl" | "wget", _) => Role::Download,

        _ if QUIET.contains(&name) => Role::Quiet,
        _ if EVERYDAY.contains(&name) || has(&["--version"]) => Role::Everyday,
        _ if !rewrites
            && (CHECKERS.contains(&name.strip_suffix("-cli").unwrap_or(name))
                || FORMATTERS.contains(&name) && has(&["--check"])
                || TASK_RUNNERS.contains(&name)
                    && (has(&["--check"]) || tasks().any(|it| CHECKING_TASKS.contains(&it)))) =>
        {
            Role::Checker {
                fails_with_2: name == "make"
                    || name.ends_with("tsc")
                    || tasks().any(|it| it.starts_with("type") || it == "tsc"),
                reports_on_stdout: REPORTS_ON_STDOUT.split(' ').any(|checker| checker == name)
                    || name == "go" && tasks().next() == Some("test"),
            }
        }
        _ if FORMATTERS.contains(&name) || CHECKERS.contains(&name) => Role::Everyday,
        _ => Role::Unknown,
    }
}

/// Why the program is slow, if it is.
pub fn delay(name: &str, arguments: &[&str], role: &Role) -> Option<DelayKind> {
    match (name, arguments, role) {
        (_, ["-m", module, rest @ ..], _) if name.starts_with("python") => delay(module, rest, role),
        (_, _, Role::Checker { .. }) => {
            let is_quick = FORMATTERS.contains(&name) || QUICK_CHECKERS.split(' ').any(|checker| checker == name);
            (!is_quick).then_some(DelayKind::Check)
        }
        (_, _, Role::Download) | ("gh", ..) | ("git", ["push" | "pull" | "fetch", ..], _) => Some(DelayKind::Network),
        ("afplay" | "paplay" | "aplay" | "say", ..) => Some(DelayKind::Sound),
        _ => None,
    }
}

/// Whether an argument is a subcommand or the name of a task.
pub fn is_plain(argument: &str) -> bool {
    argument.starts_with(|c: char| c.is_ascii_alphabetic()) && !argument.contains(['/', '.', '=', ' '])
}
