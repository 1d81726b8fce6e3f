//! The lemma that defines a choice: if an index in its range passes its test, so does the choice, with no less a key.

use super::Lemmas;
use crate::Term;
use crate::terms::{Choice, Node};

impl Lemmas<'_> {
    pub(super) fn choices(&self) -> Vec<(super::Atom, Choice)> {
        self.atoms(|node| if let Node::Choice(choice) = *node { Some(choice) } else { None })
    }

    /// Its instances at indices up to a generation. Unless it `is_eager`, only those that are known to be broken.
    pub(super) fn instances(&mut self, oldest: u32, is_eager: bool) {
        for (atom, choice) in self.choices() {
            let Choice { low, end, test, key } = choice;
            let (Some(first), Some(past)) = (self.value(low), self.value(end)) else { continue };
            let passes = |this: &Self, at: i128| match (first..past).contains(&at) {
                true => this.model.value_at(this.terms, test, Some(at)),
                false => Some(0),
            };
            let key_at = |this: &Self, at: i128| this.model.value_at(this.terms, key, Some(at));
            let (own_passes, own_key) = (passes(self, atom.value), key_at(self, atom.value));
            if own_passes == Some(1) && self.terms.is_closed(key) {
                continue;
            }
            let mut added = 0;
            for (at, generation, index) in self.candidates(choice, oldest) {
                self.steps += 30;
                let is_worse = key_at(self, at).zip(own_key).map(|(other, own)| other > own);
                let is_due = match (passes(self, at), own_passes, is_worse) {
                    (Some(0), ..) | (_, Some(1), Some(false)) => false,
                    (Some(_), Some(0), _) | (Some(_), _, Some(true)) => true,
                    // The items at the choice itself are always worth having.
                    (Some(_), ..) => true,
                    _ => is_eager,
                };
                // One broken instance changes the solution, and may mend the others.
                if is_due && (is_eager || added == 0) {
                    let before = self.found.len();
                    self.instance(atom.term, choice, index, generation.max(atom.generation), atom.generation);
                    added += self.found.len() - before;
                }
            }
        }
    }

    fn instance(
        &mut self,
        own: Term,
        Choice { low, end, test, key }: Choice,
        index: Term,
        generation: u32,
        own_generation: u32,
    ) {
        let [other_key, own_key] = [index, own].map(|place| self.terms.at(key, place));
        let [given, own_passes] = [index, own].map(|place| self.terms.passes(low, end, test, place));
        // This trivial lemma brings in the items at the choice, with its own generation.
        let has_key = self.terms.reaches(own_key, 0);
        for part in [own_passes, has_key] {
            let trivial = self.terms.excluded_middle(part);
            self.found.extend(self.known.insert(trivial).then_some((trivial, own_generation)));
        }
        let is_best = self.terms.at_most(other_key, own_key);
        let follows = self.terms.and(own_passes, is_best);
        self.offer(generation + 1, [given], follows);
    }
}
