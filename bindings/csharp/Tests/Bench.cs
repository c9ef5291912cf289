using System;
using System.Diagnostics;
using System.Numerics;
using Lurcher;

/// <summary>Times a tick of a crowd of hunters, for comparison with the same program in Rust and in C.</summary>
static class Bench
{
    const float Dt = 1.0f / 60.0f;

    /// <summary>Prints the median nanoseconds of a tick, and the sum of every force's x.</summary>
    public static void Run(string scriptsFolder, int count, int ticks)
    {
        using (var ai = new Runtime())
        {
            ai.Load(scriptsFolder);
            var bodies = new Body[count + 1];
            bodies[0] = ai.DefaultBody(0, Vector2.Zero).WithTag("player");
            bodies[0].Stick = Vector2.UnitX;
            for (int i = 1; i <= count; i++)
            {
                bodies[i] = ai.DefaultBody((ulong)i, new Vector2(5 + i % 40 * 1.5f, 5 + i / 40 * 1.5f));
                ai.Attach((ulong)i, "hunter");
            }

            var times = new long[ticks];
            double sum = 0;
            for (int tick = 0; tick < 2 * ticks; tick++)
            {
                Move(bodies, tick / 60 % 2 == 0 ? new Vector2(1, 0.5f) : new Vector2(-1, -0.5f));
                long start = Stopwatch.GetTimestamp();
                sum = AddForces(sum, ai.Tick(Dt, bodies).Intents);
                if (tick >= ticks) times[tick - ticks] = Stopwatch.GetTimestamp() - start;
            }
            Array.Sort(times);
            Console.WriteLine($"{times[ticks / 2] * 1e9 / Stopwatch.Frequency:F0} {sum:F3}");
        }
    }

    static void Move(Body[] bodies, Vector2 velocity)
    {
        for (int i = 0; i < bodies.Length; i++)
        {
            bodies[i].Velocity = velocity;
            bodies[i].Position += velocity * Dt;
        }
    }

    static double AddForces(double sum, ReadOnlySpan<Intent> intents)
    {
        for (int i = 0; i < intents.Length; i++) sum += intents[i].Force.X;
        return sum;
    }
}
