//! Plays each scenario for a moment on another thread, and paints how it then looks. So no picture is ever out of date.

use std::{
    collections::BTreeMap,
    sync::mpsc::{self, Receiver},
    time::{Duration, Instant},
};

use egui::{Context, Pos2, RawInput, Rect, Shape, Vec2};

use crate::tools::{
    sandbox::Controls,
    scenario::Project,
    session::{Session, SessionOptions},
    workbench::viewport::{ArenaColors, paint_thumbnail},
};
use lurcher::project::Location;

pub(super) const SIZE: Vec2 = Vec2::new(272.0, 153.0);
/// How far into its scenario a picture is taken.
const TICKS_TO_PLAY: u64 = 140;
/// The most bodies whose paths are drawn.
const MAX_TRAILS: usize = 12;
/// A scenario that is slow to play has its picture taken after this long.
const MAX_PLAY_TIME: Duration = Duration::from_millis(250);

/// What the gallery shows of one scenario.
pub(super) struct Thumbnail {
    /// What the scenario says of itself, or why it does not play.
    pub about: String,
    /// The picture for the light theme and for the dark, with its corner at the origin.
    pub pictures: [Vec<Shape>; 2],
}

/// Starts on the thumbnails, which arrive in order. Dropping the channel stops the work.
pub(super) fn start(
    context: &Context,
    project: Project,
    scenarios: Vec<Location>,
) -> Receiver<Thumbnail> {
    let window = context.clone();
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let offscreen = Context::default();
        for scenario in scenarios {
            if sender.send(make(&offscreen, &project, scenario)).is_err() {
                return;
            }
            window.request_repaint();
        }
    });
    receiver
}

fn make(offscreen: &Context, project: &Project, scenario: Location) -> Thumbnail {
    let Ok(mut session) = Session::open(project.paths_for(scenario), SessionOptions::default())
    else {
        return Thumbnail { about: "It cannot be read.".to_owned(), pictures: Default::default() };
    };
    let about = match session.blocking_problems().first() {
        Some(problem) => format!("It does not play: {}", problem.message),
        None => session.sandbox.scenario().about.clone(),
    };

    let sandbox = &mut session.sandbox;
    let mut trails: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let started = Instant::now();
    while sandbox.ticks() < TICKS_TO_PLAY
        && started.elapsed() < MAX_PLAY_TIME
        && sandbox.decide(Controls::default()).is_ok()
    {
        sandbox.advance();
        for entity in
            sandbox.entities().iter().take(MAX_TRAILS).filter(|entity| entity.life.is_alive)
        {
            let trail = trails.entry(entity.body.id).or_default();
            // A body that has come through a portal starts a new trail.
            if trail.last().is_some_and(|last| entity.body.center().distance(*last) > 2.0) {
                trail.clear();
            }
            trail.push(entity.body.center());
        }
    }

    let rect = Rect::from_min_size(Pos2::ZERO, SIZE);
    let paint = |is_dark| {
        let input = RawInput { screen_rect: Some(rect), ..RawInput::default() };
        let mut output = offscreen.run_ui(input, |ui| {
            paint_thumbnail(
                &ui.painter_at(rect),
                &*sandbox,
                &trails,
                ArenaColors::of_theme(is_dark),
            )
        });
        output.textures_delta.clear();
        output.shapes.into_iter().map(|clipped| clipped.shape).collect()
    };
    Thumbnail { about, pictures: [false, true].map(paint) }
}
