namespace Lurcher
{
    /// <summary>The settings of a runtime.</summary>
    public sealed class Config
    {
        /// <summary>Each enemy's random numbers depend only on this and on its id.</summary>
        public ulong Seed { get; set; }
        /// <summary>How many of the game's units, such as pixels, make a meter. Scripts always see meters.</summary>
        public float UnitsPerMeter { get; set; } = 1;
        /// <summary>Whether the game's y grows downward. Scripts always see y up.</summary>
        public bool YDown { get; set; }
        /// <summary>How many threads enemies think on, or 0 for one on each core. It changes no result.</summary>
        public int Threads { get; set; } = 1;
        public Limits Limits { get; } = new Limits();
    }

    /// <summary>The limits that docs/limits.md describes. A limit that is 0 has its default.</summary>
    public sealed class Limits
    {
        public uint ScriptBytes { get; set; }
        public uint FileBytes { get; set; }
        public uint Bodies { get; set; }
        public uint SpawnPopulation { get; set; }
        public uint MemoryValues { get; set; }
        public uint MemoryDepth { get; set; }
        public uint CallBytes { get; set; }
        public uint HeapBytes { get; set; }
        public uint CallSteps { get; set; }
        public uint CallMillis { get; set; }
    }
}
