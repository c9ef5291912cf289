//! Making and destroying a runtime, and letting the workbench attach to it.

use std::{ffi::CStr, mem::MaybeUninit};

use lurcher::{Config, Limits, Runtime};

use crate::{
    instance::{self, LurcherRuntime, with_instance, with_runtime},
    pointers::{LurcherBool, Text, check_size, required},
    status::{Failure, LurcherStatus, Result, status_of},
};

/// The version of this header's structs and functions. A library refuses a config with a version that it cannot serve.
pub const LURCHER_ABI_VERSION: u32 = 1;

/// The limits that docs/limits.md describes. A limit that is 0 has its default.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherLimits {
    script_bytes: usize,
    file_bytes: usize,
    bodies: usize,
    spawn_population: usize,
    memory_values: usize,
    memory_depth: usize,
    call_bytes: usize,
    heap_bytes: usize,
    call_steps: u32,
    call_millis: u32,
}

/// The settings of a runtime. Start it with `LURCHER_CONFIG_INIT`.
#[repr(C)]
pub struct LurcherConfig {
    /// `sizeof(LurcherConfig)`.
    struct_size: u32,
    /// `LURCHER_ABI_VERSION`.
    abi_version: u32,
    /// Each enemy's random numbers depend only on this and on its id.
    seed: u64,
    /// How many of the game's units, such as pixels, make a meter. Scripts always see meters.
    units_per_meter: f32,
    /// Whether the game's y grows downward. Scripts always see y up.
    y_down: LurcherBool,
    /// How many threads enemies think on, or 0 for one on each core. The result is the same for any count.
    threads: u32,
    limits: LurcherLimits,
}

impl LurcherLimits {
    fn read(&self) -> Limits {
        fn set<T: Copy + Default + PartialEq>(limit: &mut T, given: T) {
            if given != T::default() {
                *limit = given;
            }
        }

        let mut limits = Limits::default();
        set(&mut limits.script_bytes, self.script_bytes);
        set(&mut limits.file_bytes, self.file_bytes);
        set(&mut limits.bodies, self.bodies);
        set(&mut limits.spawn_population, self.spawn_population);
        set(&mut limits.memory_values, self.memory_values);
        set(&mut limits.memory_depth, self.memory_depth);
        set(&mut limits.call_bytes, self.call_bytes);
        set(&mut limits.heap_bytes, self.heap_bytes);
        set(&mut limits.call_steps, self.call_steps);
        set(&mut limits.call_millis, self.call_millis);
        limits
    }
}

impl LurcherConfig {
    fn read(&self) -> Result<Config> {
        check_size::<Self>(self.struct_size, "LurcherConfig")?;
        if self.abi_version != LURCHER_ABI_VERSION {
            return Err(Failure::bad_argument(format_args!(
                "`abi_version` is {}, and this library has version {LURCHER_ABI_VERSION}: take the library and its \
                 bindings from one archive",
                self.abi_version
            )));
        }
        Ok(Config::default()
            .seed(self.seed)
            .units_per_meter(self.units_per_meter)
            .y_down(self.y_down != 0)
            .threads(self.threads as usize)
            .limits(self.limits.read()))
    }
}

/// Returns Lurcher's version, such as "0.1.0". The text is always valid.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_version() -> Text {
    let version = concat!(env!("CARGO_PKG_VERSION"), "\0");
    CStr::from_bytes_with_nul(version.as_bytes()).unwrap_or_default().into()
}

/// Makes a runtime with no scripts, whose level is an endless plain. It is yours until `lurcher_destroy`.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_create(
    config: Option<&LurcherConfig>,
    runtime: Option<&mut MaybeUninit<LurcherRuntime>>,
) -> LurcherStatus {
    status_of(|| {
        let config = required(config, "config")?.read()?;
        let output = required(runtime, "runtime")?;
        #[cfg(windows)]
        keep_library_loaded();
        output.write(instance::add(Runtime::new(config)?));
        Ok(())
    })
}

/// A runtime's threads end a little after it does, so their code must stay when a host frees the library. `build.rs` does
/// the same for other systems.
#[cfg(windows)]
fn keep_library_loaded() {
    use std::ffi::c_void;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const c_void, module: *mut *mut c_void) -> i32;
    }
    const PIN_BY_ADDRESS: u32 = 0x1 | 0x4;

    let mut module = std::ptr::null_mut();
    // SAFETY: the address is within this library.
    unsafe {
        GetModuleHandleExW(PIN_BY_ADDRESS, keep_library_loaded as *const c_void, &raw mut module)
    };
}

/// Ends the runtime's recording, stops its listening and watching, and frees it with all that it has passed out.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_destroy(runtime: LurcherRuntime) -> LurcherStatus {
    status_of(|| instance::remove(runtime).map(drop))
}

/// Sets the seed for the minds that are attached or restarted from now on.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_set_seed(runtime: LurcherRuntime, seed: u64) -> LurcherStatus {
    with_runtime(runtime, |runtime| {
        runtime.set_seed(seed);
        Ok(())
    })
}

/// Lets the workbench attach under `name`, on the loopback address. Whoever attaches can replace your scripts, so do not
/// call this in the build that you ship.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_listen(runtime: LurcherRuntime, name: Text) -> LurcherStatus {
    with_runtime(runtime, |runtime| Ok(runtime.listen(name.read("name")?)?))
}

/// Closes the workbench's port and its connections.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_stop_listening(runtime: LurcherRuntime) -> LurcherStatus {
    with_runtime(runtime, |runtime| {
        runtime.stop_listening();
        Ok(())
    })
}

/// Says whether the workbench asks the game to stand still. To honor that, call this once in each frame, and skip the
/// frame's update if it says so.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_should_pause(
    runtime: LurcherRuntime,
    should_pause: Option<&mut MaybeUninit<LurcherBool>>,
) -> LurcherStatus {
    with_instance(runtime, |instance| {
        let output = required(should_pause, "should_pause")?;
        instance.reload_saved_scripts();
        output.write(instance.runtime.should_pause().into());
        Ok(())
    })
}
