namespace Limber
{
    /// <summary>
    /// The space of every vector, rotation and matrix that a game gives or gets. Y is up and +Z ahead in both.
    /// </summary>
    public enum Handedness
    {
        /// <summary>Limber's and glTF's: +X is to the character's left.</summary>
        Right,

        /// <summary>Unity's: X is mirrored, so +X is to the character's right.</summary>
        Left,
    }
}
