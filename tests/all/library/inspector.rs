//! The feature `inspector`: the egui panels that a game embeds, driven by the labels of their
//! widgets.

use egui::accesskit::Role;
use egui_kittest::{Harness, kittest::Queryable};
use lurcher::{
    Value, Vec2,
    inspector::{self, Edit},
};

use crate::support::{ENEMY, TestGame};

/// Pushes along x with the force of its slider, counts its ticks, and faults if its body is heavy.
const PUSHER: &str =
    "local e = behavior { params = { force = slider(2, 0, 10) }, memory = { ticks = 0 } }
function e.states.run(me, p, mem)
  assert(me.mass < 9, 'too heavy')
  mem.ticks += 1
  me:push(vec(p.force, 0))
end
return e";

/// Opens a window that shows the inspector for `game`.
fn inspector_window(game: TestGame) -> Harness<'static, TestGame> {
    Harness::new_ui_state(|ui, game| _ = inspector::show(ui, &mut game.ai, &game.frame), game)
}

fn click(window: &mut Harness<TestGame>, label: &str) {
    window.get_all_by_label(label).next().unwrap().click();
    window.run();
}

#[test]
fn a_slider_sets_a_param_of_the_chosen_enemy_alone_and_reset_undoes_that() {
    let mut game = TestGame::new(PUSHER);
    game.add(2, "enemy");
    let forces = |game: &mut TestGame| {
        let decisions = game.ticks(1).ai.decisions();
        [ENEMY, 2].map(|id| decisions.intent(id).unwrap().force.x)
    };
    let mut window = inspector_window(game);
    click(&mut window, "Enemy");
    click(&mut window, "#2, enemy");

    window.get_by_role_and_label(Role::Slider, "force").set_value_accesskit(7.0);
    window.run();
    assert_eq!(forces(window.state_mut()), [2.0, 7.0]);

    click(&mut window, "Reset force to 2");
    assert_eq!(forces(window.state_mut()), [2.0, 2.0]);
}

#[test]
fn a_panel_returns_the_edit_of_a_slider_and_leaves_it_to_the_game_to_apply() {
    let mut game = TestGame::new(PUSHER);
    let show_panel = |ui: &mut egui::Ui, edits: &mut Vec<Edit>| {
        edits.extend(inspector::panel(ui, game.ai.inspect(ENEMY).unwrap(), &game.frame));
    };
    let mut window = Harness::new_ui_state(show_panel, Vec::new());
    window.get_by_role_and_label(Role::Slider, "force").set_value_accesskit(7.0);
    window.run();
    let edits = window.into_state();
    assert_eq!(edits, [Edit::SetParam("force".into(), 7.into())]);

    assert_eq!(game.tick().unwrap().force, Vec2::new(2.0, 0.0));
    edits[0].clone().apply(&mut game.ai, ENEMY.into()).unwrap();
    assert_eq!(game.tick().unwrap().force, Vec2::new(7.0, 0.0));
}

#[test]
fn memory_can_be_edited_only_while_the_game_is_paused() {
    let mut game = TestGame::new(PUSHER);
    game.ticks(3);
    let mut window = inspector_window(game);
    assert!(window.query_by_label("ticks = 3").is_some());
    assert!(window.query_by_role_and_label(Role::SpinButton, "ticks").is_none());

    window.state_mut().frame.dt = 0.0;
    window.run();
    window.get_by_role_and_label(Role::SpinButton, "ticks").set_value_accesskit(40.0);
    window.run();
    assert_eq!(window.state().memory("ticks"), Value::from(40));
}

#[test]
fn a_parked_enemy_shows_its_fault_and_a_button_restarts_it() {
    let mut game = TestGame::new(PUSHER);
    game.ticks(3).frame.bodies[1].mass = 9.0;
    game.ticks(1).frame.bodies[1].mass = 1.0;
    assert_eq!(game.tick(), None);

    let mut window = inspector_window(game);
    assert!(window.query_by_label("Parked: too heavy").is_some());
    assert!(window.query_by_label_contains("scripts/enemy.lua:3").is_some());
    click(&mut window, "Restart this mind");
    assert_eq!(window.state_mut().ticks(1).memory("ticks"), Value::from(1));
}
