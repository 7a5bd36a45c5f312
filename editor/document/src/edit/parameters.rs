//! Adding a parameter for a pin, and changing a parameter's type and its group.

use super::{Refusal, Transaction};
use crate::formula::{Term, pin_terms};
use crate::kinds::{FloatParameter, Kind, Parameter, Preset, PresetValue};
use crate::reflect::{PinType, Socket};
use crate::{Document, Key, Scope};

/// A parameter of the type of `like`, with as many of the settings of `old` as that has a use for.
fn converted(old: &Kind, like: &Kind) -> Kind {
    let mut new = like.clone();
    match (old, &mut new) {
        (Kind::Float(old), Kind::Int(new)) => {
            [new.default, new.min, new.max] =
                [old.default, old.min, old.max].map(|number| number.round() as i32);
        }
        (Kind::Int(old), Kind::Float(new)) => {
            [new.default, new.min, new.max] = [old.default, old.min, old.max].map(|number| number as f32);
        }
        (Kind::Trigger(old), Kind::Request(new)) => new.buffer = old.buffer,
        (Kind::Request(old), Kind::Trigger(new)) => new.buffer = old.buffer,
        _ => {}
    }
    new.rename(old.name().unwrap_or_default());
    new.set_group(old.group());
    new
}

impl Document {
    /// A new parameter that would fit a pin. It is named after the pin, and starts at the pin's number or truth.
    pub fn parameter_for(&self, socket: &Socket) -> Option<Kind> {
        let pin = self.pin(socket)?;
        let fits = |kind: &Kind| kind.control_parameter().is_some() && kind.info().output == Some(pin.takes);
        let mut kind = Kind::all().into_iter().find(fits)?;
        let value = pin_terms(&mut self.item(&socket.key)?.kind.clone()).into_iter().nth(socket.pin)?;
        match (&mut kind, value) {
            (Kind::Float(float), Some(Term::Number(number))) => {
                [float.default, float.min, float.max] =
                    [number, float.min.min(number), float.max.max(number)];
            }
            (Kind::Bool(bool), Some(Term::Truth(holds))) => bool.default = holds,
            _ => {}
        }
        kind.rename(&pin.field.label().to_lowercase().replace(' ', "_"));
        Some(kind)
    }

    /// Whether a control parameter can take the type of `like`, and if not, which use forbids it.
    pub fn can_retype(&self, parameter: &Key, like: &Kind) -> Result<(), Refusal> {
        let gives = like.control_parameter().and(like.info().output).ok_or_else(Refusal::gone)?;
        for user in self.users(parameter) {
            let Some(item) = self.item(user) else { continue };
            let misfit = |place: &Key, needs: &str| {
                Refusal(format!(
                    "{} needs {needs} from it. Change that first.",
                    self.path(self.served_by(place))
                ))
            };
            if self.get::<Parameter>(user).is_none() {
                // A setting that names it, such as a driver's, was chosen for its type.
                match self.output(parameter).filter(|&gave| gave != gives) {
                    Some(gave) if self.get::<FloatParameter>(user).is_none() => {
                        return Err(misfit(user, gave.name()));
                    }
                    _ => continue,
                }
            }
            let mut fed = self.sockets(&item.scope).filter(|(_, pin)| pin.source.as_ref() == Some(user));
            if let Some((socket, pin)) = fed.find(|(_, pin)| !pin.takes.accepts(gives)) {
                return Err(misfit(&socket.key, pin.takes.name()));
            }
        }
        Ok(())
    }
}

impl Transaction<'_> {
    /// Gives a control parameter the type of `like`, if its uses allow that.
    pub fn retype(&mut self, parameter: &Key, like: &Kind) -> Result<(), Refusal> {
        self.can_retype(parameter, like)?;
        let new = converted(&self.item(parameter).ok_or_else(Refusal::gone)?.kind, like);
        let (gave, gives) = (self.output(parameter), new.info().output);
        self.set(parameter, new)?;
        if gave == gives {
            return Ok(());
        }
        for user in self.users(parameter).into_iter().cloned().collect::<Vec<_>>() {
            if self.get::<FloatParameter>(&user).is_some() {
                self.update(&user, |partner: &mut FloatParameter| partner.pad_with = None.into())?;
            }
        }
        for preset in self.children(&Scope::Presets).map(|(key, _)| key.clone()).collect::<Vec<_>>() {
            self.update(&preset, |preset: &mut Preset| {
                let value = match (preset.values.remove(parameter), gives) {
                    (Some(PresetValue::Float(number)), Some(PinType::Int)) => {
                        PresetValue::Int(number.round() as i32)
                    }
                    (Some(PresetValue::Int(number)), Some(PinType::Float)) => {
                        PresetValue::Float(number as f32)
                    }
                    _ => return,
                };
                preset.values.insert(parameter.clone(), value);
            })?;
        }
        Ok(())
    }

    /// Lists a parameter under a heading, or with an empty one under none.
    pub fn set_group(&mut self, parameter: &Key, group: &str) -> Result<(), Refusal> {
        let mut kind = self.item(parameter).ok_or_else(Refusal::gone)?.kind.clone();
        kind.set_group(group);
        self.set(parameter, kind)
    }
}
