using System.Numerics;
using System.Runtime.InteropServices;
using Lurcher.Interop;

namespace Lurcher
{
    /// <summary>A projectile in flight, for <see cref="Frame.Projectiles"/>.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct Projectile
    {
        /// <summary>The body that fired it.</summary>
        public ulong Owner;
        public Name Kind;
        /// <summary>Its owner's team, such as "player". No name stands for "enemy".</summary>
        public Name Team;
        public Vector2 Position;
        public Vector2 Velocity;
        public float Radius;
        public Hits Hits;

        public Projectile(ulong owner, ProjectileKind kind, Vector2 position, Vector2 velocity) : this()
        {
            Owner = owner;
            Kind = kind.Name;
            Position = position;
            Velocity = velocity;
            Radius = kind.Radius;
            Hits = kind.Hits;
        }

        /// <summary>Returns how far along its way to a point it first touches a body, from 0 to 1, or null.</summary>
        public float? FirstTouch(Vector2 to, Body body)
        {
            Projectile projectile = this;
            float fraction;
            Native.Check(Native.lurcher_projectile_first_touch(&projectile, to.X, to.Y, &body, &fraction));
            return Native.NullIfUnset(fraction);
        }
    }

    /// <summary>A kind of projectile from attacks.ron, as docs/fights.md describes.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct ProjectileKind
    {
        public Name Name;
        public float Radius, Damage, Knockback, Impulse, Lifetime;
        /// <summary>Subtract this from the velocity's y in each second, whichever way the game's y grows.</summary>
        public float Gravity;
        /// <summary>How many times it bounces off walls.</summary>
        public uint Bounces;
        /// <summary>How many bodies it passes through.</summary>
        public uint Pierces;
        byte throughWalls;
        public Hits Hits;
        /// <summary>The behavior that steers it, if any, for <see cref="Runtime.AttachProjectile"/>.</summary>
        public Name Script;

        public bool ThroughWalls { get => throughWalls != 0; set => throughWalls = Native.Flag(value); }
    }
}
