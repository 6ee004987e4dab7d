// The part of an edge's form that needs its machine: what sets it off, and where it leads.

/** @import { Node, Port } from '../types.js' */
import { leadTo } from '../model/edits.js';
import { failuresOf, outcomesOf } from '../model/grammar.js';
import { openOutcome } from '../model/placing.js';
import { isState, keepPorts, portOf, setPort, targetOf } from '../model/tree.js';
import { plain, stringValue } from '../model/value.js';
import { parentOf } from '../state.js';
import { rebuilding, row, selectInput } from './fields.js';
import { portRow } from './port-row.js';

/**
 * @param {Node} edge
 * @param {Node} owner
 */
function triggerRow(edge, owner) {
  const isOn = Boolean(portOf(edge, 'on'));
  const choices = [
    { value: 'when', label: 'when a condition holds' },
    { value: 'on', label: 'on an outcome' },
  ];
  const input = selectInput('taken', isOn ? 'on' : 'when', choices, (chosen) => {
    keepPorts(edge, (name) => name !== 'on' || chosen === 'on');
    if (chosen === 'on') setPort(edge, 'on', stringValue(plain(portOf(edge, 'on')) || openOutcome(owner)));
  });
  const hints = isOn
    ? ['It waits for the state to end.', 'It waits for the state to end, and its condition must hold then.']
    : ['It interrupts the state. Drop a condition on it.', 'It interrupts the state.'];
  return row('Taken', rebuilding(input), hints[Number(edge.children.length > 0)]);
}

/**
 * @param {Node} edge
 * @param {Node[]} states
 */
function targetRow(edge, states) {
  const choices = states.map(({ uid, name }) => ({ value: String(uid), label: name || '(no name)' }));
  const target = targetOf(edge, states);
  if (!target) choices.unshift({ value: '', label: plain(portOf(edge, 'to')) || '—' });
  const input = selectInput('to', String(target?.uid ?? ''), choices, (chosen) => {
    const next = states.find(({ uid }) => String(uid) === chosen);
    if (next) leadTo(edge, next);
  });
  return row('To', input);
}

/**
 * Returns the rows that stand for an edge's ports of these names.
 * @param {Node} edge
 * @param {Port[]} ports
 * @returns {Map<string, (Element | undefined)[]>}
 */
export function edgeRows(edge, ports) {
  const owner = parentOf(edge);
  const on = ports.find(({ name }) => name === 'on');
  if (!owner || !on) return new Map();
  const machine = owner.kind === 'machine' ? owner : parentOf(owner);
  const states = machine?.children.filter(isState) ?? [];
  const sources = owner === machine ? states : [owner];
  const suggestions = [...new Set([...sources.flatMap(outcomesOf), ...sources.flatMap(failuresOf), '*'])];
  const outcome = portOf(edge, 'on');
  /** @type {Map<string, (Element | undefined)[]>} */
  const rows = new Map([
    ['on', [triggerRow(edge, owner), outcome && portRow({ ...on, suggestions }, outcome, (value) => setPort(edge, 'on', value))]],
    ['to', [targetRow(edge, states)]],
  ]);
  if (owner !== machine && !portOf(edge, 'restart')) rows.set('restart', []);
  return rows;
}
