using System.Numerics;
using Lurcher;

/// <summary>Draws the world.</summary>
static class View
{
    static readonly Color Floor = new(24, 26, 33), Stone = new(78, 84, 102);
    static readonly Color Hero = new(96, 190, 255), Foe = new(255, 160, 70), Health = new(120, 220, 130);
    static readonly Color Warning = new(255, 70, 70, 70), Blow = new(255, 255, 255, 150), Bolt = new(255, 240, 150);

    public static void Draw(Window window, World world, Decisions decisions)
    {
        window.Clear(Floor);
        foreach (Wall wall in world.Walls) window.FillBox(wall.Min, wall.Max, Stone);

        Span<Vector2> outline = stackalloc Vector2[Zone.MaxOutlinePoints];
        foreach (DangerZone danger in decisions.DangerZones) window.Fill(danger.Zone.Outline(outline), Warning);
        foreach (Swing swing in world.Fight.Swings)
        {
            if (swing.Stage.Phase == AttackPhase.Recovery) continue;
            window.Fill(swing.Stage.Zone.Outline(outline), swing.Stage.Phase == AttackPhase.Active ? Blow : Warning);
        }

        foreach (Body body in world.Frame.Bodies)
        {
            DrawBody(window, body, ColorOf(body, decisions), (int)world.HealthOf(body.Id));
        }
        foreach (Projectile projectile in world.Frame.Projectiles)
        {
            window.FillDisk(projectile.Position, Math.Max(projectile.Radius, 0.15f), Bolt);
        }
        window.Present();
    }

    static Color ColorOf(Body body, Decisions decisions)
    {
        foreach (Telegraph telegraph in decisions.Telegraphs)
        {
            if (telegraph.By == body.Id && telegraph.Tint is Tint tint) return new(tint.Red, tint.Green, tint.Blue);
        }
        return body.Id == World.Player ? Hero : Foe;
    }

    static void DrawBody(Window window, Body body, Color color, int health)
    {
        float radius = body.Size.X / 2;
        window.FillDisk(body.Position, radius, color);
        window.FillDisk(body.Position + body.Facing * radius * 0.55f, radius * 0.25f, Floor);
        for (int i = 0; i < Math.Min(health, 20); i++)
        {
            Vector2 pip = body.Position + new Vector2((i - health / 2f) * 0.25f, radius + 0.2f);
            window.FillBox(pip, pip + new Vector2(0.15f), Health);
        }
    }
}
