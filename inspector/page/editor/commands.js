// The registry of everything that has a button or a key.

/** @import { IconName } from '../icons.js' */
import { byID, fill, html } from '../dom.js';
import { icon } from '../icons.js';

/**
 * @typedef {object} Command
 * @property {string} title
 * @property {string[]} [keys] such as "Ctrl+Shift+Z"; Ctrl is also the Command key
 * @property {IconName} [icon]
 * @property {boolean} [anywhere] whether its keys work while typing
 * @property {() => unknown} [enabled]
 * @property {() => unknown} run
 */

/** @type {Map<string, Command>} */
const commands = new Map();

/** @param {Record<string, Command>} more */
export function register(more) {
  for (const [name, command] of Object.entries(more)) commands.set(name, command);
}

/** @type {Record<string, string>} */
const macSigns = { 'Ctrl+': '⌘', 'Alt+': '⌥', 'Shift+': '⇧', Backspace: '⌫', Delete: '⌦' };

/** @param {string} chord */
const asOnKeyboard = (chord) =>
  navigator.platform.startsWith('Mac') ? chord.replace(/(Ctrl|Alt|Shift)\+|Backspace|Delete/g, (key) => macSigns[key]) : chord;

/** @param {Command | undefined} command */
const isEnabled = (command) => Boolean(command && (!command.enabled || command.enabled()));

/**
 * @param {string} name
 * @param {string} [label]
 */
export function commandButton(name, label) {
  const command = commands.get(name);
  const title = `${command?.title}${command?.keys ? ` (${asOnKeyboard(command.keys[0])})` : ''}`;
  const attributes = {
    'data-command': name,
    title,
    'aria-label': command?.title,
    disabled: !isEnabled(command),
    onclick: () => command?.run(),
  };
  return html('button', attributes, command?.icon && icon(command.icon), label);
}

export function refreshButtons() {
  for (const button of document.querySelectorAll('[data-command]')) {
    button.toggleAttribute('disabled', !isEnabled(commands.get(button.getAttribute('data-command') ?? '')));
  }
}

export function showShortcuts() {
  const rows = [...commands.values()].flatMap(({ title, keys }) =>
    keys ? [html('p', {}, title, html('span', {}, ...keys.map((key) => html('kbd', {}, asOnKeyboard(key)))))] : [],
  );
  fill(byID('shortcuts'), rows);
  /** @type {HTMLDialogElement} */ (byID('help')).showModal();
}

/** @param {KeyboardEvent} event */
function chordOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  // Shift is part of a sign such as "?", and not named. So is Option or AltGr, which many keyboards need for "[".
  const isSign = key.length === 1 && key.toLowerCase() === key.toUpperCase();
  const name = key === ' ' ? 'Space' : key.replace('Arrow', '').replace(/^.$/, (letter) => letter.toUpperCase());
  if (isSign && altKey && !metaKey) return name;
  return [(ctrlKey || metaKey) && 'Ctrl', altKey && 'Alt', shiftKey && !isSign && 'Shift', name].filter(Boolean).join('+');
}

export function startKeys() {
  addEventListener('keydown', (event) => {
    const target = /** @type {Element} */ (event.target);
    if (!event.key || event.defaultPrevented || target.closest('dialog')) return;
    const chord = chordOf(event);
    const typing = target.matches(chord.startsWith('Ctrl') ? 'input, textarea' : 'input:not([type=range]), textarea, select');
    if (typing && chord === 'Escape') return byID('canvas').focus();
    const isBrowsers =
      (target.matches('button') && ['Enter', 'Space'].includes(chord)) ||
      (target.matches('[type=range]') && event.key.startsWith('Arrow')) ||
      (chord === 'Ctrl+C' && String(getSelection()));
    const command = [...commands.values()].find((each) => each.keys?.includes(chord));
    if (!command || isBrowsers || (typing && !command.anywhere)) return;
    event.preventDefault();
    if (isEnabled(command)) command.run();
  });
}
