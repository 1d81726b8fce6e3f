//! All that has been worked out about the whole positions of one game.

use grundy_core::{Budget, Error, Int, Result};
use grundy_rules::ir::KindId;
use grundy_rules::{Interpreter, Position, Rules, State};

use crate::aim::Aim;
use crate::dense::{Plan, Table};
use crate::moves::{Attempt, Failure, InternedMoves, PackedMoves};
use crate::packer::Packer;
use crate::packing::Packed;
use crate::searched::{Root, Searched};
use crate::shape::Domain;

/// How often one search may leave its packing, and go on in a wider one.
const MOST_WIDENINGS: usize = 48;

/// Works out results, scores and remoteness in full. What it has found is kept across calls and stops.
///
/// Every state that it is given has parts that exist.
pub struct Minimax {
    rules: Rules,
    packer: Packer,
    compiled: Option<Compiled>,
    interned: InternedMoves,
    searched: Searched,
    /// Those of searches that have been given up.
    earlier_nodes: u64,
    has_large_numbers: bool,
}

/// What has been worked out on one packing.
struct Compiled {
    moves: PackedMoves,
    /// The way to a table, until that has been tried.
    plan: Option<Plan>,
    table: Option<Table>,
    searched: Searched,
}

impl Compiled {
    fn root(&self, packed: &Packed) -> Root {
        Root { key: self.moves.packing.key(packed), telling_bits: self.moves.packing.telling_bits(packed) }
    }
}

impl Minimax {
    /// A solver that knows nothing yet. It costs next to nothing.
    pub fn new(rules: &Rules) -> Minimax {
        let (packer, compiled, searched, earlier_nodes, has_large_numbers) = Default::default();
        Minimax {
            rules: rules.clone(),
            packer,
            compiled,
            interned: InternedMoves::new(rules),
            searched,
            earlier_nodes,
            has_large_numbers,
        }
    }

    /// Frees what searches and tables hold.
    pub fn forget(&mut self) {
        self.earlier_nodes = self.nodes();
        (self.interned, self.searched) = (InternedMoves::new(&self.rules), Searched::default());
        self.compiled.iter_mut().for_each(|compiled| (compiled.table, compiled.searched) = Default::default());
    }

    /// How many states have been searched, apart from tables.
    pub fn nodes(&self) -> u64 {
        self.earlier_nodes
            + self.searched.nodes()
            + self.compiled.as_ref().map_or(0, |compiled| compiled.searched.nodes())
    }

    /// Whether a search has stopped at a score, or a number of parts, that does not fit in a word.
    pub fn has_large_numbers(&self) -> bool {
        self.has_large_numbers
    }

    fn packed(&self, state: &State) -> Option<(&Compiled, Packed)> {
        self.compiled.as_ref().and_then(|compiled| Some((compiled, compiled.moves.packing.pack(state)?)))
    }

    /// The answer, if it takes no work.
    pub fn known(&self, aim: &Aim, state: &State) -> Option<Int> {
        let compiled = self.packed(state).and_then(|(compiled, packed)| {
            let in_table =
                compiled.table.as_ref().and_then(|table| aim.answer(table.get(&packed.fields, packed.mover)?));
            in_table.or_else(|| compiled.searched.known(&self.rules, aim, &compiled.root(&packed)))
        });
        compiled.or_else(|| {
            self.searched.known(
                &self.rules,
                aim,
                &Root { key: vec![self.interned.known_key(state)?], telling_bits: None },
            )
        })
    }

    /// Reads a sieve for many parts of a numeric kind, with a column for each field: 1 where the mover wins and 0 where
    /// not. The outcomes of parts that it does not hold are left as they are. It says whether it holds them all.
    pub fn read_outcomes(&self, kind: KindId, fields: &[&[i64]], outcomes: &mut [i64]) -> bool {
        let Some(Compiled { moves, table: Some(Table::Sieve(sieve)), .. }) = &self.compiled else { return false };
        let is_of_kind = matches!(moves.packing.shapes[0].0[..], [(own, _)] if own == kind);
        is_of_kind && sieve.read(fields, outcomes)
    }

    /// Has a sieve that is yet to be filled keep the positions along this field side by side, for quick reading.
    pub fn lay_sieve_along(&mut self, field: usize) {
        if let Some(Compiled { plan: Some(Plan::Sieve(plan)), .. }) = &mut self.compiled {
            plan.lay_along(field);
        }
    }

    /// Whether the rules are compiled for some states.
    pub fn has_packing(&self) -> bool {
        self.compiled.is_some()
    }

    /// Whether the present packing holds a state.
    pub fn is_packed(&self, state: &State) -> bool {
        self.packed(state).is_some()
    }

    /// Whether [`Minimax::pack`] is worth a try.
    pub fn may_pack(&self, state: &State) -> bool {
        self.packer.may_pack(&self.rules, &state.position)
    }

    /// Makes it no longer worth a try for states like this one.
    pub fn refuse(&mut self, state: &State) {
        self.packer.refuse(&self.rules, &state.position);
    }

    /// Compiles the rules for a state and all that play reaches from it, if they allow that. What has been worked out
    /// on an earlier packing is then dropped.
    pub fn pack(&mut self, state: &State, budget: &Budget) -> Result<bool> {
        Ok(self.is_packed(state) || self.may_pack(state) && self.pack_all(&[&state.position], budget)?)
    }

    fn pack_all(&mut self, positions: &[&Position], budget: &Budget) -> Result<bool> {
        let Some(packing) = self.packer.pack(&self.rules, positions, budget)? else { return Ok(false) };
        let plan = match &packing.programs[..] {
            [only] => Plan::new(only, self.rules.convention(), budget)?,
            _ => None,
        };
        self.drop_packing();
        self.compiled = Some(Compiled {
            moves: PackedMoves::new(&self.rules, packing),
            plan,
            table: None,
            searched: Searched::default(),
        });
        Ok(true)
    }

    fn drop_packing(&mut self) {
        self.earlier_nodes += self.compiled.take().map_or(0, |compiled| compiled.searched.nodes());
    }

    /// The steps of the table for a packed state, if there is one to fill and it would fit.
    pub fn table_forecast(&self, aim: &Aim, state: &State, budget: &Budget) -> Option<u64> {
        let plan = self.packed(state)?.0.plan.as_ref().filter(|plan| *aim != Aim::Remoteness || plan.has_lengths())?;
        (plan.memory() < budget.memory_left()).then(|| plan.steps())
    }

    /// The answer for a packed state by a table, unless that has none or the rules fail near the state.
    pub fn by_table(&mut self, aim: &Aim, state: &State, budget: &Budget) -> Result<Option<Int>> {
        if let Some(Compiled { moves, plan: own @ Some(_), table, .. }) = &mut self.compiled {
            *table = own.as_ref().map_or(Ok(None), |plan| plan.fill(&moves.packing.programs[0], budget))?;
            *own = None;
        }
        Ok(self.known(aim, state))
    }

    /// Whether a search of a packed state is best off leaving out moves. With scores over numbers alone, most states
    /// are reached in many ways and with many windows, so it is not.
    pub fn is_worth_pruning(&self, state: &State) -> bool {
        !(self.rules.convention().is_scoring && self.is_of_numbers(state))
    }

    /// Whether a state is packed, and holds no text, grid or counted bag.
    pub fn is_of_numbers(&self, state: &State) -> bool {
        self.packed(state).is_some_and(|(compiled, packed)| {
            compiled.moves.packing.shapes[packed.shape].domains().all(|domain| matches!(domain, Domain::Number(..)))
        })
    }

    /// The answer for a packed state by a search, or under `loopy` by retrograde analysis. `None` if play leads out of
    /// what can be packed. If it `prunes`, it leaves out the moves that cannot matter, and so may miss a fault or a loop.
    pub fn by_compiled_search(
        &mut self,
        aim: &Aim,
        state: &State,
        prunes: bool,
        budget: &Budget,
    ) -> Result<Option<Int>> {
        for _ in 0..MOST_WIDENINGS {
            let Some(root) = self.packed(state).map(|(compiled, packed)| compiled.root(&packed)) else {
                return Ok(None);
            };
            let Some(Compiled { moves, searched, .. }) = &mut self.compiled else { return Ok(None) };
            let faulty = match searched.search(&self.rules, moves, (aim, &root), prunes, budget) {
                Err(Failure::Fault(faulty)) => faulty,
                ended => return self.outcome_of(ended),
            };
            // The interpreter gives the error, or else the positions that the packing lacks.
            let mut outside = Vec::new();
            for (term, (part, _)) in faulty.position.terms.iter().enumerate() {
                Interpreter::new(&self.rules, budget).plies(part, faulty.mover, true, |ply| {
                    let next = faulty.after(term, &ply, self.rules.convention());
                    outside.extend((ply.ending.is_none() && !self.is_packed(&next)).then_some(next.position));
                    Ok(false)
                })?;
            }
            if outside.is_empty()
                || !self.pack_all(&Vec::from_iter([&state.position].into_iter().chain(&outside)), budget)?
            {
                break;
            }
        }
        self.refuse(state);
        self.drop_packing();
        Ok(None)
    }

    /// The same for any state, with the moves that the interpreter gives.
    pub fn by_interpreted_search(
        &mut self,
        aim: &Aim,
        state: &State,
        prunes: bool,
        budget: &Budget,
    ) -> Result<Option<Int>> {
        let ended = self.interned.key(state, budget).and_then(|key| {
            let root = Root { key: vec![key], telling_bits: None };
            self.searched.search(&self.rules, &self.interned, (aim, &root), prunes, budget)
        });
        self.outcome_of(ended)
    }

    fn outcome_of(&mut self, ended: Attempt<Option<Int>>) -> Result<Option<Int>> {
        match ended {
            Ok(answer) => Ok(answer),
            Err(Failure::Fault(_)) => Ok(None),
            Err(Failure::Error(error)) => {
                Err(error.reached(|| format!("the search solved {} positions", self.nodes())))
            }
            Err(Failure::TooLarge) => {
                self.has_large_numbers = true;
                Err(Error::out_of_reach("a score or a number of parts is too large for the fast searches"))
            }
        }
    }
}
