fn main() -> std::process::ExitCode {
    hookctl::cli::main()
}
