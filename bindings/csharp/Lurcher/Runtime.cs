using System;
using System.Threading;
using Lurcher.Interop;
using static Lurcher.Interop.Native;

namespace Lurcher
{
    /// <summary>
    /// Runs the enemies' scripts. Any thread may use it, but only one at a time. A call that Lurcher refuses throws a
    /// <see cref="LurcherException"/>, and the runtime stays usable. Lengths are in the game's units.
    /// </summary>
    public sealed unsafe partial class Runtime : IDisposable
    {
        readonly Arena arena = new Arena();
        readonly Callbacks callbacks = new Callbacks();
        // It is 0 once the runtime has been disposed of.
        ulong handle;
        // It is 1 during a call.
        int isBusy;

        /// <summary>Makes a runtime for a game in meters with y up.</summary>
        public Runtime() : this(new Config()) { }

        /// <summary>Makes a runtime with no scripts, whose level is an endless plain.</summary>
        public Runtime(Config config)
        {
            NativeConfig native = NativeConfig.From(config);
            ulong made;
            Check(lurcher_create(&native, &made));
            handle = made;
        }

        ~Runtime()
        {
            if (handle != 0) Destroy();
        }

        /// <summary>The native library's version, such as "0.1.0".</summary>
        public static string Version => Utf8.Read(lurcher_version());

        /// <summary>Ends the recording, stops listening and watching, and frees the scripts and the minds.</summary>
        public void Dispose()
        {
            if (handle == 0) return;
            using (Enter()) Destroy();
            GC.SuppressFinalize(this);
        }

        /// <summary>Sets the seed for the minds that are attached or restarted from now on.</summary>
        public void SetSeed(ulong seed)
        {
            using (Enter()) Check(lurcher_set_seed(handle, seed));
        }

        /// <summary>
        /// Lets the workbench attach under a name, on the loopback address. Whoever attaches can replace your scripts,
        /// so do not call this in the build that you ship.
        /// </summary>
        public void Listen(string name)
        {
            using (Enter()) Check(lurcher_listen(handle, arena.Text(name, nameof(name))));
        }

        /// <summary>Closes the workbench's port and its connections.</summary>
        public void StopListening()
        {
            using (Enter()) Check(lurcher_stop_listening(handle));
        }

        /// <summary>
        /// Says whether the workbench asks the game to stand still. To honor that, call this once in each frame, and
        /// skip the frame's update if it says so.
        /// </summary>
        public bool ShouldPause()
        {
            byte shouldPause;
            using (Enter()) Check(lurcher_should_pause(handle, &shouldPause));
            return shouldPause != 0;
        }

        void Destroy()
        {
            lurcher_destroy(handle);
            handle = 0;
            arena.Free();
            callbacks.Free();
        }

        /// <summary>
        /// Starts a call. Until it ends, neither another call nor the finalizer can take away the arena, or the memory
        /// that the library has lent. So copy all results before it ends.
        /// </summary>
        CallScope Enter()
        {
            if (Interlocked.Exchange(ref isBusy, 1) != 0)
            {
                throw new LurcherException(Status.Busy,
                    "the runtime is in another call: a callback cannot use it, and only one thread can at a time");
            }
            if (handle == 0)
            {
                Volatile.Write(ref isBusy, 0);
                throw new ObjectDisposedException(nameof(Runtime));
            }
            arena.Reset();
            return new CallScope(this);
        }

        struct CallScope : IDisposable
        {
            readonly Runtime runtime;

            public CallScope(Runtime runtime)
            {
                this.runtime = runtime;
            }

            public void Dispose()
            {
                Volatile.Write(ref runtime.isBusy, 0);
                GC.KeepAlive(runtime);
            }
        }
    }
}
