// One side of the race: its summary, and a cache of its frames.
/* global CONFIG, Engine */
/* exported Replay, SEARCH_TIMEOUT_SECONDS */

/** Brute force runs for this long before the page estimates the rest. */
const SEARCH_TIMEOUT_SECONDS = 2;
/** The window sizes for stepping and for fast playback. */
const STEPPING_WINDOW_COUNT = 64;
const PLAYBACK_WINDOW_COUNT = 240;
const MAX_CACHED_ROUND_COUNT = 1000;
/** A search that takes longer is timed by its summary, rather than run again. */
const MAX_TIMED_SECONDS = 1;

/** A *round* is the frames from one placement up to the next. */
class Replay {
  /** @type {Search} */
  search = { solver: "", puzzle: { size: 0, placed: [], blocked: [] }, stopsAtFirst: false };
  /** @type {Summary | null} */
  summary = null;
  /** The duration of the whole search at full speed, once measured. @type {number | null} */
  seconds = null;
  /** Whether the search was continued past its timeout. */
  wasContinued = false;
  #isTimingRequested = false;
  /** A round from fast playback holds only its first frame. @type {Map<number, {frames: Frame[], isWhole: boolean}>} */
  #rounds = new Map();
  /** @type {FrameWindow | null} */
  #pendingWindow = null;
  /** @type {Engine<Summary>} */
  #summaryEngine = new Engine();
  /** @type {Engine<Frame[] | Timing>} */
  #frameEngine = new Engine();
  #notify;

  /** @param {() => void} notify is called when data arrives. */
  constructor(notify) {
    this.#notify = notify;
  }

  get strategy() {
    return CONFIG.strategies.find(({ name }) => name === this.search.solver) ?? CONFIG.strategies[0];
  }

  /** The least work at which it shows its last frame. A finished search has one round more than it places queens. */
  get endWork() {
    return this.summary ? this.summary.frame.work + Number(this.summary.status === "finished") : 0;
  }

  /** The work of the whole search, if that is known. */
  get totalWork() {
    if (this.summary?.status === "finished") return this.summary.frame.work;
    return this.search.stopsAtFirst ? null : (this.summary?.candidateWork ?? null);
  }

  /** The time that brute force would need for all its candidates. */
  get estimatedSeconds() {
    return this.summary ? (this.summary.candidateWork ?? 0) / this.summary.workPerSecond : 0;
  }

  /** Starts `search`, unless it is the current one. Its summary reaches at least `minWork`. @param {Search} search @param {number} minWork */
  load(search, minWork) {
    const isShort = this.summary?.status !== "finished" && this.endWork < minWork;
    if (JSON.stringify(search) === JSON.stringify(this.search) && !isShort) return;
    this.unload();
    this.search = structuredClone(search);
    this.#requestSummary(SEARCH_TIMEOUT_SECONDS, minWork);
  }

  unload() {
    this.#summaryEngine.cancel();
    this.#frameEngine.cancel();
    this.search = { ...this.search, solver: "" };
    this.summary = null;
    this.seconds = null;
    this.wasContinued = false;
    this.#isTimingRequested = false;
    this.#rounds.clear();
    this.#pendingWindow = null;
  }

  /** Runs a search that timed out again, with no timeout; or stops one that is running. */
  toggleSearch() {
    this.wasContinued = true;
    if (this.summary?.status === "running") {
      this.#summaryEngine.cancel();
      this.summary.status = "timedOut";
    } else if (this.summary?.status === "timedOut") {
      this.summary.status = "running";
      this.#requestSummary(Number.MAX_SAFE_INTEGER, 0);
    }
  }

  /** @param {number} seconds @param {number} minWork */
  #requestSummary(seconds, minWork) {
    this.#summaryEngine.send({ summary: { search: this.search, limit: { seconds, minWork } } }, (summary) => {
      // A continued search repeats its start, which is not progress.
      if (summary.status === "running" && summary.frame.work < this.endWork) return;
      this.summary = summary;
      this.#notify();
    });
  }

  /** Measures `seconds`, once, if the search has finished. */
  requestTiming() {
    if (this.summary?.status !== "finished" || this.#isTimingRequested) return;
    this.#isTimingRequested = true;
    const summarySeconds = this.summary.frame.work / this.summary.workPerSecond;
    if (this.strategy.hasCandidates && summarySeconds > MAX_TIMED_SECONDS) {
      this.seconds = summarySeconds;
      return;
    }
    this.#pendingWindow = null;
    this.#frameEngine.send({ time: { search: this.search } }, (timing) => {
      this.seconds = /** @type {Timing} */ (timing).seconds;
      this.#notify();
    });
  }

  /**
   * Returns the round at `work`, or else requests it and returns null.
   * @param {number} work
   * @param {number} stride is 1 for a whole round, and otherwise the stride of playback.
   */
  getRound(work, stride) {
    const frames = this.#findRound(work, stride);
    if (frames || !this.summary) return frames;
    const pending = this.#pendingWindow;
    const index = pending ? (work - pending.start) / pending.stride : -1;
    const isPending = pending && Number.isInteger(index) && index >= 0 && index < pending.count && (stride > 1 || pending.stride === 1);
    if (!isPending) this.#requestFrames(stride === 1 ? Math.max(0, work - STEPPING_WINDOW_COUNT / 4) : work, stride);
    return null;
  }

  /** Requests the next rounds of playback before they are due. @param {number} work @param {number} stride */
  prefetchRounds(work, stride) {
    if (!this.summary || this.#pendingWindow) return;
    const count = (stride === 1 ? STEPPING_WINDOW_COUNT : PLAYBACK_WINDOW_COUNT) / 2;
    const upcoming = Array.from({ length: count }, (_, index) => (Math.ceil(work / stride) + index) * stride);
    const missing = upcoming.find((next) => !this.#findRound(next, stride));
    if (missing !== undefined) this.#requestFrames(missing, stride);
  }

  /** @param {number} work @param {number} stride */
  #findRound(work, stride) {
    if (this.summary && work >= this.endWork) return [this.summary.frame];
    const round = this.#rounds.get(work);
    return this.summary && round && (round.isWhole || stride > 1) ? round.frames : null;
  }

  /** @param {number} start @param {number} stride */
  #requestFrames(start, stride) {
    const maxCount = stride === 1 ? STEPPING_WINDOW_COUNT : PLAYBACK_WINDOW_COUNT;
    const window = { start, stride, count: Math.min(maxCount, Math.ceil((this.endWork - start) / stride)) };
    this.#pendingWindow = window;
    this.#isTimingRequested = this.seconds !== null;
    this.#frameEngine.send({ frames: { search: this.search, window } }, (response) => {
      const frames = /** @type {Frame[]} */ (response);
      for (const { work } of frames) this.#rounds.delete(work);
      for (const frame of frames) {
        const round = this.#rounds.get(frame.work) ?? { frames: [], isWhole: stride === 1 };
        round.frames.push(frame);
        this.#rounds.set(frame.work, round);
      }
      for (const work of this.#rounds.keys()) {
        if (this.#rounds.size <= MAX_CACHED_ROUND_COUNT) break;
        this.#rounds.delete(work);
      }
      this.#pendingWindow = null;
      this.#notify();
    });
  }
}
