//! Paints the arena, the fighters, their attacks, and what the enemies warn of.

use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, Ui};
use glam::{Vec2, vec2};
use lurcher::{AttackPhase, Runtime, Telegraph, Zone};

use super::{
    glue,
    world::{
        ARENA, Fighter, HEALTH, PILLAR_CENTER, PILLAR_RADIUS, RADIUS, REACH, SWING_SECONDS, World,
    },
};

pub fn draw(ui: &Ui, world: &World, ai: &Runtime, help: &str) {
    let painter = ui.painter();
    painter.rect_filled(ui.max_rect(), 0.0, Color32::from_gray(24));
    painter.circle_filled(to_screen(PILLAR_CENTER), PILLAR_RADIUS, Color32::from_gray(80));

    for fighter in &world.fighters {
        for strike in world.strikes.iter().filter(|strike| strike.action.body.0 == fighter.id) {
            let stage = strike.attack.stage(&glue::body(ai, fighter), strike.age, strike.age);
            let opacity = match stage.phase {
                AttackPhase::Startup => 0.3 * stage.progress,
                AttackPhase::Active => 0.8,
                AttackPhase::Recovery => 0.0,
            };
            stage.zone.inspect(|zone| draw_zone(painter, zone, opacity));
        }
        let intent = ai.decisions().intent(fighter.id);
        let telegraph = intent.and_then(|intent| intent.telegraph.as_deref());
        draw_fighter(painter, fighter, telegraph.unwrap_or(&Telegraph::default()));
    }
    for flight in &world.flights {
        painter.circle_filled(
            to_screen(flight.projectile.position),
            flight.projectile.radius,
            Color32::LIGHT_RED,
        );
    }

    let corner = to_screen(vec2(12.0, ARENA.y - 8.0));
    painter.text(corner, Align2::LEFT_BOTTOM, help, FontId::default(), Color32::GRAY);
}

/// Draws a circle that fades as the fighter is hurt, a line for its weapon, and its warnings.
fn draw_fighter(painter: &Painter, fighter: &Fighter, telegraph: &Telegraph) {
    let color = match telegraph.tint {
        _ if telegraph.flash => Color32::WHITE,
        Some([red, green, blue]) => Color32::from_rgb(red, green, blue),
        None if fighter.is_player => Color32::LIGHT_BLUE,
        None => Color32::ORANGE,
    };
    let fill = color.gamma_multiply((fighter.health / HEALTH).max(0.0));
    painter.circle(to_screen(fighter.at), RADIUS, fill, Stroke::new(2.0, color));

    let (angle, length) = match &fighter.swing {
        Some(swing) => (3.0 * libm::powf(swing.age / SWING_SECONDS, 3.0) - 1.5, REACH),
        None => (0.0, RADIUS * 1.5),
    };
    let tip = fighter.at + fighter.facing.rotate(lurcher::math::direction(angle)) * length;
    painter.line_segment([to_screen(fighter.at), to_screen(tip)], Stroke::new(3.0, color));

    let above = fighter.at - Vec2::Y * (RADIUS + 6.0);
    if let Some(fraction) = telegraph.meter {
        let ends = [-1.0, 2.0 * fraction - 1.0].map(|x| to_screen(above + Vec2::X * RADIUS * x));
        painter.line_segment(ends, Stroke::new(4.0, Color32::YELLOW));
    }
    if let Some(icon) = &telegraph.icon {
        painter.text(
            to_screen(above),
            Align2::CENTER_BOTTOM,
            icon,
            FontId::proportional(22.0),
            Color32::YELLOW,
        );
    }
    for zone in &telegraph.zones {
        draw_zone(painter, zone, 0.2);
    }
}

fn draw_zone(painter: &Painter, zone: &Zone, opacity: f32) {
    let outline = zone.outline().into_iter().map(to_screen).collect();
    painter.add(Shape::convex_polygon(
        outline,
        Color32::RED.gamma_multiply(opacity),
        (1.0, Color32::RED),
    ));
}

fn to_screen(point: Vec2) -> Pos2 {
    Pos2::from(point.to_array())
}
