import { AWESOME, CONNECTORS, DOCKER, MCPTEST, repository, SWEEP } from './sources.ts';
import { type ByCategory, LISTED_REDIRECTS, NEEDS_OAUTH_APP, server } from './vendor-server.ts';

export const MONEY: ByCategory = {
  payments: [
    server('stripe_mcp', 'Stripe MCP', 'https://mcp.stripe.com/', SWEEP, {
      description: 'Manage Stripe customers, payments, invoices and subscriptions, and search its docs.',
      sameAppAs: ['stripe'],
    }),
    server('square_mcp', 'Square MCP', 'https://mcp.squareup.com/mcp', SWEEP, {
      description: 'Manage Square payments, orders, customers and the catalog.',
      sameAppAs: ['square'],
      notes: [LISTED_REDIRECTS],
    }),
    server('paypal', 'PayPal', 'https://mcp.paypal.com/mcp', SWEEP, {
      description: 'Create invoices and orders, refund payments, and review disputes and transactions.',
    }),
    server('paddle', 'Paddle', 'https://mcp.paddle.com/mcp', SWEEP, {
      description: 'Manage products, prices, subscriptions and transactions.',
      everydayNames: ['paddle'],
    }),
    server('razorpay', 'Razorpay', 'https://mcp.razorpay.com/mcp', CONNECTORS, {
      description: 'Look up payments, orders, refunds and settlements.',
    }),
    server('sumup', 'SumUp', 'https://mcp.sumup.com/mcp', SWEEP, {
      description: 'Manage checkouts, card readers and transactions.',
      everydayNames: ['sumup'],
    }),
    server('dodo_payments', 'Dodo Payments', 'https://mcp.dodopayments.com/sse', DOCKER, {
      description: 'Manage payments, subscriptions, refunds and products.',
      transport: 'sse',
      takes: 'key',
    }),
    server('gocardless', 'GoCardless', 'https://mcp.gocardless.com', CONNECTORS, {
      description: 'Read guides and API references for collecting direct debits.',
      takes: 'nothing',
    }),
    server('mercado_pago', 'Mercado Pago', 'https://mcp.mercadopago.com', DOCKER, {
      description: 'Search the developer docs, and test a payments integration.',
      takes: 'key',
    }),
  ],
  banking: [
    server('brex', 'Brex', 'https://api.brex.com/mcp', CONNECTORS, {
      description: 'Look up corporate cards, expenses, reimbursements and spending limits.',
    }),
    server('ramp', 'Ramp', 'https://mcp.ramp.com/mcp', SWEEP, {
      description: 'Query corporate card transactions, expenses, bills and reimbursements.',
      everydayNames: ['ramp'],
    }),
    server('mercury', 'Mercury', 'https://mcp.mercury.com/mcp', SWEEP, {
      description: 'Read bank accounts, balances, transactions and statements.',
      everydayNames: ['mercury'],
    }),
    server(
      'plaid_developer_tools',
      'Plaid Developer Tools',
      'https://api.dashboard.plaid.com/mcp/sse',
      CONNECTORS,
      {
        description: "Debug a Plaid integration's items, and read its usage and Link conversion.",
        partOf: 'plaid',
        transport: 'sse',
        notes: [NEEDS_OAUTH_APP],
      },
    ),
  ],
  accounting: [
    server('campfire', 'Campfire', 'https://api.meetcampfire.com/mcp', CONNECTORS, {
      description: "Query a general ledger's accounts, budgets, contracts and aging reports.",
      everydayNames: ['campfire'],
    }),
    server('digits', 'Digits', 'https://api.digits.com/mcp', CONNECTORS, {
      description: "Query a business's transactions and financial statements.",
      everydayNames: ['digits'],
    }),
    server('rillet', 'Rillet', 'https://api.rillet.com/mcp', CONNECTORS, {
      description: 'Query the general ledger, and manage bills, invoices and contracts.',
    }),
    server('tropic', 'Tropic', 'https://app.tropicapp.io/mcp', CONNECTORS, {
      description: 'Benchmark software prices, and prepare negotiations with suppliers.',
      everydayNames: ['tropic'],
    }),
  ],
  'finance & property': [
    server('aiera', 'Aiera', 'https://mcp-pub.aiera.com/', CONNECTORS, {
      description: 'Read earnings call transcripts, filings and company publications.',
    }),
    server('aura', 'Aura', 'https://mcp.auraintelligence.com/mcp', CONNECTORS, {
      description: "Analyze companies' headcount, hiring and attrition.",
      aliases: ['Aura Intelligence'],
      everydayNames: ['aura'],
    }),
    server('bigdata_com', 'Bigdata.com', 'https://mcp.bigdata.com/', CONNECTORS, {
      description: 'Search financial news, filings and transcripts, and get company profiles.',
      everydayNames: ['bigdata com'],
    }),
    server('cb_insights', 'CB Insights', 'https://mcp.cbinsights.com', CONNECTORS, {
      description: 'Research private companies, their funding and their markets.',
    }),
    server('chronograph', 'Chronograph', 'https://ai.chronograph.pe/mcp', CONNECTORS, {
      description: 'Query private equity portfolios, funds and exposures.',
      everydayNames: ['chronograph'],
    }),
    server('clarity_ai', 'Clarity AI', 'https://clarity-sfdr20-mcp.pro.clarity.ai/mcp', CONNECTORS, {
      description: "Check how a fund would be classed under the EU's proposed SFDR 2.0 rules.",
      takes: 'nothing',
    }),
    server('daloopa', 'Daloopa', 'https://mcp.daloopa.com/server/mcp', CONNECTORS, {
      description: "Get companies' fundamentals and KPIs, linked to their filings.",
    }),
    server('factset_ai_ready_data', 'FactSet', 'https://mcp.factset.com/content/v1', CONNECTORS, {
      description: "Get company fundamentals, analysts' estimates, prices and ownership.",
    }),
    server('fiscal_ai', 'Fiscal.ai', 'https://api.fiscal.ai/mcp/sse', CONNECTORS, {
      description: "Get public companies' financial statements, ratios and stock prices.",
      transport: 'sse',
    }),
    server('ice_data_services', 'ICE Data Services', 'https://fids-mcp.ice.com/mcp', CONNECTORS, {
      description: 'Query US bond trades and fixed income reference data.',
    }),
    server('moody_s', "Moody's", 'https://api.moodys.com/genai-ready-data/m1/mcp', CONNECTORS, {
      description: 'Read credit ratings, credit opinions and risk research on companies.',
      everydayNames: ["moody's"],
    }),
    server('morningstar', 'Morningstar', 'https://mcp.morningstar.com/mcp', CONNECTORS, {
      description: "Get data and analysts' research on stocks and funds.",
    }),
    server('msci', 'MSCI', 'https://mcp.msci.com/mcp/v1.0/mcp', CONNECTORS, {
      description: 'Query index constituents and performance, and private capital benchmarks.',
    }),
    server('octagon', 'Octagon', 'https://mcp.octagonagents.com/mcp', DOCKER, {
      description: 'Research SEC filings, earnings calls and private market deals.',
      everydayNames: ['octagon'],
    }),
    server('pitchbook_premium', 'PitchBook', 'https://premium.mcp.pitchbook.com/mcp', CONNECTORS, {
      description: 'Research private companies, investors, funds and their deals.',
      everydayNames: ['pitchbook'],
    }),
    server('quartr', 'Quartr', 'https://mcp.quartr.com/mcp', CONNECTORS, {
      description: "Read public companies' earnings calls, reports and investor slides.",
    }),
    server('coingecko', 'CoinGecko', 'https://mcp.api.coingecko.com/mcp', MCPTEST, {
      description: 'Get cryptocurrency prices, market caps and trends.',
      takes: 'nothing',
    }),
    server('crypto_com', 'Crypto.com', 'https://mcp.crypto.com/market-data/mcp', CONNECTORS, {
      description: 'Get cryptocurrency prices, order books and recent trades.',
      takes: 'nothing',
    }),
    server('blockscout', 'Blockscout', 'https://mcp.blockscout.com/mcp', CONNECTORS, {
      description: 'Look up blockchain addresses, tokens, transactions and smart contracts.',
      takes: 'nothing',
    }),
    server('manifold', 'Manifold', 'https://api.manifold.markets/v0/mcp', DOCKER, {
      description: 'Search prediction markets, and read their odds and bets.',
      aliases: ['Manifold Markets'],
      everydayNames: ['manifold'],
      takes: 'nothing',
    }),
  ],
  ecommerce: [
    server('instacart', 'Instacart', 'https://fig-mcp.instacart.com/mcp', CONNECTORS, {
      description: 'Search for groceries, and add them to a cart for delivery.',
    }),
    server('mercado_libre', 'Mercado Libre', 'https://mcp.mercadolibre.com', DOCKER, {
      description: 'Search the developer docs of the Mercado Libre marketplace.',
      takes: 'key',
    }),
    server('ean_search_org', 'EAN-Search.org MCP', 'https://www.ean-search.org/mcp', AWESOME, {
      description: 'Look up products by barcode, and barcodes by product name.',
      sameAppAs: ['ean_search'],
    }),
  ],
  shipping: [
    server('shippo', 'Shippo', 'https://mcp.shippo.com', repository('goshippo/ai', '2026-07-23'), {
      description: "Compare carriers' rates, buy shipping labels and track parcels.",
    }),
  ],
};
