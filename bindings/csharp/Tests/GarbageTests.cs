using System;
using System.Numerics;
using Lurcher;
using static Check;
using static Scene;

static class GarbageTests
{
    const string State = @"
        if me:ready() and me:can_see(player) then me:push_toward(player, me:ask(me.health)) end
        me:icon('!') me:danger_circle(me, 2) me:set('mood', 'sour') me:fire('dart', vec(1, 0))
        me:act('leap', player, 'high')";

    sealed class Game : IGameWithObstacles
    {
        public Value Call(GameCall call) => call.Name == "ready" ? true : call.Arguments[0];

        public Vector2? Ray(Vector2 from, Vector2 to) => null;
    }

    static long BytesAllocatedBy(Action action)
    {
        long before = GC.GetAllocatedBytesForCurrentThread();
        action();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    public static void ASteadyTickMakesNoGarbage()
    {
        using (var scene = new Scene(State, "function enemy.on.hit(me, p, mem, hit) mem.count += hit.damage end"))
        {
            var game = new Game();
            byte[] snapshot = new byte[100000];
            double pushed = 0, started = 0;
            Action hundredTicks = () =>
            {
                for (int i = 0; i < 100; i++)
                {
                    That(!scene.Ai.ShouldPause());
                    scene.Frame.SetField(Enemy, "health", i % 2);
                    scene.Frame.AddEvent(new BodyEvent(Enemy, "hit", Player).With("damage", 2));
                    scene.Frame.AddNoise(Vector2.Zero, 1);
                    scene.Frame.Find(Player).Position.X += 0.01f;

                    Decisions decisions = scene.Tick(game);
                    if (decisions.TryGetIntent(Enemy, out Intent intent)) pushed += intent.Force.X;
                    foreach (Field change in decisions.FieldChanges) scene.Frame.Apply(change);
                    foreach (ActionRequest action in decisions.Actions)
                    {
                        foreach (Value argument in action.Arguments) started += argument == "high" ? 1 : 0;
                        scene.Frame.Report(action.Id);
                    }
                    That(scene.Ai.Inspect(Enemy).Value.State.ToString() == "main" && scene.Seen == false);
                    scene.Ai.SetParam(Enemy, "force", 3);
                    scene.Ai.Snapshot(ref snapshot);
                }
            };
            // The first ticks make the lists and the names, which also shows that the count works.
            That(BytesAllocatedBy(hundredTicks) > 0);
            Equal(BytesAllocatedBy(hundredTicks), 0);

            Near(pushed, 100);
            Equal(started, 100);
            Equal(scene.Ai.GetMemory(Enemy, "count"), 400);
        }
    }
}
