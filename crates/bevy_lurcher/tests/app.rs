//! The plugin in a real `App` with no window. A fixed step is a quarter of a second.

use std::time::Duration;

use bevy_app::App;
use bevy_ecs::{entity_disabling::Disabled, prelude::*};
use bevy_lurcher::{
    Behavior, Body, Intent, Lurcher, LurcherPlugin, Mover, Said, id,
    lurcher::{Config, Event, Kind, Scripts, Vocabulary},
};
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;

const WALKER: &str = "local e = behavior { params = { speed = 2 }, memory = { steps = 0 } }
function e.states.walk(me, p, mem) mem.steps += 1 me:move(me:direction_to(me:nearest('player')) * p.speed) end
function e.on.hit(me) me:impulse(vec(0, 4)) end
return e";

/// A player at 0, and an enemy 320 pixels to the right, at 32 to the meter.
fn start(plugin: LurcherPlugin, behavior: Behavior) -> (App, Entity) {
    let mut app = App::new();
    app.add_plugins((TimePlugin, plugin.config(Config::default().units_per_meter(32.0))));
    app.insert_resource(Time::<Fixed>::from_seconds(0.25));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(125)));
    app.world_mut().spawn(Body::new("player", (32.0, 32.0)));
    let enemy = (
        Transform::from_xyz(320.0, 0.0, 7.0),
        Body::new("enemy", (32.0, 32.0)),
        behavior,
        Mover::default(),
    );
    let enemy = app.world_mut().spawn(enemy).id();
    app.update();
    (app, enemy)
}

fn walker() -> LurcherPlugin {
    LurcherPlugin::new(Scripts::new().with("walker", WALKER))
}

/// Gives what was said meanwhile.
fn steps(app: &mut App, count: usize) -> Vec<String> {
    let mut said = Vec::new();
    for _ in 0..2 * count {
        app.update();
        said.extend(
            app.world_mut().resource_mut::<Messages<Said>>().drain().map(|line| line.0.to_string()),
        );
    }
    said
}

fn place(app: &App, entity: Entity) -> [f32; 3] {
    app.world().get::<Transform>(entity).unwrap().translation.to_array()
}

fn thoughts(app: &App) -> Vec<f64> {
    let minds = app.world().resource::<Lurcher>().runtime.minds();
    minds.map(|(_, mind)| mind.memory_slot("steps").unwrap().as_number().unwrap()).collect()
}

#[test]
fn an_intent_moves_its_entity_in_the_fixed_step() {
    let (mut app, enemy) = start(walker(), Behavior::new("walker"));
    assert!(steps(&mut app, 4).is_empty());
    assert_eq!(place(&app, enemy), [320.0 - 64.0, 0.0, 7.0]);
    app.world_mut().get_mut::<Behavior>(enemy).unwrap().set_param("speed", 1);
    app.world_mut().resource_mut::<Lurcher>().news.events.push(Event::new(id(enemy), "hit"));
    steps(&mut app, 1);
    assert_eq!((place(&app, enemy), thoughts(&app)), ([256.0 - 8.0, 32.0, 7.0], vec![5.0]));
    app.world_mut().entity_mut(enemy).insert(Behavior::new("walker"));
    steps(&mut app, 1);
    assert!(!app.world().resource::<Lurcher>().runtime.inspect(id(enemy)).unwrap().is_set("speed"));
    app.world_mut().despawn(enemy);
    steps(&mut app, 1);
    assert!(thoughts(&app).is_empty());
}

#[test]
fn a_mind_outlasts_its_entity_if_the_id_does() {
    let (mut app, enemy) = start(walker(), Behavior::new("walker"));
    app.world_mut().entity_mut(enemy).insert(Body::new("enemy", (32.0, 32.0)).with_id(9));
    steps(&mut app, 2);
    let saved = app.world().resource::<Lurcher>().runtime.snapshot();
    steps(&mut app, 5);
    app.world_mut().despawn(enemy);
    app.world_mut().spawn((Body::new("enemy", (32.0, 32.0)).with_id(9), Behavior::new("walker")));
    app.world_mut().resource_mut::<Lurcher>().runtime.restore(&saved).unwrap();
    steps(&mut app, 1);
    assert_eq!(thoughts(&app), [3.0]);
}

#[test]
fn an_entity_that_is_disabled_keeps_its_mind() {
    let (mut app, enemy) = start(walker(), Behavior::new("walker"));
    steps(&mut app, 2);
    app.world_mut().entity_mut(enemy).insert(Disabled);
    steps(&mut app, 3);
    app.world_mut().entity_mut(enemy).remove::<Disabled>();
    steps(&mut app, 1);
    assert_eq!(thoughts(&app), [3.0]);
}

#[test]
fn a_wrong_name_or_a_bad_body_is_said_and_stops_nothing_for_good() {
    let (mut app, enemy) = start(walker(), Behavior::new("wlaker"));
    let said = steps(&mut app, 3);
    assert!(said.len() == 1 && said[0].contains("did you mean `walker`"), "{said:?}");
    app.world_mut().entity_mut(enemy).insert(Behavior::new("walker").with_param("sped", 1));
    assert_eq!(steps(&mut app, 3).len(), 1);
    let lost = app
        .world_mut()
        .spawn((Transform::from_xyz(f32::NAN, 0.0, 0.0), Body::new("rock", (1.0, 1.0))))
        .id();
    assert!(steps(&mut app, 1)[0].contains("not finite"));
    assert_eq!(app.world().get::<Intent>(enemy).unwrap().0.velocity, None);
    app.world_mut().despawn(lost);
    assert_eq!((steps(&mut app, 1).len(), thoughts(&app)), (0, vec![4.0]));
}

#[cfg(feature = "watch")]
#[test]
fn a_saved_script_takes_over_and_keeps_its_memory() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("walker.lua");
    std::fs::write(&file, WALKER).unwrap();
    let (mut app, enemy) = start(
        LurcherPlugin::watching(bevy_lurcher::lurcher::ScriptWatcher::new(folder.path()).unwrap()),
        Behavior::new("walker").with_param("speed", 0),
    );
    steps(&mut app, 3);
    std::fs::write(&file, WALKER.replace("* p.speed", "* -1")).unwrap();
    let waited = (1..3000).find(|_| {
        std::thread::sleep(Duration::from_millis(10));
        steps(&mut app, 1).is_empty() && place(&app, enemy)[0] != 320.0
    });
    assert_eq!(
        (place(&app, enemy)[0], thoughts(&app)),
        (328.0, vec![3.0 + f64::from(waited.unwrap())])
    );
}

#[test]
fn a_script_sets_and_resets_a_field_teleports_spawns_with_an_owner_and_despawns() {
    let parent = "return behavior { states = { go = sequence {
        function(me) me:set('bolt_range', 3) me:teleport(vec(1, 2)) me:spawn('child', me, { params = { size = 4 } }) me:wait(0.2) end,
        function(me) me:set('bolt_range', nil) me:wait(0.2) end,
        function(me) me:despawn() end,
    } } }";
    let child = "return behavior { params = { size = 1 }, states = { go = function(me, p) print(`{p.size} {me.owner ~= nil}`) end } }";
    let vocabulary = Vocabulary::new().with_settable_field("bolt_range", Kind::Meters, 0);
    let scripts =
        Scripts::new().with("parent", parent).with("child", child).with_vocabulary(vocabulary);
    let (mut app, enemy) = start(LurcherPlugin::new(scripts), Behavior::new("parent"));
    app.world_mut().get_mut::<Body>(enemy).unwrap().set_field("bolt_range", 10);
    let range = |app: &App| app.world().get::<Body>(enemy).unwrap().field("bolt_range").cloned();

    steps(&mut app, 1);
    assert_eq!((range(&app), place(&app, enemy)), (Some(96.into()), [32.0, 64.0, 7.0]));
    let behavior =
        Behavior::from(&app.world().resource::<Lurcher>().runtime.decisions().spawn_requests()[0]);
    app.world_mut().spawn((Body::new("enemy", (32.0, 32.0)), behavior));

    assert!(steps(&mut app, 1)[0].contains("4 true"));
    assert_eq!(range(&app), Some(10.into()));
    steps(&mut app, 1);
    assert!(app.world().get_entity(enemy).is_err());
    assert!(steps(&mut app, 1)[0].contains("4 false"));
}

#[cfg(feature = "live")]
#[test]
fn the_workbench_can_pause_the_app_and_step_it() {
    use bevy_lurcher::lurcher::live::{GameConnection, LiveRequest};

    let (mut app, enemy) = start(walker(), Behavior::new("walker"));
    app.add_systems(bevy_app::Last, bevy_lurcher::honor_pause);
    let folder = tempfile::tempdir().unwrap();
    let runtime = &mut app.world_mut().resource_mut::<Lurcher>().into_inner().runtime;
    runtime.listen_in(folder.path(), "test").unwrap();
    let mut connection = GameConnection::open(runtime.listing().unwrap()).unwrap();

    // Sends a request, runs ten frames once it has arrived, and returns how far the enemy has walked in them.
    let mut pixels_after = |request: LiveRequest, is_paused: bool| {
        connection.requests.send(&request).unwrap();
        while app.world_mut().resource_mut::<Lurcher>().runtime.should_pause() != is_paused {
            std::thread::yield_now();
        }
        let before = app.world().get::<Transform>(enemy).unwrap().translation.x;
        (0..10).for_each(|_| app.update());
        before - app.world().get::<Transform>(enemy).unwrap().translation.x
    };
    pixels_after(LiveRequest::Pause, true);
    assert_eq!(pixels_after(LiveRequest::Pause, true), 0.0);
    // One fixed step is a quarter of a second at 64 pixels a second.
    assert_eq!(pixels_after(LiveRequest::Step, false), 16.0);
    assert!(pixels_after(LiveRequest::Resume, false) >= 64.0);
}

#[test]
fn the_games_functions_and_rays_read_the_world() {
    use bevy_lurcher::{
        Question, Sightline,
        lurcher::{Value, Vec2},
    };

    #[derive(Component)]
    struct Quiver(i32);
    #[derive(Resource)]
    struct Fog(bool);

    let script = "return behavior { states = { run = function(me)
        local player = me:nearest('player')
        me:push(vec(me:arrows() + 10 * player:arrows(), if me:can_see(player) then 1 else 0))
    end } }";
    let words = Vocabulary::new().with_function("arrows", &[], Kind::Number, 0);
    let plugin = LurcherPlugin::new(Scripts::new().with("archer", script).with_vocabulary(words));
    let (mut app, enemy) = start(plugin, Behavior::new("archer"));
    let world = app.world_mut();
    let player =
        world.query_filtered::<Entity, (With<Body>, Without<Behavior>)>().single(world).unwrap();
    world.entity_mut(player).insert(Quiver(2));
    world.entity_mut(enemy).insert(Quiver(3));
    world.insert_resource(Fog(false));

    let mut ai = world.resource_mut::<Lurcher>();
    ai.set_function(
        "arrows",
        |In(question): In<Question>, quivers: Query<&Quiver>| -> Result<Value, String> {
            Ok(quivers.get(question.entity).map_err(|_| "it has no quiver")?.0.into())
        },
    );
    ai.set_ray(|In(line): In<Sightline>, fog: Res<Fog>, mut commands: Commands| {
        // The fog comes down after the first look.
        commands.insert_resource(Fog(true));
        fog.0.then(|| line.from.midpoint(line.to))
    });
    let force = |app: &App| app.world().get::<Intent>(enemy).unwrap().0.force / 32.0;

    assert_eq!((steps(&mut app, 1), force(&app)), (vec![], Vec2::new(23.0, 1.0)));
    app.world_mut().entity_mut(enemy).insert(Quiver(1));
    assert_eq!((steps(&mut app, 1), force(&app)), (vec![], Vec2::new(21.0, 0.0)));

    app.world_mut().entity_mut(player).remove::<Quiver>();
    let said = steps(&mut app, 1).concat();
    assert!(said.contains("it has no quiver") && said.contains("archer.lua:3"), "{said}");
}
