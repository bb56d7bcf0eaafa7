import { AWESOME, CONNECTORS, DOCKER, MCPTEST, PLUGINS, repository, SWEEP } from './sources.ts';
import { type ByCategory, NEEDS_OAUTH_APP, server } from './vendor-server.ts';

export const DEVELOPMENT: ByCategory = {
  'developer tools': [
    server('github_mcp', 'GitHub MCP', 'https://api.githubcopilot.com/mcp', SWEEP, {
      description: 'Work with GitHub repositories, issues, pull requests and Actions.',
      sameAppAs: ['github'],
      notes: [NEEDS_OAUTH_APP, 'A personal access token works too.'],
    }),
    server('gitlab_mcp', 'GitLab MCP', 'https://gitlab.com/api/v4/mcp', SWEEP, {
      description: 'Work with issues, merge requests and pipelines on GitLab.com.',
      sameAppAs: ['gitlab'],
    }),
    server('sentry_mcp', 'Sentry MCP', 'https://mcp.sentry.dev/mcp', SWEEP, {
      description: 'Search Sentry issues, errors and traces, and find their causes.',
      sameAppAs: ['sentry'],
    }),
    server('supabase_mcp', 'Supabase MCP', 'https://mcp.supabase.com/mcp', SWEEP, {
      description: 'Manage Supabase projects, run SQL and migrations, and deploy edge functions.',
      sameAppAs: ['supabase'],
    }),
    server('circleci_mcp', 'CircleCI MCP', 'https://mcp.circleci.com/v1/mcp', SWEEP, {
      description: 'Inspect CircleCI pipelines, failed jobs and test results.',
      sameAppAs: ['circleci'],
      notes: ['It takes only loopback redirect addresses and those that it has listed.'],
    }),
    server('buildkite', 'Buildkite', 'https://mcp.buildkite.com/mcp', SWEEP, {
      description: 'Inspect pipelines, builds, job logs and test results.',
    }),
    server('postman_mcp', 'Postman MCP', 'https://mcp.postman.com/mcp', SWEEP, {
      description: 'Manage Postman collections, environments, mocks and API specs.',
      sameAppAs: ['postman'],
    }),
    server(
      'swaggerhub_mcp',
      'SwaggerHub MCP',
      'https://swagger.mcp.smartbear.com/mcp',
      repository('SmartBear/smartbear-mcp', '2026-08-20'),
      {
        description: 'Manage API definitions and documentation portals in SwaggerHub.',
        sameAppAs: ['swaggerhub'],
      },
    ),
    server('base44', 'Base44', 'https://app.base44.com/mcp', CONNECTORS, {
      description: 'Build and edit apps from a prompt, and query their data.',
    }),
    server('cortex', 'Cortex', 'https://mcp.cortex.io/mcp', AWESOME, {
      description: "Query a service catalog's owners, scorecards and initiatives.",
      everydayNames: ['cortex'],
      takes: 'key',
    }),
    server('port_io', 'Port.io', 'https://mcp.port.io/v1', AWESOME, {
      description: "Query a developer portal's software catalog, and run its self-service actions.",
    }),
    server('grafbase', 'Grafbase', 'https://api.grafbase.com/mcp', DOCKER, {
      description: 'Inspect federated GraphQL graphs and their schemas.',
    }),
    server('greptile', 'Greptile', 'https://api.greptile.com/mcp', PLUGINS, {
      description: 'Read and start AI code reviews of pull requests.',
      takes: 'key',
    }),
    server('jam', 'Jam', 'https://mcp.jam.dev/mcp', SWEEP, {
      description: 'Read bug recordings, with their console logs and network requests.',
      everydayNames: ['jam'],
    }),
    server('ketryx', 'Ketryx', 'https://app.ketryx.com/api/mcp', CONNECTORS, {
      description: 'Search the requirements, risks and tests of regulated software.',
    }),
    server('semgrep', 'Semgrep', 'https://mcp.semgrep.ai/mcp', SWEEP, {
      description: 'Scan code for security vulnerabilities, and read the findings.',
    }),
    server('zenable', 'Zenable', 'https://mcp.zenable.app/', AWESOME, {
      description: "Check code against a team's own requirements and policies.",
    }),
    server('workos', 'WorkOS', 'https://mcp.workos.com/mcp', SWEEP, {
      description: "Manage an app's organizations, users and single sign-on.",
    }),
    server(
      'openzeppelin_solidity_contracts',
      'OpenZeppelin Solidity',
      'https://mcp.openzeppelin.com/contracts/solidity/mcp',
      DOCKER,
      {
        description: 'Generate Solidity smart contracts for tokens, accounts and governance.',
        aliases: ['OpenZeppelin'],
        takes: 'nothing',
      },
    ),
    server(
      'openzeppelin_cairo_contracts',
      'OpenZeppelin Cairo',
      'https://mcp.openzeppelin.com/contracts/cairo/mcp',
      DOCKER,
      {
        description: 'Generate Cairo smart contracts for Starknet.',
        takes: 'nothing',
      },
    ),
    server(
      'openzeppelin_stellar_contracts',
      'OpenZeppelin Stellar',
      'https://mcp.openzeppelin.com/contracts/stellar/mcp',
      DOCKER,
      {
        description: 'Generate smart contracts for tokens on Stellar.',
        takes: 'nothing',
      },
    ),
    server(
      'openzeppelin_stylus_contracts',
      'OpenZeppelin Stylus',
      'https://mcp.openzeppelin.com/contracts/stylus/mcp',
      DOCKER,
      {
        description: 'Generate Rust smart contracts for Arbitrum Stylus.',
        takes: 'nothing',
      },
    ),
    server('context7_mcp', 'Context7', 'https://mcp.context7.com/mcp', MCPTEST, {
      description: "Get a programming library's current documentation and code examples.",
      takes: 'nothing',
    }),
    server('deepwiki_mcp', 'DeepWiki', 'https://mcp.deepwiki.com/mcp', MCPTEST, {
      description: 'Read generated wikis of public GitHub repositories, and ask about their code.',
      takes: 'nothing',
    }),
    server('ref', 'Ref.tools', 'https://api.ref.tools/mcp', SWEEP, {
      description: 'Search and read the documentation of APIs and libraries.',
      everydayNames: ['ref'],
    }),
    server('stack_overflow', 'Stack Overflow', 'https://mcp.stackoverflow.com', AWESOME, {
      description: 'Search programming questions, and read their answers.',
      everydayNames: ['stack overflow'],
    }),
    server('astro_docs', 'Astro Docs', 'https://mcp.docs.astro.build/mcp', DOCKER, {
      description: 'Search the documentation of the Astro web framework.',
      takes: 'nothing',
    }),
    server(
      'autodesk_product_help',
      'Autodesk Product Help',
      'https://developer.api.autodesk.com/knowledge/public/v1/mcp',
      CONNECTORS,
      {
        description: 'Search the help for AutoCAD, Revit and other Autodesk products.',
        takes: 'nothing',
      },
    ),
    server('clerk', 'Clerk', 'https://mcp.clerk.com/mcp', CONNECTORS, {
      description: "Get code snippets for adding sign-in with Clerk's SDKs.",
      everydayNames: ['clerk'],
      takes: 'nothing',
    }),
    server('docker_docs', 'Docker Docs', 'https://mcp-docs.docker.com/mcp', DOCKER, {
      description: 'Search the documentation of Docker.',
    }),
    server('graphos_mcp_tools', 'Apollo GraphOS', 'https://mcp.apollographql.com', CONNECTORS, {
      description: 'Search the documentation of Apollo GraphQL and its connectors.',
      aliases: ['GraphOS'],
      takes: 'nothing',
    }),
    server('microsoft_learn', 'Microsoft Learn', 'https://learn.microsoft.com/api/mcp', CONNECTORS, {
      description: "Search and read Microsoft's documentation and code samples.",
      aliases: ['Microsoft Docs'],
      takes: 'nothing',
    }),
    server('pg_aiguide', 'pg-aiguide', 'https://mcp.tigerdata.com/docs', CONNECTORS, {
      description: 'Search the PostgreSQL and TimescaleDB manuals, and read advice on schemas.',
      takes: 'nothing',
    }),
  ],
  'artificial intelligence': [
    server('hugging_face', 'Hugging Face', 'https://huggingface.co/mcp?login', SWEEP, {
      description: 'Search machine learning models, datasets, papers and Spaces.',
    }),
    server('mem0', 'Mem0', 'https://mcp.mem0.ai/mcp', SWEEP, {
      description: "Store and search an agent's long-term memories.",
    }),
    server('needle', 'Needle', 'https://mcp.needle.app/mcp', DOCKER, {
      description: 'Add documents to collections, and search them by meaning.',
      everydayNames: ['needle'],
      takes: 'key',
    }),
    server('resemble_ai', 'Resemble AI', 'https://mcp.resemble.ai/sse', AWESOME, {
      description: "Read the documentation of Resemble's voice cloning and speech API.",
      transport: 'sse',
      takes: 'nothing',
    }),
    server('wayfound', 'Wayfound', 'https://app.wayfound.ai/sse', DOCKER, {
      description: 'Supervise AI agents, and read reviews of their sessions.',
      transport: 'sse',
      takes: 'key',
    }),
    server('wolfram', 'Wolfram', 'https://agenttools.wolfram.com/mcp', AWESOME, {
      description: 'Compute math and science answers with Wolfram Alpha and the Wolfram Language.',
      aliases: ['Wolfram Alpha'],
      takes: 'nothing',
    }),
  ],
  'ai web scraping': [
    server('exa_mcp', 'Exa MCP', 'https://mcp.exa.ai/mcp', CONNECTORS, {
      description: 'Search the web and code, and read pages, with Exa.',
      sameAppAs: ['exa'],
      takes: 'nothing',
    }),
    server('firecrawl_mcp', 'Firecrawl MCP', 'https://mcp.firecrawl.dev/v2/mcp-oauth', SWEEP, {
      description: 'Scrape, crawl and search the web with Firecrawl.',
      sameAppAs: ['firecrawl'],
    }),
    server('tavily_mcp', 'Tavily MCP', 'https://mcp.tavily.com/mcp', SWEEP, {
      description: 'Search the web, and extract and crawl pages, with Tavily.',
      sameAppAs: ['tavily'],
    }),
    server('parallel_search', 'Parallel Search', 'https://search-mcp.parallel.ai/mcp', AWESOME, {
      description: 'Search the web, and read excerpts of pages.',
      aliases: ['Parallel.ai'],
      everydayNames: ['parallel search'],
    }),
    server('parallel_task', 'Parallel Task', 'https://task-mcp.parallel.ai/mcp', AWESOME, {
      description: 'Run deep research on the web, and enrich lists with what it finds.',
      everydayNames: ['parallel task'],
    }),
    server('dappier', 'Dappier', 'https://mcp.dappier.com/mcp', DOCKER, {
      description: 'Search the live web, and licensed news, sports and market data.',
      takes: 'key',
    }),
  ],
  'web scraping': [
    server('apify', 'Apify', 'https://mcp.apify.com/', SWEEP, {
      description: 'Find and run ready-made scrapers, and read their datasets.',
    }),
    server('brightdata', 'Bright Data', 'https://mcp.brightdata.com/mcp', DOCKER, {
      description: 'Scrape and browse sites that block bots, and search the web.',
    }),
    server(
      'scrapfly',
      'Scrapfly',
      'https://mcp.scrapfly.io/mcp',
      repository('scrapfly/scrapfly-mcp', '2026-04-27'),
      {
        description: 'Scrape pages, extract their data and take screenshots.',
      },
    ),
    server('search_api', 'SearchAPI', 'https://www.searchapi.io/mcp', AWESOME, {
      description: 'Get results from Google and other search engines.',
      everydayNames: ['search api'],
      takes: 'key',
    }),
    server('simplescraper', 'Simplescraper', 'https://mcp.simplescraper.io/mcp', AWESOME, {
      description: 'Extract structured data from pages, and run saved scraping recipes.',
    }),
    server(
      'cloudflare_browser_rendering',
      'Cloudflare Browser Rendering',
      'https://browser.mcp.cloudflare.com/mcp',
      SWEEP,
      {
        description: 'Render a page in a browser, as Markdown or a screenshot.',
        partOf: 'cloudflare',
      },
    ),
  ],
  'website builders': [
    server('webflow_mcp', 'Webflow MCP', 'https://mcp.webflow.com/mcp', SWEEP, {
      description: 'Manage Webflow sites, pages and CMS collections.',
      sameAppAs: ['webflow'],
    }),
    server('wix', 'Wix', 'https://mcp.wix.com/mcp', SWEEP, {
      description: 'Manage sites, with their stores, bookings and blogs.',
    }),
    server('wordpress', 'WordPress.com', 'https://public-api.wordpress.com/wpcom/v2/mcp/v1', CONNECTORS, {
      description: "Manage a site's blog posts, pages and comments, and read its statistics.",
    }),
    server('sanity', 'Sanity', 'https://mcp.sanity.io/', SWEEP, {
      description: 'Query and edit structured content, schemas and releases.',
      aliases: ['Sanity.io'],
      everydayNames: ['sanity'],
    }),
    server(
      'adobe_experience_manager',
      'Adobe Experience Manager',
      'https://mcp.adobeaemcloud.com/adobe/mcp/aem',
      CONNECTORS,
      {
        description: "Read and edit a site's pages, content fragments and assets.",
        aliases: ['AEM'],
      },
    ),
  ],
};
