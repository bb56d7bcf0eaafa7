import { join } from 'node:path';
import { installedOnce } from '../program-cache.ts';

const PACKAGE = '@octokit/openapi@24.0.0';
const FILE = 'generated/api.github.com.json';

/** GitHub's own description of its REST API. The rest of the package is 385 MB. */
export default function githubDescription() {
  const script =
    'tar -xzf "$(npm pack --loglevel=error "$0")" --strip-components=1 "package/$1" && rm ./*.tgz';
  return join(installedOnce(`${PACKAGE}+rest`, ['sh', '-c', script, PACKAGE, FILE]), FILE);
}
