import assert from 'node:assert/strict';
import test from 'node:test';
import { mentionsOf, nameAt, rejoin, spanAt, split } from '../page/model/expression.js';

test('only the names that start a key are mentions', () => {
  for (const [text, isKey, names] of [
    ['a.b + min(min, 1.5s) * c [ i ] . d', false, ['a', 'min', 'c', 'i']],
    ['s == "a \\" b" || `c` != é_1 // d', false, ['s', 'é_1']],
    ['1e-3*e /* f */ + 0xff', false, ['e']],
    ['my-spot.X', true, ['my-spot']],
    ['route[i].X', true, ['route', 'i']],
  ]) {
    const value = { parts: split(text, isKey) };
    assert.deepEqual(
      mentionsOf(value).map(({ name }) => name),
      names,
    );
    rejoin(value);
    assert.equal(value.json, JSON.stringify(text));
  }
});

test('a column counts characters', () => {
  assert.deepEqual(spanAt('"😀" == nmae + 1', 8), [8, 12]);
  assert.deepEqual(spanAt('a +', 4), [3, 3]);
});

test('the name at the caret has its path', () => {
  const at = (marked) => nameAt(marked.replace('|', ''), marked.indexOf('|'));
  assert.deepEqual(at('1 + a[b[0]].c.d|e'), { path: ['a', '[]', 'c'], start: 14, end: 16 });
  assert.deepEqual(at('a.|'), { path: ['a'], start: 2, end: 2 });
  assert.deepEqual(at('|'), { path: [], start: 0, end: 0 });
  for (const nowhere of ['"a|"', '1.|', '2|', 'f().|', '].|']) assert.equal(at(nowhere), undefined);
});
