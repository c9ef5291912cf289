//! The view of the game in the middle of the window.
//!
//! [`Viewport`] moves the camera (`camera.rs`), and then paints from back to front: the level
//! (`level.rs`, with the tile art of `art/`), the navigation overlay (`overlay.rs`), the run that
//! an edit replaced (`ghosts.rs`), what enemies warn of (`telegraphs.rs`), the bodies
//! (`bodies.rs`), their attacks (`attacks.rs`), projectiles and flashes (`effects.rs`), and the text
//! in the corners (`captions.rs`). Several of those fill shapes with `zones.rs`.

pub(super) mod art;
mod attacks;
mod bodies;
mod camera;
mod captions;
mod effects;
mod ghosts;
mod level;
mod overlay;
mod telegraphs;
mod zones;

use egui::{Painter, Pos2, Response, Role, Sense, Ui, WidgetInfo};
use glam::Vec2;

use super::{
    commands::AppCommand,
    input::{self, MouseControls},
    state::AppState,
};
use crate::tools::{sandbox::Entity, scenario::Side, world::BodyView};
use art::LevelArt;
pub(super) use bodies::body_color;
pub(super) use camera::{Camera, ViewTransform};
pub(super) use level::{BACKGROUND, fill_colliders};
use lurcher::{Mark, inspector};

/// A click within so many pixels of a body selects it, since bodies are small and fast.
const PICK_DISTANCE: f32 = 30.0;

/// What the viewport keeps between frames.
#[derive(Default)]
pub(crate) struct Viewport {
    pub camera: Camera,
    pub mouse: MouseControls,
    pub art: LevelArt,
}

/// The viewport's area in one frame, for drawing on it and for reading the pointer over it.
pub(crate) struct Canvas {
    pub response: Response,
    pub painter: Painter,
    pub transform: ViewTransform,
}

impl Viewport {
    /// Has the camera frame the level again, and lets go of the mouse's controls.
    pub fn reset(&mut self) {
        self.camera = Camera::default();
        self.mouse = MouseControls::default();
    }

    /// Shows the game in play. The mouse steers, aims and selects.
    pub fn show(&mut self, ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
        // A drag with the left button steers if there is a player to steer, and pans otherwise.
        let is_steering = !state.playback.clock.is_paused
            && state
                .physics()
                .is_some_and(|sandbox| sandbox.entities().iter().any(Entity::follows_keyboard));
        let Canvas { response, painter, transform } = self.draw_world(ui, state, !is_steering);

        if let (Some(view), Some(mind)) = (state.selected_body(), state.selected_mind())
            && view.is_alive
        {
            let center = drawn_position(state, view) + view.body.center_offset;
            // Its cone is already drawn, and cut by the walls.
            let is_drawn = |mark: &Mark| !matches!(mark, Mark::Cone { .. });
            inspector::diagram_with(
                &painter,
                &|point| transform.to_screen(point),
                center,
                mind,
                &is_drawn,
            );
        }
        captions::draw(
            &painter,
            state,
            response.rect,
            response.hover_pos().map(|pointer| transform.to_world(pointer)),
        );

        self.mouse = MouseControls::default();
        if is_steering {
            self.mouse.stick = input::show_mouse_stick(&response, &painter);
        }
        if ui.input(|input| input.pointer.secondary_down()) {
            let pointer = response.hover_pos().or(response.interact_pointer_pos());
            self.mouse.aim = pointer.map(|pointer| transform.to_world(pointer));
        }

        // A body is selected on the press, since it has moved on by the release.
        if ui.input(|input| input.pointer.primary_pressed())
            && let Some(pointer) = response.interact_pointer_pos()
        {
            if let Some(view) = pick_body(state, transform, pointer) {
                commands.push(AppCommand::Select(view.body.id));
            }
            ui.memory_mut(|memory| memory.stop_text_input());
        }
    }

    /// Shows the level and its bodies alone, and leaves the left button to the level editor.
    pub fn show_for_editing(&mut self, ui: &mut Ui, state: &AppState) -> Canvas {
        let canvas = self.draw_world(ui, state, false);
        if canvas.response.is_pointer_button_down_on() {
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        canvas
    }

    /// Takes all of `ui`, moves the camera, and paints the level and all that is in it.
    fn draw_world(&mut self, ui: &mut Ui, state: &AppState, left_button_pans: bool) -> Canvas {
        let world = state.world();
        let terrain = world.runtime().terrain();
        let (response, painter) =
            ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Arena"));

        let followed = if self.camera.follows_selection { state.selected_body() } else { None };
        let followed = followed.or(world.bodies().next());
        let focus = followed.map_or(Vec2::ZERO, |view| drawn_position(state, view));
        let bounds = camera::level_bounds(terrain, focus);
        let transform = self.camera.update(&response, bounds, focus, left_button_pans);

        let shows_art = state.view.layers.art && self.art.backdrop.has_picture();
        level::draw(&painter, transform, terrain, shows_art.then_some(&self.art));
        level::draw_moving_platforms(&painter, transform, terrain.level(), &world.platforms());
        overlay::draw(&painter, transform, state);
        ghosts::draw(&painter, transform, state);

        let center_of = |view: BodyView| screen_center(state, transform, view);
        let visible_area = response.rect.expand(PICK_DISTANCE);
        let visible: Vec<_> = living_bodies(state)
            .filter(|view| view.side != Side::Projectile)
            .map(|view| (view, center_of(view)))
            .filter(|(view, center)| {
                let size = view.body.size.max_element() * transform.zoom;
                visible_area.expand(size).contains(*center)
            })
            .collect();
        telegraphs::draw_on_ground(&painter, transform, world, center_of);
        bodies::draw(&painter, state, &visible, transform.zoom);
        attacks::draw(&painter, transform, world, center_of);
        // Without physics the projectiles are those of the frame, which has not moved on.
        let interpolation =
            if world.physics().is_some() { state.playback.clock.interpolation() } else { 1.0 };
        effects::draw(&painter, transform, world, interpolation);

        Canvas { response, painter, transform }
    }
}

fn living_bodies(state: &AppState) -> impl Iterator<Item = BodyView<'_>> {
    state.world().bodies().filter(|view| view.is_alive)
}

/// Returns where a body is drawn in this frame, in meters: part of the way along its last step.
fn drawn_position(state: &AppState, view: BodyView) -> Vec2 {
    view.previous_position().lerp(view.body.position, state.playback.clock.interpolation())
}

/// Returns the pixel at which the middle of a body is drawn.
fn screen_center(state: &AppState, transform: ViewTransform, view: BodyView) -> Pos2 {
    transform.to_screen(drawn_position(state, view) + view.body.center_offset)
}

/// Returns the living body whose edge is nearest to the pointer, if it is near enough.
fn pick_body(state: &AppState, transform: ViewTransform, pointer: Pos2) -> Option<BodyView<'_>> {
    let distance = |view: BodyView| {
        screen_center(state, transform, view).distance(pointer) - view.radius() * transform.zoom
    };
    living_bodies(state)
        .min_by(|a, b| distance(*a).total_cmp(&distance(*b)))
        .filter(|nearest| distance(*nearest) < PICK_DISTANCE)
}
