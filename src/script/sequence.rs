//! Reads a `sequence`: checks its steps, and takes a signature of each, by which a reload knows it again.

use std::{collections::BTreeSet, convert::Infallible, sync::Arc};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{
    bytecode,
    declare::{Declaration, find_word, is_own_function, no_state},
    fault::{Fault, describe},
    freeze::Refusal,
    vm::{Kind, Lua, Place},
};
use crate::{
    api::Param,
    mind::{Layout, Schema, Sequence, StepSignature},
};

const MAX_STEPS: usize = 1000;
/// A signature takes in what a step reaches through so many tables and functions.
const REACH: usize = 6;
/// It has the words of the helpers that it calls through so many others.
const WORD_REACH: usize = 2;

impl Declaration<'_> {
    pub fn add_sequences(&self, lua: &mut Lua, schema: &mut Schema) -> Result<(), Refusal> {
        let (mut signer, mut steps) = (Signer::new(self, &schema.params), Vec::new());
        lua.field(self.table, "states");
        let states = lua.top();
        for name in &schema.layout.states {
            let is_sequence = lua.field(states, name) == Kind::Table;
            let sequence = is_sequence
                .then(|| self.sequence(lua, name, states + 1, &schema.layout))
                .transpose()?;
            steps.push(
                sequence
                    .map(|sequence| signer.signatures(lua, states + 1, sequence))
                    .unwrap_or_default(),
            );
            schema.sequences.push(sequence);
            schema.is_plain &= !is_sequence;
            lua.set_top(states);
        }
        Arc::make_mut(&mut schema.layout).steps = steps;
        Ok(())
    }

    /// The state `name`, which is the sequence at `at`.
    fn sequence(
        &self,
        lua: &mut Lua,
        name: &str,
        at: i32,
        layout: &Layout,
    ) -> Result<Sequence, Refusal> {
        let start = self.loader.sequences.get(&lua.identity(at)).cloned();
        let form =
            "a sequence is a list of functions, and may end with the name of the state to go to";
        let mut length = 0;
        lua.each_entry(at, |lua, key, _| {
            let Some(index) = lua.number(key).filter(|index| index.fract() == 0.0 && *index >= 1.0)
            else {
                let named = start.as_ref().zip(lua.text(key)).and_then(|(start, key)| {
                    find_word(self.loader.scripts.text(&start.path)?, start, &key)
                });
                let fault = Fault::new(format!(
                    "the sequence `{name}` has an entry named {}",
                    describe(lua, key)
                ));
                return Err((fault.help(form), named.or(start.clone())));
            };
            length = length.max(index as usize);
            Ok(())
        })?;
        let top = lua.top();
        let mut then = None;
        if length <= MAX_STEPS + 1 && lua.item(at, length) == Kind::Text {
            let state = lua.bytes(-1).and_then(|state| layout.state(state));
            let unknown = || (no_state(lua, layout), self.place_of_item(start.as_ref(), length));
            then = Some(state.ok_or_else(unknown)? as u32);
            length -= 1;
        }
        if !(1..=MAX_STEPS).contains(&length) {
            let fault =
                Fault::new(format!("the sequence `{name}` must be a list of 1 to 1,000 functions"));
            return Err((fault.help(form), start));
        }
        for step in 1..=length {
            lua.set_top(top);
            let what = match lua.item(at, step) {
                _ if is_own_function(lua, top + 1) => continue,
                Kind::Function => "a built-in function".to_owned(),
                _ => describe(lua, top + 1),
            };
            let fault = Fault::new(format!("step {step} of the sequence `{name}` is {what}"));
            return Err((fault.help(form), self.place_of_item(start.as_ref(), step)));
        }
        lua.set_top(top);
        Ok(Sequence { steps: length as u32, then })
    }

    /// Of the list that opens at `start`. For one that was built some other way, it is `start`.
    fn place_of_item(&self, start: Option<&Place>, index: usize) -> Option<Place> {
        let Place { path, line } = start?.clone();
        let mut lists =
            self.loader.functions.get(&path)?.iter().flat_map(|function| &function.lists);
        let own =
            lists.find(|list| list.line == line).and_then(|list| list.item_lines.get(index - 1));
        Some(Place { path, line: own.copied().unwrap_or(line) })
    }
}

/// Takes the signatures of one behavior's steps.
struct Signer<'a> {
    declaration: &'a Declaration<'a>,
    params: &'a [Param],
    /// The hash of each table and function, by its identity and the reach that was left.
    known: FxHashMap<(usize, usize), u64>,
}

impl<'a> Signer<'a> {
    fn new(declaration: &'a Declaration<'a>, params: &'a [Param]) -> Self {
        Self { declaration, params, known: FxHashMap::default() }
    }

    /// Of each step of the sequence at `at`.
    fn signatures(&mut self, lua: &mut Lua, at: i32, sequence: Sequence) -> Vec<StepSignature> {
        let sign = |step: u32| {
            lua.item(at, step as usize);
            let (function, mut words) = (lua.top(), BTreeSet::new());
            self.add_words(lua, function, WORD_REACH, &mut words);
            let used = self
                .params
                .iter()
                .filter(|param| words.contains(&bytecode::word(param.name.as_bytes())));
            let code = used.fold(self.hash(lua, function, REACH), |hash, param| {
                let values = param.presets.iter().map(|(_, value)| value).chain([&param.default]);
                values
                    .fold(hash, |hash, value| xxh3_64_with_seed(value.to_string().as_bytes(), hash))
            });
            lua.pop();
            StepSignature { code, words: words.into_iter().collect() }
        };
        (1..=sequence.steps).map(sign).collect()
    }

    fn summary(&self, lua: &Lua, function: i32) -> Option<&'a bytecode::Summary> {
        let (place, number) = lua.origin(function)?;
        self.declaration.loader.functions.get(&place.path)?.get(number)
    }

    /// Those of a function and its helpers, or a string that one of them has captured.
    fn add_words(&self, lua: &mut Lua, at: i32, reach: usize, words: &mut BTreeSet<u32>) {
        words.extend(lua.bytes(at).map(bytecode::word));
        let Some(summary) =
            (lua.kind(at) == Kind::Function).then(|| self.summary(lua, at)).flatten()
        else {
            return;
        };
        words.extend(&summary.words);
        let mut n = 1;
        while reach > 0 && lua.upvalue(at, n).is_some() {
            self.add_words(lua, lua.top(), reach - 1, words);
            lua.pop();
            n += 1;
        }
    }

    /// Of a value and all that it reaches.
    fn hash(&mut self, lua: &mut Lua, at: i32, reach: usize) -> u64 {
        let kind = lua.kind(at);
        if !matches!(kind, Kind::Table | Kind::Function) {
            return xxh3_64(describe(lua, at).as_bytes());
        }
        let key = (lua.identity(at), reach);
        if let Some(known) = self.known.get(&key).copied().or((reach == 0).then_some(0)) {
            return known;
        }
        let mut hash = 0_u64;
        if kind == Kind::Table {
            // A sum, since the entries come in no fixed order.
            let Ok(()) = lua.each_entry(at, |lua, key, value| {
                let (key, value) =
                    (self.hash(lua, key, reach - 1), self.hash(lua, value, reach - 1));
                hash = hash.wrapping_add(xxh3_64_with_seed(&value.to_le_bytes(), key));
                Ok::<_, Infallible>(())
            });
        } else if let Some(summary) = self.summary(lua, at) {
            hash = summary.code;
            let mut n = 1;
            while lua.upvalue(at, n).is_some() {
                hash = xxh3_64_with_seed(&self.hash(lua, lua.top(), reach - 1).to_le_bytes(), hash);
                lua.pop();
                n += 1;
            }
        }
        self.known.insert(key, hash);
        hash
    }
}
