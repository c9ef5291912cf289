//! A safe layer over Luau's C API. Nothing here knows
//! about enemies: the program that embeds a VM describes itself through [`Embedder`].
//!
//! Every safe function is sound for any argument. Reading a stack position that holds no value gives
//! nil. An operation that Luau would answer with undefined behavior or with an error, such as a
//! write to a frozen table or a push on a full stack, panics before it reaches Luau.
//!
//! Two rules make that possible:
//!
//! - A Luau error is a C++ exception, which must not unwind through Rust code that owns anything. So
//!   a native function returns its error, and the error is raised once the native has returned. The
//!   allocator refuses memory only while Lua code runs.
//! - The collector runs only inside functions that take `&mut self`. So a string that is borrowed
//!   from a `&Stack` stays valid, even after it is popped.
//!
//! From the bottom up:
//!
//! - `layout` mirrors Luau's private structs, and `source_line` reads its call stack.
//! - `budget` and `heap` count steps and memory, and `vm_state` holds them for Luau's callbacks.
//! - `stack` defines [`Stack`]. `values`, `tables`, `debug`, `gc` and `loops` add its operations.
//! - `bytecode` reads compiled functions, `operations` decodes their instructions, and `compile` makes and loads them.
//! - `call` crosses between Rust and Lua, and `vm` makes and closes a VM.
//! - `stepping` shows each instruction to an observer before it runs.
//! - `math` has the functions that Luau calls in place of the C library's.
#![allow(unsafe_code)]

mod budget;
mod bytecode;
mod call;
mod compile;
mod debug;
mod gc;
mod heap;
mod layout;
mod loops;
mod math;
mod operations;
mod source_line;
mod stack;
mod stepping;
mod tables;
#[cfg(test)]
mod tests;
mod values;
mod vm;
mod vm_state;

pub(crate) use budget::{Budget, BudgetLimit};
pub(crate) use bytecode::{FunctionSummary, string_hash};
pub(crate) use call::{Embedder, LuaThread, NativeReturn};
pub(crate) use compile::{CompileError, CompileOptions, compile, is_valid_source};
pub(crate) use debug::FunctionOrigin;
pub(crate) use loops::TABLE_SLOTS_PER_STEP;
pub(crate) use operations::{
    DecodedInstruction, FunctionCode, Input, Literal, Operation, Operator,
};
pub(crate) use source_line::SourceLine;
pub(crate) use stack::Stack;
pub(crate) use stepping::{Instruction, TestKind};
pub(crate) use tables::RegistrySlot;
pub(crate) use values::{LuaType, UserdataTag};
pub(crate) use vm::{UnknownLuau, Vm};

#[cfg(panic = "abort")]
compile_error!(
    "Lurcher needs `panic = \"unwind\"`: Luau's errors are C++ exceptions, so with \"abort\" the first \
     error in a script would end the game. Remove `panic = \"abort\"` from the profile in Cargo.toml."
);
