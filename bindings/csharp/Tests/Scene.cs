using System;
using System.Collections.Generic;
using System.Numerics;
using Lurcher;

/// <summary>A player at (10, 0), and an enemy at the origin whose one state is a test's own code.</summary>
sealed class Scene : IDisposable
{
    public const ulong Player = 1, Enemy = 2;

    const string Vocabulary = @"(
        fields: [(name: ""health"", kind: Number, settable: true), (name: ""mood"", kind: Text, settable: true,
                  default: ""calm"")],
        events: [(name: ""mail"", data: [(name: ""a"", kind: Any), (name: ""b"", kind: Any), (name: ""c"", kind: Any),
                                         (name: ""d"", kind: Any), (name: ""e"", kind: Any)])],
        actions: [(name: ""leap"", takes: [Point, Text])],
        functions: [(name: ""ask"", takes: [Any], gives: Any, default: ""no one""), (name: ""ready"", gives: Bool)],
    )";

    const string Attacks = @"(
        attacks: [
            (name: ""stab"", startup: 0.4, active: 0.1, recovery: 0.5, damage: 2, knockback: 3,
             shape: Box(offset: (1.2, 0), size: (1.6, 0.6))),
            (name: ""fan"", gun: (projectile: ""dart"", speed: 9, count: 3, spread: 180)),
        ],
        projectiles: [(name: ""dart"", radius: 0.25, damage: 4, through_walls: true, script: ""enemy"")],
    )";

    public readonly Runtime Ai;
    public readonly Frame Frame = new Frame();

    /// <param name="state">The body of a function of me, p and mem, which is on line 4 of enemy.lua.</param>
    /// <param name="more">Further code, in which the behavior is called enemy.</param>
    public Scene(string state, string more = "", Config config = null)
    {
        string script = "local enemy = behavior { start = 'main', body = { health = 3, tags = { 'imp' } },\n"
            + "  params = { force = slider(14, 0, 99), angry = toggle(false), mode = choice('a', { 'a', 'b' }) },"
            + "  presets = { hard = { angry = true } }, memory = { seen = false, count = 0 } }\n"
            + $"function enemy.states.main(me, p, mem) local player = me:nearest('player')\n{state}\nend\n"
            + $"{more}\nreturn enemy";
        Ai = new Runtime(config ?? new Config());
        Ai.LoadTexts(new Dictionary<string, string> { ["enemy.lua"] = script }, Vocabulary, Attacks);
        Ai.Attach(Enemy, "enemy");
        Frame.Add(Ai.DefaultBody(Player, new Vector2(10, 0)).WithTag("player"));
        Frame.Add(Ai.BodyFor("enemy", Enemy, Vector2.Zero).WithTag("enemy"));
    }

    /// <summary>What the script has put in mem.seen.</summary>
    public Value Seen => Ai.GetMemory(Enemy, "seen");

    /// <summary>Runs a tick of a quarter of a second, in which no script may fail.</summary>
    public Decisions Tick(IGame game = null)
    {
        Decisions decisions = Ai.Tick(0.25f, Frame, game);
        foreach (Diagnostic diagnostic in Ai.TakeDiagnostics())
        {
            if (diagnostic.Severity == Severity.Error) throw new Exception(diagnostic.ToString());
        }
        return decisions;
    }

    public void Dispose() => Ai.Dispose();
}

/// <summary>A game that a test writes as a lambda.</summary>
class Answers : IGame
{
    readonly Func<GameCall, Value> answer;

    public Answers(Func<GameCall, Value> answer)
    {
        this.answer = answer;
    }

    public Value Call(GameCall call) => answer(call);
}

sealed class Obstacles : Answers, IGameWithObstacles
{
    readonly Func<Vector2, Vector2, Vector2?> ray;

    public Obstacles(Func<Vector2, Vector2, Vector2?> ray) : base(call => call.Default)
    {
        this.ray = ray;
    }

    public Vector2? Ray(Vector2 from, Vector2 to) => ray(from, to);
}
