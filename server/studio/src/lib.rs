//! The operations of a studio.

mod knowledge;
mod search;
