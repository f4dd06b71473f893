//! The committed WebAssembly module against the native solvers, and both against published counts.

use std::cell::RefCell;

use queens_core::published;
use serde_json::{Value, json};
use wasmi::{Caller, Engine, Instance, Linker, Module, Store};

/// A host whose clock stands still, so that responses are deterministic.
#[derive(Default)]
struct NativeHost(RefCell<String>);

impl queens_lesson_wasm::Host for NativeHost {
    fn read_clock(&self) -> f64 {
        0.0
    }

    fn send_response(&self, json: &str) {
        self.0.replace(json.into());
    }
}

fn request_native(request: &Value) -> Value {
    let host = NativeHost::default();
    queens_lesson_wasm::handle_request(request.to_string().as_bytes(), &host);
    serde_json::from_str(&host.0.into_inner()).unwrap()
}

/// The committed module. Its store holds the last response.
struct CommittedModule {
    store: Store<Vec<u8>>,
    instance: Instance,
}

impl CommittedModule {
    fn load() -> Self {
        let engine = Engine::default();
        let module = Module::new(&engine, queens_lesson::WASM_MODULE).unwrap();
        let mut linker = Linker::new(&engine);
        linker.func_wrap("host", "read_clock", || 0.0f64).unwrap();
        let store_response = |mut caller: Caller<'_, Vec<u8>>, address: u32, length: u32| {
            let memory = caller.get_export("memory").unwrap().into_memory().unwrap();
            *caller.data_mut() =
                memory.data(&caller)[address as usize..][..length as usize].to_vec();
        };
        linker.func_wrap("host", "send_response", store_response).unwrap();
        let mut store = Store::new(&engine, Vec::new());
        let instance = linker.instantiate_and_start(&mut store, &module).unwrap();
        Self { store, instance }
    }

    fn assert_matches_native(&mut self, request: &Value) {
        let Self { store, instance } = self;
        let text = request.to_string();
        let reserve = instance.get_typed_func::<u32, u32>(&*store, "reserve_request").unwrap();
        let address = reserve.call(&mut *store, text.len() as u32).unwrap();
        let memory = instance.get_memory(&*store, "memory").unwrap();
        memory.write(&mut *store, address as usize, text.as_bytes()).unwrap();
        let run = instance.get_typed_func::<(), ()>(&*store, "run_request").unwrap();
        run.call(&mut *store, ()).unwrap();
        let response: Value = serde_json::from_slice(store.data()).unwrap();
        let expected = request_native(request);
        assert!(expected.get("error").is_none(), "{expected}");
        assert!(
            response == expected,
            "solvers.wasm is stale: run `cargo xtask wasm`. It differs on {request}"
        );
    }
}

fn create_open_puzzle(size: usize) -> Value {
    json!({ "size": size, "placed": [], "blocked": [] })
}

fn create_search(solver: &str, puzzle: &Value) -> Value {
    json!({ "solver": solver, "puzzle": puzzle, "stopsAtFirst": false })
}

fn create_summary_request(search: &Value) -> Value {
    json!({ "summary": { "search": search, "limit": { "seconds": 1, "minWork": 0 } } })
}

fn create_frames_request(search: &Value, start: u64, stride: u64, count: u64) -> Value {
    let window = json!({ "start": start, "stride": stride, "count": count });
    json!({ "frames": { "search": search, "window": window } })
}

fn list_solver_names() -> Vec<&'static str> {
    queens_catalog::list_lesson_entries().iter().map(|entry| entry.solver.name()).collect()
}

#[test]
fn committed_module_reports_the_events_of_the_native_solvers() {
    let mut module = CommittedModule::load();
    let constrained = json!({ "size": 7, "placed": [17], "blocked": [0, 30] });
    for name in list_solver_names() {
        let small = create_search(name, &create_open_puzzle(4));
        module.assert_matches_native(&create_frames_request(&small, 0, 1, 48));
        module.assert_matches_native(&create_summary_request(&small));
        module.assert_matches_native(&create_frames_request(
            &create_search(name, &constrained),
            0,
            1,
            24,
        ));
        let large =
            create_search(name, &create_open_puzzle(if name == "anywhere" { 5 } else { 8 }));
        module.assert_matches_native(&create_frames_request(&large, 5, 61, 20));
        let first =
            json!({ "solver": name, "puzzle": create_open_puzzle(5), "stopsAtFirst": true });
        module.assert_matches_native(&create_summary_request(&first));
    }
    let counts = Vec::from_iter(0..49);
    let board =
        json!({ "puzzle": constrained, "counts": counts, "attempt": 3, "isNumbered": true });
    module.assert_matches_native(&json!({ "draw": board }));
}

#[test]
fn lesson_offers_each_textbook_search() {
    let expected =
        "anywhere brute brute-sets sets arrays bits fc fc-mrv fc-mrv-lcv fc-mrv-middle dlx mrv";
    assert_eq!(list_solver_names().join(" "), expected);
}

#[test]
fn summaries_end_on_the_published_totals() {
    for entry in queens_catalog::list_lesson_entries() {
        let info = entry.solver.info();
        for size in 4..=info.quick_size.min(9) {
            let search = create_search(info.name, &create_open_puzzle(size));
            let summary = request_native(&create_summary_request(&search));
            let solution_count = published::solution_count(size).unwrap() as usize;
            assert_eq!(summary["frame"]["solutionCount"], solution_count, "{search}");
            assert_eq!(summary["solutions"].as_array().unwrap().len(), solution_count);
            let work = summary["frame"]["work"].as_f64();
            if entry.solver.as_observe().unwrap().has_textbook_tree() {
                assert_eq!(work, Some((published::node_count(size).unwrap() - 1) as f64));
            } else if entry.candidate_count.is_some() {
                assert_eq!(work, summary["candidateWork"].as_f64(), "{search}");
            }
        }
    }
}

#[test]
fn a_frame_is_the_same_in_every_window_and_highlights_source_lines() {
    for entry in queens_catalog::list_lesson_entries() {
        let search = create_search(entry.solver.name(), &create_open_puzzle(6));
        let list_frames = |start, stride, count| {
            let response = request_native(&create_frames_request(&search, start, stride, count));
            response.as_array().unwrap().clone()
        };
        let all_frames = list_frames(0, 1, 50);
        let window =
            all_frames.iter().filter(|frame| (23..30).contains(&frame["work"].as_u64().unwrap()));
        assert_eq!(list_frames(23, 1, 7), Vec::from_iter(window.cloned()), "{search}");
        let first_frames =
            [3, 10, 17].map(|work| all_frames.iter().find(|f| f["work"] == work).unwrap().clone());
        assert_eq!(list_frames(3, 7, 3), first_frames, "{search}");

        let lines = entry.solver.source().unwrap().list_lines();
        for frame in &all_frames[1..] {
            let is_labelled =
                lines.iter().any(|line| line.label.is_some_and(|l| frame["label"] == l.name()));
            assert!(is_labelled, "{search} has no lines for {}", frame["label"]);
        }
    }
}

#[test]
fn invalid_requests_get_an_error() {
    for (search, expected) in [
        (create_search("split", &create_open_puzzle(8)), "no solver"),
        (create_search("bits", &create_open_puzzle(3)), "size must be in 4..=12"),
        (create_search("bits", &create_open_puzzle(13)), "size must be in 4..=12"),
        (create_search("bits", &json!({ "size": 4, "placed": [0, 5], "blocked": [] })), "attack"),
    ] {
        let response = request_native(&create_summary_request(&search));
        assert!(response["error"].as_str().unwrap().contains(expected), "{response}");
    }
}
