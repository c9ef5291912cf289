//! Finds balls that are about to pass through each other. Rapier sweeps a fast ball against walls only.

use glam::Vec2;

/// Rapier resolves an overlap well up to this share of two balls' radii together.
const DEEPEST: f32 = 0.5;
/// A step is ended once two balls overlap by this share.
const TOUCH: f32 = 0.02;

pub(super) struct Flight {
    /// Its position among the members.
    pub member: usize,
    pub position: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
}

impl Flight {
    fn is_fast(&self, seconds: f32) -> bool {
        self.velocity.length() * seconds > DEEPEST * self.radius
    }

    /// From the left to the right of all that it sweeps.
    fn span(&self, seconds: f32) -> (f32, f32) {
        let (from, to) = (self.position.x, self.position.x + self.velocity.x * seconds);
        (from.min(to) - self.radius, from.max(to) + self.radius)
    }

    /// When the two overlap a little more than they do now, if they close too fast for a step of `seconds`.
    fn time_of_impact(&self, other: &Self, seconds: f32) -> Option<f32> {
        let (offset, velocity) = (
            (other.position - self.position).as_dvec2(),
            (other.velocity - self.velocity).as_dvec2(),
        );
        let reach = f64::from(self.radius + other.radius);
        let is_touching = offset.length() <= reach;
        let speed =
            if is_touching { -velocity.dot(offset.normalize_or_zero()) } else { velocity.length() };
        if speed * f64::from(seconds) <= f64::from(DEEPEST) * reach {
            return None;
        }
        let nearest_at = -offset.dot(velocity) / velocity.length_squared();
        let miss = (offset + velocity * nearest_at).length();
        let overlapped = reach.min(offset.length()) * f64::from(1.0 - TOUCH);
        let time = nearest_at - (overlapped * overlapped - miss * miss).sqrt() / velocity.length();
        (0.0..f64::from(seconds)).contains(&time).then_some(time as f32)
    }
}

/// Each pair of members that `collide` and would meet too fast within `seconds`, and when.
pub(super) fn impacts(
    mut flights: Vec<Flight>,
    seconds: f32,
    collide: impl Fn(usize, usize) -> bool,
) -> Vec<(f32, [usize; 2])> {
    let mut found = Vec::new();
    if !flights.iter().any(|flight| flight.is_fast(seconds)) {
        return found;
    }
    flights.sort_by(|a, b| a.span(seconds).0.total_cmp(&b.span(seconds).0));
    for (index, one) in flights.iter().enumerate() {
        let right = one.span(seconds).1;
        for other in flights[index + 1..].iter().take_while(|other| other.span(seconds).0 <= right)
        {
            let time =
                one.time_of_impact(other, seconds).filter(|_| collide(one.member, other.member));
            found.extend(
                time.map(|time| {
                    (time, [one.member.min(other.member), one.member.max(other.member)])
                }),
            );
        }
    }
    found
}
