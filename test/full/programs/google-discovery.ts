import { join } from 'node:path';
import { installedOnce } from '../../support/programs.ts';

const CLIENT = 'google-api-python-client=2.193.0';

/** The folder of Google's discovery documents, which its Python client ships. Python itself is not needed. */
export default function googleDiscovery() {
  const create =
    'micromamba create --yes --quiet --override-channels -c conda-forge --no-deps --prefix ./env';
  const link = 'ln -s "$(find ./env -type d -path "*discovery_cache/documents")" documents';
  return join(installedOnce(CLIENT, ['sh', '-c', `${create} ${CLIENT} && ${link}`]), 'documents');
}
