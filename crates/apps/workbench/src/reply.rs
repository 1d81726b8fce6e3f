//! Responses, and the headers that all of them carry.

use grundy::{Error, error_json};
use http_body_util::{Either, Full};
use hyper::StatusCode;
use hyper::body::Bytes;
use hyper::header::HeaderValue;

use crate::job::Job;

pub type Response = hyper::Response<Either<Full<Bytes>, Job>>;

/// The page runs only its own script and talks only to this server. CodeMirror writes its styles inline.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const HEADERS: [(&str, &str); 5] = [
    ("content-security-policy", POLICY),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// Why a request is not taken.
#[derive(Debug)]
pub struct Refusal(pub StatusCode, pub String);

impl Refusal {
    pub fn new(status: StatusCode, reason: impl Into<String>) -> Refusal {
        Refusal(status, reason.into())
    }

    pub fn into_response(self) -> Response {
        let body = error_json(&Error::input(self.1)).to_string();
        let mut response = respond("application/json", Either::Left(body.into()));
        *response.status_mut() = self.0;
        response
    }
}

pub fn file(media_type: &'static str, content: &'static str) -> Response {
    respond(media_type, Either::Left(content.into()))
}

pub fn stream(job: Job) -> Response {
    respond("application/x-ndjson", Either::Right(job))
}

fn respond(media_type: &'static str, body: Either<Full<Bytes>, Job>) -> Response {
    let mut response = Response::new(body);
    for (name, value) in HEADERS.into_iter().chain([("content-type", media_type)]) {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
