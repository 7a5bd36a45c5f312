using System.Collections;
using System.Collections.Generic;

namespace Limber
{
    /// <summary>A view of the events of a character's last update. <c>foreach</c> over it allocates nothing.</summary>
    public readonly struct EventList : IReadOnlyList<GraphEvent>
    {
        private readonly Instance instance;

        internal EventList(Instance instance) => this.instance = instance;

        /// <inheritdoc/>
        public int Count => instance.EventCount;

        /// <inheritdoc/>
        public GraphEvent this[int index] => instance.GetEvent(index);

        /// <summary>Goes through the events in order.</summary>
        public Enumerator GetEnumerator() => new Enumerator(instance);

        IEnumerator<GraphEvent> IEnumerable<GraphEvent>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>A place in the list.</summary>
        public struct Enumerator : IEnumerator<GraphEvent>
        {
            private readonly Instance instance;
            private readonly int count;
            private int index;

            internal Enumerator(Instance instance)
            {
                this.instance = instance;
                count = instance.EventCount;
                index = -1;
            }

            /// <inheritdoc/>
            public readonly GraphEvent Current => instance.GetEvent(index);

            readonly object IEnumerator.Current => Current;

            /// <inheritdoc/>
            public bool MoveNext() => ++index < count;

            /// <inheritdoc/>
            public void Reset() => index = -1;

            /// <inheritdoc/>
            public readonly void Dispose()
            {
            }
        }
    }
}
