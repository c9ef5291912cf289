namespace Lurcher
{
    public enum Severity : uint
    {
        /// <summary>A file did not load, or a script failed and its enemy is parked.</summary>
        Error = 0,
        /// <summary>Something has happened that the designer should know about.</summary>
        Note = 1,
        /// <summary>A script has called print.</summary>
        Print = 2,
    }

    /// <summary>A message for the designer about a script or a data file.</summary>
    public sealed class Diagnostic
    {
        readonly string text;

        internal Diagnostic(Severity severity, string message, string text)
        {
            Severity = severity;
            Message = message;
            this.text = text;
        }

        public Severity Severity { get; }
        public string Message { get; }
        /// <summary>It is empty if the message is about no file.</summary>
        public string File { get; internal set; } = "";
        /// <summary>Counted from 1.</summary>
        public int? Line { get; internal set; }
        /// <summary>Counted from 1.</summary>
        public int? Column { get; internal set; }
        /// <summary>What to do about it, or null.</summary>
        public string Help { get; internal set; }
        /// <summary>The enemy whose script was running.</summary>
        public ulong? Enemy { get; internal set; }

        /// <summary>Returns all of it as a compiler would print it, with the line of source.</summary>
        public override string ToString() => text;
    }
}
