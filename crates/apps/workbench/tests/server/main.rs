//! Tests of a real server on loopback, through a plain socket so that requests can be ill-formed.

mod guards;
mod routes;

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::thread::JoinHandle;
use std::time::Duration;

use grundy::Budget;
use grundy_workbench::{Limits, Server};
use serde_json::{Value, json};

/// A test fails after this long, in place of hanging.
const TIMEOUT: Duration = Duration::from_secs(100);

struct Running {
    port: u16,
    until: Budget,
    thread: Option<JoinHandle<std::io::Result<()>>>,
}

struct Reply {
    status: u16,
    head: String,
    body: String,
}

impl Running {
    fn new() -> Running {
        Running::with(|_| {})
    }

    fn with(adjust: impl FnOnce(&mut Limits)) -> Running {
        let mut limits = Limits::default();
        adjust(&mut limits);
        let (server, until) = (Server::bind(0, limits).unwrap(), Budget::unlimited());
        let (port, watched) = (server.port(), until.clone());
        Running { port, until, thread: Some(std::thread::spawn(move || server.run(&watched))) }
    }

    /// Sends `text`, in which `PORT` stands for the port.
    fn open(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        // The server may refuse a request before it has all been sent.
        let _ = stream.write_all(text.replace("PORT", &self.port.to_string()).as_bytes());
        stream
    }

    fn send(&self, text: &str) -> Reply {
        Reply::read(self.open(text))
    }

    /// The last line of the answer to a request that is taken.
    fn call(&self, route: &str, body: Value) -> Value {
        let reply = self.send(&post(route, &body.to_string()));
        assert_eq!(reply.status, 200, "{}", reply.body);
        serde_json::from_str(reply.body.lines().last().unwrap()).unwrap()
    }

    fn result(&self, route: &str, body: Value) -> Value {
        let mut line = self.call(route, body);
        assert!(line["result"].is_object(), "{line}");
        line["result"].take()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.until.cancel();
        self.thread.take().unwrap().join().unwrap().unwrap();
    }
}

impl Reply {
    fn read(mut stream: TcpStream) -> Reply {
        let mut bytes = Vec::new();
        // Closing with a request unread resets the connection, after the reply.
        let _ = stream.read_to_end(&mut bytes);
        let text = String::from_utf8(bytes).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").expect("a reply");
        Reply { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
    }
}

/// In HTTP/1.0, so that the answer is not cut into chunks.
fn post(route: &str, body: &str) -> String {
    let headers = format!("Host: 127.0.0.1:PORT\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
    format!("POST /api/v1/{route} HTTP/1.0\r\n{headers}\r\n\r\n{body}")
}

fn nim() -> Value {
    json!({"rules": "heap(n) -> heap(m) for m in 0..<n"})
}

fn message(line: &Value) -> &str {
    line["error"]["message"].as_str().unwrap_or_else(|| panic!("not an error: {line}"))
}
