//! `tests/fixtures/format-1-authority` has the records of the owner's word. Every later version
//! must read it as this test does, so the fixture is never written again.

use serde_json::json;

use crate::common::TempStudio;

const ZIP: &str = "223dc9933045940b06b5d688ee07d4f85f47b9a56bb49c339e3f08240e17e909";

#[test]
fn stored_objections_stand_and_the_approved_package_is_made_again_byte_for_byte() {
    let studio = TempStudio::from_fixture("format-1-authority");
    let mut server = studio.serve();
    for (slug, words) in
        [("rejected", "(rejected:V1, confirmed)"), ("failed", "Это ещё только черновик")]
    {
        let check = server.ok("project_delivery", json!({"slug": slug}));
        assert!(check["objections"][0]["message"].as_str().unwrap().contains(words), "{check}");
    }
    let kept = server.ok("read_project", json!({"slug": "kept"}));
    assert_eq!(
        [&kept["data"]["approval"], &kept["data"]["qa_authority"]],
        ["current", "confirmed"]
    );
    let package =
        json!({"slug": "kept", "action": "package", "expected_revision": kept["revision"]});
    assert_eq!(server.ok("project_delivery", package)["sha256"], ZIP);
}
