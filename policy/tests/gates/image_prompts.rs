//! The kind `image_prompts`, whose file studios already had before it was a kind.

use hermes_studio_policy::Section::ImagePrompts;
use hermes_studio_policy::authority::Authority::Relayed;
use hermes_studio_policy::egress::delivery::structure;
use hermes_studio_policy::gates::{self, NewText};

use crate::codes;
use crate::project::Project;
use crate::samples::says;

const PATH: &str = "deliverables/image-prompts.md";

#[test]
fn saved_image_prompts_are_a_delivery_by_themselves_unless_they_are_blank() {
    for (text, blockers) in [("Маяк в тумане", &[][..]), (" \n", &["no_deliverables"])] {
        let mut project = Project::new();
        project.apply(gates::save(&project, ImagePrompts, NewText::Sent(text), None)).unwrap();
        assert_eq!(codes(&structure(&project).unwrap().blockers), blockers);
    }
}

#[test]
fn a_verdict_on_the_files_name_keeps_its_path() {
    let mut project = Project::with(&[PATH]);
    for target in ["image-prompts.md", PATH, "image_prompts"] {
        project.say(Relayed, says("revise", target)).unwrap();
    }
    let targets = project.verdicts().into_iter().map(|verdict| verdict.item.target.unwrap());
    assert_eq!(Vec::from_iter(targets), [PATH, PATH, "image_prompts"]);
}
