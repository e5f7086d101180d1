//! The rules that hermes-studio enforces.
