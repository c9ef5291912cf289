using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Lurcher.Interop
{
    [StructLayout(LayoutKind.Sequential)]
    unsafe struct NativeValue
    {
        ValueKind kind;
        byte flag;
        double number;
        Vector2 vector;
        ulong body;
        byte* text;
        NativeValue* keys;
        NativeValue* items;
        UIntPtr length;

        public static NativeValue From(Value value, Arena arena)
        {
            var native = new NativeValue { kind = value.Kind };
            switch (value.Kind)
            {
                case ValueKind.Bool: native.flag = Native.Flag(value.AsBool()); break;
                case ValueKind.Number: native.number = value.AsNumber(); break;
                case ValueKind.Vector: native.vector = value.AsVector(); break;
                case ValueKind.Body: native.body = value.AsBody(); break;
                case ValueKind.Text: native.text = arena.Text(value.AsText(), nameof(value)); break;
                case ValueKind.Node: native.text = arena.Text(value.AsNode(), nameof(value)); break;
                case ValueKind.Table:
                    Table table = value.AsTable();
                    native.keys = FromEach(table.KeyArray, arena);
                    native.items = FromEach(table.ItemArray, arena);
                    native.length = (UIntPtr)table.Count;
                    break;
            }
            return native;
        }

        static NativeValue* FromEach(Value[] values, Arena arena)
        {
            var list = (NativeValue*)arena.Allocate(values.Length, sizeof(NativeValue));
            for (int i = 0; i < values.Length; i++) list[i] = From(values[i], arena);
            return list;
        }

        public Value Read()
        {
            switch (kind)
            {
                case ValueKind.Bool: return flag != 0;
                case ValueKind.Number: return number;
                case ValueKind.Vector: return vector;
                case ValueKind.Body: return Value.Body(body);
                case ValueKind.Text: return ReadText();
                case ValueKind.Node: return Value.Node(ReadText());
                case ValueKind.Table: return ReadTable();
                default: return Value.Nil;
            }
        }

        string ReadText() => length == UIntPtr.Zero ? Utf8.Read(text) : Utf8.Read(text, (int)length);

        Table ReadTable()
        {
            var readKeys = new Value[(int)length];
            var readItems = new Value[(int)length];
            for (int i = 0; i < readItems.Length; i++)
            {
                readKeys[i] = keys == null ? (Value)(i + 1) : keys[i].Read();
                readItems[i] = items[i].Read();
            }
            return new Table(readKeys, readItems);
        }

        public static SmallList<Value> ReadEach(NativeValue* values, UIntPtr count)
        {
            var list = new SmallList<Value>();
            for (int i = 0; i < (int)count; i++) list = list.With(values[i].Read());
            return list;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    unsafe struct NativeNamedValue
    {
        Name name;
        NativeValue value;

        public static NativeNamedValue* FromEach(SmallList<NamedValue> values, Arena arena)
        {
            var list = (NativeNamedValue*)arena.Allocate(values.Count, sizeof(NativeNamedValue));
            for (int i = 0; i < values.Count; i++)
            {
                NamedValue named = values[i];
                list[i] = new NativeNamedValue { name = named.Name, value = NativeValue.From(named.Value, arena) };
            }
            return list;
        }

        public static SmallList<NamedValue> ReadEach(NativeNamedValue* values, UIntPtr count)
        {
            var list = new SmallList<NamedValue>();
            for (int i = 0; i < (int)count; i++)
            {
                list = list.With(new NamedValue(values[i].name, values[i].value.Read()));
            }
            return list;
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    struct NativeField
    {
        ulong body;
        Name name;
        NativeValue value;

        public static NativeField From(Field field, Arena arena) =>
            new NativeField { body = field.Body, name = field.Name, value = NativeValue.From(field.Value, arena) };

        public Field Read() => new Field(body, name, value.Read());
    }
}
