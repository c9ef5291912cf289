#![doc = include_str!("../README.md")]

mod components;
mod systems;

use bevy_app::{App, FixedUpdate, Plugin};
use bevy_ecs::prelude::*;
pub use components::{Behavior, Body, Intent, Mover, Projectile};
pub use lurcher;
use lurcher::{BodyId, Config, Diagnostic, Frame, Game, Runtime, Scripts};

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
    game: Box<dyn Game + Send + Sync>,
}

impl Lurcher {
    /// Sets the [`Game`] that answers the vocabulary's functions and casts rays.
    pub fn set_game(&mut self, game: impl Game + Send + Sync + 'static) {
        self.game = Box::new(game);
    }
}

/// Adds the [`Lurcher`] resource and its systems to an app.
pub struct LurcherPlugin {
    config: Config,
    scripts: Scripts,
    #[cfg(feature = "watch")]
    watcher: std::sync::Mutex<Option<lurcher::ScriptWatcher>>,
}

impl LurcherPlugin {
    /// Makes a plugin that runs these scripts.
    pub fn new(scripts: Scripts) -> Self {
        Self {
            config: Config::default(),
            scripts,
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
        app.insert_resource(Lurcher { runtime, news: Frame::default(), game: Box::new(()) })
            .configure_sets(FixedUpdate, (LurcherSystems::Think, LurcherSystems::Move).chain())
            .add_systems(
                FixedUpdate,
                (systems::attach, systems::think).chain().in_set(LurcherSystems::Think),
            )
            .add_systems(
                FixedUpdate,
                (systems::apply, systems::despawn).in_set(LurcherSystems::Move),
            );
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
