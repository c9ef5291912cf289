using System;

namespace Lurcher
{
    /// <summary>A list that never changes, and that makes no garbage for up to four items.</summary>
    public struct SmallList<T>
    {
        const int InlineCount = 4;

        T first, second, third, fourth;
        T[] rest;

        public int Count { get; private set; }

        public T this[int index]
        {
            get
            {
                if (index < 0 || index >= Count) throw new ArgumentOutOfRangeException(nameof(index));
                switch (index)
                {
                    case 0: return first;
                    case 1: return second;
                    case 2: return third;
                    case 3: return fourth;
                    default: return rest[index - InlineCount];
                }
            }
        }

        /// <summary>Returns a list with one more item.</summary>
        public SmallList<T> With(T item)
        {
            SmallList<T> longer = this;
            longer.Count++;
            switch (Count)
            {
                case 0: longer.first = item; break;
                case 1: longer.second = item; break;
                case 2: longer.third = item; break;
                case 3: longer.fourth = item; break;
                default:
                    Array.Resize(ref longer.rest, longer.Count - InlineCount);
                    longer.rest[Count - InlineCount] = item;
                    break;
            }
            return longer;
        }

        public Enumerator GetEnumerator() => new Enumerator(this);

        public struct Enumerator
        {
            SmallList<T> list;
            int index;

            internal Enumerator(SmallList<T> list)
            {
                this.list = list;
                index = -1;
            }

            public T Current => list[index];

            public bool MoveNext() => ++index < list.Count;
        }
    }
}
