using System.Runtime.InteropServices;
using Lurcher.Interop;

namespace Lurcher
{
    /// <summary>
    /// How the game's character controller moves a body in a platformer, as docs/platformer.md describes. Change the
    /// one that a body comes with, as in <c>body.Movement.AirJumps = 1</c>. A new one is all zeros, which is refused.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Movement
    {
        float acceleration, braking, airAcceleration;
        /// <summary>What gravity is multiplied by while it is not rising.</summary>
        public float FallGravity;
        float maxFall, jumpCut;
        /// <summary>How many times it can jump in the air before it lands.</summary>
        public uint AirJumps;
        float wallJumpAway, wallJumpHeight, dashSpeed, dashSeconds;
        /// <summary>The height of the highest obstacle that it walks up onto.</summary>
        public float StepUp;

        /// <summary>How fast its speed approaches its run on the ground, or null for at once.</summary>
        public float? Acceleration
        {
            get => Native.NullIfUnset(acceleration);
            set => acceleration = value ?? Native.Unset;
        }

        /// <summary>How fast it stops on the ground with no run.</summary>
        public float? Braking
        {
            get => Native.NullIfUnset(braking);
            set => braking = value ?? Native.Unset;
        }

        /// <summary>How fast its speed approaches its run in the air.</summary>
        public float? AirAcceleration
        {
            get => Native.NullIfUnset(airAcceleration);
            set => airAcceleration = value ?? Native.Unset;
        }

        /// <summary>Its top falling speed.</summary>
        public float? MaxFall
        {
            get => Native.NullIfUnset(maxFall);
            set => maxFall = value ?? Native.Unset;
        }

        /// <summary>What letting go of the jump button multiplies its upward speed by.</summary>
        public float? JumpCut
        {
            get => Native.NullIfUnset(jumpCut);
            set => jumpCut = value ?? Native.Unset;
        }

        /// <summary>The speed at which a wall jump leaves the wall. Set it together with the height.</summary>
        public float? WallJumpAway
        {
            get => Native.NullIfUnset(wallJumpAway);
            set => wallJumpAway = value ?? Native.Unset;
        }

        /// <summary>The height of a wall jump, or null if it has none.</summary>
        public float? WallJumpHeight
        {
            get => Native.NullIfUnset(wallJumpHeight);
            set => wallJumpHeight = value ?? Native.Unset;
        }

        /// <summary>The speed of its dash. Set it together with the seconds.</summary>
        public float? DashSpeed
        {
            get => Native.NullIfUnset(dashSpeed);
            set => dashSpeed = value ?? Native.Unset;
        }

        /// <summary>How long its dash lasts, or null if it has none.</summary>
        public float? DashSeconds
        {
            get => Native.NullIfUnset(dashSeconds);
            set => dashSeconds = value ?? Native.Unset;
        }
    }
}
