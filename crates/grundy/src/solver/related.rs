//! Winning moves that are counted in a related game.

use grundy_core::{Error, Int, Result, Status};
use grundy_count::{WinningMoves, changing_moves, winning_moves};
use grundy_kernel::NimHeaps;
use grundy_rules::{FixedFields, Impartial, Oracle, Position};

use super::Solver;
use crate::evidence::Evidence;
use crate::goal::Relation;
use crate::policy;

impl Solver<'_> {
    /// How many moves win a normalised position, and the first `limit` of them.
    pub(super) fn winning_moves_of(&mut self, position: &Position, limit: usize) -> Result<WinningMoves> {
        let (rules, budget) = (self.rules, &self.budget.clone());
        if let Some(found) = self.moves_as_nim_heaps(position, limit)? {
            return Ok(found);
        }
        if let Some(found) = self.moves_by_quotient(position, limit)? {
            return Ok(found);
        }
        let Some(groups) = self.by_setting(position)? else {
            return winning_moves(rules, position, limit, self, budget);
        };
        let impartial = match (&groups[..], rules.impartial()) {
            ([(fixed, parts)], _) => return self.moves_in_setting(fixed, |it| it.winning_moves_of(parts, limit)),
            (_, None) => return winning_moves(rules, position, limit, self, budget),
            (_, Some(impartial)) => impartial,
        };
        let (total, mut all) = (self.value(impartial, position)?, WinningMoves::default());
        for (fixed, parts) in &groups {
            let room = limit - all.moves.len();
            let found = self.moves_in_setting(fixed, |it| it.moves_changing(impartial, parts, &total, room))?;
            all.count += found.count;
            all.moves.extend(found.moves);
        }
        Ok(all)
    }

    /// The parts in the games of their settings, if all have constant fields and the game itself has not settled them.
    fn by_setting(&mut self, position: &Position) -> Result<Option<Vec<(FixedFields, Position)>>> {
        let mut groups = std::collections::BTreeMap::<FixedFields, Position>::new();
        for (part, copies) in &position.terms {
            let Some(fixed) = self.store.setting_of(part) else { return Ok(None) };
            let narrowed = fixed.narrow(part);
            groups.entry(fixed).or_default().terms.push((narrowed, copies.clone()));
        }
        self.wins(position)?;
        let is_known =
            |impartial| position.terms.iter().all(|it| self.store.exact.values(impartial).known(&it.0).is_some());
        let is_settled = self.evidence.laws().next().is_some() || self.rules.impartial().is_some_and(is_known);
        Ok((!is_settled).then(|| groups.into_iter().collect()))
    }

    fn moves_in_setting(
        &mut self,
        fixed: &FixedFields,
        count: impl FnOnce(&mut Solver<'_>) -> Result<WinningMoves>,
    ) -> Result<WinningMoves> {
        let mut found = self.in_setting(fixed, count)?;
        let widen = |part: &mut grundy_rules::Part| *part = fixed.widen(part.clone());
        for (part, made) in &mut found.moves {
            made.result.terms.iter_mut().map(|term| &mut term.0).chain([part]).for_each(widen);
            made.rule = self.rules.kinds()[fixed.kind].rules[made.rule];
        }
        Ok(found)
    }

    /// Does some work in the game of a setting, and lets the answer rest on what that took.
    pub fn in_setting<T>(&mut self, fixed: &FixedFields, work: impl FnOnce(&mut Solver<'_>) -> T) -> T {
        let relation = self.store.relate_setting(fixed, policy::MOST_GAMES);
        let (result, evidence) = self.within(&relation, work);
        self.evidence.merge(evidence.under(|| self.store.describe(fixed)));
        result
    }

    fn moves_changing(
        &mut self,
        impartial: Impartial,
        parts: &Position,
        change: &Int,
        limit: usize,
    ) -> Result<WinningMoves> {
        let budget = &self.budget.clone();
        changing_moves((self.rules, impartial), parts, change, limit, self, budget)
    }

    /// How many moves win a won position, if it has no `win` move and its safe game can count them.
    pub(super) fn winning_moves_in_safe_play(&mut self, position: &Position) -> Result<Option<Int>> {
        // A winner that was found in another way says nothing of how hard the safe game is.
        let Some(proof) = self.store.safe_play().filter(|_| self.store.sums.has_served) else { return Ok(None) };
        let (count, evidence) = self.within(&Relation::SafePlay, |safe| {
            safe.store.has_parts_of(position, &safe.budget)?.then(|| safe.winning_moves(position)).transpose()
        });
        match count {
            Ok(Some(_)) => self.evidence.merge(evidence.of_safe_play(&proof)),
            Err(Error::Input(_)) => return Ok(None),
            _ => {}
        }
        count
    }

    /// The winning moves of a misère sum whose parts have been shown to be Nim heaps.
    pub(super) fn moves_as_nim_heaps(&mut self, position: &Position, limit: usize) -> Result<Option<WinningMoves>> {
        // A genus brings such proofs to a normal game too.
        let is_misere = self.rules.convention().is_misere;
        let proofs = position.terms.iter().map(|(part, _)| self.store.nim_heaps.get(&part.kind).filter(|_| is_misere));
        let Some(proofs) = proofs.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()) else { return Ok(None) };
        self.evidence.merge(Evidence::of_nim_heaps(proofs.into_iter()));
        let (impartial, accepts) = (self.rules.under_normal_play().1, self.limits.accepts);
        // Only certain values are used, so the answer rests on nothing weaker than the proofs.
        let (found, _) = self.within(&Relation::NormalPlay, |normal| {
            normal.limits.accepts = accepts.min(Status::Proved);
            let (total, mut large, mut small) =
                (normal.value(impartial, position)?, Position::default(), Position::default());
            for term in position.present() {
                if normal.part_value(impartial, &term.0)? > Int::ONE { &mut large } else { &mut small }
                    .terms
                    .push(term.clone());
            }
            let large_heaps: Int = large.terms.iter().map(|(_, copies)| copies).sum();
            let mut all = WinningMoves::default();
            for (parts, leaves_a_large_one) in [(large, large_heaps > Int::ONE), (small, !large_heaps.is_zero())] {
                let change = &total ^ NimHeaps::losing_total(leaves_a_large_one);
                let found = normal.moves_changing(impartial, &parts, &change, limit - all.moves.len())?;
                all.count += found.count;
                all.moves.extend(found.moves);
            }
            Ok(Some(all))
        });
        self.limits.accepts = accepts;
        found
    }
}
