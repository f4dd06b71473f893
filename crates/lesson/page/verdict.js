// The line above the panes: what is being raced, and who won.
/* global formatCount, formatDuration, formatFactor, formatQuantity */
/* exported describeRace, describeResult */

/** @typedef {{headline: string, detail: string}} Verdict */

/** Describes a race in progress at `work`. @type {(replays: Replay[], work: number) => Verdict} */
function describeRace(replays, work) {
  const { placed, blocked } = replays[0].search.puzzle;
  const puzzleNote = placed.length + blocked.length > 0 ? ` Your puzzle has ${formatQuantity(placed.length, "queen")} and ${formatQuantity(blocked.length, "blocked square")}.` : "";
  if (replays.length === 1) return { headline: "", detail: `Press Step, and predict each step before you take it.${puzzleNote}` };
  const leader = replays.find((replay) => replay.summary?.status === "finished" && work >= replay.endWork);
  if (!leader) return { headline: "", detail: `The strategy that places fewer queens wins.${puzzleNote}` };
  const other = replays[1 - replays.indexOf(leader)];
  return { headline: `${leader.search.solver} has finished.`, detail: `${other.search.solver} is still searching.` };
}

/** @type {(replays: Replay[]) => string} */
function describeTimes(replays) {
  const times = replays.flatMap(({ search, seconds }) => (seconds === null ? [] : [`${search.solver} ${formatDuration(seconds)}`]));
  return times.length === replays.length ? ` At full speed here: ${times.join(", ")}.` : "";
}

/** Describes the end of the race. A total that is not known is at least the work done. @type {(replays: Replay[]) => Verdict} */
function describeResult(replays) {
  /** @type {(replay: Replay) => number} */
  const getWork = (replay) => replay.totalWork ?? replay.endWork;
  const [winner, loser] = [...replays].sort((a, b) => getWork(a) - getWork(b));
  const times = describeTimes(replays);
  if (!loser) {
    if (winner.summary?.status !== "finished") return { headline: "Not finished.", detail: "" };
    const solutions = formatQuantity(winner.summary.frame.solutionCount, "solution");
    return { headline: `${winner.search.solver} found ${solutions}`, detail: `and placed ${formatQuantity(getWork(winner), "queen")}.${times}` };
  }
  if (winner.totalWork === null) return { headline: "No winner yet.", detail: `${winner.search.solver} has not reached a solution.` };
  if (loser.totalWork === winner.totalWork) {
    return { headline: "A tie.", detail: `Each places ${formatQuantity(winner.totalWork, "queen")}.${times}` };
  }
  const qualifier = loser.totalWork === null ? "at least " : "";
  const factor = winner.totalWork > 0 ? ` by a factor of ${qualifier}${formatFactor(getWork(loser) / winner.totalWork)}` : "";
  return {
    headline: `${winner.search.solver} wins${factor}.`,
    detail: `It places ${formatQuantity(winner.totalWork, "queen")}, against ${qualifier}${formatCount(getWork(loser))}.${times}`,
  };
}
