using System;
using System.Numerics;
using Lurcher;
using static Check;
using static Scene;

static class FightTests
{
    public static void AnAttackHitsInItsActivePhase()
    {
        using (var scene = new Scene("me:act('stab', { startup = 0.2 })"))
        {
            Attack stab = scene.Tick().Actions[0].Attack.Value;
            Near(stab.Seconds, 0.8);
            Near(scene.Ai.GetAttack("stab").Seconds, 1);
            That(stab.Name == "stab" && stab.Damage == 2 && stab.Shape.Kind == ShapeKind.Box && !stab.Gun.Exists);
            Refuses(() => scene.Ai.GetAttack("stub"), Status.UnknownName, "stub");

            Body attacker = scene.Frame.Find(Enemy), victim = scene.Frame.Find(Player);
            Equal(stab.Stage(attacker, 0, 0.1f).Phase, AttackPhase.Startup);
            Near(stab.Stage(attacker, 0, 0.1f).Progress, 0.5);
            AttackStage stage = stab.Stage(attacker, 0.1f, 0.7f);
            Equal(stage.Phase, AttackPhase.Active);

            Zone zone = stage.Zone;
            That(!zone.Overlaps(victim));
            victim.Position = new Vector2(2, 0);
            That(zone.Overlaps(victim));
            Near(stab.ImpulseOn(attacker, victim), 3 * victim.Mass, 0);

            Span<Vector2> corners = zone.Outline(new Vector2[Zone.MaxOutlinePoints]);
            Equal(corners.Length, 4);
            foreach (Vector2 corner in corners) Near(Vector2.Abs(corner - new Vector2(1.2f, 0)), 0.8f, 0.3f);
            Throws<LurcherException>(() => zone.Outline(new Vector2[3]));
        }
    }

    public static void AGunSpreadsItsShots()
    {
        using (var scene = new Scene(""))
        {
            Gun gun = scene.Ai.GetAttack("fan").Gun;
            That(gun.Exists && gun.Projectile == "dart" && gun.Speed == 9 && gun.Range == null);
            Span<Vector2> directions = gun.Directions(Vector2.UnitY, new Vector2[5]);
            Equal(directions.Length, 3);
            Near(directions[1], 0, 1);
            Near(Vector2.Abs(directions[0] - directions[2]), 2, 0);
        }
    }

    public static void AShotBecomesAProjectileThatScriptsSeeAndSteer()
    {
        using (var scene = new Scene("me:fire('dart', vec(8, 0), vec(1, 0)) mem.seen = #me:projectiles(5)"))
        {
            Shot shot = scene.Tick().Shots[0];
            ProjectileKind kind = scene.Ai.GetProjectileKind(shot.Kind);
            That(shot.By == Enemy && kind.Damage == 4 && kind.ThroughWalls);

            var dart = new Projectile(shot.By, kind, shot.From, shot.Velocity);
            scene.Frame.Projectiles.Add(dart);
            scene.Tick();
            Equal(scene.Seen, 1);

            Body player = scene.Frame.Find(Player);
            player.Size = Vector2.One;
            Near(dart.FirstTouch(new Vector2(11, 0), player), (10 - 0.5 - 0.25 - 1) / 10);
            That(dart.FirstTouch(new Vector2(5, 0), player) == null);

            Body body = scene.Ai.AttachProjectile(7, kind.Script, dart).Body;
            That(body.Id == 7 && body.Flies && body.HasTag("projectile") && scene.Ai.Inspect(7) != null);
            Near(body.Velocity, 8, 0);
        }
    }

    public static void AShieldCoversOnlyTheFront()
    {
        using (var scene = new Scene(""))
        {
            Body body = scene.Frame.Find(Enemy);
            That(body.Faces(new Vector2(1, 1), 100) && !body.Faces(new Vector2(1, 1), 80));
        }
    }

    public static void TeammatesAreHitOnlyByRule()
    {
        That(Hits.Foes.Includes(isTeammate: false, isPlayer: false));
        That(!Hits.Foes.Includes(isTeammate: true, isPlayer: true));
        That(Hits.FoesAndPlayers.Includes(isTeammate: true, isPlayer: true));
        That(!Hits.FoesAndPlayers.Includes(isTeammate: true, isPlayer: false));
        That(Hits.Everyone.Includes(isTeammate: true, isPlayer: false));
    }
}
