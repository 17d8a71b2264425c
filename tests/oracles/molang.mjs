// node molang.mjs TABLE: checks that the table, which anim-core's tests hold our Molang to, is what
// molangjs answers.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import Molang from 'molangjs/src/molang.js';

/** As in crates/anim-core/tests/it/molang.rs. @type {Record<string, number>} */
const inputs = {
  'query.anim_time': 0.35,
  'query.life_time': 12.5,
  'query.key_frame_lerp_time': 0.25,
  'query.is_baby': 1,
  'query.modified_distance_moved': 3.25,
  'query.target_y_rotation': -41,
  'variable.speed': 0.75,
  'context.slot': 2,
  this: 1.5,
};

const rows = readFileSync(process.argv[2], 'utf8').trimEnd().split(/\r?\n/).map((line) => line.split('\t'));
const answers = rows.map(([stored, text]) => ({ text, stored, found: new Molang().parse(text, { ...inputs }) }));
assert.deepEqual(answers.filter(({ stored, found }) => !(Math.abs(Number(stored) - found) <= 1e-9)), []);
console.log(`molangjs gives all ${rows.length} answers of the table`);
