import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { dirname, join, matchesGlob, resolve } from 'node:path';
import { packagedDigests } from './packaged-files.ts';

// Programs in /usr need their files in /etc, where operators also keep passwords, often in files that anyone may read.
// So a sandbox gets a file only if it is still exactly what its package installed, which anyone could download.

/** The sandbox has its own of these, or they are about running the machine. ssh stops at an unknown user's file. */
const LEFT_OUT =
  /^(alternatives|ssl\/(certs|private)|apt|dpkg|yum\.repos\.d|dnf|systemd|init\.d|rc.\.d|cron\..*|pam\..*|security|ssh\/sshd?_config\.d|logrotate\.d|skel|passwd|group|hosts|resolv\.conf|nsswitch\.conf)$/;

/** These are made or tuned on the machine. Programs fail without them, and they are no place for a credential. */
const KEPT_IF_CHANGED = [
  '{services,protocols,rpc,mime.types,timezone,localtime,papersize,ld.so.conf}',
  '{ld.so.conf.d,fonts,texmf,OpenCL/vendors}/**',
  'java*/**/{java.security,jvm*.cfg}',
  'ssl/openssl.cnf',
  'R/{ldpaths,Makeconf}',
];

/** A company's own package can install a credential. It would be in one of these, or look like this. */
const FOR_CREDENTIALS =
  /(^|\/)(settings(-security)?\.xml|\.?(npmrc|yarnrc|netrc|gemrc|condarc|pypirc)|pip\.conf|gitconfig|environment)$/;
const CREDENTIAL = /^([^#;\n]*:\/\/[^\s/:@]+:[^\s/@]+@|\s*-----BEGIN [A-Z ]*PRIVATE KEY)/m;
/** Packages ship example passwords, so this is looked for only in a file that was changed. */
const PASSWORD_SETTING = /^([^#;\n]*[\s._])?(password|passwd|token)\s*=\s*\S/im;

/** Each path is relative to /etc. */
export interface PublicEtc {
  files: Map<string, Buffer>;
  /** Their targets are absolute. */
  links: Map<string, string>;
  /** Files of packages that are left out because they were changed. */
  changed: string[];
}

/** What a sandbox may see of the /etc under `root`. The operator vouches for the files and folders in `chosen`. */
export async function findPublicEtc(root: string, chosen: string[]): Promise<PublicEtc> {
  const digests = await packagedDigests(root);
  const etc = join(root, 'etc');
  const found: PublicEtc = { files: new Map(), links: new Map(), changed: [] };
  const isChosen = (name: string): boolean =>
    chosen.some((path) => `/etc/${name}/`.startsWith(join(path, '/')));

  function consider(name: string): void {
    const digest = digests.get(name);
    const mayDiffer = KEPT_IF_CHANGED.some((pattern) => matchesGlob(name, pattern));
    if (!isChosen(name) && (!(digest || mayDiffer) || FOR_CREDENTIALS.test(name))) return;
    if (!isWorldReadable(join(etc, name))) return;
    const content = readFileSync(join(etc, name));
    const isAsInstalled =
      digest ===
      createHash(digest?.length === 32 ? 'md5' : 'sha256')
        .update(content)
        .digest('hex');
    const text = content.toString('latin1');
    const isPublic = !CREDENTIAL.test(text) && (isAsInstalled || (mayDiffer && !PASSWORD_SETTING.test(text)));
    if (isPublic || isChosen(name)) found.files.set(name, content);
    else found.changed.push(name);
  }

  function visit(folder: string): void {
    for (const entry of readdirSync(join(etc, folder), { withFileTypes: true })) {
      const name = join(folder, entry.name);
      if (LEFT_OUT.test(name)) continue;
      if (entry.isFile()) consider(name);
      else if (entry.isDirectory() && isWorldReadable(join(etc, name))) visit(name);
      else if (entry.isSymbolicLink()) {
        // A link gives nothing away: inside, it leads only to what the sandbox can see already.
        const target = resolve('/etc', dirname(name), readlinkSync(join(etc, name)));
        if (/^\/(usr|etc|lib|lib64|proc)\//.test(target)) found.links.set(name, target);
      }
    }
  }

  visit('');
  return found;
}

function isWorldReadable(path: string): boolean {
  const stats = statSync(path);
  const needed = stats.isDirectory() ? 0o005 : 0o004;
  return (stats.mode & needed) === needed;
}
