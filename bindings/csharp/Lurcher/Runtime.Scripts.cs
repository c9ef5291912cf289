using System;
using System.Collections.Generic;
using System.Linq;
using Lurcher.Interop;
using static Lurcher.Interop.Native;

namespace Lurcher
{
    // Loading scripts, and hearing what is wrong with them.
    public sealed unsafe partial class Runtime
    {
        /// <summary>
        /// Loads every script under a folder, in place of those that were loaded or watched before. The vocabulary and
        /// the attacks come from content/game.ron and content/attacks.ron beside the folder, or else are the sandbox's.
        /// </summary>
        public void Load(string folder)
        {
            using (Enter()) Check(lurcher_load(handle, arena.Text(folder, nameof(folder))));
        }

        /// <summary>
        /// Does the same as <see cref="Load"/>, and then again after each save. A broken script throws nothing here,
        /// but leaves a diagnostic.
        /// </summary>
        public void Watch(string folder)
        {
            using (Enter()) Check(lurcher_watch(handle, arena.Text(folder, nameof(folder))));
        }

        /// <summary>Does the same as <see cref="Load"/>, for files from the game's own archive.</summary>
        /// <param name="scripts">Each script's text, by its path in the folder, such as "lib/aim.lua".</param>
        /// <param name="vocabulary">The text of a game.ron, if the project has one.</param>
        /// <param name="attacks">The text of an attacks.ron, if the project has one.</param>
        public void LoadTexts(
            IReadOnlyDictionary<string, string> scripts, string vocabulary = null, string attacks = null)
        {
            if (scripts == null) throw new ArgumentNullException(nameof(scripts));
            KeyValuePair<string, string>[] files = scripts.ToArray();
            using (Enter())
            {
                var list = (NativeScript*)arena.Allocate(files.Length, sizeof(NativeScript));
                for (int i = 0; i < files.Length; i++)
                {
                    list[i] = new NativeScript
                    {
                        Path = arena.Text(files[i].Key, nameof(scripts)),
                        Text = arena.Text(files[i].Value, files[i].Key),
                    };
                }
                Check(lurcher_load_texts(handle, list, (UIntPtr)files.Length,
                    arena.OptionalText(vocabulary, nameof(vocabulary)), arena.OptionalText(attacks, nameof(attacks))));
            }
        }

        /// <summary>
        /// Returns the diagnostics since the last call. Call it in each frame and show them, or a broken enemy only
        /// stands still. With none, it makes no garbage.
        /// </summary>
        public Diagnostic[] TakeDiagnostics()
        {
            using (Enter())
            {
                NativeDiagnostic* natives;
                UIntPtr count;
                Check(lurcher_take_diagnostics(handle, &natives, &count));
                Diagnostic[] taken = count == UIntPtr.Zero ? Array.Empty<Diagnostic>() : new Diagnostic[(int)count];
                for (int i = 0; i < taken.Length; i++) taken[i] = natives[i].Read();

                Diagnostic fromRay = callbacks.TakeRayException();
                return fromRay == null ? taken : taken.Append(fromRay).ToArray();
            }
        }
    }
}
