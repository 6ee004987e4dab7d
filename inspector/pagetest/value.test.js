import assert from 'node:assert/strict';
import test from 'node:test';
import { brief, joinMembers, members, typedJSON, withUnit } from '../page/model/value.js';

test('members keep their text exactly', () => {
  const json = '{"big":9007199254740993,"one":1.0,"a \\"b\\":":{"c":[1,{"d":"},"}]},"e":"x,y"}';
  const parts = members(json);
  assert.deepEqual(
    [...parts],
    [
      ['big', '9007199254740993'],
      ['one', '1.0'],
      ['a "b":', '{"c":[1,{"d":"},"}]}'],
      ['e', '"x,y"'],
    ],
  );
  assert.equal(joinMembers(parts), json);
  assert.equal(members('{}').size, 0);
  assert.equal(members('[1]'), undefined);
});

test('what is typed becomes JSON of the port’s type', () => {
  for (const [form, typed, json] of [
    ['number', ' 18446744073709551615 ', '18446744073709551615'],
    ['number', '1.50', '1.50'],
    ['number', '.5', '0.5'],
    ['number', '1,5', '"1,5"'],
    ['string', '12', '"12"'],
    ['duration', '2', '"2"'],
    ['json', '[1, 2]', '[1, 2]'],
    ['json', 'north', '"north"'],
  ]) {
    assert.equal(typedJSON(typed, { form }), json);
  }
});

test('bare nanoseconds are shown with a unit', () => {
  for (const [json, shown] of [
    ['2000000000', '"2s"'],
    ['-1500000000', '"-1500ms"'],
    ['9223372036854775807', '"9223372036854775807ns"'],
    ['2', '2'],
    ['"1m"', '"1m"'],
  ]) {
    assert.equal(withUnit(json), shown);
  }
});

test('a card shows values in brief', () => {
  assert.equal(brief({ key: 'Home.Pos' }), '{Home.Pos}');
  assert.equal(brief({ json: '{"X":1.0,"Y":"up"}' }), '(1.0, up)');
});
