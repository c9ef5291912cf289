//! From a sheet to a level.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, vec2};

use super::{
    Refusal, refusal,
    roles::{Part, part_of, role_of},
    sheet::{Heap, Shape, Sheet},
};
use crate::{
    model::{
        Area, Hazard, Ladder, Level, Limits, Node, Origin, Platform, Polygon, Portal, Role, Spawn,
        View, Wall, one_of,
    },
    space::Terrain,
};

/// What one meter of a costly part is worth.
const COST: f32 = 4.0;

/// What an import did, to tell the designer.
#[derive(Debug, Default)]
pub(crate) struct Account {
    pub level: Option<String>,
    pub other_levels: Vec<String>,
    /// By what they became, the names that were taken.
    pub taken: BTreeMap<&'static str, BTreeSet<String>>,
    pub left: BTreeSet<String>,
}

impl Heap {
    fn label(&self) -> String {
        let layer = self.layer.first().map_or("a layer with no name", String::as_str);
        self.names.first().map_or_else(|| layer.to_owned(), |name| format!("{name} in {layer}"))
    }

    fn bounds(&self) -> (Vec2, Vec2) {
        self.shapes
            .iter()
            .map(Shape::bounds)
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or_default()
    }
}

fn check_names(sheet: &Sheet, origin: &Origin) -> Result<Vec<String>, Refusal> {
    let used = sheet.heaps.iter().flat_map(|heap| heap.layer.iter().chain(&heap.names));
    let known: BTreeSet<&String> = used.chain(&sheet.declared).collect();
    let listed: Vec<String> = known
        .iter()
        .filter(|name| name.parse::<u32>().is_err())
        .map(|name| (*name).clone())
        .collect();
    for (_, field, list) in origin.lists() {
        if let Some(name) = list
            .iter()
            .find(|name| known.iter().all(|own| own.to_lowercase() != name.to_lowercase()))
        {
            return Err((
                field,
                (
                    format!("{} has no layer, value, class or property `{name}`", origin.file),
                    one_of(name, &listed),
                ),
            ));
        }
    }
    Ok(listed)
}

/// `own` is the level that will take it in.
pub(super) fn convert(
    mut sheet: Sheet,
    origin: &Origin,
    own: &Level,
) -> Result<(Level, Account), Refusal> {
    sheet.weight = sheet.weight.max(sheet.heaps.iter().map(|heap| heap.shapes.len()).sum());
    if sheet.is_too_large() {
        let most = Limits::count_text(Sheet::MAX_SHAPES);
        return Err(refusal(format!("{} is past the limit of {most} shapes", origin.file)));
    }
    let choices = check_names(&sheet, origin)?;
    if sheet.tile < 1.0 {
        return Err(refusal(format!("{} has tiles of no size", origin.file)));
    }
    // Dividing first keeps whole tiles exact.
    let meters = |point: Vec2| {
        vec2(point.x, sheet.height - point.y) / sheet.tile * origin.tile.unwrap_or(1.0)
    };
    let (mut level, mut things, mut grounds) =
        (Level::new(own.view), Vec::new(), BTreeMap::<Role, Vec<Shape>>::new());
    let mut account = Account {
        level: sheet.level.take(),
        other_levels: std::mem::take(&mut sheet.others),
        ..Account::default()
    };
    for heap in &mut sheet.heaps {
        heap.shapes.iter_mut().for_each(|shape| shape.change(meters));
        heap.thing
            .iter_mut()
            .flat_map(|thing| &mut thing.points)
            .for_each(|(_, point)| *point = meters(*point));
        let has_extent = heap.bounds().0 != heap.bounds().1;
        match role_of(heap, origin, own.view).filter(|_| has_extent) {
            Some((Role::Ladder | Role::Platform, _)) if own.view == View::TopDown => {
                _ = account.left.insert(heap.label())
            }
            Some((role, name)) => {
                let (_, field, _) = origin.lists()[role as usize];
                account.taken.entry(field).or_default().insert(name.to_owned());
                grounds.entry(role).or_default().append(&mut heap.shapes);
            }
            None if heap.thing.is_some() => things.push(&*heap),
            None => _ = account.left.insert(heap.label()),
        }
    }
    grounds.into_iter().for_each(|(role, shapes)| add_ground(&mut level, role, shapes));
    if level.walls.len() + level.polygons.len() + level.platforms.len() == 0 {
        let help = one_of("", &choices).map(|choices| {
            format!("say what is, with `--solid NAME` or `solid: [\"NAME\"]`; {choices}")
        });
        return Err(("solid", (format!("nothing in {} was found to be solid", origin.file), help)));
    } else if let Some(flaw) = level.flaws().0.first() {
        return Err(refusal(format!("in {}, {}", origin.file, flaw.message)));
    }
    add_things(&mut level, &things, own, &mut account);
    Ok((level, account))
}

/// Joins boxes that touch or overlap along one axis, and have the same extent on the other.
fn join(boxes: &mut Vec<(Vec2, Vec2)>, along: usize) {
    let order = |(min, max): &(Vec2, Vec2)| [min[1 - along], max[1 - along], min[along]];
    boxes.sort_by(|a, b| order(a).partial_cmp(&order(b)).unwrap_or(std::cmp::Ordering::Equal));
    boxes.dedup_by(|next, kept| {
        let joins = order(next)[..2] == order(kept)[..2] && next.0[along] <= kept.1[along];
        kept.1 = if joins { kept.1.max(next.1) } else { kept.1 };
        joins
    });
}

fn add_ground(level: &mut Level, role: Role, shapes: Vec<Shape>) {
    let mut boxes = Vec::new();
    for shape in shapes {
        let (min, max) = shape.bounds();
        match (role, shape) {
            _ if !(min.is_finite() && max.is_finite()) => level.walls.push(Wall::new(min, max)),
            (Role::Solid, Shape::Polygon(points)) => level.polygons.push(Polygon::new(points)),
            (Role::Solid, Shape::Line(points)) => {
                level.polygons.extend(points.array_windows::<2>().map(|ends| Polygon::new(*ends)))
            }
            (Role::Solid, _) if min.cmpeq(max).any() => {
                level.polygons.push(Polygon::new([min, max]))
            }
            (Role::Platform, _) => boxes.push((min.with_y(min.y.min(max.y - 0.01)), max)),
            _ => boxes.push((min, max.max(min + 0.01))),
        }
    }
    (0..2).for_each(|turn| join(&mut boxes, if role == Role::Ladder { 1 - turn } else { turn }));
    for (min, max) in boxes {
        let size = max - min;
        match role {
            Role::Solid => level.walls.push(Wall::new(min, max)),
            Role::Hazard => level.hazards.push(Hazard::new(min, max)),
            Role::Costly => level.areas.push(Area::new(min, max, COST)),
            Role::Platform => {
                level.platforms.push(Platform::new(min.with_y(max.y), size.x.max(0.01)))
            }
            Role::Ladder => {
                let count = size.x.round().clamp(1.0, 64.0);
                let foot = |index: u8| min + Vec2::X * size.x * (f32::from(index) + 0.5) / count;
                level.ladders.extend(
                    (0..count as u8).map(|index| Ladder::new(foot(index), size.y.max(0.1))),
                );
            }
        }
    }
}

fn add_things(level: &mut Level, things: &[&Heap], own: &Level, account: &mut Account) {
    let terrain = Terrain::new(level.clone());
    let is_sideways = level.view == View::Platformer;
    // From the side, all that has a floor is put on it.
    let settled = |at: Vec2| {
        let start = terrain.clear_spot(Vec2::splat(0.2), at + Vec2::Y * 0.05)?;
        if is_sideways { terrain.floor_below(Vec2::splat(0.2), start, 1e4) } else { Some(at) }
    };
    let place = |heap: &Heap| match (&heap.shapes[..], heap.bounds()) {
        ([Shape::Line(points)], _) => points[0],
        (_, (min, max)) if is_sideways => vec2((min.x + max.x) / 2.0, min.y),
        (_, (min, max)) => (min + max) / 2.0,
    };
    let by_id: BTreeMap<_, _> =
        things.iter().filter_map(|heap| Some((&heap.thing.as_ref()?.id, *heap))).collect();
    let (mut names, mut counts) = (
        own.nodes.iter().map(|node| node.name.to_string()).collect::<BTreeSet<_>>(),
        BTreeMap::new(),
    );
    let mut node = |stem: &str, at: Vec2| {
        let (stem, at) = (stem.trim().trim_start_matches(Node::GENERATED), settled(at)?);
        let count: &mut u32 = counts.entry(stem.to_owned()).or_default();
        let numbered = std::iter::repeat_with(|| {
            *count += 1;
            if *count == 1 && !stem.is_empty() {
                stem.to_owned()
            } else {
                format!("{stem}.{count}")
            }
        });
        numbered
            .into_iter()
            .find(|name| names.insert(name.clone()))
            .map(|name| Node::new(&name, at))
    };
    for (heap, thing) in things.iter().filter_map(|heap| Some((heap, heap.thing.as_ref()?))) {
        let names = if thing.is_nameless { &heap.layer } else { &heap.names };
        let (at, name) = (place(heap), names.first().cloned().unwrap_or_default());
        let part = part_of(names, &heap.layer);
        let exit = thing.links.iter().find_map(|id| by_id.get(id)).filter(|_| part == Part::Portal);
        let is_scenery =
            thing.is_nameless && (part == Part::Body || heap.bounds().0 != heap.bounds().1);
        let Some(at) = settled(at).filter(|_| !is_scenery).map(|floor| {
            if part == Part::Node || part == Part::Portal || floor.y > at.y { floor } else { at }
        }) else {
            account.left.insert(heap.label());
            continue;
        };
        let (became, tag) = match (part, exit.and_then(|exit| settled(place(exit)))) {
            (_, Some(exit)) => {
                level.portals.push(Portal::new(at, exit));
                ("portals", None)
            }
            (Part::Node, _) => {
                level.nodes.extend(node(&name, at));
                ("nodes", None)
            }
            (Part::Player, _) => ("the player's start", Some("player")),
            (Part::Enemy, _) => ("spawns", Some("enemy")),
            _ => ("tagged bodies", Some(&*name)),
        };
        let tags = |tag: &str| BTreeSet::from([tag.to_owned(), name.clone()]).into_iter().collect();
        level.spawns.extend(tag.map(|tag| Spawn { at, tags: tags(tag) }));
        for (field, point) in &thing.points {
            level.nodes.extend(node(field, *point));
            account.taken.entry("nodes").or_default().insert(field.clone());
        }
        account.taken.entry(became).or_default().insert(name);
    }
}
