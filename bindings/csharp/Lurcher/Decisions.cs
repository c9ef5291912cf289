using System;
using Lurcher.Interop;

namespace Lurcher
{
    /// <summary>
    /// What the enemies decided in the last tick. Each list is in order of the enemies' ids. A runtime has only one of
    /// these, which each tick fills again, so copy any item that you want to keep.
    /// </summary>
    public sealed class Decisions
    {
        // Everything is copied out of the library, so that no span can outlive the memory under it.
        readonly SpanList<Intent> intents = new SpanList<Intent>();
        readonly SpanList<ActionId> canceled = new SpanList<ActionId>();
        readonly SpanList<ActionRequest> actions = new SpanList<ActionRequest>();
        readonly SpanList<Shot> shots = new SpanList<Shot>();
        readonly SpanList<Field> fieldChanges = new SpanList<Field>();
        readonly SpanList<SpawnRequest> spawnRequests = new SpanList<SpawnRequest>();
        readonly SpanList<Telegraph> telegraphs = new SpanList<Telegraph>();
        readonly SpanList<DangerZone> dangerZones = new SpanList<DangerZone>();
        readonly SpanList<Lookout> lookouts = new SpanList<Lookout>();

        internal Decisions() { }

        /// <summary>One for each enemy that ran without a fault.</summary>
        public ReadOnlySpan<Intent> Intents => intents.AsSpan();

        /// <summary>The actions to stop. Stop these before you start the new <see cref="Actions"/>.</summary>
        public ReadOnlySpan<ActionId> Canceled => canceled.AsSpan();

        public ReadOnlySpan<ActionRequest> Actions => actions.AsSpan();

        public ReadOnlySpan<Shot> Shots => shots.AsSpan();

        /// <summary>The fields that scripts ask the game to set. <see cref="Frame.Apply"/> grants one.</summary>
        public ReadOnlySpan<Field> FieldChanges => fieldChanges.AsSpan();

        public ReadOnlySpan<SpawnRequest> SpawnRequests => spawnRequests.AsSpan();

        /// <summary>One for each enemy that shows a warning of any kind.</summary>
        public ReadOnlySpan<Telegraph> Telegraphs => telegraphs.AsSpan();

        public ReadOnlySpan<DangerZone> DangerZones => dangerZones.AsSpan();

        public ReadOnlySpan<Lookout> Lookouts => lookouts.AsSpan();

        /// <summary>Finds one enemy's intent. There is none for a parked enemy, or a body with no mind.</summary>
        public bool TryGetIntent(ulong id, out Intent intent)
        {
            Span<Intent> sorted = intents.AsSpan();
            int low = 0, high = sorted.Length;
            while (low < high)
            {
                int middle = low + (high - low) / 2;
                if (sorted[middle].Id < id) low = middle + 1;
                else high = middle;
            }
            bool isFound = low < sorted.Length && sorted[low].Id == id;
            intent = isFound ? sorted[low] : default(Intent);
            return isFound;
        }

        internal unsafe void CopyFrom(NativeDecisions* from)
        {
            Clear();
            intents.AddRange(new ReadOnlySpan<Intent>(from->Intents, (int)from->IntentCount));
            canceled.AddRange(new ReadOnlySpan<ActionId>(from->Canceled, (int)from->CanceledCount));
            shots.AddRange(new ReadOnlySpan<Shot>(from->Shots, (int)from->ShotCount));
            for (int i = 0; i < (int)from->ActionCount; i++) actions.Add(from->Actions[i].Read());
            for (int i = 0; i < (int)from->FieldChangeCount; i++) fieldChanges.Add(from->FieldChanges[i].Read());
            for (int i = 0; i < (int)from->SpawnRequestCount; i++) spawnRequests.Add(from->SpawnRequests[i].Read());

            Intent* end = from->Intents + intents.Count;
            for (Intent* intent = from->Intents; intent < end; intent++)
            {
                if (intent->Telegraph != null) AddTelegraph(intent->Id, intent->Telegraph);
            }
        }

        unsafe void AddTelegraph(ulong by, NativeTelegraph* from)
        {
            telegraphs.Add(NativeTelegraph.Read(by, from));
            for (int i = 0; i < (int)from->ZoneCount; i++) dangerZones.Add(new DangerZone(by, from->Zones[i]));
            for (int i = 0; i < (int)from->ConeCount; i++) lookouts.Add(new Lookout(by, from->Cones[i]));
        }

        void Clear()
        {
            intents.Clear();
            canceled.Clear();
            actions.Clear();
            shots.Clear();
            fieldChanges.Clear();
            spawnRequests.Clear();
            telegraphs.Clear();
            dangerZones.Clear();
            lookouts.Clear();
        }
    }
}
