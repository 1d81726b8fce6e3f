//! Listens on 127.0.0.1, and takes each request through the guards to a file or a job.

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use grundy::{Budget, StopReason, release_free_memory};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpStream;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};

use crate::cache::GameCache;
use crate::job::Job;
use crate::limits::{MAX_CONNECTIONS, MAX_HEAD_BYTES, MAX_JOBS, READING_TIME, WAITING_TIME, Weight};
use crate::reply::{self, Refusal, Response};
use crate::{Limits, api, guard, page};

/// How often the server looks whether it should stop.
const POLL_PERIOD: Duration = Duration::from_millis(100);

/// The workbench, bound to a port of 127.0.0.1.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    port: u16,
    limits: Limits,
}

/// What all requests share.
struct Shared {
    port: u16,
    limits: Limits,
    turns: Arc<Semaphore>,
    /// Measures the memory that the whole server has taken since it started.
    gauge: Budget,
    cache: GameCache,
}

impl Server {
    /// Binds `port`, or any free port for 0. Connections wait from now on, until [`Server::run`] takes them.
    pub fn bind(port: u16, limits: Limits) -> io::Result<Server> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        Ok(Server { port: listener.local_addr()?.port(), listener, limits })
    }

    /// The port that it is bound to.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// The address of the page.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Serves until `until` is cancelled, and then cancels the work that is left. The limits of `until` play no part.
    pub fn run(self, until: &Budget) -> io::Result<()> {
        let Server { listener, port, limits } = self;
        let turns = Arc::new(Semaphore::new(MAX_JOBS));
        release_free_memory();
        let gauge = Budget::unlimited().with_memory_limit(limits.memory);
        let shared = Arc::new(Shared { port, limits, turns, cache: GameCache::new(&gauge), gauge });
        listener.set_nonblocking(true)?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            tokio::spawn(accept(tokio::net::TcpListener::from_std(listener)?, shared));
            while !until.check().is_err_and(|stop| stop.stop_reason() == Some(StopReason::Cancelled)) {
                sleep(POLL_PERIOD).await;
            }
            Ok(())
        })
    }
}

async fn accept(listener: tokio::net::TcpListener, shared: Arc<Shared>) {
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(place) = places.clone().acquire_owned().await {
        match listener.accept().await {
            Ok((stream, _)) => drop(tokio::spawn(serve(stream, shared.clone(), place))),
            // The client gave up, or the process is short of file handles for now.
            Err(_) => sleep(POLL_PERIOD).await,
        }
    }
}

/// Answers one request. A connection that fails concerns only its client.
async fn serve(stream: TcpStream, shared: Arc<Shared>, _place: OwnedSemaphorePermit) {
    let service = service_fn(|request| async {
        Ok::<_, Infallible>(respond(request, &shared).await.unwrap_or_else(Refusal::into_response))
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(READING_TIME)
        .max_buf_size(MAX_HEAD_BYTES)
        .keep_alive(false)
        .serve_connection(TokioIo::new(stream), service);
    let _ = timeout(shared.limits.connection_time(), connection).await;
}

async fn respond(request: Request<Incoming>, shared: &Arc<Shared>) -> Result<Response, Refusal> {
    guard::check_sender(&request, shared.port)?;
    let wrong_method = |method| Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, format!("this path takes {method}")));
    if let Some(file) = page::file(request.uri().path()) {
        return if [Method::GET, Method::HEAD].contains(request.method()) { Ok(file) } else { wrong_method("GET") };
    }
    let (weight, route) =
        api::route(request.uri().path()).ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, "no such path"))?;
    if request.method() != Method::POST {
        return wrong_method("POST");
    }
    let body = guard::read_object(request, shared.limits.body_bytes(weight)).await?;
    start(api::Task::read(route, body).map_err(guard::malformed)?, weight, shared.clone()).await.map(reply::stream)
}

async fn start(task: api::Task, weight: Weight, shared: Arc<Shared>) -> Result<Job, Refusal> {
    let Ok(Ok(turn)) = timeout(WAITING_TIME, shared.turns.clone().acquire_owned()).await else {
        let reason = format!("the server is busy with {MAX_JOBS} requests; cancel one, or wait");
        return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, reason));
    };
    let budget = shared.limits.budget(&shared.gauge, weight, task.time);
    Job::start(budget, turn, weight.answer_bytes(), move |budget| (task.work)(&shared.cache, budget))
        .map_err(|fault| Refusal::new(StatusCode::SERVICE_UNAVAILABLE, format!("cannot start a thread: {fault}")))
}
