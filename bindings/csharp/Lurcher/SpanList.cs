using System;

namespace Lurcher
{
    /// <summary>
    /// A list of structs that you change in place, as in <c>list[0].Position = at</c>. A span or a ref into it stands
    /// for its items only until you add or remove one.
    /// </summary>
    public sealed class SpanList<T> where T : struct
    {
        T[] items = Array.Empty<T>();

        public int Count { get; private set; }

        public ref T this[int index] => ref AsSpan()[index];

        public Span<T> AsSpan() => new Span<T>(items, 0, Count);

        public Span<T>.Enumerator GetEnumerator() => AsSpan().GetEnumerator();

        public void Add(T item)
        {
            MakeRoom(1);
            items[Count++] = item;
        }

        public void AddRange(ReadOnlySpan<T> more)
        {
            MakeRoom(more.Length);
            more.CopyTo(items.AsSpan(Count));
            Count += more.Length;
        }

        /// <summary>Removes one item, and keeps the rest in order.</summary>
        public void RemoveAt(int index)
        {
            if (index < 0 || index >= Count) throw new ArgumentOutOfRangeException(nameof(index));
            Array.Copy(items, index + 1, items, index, Count - index - 1);
            Count--;
        }

        public void Clear() => Count = 0;

        /// <summary>Removes that many items, or as many as there are.</summary>
        internal void RemoveFirst(int count)
        {
            count = Math.Min(count, Count);
            Count -= count;
            Array.Copy(items, count, items, 0, Count);
        }

        void MakeRoom(int count)
        {
            if (Count + count > items.Length) Array.Resize(ref items, Math.Max(Count + count, 2 * items.Length));
        }
    }
}
