//! Paints navigation over the level: the graph's links, the jumps that miss, nodes, spawns and paths.

use egui::{Align2, Color32, Shape, Stroke, vec2};
use glam::Vec2;

use super::{camera::to_screen_axes, scene::ArenaScene};
use crate::tools::workbench::state::{AppState, Overlay};
use lurcher::{
    Level, Node,
    inspector::palette::{GREEN, VERMILION, YELLOW},
    nav::{Graph, LinkKind, PLAYER_WEIGHT},
};

const SPAWN: Color32 = Color32::from_rgb(255, 80, 80);
/// The zoom, in pixels to the meter, below which names and scores would only cover each other.
const MIN_ZOOM_FOR_LABELS: f32 = 5.0;

/// Draws the layers that the designer has turned on.
pub(super) fn draw(scene: &ArenaScene, state: &AppState) {
    if let Some(graph) = &state.selection.graph {
        if scene.shows(Overlay::Links) {
            draw_links(scene, graph);
        }
        if scene.shows(Overlay::Misses) {
            draw_misses(scene, graph);
        }
    }

    if scene.shows(Overlay::Nodes) {
        let level = state.runtime().level();
        for (index, node) in level.nodes.iter().enumerate() {
            draw_node(scene, state, index, node);
        }
        draw_spawns(scene, level);
        draw_paths(scene, level);
    }
}

fn draw_links(scene: &ArenaScene, graph: &Graph) {
    let ArenaScene { painter, transform, colors, .. } = *scene;
    let stroke = Stroke::new(1.0, colors.adapt(YELLOW).gamma_multiply(0.42));
    for link in graph.links() {
        let bounds = transform.to_screen_rect(link.takeoff, link.landing).expand(100.0);
        if !bounds.intersects(transform.rect) {
            continue;
        }

        let path = link.path().iter().map(|point| transform.to_screen(*point));
        match link.kind {
            // A walk has a link in each direction, and one line shows both.
            LinkKind::Walk if link.speed < 0.0 => {}
            LinkKind::Walk => {
                let ends = [link.takeoff, link.landing].map(|end| transform.to_screen(end));
                painter.line_segment(ends, stroke);
            }
            // The last point is beyond the portal.
            LinkKind::Portal => {
                painter.add(Shape::line(path.rev().skip(1).collect(), stroke));
            }
            _ => {
                painter.add(Shape::line(path.collect(), stroke));
            }
        }
    }

    for graph_node in graph.nodes() {
        let center = transform.to_screen(graph_node.at);
        if transform.rect.contains(center) {
            painter.circle_filled(center, 1.5, colors.adapt(YELLOW).gamma_multiply(0.7));
        }
    }
}

/// Draws each jump that was tried and does not work, with the reason.
fn draw_misses(scene: &ArenaScene, graph: &Graph) {
    let ArenaScene { painter, transform, colors, .. } = *scene;
    for jump in graph.rejections() {
        let [takeoff, landing] = [jump.takeoff, jump.landing].map(|end| transform.to_screen(end));
        painter.line_segment([takeoff, landing], (1.0, colors.adapt(VERMILION)));
        scene.label_level(
            takeoff.lerp(landing, 0.5),
            Align2::LEFT_BOTTOM,
            &jump.reason.to_string(),
            VERMILION,
        );
    }
}

/// Draws a node with its name and its score. It is brighter if it scores more than its
/// desirability.
fn draw_node(scene: &ArenaScene, state: &AppState, index: usize, node: &Node) {
    let ArenaScene { painter, transform, colors, .. } = *scene;
    let center = transform.to_screen(node.at);
    let radius = node.radius * transform.zoom;
    if !transform.rect.expand(radius).contains(center) {
        return;
    }

    let score = node_score(state, index, node);
    let glow = if score > Some(node.desirability) { 1.0 } else { 0.4 };
    let outline = (1.0, colors.adapt(YELLOW).gamma_multiply(0.8 * glow));
    painter.circle(center, radius, colors.adapt(YELLOW).gamma_multiply(0.05 * glow), outline);
    painter.circle_filled(center, 4.5, colors.adapt(YELLOW));

    if transform.zoom > MIN_ZOOM_FOR_LABELS {
        let text = match score {
            Some(score) => format!("{} {score:.0}", node.name),
            None => format!("{}: no route", node.name),
        };
        let bottom = center - vec2(0.0, transform.zoom * 1.1);
        scene.label_level(bottom, Align2::CENTER_BOTTOM, &text, YELLOW);
    }
}

/// Returns the score that the selected enemy gave a node, which is `None` if it has no route there.
/// If it has not scored the node, returns the score that `best_node` gives by default.
fn node_score(state: &AppState, index: usize, node: &Node) -> Option<f32> {
    if state.selected_body().is_some_and(|view| view.is_alive)
        && let Some(score) = state.selected_mind().and_then(|mind| mind.scores().get(index))
        && score.node == node.name
    {
        return score.total;
    }

    // The players come first among the bodies.
    let players = state.world().bodies().take_while(|view| view.is_player());
    let inside = players.filter(|player| player.is_alive && node.contains(player.body.position));
    Some(node.desirability + PLAYER_WEIGHT * inside.count() as f32)
}

/// Draws each patrol path, with its name at its first point.
fn draw_paths(scene: &ArenaScene, level: &Level) {
    let ArenaScene { painter, transform, colors, .. } = *scene;
    let color = colors.adapt(GREEN).gamma_multiply(0.6);
    for path in &level.paths {
        let points: Vec<_> = path.points.iter().map(|point| transform.to_screen(*point)).collect();
        for point in &points {
            painter.circle_filled(*point, 3.0, color);
        }
        if let Some(first) = points.first() {
            scene.label_level(*first + vec2(5.0, -3.0), Align2::LEFT_BOTTOM, &path.name, GREEN);
        }
        let line = if path.loops && points.len() > 2 { Shape::closed_line } else { Shape::line };
        painter.add(line(points, Stroke::new(1.0, color)));
    }
}

/// Draws the way that each spawn faces, and the number of each that has no tags, counted from 1.
fn draw_spawns(scene: &ArenaScene, level: &Level) {
    let ArenaScene { painter, transform, colors, .. } = *scene;
    for (spawn, number) in level.spawns.iter().zip(1..) {
        if let Some(facing) = spawn.facing {
            let arrow = to_screen_axes(facing.normalize_or_zero()) * 22.0;
            painter.arrow(transform.to_screen(spawn.at), arrow, (1.5, colors.adapt(SPAWN)));
        }
        if spawn.tags.is_empty() {
            let bottom = transform.to_screen(spawn.at + Vec2::Y * 0.2);
            scene.label_level(bottom, Align2::CENTER_BOTTOM, &number.to_string(), SPAWN);
        }
    }
}
