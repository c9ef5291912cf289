//! Takes a signature of each step of a sequence. After a reload, a mind that is within a sequence
//! finds its step again by the signature, even if steps have been added or moved.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{
    api::Param,
    luau::{FunctionSummary, LuaType, Stack, string_hash},
    mind::StepSignature,
    script::{bind::describe, context::Loader},
};

/// A step's hash covers what the step reaches through this many tables and functions.
const HASH_DEPTH: usize = 6;
/// A step's strings include those of the helpers that it reaches through this many upvalues.
const STRING_DEPTH: usize = 2;

/// Takes the signatures of one behavior's steps.
pub(super) struct StepSigner<'a> {
    lua: &'a Stack,
    loader: &'a Loader,
    params: &'a [Param],
    /// The hash of each table and function, by its identity and the depth that was left.
    known_hashes: FxHashMap<(usize, usize), u64>,
}

impl<'a> StepSigner<'a> {
    pub fn new(lua: &'a Stack, loader: &'a Loader, params: &'a [Param]) -> Self {
        Self { lua, loader, params, known_hashes: FxHashMap::default() }
    }

    /// Returns the signature of each of the first `count` functions in the table at `list`.
    pub fn sign_steps(&mut self, list: i32, count: u32) -> Vec<StepSignature> {
        let mut signatures = Vec::new();
        for step in 1..=count {
            self.lua.push_item(list, step as usize);
            signatures.push(self.sign(self.lua.top()));
            self.lua.pop();
        }
        signatures
    }

    fn sign(&mut self, function: i32) -> StepSignature {
        let mut strings = BTreeSet::new();
        self.collect_strings(function, STRING_DEPTH, &mut strings);

        // A step that names a param changes when the param's default or presets do.
        let mut code = self.hash(function, HASH_DEPTH);
        for param in self.params {
            if strings.contains(&string_hash(param.name.as_bytes())) {
                for value in param.presets.iter().map(|(_, value)| value).chain([&param.default]) {
                    code = xxh3_64_with_seed(value.to_string().as_bytes(), code);
                }
            }
        }
        StepSignature { code_hash: code, name_hashes: strings.into_iter().collect(), name: None }
    }

    fn summary(&self, function: i32) -> Option<&'a FunctionSummary> {
        self.loader.function_summary(&self.lua.function_origin(function)?)
    }

    /// Adds the hash of the string at `at`, or those of the strings in the function at `at` and in its upvalues.
    fn collect_strings(&self, at: i32, depth: usize, strings: &mut BTreeSet<u32>) {
        let lua = self.lua;
        if let Some(text) = lua.bytes(at) {
            strings.insert(string_hash(text));
        }
        let Some(summary) = self.summary(at) else { return };
        strings.extend(&summary.string_hashes);

        let mut upvalue = 1;
        while depth > 0 && lua.push_upvalue(at, upvalue).is_some() {
            self.collect_strings(lua.top(), depth - 1, strings);
            lua.pop();
            upvalue += 1;
        }
    }

    /// Hashes the value at `at`, and all that it reaches within `depth`.
    fn hash(&mut self, at: i32, depth: usize) -> u64 {
        let lua_type = self.lua.type_of(at);
        if !matches!(lua_type, LuaType::Table | LuaType::Function) {
            return xxh3_64(describe(self.lua, at).as_bytes());
        }
        if depth == 0 {
            return 0;
        }

        let key = (self.lua.identity(at), depth);
        if let Some(hash) = self.known_hashes.get(&key) {
            return *hash;
        }
        let hash = if lua_type == LuaType::Table {
            self.hash_table(at, depth)
        } else {
            self.hash_function(at, depth)
        };
        self.known_hashes.insert(key, hash);
        hash
    }

    /// The entries come in no fixed order, so their hashes are summed.
    fn hash_table(&mut self, table: i32, depth: usize) -> u64 {
        let mut sum = 0_u64;
        self.lua.for_each_entry(table, |key, value| {
            let key_hash = self.hash(key, depth - 1);
            let value_hash = self.hash(value, depth - 1);
            sum = sum.wrapping_add(xxh3_64_with_seed(&value_hash.to_le_bytes(), key_hash));
        });
        sum
    }

    /// All natives hash to 0.
    fn hash_function(&mut self, function: i32, depth: usize) -> u64 {
        let Some(summary) = self.summary(function) else { return 0 };
        let mut hash = summary.code_hash;
        let mut upvalue = 1;
        while self.lua.push_upvalue(function, upvalue).is_some() {
            let upvalue_hash = self.hash(self.lua.top(), depth - 1);
            hash = xxh3_64_with_seed(&upvalue_hash.to_le_bytes(), hash);
            self.lua.pop();
            upvalue += 1;
        }
        hash
    }
}
