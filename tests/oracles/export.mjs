// node export.mjs ANIM FOLDER: exports scenarios into FOLDER and checks them with gltf-validator and
// three.js. With ANIM_ASSETS set, rigs of the corpus are checked too.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import validator from 'gltf-validator';
import { AnimationMixer, Box3, LoopOnce, Matrix4, Vector3 } from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';

const [program, folder] = process.argv.slice(2);
/** @typedef {Awaited<ReturnType<typeof open>>} Model */

/** @param {string[]} args */
const anim = (...args) => execFileSync(program, args, { maxBuffer: 1 << 30, encoding: 'utf8' });

/** @param {string} name @param {object} content */
function save(name, content) {
  writeFileSync(join(folder, name), JSON.stringify(content));
  return name;
}

/**
 * Loads a GLB, and gives it with a function that poses it at a time.
 * @param {string} path @param {string} [clipName]
 */
async function open(path, clipName) {
  const gltf = await new GLTFLoader().parseAsync(new Uint8Array(readFileSync(path)).buffer, '');
  const mixer = new AnimationMixer(gltf.scene);
  const clip = gltf.animations.find(({ name }) => !clipName || name === clipName);
  assert(clip, `${path} lacks the clip`);
  const action = mixer.clipAction(clip);
  action.setLoop(LoopOnce, 1).clampWhenFinished = true;
  /** @param {number} time */
  const pose = (time) => {
    action.reset().play();
    mixer.setTime(time);
    gltf.scene.updateMatrixWorld(true);
  };
  return { gltf, pose };
}

/** Around the morphed and skinned vertices. @param {Model} model */
const bounds = ({ gltf }) => new Box3().setFromObject(gltf.scene, true);

/** @param {string} name @param {object} scenario */
async function check(name, scenario) {
  const [path, glb] = [join(folder, save(`${name}.json`, scenario)), join(folder, `${name}.glb`)];
  anim('export', path, '-o', glb);
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(glb)));
  assert.deepEqual(issues.messages.filter((message) => message.severity < 2), [], name);

  const [header, ...lines] = anim('play', path, '--json').trim().split('\n');
  /** @type {object[]} */
  const joints = JSON.parse(header).joints;
  /** @type {{time: number, world: number[], model: number[][]}[]} */
  const frames = lines.map((line) => JSON.parse(line));
  const model = await open(glb);
  /** @type {import('three').Object3D[]} */
  const nodes = await model.gltf.parser.getDependencies('node');
  let worst = 0;
  for (const frame of frames) {
    model.pose(frame.time);
    joints.forEach((_, joint) => {
      const played = new Matrix4().fromArray(frame.world).multiply(new Matrix4().fromArray(frame.model[joint]));
      const size = Math.max(1, ...played.elements.map(Math.abs));
      const apart = played.elements.map((value, at) => Math.abs(value - nodes[joint].matrixWorld.elements[at]));
      worst = Math.max(worst, Math.max(...apart) / size);
    });
  }
  assert(frames.length > 0 && worst < 1e-4, `${name}: matrices differ by ${worst}`);
  assert(model.gltf.scene.getObjectByProperty('isSkinnedMesh', true), `${name} has no skin`);
  console.log(`${name}: valid; ${frames.length} frames of ${joints.length} joints within ${worst.toExponential(1)}`);
  return model;
}

/** @param {Box3} found @param {Box3} expected @param {string} name */
function assertBounds(found, expected, name) {
  const apart = Math.max(found.min.distanceTo(expected.min), found.max.distanceTo(expected.max));
  assert(apart < 2e-3 * expected.getSize(new Vector3()).length(), `${name}: the mesh is off by ${apart}`);
}

const steps = [{ frames: 45 }];
await check('travel', { clip: 'jog_travel', root_motion: true, steps: [{ position: [2, 0, -1], frames: 90 }] });
await check('slope', { clip: 'walk_travel', root_motion: true, foot_placement: {}, ground: { profile: [[-1, -0.2], [1, 0.2]] }, steps });
await check('fall', { clip: 'idle', ragdoll: {}, steps: [{ frames: 5 }, { knock_down: true, frames: 40 }] });
anim('bake', 'mannequin', '-o', join(folder, 'bare.anim'));
await check('without-meshes', { rig: 'bare.anim', clip: 'wave', steps });

// A plank of one block hangs from a pivot one block up. It is turned a quarter and doubled in 0.5 s.
const bones = [{ name: 'plank', pivot: [0, 16, 0], cubes: [{ origin: [0, 0, 0], size: [4, 16, 2] }] }];
const swing = { bones: { plank: { rotation: ['q.anim_time * 180', 0, 0], scale: '1 + 2 * q.anim_time' } } };
const rig = [
  save('plank.geo.json', { 'minecraft:geometry': [{ bones }] }),
  save('plank.animation.json', { animations: { swing } }),
];
const plank = await check('plank', { rig, clip: 'swing', steps });
plank.pose(0.5);
assertBounds(bounds(plank), new Box3(new Vector3(-0.5, 1, 0), new Vector3(0, 1.25, 2)), 'plank');

const corpus = process.env.ANIM_ASSETS;
if (corpus) {
  /** @param {string} name */
  const asset = (name) => resolve(corpus, name);
  await check('capture', { rig: asset('bvh/cmu_12_01_walk.bvh'), clip: '#0', steps });
  await check('fbx', { rig: asset('fbx/maya_game_sausage_7500_ascii_combined.fbx'), clip: '#2', steps });
  await check('morphs', { rig: asset('gltf/MorphStressTest.glb'), clip: '#1', steps });
  const robot = asset('humanoid/RobotExpressive.glb');
  const models = [await check('robot', { rig: robot, clip: 'Dance', steps }), await open(robot, 'Dance')];
  models.forEach((model) => model.pose(0.5));
  assertBounds(bounds(models[0]), bounds(models[1]), 'robot');
} else {
  console.log('skipped the corpus: ANIM_ASSETS is not set');
}
