using System.Numerics;
using System.Runtime.InteropServices;

namespace Lurcher
{
    /// <summary>The warnings that an enemy shows on its body in one tick. They are only for display.</summary>
    public readonly struct Telegraph
    {
        /// <summary>The enemy that shows them.</summary>
        public readonly ulong By;
        /// <summary>The color to draw the body in.</summary>
        public readonly Tint? Tint;
        /// <summary>Whether the body blinks.</summary>
        public readonly bool Flash;
        /// <summary>How full a bar over the body is, from 0 to 1.</summary>
        public readonly float? Meter;
        /// <summary>A symbol or a word to show over the body, or null.</summary>
        public readonly string Icon;

        internal Telegraph(ulong by, Tint? tint, bool flash, float? meter, string icon)
        {
            By = by;
            Tint = tint;
            Flash = flash;
            Meter = meter;
            Icon = icon;
        }
    }

    /// <summary>A color in sRGB.</summary>
    public readonly struct Tint
    {
        public readonly byte Red, Green, Blue;

        public Tint(byte red, byte green, byte blue)
        {
            Red = red;
            Green = green;
            Blue = blue;
        }
    }

    /// <summary>A place that an enemy warns is about to be dangerous.</summary>
    public readonly struct DangerZone
    {
        public readonly ulong By;
        public readonly Zone Zone;

        internal DangerZone(ulong by, Zone zone)
        {
            By = by;
            Zone = zone;
        }
    }

    /// <summary>An enemy that shows where it is looking.</summary>
    public readonly struct Lookout
    {
        public readonly ulong By;
        public readonly SightCone Cone;

        internal Lookout(ulong by, SightCone cone)
        {
            By = by;
            Cone = cone;
        }
    }

    /// <summary>An enemy's field of view, with its tip at the enemy's center. Walls cut it short.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct SightCone
    {
        public readonly Vector2 Facing;
        public readonly float Range;
        public readonly float Degrees;
        /// <summary>How near the enemy is to noticing a body in the cone, from 0 to 1.</summary>
        public readonly float Alertness;
    }
}
