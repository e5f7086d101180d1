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

    pub(super) fn bytes(&self, term: TermId) -> usize {
        self.0[term as usize].gaps.len()
    }

    /// The term's first position that is `wanted`. The rest of the list is not read.
    pub(super) fn find(&self, term: TermId, wanted: impl Fn(u32) -> bool) -> Option<u32> {
        let mut position = 0;
        let gaps = self.0[term as usize].gaps.split_inclusive(|&byte| byte < 0x80);
        let mut positions = gaps.map(|gap| {
            position += gap.iter().rfold(0, |sum, byte| sum << 7 | u32::from(byte & 0x7f));
            position
        });
        positions.find(|&position| wanted(position))
    }

    /// The term's positions, ascending.
    pub(super) fn positions(&self, term: TermId) -> Vec<u32> {
        let (mut positions, mut position, mut shift) = (Vec::with_capacity(self.bytes(term)), 0, 0);
        for &byte in &self.0[term as usize].gaps {
            position += u32::from(byte & 0x7f) << shift;
            shift += 7;
            if byte < 0x80 {
                positions.push(position);
                shift = 0;
            }
        }
        positions
    }
}
