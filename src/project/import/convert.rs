//! Makes a level from a map and the roles of its names.
//!
//! Each group of shapes becomes terrain, becomes markers (spawns, nodes and portals), or is left out.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;

use super::{
    decision::RoleDecision,
    markers::{Marker, add_markers, marker_position},
    markup::{facing_of, paths_of},
    raw::{LayerKind, RawLevel, ShapeGroup, check_weight},
    report::ImportReport,
    resolver::RoleResolver,
    scale::MapScale,
    shape::Shape,
    terrain::{FloorMaskShape, add_terrain, solids_around_floors},
};
use crate::level::{Bounds, ImportRole, Level, MAX_POLYGON_POINTS, Node, View};

/// Makes a level in meters from a map, and reports what became of each part of the map.
///
/// `resolver` must be for `raw`. `added_nodes` are the nodes that the level file will add, whose names the
/// imported nodes avoid. A level with nothing solid is not an error here: see
/// [`check_has_terrain`](super::check_has_terrain).
///
/// # Errors
/// If the scale or a shape is not usable, or if the level would be past a limit or otherwise invalid.
pub fn convert(
    raw: &RawLevel,
    resolver: &RoleResolver,
    scale: MapScale,
    view: View,
    added_nodes: &[Node],
) -> Result<(Level, ImportReport), String> {
    if !scale.grid.is_finite() || scale.grid < 1.0 {
        return Err("its tiles have no size".to_owned());
    }

    let mut sorter = GroupSorter::new(raw, resolver, scale, view);
    for group in raw.groups.iter().filter(|group| group.is_used()) {
        sorter.add(group).map_err(|reason| format!("`{}` {reason}", raw.describe(group)))?;
    }
    sorter.fill_around_floors()?;
    sorter.report_left_out();
    let GroupSorter { terrain, mut markers, exits, mut report, .. } = sorter;

    let mut level = Level::new(view);
    add_terrain(&mut level, terrain);
    if view == View::TopDown {
        let extents = raw.extents.iter().map(|extent| scale.corners_in_meters(*extent));
        let with_area = extents.filter(|(min, max)| min.cmplt(*max).all());
        level.bounds = with_area.map(|(min, max)| Bounds::new(min, max)).collect();
    }
    check_valid(&level)?;

    // Entities come before cells, so that painting cells does not change the numbers of their spawns.
    markers.sort_by_key(|marker| marker.entity.is_none());
    add_markers(&mut level, &markers, &exits, added_nodes, &mut report);
    check_valid(&level)?;
    Ok((level, report))
}

/// Fails with the level's first validation error, if it has any.
fn check_valid(level: &Level) -> Result<(), String> {
    match level.validate().0.first() {
        Some(error) => Err(error.message.clone()),
        None => Ok(()),
    }
}

/// Sorts a map's groups by their roles, and converts them to meters.
struct GroupSorter<'a> {
    raw: &'a RawLevel,
    resolver: &'a RoleResolver<'a>,
    scale: MapScale,
    view: View,
    terrain: BTreeMap<ImportRole, Vec<Shape>>,
    markers: Vec<Marker<'a>>,
    /// The positions that a portal can lead to, by the id of the entity there.
    exits: BTreeMap<&'a str, Vec2>,
    /// In a map with floors, the shapes that decide what is open and what is solid, each with its layer's depth.
    floor_mask: Vec<(usize, FloorMaskShape)>,
    /// Whether any shape has the role `floor`, in which case all that is not floor is solid.
    has_floors: bool,
    /// Whether floors are marked tile by tile, so that a tile with no mark is solid.
    marks_tiles: bool,
    left_out: Vec<&'a ShapeGroup>,
    imported_layers: BTreeSet<usize>,
    report: ImportReport,
}

impl<'a> GroupSorter<'a> {
    fn new(raw: &'a RawLevel, resolver: &'a RoleResolver<'a>, scale: MapScale, view: View) -> Self {
        let mut has_floors = false;
        let mut marks_tiles = false;
        for group in raw.groups.iter().filter(|group| group.is_used() && !group.is_point()) {
            if resolver
                .decide(group, None)
                .is_some_and(|decision| decision.role == ImportRole::Floor)
            {
                has_floors = true;
                marks_tiles |= raw.layers[group.layer].kind == LayerKind::Tiles
                    && resolver.layer_role(group.layer) != Some(ImportRole::Floor);
            }
        }
        Self {
            raw,
            resolver,
            scale,
            view,
            terrain: BTreeMap::new(),
            markers: Vec::new(),
            exits: BTreeMap::new(),
            floor_mask: Vec::new(),
            has_floors,
            marks_tiles,
            left_out: Vec::new(),
            imported_layers: BTreeSet::new(),
            report: ImportReport::default(),
        }
    }

    fn add(&mut self, group: &'a ShapeGroup) -> Result<(), String> {
        self.check_shapes(group)?;
        if self.import_group(group)? {
            self.imported_layers.insert(group.layer);
            let layer = &self.raw.layers[group.layer];
            if layer.is_hidden {
                self.report.hidden.insert(layer.name.clone());
            }
        } else {
            self.left_out.push(group);
        }
        Ok(())
    }

    /// Adds a group as markers or as terrain, and returns whether it became anything.
    fn import_group(&mut self, group: &'a ShapeGroup) -> Result<bool, String> {
        let layer = &self.raw.layers[group.layer];
        let whole = self.resolver.decide(group, None);
        if let Some(RoleDecision { role, name }) = whole.filter(|whole| whole.role.is_marker()) {
            self.add_marker(group, role, group.label().unwrap_or(&name.text))?;
            return Ok(true);
        }

        let mut is_terrain = false;
        for (decision, shapes) in self.resolver.parts(group) {
            if let Some(decision) = decision
                && !group.is_point()
            {
                is_terrain |= self.add_shapes(decision, shapes, layer.depth);
            }
        }

        // A point has no extent, so the terrain role of its layer says nothing about it.
        let is_decided =
            whole.is_some_and(|whole| !group.is_point() || group.names.contains(whole.name));
        if is_terrain
            || is_decided
            || self.resolver.layer_role(group.layer) == Some(ImportRole::Ignore)
        {
            return Ok(is_terrain);
        }
        self.import_without_role(group)
    }

    /// Handles a group that no name gives a role to, and returns whether it became anything.
    fn import_without_role(&mut self, group: &'a ShapeGroup) -> Result<bool, String> {
        let layer = &self.raw.layers[group.layer];
        if let Some(label) = group.label() {
            self.add_marker(group, ImportRole::Tagged, label)?;
            return Ok(true);
        }
        if let Some(entity) = &group.entity
            && group.is_point()
        {
            self.exits.insert(&entity.id, self.position_of(group));
        }
        let is_unmarked_tile = self.marks_tiles && layer.kind == LayerKind::Tiles;
        if is_unmarked_tile {
            self.add_to_floor_mask(&group.outlines, layer.depth, true);
        }
        // In a map with floors, an IntGrid value that is not floor becomes solid like all the rest.
        Ok(is_unmarked_tile || (self.has_floors && layer.kind == LayerKind::IntGrid))
    }

    fn report_left_out(&mut self) {
        for group in &self.left_out {
            let layer = &self.raw.layers[group.layer].name;
            let description = self.raw.describe(group);
            let is_partly_imported = self.imported_layers.contains(&group.layer);
            self.report.left_out.insert(match self.resolver.layer_role(group.layer) {
                Some(ImportRole::Ignore) if !is_partly_imported && !layer.is_empty() => {
                    layer.clone()
                }
                _ if is_partly_imported && description == *layer => format!("the rest of {layer}"),
                _ => description,
            });
        }
    }

    /// Fails if a shape has a coordinate that is not finite, or is terrain with too many points.
    fn check_shapes(&self, group: &ShapeGroup) -> Result<(), String> {
        let colliders = group.colliders.iter().flat_map(|collider| &collider.shapes);
        let is_finite = |shape: &Shape| match shape {
            Shape::Box(min, max) => min.is_finite() && max.is_finite(),
            Shape::Polygon(points) | Shape::Line(points) => points.iter().all(|at| at.is_finite()),
        };
        if !group.outlines.iter().chain(colliders).all(is_finite) {
            return Err("has a place or a size that is not a number".to_owned());
        }

        let has_too_many_points = |shape: &Shape| matches!(shape, Shape::Polygon(points) if points.len() > MAX_POLYGON_POINTS);
        let is_terrain = |decision: RoleDecision| {
            !decision.role.is_marker() && decision.role != ImportRole::Ignore
        };
        for (decision, shapes) in self.resolver.parts(group) {
            if decision.is_some_and(is_terrain) && shapes.iter().any(has_too_many_points) {
                return Err(format!(
                    "has a polygon that is past the limit of {MAX_POLYGON_POINTS} points"
                ));
            }
        }
        Ok(())
    }

    /// Adds shapes in pixels as terrain, and returns whether their role is terrain in this view.
    fn add_shapes(
        &mut self,
        RoleDecision { role, name }: RoleDecision,
        shapes: &[Shape],
        depth: usize,
    ) -> bool {
        let is_terrain = match role {
            ImportRole::Ladder | ImportRole::Platform => self.view == View::Platformer,
            role => role != ImportRole::Ignore && !role.is_marker(),
        };
        let is_open = role != ImportRole::Solid && role != ImportRole::Ignore;
        if self.has_floors && is_open {
            self.add_to_floor_mask(shapes, depth, false);
        }
        if is_terrain {
            let in_meters = shapes.iter().map(|shape| self.scale.shape_in_meters(shape));
            self.terrain.entry(role).or_default().extend(in_meters);
            self.report.add_imported(role, &name.text);
        }
        is_terrain
    }

    fn add_to_floor_mask(&mut self, shapes: &[Shape], depth: usize, is_solid: bool) {
        for shape in shapes {
            self.floor_mask.push((
                depth,
                FloorMaskShape { shape: self.scale.shape_in_meters(shape), is_solid },
            ));
        }
    }

    /// Returns where an entity stands, in meters.
    fn position_of(&self, group: &ShapeGroup) -> Vec2 {
        let outline = match &group.outlines[..] {
            [line @ Shape::Line(_)] => line.clone(),
            _ => Shape::Box(group.bounds().0, group.bounds().1),
        };
        marker_position(&self.scale.shape_in_meters(&outline), self.view)
    }

    /// Adds one marker for an entity, or one for each cell of a group of cells.
    fn add_marker(
        &mut self,
        group: &'a ShapeGroup,
        role: ImportRole,
        label: &'a str,
    ) -> Result<(), String> {
        let description = self.raw.describe(group);
        let entity = group.entity.as_ref();
        let marker = |at, points| Marker {
            role,
            label,
            description: description.clone(),
            at,
            entity,
            points,
            facing: facing_of(group),
            paths: Vec::new(),
        };

        if let Some(entity) = entity {
            let at = self.position_of(group);
            if self.resolver.is_exit(role) {
                self.exits.insert(&entity.id, at);
            }
            let points = entity.points.iter().map(|(field, at)| (&**field, self.scale.point(*at)));
            let paths = paths_of(group, entity, at, self.scale);
            self.markers.push(Marker { paths, ..marker(at, points.collect()) });
            return Ok(());
        }

        let cell = self.raw.layers[group.layer].cell;
        for (min, max) in group.outlines.iter().map(Shape::bounds) {
            // A row of cells has been joined into one box. A tile that is larger than a cell counts once.
            let count = ((max.x - min.x) / (max.y - min.y) * cell.y / cell.x).round().max(1.0);
            check_weight(self.markers.len().saturating_add(count as usize))
                .map_err(|reason| format!("is too large: {reason}"))?;
            let size = (max - min) / Vec2::new(count, 1.0);
            for index in 0..count as u32 {
                let corner = min + Vec2::X * size.x * index as f32;
                let outline = self.scale.shape_in_meters(&Shape::Box(corner, corner + size));
                self.markers.push(marker(marker_position(&outline, self.view), Vec::new()));
            }
        }
        Ok(())
    }

    /// In a map with floors, makes solids of all that is not floor.
    fn fill_around_floors(&mut self) -> Result<(), String> {
        if !self.has_floors {
            return Ok(());
        }

        let mut back_to_front = Vec::new();
        // The whole map starts out solid, except from the side, where a cell with no tile at all is air.
        if self.view == View::TopDown || !self.marks_tiles {
            for extent in &self.raw.extents {
                let (min, max) = self.scale.corners_in_meters(*extent);
                back_to_front.push(FloorMaskShape { shape: Shape::Box(min, max), is_solid: true });
            }
        }
        self.floor_mask.sort_by_key(|(depth, _)| *depth);
        back_to_front.extend(self.floor_mask.drain(..).map(|(_, shape)| shape));

        let solids = solids_around_floors(&back_to_front)?;
        self.terrain.entry(ImportRole::Solid).or_default().extend(solids);
        Ok(())
    }
}
