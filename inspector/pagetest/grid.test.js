import assert from 'node:assert/strict';
import test from 'node:test';
import { cellOf, columnsOf, joinRows, rowsOf, withCell } from '../page/model/grid.js';

test('rows keep their text exactly', () => {
  for (const json of ['[1.0,"],",[2,[3]],{"a":{}},null]', '{"b:":18446744073709551615,"a":["}"]}', '[]', '{}']) {
    assert.equal(joinRows(rowsOf(json), json.startsWith('[')), json);
  }
  assert.equal(rowsOf('"[1]"'), undefined);
});

test('a cell exists only where it would overwrite no other', () => {
  const rows = rowsOf('[{"At":{"X":1.0}},{"At":"home"},{"HP":2},3]');
  const columns = columnsOf(rows);
  assert.deepEqual(columns, [['At', 'X'], ['At'], ['HP'], []]);
  const shown = rows.map(({ json }) => columns.map((column) => cellOf(json, column)).map((cell) => (cell ? (cell.json ?? '') : '-')));
  assert.deepEqual(shown, [
    ['1.0', '-', '', '-'],
    ['-', '"home"', '', '-'],
    ['', '', '2', '-'],
    ['-', '-', '-', '3'],
  ]);
});

test('a cell that is filled and emptied leaves nothing behind', () => {
  assert.equal(withCell('{"HP":2.0}', ['At', 'X'], '1'), '{"HP":2.0,"At":{"X":1}}');
  assert.equal(withCell('{"HP":2.0}', ['At', 'X'], undefined), '{"HP":2.0}');
});
