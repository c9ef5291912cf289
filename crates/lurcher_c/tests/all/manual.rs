//! Reads the code on the bindings' pages.

use std::fs;

use crate::toolchains::root;

/// Returns the code blocks that are in `language`, from the file `page` in `docs`.
pub fn code_blocks(page: &str, language: &str) -> Vec<String> {
    let text = fs::read_to_string(root().join("docs").join(page)).unwrap();
    let blocks = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    blocks.filter(|(tag, _)| *tag == language).map(|(_, code)| code.to_owned()).collect()
}
