//! A behavior's states, with the live one and the last change.

use egui::{Align2, FontId, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, vec2};

use super::theme;
use lurcher::{MindView, inspector::palette};

const MAX_STATES: usize = 12;

/// `transitions` are those that its text spells out.
pub(super) fn show(
    ui: &mut Ui,
    mind: MindView,
    transitions: &[(Option<String>, String)],
    last: Option<&(String, String)>,
) {
    let states: Vec<&str> = mind.states().take(MAX_STATES).collect();
    let height = if states.len() <= 2 { 40.0 } else { 50.0 + 14.0 * states.len() as f32 };
    let (view, painter) = ui.allocate_painter(vec2(ui.available_width(), height), Sense::hover());
    let told = last.map(|(from, _)| format!(", from {from}")).unwrap_or_default();
    view.widget_info(|| {
        WidgetInfo::labeled(egui::Role::Canvas, true, format!("States: in {}{told}", mind.state()))
    });
    let (visuals, font) = (ui.visuals(), FontId::proportional(12.0));
    let place = |state: &str| {
        let turn = states.iter().position(|own| *own == state)? as f32 / states.len() as f32;
        let spread =
            if states.len() == 1 { Vec2::ZERO } else { view.rect.size() / 2.0 - vec2(48.0, 12.0) };
        let size =
            painter.layout_no_wrap(state.to_owned(), font.clone(), visuals.text_color()).size()
                + vec2(12.0, 6.0);
        Some(Rect::from_center_size(
            view.rect.center() - Vec2::angled(turn * std::f32::consts::TAU) * spread,
            size,
        ))
    };
    let arrow = |from: &str, to: &str, stroke: Stroke| {
        let (from, to) = place(from).zip(place(to)).filter(|(from, to)| from != to)?;
        let way = (to.center() - from.center()).normalized();
        let rim = |rect: Rect| (rect.size() / 2.0 / way).abs().min_elem() + 2.0;
        let (start, tip) = (
            from.center() + way * rim(from) + way.rot90() * 3.0,
            to.center() - way * rim(to) + way.rot90() * 3.0,
        );
        painter.line_segment([start, tip], stroke);
        Some(painter.add(egui::Shape::convex_polygon(
            vec![tip, tip - way * 7.0 + way.rot90() * 3.0, tip - way * 7.0 - way.rot90() * 3.0],
            stroke.color,
            Stroke::NONE,
        )))
    };
    transitions
        .iter()
        .filter_map(|(from, to)| Some((from.as_ref()?, to)))
        .for_each(|(from, to)| _ = arrow(from, to, Stroke::new(1.0, visuals.weak_text_color())));
    last.and_then(|(from, to)| {
        arrow(from, to, Stroke::new(2.0, theme::ink(visuals, palette::ORANGE)))
    });
    for (state, rect) in states.iter().filter_map(|state| Some((*state, place(state)?))) {
        let is_live = state == mind.state();
        let (fill, text) = if is_live {
            (visuals.selection.bg_fill, visuals.strong_text_color())
        } else {
            (visuals.widgets.inactive.bg_fill, visuals.text_color())
        };
        painter.rect(
            rect,
            4.0,
            fill,
            if is_live { visuals.selection.stroke } else { Stroke::NONE },
            StrokeKind::Inside,
        );
        painter.text(rect.center(), Align2::CENTER_CENTER, state, font.clone(), text);
    }
}
