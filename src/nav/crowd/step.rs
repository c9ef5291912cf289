//! One tick of one follower.

use glam::Vec2;

use super::{
    coasting::MIN_NEIGHBORS_TO_COAST,
    leg::Leg,
    members::{Crowd, Neighbors},
};
use crate::mind::Follower;

/// A follower that is moved and not pushed stops within this many meters of its goal.
const RESTING_METERS: f32 = 1e-3;
/// A follower keeps its heading within this share of its radius of the end of its leg, so that it
/// does not turn round for a slight overshoot.
const STEADY_HEADING_RADII: f32 = 0.9;
/// The seconds by which a mind's clock and the time since its last thought may differ by rounding.
const CLOCK_SLACK_SECONDS: f64 = 1e-3;

impl Leg<'_> {
    /// Returns the velocity to take, and updates `me` from the enemy's last step to this one. With no
    /// `crowd`, it avoids only hazards.
    pub fn step(&self, me: &mut Follower, crowd: Option<&Crowd>) -> Vec2 {
        if self.now - me.stepped_at > f64::from(self.elapsed) + CLOCK_SLACK_SECONDS {
            *me = self.new_follower();
        }
        let mut neighbors = crowd
            .map_or_else(Neighbors::new, |crowd| crowd.around(self.body, self.neighbor_reach()));
        neighbors.retain(|near| !self.may_touch(near.member));

        self.track_progress(me);
        let touches_quarry = self.quarry.is_some() && self.touches_goal();
        let is_stalled = me.stalled_seconds > 0.0;
        let leans = is_stalled && !touches_quarry && self.is_behind_arrival(&neighbors);
        me.leaning_seconds += if leans { self.elapsed } else { 0.0 };
        let is_in_settled_crowd = leans && self.is_long_enough_to_settle(me.leaning_seconds);
        me.has_arrived = self.is_on_goal()
            || is_in_settled_crowd
            || (self.touches_goal() && self.is_long_enough_to_settle(me.stalled_seconds));
        // One that is about to settle is getting somewhere, and so is the queue behind it.
        if is_stalled && !leans && !me.has_arrived {
            self.track_waiting(me, &neighbors);
        } else {
            me.waited_seconds = 0.0;
        }

        let is_near_enough = self.acceleration.is_some() || self.meters_left < RESTING_METERS;
        let rests = is_in_settled_crowd || (self.is_on_goal() && is_near_enough);
        let preferred = if rests { Vec2::ZERO } else { self.velocity };
        let to_target = self.target.map_or(0.0, |target| target.distance(self.body.center()));
        if to_target > STEADY_HEADING_RADII * self.radius() || me.heading == Vec2::ZERO {
            me.heading = preferred.normalize_or(me.heading);
        }
        let preferred = if me.is_backing_off() { -preferred } else { preferred };
        let is_in_core = |crowd: &Crowd| self.meters_left < crowd.packed_radius(me.goal);
        let stands_firm = me.has_arrived && (touches_quarry || crowd.is_none_or(is_in_core));
        let avoidance = self.avoid(me, &neighbors, preferred, stands_firm);
        self.track_snag(me, avoidance.velocity);

        // A follower that only leans on its goal asks no one to make way.
        let is_content = (me.has_arrived || touches_quarry) && avoidance.gives_way_to.is_none();
        me.wish = if is_content { Vec2::ZERO } else { avoidance.wish };
        me.is_crowded = avoidance.is_crowded;
        me.gives_way_to = avoidance.gives_way_to.map(|(id, _)| id);
        let borrowed = avoidance.gives_way_to.map(|(_, claim)| claim);
        self.update_right_of_way(me, &neighbors, borrowed);

        let may_coast = neighbors.len() >= MIN_NEIGHBORS_TO_COAST
            && !avoidance.is_near_obstacle
            && self.has_room_to_coast(avoidance.velocity);
        me.coasting_velocity = may_coast.then_some(avoidance.velocity);
        me.coasted_seconds = 0.0;
        me.stepped_at = self.now;
        me.goal = self.goal;
        me.quarry = self.quarry.map(|quarry| quarry.id);
        me.meters_left = self.meters_left;
        avoidance.velocity
    }
}
