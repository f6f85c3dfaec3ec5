//! The browser: snapshots of its screens, and the real binary on a pseudo-terminal.

use std::time::Duration;

use hookctl::settings::Selection;
use hookctl::tui::Browser;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::KeyCode;
use ratatui::style::Color;
use unicode_width::UnicodeWidthStr;

use crate::common::{LOCAL, SETTINGS, Sandbox, USER, command, settings};

struct Session(Browser, Terminal<TestBackend>);

impl Session {
    fn new(sandbox: &Sandbox, width: u16, height: u16) -> Self {
        Self(
            Browser::new(sandbox.config(), Selection::default(), false),
            Terminal::new(TestBackend::new(width, height)).unwrap(),
        )
    }

    /// Types the keys and returns the screen.
    fn press(&mut self, keys: &str) -> String {
        for key in keys.chars() {
            while self.0.catch_up() {}
            let special = [
                ('\n', KeyCode::Enter),
                ('\t', KeyCode::Tab),
                ('\x1b', KeyCode::Esc),
                ('→', KeyCode::Right),
                ('\x08', KeyCode::Backspace),
            ];
            self.0.press(special.into_iter().find(|row| row.0 == key).map_or(KeyCode::Char(key), |row| row.1).into());
        }
        while self.0.catch_up() {}
        let buffer = self.1.draw(|frame| self.0.draw(frame)).unwrap().buffer;
        assert!(buffer.content.iter().all(|cell| cell.fg == Color::Reset), "a colour under NO_COLOR");
        let rows = buffer.content.chunks(buffer.area.width.max(1).into()).map(|cells| {
            // A wide character covers the cell after it.
            let shown =
                cells.iter().enumerate().filter(|(index, _)| *index == 0 || cells[index - 1].symbol().width() < 2);
            shown.map(|(_, cell)| cell.symbol()).collect::<String>().trim_end().to_owned() + "\n"
        });
        rows.collect()
    }

    #[track_caller]
    fn expect(&mut self, keys: &str, name: &str) {
        let path = format!("{}/testdata/screens/{name}.txt", env!("CARGO_MANIFEST_DIR"));
        snapbox::assert_data_eq!(self.press(keys), snapbox::Data::read_from(path.as_ref(), None).raw());
    }
}

fn project() -> Sandbox {
    let mut sandbox = Sandbox::in_folder("shop");
    sandbox.env.insert("PATH".into(), "/nowhere".into());
    let guard = "#!/bin/sh\nif jq -r .tool_input.command | grep -q 'push --force'; then\n  echo 'No forced pushes' >&2\n  exit 1\nfi\n";
    sandbox.write(".claude/hooks/guard.sh", guard);
    sandbox
        .write(SETTINGS, settings("PreToolUse", "Bash", &[command("\"$CLAUDE_PROJECT_DIR\"/.claude/hooks/guard.sh")]));
    sandbox.hookctl(&["add", "format"]).expect(0, &[]);
    sandbox.hookctl(&["add", "notification", "--platform", "linux"]).expect(0, &[]);
    sandbox.write(
        LOCAL,
        settings("Stop", "", &[serde_json::json!({"type": "command", "command": "say done", "if": "Disabled"})]),
    );
    sandbox
}

#[test]
#[cfg_attr(windows, ignore = "needs a shell")]
fn each_screen_is_as_recorded() {
    let sandbox = project();
    let mut session = Session::new(&sandbox, 80, 24);
    for (keys, name) in [
        ("", "list"),
        ("?", "help"),
        ("\x1bl", "findings"),
        ("\x1bf", "fix"),
        ("\x1bo", "open"),
        ("\x1be\t\t\t\t0", "edit"),
        ("\x1br", "run"),
        ("\x1bm", "move"),
        ("\x1ba", "add"),
        ("\n\tbash\t\ttrue", "add-form"),
        ("\x1b/notif\nd", "delete"),
        ("\x1b", "filter"),
    ] {
        session.expect(keys, name);
    }
    Session::new(&sandbox, 150, 16).expect("j", "wide");
    Session::new(&Sandbox::new(), 80, 24).expect("", "empty");
}

#[test]
fn the_readme_shows_the_real_screen() {
    let read = |name| std::fs::read_to_string(format!("{}/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    assert!(read("README.md").contains(&read("testdata/screens/list.txt")));
}

#[test]
fn edit_move_fix_and_delete_write_only_once_confirmed_and_are_undone() {
    let sandbox = project();
    let before = sandbox.snapshot();
    let mut session = Session::new(&sandbox, 80, 24);
    for (keys, file, text) in [
        ("e\t\t\t\t30\n", SETTINGS, "\"timeout\": 30"),
        ("f", ".claude/hooks/guard.sh", "exit 2"),
        ("m\n", USER, "guard.sh"),
    ] {
        assert!(session.press(keys).contains("Write this?") && !sandbox.read(file).contains(text));
        session.press("\n");
        assert!(sandbox.read(file).contains(text), "{keys:?}");
    }
    assert!(session.press("dy").contains("3 hooks"));
    session.press("uuuu");
    assert_eq!(sandbox.snapshot(), before);
}

#[test]
fn a_change_underneath_is_shown_and_never_overwritten() {
    let sandbox = project();
    let mut session = Session::new(&sandbox, 80, 24);
    session.press("d");
    let theirs = settings("PreToolUse", "Read", &[command("echo 日本語")]);
    sandbox.write(SETTINGS, &theirs);
    let screen = session.press("\n");
    assert!(screen.contains("another program changed") && screen.contains("echo 日本語"), "{screen}");
    assert_eq!(sandbox.read(SETTINGS), theirs);
}

#[test]
#[cfg_attr(windows, ignore = "needs a shell")]
fn the_selected_hook_is_run_on_an_edited_event() {
    let sandbox = Sandbox::with(&[(
        SETTINGS,
        &settings("PreToolUse", "Bash", &[command("grep -q 'hello there' && exit 2"), command("touch other")]),
    )]);
    let mut session = Session::new(&sandbox, 80, 24);
    session.press("r there\n");
    while session.press("").contains("Running") {
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(session.press("").contains("Verdict: block") && !sandbox.path("other").exists());
}

#[test]
fn it_copes_with_a_thousand_hooks_and_any_size() {
    let handlers: Vec<_> =
        (0..1000).map(|number| command(&format!("echo {} {number}", "広".repeat(number % 50)))).collect();
    let sandbox = Sandbox::with(&[(SETTINGS, &settings("Stop", "", &handlers))]);
    let screen = Session::new(&sandbox, 80, 24).press("G");
    assert!(screen.contains("Hook 1000 of 1000") && screen.lines().all(|line| line.width() <= 80), "{screen}");
    for (width, height) in [(0, 0), (1, 1), (12, 4), (200, 3)] {
        let mut session = Session::new(&project(), width, height);
        assert!(
            ["", "e", "\x1b?", "\x1bl", "\x1bd", "\x1ba", "\x1b/x"].iter().all(|keys| session
                .press(keys)
                .lines()
                .count()
                == usize::from(height))
        );
    }
}

#[cfg(unix)]
#[test]
fn the_real_binary_adds_disables_and_undoes_on_a_terminal() {
    use std::io::{Read, Write};
    use std::sync::mpsc;

    use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
    let sandbox = Sandbox::new();
    let mut master = std::fs::File::from(openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
    grantpt(&master).and_then(|()| unlockpt(&master)).unwrap();
    let name = ptsname(&master, []).unwrap().into_string().unwrap();
    let terminal = || std::fs::File::options().read(true).write(true).open(&name).unwrap();
    let held = terminal();
    rustix::termios::tcsetwinsize(
        &held,
        rustix::termios::Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 },
    )
    .unwrap();
    let mut command = sandbox.command(env!("CARGO_BIN_EXE_hookctl"));
    command.arg("show").stdin(terminal()).stdout(terminal());
    // In a session of its own it cannot reach the terminal that the tests run in.
    let mut command = process_wrap::std::CommandWrap::from(command);
    hookctl::platform::detach(&mut command);
    let mut child = command.spawn().unwrap();
    let (sender, output) = mpsc::channel();
    let reader = std::io::BufReader::new(master.try_clone().unwrap());
    std::thread::spawn(move || reader.bytes().map_while(Result::ok).try_for_each(|byte| sender.send(byte)));
    let mut press = |keys: &str, awaited: &str| {
        master.write_all(keys.as_bytes()).unwrap();
        let mut seen = Vec::new();
        while !seen.ends_with(awaited.as_bytes()) {
            seen.push(
                output
                    .recv_timeout(Duration::from_secs(30))
                    .unwrap_or_else(|_| panic!("no {awaited} in {}", String::from_utf8_lossy(&seen))),
            );
        }
    };
    press("", "recipe");
    press("aj\r\r\r", "Added");
    let added = sandbox.read(USER);
    press(" ", "Disabled");
    assert!(sandbox.read(USER).contains(r#""if": "Disabled""#));
    press("u", "Undid");
    assert_eq!(sandbox.read(USER), added);
    press("\x03", "\x1b[?1049l");
    assert!(child.wait().unwrap().success());
    assert!(rustix::termios::tcgetattr(&held).unwrap().local_modes.contains(rustix::termios::LocalModes::ECHO));
}
