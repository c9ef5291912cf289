//! A small game with its own physics, whose enemies are run by Lurcher. `world.rs` is the game,
//! this file is its window, and `glue.rs` is the part to copy.
//!
//! `cargo run --release --example brawl` plays it with hot reload and the inspector. Add
//! `--no-default-features --features project` for the build that would ship.

mod glue;
mod world;

use std::{error::Error, fs};

use eframe::egui::{self, Color32, InputState, Key, Pos2, Stroke, Ui};
use glam::{Vec2, vec2};
use lurcher::{Runtime, Snapshot};
use world::{
    ARENA, Fighter, HEALTH, PILLAR_CENTER, PILLAR_RADIUS, RADIUS, REACH, SWING_SECONDS, Swing,
    World,
};

const HELP: &str =
    "WASD and Space, or the arrows and Enter. F5 saves, F9 loads, F6 records to brawl.rec.";
/// Each player's keys for left, right, up, down and swing.
const KEYS: [[Key; 5]; 2] = [
    [Key::A, Key::D, Key::W, Key::S, Key::Space],
    [Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown, Key::Enter],
];

struct Brawl {
    world: World,
    ai: Runtime,
    #[cfg(all(feature = "watch", feature = "inspector"))]
    watcher: lurcher::ScriptWatcher,
}

impl Brawl {
    /// Runs one frame: the players' input, the game's physics, and then the enemies' scripts.
    fn play(&mut self, ui: &Ui) -> Result<(), Box<dyn Error>> {
        let input = ui.input(Clone::clone);
        self.control_players(&input);

        let dt = input.stable_dt.min(0.05);
        self.world.step(dt);
        let frame = glue::think(&mut self.ai, &mut self.world, dt);
        // The tools run even if the frame was refused, so that saving a fix can recover from that.
        #[cfg(all(feature = "watch", feature = "inspector"))]
        glue::tools(ui, &mut self.ai, &frame.clone().unwrap_or_default(), &mut self.watcher);
        frame?;

        self.save_load_or_record(&input)
    }

    fn control_players(&mut self, input: &InputState) {
        for (player, keys) in self.world.fighters.iter_mut().zip(KEYS) {
            let [left, right, up, down, swing] = keys.map(|key| f32::from(input.key_down(key)));
            player.desired_velocity = vec2(right - left, down - up).normalize_or_zero() * 200.0;
            player.facing = player.desired_velocity.normalize_or(player.facing);
            if swing > 0.0 && player.swing.is_none() {
                player.swing = Some(Swing::default());
            }
        }
    }

    /// A saved game is the game's own world together with a snapshot of the enemies' minds.
    fn save_load_or_record(&mut self, input: &InputState) -> Result<(), Box<dyn Error>> {
        if input.key_pressed(Key::F5) {
            fs::write("brawl.sav", serde_json::to_vec(&(&self.world, self.ai.snapshot()))?)?;
        } else if input.key_pressed(Key::F9) {
            let (world, minds): (World, Snapshot) =
                serde_json::from_slice(&fs::read("brawl.sav")?)?;
            self.ai.restore(&minds)?;
            self.world = world;
        } else if input.key_pressed(Key::F6) {
            self.ai.start_recording(fs::File::create("brawl.rec")?)?;
        }
        Ok(())
    }

    fn draw(&self, ui: &Ui) {
        let painter = ui.painter();
        painter.rect_filled(ui.max_rect(), 0.0, Color32::from_gray(24));
        painter.circle_filled(to_screen(PILLAR_CENTER), PILLAR_RADIUS, Color32::from_gray(80));
        for fighter in &self.world.fighters {
            draw_fighter(painter, fighter);
        }
        painter.text(
            to_screen(vec2(12.0, ARENA.y - 8.0)),
            egui::Align2::LEFT_BOTTOM,
            HELP,
            egui::FontId::default(),
            Color32::GRAY,
        );
    }
}

/// Draws a circle that fades as the fighter is hurt, and a line for its weapon.
fn draw_fighter(painter: &egui::Painter, fighter: &Fighter) {
    let color = if fighter.is_player { Color32::LIGHT_BLUE } else { Color32::ORANGE };
    let fill = color.gamma_multiply(fighter.health / HEALTH);
    painter.circle(to_screen(fighter.at), RADIUS, fill, Stroke::new(2.0, color));

    let (angle, length) = match &fighter.swing {
        Some(swing) => (3.0 * (swing.age / SWING_SECONDS).powi(3) - 1.5, REACH),
        None => (0.0, RADIUS * 1.5),
    };
    let tip = fighter.at + fighter.facing.rotate(Vec2::from_angle(angle)) * length;
    painter.line_segment([to_screen(fighter.at), to_screen(tip)], Stroke::new(3.0, color));
}

fn to_screen(point: Vec2) -> Pos2 {
    Pos2::from(point.to_array())
}

impl eframe::App for Brawl {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if let Err(error) = self.play(ui) {
            eprintln!("{error}");
        }
        self.draw(ui);
        ui.request_repaint();
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let game = Brawl {
        world: World::default(),
        ai: glue::start()?,
        #[cfg(all(feature = "watch", feature = "inspector"))]
        watcher: lurcher::ScriptWatcher::new(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/examples/brawl/scripts"
        ))?,
    };
    let viewport = egui::ViewportBuilder::default().with_inner_size(ARENA.to_array());
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    Ok(eframe::run_native("Brawl", options, Box::new(|_| Ok(Box::new(game))))?)
}
