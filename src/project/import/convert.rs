//! Makes a level from a map and the roles of its names.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;

use super::{
    markers::{Marker, add_markers, place_of},
    raw::{LayerKind, RawLevel, ShapeGroup, check_weight},
    report::ImportReport,
    resolver::{Decision, Resolver},
    scale::MapScale,
    shape::Shape,
    terrain::{add_terrain, around_floors},
};
use crate::level::{Bounds, Level, MAX_POINTS, Node, Role, View};

/// A level with nothing solid is no error here. `own_nodes` are those that the level file adds.
pub fn convert(
    raw: &RawLevel,
    resolver: &Resolver,
    scale: MapScale,
    view: View,
    own_nodes: &[Node],
) -> Result<(Level, ImportReport), String> {
    if !scale.grid.is_finite() || scale.grid < 1.0 {
        return Err("its tiles have no size".to_owned());
    }
    let mut sorter = Sorter::new(raw, resolver, scale, view);
    for group in raw.groups.iter().filter(|group| group.is_used()) {
        sorter.add(group).map_err(|why| format!("`{}` {why}", raw.describe(group)))?;
    }
    sorter.fill_around_floors()?;
    sorter.report_left_out();
    let Sorter { terrain, mut markers, exits, mut report, .. } = sorter;
    let mut level = Level::new(view);
    add_terrain(&mut level, terrain);
    if view == View::TopDown {
        let extents = raw.extents.iter().map(|extent| scale.corners(*extent));
        let with_area = extents.filter(|(min, max)| min.cmplt(*max).all());
        level.bounds = with_area.map(|(min, max)| Bounds::new(min, max)).collect();
    }
    let check =
        |level: &Level| level.validate().0.first().map_or(Ok(()), |flaw| Err(flaw.message.clone()));
    check(&level)?;
    // Entities keep their numbers as spawns, whatever cells there are.
    markers.sort_by_key(|marker| marker.entity.is_none());
    add_markers(&mut level, &markers, &exits, own_nodes, &mut report);
    check(&level)?;
    Ok((level, report))
}

/// Sorts a map's groups by their roles, in meters.
struct Sorter<'a> {
    raw: &'a RawLevel,
    resolver: &'a Resolver<'a>,
    scale: MapScale,
    view: View,
    terrain: BTreeMap<Role, Vec<Shape>>,
    markers: Vec<Marker<'a>>,
    /// Where a portal can lead, by the id of the entity there.
    exits: BTreeMap<&'a str, Vec2>,
    /// For a map that marks its floors: each shape with its layer's depth, and whether it is solid or open.
    stack: Vec<(usize, Shape, bool)>,
    has_floors: bool,
    /// Whether floors are marked tile by tile, so that a tile with no mark is solid.
    marks_tiles: bool,
    left_out: Vec<&'a ShapeGroup>,
    layers_taken: BTreeSet<usize>,
    report: ImportReport,
}

impl<'a> Sorter<'a> {
    fn new(raw: &'a RawLevel, resolver: &'a Resolver<'a>, scale: MapScale, view: View) -> Self {
        let (mut has_floors, mut marks_tiles) = (false, false);
        for group in raw.groups.iter().filter(|group| group.is_used() && !group.is_point()) {
            if resolver.decide(group, None).is_some_and(|own| own.role == Role::Floor) {
                has_floors = true;
                marks_tiles |= raw.layers[group.layer].kind == LayerKind::Tiles
                    && resolver.of_layer(group.layer) != Some(Role::Floor);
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
            stack: Vec::new(),
            has_floors,
            marks_tiles,
            left_out: Vec::new(),
            layers_taken: BTreeSet::new(),
            report: ImportReport::default(),
        }
    }

    fn add(&mut self, group: &'a ShapeGroup) -> Result<(), String> {
        self.check_shapes(group)?;
        let layer = &self.raw.layers[group.layer];
        if !self.take(group)? {
            self.left_out.push(group);
        } else {
            self.layers_taken.insert(group.layer);
            self.report.hidden.extend(layer.is_hidden.then(|| layer.name.clone()));
        }
        Ok(())
    }

    /// Says whether it has become anything.
    fn take(&mut self, group: &'a ShapeGroup) -> Result<bool, String> {
        let layer = &self.raw.layers[group.layer];
        let whole = self.resolver.decide(group, None);
        if let Some(Decision { role, name }) = whole.filter(|whole| whole.role.is_marker()) {
            self.add_marker(group, role, group.label().unwrap_or(&name.text))?;
            return Ok(true);
        }
        let mut is_terrain = false;
        for (decision, shapes) in self.resolver.parts(group) {
            if let Some(decision) = decision.filter(|_| !group.is_point()) {
                is_terrain |= self.add_shapes(decision, shapes, layer.depth);
            }
        }
        // A point has no extent, so the terrain of its layer says nothing about it.
        let is_decided =
            whole.is_some_and(|whole| !group.is_point() || group.names.contains(whole.name));
        if is_terrain || is_decided || self.resolver.of_layer(group.layer) == Some(Role::Ignore) {
            return Ok(is_terrain);
        }
        self.take_without_role(group)
    }

    fn take_without_role(&mut self, group: &'a ShapeGroup) -> Result<bool, String> {
        let layer = &self.raw.layers[group.layer];
        if let Some(label) = group.label() {
            self.add_marker(group, Role::Tagged, label)?;
            return Ok(true);
        }
        if let Some(entity) = group.entity.as_ref().filter(|_| group.is_point()) {
            self.exits.insert(&entity.id, self.place(group));
        }
        let lacks_the_mark = self.marks_tiles && layer.kind == LayerKind::Tiles;
        if lacks_the_mark {
            let shapes = group.outlines.iter().map(|shape| self.scale.shape(shape));
            self.stack.extend(shapes.map(|shape| (layer.depth, shape, true)));
        }
        // An IntGrid value that is no floor is solid with all else.
        Ok(lacks_the_mark || (self.has_floors && layer.kind == LayerKind::IntGrid))
    }

    fn report_left_out(&mut self) {
        for group in &self.left_out {
            let (layer, description) =
                (&self.raw.layers[group.layer].name, self.raw.describe(group));
            let is_partly_taken = self.layers_taken.contains(&group.layer);
            self.report.left.insert(match self.resolver.of_layer(group.layer) {
                Some(Role::Ignore) if !is_partly_taken && !layer.is_empty() => layer.clone(),
                _ if is_partly_taken && description == *layer => format!("the rest of {layer}"),
                _ => description,
            });
        }
    }

    fn check_shapes(&self, group: &ShapeGroup) -> Result<(), String> {
        let colliders = group.colliders.iter().flat_map(|collider| &collider.shapes);
        let is_finite = |shape: &Shape| match shape {
            Shape::Box(min, max) => min.is_finite() && max.is_finite(),
            Shape::Polygon(points) | Shape::Line(points) => points.iter().all(|at| at.is_finite()),
        };
        if !group.outlines.iter().chain(colliders).all(is_finite) {
            return Err("has a place or a size that is not a number".to_owned());
        }
        let is_intricate =
            |shape: &Shape| matches!(shape, Shape::Polygon(points) if points.len() > MAX_POINTS);
        let is_terrain =
            |decision: Decision| !decision.role.is_marker() && decision.role != Role::Ignore;
        for (decision, shapes) in self.resolver.parts(group) {
            if decision.is_some_and(is_terrain) && shapes.iter().any(is_intricate) {
                return Err(format!("has a polygon that is past the limit of {MAX_POINTS} points"));
            }
        }
        Ok(())
    }

    /// Says whether they are terrain in this view.
    fn add_shapes(
        &mut self,
        Decision { role, name }: Decision,
        shapes: &[Shape],
        depth: usize,
    ) -> bool {
        let is_taken = match role {
            Role::Ladder | Role::Platform => self.view == View::Platformer,
            role => role != Role::Ignore && !role.is_marker(),
        };
        let in_meters = || shapes.iter().map(|shape| self.scale.shape(shape));
        let is_open = role != Role::Solid && role != Role::Ignore;
        if self.has_floors && is_open {
            self.stack.extend(in_meters().map(|shape| (depth, shape, false)));
        }
        if is_taken {
            self.terrain.entry(role).or_default().extend(in_meters());
            self.report.take(role, &name.text);
        }
        is_taken
    }

    fn place(&self, group: &ShapeGroup) -> Vec2 {
        let outline = match &group.outlines[..] {
            [line @ Shape::Line(_)] => line.clone(),
            _ => Shape::Box(group.bounds().0, group.bounds().1),
        };
        place_of(&self.scale.shape(&outline), self.view)
    }

    /// An entity makes one marker, and cells one each.
    fn add_marker(
        &mut self,
        group: &'a ShapeGroup,
        role: Role,
        label: &'a str,
    ) -> Result<(), String> {
        let (description, entity) = (self.raw.describe(group), group.entity.as_ref());
        let marker = |at, points| Marker {
            role,
            label,
            description: description.clone(),
            at,
            entity,
            points,
        };
        if let Some(entity) = entity {
            let at = self.place(group);
            if self.resolver.is_exit(role) {
                self.exits.insert(&entity.id, at);
            }
            let points = entity.points.iter().map(|(field, at)| (&**field, self.scale.point(*at)));
            self.markers.push(marker(at, points.collect()));
            return Ok(());
        }
        let cell = self.raw.layers[group.layer].cell;
        for (min, max) in group.outlines.iter().map(Shape::bounds) {
            // A row of cells has been joined into one box. A tile that is larger than a cell counts once.
            let count = ((max.x - min.x) / (max.y - min.y) * cell.y / cell.x).round().max(1.0);
            check_weight(self.markers.len().saturating_add(count as usize))
                .map_err(|why| format!("is too large: {why}"))?;
            let size = (max - min) / Vec2::new(count, 1.0);
            for index in 0..count as u32 {
                let corner = min + Vec2::X * size.x * index as f32;
                let outline = self.scale.shape(&Shape::Box(corner, corner + size));
                self.markers.push(marker(place_of(&outline, self.view), Vec::new()));
            }
        }
        Ok(())
    }

    fn fill_around_floors(&mut self) -> Result<(), String> {
        if !self.has_floors {
            return Ok(());
        }
        let mut stack = Vec::new();
        // From the side, a cell with no tile at all is air.
        if self.view == View::TopDown || !self.marks_tiles {
            let maps = self.raw.extents.iter().map(|extent| self.scale.corners(*extent));
            stack.extend(maps.map(|(min, max)| (Shape::Box(min, max), true)));
        }
        self.stack.sort_by_key(|(depth, ..)| *depth);
        stack.extend(self.stack.drain(..).map(|(_, shape, is_solid)| (shape, is_solid)));
        self.terrain.entry(Role::Solid).or_default().extend(around_floors(&stack)?);
        Ok(())
    }
}
