//! The map as it would be imported, with each role in its color.

use egui::{Color32, Painter, Sense, Stroke, Ui};
use glam::Vec2;

use super::widgets::role_style;
use crate::tools::{
    analysis::solid_area,
    import_setup::ImportPlan,
    workbench::viewport::{ArenaColors, Camera, ViewTransform, art::Backdrop, fill_colliders},
};
use lurcher::{
    Level,
    nav::{Collider, ColliderKind, Terrain},
    project::import::{ImportRole, MapName, MapScale, RoleResolver, Shape},
};

/// The most shapes that are outlined for the name under the pointer.
const MAX_OUTLINED: usize = 20_000;

/// The converted level, and what the dialog says about it.
#[derive(Default)]
pub(super) struct ImportPreview {
    terrain: Terrain,
    /// The shapes that have the Floor role, which the converted level does not keep.
    floors: Vec<Collider>,
    scale: Option<MapScale>,
    camera: Camera,
    /// The scale, in words.
    pub scale_text: String,
    /// A line that counts what the level holds.
    pub summary: String,
    /// Lines about what the designer might not expect.
    pub warnings: Vec<String>,
}

impl ImportPreview {
    /// Converts the map with the roles as they are now. Fails with the reason if the map could not
    /// be imported with those roles.
    pub fn update(&mut self, plan: &ImportPlan) -> Result<(), String> {
        let scale = plan.scale();
        if self.scale != Some(scale) {
            self.camera = Camera::default();
        }
        self.scale = Some(scale);
        self.scale_text = plan.describe_scale();
        self.terrain = Terrain::default();
        self.floors.clear();
        self.warnings.clear();

        let (mut level, report) = plan.convert().map_err(|problem| problem.message_with_help())?;
        // The map's edge is drawn as a line, so that it is not taken for a wall.
        level.bounds.clear();
        self.summary = summary(&level);

        for (heading, names) in [
            ("Taken although hidden", report.hidden),
            ("Left out, with no floor below or no room", report.unplaced),
            ("Changes", report.changed),
        ] {
            if !names.is_empty() {
                self.warnings.push(format!("{heading}: {}", Vec::from_iter(names).join(", ")));
            }
        }
        if let Some(factor) = plan.rescale_factor() {
            self.warnings.push(format!(
                "The map becomes {factor} times its size. Your additions and your scenarios' \
                 bodies move with it."
            ));
        }

        let resolver = RoleResolver::new(&plan.raw, &plan.roles);
        for group in &plan.raw.groups {
            if resolver
                .decide(group, None)
                .is_some_and(|decision| decision.role == ImportRole::Floor)
            {
                self.floors.extend(
                    group
                        .outlines
                        .iter()
                        .flat_map(|shape| scale.shape_in_meters(shape).convex_colliders()),
                );
            }
        }

        let is_empty = level.walls.len() + level.polygons.len() + level.platforms.len() == 0;
        self.terrain = Terrain::new(level);
        if is_empty {
            let advice = "Point at a name to see it, and choose Solid, or Floor for open ground.";
            return Err(format!("Nothing is solid yet. {advice}"));
        }
        Ok(())
    }

    /// Draws the map over its art, and outlines whatever has the `hovered` name.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        size: egui::Vec2,
        plan: &ImportPlan,
        backdrop: &Backdrop,
        hovered: Option<&str>,
    ) {
        let (response, painter) = ui.allocate_painter(size, Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Map"));
        painter.rect_filled(response.rect, 0.0, ArenaColors::DARK.background);
        let Some(scale) = self.scale else { return };
        let (min, max) = scale.corners_in_meters(plan.raw.bounds());
        if !(min.is_finite() && max.is_finite()) {
            return;
        }

        let whole_map = ViewTransform::fitting(response.rect, (min, max));
        let transform = self.camera.update(&response, whole_map, true);
        backdrop.draw(&painter, transform, scale.meters_per_pixel());
        for (min, max) in plan.raw.extents.iter().map(|extent| scale.corners_in_meters(*extent)) {
            painter.rect_stroke(
                transform.to_screen_rect(min, max),
                0.0,
                (1.0, Color32::GRAY),
                egui::StrokeKind::Outside,
            );
        }

        self.draw_terrain(&painter, transform);
        draw_markers(&painter, transform, self.terrain.level());
        if let Some(name) = hovered {
            outline_name(&painter, transform, plan, scale, name);
        }
    }

    fn draw_terrain(&self, painter: &Painter, transform: ViewTransform) {
        let color = |role| role_style(role).color;
        fill_colliders(
            painter,
            transform,
            &self.floors,
            color(ImportRole::Floor).gamma_multiply(0.25),
        );
        let of_kind = |kind| self.terrain.colliders().filter(move |collider| collider.kind == kind);
        for (kind, role) in [
            (ColliderKind::Area, ImportRole::Costly),
            (ColliderKind::Solid, ImportRole::Solid),
            (ColliderKind::Ladder, ImportRole::Ladder),
            (ColliderKind::Hazard, ImportRole::Hazard),
        ] {
            fill_colliders(painter, transform, of_kind(kind), color(role).gamma_multiply(0.6));
        }
        for platform in &self.terrain.level().platforms {
            let ends = platform.ends().map(|end| transform.to_screen(end));
            painter.line_segment(ends, (3.0, color(ImportRole::Platform)));
        }
    }
}

fn summary(level: &Level) -> String {
    let tagged =
        |tag: &str| level.spawns.iter().filter(|spawn| role_of(&spawn.tags).field() == tag).count();
    format!(
        "{:.1} square meters of solid. Starts: {}. Enemies: {}. Nodes: {}. Portals: {}. Tagged: {}.",
        solid_area(level),
        tagged("player"),
        tagged("enemy"),
        level.nodes.len(),
        level.portals.len(),
        tagged("tagged"),
    )
}

/// Returns the role that gives a spawn these tags.
fn role_of(tags: &[String]) -> ImportRole {
    let has = |role: &ImportRole| tags.iter().any(|tag| tag == role.field());
    [ImportRole::Player, ImportRole::Enemy].into_iter().find(has).unwrap_or(ImportRole::Tagged)
}

/// Draws a dot for each portal, node and spawn.
fn draw_markers(painter: &Painter, transform: ViewTransform, level: &Level) {
    let dot = |at: Vec2, role: ImportRole| {
        let radius = (0.35 * transform.zoom).clamp(3.5, 9.0);
        painter.circle(
            transform.to_screen(at),
            radius,
            role_style(role).color,
            (1.5, Color32::BLACK),
        );
    };

    for portal in &level.portals {
        let ends = [portal.from, portal.to].map(|end| transform.to_screen(end));
        painter.line_segment(ends, (1.0, role_style(ImportRole::Portal).color));
        dot(portal.from, ImportRole::Portal);
    }
    for node in &level.nodes {
        dot(node.at, ImportRole::Node);
    }
    for spawn in &level.spawns {
        dot(spawn.at, role_of(&spawn.tags));
    }
}

/// Outlines the shapes that have the name `wanted`, or are in a layer that has it.
fn outline_name(
    painter: &Painter,
    transform: ViewTransform,
    plan: &ImportPlan,
    scale: MapScale,
    wanted: &str,
) {
    let raw = &plan.raw;
    let wanted = wanted.to_lowercase();
    let is_wanted = |parent: &str, name: &MapName| {
        name.text.to_lowercase() == wanted
            || format!("{parent}/{}", name.text).to_lowercase() == wanted
    };
    let named = raw.groups.iter().filter(|group| {
        let mut layers = raw.layer_and_parents(group.layer);
        layers.any(|layer| layer.names.iter().any(|name| is_wanted(raw.parent_name(layer), name)))
            || group.all_names().any(|name| is_wanted(&raw.layers[group.layer].name, name))
    });

    let stroke = Stroke::new(1.5, Color32::WHITE);
    for shape in named.flat_map(|group| &group.outlines).take(MAX_OUTLINED) {
        let on_screen =
            |points: Vec<Vec2>| points.into_iter().map(|at| transform.to_screen(at)).collect();
        painter.add(match scale.shape_in_meters(shape) {
            Shape::Box(at, _) if shape.is_point() => {
                egui::Shape::circle_stroke(transform.to_screen(at), 12.0, stroke)
            }
            Shape::Box(min, max) => egui::Shape::rect_stroke(
                transform.to_screen_rect(min, max),
                0.0,
                stroke,
                egui::StrokeKind::Middle,
            ),
            Shape::Polygon(points) => egui::Shape::closed_line(on_screen(points), stroke),
            Shape::Line(points) => egui::Shape::line(on_screen(points), stroke),
        });
    }
}
