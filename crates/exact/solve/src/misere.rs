//! Outcomes of sums under misère play, where values do not add and the sum is searched as a whole.
//!
//! Each part is first reduced to its form: the set of its options, with equal subtrees shared. The search then moves
//! between sums of small numbers and never runs the rules again. Two theorems shrink it (Conway, *On Numbers and
//! Games*, chapter 12): a game whose options are Nim heaps, one of them of size 0 or 1, is the heap of their mex; and
//! a sum of Nim heaps has Bouton's outcome.

use grundy_core::{Budget, Error, Int, Meter, Result, mex};
use grundy_rules::Position;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::key::Key;
use crate::moves::{KeyMoves, Terms, keyed, present};

/// An index into [`Misere::forms`].
type FormId = u32;

/// Forms in ascending order, each with its copies. The form with no moves is left out.
pub(crate) type Sum = SmallVec<[(FormId, u32); 3]>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Form {
    Heap(u32),
    Options(Vec<Sum>),
}

#[derive(Default)]
pub(crate) struct Misere {
    forms: Vec<Form>,
    ids: FxHashMap<Form, FormId>,
    /// The form of the Nim heap of each size.
    heaps: Vec<FormId>,
    of_part: FxHashMap<Key, FormId>,
    mover_wins: FxHashMap<Sum, bool>,
}

/// A sum on the line of play being searched, and its next move to try.
pub(crate) struct Frame {
    pub sum: Sum,
    pub term: usize,
    pub option: usize,
}

impl Misere {
    /// Whether the mover wins. Play from each part must be known to end.
    pub fn wins(&mut self, moves: &mut KeyMoves, position: &Position, budget: &Budget) -> Result<bool> {
        let sum = self.forms_of(moves, position, budget)?;
        let outcome = self.search(sum, &mut budget.meter());
        outcome.map_err(|error| error.reached(|| format!("the search solved {} sums", self.nodes())))
    }

    /// The forms of a position's parts. Play from each must be known to end.
    pub fn forms_of(&mut self, moves: &mut KeyMoves, position: &Position, budget: &Budget) -> Result<Sum> {
        let terms = Vec::from_iter(keyed(position));
        for (key, _) in present(&terms) {
            self.reduce(moves, key, budget)?;
        }
        self.sum_of(&terms)
    }

    pub fn nodes(&self) -> u64 {
        self.mover_wins.len() as u64
    }

    /// Finds the form of a part, after those of all that it reaches.
    fn reduce(&mut self, moves: &mut KeyMoves, start: &Key, budget: &Budget) -> Result<()> {
        let mut pending = vec![start.clone()];
        while let Some(key) = pending.pop() {
            if self.of_part.contains_key(&key) {
                continue;
            }
            let (mut options, mut unreduced) = (Vec::new(), Vec::new());
            moves.of(&key, budget, |_, terms| {
                unreduced
                    .extend(present(terms).map(|(key, _)| key).filter(|key| !self.of_part.contains_key(key)).cloned());
                if unreduced.is_empty() {
                    options.push(self.sum_of(terms)?);
                }
                Ok(())
            })?;
            if unreduced.is_empty() {
                let form = self.form_with(options);
                self.of_part.insert(key, form);
            } else {
                // The smallest keys go on top, so that most parts find their options ready.
                unreduced.sort_by_cached_key(|key| std::cmp::Reverse(key.small().map(|part| part.fields)));
                pending.push(key);
                pending.append(&mut unreduced);
            }
        }
        Ok(())
    }

    fn form_with(&mut self, mut options: Vec<Sum>) -> FormId {
        let heap_size = |option: &Sum| match option[..] {
            [] => Some(0),
            [(form, 1)] => self.heap_size(form).map(u64::from),
            _ => None,
        };
        match options.iter().map(heap_size).collect::<Option<Vec<u64>>>() {
            Some(sizes) if sizes.iter().min().is_none_or(|&least| least <= 1) => {
                let size = mex(sizes) as usize;
                while self.heaps.len() <= size {
                    let heap = self.intern(Form::Heap(self.heaps.len() as u32));
                    self.heaps.push(heap);
                }
                self.heaps[size]
            }
            _ => {
                options.sort_unstable();
                options.dedup();
                self.intern(Form::Options(options))
            }
        }
    }

    fn intern(&mut self, form: Form) -> FormId {
        *self.ids.entry(form).or_insert_with_key(|form| {
            self.forms.push(form.clone());
            self.forms.len() as FormId - 1
        })
    }

    fn heap_size(&self, form: FormId) -> Option<u32> {
        if let Form::Heap(size) = self.forms[form as usize] { Some(size) } else { None }
    }

    /// The sum of the forms of parts that are already reduced.
    fn sum_of(&self, terms: &Terms) -> Result<Sum> {
        let mut sum = Sum::new();
        for (key, copies) in present(terms) {
            let form = self.of_part[key];
            // Heaps of one cancel in pairs, and empty heaps do nothing.
            let copies =
                if matches!(self.heap_size(form), Some(0 | 1)) { copies % Int::from(2) } else { copies.clone() };
            self.add(&mut sum, form, u32::try_from(copies).map_err(|_| too_many_parts())?)?;
        }
        Ok(sum)
    }

    fn add(&self, sum: &mut Sum, form: FormId, copies: u32) -> Result<()> {
        let index = sum.binary_search_by_key(&form, |&(form, _)| form).unwrap_or_else(|index| {
            sum.insert(index, (form, 0));
            index
        });
        let total = sum[index].1.checked_add(copies).ok_or_else(too_many_parts)?;
        sum[index].1 = match self.heap_size(form) {
            Some(0) => 0,
            Some(1) => total % 2,
            _ => total,
        };
        if sum[index].1 == 0 {
            sum.remove(index);
        }
        Ok(())
    }

    /// The xor of the sizes and the largest of them, if the sum is one of Nim heaps.
    pub fn as_nim_heaps(&self, sum: &Sum) -> Option<(u32, u32)> {
        sum.iter().try_fold((0, 0), |(total, largest), &(form, copies)| {
            self.heap_size(form).map(|size| (total ^ (size * (copies % 2)), size.max(largest)))
        })
    }

    /// The outcome, if it is stored or the sum is one of Nim heaps.
    fn settled(&self, sum: &Sum) -> Option<bool> {
        self.as_nim_heaps(sum)
            .map(|(total, largest)| (total == 0) == (largest <= 1))
            .or_else(|| self.mover_wins.get(sum).copied())
    }

    /// The sum after the frame's next move, without advancing past it; `None` when all are tried.
    pub fn next_option(&self, frame: &mut Frame) -> Result<Option<Sum>> {
        while let Some(&(form, _)) = frame.sum.get(frame.term) {
            let smaller_heap;
            let option = match &self.forms[form as usize] {
                Form::Options(options) => options.get(frame.option).map(|option| &option[..]),
                Form::Heap(size) => {
                    smaller_heap = self.heaps[..*size as usize].get(frame.option).map(|&heap| [(heap, 1)]);
                    smaller_heap.as_ref().map(|option| &option[..])
                }
            };
            let Some(option) = option else {
                (frame.term, frame.option) = (frame.term + 1, 0);
                continue;
            };
            let mut next = frame.sum.clone();
            next[frame.term].1 -= 1;
            next.retain(|&mut (_, copies)| copies > 0);
            option.iter().try_for_each(|&(form, copies)| self.add(&mut next, form, copies))?;
            return Ok(Some(next));
        }
        Ok(None)
    }

    /// Depth-first search that leaves a sum at its first winning move.
    fn search(&mut self, start: Sum, meter: &mut Meter) -> Result<bool> {
        let mut frames =
            Vec::from_iter(self.settled(&start).is_none().then(|| Frame { sum: start.clone(), term: 0, option: 0 }));
        while let Some(frame) = frames.last_mut() {
            meter.add(8 + frame.sum.len() as u64)?;
            let mover_wins = match self.next_option(frame)?.map(|next| (self.settled(&next), next)) {
                Some((None, sum)) => {
                    frames.push(Frame { sum, term: 0, option: 0 });
                    continue;
                }
                Some((Some(true), _)) => {
                    frame.option += 1;
                    continue;
                }
                Some((Some(false), _)) => true,
                None => false,
            };
            if self.mover_wins.len() == self.mover_wins.capacity() {
                meter.budget().reserve(3 * self.mover_wins.len() * size_of::<(Sum, bool)>())?;
            }
            self.mover_wins.extend(frames.pop().map(|frame| (frame.sum, mover_wins)));
            if self.nodes().is_multiple_of(1 << 14) {
                meter.budget().progress("sums", self.nodes(), None);
            }
        }
        Ok(self.settled(&start).expect("the search ends when it has settled its start"))
    }
}

fn too_many_parts() -> Error {
    Error::out_of_reach("a misère sum of over 4 * 10^9 equal parts is too large to search")
}
