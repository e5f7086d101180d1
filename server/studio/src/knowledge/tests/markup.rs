//! Tables, marks, numbers and notes read as a person sees them.

use super::Folder;
use super::documents::{assert_text, docx};
use crate::knowledge::{FileText, Format};

fn word_text(bytes: impl AsRef<[u8]>) -> String {
    let folder = Folder::new(&[]);
    folder.write("guides/a.docx", bytes);
    folder.text("guides/a.docx").replace("\n\n", "\n")
}

#[test]
fn a_document_from_pandoc() {
    let expected = "Бриф\n\
        Цена ~~1990~~990 за м^2^ и H~2~O.[^1] См. сайт (https://example.com/a?b=1&c=2).\n\
        3. Общий план\n4. Крупный план\n  a. Лицо\n  b. Руки\nЗатем:\ni. Свет\nii. Звук\n\
        Тёмный кадр в конце [comment, Анна: Светлее]. Стало\n\
        Работа | Скидка | Цена\nРолик | | 9000\n[^1]: Без НДС (https://example.com/vat).";
    assert_eq!(word_text(include_bytes!("files/pandoc.docx")), expected);
}

#[test]
fn a_document_from_libreoffice() {
    let expected = "~~700~~500^1^ рублей[^i] [comment, Анна: Дорого / Очень]\n\
        1. Утро\n  1.1) Море\n2. Вечер\n  2.1) Порт\nРядом\nСрочно\n1. Снова\n☑ Звук ☐ Титры\n\
        Модель | | Цена\nЛуч | быстрый | 10 / 20\nЛуч | точный | 40\n\
        [^i]: За ролик\n[header: Студия Маяк]\n[footer: Цены до мая]";
    assert_eq!(word_text(include_bytes!("files/libreoffice.docx")), expected);
}

#[test]
fn fields_symbols_and_odd_rows_of_word() {
    let field = |kind| format!("<r><fldChar fldCharType='{kind}'/></r>");
    let cell = |text| format!("<tc><p><r><t>{text}</t></r></p></tc>");
    let body = format!(
        "<p>{}<r><instrText>HYPERLINK \"https://a.example\" \\l \"b\"</instrText></r>{}\
         <r><t>тут</t></r>{}</p>\
         <p><pPr><rPr><del/></rPr></pPr><r><sym font='Wingdings' char='F0FE'/><t>Рас</t></r></p>\
         <p><r><t>свет</t><docPr descr='Маяк'/><pic/><chart/><object><imagedata/></object></r></p>\
         <tbl><tr><trPr><gridBefore val='2'/></trPr>{}</tr><tr><trPr><del/></trPr>{}</tr></tbl>",
        field("begin"),
        field("separate"),
        field("end"),
        cell("9"),
        cell("шум"),
    );
    let expected = "тут (https://a.example#b)\n☑Рассвет [picture not shown: Маяк] \
                    [chart not shown] [embedded object not shown]\n| | 9";
    assert_eq!(word_text(docx(&body)), expected);
}

#[test]
fn the_cells_of_a_page_keep_their_columns() {
    for (rows, expected) in [
        ("<tr><td rowspan=2>Луч<td>a<td>1<tr><td>точный<td>40", "Луч | a | 1\n\nЛуч | точный | 40"),
        ("<tr><td>a<td>b<td rowspan=0>c<tr><td>d<tbody><tr><td>e", "a | b | c\n\nd | | c\n\ne"),
        ("<tr><td colspan=2 rowspan=2>a<td>b<tr><td>c", "a | | b\n\na | | c"),
        ("<tr><td><td>a|b<td hidden>x<td><p>1<p>2<td>", "| a\\|b | 1 / 2 |"),
        ("<tr><td>a<td><table><tr><td>b<td>c<tr><td>d</table><td>e", "a | b \\| c / d | e"),
        ("<tr><td><p>a<table><tr><td>b<td>c</table>", "a\n\nb | c"),
    ] {
        assert_text("a.html", &format!("<table>{rows}</table>"), expected);
    }
}

#[test]
fn a_page_keeps_its_marks_numbers_links_and_ticks() {
    let sheet = "<style>/* a */ .price .old{text-decoration:line-through} .tab{display:none}\
                 .tab.on{display:block} @media print{p{display:none}}</style>";
    for (page, expected) in [
        ("<s>1990</s>990 м<sup>2</sup> H<sub>2</sub>O", "~~1990~~990 м^2^ H~2~O"),
        ("<del>a <b>b</b><br>c<sup>1</sup> </del>d", "~~a b~~\n~~c^1^~~ d"),
        ("<p class=price><i class=old>1</i>2<p class=old>3", "~~1~~2\n\n3"),
        ("<p class=tab>a<p class='tab on'>b<b style='VISIBILITY: hidden'>c</b>", "b"),
        ("<ol start=3><li><p>a<ol type=I><li value=4>b</ol><li>c</ol>", "3. a\n\n  IV. b\n4. c"),
        ("<ol reversed><li>a<ul><li>b</ul><li>c</ol>", "2. a\n  - b\n1. c"),
        ("<a href=http://a.ru>тут</a>, <a href=http://b.ru/>b.ru</a>", "тут (http://a.ru), b.ru"),
        ("<input type=checkbox checked>a<input type=radio>b", "☑ a ☐ b"),
        ("<select><option>a<option selected>b</select><img alt=''>", "b"),
    ] {
        assert_text("a.html", &format!("{page}{sheet}"), expected);
    }
}

#[test]
fn a_struck_price_and_the_new_one_are_found_apart() {
    let folder = Folder::new(&[("guides/a.html", "<s>1990</s>990")]);
    assert_eq!(["990", "1990", "1990990"].map(|query| folder.ids(query).len()), [1, 1, 0]);
}

#[test]
fn subtitles_name_their_speakers() {
    let vtt = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v.loud Анна Ли>Да</v><v Ян><s>9</s>8\n";
    assert_text("a.vtt", vtt, "Анна Ли: Да Ян: ~~9~~8\n");
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let compound = |stream: &str| {
        let name = stream.encode_utf16().flat_map(u16::to_le_bytes);
        b"\xd0\xcf\x11\xe0".iter().copied().chain(name).collect::<Vec<u8>>()
    };
    let tall = format!("<table><td rowspan=0>{}{}", "a".repeat(1 << 20), "<tr>".repeat(40));
    let wide = format!("<table>{}", "<td colspan=999999>".repeat(2000));
    for (name, bytes, words) in [
        ("guides/a.html", tall.into_bytes(), "repeats over"),
        ("guides/a.html", wide.into_bytes(), "repeats over"),
        ("guides/a.html", "<q>".repeat(5000).into_bytes(), "nested more than"),
        ("guides/a.docx", compound("EncryptedPackage"), "has a password. "),
        ("guides/a.docx", compound("WordDocument"), "is an old .doc, whatever"),
    ] {
        let folder = Folder::new(&[]);
        folder.write(name, bytes);
        assert!(folder.cause(name).contains(words), "{}", folder.cause(name));
    }
}

#[test]
fn a_page_of_pictures_says_that_it_has_no_text() {
    let pictures = "<p><img src=a.png alt=Маяк><p><img src=b.png alt=Море>";
    let cause = FileText::shown(pictures.as_bytes(), Format::Html).unwrap_err().to_string();
    assert!(cause.starts_with("has no text, only [picture not shown: Маяк]"), "{cause}");
    let text = FileText::shown(format!("{pictures}<p>900").as_bytes(), Format::Html).unwrap();
    assert!(text.ends_with("900"), "{text}");
}
