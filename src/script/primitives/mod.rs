//! The functions and fields that scripts use, each as one typed Rust function.
//!
//! A primitive takes a context, whose type sets its effect class, and then typed arguments. It knows
//! nothing of the VM. Its binding, its entry in `docs/lua.md` and its type definition are all derived
//! from its declaration, and a test runs its example. The code that runs a script and calls its
//! primitives is called the *executor*, and is in `bind` and `exec`.
//!
//! - `declare` has the `primitives!` macro, and says how to declare a primitive.
//! - `arguments` and `results` have the types that primitives take and return.
//! - `grid_routes` and `route_search` do work for `routes`, and `obstacles` for `steering`.
//! - Every other file declares the primitives of one subject.

pub(super) mod actions;
pub(super) mod arguments;
pub(super) mod body;
pub(super) mod choose;
pub(super) mod debug;
pub(super) mod declare;
pub(super) mod fighting;
pub(super) mod forces;
mod grid_routes;
pub(super) mod group;
pub(super) mod math;
pub(super) mod node;
mod obstacles;
pub(super) mod params;
pub(super) mod places;
pub(super) mod platformer;
pub(super) mod results;
mod route_search;
pub(super) mod routes;
pub(super) mod scoring;
pub(super) mod senses;
pub(super) mod steering;
pub(super) mod telegraphs;
pub(super) mod timers;
mod walker_routes;

/// Expands to an array with `$adapter! { file: signatures }` for each file of primitives. An executor
/// derives its code for every primitive from this.
///
/// The files are in the order of the reference page. A new file must be added here.
macro_rules! map_primitive_files {
    ($adapter:ident) => {
        map_primitive_files!(
            $adapter: params, math, body, forces, timers, actions, fighting, telegraphs, choose,
            steering, senses, group, platformer, routes, scoring, places, debug, node
        )
    };
    ($adapter:ident: $($file:ident),*) => {
        [$($crate::script::primitives::$file::signatures!($adapter, $file)),*]
    };
}
pub(super) use map_primitive_files;
