//! Keeps the parts of a long document that match a focus, each under its headings.

use std::ops::Range;

use super::cut::{Keep, cut};
use crate::reply::page::text_cost;
use crate::search::rank;
use crate::text::lines::lines;
use crate::text::outline::outline;

/// Stands between two parts that were not neighbours.
const GAP: &str = "\n[…]\n\n";
/// The most that a piece may cost. A piece is taken or left as one.
const PIECE: usize = 700;
/// A part named for the focus counts for more than a passing mention.
const HEADING_WEIGHT: f32 = 2.0;
/// A description often goes on in the next paragraph, with "she" for the name.
const SEQUEL_WEIGHT: f32 = 0.4;
/// A piece that scores less than this share of the best matched only common words.
const NOISE: f32 = 0.1;

/// The best matches and some of the kept end, in the document's order. `None` if nothing matches or fits.
pub(super) fn excerpt(text: &str, room: usize, keep: Keep, focus: &str) -> Option<String> {
    let pieces = pieces(text, (room / 3).clamp(40, PIECE));
    let matches = best_first(text, &pieces, room, focus);
    let mut chosen = Selection::new(text, &pieces);
    let mut from_end: Vec<usize> = (0..pieces.len()).collect();
    // An opening sets the rules for every scene, and a log's last entries overrule the rest.
    let for_matches = match keep {
        Keep::Start => room - room / 5,
        Keep::End => {
            from_end.reverse();
            room / 2
        }
    };
    if !chosen.add(*matches.first()?, room) {
        return None;
    }
    for &piece in &matches {
        chosen.add(piece, for_matches);
    }
    for piece in from_end {
        if !chosen.add(piece, room) {
            break;
        }
    }
    Some(chosen.join())
}

/// A heading, a paragraph, or a slice of a long one. Pieces join to the whole text.
struct Piece {
    bytes: Range<usize>,
    /// The nearest heading whose part holds this piece. It always comes earlier.
    parent: Option<usize>,
    /// For a heading, where its part ends.
    part_end: Option<usize>,
}

fn pieces(text: &str, most: usize) -> Vec<Piece> {
    let mut headings = outline(text).into_iter().peekable();
    let mut pieces: Vec<Piece> = Vec::new();
    let mut open: Vec<(usize, usize)> = Vec::new();
    let (mut ended, mut in_heading) = (true, false);
    for (start, line) in lines(text) {
        let (end, content) = (start + line.len(), line.trim());
        let heading = headings.next_if(|heading| heading.bytes.start == start);
        let mut part_end = heading.map(|heading| heading.bytes.end);
        let mut joins = part_end.is_none() && (content.is_empty() || !ended);
        in_heading |= part_end.is_some();
        let closes_heading = in_heading && content.starts_with(['#', '=', '-']);
        in_heading &= !closes_heading;
        ended = content.is_empty() || closes_heading;
        open.retain(|&(_, part_end)| part_end > start);

        let mut at = start;
        while at < end {
            let slice = at..at + cut(&text[at..end], most, Keep::Start).len();
            at = slice.end;
            match pieces.last_mut() {
                Some(last) if joins && text_cost(&text[last.bytes.start..at]) <= most => {
                    last.bytes.end = at;
                }
                _ => {
                    let parent = open.last().map(|&(index, _)| index);
                    open.extend(part_end.map(|part_end| (pieces.len(), part_end)));
                    pieces.push(Piece { bytes: slice, parent, part_end: part_end.take() });
                }
            }
            joins = false;
        }
    }
    pieces
}

fn headings_over(pieces: &[Piece], index: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(pieces[index].parent, |&heading| pieces[heading].parent)
}

/// The pieces that match, by their own words, their headings or the piece before.
fn best_first(text: &str, pieces: &[Piece], room: usize, focus: &str) -> Vec<usize> {
    let texts: Vec<&str> = pieces.iter().map(|piece| &text[piece.bytes.clone()]).collect();
    let own = rank(focus, &texts);
    let score = |index: usize| {
        // A heading over the whole document singles nothing out, and a part's
        // opening says most: so two parts in focus both get their openings in.
        let inherited = headings_over(pieces, index).map(|heading| {
            let Piece { bytes, part_end, .. } = &pieces[heading];
            let breadth = (part_end.unwrap_or(bytes.end) - bytes.start) as f32 / text.len() as f32;
            let depth = (pieces[index].bytes.start - bytes.end) as f32 / room.max(1) as f32;
            HEADING_WEIGHT * own[heading] * (1.0 - breadth) / (1.0 + depth)
        });
        let sequel = index
            .checked_sub(1)
            .filter(|&before| pieces[index].part_end.is_none() && pieces[before].part_end.is_none())
            .map(|before| SEQUEL_WEIGHT * own[before]);
        own[index] + inherited.chain(sequel).fold(0.0, f32::max)
    };
    let scores: Vec<f32> = (0..pieces.len()).map(score).collect();
    let least = NOISE * scores.iter().copied().fold(0.0, f32::max);
    let mut matches: Vec<usize> =
        (0..pieces.len()).filter(|&index| scores[index] > least).collect();
    matches.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    matches
}

/// The pieces taken so far. With each come all the headings over it.
struct Selection<'a> {
    text: &'a str,
    pieces: &'a [Piece],
    taken: Vec<bool>,
    /// The cost of the pieces, and of one gap for each run of them.
    cost: usize,
}

impl<'a> Selection<'a> {
    fn new(text: &'a str, pieces: &'a [Piece]) -> Self {
        Self { text, pieces, taken: vec![false; pieces.len()], cost: 0 }
    }

    /// Takes a piece if the selection then fits `room`, and says whether it is now in.
    fn add(&mut self, index: usize, room: usize) -> bool {
        let family = std::iter::once(index).chain(headings_over(self.pieces, index));
        let missing: Vec<usize> = family.filter(|&index| !self.taken[index]).collect();
        let mut cost = self.cost;
        for &index in &missing {
            let beside = [index.checked_sub(1), Some(index + 1)].into_iter().flatten();
            let joined = beside.filter(|&at| self.taken.get(at) == Some(&true)).count();
            cost += text_cost(self.piece(index)) + text_cost(GAP);
            cost -= joined * text_cost(GAP);
            self.taken[index] = true;
        }
        if cost > room && !missing.is_empty() {
            missing.into_iter().for_each(|index| self.taken[index] = false);
            return false;
        }
        self.cost = cost;
        true
    }

    fn join(&self) -> String {
        let mut joined = String::new();
        for index in (0..self.pieces.len()).filter(|&index| self.taken[index]) {
            if !joined.is_empty() && !self.taken[index - 1] {
                joined.push_str(GAP);
            }
            joined.push_str(self.piece(index));
        }
        joined
    }

    fn piece(&self, index: usize) -> &'a str {
        &self.text[self.pieces[index].bytes.clone()]
    }
}
