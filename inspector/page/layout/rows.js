// Places the vertices of a graph whose rows are given, so that neighbours are near each other.

/**
 * @typedef {object} Vertex
 * @property {number} row
 * @property {number} w
 * @property {number} h
 * @property {Vertex[]} neighbours in the rows above and below
 * @property {number} x of its middle
 * @property {number} y of its top
 */

const gapInRow = 18;
const sweeps = 12;

/** @param {number[]} numbers */
const mean = (numbers) => numbers.reduce((sum, n) => sum + n, 0) / numbers.length;

/** @param {Vertex[]} vertices */
export const rowsIn = (vertices) => [...Map.groupBy(vertices, (vertex) => vertex.row).values()].sort(([a], [b]) => a.row - b.row);

/** @param {Vertex[]} vertices are given their x */
export function arrange(vertices) {
  const rows = rowsIn(vertices);
  // The first sweep can only look up, since nothing below has a place yet.
  for (const row of rows) settle(row, (vertex) => vertex.neighbours.filter((other) => other.row < vertex.row));
  for (let sweep = 0; sweep < sweeps; sweep++) {
    for (const row of sweep % 2 ? rows : rows.toReversed()) settle(row, (vertex) => vertex.neighbours);
  }

  const leftmost = Math.min(...vertices.map((vertex) => vertex.x - vertex.w / 2));
  for (const vertex of vertices) vertex.x -= leftmost;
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
    wish.offset = packed + wish.vertex.w / 2;
    packed = wish.offset + wish.vertex.w / 2 + gapInRow;
    let block = [wish];
    while (blocks.length > 0 && shift(blocks[blocks.length - 1]) > shift(block)) block = [...(blocks.pop() ?? []), ...block];
    blocks.push(block);
  }
  for (const block of blocks) {
    const by = shift(block);
    for (const { vertex, offset } of block) vertex.x = by + offset;
  }
}
