//! A game that has rules, and what is known about it so far.

use std::path::Path;
use std::sync::{Arc, Mutex};

use grundy_core::{Budget, Error, Result, Source, with_deep_stack};
use grundy_heaps::{Checkpoint, HeapGame, NimSequence};
use grundy_rules::Rules;
use grundy_rules::limits::MAX_TEXT_BYTES;

use crate::input::read_param_files;
use crate::scheduler::Scheduler;
use crate::solver::Solver;
use crate::store::Store;
use crate::{builtin_games, catalog};

/// A game in the rules language, with its params fixed.
///
/// It keeps the tables and laws that it has found, so later questions are cheaper. Clones share them, and take turns.
#[derive(Clone)]
pub struct Game {
    pub(crate) rules: Rules,
    known: Arc<Mutex<(Store, Scheduler)>>,
}

impl Game {
    /// A game from a catalog name, rules (they contain `->`), an octal or hexadecimal code, `sub:1,3,4` or
    /// `allbut:2,5`.
    ///
    /// Each of `params` is a name and an expression for it. No file is ever read; [`Game::open`] does that.
    pub fn new(game: &str, params: &[(&str, &str)], budget: &Budget) -> Result<Game> {
        Game::from_source(Game::source(game, false, budget)?, params, budget)
    }

    /// Like [`Game::new`], but `game` may also be the path of a file of rules, and the value of a param `@FILE`.
    pub fn open(game: &str, params: &[(&str, &str)], budget: &Budget) -> Result<Game> {
        Game::with_param_files(Game::source(game, true, budget)?, owned(params), budget)
    }

    pub(crate) fn with_param_files(rules: Source, mut params: Vec<(String, String)>, budget: &Budget) -> Result<Game> {
        read_param_files(&rules, &mut params, budget)?;
        Rules::new(rules, &params, budget).map(Game::of)
    }

    /// The rules that an argument stands for.
    pub(crate) fn source(game: &str, reads_files: bool, budget: &Budget) -> Result<Source> {
        if !reads_files {
            return rules_of(game)?.ok_or_else(|| unknown_game(game));
        }
        let path = Path::new(game);
        let is_file = path.exists() && !path.is_dir();
        Ok(match rules_of(game) {
            Ok(Some(source)) if !(is_file && game.ends_with(".game")) => source,
            _ if is_file
                || game.ends_with(".game")
                || game.contains(std::path::is_separator) && !game.contains('(') =>
            {
                Source::read_within(path, MAX_TEXT_BYTES, budget)?
            }
            other => other?.ok_or_else(|| unknown_game(game))?,
        })
    }

    /// A game from the text of its rules.
    pub fn from_source(rules: Source, params: &[(&str, &str)], budget: &Budget) -> Result<Game> {
        Rules::new(rules, &owned(params), budget).map(Game::of)
    }

    /// The same game, in which the player of this name moves first unless a question says who does.
    pub fn with_first_mover(&self, name: &str) -> Result<Game> {
        let Some(players) = self.rules.players() else {
            let error = Error::input(format!("`{name}` cannot move first, as the game has no `players`"));
            return Err(error.hint("leave out --first, or name the sides with `players left, right`"));
        };
        let unknown = || {
            Error::input(format!("the game has no player `{name}`"))
                .hint(format!("its players are `{}`", players.join("` and `")))
        };
        let mover = players.iter().position(|player| player == name).ok_or_else(unknown)?;
        Ok(Game::of(self.rules.with_first_mover(mover)))
    }

    pub(crate) fn of(rules: Rules) -> Game {
        Game { known: Arc::new(Mutex::new((Store::of_a_game(&rules), Scheduler::default()))), rules }
    }

    /// The text of the rules.
    pub fn rules_text(&self) -> &str {
        self.rules.source().text()
    }

    /// The name of each param, and its value in the rules language.
    pub fn params(&self) -> Vec<(&str, String)> {
        let rules = &self.rules;
        rules.params().iter().map(|param| (param.name.as_str(), rules.show(&param.value).to_string())).collect()
    }

    /// The name of the first kind, and the names of its fields.
    pub fn first_kind(&self) -> (&str, Vec<&str>) {
        let kind = &self.rules.kinds()[0];
        (&kind.name, kind.fields.iter().map(|(name, _)| name.as_str()).collect())
    }

    /// The names of the two sides, if the rules have `players`.
    pub fn players(&self) -> Option<[&str; 2]> {
        self.rules.players().map(|names| names.each_ref().map(String::as_str))
    }

    /// Whether the player who cannot move wins.
    pub fn is_misere(&self) -> bool {
        self.rules.convention().is_misere
    }

    /// Saves the values of a take-and-break game to a file as tables and the search for a period work them out, and
    /// resumes from that file if it exists.
    ///
    /// Any other game is bad input, and so is a file that is damaged or of another game; such a file is left untouched.
    pub fn keep_checkpoint(&self, checkpoint: Checkpoint, budget: &Budget) -> Result<()> {
        self.with_solver(budget, |solver| {
            let Some(sequence) = solver.store.sequence(0, budget)? else {
                return Err(Error::input("only a take-and-break game under normal play can keep a checkpoint").hint(
                    "use a code such as 0.6, or rules that take from a heap and split the rest, such as `grundys-game`",
                ));
            };
            *sequence = NimSequence::with_checkpoint(sequence.game().clone(), checkpoint, budget)?;
            solver.store.has_checkpoint = true;
            Ok(())
        })
    }

    /// Runs `work` with sole use of what is known about the game.
    pub(crate) fn with_solver<T>(&self, budget: &Budget, work: impl FnOnce(&mut Solver<'_>) -> T) -> T {
        let mut known = self.known.lock().unwrap_or_else(|poisoned| {
            // A panic may have left a table half written, so none of it is trusted.
            self.known.clear_poison();
            let mut known = poisoned.into_inner();
            *known = (Store::of_a_game(&self.rules), Scheduler::default());
            known
        });
        let (store, scheduler) = &mut *known;
        with_deep_stack(|| work(&mut Solver::new(&self.rules, store, scheduler, budget)))
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Game").field("rules", &self.rules_text()).field("params", &self.params()).finish()
    }
}

fn owned(params: &[(&str, &str)]) -> Vec<(String, String)> {
    params.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect()
}

/// The rules that a name, a code or inline text stands for.
fn rules_of(game: &str) -> Result<Option<Source>> {
    if let Some(entry) = catalog().iter().find(|entry| entry.name == game) {
        return Ok(Some(Source::new(&format!("{game}.game"), entry.rules)));
    }
    let is_inline = ["->", "→", "⟶", "−>", "–>", "－＞"].iter().any(|arrow| game.contains(arrow))
        || game.contains('(') && !game.ends_with(".game");
    if is_inline {
        return Ok(Some(Source::new("rules", game)));
    }
    if HeapGame::is_code(game) {
        return Ok(Some(Source::new("the rules of the code", HeapGame::rules_of_code(game)?)));
    }
    Ok(None)
}

fn unknown_game(game: &str) -> Error {
    if builtin_games().iter().any(|builtin| builtin.name == game) {
        return Error::input(format!("`{game}` is built in and has no rules")).hint("it takes `solve` and `play`");
    }
    let names = catalog().iter().map(|entry| entry.name).chain(builtin_games().iter().map(|builtin| builtin.name));
    Error::input(format!("unknown game `{game}`"))
        .hint("give a name from `grundy games`, a .game file, rules such as 'heap(n) -> heap(n - 1)', or a code")
        .suggest(game, names)
}
