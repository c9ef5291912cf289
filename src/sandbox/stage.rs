//! Brings a running sandbox in line with a scenario or a level that has changed.

use std::{collections::BTreeMap, sync::Arc};

use super::{Change, Member, Sandbox, cast, placing::within_walls, tuning};
use crate::runtime::Order;
use crate::{
    BodyId, Error, Level, SpawnRequest,
    model::scenario::{Actor, Scenario, Settings, Side},
};

impl Sandbox {
    pub fn reload(&mut self, scripts: &crate::Scripts) -> crate::Reload {
        self.journal.push(Change::Runtime(Order::Load(Arc::new(scripts.clone()))));
        self.runtime.reload(scripts)
    }

    /// Changes the level, and leaves the bodies where they are. A change of view starts afresh.
    pub fn set_level(&mut self, level: Level) -> Result<(), Error> {
        let is_turned = level.view != self.runtime.level().view;
        self.runtime.set_level(level.clone())?;
        self.journal.push(Change::Runtime(Order::Level(Arc::new(level))));
        self.world.physics = Default::default();
        if is_turned {
            self.restart();
        }
        Ok(())
    }

    /// Adds and removes bodies, and applies the values that differ from the last scenario's. So a
    /// body keeps its place and its mind, and a slider that was moved stays. It also gives a mind
    /// to each body whose script has only now loaded.
    ///
    /// Says whether a starting place changed, which only a restart shows.
    pub fn restage(&mut self, scenario: Arc<Scenario>) -> bool {
        self.journal.push(Change::Scenario(scenario.clone()));
        let last = std::mem::replace(&mut self.scenario, scenario);
        let summoned: Vec<_> = self
            .world
            .members
            .iter()
            .filter(|member| member.role.is_summoned)
            .map(|member| member.role.clone())
            .collect();
        let by_id = |member: Member| (member.body.id, member);
        let mut live: BTreeMap<BodyId, Member> = self.world.members.drain(..).map(by_id).collect();
        let mut needs_restart = false;
        let mut members = cast::members(&self.scenario, &self.runtime);
        members.extend(summoned.iter().flat_map(|role| {
            self.cast_summoned(role.name.clone(), role.number, role.actor.clone())
        }));
        for mut member in members {
            let old = live.remove(&member.body.id);
            if let Some(old) = &old {
                let (was, now) = (&old.role.actor, &member.role.actor);
                needs_restart |= (was.at, was.velocity) != (now.at, now.velocity);
                member.carry_on_from(old);
            }
            self.tune(&mut member, old.as_ref(), &last);
            self.world.members.push(member);
        }
        live.into_keys().for_each(|id| _ = self.runtime.detach(id));
        self.admit();
        self.world.physics.retain(&self.world.members);
        needs_restart
    }

    fn cast_summoned(&self, name: String, number: usize, actor: Actor) -> Vec<Member> {
        let mut role = cast::Role::new(name, Side::Enemy, number, actor, &self.runtime);
        role.is_summoned = true;
        role.members(&self.runtime)
    }

    /// Adds the enemies that scripts have asked for. Their names have a `#`, which no other can.
    pub(super) fn summon(&mut self) {
        for SpawnRequest { behavior, at, preset, .. } in
            self.runtime.decisions().spawn_requests().to_vec()
        {
            self.world.summoned += 1;
            // Many on one spot would take the physics very long to part.
            let crowd = self
                .world
                .members
                .iter()
                .filter(|other| other.life.is_alive && other.body.position.distance(at) < 1.0)
                .count();
            let is_crowded = crowd > 0 && self.runtime.level().view == crate::View::TopDown;
            let aside = if is_crowded {
                glam::Vec2::from_angle(self.world.summoned as f32 * 2.4)
                    * (1.0 + crowd as f32).sqrt()
            } else {
                glam::Vec2::ZERO
            };
            let aside = within_walls(&crate::Body::new(0, at), aside, self.runtime.terrain());
            let params = Settings(
                preset.iter().map(|preset| ("preset".to_owned(), (&**preset).into())).collect(),
            );
            let actor = Actor {
                script: Some(behavior.to_string()),
                at: at.clamp_length_max(1e6) + aside,
                params,
                ..Actor::default()
            };
            let name = format!("{behavior}#{}", self.world.summoned);
            for mut member in
                self.cast_summoned(name, BodyId::from_name(&behavior).0 as usize, actor)
            {
                self.tune(&mut member, None, &self.scenario.clone());
                self.world.members.push(member);
            }
        }
    }

    fn tune(&mut self, member: &mut Member, old: Option<&Member>, last: &Scenario) {
        let (id, tick) = (member.body.id, self.world.tick);
        let behavior = member.role.actor.behavior();
        let keeps_mind = self.runtime.inspect(id).map(|mind| mind.behavior()) == behavior;
        if !keeps_mind {
            self.runtime.detach(id);
            // If its script is broken, that has been reported, and the body waits with no mind.
            behavior.inspect(|behavior| _ = self.runtime.attach(id, behavior));
        }
        _ = self.runtime.set_group(id, member.role.actor.group.as_deref());
        _ = self.runtime.set_think_rate(id, member.role.actor.think_rate);
        let fresh = member.clone();
        let now = tuning::wanted(&fresh, &self.scenario, &self.settings, tick);
        let mut before = BTreeMap::new();
        if let Some(old) = old.filter(|_| keeps_mind) {
            before = tuning::wanted(old, last, &self.settings, tick);
            before.retain(|name, _| !old.refused.iter().any(|refused| refused == name));
            let is_overruled = now.contains_key("mass") || old.role.mass() == fresh.role.mass();
            if is_overruled && before.get("mass") == now.get("mass") {
                member.body.mass = old.body.mass;
            }
        }
        for name in before.keys().filter(|name| !now.contains_key(*name)) {
            _ = self.runtime.reset_param(id, name);
        }
        for (name, value) in now.iter().filter(|(name, value)| before.get(*name) != Some(value)) {
            tuning::apply(&mut self.runtime, member, name, value);
        }
    }
}

impl Member {
    fn carry_on_from(&mut self, old: &Self) {
        (self.previous, self.body.stick) = (old.previous, old.body.stick);
        self.body.position = old.body.position;
        self.body.velocity = old.body.velocity;
        (self.body.facing, self.body.footing) = (old.body.facing, old.body.footing);
        (self.life, self.knock, self.drift, self.was_moved) =
            (old.life, old.knock, old.drift, old.was_moved);
        self.life.is_alive &= self.role.has_body();
        if self.role.number("health") == old.role.number("health") {
            self.set_health(old.health);
        }
    }
}
