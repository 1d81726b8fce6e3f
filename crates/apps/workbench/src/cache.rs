//! The games of recent requests, kept for the tables and laws that they have found.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Mutex, MutexGuard, PoisonError};

use grundy::heaps::HeapGame;
use grundy::{Budget, Game, Result, Source};
use serde::Deserialize;

const MAX_GAMES: usize = 8;

/// A game as a request gives it.
#[derive(Clone, Debug, Deserialize, PartialEq, Eq)]
#[serde(deny_unknown_fields)]
pub struct GameText {
    /// Rules, or a code such as `0.77`. It is never the name of anything.
    rules: String,
    #[serde(default)]
    params: BTreeMap<String, String>,
}

/// What a game is borrowed for. The search for laws is long and `export` wants its result, so it has a copy of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Values,
    Laws,
}

struct Entry {
    text: GameText,
    purpose: Purpose,
    game: Game,
}

pub struct GameCache {
    /// The least recently used comes first.
    entries: Mutex<VecDeque<Entry>>,
    /// Measures the memory that the whole server has taken since it started.
    gauge: Budget,
    memory: usize,
}

impl GameText {
    pub fn open(&self, budget: &Budget) -> Result<Game> {
        let code = self.rules.trim();
        let rules = if HeapGame::is_code(code) { HeapGame::rules_of_code(code)? } else { self.rules.clone() };
        let params: Vec<(&str, &str)> = self.params.iter().map(|(name, value)| (&**name, &**value)).collect();
        Game::from_source(Source::new("rules", rules), &params, budget)
    }
}

impl GameCache {
    /// A cache for a server that may use `memory` bytes.
    pub fn new(memory: usize) -> GameCache {
        let gauge = Budget::unlimited().with_memory_limit(memory);
        GameCache { entries: Mutex::default(), memory: gauge.memory_left(), gauge }
    }

    pub fn memory_left(&self) -> usize {
        self.gauge.memory_left()
    }

    /// Runs `work` on a game. The game is out of the cache meanwhile, so no request ever waits for another.
    pub fn lend<T>(
        &self,
        text: &GameText,
        purpose: Purpose,
        budget: &Budget,
        work: impl FnOnce(&Game) -> Result<T>,
    ) -> Result<T> {
        let game = self.take(text, purpose).map_or_else(|| text.open(budget), Ok)?;
        let outcome = work(&game);
        // Freeing a large game is slow, so it happens here, after the lock is released.
        drop(self.put_back(Entry { text: text.clone(), purpose, game }));
        outcome
    }

    fn take(&self, text: &GameText, purpose: Purpose) -> Option<Game> {
        let mut entries = self.entries();
        let index = entries.iter().rposition(|entry| entry.text == *text && entry.purpose == purpose)?;
        entries.remove(index).map(|entry| entry.game)
    }

    /// Returns the games that no longer fit: all of them, once half of the memory is used.
    fn put_back(&self, entry: Entry) -> Vec<Entry> {
        let room = if self.memory_left() < self.memory / 2 { 0 } else { MAX_GAMES };
        let mut entries = self.entries();
        entries.push_back(entry);
        let excess = entries.len().saturating_sub(room);
        entries.drain(..excess).collect()
    }

    fn entries(&self) -> MutexGuard<'_, VecDeque<Entry>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
