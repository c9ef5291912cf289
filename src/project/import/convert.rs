//! Makes a level from a map and the roles of its names.

use std::collections::BTreeMap;

use glam::Vec2;

use super::{
    markers::{Marker, add_markers, place_of},
    raw::{LayerKind, Listing, RawLevel, ShapeGroup, check_weight},
    report::ImportReport,
    roles::{Decision, Resolver},
    scale::MapScale,
    shape::Shape,
    terrain::{add_terrain, around_floors},
};
use crate::model::{Bounds, Level, MAX_POINTS, Node, Role, View};

/// A level with nothing solid is no error here. `own_nodes` are those that the level file adds.
pub(crate) fn convert(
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
        sorter.add(group).map_err(|why| format!("`{}` {why}", describe(raw, group)))?;
    }
    sorter.fill_around_floors()?;
    let Sorter { terrain, mut markers, exits, mut report, .. } = sorter;
    let mut level = Level::new(view);
    add_terrain(&mut level, terrain);
    let extents = raw.extents.iter().map(|extent| scale.corners(*extent));
    let bounds: Vec<_> = extents.filter(|(min, max)| min.cmplt(*max).all()).collect();
    if let Some(flaw) = level.flaws().0.first() {
        return Err(flaw.message.clone());
    }
    // Entities keep their numbers as spawns, whatever cells there are.
    markers.sort_by_key(|marker| marker.entity.is_none());
    add_markers(&mut level, &markers, &exits, own_nodes, &mut report);
    if view == View::TopDown {
        level.bounds = bounds.into_iter().map(|(min, max)| Bounds::new(min, max)).collect();
    }
    Ok((level, report))
}

/// `water in Collisions`, or only the layer's name.
fn describe(raw: &RawLevel, group: &ShapeGroup) -> String {
    let layer = &raw.layers[group.layer].name;
    let layer = if layer.is_empty() { "a layer with no name" } else { layer };
    let label = group.entity.as_ref().and_then(|entity| entity.label.as_deref());
    let listed = group.names.iter().find(|name| name.listing == Listing::Always);
    match label.or(listed.map(|name| name.text.as_str())) {
        Some(name) => format!("{name} in {layer}"),
        None => layer.to_owned(),
    }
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
            report: ImportReport::default(),
        }
    }

    fn add(&mut self, group: &'a ShapeGroup) -> Result<(), String> {
        self.check_shapes(group)?;
        let layer = &self.raw.layers[group.layer];
        let is_layer_left_out = self.resolver.of_layer(group.layer) == Some(Role::Ignore);
        let whole = self.resolver.decide(group, None);
        let role = whole.map(|decision| decision.role);
        let label = group.entity.as_ref().and_then(|entity| entity.label.as_deref());

        let mut is_taken = false;
        if let Some(Decision { role, name }) = whole.filter(|whole| whole.role.is_marker()) {
            self.add_marker(group, role, label.unwrap_or(&name.text))?;
            is_taken = true;
        } else if !group.is_point() {
            for (decision, shapes) in self.resolver.parts(group) {
                if let Some(decision) = decision {
                    is_taken |= self.add_shapes(decision, shapes, layer.depth);
                }
            }
        }
        let has_no_role = !is_taken && !is_layer_left_out && (role.is_none() || group.is_point());
        match (&group.entity, label) {
            _ if !has_no_role || role == Some(Role::Ignore) => {}
            (_, Some(label)) => {
                self.add_marker(group, Role::Tagged, label)?;
                is_taken = true;
            }
            (Some(entity), None) if group.is_point() => {
                self.exits.insert(&entity.id, self.place(group));
            }
            (None, _) if self.marks_tiles && layer.kind == LayerKind::Tiles => {
                let shapes = group.outlines.iter().map(|shape| self.scale.shape(shape));
                self.stack.extend(shapes.map(|shape| (layer.depth, shape, true)));
                is_taken = true;
            }
            _ => {}
        }

        if !is_taken {
            let left =
                if is_layer_left_out { layer.name.clone() } else { describe(self.raw, group) };
            self.report.left.insert(left);
        } else if layer.is_hidden {
            self.report.hidden.insert(layer.name.clone());
        }
        Ok(())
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
        let (description, entity) = (describe(self.raw, group), group.entity.as_ref());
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
            if matches!(role, Role::Portal | Role::Node | Role::Player) {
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
