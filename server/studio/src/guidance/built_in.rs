//! The guidance that is compiled into the binary.

use hermes_studio_policy::model::records::Language;

/// A module, where a studio keeps it under `guidance/`, and its text.
pub(super) struct BuiltIn {
    pub(super) module: &'static str,
    pub(super) path: &'static str,
    english: &'static str,
    /// Only the templates, which the owner fills in, are translated.
    russian: Option<&'static str>,
}

macro_rules! built_in {
    (template $name:literal) => {
        BuiltIn {
            russian: Some(include_str!(concat!("../../guidance/ru/", $name, ".md"))),
            ..built_in!($name, concat!($name, ".md"))
        }
    };
    (sop $name:literal) => {
        built_in!(concat!("sop-", $name), concat!("sop/", $name, ".md"))
    };
    (skill $name:literal) => {
        built_in!($name, concat!("skills/", $name, "/SKILL.md"))
    };
    ($module:expr, $path:expr) => {
        BuiltIn {
            module: $module,
            path: $path,
            english: include_str!(concat!("../../guidance/", $path)),
            russian: None,
        }
    };
}

/// Studios hold copies of the templates, and the owner's answers are found by comparing words with
/// them. So if a template's sentence is reworded, [`templates`] must still return its old form.
pub(super) const ALL: [BuiltIn; 18] = [
    built_in!("agents", "AGENTS.md"),
    built_in!(template "profile"),
    built_in!(template "taste"),
    built_in!(template "lessons"),
    built_in!(template "studio-decisions"),
    built_in!(sop "project-cycle"),
    built_in!(sop "qa"),
    built_in!(sop "budget"),
    built_in!(skill "studio-brief"),
    built_in!(skill "studio-research"),
    built_in!(skill "studio-concept"),
    built_in!(skill "studio-world"),
    built_in!(skill "studio-script"),
    built_in!(skill "studio-image-prompts"),
    built_in!(skill "studio-video-prompts"),
    built_in!(skill "studio-post"),
    built_in!(skill "studio-review"),
    built_in!(skill "studio-delivery"),
];

impl BuiltIn {
    pub(super) fn text(&self, language: Language) -> &'static str {
        self.russian.filter(|_| language == Language::Ru).unwrap_or(self.english)
    }
}

pub(super) fn find(module: &str) -> Option<&'static BuiltIn> {
    ALL.iter().find(|built_in| built_in.module == module)
}

/// The module's template in every language, or none if it is not a template.
pub(super) fn templates(module: &str) -> Vec<&'static str> {
    let both = find(module).and_then(|built_in| Some([built_in.english, built_in.russian?]));
    both.into_iter().flatten().collect()
}
