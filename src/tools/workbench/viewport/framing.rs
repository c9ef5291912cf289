//! Decides what the camera should look at: the whole level, or the action.

use egui::Rect;
use glam::Vec2;

use super::{camera::ViewTransform, scene::drawn_center};
use crate::tools::world::{BodyView, World};
use lurcher::View;

/// An enemy within so many meters of a player or of the selected body is part of the action.
const ACTION_METERS: f32 = 24.0;
/// The meters that are kept in view around the action.
const MARGIN: f32 = 4.0;
/// The pixels that are kept clear around the action, even beside the level's edge. The captions are there.
const CLEAR_PIXELS: f32 = 70.0;
/// The height of a caption of one line, in pixels.
const CAPTION_HEIGHT: f32 = 20.0;
/// Half of the least that is kept in view, in meters.
const MIN_HALF_EXTENT: Vec2 = Vec2::new(13.0, 8.0);
/// The camera zooms in only when it could be this many times closer, so that it does not pump.
const ZOOM_SLACK: f32 = 1.3;
/// How far the middle of the action may stray before the camera follows, as a share of the way to the edge of the view.
const LEEWAY: f32 = 0.25;
/// The most players that the action is sought around.
const MAX_PLAYERS: usize = 4;

/// Returns the view of the whole level. A level with no walls has no such view.
pub(super) fn whole_level(world: &dyn World, rect: Rect) -> Option<ViewTransform> {
    let between_captions = rect.shrink2(egui::vec2(0.0, CAPTION_HEIGHT.min(rect.height() * 0.05)));
    Some(ViewTransform { rect, ..ViewTransform::fitting(between_captions, level_bounds(world)?) })
}

fn level_bounds(world: &dyn World) -> Option<(Vec2, Vec2)> {
    let terrain = world.runtime().terrain();
    // A jump may go over the top of a level that has no ceiling.
    let headroom = if terrain.level().view == View::Platformer { 4.0 } else { 0.0 };
    let (min, max) = terrain.bounds()?;
    Some((min, max + Vec2::Y * headroom))
}

/// Returns a view that holds the action, and differs as little as it can from `last`, which this returned before.
/// It also holds `ghost`, which is where the selected body was in the old run.
pub(super) fn action(
    world: &dyn World,
    selected: Option<BodyView>,
    ghost: Option<Vec2>,
    interpolation: f32,
    rect: Rect,
    last: Option<ViewTransform>,
) -> ViewTransform {
    let Some((low, high)) = action_bounds(world, selected, interpolation) else {
        let empty = || ViewTransform::fitting(rect, (-MIN_HALF_EXTENT, MIN_HALF_EXTENT));
        return last
            .filter(|last| last.rect == rect)
            .or(whole_level(world, rect))
            .unwrap_or_else(empty);
    };
    let (low, high) = ghost.map_or((low, high), |ghost| (low.min(ghost), high.max(ghost)));
    let middle = (low + high) / 2.0;
    let half_extent = ((high - low) / 2.0 + MARGIN).max(MIN_HALF_EXTENT);
    let closest = ViewTransform::fitting(rect, (middle - half_extent, middle + half_extent));

    let mut view = last.filter(|last| last.rect == rect).unwrap_or(closest);
    view.zoom = view.zoom.clamp(closest.zoom / ZOOM_SLACK, closest.zoom);
    let leeway = view.half_extent() * LEEWAY;
    view.center = keep_between(view.center, middle - leeway, middle + leeway);
    let holding_action = |view: ViewTransform, margin: f32| {
        let reach = view.half_extent() - margin;
        keep_between(view.center, high - reach, low + reach)
    };
    view.center = holding_action(view, MARGIN);

    // The view shows no more of what is outside the level than it must.
    let holds_action = |(min, max): &(Vec2, Vec2)| low.cmpge(*min).all() && high.cmple(*max).all();
    if let Some((min, max)) = level_bounds(world).filter(holds_action) {
        view.zoom = view.zoom.max(ViewTransform::fitting(rect, (min, max)).zoom);
        view.center = keep_between(view.center, min + view.half_extent(), max - view.half_extent());
        view.center = holding_action(view, MARGIN.min(CLEAR_PIXELS / view.zoom));
    }
    view
}

/// Clamps each coordinate. Where the least is greater than the greatest, it goes midway between them.
fn keep_between(point: Vec2, least: Vec2, greatest: Vec2) -> Vec2 {
    Vec2::select(least.cmpgt(greatest), (least + greatest) / 2.0, point.max(least).min(greatest))
}

/// Returns the corners of the box around the players, the selected body, and the enemies near them. With neither players
/// nor a selected body, it is the box around all enemies.
fn action_bounds(
    world: &dyn World,
    selected: Option<BodyView>,
    interpolation: f32,
) -> Option<(Vec2, Vec2)> {
    let players = world.bodies().take_while(BodyView::is_player).take(MAX_PLAYERS);
    let leads = players.chain(selected).filter(|view| view.is_alive);
    let leads: Vec<Vec2> = leads.map(|view| drawn_center(view, interpolation)).collect();
    let is_near = |point: &Vec2| {
        leads.is_empty()
            || leads
                .iter()
                .any(|lead| lead.distance_squared(*point) < ACTION_METERS * ACTION_METERS)
    };

    let enemies = world.bodies().filter(|view| view.is_alive && view.is_enemy());
    let points = enemies
        .map(|view| drawn_center(view, interpolation))
        .filter(is_near)
        .chain(leads.iter().copied());
    points
        .map(|point| (point, point))
        .reduce(|(min, max), (point, _)| (min.min(point), max.max(point)))
}
