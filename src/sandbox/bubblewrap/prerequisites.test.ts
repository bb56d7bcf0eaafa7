import { expect, test } from 'vitest';
import { isolationFailure } from './prerequisites.ts';

const DENIED = 'bwrap: setting up uid map: Permission denied\n';

test.each([
  [DENIED, { 'kernel.apparmor_restrict_unprivileged_userns': '1' }, 'apparmor_parser -r'],
  [DENIED, { 'user.max_user_namespaces': '0' }, 'sysctl user.max_user_namespaces='],
  [DENIED, { 'kernel.unprivileged_userns_clone': '0' }, 'unprivileged_userns_clone=1'],
  [DENIED, { 'kernel.apparmor_restrict_unprivileged_userns': '0' }, 'In a container'],
  ['bwrap: Unknown option --disable-userns', {}, 'bubblewrap 0.8 or newer'],
  ['bwrap: prctl(PR_SET_SECCOMP) reported EINVAL', {}, 'sandbox.seccomp = false'],
])('names the fix for %j with the kernel settings %j', (said, settings, fix) => {
  expect(isolationFailure(said, (name) => settings[name])).toMatchObject({
    detail: expect.stringContaining(said.trim()),
    fix: expect.stringContaining(fix),
  });
});
