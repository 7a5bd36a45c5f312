//! The `limber` command.

/// Compiling a large graph is mostly small allocations and cache misses, which this allocator makes far fewer.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    limber::cli::main()
}
