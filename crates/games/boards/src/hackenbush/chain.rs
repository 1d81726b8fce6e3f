//! How the value of a branch changes the value of the whole.

/// A function built from steps "xor a constant" and "add one", to which steps are added and removed on the input side.
///
/// Under both steps, each bit of the result depends only on the same and lower bits of the input. So the function is a
/// binary tree over the low bits of the result, where each node says whether the next bit is flipped. Adding one
/// changes a single path of that tree. Every operation takes one step for each bit, however long the chain is.
pub(super) struct Chain {
    bits: u32,
    mask: u32,
    /// A bit for each node. The node below the low `depth` bits `prefix` of a result is `1 << depth | prefix`.
    flips: Vec<u64>,
}

impl Chain {
    /// The identity, for inputs and results up to `largest`.
    pub fn new(largest: usize) -> Chain {
        let bits = usize::BITS - largest.leading_zeros();
        Chain { bits, mask: 0, flips: vec![0; (1usize << bits).div_ceil(64)] }
    }

    pub fn apply(&self, input: u32) -> u32 {
        (0..self.bits).fold(0, |result, depth| {
            let node = 1 << depth | result as usize;
            let flip = (self.flips[node / 64] >> (node % 64)) as u32 & 1;
            result | (((input ^ self.mask) >> depth & 1) ^ flip) << depth
        })
    }

    /// Changes f to x -> f((x + 1) ^ beside): the input now stands on an edge, beside branches worth `beside`.
    pub fn push_edge(&mut self, beside: u32) {
        self.mask ^= beside;
        self.toggle_path(0);
    }

    /// Undoes the last [`Chain::push_edge`], which must be given the same value.
    pub fn pop_edge(&mut self, beside: u32) {
        self.toggle_path(u32::MAX);
        self.mask ^= beside;
    }

    /// Adding one flips a bit exactly when the bits below it become 0, and subtracting one when they become 1.
    fn toggle_path(&mut self, input: u32) {
        let result = self.apply(input) as usize;
        for depth in 0..self.bits {
            let node = 1 << depth | result & ((1 << depth) - 1);
            self.flips[node / 64] ^= 1 << (node % 64);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_applying_each_step() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut chain, mut steps) = (Chain::new(255), Vec::new());
        for _ in 0..2000 {
            if random.u8(..5) < 3 {
                steps.push(random.u32(..256));
                chain.push_edge(steps[steps.len() - 1]);
            } else if let Some(beside) = steps.pop() {
                chain.pop_edge(beside);
            }
            let input = random.u32(..256);
            assert_eq!(chain.apply(input), steps.iter().rev().fold(input, |value, beside| (value + 1) ^ beside) % 256);
        }
    }
}
