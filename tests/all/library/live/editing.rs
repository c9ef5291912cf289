//! Edits reach the game, are confirmed or refused, and outlast what the game does. So do requests to pause.

use lurcher::live::ParamTarget;

use super::*;

fn force(target: ParamTarget, value: Option<f64>) -> LiveEdit {
    LiveEdit::Param(target, "force".into(), value.map(Into::into))
}

fn every_counter() -> ParamTarget {
    ParamTarget::Behavior("counter".into())
}

fn script(text: &str) -> LiveEdit {
    LiveEdit::Scripts { files: vec![("counter.lua".into(), text.into())], attacks: None }
}

#[test]
fn an_edit_is_made_by_the_next_tick_and_comes_back_in_the_stream() {
    let mut game = CountingGame::new();
    let mut viewer = Viewer::attach(&game.ai);
    viewer.send(LiveRequest::Edit(1, force(ParamTarget::Enemy(2.into()), Some(20.0))));
    wait_for(|| {
        game.tick(1);
        (game.force_of(2) == 20.0).then_some(())
    });
    assert_eq!((game.force_of(1), game.ai.designer_commands().len()), (1.0, 1));

    viewer.read_to(game.slot(1, "ticks") as u64 - 1);
    assert_eq!(viewer.mirror.decisions(), game.ai.decisions());
}

#[test]
fn a_wrong_edit_is_refused_with_its_cause_and_changes_nothing() {
    let mut game = CountingGame::new();
    let mut viewer = Viewer::attach(&game.ai);
    for (edit, cause) in [
        (force(every_counter(), Some(51.0)), "from 0 to 50"),
        (force(every_counter(), Some(f64::NAN)), "from 0 to 50"),
        (force(ParamTarget::Enemy(77.into()), Some(2.0)), "no behavior is attached"),
        (force(ParamTarget::Behavior("countr".into()), Some(2.0)), "did you mean `counter`"),
        (LiveEdit::Param(every_counter(), "forse".into(), None), "did you mean `force`"),
        (LiveEdit::Memory(1.into(), "tics".into(), 1.into()), "not in the memory"),
        (script("local = 1"), "counter.lua:1"),
        // The same broken text is refused again.
        (script("local = 1"), "counter.lua:1"),
    ] {
        let reply = viewer.edit(&mut game.ai, edit);
        assert!(
            reply.refusals.iter().any(|refusal| refusal.to_string().contains(cause)),
            "{reply:?}"
        );
        game.tick(1);
        assert_eq!(game.force_of(1), 1.0);
    }
}

#[test]
fn a_slider_outlasts_restores_spawns_and_the_games_own_values_until_it_is_reset() {
    let mut game = CountingGame::new();
    game.ai.set_param(2, "force", 5).unwrap();
    let mut viewer = Viewer::attach(&game.ai);
    let long_ago = game.ai.snapshot();
    game.tick(200);
    let just_now = game.ai.snapshot();
    assert_eq!(viewer.edit(&mut game.ai, force(every_counter(), Some(20.0))).refusals, []);
    viewer.edit(&mut game.ai, force(ParamTarget::Enemy(1.into()), Some(30.0)));

    for snapshot in [&just_now, &long_ago] {
        game.ai.restore(snapshot).unwrap();
        game.tick(1);
        assert_eq!([1, 2].map(|id| game.force_of(id)), [30.0, 20.0]);
    }
    game.add_counter(3);
    game.ai.set_param(3, "force", 7).unwrap();
    game.ai.set_param(1, "force", 8).unwrap();
    game.tick(1);
    assert_eq!([1, 2, 3].map(|id| game.force_of(id)), [30.0, 20.0, 20.0]);

    let with_sliders = game.ai.snapshot();
    viewer.edit(&mut game.ai, force(every_counter(), None));
    game.tick(1);
    assert_eq!([1, 2, 3].map(|id| game.force_of(id)), [8.0, 5.0, 7.0]);
    game.ai.restore(&with_sliders).unwrap();
    game.tick(2);
    assert_eq!([1, 2, 3].map(|id| game.force_of(id)), [8.0, 5.0, 7.0]);
    viewer.read_to(203);
    assert_eq!(viewer.mirror.decisions(), game.ai.decisions());
}

#[test]
fn a_script_and_an_edit_of_memory_outlast_a_rewind_to_just_before_them() {
    let mut game = CountingGame::new();
    let mut viewer = Viewer::attach(&game.ai);
    game.tick(3);
    let checkpoint = game.ai.checkpoint();
    game.tick(1);
    viewer.edit(&mut game.ai, script(&COUNTER.replace("vec(p.force, 0)", "vec(9, 0)")));
    viewer.edit(&mut game.ai, LiveEdit::Memory(1.into(), "note".into(), 42.into()));
    for _ in 0..2 {
        game.tick(1);
        game.ai.rewind(&checkpoint).unwrap();
    }
    game.tick(4);
    assert_eq!((game.force_of(1), game.slot(1, "note"), game.slot(1, "ticks")), (9.0, 42.0, 7.0));
    viewer.read_to(6);
    assert_eq!(viewer.mirror.hash(), game.ai.hash());

    // The game's own load is newer than the designer's.
    game.ai.load(&Scripts::new().with("counter", COUNTER)).unwrap();
    game.ai.restore(&game.ai.snapshot()).unwrap();
    game.tick(1);
    assert_eq!(game.force_of(1), 1.0);
}

#[test]
fn a_pause_holds_a_step_lets_one_tick_through_and_a_lost_viewer_lets_go() {
    let mut game = CountingGame::new();
    let mut viewer = Viewer::attach(&game.ai);
    assert!(!game.ai.should_pause());
    viewer.send(LiveRequest::Pause);
    wait_for(|| game.ai.should_pause().then_some(()));
    assert!(matches!(viewer.read(), Some(LiveUpdate::Paused(true))));

    viewer.send(LiveRequest::Step);
    wait_for(|| (!game.ai.should_pause()).then_some(()));
    // A frame that takes no time is no step.
    game.ai.tick(&Frame::new(0.0)).unwrap();
    assert!(!game.ai.should_pause());
    game.tick(1);
    assert!(game.ai.should_pause());

    drop(viewer);
    wait_for(|| (!game.ai.should_pause()).then_some(()));
}

#[test]
fn a_reset_works_on_an_enemy_that_a_restore_has_brought_back_with_an_older_value() {
    let mut game = CountingGame::new();
    game.ai.set_param(2, "force", 3).unwrap();
    let mut viewer = Viewer::attach(&game.ai);
    viewer.edit(&mut game.ai, force(every_counter(), Some(5.0)));
    game.tick(1);
    let at_five = game.ai.snapshot();
    viewer.edit(&mut game.ai, force(every_counter(), Some(7.0)));
    game.ai.detach(2);
    game.tick(1);

    game.ai.restore(&at_five).unwrap();
    game.tick(1);
    assert_eq!([1, 2].map(|id| game.force_of(id)), [7.0, 7.0]);
    viewer.edit(&mut game.ai, force(every_counter(), None));
    game.ai.restore(&at_five).unwrap();
    game.tick(1);
    assert_eq!([1, 2].map(|id| game.force_of(id)), [1.0, 3.0]);
}

#[test]
fn a_drag_during_a_pause_leaves_one_command_for_each_enemy() {
    let mut game = CountingGame::new();
    let mut viewer = Viewer::attach(&game.ai);
    for value in 2..6 {
        viewer.edit(&mut game.ai, force(every_counter(), Some(value.into())));
    }
    game.tick(1);
    assert_eq!((game.ai.designer_commands().len(), game.force_of(1)), (2, 5.0));
}
