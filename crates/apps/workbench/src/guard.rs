//! Keeps other web sites from using the server through the user's browser.

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Incoming};
use hyper::header::{CONTENT_TYPE, HOST, HeaderName, ORIGIN};
use hyper::{Request, StatusCode};
use serde_json::{Map, Value};

use crate::limits::READING_TIME;
use crate::reply::Refusal;

/// Refuses a request that names another host, as one does after DNS rebinding, or that comes from another site.
pub fn check_sender(request: &Request<Incoming>, port: u16) -> Result<(), Refusal> {
    let mut hosts = values(request, HOST).chain(request.uri().authority().map(|target| target.as_str()));
    if !request.headers().contains_key(HOST) || !hosts.all(|host| is_own(host, port)) {
        let reason = format!("this server answers only as 127.0.0.1:{port} or localhost:{port}");
        return Err(Refusal::new(StatusCode::FORBIDDEN, reason));
    }
    if !values(request, ORIGIN).all(|origin| origin.strip_prefix("http://").is_some_and(|host| is_own(host, port))) {
        return Err(Refusal::new(StatusCode::FORBIDDEN, "this server answers only its own page"));
    }
    Ok(())
}

/// Every value of a header. One that is not text counts as empty.
fn values(request: &Request<Incoming>, name: HeaderName) -> impl Iterator<Item = &str> {
    request.headers().get_all(name).into_iter().map(|value| value.to_str().unwrap_or_default())
}

fn is_own(host: &str, port: u16) -> bool {
    let (name, named_port) = host.split_once(':').unwrap_or((host, "80"));
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && named_port == port.to_string()
}

/// The JSON object in a request. It must be declared as JSON, which no form on another site can do.
pub async fn read_object(request: Request<Incoming>, most_bytes: usize) -> Result<Map<String, Value>, Refusal> {
    let media_type = values(&request, CONTENT_TYPE).next().and_then(|value| value.split(';').next());
    if !media_type.is_some_and(|media_type| media_type.trim().eq_ignore_ascii_case("application/json")) {
        return Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "send the request as application/json"));
    }
    let too_large = || {
        let reason = format!("the request is over {} MiB; use the command line for this", most_bytes >> 20);
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, reason)
    };
    if request.body().size_hint().lower() > most_bytes as u64 {
        return Err(too_large());
    }
    let reading = Limited::new(request.into_body(), most_bytes).collect();
    let body = match tokio::time::timeout(READING_TIME, reading).await {
        Ok(Ok(body)) => body.to_bytes(),
        Ok(Err(fault)) if fault.is::<LengthLimitError>() => return Err(too_large()),
        Ok(Err(fault)) => return Err(malformed(fault)),
        Err(_) => return Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the request took too long to arrive")),
    };
    serde_json::from_slice(&body).map_err(malformed)
}

pub fn malformed(fault: impl std::fmt::Display) -> Refusal {
    Refusal::new(StatusCode::BAD_REQUEST, format!("the request is malformed: {fault}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_port_80_may_be_left_out() {
        assert!(is_own("localhost", 80) && is_own("127.0.0.1:80", 80));
        assert!(!is_own("localhost", 8080) && !is_own("localhost:", 80));
    }
}
