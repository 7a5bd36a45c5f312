namespace Limber
{
    /// <summary>The name of a place to plug another graph into.</summary>
    public readonly struct GraphSlotName
    {
        /// <summary>Wraps a name, which is checked when it is used.</summary>
        public GraphSlotName(string text) => Text = text;

        /// <summary>The name as the editor shows it.</summary>
        public string Text { get; }

        /// <inheritdoc/>
        public override string ToString() => Text;
    }

    /// <summary>The name of a place to supply a pose to.</summary>
    public readonly struct PoseSlotName
    {
        /// <summary>Wraps a name, which is checked when it is used.</summary>
        public PoseSlotName(string text) => Text = text;

        /// <summary>The name as the editor shows it.</summary>
        public string Text { get; }

        /// <inheritdoc/>
        public override string ToString() => Text;
    }

    /// <summary>The name of a place on a joint.</summary>
    public readonly struct SocketName
    {
        /// <summary>Wraps a name, which is checked when it is used.</summary>
        public SocketName(string text) => Text = text;

        /// <summary>The name as the editor shows it.</summary>
        public string Text { get; }

        /// <inheritdoc/>
        public override string ToString() => Text;
    }
}
