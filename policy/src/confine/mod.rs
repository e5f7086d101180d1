//! What the process can reach: its folders, its rights in each, and its system calls.

pub mod areas;
pub mod hermes;
pub mod inboxes;
pub mod location;
pub mod roots;
pub mod syscalls;
pub mod uploads;
