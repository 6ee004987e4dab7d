// The input for a constant that is a list or an object: a cell for each value in it.

/** @import { Column, Row } from '../model/grid.js' */
import { fill, html } from '../dom.js';
import { icon } from '../icons.js';
import { anyType } from '../model/grammar.js';
import { cellOf, columnsOf, joinRows, rowsOf, withCell } from '../model/grid.js';
import { edit } from '../model/history.js';
import { jsonInput } from './values.js';

const maxCells = 3000;

/**
 * Returns nothing for a value that is better typed as text.
 * @param {string} name
 * @param {string} json
 * @param {(json: string) => void} change
 */
export function gridInput(name, json, change) {
  const rows = rowsOf(json) ?? [];
  const columns = columnsOf(rows);
  if (rows.length === 0 || rows.length * columns.length > maxCells) return undefined;
  const isList = json.startsWith('[');
  const body = html('tbody');
  const report = () => change(joinRows(rows, isList));

  /** @param {() => void} rearrange */
  const restructure = (rearrange) => () => {
    rearrange();
    edit(report, {});
    render();
  };

  /**
   * @param {Row} row
   * @param {number} index
   */
  function line(row, index) {
    const [label, first] = [row.name ?? String(index), row.json];
    /** @type {Map<Column, string | undefined>} applied afresh each time, so that a cell that was empty for a moment keeps its place */
    const typed = new Map();
    /** @param {Column} column */
    const input = (column) => {
      const cell = cellOf(first, column);
      /** @param {string | undefined} now */
      const take = (now) => {
        row.json = [...typed.set(column, now)].reduce((item, each) => withCell(item, ...each) ?? 'null', first);
        report();
      };
      return html('td', {}, cell && jsonInput([name, label, ...column].join('.'), { type: anyType, default: '' }, cell.json, take));
    };
    /** @type {(title: string, glyph: Element, rearrange: () => void) => Element} */
    const button = (title, glyph, rearrange) => html('button', { title, 'aria-label': title, onclick: restructure(rearrange) }, glyph);
    return html(
      'tr',
      {},
      html('th', {}, label),
      ...columns.map(input),
      html(
        'td',
        {},
        isList && button('Duplicate the row', icon('copy'), () => rows.splice(index + 1, 0, { ...row })),
        button('Delete the row', icon('cross'), () => rows.splice(index, 1)),
      ),
    );
  }
  const render = () => fill(body, rows.map(line));

  render();
  const titles = columns.map((column) => html('th', {}, column.join('.')));
  const head = columns.some((column) => column.length > 0) && html('thead', {}, html('tr', {}, html('th'), ...titles));
  return html('div', { class: 'grid' }, html('table', {}, head, body));
}
