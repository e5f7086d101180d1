//! As much of CSS as changes what a page says: what is hidden, struck, raised or lowered, and how
//! items are numbered. Selectors may have names, classes, ids and ancestors.

use std::collections::HashMap;

use super::html::Tag;
use super::writer::Position;

/// These keep the time for an element constant. Larger selectors and later rules are ignored.
const SELECTOR_KEYS: usize = 8;
const RULES_PER_KEY: usize = 32;
const ELEMENT_KEYS: usize = 32;
const LIST_STYLES: &str = "none disc circle square decimal decimal-leading-zero lower-alpha \
                           upper-alpha lower-latin upper-latin lower-roman upper-roman";

/// What is `None` is not declared.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Style {
    pub(super) is_hidden: Option<bool>,
    pub(super) is_invisible: Option<bool>,
    pub(super) is_struck: Option<bool>,
    pub(super) position: Option<Position>,
    pub(super) list: Option<&'static str>,
}

impl Style {
    fn declare(mut self, declarations: &str) -> Self {
        for (name, value) in declarations.split(';').filter_map(|it| it.split_once(':')) {
            let value = value.to_ascii_lowercase();
            let has = |word: &str| value.split([' ', '\t', '\r', '\n', '!']).any(|it| it == word);
            match name.trim().to_ascii_lowercase().as_str() {
                "display" => self.is_hidden = Some(has("none")),
                "visibility" => self.is_invisible = Some(has("hidden") || has("collapse")),
                "text-decoration" | "text-decoration-line" => {
                    self.is_struck = Some(has("line-through"));
                }
                "vertical-align" if has("super") => self.position = Some(Position::Raised),
                "vertical-align" if has("sub") => self.position = Some(Position::Lowered),
                "list-style" | "list-style-type" => {
                    self.list = LIST_STYLES.split(' ').find(|it| has(it)).or(self.list);
                }
                _ => {}
            }
        }
        self
    }

    fn over(self, base: Self) -> Self {
        Self {
            is_hidden: self.is_hidden.or(base.is_hidden),
            is_invisible: self.is_invisible.or(base.is_invisible),
            is_struck: self.is_struck.or(base.is_struck),
            position: self.position.or(base.position),
            list: self.list.or(base.list),
        }
    }
}

struct Rule {
    /// The keys that the element must have, and those that its ancestors must have among them.
    own: Vec<String>,
    ancestors: Vec<String>,
    /// The specificity, and then the place in the sheet.
    rank: (usize, usize),
    style: Style,
}

/// The rules, by the last key of their selector.
#[derive(Default)]
pub(super) struct Sheet(HashMap<String, Vec<Rule>>);

/// What a selector can name an element by: `p`, `.price` and `#total`.
pub(super) fn keys(tag: &Tag) -> Vec<String> {
    let classes = tag.get("class").unwrap_or_default().split_ascii_whitespace();
    let keys = [tag.name.clone()].into_iter().chain(tag.get("id").map(|id| format!("#{id}")));
    keys.chain(classes.map(|class| format!(".{class}"))).take(ELEMENT_KEYS).collect()
}

impl Sheet {
    pub(super) fn read(css: &str) -> Self {
        let mut pieces = css.split("/*");
        let first = pieces.next().into_iter();
        let css: String =
            first.chain(pieces.filter_map(|it| Some(it.split_once("*/")?.1))).collect();
        let css = css.replace("<!--", "").replace("-->", "");
        let mut sheet = Self::default();
        // `skipped` is the depth of the open block whose rules are not those of a wide screen.
        let (mut depth, mut skipped, mut selectors) = (0_usize, None, "");
        for (place, piece) in css.split_inclusive(['{', '}']).enumerate() {
            if let Some(head) = piece.strip_suffix('{') {
                depth += 1;
                selectors = head.rsplit(';').next().unwrap_or_default().trim();
                let is_wide = selectors.starts_with("@media")
                    && !["print", "max-", "prefers"].iter().any(|it| selectors.contains(it));
                skipped = skipped.or((selectors.starts_with('@') && !is_wide).then_some(depth));
                continue;
            }
            let style = Style::default().declare(piece.trim_end_matches('}'));
            if skipped.is_none() && style != Style::default() {
                selectors.split(',').for_each(|selector| _ = sheet.add(selector, place, style));
            }
            skipped.take_if(|its| *its == depth);
            (depth, selectors) = (depth.saturating_sub(1), "");
        }
        sheet
    }

    fn add(&mut self, selector: &str, place: usize, style: Style) -> Option<()> {
        let is_plain =
            |it: char| it.is_alphanumeric() || it.is_whitespace() || "-_.#>".contains(it);
        // A child is matched as any descendant is, which must not hide more than a browser does.
        let may_hide_more = selector.contains('>') && style.is_hidden == Some(true);
        (selector.chars().all(is_plain) && !may_hide_more).then_some(())?;
        let mut steps = selector.split(|it: char| it.is_whitespace() || it == '>');
        let split = |step: &str| -> Vec<String> {
            let spaced = step.replace('.', " .").replace('#', " #");
            spaced.split_whitespace().take(SELECTOR_KEYS + 1).map(str::to_owned).collect()
        };
        let own = split(steps.rfind(|step| !step.is_empty())?);
        let ancestors: Vec<String> = steps.flat_map(split).take(SELECTOR_KEYS).collect();
        let weight = |key: &String| match key.as_bytes()[0] {
            b'#' => 10_000,
            b'.' => 100,
            _ => 1,
        };
        let rank = (own.iter().chain(&ancestors).map(weight).sum(), place);
        let rules = self.0.entry(own.last()?.clone()).or_default();
        let fits = rules.len() < RULES_PER_KEY && own.len() + ancestors.len() <= SELECTOR_KEYS;
        fits.then(|| rules.push(Rule { own, ancestors, rank, style }))
    }

    /// The style of an element that has these keys. `is_open` says whether an ancestor has a key.
    pub(super) fn style(
        &self,
        tag: &Tag,
        keys: &[String],
        is_open: impl Fn(&str) -> bool,
    ) -> Style {
        let rules = keys.iter().filter_map(|key| self.0.get(key)).flatten();
        let mut rules: Vec<&Rule> = rules
            .filter(|rule| rule.own.iter().all(|key| keys.contains(key)))
            .filter(|rule| rule.ancestors.iter().all(|key| is_open(key)))
            .collect();
        rules.sort_by_key(|rule| rule.rank);
        let style = rules.iter().fold(Style::default(), |style, rule| rule.style.over(style));
        style.declare(tag.get("style").unwrap_or_default())
    }
}
