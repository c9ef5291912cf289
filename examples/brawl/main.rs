//! A small game with physics of its own, whose enemies Lurcher runs. `glue.rs` is the part to copy.
//!
//! `cargo run --release --example brawl` has hot reload and the inspector. Add
//! `--no-default-features --features project` for the build that ships.

mod glue;
mod world;

use std::{error::Error, fs};

use eframe::egui::{self, Color32, Key, Pos2, Stroke, Ui};
use glam::{Vec2, vec2};
use lurcher::{Runtime, Snapshot};
use world::{ARENA, HEALTH, PILLAR, RADIUS, REACH, SWING_SECONDS, Swing, World};

const HELP: &str =
    "WASD and Space, or the arrows and Enter. F5 saves, F9 loads, F6 records to brawl.rec.";
/// For each player: left, right, up, down and swing.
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
    fn play(&mut self, ui: &Ui) -> Result<(), Box<dyn Error>> {
        let input = ui.input(Clone::clone);
        for (player, keys) in self.world.fighters.iter_mut().zip(KEYS) {
            let [left, right, up, down, swing] = keys.map(|key| f32::from(input.key_down(key)));
            player.wish = vec2(right - left, down - up).normalize_or_zero() * 200.0;
            player.facing = player.wish.normalize_or(player.facing);
            player.swing = player.swing.take().or((swing > 0.0).then(Swing::default));
        }
        let dt = input.stable_dt.min(0.05);
        self.world.step(dt);
        let frame = glue::think(&mut self.ai, &mut self.world, dt);
        // Also after a frame that is refused, so that the next save can mend it.
        #[cfg(all(feature = "watch", feature = "inspector"))]
        glue::tools(ui, &mut self.ai, &frame.clone().unwrap_or_default(), &mut self.watcher);
        frame?;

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
        let (painter, place) = (ui.painter(), |at: Vec2| Pos2::from(at.to_array()));
        painter.rect_filled(ui.max_rect(), 0.0, Color32::from_gray(24));
        painter.circle_filled(place(PILLAR.0), PILLAR.1, Color32::from_gray(80));
        for one in &self.world.fighters {
            let color = if one.is_player { Color32::LIGHT_BLUE } else { Color32::ORANGE };
            painter.circle(
                place(one.at),
                RADIUS,
                color.gamma_multiply(one.health / HEALTH),
                Stroke::new(2.0, color),
            );
            let (turn, length) = one.swing.as_ref().map_or((0.0, RADIUS * 1.5), |swing| {
                (3.0 * (swing.age / SWING_SECONDS).powi(3) - 1.5, REACH)
            });
            painter.line_segment(
                [one.at, one.at + one.facing.rotate(Vec2::from_angle(turn)) * length].map(place),
                Stroke::new(3.0, color),
            );
        }
        painter.text(
            place(vec2(12.0, ARENA.y - 8.0)),
            egui::Align2::LEFT_BOTTOM,
            HELP,
            egui::FontId::default(),
            Color32::GRAY,
        );
    }
}

impl eframe::App for Brawl {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.play(ui).unwrap_or_else(|error| eprintln!("{error}"));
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
