// The row for a port, which holds a literal, a key or an expression. Each of those sides remembers what it had.

/** @import { Port, Value } from '../types.js' */
/** @import { Change } from './values.js' */
import { fill, html } from '../dom.js';
import { edit } from '../model/history.js';
import { brief, isExpression, keyIn, plain, stringValue } from '../model/value.js';
import { expressionInput } from './expression-field.js';
import { literalInput } from './values.js';

/** @typedef {'literal' | 'key' | 'expression'} Side */

/**
 * @typedef {object} Traits
 * @property {string[]} [suggestions]
 * @property {boolean} [wantsKey] whether a literal would be unusual
 * @property {boolean} [mayBeLive]
 */

/** @type {(value: Value) => Side} */
const sideOf = (value) => (value.key !== undefined ? 'key' : isExpression(value) ? 'expression' : 'literal');

/**
 * Returns the key that a literal would be taken for by whoever typed it: a name in braces.
 * @param {Value | undefined} literal
 */
function keyTypedAs(literal) {
  const key = literal?.json?.startsWith('"') && literal.tag !== '$literal' ? keyIn(plain(literal)) : undefined;
  return key && !/[{}":]/.test(key) ? key : undefined;
}

/**
 * @param {Port} port
 * @param {Element} input
 * @param {Element[]} switches
 */
function framed(port, input, switches = []) {
  const traits = [port.type.name, port.output && 'output', port.required && 'required'].filter(Boolean).join(' · ');
  const heading = [html('span', { class: 'label' }, port.name), html('span', { class: 'type' }, traits), ...switches];
  return html(
    'div',
    { class: 'port' },
    html('div', { class: 'heading' }, ...heading),
    input,
    port.description && html('p', { class: 'hint' }, port.description),
  );
}

/**
 * Returns the row of an expr node, whose text is an expression without a tag.
 * @param {Port} port
 * @param {Value | undefined} value
 * @param {Change} change
 */
export function expressionRow(port, value, change) {
  const take = (/** @type {string} */ typed) => change(typed ? stringValue(typed) : undefined);
  const input = expressionInput(port.name, plain(value), take, { placeholder: 'such as hp < 0.3*most' });
  return framed({ ...port, type: { ...port.type, name: '' }, description: 'Write keys without braces. ↓ lists them, and Tab completes.' }, input);
}

/**
 * @param {Port & Traits} port
 * @param {Value | undefined} value
 * @param {Change} change
 */
export function portRow(port, value, change) {
  /** @type {Side} */
  let side = value ? sideOf(value) : port.output || port.wantsKey ? 'key' : 'literal';
  /** @type {Partial<Record<Side, Value>>} */
  const sides = { [side]: value };
  let current = value;
  let isLive = value?.tag === '$live';
  const slot = html('div');
  /** @type {(name: string, label: string, title: string, onclick: () => void) => Element} */
  const toggle = (name, label, title, onclick) => html('button', { class: 'bind', name: `${port.name}:${name}`, title, onclick }, label);
  const switches = {
    live: toggle('live', 'live', 'Follow the key or expression for as long as the task runs', flipLive),
    expression: toggle('expr', 'f(x)', 'Use an expression', () => flip('expression')),
    key: toggle('key', '{key}', 'Use a key', () => flip('key')),
  };

  function press() {
    switches.live.setAttribute('aria-pressed', String(isLive && side === 'expression'));
    switches.expression.setAttribute('aria-pressed', String(side === 'expression'));
    switches.key.setAttribute('aria-pressed', String(side === 'key'));
  }
  /** @type {Change} */
  function give(given) {
    current = sides[side] = given;
    change(given);
  }
  /** @type {Change} */
  function takeLiteral(typed) {
    const key = port.fixed ? undefined : keyTypedAs(typed);
    // The switch makes it a literal after all.
    if (key) sides.literal = { ...typed, tag: typed?.tag ?? '$literal' };
    side = key ? 'key' : 'literal';
    press();
    give(key ? { key } : typed);
  }
  /** @param {string} typed */
  function takeKey(typed) {
    const key = typed.replace(/^\{|\}$/g, '');
    give(key ? { key } : undefined);
  }
  /** @param {string} typed */
  const takeExpression = (typed) => give(typed ? { ...stringValue(typed), tag: isLive ? '$live' : '$expr' } : undefined);

  function show() {
    press();
    // The value stays until there is another.
    const stays = !sides[side] && current && `still ${brief(current)}`;
    if (side === 'literal') {
      fill(slot, [literalInput(port.name, port, sides.literal, takeLiteral), stays && html('p', { class: 'hint stays' }, stays)]);
    } else if (side === 'key') {
      const placeholder = stays || 'a variable or Component.Field';
      fill(slot, [expressionInput(port.name, sides.key?.key ?? '', takeKey, { placeholder, keyType: port.type.name })]);
    } else {
      const placeholder = stays || 'such as count + 1';
      fill(slot, [expressionInput(port.name, plain(sides.expression), takeExpression, { placeholder })]);
    }
  }
  /** @param {Side} next */
  function turnTo(next) {
    side = next;
    const remembered = sides[side];
    if (remembered && side === 'expression') sides[side] = { ...remembered, tag: isLive ? '$live' : '$expr' };
    if (remembered) edit(() => give(sides[side]), {});
    show();
    /** @type {HTMLElement | null} */ (slot.querySelector('input, select, textarea'))?.focus();
  }
  /** A key is an expression too, so it comes along. */
  function carryKey() {
    if (side === 'key' && sides.key) sides.expression = { ...stringValue(sides.key.key ?? ''), parts: structuredClone(sides.key.parts) };
  }
  /** @param {Side} to */
  function flip(to) {
    if (to === 'expression' && !sides.expression) carryKey();
    turnTo(side === to ? 'literal' : to);
  }
  function flipLive() {
    isLive = !isLive || side !== 'expression';
    carryKey();
    turnTo('expression');
  }
  slot.addEventListener('input', () => slot.querySelector('.stays')?.remove());
  show();
  const isInput = !port.fixed && !port.output;
  return framed(port, slot, [
    ...((isInput && port.mayBeLive) || isLive ? [switches.live] : []),
    ...(isInput || side === 'expression' ? [switches.expression] : []),
    ...(!port.fixed || side === 'key' ? [switches.key] : []),
  ]);
}
