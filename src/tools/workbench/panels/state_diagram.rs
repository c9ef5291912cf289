//! A diagram of a behavior's states, which marks the current state and the last transition.

use egui::{
    Align2, FontId, Painter, Rect, Role, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, WidgetInfo,
    vec2,
};

use crate::tools::workbench::{state::StateTransition, theme};
use lurcher::{MindView, inspector::palette};

/// The most states that are drawn.
const MAX_STATES: usize = 12;
const FONT: FontId = FontId::proportional(12.0);

/// Draws the states around an ellipse, with arrows between them.
///
/// `transitions` are those that the script's text spells out, each from a state and to a state.
pub(super) fn show(
    ui: &mut Ui,
    mind: MindView,
    transitions: &[(Option<String>, String)],
    last: Option<StateTransition>,
) {
    let states: Vec<&str> = mind.states().take(MAX_STATES).collect();
    let height = if states.len() <= 2 { 40.0 } else { 50.0 + 14.0 * states.len() as f32 };
    let (response, painter) =
        ui.allocate_painter(vec2(ui.available_width(), height), Sense::hover());
    let origin = last.as_ref().map(|last| format!(", from {}", last.from)).unwrap_or_default();
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Canvas, true, format!("States: in {}{origin}", mind.state()))
    });

    let visuals = ui.visuals();
    let radii =
        if states.len() == 1 { Vec2::ZERO } else { response.rect.size() / 2.0 - vec2(48.0, 12.0) };
    let box_of = |state: &str| {
        let turns = states.iter().position(|other| *other == state)? as f32 / states.len() as f32;
        let center = response.rect.center() - Vec2::angled(turns * std::f32::consts::TAU) * radii;
        let text = painter.layout_no_wrap(state.to_owned(), FONT, visuals.text_color());
        Some(Rect::from_center_size(center, text.size() + vec2(12.0, 6.0)))
    };
    let connect = |from: &str, to: &str, stroke: Stroke| {
        if let (Some(from), Some(to)) = (box_of(from), box_of(to))
            && from != to
        {
            draw_arrow(&painter, from, to, stroke);
        }
    };

    for (from, to) in transitions {
        if let Some(from) = from {
            connect(from, to, Stroke::new(1.0, visuals.weak_text_color()));
        }
    }
    if let Some(last) = last {
        connect(last.from, last.to, Stroke::new(2.0, theme::readable(visuals, palette::ORANGE)));
    }

    for state in &states {
        let Some(rect) = box_of(state) else { continue };
        let (fill, outline, text_color) = if *state == mind.state() {
            (visuals.selection.bg_fill, visuals.selection.stroke, visuals.strong_text_color())
        } else {
            (visuals.widgets.inactive.bg_fill, Stroke::NONE, visuals.text_color())
        };
        painter.rect(rect, 4.0, fill, outline, StrokeKind::Inside);
        painter.text(rect.center(), Align2::CENTER_CENTER, state, FONT, text_color);
    }
}

/// Draws an arrow from the edge of one box to the edge of another. It is set a little to one side,
/// so that it does not cover an arrow in the other direction.
fn draw_arrow(painter: &Painter, from: Rect, to: Rect, stroke: Stroke) {
    let direction = (to.center() - from.center()).normalized();
    let aside = direction.rot90() * 3.0;
    let to_edge = |rect: Rect| (rect.size() / 2.0 / direction).abs().min_elem() + 2.0;
    let start = from.center() + direction * to_edge(from) + aside;
    let tip = to.center() - direction * to_edge(to) + aside;
    painter.line_segment([start, tip], stroke);

    let base = tip - direction * 7.0;
    let head = vec![tip, base + aside, base - aside];
    painter.add(Shape::convex_polygon(head, stroke.color, Stroke::NONE));
}
