//! Decides conditions of linear arithmetic over the integers. Any other term is a number of which nothing is known.

mod branch;
mod clauses;
mod encode;
mod ratio;
mod search;
mod simplex;

pub(crate) use encode::Encoder;
