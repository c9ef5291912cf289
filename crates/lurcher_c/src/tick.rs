//! The one call that a game makes in each tick.

use std::mem::MaybeUninit;

use crate::{
    decisions::{LurcherDecisions, LurcherIntent},
    frame::LurcherFrame,
    game::{CallbackGame, LurcherGame},
    instance::{Instance, LurcherRuntime, with_instance},
    pointers::{list, required, write_if_wanted},
    status::{LURCHER_OK, LurcherStatus},
};

/// Runs every enemy whose body is in `frame`. `game` may be NULL. An enemy whose script faults is no failure: it is parked,
/// gives no intent, and leaves a diagnostic. After a failure no script has run, and `decisions` is empty.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_tick(
    runtime: LurcherRuntime,
    frame: Option<&LurcherFrame>,
    game: Option<&LurcherGame>,
    mut decisions: Option<&mut MaybeUninit<LurcherDecisions>>,
) -> LurcherStatus {
    let status = with_instance(runtime, |instance| {
        let (frame, output) =
            (required(frame, "frame")?, required(decisions.as_mut(), "decisions")?);
        instance.reload_saved_scripts();

        let Instance { runtime, frame_reader, lent, .. } = instance;
        let frame = frame_reader.read(frame, runtime.limits())?;
        match game {
            Some(&callbacks) => runtime
                .tick_with(frame, &mut CallbackGame { callbacks, arena: &mut lent.callback })?,
            None => runtime.tick(frame)?,
        };
        // The frame may have pointed into the last decisions, so those are taken back only now.
        output.write(LurcherDecisions::new(runtime, lent.tick.renewed()));
        Ok(())
    });
    if status != LURCHER_OK {
        write_if_wanted(decisions, LurcherDecisions::NONE);
    }
    status
}

/// Returns one enemy's intent from among `decisions`, or NULL if that enemy gave none.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_find_intent(
    decisions: Option<&LurcherDecisions>,
    id: u64,
) -> Option<&LurcherIntent> {
    let decisions = decisions?;
    // SAFETY: a tick has written the list and its count.
    let intents = unsafe { list(decisions.intents, decisions.intent_count, "intents") }.ok()?;
    intents.get(intents.binary_search_by_key(&id, |intent| intent.id).ok()?)
}
