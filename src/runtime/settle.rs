//! Before a tick, hands each mind its news. After it, grants what the scripts asked for.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    Decisions, Error, catalog::Catalog, claims::Claims, console::Console, find_param, minds::Minds,
};
use crate::{
    api::{
        ActionId, ActionStatus, BodyId, Event, Frame, Limits, Noise, Param, ParamValue,
        SpawnRequest, Value,
    },
    diagnostic::{Diagnostic, Problem, did_you_mean},
    mind::{Mind, MindExtras, Schema},
    nav::NavCache,
    script::{Audience, CallSite, Request, SharedState},
    space::Scene,
};

/// In one tick.
const MAX_SUMMONS: usize = 16;
/// In one tick, of those that go to many: messages, noises and params for a tag.
const MAX_BROADCASTS: usize = 256;

/// Stops a mind and its actions. Gives the fault, to report.
#[cold]
pub(super) fn park(
    id: BodyId,
    mind: &mut Mind,
    mut fault: Box<Diagnostic>,
    decisions: &mut Decisions,
) -> Diagnostic {
    fault.enemy = Some(id);
    decisions.canceled.extend(stop_actions(id, mind));
    decisions.parked.push(id);
    (**mind.fault.insert(fault)).clone()
}

pub(super) fn stop_actions(body: BodyId, mind: &mut Mind) -> impl Iterator<Item = ActionId> {
    let actions = mind.extras.iter_mut().flat_map(|extras| extras.actions.active.drain(..));
    actions
        .filter(|doing| doing.status == ActionStatus::Running)
        .map(move |doing| ActionId { body, serial: doing.serial })
}

pub(super) struct RequestResolver<'a> {
    pub scene: Scene<'a>,
    pub limits: &'a Limits,
    pub catalog: &'a Catalog,
    pub minds: &'a mut Minds,
    pub shared: &'a mut SharedState,
    pub requests: &'a mut Vec<(BodyId, Request)>,
    pub nav_cache: &'a mut NavCache,
    pub decisions: &'a mut Decisions,
    pub console: &'a mut Console,
}

impl<'a> RequestResolver<'a> {
    fn schema(&self, mind: &Mind) -> &'a Schema {
        &self.catalog.programs[mind.behavior as usize].schema
    }

    /// Whether it has a mind that runs, or is only frozen.
    fn is_present(&self, id: BodyId) -> bool {
        let is_there =
            |mind: &Mind| self.scene.find(id).is_some() || self.schema(mind).build.is_none();
        self.minds.get(id).is_some_and(|mind| mind.fault.is_none() && is_there(mind))
    }

    pub fn take_in(&mut self, frame: &Frame) {
        for (id, status) in &frame.reports {
            let Some(mind) = self.minds.get_mut(id.body) else { continue };
            let mut actions = mind.extras.iter_mut().flat_map(|extras| &mut extras.actions.active);
            let meant = actions
                .find(|doing| doing.serial == id.serial && doing.status == ActionStatus::Running);
            if let Some(doing) = meant.filter(|_| *status != ActionStatus::Running) {
                doing.status = *status;
                mind.wake();
            }
        }
        for event in &frame.events {
            if self.minds.get(event.to).is_none() && self.scene.find(event.to).is_none() {
                let note = format!(
                    "the event `{}` is for {}, which has neither a body nor a mind",
                    event.name, event.to
                );
                self.console.once("frame", note);
            }
            self.deliver(event.to, event);
        }
        frame.noises.iter().for_each(|noise| self.sound(noise));
    }

    /// Gives the agenda that took it, if its script heeds such events.
    fn deliver(&mut self, to: BodyId, event: &Event) -> Option<&mut MindExtras> {
        let program = &self.catalog.programs[self.minds.get(to)?.behavior as usize];
        if !self.is_present(to) {
            return None;
        }
        let (mind, schema) = (self.minds.get_mut(to)?, &program.schema);
        // One that thinks less often is not woken for the sake of a sequence that it is not in.
        let is_idle = mind.schedule.is_some()
            && schema.sequences[mind.next.unwrap_or(mind.state) as usize].is_none();
        let is_heeded = if is_idle {
            schema.handles.iter().any(|name| **name == *event.name)
        } else {
            schema.heeds(&event.name)
        };
        if is_heeded {
            mind.wake()
        } else {
            mind.end_sleep()
        }
        if !is_heeded {
            let listens = program.schema.reads_last_known && &*event.name == "noise";
            return self
                .minds
                .get_mut(to)
                .filter(|_| listens)
                .map(|mind| &mut **mind.extras.get_or_insert_default());
        }
        let extras = self.minds.get_mut(to)?.extras.get_or_insert_default();
        if extras.inbox.events.len() < crate::mind::Inbox::CAPACITY {
            extras.inbox.events.push(Event { to, ..event.clone() });
        } else {
            self.console.once(&program.file(), format!("events are past the limit of {} for one enemy in one tick, and the rest are dropped", crate::mind::Inbox::CAPACITY));
        }
        Some(extras)
    }

    fn sound(&mut self, noise: &Noise) {
        let event = Event { from: noise.from, ..Event::new(0, "noise").with("position", noise.at) };
        let scene = self.scene;
        for (id, _) in scene.ids().filter(|(id, body)| {
            Some(*id) != noise.from && scene.body(*body).position.distance(noise.at) <= noise.radius
        }) {
            if let Some(extras) = self.deliver(id, &event) {
                extras.senses.last_known = Some(noise.at);
            }
        }
    }

    pub fn settle(&mut self) {
        if self.requests.is_empty() && self.shared.groups.is_empty() {
            return;
        }
        let (mut claims, mut broadcasts, mut wishes) = (Claims::default(), 0, Vec::new());
        let mut requests = std::mem::take(self.requests);
        for (id, request) in requests.drain(..) {
            if let Request::Path(wish) = request {
                wishes.push((id, wish));
                continue;
            }
            let mind = self.minds.get(id);
            if let Request::Cancel(action) = request {
                self.decisions.canceled.push(action);
                continue;
            }
            let Some(mind) = mind.filter(|mind| mind.fault.is_none()) else { continue };
            let (group, program) = (
                mind.group(self.schema(mind)).clone(),
                &self.catalog.programs[mind.behavior as usize],
            );
            if matches!(
                request,
                Request::Noise(_)
                    | Request::Send(_, Audience::Group | Audience::Tagged(_), _)
                    | Request::SetParam(_, Audience::Tagged(_), ..)
            ) {
                broadcasts += 1;
                if broadcasts > MAX_BROADCASTS {
                    self.console.once(&program.file(), format!("messages and noises are past the limit of {MAX_BROADCASTS} to many in one tick, and the rest are dropped"));
                    continue;
                }
            }
            if let Err((site, why)) = self.grant(id, group, request, &mut claims) {
                let (file, line) = program.locate(&site);
                self.console.note_once(("dropped", file, line), || *program.blame(site, why));
            }
        }
        *self.requests = requests;
        self.nav_cache.grant(self.scene.terrain, wishes, |id, way| {
            if let Some(mind) = self.minds.get_mut(id) {
                mind.nav_state.get_or_insert_default().way = Some(way);
            }
        });
        let mut groups = std::mem::take(&mut self.shared.groups);
        groups.values_mut().for_each(|pack| pack.retain(|id| self.is_present(id)));
        let rests = |id| self.minds.get(id).is_some_and(Mind::has_rested);
        let has_intent = |id| self.decisions.intent(id).is_some();
        let served = claims.settle(
            &mut groups,
            |id| self.is_present(id),
            |id| has_intent(id) && !rests(id),
            |id| has_intent(id) && rests(id),
        );
        served.into_iter().for_each(|id| _ = self.minds.get_mut(id).map(Mind::wake));
        self.shared.groups = groups;
    }

    fn grant(
        &mut self,
        id: BodyId,
        group: Arc<str>,
        request: Request,
        claims: &mut Claims,
    ) -> Result<(), (CallSite, Problem)> {
        match request {
            Request::Send(site, audience, event) => {
                let mut all = self.gather(&audience, &group);
                if !matches!(audience, Audience::One(_)) {
                    all.remove(&id);
                }
                if !all.iter().any(|to| self.would_notice(*to, &event)) {
                    self.note_no_one(id, site, "send", &audience, "handles `message`");
                }
                all.into_iter().for_each(|to| _ = self.deliver(to, &event));
            }
            Request::Noise(noise) => self.sound(&noise),
            Request::Share(site, name, value) => {
                self.share(group, name, value).map_err(|why| (site, why))?
            }
            Request::Token(name, count) => claims.want_token(group, name, id, count),
            Request::DropToken(name) => {
                let tokens =
                    self.shared.groups.get_mut(&group).and_then(|pack| pack.tokens.get_mut(&name));
                tokens
                    .into_iter()
                    .for_each(|tokens| tokens.holders.retain(|(holder, _)| *holder != id));
                claims.give_up_token(group, name, id);
            }
            Request::Slot(target, count, offset) => {
                claims.want_slot(group, (target, count), id, offset)
            }
            Request::SetParam(site, audience, name, value) => {
                match self.set_param(&audience, &group, &name, &value) {
                    Ok(0) => self.note_no_one(
                        id,
                        site,
                        "set_param",
                        &audience,
                        &format!("has the param `{name}`"),
                    ),
                    Ok(_) => {}
                    Err(error) => return Err((site, error.into_problem())),
                }
            }
            Request::Spawn(site, summons) => self.summon(summons).map_err(|why| (site, why))?,
            Request::Cancel(_) | Request::Path(_) => {}
        }
        Ok(())
    }

    /// Whether an event would be handled, end a wait, or wake a sleeper.
    fn would_notice(&self, id: BodyId, event: &Event) -> bool {
        let heeds = |mind: &Mind| self.schema(mind).heeds(&event.name) || mind.is_asleep();
        self.is_present(id) && self.minds.get(id).is_some_and(heeds)
    }

    /// Says that `function` has reached no one. `need` is what none of its audience does.
    fn note_no_one(
        &mut self,
        asker: BodyId,
        site: CallSite,
        function: &'static str,
        audience: &Audience,
        need: &str,
    ) {
        let Some(mind) = self.minds.get(asker) else { return };
        let program = &self.catalog.programs[mind.behavior as usize];
        let (file, line) = program.locate(&site);
        let (scene, minds, catalog) = (self.scene, &*self.minds, self.catalog);
        self.console.note_once((function, file, line), || {
            let (cause, help) = match audience {
                Audience::One(id) => {
                    let body =
                        scene.find(*id).map_or(id.to_string(), |body| scene.body(body).label());
                    (format!("{body} runs no script that {need}"), None)
                }
                Audience::Group => (
                    format!("no other enemy of the group `{}` {need}", mind.group(&program.schema)),
                    None,
                ),
                Audience::Tagged(tag) => {
                    let groups = minds.iter().map(|(_, mind)| {
                        mind.group(&catalog.programs[mind.behavior as usize].schema)
                    });
                    let tags = scene.ids().flat_map(|(_, body)| scene.body(body).tags());
                    let known: BTreeSet<&Arc<str>> = groups.chain(tags).collect();
                    match known.contains(tag) {
                        true => (
                            format!("no other enemy with the tag or the group `{tag}` {need}"),
                            None,
                        ),
                        false => (
                            format!("nothing has the tag or the group `{tag}`"),
                            did_you_mean(tag, known),
                        ),
                    }
                }
            };
            program
                .blame(
                    site,
                    Problem { message: format!("`{function}` reaches no one: {cause}"), help },
                )
                .about(asker)
        });
    }

    /// In order of id.
    fn gather(&self, audience: &Audience, group: &str) -> BTreeSet<BodyId> {
        match audience {
            Audience::One(id) => [*id].into(),
            Audience::Tagged(tag) => {
                let tagged =
                    self.scene.tagged(tag.as_bytes()).iter().map(|body| self.scene.body(*body).id);
                tagged.chain(self.gather(&Audience::Group, tag)).collect()
            }
            Audience::Group => self
                .minds
                .iter()
                .filter(|(_, mind)| **mind.group(self.schema(mind)) == *group)
                .map(|(id, _)| id)
                .collect(),
        }
    }

    fn share(&mut self, group: Arc<str>, name: Arc<str>, value: Value) -> Result<(), Problem> {
        let pack = self.shared.groups.entry(group).or_default();
        let size = pack.board_size - pack.board.get(&name).map_or(0, Value::size)
            + if value == Value::Nil { 0 } else { value.size() };
        if size > self.limits.memory_values {
            let most = Limits::count_text(self.limits.memory_values);
            return Err(Problem {
                message: format!(
                    "the blackboard is at the limit of {most} values, and this is dropped"
                ),
                help: Some("erase old entries by sharing nil".to_owned()),
            });
        }
        pack.board_size = size;
        _ = if value == Value::Nil {
            pack.board.remove(&name)
        } else {
            pack.board.insert(name, value)
        };
        Ok(())
    }

    /// Gives how many it was set on. For a tag, it is no error that only some have the param.
    fn set_param(
        &mut self,
        audience: &Audience,
        group: &str,
        name: &str,
        value: &ParamValue,
    ) -> Result<usize, Error> {
        let (mut result, mut count) = (Ok(()), 0);
        for id in self.gather(audience, group) {
            let schema = self.minds.get(id).map(|mind| self.schema(mind));
            let Some(schema) = schema.filter(|schema| {
                schema.param(name).is_some() || matches!(audience, Audience::One(_))
            }) else {
                continue;
            };
            let mind = self.minds.get_mut(id);
            count += 1;
            result = result.and(fitting(schema, name, value).map(|param| {
                mind.into_iter().for_each(|mind| mind.set_override(&param.name, value.clone()))
            }));
        }
        result.map(|()| count)
    }

    fn summon(&mut self, summons: SpawnRequest) -> Result<(), Problem> {
        let limit = match self.decisions.spawn_requests.len() {
            MAX_SUMMONS => format!("{MAX_SUMMONS} in one tick"),
            waiting if self.minds.len() + waiting >= self.limits.spawn_population => {
                format!("{} enemies", Limits::count_text(self.limits.spawn_population))
            }
            _ => {
                self.decisions.spawn_requests.push(summons);
                return Ok(());
            }
        };
        Err(Problem {
            message: format!("`spawn` is past the limit of {limit}, and is dropped"),
            help: Some("count them with `me:nearby` first".to_owned()),
        })
    }
}

/// The param `name`, if it takes `value`.
pub(super) fn fitting<'a>(
    schema: &'a Schema,
    name: &str,
    value: &ParamValue,
) -> Result<&'a Param, Error> {
    let param = find_param(schema, name)?;
    param
        .refusal(value)
        .map_or(Ok(param), |message| Err(Error::Param { message, help: param.suggestion(value) }))
}
