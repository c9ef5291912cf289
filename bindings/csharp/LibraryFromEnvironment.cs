using System;
using System.Runtime.InteropServices;

/// <summary>
/// Lets the programs in this repository find the native library in Cargo's target folder. A game does not need this,
/// since it has the library beside it.
/// </summary>
static class LibraryFromEnvironment
{
    /// <summary>Takes the library from the path in LURCHER_LIB, if that is set. Mono has no way to do so.</summary>
    public static void Use()
    {
#if NET
        string path = Environment.GetEnvironmentVariable("LURCHER_LIB");
        if (string.IsNullOrEmpty(path)) return;
        IntPtr library = NativeLibrary.Load(path);
        NativeLibrary.SetDllImportResolver(typeof(Lurcher.Runtime).Assembly, (name, assembly, places) => library);
#endif
    }
}
