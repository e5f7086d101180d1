//! The text of a saved web page, as a reader sees it.

use std::collections::HashMap;

use super::css::{self, Sheet, Style};
use super::grid::Span;
use super::html::{self, Event, Tag};
use super::numerals::numeral;
use super::writer::{Gap, Marks, Position, Writer};
use super::{Extracted, Unreadable, check_depth};
use crate::limits::MARKUP_DEPTH;

pub(super) fn read(html: &str) -> Result<Extracted, Unreadable> {
    let mut page = Page::ahead_of(html)?;
    html::scan(html.as_bytes(), &mut |event, _| page.visit(event))?;
    if page.is_too_deep {
        check_depth(page.open.len())?;
    }
    page.close_from(0);
    let title = if page.title.trim().is_empty() { page.heading } else { page.title };
    Ok(Extracted::whole(title, page.out.take_text()?))
}

#[derive(Default)]
struct Page {
    out: Writer,
    sheet: Sheet,
    /// How many items each reversed list has. The next list is last.
    reversed_lengths: Vec<i64>,
    title: String,
    /// The first `h1`, which stands in for a missing title.
    heading: String,
    has_heading: bool,
    open: Vec<Element>,
    /// The places in `open` of the elements that have each key.
    places: HashMap<String, Vec<usize>>,
    is_too_deep: bool,
}

#[derive(Default)]
struct Element {
    /// Its name, and then its id and classes.
    keys: Vec<String>,
    look: Look,
    /// A link's start in the text, and its address.
    link: Option<(usize, String)>,
    /// A list's next number, and the step to the one after.
    count: (i64, i64),
}

/// What an element passes on to its content.
#[derive(Clone, Copy, Default, PartialEq)]
struct Look {
    is_hidden: bool,
    is_invisible: bool,
    marks: Marks,
    numerals: Option<&'static str>,
}

impl Page {
    /// Finds what is needed before its place in the page: styles, and the length of reversed lists.
    fn ahead_of(html: &str) -> Result<Self, Unreadable> {
        let (mut css, mut in_style) = (String::new(), false);
        let (mut lengths, mut lists) = (Vec::new(), Vec::new());
        html::scan(html.as_bytes(), &mut |event, depth| match event {
            Event::Open(tag) => match (tag.name.as_str(), lists.last()) {
                ("style", _) => in_style = true,
                ("ol", _) if tag.get("reversed").is_some() => {
                    lists.push((depth, lengths.len()));
                    lengths.push(0);
                }
                ("li", Some(&(its, list))) if its == depth => lengths[list] += 1,
                _ => {}
            },
            Event::Close(_) => {
                in_style = false;
                lists.pop_if(|(its, _)| depth < *its);
            }
            Event::Text(text) => css.push_str(if in_style { text } else { "" }),
        })?;
        lengths.reverse();
        Ok(Self { sheet: Sheet::read(&css), reversed_lengths: lengths, ..Self::default() })
    }

    fn visit(&mut self, event: Event) {
        let look = self.look();
        self.out.marks = look.marks;
        match event {
            _ if self.is_too_deep => {}
            Event::Open(tag) => self.start(tag),
            Event::Close("body" | "html") => {}
            Event::Close("br") if !look.is_hidden => self.out.line_break(),
            Event::Close("p") if self.last(&["p"]).is_none() => self.out.gap(Gap::Paragraph),
            Event::Close("table") => self.close(&["table"], &[]),
            Event::Close(name) => self.close(&[name], &["table"]),
            Event::Text(_) if look.is_hidden || look.is_invisible => {}
            Event::Text(text) if self.last(&["title"]).is_some() => self.title.push_str(text),
            Event::Text(text) if self.last(&["pre"]).is_some() => self.out.verbatim(text),
            Event::Text(text) => {
                self.add_to_heading(text);
                self.out.words(text);
            }
        }
    }

    fn add_to_heading(&mut self, text: &str) {
        if !self.has_heading && self.last(&["h1"]).is_some() {
            self.heading.push_str(text);
        }
    }

    fn look(&self) -> Look {
        self.open.last().map(|element| element.look).unwrap_or_default()
    }

    /// The place of the innermost open element with one of these keys.
    fn last(&self, keys: &[&str]) -> Option<usize> {
        keys.iter().filter_map(|key| self.places.get(*key)?.last().copied()).max()
    }

    /// Closes the innermost of `names`, unless one of `walls` was opened inside it.
    fn close(&mut self, names: &[&str], walls: &[&str]) {
        if let Some(place) = self.last(names).filter(|place| Some(*place) > self.last(walls)) {
            self.close_from(place);
        }
    }

    fn close_from(&mut self, place: usize) {
        while self.open.len() > place
            && let Some(element) = self.open.pop()
        {
            for key in &element.keys {
                if self.places.get_mut(key).is_some_and(|it| it.pop().is_some() && it.is_empty()) {
                    self.places.remove(key);
                }
            }
            self.end(&element);
        }
    }

    /// Closes the elements whose end tag may be left out before this start tag.
    fn close_before(&mut self, name: &str) {
        if gap(name) >= Gap::Line {
            self.close(&["p"], &["table", "button"]);
        }
        match name {
            "li" => self.close(&["li"], &["ul", "ol", "table"]),
            "dt" | "dd" => self.close(&["dt", "dd"], &["dl", "table"]),
            "a" | "option" => self.close(&[name], &["table"]),
            "td" | "th" | "tr" | "thead" | "tbody" | "tfoot" => {
                self.close(&["td", "th", "caption"], &["table"]);
                if !matches!(name, "td" | "th") {
                    self.close(&["tr"], &["table"]);
                }
                if !matches!(name, "td" | "th" | "tr") {
                    self.close(&["thead", "tbody", "tfoot"], &["table"]);
                }
            }
            _ => {}
        }
    }

    fn start(&mut self, tag: &Tag) {
        let name = tag.name.as_str();
        self.close_before(name);
        let (keys, around) = (css::keys(tag), self.look());
        let style = self.sheet.style(tag, &keys, |key| self.places.contains_key(key));
        let mut element = Element { keys, look: around.inside(tag, style), ..Element::default() };
        let length =
            tag.get("reversed").filter(|_| name == "ol").and_then(|_| self.reversed_lengths.pop());
        element.count = (tag.number("start").or(length).unwrap_or(1), length.map_or(1, |_| -1));
        if !element.look.is_hidden {
            self.show(tag, &mut element);
        }
        // What these hold is code, a menu, or what a browser shows only in place of something else.
        element.look.is_hidden |= stands_for(name).is_some()
            || matches!(name, "script" | "style" | "template" | "nav" | "xml" | "noscript")
            || matches!(name, "noembed" | "datalist" | "rp")
            || name == "option" && tag.get("selected").is_none();
        // Old pages leave thousands of `font` and its like open, which change nothing.
        let is_needless = self.open.len() as u64 >= MARKUP_DEPTH
            && element.look == around
            && matches!(name, "font" | "span" | "b" | "i" | "u");
        if tag.is_self_closing || is_void(name) || is_needless {
            return self.end(&element);
        }
        for key in &element.keys {
            self.places.entry(key.clone()).or_default().push(self.open.len());
        }
        self.open.push(element);
        self.is_too_deep = self.open.len() as u64 > 4 * MARKUP_DEPTH;
    }

    fn show(&mut self, tag: &Tag, element: &mut Element) {
        let (name, get) = (tag.name.as_str(), |name| tag.get(name).unwrap_or_default().trim());
        self.out.gap(gap(name));
        match name {
            "table" => self.out.table(),
            "thead" | "tbody" | "tfoot" => self.out.end_rows(),
            "tr" if self.out.has_open_row() => self.out.end_row(),
            "td" | "th" => {
                // A `rowspan` of zero reaches the last row.
                let rows_below = tag.number("rowspan").map_or(0, |it: usize| it.wrapping_sub(1));
                let columns = tag.number("colspan").unwrap_or(1);
                self.out.cell(Span { columns, rows_below, ..Span::default() });
            }
            _ if element.look.is_invisible => {}
            "br" => {
                self.add_to_heading(" ");
                self.out.line_break();
            }
            "li" => self.item(tag, element.look.numerals.unwrap_or("disc")),
            "a" if !["#", "javascript:", "data:"].iter().any(|it| get("href").starts_with(it)) => {
                element.link = Some((self.out.text().len(), get("href").into()));
            }
            "rt" => self.out.verbatim("("),
            "input" => match get("type").to_ascii_lowercase().as_str() {
                "checkbox" | "radio" => self.out.tick(tag.get("checked").is_some()),
                "hidden" | "password" => {}
                _ => self.out.words(get("value")),
            },
            // This is how a page says that a picture is only decoration.
            _ if tag.get("alt") == Some("") || get("aria-hidden") == "true" => {}
            _ => stands_for(name).into_iter().for_each(|kind| self.out.left_out(kind, get("alt"))),
        }
    }

    fn item(&mut self, tag: &Tag, numerals: &str) {
        let list = self.last(&["ol", "ul"]).map(|place| &mut self.open[place].count);
        let number = list.map(|(next, step)| {
            let number = tag.number("value").unwrap_or(*next);
            *next = number.saturating_add(*step);
            number
        });
        let label = match number {
            Some(number) if !matches!(numerals, "none" | "disc" | "circle" | "square") => {
                numeral(number, numerals) + "."
            }
            _ => "-".into(),
        };
        self.out.item(self.places.get("li").map_or(0, Vec::len), &label);
    }

    fn end(&mut self, element: &Element) {
        if element.look.is_hidden {
            return;
        }
        if let Some((start, address)) = &element.link {
            self.out.end_link(*start, address, "");
        }
        let name = element.keys[0].as_str();
        match name {
            "td" | "th" => self.out.end_cell(),
            "tr" => self.out.end_row(),
            "thead" | "tbody" | "tfoot" => self.out.end_rows(),
            "table" => self.out.end_table(),
            "li" => self.out.end_item(),
            "rt" => self.out.verbatim(")"),
            "h1" => self.has_heading = self.has_heading || !self.heading.trim().is_empty(),
            _ => {}
        }
        self.out.gap(gap(name));
    }
}

impl Look {
    /// The look inside a child element.
    fn inside(mut self, tag: &Tag, style: Style) -> Self {
        let name = tag.name.as_str();
        let is_hidden = tag.get("hidden").is_some_and(|value| value != "until-found");
        // A page that hides all of itself shows it again with a script.
        if !matches!(name, "html" | "body") {
            self.is_hidden |= is_hidden || style.is_hidden == Some(true);
            self.is_invisible = style.is_invisible.unwrap_or(self.is_invisible);
        }
        self.marks.is_struck |=
            matches!(name, "s" | "del" | "strike") || style.is_struck == Some(true);
        self.marks.position = style.position.unwrap_or(match name {
            "sup" => Position::Raised,
            "sub" => Position::Lowered,
            _ => self.marks.position,
        });
        self.numerals = style.list.or(match (name, tag.get("type")) {
            ("ol" | "li", Some("a")) => Some("lower-alpha"),
            ("ol" | "li", Some("A")) => Some("upper-alpha"),
            ("ol" | "li", Some("i")) => Some("lower-roman"),
            ("ol" | "li", Some("I")) => Some("upper-roman"),
            ("ol", _) => Some("decimal"),
            ("ul", _) => None,
            _ => self.numerals,
        });
        self
    }
}

/// What separates an element from the text around it.
fn gap(name: &str) -> Gap {
    match name {
        "li" | "dt" | "dd" | "div" | "summary" | "caption" | "figcaption" | "legend" | "ul"
        | "ol" => Gap::Line,
        "p" | "pre" | "hr" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "address" | "center"
        | "form" | "fieldset" => Gap::Paragraph,
        "img" | "svg" | "input" | "label" | "button" | "textarea" | "select" | "option" => {
            Gap::Space
        }
        _ if html::is_container(name) => Gap::Paragraph,
        _ => Gap::None,
    }
}

/// What a person sees in place of an element that is not text.
fn stands_for(name: &str) -> Option<&'static str> {
    Some(match name {
        "img" => "picture",
        "svg" | "canvas" => "drawing",
        "video" => "video",
        "audio" => "audio",
        "iframe" | "object" | "embed" => "embedded object",
        _ => return None,
    })
}

fn is_void(name: &str) -> bool {
    matches!(name, "area" | "base" | "br" | "col" | "embed" | "hr" | "img" | "input" | "link")
        || matches!(name, "meta" | "param" | "source" | "track" | "wbr")
}
