using System;
using System.Globalization;
using System.Linq;
using System.Reflection;

/// <summary>The checks of the C# binding. Run them in the repository's root.</summary>
static class Program
{
    const string Usage = "usage: test TEMP_FOLDER | play FILE | bench SCRIPTS_FOLDER COUNT TICKS | declarations HEADER";

    /// <summary>A folder in which the tests may write.</summary>
    public static string TempFolder { get; private set; }

    static int Main(string[] args)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        LibraryFromEnvironment.Use();
        switch ($"{args.FirstOrDefault()} {args.Length - 1}")
        {
            case "test 1":
                TempFolder = args[1];
                return RunTests();
            case "play 1":
                new ParityPlayer().Play(args[1]);
                return 0;
            case "bench 3":
                Bench.Run(args[1], int.Parse(args[2]), int.Parse(args[3]));
                return 0;
            case "declarations 1":
                Declarations.PrintAssertions(args[1]);
                return 0;
            default:
                Console.Error.WriteLine(Usage);
                return 2;
        }
    }

    /// <summary>Runs every public method of every class whose name ends with Tests.</summary>
    static int RunTests()
    {
        MethodInfo[] tests = typeof(Program).Assembly.GetTypes()
            .Where(type => type.Name.EndsWith("Tests"))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
            .ToArray();
        int failures = 0;
        foreach (MethodInfo test in tests)
        {
            try
            {
                test.Invoke(null, null);
            }
            catch (TargetInvocationException failure)
            {
                Console.Error.WriteLine($"{test.DeclaringType}.{test.Name} failed: {failure.InnerException}\n");
                failures++;
            }
        }
        Console.WriteLine($"{tests.Length - failures} of {tests.Length} tests passed");
        return tests.Length > 0 && failures == 0 ? 0 : 1;
    }
}
