//! Finds the pairs of balls that may touch during a tick.

use super::{
    ball::CrowdBall,
    grid::{CircleGrid, PairList, SweptCircle},
};

/// How far a ball may be pushed off its straight path within a tick and still meet every ball in its way, in radii.
const MARGIN: f32 = 0.3;
/// The radius of the largest circle that shares a grid with others, as a multiple of their mean radius.
const MAX_SIZE_RATIO: f32 = 1.25;

/// The lists that the search works in, which are kept only to spare their allocation.
#[derive(Default)]
pub(super) struct CrowdBroadPhase {
    /// The circles of the enemies that collide with each other, and have not yet been in the grid.
    unpaired: Vec<SweptCircle>,
    /// The circles of the enemies that collide with players.
    solid_to_players: Vec<SweptCircle>,
    small: Vec<SweptCircle>,
    grid: CircleGrid,
    pairs: PairList,
}

impl CrowdBroadPhase {
    /// Returns the indices of each two balls that can collide, and whose paths in the next `seconds` lie close.
    pub fn find_pairs(&mut self, balls: &[CrowdBall], seconds: f32) -> &[[u32; 2]] {
        self.pairs.clear();
        self.solid_to_players.clear();
        let mut players = Vec::new();
        for (ball, index) in balls.iter().zip(0..) {
            let half_path = ball.velocity * (seconds / 2.0);
            let circle = SweptCircle {
                center: ball.position + half_path,
                radius: ball.radius * (1.0 + MARGIN) + half_path.length(),
                ball: index,
            };
            if ball.is_player {
                players.push(circle);
                continue;
            }
            if !ball.overlaps {
                self.unpaired.push(circle);
            }
            if !ball.passes_through {
                self.solid_to_players.push(circle);
            }
        }

        for (index, player) in players.iter().enumerate() {
            self.pairs.add_overlapping(player, &players[..index]);
            if !balls[player.ball as usize].passes_through {
                self.pairs.add_overlapping(player, &self.solid_to_players);
            }
        }
        while !self.unpaired.is_empty() {
            self.pair_small_enemies();
        }
        self.pairs.as_slice()
    }

    /// Takes the smaller circles out of `unpaired`, and finds all their pairs. A grid's cells must fit its largest
    /// circle, so a large or a fast ball waits for a later and coarser grid.
    fn pair_small_enemies(&mut self) {
        let total: f64 = self.unpaired.iter().map(|circle| f64::from(circle.radius)).sum();
        let max_radius = (total / self.unpaired.len() as f64) as f32 * MAX_SIZE_RATIO;
        self.small.clear();
        self.unpaired.retain(|circle| {
            let is_large = circle.radius > max_radius;
            if !is_large {
                self.small.push(*circle);
            }
            is_large
        });

        self.grid.fill(&self.small);
        self.grid.pair_own_circles(&mut self.pairs);
        for large in &self.unpaired {
            self.grid.pair_with(large, &mut self.pairs);
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use rand_pcg::{Pcg32, rand_core::Rng};

    use super::*;

    /// Returns balls of many sizes and speeds, in three clumps that lie far apart.
    fn scattered_balls(count: usize) -> Vec<CrowdBall> {
        let mut random = Pcg32::new(count as u64, 1);
        let mut fraction = || random.next_u32() as f32 / u32::MAX as f32;
        let clumps = [Vec2::ZERO, Vec2::new(-3000.0, 40.0), Vec2::new(7.0, 900.0)];
        let ball = |index: usize| CrowdBall {
            position: clumps[index % 3]
                + (Vec2::new(fraction(), fraction()) - 0.5) * (count as f32).sqrt() / 2.0,
            velocity: (Vec2::new(fraction(), fraction()) - 0.5)
                * if index % 17 == 1 { 500.0 } else { 10.0 },
            radius: if index % 50 == 2 { 9.0 * fraction() } else { 0.1 + 0.3 * fraction() },
            last_velocity: Vec2::ZERO,
            mass: 1.0,
            has_momentum: true,
            is_player: false,
            overlaps: false,
            passes_through: false,
            wall_normal: None,
        };
        (0..count).map(ball).collect()
    }

    #[test]
    fn any_two_balls_that_meet_are_paired_exactly_once() {
        const SECONDS: f32 = 0.02;

        for count in [12, 40, 300, 1000] {
            let balls = scattered_balls(count);
            let mut broad_phase = CrowdBroadPhase::default();
            let found = broad_phase.find_pairs(&balls, SECONDS).iter();
            let mut pairs: Vec<_> =
                found.map(|&[one, other]| [one.min(other), one.max(other)]).collect();
            pairs.sort_unstable();
            assert!(pairs.is_sorted_by(|a, b| a < b));

            let mut meetings = 0;
            for (first, first_index) in balls.iter().zip(0..) {
                for (second, second_index) in balls.iter().zip(0..).skip(first_index as usize + 1) {
                    let touch_at = |seconds: f32| {
                        let offset = second.position - first.position
                            + (second.velocity - first.velocity) * seconds;
                        offset.length() <= first.radius + second.radius
                    };
                    if (0..=8).any(|eighths| touch_at(SECONDS * eighths as f32 / 8.0)) {
                        meetings += 1;
                        assert!(pairs.binary_search(&[first_index, second_index]).is_ok());
                    }
                }
            }
            assert!(meetings > 0);
        }
    }
}
