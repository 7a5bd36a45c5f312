//! The render pipelines, and the layouts of what they bind.

use std::cell::RefCell;
use std::collections::HashMap;

use eframe::wgpu::{self, BindingType, CompareFunction, TextureFormat, TextureSampleType};
use limber_import::{AlphaMode, Material};

use super::figure::{Part, Vertex};
use super::resources::without_gap;

pub(super) const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
pub(super) const PENUMBRA_FORMAT: TextureFormat = TextureFormat::R8Unorm;

const MESH_VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Uint32x4,
        6 => Float32x4
    ],
};

const TRAIL_VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<glam::Vec4>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x4],
};

const SHADER: &str = concat!(include_str!("scene.wgsl"), include_str!("character.wgsl"));

/// The bind groups of the shaders, in order. The third is an image for the ground, and a material for a mesh.
pub(super) struct Layouts {
    pub frame: wgpu::BindGroupLayout,
    pub shadow: wgpu::BindGroupLayout,
    pub image: wgpu::BindGroupLayout,
    pub material: wgpu::BindGroupLayout,
}

pub(super) struct Pipelines {
    pub layouts: Layouts,
    pub penumbra: wgpu::RenderPipeline,
    pub backdrop: wgpu::RenderPipeline,
    pub trail: wgpu::RenderPipeline,
    /// Made as they are first needed, since a model uses few of them.
    meshes: RefCell<HashMap<Variant, wgpu::RenderPipeline>>,
    device: wgpu::Device,
    shader: wgpu::ShaderModule,
    samples: u32,
}

/// What meshes are drawn for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Stage {
    Shadow,
    /// It includes the solid texels of blended materials, which then hide what lies behind them in any order.
    Solid,
    Translucent,
    OnionSkin,
}

/// One way to draw meshes. A software renderer pays for all that a shader could do, so each does only what it must.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    stage: Stage,
    /// Whether the rasteriser drops back faces.
    culls: bool,
    /// Whether the shader drops fragments, for their alpha or their side.
    discards: bool,
    has_base_color_map: bool,
    has_other_maps: bool,
    is_flat: bool,
}

impl Variant {
    /// A mirrored bone reverses its triangles, and only the shader knows which those are.
    pub fn new(stage: Stage, part: &Part, material: &Material, has_mirrored_bone: bool) -> Self {
        let (is_shaded, uses_alpha) =
            (matches!(stage, Stage::Solid | Stage::Translucent), material.alpha_mode != AlphaMode::Opaque);
        Self {
            stage,
            culls: part.hides_back_faces && !has_mirrored_bone,
            discards: uses_alpha || (has_mirrored_bone && !material.double_sided),
            has_base_color_map: material.base_color_map.is_some() && (is_shaded || uses_alpha),
            has_other_maps: is_shaded && material.maps()[1..].iter().any(Option::is_some),
            is_flat: is_shaded && part.is_flat,
        }
    }
}

impl Layouts {
    fn new(device: &wgpu::Device) -> Self {
        let layout = |label, types: &[BindingType]| {
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty,
                count: None,
            };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: Some(label),
                entries: &entries,
            })
        };
        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let comparing = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let filtering = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let image = [texture(TextureSampleType::Float { filterable: true }), filtering];
        Self {
            frame: layout("frame", &[uniform, texture(TextureSampleType::Float { filterable: false })]),
            shadow: layout("shadow", &[texture(TextureSampleType::Depth), comparing]),
            image: layout("image", &image),
            material: layout("material", &[&image.repeat(4)[..], &[uniform]].concat()),
        }
    }
}

/// What differs between the pipelines.
#[derive(Clone)]
struct Recipe<'a> {
    vertex: &'static str,
    vertices: Option<wgpu::VertexBufferLayout<'static>>,
    topology: wgpu::PrimitiveTopology,
    cull: Option<wgpu::Face>,
    fragment: Option<&'static str>,
    /// The values of the shader's overrides.
    constants: &'a [(&'a str, f64)],
    target: Option<wgpu::ColorTargetState>,
    depth: Option<CompareFunction>,
    writes_depth: bool,
    samples: u32,
    groups: &'a [Option<&'a wgpu::BindGroupLayout>],
}

fn blended_target() -> wgpu::ColorTargetState {
    wgpu::ColorTargetState { blend: Some(wgpu::BlendState::ALPHA_BLENDING), ..COLOR_FORMAT.into() }
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, samples: u32) -> Self {
        let layouts = Layouts::new(device);
        let source = wgpu::ShaderSource::Wgsl(SHADER.into());
        let shader =
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("viewport"), source });
        let build = |recipe: Recipe| recipe.build(device, &shader);
        let groups = [&layouts.frame, &layouts.shadow, &layouts.image].map(Some);
        let backdrop = Recipe {
            vertex: "screen_vertex",
            vertices: None,
            topology: wgpu::PrimitiveTopology::TriangleList,
            cull: None,
            fragment: Some("backdrop_fragment"),
            constants: &[],
            target: Some(COLOR_FORMAT.into()),
            depth: Some(CompareFunction::Always),
            writes_depth: false,
            samples,
            groups: &groups,
        };
        Self {
            penumbra: build(Recipe {
                fragment: Some("penumbra_fragment"),
                target: Some(PENUMBRA_FORMAT.into()),
                depth: None,
                samples: 1,
                groups: &groups[..2],
                ..backdrop.clone()
            }),
            trail: build(Recipe {
                vertex: "trail_vertex",
                vertices: Some(TRAIL_VERTICES),
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                fragment: Some("trail_fragment"),
                target: Some(blended_target()),
                ..backdrop.clone()
            }),
            backdrop: build(backdrop),
            layouts,
            meshes: RefCell::default(),
            device: device.clone(),
            shader,
            samples,
        }
    }

    pub fn for_meshes(&self, variant: Variant) -> wgpu::RenderPipeline {
        self.meshes.borrow_mut().entry(variant).or_insert_with(|| self.build_for_meshes(variant)).clone()
    }

    fn build_for_meshes(&self, variant: Variant) -> wgpu::RenderPipeline {
        let constants = [
            ("DISCARDS", variant.discards),
            ("HAS_BASE_COLOR_MAP", variant.has_base_color_map),
            ("HAS_OTHER_MAPS", variant.has_other_maps),
            ("IS_FLAT", variant.is_flat),
            ("IS_TRANSLUCENT", variant.stage == Stage::Translucent),
        ];
        let Layouts { frame, shadow, material, .. } = &self.layouts;
        let solid = Recipe {
            vertex: "mesh_vertex",
            vertices: Some(MESH_VERTICES),
            topology: wgpu::PrimitiveTopology::TriangleList,
            cull: variant.culls.then_some(wgpu::Face::Back),
            fragment: Some("mesh_fragment"),
            constants: &constants.map(|(name, value)| (name, f64::from(value))),
            target: Some(COLOR_FORMAT.into()),
            depth: Some(CompareFunction::Greater),
            writes_depth: true,
            samples: self.samples,
            groups: &[Some(frame), Some(shadow), Some(material)],
        };
        let recipe = match variant.stage {
            Stage::Solid => solid,
            // A decal can lie exactly on the surface below it.
            Stage::Translucent => Recipe {
                target: Some(blended_target()),
                depth: Some(CompareFunction::GreaterEqual),
                writes_depth: false,
                ..solid
            },
            Stage::OnionSkin => Recipe {
                fragment: Some("onion_skin_fragment"),
                target: Some(blended_target()),
                writes_depth: false,
                ..solid
            },
            Stage::Shadow => Recipe {
                vertex: "caster_vertex",
                fragment: variant.discards.then_some("caster_fragment"),
                target: None,
                depth: Some(CompareFunction::Less),
                samples: 1,
                groups: &[Some(frame), None, Some(material)],
                ..solid
            },
        };
        recipe.build(&self.device, &self.shader)
    }
}

impl Recipe<'_> {
    fn build(self, device: &wgpu::Device, shader: &wgpu::ShaderModule) -> wgpu::RenderPipeline {
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: self.groups,
            ..Default::default()
        });
        let (buffers, targets) = ([self.vertices], [self.target]);
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.fragment.unwrap_or(self.vertex)),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: shader,
                entry_point: Some(self.vertex),
                compilation_options: Default::default(),
                buffers: without_gap(&buffers),
            },
            primitive: wgpu::PrimitiveState {
                topology: self.topology,
                cull_mode: self.cull,
                ..Default::default()
            },
            depth_stencil: self.depth.map(|compare| wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(self.writes_depth),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            fragment: self.fragment.map(|entry_point| wgpu::FragmentState {
                module: shader,
                entry_point: Some(entry_point),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: self.constants,
                    ..Default::default()
                },
                targets: without_gap(&targets),
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
