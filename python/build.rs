fn main() {
    // Without these, only maturin could link the module on macOS.
    pyo3_build_config::add_extension_module_link_args();
}
