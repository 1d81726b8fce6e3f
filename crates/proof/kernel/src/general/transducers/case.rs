//! Splitting the ways through a rule into cases, in each of which every condition comes out one way.
//!
//! The rule is run once for each case. Wherever it needs to know a letter, an item of a list, or something about a
//! stretch, the case makes a choice. The options cover all that can happen, and each does happen.

use grundy_core::{Budget, Meter, Result};
use grundy_rules::{Interpreter, Rules};

use super::filter::Filter;
use super::word::{Atom, Word};

pub(super) struct Case<'r> {
    pub rules: &'r Rules,
    pub letters: &'r [char],
    pub interpreter: Interpreter<'r>,
    pub meter: Meter,
    /// What each stretch of the pattern is known to be.
    pub filters: Vec<Filter>,
    /// How many expressions are being read, one within another.
    pub depth: usize,
    /// Each choice, with how many options it had. Those past `made` are to be made again.
    choices: Vec<(usize, usize)>,
    made: usize,
}

impl<'r> Case<'r> {
    /// The first case.
    pub fn new(rules: &'r Rules, letters: &'r [char], budget: &Budget) -> Case<'r> {
        let (interpreter, meter) = (Interpreter::new(rules, budget), budget.meter());
        Case { rules, letters, interpreter, meter, filters: Vec::new(), depth: 0, choices: Vec::new(), made: 0 }
    }

    /// Becomes the next case, if there is one. Otherwise it is the first again.
    pub fn advance(&mut self) -> bool {
        (self.filters, self.made) = (Vec::new(), 0);
        while self.choices.pop_if(|(choice, options)| *choice + 1 == *options).is_some() {}
        self.choices.last_mut().map(|last| last.0 += 1).is_some()
    }

    /// An index below `options`, which is not 0.
    pub fn choose(&mut self, options: usize) -> usize {
        if self.made == self.choices.len() {
            self.choices.push((0, options));
        }
        self.made += 1;
        self.choices[self.made - 1].0
    }

    /// A new stretch, which may be any text.
    pub fn stretch(&mut self) -> Atom {
        self.filters.push(Filter::of_every_text(self.letters.len()));
        Atom::Stretch(self.filters.len() - 1, self.letters.iter().map(|&letter| vec![letter]).collect())
    }

    /// The state in which a word leaves an automaton that starts in 0. Its stretches are held to what gives that.
    pub fn run(&mut self, word: &Word, step: impl Fn(usize, char) -> usize) -> Result<usize> {
        let mut state = 0;
        for atom in &word.0 {
            state = match atom {
                Atom::Letter(letter) => step(state, *letter),
                Atom::Stretch(index, images) => {
                    let product = self.filters[*index].beside(state, &step, images, &mut self.meter)?;
                    let ends = product.ends();
                    let end = ends[self.choose(ends.len())];
                    self.filters[*index] = product.ending_in(end);
                    end
                }
            };
        }
        Ok(state)
    }

    /// The length of a word, or `most` if that is less.
    pub fn length_up_to(&mut self, word: &Word, most: usize) -> Result<usize> {
        self.run(word, |length, _| most.min(length + 1))
    }

    pub fn equals(&mut self, word: &Word, text: &[char]) -> Result<bool> {
        let step = |read: usize, letter| if text.get(read) == Some(&letter) { read + 1 } else { text.len() + 1 };
        Ok(self.run(word, step)? == text.len())
    }

    pub fn contains(&mut self, word: &Word, text: &[char]) -> Result<bool> {
        // The state is the longest start of the text that has just been read, until that is all of it.
        let step = |read: usize, letter: char| {
            let fits = |&kept: &usize| text[kept] == letter && text[..read].ends_with(&text[..kept]);
            if read == text.len() { read } else { (0..=read).rfind(fits).map_or(0, |kept| kept + 1) }
        };
        Ok(self.run(word, step)? == text.len())
    }
}
