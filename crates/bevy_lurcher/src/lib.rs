#![doc = include_str!("../README.md")]

mod answers;
mod components;
mod systems;

use answers::Answers;
pub use answers::{Question, Sightline};
use bevy_app::{App, FixedUpdate, Plugin};
use bevy_ecs::prelude::*;
pub use components::{Behavior, Body, Intent, Mover, Projectile};
pub use lurcher;
use lurcher::{BodyId, Config, Diagnostic, Frame, Game, Runtime, Scripts, Value, Vec2};

/// Returns the id by which Lurcher knows an entity whose [`Body`] has not been given one.
pub fn id(entity: Entity) -> BodyId {
    BodyId(entity.to_bits())
}

/// The two sets of systems that the plugin runs in each fixed step, in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LurcherSystems {
    /// Runs the scripts, and writes each [`Intent`].
    Think,
    /// Moves each [`Mover`], and despawns each entity whose script has asked for that.
    Move,
}

/// A message that carries one diagnostic: a fault, a note or a printed line.
#[derive(Message, Clone, Debug)]
pub struct Said(pub Diagnostic);

/// The resource that holds the runtime, and the input for its next tick.
#[derive(Resource)]
pub struct Lurcher {
    /// The runtime, for setting levels, taking snapshots, recording and so on. The plugin drops any
    /// mind that no [`Behavior`] component accounts for.
    pub runtime: Runtime,
    /// The frame for the next step. Add events, noises and reports of actions to it. Its bodies are
    /// those of the last step.
    pub news: Frame,
    answers: Answers,
}

impl Lurcher {
    /// Has a system answer the vocabulary's function `name`. The system may read anything in the world but this resource.
    /// An error that it returns becomes a fault on the script's line.
    pub fn set_function<Marker>(
        &mut self,
        name: &str,
        system: impl IntoSystem<In<Question>, Result<Value, String>, Marker, System: ReadOnlySystem>,
    ) {
        self.answers.set_function(name, Box::new(IntoSystem::into_system(system)));
    }

    /// Has a system say where the game's own obstacles first block a line of sight, if they do. The system may read
    /// anything in the world but this resource.
    pub fn set_ray<Marker>(
        &mut self,
        system: impl IntoSystem<In<Sightline>, Option<Vec2>, Marker, System: ReadOnlySystem>,
    ) {
        self.answers.set_ray(Box::new(IntoSystem::into_system(system)));
    }

    /// Sets the [`Game`] that answers whatever no system does.
    pub fn set_game(&mut self, game: impl Game + Send + Sync + 'static) {
        self.answers.game = Box::new(game);
    }
}

/// A system that pauses Bevy's virtual time while the workbench asks for a pause. Add it to `Last`. It leaves a pause of
/// the game's own alone.
#[cfg(feature = "live")]
pub fn honor_pause(
    mut ai: ResMut<Lurcher>,
    mut time: ResMut<bevy_time::Time<bevy_time::Virtual>>,
    mut has_paused: Local<bool>,
) {
    if ai.runtime.should_pause() {
        *has_paused |= !time.is_paused();
        time.pause();
    } else if std::mem::take(&mut *has_paused) {
        time.unpause();
    }
}

/// Adds the [`Lurcher`] resource and its systems to an app.
pub struct LurcherPlugin {
    config: Config,
    scripts: Scripts,
    /// The name to listen under, if any.
    #[cfg(feature = "live")]
    name: Option<String>,
    #[cfg(feature = "watch")]
    watcher: std::sync::Mutex<Option<lurcher::ScriptWatcher>>,
}

impl LurcherPlugin {
    /// Makes a plugin that runs these scripts.
    pub fn new(scripts: Scripts) -> Self {
        Self {
            config: Config::default(),
            scripts,
            #[cfg(feature = "live")]
            name: None,
            #[cfg(feature = "watch")]
            watcher: Default::default(),
        }
    }

    /// Makes a plugin that runs the scripts in the folder that `watcher` watches, and reloads each
    /// one when it is saved.
    #[cfg(feature = "watch")]
    pub fn watching(mut watcher: lurcher::ScriptWatcher) -> Self {
        let scripts = watcher.changed().unwrap_or_default();
        Self { watcher: Some(watcher).into(), ..Self::new(scripts) }
    }

    /// Lets the workbench attach to the game under this name, as [`Runtime::listen`] does. A failure to listen is
    /// [`Said`], and stops nothing.
    #[cfg(feature = "live")]
    #[must_use]
    pub fn listening(self, name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..self }
    }

    /// Sets the seed, the units, the threads and the limits.
    #[must_use]
    pub fn config(self, config: Config) -> Self {
        Self { config, ..self }
    }
}

impl Plugin for LurcherPlugin {
    /// # Panics
    /// If the config is out of range.
    fn build(&self, app: &mut App) {
        let mut runtime =
            Runtime::new(self.config.clone()).unwrap_or_else(|error| panic!("{error}"));
        app.add_message::<Said>();
        let failures = runtime.reload(&self.scripts).failures;
        app.world_mut().write_message_batch(failures.into_iter().map(systems::log_diagnostic));
        #[cfg(feature = "live")]
        if let Some(Err(error)) = self.name.as_ref().map(|name| runtime.listen(name)) {
            app.world_mut().write_message(systems::log_diagnostic(Diagnostic::error(
                "listen",
                error.to_string(),
            )));
        }
        app.insert_resource(Lurcher {
            runtime,
            news: Frame::default(),
            answers: Answers::default(),
        })
        .configure_sets(FixedUpdate, (LurcherSystems::Think, LurcherSystems::Move).chain())
        .add_systems(
            FixedUpdate,
            (systems::attach, systems::gather, systems::think.pipe(systems::deliver))
                .chain()
                .in_set(LurcherSystems::Think),
        )
        .add_systems(FixedUpdate, (systems::apply, systems::despawn).in_set(LurcherSystems::Move));
        #[cfg(feature = "watch")]
        if let Some(mut watcher) = self.watcher.lock().ok().and_then(|mut watcher| watcher.take()) {
            app.add_systems(
                bevy_app::First,
                move |mut ai: ResMut<Lurcher>, mut messages: MessageWriter<Said>| {
                    if let Some(scripts) = watcher.changed() {
                        for failure in ai.runtime.reload(&scripts).failures {
                            messages.write(systems::log_diagnostic(failure));
                        }
                    }
                },
            );
        }
    }
}
