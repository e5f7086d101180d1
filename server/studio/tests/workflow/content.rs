//! Whether a file's first bytes fit its name.

use hermes_studio_core::media::Content;

#[test]
fn content_is_judged_against_the_name() {
    assert!(Content::Format("jpg").fits("a.JPEG") && Content::Unknown.fits("a.mp3"));
    assert!(Content::of_text("<svg/>").fits("a.svg") && Content::of_text("а <html>").fits("a.md"));
    for content in
        [Content::Empty, Content::Text, Content::Svg, Content::Format("jpg"), Content::Unknown]
    {
        assert!(!content.fits("a.png"));
    }
    assert_eq!(Content::of_text(" <!DOCTYPE html><svg>"), Content::WebPage);
}

#[test]
fn a_text_is_a_page_or_a_drawing_only_if_it_starts_as_one() {
    for (start, content) in [
        ("<?xml?><svg><html>", Content::Svg),
        ("<html><svg>", Content::WebPage),
        ("<?xml?><Error>", Content::WebPage),
        ("<b>Туман</b>", Content::Text),
        ("Туман <svg>", Content::Text),
    ] {
        assert_eq!(Content::of_text(start), content, "{start}");
    }
    for (content, name, fits) in [
        (Content::Format("png"), "a.png", true),
        (Content::Format("mov"), "a.mp4", true),
        (Content::Format("png"), "a.jpg", false),
        (Content::Svg, "a.md", true),
        (Content::Unknown, "a.txt", true),
    ] {
        assert_eq!(content.fits(name), fits, "{content:?} as {name}");
    }
}
