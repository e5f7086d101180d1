//! What a file's name says about how it is read.

use crate::limits;

/// Nobody expects pictures, sound or video to be searched, so they are not reported.
const MEDIA: [&str; 3] = [
    "png apng jpg jpeg jpe jfif jp2 jxl webp gif avif heic heif svg svgz bmp tif tiff ico icns tga \
     exr hdr psd psb xcf ai eps raw dng cr2 cr3 nef arw raf orf rw2 tgs",
    "mp3 mp2 wav m4a m4b m4r ogg oga opus flac aac ac3 aif aiff aifc alac ape amr caf wma weba mka \
     mid midi",
    "mp4 m4v mov qt webm mkv avi wmv flv mpg mpeg m2v ts mts m2ts 3gp 3g2 ogv vob mxf braw r3d",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// The whole file is one entry.
    Note,
    /// A project's document. It is a note from which nothing is taken out, so offsets hold.
    Document,
    /// Records, or an export from Telegram.
    Json,
    JsonLines,
    Table,
    /// A web page, or an export from Telegram.
    Html,
    Docx,
    Pdf,
    Xlsx,
    Subtitles,
}

impl Format {
    /// The format of a file by its name, or what to do with a file of a format that is not read.
    pub(crate) fn of_name(name: &str) -> Result<Self, String> {
        let remedy = match extension(name).as_str() {
            "md" | "mdx" | "markdown" | "txt" => return Ok(Self::Note),
            "json" => return Ok(Self::Json),
            "jsonl" | "ndjson" => return Ok(Self::JsonLines),
            "csv" | "tsv" => return Ok(Self::Table),
            "html" | "htm" | "xhtml" => return Ok(Self::Html),
            "docx" => return Ok(Self::Docx),
            "srt" | "vtt" => return Ok(Self::Subtitles),
            "pdf" => return Ok(Self::Pdf),
            "xlsx" | "xlsm" => return Ok(Self::Xlsx),
            "doc" => "It is in Word's old format: save it as .docx",
            "xls" => "It is in Excel's old format: save it as .xlsx",
            "odt" | "rtf" | "pages" => "Save it as .docx",
            "ods" | "numbers" | "xlsb" => "Save it as .xlsx",
            "ppt" | "pptx" | "odp" | "key" => "Export it as PDF",
            "mht" | "mhtml" | "webarchive" => "Save the page again as .html",
            "ass" | "ssa" | "sbv" => "Save the subtitles as .srt",
            "zip" | "rar" | "7z" | "tar" | "gz" => "Unpack it, and use the files inside",
            _ => "Save its text in one of those formats",
        };
        Err(format!(
            "is not a .md, .txt, .json, .jsonl, .csv, .tsv, .html, .docx, .pdf, .xlsx, .srt or .vtt file. {remedy}"
        ))
    }

    /// The size of the largest file that is opened. Some formats hold far more than their text.
    pub(crate) fn byte_limit(self) -> u64 {
        match self {
            Self::Note | Self::Json | Self::Html | Self::Docx => limits::KNOWLEDGE_FILE_BYTES,
            Self::Pdf | Self::Xlsx => limits::KNOWLEDGE_FILE_BYTES,
            _ => limits::FILE_BYTES,
        }
    }
}

pub(crate) fn is_media(name: &str) -> bool {
    let extension = extension(name);
    MEDIA.iter().flat_map(|list| list.split(' ')).any(|known| known == extension)
}

fn extension(name: &str) -> String {
    name.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase()
}
