//! Each term's positions, in about two bytes apiece.
//!
//! A list is the gaps between its ascending positions, seven bits to a byte. All lists grow
//! inside one buffer, as chains of blocks: a block is followed by the address of the next.

use super::vocabulary::TermId;

const FIRST_BLOCK: u32 = 4;
const LARGEST_BLOCK: u32 = 128;
const LINK_BYTES: usize = size_of::<u32>();

#[derive(Default)]
pub(super) struct Postings {
    lists: Vec<List>,
    blocks: Vec<u8>,
}

struct List {
    head: u32,
    /// Where the next byte goes, or the link if the last block is full.
    tail: u32,
    bytes: u32,
    last_position: u32,
}

impl Postings {
    /// Terms must first appear in the order of their ids, and positions must not descend.
    pub(super) fn push(&mut self, term: TermId, position: u32) {
        if term as usize == self.lists.len() {
            let head = allocate(&mut self.blocks, FIRST_BLOCK);
            self.lists.push(List { head, tail: head, bytes: 0, last_position: 0 });
        }
        let list = &mut self.lists[term as usize];
        let mut gap = position - list.last_position;
        list.last_position = position;
        while gap >= 0x80 {
            list.push(&mut self.blocks, gap as u8 | 0x80);
            gap >>= 7;
        }
        list.push(&mut self.blocks, gap as u8);
    }

    pub(super) fn bytes(&self, term: TermId) -> usize {
        self.lists[term as usize].bytes as usize
    }

    /// The term's positions, ascending.
    pub(super) fn positions(&self, term: TermId) -> Vec<u32> {
        let list = &self.lists[term as usize];
        let mut positions = Vec::with_capacity(list.bytes as usize);
        let (mut block, mut read) = (list.head as usize, 0);
        let (mut position, mut shift) = (0, 0);
        while read < list.bytes {
            let size = block_size(read);
            for &byte in &self.blocks[block..][..size.min(list.bytes - read) as usize] {
                position += u32::from(byte & 0x7f) << shift;
                shift += 7;
                if byte < 0x80 {
                    positions.push(position);
                    shift = 0;
                }
            }
            read += size;
            let link = self.blocks[block + size as usize..].first_chunk();
            block = link.map_or(0, |&link| u32::from_ne_bytes(link) as usize);
        }
        positions
    }
}

impl List {
    fn push(&mut self, blocks: &mut Vec<u8>, byte: u8) {
        let full = self.bytes >= FIRST_BLOCK
            && (self.bytes.is_power_of_two() || self.bytes.is_multiple_of(LARGEST_BLOCK));
        if full {
            let next = allocate(blocks, block_size(self.bytes));
            blocks[self.tail as usize..][..LINK_BYTES].copy_from_slice(&next.to_ne_bytes());
            self.tail = next;
        }
        blocks[self.tail as usize] = byte;
        self.tail += 1;
        self.bytes += 1;
    }
}

/// The size of the block that follows `bytes` bytes of a list. It doubles the list, up to a limit.
fn block_size(bytes: u32) -> u32 {
    bytes.clamp(FIRST_BLOCK, LARGEST_BLOCK)
}

fn allocate(blocks: &mut Vec<u8>, size: u32) -> u32 {
    let start = blocks.len();
    blocks.resize(start + size as usize + LINK_BYTES, 0);
    start as u32
}
