//! The tokenizer, the stemmers, ranking and snippets, on any query and text.

#![no_main]

#[path = "../../server/studio/src/search/mod.rs"]
mod search;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (query, text) = input.split_once('\n').unwrap_or((input, input));
    let scores = search::rank(query, &[text, query, "", text]);
    assert!(scores.iter().all(|score| score.is_finite() && *score >= 0.0));
    assert_eq!((scores[0], scores[2]), (scores[3], 0.0));
    search::fold(text);
    let snippet = search::snippet(text, query.len());
    assert!(text.is_char_boundary(snippet.start) && !snippet.text.contains('\n'));
});
