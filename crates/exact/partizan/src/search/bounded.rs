//! The search that gives values only to the options that matter.
//!
//! Let H be the value of a game with only some of its options. By the gift horse principle (Siegel, *Combinatorial Game
//! Theory*, II.1), H is the value of the whole game unless some other option is at least as good as H for its player.
//! To test that is to play a difference, where one winning move is enough and a count of moves often decides. An option
//! that passes the test gets its value and joins the others, and the tests start again.

use std::ops::Range;

use grundy_core::{Bits, Budget, Error, Meter, Result};
use grundy_values::{Form, Forms, Side};
use rustc_hash::FxHashMap;

use super::game::{Component, Game, Lister};
use super::graph::{Graph, Id, Reduced};

/// A component with no more bits than this gets its value, as it is met too often for tests.
const MOST_BITS_OF_SMALL: u32 = if cfg!(test) { 3 } else { 10 };

/// So many of the best guesses are tried before the moves in a bound that is no number.
const EARLY_MOVES: usize = 2;

/// Whether a component is at least as good for a player as a value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Test {
    node: Id,
    player: u8,
    bound: Form,
}

enum Frame {
    Value(Valuation),
    /// With the number of the opponent's moves, in the difference, that are known to lose.
    Test(Test, usize),
}

#[derive(Default)]
struct Valuation {
    node: Id,
    /// The player and the index of each edge that has no part in `options`. The first `passed` have failed the test.
    others: Vec<(usize, usize)>,
    passed: usize,
    options: [Vec<Form>; 2],
    /// That of the options, once it is made.
    value: Option<Form>,
}

/// Why a frame cannot go on.
enum Wait {
    For(Box<Frame>),
    ForTest(Test),
    Stop(Error),
}

impl From<Error> for Wait {
    fn from(error: Error) -> Wait {
        Wait::Stop(error)
    }
}

/// What has been found. It is whole after any stop.
#[derive(Default)]
pub struct Bounded<const N: usize> {
    graph: Graph<N>,
    tests: FxHashMap<Test, bool>,
    /// For a value and a player, the least integer that is as good for that player.
    thresholds: FxHashMap<(Form, u8), i16>,
    frames: Vec<Frame>,
    components: Vec<Component<N>>,
}

struct Run<'a, const N: usize> {
    own: &'a mut Bounded<N>,
    game: &'a dyn Game<N>,
    lister: Lister<'a, N>,
    forms: &'a mut Forms,
    meter: Meter,
}

impl<const N: usize> Bounded<N> {
    pub fn positions(&self) -> usize {
        self.graph.nodes.len()
    }

    pub fn known(&self, key: Bits<N>) -> Option<Form> {
        self.graph.nodes[self.graph.find(key)? as usize].value
    }

    /// The value of a component of a game that has estimates.
    pub fn value(&mut self, game: &dyn Game<N>, root: Bits<N>, forms: &mut Forms, budget: &Budget) -> Result<Form> {
        let mut run = Run { own: self, game, lister: game.lister(budget), forms, meter: budget.meter() };
        let root = run.own.graph.node(root, &run.meter)?;
        let mut frames = std::mem::take(&mut run.own.frames);
        if !matches!(frames.first(), Some(Frame::Value(first)) if first.node == root) {
            frames.clear();
        }
        loop {
            let ended = match frames.last_mut() {
                None => match run.value_of(root) {
                    Ok(value) => return Ok(value),
                    Err(wait) => Err(wait),
                },
                Some(Frame::Value(valuation)) => run.go_on_with_value(valuation),
                Some(Frame::Test(test, tried)) => run.go_on_with_test(*test, tried),
            };
            match ended {
                Ok(()) => drop(frames.pop()),
                Err(Wait::For(frame)) => frames.push(*frame),
                Err(Wait::ForTest(test)) => frames.push(Frame::Test(test, 0)),
                Err(Wait::Stop(stop)) => {
                    run.own.frames = frames;
                    return Err(stop);
                }
            }
        }
    }
}

impl<const N: usize> Run<'_, N> {
    fn edges_of(&mut self, node: Id, mover: usize) -> Result<Range<usize>> {
        self.own.graph.edges_of((node, mover), (self.game, &mut self.lister), &mut self.meter)
    }

    fn value_of(&mut self, node: Id) -> Result<Form, Wait> {
        if let Some(value) = self.own.graph.nodes[node as usize].value {
            return Ok(value);
        }
        let edges = [self.edges_of(node, 0)?, self.edges_of(node, 1)?];
        let ranks = 0..edges[0].len().max(edges[1].len());
        let others = ranks.flat_map(|rank| [0, 1].map(|player| Some((player, edges[player].clone().nth(rank)?))));
        Err(Wait::For(
            Frame::Value(Valuation { node, others: others.flatten().collect(), ..Default::default() }).into(),
        ))
    }

    /// `rest` plus a component or its negative.
    fn total(&mut self, Reduced { node, rest }: Reduced) -> Result<Form, Wait> {
        let Some((node, is_negated)) = node else { return Ok(rest) };
        let value = self.value_of(node)?;
        let value = if is_negated { self.forms.negate(value, &mut self.meter)? } else { value };
        Ok(self.forms.add(rest, value, &mut self.meter)?)
    }

    /// Only the largest component may lack a value, and only if it is large.
    fn reduced(&mut self, edge: usize) -> Result<Reduced, Wait> {
        if let Some(reduced) = self.own.graph.edges[edge].reduced {
            return Ok(reduced);
        }
        self.meter.add(20)?;
        self.own.components.clear();
        self.game.split(self.own.graph.edges[edge].state, &mut self.own.components);
        self.own.components.sort_by_key(|component| component.key.count());
        let mut reduced = Reduced { node: None, rest: Form::ZERO };
        while let Some(Component { key, is_negated }) = self.own.components.pop() {
            let id = self.own.graph.node(key, &self.meter)?;
            let (node, is_open) = (Some((id, is_negated)), self.own.graph.nodes[id as usize].value.is_none());
            if is_open && reduced.node.is_none() && key.count() > MOST_BITS_OF_SMALL {
                reduced.node = node;
            } else {
                reduced.rest = self.total(Reduced { node, rest: reduced.rest })?;
            }
        }
        self.own.graph.edges[edge].reduced = Some(reduced);
        Ok(reduced)
    }

    fn go_on_with_value(&mut self, own: &mut Valuation) -> Result<(), Wait> {
        loop {
            let next = own.others.get(own.passed).copied();
            let is_wanted = match (next, own.value) {
                (None, Some(value)) => {
                    self.own.graph.nodes[own.node as usize].value = Some(value);
                    return Ok(());
                }
                (None, None) => false,
                // The first value rests on the best guess of each player, and on each option that needs no search.
                (Some((player, edge)), None) => own.options[player].is_empty() || self.reduced(edge)?.node.is_none(),
                (Some((player, edge)), Some(value)) => self.edge_reaches(edge, player as u8, value)?,
            };
            if let Some((player, edge)) = next.filter(|_| is_wanted) {
                let option = self.reduced(edge).and_then(|reduced| self.total(reduced))?;
                own.options[player].push(option);
                own.others.remove(own.passed);
                if own.value.take().is_some() {
                    own.passed = own.others.len();
                }
            } else if next.is_some() {
                own.passed += 1;
            } else {
                (own.value, own.passed) =
                    (Some(self.forms.make(&own.options[0], &own.options[1], &mut self.meter)?), 0);
            }
        }
    }

    fn go_on_with_test(&mut self, test: Test, tried: &mut usize) -> Result<(), Wait> {
        let Test { node, player, bound } = test;
        let (opponent, mut is_refuted) = (1 - player, false);
        self.meter.add(5)?;
        let edges = self.edges_of(node, opponent.into())?;
        if *tried == 0 {
            let threshold = self.threshold(bound, opponent)?;
            is_refuted =
                self.own.graph.edges[edges.clone()].iter().any(|it| it.sure[usize::from(opponent)] >= threshold);
        }
        // A move in a number is seldom best.
        let early = if self.forms.as_number(bound).is_some() { edges.len() } else { edges.len().min(EARLY_MOVES) };
        let in_bound = self.forms.options(bound)?[usize::from(player)].len();
        while !is_refuted && *tried < edges.len() + in_bound {
            if (early..early + in_bound).contains(tried) {
                let bound = self.forms.options(bound)?[usize::from(player)][*tried - early];
                is_refuted = self.reaches(Test { node, player: opponent, bound })?;
            } else {
                let edge = edges.start + if *tried < early { *tried } else { *tried - in_bound };
                is_refuted = self.edge_reaches(edge, opponent, bound)?;
            }
            *tried += usize::from(!is_refuted);
        }
        if self.own.tests.len() == self.own.tests.capacity() {
            self.meter.budget().reserve(3 * self.own.tests.len() * size_of::<(Test, bool)>())?;
        }
        self.own.tests.insert(test, !is_refuted);
        self.own.graph.nodes[node as usize].last_tests[usize::from(player)][usize::from(!is_refuted)] = Some(bound);
        Ok(())
    }

    fn is_as_good(&mut self, value: Form, player: u8, bound: Form) -> Result<bool> {
        let [low, high] = if player == 0 { [bound, value] } else { [value, bound] };
        self.forms.at_most(low, high, &mut self.meter)
    }

    fn threshold(&mut self, bound: Form, player: u8) -> Result<i16> {
        if let Some(&known) = self.own.thresholds.get(&(bound, player)) {
            return Ok(known);
        }
        let (side, sign) = (Side::BOTH[usize::from(player)], 1 - 2 * i16::from(player));
        let stop = self.forms.stop(bound, side).scaled(0);
        let mut least = sign * i16::try_from(stop).expect("a stop is no larger than the number of moves") - 1;
        while !self.is_as_good(self.forms.number(sign * least), player, bound)? {
            least += 1;
        }
        self.own.thresholds.insert((bound, player), least);
        Ok(least)
    }

    fn edge_reaches(&mut self, edge: usize, player: u8, bound: Form) -> Result<bool, Wait> {
        self.meter.add(5)?;
        let (sure, threshold) = (self.own.graph.edges[edge].sure, self.threshold(bound, player)?);
        if sure[usize::from(player)] >= threshold || -sure[usize::from(1 - player)] < threshold {
            return Ok(sure[usize::from(player)] >= threshold);
        }
        let Reduced { node, rest } = self.reduced(edge)?;
        let Some((node, is_negated)) = node else { return Ok(self.is_as_good(rest, player, bound)?) };
        let bound = self.forms.subtract(bound, rest, &mut self.meter)?;
        let bound = if is_negated { self.forms.negate(bound, &mut self.meter)? } else { bound };
        self.reaches(Test { node, player: player ^ u8::from(is_negated), bound })
    }

    fn reaches(&mut self, test: Test) -> Result<bool, Wait> {
        let Test { node, player, bound } = test;
        let node = &self.own.graph.nodes[node as usize];
        let [missed, reached] = node.last_tests[usize::from(player)];
        if let Some(value) = node.value {
            return Ok(self.is_as_good(value, player, bound)?);
        }
        if let Some(reached) = reached
            && self.is_as_good(reached, player, bound)?
        {
            return Ok(true);
        }
        if let Some(missed) = missed
            && self.is_as_good(bound, player, missed)?
        {
            return Ok(false);
        }
        self.own.tests.get(&test).copied().ok_or(Wait::ForTest(test))
    }
}
