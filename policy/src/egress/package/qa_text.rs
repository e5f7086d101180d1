//! `qa.md`: the QA record for people, in the studio's language. It goes into the package, so it
//! never holds a `source_ref`.

use crate::authority::Authority;
use crate::egress::notice::VideoNotice;
use crate::egress::qa::{self, Check, Outcome};
use crate::model::records::{Approval, Language, QaRecord};

pub(crate) fn qa_text(title: &str, record: &QaRecord, approval: Option<&Approval>) -> String {
    let say = |en: &'static str, ru: &'static str| record.language.say(en, ru);
    let result = match qa::passed(&record.checks) {
        true => say("passed", "пройдена"),
        false => say("failed", "не пройдена"),
    };
    let reviewer = match record.authority() {
        Authority::Confirmed => say(
            "The user's review, which they confirmed when the server asked.",
            "Оценка пользователя, которую он подтвердил в ответ на вопрос сервера.",
        ),
        Authority::Relayed => say(
            "The user's review, as the agent reported it.",
            "Оценка пользователя, записанная со слов агента.",
        ),
        Authority::Agent => say(
            "The agent reviewed its own work. A self-review is not independent.",
            "Агент проверял свою работу сам. Самопроверка не является независимой.",
        ),
    };
    let video = match (record.video_generated, record.video_notice) {
        (false, Some(VideoNotice::DeliveredSeparately)) => {
            say("The video is delivered separately.", "Видео передаётся отдельно.")
        }
        (true, Some(VideoNotice::DeliveredSeparately)) => say(
            "The deliverables include a video file, and a video is delivered separately.",
            "Среди материалов есть видеофайл, и ещё одно видео передаётся отдельно.",
        ),
        (true, _) => {
            say("The deliverables include a video file.", "Среди материалов есть видеофайл.")
        }
        (false, _) => say("No video was generated.", "Видео не создавалось."),
    };
    let mut text = format!(
        "# {}: {}\n\n- {}: {result}\n- {}: {}\n- {} (`{}`): {reviewer} {}\n- {video}\n",
        say("QA", "Проверка качества"),
        escape_markdown(title),
        say("Result", "Итог"),
        say("Date", "Дата"),
        escape_markdown(&record.recorded),
        say("Reviewer", "Кто проверял"),
        record.reviewer.provenance,
        say(
            "The author's identity was not verified.",
            "Сервер не может установить, кто написал оценку."
        ),
    );
    // A QA that the first release recorded must give the same package as it did.
    if record.authority.is_some() {
        text += &format!("- {}: `{}`\n", say("Authority", "Чьё слово"), record.authority());
    }
    if let Some(Approval { recorded, authority, .. }) = approval {
        let approved =
            say("The owner approved exactly these files", "Владелец утвердил именно эти файлы");
        text += &format!("- {approved} (`{authority}`): {}\n", escape_markdown(recorded));
    }
    for (check, answer) in &record.checks {
        let name = check_name(record.language, *check);
        let outcome = outcome_name(record.language, answer.status);
        text += &format!(
            "\n## {name} (`{check}`)\n\n**{outcome}**: {}\n",
            escape_markdown(&answer.evidence)
        );
    }
    text += &format!("\n## {}\n\n", say("Limitations", "Ограничения"));
    if record.limitations.is_empty() {
        text += say("None were stated.\n", "Не указаны.\n");
    }
    for limitation in &record.limitations {
        text += &format!("- {}\n", escape_markdown(limitation));
    }
    text
}

pub fn check_name(language: Language, check: Check) -> &'static str {
    match check {
        Check::BriefAlignment => language.say("Alignment with the brief", "Соответствие брифу"),
        Check::FactsAndSources => language.say("Facts and sources", "Факты и источники"),
        Check::RightsAndPrivacy => language.say("Rights and privacy", "Права и личные данные"),
        Check::Craft => language.say("Craft", "Мастерство"),
        Check::Delivery => language.say("Delivery", "Комплектность"),
    }
}

pub fn outcome_name(language: Language, outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Pass => language.say("pass", "пройдено"),
        Outcome::Fail => language.say("fail", "не пройдено"),
        Outcome::NotApplicable => language.say("not applicable", "не применимо"),
    }
}

/// Makes text one line that Markdown shows as it is: it can add no heading, link, image or HTML.
fn escape_markdown(text: &str) -> String {
    let mut line = String::new();
    let words =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    for c in words.collect::<Vec<_>>().join(" ").chars() {
        if "\\<[*`&".contains(c) || (line.is_empty() && "#>-+~=_|".contains(c)) {
            line.push('\\');
        }
        line.push(c);
    }
    line
}
