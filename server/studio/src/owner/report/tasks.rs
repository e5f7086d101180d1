//! The tasks: their graph, drawn, and the whole list.

use hermes_studio_policy::Keyword;
use hermes_studio_policy::tasks::{Status, Task};

use super::graph::{self, BOX_HEIGHT, BOX_WIDTH, STEP};
use super::html::Page;
use super::words::TASKS;

/// How many narrow characters fit on a line of a box. The box clips what does not.
const LINE: usize = 21;

pub(super) fn tasks(page: &mut Page<'_>, tasks: &[Task]) {
    if tasks.is_empty() {
        return;
    }
    let words = page.words;
    page.panel("", words.say("Tasks", "Задачи"));
    let drawn = draw(page, tasks);
    if drawn < tasks.len() {
        let (what, of) =
            words.say(("Drawn, open ones first:", "of"), ("На схеме, начиная с открытых:", "из"));
        page.note(format_args!("{what} {drawn} {of} {}.", words.number(tasks.len())));
    }
    put!(page, "<details><summary>{} ", words.count(tasks.len(), TASKS));
    for &status in Status::ALL {
        let count = tasks.iter().filter(|task| task.status == status).count();
        let (tone, name) = words.task(status);
        if count > 0 {
            page.chip((tone, format_args!("{name}: {}", words.number(count))));
        }
    }
    put!(page, r#"</summary><ul class="rows">"#);
    for task in tasks {
        put!(page, "<li><span><code>{}</code> {}", task.id, task.title);
        if !task.depends_on.is_empty() {
            put!(
                page,
                "<small>{} {}</small>",
                words.say("after", "после"),
                task.depends_on.join(", ")
            );
        }
        if !task.note.is_empty() {
            put!(page, "<small>{}</small>", task.note);
        }
        put!(page, "</span>");
        page.chip(words.task(task.status));
        put!(page, "</li>");
    }
    put!(page, "</ul></details></section>");
}

/// Gives the number of boxes.
fn draw(page: &mut Page<'_>, tasks: &[Task]) -> usize {
    let (words, layout) = (page.words, graph::layout(tasks));
    put!(
        page,
        r#"<div class="scroll" tabindex="0"><svg class="graph" width="{0}" height="{1}" viewBox="-2 -2 {0} {1}" role="img" aria-label="{2}">"#,
        layout.width + 4,
        layout.height + 4,
        words.say(
            "The task graph. The list below says the same.",
            "Граф задач. То же самое есть в списке ниже."
        ),
    );
    for (start, heights) in &layout.arrows {
        put!(page, r#"<path d="M{} {}"#, start, heights[0]);
        let gap = STEP - BOX_WIDTH;
        for (step, pair) in heights.windows(2).enumerate() {
            let (x, rise) = (start + step as i32 * STEP, pair[1] - pair[0]);
            put!(page, "H{0}c{1} 0 {2} {3} {4} {3}h6", x, gap / 2, gap / 2 - 6, rise, gap - 8);
        }
        put!(page, r#"m-5 -4l5 4l-5 4"/>"#);
    }
    for &(task, x, y) in &layout.boxes {
        let task = &tasks[task];
        let ((tone, status), (first, rest)) = (words.task(task.status), split(&task.title, LINE));
        put!(
            page,
            r#"<g class="{0}" transform="translate({1} {2})"><title>{3}: {4}</title><rect width="{5}" height="{6}" rx="10"/><svg x="11" width="{7}" height="{6}"><text class="tag" y="18">{8} · {9}</text><text y="37">{10}</text><text y="54">{11}</text></svg></g>"#,
            tone,
            x,
            y,
            task.id,
            task.title,
            BOX_WIDTH,
            BOX_HEIGHT,
            BOX_WIDTH - 16,
            shorten(&task.id, 8),
            status,
            first,
            shorten(rest, LINE),
        );
    }
    put!(page, "</svg></div>");
    layout.boxes.len()
}

/// A first line that ends at a space if it can, and the rest.
fn split(text: &str, room: usize) -> (&str, &str) {
    let Some(end) = overflow(text, room) else {
        return (text, "");
    };
    let space = text[end..].starts_with(' ').then_some(end);
    let (first, rest) = text.split_at(space.or(text[..end].rfind(' ')).unwrap_or(end));
    (first, rest.trim_start())
}

fn shorten(text: &str, room: usize) -> String {
    match overflow(text, room).and(overflow(text, room - 1)) {
        Some(end) => format!("{}…", text[..end].trim_end()),
        None => text.into(),
    }
}

/// Where the first character that does not fit begins. CJK and emoji count twice.
fn overflow(text: &str, room: usize) -> Option<usize> {
    let mut used = 0;
    text.find(|c: char| {
        used += if c >= '\u{2e80}' { 2 } else { 1 };
        used > room
    })
}
