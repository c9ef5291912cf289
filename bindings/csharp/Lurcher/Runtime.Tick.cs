using System;
using System.Runtime.InteropServices;
using Lurcher.Interop;
using static Lurcher.Interop.Native;

namespace Lurcher
{
    // The one call that a game makes in each tick.
    public sealed unsafe partial class Runtime
    {
        /// <summary>What the last tick returned. It is empty after a tick that Lurcher has refused.</summary>
        public Decisions Decisions { get; } = new Decisions();

        /// <summary>
        /// Runs every enemy whose body is in the frame, and removes the frame's news. An enemy whose script faults
        /// throws nothing: it is parked, gives no intent, and leaves a diagnostic. If the frame is refused, no script
        /// has run, and the news stays.
        /// </summary>
        /// <param name="dt">The seconds since the previous tick. Zero is a pause, in which no script runs.</param>
        /// <param name="frame">The game's world.</param>
        /// <param name="game">Answers the vocabulary's functions. With null, each gives its default.</param>
        public Decisions Tick(float dt, Frame frame, IGame game = null)
        {
            if (frame == null) throw new ArgumentNullException(nameof(frame));
            return Tick(dt, frame.Bodies.AsSpan(), frame, game);
        }

        /// <summary>Does the same for bodies that the game keeps itself, which take the place of the frame's.</summary>
        public Decisions Tick(float dt, ReadOnlySpan<Body> bodies, Frame frame = null, IGame game = null)
        {
            using (Enter())
            fixed (Body* pinned = &MemoryMarshal.GetReference(bodies))
            {
                var native = new NativeFrame(dt, pinned, bodies.Length);
                if (frame != null) native.Fill(frame, arena);

                NativeDecisions decided;
                Status status = game == null
                    ? lurcher_tick(handle, &native, null, &decided)
                    : TickWithCallbacks(&native, game, &decided);
                Decisions.CopyFrom(&decided);
                if (status == Status.BadArgument) ThrowForBlankBody(pinned, bodies.Length);
                Check(status);

                if (frame != null) native.RemoveNewsFrom(frame);
                return Decisions;
            }
        }

        Status TickWithCallbacks(NativeFrame* frame, IGame game, NativeDecisions* decided)
        {
            NativeGame native = callbacks.Begin(game);
            try
            {
                return lurcher_tick(handle, frame, &native, decided);
            }
            finally
            {
                callbacks.End();
            }
        }

        // The library would tell of a field that C# does not show.
        static void ThrowForBlankBody(Body* bodies, int count)
        {
            for (int i = 0; i < count; i++)
            {
                if (bodies[i].IsFromRuntime) continue;
                throw new LurcherException(Status.BadArgument,
                    $"the body at index {i} is blank: make it with Runtime.DefaultBody or Runtime.BodyFor");
            }
        }
    }
}
