//! A model's buffers and textures on the GPU.

use eframe::egui_wgpu::RenderState;
use eframe::wgpu::util::DeviceExt;
use eframe::wgpu::{self, BufferUsages, TextureFormat, TextureUsages};
use glam::Vec4;
use limber_import::{AlphaMode, Model};

use super::figure::{Geometry, Part, Vertex};
use super::frame::{Frame, MAX_CHARACTERS};
use super::materials::{self, GpuMaterial};
use super::morphs::Morphed;
use super::pipelines::{Layouts, Pipelines, Stage, Variant};
use super::resources::{bind_group, texture_descriptor, write_texture};

/// As in character.wgsl. Bones go in a texture because GL may have no storage buffers, and its uniform
/// buffers hold only a few hundred matrices.
const BONES_PER_ROW: usize = 256;

pub(super) struct GpuModel {
    /// The frame's uniforms, with this model's palette.
    pub frame_binding: wgpu::BindGroup,
    palette: wgpu::Texture,
    /// Vertices and indices, unless there are none or more than a buffer can hold.
    buffers: Option<[wgpu::Buffer; 2]>,
    parts: Vec<Part>,
    morphed: Vec<Morphed>,
    materials: Vec<GpuMaterial>,
}

impl GpuModel {
    pub fn new(
        state: &RenderState,
        layouts: &Layouts,
        uniforms: &wgpu::Buffer,
        model: &Model,
        geometry: &Geometry,
    ) -> Self {
        let device = &state.device;
        let most_rows = device.limits().max_texture_dimension_2d as usize;
        let rows = (geometry.bone_count * MAX_CHARACTERS).div_ceil(BONES_PER_ROW).clamp(1, most_rows);
        let palette = device.create_texture(&wgpu::TextureDescriptor {
            usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
            ..texture_descriptor([4 * BONES_PER_ROW as u32, rows as u32], TextureFormat::Rgba32Float)
        });
        let palette_view = palette.create_view(&Default::default());
        let frame_resources =
            [uniforms.as_entire_binding(), wgpu::BindingResource::TextureView(&palette_view)];

        let contents: [(&[u8], _); 2] = [
            (bytemuck::cast_slice(&geometry.vertices), BufferUsages::VERTEX | BufferUsages::COPY_DST),
            (bytemuck::cast_slice(&geometry.indices), BufferUsages::INDEX),
        ];
        let fits = |bytes: &[u8]| (1..=device.limits().max_buffer_size).contains(&(bytes.len() as u64));
        let buffer = |(contents, usage)| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some("model"),
                contents,
                usage,
            })
        };
        Self {
            frame_binding: bind_group(device, &layouts.frame, frame_resources),
            palette,
            buffers: contents.iter().all(|(bytes, _)| fits(bytes)).then(|| contents.map(buffer)),
            parts: geometry.parts.clone(),
            morphed: geometry.morphed.clone(),
            materials: materials::upload(state, &layouts.material, &geometry.materials, &model.textures),
        }
    }

    pub fn has_mesh(&self) -> bool {
        self.buffers.is_some()
    }

    pub fn write_palette(&self, queue: &wgpu::Queue, bones: &[[Vec4; 4]]) {
        let mut rows = bones.to_vec();
        rows.resize(
            BONES_PER_ROW * bones.len().div_ceil(BONES_PER_ROW).clamp(1, self.palette.height() as usize),
            [Vec4::ZERO; 4],
        );
        write_texture(queue, &self.palette, bytemuck::cast_slice(&rows));
    }

    /// Reshapes the meshes whose weights are not those that were `drawn` last.
    pub fn write_morphs(&self, queue: &wgpu::Queue, weights: &[f32], drawn: Option<&[f32]>) {
        let (Some([vertices, _]), mut end) = (&self.buffers, 0) else { return };
        for mesh in &self.morphed {
            let own = end..end + mesh.target_count();
            end = own.end;
            if drawn.is_none_or(|drawn| drawn[own.clone()] != weights[own.clone()]) {
                let offset = (mesh.first_vertex * size_of::<Vertex>()) as u64;
                queue.write_buffer(vertices, offset, bytemuck::cast_slice(&mesh.vertices(&weights[own])));
            }
        }
    }

    /// Draws the model's depth, for its shadow.
    pub fn draw_casters(&self, pass: &mut wgpu::RenderPass, pipelines: &Pipelines, frame: &Frame) {
        self.draw_parts(pass, pipelines, frame, Stage::Shadow, &self.parts);
    }

    /// Draws the onion skins, then what is solid, and then what is see-through, from the back.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipelines: &Pipelines, frame: &Frame) {
        if frame.onion_skins > 0 {
            self.draw_parts(pass, pipelines, frame, Stage::OnionSkin, &self.parts);
        }
        self.draw_parts(pass, pipelines, frame, Stage::Solid, &self.parts);
        let blends = |part: &&Part| self.materials[part.material].material.alpha_mode == AlphaMode::Blend;
        let mut blended: Vec<&Part> = self.parts.iter().filter(blends).collect();
        let distance = |part: &Part| frame.distance(part.bone, part.center);
        blended.sort_by(|one, other| distance(other).total_cmp(&distance(one)));
        self.draw_parts(pass, pipelines, frame, Stage::Translucent, blended);
    }

    fn draw_parts<'a>(
        &self,
        pass: &mut wgpu::RenderPass,
        pipelines: &Pipelines,
        frame: &Frame,
        stage: Stage,
        parts: impl IntoIterator<Item = &'a Part>,
    ) {
        let Some([vertices, indices]) = &self.buffers else { return };
        pass.set_vertex_buffer(0, vertices.slice(..));
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        let instances = match stage {
            Stage::OnionSkin => frame.characters..frame.characters + frame.onion_skins,
            _ => 0..frame.characters,
        };
        for part in parts {
            let GpuMaterial { material, binding } = &self.materials[part.material];
            pass.set_pipeline(&pipelines.for_meshes(Variant::new(
                stage,
                part,
                material,
                frame.has_mirrored_bone,
            )));
            pass.set_bind_group(2, binding, &[]);
            pass.draw_indexed(part.indices.clone(), 0, instances.clone());
        }
    }
}
