// Runs the manual's classes, in a folder that has the native library and a project with the chaser.

using System.Reflection;
using Lurcher;
using static Check;
using Vector2 = System.Numerics.Vector2;

// Godot's glue goes first, since it finds the library for the rest.
var node = new Godot.RigidBody2D { GlobalPosition = new Godot.Vector2(0, 320) };
var godot = new Enemies { Player = new Godot.CharacterBody2D(), Chasers = new[] { node } };
godot._Ready();
godot._PhysicsProcess(1.0 / 60);
godot._ExitTree();
// The chaser pushes with 14 newtons, and a meter is 32 pixels.
Near(node.LastForce.Y, -14 * 32);

var rigidbody = new UnityEngine.Rigidbody2D { position = new UnityEngine.Vector2(10, 0) };
var unity = new EnemyMinds { player = new UnityEngine.Rigidbody2D(), enemies = new[] { rigidbody } };
foreach (string message in new[] { "Start", "FixedUpdate", "OnDestroy" })
{
    typeof(EnemyMinds).GetMethod(message, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(unity, null);
}
Near(rigidbody.totalForce.x, -14);

using var ai = new Runtime();
Levels.SetCave(ai);
Equal(ai.GetTile(5, 11), TileKind.Solid);
Equal(ai.GetTile(6, 11), TileKind.Empty);

const string Archer = @"return behavior { memory = { hurt = 0 },
    states = { watch = function(me) if me:is_loaded() then me:act('shoot', vec(0, 0)) end end },
    on = { hit = function(me, p, mem, hit) mem.hurt += hit.damage end } }";
ai.LoadTexts(new System.Collections.Generic.Dictionary<string, string> { ["archer.lua"] = Archer });
ai.Attach(2, "archer");
var battle = new Battle(ai);
battle.Frame.Add(ai.DefaultBody(2, Vector2.Zero));
battle.Frame.SetField(2, "health", 5);
battle.Hurt(2, attacker: 1, damage: 2);
for (int i = 0; i < 20; i++) battle.Step(0.1f);
Equal(ai.GetMemory(2, "hurt"), 2);
Equal(battle.Frame.GetField(2, "health"), 3);
Equal(battle.Arrows, 0);
