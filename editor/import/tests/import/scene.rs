//! Writes small ASCII FBX files for tests: in centimetres, with Y up and 30 frames a second.

use std::fmt::{Display, Write};
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::Vec3;
use limber_import::{ImportError, Model, Reading};

const TICKS_PER_SECOND: f64 = 46_186_158_000.0;
pub const ROOT: usize = 0;
/// The values of `InheritType`.
pub const COMPONENTWISE: u8 = 0;
pub const NORMAL: u8 = 1;
pub const COMPENSATED: u8 = 2;

/// A property's name, and its numbers.
pub type Property<'a> = (&'a str, &'a [f32]);

#[derive(Clone, Default)]
pub struct Scene {
    objects: String,
    connections: String,
    last_id: usize,
    layer: usize,
}

pub fn array<T: Display>(name: &str, values: &[T]) -> String {
    let values: Vec<String> = values.iter().map(T::to_string).collect();
    format!("{name}: *{} {{\na: {}\n}}\n", values.len(), values.join(","))
}

pub fn properties(list: &[Property]) -> String {
    let line = |(name, values): &Property| {
        let values: Vec<String> = values.iter().map(f32::to_string).collect();
        format!("P: \"{name}\", \"\", \"\", \"A\",{}\n", values.join(","))
    };
    format!("Properties70: {{\n{}}}\n", list.iter().map(line).collect::<String>())
}

/// A value for each corner of a mesh, such as `UV` with its `UV` or `Color` with its `Colors`.
pub fn layer(kind: &str, index: usize, name: &str, field: &str, values: &[f32]) -> String {
    format!(
        "LayerElement{kind}: {index} {{\nName: \"{name}\"\nMappingInformationType: \"ByPolygonVertex\"\n\
         ReferenceInformationType: \"Direct\"\n{}}}\n",
        array(field, values)
    )
}

/// A square of 1 m that faces +Z.
pub fn square() -> String {
    array("Vertices", &[0, 0, 0, 100, 0, 0, 100, 100, 0, 0, 100, 0])
        + &array("PolygonVertexIndex", &[0, 1, 2, -4])
        + &layer("UV", 0, "first", "UV", &[0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 1.0])
}

impl Scene {
    /// Adds an object that belongs to `owner`, or to one of its properties, and gives its ID.
    pub fn add(&mut self, [kind, name, class]: [&str; 3], body: &str, owner: Option<(usize, &str)>) -> usize {
        self.last_id += 1;
        let id = self.last_id;
        writeln!(self.objects, "{kind}: {id}, \"{kind}::{name}\", \"{class}\" {{\n{body}\n}}").unwrap();
        if let Some((owner, property)) = owner {
            self.connect(id, owner, property);
        }
        id
    }

    pub fn connect(&mut self, id: usize, owner: usize, property: &str) {
        self.connections += &match property {
            "" => format!("C: \"OO\",{id},{owner}\n"),
            _ => format!("C: \"OP\",{id},{owner},\"{property}\"\n"),
        };
    }

    pub fn bone(&mut self, name: &str, parent: usize, inherits: u8, list: &[Property]) -> usize {
        let body = properties(&[&[("InheritType", &[f32::from(inherits)][..])], list].concat());
        let bone = self.add(["Model", name, "LimbNode"], &body, Some((parent, "")));
        self.add(["NodeAttribute", "", "LimbNode"], "TypeFlags: \"Skeleton\"", Some((bone, "")));
        bone
    }

    /// Gives the IDs of the node and of its geometry.
    pub fn mesh(&mut self, name: &str, parent: usize, geometry: &str, list: &[Property]) -> [usize; 2] {
        let node = self.add(["Model", name, "Mesh"], &properties(list), Some((parent, "")));
        [node, self.add(["Geometry", "", "Mesh"], geometry, Some((node, "")))]
    }

    /// Binds all of a [`square`] to a bone that rests unturned at `at`.
    pub fn skin(&mut self, geometry: usize, bone: usize, at: Vec3, body: &str) {
        let skin = self.add(["Deformer", "", "Skin"], body, Some((geometry, "")));
        let moved = |by: Vec3| glam::Mat4::from_translation(by).to_cols_array();
        let body = array("Indexes", &[0, 1, 2, 3])
            + &array("Weights", &[1; 4])
            + &array("Transform", &moved(-at))
            + &array("TransformLink", &moved(at));
        let cluster = self.add(["Deformer", "", "Cluster"], &body, Some((skin, "")));
        self.connect(bone, cluster, "");
    }

    /// Adds a blend shape, and gives its channel.
    pub fn blend_shape(&mut self, geometry: usize, name: &str) -> usize {
        let deformer = self.add(["Deformer", "shapes", "BlendShape"], "", Some((geometry, "")));
        let channel =
            self.add(["Deformer", name, "BlendShapeChannel"], "DeformPercent: 0", Some((deformer, "")));
        let body = array("Indexes", &[0]) + &array("Vertices", &[0, 10, 0]);
        self.add(["Geometry", name, "Shape"], &body, Some((channel, "")));
        channel
    }

    pub fn material(&mut self, node: usize, list: &[Property]) -> usize {
        let body = format!("ShadingModel: \"phong\"\n{}", properties(list));
        self.add(["Material", "paint", ""], &body, Some((node, "")))
    }

    /// Adds a texture with this PNG file embedded.
    pub fn texture(&mut self, material: usize, property: &str, png: &[u8], body: &str) -> usize {
        let name = format!("RelativeFilename: \"{}.png\"\n", self.last_id);
        let texture = self.add(["Texture", "", ""], &format!("{name}{body}"), Some((material, property)));
        let body = format!("{name}Content: , \"{}\"", STANDARD.encode(png));
        self.add(["Video", "", "Clip"], &body, Some((texture, "")));
        texture
    }

    /// Starts a take, to which later curves belong.
    pub fn take(&mut self, [start, stop]: [f64; 2]) {
        let [start, stop] = [start, stop].map(|time| (time * TICKS_PER_SECOND) as i64);
        let body = format!(
            "Properties70: {{\nP: \"LocalStart\", \"KTime\", \"Time\", \"\",{start}\n\
             P: \"LocalStop\", \"KTime\", \"Time\", \"\",{stop}\n}}"
        );
        let stack = self.add(["AnimationStack", "take", ""], &body, None);
        self.layer = self.add(["AnimationLayer", "", ""], "", Some((stack, "")));
    }

    /// Adds linear curves for a vector, or for `DeformPercent`. `beyond` is how they go on: `C` for not at all.
    pub fn animate<const N: usize>(
        &mut self,
        owner: usize,
        property: &str,
        keys: &[(f64, [f32; N])],
        beyond: char,
    ) {
        let node = self.add(["AnimationCurveNode", "", ""], "", Some((owner, property)));
        self.connect(node, self.layer, "");
        let times: Vec<i64> = keys.iter().map(|key| (key.0 * TICKS_PER_SECOND) as i64).collect();
        for axis in 0..N {
            let extrapolation = format!("Extrapolation: {{\nType: {beyond}\nRepetition: -1\n}}\n");
            let body = array("KeyTime", &times)
                + &array("KeyValueFloat", &keys.iter().map(|key| key.1[axis]).collect::<Vec<_>>())
                + &array("KeyAttrFlags", &[4])
                + &array("KeyAttrDataFloat", &[0, 0, 0, 0])
                + &array("KeyAttrRefCount", &[keys.len()])
                + &format!("Pre-{extrapolation}Post-{extrapolation}");
            let channel = format!("d|{}", if N == 1 { property } else { ["X", "Y", "Z"][axis] });
            self.add(["AnimationCurve", "", ""], &body, Some((node, &channel)));
        }
    }

    pub fn text(&self) -> String {
        let axes =
            [("UpAxis", 1), ("UpAxisSign", 1), ("FrontAxis", 2), ("FrontAxisSign", 1), ("CoordAxis", 0)];
        let settings =
            axes.into_iter().chain([("CoordAxisSign", 1), ("TimeMode", 6), ("UnitScaleFactor", 1)]);
        let settings: String =
            settings.map(|(name, value)| format!("P: \"{name}\", \"int\", \"\", \"\",{value}\n")).collect();
        format!(
            "; FBX 7.5.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7500\n}}\n\
             GlobalSettings: {{\nProperties70: {{\n{settings}}}\n}}\nObjects: {{\n{}}}\nConnections: {{\n{}}}\n",
            self.objects, self.connections
        )
    }

    pub fn try_load(&self) -> Result<Model, ImportError> {
        Model::from_bytes(Path::new("scene.fbx"), self.text().as_bytes())
    }

    pub fn load(&self) -> Model {
        self.try_load().unwrap()
    }

    /// As a file that only gives clips to `character`.
    pub fn load_clips(&self, character: &Model) -> Model {
        let file = tempfile::NamedTempFile::with_suffix(".fbx").unwrap();
        std::fs::write(&file, self.text()).unwrap();
        let clips = Model::load_with(file.path(), Reading { meshes: false, ..Reading::default() }).unwrap();
        let clips = clips.reload_for(file.path(), &character.skeleton).map_or(clips, Result::unwrap);
        assert!(clips.reload_for(file.path(), &character.skeleton).is_none(), "once is enough");
        clips
    }
}
