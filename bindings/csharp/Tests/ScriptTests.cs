using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Text.RegularExpressions;
using System.Threading;
using Lurcher;
using static Check;
using static Scene;

static class ScriptTests
{
    static string Pusher(int force) =>
        $"return behavior {{ states = {{ go = function(me) me:push_toward(vec(9, 0), {force}) end }} }}";

    public static void TheVersionIsTheCrates()
    {
        Equal(Runtime.Version, Regex.Match(File.ReadAllText("Cargo.toml"), "\nversion = \"(.*)\"").Groups[1].Value);
    }

    public static void AShippedHunterPushesTowardThePlayer()
    {
        using (var ai = new Runtime())
        {
            ai.Load("scripts");
            ai.Attach(2, "hunter");
            Body player = ai.DefaultBody(1, Vector2.Zero).WithTag("player");
            Body[] bodies = { player, ai.DefaultBody(2, new Vector2(10, 0)) };
            Near(ai.Tick(0.1f, bodies).Intents[0].Force, -14, 0);
            That(ai.BodyFor("director", 3, Vector2.Zero) == null);
        }
    }

    public static void ASaveReloadsAWatchedScriptInAFolderWithAnAccent()
    {
        string folder = Directory.CreateDirectory(Path.Combine(Program.TempFolder, "désert", "scripts")).FullName;
        File.WriteAllText(Path.Combine(folder, "ant.lua"), Pusher(3));
        using (var ai = new Runtime())
        {
            ai.Watch(folder);
            ai.Attach(1, "ant");
            Body[] bodies = { ai.DefaultBody(1, Vector2.Zero) };
            Near(ai.Tick(0.1f, bodies).Intents[0].Force, 3, 0);

            File.WriteAllText(Path.Combine(folder, "ant.lua"), Pusher(50));
            var waited = Stopwatch.StartNew();
            while (ai.Tick(0.1f, bodies).Intents[0].Force.X == 3 && waited.Elapsed.TotalSeconds < 20) Thread.Sleep(20);
            Near(ai.Decisions.Intents[0].Force, 50, 0);
        }
    }

    public static void EachFailureHasItsStatusAndLeavesTheRuntimeUsable()
    {
        using (var ai = new Runtime())
        {
            var scripts = new Dictionary<string, string> { ["ant.lua"] = Pusher(3), ["bee.lua"] = "return (" };
            Refuses(() => ai.Load("no such folder"), Status.BadFile, "no such folder");
            Refuses(() => ai.LoadTexts(scripts), Status.BrokenScripts, "bee.lua:1");
            Refuses(() => ai.Attach(1, "antt"), Status.UnknownName, "antt");
            Refuses(() => ai.Restart(1), Status.NotAttached);
            ai.Attach(1, "ant");
            Equal(ai.Inspect(1).Value.State, "go");
        }
        Refuses(() => new Runtime(new Config { UnitsPerMeter = 0 }), Status.Refused);
        Throws<ArgumentException>(() => new Runtime(new Config { Threads = -1 }), "Threads");
    }

    public static void TextThatCWouldMisreadIsRefused()
    {
        using (var scene = new Scene(""))
        {
            Throws<ArgumentException>(() => scene.Ai.Attach(3, "enemy\0x"), "zero character at index 5");
            Throws<ArgumentException>(() => scene.Ai.SetMemory(Enemy, "seen", "a\0b"), "zero character");
            Throws<ArgumentException>(() => new Name("a\0b"), "zero character");
            Throws<ArgumentException>(() => scene.Ai.Attach(3, "a\ud800"), "surrogate");
            Equal(Throws<ArgumentNullException>(() => scene.Ai.Attach(3, null)).ParamName, "behavior");
            That(scene.Ai.Inspect(3) == null);
        }
    }

    public static void AFaultParksTheEnemyAndSaysWhere()
    {
        using (var scene = new Scene("print('olé') local force = p.forse"))
        {
            Equal(scene.Ai.Tick(0.1f, scene.Frame).Intents.Length, 0);
            Diagnostic[] diagnostics = scene.Ai.TakeDiagnostics();
            Equal(diagnostics.Single(each => each.Severity == Severity.Print).Message, "olé");

            Diagnostic fault = diagnostics.Single(each => each.Severity == Severity.Error);
            That(fault.File.EndsWith("enemy.lua") && fault.Line == 4 && fault.Column > 20 && fault.Enemy == Enemy);
            Contains(fault.Message, "forse");
            Contains(fault.Help, "`force`");
            Contains(fault.ToString(), "local force = p.forse");
            That(scene.Ai.Inspect(Enemy).Value.IsParked);
            Equal(scene.Ai.TakeDiagnostics().Length, 0);
        }
    }

    public static void LimitsReachTheRuntime()
    {
        using (var scene = new Scene("while true do end", "", new Config { Limits = { CallSteps = 1234, Bodies = 2 } }))
        {
            Throws<Exception>(() => scene.Tick(), "1,234 steps");
            scene.Frame.Add(scene.Ai.DefaultBody(3, Vector2.Zero));
            Refuses(() => scene.Tick(), Status.Refused, "limit of 2");
        }
    }

    public static void TheSeedDecidesRandomNumbers()
    {
        using (var seven = new Scene("mem.seen = math.random()", "", new Config { Seed = 7 }))
        using (var other = new Scene("mem.seen = math.random()"))
        {
            seven.Tick();
            other.Tick();
            That(seven.Seen != other.Seen);
            other.Ai.SetSeed(7);
            other.Ai.Restart(Enemy);
            other.Tick();
            Equal(other.Seen, seven.Seen);
        }
    }
}
