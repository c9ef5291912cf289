//! Bad connections, and the file with the token. The bytes here are written by hand from the manual, and all go to games
//! that these tests have started.

use std::{
    fs::{self, File},
    io::{ErrorKind, Read, Write},
    net::{TcpListener, TcpStream},
    path::PathBuf,
    thread,
    time::Duration,
};

use lurcher::live::GameListing;
use serde_json::{Value, json};

use super::*;

/// The request `Pause`: a length of 6, and that name as CBOR text.
const PAUSE: &[u8] = b"\x06\0\0\0\x65Pause";

impl CountingGame {
    fn games_folder(&self) -> PathBuf {
        self.folder.path().join("games")
    }

    fn files(&self) -> Vec<PathBuf> {
        fs::read_dir(self.games_folder()).unwrap().map(|entry| entry.unwrap().path()).collect()
    }

    fn listed(&self) -> Value {
        serde_json::from_slice(&fs::read(&self.files()[0]).unwrap()).unwrap()
    }

    fn connect(&self, bytes: &[u8]) -> TcpStream {
        let mut stream =
            TcpStream::connect(("127.0.0.1", self.listed()["port"].as_u64().unwrap() as u16))
                .unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(20))).unwrap();
        stream.write_all(bytes).unwrap();
        stream
    }

    fn greeting(&self, version: u8) -> Vec<u8> {
        [b"LURCHLIV", &[version, 0, 0, 0][..], self.listed()["token"].as_str().unwrap().as_bytes()]
            .concat()
    }
}

/// Returns all that the game sends before it closes the connection. Panics if the connection stays open.
fn read_until_closed(mut stream: TcpStream) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Err(error) = stream.read_to_end(&mut bytes) {
        assert_eq!(error.kind(), ErrorKind::ConnectionReset);
    }
    bytes
}

#[test]
fn the_handshake_and_a_request_are_as_the_manual_has_them() {
    let mut game = CountingGame::new();
    let mut stream = game.connect(&[&game.greeting(1), PAUSE].concat());
    let mut answer = [0; 12];
    stream.read_exact(&mut answer).unwrap();
    assert_eq!(&answer, b"LURCHLIV\x01\0\0\0");
    wait_for(|| game.ai.should_pause().then_some(()));
}

#[test]
fn without_the_token_nothing_is_sent_and_nothing_is_applied() {
    let mut game = CountingGame::new();
    game.tick(3);
    let mut wrong = game.greeting(1);
    wrong[43] ^= 1;
    let strangers = [
        [&wrong, PAUSE].concat(),
        [&wrong[..12], PAUSE].concat(),
        PAUSE.repeat(9),
        b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".to_vec(),
        Vec::new(),
    ];
    for stream in strangers.map(|bytes| game.connect(&bytes)) {
        assert_eq!(read_until_closed(stream), b"");
        assert!(!game.ai.should_pause());
    }
}

#[test]
fn garbage_half_a_message_or_a_huge_length_closes_that_connection_alone() {
    let mut game = CountingGame::new();
    let mut viewer = Viewer::attach(&game.ai);
    let nested = [&[0x50, 0xc3, 0, 0][..], &[0x81; 50_000]].concat();
    let messages: [&[u8]; 6] = [
        b"\x04\0\0\0\xff\xfe\xfd\xfc",
        &PAUSE[..7],
        b"\x06\0",
        b"\xff\xff\xff\xff",
        b"\0\0\0\0",
        &nested,
    ];
    for stream in messages.map(|message| game.connect(&[&game.greeting(1), message].concat())) {
        game.tick(1);
        read_until_closed(stream);
        assert!(!game.ai.should_pause());
    }
    viewer.read_to(5);
    assert_eq!(viewer.mirror.hash(), game.ai.hash());
}

#[test]
fn silent_strangers_keep_no_workbench_out() {
    let mut game = CountingGame::new();
    let _strangers: Vec<_> = (0..40).map(|_| game.connect(&[])).collect();
    let mut viewer = Viewer::attach(&game.ai);
    game.tick(1);
    viewer.read_to(0);
}

#[test]
fn a_game_names_its_version_to_another_and_sends_nothing_more() {
    let mut game = CountingGame::new();
    game.tick(1);
    assert_eq!(read_until_closed(game.connect(&game.greeting(9))), b"LURCHLIV\x01\0\0\0");
}

#[test]
fn a_game_of_another_version_is_refused_with_both_versions_named() {
    let folder = TempDir::new().unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let listed = json!({ "name": "later", "pid": 1, "port": port, "token": "0".repeat(32), "version": 4, "more": 1 });
    let mut file = File::create(folder.path().join("1-1.lurcher-game")).unwrap();
    file.write_all(listed.to_string().as_bytes()).unwrap();
    file.lock_shared().unwrap();
    let later_game = thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        stream.read_exact(&mut [0; 44]).unwrap();
        stream.write_all(b"LURCHLIV\x07\0\0\0").unwrap();
    });

    let error = GameConnection::open(&GameListing::all_in(folder.path()).unwrap()[0])
        .err()
        .unwrap()
        .to_string();
    assert!(
        error.contains("game speaks version 7") && error.contains("Lurcher speaks version 1"),
        "{error}"
    );
    later_game.join().unwrap();
}

#[test]
fn the_file_is_private_and_goes_with_the_runtime() {
    let mut game = CountingGame::new();
    let listed = game.listed();
    assert_eq!((&listed["name"], &listed["pid"]), (&json!("counting"), &json!(std::process::id())));
    assert_ne!(listed["token"], CountingGame::new().listed()["token"]);
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = |path: &PathBuf| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        assert_eq!((mode(&game.files()[0]), mode(&game.games_folder())), (0o600, 0o700));
    }

    let mut viewer = Viewer::attach(&game.ai);
    game.tick(3);
    game.ai = Runtime::new(Config::default()).unwrap();
    assert_eq!((game.files().len(), game.ai.listing()), (0, None));
    viewer.read_to(2);
    assert!(viewer.connection.updates.read().is_err());
}

#[test]
fn a_file_that_no_game_holds_is_removed_and_other_files_are_left() {
    let game = CountingGame::new();
    fs::copy(&game.files()[0], game.games_folder().join("1-1.lurcher-game")).unwrap();
    fs::write(game.games_folder().join("notes.json"), "{}").unwrap();
    assert_eq!(
        GameListing::all_in(&game.games_folder()).unwrap(),
        [game.ai.listing().unwrap().clone()]
    );
    assert_eq!(game.files().len(), 2);
    assert!(game.games_folder().join("notes.json").exists());
}

#[test]
fn a_name_that_cannot_be_listed_is_refused() {
    let mut game = CountingGame::new();
    for name in ["", " ", "two\nlines", &"x".repeat(201)] {
        assert_eq!(
            game.ai.listen_in(&game.games_folder(), name).unwrap_err().kind(),
            ErrorKind::InvalidInput
        );
    }
    game.ai.listen_in(&game.games_folder(), "../mein Spiel: ü").unwrap();
    assert_eq!((game.files().len(), &game.listed()["name"]), (1, &json!("../mein Spiel: ü")));
}
