using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Lurcher.Interop
{
    /// <summary>Unmanaged memory for the arguments of one call, which the next call uses again.</summary>
    sealed unsafe class Arena
    {
        const long FirstBlockBytes = 1024;
        const long Alignment = 8;

        // Each block is larger than the one before, and only the last has room.
        readonly List<IntPtr> blocks = new List<IntPtr>();
        long capacity, used;

        /// <summary>Returns room for a list, which is not cleared. It is valid until <see cref="Reset"/>.</summary>
        public void* Allocate(int count, int itemBytes)
        {
            if (count == 0) return null;
            long bytes = ((long)count * itemBytes + Alignment - 1) / Alignment * Alignment;
            if (bytes > capacity - used)
            {
                long larger = Math.Max(Math.Max(bytes, 2 * capacity), FirstBlockBytes);
                blocks.Add(Marshal.AllocHGlobal((IntPtr)larger));
                capacity = larger;
                used = 0;
            }
            byte* room = (byte*)blocks[blocks.Count - 1] + used;
            used += bytes;
            return room;
        }

        /// <summary>Copies a list of structs that have the library's own layout.</summary>
        public void* Copy<T>(ReadOnlySpan<T> items) where T : struct
        {
            ReadOnlySpan<byte> bytes = MemoryMarshal.AsBytes(items);
            void* copy = Allocate(bytes.Length, 1);
            bytes.CopyTo(new Span<byte>(copy, bytes.Length));
            return copy;
        }

        /// <summary>Copies a string as UTF-8, with a final zero.</summary>
        public byte* Text(string text, string parameterName)
        {
            int length = Utf8.CountBytes(text, parameterName);
            var copy = (byte*)Allocate(length + 1, 1);
            fixed (char* characters = text) Encoding.UTF8.GetBytes(characters, text.Length, copy, length);
            copy[length] = 0;
            return copy;
        }

        public byte* OptionalText(string text, string parameterName) =>
            text == null ? null : Text(text, parameterName);

        /// <summary>Takes back all the memory, and keeps the largest block for the next call.</summary>
        public void Reset()
        {
            while (blocks.Count > 1) FreeOldestBlock();
            used = 0;
        }

        public void Free()
        {
            while (blocks.Count > 0) FreeOldestBlock();
            capacity = used = 0;
        }

        void FreeOldestBlock()
        {
            Marshal.FreeHGlobal(blocks[0]);
            blocks.RemoveAt(0);
        }
    }
}
