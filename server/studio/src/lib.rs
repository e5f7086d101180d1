//! The operations of a studio.
