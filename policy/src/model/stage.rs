//! The stages of a project.

keywords! {
    /// Where a project stands. Stages come in any order, and only `ready` has a gate.
    Stage {
        Brief = "brief", Research = "research", Concept = "concept", Production = "production",
        Review = "review", Ready = "ready", Archived = "archived",
    }
}
