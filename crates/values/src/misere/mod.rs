//! Genera and misère quotients.
