//! The level editor's part of the viewport: clicks, drags and the Delete key, and the items'
//! handles.

use egui::{Key, Pos2, Rect, StrokeKind, vec2};
use glam::Vec2;

use super::{
    LevelEditor, LevelTool,
    items::{self, DragHandle, LevelItem, format_point, snap},
    new_item::{self, NewItem},
    route,
};
use crate::tools::workbench::{
    commands::{AppCommand, EditedFile},
    state::AppState,
    viewport::{Canvas, ViewTransform},
};
use lurcher::{inspector::palette, project::Patch};

/// The meters between the positions that items snap to.
const SNAP_STEP: f32 = 0.5;
/// The meters that positions are rounded to when snapping is off.
const FINE_STEP: f32 = 0.01;
/// A press within so many pixels of a handle picks it up.
const PICK_DISTANCE: f32 = 9.0;
/// An item starts to move once the pointer has moved so many pixels, so that a click only selects.
const DRAG_THRESHOLD: f32 = 3.0;

/// Reads the pointer and the Delete key, and draws the current tool's marks over the level.
pub(crate) fn show(
    canvas: &Canvas,
    state: &AppState,
    editor: &mut LevelEditor,
    commands: &mut Vec<AppCommand>,
) {
    let Some(sandbox) = state.physics() else { return };
    let items = items::all(sandbox.runtime.level(), sandbox.scenario());
    let response = &canvas.response;
    let context = &response.ctx;

    if let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) {
        if context.input(|input| input.pointer.primary_pressed()) && response.contains_pointer() {
            begin_gesture(editor, state, &items, canvas.transform, pointer);
        }
        continue_gesture(canvas, state, editor, &items, pointer, commands);
    }
    if !context.input(|input| input.pointer.any_down()) {
        editor.pressed_at = None;
        editor.dragged = None;
        editor.is_mid_gesture = false;
    }

    let selected = editor.selected_item(&items);
    let wants_delete = !context.egui_wants_keyboard_input()
        && context
            .input(|input| input.key_pressed(Key::Delete) || input.key_pressed(Key::Backspace));
    if wants_delete && let Some(item) = selected {
        editor.delete(item, commands);
    }

    match editor.tool {
        LevelTool::Move | LevelTool::Path => draw_handles(canvas, &items, selected),
        LevelTool::Route => route::draw(canvas, state, &editor.route_ends),
        _ => {}
    }
}

/// Handles a press. With the Move tool, it selects and picks up the item under the pointer.
fn begin_gesture(
    editor: &mut LevelEditor,
    state: &AppState,
    items: &[LevelItem],
    transform: ViewTransform,
    pointer: Pos2,
) {
    editor.pressed_at = Some(transform.to_world(pointer));
    editor.dragged = match editor.tool {
        LevelTool::Move => {
            let picked = pick(items, editor.selected_path.as_deref(), transform, pointer);
            let is_handle = picked.as_ref().is_some_and(|(_, handle)| *handle != DragHandle::Whole);
            if is_handle {
                picked
            } else {
                pick_by_body(state, items, transform, pointer).or(picked)
            }
        }
        _ => None,
    };
    // The Path tool goes on adding to the path that is selected.
    if editor.tool != LevelTool::Path {
        editor.selected_path = editor.dragged.as_ref().map(|(item, _)| item.path.clone());
    }
}

/// Handles each frame from a press up to and including its release.
fn continue_gesture(
    canvas: &Canvas,
    state: &AppState,
    editor: &mut LevelEditor,
    items: &[LevelItem],
    pointer: Pos2,
    commands: &mut Vec<AppCommand>,
) {
    let Some(from) = editor.pressed_at else { return };
    let to = canvas.transform.to_world(pointer);
    let step = if editor.snaps { SNAP_STEP } else { FINE_STEP };
    let is_released = canvas.response.ctx.input(|input| input.pointer.primary_released());

    if let Some((item, handle)) = &editor.dragged
        && (editor.is_mid_gesture || from.distance(to) * canvas.transform.zoom > DRAG_THRESHOLD)
    {
        editor.push_edit(item.file, item.drag(*handle, to - from, step), commands);
        return;
    }

    match editor.tool {
        LevelTool::Move => {}
        LevelTool::Route => {
            if is_released {
                // A third click starts another route.
                if editor.route_ends.len() == 2 {
                    editor.route_ends.clear();
                }
                editor.route_ends.push(to);
            }
        }
        tool => {
            let [start, end] = [from, to].map(|point| snap(point, step));
            if !is_released {
                draw_outline(canvas, tool, start, end);
            } else if let Some(path) =
                editor.selected_item(items).filter(|item| item.path.starts_with("paths/"))
            {
                let point = Patch::Push(format!("{}/points", path.path), format_point(end));
                editor.push_edit(path.file, vec![point], commands);
            } else if let Some(new_item) = new_item::from_drag(state, editor, start, end) {
                place(editor, items, new_item, commands);
            }
        }
    }
}

/// Adds an item to its list. An item of the level is also selected.
fn place(
    editor: &mut LevelEditor,
    items: &[LevelItem],
    new_item: NewItem,
    commands: &mut Vec<AppCommand>,
) {
    let NewItem { file, list, text } = new_item;
    let prefix = format!("{list}/");
    let index = items.iter().filter(|item| item.path.starts_with(&prefix)).count();
    editor.selected_path = (file == EditedFile::Level).then(|| format!("{prefix}{index}"));
    editor.push_edit(file, vec![Patch::Push(list.to_owned(), text)], commands);
}

/// Returns the handle nearest to the pointer, or else the smallest rectangle under the pointer.
fn pick(
    items: &[LevelItem],
    selected_path: Option<&str>,
    transform: ViewTransform,
    pointer: Pos2,
) -> Option<(LevelItem, DragHandle)> {
    // A rectangle has handles only while it is selected. Of two in one place, the later item's
    // wins.
    let mut handles = Vec::new();
    for item in items.iter().rev() {
        if item.rectangle().is_none() || Some(&*item.path) == selected_path {
            for (handle, position) in item.handles() {
                let distance = transform.to_screen(position).distance(pointer);
                if distance < PICK_DISTANCE {
                    handles.push((distance, item, handle));
                }
            }
        }
    }
    if let Some((_, item, handle)) = handles.into_iter().min_by(|(a, ..), (b, ..)| a.total_cmp(b)) {
        return Some((item.clone(), handle));
    }

    let rectangles = items.iter().filter_map(|item| {
        let (min, max) = item.rectangle()?;
        let rect = transform.to_screen_rect(min, max);
        rect.contains(pointer).then_some((rect.area(), item))
    });
    let (_, smallest) = rectangles.min_by(|(a, _), (b, _)| a.total_cmp(b))?;
    Some((smallest.clone(), DragHandle::Whole))
}

/// Returns the handle of the body that is under the pointer. In a platformer that handle is at the body's feet.
fn pick_by_body(
    state: &AppState,
    items: &[LevelItem],
    transform: ViewTransform,
    pointer: Pos2,
) -> Option<(LevelItem, DragHandle)> {
    let point = transform.to_world(pointer);
    let mut bodies = state.world().bodies().filter(|view| view.is_alive).map(|view| view.body);
    let body = bodies.find(|body| (point - body.center()).abs().cmple(body.size / 2.0).all())?;
    let placed: Vec<_> =
        items.iter().filter(|item| item.file == EditedFile::Scenario).cloned().collect();
    pick(&placed, None, transform, transform.to_screen(body.position))
}

/// Draws the item that is being dragged out from `start` to `end`.
fn draw_outline(canvas: &Canvas, tool: LevelTool, start: Vec2, end: Vec2) {
    let Canvas { painter, transform, .. } = canvas;
    let stroke = (1.5, canvas.colors.ink);
    if matches!(tool, LevelTool::Wall | LevelTool::Hazard) {
        painter.rect_stroke(transform.to_screen_rect(start, end), 0.0, stroke, StrokeKind::Middle);
    } else {
        painter.line_segment([transform.to_screen(start), transform.to_screen(end)], stroke);
    }
}

/// Draws each item's handles. A rectangle gets them, and an outline, only while it is selected.
fn draw_handles(canvas: &Canvas, items: &[LevelItem], selected: Option<&LevelItem>) {
    let Canvas { painter, transform, .. } = canvas;
    for item in items {
        let is_selected = Some(item) == selected;
        if let Some((min, max)) = item.rectangle() {
            if !is_selected {
                continue;
            }
            let rect = transform.to_screen_rect(min, max);
            painter.rect_stroke(rect, 0.0, (1.5, palette::SKY), StrokeKind::Outside);
        }

        let fill = if is_selected { palette::SKY } else { canvas.colors.wall };
        for (_, position) in item.handles() {
            let rect = Rect::from_center_size(transform.to_screen(position), vec2(7.0, 7.0));
            painter.rect(rect, 1.0, fill, (1.0, canvas.colors.ink), StrokeKind::Middle);
        }
    }
}
