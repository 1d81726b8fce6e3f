//! Looking for a case with a given verdict at one scale.
//!
//! Random positions are nearly all won, so most ways start from a case that has been answered and change a little of
//! it. A way is taken the more often, the more it has led to that verdict before.

use std::hash::BuildHasher;
use std::rc::Rc;

use grundy_core::{Budget, Error, Int, Result};
use grundy_rules::Value;
use rustc_hash::FxBuildHasher;

use super::known::{Found, Known};
use crate::draft::{Draft, Fill, Leaves, Recipe, Room, weight};
use crate::layout::Condition;
use crate::patterns::Pattern;
use crate::{Case, Layout, Referee};

/// A hunt ends with so many cases to choose from, or after so many tries.
const CHOICES: usize = 3;
const CHOICES_AMONG_CLASSES: usize = 8;
const MOST_TRIES: usize = 80;

/// It also ends if so many ways in a row give no new case.
const MOST_FAILURES: usize = 12;

const LONGEST_SCAN: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Draw,
    /// With the patterns of an earlier case that had the verdict, and one of its branches of the output.
    DrawAlike,
    /// Along a winning move.
    Follow,
    Nudge,
    /// A nudge of an earlier case that had the verdict.
    NudgeAlike,
    /// One number through its neighbours.
    Scan,
    /// One number to where the verdict changes, which is where ties are.
    Bisect,
}

/// Each way in order, with its yield before it has been tried.
const WAYS: [(Way, f64); 7] = [
    (Way::Draw, 0.5),
    (Way::DrawAlike, 0.2),
    (Way::Follow, 0.7),
    (Way::Nudge, 0.4),
    (Way::NudgeAlike, 0.1),
    (Way::Scan, 0.2),
    (Way::Bisect, 0.1),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fate {
    /// It could not be made to keep its promises, or the rules fail on it.
    Invalid,
    OutOfReach,
    /// With this verdict.
    Answered(usize),
}

pub(super) struct Hunt<'h> {
    pub layout: &'h Layout<'h>,
    pub known: &'h mut Known,
    pub referee: &'h mut dyn Referee,
    pub budget: &'h Budget,
    pub room: &'h Room,
    pub fill: Fill,
    /// The steps that one case may take.
    pub cap: u64,
    /// The cases that have been answered.
    pub cases: Vec<Rc<Found>>,
    /// The steps of each case that was drawn afresh, and what became of it.
    pub costs: Vec<(u64, Fate)>,
    pub tries: usize,
}

impl<'h> Hunt<'h> {
    /// Collects cases until some have the verdict, or about `steps` are spent.
    pub fn run(&mut self, wanted: usize, steps: u64) -> Result<()> {
        let (start, mut failures, mut latest) = (self.known.spent, 0, 0);
        if self.opens_with_a_hard_case(wanted, start + steps)? {
            return Ok(());
        }
        while self.tries < MOST_TRIES && failures < MOST_FAILURES {
            let (hits, spent, count) = (self.hits(wanted), self.known.spent - start, self.cases.len());
            let is_short = if count == 0 { spent > steps.min(self.cap / 2) } else { spent + latest > steps };
            let has_classes =
                self.cases.last().is_some_and(|found| found.ruling.branches.iter().any(|it| it.among.is_some()));
            let choices = if has_classes { CHOICES_AMONG_CLASSES } else { CHOICES };
            if is_short || hits >= choices || hits > 0 && (12 * (spent + latest) > steps || self.tries > 2 * choices) {
                break;
            }
            let (way, tries) = (if count == 0 || hits > 0 { Way::Draw } else { self.some_way(wanted) }, self.tries);
            self.take(way, wanted, start + steps)?;
            failures = if self.cases.len() > count { 0 } else { failures + 1 };
            latest = (self.known.spent - start - spent) / (self.tries - tries) as u64;
        }
        Ok(())
    }

    /// Often tries first for a case that drawing would not give. Drawn wins are seldom so close that a small mistake
    /// loses them, and drawn losses are mostly plain ones, such as equal pairs.
    fn opens_with_a_hard_case(&mut self, wanted: usize, end: u64) -> Result<bool> {
        let (waiting, other) =
            (std::mem::take(&mut self.cases), self.known.rng.usize(..self.known.verdicts.names.len().max(1)));
        match (self.known.rng.u8(..6), self.example_here(other)) {
            (0..2, Some(base)) if other != wanted => {
                self.nudge(&base)?;
                // The rest of a hunt is for cases that are new throughout.
                self.cases.retain(|found| self.known.is_hit(found, wanted));
            }
            (2.., _) if self.yield_of(Way::Follow, wanted) > 0.3 && !self.known.verdicts.names.is_empty() => {
                self.take(Way::Draw, wanted, end)?;
                if !self.cases.is_empty() && self.hits(wanted) == 0 {
                    self.take(Way::Follow, wanted, end)?;
                }
            }
            _ => {}
        }
        let is_hit = self.hits(wanted) > 0;
        if is_hit {
            self.known.keep_waiting(waiting.into_iter())
        } else {
            self.cases.extend(waiting)
        }
        Ok(is_hit)
    }

    fn yield_of(&self, way: Way, wanted: usize) -> f64 {
        self.known.yields.get(&(wanted, way as usize)).copied().unwrap_or(WAYS[way as usize].1)
    }

    /// Goes one way, and learns from that.
    fn take(&mut self, way: Way, wanted: usize, end: u64) -> Result<()> {
        let (hits, tries) = (self.hits(wanted), self.tries);
        self.go(way, wanted, end)?;
        self.tries = self.tries.max(tries + 1);
        let (old, new) =
            (self.yield_of(way, wanted), f64::from(self.hits(wanted) > hits) / (self.tries - tries) as f64);
        self.known.yields.insert((wanted, way as usize), old + (new - old) / 5.0);
        Ok(())
    }

    /// The latest case with a verdict, if it suits this hunt.
    fn example_here(&self, verdict: usize) -> Option<Rc<Found>> {
        self.known.examples.get(&verdict).filter(|it| it.room.scale == self.room.scale && it.fits(self.room)).cloned()
    }

    fn nudge(&mut self, base: &Found) -> Result<()> {
        self.change(base, |draft| draft.some_name().and_then(|name| draft.nudge(name))).map(drop)
    }

    fn hits(&self, wanted: usize) -> usize {
        self.cases.iter().filter(|found| self.known.is_hit(found, wanted)).count()
    }

    fn some_way(&mut self, wanted: usize) -> Way {
        let has_likeness = !self.layout.forks.is_empty() || self.layout.items.iter().any(|it| !it.sizes.is_empty());
        let odds = |(way, _)| match way {
            Way::DrawAlike if !has_likeness || !self.known.examples.contains_key(&wanted) => 0.0,
            Way::NudgeAlike if self.example_here(wanted).is_none() => 0.0,
            _ => self.yield_of(way, wanted).powi(2) + 0.002,
        };
        let odds = WAYS.map(odds);
        let mut point = self.known.rng.f64() * odds.iter().sum::<f64>();
        let passes = |odds: &f64| {
            point -= odds;
            point < 0.0
        };
        WAYS[odds.iter().position(passes).unwrap_or(0)].0
    }

    fn go(&mut self, way: Way, wanted: usize, end: u64) -> Result<()> {
        let example = self.known.examples.get(&wanted).cloned();
        let base = self.known.rng.choice(&self.cases).cloned();
        match (way, base, example) {
            (Way::Follow, Some(base), _) => self.follow(&base, wanted, end),
            (Way::Nudge, Some(base), _) | (Way::NudgeAlike, _, Some(base)) => self.nudge(&base),
            (Way::Scan | Way::Bisect, Some(base), _) => self.vary_a_number(&base, way, wanted, end),
            (Way::DrawAlike, _, Some(example)) => {
                let fork = self.known.rng.usize(..example.forks.len().max(1));
                self.draw(
                    example.patterns.clone(),
                    self.layout.forks.get(fork).zip(example.forks.get(fork).and_then(|it| *it)),
                )
            }
            _ => {
                let patterns = self.known.deal(self.layout);
                self.draw(patterns, None)
            }
        }
    }

    /// Draws one case, if possible so that a condition has some truth.
    pub fn draw(&mut self, patterns: Vec<Pattern>, aim: Option<(&'h Condition, bool)>) -> Result<()> {
        let (start, recipe, room) = (self.known.spent, Recipe { fill: self.fill, patterns }, self.room);
        let case = self.make(&room.fixed, aim, |draft| draft.draw(&recipe))?;
        let fate = self.answer(case, recipe.patterns)?;
        let steps = self.known.spent - start;
        self.costs.push((steps, if fate == Fate::Invalid && steps >= self.cap { Fate::OutOfReach } else { fate }));
        Ok(())
    }

    /// The verdict of a changed case, if it can be answered.
    fn change(&mut self, base: &Found, change: impl FnOnce(&mut Draft<'_>) -> Result<()>) -> Result<Option<usize>> {
        let case = self.make(&base.case, None, |draft| change(draft).and_then(|()| draft.settle()))?;
        Ok(if let Fate::Answered(verdict) = self.answer(case, base.patterns.clone())? { Some(verdict) } else { None })
    }

    fn make(
        &mut self,
        start: &[Value],
        aim: Option<(&'h Condition, bool)>,
        work: impl FnOnce(&mut Draft<'_>) -> Result<()>,
    ) -> Result<Option<Case>> {
        let (layout, room, seed) = (self.layout, self.room, self.known.rng.u64(..));
        self.tries += 1;
        let made = self.known.attempt(self.cap, self.budget, |budget| {
            let mut draft = Draft::new(layout, room, start, seed, budget);
            draft.aim = aim;
            work(&mut draft).and_then(|()| draft.finish())
        })?;
        Ok(made.map_err(|why| self.known.obstacle = Some(why)).ok())
    }

    fn answer(&mut self, case: Option<Case>, patterns: Vec<Pattern>) -> Result<Fate> {
        let Some(case) = case else { return Ok(Fate::Invalid) };
        let (hash, weight) = (FxBuildHasher.hash_one(&case), case.iter().map(weight).sum());
        if let Some(same) = self.cases.iter().find(|found| found.hash == hash) {
            return Ok(Fate::Answered(same.verdict));
        }
        let (layout, room, known) = (self.layout, self.room.clone(), &mut *self.known);
        let answered = known.attempt(self.cap, self.budget, |budget| {
            let Some(ruling) = self.referee.rule(&case, 1, budget)? else { return Ok(None) };
            let mut draft = Draft::new(layout, &room, &case, 0, budget);
            let forks = Vec::from_iter(layout.forks.iter().map(|fork| draft.holds(fork).ok()));
            Ok(Some((ruling, forks, layout.most_copies(&case, &budget.uncharged())?)))
        })?;
        match answered {
            Ok(Some((ruling, forks, copies))) => {
                let verdict = known.verdicts.of(&ruling.output);
                let found = Rc::new(Found { case, hash, weight, copies, ruling, verdict, room, patterns, forks });
                known.examples.insert(verdict, found.clone());
                self.cases.push(found);
                return Ok(Fate::Answered(verdict));
            }
            Ok(None) => known.obstacle = Some(Error::out_of_reach("a promise about positions or params does not hold")),
            Err(fault @ Error::Input(_)) if known.fault.as_ref().is_none_or(|lightest| weight < lightest.0) => {
                known.fault = Some((weight, case, fault));
            }
            Err(Error::Input(_)) => {}
            Err(stop) => {
                known.obstacle = Some(stop);
                return Ok(Fate::OutOfReach);
            }
        }
        Ok(Fate::Invalid)
    }

    fn follow(&mut self, base: &Found, wanted: usize, end: u64) -> Result<()> {
        let cap = self.cap.min(end.saturating_sub(self.known.spent));
        let changes = |budget: &Budget| self.referee.losing_changes(&base.case, budget);
        let mut changes = self.known.attempt(cap, self.budget, changes)?.unwrap_or_default();
        self.known.rng.shuffle(&mut changes);
        for change in changes.iter().take(CHOICES) {
            if self.change(base, |draft| draft.follow(change))? == Some(wanted) || self.known.spent > end {
                break;
            }
        }
        Ok(())
    }

    fn vary_a_number(&mut self, base: &Found, way: Way, wanted: usize, end: u64) -> Result<()> {
        let mut draft = Draft::new(self.layout, self.room, &base.case, self.known.rng.u64(..), self.budget);
        let Some(name) = draft.some_name().ok().filter(|&name| weight(&base.case[name]) > 0) else { return Ok(()) };
        let leaves = Leaves::of(&base.case[name]);
        let leaf = draft.some_leaf(&leaves);
        let Ok((window, _)) = draft.choices(name, &leaves, leaf) else { return Ok(()) };
        // The verdict with this number, unless the search is over.
        let with = |this: &mut Self, number: &Int| -> Result<Option<usize>> {
            let set = |_: &mut Draft<'_>, leaves: &mut Leaves| {
                leaves.all[leaf] = number.clone();
                Ok(())
            };
            let verdict = this.change(base, |draft| draft.edit(name, set))?;
            Ok(verdict.filter(|&verdict| verdict != wanted && this.known.spent < end))
        };
        let mut near = leaves.all[leaf].clone();
        if way == Way::Scan {
            let step = if &window.most - &near > &near - &window.least { 1 } else { -1 };
            for _ in 0..LONGEST_SCAN {
                near += step;
                if !window.contains(&near) || with(self, &near)?.is_none() {
                    break;
                }
            }
            return Ok(());
        }
        // Halving a size would give up the scale.
        for mut far in [window.least, window.most].into_iter().filter(|_| !self.layout.is_size[name]) {
            match with(self, &far)? {
                None => break,
                Some(verdict) if verdict == base.verdict => continue,
                Some(_) => {}
            }
            while let Some(middle) = Some(&near + (&far - &near) / 2u8).filter(|middle| *middle != near) {
                let Some(verdict) = with(self, &middle)? else { break };
                *(if verdict == base.verdict { &mut near } else { &mut far }) = middle;
            }
            break;
        }
        Ok(())
    }
}
