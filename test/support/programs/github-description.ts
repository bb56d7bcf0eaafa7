import { fileFromNpm } from '../program-cache.ts';

/** GitHub's own description of its REST API. The rest of the package is 385 MB. */
export default function githubDescription() {
  return fileFromNpm('@octokit/openapi@24.0.0', 'generated/api.github.com.json');
}
