//! Laws that are automata over the letters of one text, and their proof by transducers.
//!
//! **Theorem.** Take a finite alphabet, and for each player to move an automaton that gives every text over it a value
//! or a result. Let these hold of every such text, for each player.
//!
//! 1. No rule fails, and every move ends the game, leaves nothing, or leaves one such text.
//! 2. No line of moves from it goes on for ever.
//! 3. Its value is the least that the automata give no move. Its result is the best that they give any move or, with no
//!    move, that of the end of play.
//!
//! Then the automata are right at all those texts.
//!
//! *Proof.* By 1 and 2, induction on the longest line of play applies, so they are right after every move. Then 3 is the
//! definition of the value or result.
//!
//! For 1, each rule is read as finitely many *rewrites* that make exactly its moves ([`rewrites`]). Point 2 is shown of
//! those ([`ending`]). For 3 they become a transducer, which reads a text and writes what a move leaves ([`transducer`]).
//! The automata are run on what it writes. So after any text, the set of pairs of a node and a state that can be reached
//! tells what they give its moves, and the set after one more letter follows from it. There are finitely many sets, and
//! each is checked ([`subsets`]).
//!
//! A text that its kind's condition excludes is never moved to. It is checked like any other, which only proves more.

mod case;
mod ending;
mod expressions;
mod filter;
mod refusal;
mod rewrites;
mod stated;
mod subsets;
#[cfg(test)]
mod tests;
mod transducer;
mod word;

use grundy_core::{Budget, Error, Result};
use grundy_rules::{FieldType, Part, Value, quoted};
use refusal::refused;
use rewrites::Rewrite;
pub(super) use stated::is_an_automaton;
use transducer::Transducer;

use super::{Doubt, Family, GeneralLaw};
use crate::Proved;

const MOST_LETTERS: usize = 64;

/// The moves of a family whose one field is a text, over an alphabet that they stay within. Play from those texts ends.
pub struct Transducers {
    family: Family,
    letters: Vec<char>,
    /// One for each player to move.
    of_players: Vec<Transducer>,
}

impl Transducers {
    /// Reads the rules over these letters and any that moves bring in. It is out of reach, with the reason, unless every
    /// rule is read exactly and play is shown to end.
    pub fn new(family: &Family, letters: &[char], budget: &Budget) -> Result<Transducers> {
        if !family.fields().map(|it| it.1).eq([FieldType::Text]) || family.rules().convention().is_scoring {
            return refused("scores, or any fields but one text");
        }
        let mut letters = letters.to_vec();
        loop {
            letters.sort_unstable();
            letters.dedup();
            if !(1..=MOST_LETTERS).contains(&letters.len()) {
                return refused(&format!("an alphabet that is empty or has more than {MOST_LETTERS} letters"));
            }
            let each = (0..family.movers()).map(|mover| rewrites::of_player(family, mover, &letters, budget));
            let each = each.collect::<Result<Vec<_>>>()?;
            let all = Vec::from_iter(each.iter().flatten());
            let more = Vec::from_iter(all.iter().flat_map(|it| it.new_letters(&letters)));
            if more.is_empty() {
                ending::show(all, &letters, &mut budget.meter())?;
                let transducer = |own: &Vec<Rewrite<'_>>| Transducer::new(own, &letters, &mut budget.meter());
                let of_players = each.iter().map(transducer).collect::<Result<_>>()?;
                return Ok(Transducers { family: family.clone(), letters, of_players });
            }
            letters.extend(more);
        }
    }

    /// The alphabet, in ascending order.
    pub fn letters(&self) -> &[char] {
        &self.letters
    }

    /// Proves a law whose guard is `all(x in LETTERS for x in s)`, and whose formulas read the text only in one
    /// `follow(s, LETTERS, TABLE)`. Otherwise the suspect is a shortest text at which the law disagrees with what it says
    /// of the moves, for that player: it is wrong there, or one move on.
    pub fn prove(&self, law: &GeneralLaw, budget: &Budget) -> Result<Result<Proved<GeneralLaw>, Doubt>> {
        let (family, rules) = (law.family(), law.family().rules());
        if !rules.is(self.family.rules()) || family.kind_id() != self.family.kind_id() {
            return Err(Error::input("the law is of another family"));
        }
        let guarded = stated::alphabet(law)?;
        if let Some(letter) = self.letters.iter().find(|letter| !guarded.contains(letter)) {
            let reason = format!("the guard leaves out the letter {}", quoted(&letter.to_string()));
            return Ok(Err(Doubt { reason, suspect: None }));
        }
        if !guarded.iter().all(|letter| self.letters.contains(letter)) {
            return Err(Error::input("the law is of another alphabet"));
        }
        let automata = stated::automata(law, &self.letters, budget)?;
        for (mover, transducer) in self.of_players.iter().enumerate() {
            if let Some(text) = subsets::first_failure(law, &automata, mover, transducer, &mut budget.meter())? {
                let text = Value::text(text.into_iter().map(|letter| self.letters[letter]));
                let part = Part { kind: family.kind_id(), fields: vec![text] };
                let reason = format!("the automaton is wrong at {}, or one move on", rules.show(&part));
                return Ok(Err(Doubt { reason, suspect: Some((part, mover)) }));
            }
        }
        let states: usize = automata.iter().map(|automaton| automaton.outputs.len()).sum();
        let method =
            format!("induction over automata of texts, with {states} state{}", ["s", ""][usize::from(states == 1)]);
        Ok(Ok(Proved::new(family.own(), law.clone(), method, Vec::new())))
    }

    /// The whole proof, over the letters of the law's guard.
    pub(super) fn prove_afresh(law: &GeneralLaw, budget: &Budget) -> Result<Result<Proved<GeneralLaw>, Doubt>> {
        Transducers::new(law.family(), stated::alphabet(law)?, budget)?.prove(law, budget)
    }
}
