//! A quotation never looks like a secret, which Hermes would mask before the owner reads it.

use hermes_studio_policy::authority::consent::Consent::Wanted;

use crate::owner::{approve, question};
use crate::project::Project;
use crate::quote::shown;

#[track_caller]
fn unchanged(texts: &[&str]) {
    texts.iter().for_each(|text| assert_eq!(shown(text), *text));
}

#[test]
fn a_word_that_starts_like_a_key_gets_a_full_width_first_letter() {
    assert_eq!(shown("sk-a (ghp_b) яAKIA SG.c xoxb"), "ｓk-a (ｇhp_b) яＡKIA ＳG.c ｘoxb");
    unchanged(&["task-a 1sk-a a_sk-a a-sk-a", "sk a, SK-a, skill"]);
}

#[test]
fn the_start_of_a_web_token_is_disguised_even_inside_a_word() {
    assert_eq!(shown("eyJa beyJa"), "ｅyJa bｅyJa");
    unchanged(&["eyja eye"]);
}

#[test]
fn no_assignment_and_no_run_of_hyphens_is_left() {
    assert_eq!(shown("A=b ---BEGIN"), "A＝b -－－BEGIN");
    unchanged(&["a-b - c-"]);
}

#[test]
fn a_colon_is_disguised_in_a_text_that_names_a_secret() {
    for word in ["api Key", "TOKEN", "secret", "password", "credential", "Authorization", "bearer"]
    {
        assert_eq!(shown(&format!("a: {word}: b")), format!("a： {word}： b"));
    }
    unchanged(&["Light: soft, 16:9"]);
}

#[test]
fn a_colon_is_disguised_after_eight_digits_and_a_plus_before_seven() {
    assert_eq!(shown("12345678:a 123456789:a"), "12345678：a 123456789：a");
    assert_eq!(shown("+1234567 +12345678"), "＋1234567 ＋12345678");
    unchanged(&["1234567:a", "a1234567:8", "+123456", "+123456a7", "1234567+"]);
}

#[test]
fn an_at_sign_is_disguised_only_beside_an_address() {
    assert_eq!(shown("db://me:word@host"), "db://me:word＠host");
    unchanged(&["me@example.org", "https://example.org/a"]);
}

#[test]
fn a_slug_cannot_make_the_servers_own_line_look_like_a_secret() {
    for (slug, line) in [("token", "\nProject token：\n"), ("sk-a", "\nProject ｓk-a:\n")] {
        let text = question(approve(&Project::named(slug, &[]), Wanted)).text;
        assert!(text.contains(line), "{text}");
    }
}
