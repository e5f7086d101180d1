//! The question before anything is erased.

use super::draft::Draft;
use crate::gates::Erasure;
use crate::prelude::*;

const ASK: [&str; 2] =
    ["ERASE this for good, with every version?", "СТЕРЕТЬ это навсегда, со всеми версиями?"];
/// The most files that are named. The rest are counted.
const FILES: usize = 10;

/// `words` are those of the verdict or the note.
pub(crate) fn about_erasing(
    of: &impl Facts,
    it: &Erasure,
    words: Option<&str>,
) -> Result<Question> {
    finish(Draft::new(of, ASK)?, it, words, of.slug().as_str())
}

/// The same for a note or a file of the library, which belong to no project.
pub(crate) fn about_erasing_shared(
    language: Language,
    it: &Erasure,
    words: Option<&str>,
) -> Result<Question> {
    let place = if words.is_some() { "_memory" } else { "_library" };
    finish(Draft::about_studio(language, ASK), it, words, place)
}

fn finish(mut draft: Draft, it: &Erasure, words: Option<&str>, place: &str) -> Result<Question> {
    draft.gap();
    draft.line(["Erase:", "Стереть:"]);
    draft.remind(&it.name);
    if let Some(words) = words {
        draft.remind(words);
    }
    if words.is_some() && it.section.is_some() {
        draft.line(["Its words go. Its decision stands.", "Текст исчезнет, решение останется."]);
    }
    let count = it.files.len();
    if count > 0 {
        draft.line([
            &format!("Files that are removed, with copies and packages: {count}"),
            &format!("Файлов, которые будут удалены, с копиями и пакетами: {count}"),
        ]);
    }
    it.files.iter().take(FILES).for_each(|(path, _)| draft.remind(&display_name(path)));
    it.files.iter().for_each(|(path, _)| draft.bind("path", hash::of(display_name(path))));
    it.hashes.iter().for_each(|bytes| draft.bind("content", *bytes));
    draft.gap();
    draft.line([
        "Neither the agent nor a restore can bring it back. Sealed copies stay on the disk until you run: hermes-studio erase --yes",
        "Вернуть это не сможет ни агент, ни restore. Запечатанные копии останутся на диске, пока вы не выполните: hermes-studio erase --yes",
    ]);
    let otherwise = format!("they can run: hermes-studio erase {place} NAME --yes");
    draft.finish(&format!("Too long to show, but {otherwise}"), otherwise)
}
