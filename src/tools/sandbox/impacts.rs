//! Finds balls that are about to pass through each other. Rapier sweeps a fast ball against walls only.

use glam::Vec2;

/// Rapier resolves an overlap well up to this share of two balls' radii together.
const DEEPEST: f32 = 0.5;
/// A step ends by this share of the way from two balls' first touch to where they would be nearest. Any later,
/// and a glancing blow would be taken at the wrong angle.
const LATEST: f64 = 0.125;

/// Two balls that meet too fast for a whole step.
pub(super) struct Impact {
    pub entities: [usize; 2],
    /// Seconds until they touch.
    pub time: f32,
    /// Seconds after which a step must end, for rapier to see them overlap.
    pub deadline: f32,
}

pub(super) struct Flight {
    /// Its position among the members.
    pub entity: usize,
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

    /// How the two meet, if they close too fast for a step of `seconds`.
    fn impact(&self, other: &Self, seconds: f32) -> Option<Impact> {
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
        let time = (nearest_at - (reach * reach - miss * miss).sqrt() / velocity.length()).max(0.0);
        (nearest_at > 0.0 && miss < reach && time < f64::from(seconds)).then(|| Impact {
            entities: [self.entity.min(other.entity), self.entity.max(other.entity)],
            time: time as f32,
            deadline: (time + (nearest_at - time) * LATEST) as f32,
        })
    }
}

/// Those within `seconds`, between members that `collide`.
pub(super) fn impacts(
    mut flights: Vec<Flight>,
    seconds: f32,
    collide: impl Fn(usize, usize) -> bool,
) -> Vec<Impact> {
    let mut found = Vec::new();
    if !flights.iter().any(|flight| flight.is_fast(seconds)) {
        return found;
    }
    flights.sort_by(|a, b| a.span(seconds).0.total_cmp(&b.span(seconds).0));
    for (index, one) in flights.iter().enumerate() {
        let right = one.span(seconds).1;
        for other in flights[index + 1..].iter().take_while(|other| other.span(seconds).0 <= right)
        {
            found.extend(one.impact(other, seconds).filter(|_| collide(one.entity, other.entity)));
        }
    }
    found
}
