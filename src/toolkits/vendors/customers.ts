import { AWESOME, CONNECTORS, CURSOR, DOCKER, repository, SWEEP, WORK_PLUGINS, ZOOM } from './sources.ts';
import { type ByCategory, LISTED_REDIRECTS, NEEDS_OAUTH_APP, server } from './vendor-server.ts';

export const CUSTOMERS: ByCategory = {
  crm: [
    server('hubspot_mcp', 'HubSpot MCP', 'https://mcp.hubspot.com/', SWEEP, {
      description: 'Search, create and update HubSpot contacts, companies, deals and tickets.',
      sameAppAs: ['hubspot'],
      notes: [NEEDS_OAUTH_APP],
    }),
    server('attio_mcp', 'Attio MCP', 'https://mcp.attio.com/mcp', SWEEP, {
      description: 'Search, create and update Attio records, notes and tasks.',
      sameAppAs: ['attio'],
    }),
    server('apollo_mcp', 'Apollo MCP', 'https://mcp.apollo.io/mcp', CURSOR, {
      description: 'Find and enrich people and companies in Apollo, and add contacts to sequences.',
      aliases: ['Apollo.io MCP'],
      sameAppAs: ['apollo'],
    }),
    server('close', 'Close', 'https://mcp.close.com/mcp', SWEEP, {
      description: 'Search and update sales leads, contacts, opportunities and activities.',
      aliases: ['Close CRM', 'Close.com'],
      everydayNames: ['close'],
    }),
    server('clarify', 'Clarify', 'https://api.clarify.ai/mcp', CONNECTORS, {
      description: 'Query, create and update CRM records of people, companies and deals.',
      everydayNames: ['clarify'],
    }),
    server('day_ai', 'Day AI', 'https://day.ai/api/mcp', CONNECTORS, {
      description: "Search and update a CRM's people, organizations, opportunities and meetings.",
      everydayNames: ['day ai'],
    }),
    server('blackbaud', 'Blackbaud', 'https://mcp.sky.blackbaud.com/', CONNECTORS, {
      description: "Look up a nonprofit's constituents, donors and fundraising events.",
      aliases: ["Raiser's Edge"],
    }),
  ],
  'crm & sales': [
    server('clay', 'Clay', 'https://api.clay.com/v3/mcp', CURSOR, {
      description: 'Find and enrich contacts and companies for prospecting.',
      everydayNames: ['clay'],
    }),
    server('common_room', 'Common Room', 'https://mcp.commonroom.io/mcp', CONNECTORS, {
      description: 'Research accounts and contacts by their buying signals.',
      everydayNames: ['common room'],
    }),
    server('crossbeam', 'Crossbeam', 'https://mcp.crossbeam.com', CONNECTORS, {
      description: 'See which accounts overlap with those of partners.',
      everydayNames: ['crossbeam'],
    }),
    server('gong', 'Gong', 'https://mcp.gong.io/mcp', CURSOR, {
      description: 'Ask about sales calls, accounts and deals.',
      everydayNames: ['gong'],
      notes: [NEEDS_OAUTH_APP],
    }),
    server('harmonic', 'Harmonic', 'https://mcp.api.harmonic.ai', CONNECTORS, {
      description: 'Find and enrich startups, their founders and their staff.',
      everydayNames: ['harmonic'],
    }),
    server('lusha', 'Lusha', 'https://mcp.lusha.com/', CONNECTORS, {
      description: 'Find B2B contacts and companies, with email addresses and phone numbers.',
    }),
    server('outreach', 'Outreach', 'https://api.outreach.io/mcp/', CONNECTORS, {
      description: 'Look up sales prospects, accounts, sequences and call recordings.',
      aliases: ['Outreach.io'],
      everydayNames: ['outreach'],
    }),
    server('sybill', 'Sybill', 'https://mcp.sybill.ai/mcp', CONNECTORS, {
      description: 'Ask about sales calls, deals and the pipeline.',
    }),
    server('vibe_prospecting', 'Vibe Prospecting', 'https://vibeprospecting.explorium.ai/mcp', CONNECTORS, {
      description: 'Build, enrich and export lists of companies and prospects.',
    }),
    server('zocks', 'Zocks', 'https://mcp.zocks.io/v1/mcp', CONNECTORS, {
      description: "Search a financial advisor's client meetings, contacts and insights.",
    }),
    server('zoominfo', 'ZoomInfo', 'https://mcp.zoominfo.com/mcp', CONNECTORS, {
      description: 'Search and enrich B2B contacts and companies.',
    }),
    server(
      'zoom_revenue_accelerator',
      'Zoom Revenue Accelerator',
      'https://mcp.zoom.us/mcp/revenue_accelerator/streamable',
      ZOOM,
      {
        description: 'Read the analyses of sales conversations and deals in Zoom.',
        partOf: 'zoom',
        notes: [NEEDS_OAUTH_APP],
      },
    ),
    server('g2', 'G2', 'https://mcp.g2.com/mcp', CONNECTORS, {
      description: 'Read software reviews, buyer intent and research on competitors.',
      everydayNames: ['g2'],
    }),
  ],
  'customer support': [
    server('intercom_mcp', 'Intercom MCP', 'https://mcp.intercom.com/mcp', SWEEP, {
      description: 'Search and read Intercom conversations and contacts.',
      sameAppAs: ['intercom'],
      notes: [LISTED_REDIRECTS],
    }),
    server('devrev', 'DevRev', 'https://api.devrev.ai/mcp/v1', CONNECTORS, {
      description: 'Search, create and update support tickets and product issues.',
    }),
    server('enterpret', 'Enterpret', 'https://wisdom-api.enterpret.com/server/mcp', CONNECTORS, {
      description: 'Query customer feedback from every channel, by theme and account.',
    }),
    server('gainsight_staircase_ai', 'Staircase AI', 'https://mcp.staircase.ai/mcp', CONNECTORS, {
      description: "Ask about customers' health, sentiment and churn risk.",
      aliases: ['Gainsight'],
    }),
    server('lorikeet', 'Lorikeet', 'https://api.lorikeetcx.ai/v1/mcp', CONNECTORS, {
      description: "Inspect and configure an AI support agent's workflows and tickets.",
      everydayNames: ['lorikeet'],
    }),
    server('pylon', 'Pylon', 'https://mcp.usepylon.com/', CONNECTORS, {
      description: 'Search, create and update support issues, and look up accounts.',
      everydayNames: ['pylon'],
    }),
    server('unthread', 'Unthread', 'https://app.unthread.io/api/mcp', CONNECTORS, {
      description: 'Manage support tickets that come from Slack, and report on them.',
    }),
  ],
  'phone & sms': [
    server('quo', 'Quo', 'https://mcp.quo.com/mcp', CONNECTORS, {
      description: 'Send text messages, manage contacts and read call transcripts.',
      aliases: ['OpenPhone'],
      everydayNames: ['quo'],
    }),
    server('telnyx_mcp', 'Telnyx MCP', 'https://api.telnyx.com/v2/mcp', DOCKER, {
      description: 'Send messages, place calls and manage phone numbers with Telnyx.',
      sameAppAs: ['telnyx'],
      takes: 'key',
    }),
  ],
  marketing: [
    server('klaviyo_mcp', 'Klaviyo MCP', 'https://mcp.klaviyo.com/mcp', SWEEP, {
      description: 'Manage Klaviyo campaigns, profiles and lists, and report on flows.',
      sameAppAs: ['klaviyo'],
    }),
    server('mailerlite', 'MailerLite', 'https://mcp.mailerlite.com/mcp', CONNECTORS, {
      description: 'Manage newsletter subscribers, groups, campaigns and automations.',
    }),
    server('ahrefs', 'Ahrefs', 'https://api.ahrefs.com/mcp/mcp', CONNECTORS, {
      description: "Research a site's SEO keywords, backlinks, rankings and competitors.",
    }),
    server('airops', 'AirOps', 'https://app.airops.com/mcp', CONNECTORS, {
      description: "Track a brand's citations in AI search, and manage its brand kits and content.",
    }),
    server('adobe_journey_optimizer', 'Adobe Journey Optimizer', 'https://ajo-mcp.adobe.io/mcp', CONNECTORS, {
      description: 'Inspect and troubleshoot marketing journeys and campaigns.',
    }),
    server('adobe_marketing_agent', 'Adobe Marketing Agent', 'https://aep-ai-ama.adobe.io/mcp', CONNECTORS, {
      description: 'Ask about audiences, journeys and campaigns in Adobe Experience Platform.',
    }),
    server('bitly', 'Bitly', 'https://api-ssl.bitly.com/v4/mcp', CONNECTORS, {
      description: 'Shorten links, make QR codes and count their clicks.',
    }),
    server('short_io', 'Short.io', 'https://ai-assistant.short.io/mcp', DOCKER, {
      description: 'Shorten links on your own domain, and count their clicks.',
      takes: 'key',
    }),
    server(
      'dataforseo',
      'DataForSEO',
      'https://mcp.dataforseo.com/v3/mcp',
      repository('dataforseo/mcp-server-typescript', '2026-08-18'),
      {
        description: 'Get search results, keyword volumes, backlinks and page audits for SEO.',
      },
    ),
    server('local_falcon', 'Local Falcon', 'https://mcp.localfalcon.com', CONNECTORS, {
      description: "Scan and report a business's local search rankings on maps.",
    }),
    server(
      'motion_creative_analytics',
      'Motion Creative Analytics',
      'https://projects.motionapp.com/mcp',
      CONNECTORS,
      {
        description: "Analyze how ad creatives perform on Meta, and browse competitors' ads.",
      },
    ),
    server('peec_ai', 'Peec AI', 'https://api.peec.ai/mcp', CONNECTORS, {
      description: 'Measure how often AI assistants mention a brand and its competitors.',
      aliases: ['Peec'],
    }),
    server('similarweb', 'Similarweb', 'https://mcp.similarweb.com', CONNECTORS, {
      description: "Estimate a website's or an app's traffic, audience and competitors.",
    }),
  ],
  'social media': [
    server('twitter_mcp', 'X MCP', 'https://api.x.com/mcp', CURSOR, {
      description: 'Search and read posts, users and trends on X.',
      aliases: ['Twitter MCP'],
      sameAppAs: ['twitter'],
      takes: 'key',
    }),
  ],
  analytics: [
    server('amplitude_mcp', 'Amplitude MCP', 'https://mcp.amplitude.com/mcp', SWEEP, {
      description: 'Query Amplitude charts, dashboards, cohorts and experiments.',
      sameAppAs: ['amplitude'],
    }),
    server('amplitude_eu', 'Amplitude EU', 'https://mcp.eu.amplitude.com/mcp', WORK_PLUGINS, {
      description: 'Query Amplitude charts, dashboards, cohorts and experiments that are kept in the EU.',
      sameAppAs: ['amplitude'],
    }),
    server('mixpanel_mcp', 'Mixpanel MCP', 'https://mcp.mixpanel.com/mcp', SWEEP, {
      description: 'Query Mixpanel events, funnels and retention.',
      sameAppAs: ['mixpanel'],
    }),
    server('posthog_mcp', 'PostHog MCP', 'https://mcp.posthog.com/mcp', SWEEP, {
      description: 'Query PostHog insights and errors, and manage feature flags and experiments.',
      sameAppAs: ['posthog'],
    }),
    server('contentsquare', 'Contentsquare', 'https://api.contentsquare.com/mcp', CONNECTORS, {
      description: "Measure visitors' journeys, conversions and errors on a site.",
    }),
    server('definite', 'Definite', 'https://api.definite.app/v3/mcp/http', WORK_PLUGINS, {
      description: 'Query a data warehouse, and build dashboards from it.',
      everydayNames: ['definite'],
    }),
    server('hex', 'Hex', 'https://app.hex.tech/mcp', WORK_PLUGINS, {
      description: 'Search data notebooks, and ask questions about the data.',
      everydayNames: ['hex'],
    }),
    server('pendo', 'Pendo', 'https://app.pendo.io/mcp/v0/shttp', SWEEP, {
      description: 'Query product usage by visitor, account, page and feature.',
    }),
    server('thoughtspot', 'ThoughtSpot', 'https://agent.thoughtspot.app/mcp', AWESOME, {
      description: 'Ask questions about business data, and save the answers as liveboards.',
    }),
    server(
      'serpapi_mcp',
      'SerpApi MCP',
      'https://mcp.serpapi.com/mcp',
      repository('serpapi/serpapi-mcp', '2026-07-16'),
      {
        description: 'Get results from Google and other search engines through SerpApi.',
        sameAppAs: ['serpapi'],
        takes: 'key',
      },
    ),
  ],
};
