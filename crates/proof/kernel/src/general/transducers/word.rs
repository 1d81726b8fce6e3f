//! Texts that are made of known letters and of the stretches that a pattern has matched.

use std::rc::Rc;

use grundy_core::Result;

use super::refusal::refused;

/// The most letters that a word may name, so that no rule doubles one again and again.
const LARGEST: usize = 4096;

/// For each letter of the alphabet, the text that stands in its place.
pub(super) type Images = Rc<[Vec<char>]>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Atom {
    Letter(char),
    /// The stretch with this index in the pattern, changed letter by letter.
    Stretch(usize, Images),
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Word(pub Vec<Atom>);

impl Word {
    pub fn of(text: &[char]) -> Result<Word> {
        if text.len() > LARGEST { too_long() } else { Ok(Word(text.iter().copied().map(Atom::Letter).collect())) }
    }

    /// Its letters, if it has no stretch.
    pub fn known(&self) -> Option<Vec<char>> {
        self.0.iter().map(|atom| if let Atom::Letter(letter) = atom { Some(*letter) } else { None }).collect()
    }

    /// Every letter that it names, with repeats.
    pub fn letters(&self) -> impl Iterator<Item = char> {
        let texts = self.0.iter().flat_map(|atom| {
            let (letter, images) = match atom {
                Atom::Letter(letter) => (Some(letter), &[][..]),
                Atom::Stretch(_, images) => (None, &images[..]),
            };
            letter.into_iter().chain(images.iter().flatten())
        });
        texts.copied()
    }

    pub fn size(&self) -> usize {
        self.0.len() + self.letters().count()
    }

    pub fn joined(mut self, other: Word) -> Result<Word> {
        self.0.extend(other.0);
        if self.size() > LARGEST { too_long() } else { Ok(self) }
    }

    /// The word in which each letter has become its image.
    pub fn mapped(&self, mut image: impl FnMut(char) -> Result<Vec<char>>) -> Result<Word> {
        let mut size = 0;
        let mut images = |text: &[char]| {
            let mut all = Vec::new();
            for &letter in text {
                let own = image(letter)?;
                size += own.len();
                if size > LARGEST {
                    return too_long();
                }
                all.extend(own);
            }
            Ok(all)
        };
        let mut atoms = Vec::new();
        for atom in &self.0 {
            match atom {
                Atom::Letter(letter) => atoms.extend(Word::of(&images(&[*letter])?)?.0),
                Atom::Stretch(index, old) => {
                    atoms.push(Atom::Stretch(*index, old.iter().map(|text| images(text)).collect::<Result<_>>()?));
                }
            }
        }
        Ok(Word(atoms))
    }
}

fn too_long<T>() -> Result<T> {
    refused("so long a text")
}
