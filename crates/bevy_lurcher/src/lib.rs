#![doc = include_str!("../README.md")]

mod components;
mod systems;

use bevy_app::{App, FixedUpdate, Plugin};
use bevy_ecs::prelude::*;
pub use components::{Behavior, Body, Intent, Mover};
pub use lurcher;
use lurcher::{BodyId, Config, Diagnostic, Frame, Game, Runtime, Scripts};

/// The id of an entity whose [`Body`] has none of its own.
pub fn id(entity: Entity) -> BodyId {
    BodyId(entity.to_bits())
}

/// The two halves of a fixed step, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LurcherSystems {
    /// Runs the scripts, and writes each [`Intent`].
    Think,
    /// Moves each [`Mover`].
    Move,
}

/// A fault, a note or a printed line.
#[derive(Message, Clone, Debug)]
pub struct Said(pub Diagnostic);

/// The runtime, and what goes into its next tick.
#[derive(Resource)]
pub struct Lurcher {
    /// For levels, snapshots, recordings and the rest. A mind that no [`Behavior`] claims is dropped.
    pub runtime: Runtime,
    /// Takes events, noises and reports of actions. Its bodies are those of the last step.
    pub news: Frame,
    game: Box<dyn Game + Send + Sync>,
}

impl Lurcher {
    /// Sets what answers the vocabulary's functions, and rays.
    pub fn set_game(&mut self, game: impl Game + Send + Sync + 'static) {
        self.game = Box::new(game);
    }
}

/// Adds [`Lurcher`] and its systems.
pub struct LurcherPlugin {
    config: Config,
    scripts: Scripts,
    #[cfg(feature = "watch")]
    watcher: std::sync::Mutex<Option<lurcher::ScriptWatcher>>,
}

impl LurcherPlugin {
    /// With these scripts.
    pub fn new(scripts: Scripts) -> Self {
        Self {
            config: Config::default(),
            scripts,
            #[cfg(feature = "watch")]
            watcher: Default::default(),
        }
    }

    /// With the scripts that `watcher` gives, each of which is reloaded when it is saved.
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
            Runtime::new(self.config.clone()).unwrap_or_else(|refusal| panic!("{refusal}"));
        app.add_message::<Said>();
        let failures = runtime.reload(&self.scripts).failures;
        app.world_mut().write_message_batch(failures.into_iter().map(systems::said));
        app.insert_resource(Lurcher { runtime, news: Frame::default(), game: Box::new(()) })
            .configure_sets(FixedUpdate, (LurcherSystems::Think, LurcherSystems::Move).chain())
            .add_systems(
                FixedUpdate,
                (systems::attach, systems::think).chain().in_set(LurcherSystems::Think),
            )
            .add_systems(FixedUpdate, systems::apply.in_set(LurcherSystems::Move));
        #[cfg(feature = "watch")]
        if let Some(mut watcher) = self.watcher.lock().ok().and_then(|mut watcher| watcher.take()) {
            app.add_systems(
                bevy_app::First,
                move |mut ai: ResMut<Lurcher>, mut out: MessageWriter<Said>| {
                    if let Some(scripts) = watcher.changed() {
                        out.write_batch(
                            ai.runtime.reload(&scripts).failures.into_iter().map(systems::said),
                        );
                    }
                },
            );
        }
    }
}
