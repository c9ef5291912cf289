using System.Collections.Generic;
using System.Numerics;
using Lurcher;
using static Check;
using static Scene;

static class FrameTests
{
    public static void PartsOfAnIntentAreNullUnlessAskedFor()
    {
        const string State = @"if mem.count == 1 then
            me:move(vec(1, 2)) me:face(vec(0, 1)) me:teleport(vec(5, 6)) me:despawn() me:impulse_toward(player, 7)
            elseif mem.count == 2 then me:push_toward(player, 1) end
            mem.count += 1";
        using (var scene = new Scene(State))
        {
            Intent idle = scene.Tick().Intents[0], busy = scene.Tick().Intents[0], pushing = scene.Tick().Intents[0];
            That(idle.Velocity == null && idle.Facing == null && idle.Aim == null && idle.Teleport == null);
            That(idle.Run == null && idle.Jump == null && idle.Climb == null && idle.Rise == null);
            That(idle.Landing == null && !idle.Despawns && !idle.Dash && !idle.HoldJump);
            Near(busy.Velocity, 1, 2);
            Near(busy.Facing, 0, 1);
            Near(busy.Teleport, 5, 6);
            Near(busy.Impulse, 7, 0);
            Near(pushing.Aim, 10, 0);
            That(busy.Despawns);
        }
    }

    public static void APlatformerIntentIsInPixels()
    {
        var pixels = new Config { UnitsPerMeter = 32, YDown = true };
        using (var scene = new Scene("me:run(-2) me:jump(1) me:climb(3) me:rise(4) me:dash(-1)", "", pixels))
        {
            scene.Ai.LoadLevelText("(view: Platformer, walls: [(min: (-9, -1), max: (9, 0))])");
            Body body = scene.Ai.DefaultBody(Enemy, Vector2.Zero);
            That(body.IsStanding && body.Movement.DashSpeed == null);
            body.Footing = Footing.Ground;
            body.Movement.DashSpeed = 400;
            scene.Frame.Find(Enemy) = body;
            Refuses(() => scene.Tick(), Status.Refused, "dash");

            scene.Frame.Find(Enemy).Movement.DashSeconds = 0.2f;
            Intent intent = scene.Tick().Intents[0];
            That(intent.Run < 0 && intent.Jump == 32 && intent.Climb == 96 && intent.Rise == 128 && intent.Dash);
        }
    }

    public static void EachIntentIsFoundByItsIdOnSeveralThreads()
    {
        using (var scene = new Scene("me:move(me.position)", "", new Config { Threads = 2 }))
        {
            for (ulong id = 1200; id > 2; id -= 2)
            {
                scene.Frame.Add(scene.Ai.DefaultBody(id, new Vector2(id / 1000f, 0)));
                scene.Ai.Attach(id, "enemy");
            }
            Decisions decisions = scene.Tick();
            for (ulong id = 0; id < 1203; id++)
            {
                Equal(decisions.TryGetIntent(id, out Intent intent), id >= 2 && id <= 1200 && id % 2 == 0);
                if (intent.Id > 2) Near(intent.Velocity, id / 1000f, 0);
            }
        }
    }

    public static void TagsAreAddedAndRemoved()
    {
        using (var scene = new Scene("mem.seen = player ~= nil"))
        {
            Body imp = scene.Frame.Find(Enemy);
            That(imp.HasTag("imp") && !imp.HasTag("player") && !imp.HasTag(default(Name)));
            That(imp.Tags.Count == 2 && imp.Tags[1] == "enemy");
            for (int i = 2; i < Body.MaxTags; i++) imp = imp.WithTag($"tag {i}");
            Refuses(() => imp.WithTag("ninth"), Status.Refused, "limit of 8");

            scene.Frame.Find(Player) = scene.Frame.Find(Player).WithoutTag("player");
            scene.Tick();
            Equal(scene.Seen, false);
        }
    }

    public static void FieldsStayUntilTheyOrTheirBodyAreRemoved()
    {
        using (var scene = new Scene("mem.seen = `{me.health} {me.mood} {player and player.mood}`"))
        {
            scene.Frame.SetField(Player, "mood", "glad");
            scene.Frame.SetField(Enemy, "mood", "sour");
            scene.Tick();
            scene.Tick();
            Equal(scene.Seen, "3 sour glad");

            scene.Frame.Remove(Player);
            scene.Frame.SetField(Enemy, "health", 2);
            scene.Tick();
            Equal(scene.Seen, "2 sour nil");
            scene.Frame.RemoveField(Enemy, "mood");
            scene.Tick();
            Equal(scene.Seen, "2 calm nil");
            Throws<KeyNotFoundException>(() => scene.Frame.Find(Player).Mass = 1, "#1");
        }
    }

    public static void AFieldChangeOfNilBringsBackTheStartingValue()
    {
        const string State = @"mem.seen = `{me.health} {me.mood}`
            me:set('health', if mem.count == 0 then 9 else nil) me:set('mood', if mem.count == 0 then 'sour' else nil)
            mem.count += 1";
        using (var scene = new Scene(State))
        {
            foreach (string expected in new[] { "3 calm", "9 sour", "3 calm" })
            {
                foreach (Field change in scene.Tick().FieldChanges) scene.Frame.Apply(change);
                Equal(scene.Seen, expected);
            }
        }
    }

    public static void NewsIsDeliveredOnceEvenAcrossAPause()
    {
        const string Handlers = @"
            function enemy.on.mail(me, p, mem, e) mem.seen = `{e.a}{e.b}{e.c}{e.d}{e.e}` mem.count += 1 end
            function enemy.on.noise(me, p, mem) mem.count += 10 end";
        using (var scene = new Scene("", Handlers))
        {
            var mail = new BodyEvent(Enemy, "mail", Player).With("a", 1).With("b", "x").With("c", 3).With("d", 4);
            scene.Frame.AddEvent(mail.With("e", true));
            scene.Frame.AddNoise(new Vector2(3, 0), 4);
            scene.Frame.AddNoise(new Vector2(3, 0), 2);
            scene.Frame.AddNoise(new Vector2(3, 0), 4, Enemy);
            scene.Ai.Tick(0, scene.Frame);
            scene.Tick();
            scene.Tick();
            Equal(scene.Seen, "1x34true");
            Equal(scene.Ai.GetMemory(Enemy, "count"), 11);
        }
    }

    public static void ARefusedFrameKeepsItsNewsAndEmptiesTheDecisions()
    {
        using (var scene = new Scene(""))
        {
            Decisions decisions = scene.Tick();
            scene.Frame.AddEvent(new BodyEvent(Enemy, "male"));
            Refuses(() => scene.Tick(), Status.Refused, "male");
            Refuses(() => scene.Tick(), Status.Refused, "male");
            Equal(decisions.Intents.Length, 0);
            scene.Frame.ClearNews();
            Equal(scene.Tick().Intents.Length, 1);

            scene.Frame.Add(new Body { Id = 7 });
            Refuses(() => scene.Tick(), Status.BadArgument, "index 2 is blank");
        }
    }

    public static void AnActionRunsUntilItIsReportedOrCanceled()
    {
        const string State = "if p.angry then return 'rest' end mem.seen = me:act('leap', vec(1, 2), 'high')";
        using (var scene = new Scene(State, "function enemy.states.rest() end"))
        {
            ActionRequest action = scene.Tick().Actions[0];
            That(action.Id.Body == Enemy && action.Name == "leap" && action.Attack == null);
            That(action.Arguments.Count == 2 && action.Arguments[1] == "high");
            Near(action.Aim, 1, 2);

            scene.Frame.Report(action.Id, hasFailed: true);
            scene.Tick();
            Equal(scene.Seen, "failed");
            scene.Frame.Report(scene.Tick().Actions[0].Id);
            scene.Tick();
            Equal(scene.Seen, "done");

            ActionId third = scene.Tick().Actions[0].Id;
            scene.Ai.SetParam(Enemy, "angry", true);
            scene.Tick();
            That(scene.Tick().Canceled[0] == third && third != action.Id);
        }
    }

    public static void TelegraphsLastForTheirTick()
    {
        const string State = @"if p.angry then return end
            me:tint('#ff8801') me:flash() me:icon('¡') me:meter(0.5)
            me:danger_circle(vec(1, 2), 3) me:look_for('player', 4, 90)";
        using (var scene = new Scene(State))
        {
            Decisions decisions = scene.Tick();
            Telegraph shown = decisions.Telegraphs[0];
            That(shown.By == Enemy && shown.Flash && shown.Icon == "¡" && shown.Meter == 0.5f);
            Equal(shown.Tint, new Tint(255, 136, 1));
            DangerZone danger = decisions.DangerZones[0];
            That(danger.By == Enemy && danger.Zone.Kind == ZoneKind.Arc && danger.Zone.Radius == 3);
            Near(danger.Zone.Center, 1, 2);
            Near(decisions.Lookouts[0].Cone.Degrees, 90);

            scene.Ai.SetParam(Enemy, "angry", true);
            scene.Tick();
            Equal(decisions.Telegraphs.Length + decisions.DangerZones.Length + decisions.Lookouts.Length, 0);
        }
    }
}
