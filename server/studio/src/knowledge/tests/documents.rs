//! Web pages, Word documents, subtitles, and notes with pictures in them.

use std::io::{Cursor, Write};

use unicode_normalization::UnicodeNormalization;

use super::Folder;
use super::formats::resaved;
use crate::limits;

/// Asserts the text of the file's one entry, however the file is saved.
#[track_caller]
pub(super) fn assert_text(name: &str, saved: &str, expected: &str) {
    for bytes in resaved(saved) {
        let (folder, id) = (Folder::new(&[]), format!("guides/{name}"));
        folder.write(&id, bytes);
        assert_eq!(folder.text(&id).nfc().collect::<String>(), expected);
    }
}

pub(super) fn docx(body: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    let deflated = options.compression_method(zip::CompressionMethod::Deflated);
    archive.start_file("word/document.xml", deflated).unwrap();
    write!(archive, "<?xml version=\"1.0\"?><w:document>{body}</w:document>").unwrap();
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_page_reads_as_its_visible_text() {
    let page = "<!doctype html><title>Свет</title><style>p{color:red}</style>\n\
        <script>if (a<b) write('<p>шум</p>')</script><nav><ul><li>шум</ul></nav><!-- шум -->\n\
        <H1>Мягкий\n свет</H1><p>Кон<b>тро</b>&shy;вой &laquo;луч&raquo;<br>и тень\
        <svg><title>шум</title></svg><div hidden><div>шум</div>шум</div><div><nav>шум</div>\
        <div style='display: none'>шум</div>\
        <table><tr><td><p>Kling<td>900<tr><td>Veo<td>15</table><img src='data:,шум'>";
    assert_text(
        "a.html",
        page,
        "Мягкий свет\n\nКонтровой «луч»\nи тень [drawing not shown]\n\nKling | 900\n\nVeo | 15\n\n[picture not shown]",
    );
    let folder = Folder::new(&[
        ("guides/a.html", page),
        ("guides/a_files/frame.html", "шум"),
        ("guides/a_files/app.js.download", "шум"),
        ("guides/my_files/b.md", "луч"),
    ]);
    let matches = folder.search("контровой шум");
    assert_eq!((matches.found.len(), &*matches.found[0].title), (1, "Свет"));
    assert_eq!((matches.skipped, folder.ids("луч").len()), (vec![], 2));
    folder.write("guides/a.html", "Новый контровой");
    assert_eq!(folder.search("контровой").found[0].text, "Новый контровой");
}

#[test]
fn only_a_declared_charset_is_used() {
    let legacy = |page: &str| encoding_rs::WINDOWS_1251.encode(page).0.into_owned();
    let folder = Folder::new(&[("guides/stale.html", "<meta charset=windows-1251>Свет")]);
    folder.write("guides/a.html", legacy("<meta charset='windows-1251'>Свет"));
    folder.write("guides/b.html", legacy("<META content='text/html; charset=CP1251'>Свет"));
    folder.write("guides/none.html", legacy("<p>Свет"));
    assert_eq!(folder.ids("свет").len(), 3);
    assert!(folder.cause("guides/none.html").contains("Save it as UTF-8"));
}

#[test]
fn a_word_document_reads_with_its_changes_accepted() {
    let run = |text: &str| format!("<w:r><w:t>{text}</w:t></w:r>");
    let cell = |text| format!("<w:tc><w:p>{}</w:p></w:tc>", run(text));
    let body = [
        format!("<w:p><w:pPr><w:pStyle w:val=\"Heading1\"/></w:pPr>{}</w:p><w:p>", run("Бриф")),
        format!("{}\n<w:ins>{}</w:ins>", run("Рас"), run("свет &amp; &#1103;")),
        format!(
            "<w:del>{0}</w:del><w:moveFrom>{0}</w:moveFrom><mc:Fallback>{0}</mc:Fallback>",
            run("шум")
        ),
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>шум</w:t></w:r><w:r><w:instrText>шум</w:instrText>"
            .into(),
        format!("<w:br/></w:r>{}</w:p>", run("туман")),
        format!("<w:tbl><w:tr>{}{}</w:tr></w:tbl>", cell("Kling"), cell("900")),
    ];
    let folder = Folder::new(&[]);
    folder.write("guides/a.docx", docx(&body.concat()));
    assert_eq!(folder.text("guides/a.docx"), "Бриф\n\nРассвет & я\nтуман\n\nKling | 900");
    assert_eq!(folder.search("рассвет").found[0].title, "Бриф");
}

#[test]
fn a_part_may_be_in_utf_16() {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file("word/document.xml", zip::write::SimpleFileOptions::default()).unwrap();
    let xml = "\u{feff}<w:p><w:t>маяк</w:t></w:p>".encode_utf16().flat_map(u16::to_le_bytes);
    archive.write_all(&Vec::from_iter(xml)).unwrap();
    let folder = Folder::new(&[]);
    folder.write("guides/a.docx", archive.finish().unwrap().into_inner());
    assert_eq!(folder.text("guides/a.docx"), "маяк");
}

#[test]
fn a_bad_document_is_named_and_hides_no_other() {
    let depth = limits::MARKUP_DEPTH as usize;
    let nested = |depth| format!("{}<w:t>маяк</w:t>{}", "<a>".repeat(depth), "</a>".repeat(depth));
    let declaring = |size: u64| {
        let mut bytes = docx("<w:t>маяк</w:t>");
        let entry = bytes.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
        bytes[entry + 24..entry + 28].copy_from_slice(&(size as u32).to_le_bytes());
        bytes
    };
    let folder = Folder::new(&[("guides/fits.html", &("<div>".repeat(depth) + "маяк"))]);
    folder.write("guides/fits.docx", docx(&nested(depth - 2)));
    let cases = [
        ("deep.html", ("<div>".repeat(depth + 1) + "маяк").into_bytes(), "more than 1024 deep"),
        ("deep.docx", docx(&nested(depth - 1)), "more than 1024 deep"),
        ("bomb.docx", declaring(limits::UNPACKED_BYTES + 1), "unpacks to over 67108864"),
        ("liar.docx", declaring(10), "not a readable DOCX"),
        ("cut.docx", docx("")[..50].to_vec(), "not a readable DOCX"),
        ("locked.docx", b"\xd0\xcf\x11\xe0".to_vec(), "password"),
        ("prose.srt", "маяк".into(), "has no subtitles"),
    ];
    cases.iter().for_each(|(name, bytes, _)| folder.write(&format!("guides/{name}"), bytes));
    for (name, _, words) in cases {
        let cause = folder.cause(&format!("guides/{name}"));
        assert!(cause.contains(words), "{name}: {cause}");
    }
    assert_eq!(folder.ids("маяк").len(), 2);
}

#[test]
fn subtitles_read_as_what_was_said() {
    let said = "Снимаем на рассвете\nсвет & тень, 2 < 3\n2026\nДа\nДа\n";
    let srt = "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>Снимаем</i>\nна рассвете\n\n\
        2\n00:00:02,000 --> 00:00:03,000\n<font color=\"red\">свет & тень,</font> 2 < 3\n\
        3\n00:00:03,000 --> 00:00:04,000\n2026\n\n\n\
        4\n00:00:04,000 --> 00:00:05,000\nДа\n\n5\n00:00:09,000 --> 00:00:10,000\nДа";
    assert_text("a.srt", srt, said);
    let vtt = "WEBVTT\nKind: captions\n\nSTYLE\n::cue { color: red }\n\n\
        00:01.000 --> 00:02.000 align:start\n \nСнимаем<00:01.500><c> на рассвете</c>\n\n\
        00:02.000 --> 00:02.010\nСнимаем на рассвете\n \n\nNOTE шум\nшум\n\n\
        intro\n00:02.010 --> 00:03.000\nСнимаем на рассвете\n<v Вера>свет &amp; тень, 2 &lt; 3\n\n\
        00:03.000 --> 00:04.000\nсвет &amp; тень, 2 &lt; 3\n2026\n\n\
        00:04.000 --> 00:05.000\nДа\n\n00:09.000 --> 00:10.000\nДа\n";
    assert_text("a.vtt", vtt, &said.replace("\nсвет", "\nВера: свет"));
}

#[test]
fn an_embedded_picture_is_neither_indexed_nor_read() {
    let (line, large) = ("QUJD+noise/A".repeat(6), "QUJD".repeat(limits::FILE_BYTES as usize / 4));
    for data in [format!("{line}AA=="), format!("{line}\r\n{line}\r\n{line}\r\nAA=="), large] {
        let note = format!("До ![кадр](data:image/png;base64,{data}) маяк");
        let folder = Folder::new(&[("guides/a.md", &note)]);
        assert_eq!(folder.text("guides/a.md"), "До ![кадр]() маяк");
        assert_eq!(folder.search("маяк").found[0].text, "До ![кадр]() маяк");
        assert!(folder.ids("noise png").is_empty());
    }
    let about = "Пишите data:image/png;base64,iVBOR… в src";
    let folder = Folder::new(&[
        ("guides/a.json", &format!(r#"{{"a": "маяк", "b": "data:image\/png;base64,{line}\/AA"}}"#)),
        ("guides/b.md", &format!("[a]: data:image/png;base64,{line}\nnext\n")),
        ("guides/c.md", about),
    ]);
    let texts = ["guides/a.json#1", "guides/b.md", "guides/c.md"].map(|id| folder.text(id));
    assert_eq!(texts, ["a: маяк\n", "[a]: \nnext\n", about]);
}
