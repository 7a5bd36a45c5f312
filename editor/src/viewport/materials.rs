//! Materials and their images on the GPU.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::util::{BufferInitDescriptor, DeviceExt, TextureBlitter, TextureBlitterBuilder};
use eframe::wgpu::{self, AddressMode, BindingResource, FilterMode, TextureFormat, TextureUsages};
use limber_import::{AlphaMode, Image, Material, Texture, Wrap};

use super::resources::{bind_group, smooth_sampler, texture_descriptor, write_texture};

const COLOR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const DATA: TextureFormat = TextureFormat::Rgba8Unorm;
/// Those of [`Material::maps`].
const MAP_FORMATS: [TextureFormat; 4] = [COLOR, DATA, DATA, COLOR];
/// The alpha from which a blended surface counts as solid, and that from which it casts a shadow.
const BLENDED_ALPHAS: [f32; 2] = [0.98, 0.5];

/// Mirrors `Material` in character.wgsl.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Factors {
    emissive: [f32; 3],
    normal_scale: f32,
    metallic: f32,
    roughness: f32,
    alphas: [f32; 2],
    is_unlit: u32,
    is_double_sided: u32,
    padding: [u32; 2],
}

impl From<&Material> for Factors {
    fn from(material: &Material) -> Self {
        Self {
            emissive: material.emissive,
            normal_scale: material.normal_map.map_or(0.0, |_| material.normal_scale),
            metallic: material.metallic,
            roughness: material.roughness,
            alphas: match material.alpha_mode {
                AlphaMode::Opaque => [f32::MIN; 2],
                AlphaMode::Mask(cutoff) => [cutoff; 2],
                AlphaMode::Blend => BLENDED_ALPHAS,
            },
            is_unlit: material.unlit.into(),
            is_double_sided: material.double_sided.into(),
            padding: [0; 2],
        }
    }
}

pub(super) struct GpuMaterial {
    pub material: Material,
    pub binding: wgpu::BindGroup,
}

pub(super) fn upload(
    state: &RenderState,
    layout: &wgpu::BindGroupLayout,
    materials: &[Material],
    textures: &[Texture],
) -> Vec<GpuMaterial> {
    let device = &state.device;
    let image = Arc::new(Image { width: 1, height: 1, rgba: vec![u8::MAX; 4] });
    let white = Texture { image, nearest: false, wrap: Default::default() };
    let (mut views, mut samplers, mut shrinkers) = (HashMap::new(), HashMap::new(), HashMap::new());
    let bind = |material: &Material| {
        let mut maps = Vec::new();
        for (map, format) in material.maps().into_iter().zip(MAP_FORMATS) {
            let texture = map.map_or(&white, |map| &textures[map.texture]);
            let view = views
                .entry((Arc::as_ptr(&texture.image), format))
                .or_insert_with(|| upload_image(state, &texture.image, format, &mut shrinkers));
            let sampler =
                samplers.entry((texture.nearest, texture.wrap)).or_insert_with(|| sampler(device, texture));
            maps.push((view.clone(), sampler.clone()));
        }
        let factors = device.create_buffer_init(&BufferInitDescriptor {
            label: Some("material"),
            contents: bytemuck::bytes_of(&Factors::from(material)),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let maps = maps.iter().flat_map(|(view, sampler)| {
            [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]
        });
        GpuMaterial {
            material: *material,
            binding: bind_group(device, layout, maps.chain([factors.as_entire_binding()])),
        }
    };
    materials.iter().map(bind).collect()
}

fn sampler(device: &wgpu::Device, texture: &Texture) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = texture.wrap.map(|wrap| match wrap {
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::Mirror => AddressMode::MirrorRepeat,
        Wrap::Clamp => AddressMode::ClampToEdge,
    });
    let mag_filter = if texture.nearest { FilterMode::Nearest } else { FilterMode::Linear };
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter,
        ..smooth_sampler()
    })
}

/// Uploads an image, and halves it again and again into its mipmaps.
fn upload_image(
    state: &RenderState,
    image: &Image,
    format: TextureFormat,
    shrinkers: &mut HashMap<TextureFormat, TextureBlitter>,
) -> wgpu::TextureView {
    let device = &state.device;
    let mut descriptor = texture_descriptor([image.width, image.height], format);
    descriptor.mip_level_count = descriptor.size.max_mips(descriptor.dimension);
    descriptor.usage |= TextureUsages::COPY_DST;
    let texture = device.create_texture(&descriptor);
    write_texture(&state.queue, &texture, &image.rgba);

    let level = |base_mip_level: u32| {
        texture.create_view(&wgpu::TextureViewDescriptor {
            base_mip_level,
            mip_level_count: Some(1),
            ..Default::default()
        })
    };
    let mut encoder = device.create_command_encoder(&Default::default());
    for smaller in 1..descriptor.mip_level_count {
        let shrinker = || TextureBlitterBuilder::new(device, format).sample_type(FilterMode::Linear).build();
        shrinkers.entry(format).or_insert_with(shrinker).copy(
            device,
            &mut encoder,
            &level(smaller - 1),
            &level(smaller),
        );
    }
    state.queue.submit([encoder.finish()]);
    texture.create_view(&Default::default())
}
