//! The decoders of the live link, in both directions, and the runtime that is given what they accept.

use std::{
    fs,
    io::{self, Read, Write},
    net::TcpStream,
    path::Path,
    sync::{LazyLock, Mutex},
};

use lurcher::{
    Attacks, Body, Config, Runtime, Scripts, Vec2,
    live::{
        GameConnection, LiveEdit, LiveRequest, LiveUpdate, ParamTarget, RequestWriter, UpdateReader,
    },
    record::RecordedGame,
};

const SCRIPT: &str = "return behavior { params = { force = slider(1, 0, 9) }, memory = { note = 0 },
  states = { go = function(me, p, mem) me:push(vec(p.force, 0)) mem.note = tostring(mem.note):sub(1, 9) end } }";

/// A game that listens, and a connection to it. They last for the whole run, since a port is slow to open.
static GAME: LazyLock<Mutex<(Runtime, RequestWriter)>> = LazyLock::new(|| {
    let ai = listening_game();
    let GameConnection { mut updates, requests, .. } =
        GameConnection::open(ai.listing().expect("it listens")).expect("it answers");
    std::thread::spawn(move || while updates.read().is_ok() {});
    Mutex::new((ai, requests))
});

fn listening_game() -> Runtime {
    let mut ai = Runtime::new(Config::default()).expect("the config is good");
    ai.load(&Scripts::new().with("enemy", SCRIPT)).expect("the script loads");
    ai.attach(1, "enemy").expect("the script has loaded");
    ai.listen_in(&crate::work_file("games"), "fuzz").expect("the work folder is writable");
    ai
}

/// The input is a stream of requests, and is also read as a stream of updates.
pub fn messages(bytes: &[u8]) -> Option<()> {
    _ = requests(bytes);
    updates(bytes)
}

fn requests(mut bytes: &[u8]) -> Option<()> {
    let (ai, requests) = &mut *GAME.lock().ok()?;
    while let Ok(request) = LiveRequest::read(&mut bytes) {
        requests.send(&request).expect("the game keeps the connection");
        // Requests are taken in order, so a pause and its end show that the game has taken that one.
        for (request, is_paused) in [(LiveRequest::Pause, true), (LiveRequest::Resume, false)] {
            requests.send(&request).expect("the game keeps the connection");
            while ai.should_pause() != is_paused {
                std::thread::yield_now();
            }
        }
        ai.tick(&crate::frame()).expect("the frame is good");
    }
    Some(())
}

fn updates(bytes: &[u8]) -> Option<()> {
    let mut reader = UpdateReader::new(bytes);
    let mut mirror = Runtime::new(Config::default()).ok()?;
    loop {
        let LiveUpdate::Tick(live) = reader.read().ok()? else { continue };
        if let Some((_, checkpoint)) = &live.checkpoint {
            _ = mirror.rewind(checkpoint);
        }
        for command in &live.tick.commands {
            _ = mirror.apply_command(command);
        }
        _ = mirror.tick_with(&live.tick.frame, &mut RecordedGame::new(&live.tick.answers));
    }
}

/// Writes real traffic of both directions into `folder`, for the fuzzer to start from.
pub fn write_seeds(folder: &Path) -> io::Result<()> {
    let edits = [
        LiveEdit::Param(ParamTarget::Behavior("enemy".into()), "force".into(), Some(2.into())),
        LiveEdit::Param(ParamTarget::Enemy(1.into()), "force".into(), None),
        LiveEdit::Memory(1.into(), "note".into(), Vec2::X.into()),
        LiveEdit::Restart(1.into()),
        LiveEdit::Scripts {
            files: vec![("enemy.lua".into(), SCRIPT.into())],
            attacks: Some(Attacks::clone(&Attacks::built_in())),
        },
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        let mut message = Vec::new();
        ciborium::into_writer(&LiveRequest::Edit(1, edit), &mut message)
            .map_err(io::Error::other)?;
        fs::write(
            folder.join(format!("request{index}")),
            [&(message.len() as u32).to_le_bytes()[..], &message].concat(),
        )?;
    }

    let mut ai = listening_game();
    let mut frame = crate::frame();
    for tick in 0..4 {
        frame.bodies.reverse();
        frame.bodies[0].position.x += 1.0;
        frame.bodies.push(Body::new(10 + tick, Vec2::ZERO).with_name("new"));
        _ = ai.set_memory(1, "note", tick as f64);
        ai.tick(&frame).map_err(io::Error::other)?;
    }
    let listing = serde_json::to_value(ai.listing())?;
    let mut stream =
        TcpStream::connect(("127.0.0.1", listing["port"].as_u64().unwrap_or_default() as u16))?;
    stream.write_all(
        format!("LURCHLIV\x01\0\0\0{}", listing["token"].as_str().unwrap_or_default()).as_bytes(),
    )?;
    // The game's header, and the length of its first message, which is left out.
    let mut start = [0; 16];
    stream.read_exact(&mut start)?;
    drop(ai);
    let mut rest = Vec::new();
    stream.read_to_end(&mut rest)?;
    let [.., l0, l1, l2, l3] = start;
    fs::write(folder.join("updates"), &rest[u32::from_le_bytes([l0, l1, l2, l3]) as usize..])
}
