//! What a packed picture or video keeps: its pixels and sound, whatever changes their look, the
//! copyright, and the mark of AI origin. What is not named here is dropped.

/// EXIF fields. The first line is the copyright and the orientation, the second the size in print,
/// the third colour, and the last what the format requires.
#[rustfmt::skip]
pub const EXIF: &[u16] = &[
    0x8298, 0x0112,
    0x011a, 0x011b, 0x0128,
    0x012d, 0x013e, 0x013f, 0x0211, 0x0213, 0x0214, 0xa001, 0xa500,
    0x9000, 0x9101, 0xa000, 0xa002, 0xa003,
];
/// The fields of EXIF's interoperability folder, which tell Adobe RGB from sRGB.
pub const EXIF_INTEROP: &[u16] = &[1, 2];

/// XMP properties by their names, and whole namespaces (panoramas, HDR) by their prefixes.
pub const XMP: Names = Names(
    "rights,Marked,UsageTerms,WebStatement,Credit,DigitalSourceType,DigitalSourceFileType,AIGC,\
     Orientation,GPano:,HDRGainMap:,apdi:",
);

/// IPTC fields: the character set, the two versions, the credit and the copyright.
pub const IPTC: &[[u8; 2]] = &[[1, 90], [1, 0], [2, 0], [2, 110], [2, 116]];

/// JPEG's application segments, by marker and first bytes: colour, and Content Credentials.
pub const JPEG: &[(u8, &[u8])] = &[(0xe2, b"ICC_PROFILE\0"), (0xee, b"Adobe"), (0xeb, b"JP")];

/// PNG's chunks. `caBX` has the Content Credentials.
pub const PNG: Names = Names(
    "IHDR,PLTE,IDAT,IEND,tRNS,gAMA,cHRM,sRGB,iCCP,sBIT,bKGD,hIST,pHYs,cICP,mDCV,cLLI,sTER,acTL,\
     fcTL,fdAT,caBX",
);
/// The keywords of PNG's texts.
pub const PNG_TEXTS: Names =
    Names("Copyright,copyright,AIGC,Raw profile type icc,Raw profile type icm");

/// WebP's chunks.
pub const WEBP: Names = Names("VP8X,VP8 ,VP8L,ALPH,ANIM,ANMF,ICCP,C2PA");

/// The boxes of MP4, MOV, HEIC and AVIF that are kept whole.
pub const BOXES: Names = Names(
    "ftyp,styp,mdat,mvhd,iods,mvex,tkhd,tref,trgr,tapt,load,edts,mdhd,hdlr,elng,vmhd,smhd,gmhd,nmhd,\
     sthd,dinf,stbl,mfhd,tfhd,tfdt,trun,sdtp,sbgp,sgpd,subs,sidx,ssix,mfra,chpl,kind,cprt,©cpy,\
     pitm,iloc,iinf,iref,idat,iprp,grpl",
);
/// The `uuid` box of Content Credentials.
pub const CREDENTIALS_BOX: u128 = 0xd8fec3d6_1b0e_483c_9297_5828877ec481;
/// The `uuid` box that makes a video spherical.
pub const SPHERICAL_BOX: u128 = 0xffcc8263_f855_4a93_8814_587a02521fdd;
/// Tracks: picture, sound, subtitles and time code.
pub const TRACKS: Names = Names("vide,pict,auxv,soun,sbtl,subt,text,clcp,tmcd");
/// A video's tags.
pub const TAGS: Names = Names(
    "cprt,©cpy,copyright,com.apple.quicktime.copyright,AIGC,\
     com.apple.quicktime.full-frame-rate-playback-intent",
);
/// The items of HEIC and AVIF, unless they are thumbnails.
pub const ITEMS: Names = Names("hvc1,av01,avc1,vvc1,jpeg,j2k1,unci,grid,iden,iovl,tmap");

/// Names with commas between them.
#[derive(Clone, Copy)]
pub struct Names(pub &'static str);

impl Names {
    /// Whether `name`, which is in Latin-1, is one of them.
    pub fn has(self, name: &[u8]) -> bool {
        self.0.split(',').any(|known| known.chars().eq(name.iter().copied().map(char::from)))
    }
}
