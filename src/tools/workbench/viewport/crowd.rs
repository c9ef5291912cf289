//! Paints the enemies of a crowd, as a few meshes. Each is an arrowhead in the color of its state, or its sprite.

use std::collections::BTreeMap;

use egui::{Color32, Mesh, epaint::Vertex, vec2};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    camera::to_screen_axes,
    scene::ArenaScene,
    sprites::{BehaviorSprite, Sprites},
    telegraphs,
};
use crate::tools::{workbench::theme, world::BodyView};
use lurcher::MindView;

/// How one enemy of a crowd is drawn.
enum CrowdLook<'a> {
    Arrowhead(Color32),
    Picture { behavior: &'a str, sprite: &'a BehaviorSprite },
}

impl<'a> CrowdLook<'a> {
    fn of(mind: MindView<'a>, sprites: Option<&'a Sprites>) -> Self {
        match sprites.and_then(|sprites| sprites.of(mind)) {
            Some(sprite) => Self::Picture { behavior: mind.behavior(), sprite },
            None if mind.fault().is_some() => Self::Arrowhead(theme::NO_STATE),
            None => Self::Arrowhead(theme::state_color(mind.state_index())),
        }
    }
}

pub(super) fn draw(scene: &ArenaScene, enemies: &[BodyView], sprites: Option<&Sprites>) {
    let runtime = scene.world.runtime();
    let mut arrowheads = Mesh::default();
    arrowheads.reserve_vertices(4 * enemies.len());
    arrowheads.reserve_triangles(2 * enemies.len());
    let mut pictures: BTreeMap<&str, Mesh> = BTreeMap::new();
    // Few crowds have any telegraph, and then no enemy need be looked up.
    let has_telegraphs = telegraphs::any(scene.world);

    // One pass over the minds is quicker than a search for each.
    let mut looks = FxHashMap::with_capacity_and_hasher(runtime.mind_count(), FxBuildHasher);
    looks.extend(runtime.minds().map(|(id, mind)| (id, CrowdLook::of(mind, sprites))));

    for &view in enemies {
        let shown = |color| {
            if has_telegraphs { telegraphs::shown_color(scene.world, view, color) } else { color }
        };
        match looks.get(&view.body.id).unwrap_or(&CrowdLook::Arrowhead(theme::NO_STATE)) {
            CrowdLook::Arrowhead(color) => {
                add_arrowhead(&mut arrowheads, scene, view, shown(*color))
            }
            CrowdLook::Picture { behavior, sprite } => {
                let mesh = pictures.entry(behavior).or_insert_with(|| sprite.empty_mesh());
                sprite.add_to(
                    mesh,
                    view,
                    runtime.level().view,
                    scene.rect_of(view),
                    shown(Color32::WHITE),
                );
            }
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
