//! The methods, one file each. The policy lists them.

pub(crate) mod by_definition;
pub(crate) mod by_law;
pub(crate) mod claim_by_cases;
pub(crate) mod claim_by_laws;
pub(crate) mod compiled;
pub(crate) mod constant_as_field;
pub(crate) mod fixed_fields;
pub(crate) mod formulas;
pub(crate) mod idle_guards;
pub(crate) mod independent_fields;
pub(crate) mod induction;
pub(crate) mod interpreted;
pub(crate) mod interval;
pub(crate) mod near_faults;
pub(crate) mod nim_heaps;
pub(crate) mod outcomes_from_values;
pub(crate) mod periodicity;
pub(crate) mod pieces;
pub(crate) mod readable_forms;
mod related_sum;
pub(crate) mod runs;
pub(crate) mod safe_play;
pub(crate) mod search;
pub(crate) mod sequence;
pub(crate) mod stretches;
pub(crate) mod table;
