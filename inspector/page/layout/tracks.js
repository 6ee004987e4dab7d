// Leads lines from row to row so that no two ever run along each other. Each meets a box at a place of its
// own, and crosses the gap between two rows on a track of its own. A gap is as high as its tracks need.

/** @import { Vertex } from './rows.js' */
import { rowsIn } from './rows.js';

/**
 * The part of a line between two rows: down from upperX to y, along to lowerX, and down again.
 * @typedef {{upper: Vertex, lower: Vertex, upperX: number, lowerX: number, y: number}} Hop
 */

/** Lines leave a row this far apart, and those of the next row lie halfway between them. */
const pitch = 16;
const trackHeight = 9;
/** A line runs straight for this far beyond a row, which leaves room for an arrowhead. */
const lead = 16;
const corner = 12;

/** @param {Vertex} vertex */
export function widthFor({ row, neighbours }) {
  const above = neighbours.filter((other) => other.row < row).length;
  return pitch * Math.max(above, neighbours.length - above) + 2 * corner;
}

/**
 * Returns where lines meet one side of a vertex: each as near to straight as the others allow.
 * @param {Vertex} vertex
 * @param {number[]} wishes from left to right
 */
function placesOn({ row, x, w }, wishes) {
  const offset = row % 2 ? pitch / 2 : 0;
  /** @type {(at: number, round: (n: number) => number) => number} */
  const snap = (at, round) => offset + pitch * round((at - offset) / pitch);
  if (w === 0) return [snap(x, Math.round)];
  const last = snap(x + w / 2 - corner, Math.floor);
  let least = snap(x - w / 2 + corner, Math.ceil);
  return wishes.map((wish, i) => {
    const place = Math.min(Math.max(snap(wish, Math.round), least), last - pitch * (wishes.length - 1 - i));
    least = place + pitch;
    return place;
  });
}

/** @param {Hop[]} hops */
function attach(hops) {
  /** @type {(own: Vertex, other: Vertex) => number} a label is met near its middle */
  const wishOf = (own, other) => (own.row % 2 ? own.x + Math.max(-pitch, Math.min(pitch, other.x - own.x)) / 2 : other.x);
  for (const [upper, own] of Map.groupBy(hops, (hop) => hop.upper)) {
    own.sort((a, b) => a.lower.x - b.lower.x);
    placesOn(
      upper,
      own.map((hop) => wishOf(upper, hop.lower)),
    ).forEach((x, i) => (own[i].upperX = x));
  }
  for (const [lower, own] of Map.groupBy(hops, (hop) => hop.lower)) {
    own.sort((a, b) => a.upperX - b.upperX);
    placesOn(
      lower,
      own.map((hop) => wishOf(lower, { ...hop.upper, x: hop.upperX })),
    ).forEach((x, i) => (own[i].lowerX = x));
  }
  // A small step is straightened at the label's end, where there is room to spare.
  for (const hop of hops.filter(({ upperX, lowerX }) => Math.abs(upperX - lowerX) < pitch)) {
    const label = hop.upper.row % 2 ? hop.upper : hop.lower;
    if (label.w === 0 && label.neighbours.length > 1) continue;
    if (label === hop.upper) hop.upperX = hop.lowerX;
    else hop.lowerX = hop.upperX;
  }
}

/** @type {(hop: Hop, x: number) => boolean} */
const spans = ({ upperX, lowerX }, x) => Math.min(upperX, lowerX) - pitch / 2 <= x && x <= Math.max(upperX, lowerX) + pitch / 2;

/** @type {(high: Hop, low: Hop) => number} */
const crossings = (high, low) => Number(spans(low, high.lowerX)) + Number(spans(high, low.upperX));

/**
 * Returns the track of each hop of one gap, from the top. The next to be laid is the one that crosses fewest by being so.
 * @param {Hop[]} hops
 */
function tracksOf(hops) {
  /** @type {(a: Hop, b: Hop) => number} */
  const loss = (a, b) => crossings(a, b) - crossings(b, a);
  const waiting = new Map(hops.map((hop) => [hop, hops.reduce((sum, other) => sum + loss(hop, other), 0)]));
  /** @type {Map<Hop, number>} */
  const tracks = new Map();
  while (waiting.size > 0) {
    const [hop] = [...waiting].reduce((best, next) => (next[1] < best[1] ? next : best));
    waiting.delete(hop);
    for (const [other, sum] of waiting) waiting.set(other, sum - loss(other, hop));
    const met = [...tracks].filter(([other]) => crossings(hop, other) + crossings(other, hop) > 0);
    tracks.set(hop, Math.max(-1, ...met.map(([, track]) => track)) + 1);
  }
  return tracks;
}

/**
 * Places the hops, and gives each vertex its y.
 * @param {Vertex[]} vertices
 * @param {Hop[]} hops
 */
export function layTracks(vertices, hops) {
  attach(hops);
  const gaps = Map.groupBy(
    hops.filter((hop) => hop.upperX !== hop.lowerX),
    (hop) => hop.upper.row,
  );
  let top = 0;
  for (const row of rowsIn(vertices)) {
    const height = Math.max(...row.map((vertex) => vertex.h));
    for (const vertex of row) vertex.y = top + (height - vertex.h) / 2;
    const tracks = tracksOf(gaps.get(row[0].row) ?? []);
    for (const [hop, track] of tracks) hop.y = top + height + lead + track * trackHeight;
    top += height + 2 * lead + Math.max(0, ...tracks.values()) * trackHeight;
  }
}
