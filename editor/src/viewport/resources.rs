//! Short ways to make the textures and bind groups that the renderer needs.

use eframe::wgpu::{self, BindingResource, TextureFormat, TextureUsages};

/// Describes a 2D texture with one level, which shaders read and passes draw into.
pub(super) fn texture_descriptor(
    [width, height]: [u32; 2],
    format: TextureFormat,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: Some("viewport"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    }
}

pub(super) fn texture_view(device: &wgpu::Device, descriptor: &wgpu::TextureDescriptor) -> wgpu::TextureView {
    device.create_texture(descriptor).create_view(&Default::default())
}

/// A sampler that blends between texels and between levels.
pub(super) fn smooth_sampler() -> wgpu::SamplerDescriptor<'static> {
    wgpu::SamplerDescriptor {
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    }
}

/// Binds the resources in order, from 0.
pub(super) fn bind_group<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("viewport"),
        layout,
        entries: &entries,
    })
}

/// Binds a texture with the sampler that reads it.
pub(super) fn sampled(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    view: &wgpu::TextureView,
    sampler: &wgpu::SamplerDescriptor,
) -> wgpu::BindGroup {
    let sampler = device.create_sampler(sampler);
    bind_group(device, layout, [BindingResource::TextureView(view), BindingResource::Sampler(&sampler)])
}

/// Replaces the first level of a texture, from the top, as far as `bytes` has whole rows.
pub(super) fn write_texture(queue: &wgpu::Queue, texture: &wgpu::Texture, bytes: &[u8]) {
    let row = texture.width() * texture.format().block_copy_size(None).unwrap_or(4);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
    let size = wgpu::Extent3d { height: (bytes.len() / row as usize) as u32, ..texture.size() };
    queue.write_texture(texture.as_image_copy(), bytes, layout, size);
}

/// A list of one optional item as wgpu wants it: empty, and not holding an unused slot, if there is none.
pub(super) fn without_gap<T>(list: &[Option<T>; 1]) -> &[Option<T>] {
    if list[0].is_some() { list } else { &[] }
}
