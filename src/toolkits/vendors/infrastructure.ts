import { AWESOME, CLOUDFLARE, CONNECTORS, DOCKER, repository, SWEEP } from './sources.ts';
import { type ByCategory, LISTED_REDIRECTS, NEEDS_OAUTH_APP, server } from './vendor-server.ts';

export const INFRASTRUCTURE: ByCategory = {
  'cloud infrastructure': [
    server('aws', 'AWS', 'https://aws-mcp.us-east-1.api.aws/mcp', SWEEP, {
      description: 'Call any AWS API, for files in S3 buckets, EC2 instances, Lambda functions and more.',
      aliases: ['Amazon Web Services', 'Amazon S3'],
      everydayNames: ['s3', 'ec2'],
      notes: [LISTED_REDIRECTS],
    }),
    server('aws_knowledge', 'AWS Knowledge', 'https://knowledge-mcp.global.api.aws', AWESOME, {
      description: 'Search AWS documentation, and see which regions have a service.',
      partOf: 'aws',
      takes: 'nothing',
    }),
    server(
      'aws_marketplace',
      'AWS Marketplace',
      'https://marketplace-mcp.us-east-1.api.aws/mcp',
      CONNECTORS,
      {
        description: 'Find and compare software that is sold on AWS Marketplace.',
        partOf: 'aws',
      },
    ),
    server('cloudflare_mcp', 'Cloudflare MCP', 'https://mcp.cloudflare.com/mcp', SWEEP, {
      description: "Call any of Cloudflare's API, from DNS to Workers.",
      sameAppAs: ['cloudflare'],
    }),
    server(
      'cloudflare_ai_gateway',
      'Cloudflare AI Gateway',
      'https://ai-gateway.mcp.cloudflare.com/mcp',
      SWEEP,
      {
        description: 'Search the logs of prompts and responses in AI Gateway.',
        partOf: 'cloudflare',
      },
    ),
    server(
      'cloudflare_audit_logs',
      'Cloudflare Audit Logs',
      'https://auditlogs.mcp.cloudflare.com/mcp',
      SWEEP,
      {
        description: 'See who changed what in a Cloudflare account.',
        partOf: 'cloudflare',
      },
    ),
    server(
      'cloudflare_containers',
      'Cloudflare Containers',
      'https://containers.mcp.cloudflare.com/mcp',
      SWEEP,
      {
        description: 'Run commands and edit files in a temporary container.',
        partOf: 'cloudflare',
      },
    ),
    server(
      'cloudflare_digital_experience_monitoring',
      'Cloudflare Digital Experience Monitoring',
      'https://dex.mcp.cloudflare.com/mcp',
      CLOUDFLARE,
      {
        description: "Read how devices, networks and apps perform for Cloudflare One's users.",
        aliases: ['Cloudflare DEX'],
        partOf: 'cloudflare',
      },
    ),
    server(
      'cloudflare_dns_analytics',
      'Cloudflare DNS Analytics',
      'https://dns-analytics.mcp.cloudflare.com/mcp',
      CLOUDFLARE,
      {
        description: "Report on DNS queries, and review a zone's DNS settings.",
        partOf: 'cloudflare',
      },
    ),
    server('cloudflare_docs', 'Cloudflare Docs', 'https://docs.mcp.cloudflare.com/mcp', CLOUDFLARE, {
      description: "Search Cloudflare's documentation.",
      partOf: 'cloudflare',
      takes: 'nothing',
    }),
    server('cloudflare_logpush', 'Cloudflare Logpush', 'https://logs.mcp.cloudflare.com/mcp', CLOUDFLARE, {
      description: 'Check the health of Logpush jobs.',
      partOf: 'cloudflare',
    }),
    server(
      'cloudflare_observability',
      'Cloudflare Observability',
      'https://observability.mcp.cloudflare.com/mcp',
      SWEEP,
      {
        description: 'Query the logs and metrics of Workers.',
        partOf: 'cloudflare',
      },
    ),
    server('cloudflare_one_casb', 'Cloudflare One CASB', 'https://casb.mcp.cloudflare.com/mcp', CLOUDFLARE, {
      description: "Find security misconfigurations in a company's SaaS apps.",
      partOf: 'cloudflare',
    }),
    server(
      'cloudflare_workers_bindings',
      'Cloudflare Workers Bindings',
      'https://bindings.mcp.cloudflare.com/mcp',
      SWEEP,
      {
        description: 'Manage the KV namespaces, R2 buckets and D1 databases of Workers.',
        partOf: 'cloudflare',
      },
    ),
    server(
      'cloudflare_workers_builds',
      'Cloudflare Workers Builds',
      'https://builds.mcp.cloudflare.com/mcp',
      SWEEP,
      {
        description: 'List the builds of Workers, and read their logs.',
        partOf: 'cloudflare',
      },
    ),
    server('digitalocean_apps', 'DigitalOcean Apps MCP', 'https://apps.mcp.digitalocean.com/mcp', SWEEP, {
      description: "Deploy and manage apps on DigitalOcean's App Platform.",
      partOf: 'digital_ocean',
    }),
    server(
      'digitalocean_databases',
      'DigitalOcean Databases MCP',
      'https://databases.mcp.digitalocean.com/mcp',
      SWEEP,
      {
        description: "Manage DigitalOcean's database clusters.",
        partOf: 'digital_ocean',
      },
    ),
    server(
      'digitalocean_droplets',
      'DigitalOcean Droplets MCP',
      'https://droplets.mcp.digitalocean.com/mcp',
      SWEEP,
      {
        description: "Create, resize and snapshot DigitalOcean's droplets.",
        partOf: 'digital_ocean',
      },
    ),
    server('fly_sprites', 'Fly Sprites', 'https://sprites.dev/mcp', SWEEP, {
      description: 'Create persistent Linux sandboxes on Fly.io, and run commands in them.',
    }),
    server('godaddy_mcp', 'GoDaddy MCP', 'https://api.godaddy.com/v1/domains/mcp', CONNECTORS, {
      description: 'Suggest domain names, and check with GoDaddy whether they are free.',
      partOf: 'godaddy',
      takes: 'nothing',
    }),
    server(
      'google_cloud_resource_manager',
      'Google Resource Manager MCP',
      'https://cloudresourcemanager.googleapis.com/mcp',
      SWEEP,
      {
        description: 'Search Google Cloud projects.',
        sameAppAs: ['google_cloud_projects'],
        notes: [NEEDS_OAUTH_APP],
      },
    ),
    server('google_cloud_run_mcp', 'Google Cloud Run MCP', 'https://run.googleapis.com/mcp', SWEEP, {
      description: 'Deploy and inspect Cloud Run services.',
      aliases: ['Cloud Run MCP'],
      sameAppAs: ['google_cloud_run'],
      notes: [NEEDS_OAUTH_APP],
    }),
    server(
      'google_compute_engine',
      'Google Compute Engine MCP',
      'https://compute.googleapis.com/mcp',
      SWEEP,
      {
        description: "Manage Compute Engine's virtual machines, disks and snapshots.",
        sameAppAs: ['google_compute'],
        notes: [NEEDS_OAUTH_APP],
      },
    ),
    server(
      'google_kubernetes_engine',
      'Google Kubernetes Engine MCP',
      'https://container.googleapis.com/mcp',
      SWEEP,
      {
        description: 'Inspect GKE clusters, node pools and their Kubernetes resources.',
        aliases: ['GKE MCP'],
        sameAppAs: ['google_gke'],
        notes: [NEEDS_OAUTH_APP],
      },
    ),
    server('heroku', 'Heroku', 'https://mcp.heroku.com/mcp', SWEEP, {
      description: 'Manage apps, dynos, add-ons and Postgres databases, and read logs.',
    }),
    server('pulumi', 'Pulumi', 'https://mcp.ai.pulumi.com/mcp', SWEEP, {
      description: 'Inspect infrastructure stacks and resources, and search the provider registry.',
    }),
    server('railway', 'Railway', 'https://mcp.railway.com/', SWEEP, {
      description: 'Manage projects, services, variables and deployments.',
      everydayNames: ['railway'],
    }),
    server('render_mcp', 'Render MCP', 'https://mcp.render.com/mcp', SWEEP, {
      description: 'Manage Render services and databases, and read their logs and metrics.',
      sameAppAs: ['render'],
      notes: [NEEDS_OAUTH_APP, 'An API key works too.'],
    }),
    server('vercel_mcp', 'Vercel MCP', 'https://mcp.vercel.com/', SWEEP, {
      description: 'Inspect Vercel projects, deployments and logs, and search its docs.',
      sameAppAs: ['vercel'],
      notes: ['It may take only OAuth apps that Vercel has registered.'],
    }),
  ],
  databases: [
    server('neon_mcp', 'Neon MCP', 'https://mcp.neon.tech/mcp', SWEEP, {
      description: 'Manage Neon projects and branches, and run SQL and migrations.',
      sameAppAs: ['neon'],
    }),
    server('googlebigquery_mcp', 'Google BigQuery MCP', 'https://bigquery.googleapis.com/mcp', SWEEP, {
      description: 'List BigQuery datasets and tables, and run SQL.',
      aliases: ['BigQuery MCP'],
      sameAppAs: ['googlebigquery'],
      notes: [NEEDS_OAUTH_APP],
    }),
    server('google_alloydb_mcp', 'Google AlloyDB MCP', 'https://alloydb.googleapis.com/mcp', SWEEP, {
      description: 'Manage AlloyDB clusters and instances, and run SQL.',
      aliases: ['AlloyDB MCP'],
      sameAppAs: ['google_alloydb'],
      notes: [NEEDS_OAUTH_APP],
    }),
    server('google_spanner_mcp', 'Google Spanner MCP', 'https://spanner.googleapis.com/mcp', SWEEP, {
      description: 'Manage Spanner instances and databases, and run SQL.',
      aliases: ['Spanner MCP'],
      sameAppAs: ['google_spanner'],
      notes: [NEEDS_OAUTH_APP],
    }),
    server('google_firestore', 'Google Firestore', 'https://firestore.googleapis.com/mcp', SWEEP, {
      description: 'Read and write the documents of Firestore collections.',
      aliases: ['Firestore'],
      notes: [NEEDS_OAUTH_APP],
    }),
    server('instantdb', 'InstantDB', 'https://mcp.instantdb.com/mcp', SWEEP, {
      description: 'Create apps, and manage their schemas and permissions.',
    }),
    server('mongodb_atlas', 'MongoDB Atlas', 'https://mcp.mongodb.com/', SWEEP, {
      description: 'Manage clusters, and query their collections and documents.',
      aliases: ['MongoDB'],
    }),
    server('motherduck', 'MotherDuck', 'https://api.motherduck.com/mcp', CONNECTORS, {
      description: 'Explore DuckDB databases in the cloud, and run SQL.',
    }),
    server('planetscale', 'PlanetScale', 'https://mcp.pscale.dev/mcp/planetscale', SWEEP, {
      description: 'Inspect database branches, schemas and slow queries, and run SQL.',
    }),
    server('prisma', 'Prisma', 'https://mcp.prisma.io/mcp', SWEEP, {
      description: 'Manage Prisma Postgres databases and backups, and run SQL.',
      aliases: ['Prisma Postgres'],
      everydayNames: ['prisma'],
    }),
    server(
      'turso',
      'Turso',
      'https://mcp.turso.ai/mcp',
      repository('tursodatabase/turso-docs', '2026-06-25'),
      {
        description: 'Manage SQLite databases in the cloud, and run SQL.',
      },
    ),
  ],
  monitoring: [
    server('datadog_mcp', 'Datadog MCP', 'https://mcp.datadoghq.com/v1/mcp', SWEEP, {
      description: 'Query Datadog logs, metrics, traces, monitors and incidents.',
      sameAppAs: ['datadog'],
    }),
    server('grafana_mcp', 'Grafana MCP', 'https://mcp.grafana.com/mcp', SWEEP, {
      description: "Query Grafana Cloud's dashboards, metrics, logs and alerts.",
      sameAppAs: ['grafana'],
    }),
    server('pagerduty_mcp', 'PagerDuty MCP', 'https://mcp.pagerduty.com/mcp', SWEEP, {
      description: 'Manage PagerDuty incidents, services and on-call schedules.',
      sameAppAs: ['pagerduty'],
      notes: [NEEDS_OAUTH_APP],
    }),
    server('axiom', 'Axiom', 'https://mcp.axiom.co/mcp', SWEEP, {
      description: 'Query logs and events, and check monitors.',
      everydayNames: ['axiom'],
    }),
    server('honeycomb', 'Honeycomb', 'https://mcp.honeycomb.io/mcp', SWEEP, {
      description: 'Query traces and events, and check triggers and SLOs.',
      everydayNames: ['honeycomb'],
    }),
    server(
      'new_relic',
      'New Relic',
      'https://mcp.newrelic.com/mcp/',
      repository('newrelic/claude-code-plugin', '2026-09'),
      {
        description: 'Query telemetry with NRQL, and inspect alerts, errors and logs.',
      },
    ),
    server('incident_io', 'incident.io', 'https://mcp.incident.io/mcp', CONNECTORS, {
      description: 'Manage incidents, alerts, escalations and on-call schedules.',
    }),
    server(
      'rootly',
      'Rootly',
      'https://mcp.rootly.com/mcp',
      repository('Rootly-AI-Labs/Rootly-MCP-server', '2026-04-10'),
      {
        description: 'Manage incidents, alerts and on-call schedules.',
      },
    ),
    server('globalping', 'Globalping', 'https://mcp.globalping.dev/mcp', SWEEP, {
      description: 'Run ping, traceroute, DNS and HTTP tests from probes around the world.',
    }),
    server('polar_signals', 'Polar Signals', 'https://api.polarsignals.com/api/mcp/', DOCKER, {
      description: 'Query continuous profiles of CPU and memory use.',
      takes: 'key',
    }),
  ],
  'monitoring & security': [
    server('malware_patrol', 'Malware Patrol', 'https://mcp.malwarepatrol.net/v1', AWESOME, {
      description: 'Look up threat actors and their indicators of compromise.',
      takes: 'key',
    }),
  ],
};
