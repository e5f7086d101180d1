//! The text of a saved web page, as a reader sees it.

use super::html::{self, Event, Tag};
use super::writer::{Gap, Writer};
use super::{Extracted, Unreadable};

pub(super) fn read(html: &str) -> Result<Extracted, Unreadable> {
    let mut page = Page::default();
    html::scan(html.as_bytes(), &mut |event, depth| page.visit(event, depth))?;
    let title = if page.title.trim().is_empty() { page.heading } else { page.title };
    Ok(Extracted::whole(title, page.body.text))
}

#[derive(Default)]
struct Page {
    body: Writer,
    title: String,
    /// The first `h1`, which stands in for a missing title.
    heading: String,
    in_title: bool,
    in_heading: bool,
    in_pre: bool,
    left_out: Option<LeftOut>,
}

/// The open element whose content is not text.
struct LeftOut {
    name: String,
    /// How many elements of that name are open, itself included.
    open: usize,
    /// If it is never closed, it ends with the container at this depth.
    depth: usize,
}

impl Page {
    fn visit(&mut self, event: Event, depth: usize) {
        if let Some(element) = &mut self.left_out {
            match event {
                Event::Open(tag) if tag.name == element.name && !tag.is_self_closing => {
                    element.open += 1;
                }
                Event::Close(name) if name == element.name => element.open -= 1,
                _ => {}
            }
            if element.open == 0 || depth < element.depth {
                self.left_out = None;
            }
            return;
        }
        match event {
            Event::Open(tag) if is_left_out(tag) => {
                self.body.gap(Gap::Space);
                self.left_out = Some(LeftOut { name: tag.name.clone(), open: 1, depth });
            }
            Event::Open(tag) => self.tag(&tag.name, true),
            Event::Close(name) => self.tag(name, false),
            Event::Text(text) if self.in_title => self.title.push_str(text),
            Event::Text(text) if self.in_pre => self.body.verbatim(text),
            Event::Text(text) => {
                self.heading.push_str(if self.in_heading { text } else { "" });
                self.body.words(text);
            }
        }
    }

    fn tag(&mut self, name: &str, opens: bool) {
        match name {
            "title" => self.in_title = opens,
            "h1" => self.in_heading = opens && self.heading.trim().is_empty(),
            "pre" => self.in_pre = opens,
            "br" if self.in_heading => self.heading.push(' '),
            _ => {}
        }
        match name {
            "br" => self.body.line_break(),
            "tr" | "table" => self.body.row(),
            "td" | "th" if opens => self.body.cell(),
            "li" | "dt" | "dd" | "div" | "summary" | "caption" | "figcaption" | "legend" => {
                self.body.gap(Gap::Line);
            }
            "p" | "pre" | "hr" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "address" | "center"
            | "form" | "fieldset" => self.body.gap(Gap::Paragraph),
            "img" | "input" | "label" | "button" | "textarea" => self.body.gap(Gap::Space),
            _ if html::is_container(name) => self.body.gap(Gap::Paragraph),
            _ => {}
        }
    }
}

/// Code, drawings, menus, what a browser shows only in place of something else, and what is hidden.
fn is_left_out(tag: &Tag) -> bool {
    let name = tag.name.as_str();
    let hides = |style: &str| style.replace(' ', "").contains("display:none");
    let is_hidden = (tag.get("hidden").is_some_and(|value| value != "until-found")
        || tag.get("style").is_some_and(hides))
        && (html::is_container(name) || matches!(name, "span" | "p"));
    !tag.is_self_closing
        && (is_hidden
            || matches!(name, "script" | "style" | "template" | "svg" | "nav" | "select" | "xml")
            || matches!(name, "noscript" | "noembed" | "iframe" | "canvas" | "video" | "audio"))
}
