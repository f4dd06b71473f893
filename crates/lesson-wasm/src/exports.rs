//! The module's imports and exports.
//!
//! The caller writes a request to the address that `reserve_request` returns, and then calls
//! `run_request`.
//!
//! # Safety
//! The exported names are unique in the module, which links no other exports. The imports have the
//! signatures that `engine.js` supplies. `send_response` only reads the `length` bytes at `address`,
//! and only during the call. The caller writes to the request buffer while no Rust code runs, so no
//! reference to it exists.

#![allow(unsafe_code, reason = "this is the WebAssembly boundary")]

use std::cell::RefCell;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn read_clock() -> f64;
    safe fn send_response(address: *const u8, length: usize);
}

thread_local! {
    static REQUEST: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

struct ImportedHost;

impl crate::Host for ImportedHost {
    fn read_clock(&self) -> f64 {
        read_clock()
    }

    fn send_response(&self, json: &str) {
        send_response(json.as_ptr(), json.len());
    }
}

/// Returns the address of a request buffer of `length` bytes.
#[unsafe(no_mangle)]
extern "C" fn reserve_request(length: usize) -> *mut u8 {
    REQUEST.with_borrow_mut(|request| {
        request.resize(length, 0);
        request.as_mut_ptr()
    })
}

/// Answers the request in the buffer.
#[unsafe(no_mangle)]
extern "C" fn run_request() {
    crate::handle_request(&REQUEST.take(), &ImportedHost);
}
