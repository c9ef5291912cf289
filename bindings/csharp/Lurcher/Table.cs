using System;
using System.Collections.Generic;
using System.Linq;

namespace Lurcher
{
    /// <summary>A Lua table, which never changes. A list has the keys 1, 2, 3 and so on.</summary>
    public sealed class Table
    {
        // These are the library's own limits. Checking them here keeps a table from overflowing the stack on its way.
        const int MaxDepth = 100;
        const long MaxEntries = 1000000;

        readonly Value[] keys, items;
        readonly int depth = 1;
        readonly long entries;

        internal Table(Value[] keys, Value[] items)
        {
            this.keys = keys;
            this.items = items;
            entries = items.Length;
            foreach (Value value in keys.Concat(items))
            {
                if (value.Kind != ValueKind.Table) continue;
                depth = Math.Max(depth, value.AsTable().depth + 1);
                entries += value.AsTable().entries;
            }
        }

        public static Table List(params Value[] items)
        {
            if (items == null) throw new ArgumentNullException(nameof(items));
            Value[] keys = Enumerable.Range(1, items.Length).Select(key => (Value)key).ToArray();
            return new Table(keys, (Value[])items.Clone()).WithinLimits();
        }

        public static Table From(IReadOnlyDictionary<Value, Value> pairs)
        {
            if (pairs == null) throw new ArgumentNullException(nameof(pairs));
            return new Table(pairs.Keys.ToArray(), pairs.Values.ToArray()).WithinLimits();
        }

        Table WithinLimits()
        {
            if (depth > MaxDepth) throw new ArgumentException("tables can nest only 100 deep");
            if (entries > MaxEntries) throw new ArgumentException("a value can have only 1,000,000 entries");
            return this;
        }

        public int Count => items.Length;

        public ReadOnlySpan<Value> Keys => keys;

        /// <summary>The item of each of <see cref="Keys"/>.</summary>
        public ReadOnlySpan<Value> Items => items;

        // Debian's Mono cannot run the indexer of a ReadOnlySpan as Microsoft's compiler calls it.
        internal Value[] KeyArray => keys;
        internal Value[] ItemArray => items;

        /// <summary>Searches for the item with a key. It is nil if there is none.</summary>
        public Value this[Value key]
        {
            get
            {
                int index = Array.IndexOf(keys, key);
                return index < 0 ? Value.Nil : items[index];
            }
        }

        public override string ToString() =>
            "{" + string.Join(", ", keys.Zip(items, (key, item) => $"[{key}] = {item}")) + "}";
    }
}
