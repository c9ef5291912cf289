//! Tests of link generation on small levels, and of the searches against a plain Dijkstra's search.

#[path = "../../../tests/fixtures/arena.rs"]
mod arena;

use arena::arena;
use glam::{Vec2, vec2};
use proptest::{prelude::*, test_runner::RngSeed};

use super::search::LinkNetwork;
use crate::{
    Body, Dash, HandLink, Level, Movement, Node, Platform, Portal, View, Wall, WallJump, nav::*,
};

/// Returns a level with a floor that ends at x = 0, and a block that starts `gap` meters later and
/// whose top is `rise` meters up. The node `low` is on the floor, and the node `high` is on the
/// block.
fn two_ledges(gap: f32, rise: f32) -> Level {
    let mut level = Level::new(View::Platformer);
    level.walls.extend([
        Wall::new((-10.0, -1.0), (0.0, 0.0)),
        Wall::new((gap, rise - 1.0), (gap + 4.0, rise)),
    ]);
    level.nodes.extend([Node::new("low", (-5.0, 0.0)), Node::new("high", (gap + 2.0, rise))]);
    level
}

/// Returns the kinds of the links from `low` to `high`, other than walks, or why there is no route.
/// If there is a route, it also verifies every link of the graph.
fn link_kinds(level: &Level, gait: Gait) -> Result<Vec<LinkKind>, &'static str> {
    let terrain = Terrain::new(level.clone());
    let graph = Graph::new(&terrain, gait);
    let from = graph.find("low").unwrap();
    let to = graph.find("high");
    let route = to.and_then(|to| graph.route(from, to)).ok_or_else(|| graph.why_unreachable(to))?;
    assert_eq!(graph.verify(&terrain), []);
    Ok(route
        .links
        .iter()
        .map(|link| graph.links()[*link].kind)
        .filter(|kind| *kind != LinkKind::Walk)
        .collect())
}

#[test]
fn a_ledge_in_easy_reach_by_the_jump_formula_gets_a_link() {
    for (speed, jump, gravity) in
        [(6.0_f32, 3.2_f32, 30.0_f32), (3.0, 1.5, 20.0), (10.0, 6.0, 50.0), (4.0, 4.0, 9.8)]
    {
        for (up, across) in (-8..=8)
            .flat_map(|up| (0..=8).map(move |across| (up as f32 / 10.0, across as f32 / 10.0)))
        {
            let rise = jump * up;
            let range =
                speed * ((2.0 * jump / gravity).sqrt() + (2.0 * (jump - rise) / gravity).sqrt());
            let mut level = two_ledges(range * across, rise);
            level.gravity = gravity;
            assert!(
                link_kinds(&level, Gait { speed, jump, ..Gait::default() }).is_ok(),
                "{speed} {jump} {up} {across}"
            );
        }
    }
}

#[test]
fn a_rejected_jump_says_why() {
    assert_eq!(link_kinds(&two_ledges(1.0, 3.5), Gait::default()), Err("too high"));
    // The longest level jump is 6 * 2 * sqrt(2 * 3.2 / 30) = 5.5 m, and the body is 0.8 m wide.
    assert_eq!(link_kinds(&two_ledges(6.6, 0.0), Gait::default()), Err("too far"));
    let mut low_roof = two_ledges(4.0, 0.0);
    assert_eq!(link_kinds(&low_roof, Gait::default()), Ok(vec![LinkKind::Jump]));
    low_roof.walls.push(Wall::new((-20.0, 1.1), (20.0, 30.0)));
    assert_eq!(link_kinds(&low_roof, Gait::default()), Err("head hits a ceiling"));
}

#[test]
fn bodies_that_differ_get_graphs_that_differ() {
    assert!(link_kinds(&two_ledges(1.0, 3.5), Gait { jump: 4.0, ..Gait::default() }).is_ok());
    assert!(link_kinds(&two_ledges(6.6, 0.0), Gait { speed: 8.0, ..Gait::default() }).is_ok());
    let mut tunnel = two_ledges(0.0, 0.0);
    tunnel.walls.push(Wall::new((-2.0, 1.2), (0.0, 30.0)));
    assert_eq!(link_kinds(&tunnel, Gait::default()), Ok(vec![]));
    assert!(link_kinds(&tunnel, Gait { size: vec2(0.8, 1.8), ..Gait::default() }).is_err());
}

#[test]
fn a_designer_adds_a_link_or_forbids_one() {
    let mut jump_pad = two_ledges(-2.0, 5.0);
    assert!(link_kinds(&jump_pad, Gait::default()).is_err());
    jump_pad.links.push(HandLink { jump: Some(6.0), ..HandLink::new("low", "high") });
    assert_eq!(link_kinds(&jump_pad, Gait::default()), Ok(vec![LinkKind::Jump]));
    assert!(link_kinds(&jump_pad, Gait { takes_boosts: false, ..Gait::default() }).is_err());
    for gap in [0.0, 2.0] {
        let mut barred = two_ledges(gap, 0.0);
        barred.links.push(HandLink { forbid: true, ..HandLink::new("low", "high") });
        assert!(link_kinds(&barred, Gait::default()).is_err());
    }
}

#[test]
fn a_portal_behind_that_comes_out_beside_the_goal_is_taken() {
    let mut level = two_ledges(0.0, 0.0);
    level.walls.push(Wall::new((0.0, -1.0), (90.0, 0.0)));
    level.nodes[1].at.x = 80.0;
    level.portals.push(Portal::new((-8.0, 0.0), (78.0, 0.0)));
    assert_eq!(link_kinds(&level, Gait::default()), Ok(vec![LinkKind::Portal]));
}

#[test]
fn verify_fails_the_links_that_a_new_wall_spoils() {
    let mut level = two_ledges(4.0, 0.0);
    let graph = Graph::new(&Terrain::new(level.clone()), Gait::default());
    level.walls.push(Wall::new((1.9, -9.0), (2.1, 9.0)));
    let failures: Vec<_> =
        graph.verify(&Terrain::new(level)).iter().map(|rejection| rejection.reason).collect();
    assert_eq!(failures, [LinkFailure::Wall, LinkFailure::Wall]);
}

#[test]
fn every_link_of_a_random_arena_can_be_traveled() {
    for seed in 0..200 {
        let terrain = Terrain::new(arena(seed));
        assert_eq!(Graph::new(&terrain, Gait::default()).verify(&terrain), [], "seed {seed}");
    }
}

/// Returns the cost from `from` to each of `count` nodes, by the plainest form of Dijkstra's
/// search.
fn dijkstra(count: usize, links: &[Link], from: usize) -> Vec<f32> {
    let mut costs = vec![f32::INFINITY; count];
    let mut open: Vec<_> = (0..count).collect();
    costs[from] = 0.0;
    while let Some(at) = (0..open.len()).min_by(|a, b| costs[open[*a]].total_cmp(&costs[open[*b]]))
    {
        let node = open.swap_remove(at);
        for link in links.iter().filter(|link| link.from == node) {
            costs[link.to] = costs[link.to].min(costs[node] + link.cost);
        }
    }
    costs
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
    #[test]
    fn a_star_equals_dijkstra_with_portals(
        positions in prop::collection::vec((0.0..100_f32, 0.0..60_f32), 2..25),
        pairs in prop::collection::vec((0..25_usize, 0..25_usize, 1.0..2_f32, 0..6), 0..90),
    ) {
        let positions: Vec<Vec2> = positions.into_iter().map(Into::into).collect();
        let link = |(from, to, slowness, kind): (usize, usize, f32, i32)| {
            let from = from % positions.len();
            let to = to % positions.len();
            let takeoff = positions[from];
            let landing = positions[to];
            let (kind, cost) = if kind == 0 {
                (LinkKind::Portal, 0.1)
            } else {
                (LinkKind::Jump, takeoff.distance(landing) / 6.0 * slowness)
            };
            Link { from, to, ..Link::plain(kind, [takeoff, landing], 0.0, cost) }
        };
        let mut links: Vec<_> = pairs.into_iter().map(link).collect();
        links.sort_by_key(|link| link.from);
        let network = LinkNetwork::new(positions.clone(), links);
        for (to, best) in dijkstra(positions.len(), network.links(), 0).into_iter().enumerate() {
            let (a_star_cost, sum_of_links) = match network.a_star(0, to) {
                Some(route) => (route.cost, route.links.iter().map(|link| network.links()[*link].cost).sum()),
                None => (f32::INFINITY, f32::INFINITY),
            };
            let costs = [a_star_cost, sum_of_links];
            prop_assert!(costs.iter().all(|cost| *cost == best || (cost - best).abs() < 1e-3), "{costs:?} {best}");
        }
    }
}

/// Two things could make such a link here: a body that slides off the slope lands on the very end
/// of the platform, and two nodes are at one place.
#[test]
fn no_link_leads_from_a_point_to_that_same_point() {
    let mut level = Level::new(View::Platformer);
    level.walls.push(Wall::new((-1.0, -1.0), (17.0, 0.0)));
    level.platforms.push(Platform::new((10.0, 3.0), 2.5_f32));
    level.polygons.push(crate::Polygon::new([vec2(13.5, 3.0), vec2(16.5, 3.0), vec2(16.5, 4.5)]));
    level.nodes.extend([Node::new("one", (2.0, 0.0)), Node::new("twin", (2.0, 0.0))]);
    let terrain = Terrain::new(level);
    let graph = Graph::new(&terrain, Gait::default());
    assert_eq!(graph.verify(&terrain), []);
    assert!(graph.links().iter().all(|link| link.takeoff.distance(link.landing) > 1e-4));
    assert!(graph.find("twin").is_some() && graph.find("twin") == graph.find("one"));
}

/// The gait of a body with inertia, a jump button and every ability.
fn athlete() -> Gait {
    let movement = Movement {
        acceleration: Some(60.0),
        braking: Some(60.0),
        air_acceleration: Some(39.0),
        fall_gravity: 1.6,
        max_fall: Some(18.0),
        jump_cut: Some(0.5),
        air_jumps: 1,
        wall_jump: Some(WallJump::new(7.0, 2.5)),
        dash: Some(Dash::new(18.0, 0.2)),
        step_up: 0.3,
    };
    Gait { movement, ..Gait::default() }
}

#[test]
fn every_link_of_a_random_arena_can_be_traveled_at_other_speeds_and_with_every_ability() {
    for seed in 0..20 {
        let terrain = Terrain::new(arena(seed));
        let with_speed = |speed| Gait { speed, ..Gait::default() };
        for gait in [athlete(), with_speed(0.7), with_speed(4.3), with_speed(15.0)] {
            assert_eq!(Graph::new(&terrain, gait).verify(&terrain), [], "seed {seed}, {gait:?}");
        }
    }
}

#[test]
fn the_route_tables_agree_with_dijkstra_on_the_listed_graph() {
    for seed in 0..20 {
        let terrain = Terrain::new(arena(seed));
        let graph = std::sync::Arc::new(Graph::new(&terrain, Gait::default()));
        let mut router = PlatformRouter::new(graph.clone());
        let nodes = graph.nodes();
        // A route between two points never ends at the very end of a ledge, or in a portal's door.
        let is_plain = |node: usize| {
            let ledge = &graph.map.ledges[graph.nodes.ledge_of[node]];
            !ledge.is_in_portal
                && ledge.point_near(nodes[node].at.x, 0.2).x == nodes[node].at.x
                && ledge.width() > 0.4
        };
        let Some(from) = (0..nodes.len()).find(|node| is_plain(*node)) else { continue };
        for (to, best) in dijkstra(nodes.len(), graph.links(), from)
            .into_iter()
            .enumerate()
            .filter(|(to, _)| is_plain(*to))
        {
            let cost = router
                .cost(&terrain, &Body::new(0, nodes[from].at), nodes[to].at)
                .unwrap_or(f32::INFINITY);
            assert!(
                cost == best || (cost - best).abs() < 5e-3,
                "seed {seed}, to {to}: {cost} {best}"
            );
        }
    }
}

#[test]
fn a_patched_link_map_equals_a_fresh_one() {
    use rand_pcg::rand_core::Rng;

    for seed in 0..24 {
        let gait = if seed % 3 == 0 { athlete() } else { Gait::default() };
        let mut level = arena(seed);
        // These keep the level's bounds the same, whatever is added.
        level.walls.extend([
            Wall::new((-60.0, -60.0), (-59.0, -59.0)),
            Wall::new((200.0, 200.0), (201.0, 201.0)),
        ]);
        let mut terrain = Terrain::new(level);
        let mut map = super::LinkMap::new(&terrain, gait);
        let mut random = rand_pcg::Pcg32::new(seed, 1);
        for _ in 0..8 {
            let mut edits = Vec::new();
            for _ in 0..1 + random.next_u32() % 3 {
                let ledges = map.ledges.all();
                let ledge = map.ledges[ledges[random.next_u32() as usize % ledges.len()]];
                let offset = vec2(
                    (random.next_u32() % 5) as f32 - 2.0,
                    (random.next_u32() % 4) as f32 - 1.0,
                );
                let corner = ledge.right.clamp(Vec2::ZERO, Vec2::splat(150.0)) + offset;
                let wall =
                    (!random.next_u32().is_multiple_of(4)).then(|| Wall::new(corner, corner + 1.0));
                let old = terrain.set_wall(u64::from(random.next_u32() % 4).into(), wall.clone());
                edits.extend(
                    old.iter().chain(&wall).map(|wall| super::Extent::between(wall.min, wall.max)),
                );
            }
            map.update(&terrain, &edits);
            let patched = Graph::from_map(&terrain, map.clone().into(), gait.speed);
            let fresh = Graph::new(&terrain, gait);
            assert_eq!(patched.links().len(), fresh.links().len(), "seed {seed}");
            for (patched, fresh) in patched.links().iter().zip(fresh.links()) {
                assert_eq!(patched, fresh, "seed {seed}");
            }
        }
    }
}

/// The two zeros are equal, so a cache that went by `==` would give one enemy the answer of another.
#[test]
fn an_answer_has_its_own_goals_zero_whichever_zero_was_asked_for_before() {
    let mut level = Level::new(View::Platformer);
    level.walls.push(Wall::new((-10.0, -1.0), (10.0, 0.0)));
    let terrain = Terrain::new(level);
    let graph = Graph::new(&terrain, Gait::default());
    let mut tables = super::RouteTables::default();
    let mut planner = Planner::new(&terrain, &graph.map, &mut tables, graph.speed);
    let start = planner.start_point(vec2(-5.0, 0.0)).unwrap();

    let goal_xs = [0.0_f32, -0.0, 0.0];
    let route_ends = goal_xs.map(|x| {
        let route = planner.route(start.at, WalkerGoal::point(vec2(x, 0.0))).unwrap();
        route.last().unwrap().landing.x
    });
    let nearest_places =
        goal_xs.map(|x| planner.nearest_reachable(start, vec2(x, 20.0)).unwrap().at.x);
    assert_eq!(
        [route_ends, nearest_places].map(|xs| xs.map(f32::to_bits)),
        [goal_xs.map(f32::to_bits); 2]
    );
}
