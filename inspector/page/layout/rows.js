// Places the vertices of a graph whose rows are given, so that neighbours are near each other.

/**
 * @typedef {object} Vertex
 * @property {number} row
 * @property {number} left how far it reaches to the left of x
 * @property {number} right
 * @property {number} h
 * @property {Vertex[]} neighbours in the rows above and below
 * @property {number} x set by {@link arrange}, as are the borders of its row
 * @property {number} top
 * @property {number} bottom
 */

const gapInRow = 26;
const gapBetweenRows = 34;
const sweeps = 12;

/** @param {number[]} numbers */
const mean = (numbers) => numbers.reduce((sum, n) => sum + n, 0) / numbers.length;

/** @param {Vertex[]} vertices */
export function arrange(vertices) {
  const numbers = [...new Set(vertices.map((vertex) => vertex.row))].sort((a, b) => a - b);
  const rows = numbers.map((number) => vertices.filter((vertex) => vertex.row === number));
  // The first sweep can only look up, since nothing below has a place yet.
  for (const row of rows) settle(row, (vertex) => vertex.neighbours.filter((other) => other.row < vertex.row));
  for (let sweep = 0; sweep < sweeps; sweep++) {
    for (const row of sweep % 2 ? rows : rows.toReversed()) settle(row, (vertex) => vertex.neighbours);
  }

  const leftmost = Math.min(...vertices.map((vertex) => vertex.x - vertex.left));
  let top = 0;
  for (const row of rows) {
    const bottom = top + Math.max(...row.map((vertex) => vertex.h));
    for (const vertex of row) Object.assign(vertex, { x: vertex.x - leftmost, top, bottom });
    top = bottom + gapBetweenRows;
  }
}

/**
 * Moves each vertex of a row as near to the middle of its peers as the others allow.
 * Vertices that would overlap form a block, which stands at the mean of their wishes.
 * @param {Vertex[]} row
 * @param {(vertex: Vertex) => Vertex[]} peersOf
 */
function settle(row, peersOf) {
  const wishes = row.map((vertex) => {
    const peers = peersOf(vertex);
    return { vertex, x: peers.length > 0 ? mean(peers.map((peer) => peer.x)) : vertex.x, offset: 0 };
  });
  wishes.sort((a, b) => a.x - b.x);

  /** @type {(typeof wishes)[]} */
  const blocks = [];
  /** @param {typeof wishes} block */
  const shift = (block) => mean(block.map((wish) => wish.x - wish.offset));
  let packed = 0;
  for (const wish of wishes) {
    wish.offset = packed + wish.vertex.left;
    packed = wish.offset + wish.vertex.right + gapInRow;
    let block = [wish];
    while (blocks.length > 0 && shift(blocks[blocks.length - 1]) > shift(block)) block = [...(blocks.pop() ?? []), ...block];
    blocks.push(block);
  }
  for (const block of blocks) {
    const by = shift(block);
    for (const { vertex, offset } of block) vertex.x = by + offset;
  }
}
