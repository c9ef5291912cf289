//! Paints what enemies show to the player: cones of sight, danger zones, colors, icons and meters.

use egui::{Align2, Color32, FontId, Rect, vec2};
use glam::Vec2;

use super::{attacks::BLOW, scene::ArenaScene, zones::ScreenZone};
use crate::tools::{
    workbench::{
        labels::{PictureLabel, Priority},
        state::Overlay,
    },
    world::{BodyView, World},
};
use lurcher::{SightCone, Telegraph, inspector::palette};

/// The most cones that are drawn at once, since each casts many rays.
const MAX_CONES: usize = 200;

/// A body that blinks is white for so many ticks, and then its own color for as many.
const BLINK_TICKS: u64 = 10;

/// Returns what a body's script shows in this tick.
pub(super) fn of<'a>(world: &'a dyn World, view: BodyView) -> Option<&'a Telegraph> {
    // Before the first tick, the runtime still has the decisions from before the restart.
    let decisions = Some(world.runtime().decisions()).filter(|_| world.ticks() > 0)?;
    decisions.intent(view.body.id)?.telegraph.as_deref()
}

/// Returns whether any script shows anything in this tick.
pub(super) fn any(world: &dyn World) -> bool {
    world.runtime().decisions().intents().any(|(_, intent)| intent.telegraph.is_some())
}

/// Returns the color that a body whose own is `color` has in this tick.
pub(super) fn shown_color(world: &dyn World, view: BodyView, color: Color32) -> Color32 {
    match of(world, view) {
        Some(telegraph) if telegraph.flash && (world.ticks() / BLINK_TICKS).is_multiple_of(2) => {
            Color32::WHITE
        }
        Some(Telegraph { tint: Some([red, green, blue]), .. }) => {
            Color32::from_rgb(*red, *green, *blue)
        }
        _ => color,
    }
}

/// Draws every enemy's cones and danger zones, which go under the bodies.
pub(super) fn draw_on_ground(scene: &ArenaScene) {
    let ArenaScene { painter, transform, world, .. } = *scene;
    if !any(world) {
        return;
    }

    let mut cones_drawn = 0;
    for view in
        world.bodies().filter(|view| !view.entity.is_some_and(|entity| entity.life.is_despawned))
    {
        let Some(telegraph) = of(world, view) else { continue };
        for cone in telegraph.cones.iter().filter(|_| scene.shows(Overlay::Sight)) {
            let eye = scene.center_of(view);
            if cones_drawn < MAX_CONES
                && transform.rect.expand(cone.range * transform.zoom).contains(eye)
            {
                draw_cone(scene, transform.to_world(eye), cone);
                cones_drawn += 1;
            }
        }
        for zone in telegraph.zones.iter().filter(|_| scene.shows(Overlay::Attacks)) {
            let zone = ScreenZone::new(*zone, transform);
            zone.fill(painter, BLOW.gamma_multiply(0.22), 1.0);
            zone.stroke(painter, (1.0, BLOW.gamma_multiply(0.7)));
        }
    }
}

/// Draws a cone as far as the walls let the enemy see. As the enemy notices someone, it reddens and fills up.
fn draw_cone(scene: &ArenaScene, eye: Vec2, cone: &SightCone) {
    const DEGREES_PER_RAY: f32 = 1.5;

    let ArenaScene { painter, transform, world, colors, .. } = *scene;
    let terrain = world.runtime().terrain();
    let gaps = (cone.degrees / DEGREES_PER_RAY).ceil().max(1.0);
    let rim = (0..=gaps as u32).map(|ray| {
        let angle = cone.degrees.to_radians() * (ray as f32 / gaps - 0.5);
        let limit = eye + Vec2::from_angle(angle).rotate(cone.facing) * cone.range.min(1e4);
        terrain.ray(eye, limit).unwrap_or(limit)
    });
    let tip = (cone.degrees < 360.0).then_some(eye);
    let outline = tip.into_iter().chain(rim).map(|point| transform.to_screen(point)).collect();

    let color = colors.adapt(palette::YELLOW).lerp_to_gamma(BLOW, cone.alertness);
    let zone = ScreenZone { center: transform.to_screen(eye), outline };
    zone.fill(painter, color.gamma_multiply(0.12), 1.0);
    if cone.alertness > 0.0 {
        zone.fill(painter, color.gamma_multiply(0.12), cone.alertness);
    }
}

/// Draws the meter and the icon of a body that fills `body` on the screen. They go above its health bar.
pub(super) fn draw_above(scene: &ArenaScene, telegraph: &Telegraph, body: Rect) {
    let color = scene.colors.adapt(palette::YELLOW);
    let mut bottom = body.center_top() - vec2(0.0, 11.0);
    if let Some(fraction) = telegraph.meter {
        let bar = Align2::CENTER_BOTTOM.anchor_size(bottom, vec2(body.width().max(26.0), 5.0));
        scene.painter.rect_filled(bar, 1.0, scene.colors.adapt(Color32::from_gray(70)));
        scene.painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * fraction), 1.0, color);
        scene.labels.reserve(bar);
        bottom.y = bar.top();
    }
    if let Some(icon) = &telegraph.icon {
        let label = PictureLabel::at(bottom, Align2::CENTER_BOTTOM, icon, color, Priority::Signal);
        scene.labels.add(PictureLabel { font: FontId::proportional(22.0), ..label });
    }
}
