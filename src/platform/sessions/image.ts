import type { Database } from '../../base/database/database.ts';
import type { Parts } from '../../base/parts.ts';
import type { EnvironmentConfig } from '../environments/config.ts';
import type { Addition } from './additions.ts';
import { environmentOf } from './placeholders.ts';
import type { Preparation } from './preparation/preparation.ts';
import type { SessionRow } from './rows.ts';

/** What Docker searches in an image that sets no PATH. */
const DEFAULT_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
/** An image sets these for its own user and network, which a sandbox does not have. */
const IGNORED_VARIABLES = ['USER', 'HOSTNAME', 'NO_PROXY', 'no_proxy', 'ALL_PROXY', 'all_proxy'];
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

export async function pullImage({ images }: Parts<'images'>, preparation: Preparation): Promise<void> {
  const { session, signal } = preparation;
  const { image, image_secret } = environmentOf(session);
  if (!image) return;
  const announce = (text: string): Promise<void> => preparation.announce(text);
  await images.ready({ workspaceId: session.workspace_id, image, image_secret }, { signal, announce });
}

/** It pulls the image again if the cache has lost it. */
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
  const { PATH = DEFAULT_PATH, ...others } = env;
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
