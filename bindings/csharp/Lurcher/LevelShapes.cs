using System.Collections.Generic;
using System.Numerics;
using System.Runtime.InteropServices;
using Lurcher.Interop;

namespace Lurcher
{
    /// <summary>A solid rectangle.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Wall
    {
        public Vector2 Min, Max;
        byte hasId;
        ulong id;

        public Wall(Vector2 min, Vector2 max, ulong? id = null) : this()
        {
            Min = min;
            Max = max;
            Id = id;
        }

        /// <summary>The id for <see cref="Runtime.SetWall"/> and <see cref="Runtime.RemoveWall"/>.</summary>
        public ulong? Id
        {
            get => hasId != 0 ? id : (ulong?)null;
            set
            {
                hasId = Native.Flag(value.HasValue);
                id = value ?? 0;
            }
        }
    }

    /// <summary>The solid triangle under a line.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Slope
    {
        public Vector2 From, To;
    }

    /// <summary>A solid with any outline, of 2 to 512 points.</summary>
    public sealed class Polygon
    {
        public List<Vector2> Points { get; } = new List<Vector2>();
    }

    /// <summary>A rectangle that top-down and flying routes prefer to go around.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Area
    {
        public Vector2 Min, Max;
        /// <summary>How many times its length a way through it counts as, from 1 to 100.</summary>
        public float Cost;
    }

    /// <summary>A one-way platform.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Platform
    {
        /// <summary>The left end.</summary>
        public Vector2 At;
        public float Width;
        /// <summary>How much higher the right end is than the left.</summary>
        public float Rise;
    }

    /// <summary>A one-way platform that the game moves. <see cref="Frame.Platforms"/> says where it is.</summary>
    public sealed class MovingPlatform
    {
        /// <summary>The stops of its left end.</summary>
        public List<Vector2> Points { get; } = new List<Vector2>();
        public float Width { get; set; }
        public float Speed { get; set; }
        /// <summary>The seconds for which it rests at each stop.</summary>
        public float Wait { get; set; }
        /// <summary>Whether it goes from the last stop to the first, and not back the way it came.</summary>
        public bool Loops { get; set; }
    }

    /// <summary>A ladder, one meter wide.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Ladder
    {
        /// <summary>The middle of its foot.</summary>
        public Vector2 At;
        public float Height;
    }

    /// <summary>A rectangle, or a shape within a rectangle, that kills whatever touches it.</summary>
    public sealed class Hazard
    {
        public Vector2 Min { get; set; }
        public Vector2 Max { get; set; }
        /// <summary>The corners of its shape. With none, it fills the rectangle.</summary>
        public List<Vector2> Points { get; } = new List<Vector2>();
    }

    /// <summary>A one-way door.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Portal
    {
        public Vector2 From, To;
    }

    /// <summary>A rectangle of the playable part of a top-down level.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct LevelBounds
    {
        public Vector2 Min, Max;
    }
}
