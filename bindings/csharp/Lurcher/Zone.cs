using System;
using System.Numerics;
using System.Runtime.InteropServices;
using Lurcher.Interop;

namespace Lurcher
{
    public enum ZoneKind : uint
    {
        /// <summary>No zone, as for an attack with no shape.</summary>
        None = 0,
        /// <summary>A rectangle, whose length lies along the facing.</summary>
        Box = 1,
        /// <summary>A slice of a disk, whose middle is along the facing. With 360 degrees it is the disk.</summary>
        Arc = 2,
    }

    /// <summary>A place in the world that an attack covers, or that an enemy warns of.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct Zone
    {
        /// <summary>The most points in an outline.</summary>
        public const int MaxOutlinePoints = 50;

        public ZoneKind Kind;
        public Vector2 Center;
        public Vector2 Facing;
        public Vector2 Size;
        public float Radius;
        public float Degrees;
        byte needsCenter;

        /// <summary>Whether a body's center must be within an arc's angle, and not just some part of it.</summary>
        public bool NeedsCenter { get => needsCenter != 0; set => needsCenter = Native.Flag(value); }

        /// <summary>Says whether a body is in the zone, even partly. Walls make no difference.</summary>
        public bool Overlaps(Body body)
        {
            Zone zone = this;
            byte overlaps;
            Native.Check(Native.lurcher_zone_overlaps(&zone, &body, &overlaps));
            return overlaps != 0;
        }

        /// <summary>
        /// Writes points around the edge to a buffer, and returns the part that has them. A fan of triangles from the
        /// first point fills the zone.
        /// </summary>
        public Span<Vector2> Outline(Span<Vector2> buffer)
        {
            Zone zone = this;
            UIntPtr count;
            fixed (Vector2* points = &MemoryMarshal.GetReference(buffer))
            {
                Native.Check(Native.lurcher_zone_outline(&zone, points, (UIntPtr)buffer.Length, &count));
            }
            return buffer.Slice(0, (int)count);
        }
    }
}
