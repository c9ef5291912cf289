//! A small game with its own physics, whose enemies are run by Lurcher. `world.rs` is the game,
//! this file is its window, and `drawing.rs` paints it. `glue.rs` is the part to copy, and `fight.rs`
//! adds the designer's attacks and projectiles to that.
//!
//! `cargo run --release --example brawl` plays it with hot reload and the inspector, and lets
//! `lurcher attach brawl` watch it. Add `--no-default-features --features project` for the build that would ship.

mod drawing;
mod fight;
mod glue;
mod world;

use std::{error::Error, fs};

use eframe::egui::{self, InputState, Key, Ui};
use glam::vec2;
use lurcher::{Runtime, Snapshot};
use world::{ARENA, Swing, World};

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
        #[cfg(feature = "live")]
        if self.ai.should_pause() {
            return Ok(());
        }

        let input = ui.input(Clone::clone);
        self.control_players(&input);

        let dt = input.stable_dt.min(0.05);
        self.world.step(dt);
        let mut frame = fight::advance(&mut self.ai, &mut self.world, dt);
        let thought = glue::think(&mut self.ai, &mut self.world, &mut frame);
        // The tools run even if the frame was refused, so that saving a fix can recover from that.
        #[cfg(all(feature = "watch", feature = "inspector"))]
        self.show_tools(ui, &frame);
        thought?;
        fight::grant(&mut self.ai, &mut self.world, &frame)?;

        self.save_load_or_record(&input)
    }

    /// Reloads the scripts when they are saved, and shows the inspector. A build for shipping does
    /// neither.
    #[cfg(all(feature = "watch", feature = "inspector"))]
    fn show_tools(&mut self, ui: &Ui, frame: &lurcher::Frame) {
        // The error can be dropped, because the inspector shows what is wrong with a broken script.
        self.watcher.changed().inspect(|scripts| _ = self.ai.load(scripts));
        egui::Window::new("Minds").show(ui, |ui| lurcher::inspector::show(ui, &mut self.ai, frame));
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
}

impl eframe::App for Brawl {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if let Err(error) = self.play(ui) {
            eprintln!("{error}");
        }
        drawing::draw(ui, &self.world, &self.ai, HELP);
        ui.request_repaint();
    }
}

/// Makes the runtime. A build for shipping does not let the workbench attach.
#[cfg_attr(not(feature = "live"), expect(unused_mut))]
fn start_runtime() -> Result<Runtime, Box<dyn Error>> {
    let mut ai = glue::start()?;
    #[cfg(feature = "live")]
    ai.listen("brawl")?;
    Ok(ai)
}

fn main() -> Result<(), Box<dyn Error>> {
    let game = Brawl {
        world: World::default(),
        ai: start_runtime()?,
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
