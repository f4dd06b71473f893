// The race: one position that both replays share, moved by steps or by playback.
/* global Replay, Pane, SIDES, SPEEDS, createElement, describeRace, describeResult, formatCount, formatQuantity, getElement, saveState, setText, state */
/* exported formatSpeed, loadRace, seekFraction, takeSteps, togglePlayback, toggleSearch */

/** At the automatic speed the first replay finishes within this time, and the other within the next. */
const LEADER_SECONDS = 50;
const TRAILER_SECONDS = 12;
const PLAYBACK_FRAME_RATE = 30;
/** At the end of a race, brute force continues by itself if it needs at most this long. */
const MAX_AUTOMATIC_SECONDS = 90;
/** Above this many steps a second, the source stays still. */
const MAX_FOLLOWED_RATE = 10;

const allReplays = { left: new Replay(updateRace), right: new Replay(updateRace) };
const panes = { left: new Pane("left", updateRace), right: new Pane("right", updateRace) };
/** The steps requested and not yet taken, as their frames may be on the way. Negative goes back. */
let pendingStepCount = 0;
/** The request ID of the next animation frame; 0 while paused. */
let animationId = 0;
/** Whether the position on display is still to be announced to a screen reader. */
let isAnnouncementDue = false;

function listActiveSides() {
  return SIDES.filter((side) => state.strategies[side] !== "none");
}

function listActiveReplays() {
  return listActiveSides().map((side) => allReplays[side]);
}

function getEndWork() {
  return Math.max(...listActiveReplays().map((replay) => replay.endWork));
}

/** Starts the searches that `state` names, and shows its position. */
function loadRace() {
  stopPlayback();
  for (const side of SIDES) {
    const solver = state.strategies[side];
    const search = { solver, puzzle: state.puzzle, stopsAtFirst: state.goal === "first" };
    if (solver === "none") allReplays[side].unload();
    else allReplays[side].load(search, state.work === Infinity ? 0 : state.work);
    panes[side].reset(solver === "none" ? null : allReplays[side].strategy);
  }
  renderVerdict(describeRace(listActiveReplays(), 0), false);
  updateRace();
}

/** @type {(speed: Speed) => string} */
function formatSpeed({ rate, unit }) {
  return rate < 1000 ? `${formatQuantity(rate, unit)}/s` : `${rate.toLocaleString("en-US", { notation: "compact" })} ${unit}s/s`;
}

/** Returns the chosen speed, or else the slowest that ends the current part of the race in time. @type {() => Speed} */
function getSpeed() {
  const chosen = SPEEDS.find(({ id }) => id === state.speed);
  const replays = listActiveReplays().filter((replay) => replay.endWork > 0);
  if (chosen || replays.length === 0) return chosen ?? SPEEDS[1];
  const leaderWork = Math.min(...replays.map((replay) => replay.endWork));
  const stepsPerQueen = Math.max(1, ...replays.map((replay) => (replay.summary?.stepCount ?? 0) / replay.endWork));
  const isTrailing = state.work >= leaderWork && state.work < getEndWork();
  const minRate = Math.max(leaderWork / LEADER_SECONDS, isTrailing ? (getEndWork() - leaderWork) / TRAILER_SECONDS : 0);
  return SPEEDS.slice(1).find(({ rate, unit }) => rate / (unit === "step" ? stepsPerQueen : 1) >= minRate) ?? SPEEDS[SPEEDS.length - 1];
}

/** Returns the work between two frames of playback: a multiple of n if large, so that brute force shows full boards. */
function getStride() {
  const { rate, unit } = getSpeed();
  const stride = unit === "step" || !animationId ? 1 : Math.round(rate / PLAYBACK_FRAME_RATE);
  return stride < state.puzzle.size ? stride : stride - (stride % state.puzzle.size);
}

/** Takes the pending steps, and returns each replay's round; or null if one has not arrived. */
function resolvePosition() {
  const replays = listActiveReplays();
  const hasFinalSummaries = replays.every(({ summary }) => summary && summary.status !== "running");
  for (;;) {
    if (hasFinalSummaries && state.work >= getEndWork()) state.work = Infinity;
    const stride = state.step > 0 || pendingStepCount !== 0 ? 1 : getStride();
    const rounds = replays.map((replay) => replay.getRound(state.work, stride)).filter((round) => round !== null);
    if (rounds.length < replays.length) return null;
    const lastStep = Math.max(...rounds.map((round) => round.length - 1));
    state.step = Math.min(state.step, lastStep);
    const direction = Math.sign(pendingStepCount);
    if (direction === 0) return rounds;
    pendingStepCount -= direction;
    const nextStep = state.step + direction;
    if (nextStep >= 0 && nextStep <= lastStep) {
      state.step = nextStep;
    } else if (direction > 0 && state.work < getEndWork()) {
      state.work++;
      state.step = 0;
    } else if (direction < 0 && Math.min(state.work, getEndWork()) > 0) {
      state.work = Math.min(state.work, getEndWork()) - 1;
      state.step = Infinity;
    }
  }
}

/** Renders the position, if its frames have arrived. A replay calls it again when they do. */
function updateRace() {
  const rounds = resolvePosition();
  const sides = listActiveSides();
  const replays = listActiveReplays();
  const isAtEnd = state.work === Infinity;
  for (const side of SIDES) panes[side].element.ariaBusy = String(rounds === null);
  const speed = getSpeed();
  setText("#speed [value=auto]", `Auto: ${formatSpeed(speed)}`);
  if (!rounds) return;
  if (isAtEnd) stopPlayback();
  const followsSource = !animationId || (speed.unit === "step" && speed.rate <= MAX_FOLLOWED_RATE);
  for (const [index, replay] of replays.entries()) {
    if (isAtEnd) {
      const isWithinLimit = replay.summary?.status === "timedOut" && replay.estimatedSeconds <= MAX_AUTOMATIC_SECONDS;
      if (isWithinLimit && !replay.wasContinued) replay.toggleSearch();
      replay.requestTiming();
    } else {
      replay.prefetchRounds(state.work, getStride());
    }
    const round = rounds[index];
    panes[sides[index]].render(replay, round[Math.min(state.step, round.length - 1)], followsSource);
  }

  const verdict = isAtEnd ? describeResult(replays) : describeRace(replays, state.work);
  renderVerdict(verdict, isAtEnd);
  const timeline = getElement(HTMLInputElement, "#timeline");
  timeline.valueAsNumber = Number(timeline.max) * Math.min(1, state.work / Math.max(1, getEndWork()));
  timeline.ariaValueText = isAtEnd ? "the end" : `${formatCount(state.work)} queens placed`;
  if (isAnnouncementDue && !animationId) announcePosition(isAtEnd ? `${verdict.headline} ${verdict.detail}` : "");
}

/** @type {(verdict: Verdict, isFinal: boolean) => void} */
function renderVerdict({ headline, detail }, isFinal) {
  const element = getElement(HTMLElement, "#verdict");
  element.replaceChildren(createElement("b", headline), ` ${detail}`);
  element.classList.toggle("is-final", isFinal);
}

/** Announces the steps on display to a screen reader. Playback and a running search are announced when they end. @type {(result: string) => void} */
function announcePosition(result) {
  saveState();
  if (result && listActiveReplays().some(({ summary }) => summary?.status === "running")) return;
  const sentences = listActiveSides().map((side) => `${state.strategies[side]}: ${panes[side].sentence}`);
  setText("#announcer", [...sentences, result].join(" ").trim());
  isAnnouncementDue = false;
}

function stopPlayback() {
  cancelAnimationFrame(animationId);
  animationId = 0;
  pendingStepCount = 0;
  setText("#play", "Play");
}

/** Pauses, and moves by `count` steps. @type {(count: number) => void} */
function takeSteps(count) {
  if (animationId) stopPlayback();
  pendingStepCount += count;
  isAnnouncementDue = true;
  updateRace();
}

/** Pauses at `fraction` of the race, from 0 to 1. @type {(fraction: number) => void} */
function seekFraction(fraction) {
  stopPlayback();
  state.work = fraction < 1 ? Math.floor(fraction * getEndWork()) : Infinity;
  state.step = 0;
  saveState();
  takeSteps(0);
}

/** Plays for `seconds`, and returns the time that was too short for another frame. @type {(seconds: number) => number} */
function advancePlayback(seconds) {
  const { rate, unit } = getSpeed();
  const stride = getStride();
  const frameCount = Math.floor((seconds * rate) / stride);
  if (frameCount === 0) return seconds;
  if (unit === "step") {
    // While frames are on the way, no more steps are queued.
    pendingStepCount ||= frameCount;
  } else if (state.work < getEndWork()) {
    const work = (Math.floor(state.work / stride) + frameCount) * stride;
    if (!listActiveReplays().map((replay) => replay.getRound(work, stride)).every(Boolean)) return 0;
    state.work = work;
    state.step = 0;
  }
  updateRace();
  saveState();
  return seconds - (frameCount * stride) / rate;
}

function togglePlayback() {
  if (animationId) return takeSteps(0);
  if (state.work === Infinity) state.work = 0;
  setText("#play", "Pause");
  isAnnouncementDue = true;
  let previousTime = performance.now();
  let unusedSeconds = 0;
  const playFrame = () => {
    animationId = requestAnimationFrame(playFrame);
    const time = performance.now();
    // A tab that was hidden continues from where it was.
    unusedSeconds = advancePlayback(unusedSeconds + Math.min(time - previousTime, 250) / 1000);
    previousTime = time;
  };
  animationId = requestAnimationFrame(playFrame);
}

/** Continues or stops the brute force on `side`. @type {(side: Side) => void} */
function toggleSearch(side) {
  allReplays[side].toggleSearch();
  seekFraction(1);
}
