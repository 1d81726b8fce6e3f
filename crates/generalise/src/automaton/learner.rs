//! Angluin's L*, with the discrimination tree of Kearns and Vazirani. A counterexample is cut as by Rivest and Schapire.

use grundy_core::{Error, Result};

const MOST_STATES: usize = 100;

/// Gives the answer at a text, whose letters are indices in the alphabet.
pub(super) type Teacher<'t> = dyn FnMut(&[usize]) -> Result<i64> + 't;

enum Node {
    State(usize),
    /// Texts go to the child for their answer with this suffix after them.
    Test(Vec<usize>, Vec<(i64, usize)>),
}

struct State {
    /// A text that leads to it.
    text: Vec<usize>,
    output: i64,
    /// For each letter, the node of the tree that its text with that letter has come down to.
    reached: Vec<usize>,
}

/// An automaton that starts in state 0, and whose states are known to differ.
pub(super) struct Learner {
    letters: usize,
    tree: Vec<Node>,
    states: Vec<State>,
    /// For each state, where each letter leads.
    pub next: Vec<Vec<usize>>,
}

impl Learner {
    pub fn new(letters: usize, teacher: &mut Teacher<'_>) -> Result<Learner> {
        let tree = vec![Node::Test(Vec::new(), Vec::new())];
        let mut learner = Learner { letters, tree, states: Vec::new(), next: Vec::new() };
        learner.sift(0, &[], teacher)?;
        learner.complete(teacher).map(|()| learner)
    }

    pub fn outputs(&self) -> impl Iterator<Item = i64> {
        self.states.iter().map(|state| state.output)
    }

    fn state_after(&self, text: &[usize]) -> &State {
        &self.states[text.iter().fold(0, |state, &letter| self.next[state][letter])]
    }

    /// Adds states until it is right at a text, and says whether it was wrong.
    pub fn heed(&mut self, text: &[usize], teacher: &mut Teacher<'_>) -> Result<bool> {
        let (answer, count) = (teacher(text)?, self.states.len());
        while self.state_after(text).output != answer {
            // With its first `right` letters replaced by their state's text it keeps its answer, and with `wrong` not.
            let (mut right, mut wrong) = (0, text.len());
            while right + 1 < wrong {
                let middle = right.midpoint(wrong);
                let is_kept = teacher(&[&self.state_after(&text[..middle]).text, &text[middle..]].concat())? == answer;
                *if is_kept { &mut right } else { &mut wrong } = middle;
            }
            // So the rest tells the state after `wrong` letters from the text that was taken to lead to it.
            let from = self.state_after(&text[..right]);
            let (leaf, suffix) = (from.reached[text[right]], &text[wrong..]);
            let own = teacher(&[&self.state_after(&text[..wrong]).text, suffix].concat())?;
            let test = Node::Test(suffix.to_vec(), vec![(own, self.tree.len())]);
            let old = std::mem::replace(&mut self.tree[leaf], test);
            self.tree.push(old);
            self.complete(teacher)?;
        }
        Ok(self.states.len() > count)
    }

    /// Brings every step down to a state.
    fn complete(&mut self, teacher: &mut Teacher<'_>) -> Result<()> {
        self.next.clear();
        while let at = self.next.len()
            && at < self.states.len()
        {
            let mut row = Vec::new();
            for letter in 0..self.letters {
                let text = [&self.states[at].text[..], &[letter]].concat();
                let (leaf, state) = self.sift(self.states[at].reached[letter], &text, teacher)?;
                self.states[at].reached[letter] = leaf;
                row.push(state);
            }
            self.next.push(row);
        }
        Ok(())
    }

    /// The leaf that a text comes down to from a node, and its state. A text that is like no other gets a new one.
    fn sift(&mut self, mut node: usize, text: &[usize], teacher: &mut Teacher<'_>) -> Result<(usize, usize)> {
        loop {
            let new = self.tree.len();
            let (suffix, children) = match &mut self.tree[node] {
                Node::State(state) => return Ok((node, *state)),
                Node::Test(suffix, children) => (suffix, children),
            };
            let answer = teacher(&[text, suffix].concat())?;
            node = children.iter().find(|child| child.0 == answer).map_or(new, |child| child.1);
            if node == new {
                if self.states.len() == MOST_STATES {
                    return Err(Error::out_of_reach(format!("it would need more than {MOST_STATES} states")));
                }
                children.push((answer, new));
                self.tree.push(Node::State(self.states.len()));
                self.states.push(State { text: text.to_vec(), output: teacher(text)?, reached: vec![0; self.letters] });
            }
        }
    }
}
