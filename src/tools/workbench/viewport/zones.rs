//! Paints the places that attacks cover and that enemies warn of.

use egui::{Color32, Mesh, Painter, Pos2, Shape, Stroke};

use super::camera::ViewTransform;
use lurcher::Zone;

/// A [`Zone`]'s outline on the screen.
pub(super) struct ScreenZone {
    /// The point from which the zone is filled. Every point of the outline can be seen from it.
    pub center: Pos2,
    pub outline: Vec<Pos2>,
}

impl ScreenZone {
    pub fn new(zone: Zone, transform: ViewTransform) -> Self {
        let (center, _) = zone.bounding_circle();
        let outline = zone.outline().into_iter().map(|point| transform.to_screen(point)).collect();
        Self { center: transform.to_screen(center), outline }
    }

    /// Fills the zone from its center out to `fraction` of its size.
    pub fn fill(&self, painter: &Painter, color: Color32, fraction: f32) {
        let mut mesh = Mesh::default();
        mesh.colored_vertex(self.center, color);
        for point in &self.outline {
            mesh.colored_vertex(self.center.lerp(*point, fraction), color);
        }
        let corners = self.outline.len() as u32;
        for corner in 1..=corners {
            mesh.add_triangle(0, corner, corner % corners + 1);
        }
        painter.add(mesh);
    }

    pub fn stroke(self, painter: &Painter, stroke: impl Into<Stroke>) {
        painter.add(Shape::closed_line(self.outline, stroke.into()));
    }
}
