//! `qa.md`: a QA for people, in the studio's language.

use hermes_studio_policy::authority::Authority;
use hermes_studio_policy::egress::notice::VideoNotice;
use hermes_studio_policy::egress::qa::{check_name, outcome_name};
use hermes_studio_policy::egress::summary::QaSummary;

/// Puts into words what the policy lets out of a QA.
pub fn qa_text(qa: &QaSummary) -> String {
    let say = |en: &'static str, ru: &'static str| qa.language.say(en, ru);
    let result = match qa.passed {
        true => say("passed", "пройдена"),
        false => say("failed", "не пройдена"),
    };
    let reviewer = match qa.authority {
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
    let video = match (qa.video_generated, qa.video_notice) {
        (false, Some(VideoNotice::DeliveredSeparately)) => {
            say("The video is delivered separately.", "Видео передаётся отдельно.")
        }
        (true, Some(VideoNotice::DeliveredSeparately)) if !qa.discreet => say(
            "The deliverables include a video file, and a video is delivered separately.",
            "Среди материалов есть видеофайл, и ещё одно видео передаётся отдельно.",
        ),
        (true, _) => {
            say("The deliverables include a video file.", "Среди материалов есть видеофайл.")
        }
        (false, None) if qa.discreet => {
            say("The deliverables include no video file.", "Среди материалов нет видеофайла.")
        }
        (false, _) => say("No video was generated.", "Видео не создавалось."),
    };
    let mut text = format!(
        "# {}: {}\n\n- {}: {result}\n- {}: {}\n- {} (`{}`): {reviewer} {}\n- {video}\n",
        say("QA", "Проверка качества"),
        qa.title,
        say("Result", "Итог"),
        say("Date", "Дата"),
        qa.recorded,
        say("Reviewer", "Кто проверял"),
        qa.provenance,
        say(
            "The author's identity was not verified.",
            "Сервер не может установить, кто написал оценку."
        ),
    );
    if qa.states_authority {
        text += &format!("- {}: `{}`\n", say("Authority", "Чьё слово"), qa.authority);
    }
    if let Some((authority, recorded)) = &qa.approval {
        let approved =
            say("The owner approved exactly these files", "Владелец утвердил именно эти файлы");
        text += &format!("- {approved} (`{authority}`): {recorded}\n");
    }
    for (check, outcome, evidence) in &qa.checks {
        let name = check_name(qa.language, *check);
        let outcome = outcome_name(qa.language, *outcome);
        text += &format!("\n## {name} (`{check}`)\n\n**{outcome}**: {evidence}\n");
    }
    text += &format!("\n## {}\n\n", say("Limitations", "Ограничения"));
    if qa.limitations.is_empty() {
        text += say("None were stated.\n", "Не указаны.\n");
    }
    for limitation in &qa.limitations {
        text += &format!("- {limitation}\n");
    }
    text
}
