using Lurcher.Interop;
using static Lurcher.Interop.Native;

namespace Lurcher
{
    // Reading and changing one enemy between ticks.
    public sealed unsafe partial class Runtime
    {
        /// <summary>Returns an enemy's behavior, state and clocks, or null if the body has no mind.</summary>
        public Mind? Inspect(ulong id)
        {
            Mind mind;
            using (Enter()) return IsFound(lurcher_inspect(handle, id, &mind), Status.NotAttached) ? mind : (Mind?)null;
        }

        /// <summary>Sets one enemy's param to a number, a bool or text.</summary>
        public void SetParam(ulong id, string name, Value value)
        {
            using (Enter())
            {
                NativeValue native = NativeValue.From(value, arena);
                Check(lurcher_set_param(handle, id, arena.Text(name, nameof(name)), &native));
            }
        }

        /// <summary>Gives one enemy's param the script's default again.</summary>
        public void ResetParam(ulong id, string name)
        {
            using (Enter()) Check(lurcher_set_param(handle, id, arena.Text(name, nameof(name)), null));
        }

        public Value GetParam(ulong id, string name)
        {
            using (Enter())
            {
                var native = new NativeValue();
                Check(lurcher_get_param(handle, id, arena.Text(name, nameof(name)), &native));
                return native.Read();
            }
        }

        /// <summary>Sets one slot of an enemy's memory. Lengths there are in meters with y up.</summary>
        public void SetMemory(ulong id, string name, Value value)
        {
            using (Enter())
            {
                NativeValue native = NativeValue.From(value, arena);
                Check(lurcher_set_memory(handle, id, arena.Text(name, nameof(name)), &native));
            }
        }

        /// <summary>Returns one slot of an enemy's memory. Lengths there are in meters with y up.</summary>
        public Value GetMemory(ulong id, string name)
        {
            using (Enter())
            {
                var native = new NativeValue();
                Check(lurcher_get_memory(handle, id, arena.Text(name, nameof(name)), &native));
                return native.Read();
            }
        }

        /// <summary>Says whether an enemy handles an event, so that the game can skip the work of finding it.</summary>
        public bool Hears(ulong id, string eventName)
        {
            byte hears;
            using (Enter()) Check(lurcher_hears(handle, id, arena.Text(eventName, nameof(eventName)), &hears));
            return hears != 0;
        }

        /// <summary>
        /// Puts an enemy in a group, whose blackboard, tokens and slots it then shares. Null is its behavior's own.
        /// </summary>
        public void SetGroup(ulong id, string group)
        {
            using (Enter()) Check(lurcher_set_group(handle, id, arena.OptionalText(group, nameof(group))));
        }

        /// <summary>Wipes what every group shares, as for a new game.</summary>
        public void ForgetGroups()
        {
            using (Enter()) Check(lurcher_forget_groups(handle));
        }

        /// <summary>
        /// Sets how many times a second an enemy thinks, from 0.01 to 1,000. With null, its behavior decides.
        /// </summary>
        public void SetThinkRate(ulong id, float? rate)
        {
            using (Enter()) Check(lurcher_set_think_rate(handle, id, rate ?? Unset));
        }

        /// <summary>Says whether an enemy is meant to overlap others, so that they do not avoid each other.</summary>
        public void SetOverlaps(ulong id, bool overlaps)
        {
            using (Enter()) Check(lurcher_set_overlaps(handle, id, Flag(overlaps)));
        }

        /// <summary>Sets the body that an enemy's script knows as me.owner. With null, it has none.</summary>
        public void SetOwner(ulong id, ulong? owner)
        {
            ulong body = owner ?? 0;
            using (Enter()) Check(lurcher_set_owner(handle, id, owner.HasValue ? &body : null));
        }
    }
}
