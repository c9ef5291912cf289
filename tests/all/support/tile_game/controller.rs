//! A character controller of the usual kind for tile games. It moves along x and then along y, in
//! small steps, and stops at the first tile in the way.

use lurcher::{Dash, Movement, WallJump};

use super::{Cell, TileMap};

const GRAVITY: f64 = 30.0;
/// A character keeps this many meters from a tile that has stopped it.
const GAP: f64 = 1e-6;
/// No part of a move is longer than this many meters.
const LONGEST_PART: f64 = 0.25;

/// How the controller feels.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub width: f64,
    pub height: f64,
    pub speed: f64,
    pub jump: f64,
    /// The seconds from rest to full speed on the ground. With 0, speeds change at once.
    pub seconds_to_full_speed: f64,
    /// The share of the ground's acceleration that a character has in the air.
    pub air_control: f64,
    pub fall_gravity: f64,
    /// With this, there is a jump button: a jump is always full, and letting go cuts it by this factor.
    pub jump_cut: Option<f64>,
    pub air_jumps: u32,
    /// The speed away from the wall, and the height.
    pub wall_jump: Option<(f64, f64)>,
    /// The speed, and the seconds.
    pub dash: Option<(f64, f64)>,
}

impl Tuning {
    /// What Lurcher assumes of a body that declares nothing.
    pub const IDEAL: Self = Self {
        width: 0.8,
        height: 0.9,
        speed: 6.0,
        jump: 3.2,
        seconds_to_full_speed: 0.0,
        air_control: 1.0,
        fall_gravity: 1.0,
        jump_cut: None,
        air_jumps: 0,
        wall_jump: None,
        dash: None,
    };
    pub const QUICK: Self = Self {
        seconds_to_full_speed: 0.1,
        air_control: 0.65,
        fall_gravity: 1.6,
        jump_cut: Some(0.5),
        ..Self::IDEAL
    };
    pub const SLOW: Self = Self { seconds_to_full_speed: 0.25, ..Self::QUICK };

    /// Returns the tuning in Lurcher's words.
    pub fn movement(&self) -> Movement {
        let mut movement = Movement::default();
        if self.seconds_to_full_speed > 0.0 {
            let acceleration = self.speed / self.seconds_to_full_speed;
            movement.acceleration = Some(acceleration as f32);
            movement.braking = Some(acceleration as f32);
            movement.air_acceleration = Some((acceleration * self.air_control) as f32);
        }
        movement.fall_gravity = self.fall_gravity as f32;
        movement.jump_cut = self.jump_cut.map(|cut| cut as f32);
        movement.air_jumps = self.air_jumps;
        movement.wall_jump =
            self.wall_jump.map(|(away, height)| WallJump::new(away as f32, height as f32));
        movement.dash = self.dash.map(|(speed, seconds)| Dash::new(speed as f32, seconds as f32));
        movement
    }
}

#[derive(Clone, Copy, Default)]
pub struct Buttons {
    pub run: f64,
    pub climb: f64,
    pub jump: Option<f64>,
    pub hold_jump: bool,
    pub dash: bool,
}

/// A character, whose position is the middle of its feet.
#[derive(Clone, Copy, Debug, Default)]
pub struct Character {
    pub x: f64,
    pub y: f64,
    pub vx: f64,
    pub vy: f64,
    pub is_grounded: bool,
    pub is_climbing: bool,
    pub can_cut_jump: bool,
    air_jumps_made: u32,
    has_dashed: bool,
    dash_seconds: f64,
}

impl Character {
    pub fn standing_in((column, row): Cell) -> Self {
        Self { x: f64::from(column) + 0.5, y: f64::from(row), is_grounded: true, ..Self::default() }
    }

    /// Moves the character for `dt` seconds, from the game's `time`.
    pub fn step(&mut self, map: &TileMap, tuning: &Tuning, buttons: Buttons, time: f64, dt: f64) {
        if self.is_grounded || self.is_climbing {
            self.air_jumps_made = 0;
            self.has_dashed = self.dash_seconds > 0.0;
        }
        self.ride(map, tuning, time, dt);
        if self.dash(map, tuning, buttons, dt) {
            return;
        }
        self.run(tuning, buttons.run.clamp(-tuning.speed, tuning.speed), dt);
        let has_jumped = self.jump(map, tuning, buttons);
        if !has_jumped && self.climb(map, tuning, buttons.climb, dt) {
            return;
        }

        let old_vy = self.vy;
        self.vy -= GRAVITY * dt * if old_vy > 0.0 { 1.0 } else { tuning.fall_gravity };
        self.move_across(map, tuning, self.vx * dt);
        let feet_before = self.y;
        self.move_up(map, tuning, (old_vy + self.vy) / 2.0 * dt, buttons.climb >= 0.0);
        self.land_on_lift(map, tuning, feet_before, time, dt);
    }

    fn run(&mut self, tuning: &Tuning, wanted: f64, dt: f64) {
        if tuning.seconds_to_full_speed == 0.0 || self.is_climbing {
            self.vx = wanted;
            return;
        }
        let control = if self.is_grounded { 1.0 } else { tuning.air_control };
        let most = tuning.speed / tuning.seconds_to_full_speed * control * dt;
        self.vx += (wanted - self.vx).clamp(-most, most);
    }

    /// Starts or cuts a jump, and returns whether one has started.
    fn jump(&mut self, map: &TileMap, tuning: &Tuning, buttons: Buttons) -> bool {
        let Some(asked) = buttons.jump else {
            if self.can_cut_jump && !buttons.hold_jump && self.vy > 0.0 {
                self.vy *= tuning.jump_cut.unwrap_or(1.0);
                self.can_cut_jump = false;
            }
            return false;
        };

        let wall = [1.0, -1.0]
            .into_iter()
            .find(|side| self.is_blocked(map, tuning, self.x + side * 0.03, self.y));
        let height = if self.is_grounded || self.is_climbing {
            if tuning.jump_cut.is_some() { tuning.jump } else { asked.min(tuning.jump) }
        } else if let Some((side, (away, height))) = wall.zip(tuning.wall_jump) {
            self.vx = -side * away;
            height
        } else if self.air_jumps_made < tuning.air_jumps {
            self.air_jumps_made += 1;
            tuning.jump
        } else {
            return false;
        };
        self.vy = (2.0 * GRAVITY * height).sqrt();
        self.can_cut_jump = tuning.jump_cut.is_some();
        self.is_climbing = false;
        true
    }

    /// Dashes, and returns whether the character is in a dash.
    fn dash(&mut self, map: &TileMap, tuning: &Tuning, buttons: Buttons, dt: f64) -> bool {
        let Some((speed, seconds)) = tuning.dash else { return false };
        if buttons.dash && !self.has_dashed {
            self.has_dashed = true;
            self.dash_seconds = seconds;
            self.vx = speed.copysign(buttons.run);
            self.vy = 0.0;
        }
        if self.dash_seconds <= 0.0 {
            return false;
        }
        self.move_across(map, tuning, self.vx * dt.min(self.dash_seconds));
        self.dash_seconds -= dt;
        if self.dash_seconds <= 0.0 {
            self.vx = self.vx.clamp(-tuning.speed, tuning.speed);
        }
        true
    }

    /// Climbs, and returns whether the character is on a ladder.
    fn climb(&mut self, map: &TileMap, tuning: &Tuning, speed: f64, dt: f64) -> bool {
        let cell = |y: f64| (self.x.floor() as i32, y.floor() as i32);
        let has_ladder = map.is_ladder(cell(self.y + if speed < 0.0 { -0.01 } else { GAP }));
        self.is_climbing = has_ladder && (self.is_climbing || speed != 0.0);
        if !self.is_climbing {
            return false;
        }

        let (column, row) = cell(self.y - 0.01);
        let top = (row + 1..).find(|row| !map.is_ladder((column, *row))).unwrap();
        self.vy = speed.clamp(-0.6 * tuning.speed, 0.6 * tuning.speed);
        self.move_across(map, tuning, self.vx * dt);
        self.move_up(map, tuning, (self.vy * dt).min(f64::from(top) - self.y), false);
        if self.is_grounded || self.y >= f64::from(top) - GAP {
            self.is_climbing = false;
            self.is_grounded = true;
            self.vy = 0.0;
        }
        true
    }

    fn is_over(&self, tuning: &Tuning, left: f64, right: f64) -> bool {
        self.x + tuning.width / 2.0 > left && self.x - tuning.width / 2.0 < right
    }

    /// Goes along with the lift that the character stands on.
    fn ride(&mut self, map: &TileMap, tuning: &Tuning, time: f64, dt: f64) {
        for lift in &map.lifts {
            let [(x, y), (next_x, next_y)] = [time, time + dt].map(|time| lift.left_end(time));
            if self.is_grounded
                && (self.y - y).abs() < 1e-4
                && self.is_over(tuning, x, x + lift.width)
            {
                let vx = self.vx;
                self.move_across(map, tuning, next_x - x);
                self.move_up(map, tuning, next_y - y, true);
                self.vx = vx;
                self.is_grounded = true;
                return;
            }
        }
    }

    fn land_on_lift(
        &mut self,
        map: &TileMap,
        tuning: &Tuning,
        feet_before: f64,
        time: f64,
        dt: f64,
    ) {
        for lift in &map.lifts {
            let [(_, top_before), (x, top)] = [time, time + dt].map(|time| lift.left_end(time));
            let has_crossed = feet_before >= top_before.min(top) - 1e-4 && self.y <= top;
            if has_crossed && self.vy <= 0.0 && self.is_over(tuning, x, x + lift.width) {
                self.y = top;
                self.vy = 0.0;
                self.is_grounded = true;
            }
        }
    }

    /// Returns the left, bottom, right and top of a solid that the character would overlap at a place.
    fn solid_at(&self, map: &TileMap, tuning: &Tuning, x: f64, y: f64) -> Option<[f64; 4]> {
        let [left, right] = [x - tuning.width / 2.0, x + tuning.width / 2.0];
        let [bottom, top] = [y + GAP / 2.0, y + tuning.height];
        for row in bottom.floor() as i32..=top.floor() as i32 {
            for column in left.floor() as i32..=right.floor() as i32 {
                if map.is_solid((column, row)) {
                    return Some([column, row, column + 1, row + 1].map(f64::from));
                }
            }
        }
        let overlaps = |solid: &&[f64; 4]| {
            solid[0] < right && solid[2] > left && solid[1] < top && solid[3] > bottom
        };
        map.crates.iter().find(overlaps).copied()
    }

    fn is_blocked(&self, map: &TileMap, tuning: &Tuning, x: f64, y: f64) -> bool {
        self.solid_at(map, tuning, x, y).is_some()
    }

    fn move_across(&mut self, map: &TileMap, tuning: &Tuning, meters: f64) {
        let parts = (meters.abs() / LONGEST_PART).ceil();
        for _ in 0..parts as u32 {
            self.x += meters / parts;
            if let Some([left, _, right, _]) = self.solid_at(map, tuning, self.x, self.y) {
                let half_width = tuning.width / 2.0 + GAP;
                self.x = if meters > 0.0 { left - half_width } else { right + half_width };
                self.vx = 0.0;
                return;
            }
        }
    }

    fn move_up(&mut self, map: &TileMap, tuning: &Tuning, meters: f64, lands_on_ladders: bool) {
        self.is_grounded = false;
        let parts = (meters.abs() / LONGEST_PART).ceil();
        for _ in 0..parts as u32 {
            let row_before = (self.y + GAP).floor();
            self.y += meters / parts;
            let columns = [-0.5, 0.5].map(|side| (self.x + side * tuning.width).floor() as i32);
            let meets_ladder_top = lands_on_ladders
                && self.y < row_before
                && columns.iter().any(|column| map.is_ladder_top((*column, row_before as i32 - 1)));
            self.y = match self.solid_at(map, tuning, self.x, self.y) {
                Some([_, bottom, _, _]) if meters > 0.0 => bottom - tuning.height - GAP,
                Some([.., top]) => top,
                None if meets_ladder_top => row_before,
                None => continue,
            };
            self.vy = 0.0;
            self.is_grounded = meters < 0.0;
            return;
        }
    }
}
