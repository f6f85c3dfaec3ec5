//! Runs one process to its end, or ends it with all that it has started.

use std::io::{self, Read, Write};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::CommandWrap;

use crate::claude::outcome::{Ending, Reply};
use crate::platform;

/// Of each stream. The rest is read and dropped.
pub const MAX_OUTPUT_BYTES: usize = 4 << 20;
/// How long a child in the background may keep the streams open after the hook has ended.
const LINGER: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_millis(10);

pub fn run(mut command: Command, input: &str, timeout: Duration, stop: &AtomicBool) -> io::Result<Reply> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut command = CommandWrap::from(command);
    platform::detach(&mut command);
    let started = Instant::now();
    let mut child = command.spawn()?;
    let (sender, chunks) = mpsc::channel();
    forward(child.stdout().take(), 0, sender.clone());
    forward(child.stderr().take(), 1, sender);
    let (stdin, input) = (child.stdin().take(), input.to_owned());
    // A hook need not read its input.
    thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
    let mut streams = [Vec::new(), Vec::new()];
    let mut ended: Option<(Ending, Instant)> = None;
    let mut pause = Duration::from_micros(20);
    let ending = loop {
        let is_open = match chunks.recv_timeout(LONGEST_PAUSE) {
            Ok((stream, chunk)) => {
                streams[stream].extend(chunk);
                true
            }
            Err(reason) => reason == RecvTimeoutError::Timeout,
        };
        if ended.is_none() {
            ended =
                child.try_wait()?.map(|status| (status.code().map_or(Ending::Killed, Ending::Exit), Instant::now()));
        }
        let is_stopped = stop.load(Ordering::Relaxed);
        match &ended {
            Some((ending, at)) if !is_stopped && (!is_open || at.elapsed() > LINGER) => break ending.clone(),
            _ if is_stopped || ended.is_none() && started.elapsed() >= timeout => {
                // It may have ended in the meantime.
                let _ = child.kill();
                break Ending::TimedOut;
            }
            _ if is_open => {}
            _ => {
                thread::sleep(pause);
                pause = LONGEST_PAUSE.min(pause * 2);
            }
        }
    };
    let [stdout, stderr] = streams.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ok(Reply { ending, stdout, stderr })
}

/// The thread is not waited for, because a child in the background can hold the pipe for ever.
fn forward(pipe: Option<impl Read + Send + 'static>, stream: usize, sender: Sender<(usize, Vec<u8>)>) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let (mut buffer, mut room) = ([0; 16 << 10], MAX_OUTPUT_BYTES);
        while let Ok(length @ 1..) = pipe.read(&mut buffer) {
            let kept = length.min(room);
            room -= kept;
            if kept > 0 && sender.send((stream, buffer[..kept].to_vec())).is_err() {
                break;
            }
        }
    });
}
