import type { ComponentType } from 'react';
import type { IconName } from './components/icon.tsx';
import { CallPage } from './pages/activity/call.tsx';
import { ActivityPage } from './pages/activity/page.tsx';
import { ApprovalPage } from './pages/approvals/approval.tsx';
import { ApprovalsPage } from './pages/approvals/list.tsx';
import { BillingPage } from './pages/billing.tsx';
import { ArtifactsPage } from './pages/compute/artifacts.tsx';
import { DeploymentPage, DeploymentsPage } from './pages/compute/deployments.tsx';
import { JobPage, JobsPage } from './pages/compute/jobs.tsx';
import { EnvironmentPage, NewEnvironmentPage } from './pages/environments/editor.tsx';
import { EnvironmentsPage } from './pages/environments/list.tsx';
import { HistoryPage } from './pages/history.tsx';
import { HomePage } from './pages/home.tsx';
import { CatalogPage } from './pages/integrations/catalog.tsx';
import { ToolPage } from './pages/integrations/tool.tsx';
import { ToolkitPage } from './pages/integrations/toolkit.tsx';
import { KeysPage } from './pages/keys.tsx';
import { McpClientsPage } from './pages/mcp-clients.tsx';
import { PeoplePage } from './pages/people.tsx';
import { SecretsPage } from './pages/secrets.tsx';
import { SessionsPage } from './pages/sessions/list.tsx';
import { SessionPage } from './pages/sessions/session.tsx';
import { TriggersPage } from './pages/triggers/list.tsx';
import { TriggerPage } from './pages/triggers/trigger.tsx';
import { UsagePage } from './pages/usage.tsx';
import { WebhookPage, WebhooksPage } from './pages/webhooks.tsx';

/** One entry of the sidebar. */
interface Area {
  group: string;
  title: string;
  icon: IconName;
  href: string;
  /** The API route without which its pages would be of no use. */
  needs: string;
  /** By what follows `href` in their address. */
  pages: Record<string, ComponentType>;
}

export const AREAS: Area[] = [
  { group: '', title: 'Overview', icon: 'home', href: '/', needs: 'listSessions', pages: { '': HomePage } },
  {
    group: '',
    title: 'Sessions',
    icon: 'session',
    href: '/sessions',
    needs: 'listSessions',
    pages: { '': SessionsPage, '/:id': SessionPage },
  },
  {
    group: '',
    title: 'Approvals',
    icon: 'approval',
    href: '/approvals',
    needs: 'listApprovals',
    pages: { '': ApprovalsPage, '/:id': ApprovalPage },
  },
  {
    group: '',
    title: 'Activity',
    icon: 'activity',
    href: '/activity',
    needs: 'listToolCalls',
    pages: { '': ActivityPage, '/:id': CallPage },
  },
  {
    group: '',
    title: 'Environments',
    icon: 'environment',
    href: '/environments',
    needs: 'listEnvironments',
    pages: { '': EnvironmentsPage, '/new': NewEnvironmentPage, '/:id': EnvironmentPage },
  },
  {
    group: '',
    title: 'Triggers',
    icon: 'trigger',
    href: '/triggers',
    needs: 'listTriggers',
    pages: { '': TriggersPage, '/:id': TriggerPage },
  },
  {
    group: '',
    title: 'Usage',
    icon: 'usage',
    href: '/usage',
    needs: 'getDailyUsage',
    pages: { '': UsagePage },
  },
  {
    group: 'Compute',
    title: 'Training jobs',
    icon: 'job',
    href: '/jobs',
    needs: 'listTrainingJobs',
    pages: { '': JobsPage, '/:id': JobPage },
  },
  {
    group: 'Compute',
    title: 'Deployments',
    icon: 'deployment',
    href: '/deployments',
    needs: 'listDeployments',
    pages: { '': DeploymentsPage, '/:id': DeploymentPage },
  },
  {
    group: 'Compute',
    title: 'Models and data',
    icon: 'data',
    href: '/models',
    needs: 'listModels',
    pages: { '': ArtifactsPage },
  },
  {
    group: 'Settings',
    title: 'Integrations',
    icon: 'integration',
    href: '/integrations',
    needs: 'listToolkitsV31',
    pages: { '': CatalogPage, '/:slug': ToolkitPage, '/:slug/:tool': ToolPage },
  },
  {
    group: 'Settings',
    title: 'Secrets',
    icon: 'secret',
    href: '/secrets',
    needs: 'listSecrets',
    pages: { '': SecretsPage },
  },
  {
    group: 'Settings',
    title: 'People',
    icon: 'person',
    href: '/people',
    needs: 'createPerson',
    pages: { '': PeoplePage },
  },
  {
    group: 'Settings',
    title: 'API keys',
    icon: 'key',
    href: '/keys',
    needs: 'listApiKeys',
    pages: { '': KeysPage },
  },
  {
    group: 'Settings',
    title: 'MCP clients',
    icon: 'client',
    href: '/clients',
    needs: 'listMcpClients',
    pages: { '': McpClientsPage },
  },
  {
    group: 'Settings',
    title: 'Webhooks',
    icon: 'webhook',
    href: '/webhooks',
    needs: 'listWebhooks',
    pages: { '': WebhooksPage, '/:id': WebhookPage },
  },
  {
    group: 'Settings',
    title: 'History',
    icon: 'history',
    href: '/history',
    needs: 'listHistory',
    pages: { '': HistoryPage },
  },
  {
    group: 'Settings',
    title: 'Billing',
    icon: 'billing',
    href: '/billing',
    needs: 'getBalance',
    pages: { '': BillingPage },
  },
];
