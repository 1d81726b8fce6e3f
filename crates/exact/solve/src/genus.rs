//! The genus of a sum of forms, from those of all the sums that it reaches.

use grundy_core::{Budget, Result};
use grundy_values::misere::Genus;
use rustc_hash::FxHashMap;

use crate::misere::{Frame, Misere, Sum};

/// Many sums share few genera, so each is stored once.
#[derive(Default)]
pub(crate) struct Genera {
    all: Vec<Genus>,
    ids: FxHashMap<Genus, u32>,
    of_sum: FxHashMap<Sum, u32>,
}

impl Genera {
    pub fn of(&mut self, start: Sum, forms: &Misere, budget: &Budget) -> Result<Genus> {
        let found = self.search(start, forms, budget);
        let id =
            found.map_err(|error| error.reached(|| format!("the search found the genera of {} sums", self.nodes())))?;
        Ok(self.all[id as usize].clone())
    }

    pub fn nodes(&self) -> u64 {
        self.of_sum.len() as u64
    }

    fn search(&mut self, start: Sum, forms: &Misere, budget: &Budget) -> Result<u32> {
        if let Some(known) = self.known(&start, forms) {
            return Ok(known);
        }
        // Each frame has the index at which its options' genera start.
        let (mut frames, mut options) = (vec![(Frame { sum: start, term: 0, option: 0 }, 0)], Vec::new());
        let meter = &mut budget.meter();
        while let Some((frame, _)) = frames.last_mut() {
            meter.add(10 + frame.sum.len() as u64)?;
            if let Some(sum) = forms.next_option(frame)? {
                frame.option += 1;
                match self.known(&sum, forms) {
                    Some(known) => options.push(known),
                    None => frames.push((Frame { sum, term: 0, option: 0 }, options.len())),
                }
                continue;
            }
            let (frame, first) = frames.pop().expect("it was on top");
            let mut own = options.split_off(first);
            own.sort_unstable();
            own.dedup();
            let genus = self.intern(Genus::of_options(own.iter().map(|&id| &self.all[id as usize])));
            if self.of_sum.len() == self.of_sum.capacity() {
                budget.reserve(3 * self.of_sum.len() * size_of::<(Sum, u32)>())?;
            }
            self.of_sum.insert(frame.sum, genus);
            options.push(genus);
            if self.nodes().is_multiple_of(1 << 14) {
                budget.progress("sums", self.nodes(), None);
            }
        }
        Ok(options[0])
    }

    fn known(&mut self, sum: &Sum, forms: &Misere) -> Option<u32> {
        match forms.as_nim_heaps(sum) {
            Some((total, largest)) => Some(self.intern(Genus::of_nim_heaps(total.into(), largest > 1))),
            None => self.of_sum.get(sum).copied(),
        }
    }

    fn intern(&mut self, genus: Genus) -> u32 {
        *self.ids.entry(genus).or_insert_with_key(|genus| {
            self.all.push(genus.clone());
            self.all.len() as u32 - 1
        })
    }
}
