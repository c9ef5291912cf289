// A small top-down game. WASD or the arrow keys move, Space swings a sword, R starts again, and Escape quits.
// Its argument is the folder that has `scripts` and `content`, which is the working folder by default.

using System.Diagnostics;
using Lurcher;

const float Dt = 1f / 60;

LibraryFromEnvironment.Use();
string project = args.Length > 0 ? args[0] : ".";
try
{
    using var ai = new Runtime();
    ai.Watch(Path.Combine(project, "scripts"));
    ai.LoadLevel(Path.Combine(project, "content/levels/compound.ron"));
    ShowDiagnostics(ai, null);
    ai.Listen("C# example");
    Play(ai);
    return 0;
}
catch (Exception failure) when (failure is LurcherException or IOException)
{
    Console.Error.WriteLine(failure.Message);
    return 1;
}

static void Play(Runtime ai)
{
    var world = new World(ai);
    using var window = new Window("WASD moves, Space swings, R starts again");
    var clock = Stopwatch.StartNew();
    double secondsDue = 0;
    while (window.ReadInput() is { Quits: false } input)
    {
        secondsDue = ai.ShouldPause() ? 0 : Math.Min(secondsDue + clock.Elapsed.TotalSeconds, 0.25);
        clock.Restart();
        for (; secondsDue >= Dt; secondsDue -= Dt)
        {
            if (input.Restarts || world.HealthOf(World.Player) <= 0) world.Restart();
            world.Step(Dt, input);
            // The workbench's Step asks for one tick.
            if (ai.ShouldPause()) break;
        }
        ShowDiagnostics(ai, window);
        View.Draw(window, world, ai.Decisions);
    }
}

static void ShowDiagnostics(Runtime ai, Window window)
{
    foreach (Diagnostic diagnostic in ai.TakeDiagnostics())
    {
        Console.Error.WriteLine(diagnostic);
        window?.SetTitle($"{diagnostic.File}:{diagnostic.Line}: {diagnostic.Message}");
    }
}
