using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Lurcher;

/// <summary>
/// Prints a C file that compiles only if the C# declarations agree with lurcher.h. The header gives the names, so that
/// nothing in it can be missed. Reflection gives every number and type, and the C compiler compares them.
/// </summary>
static class Declarations
{
    const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic;

    static readonly Type[] Types = typeof(Runtime).Assembly.GetTypes();
    static readonly Type Native = Types.Single(type => type.Name == "Native");

    // The rest have the header's name, with "Native" or nothing in place of "Lurcher".
    static readonly Dictionary<string, Type> RenamedStructs = new Dictionary<string, Type>
    {
        ["LurcherVec2"] = typeof(Vector2),
        ["LurcherBounds"] = typeof(LevelBounds),
        ["LurcherShape"] = typeof(AttackShape),
    };

    // The enum for each prefix of a constant.
    static readonly Dictionary<string, Type> Enums = new Dictionary<string, Type>
    {
        [""] = typeof(Status),
        ["TILE"] = typeof(TileKind),
        ["FOOTING"] = typeof(Footing),
        ["SEVERITY"] = typeof(Severity),
        ["HITS"] = typeof(Hits),
        ["SHAPE"] = typeof(ShapeKind),
        ["PHASE"] = typeof(AttackPhase),
        ["LINK"] = typeof(LinkKind),
        ["ZONE"] = typeof(ZoneKind),
        ["VALUE"] = typeof(ValueKind),
    };

    static readonly Dictionary<Type, string> CNames = new Dictionary<Type, string>
    {
        [typeof(byte)] = "uint8_t",
        [typeof(int)] = "int32_t",
        [typeof(uint)] = "uint32_t",
        [typeof(ulong)] = "uint64_t",
        [typeof(float)] = "float",
        [typeof(double)] = "double",
        [typeof(UIntPtr)] = "size_t",
        [typeof(IntPtr)] = "void *",
        [typeof(Name)] = "LurcherName",
    };

    public static void PrintAssertions(string headerPath)
    {
        string header = Regex.Replace(File.ReadAllText(headerPath), "//.*", "");
        // C# has no const pointers, and takes text as bytes.
        Console.WriteLine("#include <stddef.h>\n#include <stdint.h>\n#define const\n#define char uint8_t");
        Console.WriteLine($"#include \"{Path.GetFullPath(headerPath)}\"");

        Match[] structs = Regex.Matches(header, @"typedef struct (\w+) \{([^}]*)\}").Cast<Match>().ToArray();
        foreach (Match found in structs) CNames.Add(StructFor(found.Groups[1].Value), found.Groups[1].Value);
        foreach (Match found in structs) CheckStruct(found.Groups[1].Value, found.Groups[2].Value);
        CheckConstants(header);
        CheckFunctions(header);
    }

    static Type StructFor(string cName)
    {
        if (RenamedStructs.TryGetValue(cName, out Type renamed)) return renamed;
        return Find(cName.Replace("Lurcher", "Native")) ?? Find(cName.Replace("Lurcher", ""))
            ?? throw new Exception($"C# has no struct for {cName}");
    }

    static Type Find(string name) => Types.SingleOrDefault(type => type.Name == name);

    static void CheckStruct(string cName, string body)
    {
        Type type = StructFor(cName);
        FieldInfo[] fields = type.GetFields(Any | BindingFlags.Instance);
        string[] cFields = Names(body, @"(\w+)(\[\w+\])?;");
        RequireSame($"fields of {cName}", cFields, fields.Select(field => field.Name));

        Assert($"sizeof({cName}) == {Marshal.SizeOf(type)}");
        foreach (string cField in cFields)
        {
            FieldInfo field = fields.Single(candidate => Plain(candidate.Name) == Plain(cField));
            Assert($"offsetof({cName}, {cField}) == {Marshal.OffsetOf(type, field.Name)}");
            Assert($"_Generic(&(({cName} *)0)->{cField}, {PointerTo(field)}: 1, default: 0)");
        }
    }

    static string PointerTo(FieldInfo field)
    {
        var buffer = field.GetCustomAttribute<FixedBufferAttribute>();
        if (buffer != null) return $"{InC(buffer.ElementType)} (*)[{buffer.Length}]";
        bool isCallback = field.FieldType == typeof(IntPtr) && field.Name != "User";
        if (!isCallback) return $"{InC(field.FieldType)} *";
        return Signature(Find($"Native{field.Name}Callback").GetMethod("Invoke"), "(**)");
    }

    static void CheckConstants(string header)
    {
        var constants = new Dictionary<string, object>
        {
            ["ABI_VERSION"] = Native.GetField("AbiVersion").GetRawConstantValue(),
            ["UNSET"] = Native.GetField("Unset").GetRawConstantValue(),
            ["MAX_TAGS"] = Body.MaxTags,
            ["MAX_OUTLINE_POINTS"] = Zone.MaxOutlinePoints,
        };
        foreach (KeyValuePair<string, Type> prefixed in Enums)
        {
            foreach (FieldInfo member in prefixed.Value.GetFields(BindingFlags.Public | BindingFlags.Static))
            {
                constants.Add(prefixed.Key + member.Name, member.GetRawConstantValue());
            }
        }

        string[] cNames = Names(header, @"#define LURCHER_(\w+) [^{]");
        RequireSame("constants", cNames, constants.Keys);
        foreach (string cName in cNames)
        {
            Assert($"LURCHER_{cName} == {constants.Single(constant => Plain(constant.Key) == Plain(cName)).Value}");
        }
    }

    static void CheckFunctions(string header)
    {
        MethodInfo[] imports = Native.GetMethods().Where(method => method.Name.StartsWith("lurcher_")).ToArray();
        // Decisions.TryGetIntent searches C#'s own copy of the intents.
        IEnumerable<string> cNames = Names(header, @"(lurcher_\w+)\(").Where(name => name != "lurcher_find_intent");
        RequireSame("functions", cNames, imports.Select(import => import.Name));
        foreach (MethodInfo import in imports)
        {
            Assert($"_Generic(&{import.Name}, {Signature(import, "(*)")}: 1, default: 0)");
        }
    }

    static string Signature(MethodInfo method, string declarator)
    {
        IEnumerable<string> parameters = method.GetParameters().Select(parameter => InC(parameter.ParameterType));
        return $"{InC(method.ReturnType)} {declarator}({string.Join(", ", parameters.DefaultIfEmpty("void"))})";
    }

    static string InC(Type type)
    {
        if (type.IsPointer) return InC(type.GetElementType()) + " *";
        return CNames[type.IsEnum ? Enum.GetUnderlyingType(type) : type];
    }

    static string[] Names(string text, string pattern) =>
        Regex.Matches(text, pattern).Cast<Match>().Select(found => found.Groups[1].Value).ToArray();

    /// <summary>Returns what a name has in common in C and in C#.</summary>
    static string Plain(string name) => name.Replace("_", "").ToLowerInvariant();

    static void RequireSame(string what, IEnumerable<string> inC, IEnumerable<string> inCSharp)
    {
        var unmatched = new HashSet<string>(inC.Select(Plain));
        unmatched.SymmetricExceptWith(inCSharp.Select(Plain));
        if (unmatched.Count > 0) throw new Exception($"only one side has these {what}: {string.Join(", ", unmatched)}");
    }

    static void Assert(string condition) => Console.WriteLine($"_Static_assert({condition}, \"{condition}\");");
}
