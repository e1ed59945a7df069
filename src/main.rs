fn main() -> std::process::ExitCode {
    isomer::cli::main()
}
