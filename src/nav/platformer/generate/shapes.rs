//! Proposes the ways across a gap that are worth a trial, from the formulas alone. Each ability
//! proposes its own.

use std::sync::Arc;

use glam::Vec2;

use super::builder::{Proposal, SPEED_MARGIN};
use crate::{
    mind::{FlightLeg, LegEnd, LinkTraversal},
    nav::platformer::{ballistics::Ballistics, ledges::Ledge, speeds, takeoff::takeoff_slack},
};

/// The meters by which a jump must clear its landing.
pub(super) const MIN_CLEARANCE: f32 = 0.05;
/// The meters by which a jump clears its landing when it can.
pub(super) const PREFERRED_CLEARANCE: f32 = 0.5;
/// The meters by which a jump clears its landing where there is little room.
const LOW_CLEARANCE: f32 = 0.25;
/// A body that slides along a wall may pass an opening with less room than this, in meters, to spare.
pub(super) const LOW_OPENING: f32 = 0.45;
/// No takeoff is closer than this many meters to the end of its ledge.
pub(super) const TAKEOFF_INSET: f32 = 0.15;
/// A body that runs off a ledge, and is still on the ground this many meters on, has found no edge.
const RUN_OFF_METERS: f32 = 0.65;
/// A body that goes around the end of a ledge keeps this many meters clear of it.
const CORNER_CLEARANCE: f32 = 0.1;
/// A body goes around the end of a ledge only if that end is within this many meters of its own.
const MAX_DETOUR: f32 = 4.0;

/// Two ledges that a body might cross between, with the direction in which it comes in to land.
pub(super) struct LedgeGap<'a> {
    pub source: &'a Ledge,
    pub target: &'a Ledge,
    /// The first point of `target` that the body could land on.
    pub edge: Vec2,
    pub side: f32,
    /// The meters that the body can rise over the gap before its head hits a ceiling.
    pub headroom: f32,
    /// The same for a body that stands at `edge`.
    pub opening: f32,
    /// Whether the body must take off from rest, as on or beside a moving platform.
    pub is_from_rest: bool,
}

/// One way across a gap, which can be flown at different speeds.
pub(super) struct FlightShape {
    takeoff: Vec2,
    /// The direction in which the body sets off.
    heading: f32,
    is_running: bool,
    jump: f32,
    legs: Arc<[FlightLeg]>,
    /// The x at which the body is meant to land.
    landing: f32,
    /// The speed at which the formulas have the body land there.
    pub natural_speed: f32,
    /// The lowest speed at which the formulas have the body get to the target at all.
    pub least_speed: f32,
    /// Whether the shape is the last resort of its kind, and so is worth trying at other speeds.
    pub is_last_resort: bool,
}

/// The moves that a body makes in the air.
#[derive(Clone, Copy, Default)]
struct AirMoves {
    jumps: u32,
    dashes: bool,
}

/// What a jump is to be like. Its numbers are in meters.
#[derive(Clone, Copy)]
struct JumpStyle {
    /// How far before the target's edge to take off, as far as the source ledge allows.
    takeoff_distance: f32,
    /// How far the takeoff keeps from the ends of the source ledge.
    takeoff_inset: f32,
    /// How far past the target's edge to land.
    landing_depth: f32,
    height: f32,
    moves: AirMoves,
    is_last_resort: bool,
}

impl LedgeGap<'_> {
    /// Returns the meters of `target` that lie past `edge`.
    fn landing_room(&self) -> f32 {
        (self.target.end(self.side).x - self.edge.x) * self.side
    }

    /// Returns the point of `target` that is `depth` meters past `edge`, or at most halfway along.
    fn landing(&self, depth: f32) -> Vec2 {
        self.target.point_near(self.edge.x + self.side * depth.min(self.landing_room() / 2.0), 0.0)
    }

    /// Returns how many meters `edge` is above the nearest point of `source`.
    pub fn rise(&self) -> f32 {
        self.edge.y - self.source.point_near(self.edge.x, 0.0).y
    }

    /// Returns the meters from the end of `source` to `edge`.
    pub fn width(&self) -> f32 {
        ((self.edge.x - self.source.end(self.side).x) * self.side).max(0.0)
    }
}

/// Returns a move that runs off the ledge at `takeoff`, at `speed` to the right.
pub(super) fn running_off(takeoff: Vec2, speed: f32) -> LinkTraversal {
    let column = takeoff.x + RUN_OFF_METERS.copysign(speed);
    LinkTraversal { column, ..LinkTraversal::new(takeoff, speed, 0.0) }
}

/// Returns the x to steer to, for a body that flies toward `side` at `speed` and is to land on
/// `target` at the x `landing`. It is far enough on that the body need not slow down, if there is room.
pub(super) fn aim_for(
    ballistics: &Ballistics,
    target: &Ledge,
    landing: f32,
    side: f32,
    speed: f32,
) -> f32 {
    let beyond = landing + side * (0.4 + ballistics.air_stopping_distance(speed));
    let inset = if target.is_safe_to_overrun(side) { 0.0 } else { ballistics.gait.size.x / 2.0 };
    target.point_near(beyond, inset).x
}

impl FlightShape {
    /// Returns whether the body turns or uses an ability in the air.
    pub fn has_legs(&self) -> bool {
        !self.legs.is_empty()
    }

    /// Returns the move that flies this shape at `speed`.
    pub fn at_speed(&self, gap: &LedgeGap, ballistics: &Ballistics, speed: f32) -> Proposal {
        let start = if self.jump > 0.0 {
            LinkTraversal::new(self.takeoff, self.heading * speed, self.jump)
        } else {
            running_off(self.takeoff, self.heading * speed)
        };
        let aim = Some(aim_for(ballistics, gap.target, self.landing, gap.side, speed));
        let traversal = LinkTraversal { aim, legs: self.legs.clone(), ..start };
        // A body that peaks within a low opening is slow enough there to get in from the wall.
        let peaks_in_opening =
            (0.0..=gap.opening).contains(&(self.takeoff.y + self.jump - gap.edge.y));
        let must_miss_walls = gap.opening < LOW_OPENING && !peaks_in_opening;
        Proposal { traversal, is_running: self.is_running, must_miss_walls }
    }
}

impl Ballistics {
    /// The speed that a jump is shaped for when any speed would do. For most bodies it is 6 m/s.
    pub(super) fn usual_speed(&self) -> f32 {
        self.gait.speed / 2.0
    }

    /// Returns the height of the lowest jump that covers `distance` meters at `speed` and peaks
    /// `clearance` above `rise`, or else the height of the body's highest jump.
    pub(super) fn jump_height_for(
        &self,
        distance: f32,
        rise: f32,
        clearance: f32,
        speed: f32,
    ) -> f32 {
        const HEIGHT_STEP: f32 = 0.1;
        let step = HEIGHT_STEP.max(self.gait.jump / 64.0);
        let mut height = (rise.max(0.0) + clearance).max(self.lowest_jump());
        while height < self.gait.jump && self.air_time(height, rise) * speed < distance {
            height += step;
        }
        height.min(self.gait.jump)
    }

    /// Returns a jump straight up that peaks `height` meters above `takeoff`, or as near to that as
    /// the body gets with its air jumps.
    pub(super) fn straight_up(&self, takeoff: Vec2, height: f32) -> LinkTraversal {
        let jump = self.gait.jump;
        let jumps_needed = ((height - PREFERRED_CLEARANCE + MIN_CLEARANCE) / jump).floor() as u32;
        let air_jump = FlightLeg { toward: takeoff.x, end: LegEnd::AirJump(takeoff.y + height) };
        LinkTraversal {
            aim: Some(takeoff.x),
            legs: (0..jumps_needed.min(self.gait.movement.air_jumps)).map(|_| air_jump).collect(),
            ..LinkTraversal::new(takeoff, 0.0, height.max(self.lowest_jump()).min(jump))
        }
    }

    /// Proposes the ways across a gap that the body comes to head on. They are in order from quick
    /// and safe to slow and tight.
    pub(super) fn shapes_across(&self, gap: &LedgeGap) -> Vec<FlightShape> {
        let half_width = self.gait.size.x / 2.0;
        let rise = gap.rise();
        let usual_speed = self.usual_speed();
        let safe_depth = half_width + PREFERRED_CLEARANCE;
        // This is a little less than the distance that the body covers while rising to its peak.
        let natural_distance =
            usual_speed * self.rise_time(rise.max(0.0) + PREFERRED_CLEARANCE) * 0.8;
        let low_height = |style: JumpStyle, clearance: f32| {
            let distance = style.takeoff_distance.max(gap.width() + style.takeoff_inset);
            let height =
                self.jump_height_for(distance + style.landing_depth, rise, clearance, usual_speed);
            JumpStyle { height, ..style }
        };

        let safe = JumpStyle {
            takeoff_distance: natural_distance,
            takeoff_inset: half_width.max(TAKEOFF_INSET),
            landing_depth: safe_depth,
            height: self.gait.jump,
            moves: AirMoves::default(),
            is_last_resort: false,
        };
        let tight = JumpStyle {
            takeoff_distance: natural_distance / 4.0,
            takeoff_inset: if gap.is_from_rest { safe.takeoff_inset } else { TAKEOFF_INSET },
            landing_depth: if gap.is_from_rest { half_width } else { 0.0 },
            is_last_resort: true,
            ..safe
        };

        let mut shapes = Vec::new();
        if rise < 0.0 {
            shapes.extend(self.jump_shape(
                gap,
                JumpStyle {
                    height: 0.0,
                    takeoff_distance: 0.0,
                    takeoff_inset: TAKEOFF_INSET,
                    ..safe
                },
            ));
            shapes.extend(
                self.jump_shape(gap, JumpStyle { height: 0.0, takeoff_distance: 0.0, ..tight }),
            );
        }
        shapes.extend(self.jump_shape(gap, low_height(safe, PREFERRED_CLEARANCE)));
        shapes.extend(self.jump_shape(gap, safe));
        if gap.opening < LOW_OPENING && rise > 0.0 {
            // A jump that is cut short comes out a little high, and any other may come out a little low.
            let share = if self.gait.movement.jump_cut.is_some() { 0.0 } else { 0.8 };
            let height = rise + (gap.opening * share).max(MIN_CLEARANCE + 0.005);
            if (self.lowest_jump()..=self.gait.jump).contains(&height) {
                shapes.extend(self.jump_shape(gap, JumpStyle { height, ..tight }));
            }
        }
        if gap.headroom < self.gait.jump {
            let height = (gap.headroom - MIN_CLEARANCE).max(self.lowest_jump()).max(MIN_CLEARANCE);
            shapes.extend(self.jump_shape(gap, JumpStyle { height, ..tight }));
        } else {
            shapes.extend(self.jump_shape(
                gap,
                JumpStyle { is_last_resort: false, ..low_height(tight, LOW_CLEARANCE) },
            ));
        }
        shapes.extend(self.jump_shape(gap, tight));
        if rise > self.gait.size.y / 2.0 {
            shapes.extend(self.shape_around_corner(gap, 0));
        }

        for moves in self.air_moves() {
            let far_back = natural_distance.max(
                self.gait
                    .movement
                    .dash
                    .filter(|_| moves.dashes)
                    .map_or(0.0, |dash| dash.speed * dash.seconds),
            );
            shapes.extend(
                self.jump_shape(gap, JumpStyle { moves, takeoff_distance: far_back, ..safe }),
            );
            shapes.extend(self.jump_shape(gap, JumpStyle { moves, ..tight }));
            if moves.dashes && moves.jumps == 0 {
                // Under a low ceiling, the body runs off the edge or hops, and dashes at once.
                shapes.extend(self.jump_shape(
                    gap,
                    JumpStyle { moves, height: 0.0, takeoff_distance: 0.0, ..tight },
                ));
            } else if !moves.dashes && rise > self.gait.jump / 2.0 {
                shapes.extend(self.shape_around_corner(gap, moves.jumps));
            }
        }
        shapes
    }

    /// Proposes the ways onto a ledge that the body must first move away from, and then turn back to:
    /// up around its end, or down and under the ledge that the body leaves.
    pub(super) fn shapes_turning_back(&self, gap: &LedgeGap) -> Vec<FlightShape> {
        let &LedgeGap { source, edge, side, .. } = gap;
        let start = source.end(-side);
        if (edge.x - start.x).abs() > MAX_DETOUR && gap.rise() > 0.0 {
            return Vec::new();
        }
        if gap.rise() > 0.0 {
            let jumps = 0..=self.gait.movement.air_jumps;
            return jumps.filter_map(|jumps| self.shape_around_corner(gap, jumps)).collect();
        }

        let takeoff = source.point_near(start.x, TAKEOFF_INSET);
        let below = FlightLeg {
            toward: start.x - side * CORNER_CLEARANCE,
            end: LegEnd::FallsTo(start.y - 0.1),
        };
        let landing = gap.landing(self.gait.size.x / 2.0);
        let seconds = self.fall_time(start.y - edge.y) - self.fall_time(self.gait.size.y);
        let speed_to = |x: f32| self.speed_to_cover((x - below.toward).abs(), seconds, 0.0);
        let mut shapes = Vec::new();
        if seconds > 0.0 {
            shapes.push(FlightShape {
                takeoff,
                heading: -side,
                is_running: false,
                jump: 0.0,
                legs: Arc::new([below]),
                landing: landing.x,
                natural_speed: speeds::round_up(speed_to(landing.x).max(2.0)),
                least_speed: speeds::round_up(speed_to(edge.x)),
                is_last_resort: true,
            });
        }
        shapes
    }

    /// Returns each set of moves that the body can make in the air, with the fewest first.
    fn air_moves(&self) -> impl Iterator<Item = AirMoves> {
        let movement = self.gait.movement;
        let with_jumps = move |jumps| [false, true].map(|dashes| AirMoves { jumps, dashes });
        (0..=movement.air_jumps).flat_map(with_jumps).filter(move |moves| {
            if moves.dashes { movement.dash.is_some() } else { moves.jumps > 0 }
        })
    }

    /// Returns the heights above the takeoff at which to make `count` air jumps after a jump of
    /// `height`, and the seconds until the body comes down to `rise`. Returns `None` if it does not
    /// get that high. With `is_for_distance` the jumps are spread evenly, which keeps the body up for
    /// longest. Otherwise each is made at the peak of the last.
    fn air_jump_heights(
        &self,
        height: f32,
        count: u32,
        rise: f32,
        is_for_distance: bool,
    ) -> Option<(Vec<f32>, f32)> {
        let mut heights = Vec::new();
        let mut seconds = 0.0;
        let mut start = 0.0;
        let mut jump = height;
        for number in 1..=count {
            let even_height = rise * number as f32 / (count + 1) as f32;
            let next = if is_for_distance { even_height.min(start + jump) } else { start + jump };
            seconds += self.air_time(jump, next - start);
            heights.push(next);
            start = next;
            jump = self.gait.jump;
        }
        let clears = start + jump >= rise + MIN_CLEARANCE || (jump == 0.0 && rise <= 0.0);
        clears.then(|| (heights, seconds + self.air_time(jump, rise - start)))
    }

    /// Returns the shape of a jump in one style, unless the formulas rule it out.
    fn jump_shape(&self, gap: &LedgeGap, style: JumpStyle) -> Option<FlightShape> {
        let &LedgeGap { source, edge, side, .. } = gap;
        let JumpStyle { height, moves, .. } = style;
        let takeoff =
            source.point_near(edge.x - side * style.takeoff_distance, style.takeoff_inset);
        let to_edge = (edge.x - takeoff.x) * side;
        let is_at_source_end = (source.end(side).x - takeoff.x) * side < style.takeoff_inset + 0.01;
        if to_edge < 0.0 || (height == 0.0 && !is_at_source_end) {
            return None;
        }

        let landing = gap.landing(style.landing_depth);
        let rise = landing.y.max(edge.y) - takeoff.y;
        let is_for_distance = style.is_last_resort && gap.width() > self.gait.size.x;
        let (jump_heights, seconds) =
            self.air_jump_heights(height, moves.jumps, rise, is_for_distance)?;
        // An air jump at the peak comes as soon as the body stops rising, however high that is.
        let above_any_peak = if is_for_distance { 0.0 } else { self.gait.jump };
        let toward = gap.landing(self.gait.size.x).x;
        let jump_at = |height: f32| FlightLeg {
            toward,
            end: LegEnd::AirJump(takeoff.y + height + above_any_peak),
        };
        let mut legs: Vec<FlightLeg> = jump_heights.into_iter().map(jump_at).collect();
        let mut dash_meters = 0.0;
        if let Some(dash) = self.gait.movement.dash.filter(|_| moves.dashes) {
            legs.push(FlightLeg { toward: toward + side * 100.0, end: LegEnd::Dash });
            dash_meters = dash.speed * dash.seconds;
        }

        let room = (takeoff.x - source.end(-side).x).abs();
        let takeoff_speed = if gap.is_from_rest { 0.0 } else { self.takeoff_speed_within(room) };
        // A body that runs off an edge begins to fall only there.
        let on_foot = if height == 0.0 { (source.end(side).x - takeoff.x) * side } else { 0.0 };
        let speed_for = |meters: f32| {
            self.speed_to_cover(meters - on_foot - dash_meters, seconds, takeoff_speed)
        };
        let least_speed = speed_for(to_edge);
        let slack = takeoff_slack(if self.gait.movement.has_inertia() {
            least_speed.min(takeoff_speed)
        } else {
            0.0
        });
        let sure_speed = speed_for(to_edge + slack + 0.03) / (1.0 - SPEED_MARGIN);
        let mut natural_speed = speed_for((landing.x - takeoff.x) * side).max(sure_speed);

        // The body should not reach the edge before it has risen above it, unless going that slowly
        // would leave it short.
        if moves.jumps == 0 && rise > 0.0 {
            let time_to_rise = self.rise_time(height) - self.rise_time(height - rise) + 1.0 / 60.0;
            natural_speed = natural_speed
                .min((to_edge / time_to_rise).max(speed_for(to_edge + 0.4)).max(sure_speed));
        }
        Some(FlightShape {
            takeoff,
            heading: side,
            is_running: !gap.is_from_rest,
            jump: height,
            legs: legs.into(),
            landing: gap.landing(style.landing_depth.max(self.gait.size.x / 2.0)).x,
            natural_speed: speeds::round_up(natural_speed),
            least_speed: speeds::round_up(least_speed),
            is_last_resort: style.is_last_resort,
        })
    }

    /// Returns the jump that stays clear of the target's end until the body's head is above the
    /// target, and only then makes for it. That is the way up through a hole, and around an overhang.
    fn shape_around_corner(&self, gap: &LedgeGap, air_jumps: u32) -> Option<FlightShape> {
        let &LedgeGap { source, edge, side, .. } = gap;
        let corner = edge.x - side * CORNER_CLEARANCE;
        let takeoff = source.point_near(corner, TAKEOFF_INSET);
        let rise = edge.y - takeoff.y;
        let (jump_heights, seconds) =
            self.air_jump_heights(self.gait.jump, air_jumps, rise, false)?;

        let jump_at = |height: f32| FlightLeg {
            toward: corner,
            end: LegEnd::AirJump(takeoff.y + height + self.gait.jump),
        };
        let mut legs: Vec<FlightLeg> = jump_heights.into_iter().map(jump_at).collect();
        legs.push(FlightLeg {
            toward: corner,
            end: LegEnd::RisesTo(edge.y - self.gait.size.y + 0.05),
        });

        let offset = corner - takeoff.x;
        let is_beside_corner = offset.abs() < 0.01;
        Some(FlightShape {
            takeoff,
            heading: if is_beside_corner { side } else { offset.signum() },
            is_running: !is_beside_corner && !gap.is_from_rest,
            jump: self.gait.jump,
            legs: legs.into(),
            landing: gap.landing(self.gait.size.x / 2.0).x,
            natural_speed: speeds::round_up(
                (offset.abs() * 4.0 / seconds).clamp(2.0, self.gait.speed),
            ),
            least_speed: speeds::round_up((offset.abs() + CORNER_CLEARANCE) / seconds),
            is_last_resort: true,
        })
    }
}
