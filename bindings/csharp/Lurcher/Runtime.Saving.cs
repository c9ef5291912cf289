using System;
using System.Runtime.InteropServices;
using static Lurcher.Interop.Native;

namespace Lurcher
{
    // Saved games, rollback and recordings.
    public sealed unsafe partial class Runtime
    {
        /// <summary>
        /// Returns every mind, and the walls and tiles that the game has changed. The bytes can be restored on any
        /// platform, and by later versions of Lurcher.
        /// </summary>
        public byte[] Snapshot()
        {
            using (Enter()) return BorrowSnapshot().ToArray();
        }

        /// <summary>
        /// Does the same with no garbage, for a game that rolls back. It replaces a buffer that is null or too small,
        /// and returns the number of bytes.
        /// </summary>
        public int Snapshot(ref byte[] buffer)
        {
            using (Enter())
            {
                ReadOnlySpan<byte> bytes = BorrowSnapshot();
                if (buffer == null || buffer.Length < bytes.Length) buffer = new byte[bytes.Length + bytes.Length / 2];
                bytes.CopyTo(buffer);
                return bytes.Length;
            }
        }

        /// <summary>Puts the minds, walls and tiles back as a snapshot has them. Load the scripts first.</summary>
        public void Restore(ReadOnlySpan<byte> snapshot)
        {
            using (Enter())
            fixed (byte* bytes = &MemoryMarshal.GetReference(snapshot))
            {
                Check(lurcher_restore(handle, bytes, (UIntPtr)snapshot.Length));
            }
        }

        /// <summary>Returns one enemy's mind, as for a room that is unloaded. It runs until you detach it.</summary>
        public byte[] SaveMind(ulong id)
        {
            using (Enter())
            {
                byte* bytes;
                UIntPtr length;
                Check(lurcher_save_mind(handle, id, &bytes, &length));
                return new ReadOnlySpan<byte>(bytes, (int)length).ToArray();
            }
        }

        /// <summary>Gives a body a saved mind. The actions that the mind was waiting for have failed.</summary>
        public void RestoreMind(ulong id, ReadOnlySpan<byte> saved)
        {
            using (Enter())
            fixed (byte* bytes = &MemoryMarshal.GetReference(saved))
            {
                Check(lurcher_restore_mind(handle, id, bytes, (UIntPtr)saved.Length));
            }
        }

        /// <summary>Returns a hash of every mind. Two runs that agree have the same hash, on any platform.</summary>
        public ulong Hash()
        {
            ulong hash;
            using (Enter()) Check(lurcher_hash(handle, &hash));
            return hash;
        }

        /// <summary>Records from now on into a file, which is replaced if it exists. The workbench opens it.</summary>
        public void StartRecording(string path)
        {
            using (Enter()) Check(lurcher_start_recording(handle, arena.Text(path, nameof(path))));
        }

        /// <summary>Ends the recording, and waits for it. It throws if any of it could not be written.</summary>
        public void StopRecording()
        {
            using (Enter()) Check(lurcher_stop_recording(handle));
        }

        ReadOnlySpan<byte> BorrowSnapshot()
        {
            byte* bytes;
            UIntPtr length;
            Check(lurcher_snapshot(handle, &bytes, &length));
            return new ReadOnlySpan<byte>(bytes, (int)length);
        }
    }
}
