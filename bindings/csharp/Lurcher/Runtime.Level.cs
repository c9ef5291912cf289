using System;
using System.Numerics;
using Lurcher.Interop;
using static Lurcher.Interop.Native;

namespace Lurcher
{
    // The level, its doors and its tiles.
    public sealed unsafe partial class Runtime
    {
        /// <summary>
        /// Sets the level from a level file, which may link to an LDtk or Tiled map. A file is always in meters with y
        /// up, and its origin is the game's.
        /// </summary>
        public void LoadLevel(string path)
        {
            using (Enter()) Check(lurcher_load_level(handle, arena.Text(path, nameof(path))));
        }

        /// <summary>Sets the level from the text of a level file that links to no map.</summary>
        public void LoadLevelText(string text)
        {
            using (Enter()) Check(lurcher_load_level_text(handle, arena.Text(text, nameof(text))));
        }

        /// <summary>Sets a copy of a level that the game has built from its own geometry.</summary>
        public void SetLevel(Level level)
        {
            if (level == null) throw new ArgumentNullException(nameof(level));
            using (Enter())
            {
                NativeLevel native = NativeLevel.From(level, arena);
                Check(lurcher_set_level(handle, &native));
            }
        }

        /// <summary>Returns a copy of the level as it is now, from which the game can make its own walls.</summary>
        public Level GetLevel()
        {
            using (Enter())
            {
                var native = new NativeLevel();
                Check(lurcher_get_level(handle, &native));
                return native.Read();
            }
        }

        /// <summary>Adds a wall, such as a closed door, in place of any wall with this id.</summary>
        public void SetWall(ulong id, Vector2 min, Vector2 max)
        {
            using (Enter()) Check(lurcher_set_wall(handle, id, min.X, min.Y, max.X, max.Y));
        }

        /// <summary>Takes away the wall with this id, if there is one.</summary>
        public void RemoveWall(ulong id)
        {
            using (Enter()) Check(lurcher_remove_wall(handle, id));
        }

        /// <summary>
        /// Builds the pathfinding data for bodies like this one. Call it after setting the level, or the first tick
        /// that needs a route is slow.
        /// </summary>
        public void PrepareRoutes(Body body)
        {
            using (Enter()) Check(lurcher_prepare_routes(handle, &body));
        }

        /// <summary>Changes one tile. Only the routes near it are worked out again.</summary>
        public void SetTile(int column, int row, TileKind tile)
        {
            using (Enter()) Check(lurcher_set_tile(handle, column, row, tile));
        }

        /// <summary>Returns one tile as it is now, or null if the level has no tile there.</summary>
        public TileKind? GetTile(int column, int row)
        {
            TileKind tile;
            using (Enter())
            {
                return IsFound(lurcher_get_tile(handle, column, row, &tile), Status.Refused) ? tile : (TileKind?)null;
            }
        }

        /// <summary>Finds the tile at a point, and returns false if the level has no tile there.</summary>
        public bool TryLocateTile(Vector2 point, out int column, out int row)
        {
            int foundColumn = 0, foundRow = 0;
            using (Enter())
            {
                Status status = lurcher_locate_tile(handle, point.X, point.Y, &foundColumn, &foundRow);
                column = foundColumn;
                row = foundRow;
                return IsFound(status, Status.Refused);
            }
        }

        /// <summary>Checks a call for which one status only means that there is nothing to find.</summary>
        static bool IsFound(Status status, Status notFound)
        {
            if (status == notFound) return false;
            Check(status);
            return true;
        }
    }
}
