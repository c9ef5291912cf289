using System;
using System.Collections;
using System.Linq;
using System.Numerics;
using System.Reflection;
using Lurcher;
using static Check;
using static Scene;

static class LevelTests
{
    const string Platformer = @"(view: Platformer, gravity: 25,
        walls: [(min: (0, -1), max: (40, 0), id: 7)],
        slopes: [(from: (1, 0), to: (3, 1))],
        polygons: [(points: [(5, 0), (7, 0), (6, 2)])],
        areas: [(min: (1, 2), max: (3, 4), cost: 5)],
        platforms: [(at: (8, 3), width: 4, rise: 1)],
        moving_platforms: [(path: [(13, 2), (17, 2)], width: 3, speed: 4, wait: 0.5, loops: true)],
        ladders: [(at: (20, 0), height: 6)],
        hazards: [(min: (22, 0), max: (24, 1), points: [(22, 0), (24, 0), (23, 1)])],
        portals: [(from: (26, 0), to: (30, 0))],
        nodes: [(name: ""cave"", at: (32, 0), left_speed: 2, jump: 1, tags: [""dark"", ""wet""]),
                (name: ""well"", at: (36, 0), radius: 1, desirability: 50, right_speed: 3)],
        links: [(from: ""cave"", to: ""well"", jump: 2, speed: 5), (from: ""well"", to: ""cave"", forbid: true),
                (from: ""cave"", to: ""well"", action: ""leap"", seconds: 0.75)],
        spawns: [(at: (38, 0), facing: (-1, 0), tags: [""player""]), (at: (39, 0))],
        paths: [(name: ""rounds"", points: [(30, 0), (34, 0)], loops: true)])";

    static Vector2 At(float x, float y) => new Vector2(x, y);

    static Level PlatformerByHand() => new Level
    {
        IsPlatformer = true,
        Gravity = 25,
        Walls = { new Wall(At(0, -1), At(40, 0), 7) },
        Slopes = { new Slope { From = At(1, 0), To = At(3, 1) } },
        Polygons = { new Polygon { Points = { At(5, 0), At(7, 0), At(6, 2) } } },
        Areas = { new Area { Min = At(1, 2), Max = At(3, 4), Cost = 5 } },
        Platforms = { new Platform { At = At(8, 3), Width = 4, Rise = 1 } },
        MovingPlatforms =
        {
            new MovingPlatform { Points = { At(13, 2), At(17, 2) }, Width = 3, Speed = 4, Wait = 0.5f, Loops = true },
        },
        Ladders = { new Ladder { At = At(20, 0), Height = 6 } },
        Hazards = { new Hazard { Min = At(22, 0), Max = At(24, 1), Points = { At(22, 0), At(24, 0), At(23, 1) } } },
        Portals = { new Portal { From = At(26, 0), To = At(30, 0) } },
        Nodes =
        {
            new LevelNode("cave", At(32, 0), 3) { LeftSpeed = 2, Jump = 1, Tags = { "dark", "wet" } },
            new LevelNode("well", At(36, 0), 1) { Desirability = 50, RightSpeed = 3 },
        },
        Links =
        {
            new HandLink("cave", "well") { Jump = 2, Speed = 5 },
            new HandLink("well", "cave") { Forbid = true },
            new HandLink("cave", "well") { Action = "leap", Seconds = 0.75f },
        },
        Spawns =
        {
            new SpawnPoint { At = At(38, 0), Facing = At(-1, 0), Tags = { "player" } },
            new SpawnPoint { At = At(39, 0) },
        },
        Paths = { new PatrolPath("rounds") { Points = { At(30, 0), At(34, 0) }, Loops = true } },
    };

    /// <summary>Spells out every public field and property.</summary>
    static string Describe(object part)
    {
        if (part is IList list) return $"[{string.Join(", ", list.Cast<object>().Select(Describe))}]";
        if (part?.GetType().Namespace != "Lurcher") return $"{part}";
        var fields = part.GetType().GetFields().Select(field => $"{field.Name}: {Describe(field.GetValue(part))}");
        PropertyInfo[] properties = part.GetType().GetProperties();
        var others = properties.Select(property => $"{property.Name}: {Describe(property.GetValue(part))}");
        return $"({string.Join(", ", fields.Concat(others))})";
    }

    public static void EveryPartOfALevelIsReadAndWritten()
    {
        using (var ai = new Runtime())
        {
            ai.LoadLevelText(Platformer);
            Equal(Describe(ai.GetLevel()), Describe(PlatformerByHand()));

            var bounded = new Level { Gravity = 30, Bounds = { new LevelBounds { Min = At(1, 2), Max = At(3, 4) } } };
            foreach (Level level in new[] { bounded, PlatformerByHand() })
            {
                ai.SetLevel(level);
                Equal(Describe(ai.GetLevel()), Describe(level));
            }
        }
    }

    public static void ALevelFileComesInTheGamesUnits()
    {
        using (var ai = new Runtime(new Config { UnitsPerMeter = 10, YDown = true }))
        {
            ai.LoadLevel("content/levels/compound.ron");
            Near(ai.GetLevel().Walls[0].Min, -210, 140);
            Refuses(() => ai.LoadLevel("nowhere.ron"), Status.BadFile, "nowhere.ron");
            Throws<ArgumentException>(() => ai.SetLevel(new Level { Nodes = { null } }), "LevelNode at index 0");
            Throws<ArgumentNullException>(() => ai.SetLevel(new Level { Paths = { new PatrolPath(null) } }), "Name");
            Equal(ai.GetLevel().Walls.Count, 8);
        }
    }

    public static void ADoorBlocksSightUntilItIsRemoved()
    {
        using (var scene = new Scene("mem.seen = me:can_see(player)"))
        {
            scene.Ai.SetWall(4, At(4, -1), At(5, 1));
            scene.Tick();
            Equal(scene.Seen, false);
            scene.Ai.RemoveWall(4);
            scene.Tick();
            Equal(scene.Seen, true);
        }
    }

    public static void TilesAreSetFoundAndChanged()
    {
        using (var ai = new Runtime())
        {
            ai.SetLevel(new Level { Grid = new TileGrid(At(0, 4), 2, 3, 2) { [2, 0] = TileKind.Solid } });
            That(ai.GetTile(2, 0) == TileKind.Solid && ai.GetTile(0, 1) == TileKind.Empty && ai.GetTile(3, 0) == null);
            That(ai.TryLocateTile(At(5, 1), out int column, out int row) && column == 2 && row == 1);
            That(!ai.TryLocateTile(At(-1, 1), out column, out row));

            ai.SetTile(1, 1, TileKind.Hazard);
            TileGrid grid = ai.GetLevel().Grid;
            That(grid.Tiles[4] == TileKind.Hazard && grid[2, 0] == TileKind.Solid && grid.TileSize == 2);
            Refuses(() => ai.SetTile(9, 9, TileKind.Solid), Status.Refused);
            Throws<ArgumentOutOfRangeException>(() => grid[3, 0] = TileKind.Solid, "from 0 to 2");
        }
    }

    public static void AWalkerTakesALinkOverAGap()
    {
        using (var scene = new Scene("me:follow(player)"))
        {
            scene.Ai.LoadLevelText(
                "(view: Platformer, walls: [(min: (-4, -9), max: (0.6, 0)), (min: (3, -9), max: (12, 0))])");
            Body walker = scene.Ai.DefaultBody(Enemy, Vector2.Zero);
            walker.Footing = Footing.Ground;
            scene.Frame.Find(Enemy) = walker;
            scene.Ai.PrepareRoutes(walker);
            Refuses(() => scene.Ai.PrepareRoutes(new Body()), Status.BadArgument);

            Intent intent = scene.Tick().Intents[0];
            for (int i = 0; i < 60 && intent.Jump == null; i++)
            {
                scene.Frame.Find(Enemy).Velocity.X = intent.Run ?? 0;
                scene.Frame.Find(Enemy).Position.X += (intent.Run ?? 0) / 60;
                intent = scene.Ai.Tick(1f / 60, scene.Frame).Intents[0];
            }
            That(intent.Link == LinkKind.Jump && intent.Landing?.X > 2.5f && intent.Jump > 0);
        }
    }

    public static void MovingPlatformsReachTheRuntime()
    {
        using (var scene = new Scene(""))
        {
            scene.Ai.LoadLevelText(Platformer);
            scene.Frame.Platforms.Add(new PlatformState(At(13, 2), Vector2.Zero, departsIn: 0.5f));
            Equal(scene.Tick().Intents.Length, 1);
            scene.Frame.Platforms[0] = new PlatformState(At(13, 2), At(float.NaN, 0));
            Refuses(() => scene.Tick(), Status.Refused, "platform");
        }
    }
}
