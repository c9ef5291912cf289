using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Lurcher.Interop
{
    [StructLayout(LayoutKind.Sequential)]
    unsafe struct NativeLevel
    {
        uint structSize;
        byte isPlatformer;
        float gravity;
        NativeTileGrid grid;
        Wall* walls;
        UIntPtr wallCount;
        Slope* slopes;
        UIntPtr slopeCount;
        NativePolygon* polygons;
        UIntPtr polygonCount;
        Area* areas;
        UIntPtr areaCount;
        Platform* platforms;
        UIntPtr platformCount;
        NativeMovingPlatform* movingPlatforms;
        UIntPtr movingPlatformCount;
        Ladder* ladders;
        UIntPtr ladderCount;
        NativeHazard* hazards;
        UIntPtr hazardCount;
        Portal* portals;
        UIntPtr portalCount;
        LevelBounds* bounds;
        UIntPtr boundsCount;
        NativeNode* nodes;
        UIntPtr nodeCount;
        NativeHandLink* links;
        UIntPtr linkCount;
        NativeSpawnPoint* spawns;
        UIntPtr spawnCount;
        NativePatrolPath* paths;
        UIntPtr pathCount;

        public static NativeLevel From(Level level, Arena arena)
        {
            var native = new NativeLevel
            {
                structSize = (uint)sizeof(NativeLevel),
                isPlatformer = Native.Flag(level.IsPlatformer),
                gravity = level.Gravity,
            };
            if (level.Grid != null) native.grid = NativeTileGrid.From(level.Grid, arena);

            native.walls = (Wall*)Lists.Write(level.Walls, arena, out native.wallCount);
            native.slopes = (Slope*)Lists.Write(level.Slopes, arena, out native.slopeCount);
            native.areas = (Area*)Lists.Write(level.Areas, arena, out native.areaCount);
            native.platforms = (Platform*)Lists.Write(level.Platforms, arena, out native.platformCount);
            native.ladders = (Ladder*)Lists.Write(level.Ladders, arena, out native.ladderCount);
            native.portals = (Portal*)Lists.Write(level.Portals, arena, out native.portalCount);
            native.bounds = (LevelBounds*)Lists.Write(level.Bounds, arena, out native.boundsCount);

            native.polygons = (NativePolygon*)Lists.Write(
                level.Polygons, NativePolygon.From, arena, out native.polygonCount);
            native.movingPlatforms = (NativeMovingPlatform*)Lists.Write(
                level.MovingPlatforms, NativeMovingPlatform.From, arena, out native.movingPlatformCount);
            native.hazards = (NativeHazard*)Lists.Write(
                level.Hazards, NativeHazard.From, arena, out native.hazardCount);
            native.nodes = (NativeNode*)Lists.Write(level.Nodes, NativeNode.From, arena, out native.nodeCount);
            native.links = (NativeHandLink*)Lists.Write(level.Links, NativeHandLink.From, arena, out native.linkCount);
            native.spawns = (NativeSpawnPoint*)Lists.Write(
                level.Spawns, NativeSpawnPoint.From, arena, out native.spawnCount);
            native.paths = (NativePatrolPath*)Lists.Write(
                level.Paths, NativePatrolPath.From, arena, out native.pathCount);
            return native;
        }

        public Level Read()
        {
            var level = new Level { IsPlatformer = isPlatformer != 0, Gravity = gravity, Grid = grid.Read() };
            Lists.Read(walls, wallCount, level.Walls);
            Lists.Read(slopes, slopeCount, level.Slopes);
            Lists.Read(areas, areaCount, level.Areas);
            Lists.Read(platforms, platformCount, level.Platforms);
            Lists.Read(ladders, ladderCount, level.Ladders);
            Lists.Read(portals, portalCount, level.Portals);
            Lists.Read(bounds, boundsCount, level.Bounds);

            for (int i = 0; i < (int)polygonCount; i++) level.Polygons.Add(polygons[i].Read());
            for (int i = 0; i < (int)movingPlatformCount; i++) level.MovingPlatforms.Add(movingPlatforms[i].Read());
            for (int i = 0; i < (int)hazardCount; i++) level.Hazards.Add(hazards[i].Read());
            for (int i = 0; i < (int)nodeCount; i++) level.Nodes.Add(nodes[i].Read());
            for (int i = 0; i < (int)linkCount; i++) level.Links.Add(links[i].Read());
            for (int i = 0; i < (int)spawnCount; i++) level.Spawns.Add(spawns[i].Read());
            for (int i = 0; i < (int)pathCount; i++) level.Paths.Add(paths[i].Read());
            return level;
        }
    }

    /// <summary>Copies the lists of a level to and from the library.</summary>
    static unsafe class Lists
    {
        public static void* Write<T>(List<T> items, Arena arena, out UIntPtr count) where T : struct
        {
            T[] array = items.ToArray();
            count = (UIntPtr)array.Length;
            return arena.Copy<T>(array);
        }

        public static void* Write<T, TNative>(
            List<T> items, Func<T, Arena, TNative> convert, Arena arena, out UIntPtr count)
            where T : class where TNative : struct
        {
            int index = items.IndexOf(null);
            if (index >= 0) throw new ArgumentException($"the {typeof(T).Name} at index {index} is null", "level");
            return Write(items.ConvertAll(item => convert(item, arena)), arena, out count);
        }

        public static void Read<T>(void* items, UIntPtr count, List<T> into) where T : struct =>
            into.AddRange(new ReadOnlySpan<T>(items, (int)count).ToArray());

        public static byte** WriteTags(List<string> tags, Arena arena, out UIntPtr count)
        {
            var texts = (byte**)arena.Allocate(tags.Count, sizeof(byte*));
            for (int i = 0; i < tags.Count; i++) texts[i] = arena.Text(tags[i], "Tags");
            count = (UIntPtr)tags.Count;
            return texts;
        }

        public static void ReadTags(byte** tags, UIntPtr count, List<string> into)
        {
            for (int i = 0; i < (int)count; i++) into.Add(Utf8.Read(tags[i]));
        }
    }
}
