//! The game's own fields, functions and actions.

use super::{Argument, Arguments, Entry, LOOSE_ENTRY, Owner, ReturnValue, convert::Center};
use crate::{
    api::{Action, ActionId, ActionStatus, Call, FunctionDef, Kind, Value},
    mind::ActiveAction,
    script::{
        Remark,
        fault::{Fault, describe},
        host::Host,
        library::charge,
        vm::{Lua, Outcome, Reply, Tag},
    },
    space::BodyIndex,
};

/// The steps that a call into the game costs.
const CALL_STEPS: usize = 20;

pub(super) const LOOSE: &[Entry] = &[Entry {
    owner: Owner::Me,
    name: "act",
    arguments: &[("this", "Body"), ("action", "string"), ("...", "any")],
    result: "string?",
    doc: "Starts one of the game's actions, unless it is under way, and gives how it stands: \
          `\"running\"`, and then once `\"done\"` or `\"failed\"`. A step of a sequence waits for it, and gets nil from then on. \
          Leaving the state cancels it.",
    example: "if me:act(\"slash\", 2) == \"failed\" then print(\"blocked\") end",
    run: act,
    ..LOOSE_ENTRY
}];

/// The arguments from `first` on, which must be as `takes` has them.
fn read_arguments(
    lua: &mut Lua,
    host: &Host,
    name: &str,
    takes: &[Kind],
    first: i32,
) -> Result<Vec<Value>, Fault> {
    let given = lua.top() - first + 1;
    if given > takes.len() as i32 {
        return Err(Fault::new(format!(
            "`{name}` was given an argument too many: {}",
            describe(lua, first + takes.len() as i32)
        )));
    }
    let read = |(kind, at): (&Kind, i32)| {
        let value = match kind {
            _ if at > lua.top() => Value::Nil,
            Kind::Point => Center::read(lua, host.scene(), at).map(|point| point.0).into(),
            _ => host.read(lua, at, name, host.limits).unwrap_or_default(),
        };
        charge(lua, value.size())?;
        let given = || if at > lua.top() { "nil".to_owned() } else { describe(lua, at) };
        let refusal = || {
            Fault::new(format!(
                "`{name}` needs {} as argument {}, not {}",
                kind.text(),
                at - first + 1,
                given()
            ))
        };
        kind.takes(&value).then_some(value).ok_or_else(refusal)
    };
    takes.iter().zip(first..).map(read).collect()
}

fn act(lua: &mut Lua, host: &mut Host) -> Outcome {
    let schema = host.turn("act")?.schema;
    let mut arguments = Arguments::new(lua, host.scene(), "act");
    let word = schema
        .vocabulary
        .action(arguments.next::<BodyIndex>("this").and(arguments.next("action"))?)?;
    let arguments = read_arguments(lua, host, &word.name, &word.takes, 3)?;
    let turn = host.turn("act")?;
    let (body, since, retired, is_of_step) =
        (turn.id, turn.mind.time, turn.shared.retired, turn.scratch.step.is_some());
    let extras = turn.extras();
    if let Some(doing) = extras.actions.active.iter_mut().find(|doing| doing.name == word.name) {
        let was_told = std::mem::replace(&mut doing.is_told, doing.status != ActionStatus::Running);
        doing.is_of_step |= is_of_step;
        let (serial, status) = (doing.serial, doing.status);
        match turn.scratch.acts.iter().find(|(asked, _)| *asked == serial) {
            Some((_, first)) if *first != arguments => {
                turn.remark(lua, Remark::SecondAct(word.name.clone()))
            }
            Some(_) => {}
            None => turn.scratch.acts.push((serial, arguments)),
        }
        return (!was_told).then_some(status.text()).push(lua, "act");
    }
    extras.actions.last_serial = extras.actions.last_serial.max(retired).saturating_add(1);
    let (serial, name, status) =
        (extras.actions.last_serial, word.name.clone(), ActionStatus::Running);
    extras.actions.active.push(ActiveAction {
        serial,
        name: name.clone(),
        since,
        status,
        is_of_step,
        is_told: false,
    });
    turn.scratch.acts.push((serial, arguments.clone()));
    turn.intent.started.get_or_insert_default().0.push(Action {
        id: ActionId { body, serial },
        name,
        arguments,
    });
    status.text().push(lua, "act")
}

/// Reads a field or calls a function of the game's, if the first argument is a body and the name is
/// one of those.
#[inline(never)]
pub(super) fn member(lua: &mut Lua, host: &mut Host, is_method: bool) -> Option<Outcome> {
    let turn = host.turn("").ok()?;
    let (scene, vocabulary) = (turn.scene, &*turn.schema.vocabulary);
    let body = scene.body(BodyIndex(lua.token(1, Tag::Body)?));
    let method = if is_method { lua.method_name() } else { String::new() };
    let name = if is_method { &method } else { str::from_utf8(lua.bytes(2)?).ok()? };
    let field = vocabulary.fields.iter().find(|field| *field.name == *name);
    let value = match (field, vocabulary.functions.iter().find(|word| *word.name == *name)) {
        (None, None) => return None,
        (Some(field), _) if !is_method => Ok(body.field(name).unwrap_or(&field.default).clone()),
        (Some(_), _) => Err(Fault::new(format!("`{name}` is a field, not a method"))
            .help(format!("write `.{name}`, with no parentheses"))),
        (_, Some(word)) if is_method => call(lua, host, word),
        (_, Some(_)) => Err(Fault::new(format!("`{name}` is a method"))
            .help(format!("call it with a colon: `:{name}(...)`"))),
    };
    Some(value.and_then(|value| {
        host.push(lua, &value)?;
        Ok(Reply::values(1))
    }))
}

fn call(lua: &mut Lua, host: &mut Host, word: &FunctionDef) -> Result<Value, Fault> {
    charge(lua, CALL_STEPS)?;
    let arguments = read_arguments(lua, host, &word.name, &word.takes, 2)?;
    let turn = host.turn("")?;
    let subject = lua.token(1, Tag::Body).map(BodyIndex).filter(|handle| *handle != turn.me);
    let body = subject.map_or(turn.id, |handle| turn.scene.body(handle).id);
    let call = Call {
        name: word.name.clone(),
        caller: turn.id,
        body,
        arguments,
        default: word.default.clone(),
    };
    turn.scene
        .game
        .call(call, word)
        .map_err(|why| Fault::new(format!("the game's function `{}` failed: {why}", word.name)))
}
