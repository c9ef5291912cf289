using System.Numerics;

namespace Lurcher
{
    /// <summary>
    /// The game's answers to its scripts. They are asked for only during a tick, on the thread that called it, and
    /// cannot use the runtime. An exception becomes a fault on the script's line.
    /// </summary>
    public interface IGame
    {
        /// <summary>Answers a call of one of the vocabulary's functions. For any other, return its default.</summary>
        Value Call(GameCall call);
    }

    /// <summary>A game in which more than the level blocks sight.</summary>
    public interface IGameWithObstacles : IGame
    {
        /// <summary>Returns the first point on the line that one of the game's own obstacles blocks, or null.</summary>
        Vector2? Ray(Vector2 from, Vector2 to);
    }

    /// <summary>A script's call of one of the vocabulary's functions.</summary>
    public readonly struct GameCall
    {
        public readonly Name Name;
        /// <summary>The enemy whose script is running.</summary>
        public readonly ulong Caller;
        /// <summary>The body before the colon.</summary>
        public readonly ulong Body;
        /// <summary>One value for each argument that the vocabulary declares.</summary>
        public readonly SmallList<Value> Arguments;
        /// <summary>The result that the vocabulary declares.</summary>
        public readonly Value Default;

        internal GameCall(Name name, ulong caller, ulong body, SmallList<Value> arguments, Value byDefault)
        {
            Name = name;
            Caller = caller;
            Body = body;
            Arguments = arguments;
            Default = byDefault;
        }
    }
}
