//! Paints the enemies of a crowd, as a few meshes. Each is an arrowhead in the color of its state, or its sprite.

use std::collections::BTreeMap;

use egui::{Color32, Mesh, epaint::Vertex, vec2};

use super::{camera::to_screen_axes, scene::ArenaScene, sprites::Sprites, telegraphs};
use crate::tools::{workbench::theme, world::BodyView};

pub(super) fn draw(scene: &ArenaScene, enemies: &[BodyView], sprites: Option<&Sprites>) {
    let runtime = scene.world.runtime();
    let mut arrowheads = Mesh::default();
    arrowheads.reserve_vertices(4 * enemies.len());
    arrowheads.reserve_triangles(2 * enemies.len());
    let mut pictures: BTreeMap<&str, Mesh> = BTreeMap::new();
    // Few crowds have any telegraph, and then no enemy need be looked up.
    let has_telegraphs = telegraphs::any(scene.world);

    for &view in enemies {
        let mind = runtime.inspect(view.body.id);
        let shown = |color| {
            if has_telegraphs { telegraphs::shown_color(scene.world, view, color) } else { color }
        };
        if let Some(mind) = mind
            && let Some(sprite) = sprites.and_then(|sprites| sprites.of(mind))
        {
            let mesh = pictures.entry(mind.behavior()).or_insert_with(|| sprite.empty_mesh());
            sprite.add_to(
                mesh,
                view,
                runtime.level().view,
                scene.rect_of(view),
                shown(Color32::WHITE),
            );
        } else {
            let running = mind.filter(|mind| mind.fault().is_none());
            let color =
                running.map_or(theme::NO_STATE, |mind| theme::state_color(mind.state_index()));
            add_arrowhead(&mut arrowheads, scene, view, shown(color));
        }
    }
    scene.painter.extend(pictures.into_values().chain([arrowheads]).map(egui::Shape::mesh));
}

fn add_arrowhead(mesh: &mut Mesh, scene: &ArenaScene, view: BodyView, color: Color32) {
    let center = scene.center_of(view);
    let half_size =
        (vec2(view.body.size.x, view.body.size.y) * scene.transform.zoom / 2.0).max(vec2(1.5, 1.5));
    let facing = to_screen_axes(view.body.facing);
    let [ahead, aside] = [facing * half_size, facing.rot90() * half_size];

    let first = mesh.vertices.len() as u32;
    let corners =
        [ahead * 1.25, aside * 0.95 - ahead * 0.75, ahead * -0.5, aside * -0.95 - ahead * 0.75];
    mesh.vertices.extend(corners.map(|corner| Vertex::untextured(center + corner, color)));
    mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
}
