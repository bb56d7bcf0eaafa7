import { spawnSync } from 'node:child_process';
import { openSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withDriver } from '../../../test/support/driver-suite.ts';
import { scratchFolder } from '../../../test/support/scratch.ts';
import { limitsSchema } from '../../base/limits.ts';
import { BubblewrapDriver } from './driver.ts';
import { seccompFilter } from './seccomp.ts';

// The calls that the kernel itself would turn down have bad arguments, so its answer differs from the filter's.
const PROBE = `python3 -S - <<'END'
import ctypes, errno, mmap, os
libc = ctypes.CDLL(None, use_errno=True)
def call(name, *args):
    print(name, errno.errorcode[ctypes.get_errno()] if libc.syscall(*args) < 0 else 'ok', flush=True)
call('keyctl', 250, 9999)
call('clone3', 435, 0, 0)
call('user namespace', 272, 0x10000000)
call('own files', 272, 0x400)
call('mount', 165, 1, 1, 1, 0, 0)
call('packets', 41, 17, 3, 0)
call('tcp', 41, 2, 1, 0)
call('ptrace', 101, 16, 99999, 0, 0)
call('x32', 0x40000000 + 39)
# getpid, as a 32-bit program calls it.
code = mmap.mmap(-1, 8, prot=7)
code.write(bytes.fromhex('b814000000cd80c3'))
ctypes.CFUNCTYPE(ctypes.c_int)(ctypes.addressof(ctypes.c_char.from_buffer(code)))()
END
echo $?; grep -h ^Seccomp: /proc/1/status`;

async function sandboxWith(seccomp) {
  return withDriver((instanceId) => {
    const dataDir = scratchFolder();
    const driver = new BubblewrapDriver(dataDir, instanceId, limitsSchema.parse({}), { seccomp });
    return { dataDir, driver };
  });
}

test('refuses risky calls and foreign ones in every process, and leaves debuggers theirs', async () => {
  const { sh } = await sandboxWith(undefined);
  expect((await sh(PROBE)).stdout.trim().split('\n')).toEqual([
    'keyctl ENOSYS',
    'clone3 ENOSYS',
    'user namespace EPERM',
    'own files ok',
    'mount EPERM',
    'packets EAFNOSUPPORT',
    'tcp ok',
    'ptrace ESRCH',
    'x32 ENOSYS',
    '159',
    'Seccomp:\t2',
  ]);
});

test('lets the operator allow a feature, or everything', async () => {
  const some = await sandboxWith({ isOn: true, allowed: ['keyrings'] });
  expect((await some.sh(PROBE)).stdout).toMatch(/^keyctl E(NOTSUP|OPNOTSUPP)\nclone3 ENOSYS\n/);
  const all = await sandboxWith({ isOn: false, allowed: [] });
  expect((await all.sh(PROBE)).stdout).toMatch(/clone3 EINVAL.*mount EFAULT\npackets EPERM/s);
  expect(await all.driver.diagnose()).toContainEqual(
    expect.objectContaining({ name: 'seccomp', status: 'warning' }),
  );
});

test.each([
  [true, true, 0],
  [false, true, 0],
  [true, false, 1],
])('with the filter on: %s and feigning root: %s, chown exits with %i', (isOn, feignsRoot, status) => {
  const folder = scratchFolder({ filter: seccompFilter({ isOn, allowed: [] }, feignsRoot) });
  const options = '--unshare-user --ro-bind / / --seccomp 0 chown 7:7'.split(' ');
  const stdio = [openSync(join(folder, 'filter'))];
  expect(spawnSync('bwrap', [...options, folder], { stdio }).status).toBe(status);
});
