//! The level and its bodies.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Stroke, Ui, vec2};
use glam::Vec2;

use super::{Camera, Command, Desk, camera::Lens};
use crate::{
    inspector::{self, palette},
    sandbox::Member,
};

const FLOOR: Color32 = Color32::from_rgb(18, 21, 26);
const GRID: Color32 = Color32::from_rgb(30, 35, 43);
const WALL: Color32 = Color32::from_rgb(72, 80, 94);
const TEXT: Color32 = Color32::from_gray(190);
/// With more bodies than this, only the selected one is named.
const MAX_NAMED: usize = 24;
/// Pixels from a body within which a click picks it, since bodies are small and fast.
const PICK_SLACK: f32 = 30.0;
/// Seconds for which the edge of the view glows after a catch.
const FLASH: f64 = 0.25;

pub(super) fn color(member: &Member) -> Color32 {
    use palette::{BLUE, GREEN, ORANGE, PINK, SKY, VERMILION};
    let colors: &[Color32] = match member.is_player() {
        true => &[Color32::WHITE, Color32::from_rgb(200, 210, 160)],
        false => &[ORANGE, SKY, PINK, GREEN, VERMILION, BLUE],
    };
    colors[member.role.number % colors.len()]
}

pub(super) fn show(ui: &mut Ui, desk: &Desk, camera: &mut Camera, commands: &mut Vec<Command>) {
    let sandbox = &desk.session.sandbox;
    let (view, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
    view.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Arena"));
    let place = |member: &Member| member.previous.lerp(member.body.position, desk.clock.blend());
    let level = sandbox.runtime.level();
    let lens = camera.look(&view, level, sandbox.members().first().map_or(Vec2::ZERO, place));
    painter.rect_filled(view.rect, 0.0, FLOOR);
    grid(&painter, lens);
    for wall in &level.walls {
        painter.rect_filled(lens.area(wall.min, wall.max), 0.0, WALL);
    }
    let seen = view.rect.expand(PICK_SLACK);
    for member in sandbox.members() {
        let at = lens.to_screen(place(member));
        if seen.expand(member.radius() * lens.zoom).contains(at) {
            ball(&painter, desk, member, at, lens.zoom);
        }
    }
    let selected = desk.selected.and_then(|id| sandbox.member(id).zip(sandbox.runtime.inspect(id)));
    if let Some((member, mind)) = selected {
        inspector::diagram(&painter, &|point| lens.to_screen(point), place(member), mind);
    }
    captions(&painter, desk, view.rect);
    // On the press, since a body has moved on by the release.
    if let Some(pointer) =
        view.interact_pointer_pos().filter(|_| ui.input(|i| i.pointer.primary_pressed()))
    {
        let gap = |m: &Member| lens.to_screen(place(m)).distance(pointer) - m.radius() * lens.zoom;
        let nearest = sandbox.members().iter().min_by(|a, b| gap(a).total_cmp(&gap(b)));
        commands
            .extend(nearest.filter(|m| gap(m) < PICK_SLACK).map(|m| Command::Select(m.body.id)));
        ui.memory_mut(|memory| memory.stop_text_input());
    }
}

/// Lines a power of five meters apart, which show motion on an open plain.
fn grid(painter: &Painter, lens: Lens) {
    const MIN_PIXELS: f32 = 24.0;
    let meters = 5_f32.powf((MIN_PIXELS / lens.zoom).log(5.0).ceil());
    let corner = (lens.to_world(lens.rect.left_top()) / meters).floor() * meters;
    let (first, pixels) = (lens.to_screen(corner), meters * lens.zoom);
    for line in -1..=(lens.rect.size().max_elem() / pixels) as i32 + 1 {
        let offset = line as f32 * pixels;
        painter.vline(first.x + offset, lens.rect.y_range(), (1.0, GRID));
        painter.hline(lens.rect.x_range(), first.y + offset, (1.0, GRID));
    }
}

fn ball(painter: &Painter, desk: &Desk, member: &Member, at: Pos2, zoom: f32) {
    let sandbox = &desk.session.sandbox;
    let mind = sandbox.runtime.inspect(member.body.id);
    let is_parked = mind.map_or(!member.is_player(), |mind| mind.fault().is_some());
    let (color, radius) = (color(member), (member.radius() * zoom).max(2.0));
    let is_selected = desk.selected == Some(member.body.id);
    let is_named = is_selected || sandbox.members().len() <= MAX_NAMED;
    let on_screen = |direction: Vec2| vec2(direction.x, -direction.y);
    if is_named {
        let tail = at - on_screen(member.body.velocity.clamp_length_max(30.0)) * 0.12 * zoom;
        painter.line_segment([at, tail], Stroke::new(radius, color.gamma_multiply(0.2)));
    }
    if is_parked {
        painter.circle_stroke(at, radius, Stroke::new(1.5, color));
    } else {
        painter.circle_filled(at, radius, color);
        painter.circle_filled(
            at + on_screen(member.body.facing) * radius * 0.55,
            radius * 0.22,
            FLOOR,
        );
    }
    if is_selected {
        painter.circle_stroke(at, radius + 3.0, Stroke::new(1.5, Color32::WHITE));
    }
    if is_named {
        let state = if is_parked { Some("parked") } else { mind.map(|mind| mind.state()) };
        let name =
            state.map_or(member.name().to_owned(), |state| format!("{}: {state}", member.name()));
        let below = at + vec2(0.0, radius + 5.0);
        painter.text(below, Align2::CENTER_TOP, name, FontId::proportional(12.0), color);
    }
}

fn captions(painter: &Painter, desk: &Desk, rect: Rect) {
    let sandbox = &desk.session.sandbox;
    let write = |text: &str, anchor: Align2, color: Color32| {
        let font = FontId::proportional(13.0);
        let galley = painter.layout(text.to_owned(), font, color, rect.width() - 24.0);
        let place = anchor.align_size_within_rect(galley.size(), rect.shrink(10.0));
        painter.rect_filled(place.expand(4.0), 3.0, FLOOR.gamma_multiply(0.85));
        painter.galley(place.min, galley, color);
    };
    if !sandbox.scenario().about.is_empty() {
        write(&sandbox.scenario().about, Align2::LEFT_TOP, TEXT);
    }
    let steering = match sandbox.members().iter().any(Member::follows_keyboard) {
        false => "",
        true if painter.ctx().egui_wants_keyboard_input() => "Click here to steer again. ",
        true => "Roll with WASD or the arrows. ",
    };
    let hint = format!("{steering}Click an enemy to see its mind. Drag to pan, scroll to zoom.");
    write(&hint, Align2::LEFT_BOTTOM, TEXT.gamma_multiply(0.7));
    let since = sandbox.catches().last.map_or(FLASH, |last| sandbox.seconds() - last);
    if since < FLASH {
        let glow = palette::VERMILION.gamma_multiply((1.0 - since / FLASH) as f32);
        painter.rect_stroke(rect, 0.0, Stroke::new(3.0, glow), egui::StrokeKind::Inside);
    }
}
