import assert from 'node:assert/strict';
import test from 'node:test';
import { fewerDigits, percent } from '../page/debugger/format.js';

test('a number keeps the digits that matter', () => {
  for (const same of ['0.00025', '0.1234', '2.5e-07', '1.234567e+21', '9007199254740993']) assert.equal(fewerDigits(same), same);
  assert.equal(fewerDigits('{X:0.000254321 Y:-12.3456789} 433.333333ms'), '{X:0.000254… Y:-12.345…} 433.333…ms');
});

test('a share is none or all only if it is', () => {
  assert.deepEqual(
    [0, 1, 5000, 9999, 10000].map((part) => percent(part, 10000)),
    ['0%', '<1%', '50%', '>99%', '100%'],
  );
  assert.equal(percent(0, 0), '');
});
