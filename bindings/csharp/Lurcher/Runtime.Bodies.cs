using System.Numerics;
using Lurcher.Interop;
using static Lurcher.Interop.Native;

namespace Lurcher
{
    // Making bodies, and giving them minds.
    public sealed unsafe partial class Runtime
    {
        /// <summary>
        /// Returns a body of the default size, mass, speed and jump, with no tags. In a platformer a body's position is
        /// at its feet, so set the level first.
        /// </summary>
        public Body DefaultBody(ulong id, Vector2 at)
        {
            var body = new Body();
            using (Enter()) Check(lurcher_default_body(handle, id, at.X, at.Y, &body));
            return body;
        }

        /// <summary>Returns the body that a behavior declares, or null for a director, which needs none.</summary>
        public DeclaredBody BodyFor(string behavior, ulong id, Vector2 at)
        {
            using (Enter())
            {
                var declared = new NativeDeclaredBody();
                Check(lurcher_body_for(handle, arena.Text(behavior, nameof(behavior)), id, at.X, at.Y, &declared));
                return declared.Read();
            }
        }

        /// <summary>
        /// Gives a body a fresh mind that runs a behavior, in place of any that it had. The mind runs in each tick
        /// that has the body.
        /// </summary>
        public void Attach(ulong id, string behavior)
        {
            using (Enter()) Check(lurcher_attach(handle, id, arena.Text(behavior, nameof(behavior))));
        }

        /// <summary>Drops a body's mind, if it has one.</summary>
        public void Detach(ulong id)
        {
            using (Enter()) Check(lurcher_detach(handle, id));
        }

        /// <summary>Starts a mind afresh, as for a respawn. It keeps what the game has set, such as params.</summary>
        public void Restart(ulong id)
        {
            using (Enter()) Check(lurcher_restart(handle, id));
        }

        /// <summary>
        /// Grants a script's request: attaches the behavior to the id with its params and its owner, and returns its
        /// body, or null for a director.
        /// </summary>
        public DeclaredBody Spawn(ulong id, SpawnRequest request)
        {
            using (Enter())
            {
                NativeSpawnRequest native = NativeSpawnRequest.From(request, arena);
                var declared = new NativeDeclaredBody();
                Check(lurcher_spawn(handle, id, &native, &declared));
                return declared.Read();
            }
        }
    }
}
