//! The games of recent requests, kept for the tables and laws that they have found.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Mutex, MutexGuard, PoisonError};

use grundy::heaps::HeapGame;
use grundy::{Budget, Game, Result, Source, release_free_memory};
use serde::Deserialize;

const MAX_GAMES: usize = 8;

/// A game as a request gives it.
#[derive(Clone, Debug, Deserialize, PartialEq, Eq)]
#[serde(deny_unknown_fields)]
pub struct GameText {
    /// Rules, or a code such as `0.77`. It is never the name of anything.
    rules: String,
    #[serde(default)]
    pub params: BTreeMap<String, String>,
    /// The name of the player who moves first.
    first: Option<String>,
}

/// What a game is borrowed for. Long work whose result later requests want has a copy of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Values,
    Laws,
    Problem,
}

struct Entry {
    text: GameText,
    purpose: Purpose,
    game: Game,
}

pub struct GameCache {
    /// The least recently used comes first.
    entries: Mutex<VecDeque<Entry>>,
    gauge: Budget,
    memory: usize,
}

impl GameText {
    pub fn open(&self, budget: &Budget) -> Result<Game> {
        let code = self.rules.trim();
        let rules = if HeapGame::is_code(code) { HeapGame::rules_of_code(code)? } else { self.rules.clone() };
        let params: Vec<(&str, &str)> = self.params.iter().map(|(name, value)| (&**name, &**value)).collect();
        let game = Game::from_source(Source::new("rules", rules), &params, budget)?;
        self.first.iter().try_fold(game, |game, name| game.with_first_mover(name))
    }
}

impl GameCache {
    /// A cache for a server whose memory `gauge` measures and limits.
    pub fn new(gauge: &Budget) -> GameCache {
        GameCache { entries: Mutex::default(), memory: gauge.memory_left(), gauge: gauge.clone() }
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
        drop(self.put_back(Entry { text: text.clone(), purpose, game }));
        // The answer has yet to be written, and other requests are at work.
        release_free_memory();
        self.make_room();
        outcome
    }

    /// Drops games, the least recently used first, until at most a quarter of the memory is taken.
    fn make_room(&self) {
        let is_short = || self.gauge.memory_left() < self.memory / 4 * 3;
        // Freeing a large game is slow, so it happens after the lock is released.
        while let Some(oldest) = is_short().then(|| self.entries().pop_front()).flatten() {
            drop(oldest);
            release_free_memory();
        }
    }

    fn take(&self, text: &GameText, purpose: Purpose) -> Option<Game> {
        let mut entries = self.entries();
        let index = entries.iter().rposition(|entry| entry.text == *text && entry.purpose == purpose)?;
        entries.remove(index).map(|entry| entry.game)
    }

    /// Returns the game that no longer fits.
    fn put_back(&self, entry: Entry) -> Option<Entry> {
        let mut entries = self.entries();
        entries.push_back(entry);
        if entries.len() > MAX_GAMES { entries.pop_front() } else { None }
    }

    fn entries(&self) -> MutexGuard<'_, VecDeque<Entry>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
