//! The games that ship with grundy. Each is a file in `games/`.

/// A game of the catalog.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CatalogGame {
    /// The name that commands take.
    pub name: &'static str,
    /// Its rules, which start with a comment that says what the game is and where it comes from.
    pub rules: &'static str,
}

impl CatalogGame {
    /// The first line of its opening comment.
    pub fn summary(&self) -> &'static str {
        self.rules.lines().next().unwrap_or_default().trim_start_matches(['#', ' '])
    }
}

/// Every game of the catalog, in the order of their names.
pub fn catalog() -> &'static [CatalogGame] {
    include!(concat!(env!("OUT_DIR"), "/catalog.rs"))
}
