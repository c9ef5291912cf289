using System;
using System.Collections.Generic;

namespace Lurcher
{
    /// <summary>The fields of a frame. They keep their order between ticks, which is fastest to read.</summary>
    sealed class FieldSet
    {
        struct Entry
        {
            public Field Field;
            // What the game first set it to. It is null if a script was the first to set it.
            public Value? Start;
        }

        struct Key : IEquatable<Key>
        {
            readonly ulong body;
            readonly Name name;

            public Key(ulong body, Name name)
            {
                this.body = body;
                this.name = name;
            }

            public bool Equals(Key other) => body == other.body && name == other.name;

            public override int GetHashCode() => unchecked(body.GetHashCode() * 1009 + name.GetHashCode());
        }

        readonly SpanList<Entry> entries = new SpanList<Entry>();
        readonly Dictionary<Key, int> indices = new Dictionary<Key, int>();

        public int Count => entries.Count;

        public Field this[int index] => entries[index].Field;

        public Value Get(ulong body, Name name) =>
            indices.TryGetValue(new Key(body, name), out int index) ? entries[index].Field.Value : Value.Nil;

        public void Set(Field field) => Set(field, field.Value);

        public void Apply(Field change)
        {
            if (!change.Value.IsNil)
            {
                Set(change, startIfNew: default(Value?));
            }
            else if (indices.TryGetValue(KeyOf(change), out int index) && entries[index].Start.HasValue)
            {
                entries[index].Field = new Field(change.Body, change.Name, entries[index].Start.Value);
            }
            else
            {
                Remove(change.Body, change.Name);
            }
        }

        public void Remove(ulong body, Name name)
        {
            if (indices.TryGetValue(new Key(body, name), out int index)) RemoveAt(index);
        }

        public void RemoveAll(ulong body)
        {
            for (int i = entries.Count - 1; i >= 0; i--)
            {
                if (entries[i].Field.Body == body) RemoveAt(i);
            }
        }

        public void Clear()
        {
            entries.Clear();
            indices.Clear();
        }

        static Key KeyOf(Field field) => new Key(field.Body, field.Name);

        void Set(Field field, Value? startIfNew)
        {
            if (indices.TryGetValue(KeyOf(field), out int index))
            {
                entries[index].Field = field;
                return;
            }
            indices.Add(KeyOf(field), entries.Count);
            entries.Add(new Entry { Field = field, Start = startIfNew });
        }

        // The last entry takes its place.
        void RemoveAt(int index)
        {
            int last = entries.Count - 1;
            indices[KeyOf(entries[last].Field)] = index;
            indices.Remove(KeyOf(entries[index].Field));
            entries[index] = entries[last];
            entries.RemoveAt(last);
        }
    }
}
