using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Lurcher.Interop
{
    [StructLayout(LayoutKind.Sequential)]
    unsafe struct NativeTileGrid
    {
        Vector2 topLeft;
        float tileSize;
        uint columnCount, rowCount;
        TileKind* tiles;

        public static NativeTileGrid From(TileGrid grid, Arena arena) => new NativeTileGrid
        {
            topLeft = grid.TopLeft,
            tileSize = grid.TileSize,
            columnCount = (uint)grid.ColumnCount,
            rowCount = (uint)grid.RowCount,
            tiles = (TileKind*)arena.Copy<TileKind>(grid.Tiles),
        };

        /// <summary>Returns null for a level with no tiles.</summary>
        public TileGrid Read()
        {
            if (columnCount == 0 || rowCount == 0) return null;
            var grid = new TileGrid(topLeft, tileSize, (int)columnCount, (int)rowCount);
            new ReadOnlySpan<TileKind>(tiles, grid.Tiles.Length).CopyTo(grid.Tiles);
            return grid;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    unsafe struct NativePolygon
    {
        Vector2* points;
        UIntPtr pointCount;

        public static NativePolygon From(Polygon polygon, Arena arena)
        {
            var native = new NativePolygon();
            native.points = (Vector2*)Lists.Write(polygon.Points, arena, out native.pointCount);
            return native;
        }

        public Polygon Read()
        {
            var polygon = new Polygon();
            Lists.Read(points, pointCount, polygon.Points);
            return polygon;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    unsafe struct NativeMovingPlatform
    {
        Vector2* points;
        UIntPtr pointCount;
        float width, speed, wait;
        byte loops;

        public static NativeMovingPlatform From(MovingPlatform platform, Arena arena)
        {
            var native = new NativeMovingPlatform
            {
                width = platform.Width,
                speed = platform.Speed,
                wait = platform.Wait,
                loops = Native.Flag(platform.Loops),
            };
            native.points = (Vector2*)Lists.Write(platform.Points, arena, out native.pointCount);
            return native;
        }

        public MovingPlatform Read()
        {
            var platform = new MovingPlatform { Width = width, Speed = speed, Wait = wait, Loops = loops != 0 };
            Lists.Read(points, pointCount, platform.Points);
            return platform;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    unsafe struct NativeHazard
    {
        Vector2 min, max;
        Vector2* points;
        UIntPtr pointCount;

        public static NativeHazard From(Hazard hazard, Arena arena)
        {
            var native = new NativeHazard { min = hazard.Min, max = hazard.Max };
            native.points = (Vector2*)Lists.Write(hazard.Points, arena, out native.pointCount);
            return native;
        }

        public Hazard Read()
        {
            var hazard = new Hazard { Min = min, Max = max };
            Lists.Read(points, pointCount, hazard.Points);
            return hazard;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    unsafe struct NativeNode
    {
        byte* name;
        Vector2 at;
        float radius, desirability, leftSpeed, rightSpeed, jump;
        byte** tags;
        UIntPtr tagCount;

        public static NativeNode From(LevelNode node, Arena arena)
        {
            var native = new NativeNode
            {
                name = arena.Text(node.Name, "LevelNode.Name"),
                at = node.At,
                radius = node.Radius,
                desirability = node.Desirability,
                leftSpeed = node.LeftSpeed ?? Native.Unset,
                rightSpeed = node.RightSpeed ?? Native.Unset,
                jump = node.Jump,
            };
            native.tags = Lists.WriteTags(node.Tags, arena, out native.tagCount);
            return native;
        }

        public LevelNode Read()
        {
            var node = new LevelNode(Utf8.Read(name), at, radius)
            {
                Desirability = desirability,
                LeftSpeed = Native.NullIfUnset(leftSpeed),
                RightSpeed = Native.NullIfUnset(rightSpeed),
                Jump = jump,
            };
            Lists.ReadTags(tags, tagCount, node.Tags);
            return node;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    unsafe struct NativeHandLink
    {
        byte* from, to;
        float jump, speed;
        byte* action;
        float seconds;
        byte forbid;

        public static NativeHandLink From(HandLink link, Arena arena) => new NativeHandLink
        {
            from = arena.Text(link.From, "HandLink.From"),
            to = arena.Text(link.To, "HandLink.To"),
            jump = link.Jump ?? Native.Unset,
            speed = link.Speed ?? Native.Unset,
            action = arena.OptionalText(link.Action, "HandLink.Action"),
            seconds = link.Seconds ?? Native.Unset,
            forbid = Native.Flag(link.Forbid),
        };

        public HandLink Read() => new HandLink(Utf8.Read(from), Utf8.Read(to))
        {
            Jump = Native.NullIfUnset(jump),
            Speed = Native.NullIfUnset(speed),
            Action = Utf8.Read(action),
            Seconds = Native.NullIfUnset(seconds),
            Forbid = forbid != 0,
        };
    }

    [StructLayout(LayoutKind.Sequential)]
    unsafe struct NativeSpawnPoint
    {
        Vector2 at, facing;
        byte** tags;
        UIntPtr tagCount;

        public static NativeSpawnPoint From(SpawnPoint spawn, Arena arena)
        {
            var native = new NativeSpawnPoint { at = spawn.At, facing = spawn.Facing ?? Vector2.Zero };
            native.tags = Lists.WriteTags(spawn.Tags, arena, out native.tagCount);
            return native;
        }

        public SpawnPoint Read()
        {
            var spawn = new SpawnPoint { At = at, Facing = facing == Vector2.Zero ? (Vector2?)null : facing };
            Lists.ReadTags(tags, tagCount, spawn.Tags);
            return spawn;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    unsafe struct NativePatrolPath
    {
        byte* name;
        Vector2* points;
        UIntPtr pointCount;
        byte loops;

        public static NativePatrolPath From(PatrolPath path, Arena arena)
        {
            var native = new NativePatrolPath
            {
                name = arena.Text(path.Name, "PatrolPath.Name"),
                loops = Native.Flag(path.Loops),
            };
            native.points = (Vector2*)Lists.Write(path.Points, arena, out native.pointCount);
            return native;
        }

        public PatrolPath Read()
        {
            var path = new PatrolPath(Utf8.Read(name)) { Loops = loops != 0 };
            Lists.Read(points, pointCount, path.Points);
            return path;
        }
    }
}
