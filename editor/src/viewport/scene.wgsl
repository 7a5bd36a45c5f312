// The preview's shaders, with character.wgsl. Positions are offsets from the character, which keeps them precise however
// far it has travelled. Colours are linear until `encode`.

// Mirrors `Uniforms` in frame.rs.
struct Frame {
    camera: mat4x4f,
    light: mat4x4f,
    // w: the height of the ground.
    eye: vec4f,
    // w: how many bones each character has.
    ray_center: vec4f,
    ray_right: vec4f,
    ray_up: vec4f,
    // w: half the width of the shadow map, in the world.
    to_light: vec4f,
    // xy: the character's place on the grid. z: the width of a large cell. w: the model's radius.
    grid_layout: vec4f,
    // xy: the point of the ground that is lit most. z: the radius of the lit pool. w: 1 if a mask shows.
    pool: vec4f,
    // xy: treads per metre. z: the character's place, in treads. w: a tread's rise; negative for steps.
    terrain: vec4f,
    // x: the distance that the rays are scaled for. y: if they are parallel, how far the eye is from the focus, and
    // otherwise 0. z: 1 with the fill light.
    lens: vec4f,
    sky: vec4f,
    ground: vec4f,
    grid: vec4f,
    trail: vec4f,
    heat: vec4f,
    // The tints of onion skins.
    earlier: vec4f,
    later: vec4f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
// Four texels for each bone: three rows of its matrix, then its mask weight, its highlight and its time.
@group(0) @binding(1) var palette: texture_2d<f32>;

@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

// The ground's softened shadow, or a mesh's base colour.
@group(2) @binding(0) var image: texture_2d<f32>;
@group(2) @binding(1) var image_sampler: sampler;

const CELLS_PER_LARGE_CELL = 4.0;
const PENUMBRA_TAPS = 16;
const GOLDEN_ANGLE = 2.399963;

// egui takes its textures already encoded as sRGB.
fn encode(color: vec3f) -> vec3f {
    let root = pow(max(color, vec3f(0.0)), vec3f(1.0 / 2.4));
    return select(1.055 * root - 0.055, 12.92 * color, color < vec3f(0.0031308));
}

// A point's texture coordinates and depth in the shadow map.
fn shadow_place(point: vec3f) -> vec3f {
    return (frame.light * vec4f(point, 1.0)).xyz * vec3f(0.5, -0.5, 1.0) + vec3f(0.5, 0.5, 0.0);
}

// The ground, as in terrain.rs.

const TREADS = 6.0;
const MOST_TREADS_CROSSED = 48;

fn tread_place(point: vec3f) -> f32 {
    return dot(point.xz, frame.terrain.xy) + frame.terrain.z;
}

fn ramp(place: f32) -> f32 {
    let through = place - 2.0 * TREADS * floor(place / (2.0 * TREADS));
    return frame.eye.w + (0.5 * TREADS - abs(through - TREADS)) * abs(frame.terrain.w);
}

fn ground_height(point: vec3f) -> f32 {
    let place = tread_place(point);
    return ramp(select(place, floor(place), frame.terrain.w < 0.0));
}

// How far along a falling ray uneven ground is, and how bright it is there beside level ground.
fn meet_terrain(eye: vec3f, ray: vec3f) -> vec2f {
    let rate = dot(ray.xz, frame.terrain.xy);
    let pace = select(rate, 1e-6, abs(rate) < 1e-6);
    let start = tread_place(eye);
    var near = max((ramp(TREADS) - eye.y) / ray.y - 1e-3, 0.0);
    var tread = floor(start + pace * near);
    for (var crossed = 0; crossed < MOST_TREADS_CROSSED; crossed++) {
        let climb = select(ramp(tread + 1.0) - ramp(tread), 0.0, frame.terrain.w < 0.0);
        let far = (tread + f32(pace > 0.0) - start) / pace;
        let above = eye.y + ray.y * near - ramp(tread) - climb * (start + pace * near - tread);
        if above < 0.0 && frame.terrain.w < 0.0 {
            return vec2f(near, 0.5);
        }
        let reached = near + max(above, 0.0) / max(climb * pace - ray.y, 1e-9);
        if reached <= far {
            let slope = normalize(vec3f(-climb * frame.terrain.x, 1.0, -climb * frame.terrain.y));
            let height = (eye.y + ray.y * reached - frame.eye.w) / (TREADS * abs(frame.terrain.w));
            return vec2f(reached, pow(dot(slope, frame.to_light.xyz) / frame.to_light.y, 3.0) * (1.0 + 0.9 * height));
        }
        near = far;
        tread += sign(pace);
    }
    return vec2f(near, 1.0);
}

// Passes that cover the whole target.

struct Screen {
    @builtin(position) clip: vec4f,
    // From -1 to 1, rightwards and upwards.
    @location(0) place: vec2f,
}

@vertex
fn screen_vertex(@builtin(vertex_index) index: u32) -> Screen {
    let place = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Screen(vec4f(place, 0.0, 1.0), place);
}

// Blurs the character's outline as the light sees it. Doing that in a small image makes its cost
// the same at any size of viewport.
@fragment
fn penumbra_fragment(screen: Screen) -> @location(0) vec4f {
    let uv = screen.place * vec2f(0.5, -0.5) + 0.5;
    // Higher in the light's view is further from the ground, where a shadow is softer and fainter.
    let height = smoothstep(-0.55, 0.7, screen.place.y);
    let radius = mix(0.007, 0.028, height);
    var light = 0.0;
    for (var tap = 0; tap < PENUMBRA_TAPS; tap++) {
        let angle = f32(tap) * GOLDEN_ANGLE;
        let offset = vec2f(cos(angle), sin(angle)) * sqrt((f32(tap) + 0.5) / f32(PENUMBRA_TAPS));
        light += textureSampleCompareLevel(shadow_map, shadow_sampler, uv + offset * radius, 0.999);
    }
    return vec4f((1.0 - light / f32(PENUMBRA_TAPS)) * mix(0.82, 0.62, height));
}

// How much of a pixel the lines at whole coordinates cover. They fade before they crowd together.
fn lines(coordinates: vec2f, per_pixel: vec2f, width: f32) -> f32 {
    let pixels_away = abs(fract(coordinates + 0.5) - 0.5) / per_pixel;
    let cover = saturate(0.5 + 0.5 * width - pixels_away) * saturate(1.25 - 5.0 * per_pixel);
    return max(cover.x, cover.y);
}

// Parallel level rays never meet the ground, so this shows a cut through it at the focus, under an upright grid.
fn elevation(point: vec3f) -> vec3f {
    let across = dot(point.xz + frame.grid_layout.xy, normalize(frame.ray_right.xz));
    let cell = vec2f(across, point.y - frame.eye.w) / frame.grid_layout.z;
    let per_pixel = max(fwidth(cell), vec2f(1e-6));
    let small = lines(cell * CELLS_PER_LARGE_CELL, per_pixel * CELLS_PER_LARGE_CELL, 1.0);
    let grid = max(0.3 * lines(cell, per_pixel, 1.3), 0.07 * small);
    let is_below = point.y < ground_height(point);
    return select(mix(frame.sky.rgb, frame.grid.rgb, grid), mix(frame.sky.rgb, frame.ground.rgb, 0.7), is_below);
}

@fragment
fn backdrop_fragment(screen: Screen) -> @location(0) vec4f {
    let is_parallel = frame.lens.y > 0.0;
    let aside = frame.ray_right.xyz * screen.place.x + frame.ray_up.xyz * screen.place.y;
    let eye = frame.eye.xyz + select(vec3f(0.0), aside * frame.lens.x, is_parallel);
    let ray = frame.ray_center.xyz + select(aside, vec3f(0.0), is_parallel);
    if is_parallel && abs(frame.ray_center.y) < 0.01 {
        return vec4f(encode(elevation(eye + ray * frame.lens.y)), 1.0);
    }
    let drop = frame.eye.w - eye.y;
    let meets_ground = drop * ray.y > 0.0;
    var met = vec2f(abs(drop) / max(abs(ray.y), 1e-4), 1.0);
    if frame.terrain.w != 0.0 && meets_ground && ray.y < -1e-4 {
        met = meet_terrain(eye, ray);
    }
    let point = eye + ray * met.x;

    let from_pool = (point.xz - frame.pool.xy) / frame.pool.z;
    let spread = 1.0 / (1.0 + dot(from_pool, from_pool));
    let lit = select(0.0, spread, meets_ground);

    let cell = (point.xz + frame.grid_layout.xy) / frame.grid_layout.z;
    let per_pixel = max(fwidth(cell), vec2f(1e-6));
    let small = lines(cell * CELLS_PER_LARGE_CELL, per_pixel * CELLS_PER_LARGE_CELL, 1.0);
    let grid = max(lines(cell, per_pixel, 1.3), 0.3 * small * spread);

    let uv = shadow_place(point).xy;
    let shadow = textureSampleLevel(image, image_sampler, uv, 0.0).r * f32(all(uv == saturate(uv)));
    // The grid runs askew to steps, and would hide their edges.
    let lined = grid * f32(frame.terrain.w >= 0.0);
    let floor = mix(frame.ground.rgb, frame.grid.rgb, lined) * (1.0 - shadow) * met.y;

    // Noise of under one step hides the bands that so dark a gradient would have.
    let noise = fract(52.982918 * fract(dot(screen.clip.xy, vec2f(0.06711056, 0.00583715)))) - 0.5;
    return vec4f(encode(mix(frame.sky.rgb, floor, lit)) + noise / 255.0, 1.0);
}

// The root-motion trail.

struct Ribbon {
    @builtin(position) clip: vec4f,
    @location(0) opacity: f32,
}

@vertex
fn trail_vertex(@location(0) point: vec4f) -> Ribbon {
    return Ribbon(frame.camera * vec4f(point.xyz, 1.0), point.w);
}

@fragment
fn trail_fragment(ribbon: Ribbon) -> @location(0) vec4f {
    return vec4f(encode(frame.trail.rgb), saturate(ribbon.opacity));
}
