// Moves each particle by one step, and bounces it off the floor.
struct Particle { position: vec3f, bounces: u32, velocity: vec3f }
struct World { gravity: vec3f, step: f32 }

@group(0) @binding(1) var<uniform> world: World;
@group(0) @binding(0) var<storage, read_write> particles: array<Particle>;

const UP = vec3f(0, 1, 0);

fn bounce(velocity: ptr<function, vec3f>) {
  *velocity -= 2 * dot(*velocity, UP) * UP;
}

@compute @workgroup_size(2)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let particle = &particles[id.x];
  var velocity = particle.velocity + world.gravity * world.step;
  let position = particle.position + velocity * world.step;
  if position.y < 0 && velocity.y < 0 {
    bounce(&velocity);
    particle.bounces++;
  }
  particle.position = max(position, vec3f(-100, 0, -100));
  particle.velocity = velocity;
}
