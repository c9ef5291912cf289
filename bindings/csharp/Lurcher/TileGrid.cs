using System;
using System.Numerics;

namespace Lurcher
{
    /// <summary>What fills one square of the grid.</summary>
    public enum TileKind : byte
    {
        Empty = 0,
        Solid = 1,
        /// <summary>A one-way platform along the top edge of the square, in a platformer.</summary>
        Platform = 2,
        /// <summary>A part of a ladder, in a platformer.</summary>
        Ladder = 3,
        /// <summary>A square that kills whatever touches it.</summary>
        Hazard = 4,
    }

    /// <summary>
    /// A rectangle of square tiles. Columns count from 0 at the left, and rows from 0 at the top, whichever way y
    /// grows.
    /// </summary>
    public sealed class TileGrid
    {
        const int MaxCount = 2048;

        readonly TileKind[] tiles;

        /// <summary>Makes a grid of empty tiles. Each count is from 1 to 2,048.</summary>
        public TileGrid(Vector2 topLeft, float tileSize, int columnCount, int rowCount)
        {
            TopLeft = topLeft;
            TileSize = tileSize;
            ColumnCount = Within(columnCount, 1, MaxCount, nameof(columnCount));
            RowCount = Within(rowCount, 1, MaxCount, nameof(rowCount));
            tiles = new TileKind[columnCount * rowCount];
        }

        public Vector2 TopLeft { get; }
        public float TileSize { get; }
        public int ColumnCount { get; }
        public int RowCount { get; }

        /// <summary>Every tile, row by row from the top.</summary>
        public Span<TileKind> Tiles => tiles;

        public TileKind this[int column, int row]
        {
            get => tiles[IndexOf(column, row)];
            set => tiles[IndexOf(column, row)] = value;
        }

        int IndexOf(int column, int row)
        {
            int rowStart = Within(row, 0, RowCount - 1, nameof(row)) * ColumnCount;
            return rowStart + Within(column, 0, ColumnCount - 1, nameof(column));
        }

        static int Within(int number, int min, int max, string name)
        {
            if (number >= min && number <= max) return number;
            throw new ArgumentOutOfRangeException(name, number, $"it must be from {min} to {max}");
        }
    }
}
