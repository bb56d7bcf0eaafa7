import type { Parts } from '../../base/parts.ts';
import { goTo, pageRoute } from '../../tenancy/browser/page.ts';
import { signedInAs } from '../../tenancy/browser/sign-in.ts';
import { signInView } from '../../tenancy/browser/sign-in-view.ts';

/** The link that an agent gives its user. The dashboard's own address is after a "#", which signing in would lose. */
export function approvalLinkRoutes(
  parts: Parts<'db' | 'clock' | 'identityProvider' | 'limits' | 'log' | 'publicUrl'>,
) {
  return [
    pageRoute(parts, {
      method: 'GET',
      path: '/approval/{id}',
      name: 'openApproval',
      summary: 'Leads to an approval in the dashboard, through the sign-in page if need be',
      async handle({ params, browser }) {
        const next = `/#/approvals/${encodeURIComponent(params.id)}`;
        if (await signedInAs(parts, browser)) return goTo(parts, next);
        return signInView(parts, browser, { reason: 'A call waits for approval. Sign in to see it.', next });
      },
    }),
  ];
}
