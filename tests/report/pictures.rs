//! Previews: by the bytes, within the budget, and with a reason for each one left out.

use crate::common::TempStudio;
use crate::{bare_project, report, shows};

/// Seeded grey noise, which does not compress.
fn noise(side: u32) -> Vec<u8> {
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
    write("huge.jpg", &[b"\xff\xd8\xff".as_slice(), &vec![0; 4 << 20]].concat());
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
            r#"alt="small.jpg" src="data:image/png;"#,
        ],
    );
    assert_eq!(page.matches("<figure>").count(), 2);
    for (name, why) in [
        ("cut.png", "no preview: the image is damaged"),
        ("page.png", "no preview: not an image"),
        ("huge.jpg", "no preview: too large"),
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
        let gif = [b"GIF89a".as_slice(), &vec![0; 300 << 10]].concat();
        studio.write(format!("projects/p/deliverables/{n}.gif"), gif);
    }
    for (budget, shown) in [("0", 0), ("1", 2), ("2", 5)] {
        let page = report(&studio, &["--previews", budget]);
        let counts = ["<img ", "the budget is spent"].map(|text| page.matches(text).count());
        assert_eq!(counts, [shown, 5 - shown]);
    }
}
