//! Each term's positions, in about two bytes apiece.
//!
//! A list is the gaps between its ascending positions, seven bits to a byte.

use smallvec::SmallVec;

use super::vocabulary::TermId;

#[derive(Default)]
pub(super) struct Postings(Vec<List>);

#[derive(Default)]
struct List {
    /// Most terms are so rare that their gaps fit without an allocation.
    gaps: SmallVec<[u8; 16]>,
    last_position: u32,
}

impl Postings {
    /// Terms must first appear in the order of their ids, and positions must not descend.
    pub(super) fn push(&mut self, term: TermId, position: u32) {
        if term as usize == self.0.len() {
            self.0.push(List::default());
        }
        let list = &mut self.0[term as usize];
        let mut gap = position - std::mem::replace(&mut list.last_position, position);
        while gap >= 0x80 {
            list.gaps.push(gap as u8 | 0x80);
            gap >>= 7;
        }
        list.gaps.push(gap as u8);
    }

    /// The size of the term's list, which tells how common the term is.
    pub(super) fn bytes(&self, term: TermId) -> usize {
        self.0[term as usize].gaps.len()
    }

    /// The term's positions, ascending.
    pub(super) fn positions(&self, term: TermId) -> impl Iterator<Item = u32> {
        let (mut position, mut shift) = (0, 0);
        self.0[term as usize].gaps.iter().filter_map(move |&byte| {
            position += u32::from(byte & 0x7f) << shift;
            shift = if byte < 0x80 { 0 } else { shift + 7 };
            (byte < 0x80).then_some(position)
        })
    }
}
