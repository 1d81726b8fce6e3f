//! What [`TokenTree`](super::TokenTree) needs to know of a tree's shape.

use grundy_core::on_huge_pages;

use super::centred::Centred;
use super::fans::{Fan, Fans};

/// The nodes of a subtree up to this size lie so close together that reading its root's children beats keeping a fan.
const SMALL_SUBTREE: usize = 24;

/// A vertex of a tree that hangs from its centre, or of one half of a tree with two centres.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(super) struct Node {
    /// The first position in preorder past its subtree.
    pub(super) end: u32,
    pub(super) height: u32,
    pub(super) eccentricity: u32,
    /// Twice the fan of its parent, plus 1 if its tokens are odd in number. Pairs of tokens cancel.
    fan_and_parity: u32,
}

impl Node {
    /// The fan of its parent.
    #[inline]
    pub(super) fn siblings(&self) -> Fan {
        Fan(self.fan_and_parity / 2)
    }

    #[inline]
    pub(super) fn is_odd(&self) -> bool {
        self.fan_and_parity % 2 == 1
    }

    #[inline]
    pub(super) fn add_token(&mut self) {
        self.fan_and_parity ^= 1;
    }

    /// How its tokens change the value when the root enters the subtree.
    #[inline]
    pub(super) fn change(&self) -> u32 {
        self.key() * u32::from(self.is_odd())
    }

    /// How the value of a token here changes when the root enters the subtree.
    #[inline]
    pub(super) fn key(&self) -> u32 {
        self.eccentricity ^ self.height
    }
}

pub(super) struct Layout {
    /// Each vertex's index in `nodes`.
    pub(super) positions: Vec<u32>,
    /// In preorder, and then one that is nobody's child.
    pub(super) nodes: Vec<Node>,
    /// The position of the second centre, if there are two. The first is at 0.
    pub(super) twin: Option<u32>,
    pub(super) fans: Fans,
}

impl Layout {
    pub(super) fn new(centred: Centred) -> Layout {
        let (count, radius) = (centred.positions.len(), centred.diameter.div_ceil(2));
        let mut nodes = on_huge_pages(count + 1, Node::default);
        let mut last_child = 0;
        centred.depths().enumerate().for_each(|(position, depth)| {
            nodes[position].eccentricity = radius + depth;
            last_child = if depth == 1 { position } else { last_child };
        });
        let twin = (centred.diameter % 2 == 1).then_some(last_child);
        nodes[twin.unwrap_or(count)..count].iter_mut().for_each(|node| node.eccentricity -= 1);

        let mut fans = Fans::new(count);
        (0..count).rev().for_each(|position| adopt_children(&mut nodes, position, &mut fans));
        Layout { positions: centred.positions, nodes, twin: twin.map(|position| position as u32), fans }
    }
}

/// Completes a node that has only its eccentricity, once all later ones are complete.
#[inline]
fn adopt_children(nodes: &mut [Node], position: usize, fans: &mut Fans) {
    // The heights of the two tallest children, plus 1.
    let (mut height, mut second_height) = (0, 0);
    let (mut end, mut children, mut tallest) = (position + 1, 0, 0);
    while nodes[end].eccentricity > nodes[position].eccentricity {
        let through = nodes[end].height + 1;
        tallest = if through > height { end } else { tallest };
        (height, second_height) = (height.max(through), second_height.max(height.min(through)));
        (end, children) = (nodes[end].end as usize, children + 1);
    }
    (nodes[position].end, nodes[position].height) = (end as u32, height);
    if end - position > SMALL_SUBTREE && children > 1 {
        let (fan, mut child) = (fans.add(tallest as u32, children - 1, second_height - 1), position + 1);
        while child < end {
            nodes[child].fan_and_parity = 2 * fan.0;
            child = nodes[child].end as usize;
        }
    }
}
