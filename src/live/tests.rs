//! Frames survive being written as differences. `tests/all/library/live/` tests the link as a whole.

use proptest::{prelude::*, test_runner::RngSeed};

use super::frame_delta::KnownBodies;
use crate::api::{Body, Footing, Frame};

/// Returns a body whose parts each take one of a few values, so that most parts repeat and some change.
fn body(id: u64, [x, speed, health, tag, footing]: [u8; 5]) -> Body {
    let number = |choice: u8| [0.0, -0.0, 1.5][usize::from(choice)];
    let body = Body::new(id, (number(x), 2.0)).with_velocity((1.0, number(speed)));
    let body = body.with_tag(["enemy", "enemy", "boss"][usize::from(tag)]);
    let body =
        body.with_footing([Footing::Air, Footing::Air, Footing::Ground][usize::from(footing)]);
    body.with_field("health", number(health))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn frames_come_back_to_the_bit_as_bodies_come_go_and_change_places(
        frames in prop::collection::vec(
            (prop::sample::subsequence((0..6_u64).collect::<Vec<_>>(), 0..=6).prop_shuffle(),
             prop::collection::vec(prop::array::uniform5(0..3_u8), 6),
             prop::bool::weighted(0.1)),
            1..30,
        )
    ) {
        let (mut writer, mut reader) = (KnownBodies::default(), KnownBodies::default());
        for (ids, parts, starts_over) in frames {
            if starts_over {
                writer.clear();
                reader = KnownBodies::default();
            }
            let mut frame = Frame::new(0.1);
            frame.bodies.extend(ids.into_iter().zip(parts).map(|(id, parts)| body(id, parts)));
            // Unlike `==`, the text tells 0 from -0.
            prop_assert_eq!(format!("{:?}", reader.read(writer.write(&frame))), format!("{:?}", Some(frame)));
        }
    }
}

#[test]
fn a_frame_that_needs_an_earlier_one_is_refused_without_it() {
    let frame = Frame::new(0.1).with_body(body(1, [0; 5]));
    let mut writer = KnownBodies::default();
    writer.write(&frame);
    assert_eq!(KnownBodies::default().read(writer.write(&frame)), None);
}
