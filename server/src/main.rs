//! The `hermes-studio` binary.

fn main() {}
