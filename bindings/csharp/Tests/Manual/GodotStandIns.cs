// As much of Godot's API as the manual uses. It has not been compared with the engine itself.
namespace Godot
{
    public struct Vector2
    {
        public float X, Y;

        public Vector2(float x, float y) => (X, Y) = (x, y);
    }

    public sealed class ExportAttribute : System.Attribute { }

    public class Node
    {
        public string Name { get; set; }

        public virtual void _Ready() { }

        public virtual void _PhysicsProcess(double delta) { }

        public virtual void _ExitTree() { }
    }

    public class Node2D : Node
    {
        public Vector2 GlobalPosition { get; set; }
    }

    public class CharacterBody2D : Node2D
    {
        public Vector2 Velocity { get; set; }
    }

    public class RigidBody2D : Node2D
    {
        public Vector2 LinearVelocity { get; set; }
        public Vector2 LastForce { get; private set; }

        public void ApplyCentralForce(Vector2 force) => LastForce = force;

        public void ApplyCentralImpulse(Vector2 impulse) { }
    }

    public static class OS
    {
        public static bool HasFeature(string tag) => tag == "editor";

        public static bool IsDebugBuild() => true;

        public static string GetName() =>
            System.OperatingSystem.IsWindows() ? "Windows" : System.OperatingSystem.IsMacOS() ? "macOS" : "Linux";

        public static string GetExecutablePath() => System.Environment.ProcessPath;
    }

    public static class ProjectSettings
    {
        public static string GlobalizePath(string path) => path.Replace("res://", System.IO.Path.GetFullPath("./"));
    }

    public static class StringExtensions
    {
        public static string GetBaseDir(this string path) => System.IO.Path.GetDirectoryName(path);

        public static string PathJoin(this string folder, string file) => System.IO.Path.Combine(folder, file);
    }

    public static class GD
    {
        public static void Print(string what) => System.Console.Error.WriteLine(what);
    }
}
