//! Looking up all the moves of a state before any is searched, since one of them may settle it at once.

use std::hint::select_unpredictable as select;

use super::scale::Scale;
use super::table::{LOSS, Table, WIN, direct_bits};
use crate::moves::*;

/// Moves to the front the records that neither end the game nor are settled by the table. Gives the best result of
/// the others, or `i64::MIN`, and the words at the front. It may stop once that result reaches `beta`.
#[inline(always)]
pub fn keep_open(
    records: &mut [i64],
    stride: usize,
    scale: Scale,
    (alpha, beta): (i64, i64),
    table: &Table,
) -> Attempt<(i64, usize)> {
    let (mut best, mut end) = (i64::MIN, 0);
    if let Table::Direct(bytes) = table {
        // With no branch to mispredict, the reads of the table overlap.
        let mut seen = 0;
        for at in (0..records.len() / stride).map(|index| index * stride) {
            let record @ [gain, _, key] = [GAIN, TAG, KEY].map(|word| records[at + word]);
            let next = direct_bits(bytes, key);
            let own = select(sort_of(&record) == AGAIN, next, next >> 1 | next << 1 & LOSS);
            let own = select(sort_of(&record) >= ENDS, select(gain > 0, WIN, LOSS), own);
            records[end..][..record.len()].copy_from_slice(&record);
            (seen, end) = (seen | own, end + select(own == 0, stride, 0));
        }
        return Ok((select(seen & WIN != 0, 1, select(seen == 0, best, -1)), end));
    }
    for record in records.chunks_exact(stride) {
        match sort_of(record) {
            PASSES | AGAIN => table.prefetch(&record[KEY..]),
            _ => best = best.max(scale.of_ending(record)?),
        }
    }
    for at in (0..records.len()).step_by(stride) {
        let record = &records[at..][..stride];
        if best >= beta {
            break;
        } else if sort_of(record) >= ENDS {
            continue;
        }
        let window = scale.window_after(record, alpha.max(best), beta);
        match table.get(&record[KEY..]).settles(window.0, window.1) {
            Some(value) => best = best.max(scale.of_move(record, value)?),
            None => {
                (0..stride).for_each(|word| records[end + word] = records[at + word]);
                end += stride;
            }
        }
    }
    Ok((best, end))
}
