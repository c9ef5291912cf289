using System;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;
using Lurcher;
using static Check;
using static Scene;

static class CallbackTests
{
    static string FaultOf(Scene scene, IGame game)
    {
        Equal(scene.Ai.Tick(0.1f, scene.Frame, game).Intents.Length, 0);
        Diagnostic[] diagnostics = scene.Ai.TakeDiagnostics();
        Equal(diagnostics[0].Line, 4);
        scene.Ai.Restart(Enemy);
        return string.Join("\n", diagnostics.Select(diagnostic => diagnostic.Message));
    }

    public static void TheGameAnswersWithAnyValueOrTheDefault()
    {
        using (var scene = new Scene("mem.seen = player:ask('who')"))
        {
            var kept = new GameCall();
            scene.Tick(new Answers(call =>
            {
                kept = call;
                GC.Collect();
                return Table.List("señor", 2);
            }));
            Equal(scene.Seen.ToString(), "{[1] = \"señor\", [2] = 2}");
            scene.Tick(new Answers(call => call.Default));
            Equal(scene.Seen, "no one");
            That(kept.Name == "ask" && kept.Caller == Enemy && kept.Body == Player && kept.Arguments[0] == "who");
        }
    }

    public static void AnExceptionInACallIsAFaultOnTheScriptsLine()
    {
        using (var scene = new Scene("me:ask(1)"))
        {
            Contains(FaultOf(scene, new Answers(call => { throw new FormatException("oh"); })), "FormatException: oh");
            Contains(FaultOf(scene, new Answers(call => { throw new FormatException("\0"); })), "FormatException");
            Contains(FaultOf(scene, new Answers(call => "a\0")), "zero character");
        }
    }

    public static void TheRuntimeIsBusyDuringACallback()
    {
        using (var scene = new Scene("me:ask(1)"))
        {
            Contains(FaultOf(scene, new Answers(call => scene.Tick().Intents.Length)), "another call");
            Contains(FaultOf(scene, new Answers(call => { scene.Dispose(); return 1; })), "another call");
            Contains(FaultOf(scene, new Answers(call => Task.Run(() => scene.Seen).Result)), "another call");
            Equal(scene.Tick().Intents.Length, 1);
        }
    }

    public static void NewsFromACallbackArrivesInTheNextTick()
    {
        using (var scene = new Scene("me:ask(1)", "function enemy.on.hit(me, p, mem, e) mem.count += e.damage end"))
        {
            scene.Frame.AddEvent(new BodyEvent(Enemy, "hit").With("damage", 1));
            scene.Tick(new Answers(call =>
            {
                scene.Frame.AddEvent(new BodyEvent(Enemy, "hit").With("damage", 10));
                return 0;
            }));
            scene.Tick();
            Equal(scene.Ai.GetMemory(Enemy, "count"), 11);
        }
    }

    public static void TheGamesObstaclesBlockSight()
    {
        using (var scene = new Scene("mem.seen = me:can_see(player)"))
        {
            scene.Tick(new Obstacles((from, to) => null));
            Equal(scene.Seen, true);
            scene.Tick(new Obstacles((from, to) => from.X < 5 && to.X > 5 ? new Vector2(5, 0) : (Vector2?)null));
            Equal(scene.Seen, false);
            var broken = new Obstacles((from, to) => { throw new FormatException("oh"); });
            Contains(FaultOf(scene, broken), "FormatException: oh");
        }
    }
}
