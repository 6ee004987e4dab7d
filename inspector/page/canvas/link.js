/** @import { Link, Point } from '../layout/drawing.js' */

/**
 * Returns the path of a link.
 * @param {Link} link
 */
export function pathOf({ style, points }) {
  const [first, last] = [points[0], points[points.length - 1]];
  if (style === 'branch') {
    const x = (first.x + last.x) / 2;
    return rounded([first, { x, y: first.y }, { x, y: last.y }, last]);
  }
  const dot = style === 'start' ? [4, 2.5, 1].map((r) => `M${first.x} ${first.y + r}a${r} ${r} 0 1 1 .01 0`).join('') : '';
  return dot + rounded(points) + (style === 'edge' ? '' : head(points[points.length - 2], last));
}

/**
 * @param {Point} from
 * @param {Point} tip
 */
function head(from, tip) {
  const back = tip.y - 7 * Math.sign(tip.y - from.y);
  return `M${tip.x - 4.5} ${back}L${tip.x} ${tip.y}L${tip.x + 4.5} ${back}`;
}

/** @param {Point[]} points of a line that turns at right angles */
function rounded(points) {
  /** @type {(a: Point, b: Point) => number} */
  const distance = (a, b) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
  const steps = points.map((at, i) => {
    const [before, after] = [points[i - 1], points[i + 1]];
    if (!before || !after) return `${before ? 'L' : 'M'}${at.x} ${at.y}`;
    const radius = Math.min(8, distance(before, at) / 2, distance(at, after) / 2);
    /** @param {Point} to */
    const towards = (to) => `${at.x + radius * Math.sign(to.x - at.x)} ${at.y + radius * Math.sign(to.y - at.y)}`;
    return `L${towards(before)}Q${at.x} ${at.y} ${towards(after)}`;
  });
  return steps.join('');
}
