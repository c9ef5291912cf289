//! Paints navigation over the level: the graph's links, the jumps that miss, nodes, spawns and paths.

use egui::{Align, Align2, Color32, FontId, Painter, Shape, Stroke, text::LayoutJob, vec2};
use glam::Vec2;

use super::camera::{ViewTransform, to_screen_axes};
use crate::tools::workbench::state::AppState;
use lurcher::{
    Level, Node,
    inspector::palette::{GREEN, VERMILION, YELLOW},
    nav::{Graph, LinkKind, PLAYER_WEIGHT},
};

const SPAWN: Color32 = Color32::from_rgb(255, 80, 80);
/// The zoom, in pixels to the meter, below which names and scores would only cover each other.
const MIN_ZOOM_FOR_LABELS: f32 = 5.0;

/// Draws the layers that the designer has turned on.
pub(super) fn draw(painter: &Painter, transform: ViewTransform, state: &AppState) {
    let layers = state.view.layers;
    if let Some(graph) = &state.selection.graph {
        if layers.links {
            draw_links(painter, transform, graph);
        }
        if layers.misses {
            draw_misses(painter, transform, graph);
        }
    }

    if layers.nodes {
        let level = state.runtime().level();
        for (index, node) in level.nodes.iter().enumerate() {
            draw_node(painter, transform, state, index, node);
        }
        draw_spawns(painter, transform, level);
        draw_paths(painter, transform, level);
    }
}

fn draw_links(painter: &Painter, transform: ViewTransform, graph: &Graph) {
    let stroke = Stroke::new(1.0, YELLOW.gamma_multiply(0.3));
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
            painter.circle_filled(center, 1.5, YELLOW.gamma_multiply(0.7));
        }
    }
}

/// Draws each jump that was tried and does not work, with the reason.
fn draw_misses(painter: &Painter, transform: ViewTransform, graph: &Graph) {
    for jump in graph.rejections() {
        let [takeoff, landing] = [jump.takeoff, jump.landing].map(|end| transform.to_screen(end));
        painter.line_segment([takeoff, landing], (1.0, VERMILION));
        let font = FontId::proportional(11.0);
        painter.text(takeoff.lerp(landing, 0.5), Align2::LEFT_BOTTOM, jump.reason, font, VERMILION);
    }
}

/// Draws a node with its name and its score. It is brighter if it scores more than its
/// desirability.
fn draw_node(
    painter: &Painter,
    transform: ViewTransform,
    state: &AppState,
    index: usize,
    node: &Node,
) {
    let center = transform.to_screen(node.at);
    let radius = node.radius * transform.zoom;
    if !transform.rect.expand(radius).contains(center) {
        return;
    }

    let score = node_score(state, index, node);
    let glow = if score > Some(node.desirability) { 1.0 } else { 0.4 };
    let outline = (1.0, YELLOW.gamma_multiply(0.8 * glow));
    painter.circle(center, radius, YELLOW.gamma_multiply(0.05 * glow), outline);
    painter.circle_filled(center, 4.5, YELLOW);

    if transform.zoom > MIN_ZOOM_FOR_LABELS {
        let text = match score {
            Some(score) => format!("{}\n{score:.0}", node.name),
            None => format!("{}\nno route", node.name),
        };
        let color = YELLOW.gamma_multiply(0.5 + glow / 2.0);
        let mut job = LayoutJob::simple(text, FontId::proportional(12.0), color, f32::MAX);
        job.halign = Align::Center;
        let galley = painter.layout_job(job);
        let top = center - vec2(0.0, galley.size().y + transform.zoom * 1.1);
        painter.galley(top, galley, YELLOW);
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
fn draw_paths(painter: &Painter, transform: ViewTransform, level: &Level) {
    let color = GREEN.gamma_multiply(0.6);
    for path in &level.paths {
        let points: Vec<_> = path.points.iter().map(|point| transform.to_screen(*point)).collect();
        for point in &points {
            painter.circle_filled(*point, 3.0, color);
        }
        if let Some(first) = points.first() {
            let font = FontId::proportional(12.0);
            painter.text(*first + vec2(5.0, -3.0), Align2::LEFT_BOTTOM, &path.name, font, color);
        }
        let line = if path.loops && points.len() > 2 { Shape::closed_line } else { Shape::line };
        painter.add(line(points, Stroke::new(1.0, color)));
    }
}

/// Draws the way that each spawn faces, and the number of each that has no tags, counted from 1.
fn draw_spawns(painter: &Painter, transform: ViewTransform, level: &Level) {
    for (spawn, number) in level.spawns.iter().zip(1..) {
        if let Some(facing) = spawn.facing {
            let arrow = to_screen_axes(facing.normalize_or_zero()) * 22.0;
            painter.arrow(transform.to_screen(spawn.at), arrow, (1.5, SPAWN));
        }
        if spawn.tags.is_empty() {
            let bottom = transform.to_screen(spawn.at + Vec2::Y * 0.2);
            painter.text(bottom, Align2::CENTER_BOTTOM, number, FontId::proportional(18.0), SPAWN);
        }
    }
}
