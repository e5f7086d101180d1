//! The kind `image_prompts`, whose file studios already had before it was a kind.

use hermes_studio_policy::authority::Authority::Relayed;

use crate::project::Project;
use crate::samples::says;

const PATH: &str = "deliverables/image-prompts.md";

#[test]
fn a_verdict_on_the_files_name_keeps_its_path() {
    let mut project = Project::with(&[PATH]);
    for target in ["image-prompts.md", PATH, "image_prompts"] {
        project.say(Relayed, says("revise", target)).unwrap();
    }
    let targets = project.verdicts().into_iter().map(|verdict| verdict.item.target.unwrap());
    assert_eq!(Vec::from_iter(targets), [PATH, PATH, "image_prompts"]);
}
