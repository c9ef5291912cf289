using System;
using System.Collections.Generic;
using System.Numerics;
using System.Runtime.InteropServices;
using Lurcher.Interop;

namespace Lurcher
{
    /// <summary>What holds a body up in a platformer.</summary>
    public enum Footing : uint { Air = 0, Ground = 1, Ladder = 2 }

    /// <summary>
    /// Anything that scripts can see, such as a player, an enemy or a pickup. Make it with
    /// <see cref="Runtime.DefaultBody"/> or <see cref="Runtime.BodyFor"/>, and then keep it and copy it as you like.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct Body
    {
        public const int MaxTags = 8;

        uint structSize;
        public Footing Footing;
        /// <summary>The game chooses the ids. Each must be unique within a frame.</summary>
        public ulong Id;
        public Vector2 Position;
        public Vector2 Velocity;
        /// <summary>The direction that it looks in, with length 1.</summary>
        public Vector2 Facing;
        /// <summary>The direction that a player is steering in, with a length from 0 to 1.</summary>
        public Vector2 Stick;
        /// <summary>The width and the height.</summary>
        public Vector2 Size;
        /// <summary>The offset from its position to its middle. For a standing body, a tick works this out.</summary>
        public Vector2 CenterOffset;
        /// <summary>In kilograms.</summary>
        public float Mass;
        /// <summary>The speed that it runs and steers at.</summary>
        public float Speed;
        /// <summary>The height that it can jump.</summary>
        public float Jump;
        /// <summary>How fast time runs for its mind, where 1 is normal and 0 is frozen.</summary>
        public float TimeScale;
        byte isStanding, flies, takesBoosts;
        /// <summary>What scripts and diagnostics call it, if anything.</summary>
        public Name Name;
        fixed uint tags[MaxTags];
        public Movement Movement;

        /// <summary>Whether its position is at its feet, as it is in a platformer.</summary>
        public bool IsStanding { get => isStanding != 0; set => isStanding = Native.Flag(value); }

        /// <summary>Whether it ignores gravity.</summary>
        public bool Flies { get => flies != 0; set => flies = Native.Flag(value); }

        /// <summary>Whether a hand-made link may ask it to exceed its own jump or speed.</summary>
        public bool TakesBoosts { get => takesBoosts != 0; set => takesBoosts = Native.Flag(value); }

        /// <summary>The tags by which scripts find it.</summary>
        public SmallList<Name> Tags
        {
            get
            {
                Body copy = this;
                var list = new SmallList<Name>();
                for (int i = 0; i < MaxTags; i++)
                {
                    if (copy.tags[i] != 0) list = list.With(new Name(copy.tags[i]));
                }
                return list;
            }
        }

        internal bool IsFromRuntime => structSize != 0;

        /// <summary>Returns a copy that has a tag, such as "player".</summary>
        public Body WithTag(Name tag)
        {
            if (tag.IsNone) throw new ArgumentNullException(nameof(tag));
            Body copy = this;
            Native.Check(Native.lurcher_add_tag(&copy, Native.lurcher_name_text(tag.Number)));
            return copy;
        }

        public Body WithoutTag(Name tag)
        {
            Body copy = this;
            for (int i = 0; i < MaxTags; i++)
            {
                if (copy.tags[i] == tag.Number) copy.tags[i] = 0;
            }
            return copy;
        }

        public bool HasTag(Name tag)
        {
            Body copy = this;
            return !tag.IsNone && new ReadOnlySpan<uint>(copy.tags, MaxTags).IndexOf(tag.Number) >= 0;
        }

        /// <summary>Says whether it faces a hit within an arc of degrees. This is the test for a shield.</summary>
        public bool Faces(Vector2 towardAttacker, float degrees)
        {
            Body copy = this;
            byte faces;
            Native.Check(Native.lurcher_body_faces(&copy, towardAttacker.X, towardAttacker.Y, degrees, &faces));
            return faces != 0;
        }
    }

    /// <summary>The value of one of the vocabulary's fields, on one body.</summary>
    public readonly struct Field
    {
        public readonly ulong Body;
        public readonly Name Name;
        public readonly Value Value;

        public Field(ulong body, Name name, Value value)
        {
            Body = body;
            Name = name;
            Value = value;
        }
    }

    /// <summary>A body as its behavior declares it. <see cref="Frame.Add(DeclaredBody)"/> takes it whole.</summary>
    public sealed class DeclaredBody
    {
        public Body Body;

        internal DeclaredBody(Body body, IReadOnlyList<Field> fields)
        {
            Body = body;
            Fields = fields;
        }

        /// <summary>The fields that the script gives its body, such as "health".</summary>
        public IReadOnlyList<Field> Fields { get; }

        /// <summary>Returns a copy whose body has a tag, such as "enemy".</summary>
        public DeclaredBody WithTag(Name tag) => new DeclaredBody(Body.WithTag(tag), Fields);
    }
}
