using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Lurcher.Interop
{
    /// <summary>
    /// The functions of lurcher.h, which has their contracts. They take only numbers and pointers, so that a call
    /// converts nothing and allocates nothing.
    /// </summary>
    static unsafe class Native
    {
        public const uint AbiVersion = 1;
        public const float Unset = -1;

        const string Library = "lurcher_c";
        const CallingConvention Cdecl = CallingConvention.Cdecl;

        /// <summary>Throws the failure of the call that has just returned on this thread.</summary>
        public static void Check(Status status)
        {
            if (status != Status.Ok) throw new LurcherException(status, Utf8.Read(lurcher_last_error()));
        }

        public static byte Flag(bool flag) => flag ? (byte)1 : (byte)0;

        public static float? NullIfUnset(float number) => number == Unset ? (float?)null : number;

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* lurcher_last_error();

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* lurcher_version();

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_create(NativeConfig* config, ulong* runtime);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_destroy(ulong runtime);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_set_seed(ulong runtime, ulong seed);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_listen(ulong runtime, byte* name);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_stop_listening(ulong runtime);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_should_pause(ulong runtime, byte* shouldPause);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_intern(byte* text, uint* name);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern byte* lurcher_name_text(uint name);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_load(ulong runtime, byte* folder);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_watch(ulong runtime, byte* folder);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_load_texts(
            ulong runtime, NativeScript* scripts, UIntPtr scriptCount, byte* vocabulary, byte* attacks);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_load_level(ulong runtime, byte* path);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_load_level_text(ulong runtime, byte* text);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_set_level(ulong runtime, NativeLevel* level);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_get_level(ulong runtime, NativeLevel* level);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_set_wall(
            ulong runtime, ulong id, float minX, float minY, float maxX, float maxY);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_remove_wall(ulong runtime, ulong id);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_prepare_routes(ulong runtime, Body* body);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_set_tile(ulong runtime, int column, int row, TileKind tile);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_get_tile(ulong runtime, int column, int row, TileKind* tile);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_locate_tile(ulong runtime, float x, float y, int* column, int* row);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_default_body(ulong runtime, ulong id, float x, float y, Body* body);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_body_for(
            ulong runtime, byte* behavior, ulong id, float x, float y, NativeDeclaredBody* declared);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_add_tag(Body* body, byte* tag);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_attach(ulong runtime, ulong id, byte* behavior);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_detach(ulong runtime, ulong id);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_restart(ulong runtime, ulong id);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_spawn(
            ulong runtime, ulong id, NativeSpawnRequest* request, NativeDeclaredBody* declared);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_set_param(ulong runtime, ulong id, byte* name, NativeValue* value);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_get_param(ulong runtime, ulong id, byte* name, NativeValue* value);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_set_memory(ulong runtime, ulong id, byte* name, NativeValue* value);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_get_memory(ulong runtime, ulong id, byte* name, NativeValue* value);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_inspect(ulong runtime, ulong id, Mind* mind);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_hears(ulong runtime, ulong id, byte* eventName, byte* hears);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_set_group(ulong runtime, ulong id, byte* group);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_forget_groups(ulong runtime);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_set_think_rate(ulong runtime, ulong id, float rate);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_set_overlaps(ulong runtime, ulong id, byte overlaps);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_set_owner(ulong runtime, ulong id, ulong* owner);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_tick(
            ulong runtime, NativeFrame* frame, NativeGame* game, NativeDecisions* decisions);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_take_diagnostics(
            ulong runtime, NativeDiagnostic** diagnostics, UIntPtr* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_get_attack(ulong runtime, byte* name, Attack* attack);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_attack_stage(
            Attack* attack, Body* attacker, float oldAge, float age, AttackStage* stage);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_attack_impulse(
            Attack* attack, Body* attacker, Body* victim, Vector2* impulse);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_zone_overlaps(Zone* zone, Body* body, byte* overlaps);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_zone_outline(Zone* zone, Vector2* points, UIntPtr capacity, UIntPtr* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_gun_directions(
            Gun* gun, float aimX, float aimY, Vector2* points, UIntPtr capacity, UIntPtr* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_projectile_first_touch(
            Projectile* projectile, float toX, float toY, Body* body, float* fraction);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_body_faces(
            Body* body, float towardAttackerX, float towardAttackerY, float degrees, byte* faces);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_get_projectile_kind(ulong runtime, uint name, ProjectileKind* kind);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_attach_projectile(
            ulong runtime, ulong id, byte* script, Projectile* projectile, NativeDeclaredBody* declared);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_snapshot(ulong runtime, byte** bytes, UIntPtr* length);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_restore(ulong runtime, byte* bytes, UIntPtr length);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_save_mind(ulong runtime, ulong id, byte** bytes, UIntPtr* length);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_restore_mind(ulong runtime, ulong id, byte* bytes, UIntPtr length);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_hash(ulong runtime, ulong* hash);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_start_recording(ulong runtime, byte* path);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Status lurcher_stop_recording(ulong runtime);
    }
}
