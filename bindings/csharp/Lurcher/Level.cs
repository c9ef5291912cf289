using System.Collections.Generic;

namespace Lurcher
{
    /// <summary>
    /// A level in the game's units. A new one is an empty top-down level, and docs/files.md describes each list. In
    /// every rectangle, Min has the lesser x and y, whichever way y grows.
    /// </summary>
    public sealed class Level
    {
        /// <summary>Whether it is seen from the side, with gravity, and not from above.</summary>
        public bool IsPlatformer { get; set; }
        /// <summary>The downward acceleration in a platformer. It is positive whichever way y grows.</summary>
        public float Gravity { get; set; }
        /// <summary>It is null in a level with no tiles.</summary>
        public TileGrid Grid { get; set; }
        public List<Wall> Walls { get; } = new List<Wall>();
        public List<Slope> Slopes { get; } = new List<Slope>();
        public List<Polygon> Polygons { get; } = new List<Polygon>();
        public List<Area> Areas { get; } = new List<Area>();
        public List<Platform> Platforms { get; } = new List<Platform>();
        public List<MovingPlatform> MovingPlatforms { get; } = new List<MovingPlatform>();
        public List<Ladder> Ladders { get; } = new List<Ladder>();
        public List<Hazard> Hazards { get; } = new List<Hazard>();
        public List<Portal> Portals { get; } = new List<Portal>();
        public List<LevelBounds> Bounds { get; } = new List<LevelBounds>();
        public List<LevelNode> Nodes { get; } = new List<LevelNode>();
        public List<HandLink> Links { get; } = new List<HandLink>();
        public List<SpawnPoint> Spawns { get; } = new List<SpawnPoint>();
        public List<PatrolPath> Paths { get; } = new List<PatrolPath>();
    }
}
