//! Days and months are the owner's.

use serde_json::{Value, json};

use crate::common::cycle::create;
use crate::common::{Client, TempStudio};

/// These are 26 hours apart, so it is never the same day in both.
const EAST: &str = "Pacific/Kiritimati";
const WEST: &str = "Etc/GMT+12";

fn serve(studio: &TempStudio, machine: &str) -> Client {
    let mut server = studio.command(&[]);
    server.env("TZ", machine);
    Client::launch(server)
}

fn digest(client: &mut Client) -> Value {
    client.ok("studio_status", json!({"view": "digest"}))
}

fn note(zone: &str) -> Value {
    json!({"action": "add", "topic": "profile", "text": "Живу здесь", "timezone": zone, "provenance": "user", "source_ref": "chat"})
}

fn printed(studio: &TempStudio, args: &[&str]) -> String {
    let output = studio.command(args).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn the_zone_is_a_notes_or_the_settings_or_the_machines() {
    let studio = TempStudio::new();
    assert_eq!(digest(&mut serve(&studio, "Asia/Tokyo"))["timezone"], "Asia/Tokyo");
    studio.write("studio.toml", "timezone = 'europe/moscow'");
    let mut client = serve(&studio, "Asia/Tokyo");
    assert_eq!(digest(&mut client)["timezone"], "Europe/Moscow");
    for zone in [EAST, WEST, EAST] {
        client.ok("studio_memory", note(zone));
        assert_eq!(digest(&mut client)["timezone"], zone);
    }
    assert_eq!(client.ok("studio_memory", note(EAST))["changed"], false);

    let today = digest(&mut client)["today"].take();
    create(&mut client, "p");
    let due = json!({"slug": "p", "due": today, "expected_revision": client.revision("p")});
    client.ok("update_project", due);
    let east = digest(&mut client);
    assert_eq!(east["due"][0]["days_left"] == 0, east["today"] == today);
    client.ok("studio_memory", note(WEST));
    assert!(
        digest(&mut client)["due"][0]["days_left"].as_i64() > east["due"][0]["days_left"].as_i64()
    );
}

#[test]
fn a_bad_zone_is_named_and_a_good_one_is_on_the_card() {
    let studio = TempStudio::new();
    let mut client = Client::spawn(studio.command(&[]));
    client.initialize_with(json!({"elicitation": {}}));
    for bad in ["Moscow", "+03:00", "../../etc/passwd", "Etc/Unknown"] {
        let refusal = client.refused("studio_memory", note(bad), "invalid_argument");
        assert!(refusal.to_string().contains("`timezone`"), "{refusal}");
    }
    assert_eq!(client.ok("studio_memory", json!({}))["notes"], json!([]));
    let asked = json!({"action": "add", "topic": "profile", "timezone": EAST, "confirm": true});
    let (card, _) = client.call_answering("studio_memory", asked, json!({"action": "accept"}));
    assert!(card.unwrap().contains(EAST));
    client.ok("studio_memory", note(WEST));
    assert_eq!(digest(&mut client)["timezone"], EAST, "a relayed word undid a confirmed one");
    studio.write("studio.toml", "timezone = 'Moscow'");
    assert!(printed(&studio, &["status"]).contains("`timezone` is \"Moscow\""));
}

#[test]
fn one_in_the_morning_in_moscow_is_the_new_day_and_month_everywhere() {
    let studio = TempStudio::new();
    studio.write("studio.toml", "timezone = 'Europe/Moscow'");
    let (mut client, time) = (serve(&studio, "UTC"), "2020-02-29T22:00:00Z");
    create(&mut client, "p");
    for (path, _) in studio.snapshot().iter().filter(|(path, _)| {
        path.starts_with(".hermes/versions/p/log") && studio.path(path).is_file()
    }) {
        let mut entry: Value = serde_json::from_str(&studio.read(path)).unwrap();
        entry["time"] = time.into();
        studio.write(path, entry.to_string());
    }
    let cost =
        json!({"id": "C1", "amount": "7", "currency": "USD", "description": "x", "recorded": time});
    studio.write("projects/p/costs.json", json!({"format": 1, "costs": [cost]}).to_string());
    for (month, spent) in [("2020-02", json!({})), ("2020-03", json!({"USD": "7"}))] {
        assert_eq!(
            client.ok("studio_status", json!({"view": "digest", "month": month}))["spent"],
            spent
        );
    }
    for (command, shown) in [
        ("status p", "2020-03-01 01:00"),
        ("log --since 2020-03-01", "2020-03-01 01:00:00"),
        ("log --json", time),
        ("restore p --dry-run --at 2020-02-29", "There is no commit"),
        ("restore p --dry-run --at 2020-03-01T01:00", "made 2020-03-01 01:00:00"),
        ("report --out -", "2020, 01:00 Europe/Moscow"),
    ] {
        let printed = printed(&studio, &Vec::from_iter(command.split(' ')));
        assert!(printed.contains(shown), "{command}: {printed:.3000}");
    }
}
