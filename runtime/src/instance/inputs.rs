//! Setting a character's parameters and its place in the world.

use glam::Affine3A;

use crate::{Id, InputError, Instance, Parameter, ParameterValue, Target, Trigger, Value};

impl Instance {
    /// Sets a parameter for the next update and those after it. A value that is not finite is refused.
    pub fn set<T: ParameterValue>(&mut self, parameter: Parameter<T>, value: T) -> Result<(), InputError> {
        self.write(self.index_of(parameter).ok_or(InputError::NoSuchInput)?, value.into_value())
    }

    /// A parameter's present value. That of a trigger is a bool.
    pub fn get<T: ParameterValue>(&self, parameter: Parameter<T>) -> Option<Value> {
        self.index_of(parameter).map(|index| self.character.parameters[index])
    }

    #[inline]
    fn index_of<T: ParameterValue>(&self, parameter: Parameter<T>) -> Option<usize> {
        let index = parameter.index as usize;
        let same_place = self.graph.plan.parameter_ids.get(index) == Some(&parameter.name);
        let index = if same_place { index } else { self.graph.parameter_index(parameter.name)? };
        (self.graph.parameters()[index].kind == T::KIND).then_some(index)
    }

    /// Sets a trigger. It clears itself after the next update, or after its buffer time if it has one
    /// and no transition uses it sooner.
    pub fn fire(&mut self, trigger: Parameter<Trigger>) -> Result<(), InputError> {
        self.set(trigger, Trigger)
    }

    /// Sets a parameter by name, for tools. `Value::Bool(true)` fires a trigger.
    pub fn set_value(&mut self, name: &str, value: Value) -> Result<(), InputError> {
        self.set_by_id(Id::new(name), value)
    }

    pub(crate) fn set_by_id(&mut self, name: Id, value: Value) -> Result<(), InputError> {
        self.write(self.graph.parameter_index(name).ok_or(InputError::NoSuchInput)?, value)
    }

    /// A parameter's present value, by name.
    pub fn value(&self, name: &str) -> Option<Value> {
        self.value_by_id(Id::new(name))
    }

    pub(crate) fn value_by_id(&self, name: Id) -> Option<Value> {
        self.graph.parameter_index(name).map(|index| self.character.parameters[index])
    }

    /// Says where the character stands, for graphs that read targets or directions in the world.
    pub fn set_world_transform(&mut self, world: Affine3A) -> Result<(), InputError> {
        if !world.is_finite() {
            return Err(InputError::NotFinite);
        }
        self.character.world = world;
        Ok(())
    }

    /// Where the game last said that the character stands. An update does not move it.
    pub fn world_transform(&self) -> Affine3A {
        self.character.world
    }

    pub(super) fn write(&mut self, index: usize, value: Value) -> Result<(), InputError> {
        let info = &self.graph.parameters()[index];
        if !info.kind.accepts(value) {
            return Err(InputError::NoSuchInput);
        }
        if !value.is_finite() {
            return Err(InputError::NotFinite);
        }
        if matches!(value, Value::Target(Target::Joint(joint, ..)) if usize::from(joint) >= self.graph.skeleton().len())
        {
            return Err(InputError::WrongSkeleton);
        }
        if info.waits() {
            self.character.buffers[index] = info.buffer.into();
        }
        self.character.has_fleeting |= info.is_fleeting();
        self.character.parameters[index] = value;
        Ok(())
    }
}
