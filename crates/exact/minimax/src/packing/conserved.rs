//! A field that follows from the others, such as what is left of a goal when the unused numbers are known.

use crate::nest::{Nest, Program};

/// No move changes the field less the weighted sum of the others.
pub struct Conserved {
    pub field: usize,
    weights: Vec<i64>,
}

impl Conserved {
    /// For a game of a single shape in which every move adds constants.
    pub fn find(program: &Program) -> Option<Conserved> {
        let mut terms = program.terms.clone();
        let mut constants = |made: &crate::nest::Move| {
            made.changes(&mut terms).into_iter().map(|change| terms.as_const(change)).collect()
        };
        let changes: Vec<Vec<i64>> =
            program.all_nests().filter_map(Nest::as_move).map(&mut constants).collect::<Option<_>>()?;
        let ranges = &program.terms.fields;
        let field = (0..ranges.len()).max_by_key(|&field| ranges[field].1 - ranges[field].0)?;
        let mut weights = vec![0; ranges.len()];
        for change in &changes {
            if let [only] = Vec::from_iter((0..change.len()).filter(|&other| other != field && change[other] != 0))[..]
            {
                weights[only] = change[field] / change[only];
            }
        }
        let found = Conserved { field, weights };
        changes.iter().all(|change| found.value(change) == Some(0)).then_some(found)
    }

    pub fn value(&self, fields: &[i64]) -> Option<i64> {
        let take = |rest: i64, (field, weight): (&i64, &i64)| rest.checked_sub(field.checked_mul(*weight)?);
        fields.iter().zip(&self.weights).try_fold(fields[self.field], take)
    }
}
