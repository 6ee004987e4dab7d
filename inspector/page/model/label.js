/** @import { Node } from '../types.js' */
import { parentOf } from '../state.js';
import { entryOf, portsOf } from './grammar.js';
import { portOf } from './tree.js';
import { brief, plain } from './value.js';

/** @param {string} kind such as "reactiveSelector" */
export const kindTitle = (kind) =>
  kind === 'expr' ? 'Expression' : kind.charAt(0).toUpperCase() + kind.slice(1).replace(/[A-Z]/g, (c) => ` ${c.toLowerCase()}`);

/**
 * Returns the two lines of a node's card.
 * @param {Node} node
 * @param {boolean} [inMachine] for a node that is not on the page
 * @returns {{title: string, detail: string}}
 */
export function labelOf(node, inMachine = parentOf(node)?.kind === 'machine') {
  const unsaid = new Set(portsOf(node).map((port) => port.name));
  /** @param {string} name */
  const say = (name) => {
    unsaid.delete(name);
    return brief(portOf(node, name));
  };
  const title = titleOf(node, say, inMachine);
  const rest = [...unsaid].filter((name) => portOf(node, name));
  // A built-in node that goes by a name of its own still says what it is.
  const kind = title === node.name && !entryOf(node).named ? [kindTitle(node.kind).toLowerCase()] : [];
  // The IDs that people give to branches are the best names that those have.
  const id = node.id && !node.name && node.id.length <= 20 ? [`#${node.id}`] : [];
  const isOption = (/** @type {string} */ name) => !entryOf(node).name && !entryOf(node).open && portOf(node, name)?.json === 'true';
  const ports = rest.map((name) => (isOption(name) ? kindTitle(name).toLowerCase() : `${name} ${say(name)}`));
  const role = parentOf(node)?.kind === 'switch' && node.kind !== 'case' ? ['otherwise'] : [];
  return { title, detail: [...role, ...kind, ...id, ...ports].join(' · ') };
}

/**
 * @param {Node} node
 * @param {(port: string) => string} say gives a port's value, and leaves it out of the second line
 * @param {boolean} inMachine
 */
function titleOf(node, say, inMachine) {
  const kind = kindTitle(node.kind);
  switch (node.kind) {
    case 'compare':
      return `${say('left') || '?'} ${say('operator')} ${say('right') || '?'}`;
    case 'assign':
      return `${say('key') || '?'} ← ${say('value') || '?'}`;
    case 'subtree':
      return node.name || node.calls?.name || kind;
    case 'event':
    case 'raise':
    case 'reset':
      return `${kind} ${node.name ?? ''}`;
    case 'expr':
      return node.name || (say('expr') ? plain(portOf(node, 'expr')) : kind);
    case 'switch':
    case 'case':
    case 'run':
      return node.name || `${kind} ${say(node.kind) || '?'}`;
    case 'forEach':
      return node.name || `${kind} of ${say('forEach') || '?'}`;
    case 'edge': {
      say('to');
      const outcome = say('on').replace(/^\*$/, 'any end');
      const trigger = outcome ? `on ${outcome}${node.children.length > 0 ? ' if' : ''}` : 'when';
      return inMachine ? `any state, ${trigger}` : trigger;
    }
    default:
      return node.name || `${kind} ${say('duration') || say('count') || say('weight') || say('probability')}`.trim();
  }
}
