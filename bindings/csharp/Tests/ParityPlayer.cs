using System;
using System.IO;
using System.Numerics;
using System.Text;
using Lurcher;

/// <summary>Makes the calls that crates/lurcher_c/tests/all/parity.rs describes, and prints the results.</summary>
sealed class ParityPlayer : IGame
{
    readonly Frame frame = new Frame();
    readonly StringBuilder printed = new StringBuilder();
    Runtime ai;
    string[] words;

    public Value Call(GameCall call) => call.Caller % 2 == 0;

    public void Play(string path)
    {
        foreach (string line in File.ReadLines(path))
        {
            words = line.Split(' ');
            PlayLine();
        }
        ai?.Dispose();
        Console.Write(printed);
    }

    void PlayLine()
    {
        switch (words[0])
        {
            case "new":
                ai?.Dispose();
                ai = new Runtime(new Config { Seed = Id(1), UnitsPerMeter = Number(2), YDown = words[3] == "1" });
                break;
            case "load": ai.Load(words[1]); break;
            case "level": ai.LoadLevel(words[1]); break;
            case "attach": ai.Attach(Id(1), words[2]); break;
            case "param": ai.SetParam(Id(1), words[2], double.Parse(words[3])); break;
            case "wall": ai.SetWall(Id(1), Vector(2), Vector(4)); break;
            case "rollback": ai.Restore(ai.Snapshot()); break;
            case "body": AddBody(); break;
            case "movement":
                LastBody.Movement.Acceleration = Number(1);
                LastBody.Movement.FallGravity = Number(2);
                LastBody.Movement.AirJumps = uint.Parse(words[3]);
                break;
            case "field": frame.SetField(LastBody.Id, words[1], double.Parse(words[2])); break;
            case "event":
                frame.AddEvent(new BodyEvent(Id(1), words[2], Id(3)).With(words[4], double.Parse(words[5])));
                break;
            case "noise": frame.AddNoise(Vector(1), Number(3)); break;
            case "done": frame.Report(new ActionId(Id(1), uint.Parse(words[2]))); break;
            case "tick":
                Print(ai.Tick(Number(1), frame, this));
                frame.Clear();
                break;
            default: throw new FormatException($"there is no call `{words[0]}`");
        }
    }

    ref Body LastBody => ref frame.Bodies[frame.Bodies.Count - 1];

    ulong Id(int index) => ulong.Parse(words[index]);

    // Mono would read "-0" as 0.
    float Number(int index) =>
        words[index][0] == '-' ? -(float)double.Parse(words[index].Substring(1)) : (float)double.Parse(words[index]);

    Vector2 Vector(int index) => new Vector2(Number(index), Number(index + 1));

    void AddBody()
    {
        Body body = ai.DefaultBody(Id(1), Vector(2)).WithTag(words[9]);
        body.Velocity = Vector(4);
        body.Facing = Vector(6);
        body.Footing = words[8] == "ground" ? Footing.Ground : Footing.Air;
        frame.Add(body);
    }

    void Print(Decisions decisions)
    {
        foreach (Intent it in decisions.Intents)
        {
            printed.Append($"intent {it.Id} {Bits(it.Force)} {Bits(it.Impulse)} ");
            printed.Append($"{Bits(it.Velocity)} {Bits(it.Facing)} ");
            printed.Append($"{Bits(it.Run)} {Bits(it.Jump)} {Bits(it.Climb)} {(it.HoldJump ? 1 : 0)}\n");
        }
        foreach (ActionRequest action in decisions.Actions)
        {
            printed.Append($"action {action.Id.Body} {action.Id.Serial} {action.Name}\n");
        }
        foreach (Shot shot in decisions.Shots) printed.Append($"shot {shot.By} {shot.Kind} {Bits(shot.Velocity)}\n");
        printed.Append($"hash {ai.Hash():x16}\n");
    }

    static string Bits(float? number) =>
        number.HasValue ? ((uint)BitConverter.SingleToInt32Bits(number.Value)).ToString() : "-";

    static string Bits(Vector2? vector) => $"{Bits(vector?.X)} {Bits(vector?.Y)}";
}
