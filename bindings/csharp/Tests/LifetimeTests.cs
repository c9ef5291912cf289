using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;
using Lurcher;
using static Check;

static class LifetimeTests
{
    /// <summary>Says whether a runtime is listening, which shows from outside that it has not been destroyed.</summary>
    static bool IsListening()
    {
        string folder = Environment.GetEnvironmentVariable("LURCHER_RUNTIME_DIR")
            ?? throw new Exception("set LURCHER_RUNTIME_DIR to a folder for the tests");
        string pattern = $"{Process.GetCurrentProcess().Id}-*.lurcher-game";
        return Directory.GetFiles(folder, pattern).Length > 0;
    }

    public static void ListeningEndsWhenItIsStoppedOrDisposedOf()
    {
        using (var ai = new Runtime())
        {
            ai.Listen("test");
            That(IsListening() && !ai.ShouldPause());
            ai.StopListening();
            That(!IsListening());
            ai.Listen("test");
        }
        That(!IsListening());
    }

    public static void AForgottenRuntimeIsFinalizedAndItsSpansOutliveIt()
    {
        Decisions decisions = null;
        bool wasListening = false;
        // On another thread, so that this one's stack holds no trace of the runtime.
        var thread = new Thread(() =>
        {
            var scene = new Scene("me:push_toward(player, 5)");
            scene.Ai.Listen("test");
            wasListening = IsListening();
            decisions = scene.Tick();
        });
        thread.Start();
        thread.Join();

        ReadOnlySpan<Intent> intents = decisions.Intents;
        for (int i = 0; i < 100 && IsListening(); i++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Thread.Sleep(10);
        }
        That(wasListening && !IsListening());
        Near(intents[0].Force, 5, 0);
    }

    public static void WhatTheGameKeepsOutlivesTicksAndTheRuntime()
    {
        const string State = @"mem.count += 1 mem.seen = { `tick {mem.count}` } print(mem.count) me:icon(`{mem.count}`)
            me:act('leap', vec(0, 0), `tick {mem.count}`) me:set('mood', `tick {mem.count}`)
            me:move(vec(mem.count, 0))";
        var scene = new Scene(State);
        Decisions decisions = scene.Ai.Tick(0.1f, scene.Frame);
        Intent intent = decisions.Intents[0];
        ActionRequest action = decisions.Actions[0];
        Field change = decisions.FieldChanges[0];
        Telegraph telegraph = decisions.Telegraphs[0];
        Value memory = scene.Seen;
        Diagnostic printed = scene.Ai.TakeDiagnostics()[0];

        for (int i = 0; i < 3; i++)
        {
            scene.Frame.Report(action.Id);
            scene.Tick();
        }
        scene.Dispose();
        Near(intent.Velocity, 1, 0);
        That(action.Arguments[1] == "tick 1" && change.Value == "tick 1" && memory.AsTable()[1] == "tick 1");
        That(telegraph.Icon == "1" && printed.Message == "1");
    }

    public static void EveryMethodThrowsAfterDispose()
    {
        var ai = new Runtime();
        ai.Dispose();
        ai.Dispose();
        Throws<ObjectDisposedException>(() => ai.Tick(0.1f, new Body[0]));
        Throws<ObjectDisposedException>(() => ai.Restore(new byte[1]));
        Throws<ObjectDisposedException>(() => ai.RestoreMind(1, new byte[1]));

        // Reflection cannot pass a span, so those three are above.
        MethodInfo[] methods = typeof(Runtime)
            .GetMethods(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly)
            .Where(method => !method.IsSpecialName && method.Name != "Dispose")
            .Where(method => !method.GetParameters().Any(each => each.ParameterType.Name.Contains("Span")))
            .ToArray();
        That(methods.Length > 40);
        foreach (MethodInfo method in methods)
        {
            object[] arguments = method.GetParameters().Select(each => Sample(each.ParameterType)).ToArray();
            Exception thrown = Throws<TargetInvocationException>(() => method.Invoke(ai, arguments)).InnerException;
            Equal($"{method.Name} {thrown.GetType().Name}", $"{method.Name} ObjectDisposedException");
        }
    }

    // Reflection turns null into the default of a struct.
    static object Sample(Type type)
    {
        object[] samples = { "text", new Frame(), new Level(), new Dictionary<string, string>() };
        return samples.FirstOrDefault(type.IsInstanceOfType);
    }
}
