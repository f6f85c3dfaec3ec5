//! Commands that run another command, as far as Claude Code sees through them.

/// A wrapper all of whose flags are skipped: its name, the flags that take a value, and how many
/// operands come before the command.
const LENIENT: &[(&str, &[&str], usize)] = &[
    ("sudo", &["-u", "-g", "-h", "-p", "-C", "-D", "-U", "--user", "--group"], 0),
    ("doas", &["-u", "-C"], 0),
    ("pkexec", &["--user"], 0),
    ("env", &["-u", "-C", "--unset", "--chdir"], 0),
    ("xargs", &["-n", "-I", "-P", "-d", "-L", "-a", "-E", "-s", "--max-args", "--max-procs"], 0),
    ("watch", &["-n", "--interval"], 0),
    ("setsid", &[], 0),
    ("ionice", &["-c", "-n"], 0),
    ("strace", &["-o", "-e", "-p", "-s"], 0),
    ("ltrace", &["-o", "-e", "-p", "-s"], 0),
    ("unshare", &[], 0),
    ("nsenter", &["-t"], 0),
    ("exec", &["-a"], 0),
    ("flock", &["-w", "-E"], 1),
    ("chrt", &[], 1),
    ("taskset", &[], 1),
];

/// Wrappers that are seen through only with the flags that [`strict_length`] knows.
const STRICT: &[&str] = &["time", "nohup", "nice", "stdbuf", "timeout", "command", "builtin", "noglob", "nocorrect"];

/// Real command lines have one or two.
const MAX_LAYERS: usize = 16;

pub fn is_wrapper(name: &str) -> bool {
    STRICT.contains(&name) || LENIENT.iter().any(|row| row.0 == name)
}

/// The command, then what it wraps, and so on.
pub fn layers(argv: Vec<String>) -> Vec<Vec<String>> {
    let mut is_opaque = false;
    let next = |argv: &Vec<String>| {
        let words: Vec<&str> = argv.iter().map(String::as_str).collect();
        let inner = unwrap(&words).filter(|inner| !inner.is_empty() && !is_opaque)?;
        // Measured: after a bare `nice`, only strict wrappers are still seen through.
        is_opaque = words[0] == "nice" && inner.len() + 1 == words.len() && !STRICT.contains(&inner[0]);
        Some(inner.into_iter().map(str::to_owned).collect())
    };
    std::iter::successors(Some(argv), next).take(MAX_LAYERS).collect()
}

fn unwrap<'a>(words: &[&'a str]) -> Option<Vec<&'a str>> {
    let (name, arguments) = (words.first()?.rsplit('/').next()?, &words[1..]);
    let inner = match LENIENT.iter().find(|row| row.0 == name) {
        Some(&(_, with_value, operands)) => skip_flags(arguments, with_value, operands),
        None => arguments.get(strict_length(name, arguments)?..)?,
    };
    let assignments =
        inner.iter().take_while(|word| word.find('=').is_some_and(|at| !word[..at].contains(' '))).count();
    Some(match &inner[assignments..] {
        [line] if matches!(name, "env" | "watch" | "flock") => line.split_whitespace().collect(),
        inner => inner.to_vec(),
    })
}

fn skip_flags<'a, 'b>(mut words: &'b [&'a str], with_value: &[&str], mut operands: usize) -> &'b [&'a str] {
    loop {
        words = match words {
            [flag, _, rest @ ..] if with_value.contains(flag) => rest,
            [flag, rest @ ..] if flag.starts_with('-') => rest,
            [_, rest @ ..] if operands > 0 => {
                operands -= 1;
                rest
            }
            _ => return words,
        }
    }
}

/// How many arguments belong to the wrapper itself.
fn strict_length(name: &str, arguments: &[&str]) -> Option<usize> {
    let is_number = |word: &str| word.parse::<i32>().is_ok();
    let length = match (name, arguments) {
        ("time", ["-p", ..]) | ("nohup", ["--", ..]) | ("command", ["-p" | "--", ..]) => 1,
        ("nice", ["-n", level, ..]) if is_number(level) => 2,
        ("nice", [level, ..]) if level.starts_with('-') && is_number(level) => 1,
        ("stdbuf", _) => {
            let is_mode = |word: &&&str| word.len() > 2 && ["-i", "-o", "-e"].iter().any(|flag| word.starts_with(flag));
            Some(arguments.iter().take_while(is_mode).count()).filter(|&modes| modes > 0)?
        }
        ("timeout", _) => timeout_length(arguments)?,
        _ => STRICT.contains(&name).then_some(0)?,
    };
    (!arguments.get(length)?.starts_with('-')).then_some(length)
}

fn timeout_length(arguments: &[&str]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += match *arguments.get(at)? {
            "-k" | "-s" | "--kill-after" | "--signal" => 2,
            "-v" | "--verbose" | "--foreground" | "--preserve-status" | "--" => 1,
            flag if ["-k", "-s", "--kill-after=", "--signal="].iter().any(|start| flag.starts_with(start)) => 1,
            duration => {
                let number = duration.strip_suffix(['s', 'm', 'h', 'd']).unwrap_or(duration);
                let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
                return number.splitn(2, '.').all(is_digits).then_some(at + 1);
            }
        };
    }
}
