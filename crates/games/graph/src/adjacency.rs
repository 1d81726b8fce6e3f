//! Adjacency lists in two flat arrays.

/// A list of numbers for each vertex, such as its neighbours.
///
/// ```
/// let lists = grundy_graph::Adjacency::new(3, [(2, 0), (0, 1), (2, 1)].into_iter());
/// assert_eq!(lists.of(2), [0, 1]);
/// assert!(lists.of(1).is_empty());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Adjacency {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Adjacency {
    /// Groups `(vertex, item)` pairs by vertex and keeps their order, in linear time.
    ///
    /// # Panics
    /// If a vertex is not below `vertex_count`. There must be fewer than 2^32 pairs.
    pub fn new(vertex_count: usize, pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Adjacency {
        // Counts sit two places up, so that filling the lists leaves each start one place up from its vertex's end.
        let mut starts = vec![0u32; vertex_count + 2];
        pairs.clone().for_each(|(vertex, _)| starts[vertex as usize + 2] += 1);
        for vertex in 1..starts.len() {
            starts[vertex] += starts[vertex - 1];
        }
        let mut items = vec![0; starts[vertex_count + 1] as usize];
        pairs.for_each(|(vertex, item)| {
            let next = &mut starts[vertex as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        });
        starts.pop();
        Adjacency { starts, items }
    }

    /// How many vertices there are.
    pub fn vertex_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The list of a vertex.
    #[inline]
    pub fn of(&self, vertex: u32) -> &[u32] {
        &self.items[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_match_a_filter() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 1..30 {
            let pairs: Vec<_> = (0..random.u32(..50)).map(|item| (random.u32(..count), item)).collect();
            let lists = Adjacency::new(count as usize, pairs.iter().copied());
            for vertex in 0..count {
                let expected: Vec<_> = pairs.iter().filter(|pair| pair.0 == vertex).map(|pair| pair.1).collect();
                assert_eq!(lists.of(vertex), expected);
            }
        }
    }
}
