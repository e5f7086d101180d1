//! Which of a table's first rows is its header.

use super::Folder;
use super::formats::bodies;
use crate::knowledge::Format;

#[track_caller]
fn assert_rows(table: &str, expected: &[&str]) {
    let (rows, problem) = bodies(table, Format::Table);
    let rows: Vec<String> = rows.iter().map(|row| row.trim().replace('\n', "; ")).collect();
    assert_eq!((rows, problem.as_str()), (expected.iter().map(|&row| row.into()).collect(), ""));
}

#[test]
fn dates_and_years_above_prices_are_a_header() {
    for [a, b] in [
        ["01.11.2026", "01.12.2026"],
        ["2026-11-01", "2026-12-01"],
        ["1/11/26", "1/12/26"],
        ["11.2026", "12.2026"],
        ["01.11", "15.11"],
        ["2025", "2026"],
        ["720p", "1080p"],
    ] {
        for corner in ["Сервис", "Нейронка"] {
            let table = format!("{corner};{a};{b}\nKling;900;1 200 ₽\n");
            assert_rows(&table, &[&format!("{corner}: Kling; {a}: 900; {b}: 1 200 ₽")]);
        }
    }
}

#[test]
fn a_first_row_like_those_below_is_data() {
    assert_rows("Kling;видео;есть\nVeo;видео;нет\n", &["Kling; видео; есть", "Veo; видео; нет"]);
    assert_rows("Kling;01.11.2026\nVeo;05.11.2026\n", &["Kling; 01.11.2026", "Veo; 05.11.2026"]);
    assert_rows("Kling;12.50\nVeo;15\n", &["Kling; 12.50", "Veo; 15"]);
}

#[test]
fn a_first_row_that_may_be_either_is_both() {
    assert_rows("Kling;видео\nFlux;фото\n", &["Kling; видео", "Kling: Flux; видео: фото"]);
    assert_rows("Kling;2000\nVeo;3000\n", &["Kling; 2000", "Kling: Veo; 2000: 3000"]);
    assert_rows("Kling;видео;есть\n", &["Kling; видео; есть"]);
    let folder = Folder::new(&[("tools/a.csv", "Kling;видео;есть\nFlux;фото;нет\n")]);
    assert_eq!(folder.ids("kling")[0], "tools/a.csv#1");
    assert_eq!(folder.text("tools/a.csv#1"), "Kling\nвидео\nесть\n");
}

#[test]
fn what_stands_around_a_header_is_no_entry() {
    let (header, row) = ("Сервис;Тип;Цена\n", "Kling;видео;900\n");
    for table in [
        format!("Что;;Сколько\n{header}{row}"),
        format!("Выгружено;01.11.2026\nАвтор;Вера\n{header}{row}"),
        format!("{header};;-\n{row}"),
        format!("{header}{row}{header}"),
    ] {
        assert_rows(&table, &["Сервис: Kling; Тип: видео; Цена: 900"]);
    }
    assert_rows(
        &format!("{header};;руб.\n{row}"),
        &["Сервис: Kling; Тип: видео; Цена (руб.): 900"],
    );
    assert_rows(
        ";Май;Июнь\nСервис;Цена;Цена\nKling;9;12\nVeo;7;8\n",
        &["Сервис: Kling; Май Цена: 9; Июнь Цена: 12", "Сервис: Veo; Май Цена: 7; Июнь Цена: 8"],
    );
    let folder = Folder::new(&[("tools/a.csv", &format!("```csv\n{header}{row}```\n"))]);
    assert_eq!(folder.text("tools/a.csv#1"), "Сервис: Kling\nТип: видео\nЦена: 900\n");
    assert_eq!(folder.knowledge.counts().entries[0].1, 1);
}

#[test]
fn a_table_in_windows_1251_is_named_with_the_remedy() {
    let folder = Folder::new(&[]);
    folder.write("economy/a.csv", encoding_rs::WINDOWS_1251.encode("Сервис;Цена\nСвет;1\n").0);
    let cause = folder.cause("economy/a.csv");
    assert!(cause.contains("Windows-1251") && cause.contains("\"CSV UTF-8\""), "{cause}");
}

#[test]
fn a_short_row_does_not_make_decimal_commas_the_separator() {
    for separator in [";", "\t", "|"] {
        for (above, price) in [("", "Цена, руб"), ("", "Цена,руб"), ("Тарифы, март\n", "Цена, руб")]
        {
            let table = format!("{above}Модель;{price};Звук\nЛуч;0,35;да\nИскра;1,5\n");
            let rows = [
                format!("Модель: Луч; {price}: 0,35; Звук: да"),
                format!("Модель: Искра; {price}: 1,5"),
            ];
            assert_rows(&table.replace(';', separator), &[&rows[0], &rows[1]]);
        }
    }
    assert_rows(
        "name,price,sizes\nA,900,42;44\nB,800,40;42\n",
        &["name: A; price: 900; sizes: 42;44", "name: B; price: 800; sizes: 40;42"],
    );
}

#[test]
fn a_value_after_an_empty_cell_keeps_its_column() {
    assert_rows("Работа\tСкидка\tЦена\nРолик\t\t9000\n", &["Работа: Ролик; Цена: 9000"]);
    assert_rows("Пост;10;500\nРолик;;9000\n;5;\n", &["Пост; 10; 500", "Ролик | | 9000", "| 5"]);
}
