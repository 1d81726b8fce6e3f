//! Whether White wins three in a row on a tree, from little more than the degrees.
//!
//! A white vertex plays like a blank one with one more neighbour, which forks into two leaves. In a blank tree, call a
//! vertex of degree 3 a *fork*. White wins with a larger degree, with a fork that has fewer than two leaves, or with
//! exactly two forks and an odd number of vertices.

use grundy_core::zeroed_on_huge_pages;

use super::prefetch_ends;

/// The degrees of so few vertices need no allocation.
const FEW: usize = 32;

pub(super) fn white_wins(edges: &[(u32, u32)], white: &[bool]) -> bool {
    let mut few = [0u8; FEW];
    let mut many;
    let degrees = if white.len() <= FEW {
        &mut few[..]
    } else {
        many = zeroed_on_huge_pages(white.len().next_multiple_of(FEW));
        &mut many[..]
    };
    let mut whites = 0;
    for (degree, &is_white) in degrees.iter_mut().zip(white) {
        *degree = is_white.into();
        whites += usize::from(is_white);
    }
    for (index, &ends) in edges.iter().enumerate() {
        prefetch_ends(degrees, edges, index);
        for end in <[u32; 2]>::from(ends) {
            degrees[end as usize] = degrees[end as usize].saturating_add(1);
        }
    }
    let (mut all_bits, mut own_forks) = (0, 0);
    for degrees in degrees.as_chunks::<FEW>().0 {
        all_bits |= degrees.iter().fold(0, |bits, degree| bits | degree);
        own_forks += usize::from(degrees.iter().map(|&degree| u8::from(degree == 3)).sum::<u8>());
    }
    // Of three forks, one lies between the others.
    let forks = own_forks + whites;
    if (all_bits > 3) | (forks > 2) | (forks == 2) & ((white.len() + 3 * whites) % 2 == 1) {
        return true;
    }
    own_forks > 0 && leaves_at_forks(edges, degrees) < 2 * own_forks
}

/// A fork has three leaves only if it is the only fork, so their total tells whether each has two.
fn leaves_at_forks(edges: &[(u32, u32)], degrees: &[u8]) -> usize {
    let joins_them = |&(index, &(one, other)): &(usize, &(u32, u32))| {
        prefetch_ends(degrees, edges, index);
        degrees[one as usize] * degrees[other as usize] == 3
    };
    edges.iter().enumerate().filter(joins_them).count()
}
