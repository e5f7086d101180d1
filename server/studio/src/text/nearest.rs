//! Finds the passage that an edit most likely meant.

use std::collections::HashMap;
use std::ops::Range;

/// Texts are compared in runs of this many bytes: three Russian letters.
const RUN: usize = 6;
/// The bytes that are quoted on each side of a passage, and the most that are quoted of it.
const MARGIN: usize = 60;
const LONGEST: usize = 800;

/// The part of `text` that has most in common with `wanted`, with some of its line around it.
/// Of a long passage, it is the part where the two first differ.
pub(super) fn nearest(text: &str, wanted: &str) -> Option<Range<usize>> {
    let run = RUN.min(wanted.len().div_ceil(2)).max(1);
    let offsets: foldhash::HashMap<_, _> =
        wanted.as_bytes().windows(run).enumerate().rev().map(|(at, bytes)| (bytes, at)).collect();
    // Each run that both have is a vote for where the passage starts.
    let mut votes = HashMap::<usize, usize>::new();
    for (at, bytes) in text.as_bytes().windows(run).enumerate() {
        if let Some(offset) = offsets.get(bytes) {
            *votes.entry(at.saturating_sub(*offset)).or_default() += 1;
        }
    }
    let (start, _) =
        votes.into_iter().max_by_key(|&(start, count)| (count, std::cmp::Reverse(start)))?;
    let same =
        text.as_bytes()[start..].iter().zip(wanted.as_bytes()).take_while(|(a, b)| a == b).count();
    let end = start + wanted.len();
    let start = if wanted.len() > LONGEST { start + same } else { start };
    let end = end.min(start + LONGEST).min(text.len());

    let bytes = text.as_bytes();
    let (low, high) = (start.saturating_sub(MARGIN), (end + MARGIN).min(text.len()));
    let from = memchr::memrchr(b'\n', &bytes[low..start]).map_or(low, |at| low + at + 1);
    let to = memchr::memchr(b'\n', &bytes[end..high]).map_or(high, |at| end + at);
    let boundary = |at: usize| (0..=at).rev().find(|at| text.is_char_boundary(*at)).unwrap_or(0);
    Some(boundary(from)..boundary(to))
}
