//! Following all paths of an automaton at once.

use grundy_automata::Trellis;
use grundy_core::{Budget, Meter, Result};

const ABSENT: u32 = u32::MAX;

/// Carries a value along all paths at once, one digit at a time.
pub(super) struct Sweep<'t> {
    trellis: &'t Trellis,
    /// Where each node is in the front that is being built.
    places: Vec<u32>,
    pub meter: Meter,
}

/// The nodes that a sweep has reached, each with the combined value of its paths.
pub(super) type Front<T> = Vec<(u32, T)>;

impl<'t> Sweep<'t> {
    pub fn new(trellis: &'t Trellis, budget: &Budget) -> Sweep<'t> {
        Sweep { trellis, places: vec![ABSENT; trellis.nodes()], meter: budget.meter() }
    }

    pub fn start<T: Clone>(&self, value: &T) -> Front<T> {
        self.trellis.starts().iter().map(|&start| (start, value.clone())).collect()
    }

    /// Follows the edges of the `wanted` digit, or all.
    pub fn step<T>(
        &mut self,
        front: &Front<T>,
        wanted: Option<u8>,
        carry: impl Fn(&T, u8) -> T,
        merge: impl Fn(&mut T, T),
    ) -> Result<Front<T>> {
        let mut next: Front<T> = Vec::with_capacity(2 * front.len());
        for (node, value) in front {
            for edge in self.trellis.edges(*node).iter().filter(|edge| wanted.is_none_or(|digit| digit == edge.digit)) {
                let (value, place) = (carry(value, edge.digit), &mut self.places[edge.to as usize]);
                match next.get_mut(*place as usize) {
                    Some((_, total)) => merge(total, value),
                    None => {
                        *place = next.len() as u32;
                        next.push((edge.to, value));
                    }
                }
            }
        }
        next.iter().for_each(|(node, _)| self.places[*node as usize] = ABSENT);
        self.meter.add(2 * front.len() as u64 + 2)?;
        Ok(next)
    }

    pub fn ends<T>(&self, front: Front<T>) -> impl Iterator<Item = T> {
        front.into_iter().filter(|(node, _)| self.trellis.is_end(*node)).map(|(_, value)| value)
    }
}
