//! Converts a level between a game's units and meters.

use super::Level;
use crate::api::Scale;

impl Scale {
    pub fn level(self, level: &mut Level) {
        level.walls.iter_mut().for_each(|wall| self.corners(&mut wall.min, &mut wall.max));
        level.hazards.iter_mut().for_each(|hazard| self.corners(&mut hazard.min, &mut hazard.max));
        level.areas.iter_mut().for_each(|area| self.corners(&mut area.min, &mut area.max));
        level.bounds.iter_mut().for_each(|bounds| self.corners(&mut bounds.min, &mut bounds.max));
        let (mut points, mut lengths) = (Vec::new(), vec![&mut level.gravity]);
        level.slopes.iter_mut().for_each(|slope| points.extend([&mut slope.from, &mut slope.to]));
        level
            .portals
            .iter_mut()
            .for_each(|portal| points.extend([&mut portal.from, &mut portal.to]));
        points.extend(level.polygons.iter_mut().flat_map(|polygon| &mut polygon.points));
        points.extend(level.spawns.iter_mut().map(|spawn| &mut spawn.at));
        points.extend(level.hazards.iter_mut().flat_map(|hazard| &mut hazard.points));
        for platform in &mut level.platforms {
            points.push(&mut platform.at);
            lengths.extend([&mut platform.width, &mut platform.rise]);
        }
        for ladder in &mut level.ladders {
            points.push(&mut ladder.at);
            lengths.push(&mut ladder.height);
        }
        for node in &mut level.nodes {
            points.push(&mut node.at);
            lengths.extend(
                [&mut node.radius, &mut node.jump]
                    .into_iter()
                    .chain(&mut node.left_speed)
                    .chain(&mut node.right_speed),
            );
        }
        level
            .links
            .iter_mut()
            .for_each(|link| lengths.extend(link.jump.iter_mut().chain(&mut link.speed)));
        points.into_iter().for_each(|point| *point = self.point(*point));
        lengths.into_iter().for_each(|length| *length = self.length(*length));
    }
}
