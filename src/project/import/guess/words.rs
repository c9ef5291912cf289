//! What a name means in English. It goes by whole words, and by the last word of a compound: a `StoneWall`
//! is a wall, and a `BossDoor` is a door.

use std::{collections::BTreeMap, sync::LazyLock};

use heck::ToSnakeCase;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    /// It says outright that something collides.
    Collision,
    Wall,
    /// Solid from the side, and from above as often what one walks on.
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
    /// Such as `PlayerShip`, which is the player only where nothing else is.
    PerhapsPlayer,
    /// Where someone starts, without saying who.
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
    Belonging,
    /// Furniture and the like, which is solid where it has a hitbox.
    Prop,
    /// A layer of characters of any kind.
    Cast,
}

impl Meaning {
    pub fn is_terrain(self) -> bool {
        use Meaning::*;
        matches!(self, Collision | Wall | Earth | Platform | OneWay | Ladder | Hazard | Water)
    }
}

/// Each in the singular, and with a pair such as `one way` joined.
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
        Meaning::Belonging,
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
    (Meaning::Cast, "actor creature unit cast people"),
];

/// Last words that add nothing: `SlimeEntity`, `Walls level 2`, `SpikesUp`.
const FILLERS: &str = "layer level entity object obj tile grid map marker pos position point group data prefab \
    sprite character char type left right up down top bottom small big large red green blue";
/// The same, but for places only: a `KillZone` kills, and a `BossArea` is no boss.
const PLACES: &str =
    "area zone box rect rectangle region shape mask volume pit pool trap plane line polygon";
/// What a wall or a platform is if the game opens it or moves it, so that it is not part of the terrain.
const CHANGING: &str = "secret fake illusory moving falling rolling tutorial";
const NEGATIONS: &str = "no non not ignore disable";
/// What may come before `player` in the name of a character.
const WHICH_PLAYER: &str = "main the first second local my start spawn red green blue";
/// What a `player` that is no character plays.
const MEDIA: &str =
    "music audio sound sfx bgm video movie media animation anim cutscene record stream";
/// What makes an enemy of a creature's name: a `SlimeKing`.
const RANKS: &str = "king queen lord chief archer warrior knight mage shaman soldier brute minion";
/// Words for decoration that have other senses too, as in `Back Yard`, and so count only as the head.
const AMBIGUOUS: &str = "back front fore shadow";
/// Properties whose value says what their owner is.
const KIND_KEYS: &str = "type kind class";

static DICTIONARY: LazyLock<BTreeMap<&str, Meaning>> = LazyLock::new(|| {
    let each = |(meaning, words): (Meaning, &'static str)| {
        words.split_whitespace().map(move |word| (word, meaning))
    };
    MEANINGS.iter().copied().flat_map(each).collect()
});

fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|own| own == word)
}

fn look_up(word: &str) -> Option<Meaning> {
    DICTIONARY.get(word).copied()
}

/// A word in the singular, if it is one that this file knows.
fn known(word: &str) -> Option<String> {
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

/// `OneWayPlatforms2` is `oneway` and `platform`. Two known words with nothing between them are parted.
fn words(name: &str) -> Vec<String> {
    /// A longer name is a sentence, and no one's guess.
    const LONGEST_NAME: usize = 100;
    if name.len() > LONGEST_NAME {
        return Vec::new();
    }
    let snake = name.to_snake_case();
    let parts = snake.split(|c: char| !c.is_alphabetic()).filter(|part| part.chars().count() > 1);
    let (mut parts, mut words) = (parts.peekable(), Vec::new());
    while let Some(part) = parts.next() {
        let joined = parts.peek().and_then(|next| known(&format!("{part}{next}")));
        let halves = || {
            let cuts = (3..part.len()).filter_map(|at| part.split_at_checked(at));
            cuts.into_iter().find_map(|(first, second)| Some([known(first)?, known(second)?]))
        };
        if let Some(pair) = joined {
            parts.next();
            words.push(pair);
        } else if let Some(word) = known(part) {
            words.push(word);
        } else if let Some(halves) = halves() {
            words.extend(halves);
        } else {
            words.push(part.to_owned());
        }
    }
    words
}

/// The meaning of each word in a name that has one.
pub(super) fn mentions(name: &str) -> Vec<Meaning> {
    words(name).iter().filter_map(|word| look_up(word)).collect()
}

/// Whether a layer or a group is named as a background or as a foreground.
pub(super) fn decoration(name: &str) -> Option<Meaning> {
    let is_decoration =
        |meaning: &Meaning| matches!(meaning, Meaning::Background | Meaning::Foreground);
    let words = words(name);
    let plain =
        words.iter().filter(|word| !is_among(AMBIGUOUS, word)).filter_map(|word| look_up(word));
    plain.chain(of_identity(name)).find(is_decoration)
}

/// What a name, a class or a tag says that its owner is.
pub(super) fn of_identity(name: &str) -> Option<Meaning> {
    let mut words = words(name);
    // Many games put the category first, and set it off: `Enemy_Walker`.
    let category = words.first().filter(|first| {
        name.get(first.len()..).is_some_and(|rest| rest.starts_with(|c: char| !c.is_alphabetic()))
    });
    let category = category
        .filter(|first| is_among("enemy mob npc waypoint node", first))
        .and_then(|first| look_up(first));
    // Two words that add nothing to others do mean something by themselves.
    let alone = match words.last().map(String::as_str) {
        Some("character") => Some(Meaning::Cast),
        Some("box") => Some(Meaning::Prop),
        _ => None,
    };
    if let Some(end) = words.iter().position(|word| is_among("of with for", word)) {
        words.truncate(end);
    }
    let (mut start, mut is_place) = (None, false);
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
    let Some((head, modifiers)) = words.split_last() else { return start.or(alone) };
    match compound(head, modifiers).or(category)? {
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

fn compound(head: &str, modifiers: &[String]) -> Option<Meaning> {
    use Meaning::*;
    let has = |list: &str| modifiers.iter().any(|word| is_among(list, word));
    let Some(meaning) = look_up(head) else {
        return match look_up(modifiers.first()?)? {
            Enemy if is_among(RANKS, head) => Some(Enemy),
            Player => Some(PerhapsPlayer),
            _ => None,
        };
    };
    let mut said = modifiers.iter().filter_map(|word| look_up(word));
    match meaning {
        Walkable if has(NEGATIONS) => Some(Collision),
        _ if has(NEGATIONS) => None,
        Wall | Platform | Ground if has(CHANGING) => None,
        // A `SpikeBlock` kills, and a `BackWall` is for looks.
        Collision | Wall | Platform | Ground => {
            let outranks = |other: &Meaning| match other {
                OneWay | Ladder | Hazard => true,
                Background | Foreground => meaning != Collision,
                Collision => meaning == Platform,
                Walkable => meaning == Ground,
                _ => false,
            };
            said.find(outranks).or(Some(meaning))
        }
        Player if has(MEDIA) => None,
        Player if !modifiers.iter().all(|word| is_among(WHICH_PLAYER, word)) => Some(PerhapsPlayer),
        // A `PlayerStartLocation` is a start.
        Node if head == "location" => {
            said.find(|other| matches!(other, Player | Enemy | Start)).or(Some(Node))
        }
        _ => Some(meaning),
    }
}

/// What a property says of the terrain, from its name: `solid`, `walkable=false` or `kind=ladder`. Only the
/// whole of a key counts, since `breaksWalls` and `collisionDamage` do not make a wall.
pub(super) fn of_property(name: &str) -> Option<Meaning> {
    let (key, value) = name.split_once('=').map_or((name, None), |(key, value)| (key, Some(value)));
    // A member of a class comes after a dot.
    let mut words = words(key.rsplit('.').next()?);
    words.retain(|word| !is_among("is has can tile layer", word));
    let is_kind = words.last().is_some_and(|last| is_among(KIND_KEYS, last));
    let subject = &words[..words.len() - usize::from(is_kind)];
    let of_key = match subject {
        [] => None,
        [word] => look_up(word),
        [.., head] if matches!(look_up(head)?, Meaning::Collision | Meaning::Walkable) => {
            compound(head, &subject[..subject.len() - 1])
        }
        [first, head] if look_up(first) == Some(Meaning::OneWay) => compound(head, &subject[..1]),
        _ => return None,
    };
    match (of_key, value) {
        (_, None) => of_key.filter(|_| !is_kind),
        (Some(Meaning::Walkable), Some("false")) => Some(Meaning::Collision),
        (_, Some("false")) => None,
        (Some(Meaning::Collision), Some(value)) => of_identity(value).or(of_key),
        (None, Some(value)) if is_kind && subject == ["body"] => {
            value.eq_ignore_ascii_case("static").then_some(Meaning::Collision)
        }
        (None, Some(value)) if is_kind && subject.is_empty() => of_identity(value),
        (Some(Meaning::Earth), Some(value)) => of_identity(value),
        // `slope=left` and `hazard=fire`.
        (_, Some(_)) => of_key.filter(|key| key.is_terrain() || *key == Meaning::Walkable),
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
            (Some(Belonging), "EnemyBullet|PlayerCamera"),
            (
                None,
                "MusicPlayer|Guardrail|Automobile|Heron|PatrolBot|Goalkeeper|Forest|Skill|Wallet|EnemyRadar|Back Yard",
            ),
            (None, "BossArea|NoCollision|MovingPlatform|SecretWall|RockSpawner|Playground|壁|"),
        ] {
            names.split('|').for_each(|name| assert_eq!(of_identity(name), meaning, "{name}"));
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
            names.split('|').for_each(|name| assert_eq!(of_property(name), meaning, "{name}"));
        }
    }
}
