//! The files of the page. `npm run build` in `web/` writes them.

use crate::reply::{self, Response};

const FILES: [(&str, &str, &str); 5] = [
    ("/", "text/html; charset=utf-8", include_str!("../page/index.html")),
    ("/app.js", "text/javascript; charset=utf-8", include_str!("../page/app.js")),
    ("/app.css", "text/css; charset=utf-8", include_str!("../page/app.css")),
    ("/icon.svg", "image/svg+xml", include_str!("../page/icon.svg")),
    ("/licences.txt", "text/plain; charset=utf-8", include_str!("../page/licences.txt")),
];

pub fn file(path: &str) -> Option<Response> {
    FILES.iter().find(|(name, ..)| *name == path).map(|&(_, media_type, content)| reply::file(media_type, content))
}
