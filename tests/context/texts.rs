//! The built-in guidance and the Hermes skill must agree with the tools.

use super::*;

const SKILL: &str = include_str!("../../server/owner/src/cli/SKILL.md");

/// What is wrong with a call written as `tool(argument, argument: "value")`.
fn problem_in_call(call: &str, tools: &Value, modules: &Value) -> Option<String> {
    let (name, arguments) = call.strip_suffix(')')?.split_once('(')?;
    let name = name.trim_start_matches("mcp__studio__");
    let Some(tool) = tools.as_array().unwrap().iter().find(|tool| tool["name"] == name) else {
        return Some(format!("no tool {name}"));
    };
    let schema = &tool["inputSchema"];
    let mut missing = schema["required"].as_array().cloned().unwrap_or_default();
    for argument in arguments.split(", ").filter(|argument| !argument.is_empty()) {
        let (field, value) = argument.split_once(": ").unwrap_or((argument, ""));
        let Some(property) = schema["properties"].get(field) else {
            return Some(format!("no argument {field}"));
        };
        missing.retain(|required| required != field);
        let value = value.trim_matches('"');
        let known = match field {
            _ if value.is_empty() => true,
            "module" => contains(modules, value),
            "section" if value == "log" => true,
            "kind" | "section" => Section::parse(value).is_some(),
            _ => property.get("enum").is_none_or(|values| contains(values, value)),
        };
        if !known {
            return Some(format!("no value {value}"));
        }
    }
    missing.first().map(|field| format!("{field} is missing"))
}

fn between<'a>(text: &'a str, fence: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(fence).skip(1).step_by(2)
}

#[test]
fn every_call_and_module_that_the_texts_name_exists() {
    let mut project = TestProject::new();
    let tools = project.client.result("tools/list", json!({}))["tools"].take();
    let modules = project.guide("start")["guidance_modules"].take();
    for wrong in [
        "get_guide(module)",
        "get_guidance(module, page)",
        "get_guidance()",
        "project_budget(slug, action: \"pay\")",
    ] {
        assert!(problem_in_call(wrong, &tools, &modules).is_some(), "{wrong}");
    }
    let texts = modules
        .as_array()
        .unwrap()
        .iter()
        .map(|module| normalized(&project.guide(text(module))["text"]));
    let mut calls = String::new();
    for document in texts.chain([SKILL.to_owned()]) {
        for span in document.split("```").step_by(2).flat_map(|prose| between(prose, "`")) {
            assert_eq!(problem_in_call(span, &tools, &modules), None, "{span}");
            assert!(
                !span.starts_with("studio-") && !span.starts_with("sop-")
                    || contains(&modules, span),
                "{span}"
            );
            calls += span;
        }
    }
    for name in column(&tools, "name").as_array().unwrap() {
        assert!(calls.contains(&format!("{}(", text(name))), "{name} is never taught");
    }
}

#[test]
fn start_repeats_no_six_words_of_the_skill() {
    let words = |text: &str| {
        let prose =
            text.split('`').step_by(2).flat_map(|it| it.split(|c: char| !c.is_alphabetic()));
        Vec::from_iter(prose.filter(|word| !word.is_empty()).map(str::to_lowercase))
    };
    let (start, skill) = (words(text(&TestProject::new().guide("start")["text"])), words(SKILL));
    assert!(start.len() > 100);
    assert_eq!(start.windows(6).find(|run| skill.windows(6).any(|it| it == *run)), None);
}

#[test]
fn the_worked_examples_are_accepted() {
    let mut project = TestProject::new();
    project.write_section("video_prompts", cycle::PROMPTS);
    project.write_section("delivery_readme", cycle::README);
    let mut example = |module| {
        let page = project.guide(module);
        between(text(&page["text"]), "```")
            .find_map(|block| block.strip_prefix("json"))
            .unwrap()
            .to_owned()
    };
    let [sources, feedback, qa] = ["studio-research", "studio-review", "sop-qa"].map(&mut example);
    let mut result = cycle::save_new(&mut project.client, "p", "sources", &sources);
    for (action, arguments) in [("feedback", feedback), ("qa", qa)] {
        let mut arguments: Value = serde_json::from_str(&arguments).unwrap();
        arguments["slug"] = "p".into();
        arguments["action"] = action.into();
        arguments["confirm"] = (action == "feedback").into();
        arguments["expected_revision"] = result["revision"].take();
        let accept = json!({"action": "accept"});
        result =
            project.client.call_answering("review_project", arguments, accept).1["result"].take();
    }
    assert_eq!(result["qa"], "current");
}
