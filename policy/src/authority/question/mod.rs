//! The questions that the server asks the owner, written from the very items that it will record.
//!
//! In each part of a question, the server's words come before the agent's.

mod as_is;
mod draft;
mod erase;
mod memory;
mod quote;
mod secrets;

pub(crate) use self::as_is::about_as_is;
use self::draft::Draft;
pub(crate) use self::erase::{about_erasing, about_erasing_shared};
pub(crate) use self::memory::{about_forgetting, about_notes};
use self::quote::one_line;
use crate::authority::objections::{Objection, State, Subject};
use crate::egress::qa::{check_name, outcome_name};
use crate::prelude::*;

/// The most objections that a question about a `keep` quotes. The rest are counted.
const LIFTED: usize = 3;
/// The characters that the reasons of all objections share in a question about an approval.
const REASONS_CHARS: usize = 600;
/// The most files that a question about a QA names. The rest are counted.
const QA_FILES: usize = 10;

/// How the owner can confirm their words in a client that shows no question.
const RELAY_AND_CONFIRM: &str = "record their words with `provenance: \"user\"` and no `confirm`, and \
    they can then run: hermes-studio confirm ID";

fn retract_command(id: &str) -> String {
    format!("they can run: hermes-studio retract {id} --reason TEXT")
}

/// A verdict that is about to be recorded, with the earlier ones that it would end.
pub(crate) struct Proposed<'a> {
    pub(crate) verdict: &'a Verdict,
    pub(crate) retracted: Option<&'a Verdict>,
    pub(crate) lifted: Vec<&'a Verdict>,
}

pub(crate) fn about_verdicts(
    project: &impl Facts,
    proposed: &[Proposed<'_>],
    reviewer: &Reviewer,
) -> Result<Question> {
    let ask = ["Record this as your own decision?", "Записать это как ваше собственное решение?"];
    let mut draft = Draft::new(project, ask)?;
    for Proposed { verdict, retracted, lifted } in proposed {
        draft.gap();
        if let Some(client) = verdict.client.as_ref().filter(|_| verdict.item.standing) {
            draft.line([
                "A STANDING RULE, until you retract it.",
                "ПОСТОЯННОЕ ПРАВИЛО, пока вы его не отмените.",
            ]);
            draft.only_for(client);
        } else if verdict.item.standing {
            draft.line([
                "A STANDING RULE for all your projects, until you retract it.",
                "ПОСТОЯННОЕ ПРАВИЛО для всех ваших проектов, пока вы его не отмените.",
            ]);
        }
        decision(&mut draft, verdict);
        if let Some((target, bytes)) = verdict.item.target.as_ref().zip(verdict.target_sha256) {
            draft.bind(target, bytes);
        }
        for earlier in lifted.iter().take(LIFTED) {
            let id = one_line(&earlier.id);
            let (en, ru) = match earlier.rank() {
                Rank::Client => ("the client's objection", "возражение заказчика"),
                _ => ("your objection", "ваше возражение"),
            };
            draft.line([&format!("This lifts {en} {id}:"), &format!("Это снимает {ru} {id}:")]);
            draft.remind(&earlier.item.reason);
        }
        if lifted.len() > LIFTED {
            let more = lifted.len() - LIFTED;
            draft.line([
                &format!("Other objections that it lifts: {more}"),
                &format!("Других возражений, которые это снимает: {more}"),
            ]);
        }
        if let Some(earlier) = retracted {
            retraction(&mut draft, earlier);
        }
        draft.reason(Some(&verdict.item.reason));
    }
    draft.source(reviewer);
    let retracted = proposed.iter().find_map(|one| one.retracted);
    let otherwise =
        retracted.map_or(RELAY_AND_CONFIRM.into(), |earlier| retract_command(&earlier.id));
    draft.finish("Send fewer items in one call, or shorten the reasons.", otherwise)
}

/// `lifted` is the reason of the owner's failed QA that this one would replace.
pub(crate) fn about_qa(
    project: &impl Facts,
    record: &QaRecord,
    lifted: Option<&str>,
) -> Result<Question> {
    let ask = match qa::passed(&record.checks) {
        true => [
            "Record that you checked this work, and it PASSED?",
            "Записать, что вы проверили эту работу и она ПРОШЛА проверку?",
        ],
        false => [
            "Record that you checked this work, and it FAILED?",
            "Записать, что вы проверили эту работу и она НЕ ПРОШЛА проверку?",
        ],
    };
    let mut draft = Draft::new(project, ask)?;
    if let Some(reason) = lifted {
        draft.line([
            "This replaces your own failed check:",
            "Это заменит вашу отрицательную оценку:",
        ]);
        draft.remind(reason);
    }
    files(&mut draft, project, QA_FILES)?;
    draft.gap();
    for (check, answer) in &record.checks {
        let [en, ru] = [Language::En, Language::Ru].map(|language| {
            format!("{}: {}", check_name(language, *check), outcome_name(language, answer.status))
        });
        draft.line([&en, &ru]);
        draft.quote(&answer.evidence);
    }
    if !record.limitations.is_empty() {
        draft.line(["Not checked:", "Не проверено:"]);
    }
    record.limitations.iter().for_each(|limitation| draft.quote(limitation));
    draft.source(&record.reviewer);
    let otherwise = format!(
        "record their review with `provenance: \"user\"` and no `confirm`. No command confirms a \
         QA, but to approve the files they can run: hermes-studio approve {}",
        project.slug()
    );
    draft.finish("Shorten the evidence and the limitations.", otherwise)
}

/// `added_to` has the ids of the failed QAs whose files are all still there, with more beside them.
pub(crate) fn about_approval(
    project: &impl Facts,
    objections: &[Objection],
    added_to: &BTreeSet<String>,
) -> Result<Question> {
    let ask = ["Approve these files for delivery?", "Утвердить эти файлы для сдачи?"];
    let mut draft = Draft::new(project, ask)?;
    files(&mut draft, project, usize::MAX)?;
    draft.line([
        "The package also holds the record of the QA (qa.md, project.json).",
        "В пакет также войдёт запись о проверке качества (qa.md, project.json).",
    ]);
    let unchanged = [
        "objected to these, and they are UNCHANGED. Approving does not lift that:",
        "против этого, и оно НЕ ИЗМЕНИЛОСЬ. Утверждение этого не отменяет:",
    ];
    let changed = [
        "objected to these, and they have changed or gone since. Approving closes that:",
        "против этого, и оно изменено или убрано. Утверждение снимает возражения:",
    ];
    let added = [
        "objected to these. They are UNCHANGED, and files were only ADDED. Approving closes that:",
        "против этого. Оно НЕ ИЗМЕНИЛОСЬ, только ДОБАВЛЕНЫ файлы. Утверждение снимает возражения:",
    ];
    let group = |it: &Objection| (it.state, added_to.contains(&it.id), it.rank == Rank::Client);
    let (room, mut sorted) = (REASONS_CHARS / objections.len().max(1), Vec::from_iter(objections));
    sorted.sort_by_key(|it| group(it));
    for alike in sorted.chunk_by(|a, b| group(a) == group(b)) {
        let (state, is_added_to, is_clients) = group(alike[0]);
        let [en, ru] = match state {
            State::Unchanged => unchanged,
            State::Changed if is_added_to => added,
            State::Changed => changed,
        };
        let who = if is_clients {
            ["The client", "Заказчик возражал"]
        } else {
            ["You", "Вы возражали"]
        };
        draft.gap();
        draft.line([&format!("{} {en}", who[0]), &format!("{} {ru}", who[1])]);
        for Objection { id, subject, reason, .. } in alike {
            let more = if reason.chars().count() > room { "…" } else { "" };
            draft.quote(&match subject {
                Subject::File { path, .. } => format!("{id}, {path}: {reason:.room$}{more}"),
                Subject::Qa => format!("{id}: {reason:.room$}{more}"),
            });
        }
    }
    let command = format!("hermes-studio approve {}", project.slug());
    let if_too_long = format!("There is too much to show. The owner can run: {command}");
    draft.finish(&if_too_long, format!("they can run: {command}"))
}

pub(crate) fn about_cost(
    project: &impl Facts,
    cost: &Cost,
    reason: Option<&str>,
) -> Result<Question> {
    let mut draft = Draft::new(project, ["Strike out this cost?", "Вычеркнуть этот расход?"])?;
    let line = format!("{}: {} {}", one_line(&cost.id), cost.amount, cost.currency);
    draft.gap();
    draft.line([&line, &line]);
    draft.remind(&cost.description);
    draft.reason(reason);
    let otherwise =
        format!("they can run: hermes-studio budget void {} {}", project.slug(), cost.id);
    draft.finish("Shorten the reason.", otherwise)
}

fn decision(draft: &mut Draft, verdict: &Verdict) {
    let Some(target) = &verdict.item.target else { return };
    draft.line(match verdict.item.decision {
        Some(Decision::Keep) => ["Keep:", "Оставить:"],
        Some(Decision::Reject) => ["Reject:", "Отклонить:"],
        Some(Decision::Revise) => ["Revise:", "Доработать:"],
        None => ["About:", "О чём:"],
    });
    draft.quote(target);
}

fn retraction(draft: &mut Draft, earlier: &Verdict) {
    let id = one_line(&earlier.id);
    let (en, ru) = match earlier.item.standing {
        _ if earlier.rank() == Rank::Client => ("client's word", "слово заказчика"),
        true => ("standing rule", "постоянное правило"),
        false => ("verdict", "решение"),
    };
    draft.line([
        &format!("RETRACT the {en} {id}, which said:"),
        &format!("ОТМЕНИТЬ {ru} {id}, в котором было сказано:"),
    ]);
    let Verdict { item, .. } = earlier;
    let said = item.decision.zip(item.target.as_ref());
    let said = said.map_or(String::new(), |(decision, target)| format!("{decision} {target}: "));
    draft.remind(&(said + &item.reason));
}

/// Names up to `most` of the files that would leave, and binds everything that a QA judges.
fn files(draft: &mut Draft, project: &impl Facts, most: usize) -> Result<()> {
    let inventory = project.inventory()?;
    let leaving: Vec<&FileInfo> = inventory.leaving().collect();
    let count = leaving.len();
    draft.gap();
    draft.line([
        &format!("Files that the client would get: {count}"),
        &format!("Файлов, которые получит заказчик: {count}"),
    ]);
    leaving.iter().take(most).for_each(|file| draft.quote(&file.path));
    if count > most {
        draft.line(["and others", "и другие"]);
    }
    inventory.judged().iter().for_each(|(path, bytes)| draft.bind(path, *bytes));
    Ok(())
}
