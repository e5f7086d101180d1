//! The question about files that would leave with all that they hide.

use super::draft::Draft;
use crate::egress::hidden::Found;
use crate::prelude::*;

pub(crate) fn about_as_is(project: &impl Facts, files: &[(&String, &Found)]) -> Result<Question> {
    let ask = [
        "Give the client these files untouched, with what is hidden in them?",
        "Отдать заказчику эти файлы как есть, со всем, что в них скрыто?",
    ];
    let (mut draft, inventory) = (Draft::new(project, ask)?, project.inventory()?);
    for (path, found) in files {
        let holds = &found.removed | &found.stuck;
        let [en, ru] =
            [0, 1].map(|at| Vec::from_iter(holds.iter().map(|it| it.words()[at])).join("; "));
        draft.gap();
        draft.line([&format!("This file holds {en}:"), &format!("В этом файле есть {ru}:")]);
        draft.quote(path);
        inventory.get(path).into_iter().for_each(|file| draft.bind(path, file.digest));
    }
    let otherwise = "package without `as_is`, and they can send the originals themselves";
    draft.finish("Name fewer files in `as_is`.", otherwise.into())
}
