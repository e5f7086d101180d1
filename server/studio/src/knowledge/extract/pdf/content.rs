//! Runs a page's drawing operators, to find where its letters and straight lines are.

use std::collections::BTreeMap;
use std::mem::take;
use std::rc::Rc;

use lopdf::content::Content;
use lopdf::{Dictionary, Document, Object, decode_text_string};

use super::font::Font;
use super::guards::unpack;
use super::layout::{Drawn, Phrase};
use super::{Budget, Unreadable, field, inherited, items, number, too_large};

const MAX_GLYPHS: usize = 250_000;
const MAX_FORM_DEPTH: usize = 16;
const MAX_SAVED_STATES: usize = 4096;

type Matrix = [f32; 6];
const IDENTITY: Matrix = [1.0, 0.0, 0.0, 1.0, 0.0, 0.0];

pub(super) struct Interpreter<'a> {
    document: &'a Document,
    pub(super) budget: Budget,
    /// By the address of each font's dictionary.
    fonts: BTreeMap<*const Dictionary, Rc<Font<'a>>>,
    drawn: Drawn,
    /// What the glyphs now being drawn stand for. The first of them takes it all.
    actual_text: Option<String>,
}

#[derive(Clone, Default)]
struct State<'a> {
    transform: Matrix,
    font: Option<Rc<Font<'a>>>,
    size: f32,
    letter_spacing: f32,
    word_spacing: f32,
    stretch: f32,
    leading: f32,
    rise: f32,
}

impl<'a> Interpreter<'a> {
    pub(super) fn new(document: &'a Document, budget: Budget) -> Self {
        let (fonts, drawn) = (BTreeMap::new(), Drawn::default());
        Self { document, budget, fonts, drawn, actual_text: None }
    }

    pub(super) fn page(&mut self, page: &'a Dictionary) -> Result<Drawn, Unreadable> {
        let document = self.document;
        self.budget.spend(1024)?;
        let mut content = Vec::new();
        // A reference that leads nowhere is damage, and not an empty page.
        for part in
            items(document, field(document, page, "Contents").or(page.get(b"Contents").ok()))
        {
            content.extend(self.unpack(part)?);
            content.push(b'\n');
        }
        let degrees = inherited(document, page, "Rotate").and_then(|it| it.as_i64().ok());
        let (cos, sin) = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)]
            [(degrees.unwrap_or(0) / 90).rem_euclid(4) as usize];
        let state =
            State { transform: [cos, -sin, sin, cos, 0.0, 0.0], stretch: 1.0, ..State::default() };
        self.actual_text = None;
        self.run(content, inherited(document, page, "Resources"), state, 0)?;
        Ok(take(&mut self.drawn))
    }

    /// A damaged stream costs only its own text.
    fn unpack(&mut self, stream: &Object) -> Result<Vec<u8>, Unreadable> {
        self.budget.spend(64)?;
        match stream.as_stream().map(|it| unpack(it, &mut self.budget)) {
            Ok(outcome @ (Ok(_) | Err(Unreadable::TooLarge(_)))) => outcome,
            _ => {
                self.drawn.is_damaged = true;
                Ok(Vec::new())
            }
        }
    }

    fn run(
        &mut self,
        mut content: Vec<u8>,
        resources: Option<&'a Object>,
        mut state: State<'a>,
        depth: usize,
    ) -> Result<(), Unreadable> {
        let document = self.document;
        let resource = |kind: &str, name: Option<&Object>| {
            let all = field(document, resources?.as_dict().ok()?, kind)?.as_dict().ok()?;
            all.get_deref(name?.as_name().ok()?, document).ok()
        };
        let (mut saved, mut path) = (Vec::new(), Vec::new());
        let (mut line, mut pen, mut point) = (IDENTITY, IDENTITY, [0.0; 2]);
        // The parser stops silently at what it cannot read, so an operator is added to mark the end.
        content.extend(b"\nEnd");
        for operation in Content::decode_iter(&content).map_while(Result::ok) {
            self.budget.spend(4)?;
            let (operator, operands) = (operation.operator.as_str(), &operation.operands);
            let all: Matrix =
                std::array::from_fn(|at| operands.get(at).and_then(number).unwrap_or(0.0));
            let [a, b, c, d, ..] = all;
            let place = |x, y| {
                let [.., x, y] = moved(state.transform, x, y);
                [x, y]
            };
            match operator {
                "q" if saved.len() < MAX_SAVED_STATES => saved.push(state.clone()),
                "Q" => state = saved.pop().unwrap_or(state),
                "cm" => state.transform = product(all, state.transform),
                "m" => point = place(a, b),
                "l" if path.len() < MAX_GLYPHS => {
                    path.push(([std::mem::replace(&mut point, place(a, b)), place(a, b)], false));
                }
                "c" => point = place(all[4], all[5]),
                "re" if path.len() < MAX_GLYPHS => {
                    path.push(([place(a, b), place(a + c, b + d)], true))
                }
                "S" | "s" | "B" | "B*" | "b" | "b*" => self.drawn.paint(take(&mut path), true),
                "f" | "F" | "f*" => self.drawn.paint(take(&mut path), false),
                "n" => path.clear(),
                "End" => return Ok(()),
                "BT" => (line, pen) = (IDENTITY, IDENTITY),
                "Tm" => (line, pen) = (all, all),
                "Td" | "TD" => {
                    state.leading = if operator == "TD" { -b } else { state.leading };
                    line = moved(line, a, b);
                    pen = line;
                }
                "Tc" => state.letter_spacing = a,
                "Tw" => state.word_spacing = a,
                "Tz" => state.stretch = a / 100.0,
                "TL" => state.leading = a,
                "Ts" => state.rise = a,
                "Tf" => {
                    (state.font, state.size) = (self.font(resource("Font", operands.first()))?, b)
                }
                "Tj" | "TJ" | "T*" | "'" | "\"" => {
                    if operator == "\"" {
                        (state.word_spacing, state.letter_spacing) = (a, b);
                    }
                    if !matches!(operator, "Tj" | "TJ") {
                        line = moved(line, 0.0, -state.leading);
                        pen = line;
                    }
                    for item in items(document, operands.last()) {
                        self.show(item, &state, &mut pen)?;
                    }
                }
                "BDC" => {
                    let text =
                        operands.last().and_then(|it| it.as_dict().ok()?.get(b"ActualText").ok());
                    self.actual_text = text.and_then(|it| decode_text_string(it).ok());
                }
                "EMC" => self.actual_text = None,
                "BI" => self.drawn.has_pictures = true,
                "Do" => match resource("XObject", operands.first()) {
                    Some(object @ Object::Stream(form)) if depth < MAX_FORM_DEPTH => {
                        let matrix = items(document, field(document, &form.dict, "Matrix"));
                        let matrix = Vec::from_iter(matrix.take(6).filter_map(number));
                        let transform =
                            product(matrix.try_into().unwrap_or(IDENTITY), state.transform);
                        let own = field(document, &form.dict, "Resources").or(resources);
                        let content = self.unpack(object)?;
                        self.run(content, own, State { transform, ..state.clone() }, depth + 1)?;
                    }
                    Some(Object::Name(_)) => self.drawn.has_pictures = true,
                    _ => self.drawn.is_damaged = true,
                },
                _ => {}
            }
        }
        self.drawn.is_damaged = true;
        Ok(())
    }

    fn font(&mut self, font: Option<&'a Object>) -> Result<Option<Rc<Font<'a>>>, Unreadable> {
        let Some(Object::Dictionary(font)) = font else { return Ok(None) };
        let key = std::ptr::from_ref(font);
        if !self.fonts.contains_key(&key) {
            let font = Font::new(self.document, font, &mut self.budget)?;
            self.fonts.insert(key, Rc::new(font));
        }
        Ok(self.fonts.get(&key).cloned())
    }

    /// Draws a string, or moves the pen back by a number.
    fn show(&mut self, item: &Object, state: &State, pen: &mut Matrix) -> Result<(), Unreadable> {
        let (Ok(bytes), Some(font)) = (item.as_str(), &state.font) else {
            self.drawn.is_damaged |= item.as_str().is_ok();
            let back = number(item).unwrap_or(0.0) / 1000.0;
            *pen = moved(*pen, -back * state.size * state.stretch, 0.0);
            return Ok(());
        };
        for code in bytes.chunks(font.code_bytes) {
            let (text, width) = font.glyph(code);
            let text = self.actual_text.as_mut().map_or(text, take);
            self.budget.spend(4 + text.len())?;
            if self.drawn.letters.len() == MAX_GLYPHS {
                return Err(too_large(format!("has a page of over {MAX_GLYPHS} letters")));
            }
            let spacing = if code == b" " { state.word_spacing } else { 0.0 };
            let advance = (width * state.size + state.letter_spacing + spacing) * state.stretch;
            // Wide spacing parts words or cells. Less is only the style of a heading.
            let is_style = state.letter_spacing.abs() < 0.4 * state.size.abs();
            let width = if is_style { advance } else { width * state.size * state.stretch };
            let [a, b, c, d, x, y] = product(moved(*pen, 0.0, state.rise), state.transform);
            let scale = (a * a + b * b).sqrt().max(f32::MIN_POSITIVE);
            // Turned text is measured along its own baseline.
            let (cos, sin) = (a / scale, b / scale);
            let (left, y) = (x * cos + y * sin, y * cos - x * sin);
            let (right, is_level) = (left + width * scale, cos > 0.999);
            let size = state.size.abs() * (c * c + d * d).sqrt();
            let letter = Phrase { text, left, right, y, size, is_level, ..Phrase::default() };
            self.drawn.letters.push(letter);
            *pen = moved(*pen, advance, 0.0);
        }
        Ok(())
    }
}

fn product([a, b, c, d, x, y]: Matrix, m: Matrix) -> Matrix {
    let turned = |x: f32, y: f32| (x * m[0] + y * m[2], x * m[1] + y * m[3]);
    let ((a, b), (c, d), (x, y)) = (turned(a, b), turned(c, d), turned(x, y));
    [a, b, c, d, x + m[4], y + m[5]]
}

fn moved(matrix: Matrix, x: f32, y: f32) -> Matrix {
    product([1.0, 0.0, 0.0, 1.0, x, y], matrix)
}
