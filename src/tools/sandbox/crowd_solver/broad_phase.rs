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
