//! The write path under stress.

use std::process::Stdio;
use std::time::Duration;

use hookctl::edit::{self, NewHook, Store};
use hookctl::settings::Scope;

use crate::common::{LOCAL, SETTINGS, Sandbox, command, settings};

const ADD: &[&str] = &["add", "--event", "Stop", "--command", "true"];
const HOOKCTL: &str = env!("CARGO_BIN_EXE_hookctl");

#[test]
fn fifty_adds_at_once_give_fifty_hooks() {
    let sandbox = Sandbox::new();
    let start = |number| {
        sandbox
            .command(HOOKCTL)
            .args(["add", "--event", "Stop", "--command", &format!("echo {number}")])
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    let children: Vec<_> = (0..50).map(start).collect();
    assert!(children.into_iter().all(|mut child| child.wait().unwrap().success()));
    assert_eq!(sandbox.hooks().len(), 50);
}

#[test]
fn killed_at_any_moment_the_file_is_the_old_or_the_new() {
    let sandbox = Sandbox::with(&[(SETTINGS, "{}")]);
    let started = std::time::Instant::now();
    sandbox.hookctl(ADD).expect(0, &[]);
    let (whole_run, new) = (started.elapsed(), sandbox.read(SETTINGS));
    for step in 0..60 {
        sandbox.write(SETTINGS, "{}");
        let mut child = sandbox.command(HOOKCTL).args(ADD).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::min(whole_run, Duration::from_millis(50)) * step / 50);
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(["{}", &new].contains(&sandbox.read(SETTINGS).as_str()));
        sandbox.hookctl(ADD).expect(0, &[]);
        assert_eq!(sandbox.read(SETTINGS), new);
    }
    assert_eq!(std::fs::read_dir(sandbox.path(".claude")).unwrap().count(), 1);
}

#[test]
#[cfg_attr(windows, ignore = "needs a shell")]
fn a_full_disk_gives_an_error_and_loses_nothing() {
    let sandbox = Sandbox::with(&[(SETTINGS, &format!(r#"{{"model": "{}"}}"#, "x".repeat(5000)))]);
    let before = sandbox.snapshot();
    // A limit on file size fails a write half-way, as a full disk does.
    let output = sandbox
        .command("sh")
        .args(["-c", r#"trap '' XFSZ; ulimit -f 2; exec "$@""#, "sh", HOOKCTL])
        .args(ADD)
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("nothing was written"));
    assert_eq!(sandbox.snapshot(), before);
    sandbox.hookctl(&["undo"]).expect(2, &["nothing to undo"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn a_file_that_cannot_be_edited_safely_is_refused_with_the_cause() {
    type Spoil = fn(&Sandbox);
    let cases: [(Spoil, &str); 8] = [
        (|sandbox| sandbox.write(SETTINGS, "{\n  // c\n}"), "line 2, column 3 has a comment"),
        (|sandbox| sandbox.write(SETTINGS, "{\"hooks\": {},\n\"hooks\": {}}"), "on line 1 and on line 2"),
        (|sandbox| sandbox.write(SETTINGS, r#"{"hooks": {"Stop": {}}}"#), "is an object, not an array"),
        (|sandbox| sandbox.write(SETTINGS, r#"{"model": 4}"#), "`model` must be a string"),
        (|sandbox| sandbox.write(SETTINGS, b"\xfe\xff\0{\0}"), "UTF-16BE"),
        (|sandbox| sandbox.chmod(SETTINGS, 0o444), "it is read-only"),
        (|sandbox| sandbox.chmod(".claude", 0o555), ".claude is read-only"),
        (
            |sandbox| std::fs::remove_file(sandbox.path(SETTINGS)).map(|()| sandbox.symlink(SETTINGS, "gone")).unwrap(),
            "a link to nothing",
        ),
    ];
    for (spoil, cause) in cases {
        let sandbox = Sandbox::with(&[(SETTINGS, "{}")]);
        spoil(&sandbox);
        let before = sandbox.snapshot();
        sandbox.hookctl(ADD).expect(2, &[cause]);
        assert_eq!(sandbox.snapshot(), before);
        sandbox.chmod(".claude", 0o755);
    }
}

#[test]
fn a_file_with_other_hard_links_is_refused() {
    let sandbox = Sandbox::with(&[(SETTINGS, "{}")]);
    std::fs::hard_link(sandbox.path(SETTINGS), sandbox.path("twin.json")).unwrap();
    sandbox.hookctl(ADD).expect(2, &["other hard links"]);
    assert_eq!(sandbox.read(SETTINGS), "{}");
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn a_relative_link_and_the_mode_are_kept() {
    let sandbox = Sandbox::with(&[("../dotfiles/real.json", "{}")]);
    sandbox.chmod("../dotfiles/real.json", 0o640);
    sandbox.symlink(SETTINGS, "../../dotfiles/real.json");
    sandbox.hookctl(ADD).expect(0, &[]);
    assert!(sandbox.path(SETTINGS).is_symlink() && sandbox.read("../dotfiles/real.json").contains("Stop"));
    assert_eq!(sandbox.mode(SETTINGS), 0o640);
}

#[cfg(unix)]
#[test]
fn the_owner_is_kept() {
    use std::os::unix::fs::MetadataExt;
    let sandbox = Sandbox::with(&[(SETTINGS, "{}")]);
    // Only root can give a file away; for others the owner is the same anyway.
    let _ = std::os::unix::fs::chown(sandbox.path(SETTINGS), Some(12345), Some(12345));
    let owner = || sandbox.path(SETTINGS).metadata().map(|metadata| (metadata.uid(), metadata.gid())).unwrap();
    let before = owner();
    sandbox.hookctl(ADD).expect(0, &[]);
    assert_eq!(owner(), before);
}

#[test]
fn another_programs_write_in_between_is_not_overwritten() {
    let sandbox = Sandbox::with(&[(SETTINGS, "{}")]);
    let config = sandbox.config();
    let change = edit::add(&config, Scope::Project, &[NewHook::new("Stop", None, &command("true")).unwrap()]).unwrap();
    sandbox.write(SETTINGS, r#"{"model": "theirs"}"#);
    let error = Store::lock(&config.environment).unwrap().commit(&change).unwrap_err();
    assert!(format!("{error:#}").contains("another program changed it"));
    assert_eq!(sandbox.read(SETTINGS), r#"{"model": "theirs"}"#);
}

#[test]
fn a_failure_at_the_second_file_takes_back_the_first() {
    let sandbox =
        Sandbox::with(&[(LOCAL, &settings("Stop", "", &[command("true")])), (".claude/.hookctl-tmp/in-the-way", "")]);
    let (before, id) = (sandbox.snapshot(), sandbox.id_of("true"));
    sandbox.hookctl(&["move", &id, "--scope", "user"]).expect(2, &["nothing was changed"]);
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
#[cfg_attr(windows, ignore = "needs file modes")]
fn the_history_is_private_and_bounded() {
    let sandbox = Sandbox::new();
    for number in 0..205 {
        let config = sandbox.config();
        let change = edit::set_all_enabled(&config, None, number % 2 == 1).unwrap();
        Store::lock(&config.environment).unwrap().commit(&change).unwrap();
    }
    let folder = sandbox.config().environment.state_dir.join("history");
    let records: Vec<String> =
        std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path().display().to_string()).collect();
    assert_eq!((records.len(), sandbox.mode(&records[0]), sandbox.mode(folder.to_str().unwrap())), (200, 0o600, 0o700));
}

/// Users keep their history across upgrades, so this record must open in every release.
#[test]
#[cfg_attr(windows, ignore = "needs file modes")]
fn a_record_of_format_1_is_undone_and_a_newer_one_refused() {
    let sandbox = Sandbox::with(&[(SETTINGS, "new")]);
    let record = sandbox.config().environment.state_dir.join("history/0000000001.json").display().to_string();
    let files =
        serde_json::json!([{"path": sandbox.path(SETTINGS), "before": [111, 255], "after": "new", "old_mode": 384}]);
    let text = |version| {
        format!(r#"{{"version": {version}, "summary": "s", "project": null, "files": {files}, "folders": []}}"#)
    };
    sandbox.write(&record, text(2));
    sandbox.hookctl(&["undo"]).expect(2, &["newer hookctl"]);
    sandbox.write(&record, text(1));
    sandbox.hookctl(&["undo"]).expect(0, &[]);
    assert_eq!((std::fs::read(sandbox.path(SETTINGS)).unwrap(), sandbox.mode(SETTINGS)), (vec![111, 255], 0o600));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Sandbox::new().command(HOOKCTL).arg("explain").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
