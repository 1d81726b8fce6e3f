//! Every plan against plain enumeration.

mod games;
mod large;
mod random;
