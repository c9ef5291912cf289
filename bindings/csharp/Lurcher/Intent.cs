using System.Numerics;
using System.Runtime.InteropServices;
using Lurcher.Interop;

namespace Lurcher
{
    /// <summary>How a walker is crossing a gap, from which a game can choose an animation.</summary>
    public enum LinkKind : uint
    {
        None = 0,
        Walk = 1,
        /// <summary>It falls off an edge, or through a one-way platform.</summary>
        Drop = 2,
        Jump = 3,
        Ladder = 4,
        Portal = 5,
        AirJump = 6,
        Dash = 7,
        WallJump = 8,
        /// <summary>It rides a moving platform.</summary>
        Ride = 9,
        /// <summary>The game moves it, by the action of a hand-made link.</summary>
        Action = 10,
    }

    /// <summary>
    /// How one enemy wants to move in this tick. Apply the parts that your game has a use for. A part is null if the
    /// script did not ask for it.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly unsafe struct Intent
    {
        public readonly ulong Id;
        /// <summary>Apply it for the length of the physics step.</summary>
        public readonly Vector2 Force;
        /// <summary>Apply it once.</summary>
        public readonly Vector2 Impulse;
        readonly Vector2 velocity, facing, aim, teleport;
        readonly float run, jump, climb, rise;
        readonly byte hasVelocity, hasFacing, hasAim, hasTeleport, hasRun, hasJump, hasClimb, hasRise;
        readonly byte holdJump, dash, despawns;
        public readonly LinkKind Link;
        readonly Vector2 landing;
        // It points into the library's memory, so it is followed only before the tick returns.
        internal readonly NativeTelegraph* Telegraph;

        /// <summary>The velocity to move at, for a body that is moved and not pushed.</summary>
        public Vector2? Velocity => hasVelocity != 0 ? velocity : (Vector2?)null;

        /// <summary>The direction to look in.</summary>
        public Vector2? Facing => hasFacing != 0 ? facing : (Vector2?)null;

        /// <summary>The last point that the script pushed toward or followed. It is only for display.</summary>
        public Vector2? Aim => hasAim != 0 ? aim : (Vector2?)null;

        /// <summary>The position to put the enemy at.</summary>
        public Vector2? Teleport => hasTeleport != 0 ? teleport : (Vector2?)null;

        /// <summary>The horizontal speed to hold. Positive is to the right.</summary>
        public float? Run => hasRun != 0 ? run : (float?)null;

        /// <summary>The height to jump, in the tick in which the button is pressed.</summary>
        public float? Jump => hasJump != 0 ? jump : (float?)null;

        /// <summary>The upward speed on a ladder. A negative speed also drops through a one-way platform.</summary>
        public float? Climb => hasClimb != 0 ? climb : (float?)null;

        /// <summary>The upward speed to have in this tick, whatever gravity does.</summary>
        public float? Rise => hasRise != 0 ? rise : (float?)null;

        /// <summary>Whether the jump button is down.</summary>
        public bool HoldJump => holdJump != 0;

        /// <summary>Whether to start a dash, in the direction of <see cref="Run"/>.</summary>
        public bool Dash => dash != 0;

        /// <summary>Whether to remove the enemy, with no death, and detach its mind.</summary>
        public bool Despawns => despawns != 0;

        /// <summary>Where its feet should land on its <see cref="Link"/>.</summary>
        public Vector2? Landing => Link != LinkKind.None ? landing : (Vector2?)null;
    }
}
