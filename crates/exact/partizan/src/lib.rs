//! Canonical forms of positions, from their rules.
