import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromDebian, fromNpm, installedOnce } from '../../test/support/program-cache.ts';
import { CACHE, IMAGES, ROOT } from './layout.ts';

const NODE_IMAGE = 'localhost/node:stand-in';

const BASE_CONTEXT = `mmdebstrap --quiet --variant=minbase --include=libatomic1 \
  --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-include=/usr/share/doc/*/copyright' \
  --dpkgopt='path-exclude=/usr/share/man/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
  bookworm debian.tar && cp -RL "$0" "$@" .`;

/** Builds an image and returns its archive. Layers are kept, so only what changed is built again. */
export function buildImage(name: keyof typeof IMAGES): string {
  if (name === 'pause') buildStandIn('pause', IMAGES.pause);
  else buildFromDockerfile(name);
  const archive = join(CACHE, `${name}-${process.pid}.tar`);
  rmSync(archive, { force: true });
  buildah('push', '--quiet', IMAGES[name], `docker-archive:${archive}:${IMAGES[name]}`);
  return archive;
}

function buildStandIn(target: string, tag: string): void {
  fromDebian('mmdebstrap');
  const parts = [process.execPath, join(fromNpm('npm@11.19.1'), 'npm'), fromDebian('catatonit')];
  const context = installedOnce(`image-base-${process.version}`, ['sh', '-c', BASE_CONTEXT, ...parts]);
  build(target, tag, ['--file', join(import.meta.dirname, 'base.Dockerfile'), context]);
}

function buildFromDockerfile(target: 'sandbox' | 'server'): void {
  buildStandIn('node', NODE_IMAGE);
  build(target, IMAGES[target], ['--build-arg', `NODE_IMAGE=${NODE_IMAGE}`, ...npmAsOnThisMachine(), ROOT]);
}

/** Lends the build this machine's registry and CAs, as mounts that no layer keeps. */
function npmAsOnThisMachine(): string[] {
  const registry = execFileSync('npm', ['config', 'get', 'registry'], { encoding: 'utf8' }).trim();
  const npmrc = join(CACHE, 'npmrc');
  writeFileSync(npmrc, `registry=${registry}\ncafile=/run/ca.crt\n`);
  return [`--volume=${npmrc}:/root/.npmrc:ro`, '--volume=/etc/ssl/certs/ca-certificates.crt:/run/ca.crt:ro'];
}

function build(target: string, tag: string, rest: string[]): void {
  const options = ['--layers', '--pull-never', '--format=docker', '--isolation=chroot'];
  buildah('build', ...options, '--target', target, '--tag', tag, ...rest);
}

/** Its mounts, and what it writes outside its store, end with it. */
function buildah(...args: string[]): void {
  const store = ['--root', join(CACHE, 'store'), '--runroot', join(CACHE, 'run'), '--storage-driver=overlay'];
  mkdirSync(CACHE, { recursive: true });
  const script =
    'for path in /var/lib /etc/cni; do [ ! -d $path ] || mount -t tmpfs tmpfs $path; done; exec "$0" "$@"';
  const command = ['unshare', '--mount', 'sh', '-c', script, fromDebian('buildah'), ...store, ...args];
  execFileSync('flock', [join(CACHE, 'store.lock'), ...command], { stdio: ['ignore', 2, 2] });
}
