//! Writes ZIPs field by field, so that a test can get any one of them wrong.

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) name: Vec<u8>,
    pub(crate) local_name: Option<Vec<u8>>,
    pub(crate) data: Vec<u8>,
    pub(crate) method: u16,
    pub(crate) flags: u16,
    pub(crate) crc: u32,
    pub(crate) size: u32,
    pub(crate) mode: u32,
    pub(crate) local_extra: Vec<u8>,
    pub(crate) comment: Vec<u8>,
    /// False leaves the entry out of the directory.
    pub(crate) listed: bool,
}

impl Entry {
    pub(crate) fn new(name: impl AsRef<[u8]>, bytes: impl AsRef<[u8]>) -> Self {
        let (name, bytes) = (name.as_ref(), bytes.as_ref());
        Self {
            name: name.into(),
            local_name: None,
            data: bytes.into(),
            method: 0,
            flags: 0,
            crc: crc32fast::hash(bytes),
            size: bytes.len() as u32,
            mode: if name.ends_with(b"/") { 0o040_755 } else { 0o100_644 },
            local_extra: Vec::new(),
            comment: Vec::new(),
            listed: true,
        }
    }

    /// As a streaming archiver writes it: deflated, with its sizes after its data.
    pub(crate) fn deflate(&mut self) {
        self.data = miniz_oxide::deflate::compress_to_vec(&self.data, 6);
        (self.method, self.flags) = (8, 8);
        self.local_extra = b"UT\x05\0\x01time".into();
    }
}

pub(crate) fn write(entries: &[Entry], comment: &[u8]) -> Vec<u8> {
    let (mut zip, mut directory, mut count) = (Vec::new(), Vec::new(), 0);
    let short = |number: usize| (number as u16).to_le_bytes();
    let long = |number: usize| (number as u32).to_le_bytes();
    for entry in entries {
        let (offset, name) = (zip.len(), entry.local_name.as_ref().unwrap_or(&entry.name));
        let start = [20, entry.flags, entry.method, 0, 0x21].map(u16::to_le_bytes).concat();
        let figures =
            [entry.crc, entry.data.len() as u32, entry.size].map(u32::to_le_bytes).concat();
        let (before, after) = match entry.flags & 8 {
            0 => (figures.clone(), Vec::new()),
            _ => (vec![0; 12], [b"PK\x07\x08", &figures[..]].concat()),
        };
        let lengths = [name.len(), entry.local_extra.len()].map(short).concat();
        zip.extend(
            [
                &b"PK\x03\x04"[..],
                &start,
                &before,
                &lengths,
                name,
                &entry.local_extra,
                &entry.data,
                &after,
            ]
            .concat(),
        );
        if entry.listed {
            let lengths = [entry.name.len(), 0, entry.comment.len(), 0, 0].map(short).concat();
            let place = [(entry.mode << 16) as usize, offset].map(long).concat();
            directory.extend(
                [
                    &b"PK\x01\x02\x14\x03"[..],
                    &start,
                    &figures,
                    &lengths,
                    &place,
                    &entry.name,
                    &entry.comment,
                ]
                .concat(),
            );
            count += 1;
        }
    }
    let counts = [0, 0, count, count].map(short).concat();
    let place = [directory.len(), zip.len()].map(long).concat();
    [&zip[..], &directory, b"PK\x05\x06", &counts, &place, &short(comment.len()), comment].concat()
}
