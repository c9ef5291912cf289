using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.InteropServices;
using Lurcher.Interop;

namespace Lurcher
{
    /// <summary>
    /// The game's world, as scripts see it. Keep one and change it between ticks. Events, noises and reports are news,
    /// which a tick removes as it delivers them. Everything else stays until you change it.
    /// </summary>
    public sealed class Frame
    {
        internal readonly FieldSet Fields = new FieldSet();
        internal readonly SpanList<BodyEvent> Events = new SpanList<BodyEvent>();
        internal readonly SpanList<NativeNoise> Noises = new SpanList<NativeNoise>();
        internal readonly SpanList<NativeReport> Reports = new SpanList<NativeReport>();

        /// <summary>Any order works, and the same order as in the last tick is fastest.</summary>
        public SpanList<Body> Bodies { get; } = new SpanList<Body>();

        /// <summary>One for each of the level's moving platforms, in the level's order.</summary>
        public SpanList<PlatformState> Platforms { get; } = new SpanList<PlatformState>();

        /// <summary>The projectiles in flight, so that scripts can dodge them.</summary>
        public SpanList<Projectile> Projectiles { get; } = new SpanList<Projectile>();

        public void Add(Body body) => Bodies.Add(body);

        /// <summary>Adds a body with its fields. Null, which is what a director has, adds nothing.</summary>
        public void Add(DeclaredBody declared)
        {
            if (declared == null) return;
            Bodies.Add(declared.Body);
            foreach (Field field in declared.Fields) SetField(declared.Body.Id, field.Name, field.Value);
        }

        /// <summary>Removes a body, if it is there, and its fields.</summary>
        public void Remove(ulong id)
        {
            int index = IndexOf(id);
            if (index >= 0) Bodies.RemoveAt(index);
            Fields.RemoveAll(id);
        }

        /// <summary>Searches <see cref="Bodies"/> from the start, and returns -1 if the body is not there.</summary>
        public int IndexOf(ulong id)
        {
            Span<Body> bodies = Bodies.AsSpan();
            for (int i = 0; i < bodies.Length; i++)
            {
                if (bodies[i].Id == id) return i;
            }
            return -1;
        }

        /// <summary>Searches for a body that must be there, which you can then change in place.</summary>
        public ref Body Find(ulong id)
        {
            int index = IndexOf(id);
            if (index < 0) throw new KeyNotFoundException($"the body #{id} is not in the frame");
            return ref Bodies[index];
        }

        /// <summary>Sets one of the vocabulary's fields, on a body that must be there by the next tick.</summary>
        public void SetField(ulong body, Name name, Value value) => Fields.Set(new Field(body, name, value));

        /// <summary>Returns a field that has been set, or else nil.</summary>
        public Value GetField(ulong body, Name name) => Fields.Get(body, name);

        /// <summary>Lets scripts see the vocabulary's default again.</summary>
        public void RemoveField(ulong body, Name name) => Fields.Remove(body, name);

        /// <summary>
        /// Grants one of <see cref="Decisions.FieldChanges"/>. Nil brings back the value that the game first gave the
        /// field, or else the vocabulary's default.
        /// </summary>
        public void Apply(Field change) => Fields.Apply(change);

        public void AddEvent(BodyEvent happened) => Events.Add(happened);

        /// <summary>Sends the event "noise" to every enemy within the radius, but for the one that made it.</summary>
        public void AddNoise(Vector2 at, float radius, ulong? from = null) => Noises.Add(
            new NativeNoise { At = at, Radius = radius, HasFrom = Native.Flag(from.HasValue), From = from ?? 0 });

        /// <summary>Says that an action has ended.</summary>
        public void Report(ActionId action, bool hasFailed = false) =>
            Reports.Add(new NativeReport { Action = action, HasFailed = Native.Flag(hasFailed) });

        /// <summary>Drops the events, noises and reports, as after a tick that has refused one of them.</summary>
        public void ClearNews()
        {
            Events.Clear();
            Noises.Clear();
            Reports.Clear();
        }

        public void Clear()
        {
            ClearNews();
            Bodies.Clear();
            Fields.Clear();
            Platforms.Clear();
            Projectiles.Clear();
        }
    }

    /// <summary>Something that has happened to one body. Its script gets it in the handler of the same name.</summary>
    public struct BodyEvent
    {
        public ulong To;
        /// <summary>The event's name in the vocabulary, such as "hit".</summary>
        public Name Name;
        /// <summary>The body that caused it.</summary>
        public ulong? From;
        /// <summary>Its data. A part that is left out has its default.</summary>
        public SmallList<NamedValue> Parts;

        public BodyEvent(ulong to, Name name, ulong? from = null) : this()
        {
            To = to;
            Name = name;
            From = from;
        }

        /// <summary>Returns a copy with one more part, such as the "damage" of a "hit".</summary>
        public BodyEvent With(Name part, Value value)
        {
            BodyEvent copy = this;
            copy.Parts = Parts.With(new NamedValue(part, value));
            return copy;
        }
    }

    /// <summary>Where one of the level's moving platforms is.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct PlatformState
    {
        /// <summary>The left end of its top.</summary>
        public readonly Vector2 At;
        public readonly Vector2 Velocity;
        readonly float departsIn;

        public PlatformState(Vector2 at, Vector2 velocity, float? departsIn = null)
        {
            At = at;
            Velocity = velocity;
            this.departsIn = departsIn ?? Native.Unset;
        }

        /// <summary>The seconds until a resting platform moves on, if the game knows.</summary>
        public float? DepartsIn => Native.NullIfUnset(departsIn);
    }
}
