using static Limber.Interop.Native;

namespace Limber
{
    public sealed unsafe partial class Graph
    {
        /// <summary>Finds a bool parameter by name.</summary>
        public BoolParameter FindBool(string name) => Find<BoolParameter>(name, limber_graph_bool_parameter);

        /// <summary>Finds a trigger parameter by name.</summary>
        public TriggerParameter FindTrigger(string name) => Find<TriggerParameter>(name, limber_graph_trigger_parameter);

        /// <summary>Finds an int parameter by name.</summary>
        public IntParameter FindInt(string name) => Find<IntParameter>(name, limber_graph_int_parameter);

        /// <summary>Finds a float parameter by name.</summary>
        public FloatParameter FindFloat(string name) => Find<FloatParameter>(name, limber_graph_float_parameter);

        /// <summary>Finds an ID parameter by name.</summary>
        public IdParameter FindId(string name) => Find<IdParameter>(name, limber_graph_id_parameter);

        /// <summary>Finds a vector parameter by name.</summary>
        public VectorParameter FindVector(string name) => Find<VectorParameter>(name, limber_graph_vector_parameter);

        /// <summary>Finds a target parameter by name.</summary>
        public TargetParameter FindTarget(string name) => Find<TargetParameter>(name, limber_graph_target_parameter);
    }
}
