//! The Route tool, which shows the route between two points, or why there is none.

use egui::{Align2, Color32, FontId, vec2};
use glam::Vec2;

use crate::tools::workbench::{state::AppState, viewport::Canvas};
use lurcher::{
    Body,
    inspector::{self, palette},
    nav::{ClearanceGrid, PathQuery, PlatformRouter},
};

/// Marks the `ends` that have been clicked. Once there are two, it draws the route that the
/// selected body would take between them, with its time.
pub(super) fn draw(canvas: &Canvas, state: &AppState, ends: &[Vec2]) {
    let Canvas { response, painter, transform, colors } = canvas;
    for end in ends {
        painter.circle_stroke(transform.to_screen(*end), 6.0, (2.0, palette::SKY));
    }
    let &[start, goal] = ends else { return };

    let terrain = state.runtime().terrain();
    let size = state.selected_body().map_or(Vec2::ONE, |view| view.body.size);
    let body = &Body::new(0, start).with_size(size);
    let route = match &state.selection.graph {
        Some(graph) => PlatformRouter::new(graph.clone()).route(terrain, body, goal),
        None => ClearanceGrid::new(terrain, body.size).and_then(|clearance| {
            PathQuery { terrain, body, goal }.route(&clearance, &mut Default::default())
        }),
    };

    let caption = match route {
        Ok(steps) => {
            inspector::route(painter, &|point| transform.to_screen(point), &steps);
            // The sum of no steps is -0, and adding zero makes that 0.
            let seconds = steps.iter().map(|step| step.cost).sum::<f32>() + 0.0;
            format!("The route takes {seconds:.2} s")
        }
        Err(reason) => format!("No route: {}", reason.text()),
    };
    response.ctx.accesskit_node_builder(response.id, |node| node.set_value(caption.clone()));

    // The caption is first drawn invisibly, to find the size of its background.
    let top = transform.rect.center_top() + vec2(0.0, 10.0);
    let font = FontId::proportional(13.0);
    let write = |color| painter.text(top, Align2::CENTER_TOP, &caption, font.clone(), color);
    let rect = write(Color32::TRANSPARENT);
    painter.rect_filled(rect.expand(3.0), 3.0, colors.background.gamma_multiply(0.9));
    write(colors.ink);
}
