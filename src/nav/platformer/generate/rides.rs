//! Makes the links that ride a moving platform from one stop to the next.

use glam::Vec2;

use super::Site;
use crate::{
    api::LinkKind,
    mind::LinkTraversal,
    nav::platformer::{ledges::LedgePoint, map_link::MapLink},
    space::ColliderKind,
};

/// Returns a link for each trip on which a body in the middle of the platform meets no wall and no
/// hazard. `stops` has the index of each stop's ledge, for each platform.
pub(in crate::nav::platformer) fn ride_links(site: Site, stops: &[Vec<usize>]) -> Vec<MapLink> {
    let size = site.ballistics.gait.size;
    let mut links = Vec::new();
    for (platform, stops) in site.terrain.level().moving_platforms.iter().zip(stops) {
        for trip in platform.trips() {
            let [from, to] = [trip.0, trip.1].map(|stop| LedgePoint {
                ledge: stops[stop],
                at: site.ledges[stops[stop]].middle(),
            });
            let [start, end] = [from, to].map(|point| point.at + Vec2::Y * size.y / 2.0);
            let is_harmful = ColliderKind::is_solid_or_hazard;
            if site.terrain.is_clear(size, start, end, is_harmful) {
                let traversal =
                    LinkTraversal { landing: to.at, ..LinkTraversal::new(from.at, 0.0, 0.0) };
                let seconds = platform.wait + platform.travel_seconds(trip);
                links
                    .push(MapLink { seconds, ..MapLink::new(LinkKind::Ride, from, to, traversal) });
            }
        }
    }
    links
}
