using System;
using System.Numerics;
using System.Runtime.InteropServices;
using Lurcher.Interop;

namespace Lurcher
{
    /// <summary>An attack from attacks.ron, as docs/fights.md describes.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct Attack
    {
        public Name Name;
        /// <summary>The seconds of one of the three phases. It can hit only in the second.</summary>
        public float Startup, Active, Recovery;
        /// <summary>The health that a hit takes. It also multiplies the damage of the gun's shots.</summary>
        public float Damage;
        /// <summary>The speed at which a hit throws its victim back.</summary>
        public float Knockback;
        /// <summary>A further shove, which moves a heavy victim less than a light one.</summary>
        public float Impulse;
        /// <summary>The speed at which the attacker moves ahead during the active phase.</summary>
        public float Lunge;
        public Hits Hits;
        public AttackShape Shape;
        public Gun Gun;
        /// <summary>If it exists, it takes the place of <see cref="Gun"/> in a platformer.</summary>
        public Gun PlatformerGun;

        /// <summary>The age at which it has ended.</summary>
        public float Seconds => Startup + Active + Recovery;

        /// <summary>Returns what it does in the step from one age to another, in seconds since it began.</summary>
        public AttackStage Stage(Body attacker, float oldAge, float age)
        {
            Attack attack = this;
            AttackStage stage;
            Native.Check(Native.lurcher_attack_stage(&attack, &attacker, oldAge, age, &stage));
            return stage;
        }

        /// <summary>Returns the impulse with which a hit throws the victim away from the attacker.</summary>
        public Vector2 ImpulseOn(Body attacker, Body victim)
        {
            Attack attack = this;
            Vector2 impulse;
            Native.Check(Native.lurcher_attack_impulse(&attack, &attacker, &victim, &impulse));
            return impulse;
        }
    }

    public enum AttackPhase : uint { Startup = 0, Active = 1, Recovery = 2 }

    /// <summary>What an attack is doing during one step.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct AttackStage
    {
        /// <summary>A step in which the active phase begins is always active, so no step is too long to hit.</summary>
        public readonly AttackPhase Phase;
        /// <summary>How much of that phase has passed, from 0 to 1.</summary>
        public readonly float Progress;
        /// <summary>The place that the attack covers. It hits there only while it is active.</summary>
        public readonly Zone Zone;
    }

    public enum ShapeKind : uint
    {
        /// <summary>The attack hits nothing itself.</summary>
        None = 0,
        Box = 1,
        Circle = 2,
        /// <summary>A slice of a disk around the attacker's center.</summary>
        Arc = 3,
        /// <summary>A slice that extends its radius past the attacker's edge.</summary>
        Reach = 4,
    }

    /// <summary>The shape of an attack. <see cref="Attack.Stage"/> places it in the world.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct AttackShape
    {
        public ShapeKind Kind;
        /// <summary>From the attacker's center, with x the way that the attacker faces.</summary>
        public Vector2 Offset;
        public Vector2 Size;
        public float Radius;
        public float Degrees;
    }

    /// <summary>The shots that an attack fires as its active phase begins.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct Gun
    {
        /// <summary>The name for <see cref="Runtime.GetProjectileKind"/>.</summary>
        public Name Projectile;
        float speed, range;
        /// <summary>The number of shots, up to 1,000.</summary>
        public uint Count;
        /// <summary>The degrees from the first shot to the last.</summary>
        public float Spread;
        /// <summary>The seconds until the shooter can fire again.</summary>
        public float Reload;
        /// <summary>How far away enemies hear a player fire it.</summary>
        public float Noise;

        /// <summary>Whether the attack has this gun at all.</summary>
        public bool Exists => !Projectile.IsNone;

        /// <summary>The speed of each shot, or null if the shooter's body decides.</summary>
        public float? Speed { get => Native.NullIfUnset(speed); set => speed = value ?? Native.Unset; }

        /// <summary>Unless this is null, a shot does not fly, but hits at once whatever is this near.</summary>
        public float? Range { get => Native.NullIfUnset(range); set => range = value ?? Native.Unset; }

        /// <summary>
        /// Writes the direction of each shot to a buffer, and returns the part that has them. Each is as long as the
        /// aim, so give an aim of length 1.
        /// </summary>
        public Span<Vector2> Directions(Vector2 aim, Span<Vector2> buffer)
        {
            Gun gun = this;
            UIntPtr count;
            fixed (Vector2* points = &MemoryMarshal.GetReference(buffer))
            {
                Native.Check(Native.lurcher_gun_directions(&gun, aim.X, aim.Y, points, (UIntPtr)buffer.Length, &count));
            }
            return buffer.Slice(0, (int)count);
        }
    }
}
