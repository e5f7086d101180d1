//! Draws a project's tasks as a graph, for a screen that is wide enough.

use super::graph::{self, BOX_HEIGHT, BOX_WIDTH, STEP};
use super::html::{Page, tone};
use hermes_studio_core::tasks::Task;

/// How many narrow characters fit on a line of a box. The box clips what does not.
const LINE_WIDTH: usize = 21;

pub(super) fn task_graph(page: &mut Page<'_>, tasks: &[Task]) {
    let words = page.words;
    page.fold("wide more", words.get("tasks.graph"), "");
    let (drawn, total) = (draw(page, tasks), words.number(tasks.len()));
    if drawn < tasks.len() {
        page.note(fill!(words, "tasks.partly_drawn", drawn = drawn, total = total));
    }
    put!(page, "</details>");
}

/// Draws the graph, and returns the number of tasks in it.
fn draw(page: &mut Page<'_>, tasks: &[Task]) -> usize {
    let layout = graph::layout(tasks);
    let (width, height) = (layout.width + 4, layout.height + 4);
    put!(page, r#"<div class="scroll" tabindex="0"><svg class="graph" "#);
    put!(page, r#"width="{0}" height="{1}" viewBox="-2 -2 {0} {1}" "#, width, height);
    put!(page, r#"role="img" aria-label="{}">"#, page.words.get("tasks.graph"));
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
        let status = page.words.keyword("task_status", task.status);
        let (first, rest) = wrap_first_line(&task.title, LINE_WIDTH);
        put!(page, r#"<g class="{}" transform="translate({} {})">"#, tone(task.status), x, y);
        put!(page, "<title>{}: {}</title>", task.id, task.title);
        put!(page, r#"<rect width="{}" height="{}" rx="10"/>"#, BOX_WIDTH, BOX_HEIGHT);
        put!(page, r#"<svg x="11" width="{}" height="{}">"#, BOX_WIDTH - 16, BOX_HEIGHT);
        put!(page, r#"<text class="tag" y="18">{} · {}</text>"#, shorten(&task.id, 8), status);
        put!(page, r#"<text y="37">{}</text>"#, first);
        put!(page, r#"<text y="54">{}</text></svg></g>"#, shorten(rest, LINE_WIDTH));
    }
    put!(page, "</svg></div>");
    layout.boxes.len()
}

/// Splits text into a first line, which ends at a space if possible, and the rest.
fn wrap_first_line(text: &str, width: usize) -> (&str, &str) {
    let Some(end) = overflow(text, width) else {
        return (text, "");
    };
    let space = text[end..].starts_with(' ').then_some(end);
    let (first, rest) = text.split_at(space.or(text[..end].rfind(' ')).unwrap_or(end));
    (first, rest.trim_start())
}

fn shorten(text: &str, width: usize) -> String {
    match overflow(text, width).and(overflow(text, width - 1)) {
        Some(end) => format!("{}…", text[..end].trim_end()),
        None => text.into(),
    }
}

/// Where the first character that does not fit begins. CJK and emoji count twice.
fn overflow(text: &str, width: usize) -> Option<usize> {
    let mut used = 0;
    text.find(|c: char| {
        used += if c >= '\u{2e80}' { 2 } else { 1 };
        used > width
    })
}
