//! Carries out what scripts asked for, after every script of the tick has run.
//!
//! A script never changes what other scripts can read. It leaves a [`Request`] instead. Requests are resolved in order
//! of their enemies' ids, so the result does not depend on which script ran first, or on which thread.

use std::sync::Arc;

use super::{
    audience::{explain_no_recipients, recipients},
    claims::Claims,
    diagnostic_queue::{DiagnosticQueue, NoteKey},
    events::{deliver_event, deliver_noise},
    params::find_param_accepting,
    population::Population,
};
use crate::{
    api::{BodyId, Decisions, Event, Limits, ParamValue, SpawnRequest, Value},
    diagnostic::Problem,
    mind::{Groups, Mind, Signal, SignalKind},
    nav::{LongSearches, NavCache},
    script::{Audience, CallSite, Request},
};

/// The most spawn requests that one tick passes on to the game.
const MAX_SPAWNS: usize = 1000;

/// The most requests in one tick that go to many enemies: noises, messages to a tag or a group, and params for a tag.
const MAX_BROADCASTS: usize = 256;

/// The parts of the runtime that requests read and change.
pub(super) struct RequestResolver<'a> {
    pub population: Population<'a>,
    pub limits: &'a Limits,
    pub groups: &'a mut Groups,
    pub long_searches: &'a mut LongSearches,
    pub nav_cache: &'a mut NavCache,
    pub decisions: &'a mut Decisions,
    pub diagnostics: &'a mut DiagnosticQueue,
}

/// The enemy that made a request.
struct Requester {
    id: BodyId,
    /// The index of its behavior.
    behavior: u32,
    group: Arc<str>,
}

impl RequestResolver<'_> {
    /// Carries out every request, and leaves `requests` empty. Paths, tokens and slots are limited, so they are granted
    /// last, once all the requests for them are known.
    pub fn resolve(&mut self, requests: &mut Vec<(BodyId, Request)>) {
        if requests.is_empty() && self.groups.is_empty() && self.long_searches.is_empty() {
            return;
        }

        let mut path_requests = Vec::new();
        let mut claims = Claims::default();
        let mut broadcasts = 0;
        for (id, request) in requests.drain(..) {
            match request {
                Request::Path(path_request) => path_requests.push((id, path_request)),
                Request::Cancel(action) => self.decisions.canceled.push(action),
                request => {
                    let Some(requester) = self.requester(id) else { continue };
                    if is_broadcast(&request) {
                        broadcasts += 1;
                        if broadcasts > MAX_BROADCASTS {
                            self.note_too_many_broadcasts(&requester);
                            continue;
                        }
                    }
                    self.grant(requester, request, &mut claims);
                }
            }
        }

        self.nav_cache.serve_path_requests(
            self.population.scene.terrain,
            self.long_searches,
            path_requests,
            |id, found| {
                let Some(mind) = self.population.minds.get_mut(id) else { return };
                let path = mind.grid_path_mut();
                match found {
                    Some(found) => path.replace_route(found),
                    None => path.wait_for_long_search(),
                }
            },
        );
        self.resolve_claims(claims);
    }

    /// Returns `None` if the enemy has no mind or is parked. Its requests are then ignored.
    fn requester(&self, id: BodyId) -> Option<Requester> {
        let mind = self.population.minds.get(id).filter(|mind| mind.fault.is_none())?;
        let group = mind.group(self.population.catalog.schema_of(mind)).clone();
        Some(Requester { id, behavior: mind.behavior, group })
    }

    /// Carries out one request, or adds it to `claims` if it is for a token or a slot.
    fn grant(&mut self, requester: Requester, request: Request, claims: &mut Claims) {
        let id = requester.id;
        match request {
            Request::Send(site, audience, event) => self.send(&requester, site, &audience, &event),
            Request::Noise(noise) => {
                deliver_noise(&noise, true, &mut self.population, self.diagnostics)
            }
            Request::Share(site, name, value) => {
                if let Err(problem) = self.share(requester.group, name, value) {
                    self.note_dropped(requester.behavior, site, problem);
                }
            }
            Request::Token(name, count) => claims.request_token(requester.group, name, id, count),
            Request::DropToken(name) => {
                if let Some(group) = self.groups.get_mut(&requester.group)
                    && let Some(tokens) = group.tokens.get_mut(&name)
                {
                    tokens.holders.retain(|(holder, _)| *holder != id);
                }
                claims.withdraw_token_request(requester.group, name, id);
            }
            Request::Slot(target, count, offset) => {
                claims.request_slot(requester.group, (target, count), id, offset);
            }
            Request::SetParam(site, audience, name, value) => {
                self.set_param(&requester, site, &audience, &name, &value);
            }
            Request::Spawn(site, spawn) => {
                if let Err(problem) = self.spawn(spawn) {
                    self.note_dropped(requester.behavior, site, problem);
                }
            }
            // `resolve` has dealt with these.
            Request::Cancel(_) | Request::Path(_) => {}
        }
    }

    /// Delivers a message. A sender gets its own message only if it names itself.
    fn send(&mut self, sender: &Requester, site: CallSite, audience: &Audience, event: &Event) {
        let mut ids = recipients(audience, &sender.group, &self.population);
        if !matches!(audience, Audience::One(_)) {
            ids.remove(&sender.id);
        }
        if !ids.iter().any(|id| self.would_notice(*id, event)) {
            self.note_no_recipients(sender.id, site, "send", audience, "handles `message`");
        }
        let is_heard = |id: &BodyId| {
            deliver_event(*id, event, &mut self.population, self.diagnostics).is_some()
        };
        let heard_by = ids.into_iter().filter(is_heard).collect();
        if let Some((_, Value::Text(name))) = event.data.iter().find(|(part, _)| &**part == "name")
        {
            self.population.signals.push(Signal {
                sender: Some(sender.id),
                kind: SignalKind::Message(name.clone()),
                heard_by,
                is_from_script: true,
            });
        }
    }

    /// Returns whether an event for this enemy would be handled, end a wait, or wake it from a sleep.
    fn would_notice(&self, id: BodyId, event: &Event) -> bool {
        let population = &self.population;
        let notices = |mind: &Mind| {
            population.catalog.schema_of(mind).reacts_to(&event.name) || mind.is_asleep()
        };
        population.is_present(id) && population.minds.get(id).is_some_and(notices)
    }

    /// Writes an entry of a group's blackboard. Nil erases the entry.
    fn share(&mut self, group: Arc<str>, name: Arc<str>, value: Value) -> Result<(), Problem> {
        let group = self.groups.entry(group).or_default();
        let old_size = group.blackboard.get(&name).map_or(0, Value::size);
        let new_size = if value == Value::Nil { 0 } else { value.size() };
        let board_size = group.blackboard_size - old_size + new_size;
        if board_size > self.limits.memory_values {
            let limit = Limits::count_text(self.limits.memory_values);
            return Err(Problem {
                message: format!(
                    "the blackboard is at the limit of {limit} values, and this is dropped"
                ),
                help: Some("erase old entries by sharing nil".to_owned()),
            });
        }

        group.blackboard_size = board_size;
        if value == Value::Nil {
            group.blackboard.remove(&name);
        } else {
            group.blackboard.insert(name, value);
        }
        Ok(())
    }

    /// Sets a param on each recipient that accepts the value, and gives a note about the first that does not. For a tag
    /// or a group, it is no error that only some of the recipients have the param.
    fn set_param(
        &mut self,
        requester: &Requester,
        site: CallSite,
        audience: &Audience,
        name: &str,
        value: &ParamValue,
    ) {
        let mut has_reached_any = false;
        let mut first_error = None;
        for id in recipients(audience, &requester.group, &self.population) {
            let Some(mind) = self.population.minds.get_mut(id) else { continue };
            let schema = self.population.catalog.schema_of(mind);
            if schema.param(name).is_none() && !matches!(audience, Audience::One(_)) {
                continue;
            }
            has_reached_any = true;
            match find_param_accepting(schema, name, value) {
                Ok(param) => mind.set_override(&param.name, value.clone()),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }

        if let Some(error) = first_error {
            self.note_dropped(requester.behavior, site, error.into_problem());
        } else if !has_reached_any {
            let requirement = format!("has the param `{name}`");
            self.note_no_recipients(requester.id, site, "set_param", audience, &requirement);
        }
    }

    /// Passes a spawn request on to the game, unless it is past a limit.
    fn spawn(&mut self, request: SpawnRequest) -> Result<(), Problem> {
        let pending = self.decisions.spawn_requests.len();
        let limit = if pending == MAX_SPAWNS {
            format!("{} in one tick", Limits::count_text(MAX_SPAWNS))
        } else if self.population.minds.len() + pending >= self.limits.spawn_population {
            format!("{} enemies", Limits::count_text(self.limits.spawn_population))
        } else {
            self.decisions.spawn_requests.push(request);
            return Ok(());
        };
        Err(Problem {
            message: format!("`spawn` is past the limit of {limit}, and is dropped"),
            help: Some("count them with `me:nearby` first".to_owned()),
        })
    }

    /// Frees the tokens and slots of absent enemies, grants what is free, and wakes the enemies that got a token.
    fn resolve_claims(&mut self, claims: Claims) {
        let is_present = |id| self.population.is_present(id);
        for group in self.groups.values_mut() {
            group.retain(is_present);
        }

        let has_intent = |id| self.decisions.intent(id).is_some();
        let has_rested = |id| self.population.minds.get(id).is_some_and(Mind::skipped_last_tick);
        let new_holders = claims.resolve(
            self.groups,
            is_present,
            |id| has_intent(id) && !has_rested(id),
            |id| has_intent(id) && has_rested(id),
        );

        for id in new_holders {
            if let Some(mind) = self.population.minds.get_mut(id) {
                mind.wake();
            }
        }
    }

    fn note_too_many_broadcasts(&mut self, requester: &Requester) {
        let file = self.population.catalog.program(requester.behavior).file();
        let note = format!(
            "messages and noises are past the limit of {MAX_BROADCASTS} to many in one tick, and the rest are dropped"
        );
        self.diagnostics.note_unless_waiting(&file, note);
    }

    /// Says why a request was dropped, once for each line of script.
    fn note_dropped(&mut self, behavior: u32, site: CallSite, problem: Problem) {
        let program = self.population.catalog.program(behavior);
        let (file, line) = program.locate(&site);
        let key = NoteKey { topic: "dropped", file, line };
        self.diagnostics.note_once(key, || *program.blame(site, problem));
    }

    /// Says that a call of the Lua function `function` reached no one, once for each line of script. `requirement` is
    /// what nothing in its audience does.
    fn note_no_recipients(
        &mut self,
        sender: BodyId,
        site: CallSite,
        function: &'static str,
        audience: &Audience,
        requirement: &str,
    ) {
        let population = &self.population;
        let Some(mind) = population.minds.get(sender) else { return };
        let program = population.catalog.program(mind.behavior);
        let (file, line) = program.locate(&site);
        self.diagnostics.note_once(NoteKey { topic: function, file, line }, || {
            let cause = explain_no_recipients(audience, requirement, mind, population);
            let message = format!("`{function}` reaches no one: {}", cause.message);
            program.blame(site, Problem { message, help: cause.help }).with_enemy(sender)
        });
    }
}

/// Returns whether a request counts toward [`MAX_BROADCASTS`].
fn is_broadcast(request: &Request) -> bool {
    matches!(
        request,
        Request::Noise(_)
            | Request::Send(_, Audience::Group | Audience::Tagged(_), _)
            | Request::SetParam(_, Audience::Tagged(_), ..)
    )
}
