// Faster than the system's allocator on the many small nodes of an e-graph.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
fn main() -> std::process::ExitCode {
    isomer::cli::main(isomer::Library::builtin())
}
