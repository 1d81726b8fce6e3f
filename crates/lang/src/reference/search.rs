//! The one search that the definitions share.

use std::hash::Hash;

use grundy_core::{Error, Result};
use rustc_hash::FxHashMap;

/// Depth-first search with an explicit stack. `options` gives the keys that one depends on, and what `settle` needs.
pub(super) fn depth_first<Key: Clone + Eq + Hash, Options, Answer: Clone>(
    start: &Key,
    known: &mut FxHashMap<Key, Answer>,
    mut options: impl FnMut(&Key) -> Result<(Vec<Key>, Options)>,
    settle: impl Fn(&Options, &FxHashMap<Key, Answer>) -> Answer,
    looped: impl Fn(&[Key]) -> Error,
) -> Result<Answer> {
    let (mut path, mut frames) = (Vec::new(), Vec::<(Vec<Key>, Options)>::new());
    let mut depth_of = FxHashMap::default();
    let mut wanted = Some(start.clone());
    loop {
        if let Some(key) = wanted.filter(|key| !known.contains_key(key)) {
            if let Some(depth) = depth_of.insert(key.clone(), path.len()) {
                return Err(looped(&path[depth..]));
            }
            frames.push(options(&key)?);
            path.push(key);
        }
        let Some((waiting, listed)) = frames.last_mut() else { return Ok(known[start].clone()) };
        wanted = waiting.pop();
        if wanted.is_none() {
            let (answer, key) = (settle(listed, known), path.pop().expect("each frame has a key"));
            frames.pop();
            depth_of.remove(&key);
            known.insert(key, answer);
        }
    }
}
