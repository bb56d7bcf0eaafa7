import { asObject } from '../../../src/engine/openapi/json.ts';
import { operationsIn } from '../documents.ts';
import { bearer, type Overlay } from '../overlay.ts';
import { OCTOKIT } from '../sources.ts';

/** Composio's slug is an operation's summary. For these it leaves out "a", "an" and "the". */
const WITHOUT_ARTICLES = `
  actions/cancel-workflow-run actions/delete-artifact actions/delete-environment-secret
  actions/delete-environment-variable actions/delete-org-secret actions/delete-org-variable
  actions/force-cancel-workflow-run agents/delete-org-secret agents/delete-org-variable
  apps/add-repo-to-installation-for-authenticated-user apps/check-token apps/delete-authorization
  apps/delete-token checks/get checks/get-suite code-scanning/get-alert codes-of-conduct/get-conduct-code
  codespaces/add-repository-for-secret-for-authenticated-user codespaces/delete-org-secret
  dependabot/delete-org-secret gists/check-is-starred gists/delete gists/delete-comment gists/fork
  gists/get gists/get-comment gists/get-revision git/get-commit gitignore/get-template
  issues/check-user-can-be-assigned issues/check-user-can-be-assigned-to-issue issues/delete-comment
  issues/delete-label issues/delete-milestone issues/get-label licenses/get orgs/assign-team-to-org-role
  orgs/assign-user-to-org-role orgs/block-user orgs/delete orgs/delete-webhook pulls/check-if-merged
  reactions/delete-for-commit-comment reactions/delete-for-issue reactions/delete-for-issue-comment
  reactions/delete-for-pull-request-comment repos/accept-invitation-for-authenticated-user
  repos/cancel-pages-deployment repos/delete-an-environment repos/delete-commit-comment
  repos/delete-deploy-key repos/delete-deployment repos/delete-deployment-branch-policy
  repos/delete-pages-site repos/get-commit-comment repos/get-custom-deployment-protection-rule
  repos/get-deploy-key repos/get-deployment repos/get-deployment-branch-policy repos/get-deployment-status
  security-advisories/get-global-advisory security-advisories/get-repository-advisory
  teams/add-or-update-membership-for-user-in-org users/block users/check-following-for-user users/follow`.split(
  /\s+/,
);

const SECRETS = /(repository|organization) (secret|variable|public key)s?$/;

/** Their names say only "update" or "merge", but these cannot be undone. A reference can be forced. */
const IRREVERSIBLE = /^(git\/update-ref|(pulls|repos)\/merge.*|repos\/transfer|orgs\/convert-member.*)$/;

const CREDENTIALS = [
  // These mint or check tokens.
  /\/(access_tokens|registration-token|remove-token|generate-jitconfig)$/,
  / \/(applications|app-manifests|credentials|installation\/token)\b/,
  // The replies of these hold tokens: for a private feed, for a runner's download, or those that were leaked.
  / \/feeds$/,
  /\/runners\/downloads$/,
  /\/secret-scanning\/alerts(\/\{alert_number\})?$/,
  // These would let in a key of the agent's own.
  /^POST (\/user|\/repos\/\{owner\}\/\{repo\})\/keys$/,
];

/** Only its tools and their extra origin are used: they join the hand-written toolkit. */
export const github: Overlay = {
  package: OCTOKIT,
  from: 'api.github.com',
  slug: 'github',
  name: 'GitHub',
  description: "The rest of GitHub's REST API.",
  category: 'developer tools',
  otherOrigins: ['https://uploads.github.com'],
  auth: bearer(),
  credentials: new RegExp(CREDENTIALS.map(({ source }) => source).join('|')),
  // Only a GitHub App's own key can call these.
  without: / \/(app|marketplace_listing)(\/|$)/,
  reads: /^POST (\/markdown|.*\/(generate-notes|bulk-list)$)/,
  override({ id, summary }) {
    const words = summary.toLowerCase().replaceAll("'", ' ');
    // Several products keep secrets under the same words. Those of Actions get the plain slug.
    const [product] = id.split('/');
    if (product !== 'actions' && SECRETS.test(words)) return { action: `${product} ${words}` };
    const action = WITHOUT_ARTICLES.includes(id) ? words.replace(/ (an?|the)(?= )/g, '') : words;
    return IRREVERSIBLE.test(id) ? { action, effect: 'unknown' } : { action };
  },
  prepare(document) {
    for (const { responses } of operationsIn(document)) {
      const byStatus = asObject(responses);
      // A download is described only as its redirect.
      if (byStatus[302] && !byStatus[200]) byStatus[200] = { content: { 'application/octet-stream': {} } };
    }
  },
};
