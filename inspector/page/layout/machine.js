// A state diagram in rows. States take the even rows, by their distance from the first state, and edges'
// labels the odd ones. A line has a vertex of its own in each row that it crosses, so it never meets a box.

/** @import { Node } from '../types.js' */
/** @import { Drawing, Link } from './drawing.js' */
/** @import { Vertex } from './rows.js' */
/** @import { Hop } from './tracks.js' */
import { isEdge, isState, targetOf } from '../model/tree.js';
import { blank, include } from './drawing.js';
import { arrange } from './rows.js';
import { layTracks, widthFor } from './tracks.js';

/** @typedef {{node: Node, style: Link['style'], through: Vertex[]}} Route */

/**
 * @param {Node} machine
 * @param {(part: Node, leastWidth: number) => Drawing} layOut
 */
export function layOutMachine(machine, layOut) {
  const { vertices, routes } = graphOf(machine);
  /** @type {Map<Route, Hop[]>} */
  const hops = new Map();
  for (const route of routes) {
    const own = route.through.slice(1).map((vertex, i) => {
      const [upper, lower] = [route.through[i], vertex].sort((a, b) => a.row - b.row);
      upper.neighbours.push(lower);
      lower.neighbours.push(upper);
      return { upper, lower, upperX: 0, lowerX: 0, y: 0 };
    });
    hops.set(route, own);
  }
  const parts = [...vertices].map(([vertex, node]) => {
    const part = node ? layOut(node, widthFor(vertex)) : blank();
    Object.assign(vertex, { w: part.w, h: part.h });
    return { vertex, part };
  });

  arrange([...vertices.keys()]);
  layTracks([...vertices.keys()], [...hops.values()].flat());
  const drawing = blank();
  for (const { vertex, part } of parts) include(drawing, part, vertex.x - vertex.w / 2, vertex.y);
  for (const [{ node, style, through }, own] of hops) {
    const points = own.flatMap((hop, i) => (hop.upper === through[i] ? cornersOf(hop) : cornersOf(hop).reverse()));
    drawing.links.push({ node, style, points });
  }
  return drawing;
}

/** @param {Hop} hop */
const cornersOf = ({ upper, lower, upperX, lowerX, y }) => [
  { x: upperX, y: upper.y + upper.h },
  ...(upperX === lowerX ? [] : [upperX, lowerX].map((x) => ({ x, y }))),
  { x: lowerX, y: lower.y },
];

/** @param {Node} machine */
function graphOf(machine) {
  const members = machine.children.filter((child) => !isEdge(child));
  const states = members.filter(isState);
  /** @type {Map<Vertex, Node | undefined>} */
  const vertices = new Map();
  /** @type {Map<number, number>} */
  const crowds = new Map();
  /** @type {(row: number, node?: Node) => Vertex} */
  const addVertex = (row, node) => {
    const vertex = { row, w: 0, h: 0, x: 0, y: 0, neighbours: [] };
    vertices.set(vertex, node);
    if (node) crowds.set(row, (crowds.get(row) ?? 0) + 1);
    return vertex;
  };
  const placed = new Map([...rowsOf(members, states)].map(([state, row]) => [state, addVertex(row, state)]));

  /** @type {Route[]} */
  const routes = [];
  const first = placed.get(members[0]);
  if (first) routes.push({ node: members[0], style: 'start', through: [addVertex(-1), first] });
  const edges = [machine, ...states].flatMap((owner) =>
    owner.children.filter(isEdge).map((edge) => {
      const target = targetOf(edge, states);
      return { edge, from: placed.get(owner), to: target && placed.get(target) };
    }),
  );
  // An edge within a row can have its label above or below, so it comes last and takes the emptier side.
  for (const { edge, from, to } of edges.toSorted(
    (a, b) => Number(a.from?.row === a.to?.row) - Number(b.from?.row === b.to?.row),
  )) {
    const [above, below] = [-1, 1].map((step) => (from ?? to ?? { row: 0 }).row + step);
    const isAbove =
      !from || (to && (to.row === from.row ? (crowds.get(above) ?? 0) < (crowds.get(below) ?? 0) : to.row < from.row));
    const label = addVertex(isAbove ? above : below, edge);
    if (from) routes.push({ node: edge, style: 'edge', through: [from, label] });
    if (!to) continue;
    const through = [label];
    const step = Math.sign(to.row - label.row);
    for (let row = label.row + step; row !== to.row; row += step) through.push(addVertex(row));
    routes.push({ node: edge, style: 'arrow', through: [...through, to] });
  }
  return { vertices, routes };
}

/**
 * @param {Node[]} members all of a machine's children but its edges
 * @param {Node[]} states
 */
function rowsOf(members, states) {
  /** @type {Map<Node, number>} */
  const rows = new Map();
  for (const start of members) {
    if (rows.has(start)) continue;
    // States that no other leads to fill up rows of three.
    let row = 0;
    while ([...rows.values()].filter((taken) => taken === row).length >= 3) row += 2;
    const queue = [{ state: start, row }];
    for (const next of queue) {
      if (rows.has(next.state)) continue;
      rows.set(next.state, next.row);
      for (const edge of next.state.children.filter(isEdge)) {
        const state = targetOf(edge, states);
        if (state) queue.push({ state, row: next.row + 2 });
      }
    }
  }
  return rows;
}
