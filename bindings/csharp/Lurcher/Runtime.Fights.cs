using Lurcher.Interop;
using static Lurcher.Interop.Native;

namespace Lurcher
{
    // The designer's attacks and projectiles.
    public sealed unsafe partial class Runtime
    {
        /// <summary>Returns an attack, as for a player's weapon. An enemy's action comes with its attack.</summary>
        public Attack GetAttack(string name)
        {
            Attack attack;
            using (Enter()) Check(lurcher_get_attack(handle, arena.Text(name, nameof(name)), &attack));
            return attack;
        }

        /// <summary>Returns the kind of projectile that a shot or a gun names.</summary>
        public ProjectileKind GetProjectileKind(Name name)
        {
            ProjectileKind kind;
            using (Enter()) Check(lurcher_get_projectile_kind(handle, name.Number, &kind));
            return kind;
        }

        /// <summary>
        /// Gives a projectile a mind that runs its kind's script, and returns its body. Keep that body at the
        /// projectile, steer the projectile by the body's intent, and detach it when the projectile ends.
        /// </summary>
        public DeclaredBody AttachProjectile(ulong id, Name script, Projectile projectile)
        {
            using (Enter())
            {
                var declared = new NativeDeclaredBody();
                Check(lurcher_attach_projectile(handle, id, lurcher_name_text(script.Number), &projectile, &declared));
                return declared.Read();
            }
        }
    }
}
