//! Executable memory that holds one function.

use cranelift_codegen::Context;
use cranelift_codegen::ir::AbiParam;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

/// A function from one word to one word, in the platform's calling convention.
pub struct Executable {
    /// Owns the memory that `address` points into. It is taken only to be freed.
    module: std::sync::Mutex<Option<JITModule>>,
    address: usize,
}

impl Executable {
    /// Compiles what `write` puts in the context, unless this machine is not supported or gives no executable memory.
    pub fn new<T>(write: impl FnOnce(&mut Context, TargetFrontendConfig) -> T) -> Option<(Executable, T)> {
        let mut module = new_module()?;
        let mut context = module.make_context();
        context.func.signature.params.push(AbiParam::new(I64));
        context.func.signature.returns.push(AbiParam::new(I64));
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        let written = write(&mut context, module.target_config());
        let defined = module.define_function(id, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok()?;
        module.finalize_definitions().ok()?;
        let address = module.get_finalized_function(id).expose_provenance();
        Some((Executable { module: Some(module).into(), address }, written))
    }

    /// Calls the function with an address.
    ///
    /// # Safety
    /// Whatever the function does with `argument` must be sound.
    #[allow(unsafe_code)]
    #[inline]
    pub unsafe fn call<T>(&self, argument: *mut T) -> i64 {
        let entry = std::ptr::with_exposed_provenance::<u8>(self.address);
        // SAFETY: the function was declared with this signature, and its memory lasts as long as `self`.
        unsafe { std::mem::transmute::<*const u8, unsafe extern "C" fn(*mut T) -> i64>(entry)(argument) }
    }
}

fn new_module() -> Option<JITModule> {
    let mut flags = settings::builder();
    let verify = if cfg!(debug_assertions) { "true" } else { "false" };
    for (name, value) in [
        ("opt_level", "speed"),
        ("enable_verifier", verify),
        ("is_pic", "false"),
        ("unwind_info", "false"),
        // A frame larger than a page could otherwise step over the stack's guard page, which Windows also needs to
        // be touched in order to grow the stack. Inline probes need no function from the host.
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ] {
        flags.set(name, value).expect("Cranelift has this setting");
    }
    let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
    (isa.pointer_type() == I64).then(|| JITModule::new(JITBuilder::with_isa(isa, default_libcall_names())))
}

impl Drop for Executable {
    #[allow(unsafe_code)]
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: the only pointer into the module is `address`, which goes with it.
            unsafe { module.free_memory() };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compiled_code_probes_its_stack() {
        let module = new_module().unwrap();
        let flags = module.isa().flags();
        assert!(flags.enable_probestack() && flags.probestack_strategy() == settings::ProbestackStrategy::Inline);
    }
}
