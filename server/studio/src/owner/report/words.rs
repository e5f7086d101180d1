//! The page's vocabulary, numbers and dates, in the studio's language.

use std::fmt::Display;

use hermes_studio_policy::records::Language;
use hermes_studio_policy::stage::Stage;
use hermes_studio_policy::{Keyword, Section, qa, tasks};

#[derive(Clone, Copy)]
pub(super) struct Words(pub(super) Language);

/// English singular and plural, then the Russian forms that go with 1, 2 and 5.
pub(super) type Noun = [&'static str; 5];

pub(super) const PROJECTS: Noun = ["project", "projects", "проект", "проекта", "проектов"];
pub(super) const TASKS: Noun = ["task", "tasks", "задача", "задачи", "задач"];
pub(super) const FILES: Noun = ["file", "files", "файл", "файла", "файлов"];

impl Words {
    pub(super) fn say<T>(self, en: T, ru: T) -> T {
        self.0.say(en, ru)
    }

    /// The form of `noun` that goes with `count`.
    pub(super) fn form(self, count: usize, noun: Noun) -> &'static str {
        let ru = match (count % 100, count % 10) {
            (11..=14, _) => 4,
            (_, 1) => 2,
            (_, 2..=4) => 3,
            _ => 4,
        };
        noun[self.say(usize::from(count != 1), ru)]
    }

    pub(super) fn count(self, count: usize, noun: Noun) -> String {
        format!("{}\u{a0}{}", self.number(count), self.form(count, noun))
    }

    /// Groups the digits of a decimal. Nothing is rounded.
    pub(super) fn number(self, number: impl Display) -> String {
        let number = number.to_string();
        let (whole, fraction) = number.split_once('.').unwrap_or((&number, ""));
        let mut text = String::new();
        for (at, c) in whole.char_indices() {
            if (whole.len() - at) % 3 == 0 && text.ends_with(|c: char| c.is_ascii_digit()) {
                text.push(self.say(',', '\u{a0}'));
            }
            text.push(c);
        }
        if !fraction.is_empty() {
            text.push(self.say('.', ','));
        }
        text + fraction
    }

    pub(super) fn money(self, amount: impl Display, currency: impl Display) -> String {
        let mut amount = amount.to_string();
        if amount.split_once('.').is_some_and(|(_, cents)| cents.len() == 1) {
            amount.push('0');
        }
        format!("{}\u{a0}{currency}", self.number(amount))
    }

    pub(super) fn size(self, bytes: u64) -> String {
        let (number, unit) = match bytes {
            0..1024 => (bytes.to_string(), self.say("B", "Б")),
            1024..1_048_576 => ((bytes >> 10).to_string(), self.say("KiB", "КиБ")),
            _ => (format!("{:.1}", bytes as f64 / 1_048_576.0), self.say("MiB", "МиБ")),
        };
        format!("{}\u{a0}{unit}", self.number(number))
    }

    /// The day of a stored time, in UTC. What is not a time shows as it was written.
    pub(super) fn date(self, stored: &str) -> String {
        let Ok(time) = stored.parse::<jiff::Timestamp>() else {
            return stored.into();
        };
        let day = jiff::tz::Offset::UTC.to_datetime(time);
        let months = self.say(
            "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec",
            "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
        );
        let month = months.split(' ').nth(day.month() as usize - 1).unwrap_or_default();
        format!("{}\u{a0}{month}\u{a0}{}", day.day(), day.year())
    }

    pub(super) fn stage(self, stage: Stage) -> &'static str {
        match stage {
            Stage::Brief => self.say("Brief", "Бриф"),
            Stage::Research => self.say("Research", "Исследование"),
            Stage::Concept => self.say("Concept", "Концепция"),
            Stage::Production => self.say("Production", "Производство"),
            Stage::Review => self.say("Review", "Проверка"),
            Stage::Ready => self.say("Ready", "Готово"),
            Stage::Archived => self.say("Archived", "Архив"),
            other => other.name(),
        }
    }

    pub(super) fn task(self, status: tasks::Status) -> (&'static str, &'static str) {
        use tasks::Status;
        match status {
            Status::Todo => ("plain", self.say("to do", "в очереди")),
            Status::Doing => ("info", self.say("in progress", "в работе")),
            Status::Blocked => ("bad", self.say("blocked", "заблокирована")),
            Status::Done => ("good", self.say("done", "сделана")),
            Status::Cancelled => ("void", self.say("cancelled", "отменена")),
            other => ("plain", other.name()),
        }
    }

    pub(super) fn qa(self, status: qa::Status) -> (&'static str, &'static str) {
        match status {
            qa::Status::Current => ("good", self.say("QA passed", "QA пройден")),
            qa::Status::Stale => ("warn", self.say("QA is stale", "QA устарел")),
            qa::Status::Failed => ("bad", self.say("QA failed", "QA не пройден")),
            _ => ("plain", self.say("No QA", "Без QA")),
        }
    }

    pub(super) fn section(self, section: Section) -> &'static str {
        match section {
            Section::Brief => self.say("Brief", "Бриф"),
            Section::Meaning => self.say("Meaning", "Смысл"),
            Section::Decisions => self.say("Decisions", "Решения"),
            Section::Journal => self.say("Journal", "Журнал"),
            Section::Constraints => self.say("Constraints", "Ограничения"),
            Section::Shotlist => self.say("Shot list", "Список кадров"),
            Section::Prompts => self.say("Prompts", "Промпты"),
            Section::Feedback => self.say("Feedback", "Отзывы"),
            Section::Research => self.say("Research", "Исследование"),
            Section::Sources => self.say("Sources", "Источники"),
            Section::Canon => self.say("Canon", "Канон"),
            Section::WorldRecords => self.say("World records", "Записи о мире"),
            Section::WorldContinuity => self.say("Continuity", "Непрерывность мира"),
            Section::Post => self.say("Post", "Пост"),
            Section::Script => self.say("Script", "Сценарий"),
            Section::VideoPrompts => self.say("Video prompts", "Видеопромпты"),
            Section::PortfolioCase => self.say("Portfolio case", "Кейс для портфолио"),
            Section::DeliveryReadme => self.say("Package README", "README пакета"),
            Section::Metrics => self.say("Metrics", "Метрики"),
            Section::Radar => self.say("Radar", "Радар"),
            other => other.name(),
        }
    }

    /// A verdict's target: a document by its title, a file by its name.
    pub(super) fn target(self, target: &str) -> &str {
        Section::parse(target).map_or(file_name(target), |section| self.section(section))
    }
}

/// A path without its `deliverables/` or `withheld/`.
pub(super) fn file_name(path: &str) -> &str {
    path.split_once('/').map_or(path, |(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    const EN: Words = Words(Language::En);
    const RU: Words = Words(Language::Ru);

    #[test]
    fn plurals_follow_each_language() {
        for (counts, form) in [
            ([1, 21, 101, 1001], "задача"),
            ([2, 4, 23, 104], "задачи"),
            ([0, 5, 20, 100], "задач"),
            ([11, 12, 14, 111], "задач"),
        ] {
            assert_eq!(counts.map(|count| RU.form(count, TASKS)), [form; 4]);
        }
        assert_eq!([0, 1, 21].map(|count| EN.form(count, TASKS)), ["tasks", "task", "tasks"]);
    }

    #[test]
    fn money_is_grouped_and_never_rounded() {
        assert_eq!(EN.money("-123456.5", "USD"), "-123,456.50\u{a0}USD");
        assert_eq!(RU.money("1000.000001", "RUB"), "1\u{a0}000,000001\u{a0}RUB");
    }

    #[test]
    fn a_date_that_does_not_parse_stays_as_written() {
        assert_eq!(RU.date("2026-03-01T09:30:00Z"), "1\u{a0}марта\u{a0}2026");
        assert_eq!(EN.date("вчера"), "вчера");
    }
}
