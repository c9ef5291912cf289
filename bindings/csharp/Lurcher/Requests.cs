using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Lurcher
{
    /// <summary>Identifies one performance of an action, from its start to its end.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct ActionId : IEquatable<ActionId>
    {
        public readonly ulong Body;
        public readonly uint Serial;

        public ActionId(ulong body, uint serial)
        {
            Body = body;
            Serial = serial;
        }

        public static bool operator ==(ActionId a, ActionId b) => a.Body == b.Body && a.Serial == b.Serial;

        public static bool operator !=(ActionId a, ActionId b) => !(a == b);

        public bool Equals(ActionId other) => this == other;

        public override bool Equals(object other) => other is ActionId id && this == id;

        public override int GetHashCode() => unchecked(Body.GetHashCode() * 1009 + (int)Serial);

        public override string ToString() => $"action {Serial} of body #{Body}";
    }

    /// <summary>Something that a script asks the game to start. It runs until <see cref="Frame.Report"/>.</summary>
    public readonly struct ActionRequest
    {
        public readonly ActionId Id;
        /// <summary>The action's name in the vocabulary.</summary>
        public readonly Name Name;
        public readonly SmallList<Value> Arguments;
        /// <summary>The attack that it starts, with any numbers that the script has changed, or null.</summary>
        public readonly Attack? Attack;

        internal ActionRequest(ActionId id, Name name, SmallList<Value> arguments, Attack? attack)
        {
            Id = id;
            Name = name;
            Arguments = arguments;
            Attack = attack;
        }

        /// <summary>The point to turn the attacker toward, if the first argument is one.</summary>
        public Vector2? Aim =>
            Arguments.Count > 0 && Arguments[0].Kind == ValueKind.Vector ? Arguments[0].AsVector() : (Vector2?)null;
    }

    /// <summary>A script's request for one projectile.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Shot
    {
        /// <summary>The enemy that fires.</summary>
        public readonly ulong By;
        /// <summary>The name for <see cref="Runtime.GetProjectileKind"/>.</summary>
        public readonly Name Kind;
        public readonly Vector2 From;
        public readonly Vector2 Velocity;
    }

    /// <summary>A script's request for a new enemy. Ignore it, or grant it with <see cref="Runtime.Spawn"/>.</summary>
    public struct SpawnRequest
    {
        /// <summary>The enemy that asks.</summary>
        public ulong By;
        public Name Behavior;
        /// <summary>The preset to start with, if any.</summary>
        public Name Preset;
        public Vector2 At;
        public Vector2 Velocity;
        public SmallList<NamedValue> Params;
    }
}
