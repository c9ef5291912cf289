//! The compiler's errors, and the reader of bytecode.

use crate::luau::{
    CompileError, CompileOptions, FunctionSummary, bytecode::summarize, compile, is_valid_source,
    string_hash,
};

const SAMPLE: &str = "local count, fixed = 0, { x = 1.5, y = true }
local function outer()
    return function()
        count += fixed.x
    end
end
return {
    outer,
    'second',
}";

fn bytes(source: &str) -> Vec<u8> {
    compile(source, CompileOptions::default()).unwrap().as_bytes().to_vec()
}

fn summaries(source: &str) -> Vec<FunctionSummary> {
    summarize(&bytes(source)).unwrap()
}

#[test]
fn a_syntax_error_has_its_line() {
    let error = compile("\nlocal = 1", CompileOptions::default()).err().unwrap();
    assert!(matches!(&error, CompileError::Syntax(text) if text.contains("2: ")), "{error:?}");
    assert!(is_valid_source(SAMPLE) && !is_valid_source("local = 1"));
}

#[test]
fn an_assignment_to_an_upvalue_is_found_through_the_enclosing_function() {
    let lines = |summary: &FunctionSummary| -> Vec<u32> {
        summary.assignments.iter().map(|assignment| assignment.line).collect()
    };
    assert_eq!(summaries(SAMPLE).iter().map(lines).collect::<Vec<_>>(), [vec![4], vec![4], vec![]]);
}

#[test]
fn a_summary_has_the_strings_and_the_lines_of_list_items() {
    let file = summaries(SAMPLE).pop().unwrap();
    assert!(file.string_hashes.contains(&string_hash(b"second")));
    let list = file.lists.last().unwrap();
    assert_eq!((list.line, &list.item_lines[..]), (7, &[8, 9][..]));
}

#[test]
fn the_hash_of_code_ignores_comments_and_layout() {
    let hash = |source| summaries(source).pop().unwrap().code_hash;
    assert_eq!(hash("return tostring(1.5)"), hash("-- A comment.\nreturn   tostring( 1.5 )"));
    assert_ne!(hash("return tostring(1.5)"), hash("return tostring(2.5)"));
}

#[test]
fn truncated_bytecode_and_other_versions_are_refused() {
    let mut bytes = bytes(SAMPLE);
    // The last byte is the index of the main function, which the reader does not need.
    for length in 0..bytes.len() - 1 {
        assert!(summarize(&bytes[..length]).is_none(), "{length}");
    }
    bytes[0] += 1;
    assert!(summarize(&bytes).is_none());
}

#[test]
fn no_corrupted_byte_makes_the_reader_panic() {
    let bytes = bytes(SAMPLE);
    for position in 0..bytes.len() {
        for byte in [0, 1, 64, 127, 128, 255] {
            let mut corrupted = bytes.clone();
            corrupted[position] = byte;
            summarize(&corrupted);
        }
    }
}
