// Skinning and shading the character. It follows scene.wgsl.

// As in `Variant` in pipelines.rs.
override DISCARDS = false;
override HAS_BASE_COLOR_MAP = false;
override HAS_OTHER_MAPS = false;
override IS_FLAT = false;
override IS_TRANSLUCENT = false;

// Mirrors `Factors` in materials.rs.
struct Material {
    emissive: vec3f,
    normal_scale: f32,
    metallic: f32,
    roughness: f32,
    // The alpha from which the surface is solid, and that from which it casts a shadow.
    solid_alpha: f32,
    shadow_alpha: f32,
    is_unlit: u32,
    is_double_sided: u32,
}

@group(2) @binding(2) var metallic_roughness_map: texture_2d<f32>;
@group(2) @binding(3) var metallic_roughness_sampler: sampler;
@group(2) @binding(4) var normal_map: texture_2d<f32>;
@group(2) @binding(5) var normal_sampler: sampler;
@group(2) @binding(6) var emissive_map: texture_2d<f32>;
@group(2) @binding(7) var emissive_sampler: sampler;
@group(2) @binding(8) var<uniform> material: Material;

const BONES_PER_ROW = 256u;
const KEY_LIGHT = vec3f(0.86, 0.8, 0.71);
// How much a surface that is no metal reflects.
const DIELECTRIC = 0.04;

struct Vertex {
    @builtin(instance_index) character: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // Those of the base colour, and of metalness and roughness.
    @location(2) uvs: vec4f,
    // Those of the normal map, and of emission.
    @location(3) more_uvs: vec4f,
    @location(4) color: vec4f,
    @location(5) bones: vec4u,
    @location(6) weights: vec4f,
}

fn blended_texel(vertex: Vertex, texel: u32) -> vec4f {
    let bones = vertex.bones + vertex.character * u32(frame.ray_center.w);
    let x = bones % BONES_PER_ROW * 4u + texel;
    let y = bones / BONES_PER_ROW;
    return textureLoad(palette, vec2u(x.x, y.x), 0) * vertex.weights.x
        + textureLoad(palette, vec2u(x.y, y.y), 0) * vertex.weights.y
        + textureLoad(palette, vec2u(x.z, y.z), 0) * vertex.weights.z
        + textureLoad(palette, vec2u(x.w, y.w), 0) * vertex.weights.w;
}

// Transposed: a vector goes on its left.
fn skin_matrix(vertex: Vertex) -> mat3x4f {
    return mat3x4f(blended_texel(vertex, 0u), blended_texel(vertex, 1u), blended_texel(vertex, 2u));
}

// The rows of a skin's matrix without its size, so that their products neither vanish nor overflow.
fn shape_of(skin: mat3x4f) -> mat3x3f {
    let largest = max(abs(skin[0].xyz), max(abs(skin[1].xyz), abs(skin[2].xyz)));
    return mat3x3f(skin[0].xyz, skin[1].xyz, skin[2].xyz) * (1.0 / max(max(largest.x, largest.y), max(largest.z, 1e-30)));
}

// -1 if a skin's matrix is a mirror image, which reverses the winding of triangles, and otherwise 1.
fn handedness(shape: mat3x3f) -> f32 {
    return select(1.0, -1.0, dot(shape[0], cross(shape[1], shape[2])) < 0.0);
}

fn base_color(color: vec4f, uv: vec2f) -> vec4f {
    if HAS_BASE_COLOR_MAP {
        return color * textureSample(image, image_sampler, uv);
    }
    return color;
}

struct Caster {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) alpha: f32,
    @location(2) handedness: f32,
}

@vertex
fn caster_vertex(vertex: Vertex) -> Caster {
    let skin = skin_matrix(vertex);
    let position = vec4f(vertex.position, 1.0) * skin;
    return Caster(frame.light * vec4f(position, 1.0), vertex.uvs.xy, vertex.color.a, handedness(shape_of(skin)));
}

@fragment
fn caster_fragment(caster: Caster, @builtin(front_facing) is_counter_clockwise: bool) {
    let is_front = is_counter_clockwise == (caster.handedness > 0.0);
    let alpha = base_color(vec4f(caster.alpha), caster.uv).a;
    if alpha < material.shadow_alpha || !(is_front || material.is_double_sided != 0u) {
        discard;
    }
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) more_uvs: vec4f,
    @location(4) color: vec4f,
    // The mask weight, the highlight, the handedness, and an onion skin's time.
    @location(5) marks: vec4f,
}

@vertex
fn mesh_vertex(vertex: Vertex) -> Surface {
    let skin = skin_matrix(vertex);
    let position = vec4f(vertex.position, 1.0) * skin;
    let shape = shape_of(skin);
    let hand = handedness(shape);
    // The cofactors keep a normal square to its surface under an uneven scale.
    let cofactors = mat3x3f(cross(shape[1], shape[2]), cross(shape[2], shape[0]), cross(shape[0], shape[1]));
    let normal = normalize(vertex.normal * cofactors) * hand;
    let texel = blended_texel(vertex, 3u);
    let marks = vec4f(texel.xy, hand, texel.z);
    let clip = frame.camera * vec4f(position, 1.0);
    return Surface(clip, position, normal, vertex.uvs, vertex.more_uvs, vertex.color, marks);
}

// How much of the key light reaches a point of the character.
fn key_visibility(position: vec3f, normal: vec3f) -> f32 {
    // Looking from a little above the surface keeps it from shadowing itself.
    let place = shadow_place(position + (normal + 0.5 * frame.to_light.xyz) * frame.to_light.w * 0.02);
    let near = 0.0009;
    let far = 0.0024;
    return 0.25 * (textureSampleCompareLevel(shadow_map, shadow_sampler, place.xy + vec2f(near, far), place.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, place.xy + vec2f(far, -near), place.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, place.xy - vec2f(near, far), place.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, place.xy - vec2f(far, -near), place.z));
}

// The light that comes from all around a direction: from the sky above, and from the ground below.
fn ambient(upwards: f32) -> vec3f {
    return mix(vec3f(0.09, 0.085, 0.085), vec3f(0.27, 0.3, 0.36), 0.5 + 0.5 * upwards);
}

// The normal of a surface's front, tilted by its map. The tangents follow from how the coordinates change on screen.
fn mapped_normal(surface: Surface, normal: vec3f) -> vec3f {
    let tilt = textureSample(normal_map, normal_sampler, surface.more_uvs.xy).xyz * 2.0 - 1.0;
    let across = normalize(dpdx(surface.position));
    let down = dpdy(surface.position) / length(dpdx(surface.position));
    let uv_across = dpdx(surface.more_uvs.xy);
    let uv_down = dpdy(surface.more_uvs.xy);
    let area = uv_across.x * uv_down.y - uv_across.y * uv_down.x;
    let along_u = (across * uv_down.y - down * uv_across.y) * sign(area);
    let along_v = (down * uv_across.x - across * uv_down.x) * sign(area);
    let right = normalize(along_u - normal * dot(normal, along_u));
    // V points down the image, and a map's green points up.
    let up = cross(normal, right) * -sign(dot(cross(normal, right), along_v));
    let tilted = normalize((right * tilt.x + up * tilt.y) * material.normal_scale + normal * tilt.z);
    return select(normal, tilted, area != 0.0 && material.normal_scale != 0.0);
}

// A point of a surface, as it is lit.
struct Point {
    position: vec3f,
    // Towards the side that is seen: with the normal map, and without it.
    normal: vec3f,
    smooth_normal: vec3f,
    albedo: vec3f,
    metallic: f32,
    roughness: f32,
}

fn lit(point: Point) -> vec3f {
    let normal = point.normal;
    let to_eye = normalize(frame.eye.xyz - point.position);
    let facing = saturate(dot(normal, to_eye));
    let key = saturate(dot(normal, frame.to_light.xyz)) * key_visibility(point.position, point.smooth_normal);
    let scattered = KEY_LIGHT * key + ambient(normal.y) + vec3f(0.17, 0.18, 0.2) * facing;

    // Blinn and Phong's highlight, as wide as that of a microfacet surface of this roughness.
    let width = max(point.roughness * point.roughness, 0.04);
    let exponent = max(2.0 / (width * width) - 2.0, 0.01);
    let nearness = max(dot(normal, normalize(to_eye + frame.to_light.xyz)), 1e-4);
    let highlight = key * min(0.125 * exponent, 25.0) * pow(nearness, exponent);

    let edge = (1.0 - facing) * (1.0 - facing);
    // Pure black is ink, such as an outline's, and takes no rim light.
    let is_paint = saturate(50.0 * max(point.albedo.r, max(point.albedo.g, point.albedo.b)));
    let rim = vec3f(0.2, 0.26, 0.36) * edge * edge * (0.6 + 0.4 * normal.y) * is_paint;
    let dielectric = point.albedo * scattered + DIELECTRIC * highlight + rim;
    // A polished metal mirrors the horizon, and a rough one scatters all that falls on it.
    let mirrored = 2.2 * ambient(clamp(reflect(-to_eye, normal).y / width, -1.0, 1.0));
    let metal = point.albedo * (mix(mirrored, scattered, point.roughness) + 0.25 * highlight);
    // The fill light gives a dark surface the shading of a grey one, and an edge against the sky.
    let darkness = 1.0 - smoothstep(0.0, 0.09, max(point.albedo.r, max(point.albedo.g, point.albedo.b)));
    let fill = 0.045 * scattered + vec3f(0.04, 0.042, 0.048) * facing + vec3f(0.22, 0.27, 0.36) * edge;
    let color = mix(dielectric, metal, point.metallic) + fill * darkness * frame.lens.z;
    // Rolling off the highlights keeps the form of a pure white model visible.
    return color / (1.0 + 0.4 * max(max(color.r, max(color.g, color.b)) - 0.5, 0.0));
}

@fragment
fn mesh_fragment(surface: Surface, @builtin(front_facing) is_counter_clockwise: bool) -> @location(0) vec4f {
    let is_front = is_counter_clockwise == (surface.marks.z > 0.0);
    let side = select(-1.0, 1.0, is_front);
    let base = base_color(surface.color, surface.uvs.xy);
    var normal = normalize(surface.normal);
    if IS_FLAT {
        normal = normalize(cross(normalize(dpdx(surface.position)), normalize(dpdy(surface.position))));
        normal *= side * sign(dot(normal, frame.eye.xyz - surface.position));
    }
    var point = Point(surface.position, normal * side, normal * side, base.rgb, material.metallic, material.roughness);
    var emissive = material.emissive;
    if HAS_OTHER_MAPS {
        let factors = textureSample(metallic_roughness_map, metallic_roughness_sampler, surface.uvs.zw);
        point.roughness *= factors.g;
        point.metallic *= factors.b;
        point.normal = mapped_normal(surface, normal) * side;
        emissive *= textureSample(emissive_map, emissive_sampler, surface.more_uvs.zw).rgb;
    }
    if DISCARDS {
        if (base.a < material.solid_alpha) != IS_TRANSLUCENT || !(is_front || material.is_double_sided != 0u) {
            discard;
        }
    }

    // Under a mask the model turns to grey clay, so that only the weights have a colour.
    let has_mask = frame.pool.w;
    let clay = vec3f(0.1 + 0.2 * dot(base.rgb, vec3f(0.21, 0.72, 0.07)));
    point.albedo = mix(base.rgb, mix(clay, frame.heat.rgb, surface.marks.x), has_mask);
    point.albedo = mix(point.albedo, mix(frame.heat.rgb, vec3f(1.0), 0.6 * has_mask), 0.6 * surface.marks.y);
    point.metallic *= 1.0 - has_mask;
    var color = select(lit(point) + emissive * (1.0 - has_mask), point.albedo, material.is_unlit != 0u && has_mask == 0.0);

    // The ground hides nothing. What is under it is dimmed, so a foot that sinks in is easy to see.
    let sunk = saturate((ground_height(surface.position) - surface.position.y) / frame.grid_layout.w * 200.0 - 1.0);
    color = mix(color, frame.ground.rgb, 0.7 * sunk);
    return vec4f(encode(color), select(1.0, saturate(base.a), IS_TRANSLUCENT));
}

// Most solid at its outline, so that several can be told apart where they overlap.
@fragment
fn onion_skin_fragment(surface: Surface) -> @location(0) vec4f {
    let alpha = base_color(surface.color, surface.uvs.xy).a;
    if DISCARDS && alpha < material.shadow_alpha {
        discard;
    }
    let when = surface.marks.w;
    let edge = 1.0 - abs(dot(normalize(surface.normal), normalize(frame.eye.xyz - surface.position)));
    let tint = select(frame.later.rgb, frame.earlier.rgb, when < 0.0);
    return vec4f(encode(tint), (0.16 + 0.5 * edge * edge) * (1.0 - 0.7 * abs(when)));
}
