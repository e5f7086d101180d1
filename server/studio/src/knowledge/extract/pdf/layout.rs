//! Joins placed letters into words and lines, in the order in which they were drawn.

/// A page with more lines than this is a drawing, and the rest are not looked at.
const MAX_RULES: usize = 20_000;
/// Text that runs on for longer beside other text is a column of the page, and not a cell.
const MAX_CELL_LINES: usize = 8;
/// Lines that are this near, in points, are one line.
pub(super) const NEAR: f32 = 2.5;

/// What is on one page. Lengths are in points, and `y` grows upwards.
#[derive(Default)]
pub(super) struct Drawn {
    pub(super) letters: Vec<Phrase>,
    pub(super) horizontal: Vec<Rule>,
    pub(super) vertical: Vec<Rule>,
    pub(super) has_pictures: bool,
    pub(super) is_damaged: bool,
}

/// A straight line: a table's border, or what strikes text out.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    pub(super) at: f32,
    pub(super) from: f32,
    pub(super) to: f32,
}

/// Letters on one line with no wide gap between them. At first each is one by itself.
#[derive(Clone, Default)]
pub(super) struct Phrase {
    pub(super) text: String,
    pub(super) left: f32,
    pub(super) right: f32,
    pub(super) y: f32,
    pub(super) size: f32,
    pub(super) is_level: bool,
    /// Whether it is on the line of the phrase before it.
    pub(super) continues: bool,
    /// Whether a space was drawn before it.
    pub(super) has_space: bool,
}

impl Drawn {
    /// Takes a path's pieces: the ends of a line, or with `true` the corners of a rectangle.
    pub(super) fn paint(&mut self, path: Vec<([[f32; 2]; 2], bool)>, is_stroked: bool) {
        for ([[x0, y0], [x1, y1]], is_box) in path {
            let (across, up) = ((x0.min(x1), x0.max(x1)), (y0.min(y1), y0.max(y1)));
            for (rules, (from, to), (low, high)) in
                [(&mut self.horizontal, across, up), (&mut self.vertical, up, across)]
            {
                if to - from < NEAR || rules.len() >= MAX_RULES {
                    continue;
                }
                if high - low < NEAR && (is_box || is_stroked) {
                    rules.push(Rule { at: (low + high) / 2.0, from, to });
                } else if is_box && is_stroked {
                    rules.extend([low, high].map(|at| Rule { at, from, to }));
                }
            }
        }
    }
}

/// Those of the sorted rules that lie from `low` to `high` and pass through `point`.
pub(super) fn crossing(
    rules: &[Rule],
    (low, high): (f32, f32),
    point: f32,
) -> impl Iterator<Item = &Rule> {
    let near = rules[rules.partition_point(|it| it.at < low)..].iter().take(256);
    near.take_while(move |it| it.at <= high).filter(move |it| (it.from..=it.to).contains(&point))
}

/// The rules must be sorted. Struck-out text gets `~~` around it, and raised text `^`.
pub(super) fn phrases(letters: &[Phrase], horizontal: &[Rule], vertical: &[Rule]) -> Vec<Phrase> {
    let (mut all, mut mark, mut has_space) = (Vec::<Phrase>::new(), "", false);
    let mut before: Option<&Phrase> = None;
    for letter in letters {
        let Phrase { left, right, y, size, is_level, .. } = *letter;
        if letter.text.trim().is_empty() {
            has_space |= !letter.text.is_empty();
            if let Some(last) = all.last_mut().filter(|it| (left - it.right).abs() < 0.2 * size) {
                last.right = right;
            }
            continue;
        }
        // Bold type is sometimes made by drawing a letter twice.
        let is_twin = |it: &Phrase| {
            it.text == letter.text && (it.left - left).abs() + (it.y - y).abs() < 0.08 * size
        };
        let before = match before.replace(letter) {
            Some(before) if is_twin(before) => continue,
            before => before.unwrap_or(letter),
        };
        let on_line = all.last().filter(|last| {
            last.is_level == is_level && (last.y - y).abs() < 0.6 * last.size.max(size)
        });
        let (continues, gap) = (on_line.is_some(), on_line.map_or(0.0, |last| left - last.right));
        let middle = |it: &Phrase| (it.left + it.right) / 2.0;
        let joined = on_line.filter(|last| {
            let widest = if has_space { 2.0 } else { 0.9 } * last.size.max(size);
            let between = (middle(before), middle(letter));
            let has_border =
                gap > 0.1 && is_level && crossing(vertical, between, y).next().is_some();
            (-size..widest).contains(&gap) && !has_border
        });
        let through = (y + 0.18 * size, y + 0.45 * size);
        let wanted = match joined {
            _ if is_level && crossing(horizontal, through, middle(letter)).next().is_some() => "~~",
            Some(last) if size < 0.9 * last.size && y - last.y > 0.2 * last.size => "^",
            _ => "",
        };
        let is_joined = joined.is_some();
        let is_new_mark = !is_joined || wanted != mark;
        if let Some(last) = all.last_mut().filter(|_| is_new_mark) {
            last.text.push_str(mark);
        }
        if !is_joined {
            all.push(Phrase { text: String::new(), continues, has_space, ..*letter });
        }
        let Some(last) = all.last_mut() else { continue };
        if is_joined && (has_space || gap > 0.15 * size.max(before.size)) {
            last.text.push(' ');
        }
        last.text.extend([if is_new_mark { wanted } else { "" }, &letter.text]);
        if size > last.size {
            (last.y, last.size) = (y, size);
        }
        (last.right, mark, has_space) = (right, wanted, false);
    }
    all.last_mut().into_iter().for_each(|last| last.text.push_str(mark));
    all
}

impl Phrase {
    fn append(&mut self, next: &Self) {
        self.text.extend([" ", &next.text]);
        self.right = self.right.max(next.right);
    }
}

/// Joins what only seems to be apart: a list's item and its marker, the words of a justified line,
/// and the lines of a cell that has no borders.
pub(super) fn rejoined(phrases: &[Phrase]) -> Vec<Phrase> {
    let mut all: Vec<Phrase> = Vec::new();
    for line in phrases.chunk_by(|_, next| next.continues) {
        let (mut first, rest) = (line[0].clone(), &line[1..]);
        // The next cell starts back at the top of the row, to the right of this one's lines.
        let is_beside = |it: &Phrase| it.right < first.left;
        let below =
            |it: &&Phrase| is_beside(it) && !it.continues && it.y < first.y - 0.6 * first.size;
        let wrapped = all.len() - all.iter().rev().take(MAX_CELL_LINES).take_while(below).count();
        let (above, lines) = all.split_at_mut(wrapped);
        if let Some(cell) =
            above.last_mut().filter(|it| is_beside(it) && (it.y - first.y).abs() < NEAR)
        {
            lines.iter().for_each(|line| cell.append(line));
            all.truncate(wrapped);
            first.continues = true;
        }
        let is_whole = is_justified(line) || rest.len() == 1 && is_marker(&first.text);
        let (joined, apart) = rest.split_at(if is_whole { rest.len() } else { 0 });
        joined.iter().for_each(|next| first.append(next));
        all.push(first);
        all.extend_from_slice(apart);
    }
    all
}

/// Whether single words of different widths stand at equal distances, with a space in each gap.
fn is_justified(line: &[Phrase]) -> bool {
    let [first, second, _, ..] = line else { return false };
    let is_even = |pair: &[Phrase]| {
        let difference = (pair[1].left - pair[0].right) - (second.left - first.right);
        pair[1].has_space && !pair[1].text.contains(' ') && difference.abs() < 0.5
    };
    let differs = |it: &Phrase| ((it.right - it.left) - (first.right - first.left)).abs() > 0.5;
    line.windows(2).all(is_even) && line.iter().any(differs)
}

fn is_marker(text: &str) -> bool {
    let is_bullet = text.chars().count() == 1
        && !text.contains(|it: char| it.is_alphanumeric() || "№#".contains(it));
    is_bullet || text.len() <= 4 && text.ends_with(['.', ')'])
}
