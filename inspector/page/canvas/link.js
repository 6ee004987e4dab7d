/** @import { Link, Point } from '../layout/drawing.js' */

/**
 * Returns the path of a link.
 * @param {Link} link
 */
export function pathOf({ style, points }) {
  if (style === 'branch') return elbow(points[0], points[1]);
  const [first, ...rest] = points;
  const curves = rest.map((to, i) => {
    const half = (points[i].y + to.y) / 2;
    return `C${points[i].x} ${half} ${to.x} ${half} ${to.x} ${to.y}`;
  });
  const dot = style === 'start' ? [4, 2.5, 1].map((r) => `M${first.x} ${first.y + r}a${r} ${r} 0 1 1 .01 0`).join('') : '';
  return `${dot}M${first.x} ${first.y}${curves.join('')}${style === 'edge' ? '' : head(first, points[points.length - 1])}`;
}

/**
 * @param {Point} from
 * @param {Point} tip
 */
function head(from, tip) {
  const back = tip.y - 7 * Math.sign(tip.y - from.y);
  return `M${tip.x - 4.5} ${back}L${tip.x} ${tip.y}L${tip.x + 4.5} ${back}`;
}

/**
 * @param {Point} from
 * @param {Point} to
 */
function elbow(from, to) {
  const x = (from.x + to.x) / 2;
  const radius = Math.min(8, Math.abs(to.y - from.y) / 2);
  const dy = radius * Math.sign(to.y - from.y);
  return `M${from.x} ${from.y}H${x - radius}Q${x} ${from.y} ${x} ${from.y + dy}V${to.y - dy}Q${x} ${to.y} ${x + radius} ${to.y}H${to.x}`;
}
