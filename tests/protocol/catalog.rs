//! What the server offers: the tool list, the resources, the prompt and completion.

use serde_json::{Value, json};

use crate::common::{REPLY_CHARS, TempStudio, cycle};
use crate::with_project;

const SIGNATURES: [&str; 15] = [
    "studio_status stage? query? client? offset? view? month?",
    "search_knowledge query? also? collection? by? since? until? limit? id? offset?",
    "get_guidance module offset?",
    "create_project title brief? post? slug? target_kind? world_from? due? from_note? client?",
    "read_project slug section? offset? view? version? heading?",
    "save_document slug kind text? expected_sha256? mode? edits? version? from_slug?",
    "project_tasks slug action? id? title? status? depends_on? note? items? expected_revision? offset?",
    "prompt_context slug? target_kind focus? max_chars?",
    "review_project slug action expected_revision items? checks? limitations? provenance? source_ref? confirm?",
    "set_project_stage slug stage expected_revision",
    "project_delivery slug action? expected_revision? target? as_is? checks? limitations? offset?",
    "project_budget slug action? amount? currency? description? cap? expected_revision? id? reason?",
    "project_files action? slug? source? name? id? role? from_slug? replace? shot? note? generator? cost? currency? offset?",
    "studio_memory action? topic? text? items? id? slug? name? kinds? available? timezone? channel? avoid? numbers? due? client? own? provenance? source_ref? confirm? offset?",
    "update_project slug expected_revision title? due? target_kind? published? url? client?",
];

fn tools() -> Vec<Value> {
    let response = TempStudio::new().serve().request("tools/list", json!({}));
    let size = response.to_string().chars().count();
    assert!(size < 17_000, "{size} characters");
    response["result"]["tools"].as_array().unwrap().clone()
}

fn assert_flat(schema: &Value) {
    assert!(schema["type"].is_string(), "{schema}");
    for (keyword, value) in schema.as_object().unwrap() {
        match keyword.as_str() {
            "properties" => value.as_object().unwrap().values().for_each(assert_flat),
            "items" => assert_flat(value),
            other => {
                assert!(["type", "description", "enum", "required"].contains(&other), "{other}")
            }
        }
    }
}

#[test]
fn the_tools_keep_their_names_and_arguments() {
    let signature = |tool: &Value| {
        let schema = &tool["inputSchema"];
        let required = schema["required"].as_array().cloned().unwrap_or_default();
        let fields = schema["properties"].as_object().unwrap().keys();
        fields.fold(tool["name"].as_str().unwrap().to_owned(), |line, field| {
            format!("{line} {field}{}", if required.contains(&json!(field)) { "" } else { "?" })
        })
    };
    assert_eq!(tools().iter().map(signature).collect::<Vec<_>>(), SIGNATURES);
}

#[test]
fn each_tool_is_flat_findable_and_truly_annotated() {
    let readers =
        ["studio_status", "search_knowledge", "get_guidance", "read_project", "prompt_context"];
    for tool in tools() {
        let (name, about) = (tool["name"].as_str().unwrap(), tool["description"].as_str().unwrap());
        assert_flat(&tool["inputSchema"]);
        assert!(tool.get("outputSchema").is_none());
        let first = about.split_inclusive(". ").next().unwrap().trim_end();
        assert!(first.is_ascii() && first.len() <= 60, "{first}");
        assert_eq!(tool["annotations"]["readOnlyHint"], readers.contains(&name));
        assert_eq!(tool["annotations"]["openWorldHint"], false);
        assert!(name != "create_project" || about.contains("Видео не создавалось"));
    }
}

#[test]
fn every_listed_resource_can_be_read_and_no_other() {
    let studio = TempStudio::new();
    let mut client = studio.serve();
    studio.write("guidance/skills/my-voice/SKILL.md", "Пиши коротко.\n");
    let listed = client.result("resources/list", json!({}))["resources"].take();
    let uris: Vec<_> = listed.as_array().unwrap().iter().map(|resource| &resource["uri"]).collect();
    for module in client.ok("studio_status", json!({}))["guidance_modules"].as_array().unwrap() {
        assert!(uris.contains(&&json!(format!("studio://guidance/{}", module.as_str().unwrap()))));
    }
    let mut read = |uri: &Value| {
        client.result("resources/read", json!({"uri": uri}))["contents"][0]["text"].take()
    };
    assert!(uris.iter().all(|uri| read(uri).as_str().unwrap().len() > 10));
    assert_eq!(read(&json!("studio://guidance/my-voice")), "Пиши коротко.\n");

    let capabilities: Value =
        serde_json::from_str(read(&json!("studio://capabilities")).as_str().unwrap()).unwrap();
    assert_eq!(capabilities["tools"].as_array().unwrap().len(), 15);
    assert_eq!(capabilities["limits"]["document_bytes"], 256 << 10);
    assert_eq!(capabilities["sandbox"], client.ok("studio_status", json!({}))["sandbox"]);
    for uri in [
        "studio://guidance/none",
        "studio://guidance/../studio.toml",
        "studio://guidance/",
        "studio://projects/p",
    ] {
        assert_eq!(
            client.request("resources/read", json!({"uri": uri}))["error"]["code"],
            -32002,
            "{uri}"
        );
    }
}

#[test]
fn a_long_resource_says_where_it_goes_on() {
    let studio = TempStudio::new();
    let whole = "я界🎬\n".repeat(20_000);
    studio.write("guidance/taste.md", &whole);
    let mut client = studio.serve();
    let read = client.result("resources/read", json!({"uri": "studio://guidance/taste"}));
    let (start, notice) =
        read["contents"][0]["text"].as_str().unwrap().rsplit_once("\n\n[").unwrap();
    assert!(whole.starts_with(start) && start.chars().count() < REPLY_CHARS);
    assert!(notice.contains(&format!("offset {}", start.chars().count())), "{notice}");
}

#[test]
fn the_prompt_carries_the_context_within_a_reply_s_size() {
    let (_studio, mut client) = with_project();
    cycle::save_new(&mut client, "p", "canon", &"Смотритель \"Ян\" молчит.\n\n".repeat(5_000));
    let get = |slug| json!({"name": "studio_prompt", "arguments": {"slug": slug, "target_kind": "Video"}});
    let text = client.result("prompts/get", get("p"))["messages"][0]["content"]["text"].take();
    assert!(text.to_string().chars().count() <= REPLY_CHARS);
    for words in ["one recommended video prompt", cycle::BRIEF.trim(), "Смотритель"] {
        assert!(text.as_str().unwrap().contains(words), "{words}");
    }
    let error = client.request("prompts/get", get("q"))["error"].take();
    assert_eq!((&error["code"], &error["data"]["code"]), (&json!(-32602), &json!("not_found")));
}

#[test]
fn completion_offers_what_exists() {
    let (studio, mut client) = with_project();
    for slug in ["old-tram", "tram"] {
        cycle::create(&mut client, slug);
    }
    let _lock = studio.lock("tram");
    let prompt = json!({"type": "ref/prompt", "name": "studio_prompt"});
    let template = json!({"type": "ref/resource", "uri": "studio://guidance/{module}"});
    for (reference, name, value, expected) in [
        (&prompt, "slug", "Tr", json!(["tram", "old-tram"])),
        (&prompt, "target_kind", "v", json!(["video"])),
        (&prompt, "module", "", json!([])),
        (&template, "module", "studio-v", json!(["studio-video-prompts"])),
    ] {
        let params = json!({"ref": reference, "argument": {"name": name, "value": value}});
        assert_eq!(client.result("completion/complete", params)["completion"]["values"], expected);
    }
}
