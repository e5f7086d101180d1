//! Checks the catalogues against each other, and against the report's source.

use hermes_studio_core::findings::Damage;
use hermes_studio_core::tasks::Status as TaskStatus;

use hermes_studio_policy::Code;
use hermes_studio_policy::authority::Authority;
use hermes_studio_policy::authority::memory::Topic;
use hermes_studio_policy::authority::verdicts::Decision;
use hermes_studio_policy::egress::files::Flaw;
use hermes_studio_policy::egress::qa;
use hermes_studio_policy::model::stage::Stage;

use super::*;

static UTC: hermes_studio_core::Zone = hermes_studio_core::Zone::UTC;
const ENGLISH: Words = Words(Language::En, &UTC);
const RUSSIAN: Words = Words(Language::Ru, &UTC);

/// Every key of a catalogue, with the names of its placeholders.
fn placeholders(catalogue: &Table) -> BTreeMap<String, BTreeSet<&str>> {
    let mut keys = BTreeMap::new();
    for (table, entries) in catalogue {
        for (name, entry) in entries.as_table().unwrap() {
            let pieces = entry.as_str().unwrap_or_default().split('{').skip(1);
            let names = pieces.map(|piece| piece.split_once('}').unwrap().0);
            keys.insert(format!("{table}.{name}"), names.collect());
        }
    }
    keys
}

/// The report's code, without its comments and these tests.
#[allow(clippy::disallowed_methods, reason = "the test reads the source by path")]
fn source() -> String {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/report");
    let files = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let files = files.chain([folder.join("words/mod.rs")]);
    let files = files.filter(|file| file.extension().is_some_and(|extension| extension == "rs"));
    let text: String = files.map(|file| std::fs::read_to_string(file).unwrap()).collect();
    text.lines().map(str::trim).filter(|line| !line.starts_with("//")).collect()
}

/// Each literal of the form `"table.name"`, with the placeholders that `fill!` is given for it.
fn keys_in(source: &str) -> Vec<(&str, BTreeSet<&str>)> {
    let is_in_name = |c: char| c.is_ascii_lowercase() || c == '_';
    let is_name = |text: &str| !text.is_empty() && text.chars().all(is_in_name);
    let key_at = |(at, _): (usize, &str)| {
        let (before, (key, rest)) = (&source[..at], source[at + 1..].split_once('"')?);
        let (table, name) = key.split_once('.')?;
        if !is_name(table) || !is_name(name) || before.ends_with("include_str!(") {
            return None;
        }
        if !before.rsplit_once('(')?.0.ends_with("fill!") {
            return Some((key, BTreeSet::new()));
        }
        let mut depth = 1;
        let end = rest.find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        })?;
        let assigned = rest[..end].split(',').filter_map(|piece| piece.split_once(" = "));
        Some((key, assigned.map(|(name, _)| name.trim()).collect()))
    };
    source.match_indices('"').filter_map(key_at).collect()
}

fn names<K: Keyword>() -> Vec<&'static str> {
    K::ALL.iter().map(|keyword| keyword.name()).collect()
}

#[test]
fn both_catalogues_have_the_same_keys_and_placeholders() {
    // Parsed again here, so that a mistake is reported with its line.
    let [english, russian] = [include_str!("en.toml"), include_str!("ru.toml")]
        .map(|text| text.parse::<Table>().unwrap());
    assert_eq!(placeholders(&english), placeholders(&russian));
    for key in placeholders(&english).keys() {
        let lengths = [ENGLISH, RUSSIAN].map(|words| match words.entry(key).unwrap() {
            Value::String(_) => None,
            list => Some(list.as_array().unwrap().len()),
        });
        let lists = if key == "format.months" { [12, 12] } else { [2, 3] };
        assert!(lengths == [None; 2] || lengths == lists.map(Some), "{key}: {lengths:?}");
    }
}

#[test]
fn the_code_and_the_catalogues_have_the_same_keys_and_placeholders() {
    let (source, catalogue) = (source(), placeholders(&EN));
    let mut used = BTreeSet::new();
    for (key, filled) in keys_in(&source) {
        assert_eq!(catalogue.get(key), Some(&filled), "{key}");
        used.insert(key.to_owned());
    }

    let tables = BTreeMap::from([
        ("stage", names::<Stage>()),
        ("section", names::<Section>()),
        ("task_status", names::<TaskStatus>()),
        ("qa_status", names::<qa::Status>()),
        ("check", names::<qa::Check>()),
        ("outcome", names::<qa::Outcome>()),
        ("decision", names::<Decision>()),
        ("mark", names::<Decision>()),
        ("topic", names::<Topic>()),
        ("authority", names::<Authority>()),
        ("flaw", names::<Flaw>()),
        ("damage", names::<Damage>()),
        ("advice", names::<Code>()),
    ]);
    let calls = [".keyword(\"", ".keyword_chip(\"", ".find(\""];
    let arguments = calls.iter().flat_map(|call| source.split(call).skip(1));
    let used_tables: BTreeSet<_> = arguments.filter_map(|rest| rest.split('"').next()).collect();
    assert_eq!(used_tables, tables.keys().copied().collect());
    for (table, names) in tables {
        let keys = names.iter().map(|name| format!("{table}.{name}"));
        // Only some codes have advice of their own.
        used.extend(keys.filter(|key| table != "advice" || catalogue.contains_key(key)));
    }
    let keys =
        BTreeSet::from_iter(catalogue.into_keys().filter(|it| !it.starts_with("operation.")));
    assert_eq!(Vec::from_iter(used.difference(&keys)), [""; 0], "missing");
    assert_eq!(Vec::from_iter(keys.difference(&used)), [""; 0], "unused");
}

#[test]
fn checks_and_outcomes_are_named_as_in_the_package() {
    for words in [ENGLISH, RUSSIAN] {
        for &check in qa::Check::ALL {
            assert_eq!(words.keyword("check", check), qa::check_name(words.0, check));
        }
        for &outcome in qa::Outcome::ALL {
            assert_eq!(words.keyword("outcome", outcome), qa::outcome_name(words.0, outcome));
        }
    }
}

#[test]
fn braces_in_a_value_are_not_expanded() {
    let text =
        fill!(ENGLISH, "blocker.dependency_open", task = "{dependency}", dependency = "{task}");
    assert_eq!(text, "{dependency} waits for {task}.");
}

#[test]
fn what_is_missing_is_shown_by_its_name() {
    for key in ["tasks.unknown", "unknown.title", "tasks"] {
        assert_eq!([RUSSIAN.get(key), RUSSIAN.plural(key, 5)], [key; 2]);
    }
    assert_eq!(RUSSIAN.keyword("unknown", Stage::Ready), "ready");
    assert_eq!(fill!(ENGLISH, "verdicts.retracts", other = 1), "retracts {id}");
}

#[test]
fn plurals_follow_each_language() {
    for (counts, form) in [
        ([1, 21, 101, 1001], "день"),
        ([2, 4, 23, 104], "дня"),
        ([0, 5, 20, 100], "дней"),
        ([11, 12, 14, 111], "дней"),
    ] {
        assert_eq!(counts.map(|count| RUSSIAN.plural("count.days", count)), [form; 4]);
    }
    assert_eq!(
        [0, 1, 21].map(|count| ENGLISH.plural("count.days", count)),
        ["days", "day", "days"]
    );
}

#[test]
fn money_is_grouped_and_never_rounded() {
    assert_eq!(ENGLISH.money("-123456.5", "USD"), "-123,456.50\u{a0}USD");
    assert_eq!(RUSSIAN.money("1000.000001", "RUB"), "1\u{a0}000,000001\u{a0}RUB");
}

#[test]
fn a_date_that_does_not_parse_stays_as_written() {
    assert_eq!(RUSSIAN.date("2026-03-01T09:30:00Z"), "1\u{a0}марта\u{a0}2026");
    assert_eq!(ENGLISH.date("вчера"), "вчера");
}
