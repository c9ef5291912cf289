using System.Numerics;
using Lurcher;

/// <summary>The game's bodies and its physics, in meters with y up. The frame is its only list of bodies.</summary>
sealed class World
{
    public const ulong Player = 1;

    const float PlayerForce = 64;
    const float PlayerDrag = 8;
    const float EnemyDrag = 1.5f;
    const double PlayerHealth = 10;
    const double DefaultEnemyHealth = 3;

    static readonly (string Behavior, Vector2 At)[] Enemies =
    [
        ("tracker", new(-3, 8)), ("tracker", new(17, 1)), ("sniper", new(15, 9)), ("sniper", new(-17, 2)),
        ("shieldbearer", new(1, -9)),
    ];

    readonly Runtime ai;

    public World(Runtime ai)
    {
        this.ai = ai;
        Walls = ai.GetLevel().Walls;
        Fight = new Fight(ai, this);
        Restart();
    }

    public Frame Frame { get; } = new();
    public List<Wall> Walls { get; }
    public Fight Fight { get; }

    public double HealthOf(ulong id) => Frame.GetField(id, "health") is { IsNil: false } health ? health.AsNumber() : 0;

    public bool IsInWall(Vector2 point) => Walls.Exists(wall => Vector2.Clamp(point, wall.Min, wall.Max) == point);

    public void Restart()
    {
        Frame.Clear();
        Fight.Clear();
        Frame.Add(ai.DefaultBody(Player, new Vector2(-4, -8)).WithTag("player"));
        Frame.SetField(Player, "health", PlayerHealth);

        ulong id = Player;
        foreach ((string behavior, Vector2 at) in Enemies)
        {
            ai.Attach(++id, behavior);
            Frame.Add(ai.BodyFor(behavior, id, at).WithTag("enemy"));
            if (Frame.GetField(id, "health").IsNil) Frame.SetField(id, "health", DefaultEnemyHealth);
        }
    }

    public void Step(float dt, Input input)
    {
        ref Body player = ref Frame.Find(Player);
        player.Stick = input.Stick;
        if (input.Stick != Vector2.Zero) player.Facing = input.Stick;
        player.Velocity += (input.Stick * PlayerForce - player.Velocity * PlayerDrag) / player.Mass * dt;

        Decisions decisions = ai.Tick(dt, Frame);
        foreach (Intent intent in decisions.Intents) Apply(intent, ref Frame.Find(intent.Id), dt);
        foreach (Field change in decisions.FieldChanges) Frame.Apply(change);
        foreach (ref Body body in Frame.Bodies) Move(ref body, dt);

        Fight.Start(decisions);
        if (input.Swings) Fight.SwingPlayersSword();
        Fight.Step(dt);
        RemoveDeadEnemies();
    }

    static void Apply(Intent intent, ref Body body, float dt)
    {
        Vector2 force = intent.Force - body.Velocity * EnemyDrag;
        body.Velocity = intent.Velocity ?? body.Velocity + (force * dt + intent.Impulse) / body.Mass;
        body.Facing = intent.Facing ?? body.Facing;
        body.Position = intent.Teleport ?? body.Position;
    }

    /// <summary>Moves a round body, and pushes it out of the walls and the other bodies.</summary>
    void Move(ref Body body, float dt)
    {
        body.Position += body.Velocity * dt;
        float radius = body.Size.X / 2;
        foreach (Body other in Frame.Bodies) KeepAway(ref body, other.Position, radius + other.Size.X / 2);
        foreach (Wall wall in Walls) KeepAway(ref body, Vector2.Clamp(body.Position, wall.Min, wall.Max), radius);
    }

    static void KeepAway(ref Body body, Vector2 point, float least)
    {
        float distance = Vector2.Distance(body.Position, point);
        if (distance == 0 || distance >= least) return;
        Vector2 away = (body.Position - point) / distance;
        body.Position = point + away * least;
        body.Velocity -= away * Math.Min(Vector2.Dot(body.Velocity, away), 0);
    }

    void RemoveDeadEnemies()
    {
        for (int i = Frame.Bodies.Count - 1; i >= 0; i--)
        {
            ulong id = Frame.Bodies[i].Id;
            if (id == Player || HealthOf(id) > 0) continue;
            Frame.Remove(id);
            ai.Detach(id);
        }
    }
}
