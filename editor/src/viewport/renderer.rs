//! Draws frames off screen, into a texture that egui shows.

use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::{self, BufferUsages, LoadOp, StoreOp, TextureUsages};
use limber_import::Model;

use super::figure::Geometry;
use super::frame::{Frame, MAX_TRAIL_POINTS, Uniforms};
use super::gpu_model::GpuModel;
use super::pipelines::{COLOR_FORMAT, DEPTH_FORMAT, PENUMBRA_FORMAT, Pipelines};
use super::resources::{sampled, smooth_sampler, texture_descriptor, texture_view, without_gap};

const SHADOW_MAP_SIZE: u32 = 512;
const PENUMBRA_SIZE: u32 = 160;

pub(super) struct Renderer {
    state: RenderState,
    samples: u32,
    pipelines: Pipelines,
    uniforms: wgpu::Buffer,
    trail: wgpu::Buffer,
    shadow_map: Intermediate,
    penumbra: Intermediate,
    model: Option<GpuModel>,
    target: Option<Target>,
    /// What the target shows now.
    drawn: Option<Frame>,
    #[cfg(test)]
    pub frames_drawn: usize,
}

/// A texture that one pass draws and a later one reads.
struct Intermediate {
    view: wgpu::TextureView,
    binding: wgpu::BindGroup,
}

struct Target {
    size: [u32; 2],
    id: TextureId,
    color: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
}

impl Renderer {
    pub fn new(state: &RenderState) -> Self {
        let device = &state.device;
        let can_multisample = [COLOR_FORMAT, DEPTH_FORMAT]
            .iter()
            .all(|&format| state.adapter.get_texture_format_features(format).flags.sample_count_supported(4));
        let samples = if can_multisample { 4 } else { 1 };
        let pipelines = Pipelines::new(device, samples);
        let buffer = |size: usize, usage: BufferUsages| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("viewport"),
                size: size as u64,
                usage: usage | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        };
        let intermediate = |size: u32, format, layout, compare| {
            let view = texture_view(device, &texture_descriptor([size; 2], format));
            let binding =
                sampled(device, layout, &view, &wgpu::SamplerDescriptor { compare, ..smooth_sampler() });
            Intermediate { view, binding }
        };
        let (layouts, nearer) = (&pipelines.layouts, Some(wgpu::CompareFunction::LessEqual));
        Self {
            state: state.clone(),
            samples,
            uniforms: buffer(size_of::<Uniforms>(), BufferUsages::UNIFORM),
            trail: buffer(2 * MAX_TRAIL_POINTS * size_of::<glam::Vec4>(), BufferUsages::VERTEX),
            shadow_map: intermediate(SHADOW_MAP_SIZE, DEPTH_FORMAT, &layouts.shadow, nearer),
            penumbra: intermediate(PENUMBRA_SIZE, PENUMBRA_FORMAT, &layouts.image, None),
            pipelines,
            model: None,
            target: None,
            drawn: None,
            #[cfg(test)]
            frames_drawn: 0,
        }
    }

    /// The most pixels that a frame can have along a side.
    pub fn max_side(&self) -> u32 {
        self.state.device.limits().max_texture_dimension_2d
    }

    /// Uploads the model that later frames show. Returns whether it has a mesh that can be drawn.
    pub fn load(&mut self, model: &Model, geometry: &Geometry) -> bool {
        self.drawn = None;
        let uploaded = GpuModel::new(&self.state, &self.pipelines.layouts, &self.uniforms, model, geometry);
        self.model.insert(uploaded).has_mesh()
    }

    /// The texture that shows `frame`, which is only drawn if it differs from the last.
    /// `None` until a model is loaded.
    pub fn render(&mut self, frame: Frame) -> Option<TextureId> {
        if self.drawn.as_ref() != Some(&frame) {
            if self.target.as_ref().is_none_or(|target| target.size != frame.size) {
                self.target = Some(self.new_target(frame.size));
            }
            self.draw(&frame, self.model.as_ref()?, self.target.as_ref()?);
            self.drawn = Some(frame);
            #[cfg(test)]
            {
                self.frames_drawn += 1;
            }
        }
        self.target.as_ref().map(|target| target.id)
    }

    /// Makes a target, which takes over the last one's egui texture.
    fn new_target(&self, size: [u32; 2]) -> Target {
        let device = &self.state.device;
        let attachment = |format| {
            let (sample_count, usage) = (self.samples, TextureUsages::RENDER_ATTACHMENT);
            texture_view(
                device,
                &wgpu::TextureDescriptor { sample_count, usage, ..texture_descriptor(size, format) },
            )
        };
        let color = texture_view(device, &texture_descriptor(size, COLOR_FORMAT));
        let mut egui = self.state.renderer.write();
        let id = match &self.target {
            Some(last) => {
                egui.update_egui_texture_from_wgpu_texture(
                    device,
                    &color,
                    wgpu::FilterMode::Nearest,
                    last.id,
                );
                last.id
            }
            None => egui.register_native_texture(device, &color, wgpu::FilterMode::Nearest),
        };
        let multisampled = (self.samples > 1).then(|| attachment(COLOR_FORMAT));
        Target { size, id, color, multisampled, depth: attachment(DEPTH_FORMAT) }
    }

    fn draw(&self, frame: &Frame, model: &GpuModel, target: &Target) {
        let (queue, pipelines) = (&self.state.queue, &self.pipelines);
        queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&frame.uniforms));
        queue.write_buffer(&self.trail, 0, bytemuck::cast_slice(&frame.trail));
        model.write_palette(queue, &frame.palette);
        model.write_morphs(queue, &frame.morphs, self.drawn.as_ref().map(|drawn| &drawn.morphs[..]));
        let mut encoder = self.state.device.create_command_encoder(&Default::default());

        let mut pass = begin(&mut encoder, None, Some(depth(&self.shadow_map.view, 1.0, StoreOp::Store)));
        pass.set_bind_group(0, &model.frame_binding, &[]);
        model.draw_casters(&mut pass, pipelines, frame);
        drop(pass);

        let mut pass = begin(&mut encoder, Some(color(&self.penumbra.view, None)), None);
        pass.set_bind_group(0, &model.frame_binding, &[]);
        pass.set_bind_group(1, &self.shadow_map.binding, &[]);
        pass.set_pipeline(&pipelines.penumbra);
        pass.draw(0..3, 0..1);
        drop(pass);

        let image = color(&target.color, target.multisampled.as_ref());
        let mut pass = begin(&mut encoder, Some(image), Some(depth(&target.depth, 0.0, StoreOp::Discard)));
        pass.set_bind_group(0, &model.frame_binding, &[]);
        pass.set_bind_group(1, &self.shadow_map.binding, &[]);
        pass.set_bind_group(2, &self.penumbra.binding, &[]);
        pass.set_pipeline(&pipelines.backdrop);
        pass.draw(0..3, 0..1);
        if !frame.trail.is_empty() {
            pass.set_pipeline(&pipelines.trail);
            pass.set_vertex_buffer(0, self.trail.slice(..));
            pass.draw(0..frame.trail.len() as u32, 0..1);
        }
        model.draw(&mut pass, pipelines, frame);
        drop(pass);

        queue.submit([encoder.finish()]);
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        if let Some(target) = &self.target {
            self.state.renderer.write().free_texture(&target.id);
        }
    }
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color: Option<wgpu::RenderPassColorAttachment>,
    depth: Option<wgpu::RenderPassDepthStencilAttachment>,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("viewport"),
        color_attachments: without_gap(&[color]),
        depth_stencil_attachment: depth,
        ..Default::default()
    })
}

/// Draws into `view`, by way of `multisampled` if there is one.
fn color<'a>(
    view: &'a wgpu::TextureView,
    multisampled: Option<&'a wgpu::TextureView>,
) -> wgpu::RenderPassColorAttachment<'a> {
    let store = if multisampled.is_some() { StoreOp::Discard } else { StoreOp::Store };
    wgpu::RenderPassColorAttachment {
        view: multisampled.unwrap_or(view),
        depth_slice: None,
        resolve_target: multisampled.map(|_| view),
        ops: wgpu::Operations { load: LoadOp::Clear(wgpu::Color::BLACK), store },
    }
}

fn depth(
    view: &wgpu::TextureView,
    furthest: f32,
    store: StoreOp,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let depth_ops = Some(wgpu::Operations { load: LoadOp::Clear(furthest), store });
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
}
