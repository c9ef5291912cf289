//! Notices a link that fails, keeps a body off a link that goes on failing, and says what went wrong.
//!
//! A body tries a link once more after it has failed, faster and higher. After a second failure, the
//! body plans without that link. When it has had no setback for a while, it gives each such link one more
//! try, since the cause may have passed. That wait doubles each time, so that even a long way around ends.

use glam::Vec2;

use super::{Support, Walker};
use crate::{
    api::{Footing, LinkKind},
    diagnostic::Problem,
    mind::{Lap, LinkAttempt, LinkTraversal, Setback, WalkerState},
    nav::platformer::{
        goal::RouteEnd, ledges::LedgePoint, link_trial::LANDING_TOLERANCE, planner::Planner,
    },
};

/// The points for a failure, and for one that a shove may have caused.
const POINTS_PER_FAILURE: u32 = 4;
const POINTS_PER_SHOVE: u32 = 1;
/// A body keeps off a link that has this many points.
const POINTS_TO_AVOID: u32 = 8;
/// A body first tries such a link again this many seconds after its last setback.
const SECONDS_TO_RETRY: f64 = 60.0;
/// A body forgets all its setbacks after this many times that wait.
const WAITS_TO_FORGET: f64 = 10.0;
/// A fall off a ledge is a setback if it adds more than this many seconds to the route.
const HARMLESS_DELAY: f32 = 0.5;

impl Walker<'_, '_> {
    /// Tells the planner which links to keep off.
    pub(super) fn recall_setbacks(&mut self) {
        let walker = &mut self.state.walker;
        let waits = waits_since_setback(walker, self.tick.time);
        if waits > WAITS_TO_FORGET {
            walker.setbacks.clear();
            walker.retries = 0;
        } else if waits > 1.0 && walker.setbacks.iter().any(is_avoided) {
            for setback in &mut walker.setbacks {
                setback.points = setback.points.min(POINTS_TO_AVOID - POINTS_PER_FAILURE);
            }
            walker.retries = walker.retries.saturating_add(1);
        }
        self.planner.avoid(walker, self.tick.time);
    }

    pub(super) fn has_failed(&self, link: u64) -> bool {
        let is_failure =
            |setback: &Setback| setback.link == link && setback.points >= POINTS_PER_FAILURE;
        self.state.walker.setbacks.iter().any(is_failure)
    }

    /// Records how the flight of a link is going, and gives the note as soon as it is sure to miss. The
    /// body may not live to land.
    pub(super) fn watch_flight(&mut self, traversal: &LinkTraversal) {
        let Some(attempt) = self.state.walker.attempt.as_mut().filter(|attempt| attempt.is_taken)
        else {
            return;
        };
        attempt.apex = attempt.apex.max(self.feet.y);
        attempt.top_speed = attempt.top_speed.max(self.velocity.x.abs());

        let is_flight =
            !traversal.is_climb && attempt.kind != LinkKind::Portal && attempt.boards.is_none();
        let lowest = attempt.landing.y - LANDING_TOLERANCE;
        let has_no_move_left = traversal.leg().is_none()
            && traversal.age > traversal.progress.resumes_at + self.tick.dt;
        let is_falling_past = self.feet.y < lowest && self.velocity.y < 0.0 && has_no_move_left;
        if is_flight
            && is_falling_past
            && !attempt.was_shoved
            && self.tick.body.footing == Footing::Air
        {
            let attempt = *attempt;
            let ledges = &self.planner.map.ledges;
            let target =
                ledges.under_feet(attempt.landing).map(|point| ledges[point.ledge].extent());
            if target.is_some_and(|target| self.feet.y < target.min.y - LANDING_TOLERANCE) {
                self.step.note = Some(self.describe(&attempt, "fell short at"));
            }
        }
    }

    pub(super) fn note_fall_out_of_level(&mut self) {
        self.state.traversal = None;
        if let Some(attempt) =
            self.state.walker.attempt.take().filter(|attempt| !attempt.was_shoved)
        {
            self.step.note = Some(self.describe(&attempt, "fell out of the level at"));
            self.add_setback(attempt.link, POINTS_TO_AVOID);
        }
    }

    /// For a body that stands or climbs, decides whether the link that it has just taken, or a fall on
    /// the way to that link, has set it back.
    pub(super) fn judge_attempt(&mut self, support: Support, destination: Option<&RouteEnd>) {
        let Some(attempt) = self.state.walker.attempt else { return };
        let has_landed =
            self.state.walker.last_step.is_some_and(|last| last.footing == Footing::Air);
        if (attempt.is_taken || has_landed) && !self.has_gone_well(&attempt, support, destination) {
            let points = if attempt.was_shoved { POINTS_PER_SHOVE } else { POINTS_PER_FAILURE };
            self.add_setback(attempt.link, points);
            if !attempt.was_shoved || self.planner.avoided.contains(&attempt.link) {
                let outcome =
                    if attempt.is_taken { "ended up at" } else { "fell off on the way there, to" };
                self.step.note = Some(self.describe(&attempt, outcome));
            }
        }

        // The attempt stays, so that a slide off the far end of the landing counts against its link too.
        if let Some(attempt) = &mut self.state.walker.attempt {
            if attempt.is_taken || has_landed {
                attempt.is_running_up = false;
                attempt.turns = 0;
                attempt.waited = 0.0;
                attempt.saw_platform_come = false;
                attempt.was_shoved = false;
            }
            attempt.is_taken = false;
            attempt.stood_at = self.feet;
        }
    }

    fn has_gone_well(
        &mut self,
        attempt: &LinkAttempt,
        support: Support,
        destination: Option<&RouteEnd>,
    ) -> bool {
        let ledges = &self.planner.map.ledges;
        let is_at_landing = match support {
            Support::Platform(index) => {
                attempt.boards.is_some_and(|(platform, _)| platform == index)
            }
            Support::Ledge(point)
                if attempt.kind != LinkKind::Action && attempt.kind != LinkKind::Portal =>
            {
                attempt.boards.is_none() && ledges[point.ledge].holds(attempt.landing)
            }
            _ => false,
        };
        if is_at_landing || self.feet.distance(attempt.landing) < LANDING_TOLERANCE {
            return true;
        }

        // A body that has come down somewhere else is no worse off if its route is shorter from there.
        let stood = self.planner.start_point(attempt.stood_at).ok();
        let stand_in = self.planner.start_point(attempt.landing).ok().map(RouteEnd::on_floor);
        let Some(destination) = destination.filter(|_| !attempt.is_fallback).or(stand_in.as_ref())
        else {
            return true;
        };
        let here = self.planner.start_point(self.feet).ok();
        let mut cost_from =
            |point: Option<LedgePoint>| Some(self.planner.find_plan(point?, destination)?.cost);
        let Some(cost_before) = cost_from(stood) else { return !attempt.is_taken };
        let allowance = if attempt.is_taken { -0.1 } else { HARMLESS_DELAY };
        let has_stayed = attempt.is_taken
            && here.zip(stood).is_some_and(|(here, stood)| {
                here.ledge == stood.ledge && here.at.distance(stood.at) < 1.0
            });
        !has_stayed && cost_from(here).is_some_and(|cost| cost < cost_before + allowance)
    }

    /// Starts the count of links again if the body has a new reason to take one twice.
    pub(super) fn watch_goal(&mut self, goal: Vec2) {
        let walker = &mut self.state.walker;
        if walker.lap.goal.distance(goal) > LANDING_TOLERANCE || walker.shove_seconds > 0.0 {
            walker.lap = Lap { goal, ..Lap::default() };
        }
    }

    /// Counts the link that the body is starting. One that comes round again is a setback, though every
    /// link on the way has seemed to work.
    pub(super) fn count_link(&mut self, link: u64) {
        let lap = &mut self.state.walker.lap;
        lap.links_taken = lap.links_taken.saturating_add(1);
        if lap.marked_link == Some(link) {
            self.add_setback(link, POINTS_PER_FAILURE);
            if let Some(attempt) =
                self.state.walker.attempt.filter(|_| self.planner.avoided.contains(&link))
            {
                self.step.note = Some(self.describe(&attempt, "came round again to"));
            }
        } else if lap.links_taken.is_power_of_two() {
            lap.marked_link = Some(link);
        }
    }

    /// Gives up the link whose moving platform has not come.
    pub(super) fn give_up_waiting(&mut self) {
        let Some(attempt) = self.state.walker.attempt.take() else { return };
        let message = format!(
            "{} waited {:.0} s for a moving platform, to take the {} from {} to {}",
            self.tick.body.label(),
            attempt.waited,
            attempt.kind,
            point_text(attempt.takeoff),
            point_text(attempt.landing),
        );
        let help = "check the platform's `path`, `speed` and `wait`: to change platforms, both must be at their stops at once. \
             A game must also give each frame's `platforms`";
        self.step.note = Some(Problem { message, help: Some(help.to_owned()) });
        self.add_setback(attempt.link, POINTS_TO_AVOID);
    }

    fn add_setback(&mut self, link: u64, points: u32) {
        let walker = &mut self.state.walker;
        walker.last_setback_at = self.tick.time;
        walker.lap = Lap::default();
        match walker.setbacks.binary_search_by_key(&link, |setback| setback.link) {
            Ok(index) => {
                walker.setbacks[index].points = walker.setbacks[index].points.saturating_add(points)
            }
            Err(index) => walker.setbacks.insert(index, Setback { link, points }),
        }
        self.planner.avoid(walker, self.tick.time);
    }

    /// Returns the note about a link that has failed. `outcome` leads up to where the body is.
    fn describe(&self, attempt: &LinkAttempt, outcome: &str) -> Problem {
        let message = format!(
            "{} failed the {} link from {} to {}, and {outcome} {}",
            self.tick.body.label(),
            attempt.kind,
            point_text(attempt.takeoff),
            point_text(attempt.landing),
            point_text(self.feet),
        );
        let differences = self.differences(attempt);
        let help = if attempt.kind == LinkKind::Action {
            "the game must perform the link's `action`, and put the body at its landing within twice its `seconds`".to_owned()
        } else if attempt.was_shoved {
            "it was hurt or pushed on the way: look at what hits it there, and at its `velocity`"
                .to_owned()
        } else if differences.is_empty() {
            "it seemed to move as it declares: look at its `size`, at whether the level has what it hit, and at \
             whether anything changes its intent after `follow`"
                .to_owned()
        } else {
            differences.join("; ")
        };
        Problem { message, help: Some(help) }
    }

    /// Lists what the body was seen to do against what it declares, each with the field to look at.
    fn differences(&self, attempt: &LinkAttempt) -> Vec<String> {
        let body = self.tick.body;
        let declared = body.movement();
        let walker = &self.state.walker;
        let mut differences = Vec::new();

        let [rose, planned] = [attempt.apex, attempt.planned_apex].map(|y| y - attempt.stood_at.y);
        if attempt.is_taken && attempt.kind != LinkKind::Portal && rose < planned - 0.15 {
            let field = match attempt.kind {
                LinkKind::AirJump => "movement.air_jumps",
                LinkKind::WallJump => "movement.wall_jump",
                LinkKind::Ladder => "footing",
                _ if declared.jump_cut.is_some() => "jump` and `movement.jump_cut",
                _ => "jump",
            };
            differences.push(format!(
                "it rose {rose:.2} m, where it declares enough for {planned:.2}: look at `{field}`"
            ));
        }

        let rates = [
            ("on the ground", "acceleration", walker.seen.acceleration, declared.acceleration),
            (
                "in the air",
                "air_acceleration",
                walker.seen.air_acceleration,
                declared.air_acceleration,
            ),
        ];
        for (place, field, seen, declared) in rates {
            if let Some(seen) = seen {
                let declared =
                    declared.map_or("an instant change".to_owned(), |rate| format!("{rate:.0}"));
                differences.push(format!(
                    "it gained speed at {seen:.0} m/s² {place}, where it declares {declared}: look at `movement.{field}`"
                ));
            }
        }
        if let Some(seen) = walker.seen.fall_gravity {
            differences.push(format!(
                "it fell at {seen:.1} times the level's gravity, where it declares {:.1}: look at `movement.fall_gravity`",
                declared.fall_gravity
            ));
        }

        let top_speed = attempt.top_speed;
        let needed = match declared.dash {
            Some(dash) if attempt.kind == LinkKind::Dash => Some((dash.speed, "movement.dash")),
            _ => Some((attempt.planned_speed, "speed"))
                .filter(|_| walker.seen.air_acceleration.is_none()),
        };
        if let Some((needed, field)) = needed.filter(|(needed, _)| {
            attempt.is_taken && walker.has_velocity && top_speed < needed * 0.9
        }) {
            differences.push(format!("it flew at {top_speed:.1} m/s, where it declares enough for {needed:.1}: look at `{field}`"));
        }
        differences
    }
}

impl Planner<'_> {
    /// Has the planner keep off the links that have failed a walker too often.
    pub(crate) fn avoid(&mut self, walker: &WalkerState, time: f64) {
        self.avoided.clear();
        if !walker.setbacks.is_empty() && waits_since_setback(walker, time) <= 1.0 {
            let avoided = walker.setbacks.iter().filter(|setback| is_avoided(setback));
            self.avoided.extend(avoided.map(|setback| setback.link));
        }
    }
}

fn is_avoided(setback: &Setback) -> bool {
    setback.points >= POINTS_TO_AVOID
}

/// Returns the time since a walker's last setback, as a multiple of its wait for a retry.
fn waits_since_setback(walker: &WalkerState, time: f64) -> f64 {
    (time - walker.last_setback_at) / (SECONDS_TO_RETRY * f64::from(1 << walker.retries.min(10)))
}

fn point_text(point: Vec2) -> String {
    format!("({:.1}, {:.1})", point.x, point.y)
}
