//! What a piece of metadata gives away, told by its name and its text.

use std::collections::BTreeSet;

/// The keywords of the PNG text chunks in which generators keep their work.
const GENERATOR_KEYS: [&str; 11] = [
    "workflow",
    "prompt",
    "parameters",
    "negative_prompt",
    "generation_data",
    "dream",
    "sd-metadata",
    "invokeai_metadata",
    "invokeai_graph",
    "invokeai_workflow",
    "fooocus_scheme",
];

/// A text holds a generator's work if it has all the parts of one of these.
const GENERATOR_SIGNS: [&[&str]; 10] = [
    &["class_type", "inputs"],
    &["last_node_id"],
    &["workflow:{"],
    &["steps: ", "sampler: "],
    &["\"steps\"", "\"seed\""],
    &["negative prompt:"],
    &["negative_prompt"],
    &["sui_image_params"],
    &[" --", "job id: "],
    &["aipromptinformation"],
];

hermes_studio_policy::keywords! {
    /// Something private that a file carries beside its picture.
    Embedded { Location = "location", Workflow = "workflow" }
}

/// What a piece of metadata gives away. `key` is its name, where it has one.
pub(super) fn embedded(key: &str, text: &str) -> BTreeSet<Embedded> {
    let text = text.to_ascii_lowercase();
    let has_all = |sign: &&[&str]| sign.iter().all(|part| text.contains(part));
    let is_workflow = GENERATOR_KEYS.iter().any(|known| known.eq_ignore_ascii_case(key))
        || GENERATOR_SIGNS.iter().any(has_all);
    // An editor that removes a position may leave its field empty, or fill it with zeros.
    let has_value = |rest: &str| {
        let mut value = rest.trim_start_matches(['=', '"', '\'', '>']).chars();
        value.find(|c| !"0+-.,/ \n".contains(*c)).is_some_and(|c| c.is_ascii_digit())
    };
    let is_location = text.contains("com.apple.quicktime.location.iso6709")
        || ["gpslatitude", "gpscoordinates"]
            .iter()
            .any(|name| text.split(name).skip(1).any(has_value));
    let found = [(is_location, Embedded::Location), (is_workflow, Embedded::Workflow)];
    found.into_iter().filter(|it| it.0).map(|it| it.1).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn metadata_is_judged_by_its_value() {
        assert_eq!(embedded("", "exif:GPSLatitude=\"55,4N\""), [Embedded::Location].into());
        assert_eq!(embedded("workflow", ""), [Embedded::Workflow].into());
        assert_eq!(embedded("", "Steps: 20, Sampler: Euler"), [Embedded::Workflow].into());
        assert!(embedded("Comment", "Steps: 2 GPSLatitude=\"0,0N\"").is_empty());
    }
}
