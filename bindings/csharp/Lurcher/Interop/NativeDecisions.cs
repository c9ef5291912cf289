using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Lurcher.Interop
{
    [StructLayout(LayoutKind.Sequential)]
    unsafe struct NativeTelegraph
    {
        byte hasTint;
        fixed byte tint[3];
        byte flash;
        float meter;
        byte* icon;
        public Zone* Zones;
        public UIntPtr ZoneCount;
        public SightCone* Cones;
        public UIntPtr ConeCount;

        public static Telegraph Read(ulong by, NativeTelegraph* native)
        {
            var color = new Tint(native->tint[0], native->tint[1], native->tint[2]);
            return new Telegraph(by, native->hasTint == 0 ? (Tint?)null : color, native->flash != 0,
                Native.NullIfUnset(native->meter), Utf8.Read(native->icon));
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    unsafe struct NativeAction
    {
        ActionId id;
        Name name;
        NativeValue* arguments;
        UIntPtr argumentCount;
        Attack* attack;

        public ActionRequest Read() => new ActionRequest(
            id, name, NativeValue.ReadEach(arguments, argumentCount), attack == null ? (Attack?)null : *attack);
    }

    [StructLayout(LayoutKind.Sequential)]
    unsafe struct NativeSpawnRequest
    {
        ulong by;
        Name behavior, preset;
        Vector2 at, velocity;
        NativeNamedValue* @params;
        UIntPtr paramCount;

        public static NativeSpawnRequest From(SpawnRequest request, Arena arena) => new NativeSpawnRequest
        {
            by = request.By,
            behavior = request.Behavior,
            preset = request.Preset,
            at = request.At,
            velocity = request.Velocity,
            @params = NativeNamedValue.FromEach(request.Params, arena),
            paramCount = (UIntPtr)request.Params.Count,
        };

        public SpawnRequest Read() => new SpawnRequest
        {
            By = by,
            Behavior = behavior,
            Preset = preset,
            At = at,
            Velocity = velocity,
            Params = NativeNamedValue.ReadEach(@params, paramCount),
        };
    }

    [StructLayout(LayoutKind.Sequential)]
    unsafe struct NativeDecisions
    {
        public Intent* Intents;
        public UIntPtr IntentCount;
        public ActionId* Canceled;
        public UIntPtr CanceledCount;
        public NativeAction* Actions;
        public UIntPtr ActionCount;
        public Shot* Shots;
        public UIntPtr ShotCount;
        public NativeField* FieldChanges;
        public UIntPtr FieldChangeCount;
        public NativeSpawnRequest* SpawnRequests;
        public UIntPtr SpawnRequestCount;
    }
}
