// The WebAssembly module. Searches run in workers, so the page never waits for one.
/* global getElement, showNotice */
/* exported Engine, loadRenderer, drawBoard */

const MODULE_BYTES = Uint8Array.from(atob(getElement(HTMLElement, "#module").textContent ?? ""), (character) => character.charCodeAt(0));
/** A superseded request may run for this long before its worker is replaced. */
const SUPERSEDED_TIMEOUT_MS = 150;

/**
 * Returns a function that runs a request. Workers get its source text, so it uses no other global.
 * @type {(bytes: BufferSource, handleResponse: (json: string) => void) => Promise<(request: object) => void>}
 */
async function instantiateModule(bytes, handleResponse) {
  const host = {
    read_clock: () => performance.now() / 1000,
    /** @type {(address: number, length: number) => void} */
    send_response: (address, length) => handleResponse(new TextDecoder().decode(new Uint8Array(exports.memory.buffer, address, length))),
  };
  const { instance } = await WebAssembly.instantiate(bytes, { host });
  const exports = /** @type {{memory: WebAssembly.Memory, reserve_request: (length: number) => number, run_request: () => void}} */ (instance.exports);
  return (request) => {
    const encoded = new TextEncoder().encode(JSON.stringify(request));
    const address = exports.reserve_request(encoded.length);
    new Uint8Array(exports.memory.buffer).set(encoded, address);
    exports.run_request();
  };
}

/** A worker's first message is the module, and each later one a request. It posts each response, and then null. */
function runWorker() {
  onmessage = ({ data: bytes }) => {
    const loading = instantiateModule(bytes, (json) => postMessage(json));
    onmessage = ({ data: request }) => {
      loading
        .then((runRequest) => runRequest(request))
        .catch((error) => postMessage(JSON.stringify({ error: String(error) })))
        .then(() => postMessage(null));
    };
  };
}

const WORKER_URL = URL.createObjectURL(new Blob([`${instantiateModule};(${runWorker})()`], { type: "text/javascript" }));

/**
 * One worker. A new request supersedes the one before, whose responses are then dropped.
 * @template Response
 */
class Engine {
  /** @type {Worker | null} */
  #worker = null;
  #isBusy = false;
  /** @type {((response: Response) => void) | null} */
  #handleResponse = null;
  /** @type {{request: object, handleResponse: (response: Response) => void} | null} */
  #queued = null;
  #timer = 0;

  /** @param {object} request @param {(response: Response) => void} handleResponse */
  send(request, handleResponse) {
    this.cancel();
    this.#queued = { request, handleResponse };
    if (!this.#isBusy) this.#startQueued();
  }

  cancel() {
    this.#queued = null;
    this.#handleResponse = null;
    if (!this.#isBusy || this.#timer) return;
    this.#timer = window.setTimeout(() => {
      this.#worker?.terminate();
      this.#worker = null;
      this.#startQueued();
    }, SUPERSEDED_TIMEOUT_MS);
  }

  #startQueued() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#isBusy = this.#queued !== null;
    if (!this.#queued) return;
    this.#worker ??= this.#createWorker();
    this.#worker.postMessage(this.#queued.request);
    this.#handleResponse = this.#queued.handleResponse;
    this.#queued = null;
  }

  #createWorker() {
    const worker = new Worker(WORKER_URL);
    worker.postMessage(MODULE_BYTES);
    worker.onerror = () => showNotice("This browser did not start a worker, which the solvers need.");
    worker.onmessage = ({ data }) => {
      if (worker !== this.#worker) return;
      if (data === null) return this.#startQueued();
      if (!this.#handleResponse) return;
      const response = JSON.parse(data);
      if (response.error) showNotice(`A solver failed: ${response.error}`);
      else this.#handleResponse(response);
    };
    return worker;
  }
}

/** Draws a board on the main thread, which takes no search. @type {(request: BoardRequest) => BoardResponse} */
let drawBoard;

async function loadRenderer() {
  let response = "";
  const runRequest = await instantiateModule(MODULE_BYTES, (json) => (response = json));
  drawBoard = (request) => {
    runRequest({ draw: request });
    return JSON.parse(response);
  };
}
