// As much of Unity's API as the manual uses. It has not been compared with the engine itself.
namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;

        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
    }

    public enum ForceMode2D { Force, Impulse }

    public class MonoBehaviour { }

    public class Rigidbody2D
    {
        public Vector2 position { get; set; }
        public Vector2 linearVelocity { get; set; }
        public Vector2 totalForce { get; private set; }

        public void AddForce(Vector2 force, ForceMode2D mode = ForceMode2D.Force)
        {
            if (mode == ForceMode2D.Force) totalForce = force;
        }
    }

    public static class Application
    {
        public static string streamingAssetsPath => ".";
    }

    public static class Debug
    {
        public static bool isDebugBuild => true;

        public static void Log(object message) => System.Console.Error.WriteLine(message);
    }

    public static class Time
    {
        public static float fixedDeltaTime => 0.02f;
    }

    public enum SimulationMode2D { FixedUpdate, Update, Script }

    public static class Physics2D
    {
        public static SimulationMode2D simulationMode { get; set; }
    }
}
