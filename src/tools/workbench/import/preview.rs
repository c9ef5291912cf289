//! The map as it would be imported, with each role in its color.

use egui::{Color32, Painter, Sense, Stroke, Ui};
use glam::Vec2;

use super::names::look_of;
use crate::tools::{
    analysis::solid_area,
    import_setup::ImportPlan,
    workbench::{Camera, art::Backdrop, camera::Lens, scenery, scenery::FLOOR},
};
use lurcher::{
    Level,
    nav::{Collider, ColliderKind, Terrain},
    project::import::{MapScale, Name, Resolver, Role, Shape},
};

/// The shapes of one name that are outlined under the pointer.
const MAX_OUTLINED: usize = 20_000;

#[derive(Default)]
pub(super) struct Preview {
    terrain: Terrain,
    floors: Vec<Collider>,
    scale: Option<MapScale>,
    camera: Camera,
    pub scale_text: String,
    pub summary: String,
    /// What the designer might not expect.
    pub warnings: Vec<String>,
}

impl Preview {
    /// Converts the map with the roles as they are now. Gives the reason if it could not be imported so.
    pub fn update(&mut self, plan: &ImportPlan) -> Result<(), String> {
        let scale = plan.scale();
        if self.scale != Some(scale) {
            self.camera = Camera::default();
        }
        (self.scale, self.scale_text) = (Some(scale), plan.describe_scale());
        (self.terrain, self.floors, self.warnings) = Default::default();
        let (mut level, report) = plan.convert().map_err(|problem| problem.told())?;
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
        self.warnings.extend(plan.rescaling().map(|factor| {
            format!("The map becomes {factor} times its size. Your additions and your scenarios' bodies move with it.")
        }));
        let resolver = Resolver::new(&plan.raw, &plan.roles);
        for group in &plan.raw.groups {
            if resolver.decide(group, None).is_some_and(|decision| decision.role == Role::Floor) {
                self.floors
                    .extend(group.outlines.iter().flat_map(|shape| scale.shape(shape).pieces()));
            }
        }
        let is_empty = level.walls.len() + level.polygons.len() + level.platforms.len() == 0;
        self.terrain = Terrain::new(level);
        match is_empty {
            true => Err("Nothing is solid yet. Point at a name to see it, and choose Solid, or Floor for open ground.".to_owned()),
            false => Ok(()),
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        size: egui::Vec2,
        plan: &ImportPlan,
        backdrop: &Backdrop,
        hovered: Option<&str>,
    ) {
        let (view, painter) = ui.allocate_painter(size, Sense::DRAG);
        view.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Map"));
        painter.rect_filled(view.rect, 0.0, FLOOR);
        let Some(scale) = self.scale else { return };
        let (min, max) = scale.corners(plan.raw.bounds());
        if !(min.is_finite() && max.is_finite()) {
            return;
        }
        let lens = self.camera.look(&view, Some((min, max.max(min + 1.0))), min, true);
        backdrop.draw(&painter, lens, scale.meters_per_pixel());
        for (min, max) in plan.raw.extents.iter().map(|extent| scale.corners(*extent)) {
            painter.rect_stroke(
                lens.area(min, max),
                0.0,
                (1.0, Color32::GRAY),
                egui::StrokeKind::Outside,
            );
        }
        self.draw_terrain(&painter, lens);
        draw_markers(&painter, lens, self.terrain.level());
        if let Some(name) = hovered {
            outline_name(&painter, lens, plan, scale, name);
        }
    }

    fn draw_terrain(&self, painter: &Painter, lens: Lens) {
        let color = |role| look_of(role).1;
        scenery::fill(painter, lens, &self.floors, color(Role::Floor).gamma_multiply(0.25));
        let of_kind = |kind| self.terrain.pieces().iter().filter(move |piece| piece.kind == kind);
        for (kind, role) in [
            (ColliderKind::Area, Role::Costly),
            (ColliderKind::Solid, Role::Solid),
            (ColliderKind::Ladder, Role::Ladder),
            (ColliderKind::Hazard, Role::Hazard),
        ] {
            scenery::fill(painter, lens, of_kind(kind), color(role).gamma_multiply(0.6));
        }
        for platform in &self.terrain.level().platforms {
            let ends = platform.ends().map(|end| lens.to_screen(end));
            painter.line_segment(ends, (3.0, color(Role::Platform)));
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

fn role_of(tags: &[String]) -> Role {
    let has = |role: &Role| tags.iter().any(|tag| tag == role.field());
    [Role::Player, Role::Enemy].into_iter().find(has).unwrap_or(Role::Tagged)
}

fn draw_markers(painter: &Painter, lens: Lens, level: &Level) {
    let dot = |at: Vec2, role: Role| {
        let radius = (0.35 * lens.zoom).clamp(3.5, 9.0);
        painter.circle(lens.to_screen(at), radius, look_of(role).1, (1.5, Color32::BLACK));
    };
    for portal in &level.portals {
        let ends = [portal.from, portal.to].map(|end| lens.to_screen(end));
        painter.line_segment(ends, (1.0, look_of(Role::Portal).1));
        dot(portal.from, Role::Portal);
    }
    level.nodes.iter().for_each(|node| dot(node.at, Role::Node));
    level.spawns.iter().for_each(|spawn| dot(spawn.at, role_of(&spawn.tags)));
}

/// Outlines all that has this name.
fn outline_name(painter: &Painter, lens: Lens, plan: &ImportPlan, scale: MapScale, wanted: &str) {
    let (raw, wanted) = (&plan.raw, wanted.to_lowercase());
    let is_it = |place: &str, name: &Name| {
        name.text.to_lowercase() == wanted
            || format!("{place}/{}", name.text).to_lowercase() == wanted
    };
    let named = raw.groups.iter().filter(|group| {
        let mut layers = raw.nesting(group.layer);
        layers.any(|layer| layer.names.iter().any(|name| is_it(raw.group_name(layer), name)))
            || group.all_names().any(|name| is_it(&raw.layers[group.layer].name, name))
    });
    let stroke = Stroke::new(1.5, Color32::WHITE);
    for shape in named.flat_map(|group| &group.outlines).take(MAX_OUTLINED) {
        let on_screen =
            |points: Vec<Vec2>| points.into_iter().map(|at| lens.to_screen(at)).collect();
        painter.add(match scale.shape(shape) {
            Shape::Box(at, _) if shape.is_point() => {
                egui::Shape::circle_stroke(lens.to_screen(at), 12.0, stroke)
            }
            Shape::Box(min, max) => {
                egui::Shape::rect_stroke(lens.area(min, max), 0.0, stroke, egui::StrokeKind::Middle)
            }
            Shape::Polygon(points) => egui::Shape::closed_line(on_screen(points), stroke),
            Shape::Line(points) => egui::Shape::line(on_screen(points), stroke),
        });
    }
}
