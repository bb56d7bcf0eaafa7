import { isAbsolute } from 'node:path';
import { HOME_DIR } from '../../sandbox/driver.ts';
import type { Mirrors } from '../environments/registries.ts';
import { type Addition, combine } from './additions.ts';
import { environmentOf } from './placeholders.ts';
import type { SessionRow } from './rows.ts';

const MAVEN_SETTINGS = 'tollgate/maven-settings.xml';

/** Toolchains are read-only, so what is installed "globally" goes to the home folder. */
const INSTALLS_IN_HOME: Addition = {
  path: ['.local/bin', '.cargo/bin', 'go/bin', '.gem/bin'].map((folder) => `${HOME_DIR}/${folder}`),
  env: {
    NPM_CONFIG_PREFIX: `${HOME_DIR}/.local`,
    PNPM_HOME: `${HOME_DIR}/.local/bin`,
    // pip then installs for the user, since it cannot write anywhere else.
    PIP_BREAK_SYSTEM_PACKAGES: '1',
    CARGO_HOME: `${HOME_DIR}/.cargo`,
    GOPATH: `${HOME_DIR}/go`,
  },
};

/** The schema of a mirror's URL allows no character that means anything to XML or to a shell. */
const POINT_AT: Record<keyof Mirrors, (url: string) => Addition> = {
  npm: (url) => ({
    env: {
      NPM_CONFIG_REGISTRY: url,
      pnpm_config_registry: url,
      YARN_NPM_REGISTRY_SERVER: url,
      COREPACK_NPM_REGISTRY: url.replace(/\/$/, ''),
    },
  }),
  pypi: (url) => ({
    env: {
      PIP_INDEX_URL: url,
      UV_DEFAULT_INDEX: url,
      PIPENV_PYPI_MIRROR: url,
      ...(url.startsWith('http:') && { PIP_TRUSTED_HOST: new URL(url).host }),
    },
  }),
  maven: (url) => ({
    etcFiles: {
      [MAVEN_SETTINGS]: `<settings><mirrors><mirror><id>mirror</id><mirrorOf>central</mirrorOf><url>${url}</url></mirror></mirrors></settings>\n`,
      // Every version of Maven's launcher reads this file, where only 3.9 reads MAVEN_ARGS.
      mavenrc: `set -- --global-settings /etc/${MAVEN_SETTINGS} "$@"\n`,
    },
    env: { MVNW_REPOURL: url.replace(/\/$/, '') },
  }),
  go: (url) => ({ env: { GOPROXY: url } }),
};

/** Tells package managers where to download from, and where to install. */
export function packageManagersAddition(_parts: unknown, session: SessionRow): Addition {
  const { network, env } = environmentOf(session);
  const mirrors = Object.entries(network.mirrors ?? {}).map(([name, url]) =>
    url ? POINT_AT[name as keyof Mirrors](url) : {},
  );
  const venv = String(env.VIRTUAL_ENV);
  const activated = isAbsolute(venv) ? { path: [`${venv}/bin`], env: { UV_PROJECT_ENVIRONMENT: venv } } : {};
  return combine([INSTALLS_IN_HOME, ...mirrors, activated]);
}
