//! Places the labels of a picture so that none covers another. A label moves aside if it can, and is left out if not.

use std::{cell::RefCell, sync::Arc};

use egui::{Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Vec2, vec2};

use super::theme::ON_PALETTE;

/// The most labels that are tried, which bounds the work in a crowd.
const MAX_LABELS: usize = 160;
const FONT: FontId = FontId::proportional(12.0);
const PADDING: Vec2 = vec2(4.0, 1.0);

/// Which of two labels keeps its place. The earlier variant wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Priority {
    /// What an enemy shows to the player, and the damage of hits.
    Signal,
    SelectedBody,
    Body,
    Action,
    Thought,
    Level,
}

pub(super) struct PictureLabel {
    pub text: String,
    pub color: Color32,
    pub font: FontId,
    /// A second text, on a chip of this color, such as a state's name.
    pub chip: Option<(String, Color32)>,
    /// What the label is about. The label goes next to it.
    pub subject: Rect,
    /// The point of the label that should touch the subject. With `CENTER_TOP`, the label hangs below.
    pub anchor: Align2,
    pub priority: Priority,
}

impl PictureLabel {
    /// Returns a plain label with its `anchor` at a point.
    pub fn at(point: Pos2, anchor: Align2, text: &str, color: Color32, priority: Priority) -> Self {
        let subject = Rect::from_pos(point);
        Self { text: text.to_owned(), color, font: FONT, chip: None, subject, anchor, priority }
    }

    /// Returns a plain label below `subject`.
    pub fn below(subject: Rect, text: &str, color: Color32, priority: Priority) -> Self {
        Self { subject, ..Self::at(subject.center(), Align2::CENTER_TOP, text, color, priority) }
    }

    /// Returns the places that the label may take, from the best on.
    fn places(&self, size: Vec2) -> impl Iterator<Item = Rect> + use<> {
        let anchors = [
            self.anchor,
            Align2::CENTER_TOP,
            Align2::CENTER_BOTTOM,
            Align2::LEFT_CENTER,
            Align2::RIGHT_CENTER,
            Align2::LEFT_TOP,
            Align2::RIGHT_TOP,
            Align2::LEFT_BOTTOM,
            Align2::RIGHT_BOTTOM,
        ];
        let subject = self.subject;
        [2.0, size.y + 4.0].into_iter().flat_map(move |gap| {
            let around = subject.expand(gap);
            anchors.map(|anchor| {
                anchor.anchor_size(around.center() - anchor.to_sign() * around.size() / 2.0, size)
            })
        })
    }
}

/// The labels of one picture, collected as it is painted.
#[derive(Default)]
pub(super) struct Labels {
    waiting: RefCell<Vec<PictureLabel>>,
    /// The places that no label may cover.
    reserved: RefCell<Vec<Rect>>,
}

impl Labels {
    pub fn add(&self, label: PictureLabel) {
        self.waiting.borrow_mut().push(label);
    }

    pub fn reserve(&self, rect: Rect) {
        self.reserved.borrow_mut().push(rect);
    }

    /// Paints each label that finds room, on a patch of `background`. Returns the place and the whole text of each.
    pub fn paint(self, painter: &Painter, background: Color32) -> Vec<(Rect, String)> {
        let view = painter.clip_rect();
        let mut labels = self.waiting.into_inner();
        let mut taken = self.reserved.into_inner();
        labels.retain(|label| view.intersects(label.subject));
        labels.sort_by_key(|label| label.priority);

        let mut painted = Vec::new();
        for label in labels.into_iter().take(MAX_LABELS) {
            let lay_out = |text: &str, color| {
                painter.layout_no_wrap(text.to_owned(), label.font.clone(), color)
            };
            let text = lay_out(&label.text, label.color);
            let chip = label.chip.as_ref().map(|(text, fill)| (lay_out(text, ON_PALETTE), *fill));
            let chip_width = chip.as_ref().map_or(0.0, |(text, _)| padded(text).x);
            let size = padded(&text) + vec2(chip_width, 0.0);

            let is_free = |place: &Rect| {
                view.contains_rect(*place) && !taken.iter().any(|other| other.intersects(*place))
            };
            let Some(place) = label.places(size).find(is_free) else { continue };
            taken.push(place);

            painter.rect_filled(place, 3.0, background.gamma_multiply(0.72));
            painter.galley(place.min + PADDING, text, label.color);
            let mut whole_text = label.text;
            if let Some((text, fill)) = chip {
                let chip_rect = place.with_min_x(place.right() - chip_width);
                whole_text = format!("{whole_text}: {}", text.text());
                painter.rect_filled(chip_rect, 3.0, fill);
                painter.galley(chip_rect.min + PADDING, text, ON_PALETTE);
            }
            painted.push((place, whole_text));
        }
        painted
    }
}

fn padded(text: &Arc<Galley>) -> Vec2 {
    text.size() + 2.0 * PADDING
}
