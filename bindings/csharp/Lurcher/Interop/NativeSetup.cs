using System;
using System.Runtime.InteropServices;

namespace Lurcher.Interop
{
    [StructLayout(LayoutKind.Sequential)]
    struct NativeLimits
    {
        UIntPtr scriptBytes, fileBytes, bodies, spawnPopulation, memoryValues, memoryDepth, callBytes, heapBytes;
        uint callSteps, callMillis;

        public static NativeLimits From(Limits limits) => new NativeLimits
        {
            scriptBytes = (UIntPtr)limits.ScriptBytes,
            fileBytes = (UIntPtr)limits.FileBytes,
            bodies = (UIntPtr)limits.Bodies,
            spawnPopulation = (UIntPtr)limits.SpawnPopulation,
            memoryValues = (UIntPtr)limits.MemoryValues,
            memoryDepth = (UIntPtr)limits.MemoryDepth,
            callBytes = (UIntPtr)limits.CallBytes,
            heapBytes = (UIntPtr)limits.HeapBytes,
            callSteps = limits.CallSteps,
            callMillis = limits.CallMillis,
        };
    }

    [StructLayout(LayoutKind.Sequential)]
    unsafe struct NativeConfig
    {
        uint structSize, abiVersion;
        ulong seed;
        float unitsPerMeter;
        byte yDown;
        uint threads;
        NativeLimits limits;

        public static NativeConfig From(Config config)
        {
            if (config == null) throw new ArgumentNullException(nameof(config));
            if (config.Threads < 0) throw new ArgumentException("Threads must be 0 or more", nameof(config));
            return new NativeConfig
            {
                structSize = (uint)sizeof(NativeConfig),
                abiVersion = Native.AbiVersion,
                seed = config.Seed,
                unitsPerMeter = config.UnitsPerMeter,
                yDown = Native.Flag(config.YDown),
                threads = (uint)config.Threads,
                limits = NativeLimits.From(config.Limits),
            };
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    unsafe struct NativeScript
    {
        public byte* Path;
        public byte* Text;
        public UIntPtr Length;
    }

    [StructLayout(LayoutKind.Sequential)]
    unsafe struct NativeDeclaredBody
    {
        byte hasBody;
        Body body;
        NativeField* fields;
        UIntPtr fieldCount;

        /// <summary>Returns null for a director.</summary>
        public DeclaredBody Read()
        {
            if (hasBody == 0) return null;
            var readFields = new Field[(int)fieldCount];
            for (int i = 0; i < readFields.Length; i++) readFields[i] = fields[i].Read();
            return new DeclaredBody(body, readFields);
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    unsafe struct NativeDiagnostic
    {
        Severity severity;
        uint line, column;
        byte hasEnemy;
        ulong enemy;
        byte* file, message, help, text;

        public Diagnostic Read() => new Diagnostic(severity, Utf8.Read(message), Utf8.Read(text))
        {
            File = Utf8.Read(file),
            Line = line == 0 ? (int?)null : (int)line,
            Column = column == 0 ? (int?)null : (int)column,
            Help = Utf8.Read(help),
            Enemy = hasEnemy == 0 ? (ulong?)null : enemy,
        };
    }
}
