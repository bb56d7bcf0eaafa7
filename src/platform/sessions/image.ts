import type { Database } from '../../base/database/database.ts';
import type { Parts } from '../../base/parts.ts';
import type { EnvironmentConfig } from '../environments/config.ts';
import type { Addition } from './additions.ts';
import { environmentOf } from './placeholders.ts';
import type { Preparation } from './preparation/preparation.ts';
import type { SessionRow } from './rows.ts';

/** What Docker searches in an image that sets no PATH. */
const DEFAULT_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
/** The first are for a user and a network that a sandbox does not have. The last would load a library into our programs. */
const IGNORED_VARIABLES = [
  'USER',
  'HOSTNAME',
  'NO_PROXY',
  'no_proxy',
  'ALL_PROXY',
  'all_proxy',
  'LD_PRELOAD',
];
/** Installing ca-certificates makes the bundle anew from one of these folders: Debian's and Alpine's, or Red Hat's. */
const CA_SOURCES = ['/usr/local/share/ca-certificates', '/etc/pki/ca-trust/source/anchors'];

/** The environment as a new session keeps it: with the digest that its image has now. */
export async function withImagePinned(
  { images }: Parts<'images'>,
  workspaceId: string,
  config: EnvironmentConfig,
): Promise<EnvironmentConfig> {
  const { image, image_secret } = config;
  return image ? { ...config, image: await images.pin({ workspaceId, image, image_secret }) } : config;
}

/** The cache may drop the image of a session that is idle. */
export async function hasLostImage({ images }: Parts<'images'>, session: SessionRow): Promise<boolean> {
  const { image } = environmentOf(session);
  return image !== undefined && !(await images.isHere(image));
}

export async function pullImage({ images }: Parts<'images'>, preparation: Preparation): Promise<void> {
  const { session, signal } = preparation;
  const { image, image_secret } = environmentOf(session);
  if (!image) return;
  const announce = (text: string): Promise<void> => preparation.announce(text);
  await images.ready({ workspaceId: session.workspace_id, image, image_secret }, { signal, announce });
}

export async function imageAddition(
  { images, proxy }: Parts<'images' | 'proxy'>,
  session: SessionRow,
): Promise<Addition> {
  const { image, image_secret } = environmentOf(session);
  if (!image) return {};
  const { env, ...ready } = await images.ready({
    workspaceId: session.workspace_id,
    image,
    image_secret,
  });
  // Our bash would warn at each start of an LC_ALL that its C library lacks. LANG does the same, quietly.
  const { PATH = DEFAULT_PATH, LC_ALL, ...others } = env;
  if (LC_ALL) others.LANG = LC_ALL;
  const files = {
    ...Object.fromEntries(CA_SOURCES.map((source) => [`${source}/tollgate.crt`, proxy.caCertificate])),
    '/etc/pki/tls/certs/ca-bundle.crt': proxy.caCertificate,
    // apt would download as a user of its own.
    '/etc/apt/apt.conf.d/00tollgate': 'APT::Sandbox::User "root";\n',
  };
  return {
    image: { ...ready, files },
    path: PATH.split(':').filter(Boolean),
    env: Object.fromEntries(Object.entries(others).filter(([name]) => !IGNORED_VARIABLES.includes(name))),
  };
}

/** Work holds its lease from before it looks for its image until its sandbox has ended. */
export async function imagesInUse(db: Database): Promise<string[]> {
  const working = await db
    .selectFrom('sessions')
    .select('environment')
    .where('id', 'in', db.selectFrom('leases').select('session_id'))
    .execute();
  return working.flatMap((session) => environmentOf(session).image ?? []);
}
