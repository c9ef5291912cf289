//! Finds balls that are about to pass through each other. Rapier sweeps a fast ball against walls only.

use glam::Vec2;

/// Rapier resolves an overlap well if it is at most this fraction of the sum of the two balls' radii.
const MAX_OVERLAP: f32 = 0.5;
/// A step must end within this fraction of the time from two balls' first touch to when they would be nearest. If it
/// ended later, a glancing blow would be resolved at the wrong angle.
const DEADLINE_FRACTION: f64 = 0.125;

/// Two balls that meet too fast for a whole step.
pub(super) struct Impact {
    pub entity_indices: [usize; 2],
    /// The seconds until the balls touch.
    pub time: f32,
    /// The seconds after which the step must end, for rapier to see the balls overlap.
    pub deadline: f32,
}

/// An entity's ball, which is assumed to move in a straight line for the rest of the tick.
pub(super) struct MovingBall {
    pub entity_index: usize,
    pub position: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
}

impl MovingBall {
    fn is_fast(&self, seconds: f32) -> bool {
        self.velocity.length() * seconds > MAX_OVERLAP * self.radius
    }

    /// Returns the least and the greatest x that the ball covers within `seconds`.
    fn swept_x_range(&self, seconds: f32) -> (f32, f32) {
        let from = self.position.x;
        let to = from + self.velocity.x * seconds;
        (from.min(to) - self.radius, from.max(to) + self.radius)
    }

    /// Returns how the two balls meet, if they meet within `seconds` and close too fast for a step of that length.
    fn impact(&self, other: &Self, seconds: f32) -> Option<Impact> {
        let offset = (other.position - self.position).as_dvec2();
        let velocity = (other.velocity - self.velocity).as_dvec2();
        let contact_distance = f64::from(self.radius + other.radius);
        let is_touching = offset.length() <= contact_distance;
        let closing_speed =
            if is_touching { -velocity.dot(offset.normalize_or_zero()) } else { velocity.length() };
        if closing_speed * f64::from(seconds) <= f64::from(MAX_OVERLAP) * contact_distance {
            return None;
        }

        let nearest_time = -offset.dot(velocity) / velocity.length_squared();
        let nearest_distance = (offset + velocity * nearest_time).length();
        // The balls are within contact distance along a chord, whose middle is where they are nearest.
        let half_chord =
            (contact_distance * contact_distance - nearest_distance * nearest_distance).sqrt();
        let time = (nearest_time - half_chord / velocity.length()).max(0.0);
        let will_meet =
            nearest_time > 0.0 && nearest_distance < contact_distance && time < f64::from(seconds);
        will_meet.then(|| Impact {
            entity_indices: [
                self.entity_index.min(other.entity_index),
                self.entity_index.max(other.entity_index),
            ],
            time: time as f32,
            deadline: (time + (nearest_time - time) * DEADLINE_FRACTION) as f32,
        })
    }
}

/// Returns the impacts within `seconds`. `can_collide` says whether the entities at two indices collide at all.
pub(super) fn find_impacts(
    mut balls: Vec<MovingBall>,
    seconds: f32,
    can_collide: impl Fn(usize, usize) -> bool,
) -> Vec<Impact> {
    let mut impacts = Vec::new();
    if !balls.iter().any(|ball| ball.is_fast(seconds)) {
        return impacts;
    }

    // With the balls sorted by their left edges, each need be tested only against the few that follow it.
    balls.sort_by(|a, b| a.swept_x_range(seconds).0.total_cmp(&b.swept_x_range(seconds).0));
    for (index, ball) in balls.iter().enumerate() {
        let right = ball.swept_x_range(seconds).1;
        for other in
            balls[index + 1..].iter().take_while(|other| other.swept_x_range(seconds).0 <= right)
        {
            if let Some(impact) = ball.impact(other, seconds)
                && can_collide(ball.entity_index, other.entity_index)
            {
                impacts.push(impact);
            }
        }
    }
    impacts
}
