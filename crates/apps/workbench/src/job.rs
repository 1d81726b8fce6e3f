//! Work on a thread of its own, seen as the body of a response: lines of progress, and then one line with the answer.

use std::convert::Infallible;
use std::io;
use std::pin::Pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use grundy::{Budget, Error, Observer, Progress, Result, Status, error_json, release_free_memory};
use hyper::body::{Body, Bytes, Frame};
use serde_json::{Value, json};
use tokio::sync::{OwnedSemaphorePermit, oneshot};
use tokio::time::{Instant, Interval, MissedTickBehavior, interval_at};

use crate::wording;

const PROGRESS_PERIOD: Duration = Duration::from_millis(200);

/// As much as a main thread has, so that what works on the command line works here.
const STACK_BYTES: usize = 8 << 20;

/// Dropping it cancels the work, so a client cancels by closing its connection.
pub struct Job {
    budget: Budget,
    latest: Arc<LatestProgress>,
    ticks: Interval,
    /// `None` once the answer is sent.
    answer: Option<oneshot::Receiver<Vec<u8>>>,
}

#[derive(Default)]
struct LatestProgress(Mutex<Value>);

impl Observer for LatestProgress {
    fn progress(&self, Progress { task, done, total, .. }: Progress<'_>) {
        if let Ok(mut latest) = self.0.try_lock() {
            *latest = json!({"task": task, "done": done, "total": total});
        }
    }
}

impl Job {
    /// Starts `work`, which keeps its `turn` until it has really stopped. Its answer may have `most_bytes`.
    pub fn start(
        budget: Budget,
        turn: OwnedSemaphorePermit,
        most_bytes: usize,
        work: impl FnOnce(&Budget) -> Result<Value> + Send + 'static,
    ) -> io::Result<Job> {
        let latest = Arc::<LatestProgress>::default();
        let watched = budget.clone().with_observer(latest.clone());
        let (sender, answer) = oneshot::channel();
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let line = last_line(work(&watched).and_then(|answer| written(answer, most_bytes, &watched)));
            release_free_memory();
            drop(turn);
            // The client may have gone.
            let _ = sender.send(line);
        })?;
        let mut ticks = interval_at(Instant::now() + PROGRESS_PERIOD, PROGRESS_PERIOD);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Ok(Job { budget, latest, ticks, answer: Some(answer) })
    }
}

/// Counts what is written to it.
struct Length(usize);

impl io::Write for Length {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The line for an answer. It is measured first, so that one which is too long takes no memory.
fn written(answer: Value, most_bytes: usize, budget: &Budget) -> Result<Vec<u8>> {
    let object = Value::from_iter([("result", answer)]);
    let mut length = Length(0);
    if serde_json::to_writer(&mut length, &object).is_err() || length.0 > most_bytes {
        return Err(Error::input("the answer is too long for the page; the command line will give it"));
    }
    budget.reserve(length.0)?;
    // One more byte is for the line break.
    let mut line = Vec::with_capacity(length.0 + 1);
    serde_json::to_writer(&mut line, &object).map_err(|fault| Error::input(fault.to_string()))?;
    Ok(line)
}

fn last_line(outcome: Result<Vec<u8>>) -> Vec<u8> {
    let object = match outcome.map_err(wording::for_page) {
        Ok(line) => return line,
        Err(Error::Stopped(stop)) => {
            json!({"stopped": {"status": Status::Unknown.as_str(), "reasons": [stop.to_string()]}})
        }
        Err(fault) => error_json(&fault),
    };
    object.to_string().into()
}

impl Body for Job {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let Some(answer) = &mut self.answer else { return Poll::Ready(None) };
        let mut line = if let Poll::Ready(answer) = Pin::new(answer).poll(context) {
            self.answer = None;
            answer.unwrap_or_else(|_| {
                last_line(Err(Error::input("grundy failed, which is a bug; its terminal has the details")))
            })
        } else {
            ready!(self.ticks.poll_tick(context));
            json!({"progress": *self.latest.0.lock().unwrap_or_else(PoisonError::into_inner)}).to_string().into()
        };
        line.push(b'\n');
        Poll::Ready(Some(Ok(Frame::data(Bytes::from(line)))))
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.budget.cancel();
    }
}

#[cfg(test)]
mod tests {
    use http_body_util::BodyExt;
    use tokio::sync::Semaphore;

    use super::*;

    /// The last line of a job, which must give its turn back.
    fn last_line_of(work: fn(&Budget) -> Result<Value>) -> Value {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        runtime.block_on(async {
            let turns = Arc::new(Semaphore::new(1));
            let job = Job::start(Budget::unlimited(), turns.clone().try_acquire_owned().unwrap(), 1000, work).unwrap();
            let body = job.collect().await.unwrap().to_bytes();
            drop(turns.acquire().await.unwrap());
            serde_json::from_str(str::from_utf8(&body).unwrap().lines().last().unwrap()).unwrap()
        })
    }

    #[test]
    fn a_panic_becomes_an_error() {
        let line = last_line_of(|_| panic!("on purpose"));
        assert!(line["error"]["message"].as_str().unwrap().contains("bug"), "{line}");
    }

    #[test]
    fn a_huge_answer_is_withheld() {
        let line = last_line_of(|_| Ok("7".repeat(1000).into()));
        assert!(line["error"]["message"].as_str().unwrap().contains("too long"));
    }
}
