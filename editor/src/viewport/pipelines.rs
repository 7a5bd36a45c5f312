//! The render pipelines, and the layouts of what they bind.

use eframe::wgpu::{self, BindingType, CompareFunction, TextureFormat, TextureSampleType};

use super::figure::Vertex;
use super::resources::without_gap;

pub(super) const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
pub(super) const PENUMBRA_FORMAT: TextureFormat = TextureFormat::R8Unorm;

const MESH_VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x4, 4 => Uint32x4, 5 => Float32x4
    ],
};

const TRAIL_VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<glam::Vec4>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x4],
};

/// The three bind groups of scene.wgsl, in order.
pub(super) struct Layouts {
    pub frame: wgpu::BindGroupLayout,
    pub shadow: wgpu::BindGroupLayout,
    pub image: wgpu::BindGroupLayout,
}

pub(super) struct Pipelines {
    pub layouts: Layouts,
    pub penumbra: wgpu::RenderPipeline,
    pub backdrop: wgpu::RenderPipeline,
    pub trail: wgpu::RenderPipeline,
    pub casters: MeshPipelines,
    pub surfaces: MeshPipelines,
}

/// The ways that one pass draws meshes: without a texture or with one, and then both faces or only the front.
pub(super) struct MeshPipelines([[wgpu::RenderPipeline; 2]; 2]);

impl MeshPipelines {
    pub fn get(&self, textured: bool, front_only: bool) -> &wgpu::RenderPipeline {
        &self.0[usize::from(textured)][usize::from(front_only)]
    }
}

impl Layouts {
    fn new(device: &wgpu::Device) -> Self {
        let layout = |label, types: [BindingType; 2]| {
            let entries = [0, 1].map(|binding| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty: types[binding as usize],
                count: None,
            });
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
        Self {
            frame: layout("frame", [uniform, texture(TextureSampleType::Float { filterable: false })]),
            shadow: layout("shadow", [texture(TextureSampleType::Depth), comparing]),
            image: layout("image", [texture(TextureSampleType::Float { filterable: true }), filtering]),
        }
    }
}

/// What differs between the pipelines.
#[derive(Clone)]
struct Recipe {
    vertex: &'static str,
    vertices: Option<wgpu::VertexBufferLayout<'static>>,
    topology: wgpu::PrimitiveTopology,
    cull: Option<wgpu::Face>,
    fragment: Option<&'static str>,
    target: Option<wgpu::ColorTargetState>,
    /// `Always` also leaves the depth buffer unwritten.
    depth: Option<CompareFunction>,
    samples: u32,
    /// Which of the bind groups it uses.
    groups: &'static [bool],
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, samples: u32) -> Self {
        let layouts = Layouts::new(device);
        let shader = device.create_shader_module(wgpu::include_wgsl!("scene.wgsl"));
        let build = |recipe: Recipe| recipe.build(device, &shader, &layouts);
        let backdrop = Recipe {
            vertex: "screen_vertex",
            vertices: None,
            topology: wgpu::PrimitiveTopology::TriangleList,
            cull: None,
            fragment: Some("backdrop_fragment"),
            target: Some(COLOR_FORMAT.into()),
            depth: Some(CompareFunction::Always),
            samples,
            groups: &[true; 3],
        };
        let plain = Recipe {
            vertex: "mesh_vertex",
            vertices: Some(MESH_VERTICES),
            fragment: Some("plain_fragment"),
            depth: Some(CompareFunction::Greater),
            ..backdrop.clone()
        };
        let caster = Recipe {
            vertex: "caster_vertex",
            fragment: None,
            target: None,
            depth: Some(CompareFunction::Less),
            samples: 1,
            groups: &[true],
            ..plain.clone()
        };
        let cutout =
            Recipe { fragment: Some("cutout_fragment"), groups: &[true, false, true], ..caster.clone() };
        let textured = Recipe { fragment: Some("textured_fragment"), ..plain.clone() };
        let sided =
            |recipe: Recipe| [recipe.clone(), Recipe { cull: Some(wgpu::Face::Back), ..recipe }].map(build);
        Self {
            casters: MeshPipelines([caster, cutout].map(sided)),
            surfaces: MeshPipelines([plain, textured].map(sided)),
            penumbra: build(Recipe {
                fragment: Some("penumbra_fragment"),
                target: Some(PENUMBRA_FORMAT.into()),
                depth: None,
                samples: 1,
                groups: &[true; 2],
                ..backdrop.clone()
            }),
            trail: build(Recipe {
                vertex: "trail_vertex",
                vertices: Some(TRAIL_VERTICES),
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                fragment: Some("trail_fragment"),
                target: Some(wgpu::ColorTargetState {
                    blend: Some(wgpu::BlendState::ALPHA_BLENDING),
                    ..COLOR_FORMAT.into()
                }),
                ..backdrop.clone()
            }),

            backdrop: build(backdrop),
            layouts,
        }
    }
}

impl Recipe {
    fn build(
        self,
        device: &wgpu::Device,
        shader: &wgpu::ShaderModule,
        layouts: &Layouts,
    ) -> wgpu::RenderPipeline {
        let all = [&layouts.frame, &layouts.shadow, &layouts.image];
        let groups: Vec<_> = self.groups.iter().zip(all).map(|(used, group)| used.then_some(group)).collect();
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups,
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
                depth_write_enabled: Some(compare != CompareFunction::Always),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            fragment: self.fragment.map(|entry_point| wgpu::FragmentState {
                module: shader,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                targets: without_gap(&targets),
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
