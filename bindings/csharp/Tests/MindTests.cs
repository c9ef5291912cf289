using System;
using System.Collections.Generic;
using System.Numerics;
using Lurcher;
using static Check;
using static Scene;

static class MindTests
{
    public static void ParamsAreSetReadAndReset()
    {
        using (var scene = new Scene("me:push_toward(player, p.force)"))
        {
            scene.Ai.SetParam(Enemy, "force", 22);
            scene.Ai.SetParam(Enemy, "angry", true);
            scene.Ai.SetParam(Enemy, "mode", "b");
            Near(scene.Tick().Intents[0].Force, 22, 0);
            That(scene.Ai.GetParam(Enemy, "angry").AsBool());
            Equal(scene.Ai.GetParam(Enemy, "mode").AsText(), "b");

            scene.Ai.ResetParam(Enemy, "force");
            Equal(scene.Ai.GetParam(Enemy, "force").AsNumber(), 14);
            Refuses(() => scene.Ai.SetParam(Enemy, "force", "much"), Status.Refused);
            Refuses(() => scene.Ai.GetParam(Enemy, "forse"), Status.UnknownName, "`force`");
        }
    }

    public static void EveryKindOfValueReachesAScript()
    {
        const string State = @"local s = mem.seen
            mem.seen = `{s[1]} {s[2]} {s[3]} {#s[3]} {s[4].x} {s[4].y} {s[5] == player} {s[6].key} [{s[7]}]`";
        using (var scene = new Scene(State))
        {
            Table inner = Table.From(new Dictionary<Value, Value> { ["key"] = 5 });
            Table list = Table.List(true, -1.5, "é🐺", new Vector2(3, -4), Value.Body(Player), inner, "");
            scene.Ai.SetMemory(Enemy, "seen", list);
            scene.Tick();
            Equal(scene.Seen, "true -1.5 é🐺 6 3 -4 true 5 []");
        }
    }

    public static void EveryKindOfValueComesFromAScript()
    {
        const string State = "mem.seen = { false, 2.5, 'é\\0🐺', vec(-1, -2), player, { key = string.rep('x', 99) } }";
        using (var scene = new Scene(State))
        {
            scene.Tick();
            Table table = scene.Seen.AsTable();
            Equal(table.Count, 6);
            That(!table[1].AsBool() && table[7].IsNil && table.Keys[1] == 2 && table.Items[1] == 2.5);
            Equal(table[3].AsText(), "é\0🐺");
            Near(table[4].AsVector(), -1, -2);
            Equal(table[5].AsBody(), Player);
            Equal(table[6].AsTable()["key"].AsText(), new string('x', 99));

            scene.Ai.LoadLevelText("(nodes: [(name: \"well\", at: (1, 2))])");
            scene.Ai.SetMemory(Enemy, "seen", Value.Node("well"));
            Equal(scene.Seen.AsNode(), "well");
        }
    }

    public static void AValueOfAnotherKindOrAnEndlessTableThrows()
    {
        Throws<InvalidCastException>(() => ((Value)"3").AsNumber(), "\"3\" is of the kind Text, not Number");
        Equal(((Value)Table.List(true, new Vector2(1, 2))).ToString(), "{[1] = true, [2] = vec(1, 2)}");
        That(Value.Body(1) != (Value)true && (Value)"well" != Value.Node("well"));

        Table deep = Table.List(), wide = Table.List();
        Throws<ArgumentException>(() => { while (true) deep = Table.List(deep); }, "100 deep");
        Throws<ArgumentException>(() => { while (true) wide = Table.List(wide, wide); }, "1,000,000");
    }

    public static void NamesCompareByTheirText()
    {
        That(new Name("wölf") == "wölf" && new Name("wölf") != "wolf" && new Name(null).IsNone);
        Equal(new Name("wölf").ToString(), "wölf");
        Equal(default(Name).ToString(), "");
    }

    public static void InspectGivesTheStateAndTheClocks()
    {
        const string Rest = "function enemy.states.rest(me) me:sleep(9) end function enemy.on.hit() end";
        using (var scene = new Scene("return 'rest'", Rest))
        {
            for (int i = 0; i < 3; i++) scene.Tick();
            Mind mind = scene.Ai.Inspect(Enemy).Value;
            That(mind.Behavior == "enemy" && mind.State == "rest" && mind.IsAsleep && !mind.IsParked);
            That(mind.Time > mind.StateTime && mind.Time <= 0.75);
            That(scene.Ai.Hears(Enemy, "hit") && !scene.Ai.Hears(Enemy, "mail"));

            scene.Ai.Restart(Enemy);
            Equal(scene.Ai.Inspect(Enemy).Value.State, "main");
            scene.Ai.Detach(Enemy);
            That(scene.Ai.Inspect(Enemy) == null);
        }
    }

    public static void AGroupSharesUntilItIsLeftOrForgotten()
    {
        using (var scene = new Scene("mem.seen = me:shared('word') or 'none' me:share('word', 'hi')"))
        {
            Func<Value> next = () => { scene.Tick(); return scene.Seen; };
            That(next() == "none" && next() == "hi");
            scene.Ai.SetGroup(Enemy, "loners");
            That(next() == "none");
            scene.Ai.SetGroup(Enemy, null);
            That(next() == "hi");
            scene.Ai.ForgetGroups();
            That(next() == "none");
        }
    }

    public static void TheThinkRateSkipsTicks()
    {
        using (var scene = new Scene("mem.count += 1"))
        {
            scene.Ai.SetThinkRate(Enemy, 1);
            for (int i = 0; i < 16; i++) scene.Tick();
            double slow = scene.Ai.GetMemory(Enemy, "count").AsNumber();
            That(slow == 4 || slow == 5);

            scene.Ai.SetThinkRate(Enemy, null);
            for (int i = 0; i < 16; i++) scene.Tick();
            That(scene.Ai.GetMemory(Enemy, "count").AsNumber() - slow >= 13);
        }
    }

    public static void TheOwnerIsSetAndCleared()
    {
        using (var scene = new Scene("mem.seen = me.owner or false"))
        {
            scene.Ai.SetOwner(Enemy, Player);
            scene.Tick();
            Equal(scene.Seen, Value.Body(Player));
            scene.Ai.SetOwner(Enemy, null);
            scene.Tick();
            Equal(scene.Seen, false);
        }
    }

    public static void AnEnemyThatOverlapsDoesNotAvoidAnother()
    {
        Near(VelocityHeadOn(overlaps: true), 6, 0);
        That(VelocityHeadOn(overlaps: false)?.X < 5.9f);
    }

    static Vector2? VelocityHeadOn(bool overlaps)
    {
        using (var scene = new Scene("me:follow(me.position + me.facing * 9)"))
        {
            scene.Frame.Find(Enemy).Velocity.X = 6;
            Body other = scene.Ai.DefaultBody(3, new Vector2(1.5f, 0)).WithTag("enemy");
            other.Facing.X = -1;
            other.Velocity.X = -6;
            scene.Frame.Add(other);
            scene.Ai.Attach(3, "enemy");
            scene.Ai.SetOverlaps(Enemy, overlaps);
            scene.Ai.Tick(1f / 60, scene.Frame);
            return scene.Ai.Tick(1f / 60, scene.Frame).Intents[0].Velocity;
        }
    }

    public static void ASpawnIsGrantedEvenAfterLaterTicks()
    {
        const string State = @"if mem.count == 0 then
            me:spawn('enemy', vec(3, 4), { params = { force = 20 }, velocity = vec(1, 0), preset = 'hard' }) end
            mem.count += 1";
        using (var scene = new Scene(State))
        {
            SpawnRequest request = scene.Tick().SpawnRequests[0];
            Equal(scene.Tick().SpawnRequests.Length, 0);
            That(request.By == Enemy && request.Behavior == "enemy" && request.Preset == "hard");

            scene.Frame.Add(scene.Ai.Spawn(9, request));
            Near(scene.Frame.Find(9).Position, 3, 4);
            Near(scene.Frame.Find(9).Velocity, 1, 0);
            Equal(scene.Frame.GetField(9, "health"), 3);
            That(scene.Ai.GetParam(9, "force") == 20 && scene.Ai.GetParam(9, "angry") == true);
        }
    }
}
