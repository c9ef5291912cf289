using System;
using System.Text;

namespace Lurcher.Interop
{
    /// <summary>Turns the library's text into strings.</summary>
    static unsafe class Utf8
    {
        const int MaxRememberedBytes = 64;

        // Scripts give the same few words in tick after tick, such as an icon or a team. Threads need no lock for
        // this, since a place always holds some whole string, which is compared before it is used.
        static readonly string[] RecentWords = new string[1024];

        /// <summary>Reads text that ends with a zero byte. A null pointer gives null.</summary>
        public static string Read(byte* text)
        {
            if (text == null) return null;
            int length = 0;
            while (text[length] != 0) length++;
            return Read(text, length);
        }

        public static string Read(byte* text, int length)
        {
            if (length == 0) return "";
            if (length > MaxRememberedBytes) return Encoding.UTF8.GetString(text, length);

            char* buffer = stackalloc char[MaxRememberedBytes];
            int count = Encoding.UTF8.GetChars(text, length, buffer, MaxRememberedBytes);
            uint hash = 0;
            for (int i = 0; i < count; i++) hash = unchecked(hash * 31 + buffer[i]);

            long place = hash % RecentWords.Length;
            string word = RecentWords[place];
            if (word == null || !word.AsSpan().SequenceEqual(new ReadOnlySpan<char>(buffer, count)))
            {
                word = new string(buffer, 0, count);
                RecentWords[place] = word;
            }
            return word;
        }

        /// <summary>Returns the size of a string as UTF-8, or throws if the library could misread it.</summary>
        public static int CountBytes(string text, string parameterName)
        {
            if (text == null) throw new ArgumentNullException(parameterName);
            for (int i = 0; i < text.Length; i++)
            {
                if (text[i] == '\0')
                {
                    throw new ArgumentException($"the text has a zero character at index {i}", parameterName);
                }
                if (!char.IsSurrogate(text[i])) continue;
                if (!char.IsSurrogatePair(text, i))
                {
                    throw new ArgumentException($"the text has half of a surrogate pair at index {i}", parameterName);
                }
                i++;
            }
            return Encoding.UTF8.GetByteCount(text);
        }
    }
}
