//! The pointer's gestures in the arena, and their handles.

use egui::{Align2, Color32, FontId, Key, Painter, Pos2, Rect, Response, StrokeKind, vec2};
use glam::Vec2;

use super::{
    Sketch, Tool,
    things::{self, Grip, Thing, number, pair},
};
use crate::tools::workbench::{Command, Desk, camera::Lens};
use lurcher::{
    Body, inspector,
    inspector::palette,
    nav::{ClearanceGrid, PathQuery, PlatformRouter},
    project::Patch,
};

/// Meters between the places that things snap to, and with snapping off.
const SNAP: f32 = 0.5;
const FINE: f32 = 0.01;
/// Pixels within which a handle is picked.
const REACH: f32 = 9.0;

pub(in crate::tools::workbench) fn show(
    view: &Response,
    painter: &Painter,
    lens: Lens,
    desk: &Desk,
    sketch: &mut Sketch,
    commands: &mut Vec<Command>,
) {
    let sandbox = &desk.session.sandbox;
    let things = things::all(sandbox.runtime.level(), sandbox.scenario());
    let snap = if sketch.is_free { FINE } else { SNAP };
    let pointer = view.interact_pointer_pos().or(view.hover_pos());
    let (is_pressed, is_released) = view.ctx.input(|input| {
        (
            input.pointer.primary_pressed() && view.contains_pointer(),
            input.pointer.primary_released(),
        )
    });
    if let Some(pointer) = pointer.filter(|_| is_pressed) {
        sketch.pressed_at = Some(lens.to_world(pointer));
        sketch.held = pick(&things, sketch.chosen.as_deref(), lens, pointer)
            .filter(|_| sketch.tool == Tool::Move);
        sketch.chosen = sketch.held.as_ref().map(|(thing, _)| thing.path.clone());
    }
    if let Some((from, to)) = sketch.pressed_at.zip(pointer.map(|pointer| lens.to_world(pointer))) {
        let [start, end] = [from, to].map(|point| (point / snap).round() * snap);
        match (sketch.held.clone(), sketch.tool) {
            (Some((thing, grip)), _)
                if sketch.is_mid_gesture || from.distance(to) * lens.zoom > 3.0 =>
            {
                commands.push(sketch.stroke(thing.is_in_level, thing.moved(grip, to - from, snap)))
            }
            (_, Tool::Route) if is_released => {
                sketch.ends = sketch
                    .ends
                    .iter()
                    .copied()
                    .filter(|_| sketch.ends.len() == 1)
                    .chain([to])
                    .collect()
            }
            (_, Tool::Move | Tool::Route) => {}
            (_, tool) if is_released => {
                let (is_in_level, list, item) = new_item(desk, sketch, tool, start, end);
                sketch.chosen = Some(format!(
                    "{list}/{}",
                    things
                        .iter()
                        .filter(|thing| thing.path.starts_with(&format!("{list}/")))
                        .count()
                ))
                .filter(|_| is_in_level);
                commands.push(sketch.stroke(is_in_level, vec![Patch::Push(list.to_owned(), item)]));
            }
            (_, Tool::Wall | Tool::Hazard) => {
                _ = painter.rect_stroke(
                    lens.area(start, end),
                    0.0,
                    (1.5, Color32::WHITE),
                    StrokeKind::Middle,
                )
            }
            _ => {
                _ = painter.line_segment(
                    [start, end].map(|end| lens.to_screen(end)),
                    (1.5, Color32::WHITE),
                )
            }
        }
    }
    if !view.ctx.input(|input| input.pointer.any_down()) {
        (sketch.pressed_at, sketch.held, sketch.is_mid_gesture) = (None, None, false);
    }
    let chosen = things.iter().find(|thing| Some(&thing.path) == sketch.chosen.as_ref());
    if !view.ctx.egui_wants_keyboard_input()
        && view
            .ctx
            .input(|input| input.key_pressed(Key::Delete) || input.key_pressed(Key::Backspace))
    {
        commands.extend(chosen.and_then(|thing| sketch.delete(thing)));
    }
    for thing in things.iter().filter(|_| sketch.tool == Tool::Move) {
        let is_chosen = Some(thing) == chosen;
        if let Some((min, max)) = thing.rectangle().filter(|_| is_chosen) {
            painter.rect_stroke(lens.area(min, max), 0.0, (1.5, palette::SKY), StrokeKind::Outside);
        }
        for (_, at) in thing.grips().filter(|_| is_chosen || thing.rectangle().is_none()) {
            let fill = if is_chosen { palette::SKY } else { Color32::from_gray(70) };
            painter.rect(
                Rect::from_center_size(lens.to_screen(at), vec2(7.0, 7.0)),
                1.0,
                fill,
                (1.0, Color32::WHITE),
                StrokeKind::Middle,
            );
        }
    }
    if sketch.tool == Tool::Route {
        route(view, painter, lens, desk, &sketch.ends);
    }
}

impl Sketch {
    pub(super) fn delete(&mut self, thing: &Thing) -> Option<Command> {
        self.chosen.take_if(|_| thing.path != "player")?;
        Some(self.stroke(thing.is_in_level, vec![Patch::Remove(thing.path.clone())]))
    }
}

/// A handle, or else the smallest rectangle under the pointer.
fn pick(
    things: &[Thing],
    chosen: Option<&str>,
    lens: Lens,
    pointer: Pos2,
) -> Option<(Thing, Grip)> {
    let with_handles = things
        .iter()
        .rev()
        .filter(|thing| thing.rectangle().is_none() || Some(&*thing.path) == chosen);
    let handles = with_handles.flat_map(|thing| {
        thing.grips().map(move |(grip, at)| (lens.to_screen(at).distance(pointer), thing, grip))
    });
    let areas = things.iter().filter_map(|thing| {
        Some((
            thing
                .rectangle()
                .map(|(min, max)| lens.area(min, max))
                .filter(|area| area.contains(pointer))?
                .area(),
            thing,
            Grip::Whole,
        ))
    });
    let least = |a: &(f32, _, _), b: &(f32, _, _)| a.0.total_cmp(&b.0);
    handles
        .filter(|(gap, ..)| *gap < REACH)
        .min_by(least)
        .or_else(|| areas.min_by(least))
        .map(|(_, thing, grip)| (thing.clone(), grip))
}

/// For a drag from `start` to `end`, which a click has alike: its file, its list and its text.
fn new_item(
    desk: &Desk,
    sketch: &Sketch,
    tool: Tool,
    start: Vec2,
    end: Vec2,
) -> (bool, &'static str, String) {
    let (runtime, min) = (&desk.session.sandbox.runtime, start.min(end));
    let size = (end - start).abs().map(|side| if side > 0.0 { side } else { 1.0 });
    let floor = runtime
        .terrain()
        .floor_below(Vec2::splat(0.01), end + Vec2::Y * 0.3, 1e3)
        .filter(|_| desk.graph.is_some());
    let (area, stood) =
        (format!("(min: {}, max: {})", pair(min), pair(min + size)), pair(floor.unwrap_or(end)));
    let name = (1..)
        .map(|number| format!("node{number}"))
        .find(|name| runtime.terrain().find_node(name).is_none())
        .unwrap_or_default();
    match tool {
        Tool::Hazard => (true, "hazards", area),
        Tool::Platform => (
            true,
            "platforms",
            format!("(at: {}, width: {})", pair(start.with_x(min.x)), number(size.x)),
        ),
        Tool::Ladder => (
            true,
            "ladders",
            format!("(at: {}, height: {})", pair(start.with_y(min.y)), number(size.y)),
        ),
        Tool::Portal => (
            true,
            "portals",
            format!(
                "(from: {}, to: {})",
                pair(start),
                pair(if start == end { end + Vec2::X * 3.0 } else { end })
            ),
        ),
        Tool::Node => (true, "nodes", format!("(name: {name:?}, at: {stood})")),
        Tool::Spawn => (true, "spawns", format!("(at: {})", pair(end))),
        Tool::Enemy => (
            false,
            "enemies",
            format!(
                "(script: {:?}, at: {})",
                sketch.script.as_deref().unwrap_or_default(),
                pair(end)
            ),
        ),
        _ => (true, "walls", area),
    }
}

fn route(view: &Response, painter: &Painter, lens: Lens, desk: &Desk, ends: &[Vec2]) {
    ends.iter()
        .for_each(|end| _ = painter.circle_stroke(lens.to_screen(*end), 6.0, (2.0, palette::SKY)));
    let ([from, to], terrain) = (
        if let [from, to] = ends { [from, to] } else { return },
        desk.session.sandbox.runtime.terrain(),
    );
    let selected = desk.selected.and_then(|id| desk.session.sandbox.entity(id));
    let body =
        &Body::new(0, *from).with_size(selected.map_or(Vec2::ONE, |entity| entity.body.size));
    let found = match &desk.graph {
        Some(graph) => PlatformRouter::new(graph.clone()).steps(terrain, body, *to, true),
        None => ClearanceGrid::new(terrain, body.size).and_then(|clearance| {
            PathQuery { terrain, body, goal: *to }.steps(&clearance, &mut Default::default())
        }),
    };
    let said = match found {
        Ok(steps) => {
            inspector::route(painter, &|point| lens.to_screen(point), &steps);
            format!(
                "The route takes {:.2} s",
                steps.iter().map(|step| step.cost).sum::<f32>() + 0.0
            )
        }
        Err(why) => format!("No route: {}", why.text()),
    };
    view.ctx.accesskit_node_builder(view.id, |node| node.set_value(said.clone()));
    let at = lens.to_screen(*to) - vec2(0.0, 10.0);
    let text = painter.text(
        at,
        Align2::CENTER_BOTTOM,
        &said,
        FontId::proportional(13.0),
        Color32::TRANSPARENT,
    );
    painter.rect_filled(text.expand(3.0), 3.0, Color32::from_black_alpha(220));
    painter.text(at, Align2::CENTER_BOTTOM, said, FontId::proportional(13.0), Color32::WHITE);
}
