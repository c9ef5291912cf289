using System.Collections.Generic;
using System.Numerics;

namespace Lurcher
{
    /// <summary>A named place that scripts can score and travel to.</summary>
    public sealed class LevelNode
    {
        /// <summary>In a level file, the default radius is 3 meters.</summary>
        public LevelNode(string name, Vector2 at, float radius)
        {
            Name = name;
            At = at;
            Radius = radius;
        }

        public string Name { get; set; }
        public Vector2 At { get; set; }
        public float Radius { get; set; }
        public float Desirability { get; set; } = 100;
        /// <summary>The speed for an enemy that touches it while going left.</summary>
        public float? LeftSpeed { get; set; }
        /// <summary>The speed for an enemy that touches it while going right.</summary>
        public float? RightSpeed { get; set; }
        /// <summary>The height for an enemy to jump from it, or 0.</summary>
        public float Jump { get; set; }
        public List<string> Tags { get; } = new List<string>();
    }

    /// <summary>A link between two nodes of a platformer, which the designer adds or forbids.</summary>
    public sealed class HandLink
    {
        /// <summary>Takes the names of the two nodes.</summary>
        public HandLink(string from, string to)
        {
            From = from;
            To = to;
        }

        public string From { get; set; }
        public string To { get; set; }
        /// <summary>The height of its jump.</summary>
        public float? Jump { get; set; }
        /// <summary>The speed of its jump.</summary>
        public float? Speed { get; set; }
        /// <summary>The action by which the game moves the body, or null.</summary>
        public string Action { get; set; }
        /// <summary>How long that action takes.</summary>
        public float? Seconds { get; set; }
        public bool Forbid { get; set; }
    }

    /// <summary>A place where bodies enter.</summary>
    public sealed class SpawnPoint
    {
        public Vector2 At { get; set; }
        /// <summary>The direction that a body faces as it enters, or null for any.</summary>
        public Vector2? Facing { get; set; }
        /// <summary>What belongs here, such as "player".</summary>
        public List<string> Tags { get; } = new List<string>();
    }

    /// <summary>A named line for enemies to patrol.</summary>
    public sealed class PatrolPath
    {
        public PatrolPath(string name)
        {
            Name = name;
        }

        public string Name { get; set; }
        public List<Vector2> Points { get; } = new List<Vector2>();
        public bool Loops { get; set; }
    }
}
