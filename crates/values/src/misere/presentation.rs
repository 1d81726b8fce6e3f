//! A quotient as people write it: generators, relations, and a word for each class.

use std::fmt;

use grundy_core::{Budget, Result};

use super::monoid::Class;
use super::quotient::Quotient;

/// The exponent of each generator.
type Word = Vec<u16>;

/// Generators and relations for a quotient, such as `<a, b | a^2 = 1, b^3 = b>`, which `Display` writes.
///
/// The generators are classes of heaps, named in the order of their first heaps, and none is a product of the others.
/// Each class is named by its word with the fewest of the last generator, then of the one before, and so on. The
/// relations, read from left to right, reduce every word to the name of its class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Presentation {
    generators: Vec<Class>,
    words: Vec<Word>,
    /// The classes in the order of their words.
    sorted: Vec<Class>,
    relations: Vec<(Word, Class)>,
}

impl Presentation {
    /// The presentation of a quotient.
    pub fn of(quotient: &Quotient, budget: &Budget) -> Result<Presentation> {
        let (monoid, meter) = (quotient.monoid(), &mut budget.meter());
        let generators = quotient.generators();
        let (mut words, mut sorted, mut relations) = (vec![None; monoid.order()], vec![0], Vec::new());
        words[0] = Some(vec![0; generators.len()]);
        let product = |word: &Word| {
            let factors = word.iter().zip(&generators).map(|(&copies, &class)| monoid.power(class, &copies.into()));
            factors.fold(0, |x, y| monoid.times(x, y))
        };
        for (index, &generator) in generators.iter().enumerate() {
            // The classes whose names have one copy fewer of this generator, and none of the later ones.
            let mut fewer = 0..sorted.len();
            while !fewer.is_empty() {
                for place in fewer.clone() {
                    meter.add(10 + (generators.len() * generators.len()) as u64)?;
                    let word = changed(words[usize::from(sorted[place])].as_ref().expect("it has a name"), index, 1);
                    let class = monoid.times(sorted[place], generator);
                    let is_a_name = |word: Word| words[usize::from(product(&word))].as_ref() == Some(&word);
                    if words[usize::from(class)].is_none() {
                        words[usize::from(class)] = Some(word);
                        sorted.push(class);
                    } else if (0..index).all(|other| word[other] == 0 || is_a_name(changed(&word, other, -1))) {
                        relations.push((word, class));
                    }
                }
                fewer = fewer.end..sorted.len();
            }
        }
        let words = words.into_iter().map(|word| word.expect("the generators give every class")).collect();
        Ok(Presentation { generators, words, sorted, relations })
    }

    /// The classes that are called `a`, `b`, `c`, ...
    pub fn generators(&self) -> &[Class] {
        &self.generators
    }

    /// All classes, in the order of their names.
    pub fn classes(&self) -> &[Class] {
        &self.sorted
    }

    /// The name of a class, such as `1` or `ab^2`.
    pub fn name(&self, class: Class) -> String {
        written(&self.words[usize::from(class)])
    }

    /// The two sides of each relation.
    pub fn relations(&self) -> impl Iterator<Item = (String, String)> {
        self.relations.iter().map(|(word, class)| (written(word), self.name(*class)))
    }
}

impl fmt::Display for Presentation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let generators = Vec::from_iter(self.generators.iter().map(|&class| self.name(class)));
        let relations = Vec::from_iter(self.relations().map(|(left, right)| format!("{left} = {right}")));
        write!(f, "<{} | {}>", generators.join(", "), relations.join(", "))
    }
}

fn changed(word: &Word, index: usize, by: i16) -> Word {
    let mut word = word.clone();
    word[index] = word[index].wrapping_add_signed(by);
    word
}

/// After `z` come `a1`, `b1` and so on.
fn written(word: &Word) -> String {
    let factor = |(index, &copies): (usize, &u16)| {
        let letter = char::from(b'a' + (index % 26) as u8);
        let round = if index < 26 { String::new() } else { (index / 26).to_string() };
        if copies == 1 { format!("{letter}{round}") } else { format!("{letter}{round}^{copies}") }
    };
    let text: String = word.iter().enumerate().filter(|(_, copies)| **copies > 0).map(factor).collect();
    if text.is_empty() { "1".to_owned() } else { text }
}
