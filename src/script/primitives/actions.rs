//! The actions and the functions that the game declares in its vocabulary.

use std::sync::Arc;

use super::{
    arguments::{ActionArguments, ActionName},
    declare::primitives,
};
use crate::{
    api::{Action, ActionId, ActionStatus, Call, FunctionDef, Value},
    mind::ActiveAction,
    script::context::{Fault, GameContext, MindContext, Remark},
    space::BodyIndex,
};

primitives!(
    /// Starts one of the game's actions, unless that action is already under way, and returns its
    /// status. The status is `"running"`, and at the end it is `"done"` or `"failed"` for one call.
    /// A step of a sequence waits for the action, and gets nil after that call. Leaving the state
    /// cancels the action. An [attack](fights.md#attacks) is an action, and may be given a table of
    /// numbers for this one time, such as `{ startup = 0.3 }`.
    #[declare(Me, LenientFunction)]
    #[example = "if me:act(\"slash\", 2) == \"failed\" then print(\"blocked\") end"]
    fn act(
        context: &mut MindContext,
        _this: BodyIndex,
        action: ActionName,
        arguments: ActionArguments,
    ) -> Option<&'static str> {
        let is_in_step = context.scratch.step.is_some();
        let mut started = context.extras_mut().actions.active.iter_mut();
        let Some(active) = started.find(|active| active.name == action.0) else {
            start_action(context, action.0, arguments);
            return Some(ActionStatus::Running.lua_name());
        };

        // The script is told of an action's end only once.
        let was_told = active.script_saw_end;
        active.script_saw_end = active.status != ActionStatus::Running;
        active.is_from_step |= is_in_step;
        let status = active.status;
        let serial = active.serial;

        warn_of_new_arguments(context, action.0, serial, arguments.values);
        if was_told { None } else { Some(status.lua_name()) }
    }
);

fn start_action(context: &mut MindContext, name: Arc<str>, arguments: ActionArguments) {
    let ActionArguments { values: arguments, changes } = arguments;
    let serial = context.next_action_serial();
    let active = ActiveAction {
        serial,
        name: name.clone(),
        since: context.mind.time,
        status: ActionStatus::Running,
        is_from_step: context.scratch.step.is_some(),
        script_saw_end: false,
    };
    context.extras_mut().actions.active.push(active);
    context.scratch.requested_actions.push((serial, arguments.clone()));

    let id = ActionId { body: context.id, serial };
    context.intent.started_actions.get_or_insert_default().0.push(Action {
        id,
        name,
        arguments,
        changes,
    });
}

/// Remarks on an action that the script has already asked for in this tick, with other arguments.
fn warn_of_new_arguments(
    context: &mut MindContext,
    name: Arc<str>,
    serial: u32,
    arguments: Vec<Value>,
) {
    let requested = &mut context.scratch.requested_actions;
    match requested.iter().find(|(other_serial, _)| *other_serial == serial) {
        None => requested.push((serial, arguments)),
        Some((_, first_arguments)) if *first_arguments == arguments => {}
        Some(_) => context.remark(Some(Remark::SecondAct(name))),
    }
}

/// The steps that a call of one of the game's functions costs, besides those for its arguments.
pub(in crate::script) const GAME_CALL_STEPS: usize = 20;

/// Calls one of the game's functions as a method of the body `this`. The vocabulary declares these
/// functions, so this one primitive stands for all of them.
pub(in crate::script) fn call_game_function(
    context: &mut GameContext,
    function: &FunctionDef,
    this: BodyIndex,
    arguments: Vec<Value>,
) -> Result<Value, Fault> {
    let call = Call {
        name: function.name.clone(),
        caller: context.id,
        body: context.id_of(this),
        arguments,
        default: function.default.clone(),
    };
    context.scene().game.call(call, function).map_err(|reason| {
        Fault::new(format!("the game's function `{}` failed: {reason}", function.name))
    })
}
