//! Reads the frozen values of a loaded VM as symbols, and turns symbols into operands.

use std::{collections::BTreeMap, sync::Arc};

use rustc_hash::FxHashMap;

use super::symbol::{HeapObject, KnownValue, Symbol};
use crate::{
    luau::{FunctionCode, FunctionSummary, Literal, LuaType, Stack},
    mind::Schema,
    script::{
        batched::{
            adapters::{LaneAdapter, all_adapters},
            columns::Operand,
            math::{MATH_FUNCTIONS, MathFunction},
            pool::{MAX_TEXT_BYTES, Pool, TableCopy},
            value::LaneValue,
        },
        primitives::declare::{Owner, PrimitiveDef},
    },
};

/// The most entries that are copied from all of a behavior's tables.
const MAX_COPIED_ENTRIES: usize = 20_000;
/// The most entries of one table that are not items of a list. A lookup goes through them one by one.
const MAX_SEARCHED_ENTRIES: usize = 64;
/// How deeply tables within tables are copied, and how many `__index` tables are followed.
const MAX_TABLE_DEPTH: usize = 8;

/// A function that is not written in Lua, and that the batch executor has too.
#[derive(Clone, Copy)]
pub(super) enum NativeFunction {
    Ipairs,
    Math(&'static str, MathFunction),
    Primitive(&'static PrimitiveDef, LaneAdapter),
}

pub(super) struct HeapReader<'a> {
    pub lua: &'a Stack,
    pub schema: &'a Schema,
    functions: &'a BTreeMap<String, Vec<FunctionSummary>>,
    pub globals: HeapObject,
    /// By identity, so that a function is found under whatever name a script has given it.
    natives: FxHashMap<usize, NativeFunction>,
    /// What scripts have called each of the other globals, by identity.
    pub global_names: FxHashMap<usize, Arc<str>>,
    /// The copy of each table that has been asked for, by the table's identity. It is `None` if there can be none.
    copies: FxHashMap<usize, Option<LaneValue>>,
    copied_entries: usize,
    pub pool: Pool,
    pub constants: Vec<LaneValue>,
    /// For each param that a routine reads, its index in the schema.
    pub used_params: Vec<usize>,
}

impl<'a> HeapReader<'a> {
    /// Leaves values on the stack, which must stay there while the reader is in use.
    pub fn new(
        lua: &'a Stack,
        schema: &'a Schema,
        functions: &'a BTreeMap<String, Vec<FunctionSummary>>,
    ) -> Self {
        let globals = lua.push_globals();
        lua.push_field(globals, "math");
        let math = lua.top();

        let mut natives = FxHashMap::default();
        let mut add_native = |library: i32, name: &str, native| {
            if lua.push_field(library, name) == LuaType::Function {
                natives.insert(lua.identity(-1), native);
            }
            lua.pop();
        };
        add_native(globals, "ipairs", NativeFunction::Ipairs);
        for (name, function) in MATH_FUNCTIONS {
            add_native(math, name, NativeFunction::Math(name, function));
        }
        for (def, adapter) in all_adapters() {
            match def.owner {
                Owner::Global => {
                    add_native(globals, def.name, NativeFunction::Primitive(def, adapter))
                }
                Owner::Math => add_native(math, def.name, NativeFunction::Primitive(def, adapter)),
                _ => {}
            }
        }

        // The index of a state's name is then the index of the state.
        let mut pool = Pool::default();
        for state in &schema.layout.states {
            pool.intern(state);
        }

        Self {
            lua,
            schema,
            functions,
            globals: HeapObject { position: globals, identity: lua.identity(globals) },
            natives,
            global_names: FxHashMap::default(),
            copies: FxHashMap::default(),
            copied_entries: 0,
            pool,
            constants: vec![LaneValue::Nil],
            used_params: Vec::new(),
        }
    }

    pub fn literal(&mut self, literal: &Literal) -> Symbol {
        let value = match literal {
            Literal::Nil => Some(LaneValue::Nil),
            Literal::Bool(flag) => Some(LaneValue::Bool(*flag)),
            Literal::Number(number) => Some(LaneValue::Number(*number)),
            Literal::Vector(components) => Some(LaneValue::Vector(*components)),
            Literal::Text(text) => self.pool.text_value(text),
        };
        value.map_or(Symbol::Opaque, Symbol::known)
    }

    /// Returns the symbol for the value at a position that counts from the bottom of the stack.
    pub fn symbol_at(&mut self, position: i32) -> Symbol {
        let lua = self.lua;
        let object = || Symbol::Object(HeapObject { position, identity: lua.identity(position) });
        let value = match lua.type_of(position) {
            LuaType::Function => return object(),
            LuaType::Table if lua.is_frozen(position) => return object(),
            LuaType::Nil => Some(LaneValue::Nil),
            LuaType::Bool => lua.boolean(position).map(LaneValue::Bool),
            LuaType::Number => lua.number(position).map(LaneValue::Number),
            LuaType::Vector => lua.vector_3d(position).map(LaneValue::Vector),
            LuaType::Text => {
                let short = lua.bytes(position).filter(|bytes| bytes.len() <= MAX_TEXT_BYTES);
                let text = short.and_then(|bytes| str::from_utf8(bytes).ok());
                text.and_then(|text| self.pool.text_value(text))
            }
            _ => None,
        };
        value.map_or(Symbol::Opaque, Symbol::known)
    }

    /// `index` counts from 0.
    pub fn upvalue(&mut self, function: HeapObject, index: usize) -> Symbol {
        match self.lua.push_upvalue(function.position, index as i32 + 1) {
            Some(_) => self.symbol_at(self.lua.top()),
            None => Symbol::Opaque,
        }
    }

    /// Returns `table[name]`, unless reading that would run a function or be a fault. It adds one value to the stack.
    pub fn field(&mut self, table: HeapObject, name: &str) -> Option<Symbol> {
        let lua = self.lua;
        lua.push_copy(table.position);
        let slot = lua.top();
        let is_found = self.replace_with_field(slot, name);
        lua.set_top(slot);
        is_found.then(|| self.symbol_at(slot))
    }

    /// Replaces the table at `slot` with its field, by way of any `__index` tables. Returns whether it could.
    fn replace_with_field(&self, slot: i32, name: &str) -> bool {
        let lua = self.lua;
        let is_frozen_table = |at| lua.type_of(at) == LuaType::Table && lua.is_frozen(at);
        for _ in 0..MAX_TABLE_DEPTH {
            if !is_frozen_table(slot) {
                return false;
            }
            let is_final = lua.push_field(slot, name) != LuaType::Nil || !lua.push_metatable(slot);
            if is_final {
                lua.replace(slot);
                return true;
            }
            if !is_frozen_table(-1) {
                return false;
            }
            let has_index = lua.push_field(-1, "__index") != LuaType::Nil;
            lua.replace(slot);
            if !has_index {
                return true;
            }
        }
        false
    }

    pub fn native(&self, function: HeapObject) -> Option<NativeFunction> {
        self.natives.get(&function.identity).copied()
    }

    /// Returns the code of a Lua function, and the path of its file.
    pub fn code(&self, function: HeapObject) -> Option<(&'a FunctionCode, &'a str)> {
        let origin = self.lua.function_origin(function.position)?;
        let (path, summaries) = self.functions.get_key_value(&origin.start.path)?;
        Some((&summaries.get(origin.index)?.code, path))
    }

    pub fn param(&mut self, name: &str) -> Option<Operand> {
        let param = self.schema.params.iter().position(|param| *param.name == *name)?;
        let column = self.used_params.iter().position(|used| *used == param).unwrap_or_else(|| {
            self.used_params.push(param);
            self.used_params.len() - 1
        });
        Some(Operand::Param(column as u32))
    }

    /// Returns the value of a symbol that is the same in every call, if a lane can hold it.
    pub fn value(&mut self, symbol: &Symbol) -> Option<LaneValue> {
        self.value_to_depth(symbol, MAX_TABLE_DEPTH)
    }

    /// Returns the operand for a symbol, if a lane can hold its value.
    pub fn operand(&mut self, symbol: &Symbol) -> Option<Operand> {
        if let Symbol::Operand(operand) = symbol {
            return Some(*operand);
        }
        let value = self.value(symbol)?;
        if value == LaneValue::Nil {
            return Some(Operand::NIL);
        }
        if KnownValue(value) != KnownValue(self.constants[self.constants.len() - 1]) {
            self.constants.push(value);
        }
        Some(Operand::Constant(self.constants.len() as u32 - 1))
    }

    fn value_to_depth(&mut self, symbol: &Symbol, depth: usize) -> Option<LaneValue> {
        let table = match symbol {
            Symbol::Known(known) => return Some(known.0),
            Symbol::Object(table) if depth > 0 => table,
            _ => return None,
        };
        if let Some(copy) = self.copies.get(&table.identity) {
            return *copy;
        }
        // A table that holds itself finds this entry.
        self.copies.insert(table.identity, None);
        let top = self.lua.top();
        let copy = self.copy_table(table.position, depth - 1);
        self.lua.set_top(top);

        self.pool.tables.push(copy?);
        let value = LaneValue::Table(self.pool.tables.len() as u32 - 1);
        self.copies.insert(table.identity, Some(value));
        Some(value)
    }

    fn copy_table(&mut self, table: i32, depth: usize) -> Option<TableCopy> {
        let lua = self.lua;
        if lua.type_of(table) != LuaType::Table || lua.push_metatable(table) {
            return None;
        }
        if self.copied_entries + lua.capacity(table) > MAX_COPIED_ENTRIES {
            return None;
        }
        self.copied_entries += lua.capacity(table);

        let mut copy = TableCopy {
            length: lua.length(table),
            capacity: lua.capacity(table),
            ..TableCopy::default()
        };
        let outcome = lua.try_for_each_entry(table, |key, value| {
            // A key that is a table or a function makes Luau's order of entries depend on addresses.
            let Symbol::Known(KnownValue(key)) = self.symbol_at(key) else { return Err(()) };
            let value = self.symbol_at(value);
            let value = self.value_to_depth(&value, depth);
            if key == LaneValue::Number(copy.items.len() as f64 + 1.0) {
                copy.items.push(value);
            } else {
                copy.entries.push((key, value));
            }
            Ok(())
        });
        (outcome.is_ok() && copy.entries.len() <= MAX_SEARCHED_ENTRIES).then_some(copy)
    }
}
