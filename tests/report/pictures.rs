//! Previews: by the bytes, within the budget, and with a reason for each one left out.

use serde_json::json;

use crate::common::{TempStudio, cycle};
use crate::{bare_project, report, shows};

/// Seeded grey noise, which does not compress.
pub(crate) fn noise(side: u32) -> Vec<u8> {
    let states = std::iter::successors(Some(1_u32), |n| {
        Some(n.wrapping_mul(1_664_525).wrapping_add(1_013_904_223))
    });
    let pixels: Vec<_> = states.map(|n| (n >> 24) as u8).take((side * side) as usize).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side, side);
    encoder.set_compression(png::Compression::Fastest);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    bytes
}

#[test]
fn the_bytes_decide_what_is_shown() {
    let studio = TempStudio::new();
    bare_project(&studio, "p");
    let write =
        |name: &str, bytes: &[u8]| studio.write(format!("projects/p/deliverables/{name}"), bytes);
    write("large.png", &noise(300));
    write("small.jpg", &noise(8));
    write("cut.png", &noise(300)[..9_000]);
    write("page.png", b"<html><script>1</script>");
    write("huge.svg", &[b"<svg>".as_slice(), &vec![b' '; 1 << 20]].concat());
    let mut bomb = Vec::new();
    let mut writer = png::Encoder::new(&mut bomb, 60_000, 60_000).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0]).unwrap();
    drop(writer);
    write("bomb.png", &bomb);
    studio.write("secret.png", noise(9));
    std::os::unix::fs::symlink(
        studio.path("secret.png"),
        studio.path("projects/p/deliverables/link.png"),
    )
    .unwrap();

    let page = report(&studio, &[]);
    shows(
        &page,
        &[
            r#"alt="large.png" src="data:image/jpeg;base64,/9j/"#,
            "300×300",
            r#"alt="small.jpg" src="data:image/jpeg;"#,
        ],
    );
    assert_eq!(page.matches("<figure>").count(), 2);
    for (name, why) in [
        ("cut.png", "no preview: the image is damaged"),
        ("page.png", "no preview for this format"),
        ("huge.svg", "no preview: too large"),
        ("bomb.png", "no preview: too large"),
        ("link.png", "a symbolic link"),
    ] {
        shows(&page, &[&format!(r#"{name} <span class="chip warn">{why}"#)]);
    }
}

#[test]
fn previews_stay_within_their_budget() {
    let studio = TempStudio::new();
    bare_project(&studio, "p");
    for n in 0..5 {
        let svg = [b"<svg>".as_slice(), &vec![b' '; 300 << 10]].concat();
        studio.write(format!("projects/p/deliverables/{n}.svg"), svg);
    }
    for (budget, shown) in [("0", 0), ("1", 2), ("2", 5)] {
        let page = report(&studio, &["--previews", budget]);
        let counts = ["<img ", "the budget is spent"].map(|text| page.matches(text).count());
        assert_eq!(counts, [shown, 5 - shown]);
    }
}

#[test]
fn a_rejected_picture_is_marked_and_is_never_the_cover() {
    let studio = TempStudio::new();
    let mut client = studio.serve();
    cycle::create(&mut client, "p");
    studio.write("projects/p/deliverables/a.png", noise(8));
    studio.write("projects/p/references/mood.png", noise(7));
    let cover =
        |page: &str| Some(page.split_once(r#"alt="" src=""#)?.1.split('"').next()?.to_owned());
    let first = cover(&report(&studio, &[])).unwrap();

    let reject = json!({"target": "a.png", "decision": "reject", "reason": "Too grey"});
    let arguments = json!({
        "slug": "p", "action": "feedback", "items": [reject], "provenance": "user",
        "source_ref": "the chat", "expected_revision": client.revision("p"),
    });
    client.ok("review_project", arguments);
    let page = report(&studio, &[]);
    assert_eq!(cover(&page), None);
    assert!(!page.contains("callout good"));
    let marked = r#"<figure class="bad by-owner"><strong>You: rejected</strong><img alt="a.png""#;
    shows(&page, &[marked, "you objected", r#"<figure><img alt="mood.png""#]);

    studio.write("projects/p/deliverables/b.png", noise(9));
    assert!(cover(&report(&studio, &[])).is_some_and(|cover| cover != first));
}
