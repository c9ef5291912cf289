//! The program reports calls and links that cannot work, with their lines.

use crate::support::TempFolder;

/// A level whose link, on line 3, spans a gap that is too wide to jump.
const TWO_LEDGES: &str =
    "(view: Platformer, walls: [(min: (-9, -1), max: (2, 0)), (min: (40, -1), max: (60, 0))],
    nodes: [(name: \"a\", at: (1.5, 0)), (name: \"b\", at: (40.5, 0))],
    links: [(from: \"a\", to: \"b\")])";

#[test]
fn run_reports_a_link_that_cannot_be_flown_once_with_its_line() {
    let folder = TempFolder::new(&[
        ("levels/l.ron", TWO_LEDGES),
        ("s.ron", "(level: \"levels/l.ron\", enemies: [(script: \"stalker\")])"),
    ]);
    let output = folder.run("run s.ron --seconds 1");
    assert_eq!(
        (output.stderr.matches("cannot be flown").count(), output.stderr.contains("l.ron:3")),
        (1, true)
    );
}

#[test]
fn check_finds_wrong_arguments_and_waits_out_of_place() {
    for (code, cause) in [
        ("me:push(1, 0)", "`push` takes 1 argument, not 2"),
        ("me:push(5)", "`push` needs a vector for `force`, not a number"),
        ("me:push_toward(me:nearest('player'))", "a number for `force`, which is missing"),
        (
            "me:push_toward(p.force, me.position * 2)",
            "a vector or a body or a node for `point`, not a number",
        ),
        ("me:move(vec(1))", "`vec` needs a number for `y`"),
        ("me:nearest(me)", "a string for `tag`, not a body"),
        ("me:act('slash')", "`slash` needs a number for argument 1"),
        ("me:act('slash', 'hard')", "not a string"),
        ("local far = me:distance_to(vec(1, 2)) me:push(far)", "for `force`, not a number"),
        ("local a, b = 1, me.facing * 2 me:run(a) me:run(b)", "for `speed`, not a vector"),
        ("me:push(me.velocity:length())", "for `force`, not a number"),
        ("me:push(me.facing:rotate())", "`rotate` needs a number for `radians`"),
        ("print((me.position - vec(1, 2)):dot(3))", "`dot` needs a vector for `other`"),
        ("print(me:direction_to().x)", "for `point`, which is missing"),
        ("me:wait(1)", "`wait` works only in a step"),
        ("local function rest(it) it:wait(1) end rest(me)", "and `rest` calls it"),
        (
            "end end local function rest(me) me:wait(1) end local nap = function(me) rest(me) end function e.always(me) do nap(me)",
            "and `nap` calls it",
        ),
        (
            "end end local function rest(me) me:wait(1) end e.always = rest do do",
            "`wait` works only in a step of a `sequence`, and `rest` calls it",
        ),
        ("end end function e.always(me) do me:wait_for('hit')", "`wait_for` works only in a step"),
        (
            "end end e.states.run = sequence { function(me) me:sleep() end } do do",
            "`sleep` does not work in a step",
        ),
    ] {
        let text = format!(
            "local e = behavior {{ params = {{ force = 1 }} }}\nfunction e.states.run(me, p) if me.time > 99 then\n{code}\nend end return e"
        );
        TempFolder::new(&[("scripts/e.lua", &text)])
            .run("check")
            .assert_exit(1, &["e.lua:3", cause]);
    }
}
