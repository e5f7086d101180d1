//! The kind `image_prompts`, whose file studios already had before it was a kind.

use hermes_studio_policy::Section::ImagePrompts;
use hermes_studio_policy::authority::Authority::Relayed;
use hermes_studio_policy::authority::objections::StudioVerdicts;
use hermes_studio_policy::egress::delivery::{full_check, structure};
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
fn a_verdict_on_the_files_name_keeps_its_path_and_one_on_the_kind_answers_it() {
    let (mut project, studio) = (Project::with(&[PATH]), StudioVerdicts::default());
    for target in ["image-prompts.md", PATH] {
        project.say(Relayed, says("revise", target)).unwrap();
    }
    assert_eq!(full_check(&project, &studio).unwrap().warnings.len(), 2);
    project.say(Relayed, says("keep", "image_prompts")).unwrap();
    let targets = project.verdicts().into_iter().map(|verdict| verdict.item.target.unwrap());
    assert_eq!(Vec::from_iter(targets), [PATH, PATH, "image_prompts"]);
    assert!(full_check(&project, &studio).unwrap().warnings.is_empty());
}
