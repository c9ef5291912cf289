//! Paints projectiles, and whatever is over within one tick: instant shots, blows and blocks.

use std::f32::consts::TAU;

use egui::{Color32, Mesh, Pos2, emath::Rot2};

use super::{attacks::BLOW, camera::to_screen_axes, scene::ArenaScene, zones::ScreenZone};
use crate::tools::sandbox::{DT, FLASH_TICKS, Flash};
use lurcher::inspector::palette;

const SHOT: Color32 = Color32::from_rgb(255, 220, 170);
/// The color of a projectile that is not the players' own.
const HOSTILE_SHOT: Color32 = Color32::from_rgb(255, 120, 150);

pub(super) fn draw(scene: &ArenaScene) {
    draw_flashes(scene);
    draw_projectiles(scene);
}

/// Draws each projectile as a disk of the size that hits, or as a streak if it has no size. The disks are one mesh,
/// since there may be thousands.
fn draw_projectiles(scene: &ArenaScene) {
    const MIN_RADIUS: f32 = 2.0;

    let ArenaScene { painter, transform, world, colors, .. } = scene;
    // Without physics the projectiles are those of the frame, which has not moved on.
    let interpolation = if world.physics().is_some() { scene.interpolation } else { 1.0 };
    let mut disks = Mesh::default();
    for projectile in world.projectiles() {
        let position = projectile.position - projectile.velocity * DT * (1.0 - interpolation);
        let center = transform.to_screen(position);
        let radius = (projectile.radius * transform.zoom).max(MIN_RADIUS);
        if !transform.rect.expand(radius).contains(center) {
            continue;
        }

        let color = colors.adapt(if &*projectile.team == "player" { SHOT } else { HOSTILE_SHOT });
        if projectile.radius > 0.0 {
            add_disk(&mut disks, center, radius, color);
        } else {
            let tail = position - projectile.velocity.clamp_length_max(20.0) * 0.03;
            painter.line_segment([center, transform.to_screen(tail)], (3.0, color));
        }
    }
    painter.add(disks);
}

fn add_disk(mesh: &mut Mesh, center: Pos2, radius: f32, color: Color32) {
    let corners = if radius < 6.0 { 8 } else { 20 };
    let first = mesh.vertices.len() as u32;
    for corner in 0..corners {
        mesh.colored_vertex(
            center + egui::Vec2::angled(TAU * corner as f32 / corners as f32) * radius,
            color,
        );
    }
    for corner in 1..corners - 1 {
        mesh.add_triangle(first, first + corner, first + corner + 1);
    }
}

/// Draws the recent flashes, which fade as they age.
fn draw_flashes(scene: &ArenaScene) {
    let ArenaScene { painter, transform, world, colors, .. } = *scene;
    for (tick, flash) in world.physics().iter().flat_map(|sandbox| sandbox.flashes()) {
        let opacity = 1.0 - (world.ticks() - tick) as f32 / (FLASH_TICKS + 1) as f32;
        match *flash {
            Flash::Shot { from, to } => {
                let ends = [from, to].map(|end| transform.to_screen(end));
                painter.line_segment(ends, (1.5, colors.adapt(SHOT).gamma_multiply(opacity)));
            }
            Flash::Blow(zone) => {
                ScreenZone::new(zone, transform).fill(
                    painter,
                    BLOW.gamma_multiply(0.6 * opacity),
                    1.0,
                );
            }
            Flash::Deflection { at, toward_attacker } => {
                let origin = transform.to_screen(at);
                for angle in [-1.0, -0.35, 0.35, 1.0] {
                    let spark = Rot2::from_angle(angle) * to_screen_axes(toward_attacker);
                    let ends = [origin + spark * 4.0, origin + spark * 16.0];
                    painter.line_segment(
                        ends,
                        (2.0, colors.adapt(palette::YELLOW).gamma_multiply(opacity)),
                    );
                }
            }
        }
    }
}
