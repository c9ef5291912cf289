using System.Runtime.InteropServices;

namespace Lurcher
{
    /// <summary>One enemy's mind, as the last tick left it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Mind
    {
        public readonly Name Behavior;
        /// <summary>The state that ran last, or that will run first.</summary>
        public readonly Name State;
        /// <summary>The seconds since it entered that state.</summary>
        public readonly double StateTime;
        /// <summary>The seconds since its first tick.</summary>
        public readonly double Time;
        readonly byte isParked, isAsleep;

        /// <summary>Whether a fault has stopped its script.</summary>
        public bool IsParked => isParked != 0;

        public bool IsAsleep => isAsleep != 0;
    }
}
