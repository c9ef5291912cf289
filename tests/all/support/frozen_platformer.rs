//! The level that the frozen snapshots were saved in.

use lurcher::Level;
use serde_json::json;

/// Returns a copy of `tests/frozen/content/levels/v1_platformer.ron` that needs no feature to read.
///
/// A test in `library/project` checks that the copy equals the file.
pub fn frozen_platformer() -> Level {
    let level = json!({
        "version": Level::VERSION,
        "view": "Platformer",
        "gravity": 30,
        "walls": [
            { "min": [-1, -1], "max": [41, 0] },
            { "min": [-1, 0], "max": [0, 19] },
            { "min": [40, 0], "max": [41, 19] },
            { "min": [0, 8], "max": [4, 9] },
            { "min": [13, 4], "max": [19, 5] },
            { "min": [29, 0], "max": [34, 2] },
            { "min": [28, 13], "max": [38, 14] },
        ],
        "slopes": [{ "from": [25, 0], "to": [29, 2] }],
        "platforms": [
            { "at": [8, 7.5], "width": 3 },
            { "at": [20, 2.5], "width": 3 },
            { "at": [22, 7.5], "width": 5 },
        ],
        "ladders": [{ "at": [4.5, 0], "height": 9 }],
        "hazards": [{ "min": [34, 0], "max": [36, 0.4] }],
        "portals": [{ "from": [1, 0], "to": [30, 14] }],
        "nodes": [
            { "name": "pad", "at": [9, 0], "left_speed": 4, "right_speed": 6, "jump": 5.8 },
            { "name": "ledge", "at": [16, 5] },
            { "name": "step", "at": [18.5, 5], "radius": 1, "right_speed": 7, "jump": 3 },
            { "name": "yard", "at": [20, 0] },
            { "name": "bridge", "at": [24.5, 7.5] },
            { "name": "hill", "at": [31.5, 2], "left_speed": 3 },
            { "name": "loft", "at": [2, 9] },
            { "name": "top", "at": [33, 14] },
        ],
        "links": [
            { "from": "pad", "to": "ledge", "jump": 5.8, "speed": 6 },
            { "from": "yard", "to": "pad", "forbid": true },
        ],
        "spawns": [{ "at": [3, 0] }, { "at": [38, 0] }, { "at": [1, 9] }, { "at": [36, 14] }],
    });
    serde_json::from_value(level).unwrap()
}
