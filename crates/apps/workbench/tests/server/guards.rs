//! Who may ask, and how much.

use std::io::{BufRead, BufReader};

use super::*;

fn get(path: &str, headers: &str) -> String {
    format!("GET {path} HTTP/1.1\r\n{headers}\r\n\r\n")
}

/// A question that would take days.
fn endless() -> Value {
    json!({"game": nim(), "question": "count(for n in 1..1e12 if is_prime(n * n + 1))"})
}

#[test]
fn only_its_own_host_is_answered() {
    let server = Running::new();
    let status = |host: &str| server.send(&get("/", &format!("Host: {host}"))).status;
    assert_eq!(["127.0.0.1:PORT", "localhost:PORT", "LocalHost:PORT"].map(status), [200; 3]);
    let foreign = ["other.test:PORT", "localhost.other.test:PORT", "127.0.0.1", "localhost:1", "localhost:PORT@x", ""];
    assert_eq!(foreign.map(status), [403; 6]);
    assert_eq!(status("localhost:PORT\r\nHost: other.test"), 403);
    assert_eq!(server.send("GET / HTTP/1.0\r\n\r\n").status, 403);
    assert_eq!(server.send(&get("http://other.test/", "Host: localhost:PORT")).status, 403);
}

#[test]
fn only_its_own_origin_is_answered() {
    let server = Running::new();
    let from = |origin: &str| server.send(&post("games", "{}").replace("Host:", &format!("Origin: {origin}\r\nHost:")));
    assert_eq!(from("http://127.0.0.1:PORT").status, 200);
    for origin in
        ["http://other.test", "null", "http://localhost:1", "https://localhost:PORT", "http://localhost:PORT.x"]
    {
        let reply = from(origin);
        assert_eq!(reply.status, 403, "{origin}");
        assert!(!reply.head.contains("access-control"));
    }
    assert_eq!(server.send(&post("games", "{}").replace("application/json", "text/plain")).status, 415);
}

#[test]
fn the_page_is_confined_and_no_other_file_is_served() {
    let server = Running::new();
    let fetch = |path: &str| server.send(&get(path, "Host: localhost:PORT"));
    assert!(fetch("/").head.contains("content-security-policy: default-src 'none'; script-src 'self';"));
    assert!(fetch("/licences.txt").body.contains("@codemirror/view"));
    for path in ["/Cargo.toml", "/../Cargo.toml", "/page/app.js", "/%2e%2e/Cargo.toml", "/api/v2/games"] {
        assert_eq!(fetch(path).status, 404, "{path}");
    }
    assert_eq!(fetch("/api/v1/games").status, 405);
}

#[test]
fn no_text_is_taken_for_a_path() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (rules, graph) = (folder.join("mine.game"), folder.join("edges.txt"));
    std::fs::write(&rules, "secret(n) -> secret(n - 1)").unwrap();
    std::fs::write(&graph, "secret b").unwrap();
    let server = Running::new();
    for line in [
        server.call("check", json!({"game": {"rules": rules}})),
        server.call("position", json!({"own": {"name": rules}, "positions": ["3"]})),
        server.call("position", json!({"own": {"name": "hackenbush", "graph": graph, "ground": "b"}})),
        server.call("position", json!({"own": {"name": "node-kayles"}, "positions": [graph]})),
    ] {
        assert!(!message(&line).contains("secret"), "{line}");
    }
    assert_eq!(server.send(&post("check", &json!({"game": nim(), "from": graph}).to_string())).status, 400);
}

#[test]
fn malformed_bodies_are_refused() {
    let server = Running::new();
    let deep = "[".repeat(100_000);
    for body in ["", "{", "[]", "{}", r#"{"game": 3}"#, r#"{"game": {"rules": ""}, "seconds": -1}"#, &deep] {
        assert_eq!(server.send(&post("check", body)).status, 400, "{body:.20}");
    }
}

#[test]
fn size_is_capped() {
    let server = Running::new();
    let declared = post("games", "").replace("Length: 0", "Length: 1048577");
    assert_eq!(server.send(&declared).status, 413);
    let chunked = declared.replace("1.0", "1.1").replace("Content-Length: 1048577", "Transfer-Encoding: chunked");
    assert_eq!(server.send(&format!("{chunked}100001\r\n{}", " ".repeat(0x100001))).status, 413);
    assert_eq!(
        server.send(&get("/", &format!("Host: localhost:PORT\r\nPadding: {}", "x".repeat(100_000)))).status,
        431
    );
    assert!(message(&server.call("table", json!({"game": nim(), "to": "1e12"}))).contains("up to 33554431"));
}

#[test]
fn time_is_capped_whatever_a_request_asks_for() {
    let server = Running::with(|limits| limits.time = Duration::from_millis(100));
    let mut request = endless();
    request["seconds"] = 1e6.into();
    let answer = server.result("ask", request);
    assert_eq!(answer["status"], "unknown");
    assert!(answer["reasons"][0].as_str().unwrap().contains("time limit"), "{answer}");
}

#[test]
fn memory_is_capped() {
    let server = Running::with(|limits| limits.memory = 8 << 20);
    let line = server.call("table", json!({"game": nim(), "to": "3e7"}));
    assert!(line["stopped"]["reasons"][0].as_str().unwrap().contains("memory limit"), "{line}");
}

#[test]
fn work_is_capped_and_closing_a_connection_cancels_it() {
    let server = Running::new();
    let begin = |_| {
        let mut reader = BufReader::new(server.open(&post("ask", &endless().to_string())));
        assert!(reader.by_ref().lines().any(|line| line.unwrap().starts_with(r#"{"progress":"#)));
        reader
    };
    let busy: Vec<_> = (0..8).map(begin).collect();
    assert_eq!(server.send(&post("games", "{}")).status, 429);
    drop(busy);
    assert!((0..10).any(|_| server.send(&post("games", "{}")).status == 200));
}

#[test]
fn connections_are_capped_and_stalled_ones_are_dropped() {
    let server = Running::new();
    let stalled_body = server.open(&post("games", "").replace("Length: 0", "Length: 2"));
    let stalled_heads: Vec<_> = (0..63).map(|_| server.open("GET / HT")).collect();
    assert_eq!(server.send(&post("games", "{}")).status, 200);
    // That was answered only because an earlier connection had been given up, so there is an end or a reply to read.
    let has_ended = |stream: &TcpStream| stream.set_nonblocking(true).and_then(|()| stream.peek(&mut [0])).is_ok();
    assert!(stalled_heads.iter().chain([&stalled_body]).any(has_ended));
    stalled_body.set_nonblocking(false).unwrap();
    assert_eq!(Reply::read(stalled_body).status, 408);
}
