//! Holds the shell parser to `bash -n`, on the scripts in testdata/shell.txt, which blank lines separate.

use hookctl::arena::Arena;
use hookctl::shell::parse;

fn scripts() -> Vec<&'static str> {
    let scripts: Vec<&str> = include_str!("../testdata/shell.txt").split("\n\n").collect();
    assert_eq!(scripts.len(), 23);
    scripts
}

#[test]
fn valid_scripts_are_parsed_whole() {
    for script in scripts() {
        assert_eq!(parse(script, &Arena::default()).error.map(|error| error.message), None, "{script}");
    }
}

#[cfg(unix)]
fn bash_accepts(script: &str) -> bool {
    let mut bash = std::process::Command::new("bash");
    bash.env_remove("BASH_ENV").args(["-O", "extglob", "-n", "-c", script]);
    let output = bash.output().unwrap();
    // For a mistake inside `[[ ]]` it complains and yet exits 0.
    output.status.success() && !String::from_utf8_lossy(&output.stderr).lines().any(|line| !line.contains("warning"))
}

/// Each script is broken in many ways, by leaving out one word at a time.
#[cfg(unix)]
#[test]
fn a_certain_error_is_one_for_bash_and_most_of_its_errors_are_found() {
    // The bash 3.2 of macOS lacks some of the syntax, and bash before 5.2 does not look into `$( )`.
    if !bash_accepts("a |& b") || bash_accepts("a $(fi)") {
        return eprintln!("skipped: this needs bash 5.2 or later");
    }
    let (mut refused, mut found, mut false_alarms) = (0, 0, Vec::new());
    for script in scripts() {
        assert!(bash_accepts(script), "{script}");
        let words: Vec<&str> = script.split_inclusive([' ', '\n']).collect();
        for left_out in 0..words.len() {
            let broken = [&words[..left_out], &words[left_out + 1..]].concat().concat();
            let is_certain = parse(&broken, &Arena::default()).error.is_some_and(|error| error.is_certain);
            if !bash_accepts(&broken) {
                refused += 1;
                found += usize::from(is_certain);
            } else if is_certain {
                false_alarms.push(broken);
            }
        }
    }
    assert!(false_alarms.is_empty(), "{false_alarms:#?}");
    assert!(refused > 100 && found * 10 >= refused * 8, "found {found} of {refused}");
}
