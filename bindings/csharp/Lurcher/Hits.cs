namespace Lurcher
{
    /// <summary>
    /// The bodies that an attack or a projectile can hit. It never hits its maker. A body's team is its field "team",
    /// or else "player" for a body with that tag, and "enemy" for any other.
    /// </summary>
    public enum Hits : uint
    {
        /// <summary>The bodies of any other team.</summary>
        Foes = 0,
        /// <summary>The bodies of any other team, and every player.</summary>
        FoesAndPlayers = 1,
        Everyone = 2,
    }

    public static class HitsExtensions
    {
        /// <summary>Says whether a body other than the maker can be hit.</summary>
        public static bool Includes(this Hits hits, bool isTeammate, bool isPlayer) =>
            !isTeammate || hits == Hits.Everyone || (hits == Hits.FoesAndPlayers && isPlayer);
    }
}
