using System;
using System.Globalization;
using System.Numerics;

namespace Lurcher
{
    public enum ValueKind : uint { Nil = 0, Bool = 1, Number = 2, Text = 3, Vector = 4, Body = 5, Table = 6, Node = 7 }

    /// <summary>
    /// A Lua value, which never changes. A bool, a number, a string, a vector or a table converts to one, and the
    /// default is nil. Each As method throws <see cref="InvalidCastException"/> for a value of another kind.
    /// </summary>
    public readonly struct Value : IEquatable<Value>
    {
        public readonly ValueKind Kind;
        // A bool, the bits of a number or of a vector, or the id of a body.
        readonly long bits;
        // A string or a table.
        readonly object reference;

        Value(ValueKind kind, long bits, object reference = null)
        {
            Kind = kind;
            this.bits = bits;
            this.reference = reference;
        }

        public static Value Nil => default(Value);

        public bool IsNil => Kind == ValueKind.Nil;

        /// <summary>Makes a reference to a body. A bare id would convert to a number.</summary>
        public static Value Body(ulong id) => new Value(ValueKind.Body, unchecked((long)id));

        /// <summary>Makes a reference to one of the level's nodes.</summary>
        public static Value Node(string name) =>
            new Value(ValueKind.Node, 0, name ?? throw new ArgumentNullException(nameof(name)));

        public static implicit operator Value(bool flag) => new Value(ValueKind.Bool, flag ? 1 : 0);

        public static implicit operator Value(double number) =>
            new Value(ValueKind.Number, BitConverter.DoubleToInt64Bits(number));

        public static implicit operator Value(string text) => text == null ? Nil : new Value(ValueKind.Text, 0, text);

        public static implicit operator Value(Table table) =>
            table == null ? Nil : new Value(ValueKind.Table, 0, table);

        public static implicit operator Value(Vector2 vector)
        {
            long x = BitConverter.SingleToInt32Bits(vector.X), y = BitConverter.SingleToInt32Bits(vector.Y);
            return new Value(ValueKind.Vector, (x << 32) | (y & uint.MaxValue));
        }

        public bool AsBool() => Expect(ValueKind.Bool).bits != 0;

        public double AsNumber() => BitConverter.Int64BitsToDouble(Expect(ValueKind.Number).bits);

        public string AsText() => (string)Expect(ValueKind.Text).reference;

        public Vector2 AsVector()
        {
            int x = (int)(Expect(ValueKind.Vector).bits >> 32), y = unchecked((int)bits);
            return new Vector2(BitConverter.Int32BitsToSingle(x), BitConverter.Int32BitsToSingle(y));
        }

        /// <summary>Returns the body's id.</summary>
        public ulong AsBody() => unchecked((ulong)Expect(ValueKind.Body).bits);

        public Table AsTable() => (Table)Expect(ValueKind.Table).reference;

        /// <summary>Returns the node's name.</summary>
        public string AsNode() => (string)Expect(ValueKind.Node).reference;

        Value Expect(ValueKind kind) =>
            Kind == kind ? this : throw new InvalidCastException($"the value {this} is of the kind {Kind}, not {kind}");

        public static bool operator ==(Value a, Value b) => a.Equals(b);

        public static bool operator !=(Value a, Value b) => !a.Equals(b);

        /// <summary>As in Lua, a table equals only itself.</summary>
        public bool Equals(Value other)
        {
            if (Kind != other.Kind) return false;
            if (Kind == ValueKind.Number) return AsNumber().Equals(other.AsNumber());
            if (Kind == ValueKind.Vector) return AsVector().Equals(other.AsVector());
            return bits == other.bits && object.Equals(reference, other.reference);
        }

        public override bool Equals(object other) => other is Value value && Equals(value);

        public override int GetHashCode()
        {
            if (Kind == ValueKind.Number) return AsNumber().GetHashCode();
            if (Kind == ValueKind.Vector) return AsVector().GetHashCode();
            return reference?.GetHashCode() ?? bits.GetHashCode();
        }

        public override string ToString()
        {
            switch (Kind)
            {
                case ValueKind.Bool: return AsBool() ? "true" : "false";
                case ValueKind.Number: return AsNumber().ToString("R", CultureInfo.InvariantCulture);
                case ValueKind.Text: return $"\"{reference}\"";
                case ValueKind.Vector: return FormattableString.Invariant($"vec({AsVector().X}, {AsVector().Y})");
                case ValueKind.Body: return $"body #{AsBody()}";
                case ValueKind.Table: return reference.ToString();
                case ValueKind.Node: return $"node \"{reference}\"";
                default: return "nil";
            }
        }
    }

    /// <summary>A part of an event, or a param of a spawn.</summary>
    public readonly struct NamedValue
    {
        public readonly Name Name;
        public readonly Value Value;

        public NamedValue(Name name, Value value)
        {
            Name = name;
            Value = value;
        }
    }
}
