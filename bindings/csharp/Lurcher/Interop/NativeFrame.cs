using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Lurcher.Interop
{
    [StructLayout(LayoutKind.Sequential)]
    unsafe struct NativeEvent
    {
        ulong to;
        Name name;
        byte hasFrom;
        ulong from;
        NativeNamedValue* parts;
        UIntPtr partCount;

        public static NativeEvent From(BodyEvent given, Arena arena) => new NativeEvent
        {
            to = given.To,
            name = given.Name,
            hasFrom = Native.Flag(given.From.HasValue),
            from = given.From ?? 0,
            parts = NativeNamedValue.FromEach(given.Parts, arena),
            partCount = (UIntPtr)given.Parts.Count,
        };
    }

    [StructLayout(LayoutKind.Sequential)]
    struct NativeNoise
    {
        public Vector2 At;
        public float Radius;
        public byte HasFrom;
        public ulong From;
    }

    [StructLayout(LayoutKind.Sequential)]
    struct NativeReport
    {
        public ActionId Action;
        public byte HasFailed;
    }

    [StructLayout(LayoutKind.Sequential)]
    unsafe struct NativeFrame
    {
        uint structSize;
        float dt;
        Body* bodies;
        UIntPtr bodyCount;
        NativeField* fields;
        UIntPtr fieldCount;
        NativeEvent* events;
        UIntPtr eventCount;
        NativeNoise* noises;
        UIntPtr noiseCount;
        NativeReport* reports;
        UIntPtr reportCount;
        PlatformState* platforms;
        UIntPtr platformCount;
        Projectile* projectiles;
        UIntPtr projectileCount;

        /// <summary>The bodies must stay pinned for as long as this is in use.</summary>
        public NativeFrame(float dt, Body* bodies, int bodyCount) : this()
        {
            structSize = (uint)sizeof(NativeFrame);
            this.dt = dt;
            this.bodies = bodies;
            this.bodyCount = (UIntPtr)bodyCount;
        }

        /// <summary>Copies all of a frame but its bodies.</summary>
        public void Fill(Frame frame, Arena arena)
        {
            fields = (NativeField*)arena.Allocate(frame.Fields.Count, sizeof(NativeField));
            fieldCount = (UIntPtr)frame.Fields.Count;
            for (int i = 0; i < frame.Fields.Count; i++) fields[i] = NativeField.From(frame.Fields[i], arena);

            events = (NativeEvent*)arena.Allocate(frame.Events.Count, sizeof(NativeEvent));
            eventCount = (UIntPtr)frame.Events.Count;
            for (int i = 0; i < frame.Events.Count; i++) events[i] = NativeEvent.From(frame.Events[i], arena);

            noises = (NativeNoise*)arena.Copy<NativeNoise>(frame.Noises.AsSpan());
            noiseCount = (UIntPtr)frame.Noises.Count;
            reports = (NativeReport*)arena.Copy<NativeReport>(frame.Reports.AsSpan());
            reportCount = (UIntPtr)frame.Reports.Count;
            platforms = (PlatformState*)arena.Copy<PlatformState>(frame.Platforms.AsSpan());
            platformCount = (UIntPtr)frame.Platforms.Count;
            projectiles = (Projectile*)arena.Copy<Projectile>(frame.Projectiles.AsSpan());
            projectileCount = (UIntPtr)frame.Projectiles.Count;
        }

        /// <summary>Removes the news that was copied, and leaves any that a callback has added since.</summary>
        public void RemoveNewsFrom(Frame frame)
        {
            frame.Events.RemoveFirst((int)eventCount);
            frame.Noises.RemoveFirst((int)noiseCount);
            frame.Reports.RemoveFirst((int)reportCount);
        }
    }
}
