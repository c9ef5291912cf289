//! Finds what a name means in English.
//!
//! It goes by whole words, and by the *head* of a compound, which is its last word: a `StoneWall` is a wall, and a
//! `BossDoor` is a door. The words before the head are its *modifiers*.

use std::{collections::BTreeMap, sync::LazyLock};

use heck::ToSnakeCase;

/// What a word or a name stands for. The role that follows from it also depends on the view and the layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    /// The name says outright that something collides.
    Collision,
    Wall,
    /// A material that is solid from the side, but from above is as often what one walks on.
    Earth,
    Ground,
    Platform,
    OneWay,
    Ladder,
    Hazard,
    Walkable,
    Water,
    Air,
    Player,
    /// A name such as `PlayerShip`, which is the player only in a map where nothing else is.
    PerhapsPlayer,
    /// A place where someone starts, without saying who.
    Start,
    Enemy,
    Portal,
    Door,
    Node,
    Destination,
    Pickup,
    Trigger,
    Background,
    Foreground,
    /// Something that has no role, and that is often named after a character: an `EnemyBullet`.
    Accessory,
    /// Furniture and the like, which is solid where it has a hitbox.
    Prop,
    /// A layer of characters of any kind.
    Characters,
}

impl Meaning {
    pub fn is_terrain(self) -> bool {
        use Meaning::*;
        matches!(self, Collision | Wall | Earth | Platform | OneWay | Ladder | Hazard | Water)
    }
}

/// The words that have each meaning. They are in the singular, and a pair such as `one way` is joined.
const MEANINGS: &[(Meaning, &str)] = &[
    (
        Meaning::Collision,
        "collision collider collide collidable colliding colli colision solid blocked blocking impassable \
         unpassable unwalkable nonwalkable",
    ),
    (Meaning::Wall, "wall block obstacle rock stone brick metal slope"),
    (Meaning::Earth, "dirt terrain"),
    (Meaning::Ground, "ground floor"),
    (Meaning::Platform, "platform"),
    (Meaning::OneWay, "oneway semisolid jumpthrough jumpthru passthrough passthru dropthrough"),
    (Meaning::Ladder, "ladder climbable vine rope"),
    (
        Meaning::Hazard,
        "hazard spike lava lethal deadly danger dangerous acid kill instakill death magma harmful",
    ),
    (Meaning::Walkable, "walkable passable traversable navigable"),
    (Meaning::Water, "water liquid"),
    (Meaning::Air, "empty air"),
    (Meaning::Player, "player hero"),
    (Meaning::Start, "start spawn spawner"),
    (
        Meaning::Enemy,
        "enemy mob monster npc boss guard slime goblin skeleton zombie orc bat spider ghost golem bandit \
         wolf crab rat snake dragon demon troll ogre turret",
    ),
    (Meaning::Portal, "portal teleport teleporter warp"),
    (Meaning::Door, "door"),
    (Meaning::Node, "node waypoint location patrol exit goal path route"),
    (Meaning::Destination, "destination dest target to goto arrival"),
    (Meaning::Pickup, "coin gem key item pickup collectible collectable powerup potion heart loot"),
    (Meaning::Trigger, "trigger sensor"),
    (
        Meaning::Background,
        "background back backdrop bg deco decor decoration decorative parallax shadow walltop",
    ),
    (Meaning::Foreground, "foreground fore front fg"),
    (
        Meaning::Accessory,
        "bullet projectile shot weapon attack boundary bound limit stop stopper turn \
         turnaround counter count bar health drop camp base room camera light switch sound \
         music corpse manager dialog dialogue",
    ),
    (
        Meaning::Prop,
        "crate barrel chest tree bush stump log trunk boulder fence gate blocker barrier pillar column post sign \
         statue house building tower table chair bed shelf bookshelf desk cabinet pot vase well fountain bridge pipe \
         prop furniture",
    ),
    (Meaning::Characters, "actor creature unit cast people"),
];

/// Last words that add nothing: `SlimeEntity`, `Walls level 2`, `SpikesUp`.
const FILLERS: &str = "layer level entity object obj tile grid map marker pos position point group data prefab \
    sprite character char type left right up down top bottom small big large red green blue";
/// Last words that add nothing to terrain, but rule out a character: a `KillZone` kills, and a `BossArea` is no boss.
const PLACES: &str =
    "area zone box rect rectangle region shape mask volume pit pool trap plane line polygon";
/// Modifiers of a wall or a platform that the game opens or moves, so that it is not part of the terrain.
const CHANGING: &str = "secret fake illusory moving falling rolling tutorial";
const NEGATIONS: &str = "no non not ignore disable";
/// Modifiers that may come before `player` in the name of the player.
const WHICH_PLAYER: &str = "main the first second local my start spawn red green blue";
/// Modifiers of a `player` that is not a character, as in `MusicPlayer`.
const MEDIA: &str =
    "music audio sound sfx bgm video movie media animation anim cutscene record stream";
/// Heads that leave a creature an enemy, as in `SlimeKing`.
const RANKS: &str = "king queen lord chief archer warrior knight mage shaman soldier brute minion";
/// Words for decoration that have other senses too, as in `Back Yard`, and so count only as the head.
const AMBIGUOUS: &str = "back front fore shadow";
/// Properties whose value says what their owner is.
const KIND_KEYS: &str = "type kind class";

static DICTIONARY: LazyLock<BTreeMap<&str, Meaning>> = LazyLock::new(|| {
    let mut dictionary = BTreeMap::new();
    for (meaning, words) in MEANINGS {
        dictionary.extend(words.split_whitespace().map(|word| (word, *meaning)));
    }
    dictionary
});

fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

fn look_up(word: &str) -> Option<Meaning> {
    DICTIONARY.get(word).copied()
}

/// Returns the singular of a word, if it has a meaning or is among the fillers or the places.
fn known_singular(word: &str) -> Option<String> {
    let forms = [
        Some(word.to_owned()),
        word.strip_suffix('s').map(str::to_owned),
        word.strip_suffix("es").map(str::to_owned),
        word.strip_suffix("ies").map(|stem| format!("{stem}y")),
    ];
    let is_known = |form: &String| {
        look_up(form).is_some() || is_among(FILLERS, form) || is_among(PLACES, form)
    };
    forms.into_iter().flatten().find(is_known)
}

/// Splits a name into lowercase words: `OneWayPlatforms2` becomes `oneway` and `platform`.
///
/// Two known words with nothing between them, as in `stonewall`, are split too.
fn split_words(name: &str) -> Vec<String> {
    /// A longer name, in bytes, is a sentence, from which nothing is guessed.
    const LONGEST_NAME: usize = 100;
    if name.len() > LONGEST_NAME {
        return Vec::new();
    }
    let snake = name.to_snake_case();
    let parts = snake.split(|c: char| !c.is_alphabetic()).filter(|part| part.chars().count() > 1);
    let mut parts = parts.peekable();

    let mut words = Vec::new();
    while let Some(part) = parts.next() {
        let joined = parts.peek().and_then(|next| known_singular(&format!("{part}{next}")));
        let halves = || {
            let mut cuts = (3..part.len()).filter_map(|at| part.split_at_checked(at));
            cuts.find_map(|(first, second)| Some([known_singular(first)?, known_singular(second)?]))
        };
        if let Some(pair) = joined {
            parts.next();
            words.push(pair);
        } else if let Some(word) = known_singular(part) {
            words.push(word);
        } else if let Some(halves) = halves() {
            words.extend(halves);
        } else {
            words.push(part.to_owned());
        }
    }
    words
}

/// Returns the meaning of each word in a name that has one.
pub(super) fn mentions(name: &str) -> Vec<Meaning> {
    split_words(name).iter().filter_map(|word| look_up(word)).collect()
}

/// Returns `Background` or `Foreground` if a layer with this name is one of those.
pub(super) fn decoration(name: &str) -> Option<Meaning> {
    let is_decoration =
        |meaning: &Meaning| matches!(meaning, Meaning::Background | Meaning::Foreground);
    let words = split_words(name);
    let unambiguous =
        words.iter().filter(|word| !is_among(AMBIGUOUS, word)).filter_map(|word| look_up(word));
    unambiguous.chain(of_identity(name)).find(is_decoration)
}

/// Returns what a name, a class or a tag says that its owner is.
pub(super) fn of_identity(name: &str) -> Option<Meaning> {
    let mut words = split_words(name);
    let category = leading_category(name, &words);
    // These two words add nothing to other words, but do mean something by themselves.
    let meaning_alone = match words.last().map(String::as_str) {
        Some("character") => Some(Meaning::Characters),
        Some("box") => Some(Meaning::Prop),
        _ => None,
    };

    // The head of `KeyOfDoor` is `key`.
    if let Some(end) = words.iter().position(|word| is_among("of with for", word)) {
        words.truncate(end);
    }

    // Strip the last words that cannot be the head, and remember what they said.
    let mut start = None;
    let mut is_place = false;
    while let Some(last) = words.last() {
        if look_up(last) == Some(Meaning::Start) {
            start = Some(if last == "spawner" { Meaning::Enemy } else { Meaning::Start });
        } else if is_among(PLACES, last) {
            is_place = true;
        } else if !is_among(FILLERS, last) {
            break;
        }
        words.pop();
    }

    let Some((head, modifiers)) = words.split_last() else { return start.or(meaning_alone) };
    match of_compound(head, modifiers).or(category)? {
        Meaning::Player | Meaning::PerhapsPlayer | Meaning::Enemy
            if is_place && start.is_none() =>
        {
            None
        }
        // A `RockSpawner` is no rock.
        Meaning::Wall | Meaning::Platform | Meaning::Hazard | Meaning::Prop if start.is_some() => {
            None
        }
        meaning => Some(meaning),
    }
}

/// Returns the meaning of a category that comes first and is set off, as many games write it: `Enemy_Walker`.
fn leading_category(name: &str, words: &[String]) -> Option<Meaning> {
    let first = words.first()?;
    let is_set_off = name.get(first.len()..)?.starts_with(|c: char| !c.is_alphabetic());
    if is_set_off && is_among("enemy mob npc waypoint node", first) { look_up(first) } else { None }
}

/// Returns the meaning of a compound, which is its head's unless a modifier changes it.
fn of_compound(head: &str, modifiers: &[String]) -> Option<Meaning> {
    use Meaning::*;
    let has_modifier = |list: &str| modifiers.iter().any(|word| is_among(list, word));
    let Some(meaning) = look_up(head) else {
        return match look_up(modifiers.first()?)? {
            Enemy if is_among(RANKS, head) => Some(Enemy),
            Player => Some(PerhapsPlayer),
            _ => None,
        };
    };
    let mut modifier_meanings = modifiers.iter().filter_map(|word| look_up(word));
    match meaning {
        Walkable if has_modifier(NEGATIONS) => Some(Collision),
        _ if has_modifier(NEGATIONS) => None,
        Wall | Platform | Ground if has_modifier(CHANGING) => None,
        // A `SpikeBlock` kills, and a `BackWall` is for looks.
        Collision | Wall | Platform | Ground => {
            let outranks = |other: &Meaning| match other {
                OneWay | Ladder | Hazard => true,
                Background | Foreground => meaning != Collision,
                Collision => meaning == Platform,
                Walkable => meaning == Ground,
                _ => false,
            };
            modifier_meanings.find(outranks).or(Some(meaning))
        }
        Player if has_modifier(MEDIA) => None,
        Player if !modifiers.iter().all(|word| is_among(WHICH_PLAYER, word)) => Some(PerhapsPlayer),
        // A `PlayerStartLocation` is a start.
        Node if head == "location" => {
            modifier_meanings.find(|other| matches!(other, Player | Enemy | Start)).or(Some(Node))
        }
        _ => Some(meaning),
    }
}

/// Returns what a property says of the terrain, from a name such as `solid`, `walkable=false` or `kind=ladder`.
///
/// Only the whole of a key counts, since `breaksWalls` and `collisionDamage` do not make a wall.
pub(super) fn of_property(name: &str) -> Option<Meaning> {
    let (key, value) = name.split_once('=').map_or((name, None), |(key, value)| (key, Some(value)));
    // A member of a class comes after a dot.
    let mut words = split_words(key.rsplit('.').next()?);
    words.retain(|word| !is_among("is has can tile layer", word));
    let is_kind = words.last().is_some_and(|last| is_among(KIND_KEYS, last));
    let subject = &words[..words.len() - usize::from(is_kind)];
    let key_meaning = match subject {
        [] => None,
        [word] => look_up(word),
        [.., head] if matches!(look_up(head)?, Meaning::Collision | Meaning::Walkable) => {
            of_compound(head, &subject[..subject.len() - 1])
        }
        [first, head] if look_up(first) == Some(Meaning::OneWay) => {
            of_compound(head, &subject[..1])
        }
        _ => return None,
    };

    match (key_meaning, value) {
        (_, None) if is_kind => None,
        (_, None) => key_meaning,
        (Some(Meaning::Walkable), Some("false")) => Some(Meaning::Collision),
        (_, Some("false")) => None,
        (Some(Meaning::Collision), Some(value)) => of_identity(value).or(key_meaning),
        (None, Some(value)) if is_kind && subject == ["body"] => {
            value.eq_ignore_ascii_case("static").then_some(Meaning::Collision)
        }
        (None, Some(value)) if is_kind && subject.is_empty() => of_identity(value),
        (Some(Meaning::Earth), Some(value)) => of_identity(value),
        // In `slope=left` and `hazard=fire`, the key decides.
        (_, Some(_)) => key_meaning.filter(|key| key.is_terrain() || *key == Meaning::Walkable),
    }
}

#[cfg(test)]
mod tests {
    use super::{Meaning::*, *};

    #[test]
    fn a_name_means_what_its_head_does() {
        for (meaning, names) in [
            (
                Some(Wall),
                "StoneWall|iron_wall|stonewall|Walls level 2|WALLS|SlopeLeft|Wall2|EnemyWall",
            ),
            (
                Some(Collision),
                "CollisionBox|collisionlayer|NotWalkable|SolidPlatforms|Back collision",
            ),
            (Some(OneWay), "one_way|OneWayPlatforms|one-way|Jump Thru|semi_solid"),
            (Some(Hazard), "death|DeathZone|killzone|Spikes_Up|SpikeBlock|LavaPit|lava"),
            (
                Some(Player),
                "mainPlayer|Player1|PlayerSpawnPos|playerstart|player-start|spawn_player",
            ),
            (Some(Start), "Spawn Point|start|LevelStart"),
            (
                Some(Enemy),
                "SlimeEntity|Enemies|walker_enemy_spawn|Enemy_Walker|Spawner|StoneGolem|SlimeKing",
            ),
            (Some(Door), "BossDoor|OneWayDoor"),
            (Some(Node), "EnemyPatrol|way_point|waypoint_home|PatrolPath"),
            (Some(Pickup), "CoinSpawner|BossKey"),
            (Some(Accessory), "EnemyBullet|PlayerCamera"),
            (
                None,
                "MusicPlayer|Guardrail|Automobile|Heron|PatrolBot|Goalkeeper|Forest|Skill|Wallet|EnemyRadar|Back Yard",
            ),
            (None, "BossArea|NoCollision|MovingPlatform|SecretWall|RockSpawner|Playground|壁|"),
        ] {
            for name in names.split('|') {
                assert_eq!(of_identity(name), meaning, "{name}");
            }
        }
    }

    #[test]
    fn a_property_counts_by_its_whole_key_or_by_the_kind_that_it_gives() {
        for (meaning, names) in [
            (
                Some(Collision),
                "solid|isSolid|ge_collide|physics.solid|bodyType=static|collision=full",
            ),
            (Some(Collision), "walkable=false|can_collide|collisionType=solid"),
            (Some(Walkable), "walkable|isPassable"),
            (Some(Hazard), "isLethal|kind=lava|hazard=fire"),
            (Some(OneWay), "one_way|collision=oneway|isOneWayPlatform"),
            (Some(Water), "collision=water"),
            (None, "collisionDamage|collisionGroup|breaksWalls|immuneToLava|solid=false|text=wall"),
            (None, "noCollision|bodyType=dynamic|dropType=rock|background=forest|type"),
        ] {
            for name in names.split('|') {
                assert_eq!(of_property(name), meaning, "{name}");
            }
        }
    }
}
