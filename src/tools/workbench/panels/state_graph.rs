//! The graph of the selected enemy's states. A solid arrow is a change that some enemy with its behavior has made in this
//! run, and a dashed one is only written in the script.

use std::{collections::BTreeMap, f32::consts::TAU};

use egui::{
    Align2, FontId, Painter, Pos2, Rect, Role, ScrollArea, Sense, Shape, Stroke, StrokeKind, Ui,
    Vec2, WidgetInfo, vec2,
};

use crate::tools::workbench::{
    commands::AppCommand,
    labels::{Labels, PictureLabel, Priority},
    state::AppState,
    story::{HappeningKind, cause_name},
    theme::{self, ON_PALETTE},
    widgets::Describer,
};
use lurcher::{
    MindView,
    inspector::palette,
    introspect::{Transition, TransitionCause},
};

const FONT: FontId = FontId::proportional(12.0);

/// The arrows, by the states that they go from and to. Each has the causes that have been seen, which may be none.
type Arrows<'a> = BTreeMap<(&'a str, &'a str), Vec<&'a TransitionCause>>;

pub(crate) fn show(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    let Some(mind) = state.selected_mind() else {
        ui.weak("Select an enemy to see its states.");
        return;
    };
    let least_height = 40.0 + 13.0 * mind.states().count() as f32;
    let size = vec2(ui.available_width(), ui.available_height().max(least_height));
    ScrollArea::vertical()
        .auto_shrink(false)
        .show(ui, |ui| show_graph(ui, state, mind, size, commands));
}

fn show_graph(
    ui: &mut Ui,
    state: &AppState,
    mind: MindView,
    size: Vec2,
    commands: &mut Vec<AppCommand>,
) {
    let (response, painter) = ui.allocate_painter(size, Sense::hover());
    let last = last_transition(state).filter(|last| last.new_state() == mind.state());
    response.widget_info(|| {
        let origin = last.map(|last| format!(", from {}", last.old_state())).unwrap_or_default();
        WidgetInfo::labeled(Role::Canvas, true, format!("States: in {}{origin}", mind.state()))
    });

    let boxes = place_states(&painter, mind, response.rect);
    let arrows = find_arrows(state, mind);
    let labels = Labels::default();
    let mut describer = Describer::new(ui, &response);
    for (&(from, to), causes) in &arrows {
        let (Some(from_box), Some(to_box)) = (boxes.get(from), boxes.get(to)) else { continue };
        let is_last = last.is_some_and(|last| (last.old_state(), last.new_state()) == (from, to));
        let stroke = match causes.is_empty() {
            _ if is_last => Stroke::new(2.2, theme::readable(ui.visuals(), palette::ORANGE)),
            true => Stroke::new(1.0, ui.visuals().weak_text_color().gamma_multiply(0.7)),
            false => Stroke::new(1.4, ui.visuals().text_color()),
        };
        let middle = draw_arrow(&painter, *from_box, *to_box, stroke, causes.is_empty());
        describer.describe(Rect::from_pos(middle), || describe_arrow(from, to, causes));

        let hooks: Vec<_> = causes
            .iter()
            .filter(|cause| ***cause != TransitionCause::State)
            .map(|cause| cause_name(cause))
            .collect();
        if !hooks.is_empty() {
            let label = PictureLabel::at(
                middle,
                Align2::CENTER_CENTER,
                &hooks.join(", "),
                stroke.color,
                Priority::Thought,
            );
            labels.add(PictureLabel { font: FontId::proportional(10.0), ..label });
        }
    }

    for (index, name) in mind.states().enumerate() {
        labels.reserve(boxes[name]);
        let node = show_state(ui, &painter, boxes[name], name, index, name == mind.state());
        let node = node.on_hover_ui(|ui| {
            for ((from, to), causes) in
                arrows.iter().filter(|((from, to), _)| *from == name || *to == name)
            {
                ui.label(describe_arrow(from, to, causes));
            }
            ui.weak("Click to ask why the enemy does not enter it.");
        });
        if node.clicked() {
            commands.push(AppCommand::AskWhyNot(Some(name.to_owned())));
        }
    }
    labels.paint(&painter, ui.visuals().panel_fill);
}

/// Returns the selected enemy's last change to another state, up to the tick that is shown.
fn last_transition(state: &AppState) -> Option<&Transition> {
    state.selected_track()?.happenings_in(0..state.world().ticks()).rev().find_map(|happening| {
        match &happening.kind {
            HappeningKind::Enters(transition)
                if transition.old_state() != transition.new_state() =>
            {
                Some(transition)
            }
            _ => None,
        }
    })
}

fn find_arrows<'a>(state: &'a AppState, mind: MindView<'a>) -> Arrows<'a> {
    let mut arrows = Arrows::new();
    for (from, to) in state.selection.script.facts.iter().flat_map(|facts| &facts.transitions) {
        arrows.entry((from, to)).or_default();
    }
    for edge in state.index.edges_of(mind.behavior()) {
        arrows.entry((&edge.from, &edge.to)).or_default().push(&edge.cause);
    }
    arrows.retain(|(from, to), _| from != to);
    arrows
}

fn describe_arrow(from: &str, to: &str, causes: &[&TransitionCause]) -> String {
    if causes.is_empty() {
        return format!("{from} to {to}: in the script, and not seen");
    }
    let names: Vec<_> = causes.iter().map(|cause| cause_name(cause)).collect();
    format!("{from} to {to}: seen, by {}", names.join(" and "))
}

/// Returns a box for each state, around an ellipse that fits in `area`.
fn place_states<'a>(painter: &Painter, mind: MindView<'a>, area: Rect) -> BTreeMap<&'a str, Rect> {
    let size_of = |name: &str| {
        painter.layout_no_wrap(name.to_owned(), FONT, ON_PALETTE).size() + vec2(12.0, 6.0)
    };
    let count = mind.states().count();
    let largest = mind.states().map(size_of).fold(Vec2::ZERO, Vec2::max);
    let radii =
        ((area.size() - largest) / 2.0 - vec2(4.0, 4.0)).clamp(Vec2::ZERO, vec2(220.0, 170.0));

    let place = |(index, name): (usize, &'a str)| {
        let offset = if count == 1 {
            Vec2::ZERO
        } else {
            -Vec2::angled(index as f32 / count as f32 * TAU) * radii
        };
        (name, Rect::from_center_size(area.center() + offset, size_of(name)))
    };
    mind.states().enumerate().map(place).collect()
}

/// Shows one state. The current one is filled with its color, and the others are outlined in theirs.
fn show_state(
    ui: &Ui,
    painter: &Painter,
    rect: Rect,
    name: &str,
    index: usize,
    is_current: bool,
) -> egui::Response {
    let response = ui.interact(rect, ui.scope_id().with(name), Sense::CLICK);
    response.widget_info(|| {
        WidgetInfo::selected(Role::Button, true, is_current, format!("State {name}"))
    });

    let color = theme::state_color(index);
    let (fill, text_color) = if is_current {
        (color, ON_PALETTE)
    } else {
        (ui.visuals().panel_fill, ui.visuals().text_color())
    };
    painter.rect(
        rect,
        4.0,
        fill,
        (if response.hovered() { 2.5 } else { 1.5 }, color),
        StrokeKind::Inside,
    );
    painter.text(rect.center(), Align2::CENTER_CENTER, name, FONT, text_color);
    response
}

/// Draws an arrow from the edge of one box to the edge of another, and returns its middle. It is set a little to one side,
/// so that it does not cover an arrow in the other direction.
fn draw_arrow(painter: &Painter, from: Rect, to: Rect, stroke: Stroke, is_dashed: bool) -> Pos2 {
    let direction = (to.center() - from.center()).normalized();
    let aside = direction.rot90() * 3.5;
    let to_edge = |rect: Rect| (rect.size() / 2.0 / direction).abs().min_elem() + 2.0;
    let start = from.center() + direction * to_edge(from) + aside;
    let tip = to.center() - direction * to_edge(to) + aside;
    let base = tip - direction * 8.0;

    if is_dashed {
        painter.extend(Shape::dashed_line(&[start, base], stroke, 3.0, 3.0));
    } else {
        painter.line_segment([start, base], stroke);
    }
    painter.add(Shape::convex_polygon(
        vec![tip, base + aside, base - aside],
        stroke.color,
        Stroke::NONE,
    ));
    start.lerp(tip, 0.5)
}
