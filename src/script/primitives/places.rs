//! Finding places in the level: by a scored search, by the tags of nodes, and along patrol paths.

use glam::Vec2;

use super::{
    declare::primitives,
    results::{NodeIndex, PROBE_STEPS, ScoredPlace},
    routes::find_cost,
};
use crate::{
    api::Body,
    diagnostic::did_you_mean,
    level::PatrolPath,
    mind::{Mark, Patrol, PlaceScore},
    nav::{NoRoute, PlaceSearch, PlaceTerms},
    script::context::{Fault, GameContext, MindContext, PureContext, SharedContext},
    space::BodyIndex,
};

/// `find_place` starts no further search for a route once its searches have taken this many steps.
const MAX_ROUTE_STEPS: usize = 50_000;

primitives!(
    /// Returns the best place for this enemy to stand and the place's score, or nil if no place will
    /// do. The terms say what the place should be `near`, `far` from, `hidden_from` and
    /// `visible_from`, and how far `apart` from other enemies. [Fights](fights.md#finding-a-place)
    /// lists them all.
    #[declare(Me, Function)]
    #[example = "local cover = me:find_place { hidden_from = player, near = me, apart = 2 }"]
    fn find_place(
        context: &mut GameContext,
        this: &Body,
        terms: PlaceTerms,
    ) -> Result<ScoredPlace, Fault> {
        let last_choice = context.nav_state_mut().place;
        let taken = taken_places(context, this, &terms, last_choice)?;
        let search = PlaceSearch {
            scene: context.scene(),
            body: this,
            terms: &terms,
            last_choice,
            taken: &taken,
        };

        let positions = search.candidates();
        let steps_per_place = PROBE_STEPS * (1 + search.rays_per_place()) + taken.len() / 16;
        let nodes_examined =
            if terms.tag.is_some() { search.scene.terrain.level().nodes.len() } else { 0 };
        context.charge(positions.len() * steps_per_place + nodes_examined / 4)?;

        let mut places = search.ranked(&positions);
        let best = first_usable(context, this, &mut places, terms.must_be_reachable)?;
        context.nav_state_mut().place = best.map(|place| place.at);
        if let Some(debug) = &mut context.debug {
            debug.places = places;
        }
        Ok(ScoredPlace(best))
    }

    /// Returns a list of the level's nodes that have this tag, nearest first.
    #[declare(Me, Function)]
    #[example = "local perch = me:nodes(\"perch\")[1]"]
    fn nodes(context: &mut PureContext, this: &Body, tag: &str) -> Result<Vec<NodeIndex>, Fault> {
        let nodes = &context.frame.terrain().level().nodes;
        let mut found: Vec<usize> =
            (0..nodes.len()).filter(|index| nodes[*index].has_tag(tag)).collect();
        context.charge(nodes.len() / 4 + found.len() * 2)?;

        let distance = |index: &usize| nodes[*index].at.distance_squared(this.position);
        found.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        Ok(found.into_iter().map(NodeIndex).collect())
    }

    /// Returns the points of the level's path called `name`. It is a fault if the level has no such path.
    #[declare(Me, Function)]
    #[example = "local far_end = table.remove(me:path(\"rounds\"))"]
    fn path(context: &mut PureContext, _this: BodyIndex, name: &str) -> Result<Vec<Vec2>, Fault> {
        let path = path_named(context, name)?;
        context.charge(path.points.len())?;
        Ok(path.points.clone())
    }

    /// Returns the point that this enemy should head for as it patrols the level's path called
    /// `name`. The patrol starts at the path's nearest point, and moves on each time that the enemy
    /// reaches a point. With no `name`, the enemy keeps to its last path, or else takes the nearest.
    /// The result is then nil if the level has no paths.
    #[declare(Me, Function)]
    #[example = "me:follow(me:waypoint(\"rounds\"))"]
    fn waypoint(
        context: &mut MindContext,
        this: &Body,
        name: Option<String>,
    ) -> Result<Option<Vec2>, Fault> {
        let patrol = context.nav_state_mut().patrol.clone();
        let last_path = patrol.as_ref().and_then(|patrol| path_named(context, &patrol.path).ok());
        let path = match (name, last_path) {
            (Some(name), _) => path_named(context, &name)?,
            (None, Some(last_path)) => last_path,
            (None, None) => match nearest_path(context, this.position)? {
                Some(nearest) => nearest,
                None => return Ok(None),
            },
        };

        let mut visit = match patrol {
            Some(patrol) if patrol.path == path.name => patrol.visit as usize,
            _ => nearest_point(path, this.position).0,
        };
        let reach = this.size.x.max(this.speed * context.dt);
        if standing_point(context, this, path.point_of_visit(visit)).distance(this.position)
            <= reach
        {
            visit = (visit + 1) % path.visits();
        }

        context.nav_state_mut().patrol =
            Some(Patrol { path: path.name.clone(), visit: visit as u32 });
        let at = standing_point(context, this, path.point_of_visit(visit));
        context.charge(2 * PROBE_STEPS)?;
        context.mark(|| Mark::Place { at, name: "waypoint" });
        Ok(Some(at))
    }
);

/// Returns where the other enemies near the search stand, and the places that they have chosen.
fn taken_places(
    context: &SharedContext,
    me: &Body,
    terms: &PlaceTerms,
    last_choice: Option<Vec2>,
) -> Result<Vec<Vec2>, Fault> {
    if terms.apart == 0.0 {
        return Ok(Vec::new());
    }
    let around = terms.around.unwrap_or(me.position);
    let reach = terms.radius + terms.apart;
    let others = context.frame.around(context.me, b"enemy", reach + around.distance(me.position));
    let mut taken: Vec<Vec2> = others.iter().map(|other| other.position).collect();

    let chosen = &context.observed().chosen_places;
    context.charge(taken.len() + chosen.len() / 8)?;
    for &(other, place) in chosen {
        // Of two enemies that chose one place in the same tick, the one with the lower id keeps it.
        let is_mine =
            other > context.id && last_choice.is_some_and(|own| own.distance(place) < terms.apart);
        if other != context.id && !is_mine && place.distance(around) <= reach {
            taken.push(place);
        }
    }
    Ok(taken)
}

/// Returns the first of `places` that is not ruled out. If it `must_be_reachable`, this rules out each place
/// before it to which no route leads.
fn first_usable(
    context: &mut SharedContext,
    body: &Body,
    places: &mut [PlaceScore],
    must_be_reachable: bool,
) -> Result<Option<PlaceScore>, Fault> {
    let mut steps = 0;
    for place in places.iter_mut().filter(|place| place.ruled_out.is_none()) {
        if !must_be_reachable {
            return Ok(Some(*place));
        }
        if steps > MAX_ROUTE_STEPS {
            place.ruled_out = Some("not tried");
            continue;
        }

        let search = find_cost(context, body, place.at)?;
        steps += search.steps;
        match search.report(context)? {
            // A search goes on over several ticks only if there is a route to find.
            Ok(_) | Err(NoRoute::Searching) => return Ok(Some(*place)),
            Err(_) => place.ruled_out = Some("no route"),
        }
    }
    Ok(None)
}

/// Returns where `body` is when it has reached `point`. For a walker, that is on the floor below the point.
fn standing_point(context: &PureContext, body: &Body, point: Vec2) -> Vec2 {
    /// A point that is drawn this far into a floor, in meters, still counts as on it.
    const LIFT: f32 = 0.3;

    if !context.walks(body) {
        return point;
    }
    context
        .frame
        .terrain()
        .floor_below(Vec2::splat(0.01), point + Vec2::Y * LIFT, 1e3)
        .unwrap_or(point)
}

fn path_named<'a>(context: &PureContext<'a>, name: &str) -> Result<&'a PatrolPath, Fault> {
    let paths = &context.frame.terrain().level().paths;
    context.charge(paths.len() / 8)?;
    paths.iter().find(|path| *path.name == *name).ok_or_else(|| {
        Fault::new(format!("the level has no path `{name}`"))
            .suggest(did_you_mean(name, paths.iter().map(|path| &path.name)))
    })
}

/// Returns the path that has the point nearest to `position`, or `None` if the level has no paths.
fn nearest_path<'a>(
    context: &PureContext<'a>,
    position: Vec2,
) -> Result<Option<&'a PatrolPath>, Fault> {
    let paths = &context.frame.terrain().level().paths;
    context.charge(paths.iter().map(|path| path.points.len()).sum::<usize>() / 8)?;
    let by_distance = paths.iter().map(|path| (path, nearest_point(path, position).1));
    Ok(by_distance.min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(path, _)| path))
}

/// Returns the index of the path's point that is nearest to `position`, and its distance.
fn nearest_point(path: &PatrolPath, position: Vec2) -> (usize, f32) {
    let distances = path.points.iter().map(|point| point.distance(position)).enumerate();
    distances.min_by(|(_, a), (_, b)| a.total_cmp(b)).unwrap_or_default()
}
