//! The level and its bodies.

use egui::{Align2, Color32, FontId, Painter, Rect, Sense, Stroke, Ui};
use glam::Vec2;

use super::{
    Camera, Command, Desk, Sketch, figures, overlay,
    scenery::{self, FLOOR},
};
use crate::tools::sandbox::Entity;
use lurcher::{View, inspector, inspector::palette};

const TEXT: Color32 = Color32::from_gray(190);
/// Pixels from a body within which a click picks it, since bodies are small and fast.
const PICK_SLACK: f32 = 30.0;
/// Seconds for which the edge of the view glows after a catch.
const FLASH: f64 = 0.25;

pub(super) fn show(
    ui: &mut Ui,
    desk: &Desk,
    camera: &mut Camera,
    sketch: Option<&mut Sketch>,
    commands: &mut Vec<Command>,
) {
    let sandbox = &desk.session.sandbox;
    let (view, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
    view.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Arena"));
    let place = |entity: &Entity| entity.previous.lerp(entity.body.position, desk.clock.blend());
    let terrain = sandbox.runtime.terrain();
    let followed = desk
        .selected
        .filter(|_| camera.follows)
        .and_then(|id| sandbox.entity(id))
        .or(sandbox.entities().first());
    let steers = !desk.clock.is_paused
        && sketch.is_none()
        && sandbox.entities().iter().any(Entity::follows_keyboard);
    let player = followed.map_or(Vec2::ZERO, place);
    let frame = super::camera::framed(terrain, player);
    let lens = camera.look(&view, frame, player, !steers && sketch.is_none());
    let art = Some(&desk.art).filter(|art| desk.layers.art && art.backdrop.is_shown());
    scenery::draw(&painter, lens, terrain, art);
    overlay::draw(&painter, lens, desk);
    super::ghosts::draw(&painter, lens, desk);
    let (seen, alive) = (view.rect.expand(PICK_SLACK), || {
        sandbox.entities().iter().filter(|entity| entity.life.is_alive)
    });
    let middle = |entity: &Entity| lens.to_screen(place(entity) + entity.body.center_offset);
    let shown: Vec<_> = alive()
        .map(|entity| (entity, middle(entity)))
        .filter(|(entity, at)| {
            seen.expand(entity.body.size.max_element() * lens.zoom).contains(*at)
        })
        .collect();
    figures::bodies(&painter, desk, &shown, lens.zoom);
    figures::effects(&painter, lens, sandbox, middle);
    let selected = desk.selected.and_then(|id| {
        sandbox.entity(id).filter(|entity| entity.life.is_alive).zip(sandbox.runtime.inspect(id))
    });
    if let Some((entity, mind)) = selected.filter(|_| sketch.is_none()) {
        inspector::diagram(
            &painter,
            &|point| lens.to_screen(point),
            place(entity) + entity.body.center_offset,
            mind,
        );
    }
    if let Some(sketch) = sketch {
        if view.is_pointer_button_down_on() {
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        return super::sketch::view(&view, &painter, lens, desk, sketch, commands);
    }
    captions(&painter, desk, view.rect);
    camera.stick = steers.then(|| super::stick::dragged(&view, &painter)).flatten();
    let is_aiming = ui.input(|input| input.pointer.secondary_down());
    camera.aim = view
        .hover_pos()
        .or(view.interact_pointer_pos())
        .filter(|_| is_aiming)
        .map(|pointer| lens.to_world(pointer));
    // On the press, since a body has moved on by the release.
    if let Some(pointer) =
        view.interact_pointer_pos().filter(|_| ui.input(|i| i.pointer.primary_pressed()))
    {
        let gap = |m: &Entity| middle(m).distance(pointer) - m.radius() * lens.zoom;
        let nearest = alive().min_by(|a, b| gap(a).total_cmp(&gap(b)));
        commands
            .extend(nearest.filter(|m| gap(m) < PICK_SLACK).map(|m| Command::Select(m.body.id)));
        ui.memory_mut(|memory| memory.stop_text_input());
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
    if sandbox.is_game_replay() {
        write(
            "A game's own recording. Its physics is not run again: after an edit, bodies go where they went, and arrows show the recorded intent in gray and the new one in yellow.",
            Align2::LEFT_TOP,
            TEXT,
        );
    } else if !sandbox.scenario().about.is_empty() {
        write(&sandbox.scenario().about, Align2::LEFT_TOP, TEXT);
    }
    let steering = match sandbox.entities().iter().any(Entity::follows_keyboard)
        && !desk.timeline.is_past(sandbox)
    {
        false => "",
        true if painter.ctx().egui_wants_keyboard_input() => "Click here to steer again. ",
        true if sandbox.runtime.level().view == View::Platformer => {
            "A and D run, Space jumps, W and S climb, J or the right button fires. "
        }
        true => "Roll with WASD or by dragging. Click an enemy to see its mind. ",
    };
    let hint = format!("{steering}F1 lists the keys.");
    write(&hint, Align2::LEFT_BOTTOM, TEXT.gamma_multiply(0.7));
    let since = sandbox.catches().last.map_or(FLASH, |last| sandbox.seconds() - last);
    if since < FLASH {
        let glow = palette::VERMILION.gamma_multiply((1.0 - since / FLASH) as f32);
        painter.rect_stroke(rect, 0.0, Stroke::new(3.0, glow), egui::StrokeKind::Inside);
    }
}
