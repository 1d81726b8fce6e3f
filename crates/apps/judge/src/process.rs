//! Running someone's solution as a process, which may do anything with its time and its pipes.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use grundy::{Cause, Error, Result, Run, Trial};

/// How often the clock, the budget and the process are looked at.
const POLL: Duration = Duration::from_millis(5);

/// How long the pipes may stay silent and open once the solution has ended. Something that has left its process group
/// may hold them.
const LINGERING: Duration = Duration::from_millis(200);

/// How much is kept of the end of standard error, and how many of its lines are quoted.
const KEPT_ERRORS: usize = 4096;
const QUOTED_LINES: usize = 5;

enum Heard {
    Output(Vec<u8>),
    Errors(Vec<u8>),
}

/// A process with all that it has started, which end when this is dropped.
struct Group {
    leader: Child,
    is_ended: bool,
}

impl Group {
    fn start(command: &[OsString]) -> io::Result<Group> {
        let mut process = Command::new(&command[0]);
        process.args(&command[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut process, 0);
        Ok(Group { leader: process.spawn()?, is_ended: false })
    }

    fn end(&mut self) {
        if std::mem::replace(&mut self.is_ended, true) {
            return;
        }
        // Each of these fails only if there is nothing left to end.
        #[cfg(unix)]
        let _ =
            nix::sys::signal::killpg(nix::unistd::Pid::from_raw(self.leader.id() as i32), nix::sys::signal::SIGKILL);
        let _ = self.leader.kill();
        let _ = self.leader.wait();
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.end();
    }
}

/// No thread is waited for, since what holds the other end of its pipe may never let go.
fn detach(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    std::thread::Builder::new().spawn(work).map(drop)
}

fn listen(mut pipe: impl Read + Send + 'static, wrap: fn(Vec<u8>) -> Heard, to: SyncSender<Heard>) -> io::Result<()> {
    detach(move || {
        let mut buffer = vec![0; 1 << 16];
        loop {
            match pipe.read(&mut buffer) {
                Ok(count @ 1..) if to.send(wrap(buffer[..count].to_vec())).is_ok() => {}
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                _ => return,
            }
        }
    })
}

/// Runs a program with its arguments, and no shell, on the input of a trial. Its whole process group is ended afterwards.
/// A command that cannot be started is bad input.
pub fn run_solution(command: &[OsString], trial: Trial<'_>, time_limit: Duration) -> Result<Run> {
    if command.is_empty() {
        return Err(Error::input("the command of the solution is empty"));
    }
    let cannot = |error: io::Error| Error::input(format!("cannot run `{}`: {error}", command[0].display()));
    let hint = "give the program and each argument apart, as in `-- python3 a.py` or `-- ./a.out`";
    let mut group = Group::start(command).map_err(|error| cannot(error).hint(hint))?;
    let (start, (to, heard), input) = (Instant::now(), mpsc::sync_channel(16), trial.input.to_owned());
    let Child { stdin, stdout, stderr, .. } = &mut group.leader;
    let ((mut stdin, stdout), stderr) =
        stdin.take().zip(stdout.take()).zip(stderr.take()).expect("all three are pipes");
    // A solution need not read all of its input.
    detach(move || drop(stdin.write_all(input.as_bytes()))).map_err(cannot)?;
    listen(stdout, Heard::Output, to.clone()).and_then(|()| listen(stderr, Heard::Errors, to)).map_err(cannot)?;

    let (mut output, mut errors, mut ended) = (Vec::new(), Vec::new(), None::<(ExitStatus, Instant)>);
    let mut nap = POLL / 64;
    let failure = loop {
        trial.budget.check()?;
        let news = heard.recv_timeout(POLL);
        match &news {
            Ok(Heard::Output(bytes)) => output.extend_from_slice(bytes),
            Ok(Heard::Errors(bytes)) => {
                errors.extend_from_slice(bytes);
                errors.drain(..errors.len().saturating_sub(KEPT_ERRORS));
            }
            Err(_) => {}
        }
        if output.len() > trial.most_output {
            output.truncate(trial.most_output);
            break Some((Cause::Wrong, format!("It was ended after {} bytes of output.", trial.most_output)));
        }
        if ended.is_none() {
            ended = group.leader.try_wait().map_err(cannot)?.map(|status| (status, Instant::now()));
        }
        let (is_closed, is_late) = (matches!(news, Err(RecvTimeoutError::Disconnected)), start.elapsed() > time_limit);
        match ended {
            Some((status, at)) if is_closed || at.elapsed() > LINGERING && (news.is_err() || is_late) => {
                break (!status.success()).then(|| (Cause::Crash, crash(status, &errors)));
            }
            Some(_) => group.end(),
            None if is_late => {
                break Some((Cause::Timeout, format!("It was ended after {} s.", time_limit.as_secs_f64())));
            }
            // A process mostly ends just after its pipes close.
            None if is_closed => {
                std::thread::sleep(nap);
                nap = POLL.min(2 * nap);
            }
            None => {}
        }
    };
    let output = String::from_utf8_lossy(&output);
    Ok(match failure {
        Some((cause, detail)) => Run::failed(cause, output, detail),
        None => Run::finished(output),
    })
}

fn crash(status: ExitStatus, errors: &[u8]) -> String {
    let errors = String::from_utf8_lossy(errors);
    let mut last = Vec::from_iter(errors.lines().rev().filter(|line| !line.trim().is_empty()).take(QUOTED_LINES));
    last.reverse();
    let ending = status.code().map_or_else(|| status.to_string(), |code| format!("exit code {code}"));
    match last.is_empty() {
        true => format!("It ended with {ending}."),
        false => format!("It ended with {ending}, and its standard error with:\n{}", last.join("\n")),
    }
}
