//! Finds the names that can be typed at a place in a script, for completion and for help.

use std::ops::Range;

use lurcher::{
    Vocabulary,
    introspect::{ApiSymbol, Schema, SymbolScope, api_symbols},
};

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Returns the bytes of the word that the byte `at` is in, or at the end of.
pub(super) fn word_at(text: &str, at: usize) -> Range<usize> {
    let start = text[..at].trim_end_matches(is_word_char).len();
    let end = text.len() - text[at..].trim_start_matches(is_word_char).len();
    start..end
}

/// Returns every name that can follow the text `before`. `schema` is the script's own.
pub(super) fn candidates(
    before: &str,
    schema: Option<&Schema>,
    vocabulary: &Vocabulary,
) -> Vec<ApiSymbol> {
    let line = before.rsplit('\n').next().unwrap_or_default();

    // Just inside a quote, the code before the quote says what the string names.
    if let Some(code) = line.strip_suffix(['"', '\'']).map(str::trim_end) {
        return if code.ends_with("return") || code.ends_with("start =") {
            states(schema)
        } else if code.ends_with(":act(") {
            actions(vocabulary)
        } else if code.ends_with(":wait_for(") {
            events(vocabulary)
        } else {
            Vec::new()
        };
    }

    let is_in_comment_or_string = line.contains("--") || line.matches('"').count() % 2 == 1;
    if is_in_comment_or_string || line.ends_with("..") {
        return Vec::new();
    }
    let Some(code) = line.strip_suffix(['.', ':']) else {
        return api_symbols(SymbolScope::Global, vocabulary);
    };

    // After a dot come fields, and after a colon come methods.
    let members = |mut symbols: Vec<ApiSymbol>| {
        symbols.retain(|symbol| symbol.is_field == line.ends_with('.'));
        symbols
    };
    let receiver = &code[code.trim_end_matches(is_word_char).len()..];
    match receiver {
        "p" => params(schema),
        "mem" => memory_slots(schema),
        "states" | "enter" | "exit" => states(schema),
        "on" => events(vocabulary),
        "math" | "string" | "table" | "bit32" | "utf8" | "vector" => Vec::new(),
        number if number.starts_with(|c: char| c.is_ascii_digit()) => Vec::new(),
        "me" => members(api_symbols(SymbolScope::Me, vocabulary)),
        _ => members(
            [
                api_symbols(SymbolScope::Body, vocabulary),
                api_symbols(SymbolScope::Other, vocabulary),
            ]
            .concat(),
        ),
    }
}

/// Describes a name that the script or the game declares, as the API describes its own.
fn symbol(name: &str, signature: String, doc: &str) -> ApiSymbol {
    ApiSymbol {
        name: name.to_owned(),
        is_field: true,
        signature,
        doc: doc.to_owned(),
        ..ApiSymbol::default()
    }
}

fn states(schema: Option<&Schema>) -> Vec<ApiSymbol> {
    let Some(schema) = schema else { return Vec::new() };
    let states = schema.layout.states.iter();
    states.map(|state| symbol(state, format!("the state {state}"), "")).collect()
}

fn params(schema: Option<&Schema>) -> Vec<ApiSymbol> {
    let Some(schema) = schema else { return Vec::new() };
    let mut symbols = Vec::new();
    for param in &schema.params {
        let signature = format!("p.{} = {}", param.name, param.default);
        symbols.push(symbol(&param.name, signature, &param.help));
    }
    symbols
}

fn memory_slots(schema: Option<&Schema>) -> Vec<ApiSymbol> {
    let Some(schema) = schema else { return Vec::new() };
    let mut symbols = Vec::new();
    for (name, default) in &schema.layout.slots {
        symbols.push(symbol(name, format!("mem.{name}, which starts as {default}"), ""));
    }
    symbols
}

fn events(vocabulary: &Vocabulary) -> Vec<ApiSymbol> {
    let events = vocabulary.all_events();
    events
        .map(|event| symbol(&event.name, format!("the event {}", event.name), &event.about))
        .collect()
}

fn actions(vocabulary: &Vocabulary) -> Vec<ApiSymbol> {
    let mut symbols = Vec::new();
    for action in vocabulary.actions() {
        let signature = format!("the action {}, which takes {:?}", action.name, action.takes);
        symbols.push(symbol(&action.name, signature, &action.about));
    }
    symbols
}
