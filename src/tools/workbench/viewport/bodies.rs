//! Paints players, enemies and pickups, with their states, their health, their defenses and their names.

use egui::{Color32, Rect, Shape, Stroke, vec2};

use super::{
    camera::to_screen_axes, crowd, scene::ArenaScene, silhouette::Silhouette, sprites::Sprites,
    telegraphs,
};
use crate::tools::{
    sandbox::Entity,
    scenario::Side,
    workbench::{
        labels::{PictureLabel, Priority},
        state::Overlay,
        theme::{self, ON_PALETTE, body_color},
    },
    world::BodyView,
};
use lurcher::{BodyId, MindView, View, inspector::palette};

/// With more bodies than this in view, only the players and the selected body are named.
const MAX_NAMED: usize = 24;
/// With more bodies than this in view, enemies are drawn as a crowd.
const MAX_DETAILED: usize = 500;
/// The number of ticks for which a body flashes when it is hurt.
const HURT_TICKS: u64 = 6;
/// A body that is narrower than this, in pixels, has no room for eyes or for the sign of its state.
const MIN_PIXELS_FOR_FACE: f32 = 11.0;

/// Draws the bodies that are in view.
pub(super) fn draw(scene: &ArenaScene, selected: Option<BodyId>, sprites: &Sprites) {
    let sprites =
        Some(sprites).filter(|sprites| !sprites.is_empty() && scene.shows(Overlay::Sprites));
    let is_in_view = |view: &BodyView| {
        let margin = view.body.size.max_element() * scene.transform.zoom + 10.0;
        scene.transform.rect.expand(margin).contains(scene.center_of(*view))
    };
    let mut others = Vec::with_capacity(scene.world.bodies().len());
    let mut leads = Vec::new();
    for view in scene
        .world
        .bodies()
        .filter(|view| view.is_alive && view.side != Side::Projectile)
        .filter(is_in_view)
    {
        let is_lead = !view.is_enemy() || selected == Some(view.body.id);
        if is_lead { leads.push(view) } else { others.push(view) }
    }

    let is_named = others.len() + leads.len() <= MAX_NAMED;
    if others.len() > MAX_DETAILED {
        crowd::draw(scene, &others, sprites);
        others.clear();
    }
    for view in others.into_iter().chain(leads) {
        let is_selected = selected == Some(view.body.id);
        let rect = scene.rect_of(view);
        if view.is_pickup() {
            draw_pickup(scene, rect);
            continue;
        }
        let mind = scene.world.runtime().inspect(view.body.id);
        draw_body(scene, view, mind, is_selected, sprites);
        if is_named || is_selected || view.is_player() {
            scene.labels.reserve(rect);
            add_name(scene, view, mind, is_selected);
        }
    }
}

fn draw_pickup(scene: &ArenaScene, rect: Rect) {
    for arm in [vec2(1.0, 0.34), vec2(0.34, 1.0)] {
        scene.painter.rect_filled(
            Rect::from_center_size(rect.center(), rect.size() * arm),
            1.0,
            palette::GREEN,
        );
    }
}

/// Returns whether a fault has stopped the body's script, or the script has not loaded.
fn is_parked(view: BodyView, mind: Option<MindView>) -> bool {
    mind.map_or(!view.is_player(), |mind| mind.fault().is_some())
}

fn draw_body(
    scene: &ArenaScene,
    view: BodyView,
    mind: Option<MindView>,
    is_selected: bool,
    sprites: Option<&Sprites>,
) {
    let ArenaScene { painter, world, colors, .. } = scene;
    let rect = scene.rect_of(view);
    let level_view = world.runtime().level().view;
    let silhouette = |rect| Silhouette::new(view, level_view, rect, view.body.facing);
    let hurt_at = view.entity.and_then(|entity| entity.life.hurt_at);
    let is_hurt = hurt_at.is_some_and(|tick| world.ticks() < tick + HURT_TICKS);
    let shown_color = |own| {
        let color =
            if is_hurt { Color32::LIGHT_RED } else { telegraphs::shown_color(*world, view, own) };
        if view.is_invulnerable() { color.gamma_multiply(0.55) } else { color }
    };

    if level_view == View::TopDown && rect.width() >= MIN_PIXELS_FOR_FACE {
        draw_wake(scene, view, rect);
    }
    if is_parked(view, mind) {
        painter.add(Shape::closed_line(
            silhouette(rect).outline,
            (1.5, colors.adapt(body_color(view))),
        ));
    } else if let Some(sprite) = sprites.zip(mind).and_then(|(sprites, mind)| sprites.of(mind)) {
        let mut mesh = sprite.empty_mesh();
        sprite.add_to(&mut mesh, view, level_view, rect, shown_color(Color32::WHITE));
        painter.add(mesh);
    } else {
        let Silhouette { outline, eyes, back } = silhouette(rect);
        let radius = rect.size().min_elem() / 2.0;
        painter.add(Shape::convex_polygon(
            outline,
            shown_color(body_color(view)),
            (1.2, ON_PALETTE),
        ));
        if 2.0 * radius >= MIN_PIXELS_FOR_FACE {
            eyes.into_iter()
                .for_each(|eye| _ = painter.circle_filled(eye, radius * 0.15, ON_PALETTE));
            if let Some(mind) = mind {
                painter.circle(
                    back,
                    radius * 0.34,
                    theme::state_color(mind.state_index()),
                    (1.0, ON_PALETTE),
                );
            }
        }
    }

    if is_selected {
        painter.add(Shape::closed_line(silhouette(rect.expand(3.5)).outline, (1.5, colors.ink)));
    }
    if let Some(entity) = view.entity {
        draw_guard(scene, entity, rect);
        draw_health_bar(scene, entity, rect);
    }
    if let Some(telegraph) = telegraphs::of(*world, view) {
        telegraphs::draw_above(scene, telegraph, rect);
    }
}

/// Draws a faint streak behind a body that moves.
fn draw_wake(scene: &ArenaScene, view: BodyView, rect: Rect) {
    let behind =
        -to_screen_axes(view.body.velocity.clamp_length_max(30.0)) * 0.16 * scene.transform.zoom;
    if behind.length() > rect.width() / 2.0 {
        let aside = behind.normalized().rot90() * rect.width() * 0.4;
        let corners = [aside, behind, -aside].map(|offset| rect.center() + offset);
        let color = scene.colors.adapt(body_color(view)).gamma_multiply(0.2);
        scene.painter.add(Shape::convex_polygon(corners.into(), color, Stroke::NONE));
    }
}

fn add_name(scene: &ArenaScene, view: BodyView, mind: Option<MindView>, is_selected: bool) {
    if !scene.shows(Overlay::Names) {
        return;
    }
    let chip = match mind {
        _ if is_parked(view, mind) => Some(("parked".to_owned(), theme::NO_STATE)),
        Some(mind) => Some((mind.state().to_owned(), theme::state_color(mind.state_index()))),
        None => None,
    };
    let priority = if is_selected { Priority::SelectedBody } else { Priority::Body };
    let label = PictureLabel::below(
        scene.rect_of(view).expand(3.0),
        view.title,
        scene.colors.ink,
        priority,
    );
    scene.labels.add(PictureLabel { chip, ..label });
}

/// Draws the arc from which hits do nothing to a body: its shield, or a whole ring while it parries.
fn draw_guard(scene: &ArenaScene, entity: &Entity, body: Rect) {
    const SEGMENTS: u8 = 24;

    let degrees = if entity.evasion.is_parrying { 360.0 } else { entity.block_degrees() };
    if degrees > 0.0 {
        let heading = to_screen_axes(entity.body.facing).angle();
        let radius = body.size().max_elem() / 2.0 + 5.0;
        let points = (0..=SEGMENTS).map(|index| {
            let angle =
                heading + degrees.to_radians() * (f32::from(index) / f32::from(SEGMENTS) - 0.5);
            body.center() + egui::Vec2::angled(angle) * radius
        });
        scene.painter.line(points.collect(), (4.0, scene.colors.adapt(palette::SKY)));
    }
}

/// Draws a bar over a body that has lost some of its health.
fn draw_health_bar(scene: &ArenaScene, entity: &Entity, body: Rect) {
    if let (Some(health), Some(full)) = (entity.health, entity.full_health())
        && health < full
    {
        let size = vec2(body.width().max(20.0), 3.0);
        let bar = Rect::from_center_size(body.center_top() - vec2(0.0, 7.0), size);
        let filled = bar.with_max_x(bar.left() + bar.width() * health / full);
        scene.painter.rect_filled(bar, 0.0, scene.colors.adapt(Color32::from_gray(70)));
        scene.painter.rect_filled(filled, 0.0, scene.colors.adapt(body_color(entity.into())));
        scene.labels.reserve(bar);
    }
}
