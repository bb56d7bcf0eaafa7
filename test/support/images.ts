import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { startHost, startTlsFront } from './hosts.ts';
import { busyboxLayer, launchRegistry, layerOf, symlink } from './image-registry.ts';
import { scratchFolder } from './scratch.ts';

/** Debian's docker-registry as the host `name`, for `hosts`. `push('team/dev:1')` gives it a small image. */
export async function startImageRegistry(name = 'registry.example.com', settings = {}) {
  const registry = await launchRegistry({ settings });
  onTestFinished(registry.stop);
  return { ...registry, ...(await startTlsFront(name, registry.target)) };
}

const APT_PROGRAMS = [
  ...['apt-get', 'dpkg', 'dpkg-deb', 'dpkg-split', 'diff', 'tar'].map((name) => `/usr/bin/${name}`),
  ...['http', 'https', 'store'].map((name) => `/usr/lib/apt/methods/${name}`),
];

/** The layers of an image with this machine's apt and dpkg, whose packages come from `startAptRepository`. */
export function aptLayers() {
  const libraries = new Set(String(execFileSync('ldd', APT_PROGRAMS)).match(/\/\S+(?= \(0x)/g));
  const tables = ['cputable', 'tupletable', 'ostable', 'abitable'].map((name) => `/usr/share/dpkg/${name}`);
  const folders = [
    'etc/apt/preferences.d',
    'var/cache/apt/archives',
    'var/lib/apt/lists',
    'var/log/apt',
    'var/lib/dpkg/info',
    'var/lib/dpkg/updates',
  ];
  return [
    busyboxLayer(),
    execFileSync(
      'tar',
      ['--create', '--dereference', '--absolute-names', ...APT_PROGRAMS, ...libraries, ...tables],
      {
        maxBuffer: Infinity,
      },
    ),
    layerOf([
      ...folders.map((folder) => [folder, { type: 'Directory' }]),
      ...['ldconfig', 'start-stop-daemon'].map((name) => [`sbin/${name}`, symlink('/bin/true')]),
      ['var/lib/dpkg/status', ''],
      ['etc/passwd', 'root:x:0:0:root:/root:/bin/sh\n_apt:x:42:65534::/nonexistent:/bin/false\n'],
      ['etc/apt/sources.list', 'deb [trusted=yes] https://apt.example.com/ ./\n'],
    ]),
  ];
}

/** Does what a database server's package does, and rewrites the bundle of CAs as ca-certificates does. */
const AFTER_INSTALL = `#!/bin/sh -e
sed -i '$a greeter:x:101:0::/:/bin/false' /etc/passwd
mkdir -p /var/lib/greeter
chown greeter /var/lib/greeter
busybox start-stop-daemon -S -c greeter -x /bin/touch -n none /var/lib/greeter/data
cat /usr/local/share/ca-certificates/*.crt >/etc/ssl/certs/new
busybox mv /etc/ssl/certs/new /etc/ssl/certs/ca-certificates.crt
`;

/** apt.example.com, with one package: `greeter`, whose program prints "hello". */
export function startAptRepository() {
  const control =
    'Package: greeter\nVersion: 1\nArchitecture: all\nMaintainer: Nobody\nDescription: Greets\n';
  const files = {
    'DEBIAN/control': control,
    'DEBIAN/postinst': AFTER_INSTALL,
    'usr/bin/greeter': '#!/bin/sh\necho hello\n',
  };
  const folder = scratchFolder(files);
  for (const path of ['.', 'DEBIAN', ...Object.keys(files)]) chmodSync(join(folder, path), 0o755);
  const built = join(scratchFolder(), 'greeter.deb');
  execFileSync('dpkg-deb', ['-Zgzip', '--build', folder, built]);
  const deb = readFileSync(built);
  const sha256 = String(execFileSync('sha256sum', [built])).slice(0, 64);
  const served = {
    Packages: `${control}Filename: greeter.deb\nSize: ${deb.length}\nSHA256: ${sha256}\n`,
    'greeter.deb': deb,
  };
  return startHost('apt.example.com', ({ url }, response) => {
    const body = served[url.split('/').at(-1)];
    response.writeHead(body ? 200 : 404).end(body);
  });
}
