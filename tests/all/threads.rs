//! Any number of threads gives what one does.

use std::{cell::RefCell, rc::Rc};

use lurcher::{
    Body, Call, Config, Diagnostic, Footing, Frame, Game, Level, Limits, Runtime, Scripts, Value,
    Vec2, View, Wall,
};

use crate::{host::behavior, program::Folder};

const COUNT: u64 = 1300;

/// Neither `Send` nor `Sync`, and its answers depend on the order of the questions.
#[derive(Default)]
struct Ledger(Rc<RefCell<Vec<u64>>>);

impl Game for Ledger {
    fn call(&mut self, call: &Call) -> Result<Value, Box<dyn std::error::Error>> {
        self.0.borrow_mut().push(call.caller.0);
        Ok(self.0.borrow().len().is_multiple_of(3).into())
    }

    fn ray(&mut self, from: Vec2, _: Vec2) -> Option<Vec2> {
        (from.x % 2.0 == 0.0).then_some(from)
    }
}

#[derive(Debug, PartialEq)]
struct Played {
    hashes: Vec<u64>,
    decisions: Vec<lurcher::Decisions>,
    said: Vec<Diagnostic>,
    asked: Vec<u64>,
}

/// Enemy `n` stands at x = `n`, and `shape` makes its body. The script is edited after the second of four ticks.
fn alike(code: &str, shape: fn(Body) -> Body) -> Played {
    let script = behavior(
        "memory = { x = 0 }",
        &format!(
            "function e.states.run(me, p, mem)\nlocal n = me.position.x\n{code}\nend\nfunction e.on.message(me, p, mem, event) mem.x += event.value end"
        ),
    );
    let play = |threads| {
        let mut limits = Limits::default();
        limits.call_steps = 20_000;
        let mut ai = Runtime::new(Config::default().threads(threads).limits(limits)).unwrap();
        let words = Scripts::new().with_vocabulary(lurcher::Vocabulary::new().with_function(
            "lucky",
            &[],
            lurcher::Kind::Bool,
            false,
        ));
        let mut level = Level::new(View::Platformer);
        level.walls.push(Wall::new((-5.0, -1.0), (1400.0, 0.0)));
        ai.set_level(level).unwrap();
        ai.load(&words.clone().with("e", &script)).unwrap();
        let (mut frame, mut game) = (Frame::new(0.25), Ledger::default());
        for id in 0..COUNT {
            ai.attach(id, "e").unwrap();
            // Some have no body in the frame, and so give no intent.
            frame.bodies.extend(
                (id % 300 != 299).then(|| shape(Body::new(id, (id as f32, 0.0)).with_tag("enemy"))),
            );
        }
        let mut played = Played { hashes: vec![], decisions: vec![], said: vec![], asked: vec![] };
        for tick in 0..4 {
            played.decisions.push(ai.tick_with(&frame, &mut game).unwrap().clone());
            played.hashes.push(ai.hash());
            played.said.extend(ai.take_diagnostics());
            if tick == 1 {
                ai.load(
                    &words
                        .clone()
                        .with("e", &script.replace("local n =", "me:push(vec(0, 7)) local n =")),
                )
                .unwrap();
            }
        }
        Played { asked: game.0.take(), ..played }
    };
    let one = play(1);
    assert!(one == play(2) && one == play(5));
    assert!(one.decisions[3].intents().all(|(_, intent)| intent.force.y == 7.0));
    one
}

#[test]
fn messages_tokens_prints_and_faults_come_in_one_order() {
    let played = alike(
        "mem.x += math.random()
         if n % 100 == 0 then me:send('hi', n) print(n) end
         if me:take_token('t', 3) then me:push(vec(1, 0)) end
         if n % 400 == 7 then error('no') end",
        |body| body,
    );
    assert_eq!(played.decisions[0].intents().len(), 1300 - 4 - 4);
    let pushers = played.decisions[1].intents().filter(|(_, intent)| intent.force.x == 1.0);
    assert_eq!(pushers.map(|(id, _)| id.0).collect::<Vec<_>>(), [0, 1, 2]);
    assert_eq!(
        played.said.iter().take(3).map(|line| &*line.message).collect::<Vec<_>>(),
        ["0", "no", "100"]
    );
}

#[test]
fn the_game_is_asked_each_question_once_and_in_order_of_id() {
    let played = alike(
        "mem.x += math.random() + me.state_time
         if n % 200 == 50 then print('asks') if select(2, pcall(function() return me:lucky() end)) then mem.x = 0 end end
         if n > 1100 and me:can_see(vec(0, 5)) then me:push(vec(2, 0)) end", |body| body.standing((1.0, 1.0), Footing::Ground),
    );
    assert_eq!(
        (played.asked, played.said.len()),
        ([50, 250, 450, 650, 850, 1050, 1250].repeat(4), 28)
    );
    assert_eq!([1200, 1201].map(|id| played.decisions[0].intent(id).unwrap().force.x), [0.0, 2.0]);
}

#[test]
fn endless_loops_ration_the_same_neighbors() {
    let played = alike(
        "for _ = 1, 500 do mem.x = 1 end if n >= 256 and n < 272 then while true do end end",
        |body| body,
    );
    // The sixteen use up the allowance of the second batch of 256, one of which has no body.
    assert_eq!(played.decisions[0].intents().len(), 1300 - 4 - 255);
    assert_eq!(played.decisions[1].intents().len(), 1300 - 4 - 16);
}

#[test]
fn a_flood_of_prints_is_cut_at_the_same_line() {
    let played = alike("for line = 1, 9 do print(line) end", |body| body);
    assert_eq!(played.said.len(), 4 * 10_001);
}

#[test]
fn the_limit_on_kinds_of_body_stops_the_same_enemies() {
    let played = alike("me:follow(vec(3, 0))", |mut body| {
        body.speed = 1.0 + (body.id.0 / 16) as f32;
        body.standing((0.8, 0.9), Footing::Ground)
    });
    assert_eq!(played.decisions[0].intents().last().unwrap().0.0, 64 * 16 - 1);
}

#[test]
fn the_horde_has_one_hash_on_the_command_line() {
    let folder = Folder::new(&[]);
    let hash = |threads| {
        folder.run(&format!("run horde --seconds 0.2 --json --threads {threads}")).json()["hash"]
            .clone()
    };
    assert!(hash(1).is_string() && hash(1) == hash(3));
    folder.run("run horde --threads 0").expect(2, &["--threads"]);
}
