using System;

namespace Lurcher
{
    /// <summary>The kind of a failure.</summary>
    public enum Status
    {
        Ok = 0,
        /// <summary>A struct was not made as its comment says, or an enum has none of its values.</summary>
        BadArgument = 1,
        /// <summary>The library has no such runtime. C# throws <see cref="ObjectDisposedException"/> first.</summary>
        StaleHandle = 2,
        /// <summary>The runtime is in another call, on this thread or on another.</summary>
        Busy = 3,
        /// <summary>Some scripts did not load, and keep their last good code. The other scripts did load.</summary>
        BrokenScripts = 4,
        /// <summary>A file, a folder or a port cannot be read, written or opened, or a file has errors.</summary>
        BadFile = 5,
        /// <summary>There is no behavior, attack, projectile or memory slot of that name.</summary>
        UnknownName = 6,
        /// <summary>The body has no mind.</summary>
        NotAttached = 7,
        /// <summary>The config, frame, level, tile, snapshot, param or value does not fit.</summary>
        Refused = 8,
        /// <summary>Lurcher has a bug. All that you can still do with the runtime is to dispose of it.</summary>
        InternalError = 9,
    }

    /// <summary>Says why Lurcher has refused a call. The runtime stays usable.</summary>
    public sealed class LurcherException : Exception
    {
        internal LurcherException(Status status, string message) : base(message)
        {
            Status = status;
        }

        public Status Status { get; }
    }
}
