using System.Numerics;
using Lurcher;

/// <summary>An attack that is under way.</summary>
sealed record Swing(ActionId Id, Attack Attack, Vector2? Aim)
{
    public float Age { get; set; }
    public AttackStage Stage { get; set; }
    public HashSet<ulong> Struck { get; } = [];
}

/// <summary>Performs the designer's attacks, and flies their projectiles until they hit something.</summary>
sealed class Fight(Runtime ai, World world)
{
    const float DefaultShotSpeed = 18;

    static readonly string[] PhaseNames = ["startup", "active", "recovery"];

    readonly Frame frame = world.Frame;

    public List<Swing> Swings { get; } = [];

    public void Clear() => Swings.Clear();

    public void Start(Decisions decisions)
    {
        foreach (ActionId id in decisions.Canceled) Swings.RemoveAll(swing => swing.Id == id);
        foreach (ActionRequest action in decisions.Actions)
        {
            if (action.Attack is Attack attack) Swings.Add(new Swing(action.Id, attack, action.Aim));
            else frame.Report(action.Id, hasFailed: true);
        }
        foreach (Shot shot in decisions.Shots) Fire(shot.By, shot.Kind, shot.From, shot.Velocity);
    }

    public void SwingPlayersSword()
    {
        if (Swings.Exists(swing => swing.Id.Body == World.Player)) return;
        Swings.Add(new Swing(new ActionId(World.Player, 0), ai.GetAttack("sword"), null));
    }

    public void Step(float dt)
    {
        Swings.RemoveAll(swing => frame.IndexOf(swing.Id.Body) < 0 || !Advance(swing, dt));
        foreach (Body body in frame.Bodies) frame.SetField(body.Id, "attack_phase", Value.Nil);
        foreach (Swing swing in Swings)
        {
            frame.SetField(swing.Id.Body, "attack_phase", PhaseNames[(int)swing.Stage.Phase]);
        }

        for (int i = frame.Projectiles.Count - 1; i >= 0; i--)
        {
            if (!Fly(ref frame.Projectiles[i], dt)) frame.Projectiles.RemoveAt(i);
        }
    }

    /// <summary>Returns whether the attack goes on.</summary>
    bool Advance(Swing swing, float dt)
    {
        Body attacker = frame.Find(swing.Id.Body);
        bool wasActive = swing.Stage.Phase == AttackPhase.Active;
        swing.Stage = swing.Attack.Stage(attacker, swing.Age, swing.Age + dt);
        swing.Age += dt;
        if (swing.Stage.Phase == AttackPhase.Active)
        {
            if (!wasActive && swing.Attack.Gun.Exists) Shoot(swing.Attack.Gun, attacker, swing.Aim);
            Strike(swing, attacker);
        }

        if (swing.Age < swing.Attack.Seconds) return true;
        if (attacker.Id != World.Player) frame.Report(swing.Id);
        return false;
    }

    void Strike(Swing swing, Body attacker)
    {
        foreach (ref Body victim in frame.Bodies)
        {
            bool isHit = CanHit(swing.Attack.Hits, attacker.Id, victim.Id) && swing.Stage.Zone.Overlaps(victim);
            if (!isHit || !swing.Struck.Add(victim.Id)) continue;
            victim.Velocity += swing.Attack.ImpulseOn(attacker, victim) / victim.Mass;
            Hurt(victim, attacker.Id, attacker.Position - victim.Position, swing.Attack.Damage);
        }
    }

    void Shoot(Gun gun, Body shooter, Vector2? target)
    {
        Vector2 toTarget = target - shooter.Position ?? Vector2.Zero;
        Vector2 aim = toTarget == Vector2.Zero ? shooter.Facing : Vector2.Normalize(toTarget);
        foreach (Vector2 direction in gun.Directions(aim, new Vector2[gun.Count]))
        {
            Fire(shooter.Id, gun.Projectile, shooter.Position, direction * (gun.Speed ?? DefaultShotSpeed));
        }
    }

    void Fire(ulong owner, Name kind, Vector2 from, Vector2 velocity) =>
        frame.Projectiles.Add(new Projectile(owner, ai.GetProjectileKind(kind), from, velocity));

    /// <summary>Returns whether the projectile flies on.</summary>
    bool Fly(ref Projectile projectile, float dt)
    {
        Vector2 next = projectile.Position + projectile.Velocity * dt;
        foreach (Body body in frame.Bodies)
        {
            if (!CanHit(projectile.Hits, projectile.Owner, body.Id)) continue;
            if (projectile.FirstTouch(next, body) == null) continue;
            Hurt(body, projectile.Owner, -projectile.Velocity, ai.GetProjectileKind(projectile.Kind).Damage);
            return false;
        }
        projectile.Position = next;
        return !world.IsInWall(next);
    }

    static bool CanHit(Hits hits, ulong attacker, ulong victim)
    {
        bool isPlayer = victim == World.Player;
        return victim != attacker && hits.Includes(isTeammate: isPlayer == (attacker == World.Player), isPlayer);
    }

    void Hurt(Body victim, ulong attacker, Vector2 towardAttacker, float damage)
    {
        Value block = frame.GetField(victim.Id, "block");
        bool isBlocked = !block.IsNil && victim.Faces(towardAttacker, (float)block.AsNumber());
        if (!isBlocked) frame.SetField(victim.Id, "health", world.HealthOf(victim.Id) - damage);
        if (world.HealthOf(victim.Id) <= 0) return;
        frame.AddEvent(new BodyEvent(victim.Id, isBlocked ? "blocked" : "hit", attacker).With("damage", damage));
    }
}
