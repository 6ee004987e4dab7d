import assert from 'node:assert/strict';
import test from 'node:test';
import { meanOf } from '../page/debugger/format.js';

test('a mean is shown once most runs are over', () => {
  const count = { inside: 10, succeeded: 1, failed: 0, interrupted: 1, mean: 33.4 };
  assert.equal(meanOf(count), '');
  assert.equal(meanOf({ ...count, failed: 9, mean: 0.4 }), '400 ms');
});
