using System;
using System.Collections.Concurrent;
using System.Runtime.InteropServices;
using System.Text;
using Lurcher.Interop;

namespace Lurcher
{
    /// <summary>
    /// A tag, or the name of a field, an event, an action or the like. It is a number that stands for its text within
    /// one process, so save the text and not the name. A string converts to it with one look-up and no garbage.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly unsafe struct Name : IEquatable<Name>
    {
        static readonly ConcurrentDictionary<string, uint> Numbers = new ConcurrentDictionary<string, uint>();
        static readonly ConcurrentDictionary<uint, string> Texts = new ConcurrentDictionary<uint, string>();

        internal readonly uint Number;

        /// <summary>Null makes no name. Names are never freed, and there can be 1,000,000.</summary>
        public Name(string text)
        {
            Number = text == null ? 0 : Numbers.GetOrAdd(text, unknown => Intern(unknown));
        }

        internal Name(uint number)
        {
            Number = number;
        }

        /// <summary>Whether this is no name, as the default is.</summary>
        public bool IsNone => Number == 0;

        public static implicit operator Name(string text) => new Name(text);

        public static bool operator ==(Name a, Name b) => a.Number == b.Number;

        public static bool operator !=(Name a, Name b) => a.Number != b.Number;

        public bool Equals(Name other) => this == other;

        public override bool Equals(object other) => other is Name name && this == name;

        public override int GetHashCode() => (int)Number;

        /// <summary>Returns the text, which is empty for no name.</summary>
        public override string ToString() => Texts.GetOrAdd(Number, unknown => TextOf(unknown));

        static string TextOf(uint number) => Utf8.Read(Native.lurcher_name_text(number));

        static uint Intern(string text)
        {
            var bytes = new byte[Utf8.CountBytes(text, nameof(text)) + 1];
            Encoding.UTF8.GetBytes(text, 0, text.Length, bytes, 0);
            uint number;
            fixed (byte* first = bytes) Native.Check(Native.lurcher_intern(first, &number));
            return number;
        }
    }
}
