//! The arena: the view of the game.
//!
//! [`Viewport`] moves the camera (`camera.rs`, to where `framing.rs` says), and then paints a `scene.rs` from back to
//! front: the level (`level.rs`, with the tile art of `art/`), the navigation overlay (`overlay.rs`), the run that an edit
//! replaced (`ghosts.rs`), what enemies warn of (`telegraphs.rs`), the bodies (`bodies.rs`, as a `silhouette.rs`, one of
//! the `sprites.rs` or a `crowd.rs`), their attacks (`attacks.rs`), projectiles and flashes (`effects.rs`), noises and
//! hits (`echoes.rs`), the text in the corners (`captions.rs`), and the labels. Several of those fill shapes with
//! `zones.rs`.

pub(super) mod art;
mod attacks;
mod bodies;
mod camera;
mod captions;
mod crowd;
mod echoes;
mod effects;
mod framing;
mod ghosts;
mod level;
mod overlay;
mod scene;
mod silhouette;
mod sprites;
mod telegraphs;
mod zones;

use std::collections::{BTreeMap, BTreeSet};

use egui::{Painter, Pos2, Rect, Response, Role, Sense, Ui, WidgetInfo};

use super::{
    commands::{AppCommand, CameraMode},
    input::{self, MouseControls},
    labels::Labels,
    state::{AppState, Overlay},
    theme,
    widgets::Describer,
};
use crate::tools::{
    sandbox::Entity,
    world::{BodyView, World},
};
use art::LevelArt;
pub(super) use camera::{Camera, ViewTransform};
pub(super) use level::fill_colliders;
use lurcher::{BodyId, View, inspector};
pub(super) use scene::ArenaColors;
use scene::{ArenaScene, drawn_center};
use sprites::Sprites;

/// A click within so many pixels of a body selects it, since bodies are small and fast.
const PICK_DISTANCE: f32 = 30.0;

/// What the viewport keeps between frames.
#[derive(Default)]
pub(crate) struct Viewport {
    pub camera: Camera,
    /// The view of the action that the camera was last sent toward.
    action_view: Option<ViewTransform>,
    pub mouse: MouseControls,
    pub art: LevelArt,
    pub sprites: Sprites,
}

/// The viewport's area in one frame, for drawing on it and for reading the pointer over it.
pub(crate) struct Canvas {
    pub response: Response,
    pub painter: Painter,
    pub transform: ViewTransform,
    pub colors: ArenaColors,
}

impl Viewport {
    /// Has the camera frame the action anew, and lets go of the mouse's controls.
    pub fn reset(&mut self) {
        *self = Self { art: std::mem::take(&mut self.art), ..Self::default() };
    }

    /// Shows the game in play. The mouse steers, aims and selects.
    pub fn show(&mut self, ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
        // A drag with the left button steers if there is a player to steer, and pans otherwise.
        let is_steering = !state.playback.clock.is_paused
            && state
                .physics()
                .is_some_and(|sandbox| sandbox.entities().iter().any(Entity::follows_keyboard));
        let canvas = self.place_camera(ui, state, !is_steering);
        let Canvas { response, painter, transform, colors } = &canvas;

        let scene = self.paint_world(&canvas, state);
        echoes::draw(&scene, state.history());
        if let (Some(view), Some(mind)) = (state.selected_body(), state.selected_mind())
            && view.is_alive
            && state.shows(Overlay::Thoughts)
        {
            let center = drawn_center(view, scene.interpolation);
            inspector::diagram_with(
                painter,
                &|point| transform.to_screen(point),
                center,
                mind,
                &scene,
            );
        }
        captions::draw(
            &scene,
            state,
            response.hover_pos().map(|pointer| transform.to_world(pointer)),
        );

        // A body is selected on the press, since it has moved on by the release.
        if ui.input(|input| input.pointer.primary_pressed())
            && let Some(pointer) = response.interact_pointer_pos()
        {
            commands
                .extend(pick_body(&scene, pointer).map(|view| AppCommand::Select(view.body.id)));
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        paint_labels(ui, response, scene);

        if is_steering {
            self.mouse.stick = input::show_mouse_stick(response, painter, colors.ink);
        }
        if ui.input(|input| input.pointer.secondary_down()) {
            let pointer = response.hover_pos().or(response.interact_pointer_pos());
            self.mouse.aim = pointer.map(|pointer| transform.to_world(pointer));
        }
    }

    /// Shows the level and its bodies alone, and leaves the left button to the level editor.
    pub fn show_for_editing(&mut self, ui: &mut Ui, state: &AppState) -> Canvas {
        let canvas = self.place_camera(ui, state, false);
        paint_labels(ui, &canvas.response, self.paint_world(&canvas, state));
        if canvas.response.is_pointer_button_down_on() {
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        canvas
    }

    /// Takes all of `ui`, and moves the camera.
    fn place_camera(&mut self, ui: &mut Ui, state: &AppState, left_button_pans: bool) -> Canvas {
        let (response, painter) =
            ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Arena"));
        let wanted = self.wanted_view(state, response.rect);
        let transform = self.camera.update(&response, wanted, left_button_pans);
        Canvas {
            response,
            painter,
            transform,
            colors: ArenaColors::of_theme(ui.visuals().dark_mode),
        }
    }

    fn wanted_view(&mut self, state: &AppState, rect: Rect) -> ViewTransform {
        let world = state.world();
        let interpolation = state.playback.clock.interpolation();
        let selected = state.selected_body();

        // In the level editor the view stands still, so that nothing moves under the pointer.
        if state.view.is_editing_level && self.camera.mode == CameraMode::Action {
            let still = self
                .camera
                .shown
                .filter(|shown| shown.rect == rect)
                .or(framing::whole_level(world, rect));
            let action = || framing::action(world, selected, None, interpolation, rect, None);
            return still.unwrap_or_else(action);
        }
        let with_ghost = selected.filter(|_| state.shows(Overlay::Ghosts));
        let ghost = with_ghost.and_then(|view| ghosts::position_of(view, world, state.history()));
        let action = framing::action(world, selected, ghost, interpolation, rect, self.action_view);
        self.action_view = Some(action);
        match (self.camera.mode, selected.or(world.bodies().next())) {
            (CameraMode::WholeLevel, _) => framing::whole_level(world, rect).unwrap_or(action),
            (CameraMode::Follow, Some(view)) => {
                ViewTransform { center: drawn_center(view, interpolation), ..action }
            }
            _ => action,
        }
    }

    /// Paints the level and all that is in it, but for the labels.
    fn paint_world<'a>(&self, canvas: &'a Canvas, state: &'a AppState) -> ArenaScene<'a> {
        let scene = ArenaScene {
            painter: &canvas.painter,
            transform: canvas.transform,
            colors: canvas.colors,
            world: state.world(),
            interpolation: state.playback.clock.interpolation(),
            hidden: &state.preferences.hidden_overlays,
            labels: Labels::default(),
        };
        let shows_art = state.shows(Overlay::Art) && self.art.backdrop.has_picture();
        level::draw(&scene, shows_art.then_some(&self.art));
        overlay::draw(&scene, state);
        if state.shows(Overlay::Ghosts) {
            ghosts::draw(&scene, state.history());
        }
        paint_bodies(&scene, state.selection.body, &self.sprites);
        scene
    }
}

/// Paints a small picture of `world`, with no text, over all that `painter` covers. Each body that has one of the `trails`
/// is drawn with that path behind it.
pub(super) fn paint_thumbnail(
    painter: &Painter,
    world: &dyn World,
    trails: &BTreeMap<BodyId, Vec<glam::Vec2>>,
    colors: ArenaColors,
) {
    let rect = painter.clip_rect();
    // A platformer is known by its level.
    let whole_level = framing::whole_level(world, rect)
        .filter(|_| world.runtime().level().view == View::Platformer);
    let transform =
        whole_level.unwrap_or_else(|| framing::action(world, None, None, 0.0, rect, None));
    let scene = ArenaScene {
        painter,
        transform,
        colors,
        world,
        interpolation: 0.0,
        hidden: &BTreeSet::new(),
        labels: Labels::default(),
    };

    level::draw(&scene, None);
    for view in world.bodies().filter(|view| view.is_alive) {
        let points = trails
            .get(&view.body.id)
            .into_iter()
            .flatten()
            .map(|point| transform.to_screen(*point));
        painter.line(
            points.collect(),
            (1.5, colors.adapt(theme::body_color(view)).gamma_multiply(0.45)),
        );
    }
    paint_bodies(&scene, None, &Sprites::default());
}

/// Paints the bodies, with what they warn of, strike and fire.
fn paint_bodies(scene: &ArenaScene, selected: Option<BodyId>, sprites: &Sprites) {
    telegraphs::draw_on_ground(scene);
    bodies::draw(scene, selected, sprites);
    if scene.shows(Overlay::Attacks) {
        attacks::draw(scene);
    }
    effects::draw(scene);
}

fn paint_labels(ui: &Ui, canvas: &Response, scene: ArenaScene) {
    let mut describer = Describer::new(ui, canvas);
    for (rect, text) in scene.labels.paint(scene.painter, scene.colors.background) {
        describer.describe(rect, || format!("In the arena: {text}"));
    }
}

/// Returns the living body whose edge is nearest to the pointer, if it is near enough.
fn pick_body<'a>(scene: &ArenaScene<'a>, pointer: Pos2) -> Option<BodyView<'a>> {
    let distance = |view: BodyView| {
        scene.center_of(view).distance(pointer) - view.radius() * scene.transform.zoom
    };
    let living = scene.world.bodies().filter(|view| view.is_alive);
    living
        .min_by(|a, b| distance(*a).total_cmp(&distance(*b)))
        .filter(|nearest| distance(*nearest) < PICK_DISTANCE)
}
