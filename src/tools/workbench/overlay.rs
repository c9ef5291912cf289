//! Nodes, links and spawns, drawn over the level.

use egui::{Align2, Color32, FontId, Painter, Shape, Stroke, vec2};
use glam::Vec2;

use super::{Desk, camera::Lens};
use lurcher::{
    Node,
    inspector::palette::{VERMILION, YELLOW},
    nav::{Graph, LinkKind, PLAYER_WEIGHT},
};

const RED: Color32 = Color32::from_rgb(255, 80, 80);
/// Pixels to the meter below which names and scores would only cover each other.
const LEGIBLE: f32 = 5.0;

/// What the designer has chosen to see.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Layers {
    pub nodes: bool,
    pub links: bool,
    pub misses: bool,
    pub art: bool,
}

impl Default for Layers {
    fn default() -> Self {
        Self { nodes: true, links: true, misses: false, art: true }
    }
}

pub(super) fn draw(painter: &Painter, lens: Lens, desk: &Desk) {
    let level = desk.session.sandbox.runtime.level();
    if let Some(graph) = &desk.graph {
        if desk.layers.links {
            links(painter, lens, graph);
        }
        for jump in graph.rejections().filter(|_| desk.layers.misses) {
            let ends = [jump.takeoff, jump.landing].map(|end| lens.to_screen(end));
            painter.line_segment(ends, (1.0, VERMILION));
            painter.text(
                ends[0].lerp(ends[1], 0.5),
                Align2::LEFT_BOTTOM,
                jump.miss,
                FontId::proportional(11.0),
                VERMILION,
            );
        }
    }
    if !desk.layers.nodes {
        return;
    }
    for (index, node) in level.nodes.iter().enumerate() {
        let (at, radius) = (lens.to_screen(node.at), node.radius * lens.zoom);
        if !lens.rect.expand(radius).contains(at) {
            continue;
        }
        let score = score(desk, index, node);
        let glow = if score > Some(node.desirability) { 1.0 } else { 0.4 };
        painter.circle(
            at,
            radius,
            YELLOW.gamma_multiply(0.05 * glow),
            (1.0, YELLOW.gamma_multiply(0.8 * glow)),
        );
        painter.circle_filled(at, 4.5, YELLOW);
        if lens.zoom > LEGIBLE {
            let text = format!(
                "{}\n{}",
                node.name,
                score.map_or("no route".to_owned(), |score| format!("{score:.0}"))
            );
            let mut job = egui::text::LayoutJob::simple(
                text,
                FontId::proportional(12.0),
                YELLOW.gamma_multiply(0.5 + glow / 2.0),
                f32::MAX,
            );
            job.halign = egui::Align::Center;
            let galley = painter.layout_job(job);
            painter.galley(at - vec2(0.0, galley.size().y + lens.zoom * 1.1), galley, YELLOW);
        }
    }
    for (spawn, number) in level.spawns.iter().zip(1..).filter(|(spawn, _)| spawn.tags.is_empty()) {
        painter.text(
            lens.to_screen(spawn.at + Vec2::Y * 0.2),
            Align2::CENTER_BOTTOM,
            number,
            FontId::proportional(18.0),
            RED,
        );
    }
}

/// As the selected enemy sees it, or as `best_node` has it by default.
pub(super) fn score(desk: &Desk, index: usize, node: &Node) -> Option<f32> {
    let sandbox = &desk.session.sandbox;
    let mind =
        desk.selected.filter(|id| sandbox.entity(*id).is_some_and(|entity| entity.life.is_alive));
    let own = mind
        .and_then(|id| sandbox.runtime.inspect(id)?.scores().get(index))
        .filter(|own| own.node == node.name);
    let players = sandbox.entities().iter().take_while(|entity| entity.is_player());
    let inside = players.filter(|player| player.life.is_alive && node.holds(player.body.position));
    own.map_or_else(
        || Some(node.desirability + PLAYER_WEIGHT * inside.count() as f32),
        |own| own.total,
    )
}

fn links(painter: &Painter, lens: Lens, graph: &Graph) {
    for link in graph
        .links()
        .iter()
        .filter(|link| lens.area(link.takeoff, link.landing).expand(100.0).intersects(lens.rect))
    {
        let stroke = Stroke::new(1.0, YELLOW.gamma_multiply(0.3));
        let path = link.path().iter().map(|point| lens.to_screen(*point));
        match link.kind {
            LinkKind::Walk if link.speed < 0.0 => {}
            LinkKind::Walk => {
                _ = painter.line_segment(
                    [link.takeoff, link.landing].map(|end| lens.to_screen(end)),
                    stroke,
                )
            }
            // The last point is beyond the portal.
            LinkKind::Portal => _ = painter.add(Shape::line(path.rev().skip(1).collect(), stroke)),
            _ => _ = painter.add(Shape::line(path.collect(), stroke)),
        }
    }
    for at in graph
        .nodes()
        .iter()
        .map(|stop| lens.to_screen(stop.at))
        .filter(|at| lens.rect.contains(*at))
    {
        painter.circle_filled(at, 1.5, YELLOW.gamma_multiply(0.7));
    }
}
