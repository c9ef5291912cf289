using System;
using System.IO;
using Lurcher;
using static Check;
using static Scene;

static class SavingTests
{
    public static void ASnapshotBringsBackEveryMind()
    {
        using (var scene = new Scene("mem.count += 1"))
        {
            scene.Tick();
            ulong hash = scene.Ai.Hash();
            byte[] saved = scene.Ai.Snapshot(), buffer = new byte[1];
            int length = scene.Ai.Snapshot(ref buffer);

            scene.Tick();
            That(scene.Ai.Hash() != hash);
            scene.Ai.Restore(saved);
            Equal(scene.Ai.Hash(), hash);

            scene.Tick();
            scene.Ai.Restore(buffer.AsSpan(0, length));
            Equal(scene.Ai.GetMemory(Enemy, "count"), 1);
            Refuses(() => scene.Ai.Restore(new byte[0]), Status.Refused);
            Refuses(() => scene.Ai.Restore(saved.AsSpan(0, saved.Length / 2)), Status.Refused);
        }
    }

    public static void ASavedMindGoesToAnotherBody()
    {
        using (var scene = new Scene("mem.count += 5"))
        {
            scene.Tick();
            scene.Ai.RestoreMind(8, scene.Ai.SaveMind(Enemy));
            Equal(scene.Ai.GetMemory(8, "count"), 5);
            Refuses(() => scene.Ai.SaveMind(9), Status.NotAttached);
        }
    }

    public static void ARecordingGrowsWithItsTicks()
    {
        string path = Path.Combine(Program.TempFolder, "play.rec");
        using (var scene = new Scene("mem.seen = math.random()"))
        {
            scene.Ai.StartRecording(path);
            scene.Ai.StopRecording();
            long emptyLength = new FileInfo(path).Length;

            scene.Ai.StartRecording(path);
            for (int i = 0; i < 100; i++) scene.Tick();
            scene.Ai.StopRecording();
            That(emptyLength > 0 && new FileInfo(path).Length > emptyLength + 100);
            Refuses(() => scene.Ai.StartRecording(Path.Combine(path, "inside a file")), Status.BadFile);
        }
    }
}
