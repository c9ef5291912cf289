//! Walkers in small levels, moved by a character controller that shares no code with the mover.

use lurcher::{
    Body, Config, Dash, Footing, Frame, HandLink, Kind, Level, LinkKind, Movement, MovingPlatform,
    Node, PlatformState, Runtime, Scripts, Value, Vec2, View, Vocabulary, Wall,
};

use crate::support::{
    message_with_help, state_script,
    tile_game::{Clock, Ending, Journey, Lift, Reporting, TileGame, TileMap, Tuning},
};

const EVERY_CLOCK: [Clock; 4] =
    [Clock::Steady(30.0), Clock::Steady(60.0), Clock::Steady(144.0), Clock::Varying];
const SIXTY: Clock = Clock::Steady(60.0);

fn kinds(journey: &Journey) -> Vec<LinkKind> {
    journey.links.iter().map(|link| link.0).collect()
}

#[test]
fn each_ability_opens_a_way_that_is_closed_without_it() {
    let shelf = "......... ......### ......... ......... ......... ......... #########";
    let shaft = "......... #...##### #...##### #...##### #...##### #...##### #...##### #...##### #...##### #...##### #########";
    let gap = "................ ................ ####.......#####";
    let cases = [
        (shelf, (7, 6), LinkKind::AirJump, Tuning { air_jumps: 1, ..Tuning::QUICK }),
        (
            shaft,
            (7, 10),
            LinkKind::WallJump,
            Tuning { wall_jump: Some((7.0, 2.5)), ..Tuning::QUICK },
        ),
        (gap, (14, 1), LinkKind::Dash, Tuning { dash: Some((18.0, 0.2)), ..Tuning::QUICK }),
    ];
    for (drawing, goal, kind, tuning) in cases {
        let map = TileMap::drawn(drawing);
        assert!(
            !TileGame::new(map.clone(), Tuning::QUICK, Reporting::EXACT).routes()((2, 1), goal),
            "{kind}"
        );
        let mut game = TileGame::new(map, tuning, Reporting::EXACT);
        for clock in EVERY_CLOCK {
            let journey = &game.play(&[((2, 1), goal)], clock, 10.0)[0];
            assert_eq!(
                (&journey.ending, kinds(journey)),
                (&Ending::Arrived, vec![kind]),
                "{clock:?}"
            );
        }
    }
}

#[test]
fn a_body_turns_in_mid_air_to_get_around_an_overhang_and_up_through_a_hole() {
    let overhang = "...... .####. ...... ...... .####.";
    let hole = "......... ####.#### ......... ......... #########";
    for (drawing, start, goal) in
        [(overhang, (2, 1), (3, 4)), (overhang, (3, 4), (2, 1)), (hole, (1, 1), (7, 4))]
    {
        for tuning in [Tuning::IDEAL, Tuning::QUICK] {
            let mut game = TileGame::new(TileMap::drawn(drawing), tuning, Reporting::EXACT);
            for clock in EVERY_CLOCK {
                assert_eq!(
                    game.play(&[(start, goal)], clock, 10.0)[0].ending,
                    Ending::Arrived,
                    "{drawing} {clock:?} {tuning:?}"
                );
            }
        }
    }
}

#[test]
fn a_body_beside_a_step_jumps_without_backing_up() {
    for tuning in [Tuning::IDEAL, Tuning::QUICK, Tuning::SLOW] {
        let mut game = TileGame::new(
            TileMap::drawn(".......... .....##### ##########"),
            tuning,
            Reporting::EXACT,
        );
        game.watch =
            Some(|_, journey, _| assert!(journey.character.x >= 4.5, "{:?}", journey.character));
        let journey = &game.play(&[((4, 1), (8, 2))], SIXTY, 5.0)[0];
        assert_eq!((&journey.ending, kinds(journey)), (&Ending::Arrived, vec![LinkKind::Jump]));
    }
}

#[test]
fn a_slow_body_at_the_edge_backs_up_for_a_run_up_and_lands_where_its_intent_says() {
    let mut game = TileGame::new(
        TileMap::drawn("................ ######.....#####"),
        Tuning::SLOW,
        Reporting::EXACT,
    );
    game.watch = Some(|_, journey, intent| {
        let character = &journey.character;
        // The gap takes 4.2 m of flight in 0.83 s, which no jump from rest covers.
        assert!(intent.jump.is_none() || (character.vx > 4.5 && intent.hold_jump), "{character:?}");
        if let Some((_, landing, _)) = journey
            .links
            .first()
            .filter(|_| character.is_grounded && character.x < 11.0 && character.x > 8.0)
        {
            assert!((f64::from(landing.x) - character.x).abs() < 0.5);
        }
    });
    let journey = &game.play(&[((5, 1), (14, 1))], SIXTY, 5.0)[0];
    assert_eq!((&journey.ending, kinds(journey)), (&Ending::Arrived, vec![LinkKind::Jump]));
    assert!((10.6..11.6).contains(&journey.links[0].1.x), "{:?}", journey.links);
}

/// Returns a game whose bodies declare the usual jump of 3.2 m, and jump only 2.4.
fn weak_jumpers(drawing: &str) -> TileGame {
    let mut game = TileGame::new(
        TileMap::drawn(drawing),
        Tuning { jump: 2.4, ..Tuning::IDEAL },
        Reporting::EXACT,
    );
    game.declared_jump = Some(3.2);
    game
}

#[test]
fn a_link_that_fails_is_given_up_with_one_note_that_names_the_field() {
    let mut game = weak_jumpers("........ .....### .....### .....### ########");
    let journeys = game.play(&[((0, 1), (7, 4)); 3], SIXTY, 30.0);
    for journey in &journeys {
        assert_eq!(journey.ending, Ending::Reported("a link keeps failing".to_owned()));
        assert!((2..=8).contains(&journey.links.len()), "{:?}", journey.links);
    }
    let notes = game.take_notes();
    assert_eq!(notes.len(), 1);
    let text = message_with_help(&notes[0]);
    assert!(
        text.contains("failed the jump link from (")
            && text.contains("it rose 2.40 m")
            && text.contains("look at `jump`"),
        "{text}"
    );
}

#[test]
fn a_body_whose_link_fails_takes_another_way() {
    // The shelf is 3 m up, and there are stairs at its far end.
    let mut game = weak_jumpers(
        ".................... .....###########.... .................##. ..................## ####################",
    );

    let journey = &game.play(&[((0, 1), (6, 4))], SIXTY, 40.0)[0];
    assert_eq!(journey.ending, Ending::Arrived);
    assert!(
        journey.links[0].2.x < 5.0 && journey.links.last().unwrap().2.x > 15.0,
        "{:?}",
        journey.links
    );
}

#[test]
fn a_body_that_never_gets_up_to_its_declared_speed_does_not_take_run_ups_for_ever() {
    let mut ai = two_floors(Config::default(), 5.0, PRINT_STATUS, |_| {});
    let mut movement = Movement::default();
    (movement.acceleration, movement.air_acceleration) = (Some(24.0), Some(4.0));
    let mut frame = Frame::new(1.0 / 60.0).with_body(walker(1, -6.0).with_movement(movement));
    let has_jumped = (0..1800).any(|_| {
        let intent = ai.tick(&frame).unwrap().intent(1).unwrap();
        let body = &mut frame.bodies[0];
        let wanted = intent.run.unwrap_or(0.0).clamp(-2.0, 2.0);
        body.velocity.x += (wanted - body.velocity.x).clamp(-0.4, 0.4);
        body.position.x += body.velocity.x / 60.0;
        intent.jump.is_some()
    });
    assert!(has_jumped && frame.bodies[0].position.x < 0.4, "{}", last_line(&mut ai));
}

#[test]
fn the_last_follow_of_a_tick_wins_even_if_it_asks_for_nothing() {
    let code = "me:follow(me:node('far')) print(me:follow(me.position))";
    let mut ai = two_floors(Config::default(), 3.0, code, |_| {});
    let frame = Frame::new(0.1).with_body(walker(1, -9.0));
    assert_eq!(ai.tick(&frame).unwrap().intent(1).unwrap().run, None);
    assert_eq!(last_line(&mut ai), "arrived");
}

#[test]
fn the_note_on_an_undeclared_controller_says_what_was_seen() {
    let map = TileMap::drawn(
        "................. #####.....####### #####.....####### #####.....####### #####.....####### #################",
    );
    // This body is in the air for 0.67 s, and so flies 4 m of the 4.2 that the gap takes.
    let tuning = Tuning { fall_gravity: 5.0, ..Tuning::SLOW };
    let mut game = TileGame::new(map, tuning, Reporting::UNDECLARED);
    assert!(matches!(game.play(&[((0, 5), (15, 5))], SIXTY, 30.0)[0].ending, Ending::Reported(_)));
    let text = message_with_help(&game.take_notes()[0]);
    for part in [
        "24 m/s² on the ground, where it declares an instant change: look at `movement.acceleration`",
        "5.0 times",
        "`movement.fall_gravity`",
    ] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn a_crate_that_the_level_does_not_know_is_crossed_and_a_tower_of_them_is_reported() {
    for tuning in [Tuning::IDEAL, Tuning::QUICK] {
        for (height, ending) in
            [(1.0, Ending::Arrived), (5.0, Ending::Reported("stuck".to_owned()))]
        {
            let mut map = TileMap::drawn(
                "................ ..............## ..............## ################",
            );
            map.crates = vec![[5.0, 1.0, 7.0, 1.0 + height], [11.0, 1.0, 14.0, 1.5]];
            let mut game = TileGame::new(map, tuning, Reporting::EXACT);
            assert_eq!(game.play(&[((1, 1), (15, 3))], SIXTY, 20.0)[0].ending, ending);
        }
    }
}

#[test]
fn a_body_waits_for_a_moving_platform_boards_it_rides_and_gets_off() {
    let chasm = ".......................... #####................#####";
    let cliff = "............ ........#### ........#### ........#### ........#### ........#### ........#### ........#### ........#### #####...####";
    let rides = [
        (chasm, [(5.0, 1.0), (18.0, 1.0)], (24, 1)),
        (chasm, [(7.0, 2.0), (16.0, 0.5)], (24, 1)),
        (cliff, [(5.0, 1.0), (5.0, 9.0)], (10, 9)),
    ];
    for (drawing, ends, goal) in rides {
        for (speed, wait) in [(2.0, 0.0), (4.0, 0.0), (4.0, 0.3), (3.0, 1.0), (5.0, 3.0)] {
            for tuning in [Tuning::IDEAL, Tuning::QUICK, Tuning::SLOW] {
                let mut map = TileMap::drawn(drawing);
                map.lifts.push(Lift { ends, width: 3.0, speed, wait });
                let mut game = TileGame::new(map, tuning, Reporting::EXACT);
                for clock in EVERY_CLOCK {
                    for journey in
                        game.play(&[((0, 1), goal), ((3, 1), goal), (goal, (1, 1))], clock, 60.0)
                    {
                        let what = format!(
                            "{ends:?} at {speed} for {wait}, {clock:?}, {tuning:?}, from {:?}: {:?}",
                            journey.start, journey.links
                        );
                        assert_eq!(journey.ending, Ending::Arrived, "{what}");
                        assert!(
                            journey.start.1 == 9 || kinds(&journey).contains(&LinkKind::Ride),
                            "{what}"
                        );
                    }
                }
            }
        }
    }
}

/// Returns a runtime whose enemy 1 runs `code`, in a level with two floors that are `gap` meters apart.
/// The node `near` is on the first, and `far` on the second.
fn two_floors(config: Config, gap: f32, code: &str, change: impl FnOnce(&mut Level)) -> Runtime {
    let mut level = Level::new(View::Platformer);
    level.walls =
        vec![Wall::new((-20.0, -1.0), (0.0, 0.0)), Wall::new((gap, -1.0), (gap + 20.0, 0.0))];
    level.nodes = vec![Node::new("near", (-2.0, 0.0)), Node::new("far", (gap + 2.0, 0.0))];
    change(&mut level);
    let mut ai = Runtime::new(config).unwrap();
    let vocabulary = Vocabulary::default().with_action("vault", &[Kind::Point], 1.0);
    ai.load(&Scripts::new().with_vocabulary(vocabulary).with("enemy", &state_script(code)))
        .unwrap();
    ai.set_level_in_meters(level).unwrap();
    ai.attach(1, "enemy").unwrap();
    ai
}

fn walker(id: u64, x: f32) -> Body {
    Body::new(id, (x, 0.0)).standing((0.8, 0.9), Footing::Ground)
}

const PRINT_STATUS: &str = "print(me:follow(me:node('far')))";

fn last_line(ai: &mut Runtime) -> String {
    ai.take_diagnostics().pop().unwrap().message
}

#[test]
fn a_hundred_speeds_share_their_links_and_each_takes_only_what_it_can_fly() {
    let mut ai = two_floors(
        Config::default(),
        6.0,
        "mem.x = me:route_cost(me:node('far')) or false",
        |_| {},
    );
    let mut frame = Frame::new(1.0 / 60.0);
    for id in 0..100 {
        ai.attach(id, "enemy").unwrap();
        frame.bodies.push(walker(id, -10.0).with_speed(3.0 + 0.06 * id as f32));
    }
    assert_eq!(ai.tick(&frame).unwrap().intents().len(), 100);
    assert_eq!(ai.take_diagnostics(), []);
    for body in &frame.bodies {
        // A full jump lasts 0.92 s, and must cover 5.2 m. That takes 5.63 m/s, before any margin.
        let cost = ai.inspect(body.id).unwrap().memory_slot("x").unwrap().as_number();
        match body.speed {
            ..5.63 => assert_eq!(cost, None),
            6.5.. => assert!(
                (18.0..21.5).contains(&(cost.unwrap() as f32 * body.speed)),
                "{cost:?} {}",
                body.speed
            ),
            _ => {}
        }
    }
}

#[test]
fn a_link_with_an_action_asks_the_game_once_and_waits_for_the_body_to_land() {
    let add_link = |level: &mut Level| {
        let mut link = HandLink::new("near", "far");
        link.action = Some("vault".into());
        level.links.push(link);
    };
    let pixels = Config::default().units_per_meter(10.0).y_down(true);
    let mut ai = two_floors(pixels, 30.0, PRINT_STATUS, add_link);
    let at = |x: f32| {
        Frame::new(0.1).with_body(
            Body::new(1, (x, 0.0)).standing((8.0, 9.0), Footing::Ground).with_speed(60.0),
        )
    };

    let intent = ai.tick(&at(-20.0)).unwrap().intent(1).unwrap().clone();
    let link = intent.link.unwrap();
    assert_eq!((link.kind, link.landing), (LinkKind::Action, Vec2::new(320.0, 0.0)));
    assert_eq!(
        (&*intent.actions()[0].name, &intent.actions()[0].arguments[..]),
        ("vault", &[Value::Vector(link.landing)][..])
    );

    let intent = ai.tick(&at(-20.0)).unwrap().intent(1).unwrap().clone();
    assert_eq!((intent.actions().len(), intent.link), (0, Some(link)));
    assert_eq!(ai.tick(&at(320.0)).unwrap().intent(1).unwrap().link, None);
    assert_eq!(last_line(&mut ai), "arrived");

    // A game that never performs the action is told so.
    for _ in 0..100 {
        ai.tick(&at(-20.0)).unwrap();
    }
    let lines: Vec<_> = ai.take_diagnostics().iter().map(message_with_help).collect();
    assert!(
        lines.iter().any(|line| line.contains("must perform the link's `action`")),
        "{lines:?}"
    );
    assert!(lines.last().unwrap().contains("a link keeps failing"), "{lines:?}");
}

#[test]
fn a_body_that_is_always_carried_back_over_a_link_gives_that_link_up() {
    let mut ai = two_floors(Config::default(), 1.0, "print(me:follow(vec(15, 0)))", |level| {
        let mut link = HandLink::new("near", "far");
        link.action = Some("vault".into());
        level.links.push(link);
        level.walls.push(Wall::new((0.0, 0.0), (1.0, 50.0)));
    });
    // The vault works, and then a conveyor that the level does not know takes the body back.
    let mut frame = Frame::new(0.1).with_body(walker(1, -2.0));
    let mut vaults = 0;
    for _ in 0..300 {
        let starts_vault = !ai.tick(&frame).unwrap().intent(1).unwrap().actions().is_empty();
        vaults += u32::from(starts_vault);
        let x = &mut frame.bodies[0].position.x;
        *x = if starts_vault { 3.0 } else { (*x - 0.25).max(-2.0) };
    }
    assert!((2..=6).contains(&vaults), "{vaults}");
    assert!(last_line(&mut ai).contains("a link keeps failing"));
}

#[test]
fn a_misspelled_link_action_gets_a_note() {
    let mut ai = two_floors(Config::default(), 30.0, "me:follow(me:node('far'))", |level| {
        let mut link = HandLink::new("near", "far");
        link.action = Some("valut".into());
        level.links.push(link);
    });
    ai.tick(&Frame::new(0.1).with_body(walker(1, -2.0))).unwrap();
    let text = message_with_help(&ai.take_diagnostics()[0]);
    assert!(text.contains("`links`") && text.contains("did you mean `vault`"), "{text}");
}

#[test]
fn a_platform_that_never_comes_is_given_up() {
    let add_ferry = |level: &mut Level| {
        level.moving_platforms.push(MovingPlatform::new([(0.0, 0.0), (17.0, 0.0)], 3.0, 17.0))
    };
    let mut ai = two_floors(Config::default(), 20.0, PRINT_STATUS, add_ferry);
    let mut frame = Frame::new(0.1).with_body(walker(1, -2.0));
    frame.platforms.push(PlatformState::new((9.0, 0.0), Vec2::ZERO));
    for _ in 0..1000 {
        let run = ai.tick(&frame).unwrap().intent(1).unwrap().run.unwrap_or(0.0);
        frame.bodies[0].position.x += run * frame.dt;
        if ai.take_diagnostics().iter().any(|line| line.message.contains("no_route")) {
            assert!(frame.bodies[0].position.x < 0.4);
            return;
        }
    }
    panic!("the enemy still waits");
}

#[test]
fn a_movement_is_in_the_games_units_and_a_bad_one_refuses_the_frame() {
    let pixels = Config::default().units_per_meter(10.0).y_down(true);
    let mut ai = two_floors(pixels, 8.0, "print(me:route_cost(me:node('far')) ~= nil)", |_| {});
    let mut tick = |dash_speed: f32| {
        let mut movement = Movement::default();
        movement.dash = Some(Dash::new(dash_speed, 0.2));
        let mut body = ai.body(1, (-20.0, 0.0)).with_footing(Footing::Ground);
        body.set_movement(movement);
        let result = ai
            .tick(&Frame::new(0.1).with_body(body))
            .map(|_| ())
            .map_err(|error| error.to_string());
        result.map(|()| last_line(&mut ai))
    };
    // A jump covers 6.3 m of the gap. These dashes add 3.6 m and 0.36 m.
    assert_eq!((tick(180.0), tick(18.0)), (Ok("true".to_owned()), Ok("false".to_owned())));
    assert!(tick(f32::NAN).unwrap_err().contains("`dash.speed` must be a number from 0.1 to 400"));
}

#[test]
fn a_behavior_declares_its_movement_unless_the_game_has_a_field_of_that_name() {
    let load = |body: &str, vocabulary: Vocabulary| {
        let script = format!(
            "return behavior {{ body = {{ {body} }}, states = {{ run = function() end }} }}"
        );
        let mut ai = Runtime::new(Config::default()).unwrap();
        let loaded = ai.load(&Scripts::new().with_vocabulary(vocabulary).with("enemy", &script));
        loaded
            .map(|()| ai.body_for("enemy", 1, (0.0, 0.0)).unwrap().unwrap())
            .map_err(|error| error.to_string())
    };
    let plain = Vocabulary::default;
    let body = load("movement = { air_jumps = 2, dash = { speed = 18, seconds = 0.25 } }", plain())
        .unwrap();
    assert_eq!((body.movement().air_jumps, body.movement().dash), (2, Some(Dash::new(18.0, 0.25))));
    for (body, error) in [
        ("movement = { air_jump = 1 }", "did you mean `air_jumps`"),
        ("movement = { air_jumps = 1.5 }", "whole number"),
        ("movement = { jump_cut = 2 }", "from 0 to 1, not 2"),
        ("movement = { dash = { speed = 9 } }", "needs both `speed` and `seconds`"),
        ("movement = 3", "must be a table"),
    ] {
        let text = load(body, plain()).unwrap_err();
        assert!(text.contains(error), "{text}");
    }

    let body =
        load("movement = 'flying'", plain().with_field("movement", Kind::Text, "walking")).unwrap();
    assert_eq!(body.field("movement"), Some(&Value::from("flying")));
}
