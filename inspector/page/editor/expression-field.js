// The input for a key or an expression. It offers what could come next, and marks where an error is.

/** @import { Problem, Word } from '../types.js' */
import { fill, html } from '../dom.js';
import { completions } from '../model/completion.js';
import { spanAt } from '../model/expression.js';
import { edit } from '../model/history.js';
import { shownTree } from '../state.js';

/**
 * A textarea can neither mark a part of its text nor grow in every browser, so a copy of the text lies behind it.
 * @param {HTMLTextAreaElement} input
 * @param {number} [column]
 */
function mirror(input, column) {
  const text = input.value;
  const [start, end] = column ? spanAt(text, column) : [text.length, text.length];
  const mark = column !== undefined && html('mark', {}, text.slice(start, end) || ' ');
  fill(/** @type {Element} */ (input.previousElementSibling), [text.slice(0, start), mark, `${text.slice(end)} `]);
}

/**
 * Shows each error that has a column beneath its field, which then stays still, and returns the other problems.
 * @param {Element} form
 * @param {Problem[]} problems those of the form's node
 */
export function markColumns(form, problems) {
  const rest = new Set(problems);
  for (const input of form.querySelectorAll('textarea')) {
    const faults = input.closest('.expression')?.nextElementSibling;
    if (!faults) continue;
    const problem = problems.find(({ port, column }) => port === input.name && column);
    input.setAttribute('aria-invalid', String(Boolean(problem)));
    mirror(input, problem?.column);
    fill(faults, [problem && html('p', { class: 'error' }, causeOf(problem))]);
    if (problem) rest.delete(problem);
  }
  return [...rest];
}

/** @param {Problem} problem whose message may first repeat its expression */
export const causeOf = ({ message, column }) => message.split(`column ${column}: `).at(-1) ?? message;

/**
 * @param {string} name
 * @param {string} text
 * @param {(typed: string) => void} change
 * @param {{placeholder: string, keyType?: string}} options with a type, it takes a key
 */
export function expressionInput(name, text, change, { placeholder, keyType }) {
  const list = html('div', { class: 'offers', role: 'listbox', 'aria-label': 'Completions', tabindex: -1 });
  const attributes = { name, 'aria-label': name, 'aria-autocomplete': 'list', placeholder, rows: 1, spellcheck: 'false' };
  const input = html('textarea', attributes);
  /** @type {ReturnType<typeof completions>} */
  let offered;
  /** The word that the arrow keys have chosen. Enter takes no other, so it never changes what was typed in full. */
  let cursor = -1;

  function render() {
    const rows = (offered?.words ?? []).map((word, i) =>
      html(
        'div',
        { role: 'option', 'aria-selected': String(i === cursor), title: word.hint, onclick: () => accept(word) },
        html('b', {}, word.name.replace(/\($/, '')),
        html('span', {}, [word.type, word.hint].filter(Boolean).join(' ')),
      ),
    );
    fill(list, rows);
    if (rows.length > 0) (rows[cursor] ?? list).scrollIntoView({ block: 'nearest' });
  }
  /** @param {boolean} isAsked if not, there must be the start of a name, or nothing at all */
  function offer(isAsked) {
    const [tree, caret] = [shownTree(), input.selectionEnd];
    const isWanted = isAsked || input.value === '' || /[\p{L}\p{Nd}_.]$/u.test(input.value.slice(0, caret));
    offered = tree && isWanted ? completions(input.value, caret, tree, keyType) : undefined;
    if (offered?.words.length === 1 && isTyped(offered.words[0])) offered = undefined;
    cursor = -1;
    render();
  }
  function close() {
    offered = undefined;
    render();
  }
  /** @param {Word} word */
  const isTyped = (word) => word.name === input.value.slice(offered?.start, offered?.end);

  /** @param {Word} word */
  function accept(word) {
    if (!offered) return;
    const hasBracket = word.name.endsWith('(') && input.value[offered.end] === '(';
    input.setRangeText(word.name, offered.start, offered.end + Number(hasBracket), 'end');
    input.dispatchEvent(new Event('input', { bubbles: true }));
    if (!word.name.endsWith('.')) close();
  }
  /** @param {KeyboardEvent} event */
  function pressed({ key, shiftKey, ctrlKey }) {
    const words = offered?.words ?? [];
    const word = words[key === 'Tab' && input.value !== '' ? Math.max(cursor, 0) : cursor];
    if (words.length > 0 && (key === 'ArrowDown' || key === 'ArrowUp')) {
      cursor = (key === 'ArrowDown' ? cursor + 1 : Math.max(cursor, 0) + words.length - 1) % words.length;
      render();
    } else if ((key === 'Tab' || key === 'Enter') && !shiftKey && word && !isTyped(word)) {
      accept(word);
    } else if (key === 'ArrowDown' || (key === ' ' && ctrlKey)) {
      offer(true);
    } else {
      if (['ArrowLeft', 'ArrowRight', 'Home', 'End'].includes(key)) close();
      return false;
    }
    return true;
  }

  input.value = text;
  input.addEventListener('input', () => {
    edit(() => change(input.value), input);
    mirror(input);
    offer(false);
  });
  input.addEventListener('keydown', (event) => !event.isComposing && pressed(event) && event.preventDefault());
  input.addEventListener('focus', () => input.value === '' && offer(true));
  input.addEventListener('pointerdown', close);
  input.addEventListener('blur', close);
  list.addEventListener('mousedown', (event) => event.preventDefault()); // the input keeps the focus
  const field = html('div', { class: 'expression' }, html('div', { class: 'mirror', 'aria-hidden': 'true' }), input, list);
  mirror(input);
  return html('div', { class: 'checked' }, field, html('div', { class: 'faults' }));
}
