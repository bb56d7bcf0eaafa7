import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { Readable } from 'node:stream';
import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/scratch.ts';
import { parentsInPack } from './pack-commits.ts';
import { HeadReader } from './packets.ts';

const COMMITS = 40;

/** Commits alike enough to be packed as deltas. Every fifth is a merge, and each message claims another parent. */
const history = Array.from({ length: COMMITS }, (_, index) => {
  const message = `parent ${'a'.repeat(40)}\n${'A long message. '.repeat(300)}${index}`;
  const merge = index > 0 && index % 5 === 0 ? `merge :${index - 2}\n` : '';
  return `commit refs/heads/main\nmark :${index + 1}\ncommitter A <a@example.com> ${index + 1} +0000\ndata ${message.length}\n${message}\n${merge}`;
}).join('');

test.each([
  ['sha1', '--delta-base-offset'],
  ['sha256', '--no-delta-base-offset'],
])(
  'finds the parents that git does in a %s pack made with %s, and none other if it is damaged',
  async (format, option) => {
    const cwd = scratchFolder();
    const git = (args, input) => execFileSync('git', args, { cwd, input, stdio: 'pipe' });
    git(['init', '--bare', `--object-format=${format}`]);
    git(['fast-import'], history);
    const pack = git(['pack-objects', '--revs', '--stdout', option], 'main\n');
    const lines = String(git(['rev-list', '--parents', 'main']))
      .trim()
      .split('\n');
    const truth = new Map(lines.map((line) => [line.split(' ')[0], line.split(' ').slice(1)]));

    async function read(bytes) {
      const chunks = Array.from({ length: Math.ceil(bytes.length / 100) }, (_, at) =>
        bytes.subarray(at * 100, at * 100 + 100),
      );
      const reader = new HeadReader(Readable.from(chunks), bytes.length);
      const parents = await parentsInPack(reader, format, { add() {} });
      expect(Buffer.concat(await Array.fromAsync(reader.whole())).equals(bytes)).toBe(true);
      return parents;
    }
    expect(await read(pack)).toEqual(truth);
    for (let at = 0; at < pack.length; at += 97) {
      const damaged = Buffer.from(pack).fill(~pack[at], at, at + 1);
      for (const [id, parents] of await read(damaged)) expect(parents).toEqual(truth.get(id) ?? parents);
      expect([...(await read(pack.subarray(0, at))).keys()].every((id) => truth.has(id))).toBe(true);
    }
  },
);

test('stops at 16 MB of work, though each long delta makes a commit of one byte', async () => {
  const commit = Buffer.concat([Buffer.of(0x11), deflateSync('x')]);
  // Type 7, of 2^20 bytes, on that commit. The delta takes 1 byte to 1 byte, and the rest of it is padding.
  const header = Buffer.of(0xf0, 0x80, 0x80, 0x04);
  const padded = deflateSync(Buffer.concat([Buffer.of(1, 1, 1, 0)], 2 ** 20));
  const delta = Buffer.concat([header, hash('sha1', 'commit 1\0x', 'buffer'), padded]);
  const pack = Buffer.concat([Buffer.from('PACK\0\0\0\x02\0\0\0\x29'), commit, ...Array(40).fill(delta)]);
  const reader = new HeadReader(pack, pack.length);
  await parentsInPack(reader, 'sha1', { add() {} });
  expect(reader.offset).toBe(12 + commit.length + 16 * delta.length);
});
